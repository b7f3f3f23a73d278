//! What is made of a heap dump, alone and beside a log.

use std::io::Cursor;

use pausetrail_analyze::analyze;
use pausetrail_model::{
    Bytes, FailedThread, HeapDump, HeapReading, Holder, HolderKind, LoaderSign, Nanos, ObjectCount,
    OnStack, PinnedLoaders, Reachable, WallTime,
};
use pausetrail_read::Reader;
use pausetrail_report::{Question, Report, Severity, Status};

use crate::log::*;

/// The findings that take more than text, and so have their examples here.
pub const COVERED: [&str; 4] =
    ["heap-holder", "class-loader-leak", "direct-buffer-holder", "sampled-holder"];

/// Static fields with their MiB, largest first.
fn dump(minute: i64, holders: &[(&str, u64)]) -> HeapDump {
    let holder = |&(name, mib): &(&str, u64)| Holder {
        name: name.to_owned(),
        retained_bytes: Bytes::from_mib(mib),
        references: 1,
        ..Holder::default()
    };
    let bytes = Bytes::from_mib(holders.iter().map(|it| it.1).sum());
    HeapDump {
        taken: Some(WallTime(Nanos::from_secs(1_800_000_000 + 60 * minute).0)),
        bytes,
        reachable: Reachable { strongly: bytes, ..Reachable::default() },
        holders: holders.iter().map(holder).collect(),
        ..HeapDump::default()
    }
}

fn beside(text: impl Into<String>, dumps: impl IntoIterator<Item = HeapDump>) -> Report {
    let (mut reader, text) = (Reader::new(), text.into());
    if !text.is_empty() {
        reader.read("gc.log", Cursor::new(text));
    }
    for (index, dump) in dumps.into_iter().enumerate() {
        reader.add_heap_dump(&format!("{index}.hprof"), Ok(HeapReading { size: dump.bytes, dump }));
    }
    analyze(&reader.finish().unwrap(), &Question::default())
}

fn heap_of_a_gib() -> Log {
    Log::of("Serial").line("gc,init", "Heap Max Capacity: 1G")
}

#[test]
fn a_dump_alone_gives_a_fact_and_no_fault() {
    let report = beside("", [dump(0, &[("Store.all", 90), ("Other.few", 10)])]);
    assert_eq!(report.verdict.status, Status::Inconclusive);
    assert_eq!(report.verdict.headline, "Largest holder: Store.all holds 90 MiB of 100 MiB");
}

#[test]
fn a_large_holder_in_a_heap_with_room_leaves_it_healthy() {
    let log = Log::g1().routine(60, 10.0).wait(1.0).pause(
        "Full (Heap Dump Initiated GC)",
        (400, 100),
        2000.0,
    );
    let report = beside(log, [dump(0, &[("Store.all", 100)])]);
    assert_eq!(report.verdict.status, Status::Healthy, "{}", report.verdict.headline);
}

#[test]
fn a_leak_is_named_and_no_step_asks_for_the_dump_again() {
    let log = heap_of_a_gib().floors(&[100, 300, 500, 700, 900, 1000]).raw(HEAP_ERROR);
    let report = beside(log, [dump(0, &[("Store.all", 900), ("Other.few", 100)])]);
    assert_eq!(report.verdict.headline, "Memory leak: Store.all holds 900 MiB of 1000 MiB");
    for step in report.findings.iter().flat_map(|finding| &finding.next_steps) {
        let step = format!("{} {:?}", step.action, step.command);
        assert!(
            !["heap_dump", "HeapDumpOn", "histogram"].iter().any(|it| step.contains(it)),
            "{step}"
        );
    }
}

#[test]
fn of_two_dumps_the_holder_that_grew_is_named_in_whatever_order_they_come() {
    let before = dump(0, &[("Catalog.all", 500), ("Bus.listeners", 10)]);
    let after = dump(5, &[("Catalog.all", 500), ("Bus.listeners", 90)]);
    let report = beside("", [after.clone(), before.clone(), after.clone()]);
    assert!(report.verdict.headline.contains("Bus.listeners grew from 10 MiB to 90 MiB"));
    assert_eq!(report.jvms[0].heap_dumps.len(), 2, "one was given twice");
    for other in
        [HeapDump { process: Some(7), ..before.clone() }, HeapDump { incomplete: true, ..before }]
    {
        assert_eq!(problems(&beside("", [other, after.clone()])), [""; 0]);
    }
}

