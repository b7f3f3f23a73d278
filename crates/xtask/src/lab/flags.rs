//! Starts a real JVM with each set of flags that Pausetrail can advise.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use pausetrail_analyze::{Offer, offers};
use pausetrail_model::{Bytes, Collector, JdkRange};
use pausetrail_report::{JvmReport, Setup};
use tempfile::TempDir;

use super::Lab;
use super::jdk::Jdk;
use super::process::Process;

pub const COLLECTORS: [(Collector, &str); 6] = [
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
    for base in Base::all(lab)? {
        let offers = offers_on(base.jdk.release, base.collector).into_iter();
        let sets = offers.filter(|it| it.sets_flags).filter_map(|it| it.step?.command);
        let sets: BTreeSet<String> = sets.collect();
        let faults = sets.iter().filter_map(|set| base.fault_of(set).transpose());
        let faults = faults.collect::<Result<Vec<_>>>()?;
        let claim =
            format_args!("{} with {} takes {} sets of flags", base.jdk, base.collector, sets.len());
        lab.check(claim, !sets.is_empty() && faults.is_empty(), faults.join("\n"));
    }
    Ok(())
}

/// The advice for a JVM whose flags are unknown, with a size that every flag accepts.
pub fn offers_on(release: u8, collector: Collector) -> Vec<Offer> {
    // No region is larger, and ZGC on JDK 11 does not start in so little.
    let size = Bytes::from_mib(if collector == Collector::G1 { 32 } else { 512 });
    let setup = Setup { jdk: JdkRange::exactly(release), max_heap: Some(size), ..Setup::default() };
    offers(&JvmReport { collector: Some(collector), setup, ..JvmReport::default() }, size)
}

/// A JVM with one collector chosen and nothing else.
pub struct Base {
    pub jdk: Jdk,
    pub collector: Collector,
    pub flags: Vec<&'static str>,
    /// What it says even so, for which no advice is to blame.
    printed: String,
}

impl Base {
    /// Each JDK with each collector that it has.
    pub fn all(lab: &Lab) -> Result<Vec<Self>> {
        let pairs = lab.jdks.iter().flat_map(|jdk| COLLECTORS.map(|collector| (jdk, collector)));
        pairs
            .filter_map(|(jdk, (collector, flag))| Self::of(jdk, collector, flag).transpose())
            .collect()
    }

    pub fn releases(&self) -> JdkRange {
        JdkRange::exactly(self.jdk.release)
    }

    /// `None` where this JDK lacks the collector.
    fn of(jdk: &Jdk, collector: Collector, selector: &'static str) -> Result<Option<Self>> {
        // Unlocking is a last resort, since it would hide advice that forgets to unlock.
        for flags in [vec![selector], vec!["-XX:+UnlockExperimentalVMOptions", selector]] {
            let base = Self { jdk: jdk.clone(), collector, flags, printed: String::new() };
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
