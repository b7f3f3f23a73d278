use pausetrail_model::{Bytes, Guard, GuardTrip, Killer, SignalKind};

use crate::testing::{read, refusal, run};

fn signals(text: &str) -> Vec<SignalKind> {
    run(text).signals.into_iter().map(|signal| signal.kind).collect()
}

fn trip(text: &str) -> GuardTrip {
    match &signals(text)[..] {
        [SignalKind::Guard(trip)] => **trip,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_full_code_cache_is_read_from_the_console_and_from_the_log() {
    for text in [
        "Java HotSpot(TM) 64-Bit Server VM warning: CodeCache is full. Compiler has been disabled.",
        "[9.1s][warning][codecache] CodeHeap 'non-nmethods' is full. Compiler has been disabled.",
    ] {
        assert_eq!(signals(text), [SignalKind::CodeCacheFull]);
    }
}

#[test]
fn a_leak_names_the_code_that_allocated_the_buffer() {
    let text = "LEAK: ByteBuf.release() was not called before it's garbage-collected.
Recent access records:
#1:
\tshop.Reader.peek(Reader.java:9)
Created at:
\tio.netty.buffer.PooledByteBufAllocator.newDirectBuffer(PooledByteBufAllocator.java:410)
\tshop.Decoder.decode(Decoder.java:52)
\tshop.Main.run(Main.java:1)";
    let allocated_in = Some("shop.Decoder.decode".into());
    assert_eq!(signals(text), [SignalKind::BufferLeak { allocated_in }]);
}

#[test]
fn a_breaker_gives_the_figures_that_its_release_prints() {
    let new = trip(
        "CircuitBreakingException[[parent] Data too large, data for [<http_request>] would be \
         [110/110b], which is larger than the limit of [95/95b], real usage: [100/100b], new bytes \
         reserved: [10/10b], usages [request=0/0b, fielddata=60/60b]]",
    );
    let figures = [new.used, new.limit, new.requested, new.field_data];
    assert_eq!(
        (new.guard, figures),
        (Guard::ParentBreaker, [100, 95, 10, 60].map(|it| Some(Bytes(it))))
    );
    let old =
        trip("[fielddata] Data too large, data for [tag] would be larger than limit of [95/95b]");
    assert_eq!((old.guard, old.used, old.limit), (Guard::FieldDataBreaker, None, Some(Bytes(95))));
}

#[test]
fn a_breaker_message_may_be_wrapped_at_any_space() {
    let whole = "[parent] Data too large, data for [<http_request>] would be [110/110b], which is \
                 larger than the limit of [95/95b], real usage: [100/100b], new bytes reserved: \
                 [10/10b], usages [request=0/0b, fielddata=60/60b]";
    let breakable = whole.replace("Data too large", "Data_too_large");
    let wrapped = |text: String| trip(&text.replace("Data_too_large", "Data too large"));
    for (at, _) in breakable.match_indices(' ') {
        let text = format!("{}\n {}", &breakable[..at], &breakable[at..]);
        assert_eq!(wrapped(text), trip(whole), "{}", &breakable[..at]);
    }
    assert_eq!(wrapped(breakable.replace(' ', "\n")), trip(whole));
}

#[test]
fn a_breaker_message_without_its_name_or_its_limit_says_so() {
    let nameless = "Data too large, data for [tag] would be larger than limit of [95/95b]";
    assert!(refusal(nameless).contains("lacks the breaker's name"));
    let cut = "[parent] Data too large, data for [tag] would be [110/110b],\nand so on";
    assert!(refusal(cut).contains("lacks its limit"));
    assert!(refusal("Data too large for key size").starts_with("No JVM output"));
}

#[test]
fn gradle_says_which_space_ran_out_and_how_large_it_is() {
    let metaspace = trip(
        "The Daemon will expire after the build after running out of JVM Metaspace.
The project memory settings are likely not configured or are configured to an insufficient value.
The currently configured max heap space is '2 GiB' and the configured max metaspace is '512 MiB'.",
    );
    assert_eq!(
        (metaspace.guard, metaspace.limit),
        (Guard::GradleMetaspace, Some(Bytes::from_mib(512)))
    );
    let stopped =
        trip("Gradle build daemon has been stopped: since the JVM garbage collector is thrashing");
    assert_eq!((stopped.guard, stopped.fatal), (Guard::GradleHeap, true));
    assert!(read("Gradle build daemon has been stopped: stop command received").is_err());
}

#[test]
fn exit_code_137_alone_is_no_kill_for_memory() {
    let run = run("shop-1 exited with code 137");
    assert_eq!(run.signals[0].kind, SignalKind::Sigkill { platform: Some(Killer::Docker) });
    assert_eq!(run.ooms, []);
    assert!(read("Exit status 137 (exceeded 10s graceful shutdown interval)").is_err());
    assert!(read("finished with exit code 1375").is_err());
}