#[test]
fn a_request_too_large_for_a_heap_with_room_blames_no_holder() {
    let failed_thread = Some(FailedThread {
        name: "web-1".to_owned(),
        frames: vec!["shop.Upload.read:7".to_owned()],
    });
    let failed = HeapDump { failed_thread, seems_roomy: true, ..dump(0, &[("Catalog.all", 50)]) };
    let alone = beside("", [failed.clone()]).verdict.headline;
    assert!(
        alone.starts_with("Out of memory: thread web-1 ran out of memory in Upload.read"),
        "{alone}"
    );
    let report = beside(heap_of_a_gib().routine(5, 1.0).raw(HEAP_ERROR), [failed]);
    assert_eq!(find(&report, "heap-holder").unwrap().severity, Severity::Note);
}

#[test]
fn a_local_that_fills_the_heap_is_one_task_and_no_leak() {
    let mut dump = dump(0, &[("Export.rows", 1000)]);
    let (method, thread) = ("Export.rows".to_owned(), "web-7".to_owned());
    dump.holders[0].kind = HolderKind::Local;
    dump.holders[0].stack = Some(OnStack { method, thread, threads: 1, outermost: false });
    let headline = beside(heap_of_a_gib().routine(5, 1.0).raw(HEAP_ERROR), [dump]).verdict.headline;
    assert!(
        headline.starts_with("One task fills the heap: a local of Export.rows on thread web-7"),
        "{headline}"
    );
}

#[test]
fn many_copies_of_a_loader_are_a_leak_and_a_few_are_not() {
    let of_failure = |loaders, sign, failed_thread| {
        let group = PinnedLoaders {
            loader_class: "java.net.URLClassLoader".to_owned(),
            loaders,
            sign,
            classes: loaders,
            example: "plugin.Handler".to_owned(),
            pinned_by: "Registry.all".to_owned(),
            pin_kind: HolderKind::Static,
            path: Vec::new(),
        };
        let report = beside(
            "",
            [HeapDump { pinned_loaders: vec![group], failed_thread, ..dump(0, &[("A.b", 9)]) }],
        );
        report.findings.into_iter().find(|it| it.id.as_str() == "class-loader-leak").unwrap()
    };
    let severity = |loaders, sign| of_failure(loaders, sign, None).severity;
    let frames = vec!["java.lang.ClassLoader.defineClass1".to_owned()];
    let defining = Some(FailedThread { name: "main".to_owned(), frames });
    assert_eq!(of_failure(300, LoaderSign::Generated, defining).severity, Severity::Critical);
    assert_eq!(severity(300, LoaderSign::Copies), Severity::Warning);
    assert_eq!(severity(1, LoaderSign::Stopped), Severity::Warning);
    assert_eq!(severity(4, LoaderSign::Copies), Severity::Note);
    assert_eq!(severity(300, LoaderSign::Generated), Severity::Note);
}

#[test]
fn direct_buffers_are_blamed_only_if_the_dump_still_has_them() {
    let error = "java.lang.OutOfMemoryError: Cannot reserve 1048576 bytes of direct buffer memory \
                 (allocated: 104857600, limit: 104857600)\n";
    let keeping = |mib| {
        let bytes = Bytes::from_mib(mib);
        let buffer_holders =
            vec![ObjectCount { name: "Uploads.open".to_owned(), count: mib, bytes }];
        beside(error, [HeapDump { buffer_holders, buffer_bytes: bytes, ..dump(0, &[("A.b", 9)]) }])
    };
    assert_eq!(problems(&keeping(100)), ["direct-buffer-holder", "oom-direct-buffer"]);
    assert_eq!(problems(&keeping(1)), ["oom-direct-buffer"]);
}

#[test]
fn a_recording_names_what_keeps_its_late_samples_and_not_what_was_loaded_at_the_start() {
    let mut reader = Reader::new();
    reader.read(
        "recording",
        Cursor::new(include_bytes!("../../../../tests/samples/21-old-objects.jfr.gz")),
    );
    let report = analyze(&reader.finish().unwrap(), &Question::default());
    let seen = &find(&report, "sampled-holder").unwrap().seen;
    assert!(seen.contains("SessionStore.sessions keeps 78 of the 78"), "{seen}");
}
