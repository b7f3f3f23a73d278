use crate::common::Scratch;

#[test]
fn each_format_starts_as_it_should() {
    let scratch = Scratch::new();
    for (format, start) in [
        ("text", "CRITICAL  "),
        ("json", "{\n  \"schema\": 1,"),
        ("markdown", "# Pausetrail report"),
        ("chat", "CRITICAL: "),
        ("html", "<!doctype html>"),
        ("csv", "jvm,run,time_s,"),
        ("record", "# Decision record"),
        ("link --base-url https://gc.example.com/", "https://gc.example.com/#pt2."),
    ] {
        let outcome = scratch.run(&format!("oom.log --format {format}"));
        assert!(outcome.succeeds().starts_with(start), "{format}");
        assert!(!outcome.out.contains('\x1b'), "{format} has colour in a pipe");
    }
}

#[test]
fn a_link_needs_an_address_and_comes_with_an_account_of_what_it_holds() {
    let scratch = Scratch::new();
    scratch.run("oom.log --format link").exits(2, "--base-url");
    scratch.run("oom.log --format link --base-url gc.example.com").exits(2, "whole address");
    scratch.run("oom.log --base-url https://x/").exits(2, "--format link");
    scratch.run("oom.log --format link --base-url https://x/").exits(0, "file 1 is oom.log");
    let chat = scratch.run("oom.log --format chat --base-url https://x/ --link-names all");
    chat.exits(0, "It names oom.log");
    assert!(chat.out.lines().last().unwrap().starts_with("https://x/#pt2."));
}

#[test]
fn one_replica_changes_the_record() {
    let record = Scratch::new().run("oom.log --format record --single-replica");
    assert!(record.succeeds().contains("There is one replica"));
}

#[test]
fn a_closed_pipe_is_quiet_and_does_not_hide_a_failed_gate() {
    let scratch = Scratch::new();
    for (line, code) in
        [("oom.log", 0), ("oom.log --format csv", 0), ("oom.log --fail-on critical", 1)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = scratch.command(line).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}");
        assert_eq!(output.stderr.is_empty(), code == 0, "{line}");
    }
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    let scratch = Scratch::new();
    assert!(scratch.run("--help").succeeds().contains("kubectl logs my-pod | pausetrail"));
    assert!(scratch.run("completions bash").succeeds().contains("--max-overhead"));
}

#[test]
fn every_flag_is_in_the_manual() {
    let scratch = Scratch::new();
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/cli.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    let help = scratch.run("-h").out + &scratch.run("compare -h").out;
    for flag in help.split_whitespace().filter(|word| word.starts_with("--")) {
        assert!(manual.contains(flag), "{flag}");
    }
}
