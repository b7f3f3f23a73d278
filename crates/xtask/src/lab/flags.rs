//! Starts a real JVM with each set of flags that Pausetrail can advise.

use anyhow::{Context, Result};
use pausetrail_analyze::offers;
use pausetrail_model::{Bytes, Collector, JdkRange};
use pausetrail_report::{JvmReport, Setup};
use tempfile::TempDir;

use super::Lab;
use super::jdk::Jdk;
use super::process::Process;

const COLLECTORS: [(Collector, &str); 6] = [
    (Collector::G1, "-XX:+UseG1GC"),
    (Collector::Parallel, "-XX:+UseParallelGC"),
    (Collector::Serial, "-XX:+UseSerialGC"),
    (Collector::Cms, "-XX:+UseConcMarkSweepGC"),
    (Collector::Zgc, "-XX:+UseZGC"),
    (Collector::Shenandoah, "-XX:+UseShenandoahGC"),
];
/// Words with which a JVM starts, but says that a flag is dead or dying.
const COMPLAINTS: [&str; 3] = ["Ignoring option", "deprecated", "No tag set matches"];

pub fn advised(lab: &mut Lab) -> Result<()> {
    let mut jdks = lab.more_jdks.clone();
    if !jdks.contains(&lab.workshop.jdk) {
        jdks.insert(0, lab.workshop.jdk.clone());
    }
    for jdk in &jdks {
        for (collector, selector) in COLLECTORS {
            let Some(base) = Base::of(jdk, selector)? else { continue };
            let setup = Setup { jdk: JdkRange::exactly(jdk.release), ..Setup::default() };
            let jvm = JvmReport { collector: Some(collector), setup, ..JvmReport::default() };
            let offers = offers(&jvm, Bytes::from_mib(32)).into_iter().filter(|it| it.sets_flags);
            let sets: Vec<String> = offers.filter_map(|it| it.step?.command).collect();
            let faults = sets.iter().filter_map(|set| base.fault_of(set).transpose());
            let faults = faults.collect::<Result<Vec<_>>>()?;
            let claim = format_args!("{jdk} with {collector} takes {} sets of flags", sets.len());
            lab.check(claim, !sets.is_empty() && faults.is_empty(), faults.join("\n"));
        }
    }
    Ok(())
}

/// A JVM with one collector chosen and nothing else.
struct Base<'a> {
    jdk: &'a Jdk,
    flags: Vec<&'a str>,
    /// What it says even so, for which no advice is to blame.
    printed: String,
}

impl<'a> Base<'a> {
    /// `None` where this JDK lacks the collector.
    fn of(jdk: &'a Jdk, selector: &'a str) -> Result<Option<Self>> {
        // Unlocking is a last resort, since it would hide advice that forgets to unlock.
        for flags in [vec![selector], vec!["-XX:+UnlockExperimentalVMOptions", selector]] {
            let base = Self { jdk, flags, printed: String::new() };
            let (started, printed) = base.start("")?;
            if started && !printed.contains("Ignoring option") {
                return Ok(Some(Self { printed, ..base }));
            }
        }
        Ok(None)
    }

    fn fault_of(&self, advised: &str) -> Result<Option<String>> {
        let (started, printed) = self.start(advised)?;
        let mut new_lines = printed.lines().filter(|line| !self.printed.contains(line));
        let complains = new_lines.any(|line| COMPLAINTS.iter().any(|words| line.contains(words)));
        Ok((!started || complains).then(|| format!("{advised}: {printed}")))
    }

    fn start(&self, advised: &str) -> Result<(bool, String)> {
        let folder = TempDir::with_prefix("pausetrail-flags-")?;
        let mut java = self.jdk.tool("java");
        let advised = shlex::split(advised).with_context(|| format!("no shell takes {advised}"))?;
        java.args(&self.flags).args(advised).arg("-version");
        Process::start(&mut java, folder.path(), "stdout.txt")?.outcome()
    }
}
