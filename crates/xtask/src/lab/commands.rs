//! Takes each step that asks a JVM for evidence, and gives what comes of it to Pausetrail.
//!
//! Only commands for the lab's own JVM are run. Those for a host, a cluster or a service are not.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use pausetrail_analyze::Offer;
use pausetrail_model::Collector;
use regex_lite::Regex;

use super::Lab;
use super::flags::offers_on;
use super::jdk::Jdk;
use super::process::Process;
use super::workshop::Run;

const TOOLS: [&str; 7] = ["jcmd", "jstat", "jstack", "jmap", "jinfo", "asprof", "pausetrail"];
/// What a command leaves is a picture for people, and is not asked for.
const FOR_PEOPLE: &str = ".html";
/// The lab cannot wait for minutes, so each length of time in a command is cut.
const SHORTENED: [(&str, &str); 4] = [
    (r"duration=\w+", "duration=1s"),
    (r" -d \d+", " -d 1"),
    (r"^(jstat .*PID) .*", "$1 200ms 3"),
    ("^pausetrail collect PID", "pausetrail collect PID --every 1s"),
];
/// Advice whose evidence is not in what it prints, but in the JVM's own GC log.
const INTO_THE_LOG: [&str; 1] = ["MEASURE_LIVE_SET"];
/// Flags whose output is for the user, or comes only with a fault.
const SILENT_FLAGS: [&str; 5] =
    ["CHECK_JNI", "NETTY_LEAK_DETECTOR", "LATE_THREADS", "NATIVE_MEMORY_TRACKING", "DUMP_ON_OOM"];

pub fn feed_back(lab: &mut Lab) -> Result<()> {
    let jdks = lab.jdks.iter().take(if lab.options.full { usize::MAX } else { 1 });
    for jdk in jdks.cloned().collect::<Vec<_>>() {
        let mut tried = BTreeSet::new();
        for offer in offers_on(jdk.release, Collector::Parallel) {
            let Some(command) = offer.step.as_ref().and_then(|step| step.command.clone()) else {
                continue;
            };
            if !lab.is_chosen(offer.name)
                || !asks_the_jvm(&offer, &command)
                || !tried.insert(command.clone())
            {
                continue;
            }
            if command.starts_with("asprof") && which::which("asprof").is_err() {
                println!("skipped {command}: async-profiler is not on PATH");
                continue;
            }
            let outcome = take_step(lab, &jdk, &offer, &command);
            let claim = format_args!("{jdk}: what comes of `{command}` is read");
            lab.check(
                claim,
                outcome.is_ok(),
                outcome.err().map(|it| format!("{it:#}")).unwrap_or_default(),
            );
        }
    }
    Ok(())
}

fn asks_the_jvm(offer: &Offer, command: &str) -> bool {
    match offer.sets_flags {
        true => {
            offer.purpose == pausetrail_report::Purpose::Confirm
                && !SILENT_FLAGS.contains(&offer.name)
        }
        false => command.contains("PID") && TOOLS.iter().any(|tool| command.starts_with(tool)),
    }
}

fn take_step(lab: &Lab, jdk: &Jdk, offer: &Offer, command: &str) -> Result<()> {
    let run = lab.workshop.prepare_on(jdk, &format!("command-{}-{}", jdk.release, offer.name))?;
    let asked = run.folder.join("asked");
    fs::create_dir(&asked)?;
    let mut java = jdk.tool("java");
    java.arg("-cp").arg(lab.workshop.classes()).args(["-XX:+UseParallelGC", "-Xmx32m"]);
    if offer.sets_flags {
        // On JDK 8 most of these add to a GC log, and do not make one.
        java.args(Some("-XX:+PrintGCDetails").filter(|_| jdk.release <= 8));
        java.args(shlex::split(command).context("no shell takes it")?);
    } else if INTO_THE_LOG.contains(&offer.name) {
        java.arg("-verbose:gc");
    }
    let mut jvm = Process::start(java.arg("Busy"), &asked, "stdout.txt")?;
    let pid = jvm.id();
    jvm.while_still(|| {
        if !offer.sets_flags {
            shell(lab, jdk, &run, &shortened(command)?.replace("PID", &pid))?;
        }
        // Time for a recording to end, and for a log to hold some collections.
        thread::sleep(Duration::from_secs(if command.contains("JFR.start") { 3 } else { 1 }));
        Ok(())
    })?;
    jvm.finish()?;
    read_back(lab, &asked)
}

fn shortened(command: &str) -> Result<String> {
    SHORTENED.iter().try_fold(command.to_owned(), |command, (long, short)| {
        Ok(Regex::new(long)?.replace(&command, *short).into_owned())
    })
}

/// Runs a command as someone would type it, with this JDK and Pausetrail first on the path.
fn shell(lab: &Lab, jdk: &Jdk, run: &Run, command: &str) -> Result<()> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let ours = [jdk.bin().to_owned(), lab.product.folder().to_owned()];
    let path = env::join_paths(ours.into_iter().chain(env::split_paths(&inherited)))?;
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).env("PATH", path);
    Process::start(&mut shell, &run.folder.join("asked"), "printed.txt")?.finish().map(drop)
}

/// Gives Pausetrail the files that the step wrote or, if there are none, what was printed.
fn read_back(lab: &Lab, folder: &Path) -> Result<()> {
    let names =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let names: Vec<String> = names.collect::<Result<_>>()?;
    let (printed, written): (Vec<&str>, Vec<&str>) =
        names.iter().map(String::as_str).partition(|name| name.ends_with(".txt"));
    match written.as_slice() {
        [only] if only.ends_with(FOR_PEOPLE) => Ok(()),
        [] => lab.product.report(folder, &printed).map(drop),
        _ => lab.product.report(folder, &written).map(drop),
    }
}
