//! `collect`, against a shell that passes for a JVM and a script that stands in for jcmd.

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use crate::common::{Outcome, Scratch};

const JCMD: &str = r##"#!/bin/sh
cd "$(dirname "$0")"
echo "$* $JAVA_TOOL_OPTIONS" >> calls.txt
[ "$1" = -l ] && { echo "4000001 shop.Main --password=SECRET"; exit; }
[ -e "silent-on-$2" ] && exec sleep 60
echo "$1:"
case "$2" in
  VM.uptime) echo "60.5 s" ;;
  VM.flags) echo "   size_t MaxHeapSize = $(cat max-heap) {product} {command line}" ;;
  VM.command_line) echo "jvm_args: -Dkey=SECRET -Xloggc:healthy.log" ;;
  VM.native_memory) echo "Native memory tracking is not enabled" ;;
  GC.heap_dump) echo dump > "$(echo "$3" | tr -d '"')" ;;
  VM.log) [ -e listing ] && cat listing || { echo "java.lang.IllegalArgumentException: ?"; exit 1; } ;;
esac
"##;

struct Mock {
    scratch: Scratch,
    jvm: Child,
}

impl Mock {
    fn new() -> Self {
        Self::running("libjvm.so", "trap : QUIT")
    }

    /// Runs a copy of the shell under this name, which is then among the files that it maps.
    fn running(name: &str, set_up: &str) -> Self {
        let scratch = Scratch::new();
        scratch.write("script", JCMD);
        scratch.write("max-heap", "1048576");
        // Copied by another process, so that no thread of ours holds them open as they start.
        let copy = format!("cp script jcmd && chmod +x jcmd && cp /bin/sh {name}");
        let copied = Command::new("sh").args(["-c", &copy]).current_dir(scratch.path("")).status();
        assert!(copied.unwrap().success());
        let mut shell = Command::new(scratch.path(name));
        shell.args(["-c", &format!("{set_up}; echo; read line"), "-Xlog:gc*:healthy.log"]);
        shell.current_dir(scratch.path("")).env("TOKEN", "SECRET");
        let mut jvm = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(jvm.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        Self { scratch, jvm }
    }

    fn collect(&self, flags: &str) -> Outcome {
        let pid = self.jvm.id();
        self.scratch.run(&format!("collect {pid} --jcmd ./jcmd --every 10ms -o out.zip {flags}"))
    }

    fn calls(&self) -> String {
        fs::read_to_string(self.scratch.path("calls.txt")).unwrap_or_default()
    }

    fn members(&self) -> Vec<(String, String)> {
        let mut zip =
            zip::ZipArchive::new(File::open(self.scratch.path("out.zip")).unwrap()).unwrap();
        let member = |index| {
            let (mut entry, mut text) = (zip.by_index(index).ok()?, String::new());
            entry.read_to_string(&mut text).unwrap();
            Some((String::from_utf8_lossy(entry.name_raw()).into_owned(), text))
        };
        (0..).map_while(member).collect()
    }

    fn has(&self, name: &str) -> bool {
        self.members().iter().any(|(member, _)| member == name)
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.jvm.kill().unwrap();
        self.jvm.wait().unwrap();
    }
}

#[test]
fn the_zip_is_private_and_holds_no_properties_or_environment() {
    let mock = Mock::new();
    let outcome = mock.collect("--format json");
    assert_eq!(outcome.json()["totals"], mock.scratch.json("healthy.log")["totals"]);
    assert!(!mock.has("incomplete.txt"));
    assert!(outcome.err.find("Stops the JVM") < outcome.err.find("readings 1"));

    let mode = fs::metadata(mock.scratch.path("out.zip")).unwrap().permissions();
    assert_eq!(mode, Permissions::from_mode(0o100_600));
    for name in ["flags.txt", "threads-3.txt", "memory-3.txt", "class-loaders.txt", "healthy.log"] {
        assert!(mock.has(name), "{name}");
    }
    assert!(mock.members().iter().all(|(_, text)| !text.contains("SECRET")));
    assert_eq!(mock.calls().matches("VM.native_memory").count(), 1);
    assert!(["GC.run", "histogram", "heap_dump"].iter().all(|it| !mock.calls().contains(it)));
}

#[test]
fn jcmd_is_not_given_the_options_of_the_application() {
    let mock = Mock::new();
    let line = format!("collect {} --jcmd ./jcmd --every 10ms", mock.jvm.id());
    let mut command = mock.scratch.command(&line);
    assert!(command.env("JAVA_TOOL_OPTIONS", "-Xloggc:gc.log").output().unwrap().status.success());
    assert!(mock.calls().contains("VM.uptime") && !mock.calls().contains("-Xloggc"));
}

#[test]
fn a_dry_run_only_says() {
    let mock = Mock::new();
    let outcome = mock.collect("--dry-run --heap-dump");
    assert!(outcome.succeeds().contains("Thread.print") && outcome.out.contains("A Full GC"));
    assert!(mock.calls().is_empty() && !mock.scratch.path("out.zip").exists());
}

#[test]
fn a_silent_jvm_is_waited_for_once_and_the_rest_is_kept() {
    let mock = Mock::new();
    mock.scratch.write("silent-on-Thread.print", "");
    let started = Instant::now();
    let outcome = mock.collect("--timeout 3s --format json");
    outcome.exits(0, "did not answer in 3");
    assert_eq!(outcome.json()["verdict"]["status"], "inconclusive");
    assert!(started.elapsed() < Duration::from_secs(50));
    assert_eq!(mock.calls().matches("Thread.print").count(), 1);
    assert!(
        ["flags.txt", "memory-3.txt", "healthy.log", "incomplete.txt"]
            .iter()
            .all(|it| mock.has(it))
    );
}

#[test]
fn without_jcmd_the_logs_are_found_by_the_command_line() {
    let mock = Mock::new();
    fs::remove_file(mock.scratch.path("jcmd")).unwrap();
    mock.collect("").exits(0, "There is no jcmd");
    assert!(mock.has("healthy.log") && mock.has("memory-1.txt"));
}

#[test]
fn a_process_that_sigquit_would_end_is_left_alone() {
    let other = Mock::running("nginx", "trap : QUIT");
    other.collect("").exits(2, "is not a JVM");
    let starting = Mock::running("libjvm.so", "trap - QUIT");
    starting.collect("").exits(0, "does not handle SIGQUIT");
    assert_eq!(other.calls() + &starting.calls(), "");
    other.scratch.run("collect 0").exits(2, "invalid value");
    other.scratch.run("collect 4194305").exits(2, "There is no process");
}

#[test]
fn an_existing_file_is_never_replaced() {
    let mock = Mock::new();
    mock.scratch.write("out.zip", "mine");
    mock.collect("").exits(2, "cannot create out.zip");
    assert_eq!((mock.scratch.read("out.zip"), mock.calls()), ("mine".to_owned(), String::new()));
}

#[test]
fn logs_of_earlier_jvms_and_lines_about_other_things_are_left_out() {
    let mock = Mock::new();
    let log = mock.scratch.read("healthy.log");
    mock.scratch.write("listing", " #2: file=all.log all=info uptime,level,tags\n");
    mock.scratch.write("all.log", format!("[0.001s][info][arguments] jvm_args: -Dk=SECRET\n{log}"));
    mock.scratch.write("all.log.0", &log);
    let earlier = File::options().write(true).open(mock.scratch.path("all.log.0")).unwrap();
    earlier.set_modified(SystemTime::now() - Duration::from_hours(1)).unwrap();
    mock.collect("").succeeds();
    assert!(mock.members().contains(&("all.log".to_owned(), log)) && !mock.has("all.log.0"));
}

#[test]
fn a_heap_dump_is_taken_only_where_it_fits() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let flag = format!("--heap-dump={}", folder.path().display());
    let huge = Mock::new();
    huge.scratch.write("max-heap", (1u64 << 60).to_string());
    huge.collect(&flag).exits(0, "No heap dump was taken. It may need");
    assert!(!huge.calls().contains("GC.heap_dump"));

    let small = Mock::new();
    small.collect(&flag).exits(0, "out.hprof");
    assert!(folder.path().join("out.hprof").exists() && !small.has("out.hprof"));
}

#[test]
fn with_no_pid_the_jvms_are_listed_without_their_arguments() {
    let mock = Mock::new();
    let outcome = mock.scratch.run("collect --jcmd ./jcmd");
    let list = outcome.succeeds();
    assert!(list.contains("shop.Main") && !list.contains("SECRET"), "{list}");
    assert!(list.contains(&format!("{}  ", mock.jvm.id())), "{list}");
}
