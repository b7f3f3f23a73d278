//! A gate judges a log, its saved report and its link alike.

use crate::common::Scratch;

const GATES: [&str; 6] = [
    "--fail-on warning",
    "--fail-on critical",
    "--max-pause 100ms",
    "--max-pause 30s",
    "--max-overhead 10%",
    "--max-overhead 100%",
];

fn exit_codes(scratch: &Scratch, input: &str) -> [i32; 6] {
    let code = |input, gate| scratch.run(&format!("{input} {gate}")).code;
    let codes = GATES.map(|gate| code(input, gate));
    for format in ["json", "link --base-url https://example.org/"] {
        scratch.write("saved", scratch.run(&format!("{input} --format {format}")).succeeds());
        assert_eq!(GATES.map(|gate| code("saved", gate)), codes, "{input} as {format}");
    }
    codes
}

fn young_pauses(ids: impl Iterator<Item = u32>, millis: u32) -> String {
    let line = |id| {
        format!(
            "[{id}.500s][info][gc] GC({id}) Pause Young (Allocation Failure) 9M->1M(20M) {millis}.000ms\n"
        )
    };
    ids.map(line).collect()
}

#[test]
fn waits_for_a_safepoint_fail_a_limit() {
    let scratch = Scratch::new();
    assert_eq!(exit_codes(&scratch, "healthy.log"), [0; 6]);
    assert_eq!(exit_codes(&scratch, "loop.log")[2..], [1, 0, 1, 0]);
}

#[test]
fn a_log_with_a_hole_passes_nothing() {
    let scratch = Scratch::new();
    scratch.write("holed.log", young_pauses((0..20).filter(|&id| id != 9), 2));
    assert_eq!(exit_codes(&scratch, "holed.log"), [1; 6]);
}

#[test]
fn a_jvm_that_a_link_has_no_room_for_still_counts() {
    let scratch = Scratch::new();
    for pod in 0..200 {
        let log = young_pauses(0..20, 20 + pod % 7)
            .lines()
            .map(|it| format!("[pod/app-{pod}/app] {it}\n"))
            .collect::<String>();
        scratch.write(&format!("fleet/{pod}.log"), log);
    }
    // Its one long pause is little of its time, so it is the last JVM that a link would keep.
    let rare = young_pauses(0..900, 1) + &young_pauses(900..901, 150);
    scratch.write("fleet/rare.log", rare);
    assert_eq!(exit_codes(&scratch, "fleet"), [0, 0, 1, 0, 0, 0]);
}
