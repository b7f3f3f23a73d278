//! The lab: real JVMs that misbehave on purpose, and what Pausetrail must say of each.
//!
//! Checks are about structure (counts, causes, chains), never about how long something took, so
//! that they hold on a busy machine.

mod collect;
mod collections;
mod commands;
mod effect;
mod flags;
mod jdk;
mod layers;
mod measures;
mod process;
mod stops;
mod trials;
mod workshop;

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use pausetrail_report::{FindingId, JvmReport, Report};

use self::jdk::Jdk;
pub use self::workshop::Workshop;
use crate::product::Product;
use crate::shell::{name_of, step};

#[derive(Args)]
pub struct Options {
    #[arg(value_enum, default_value_t = Mode::All)]
    mode: Mode,
    /// Save the logs in this folder, to practise on
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// The homes of further JDKs for flags, advice, commands and collect, separated by commas
    #[arg(long = "jdk", value_name = "HOME", env = "LAB_JDKS", value_delimiter = ',')]
    more_jdks: Vec<PathBuf>,
    /// Try advice and commands on every JDK and collector, the timed trials too
    #[arg(long)]
    full: bool,
    /// Try only the advice with these names, separated by commas
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mode {
    /// Every mode below
    All,
    /// Ordinary churn is healthy, and the pauses read equal the MXBeans' counts
    Gclog,
    /// System.gc(), retention and humongous arrays each give their own chain
    Fullgc,
    /// A class histogram and a thread dump are reported as the tool's doing
    Observe,
    /// TLAB totals are read
    Tlab,
    /// A counted loop delays safepoints, and the advised flags cure it
    Safepoint,
    /// The log, jstat, the MXBeans and JFR of one JVM agree
    Layers,
    /// Requests slowed by GC are told from requests slowed by a lock
    Requests,
    /// Every flag that Pausetrail can advise starts a JVM
    Flags,
    /// Each advised fix makes its fault smaller
    Advice,
    /// What each advised command or logging flag gives is read
    Commands,
    /// collect names each leak outside the heap, and none in a steady program
    Collect,
}

type Experiment = fn(&mut Lab) -> Result<()>;

const EXPERIMENTS: [(Mode, Experiment); 11] = [
    (Mode::Gclog, collections::churn),
    (Mode::Fullgc, collections::full_gcs),
    (Mode::Observe, stops::observer_effect),
    (Mode::Tlab, collections::tlabs),
    (Mode::Safepoint, stops::counted_loop),
    (Mode::Layers, layers::cross_check),
    (Mode::Requests, layers::slow_requests),
    (Mode::Flags, flags::advised),
    (Mode::Advice, effect::trials),
    (Mode::Collect, collect::each_jdk),
    (Mode::Commands, commands::feed_back),
];

struct Lab {
    workshop: Workshop,
    options: Options,
    /// The workshop's, and then the others.
    jdks: Vec<Jdk>,
    product: Product,
    passed: u32,
    failed: u32,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let more_jdks = options.more_jdks.iter().map(|home| Jdk::at(home));
    let mut jdks: Vec<Jdk> = more_jdks.collect::<Result<_>>()?;
    let workshop = Workshop::open(options.keep.as_deref())?;
    jdks.retain(|jdk| *jdk != workshop.jdk);
    jdks.insert(0, workshop.jdk.clone());
    let product = Product::build("dev")?;
    let mut lab = Lab { workshop, options, jdks, product, passed: 0, failed: 0 };
    for (mode, experiment) in EXPERIMENTS {
        if [mode, Mode::All].contains(&lab.options.mode) {
            step(format_args!("{} on {}", name_of(&mode), lab.workshop.jdk));
            if let Err(error) = experiment(&mut lab) {
                lab.check("the experiment runs to its end", false, format_args!("{error:#}"));
            }
        }
    }
    println!("{} passed, {} failed", lab.passed, lab.failed);
    match &lab.options.keep {
        Some(folder) => step(format_args!("The logs are in {}", folder.display())),
        None if lab.failed > 0 => step("Run again with --keep DIR to see the logs"),
        None => {}
    }
    Ok(if lab.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Lab {
    fn is_chosen(&self, advice: &str) -> bool {
        self.options.only.is_empty() || self.options.only.iter().any(|name| name == advice)
    }

    /// Records whether a claim holds. `seen` is shown when it does not.
    fn check(&mut self, claim: impl Display, holds: bool, seen: impl Display) {
        if holds {
            self.passed += 1;
            println!("ok      {claim}");
        } else {
            self.failed += 1;
            println!("FAILED  {claim}\n        seen: {seen}");
        }
    }

    fn check_count(&mut self, claim: impl Display, found: u64, wanted: u64) {
        self.check(format_args!("{claim}: {wanted}"), found == wanted, found);
    }

    fn check_finding(&mut self, subject: &str, report: &Report, id: FindingId, wanted: bool) {
        let ids: Vec<_> = report.findings.iter().map(|finding| finding.id).collect();
        let verb = if wanted { "is" } else { "is not" };
        let claim = format_args!("{subject} {verb} reported as {id}");
        self.check(claim, ids.contains(&id) == wanted, format_args!("{ids:?}"));
    }

    /// Analyses files of one run, all of which must be read and put down to one JVM.
    fn analyse(&mut self, run: &workshop::Run, files: &[&str]) -> Result<Report> {
        let report = self.product.report(&run.folder, files)?;
        let Report { jvms, lines, unknown_lines, problems, .. } = &report;
        self.check(
            format_args!("{}: {} read in full, as one JVM", run.name, files.join(", ")),
            jvms.len() == 1 && lines.unknown == 0 && problems.is_empty(),
            format_args!("{} JVMs, {unknown_lines:?}, {problems:?}", jvms.len()),
        );
        Ok(report)
    }
}

fn jvm_of(report: &Report) -> Result<&JvmReport> {
    report.focused().context("the report has no JVM")
}
