use crate::common::Scratch;

#[test]
fn a_file_a_folder_and_standard_input_give_the_same_totals() {
    let scratch = Scratch::new();
    let log = scratch.read("oom.log");
    scratch.write("logs/deep/gc.log", &log);
    scratch.write("logs/.hidden/gc.log", scratch.read("healthy.log"));
    let file = scratch.json("oom.log");
    assert_eq!(file["verdict"]["status"], "critical");
    assert_eq!(file["findings"][0]["evidence"][0]["file"], "oom.log");
    assert_eq!(scratch.json("logs logs/deep/gc.log")["lines"], file["lines"]);
    for line in ["--format json", "--format json -"] {
        let piped = scratch.pipe(&log, line).json();
        assert_eq!(piped["totals"], file["totals"]);
        assert_eq!(piped["findings"][0]["evidence"][0]["file"], "-");
    }
}

#[test]
fn nothing_usable_exits_2_with_the_cause() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("empty")).unwrap();
    scratch.run("missing.log").exits(2, "missing.log: It cannot be read");
    scratch.run("empty").exits(2, "no logs");
    scratch.pipe("Dear all,\nthe site is slow.\n", "").exits(2, "No JVM output");
    scratch.run("--format yaml oom.log").exits(2, "possible values");
}

#[test]
fn one_unreadable_file_is_reported_and_the_rest_are_analysed() {
    let scratch = Scratch::new();
    let outcome = scratch.run("--format json missing.log healthy.log");
    outcome.exits(0, "missing.log: It cannot be read");
    assert_eq!(outcome.json()["problems"][0]["file"], "missing.log");
    let gated = scratch.run("missing.log healthy.log --max-pause 10s");
    gated.exits(1, "Cannot judge all of missing.log");
}

#[test]
fn a_saved_report_opens_again_also_as_powershell_saves_it() {
    let scratch = Scratch::new();
    let saved = scratch.run("--format json oom.log").out;
    let utf16: Vec<u8> =
        format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("saved.json", &saved);
    scratch.write("windows.json", utf16);
    let text = scratch.run("oom.log").out;
    assert_eq!(scratch.run("saved.json").succeeds(), text);
    assert_eq!(scratch.run("windows.json").succeeds(), text);
    assert_eq!(scratch.pipe(&saved, "").succeeds(), text);
    scratch.run("saved.json --from 1s").exits(2, "holds no events");
    scratch.run("saved.json --format csv").exits(2, "holds no events");
    scratch.run("saved.json healthy.log").exits(0, "saved.json: skipped");
}

#[test]
fn a_link_opens_as_an_argument_or_inside_a_message() {
    let scratch = Scratch::new();
    let made = scratch.run("oom.log --format link --base-url https://gc.example.com/");
    let url = made.succeeds().trim_end();
    let verdict = &scratch.json("oom.log")["verdict"];
    assert_eq!(&scratch.json(url)["verdict"], verdict);
    assert_eq!(&scratch.pipe(&format!("See {url}."), "--format json").json()["verdict"], verdict);
    scratch.run(&url[..url.len() - 9]).exits(2, "cut short");
    scratch.run("https://gc.example.com/").exits(2, "holds no report");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;

    fn make_fifo(scratch: &Scratch, name: &str) {
        assert!(Command::new("mkfifo").arg(scratch.path(name)).status().unwrap().success());
    }

    #[test]
    fn a_folder_with_link_loops_and_a_fifo_is_read_once() {
        let scratch = Scratch::new();
        scratch.write("logs/gc.log", scratch.read("oom.log"));
        symlink(".", scratch.path("logs/again")).unwrap();
        symlink("itself", scratch.path("logs/itself")).unwrap();
        symlink("gc.log", scratch.path("logs/latest.log")).unwrap();
        make_fifo(&scratch, "logs/pipe");
        let report = scratch.json("logs");
        assert_eq!(report["lines"], scratch.json("oom.log")["lines"]);
        assert_eq!(report["problems"][0]["file"], "logs/itself");
        scratch.run("logs/itself").exits(2, "symbolic links");
    }

    #[test]
    fn a_fifo_that_is_named_is_read() {
        let scratch = Scratch::new();
        make_fifo(&scratch, "pipe");
        let report = std::thread::scope(|scope| {
            scope.spawn(|| scratch.write("pipe", scratch.read("oom.log")));
            scratch.json("pipe")
        });
        assert_eq!(report["totals"], scratch.json("oom.log")["totals"]);
    }

    #[test]
    fn control_characters_reach_the_terminal_in_no_format_or_message() {
        let scratch = Scratch::new();
        let evil = "\x1b]0;title\x07\u{9b}2J";
        let trace = scratch.read("trace.txt").replace("\"app\"", &format!("\"{evil}\""));
        scratch.write(&format!("{evil}.log"), scratch.read("oom.log") + &trace);
        let formats = ["text", "json", "markdown", "chat", "html", "csv", "record"];
        let lines = formats.map(|format| format!("{evil}.log --format {format}"));
        let others = [
            format!("{evil}.log --format link --base-url https://x/ --link-names all"),
            format!("{evil}.missing"),
            format!("--{evil}"),
            format!("explain {evil}"),
            format!("oom.log --jvm {evil}"),
            format!("oom.log --max-pause {evil}"),
        ];
        for line in lines.into_iter().chain(others) {
            // With colour forced, nothing strips what the command writes.
            let output = scratch.command(&line).env("CLICOLOR_FORCE", "1").output().unwrap();
            let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            let obeyed = shown.replace("\x1b[", "").chars().find(|&c| c.is_control() && c != '\n');
            assert_eq!(obeyed, None, "{line:?}");
        }
    }
}
