use serde_json::Value;

use crate::common::Scratch;

fn pauses(report: &Value) -> u64 {
    report["totals"]["pauses"].as_u64().unwrap()
}

#[test]
fn gates_exit_1_and_say_what_was_exceeded() {
    let scratch = Scratch::new();
    scratch.run("healthy.log --fail-on warning --max-pause 5s --max-overhead 50%").succeeds();
    scratch.run("oom.log --fail-on critical").exits(1, "heap-exhaustion");
    scratch.run("healthy.log --max-pause 0.1ms").exits(1, "over the limit of 0.100 ms");
    scratch.run("healthy.log --max-overhead 0.01%").exits(1, "share of time stopped");
    scratch.run("trace.txt --max-pause 1s").exits(1, "Cannot judge");
    scratch.run("healthy.log --max-pause 200").exits(2, "unit");
    scratch.run("--fail-on warning compare oom.log healthy.log").exits(2, "after the subcommand");
}

#[test]
fn two_windows_share_out_the_pauses() {
    let scratch = Scratch::new();
    let [early, late] =
        ["--to 2s", "--from 2s"].map(|it| scratch.json(&format!("healthy.log {it}")));
    assert!(pauses(&early) > 0 && pauses(&late) > 0);
    assert_eq!(pauses(&early) + pauses(&late), pauses(&scratch.json("healthy.log")));
    scratch.run("healthy.log --from 5h").exits(2, "outside");
    scratch.run("oom.log --from 5m").exits(2, "covers 2026-12-25 17:52:53 UTC (11.8 ms).");
    scratch.run("healthy.log --from 3s --to 1s").exits(2, "ends before it starts");
    scratch.run("healthy.log --from teatime").exits(2, "is not a time");
}

#[test]
fn a_jvm_is_chosen_by_number_or_name() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json("restarted.log --jvm 2")["focus"], 1);
    let both = scratch.json("oom.log healthy.log --jvm health");
    assert_eq!(both["jvms"][both["focus"].as_u64().unwrap() as usize]["label"], "healthy.log");
    scratch.run("oom.log healthy.log --jvm .log").exits(2, "Several JVMs");
    scratch.run("restarted.log --jvm 7").exits(2, "2  restarted.log (run 2)");
}

#[test]
fn a_source_that_fits_several_jvms_is_attached_on_request() {
    let scratch = Scratch::new();
    let log = scratch.read("oom.log");
    let pod =
        |pod: &str| log.lines().map(|it| format!("[pod/{pod}/app] {it}\n")).collect::<String>();
    scratch.write("pods.log", pod("a") + &pod("b"));
    let open = scratch.json("pods.log trace.txt");
    assert_eq!(open["ambiguities"][0]["file"], "trace.txt");
    let label = open["jvms"][1]["label"].as_str().unwrap();
    let settled = scratch.json(&format!("pods.log trace.txt --attach trace.txt={label}"));
    assert_eq!(settled["jvms"].as_array().unwrap().len(), 2);
    assert_eq!(settled["jvms"][1]["ooms"][0]["kind"], "heap");
    scratch.run("pods.log trace.txt --attach trace.txt=nobody").exits(2, "nobody");
    scratch.run("pods.log ./trace.txt --attach trace.txt=a").exits(2, "\n  ./trace.txt");
    scratch.run("compare oom.log healthy.log --attach trace.txt=a").exits(2, "No source is");
}

#[test]
fn a_slow_request_is_set_against_the_stops() {
    let scratch = Scratch::new();
    let line = "oom.log --request-time 2026-12-25T17:52:53.588Z --request-duration 20ms";
    assert_eq!(scratch.json(line)["requests"]["overlapping"], 1);
    scratch.run("oom.log --request-unit furlongs").exits(2, "--request-unit");
}

#[test]
fn compare_shows_that_a_fix_worked() {
    let scratch = Scratch::new();
    let outcome = scratch.run("compare loop.log loop-fixed.log");
    let row = outcome.succeeds().lines().find(|line| line.contains("Longest time to safepoint  "));
    assert!(row.unwrap().ends_with("better"));
    let row = outcome.out.lines().find(|line| line.starts_with("  slow-safepoint  "));
    assert!(outcome.out.contains("Gone: slow-safepoint") && row.unwrap().ends_with("gone"));
    let findings = &scratch.json("compare loop.log loop-fixed.log")["comparison"]["findings"];
    assert_eq!(
        (&findings[0]["id"], &findings[0]["after"]),
        (&"slow-safepoint".into(), &Value::Null)
    );
    scratch.run("compare loop-fixed.log loop.log --fail-on warning").exits(1, "slow-safepoint");
}

#[test]
fn compare_takes_two_windows_of_one_input() {
    let scratch = Scratch::new();
    let report = scratch.json("compare healthy.log --before ..2s --after 2s..");
    assert_eq!(report["jvms"][0]["window"]["from_s"], 2.0);
    assert!(report["comparison"].is_object());
    scratch.run("compare healthy.log").exits(2, "--before and --after");
}

#[test]
fn explain_knows_findings_causes_messages_and_lines() {
    let scratch = Scratch::new();
    for (term, expected) in [
        ("heap-exhaustion", "Full GC"),
        ("System.gc()", "external request"),
        ("Java heap space", "heap"),
        ("GC(7) Pause Full (G1 Compaction Pause) 63M->62M(64M) 4.2ms", "63M->62M(64M)"),
    ] {
        assert!(scratch.run(&format!("explain {term}")).succeeds().contains(expected), "{term}");
    }
    scratch.run("explain teapot").exits(2, "no explanation");
}
