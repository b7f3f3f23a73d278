//! Makes each fault, applies the advice for it to the run's own flags, and counts the fault again.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use pausetrail_analyze::offers;
use pausetrail_model::Bytes;
use pausetrail_report::{Report, Step};

use super::Lab;
use super::flags::{Base, offers_on};
use super::measures::Outcome;
use super::process::Process;
use super::trials::{TRIALS, Trial};

/// Advice helps if no more than this is left of the fault.
const MOST_LEFT: f64 = 0.8;
/// Holds the pipe open, and reads nothing for a while.
const SLOW_READER: &str = "exec <slow.log; sleep 2; exec cat";
/// What a JVM prints when it does not get as far as the program.
const NO_START: [&str; 3] =
    ["Could not create the Java", "Error occurred during initialization", "insufficient memory"];

/// Without `--full`, each trial that counts is run once, on the first JVM that gets its advice.
pub fn trials(lab: &mut Lab) -> Result<()> {
    let bases = Base::all(lab)?;
    for (index, trial) in TRIALS.iter().enumerate() {
        if !lab.is_chosen(trial.advice) || (trial.is_timed && !lab.options.full) {
            continue;
        }
        let is_for = |base: &&Base| {
            let offers = offers_on(base.jdk.release, base.collector);
            (trial.occurs)(base.jdk.release, base.collector)
                && offers.iter().any(|offer| offer.name == trial.advice)
        };
        for base in bases.iter().filter(is_for).take(if lab.options.full { usize::MAX } else { 1 })
        {
            let name = format!("advice-{index}-{}-{}", base.jdk.release, base.collector);
            let claim = format!("{} on {} with {}", trial.advice, base.jdk, base.collector);
            match compare(lab, trial, base, &name) {
                Ok((before, after, change)) => {
                    let claim =
                        format!("{claim}: {before:.0} {} become {after:.0}", trial.measure.name);
                    lab.check(claim, before > 0.0 && after <= before * MOST_LEFT, change);
                }
                Err(error) => lab.check(claim, false, format_args!("{error:#}")),
            }
        }
    }
    Ok(())
}

/// The fault before and after, and the command line that followed the advice.
fn compare(lab: &Lab, trial: &Trial, base: &Base, name: &str) -> Result<(f64, f64, String)> {
    let own: Vec<&str> = base.flags.iter().copied().chain(trial.flags.split_whitespace()).collect();
    let (mut before, mut after, mut advised) = (0.0, 0.0, String::new());
    for round in 0..trial.rounds {
        let (outcome, report) =
            run(lab, trial, base, &format!("{name}-{round}"), &own.join(" "), trial.program)?;
        before += (trial.measure.of)(&outcome);

        let Step { removes, command, .. } = advice_in(&report, trial, base)?;
        let kept = own.iter().copied().filter(|flag| !removes.iter().any(|it| it == flag));
        advised = kept.chain(command.as_deref()).collect::<Vec<_>>().join(" ");
        let program = trial.changed_program.unwrap_or(trial.program);
        let (outcome, _) =
            run(lab, trial, base, &format!("{name}-{round}-advised"), &advised, program)?;
        ensure!(outcome.has_started, "the JVM did not start with {advised}");
        after += (trial.measure.of)(&outcome);
    }
    Ok((before, after, advised))
}

/// The step as the report prints it or, if it does not, as it would for this JVM.
fn advice_in(report: &Report, trial: &Trial, base: &Base) -> Result<Step> {
    let mut jvm = super::jvm_of(report)?.clone();
    jvm.setup.jdk = base.releases();
    let mut offers = offers(&jvm, Bytes::from_mib(trial.size_mib)).into_iter();
    let offer = offers.find(|offer| offer.name == trial.advice).context("it is not advised")?;
    let mut printed = report.findings.iter().flat_map(|finding| &finding.next_steps);
    let printed =
        printed.find(|step| step.action.starts_with(offer.action) && step.command.is_some());
    printed.cloned().or(offer.step).context("it leaves this JVM's flags as they are")
}

fn run(
    lab: &Lab,
    trial: &Trial,
    base: &Base,
    name: &str,
    flags: &str,
    program: &str,
) -> Result<(Outcome, Report)> {
    let run = lab.workshop.prepare_on(&base.jdk, name)?;
    fs::write(run.folder.join("flags.txt"), format!("jvm_args: {flags}\n"))?;
    let mut slow_reader = None;
    if trial.has_slow_disk {
        Process::start(Command::new("mkfifo").arg("slow.log"), &run.folder, "slow.txt")?
            .finish()?;
        let mut shell = Command::new("sh");
        slow_reader =
            Some(Process::start(shell.args(["-c", SLOW_READER]), &run.folder, "slow.txt")?);
    }
    let (_, mut text) = run.start(&format!("{flags} {program}"))?.outcome()?;
    let has_started = !NO_START.iter().any(|words| text.contains(words));
    text += &run.read("gc.log").unwrap_or_default();
    if let Some(reader) = slow_reader.filter(|_| has_started) {
        text += &reader.finish()?;
    }
    let files: &[&str] =
        if has_started { &["gc.log", "flags.txt", "stdout.txt"] } else { &["flags.txt"] };
    let report = lab.product.report(&run.folder, files)?;
    Ok((Outcome { jvm: super::jvm_of(&report)?.clone(), text, has_started }, report))
}
