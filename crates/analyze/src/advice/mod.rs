//! Next steps that can be copied, right for one JDK and collector, each with its cost.
//!
//! Every JVM flag that the product advises is in a table here, which [`advised_flags`] lists so
//! that the lab can start real JVMs with them. Prose names a flag without its `-XX:`.

mod inspect;
mod platform;
mod record;
mod remedy;
mod threads;
mod tune;

use pausetrail_model::{Bytes, Collector, EvidenceKind, JdkRange, StableSort};
use pausetrail_report::{JvmReport, Purpose, Step};

pub(crate) use inspect::*;
pub(crate) use platform::*;
pub(crate) use record::*;
pub(crate) use remedy::*;
pub(crate) use threads::*;
pub(crate) use tune::*;

/// Stands in a flag for the size that [`Advice::sized_step`] is given.
const SIZE: &str = "{size}";
/// The same with a capital unit, as Kubernetes and systemd want it.
const CAPITAL_SIZE: &str = "{SIZE}";

/// The JVM that advice must suit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Target {
    pub collector: Option<Collector>,
    pub jdk: JdkRange,
    pub native_image: bool,
}

impl Target {
    pub fn of(jvm: &JvmReport) -> Self {
        Self { collector: jvm.collector, jdk: jvm.setup.jdk, native_image: jvm.setup.native_image }
    }

    /// The releases in question: those of the evidence that have this collector.
    fn releases(self) -> JdkRange {
        let with_collector = match self.collector {
            Some(Collector::Cms) => JdkRange::until(13),
            Some(Collector::Zgc) => JdkRange::since(11),
            _ => JdkRange::default(),
        };
        self.jdk.intersection(with_collector).unwrap_or(self.jdk)
    }
}

/// One thing to do, in each form that JDKs and collectors need.
pub(crate) struct Advice {
    purpose: Purpose,
    /// The evidence that it asks for, which need not be asked for twice.
    yields: Option<EvidenceKind>,
    action: &'static str,
    cost: &'static str,
    /// The first that suits the JVM is given, so newer JDKs come first.
    forms: &'static [Form],
}

#[derive(Clone, Copy)]
struct Form {
    command: Command,
    jdk: JdkRange,
    /// Empty for every collector.
    collectors: &'static [Collector],
    native_image: NativeImage,
    /// A size that the JVM accepts in this flag, for the lab to try.
    sample_size: Bytes,
}

#[derive(Clone, Copy)]
enum Command {
    Flags(&'static str),
    Shell(&'static str),
    /// A change to code or procedure.
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
enum NativeImage {
    No,
    Too,
    Only,
}

const fn flags(flags: &'static str) -> Form {
    Form::new(Command::Flags(flags))
}

const fn shell(command: &'static str) -> Form {
    Form::new(Command::Shell(command))
}

const BY_HAND: &[Form] = &[Form::new(Command::Nothing).native_image(NativeImage::Too)];

impl Form {
    const fn new(command: Command) -> Self {
        let jdk = JdkRange { oldest: None, newest: None };
        let sample_size = Bytes::from_mib(512);
        Self { command, jdk, collectors: &[], native_image: NativeImage::No, sample_size }
    }

    const fn since(mut self, release: u8) -> Self {
        self.jdk.oldest = Some(release);
        self
    }

    const fn until(mut self, release: u8) -> Self {
        self.jdk.newest = Some(release);
        self
    }

    const fn under(mut self, collectors: &'static [Collector]) -> Self {
        self.collectors = collectors;
        self
    }

    const fn native_image(mut self, native_image: NativeImage) -> Self {
        self.native_image = native_image;
        self
    }

    const fn tried_with(mut self, size: Bytes) -> Self {
        self.sample_size = size;
        self
    }

    fn suits(&self, target: Target) -> bool {
        if target.native_image {
            return self.native_image != NativeImage::No;
        }
        let collector = self.collectors.is_empty()
            || target.collector.is_some_and(|collector| self.collectors.contains(&collector));
        collector
            && self.native_image != NativeImage::Only
            && self.jdk.intersection(target.releases()).is_some()
    }

    /// Whether the evidence allows a release on which this form does not work.
    fn may_not_suit(&self, target: Target) -> bool {
        // Older releases are too rare to warn of, unless the evidence points at one.
        let releases = target.releases();
        let releases = releases.intersection(JdkRange::since(8)).unwrap_or(releases);
        !target.native_image && self.jdk.intersection(releases) != Some(releases)
    }
}

impl Advice {
    /// The step for this JVM, unless its JDK or collector has no such thing.
    pub fn step(&self, target: Target) -> Option<Step> {
        self.sized_step(target, None)
    }

    /// As [`Self::step`], for a flag that takes a size. Without the size there is no command.
    pub fn sized_step(&self, target: Target, size: Option<Bytes>) -> Option<Step> {
        let form = self.form(target)?;
        let command = match form.command {
            Command::Flags(text) | Command::Shell(text) => fill(text, size),
            Command::Nothing => None,
        };
        let mut action = self.action.to_owned();
        if form.may_not_suit(target) {
            action.push_str(&format!(" This is for {}.", form.jdk));
        }
        let sets_flags = matches!(form.command, Command::Flags(_));
        Some(Step {
            action,
            command,
            cost: self.cost.to_owned(),
            purpose: self.purpose,
            sets_flags,
        })
    }

    /// Whether it only asks for evidence of a kind that is among those `given`.
    pub fn is_answered_by(&self, given: &[EvidenceKind]) -> bool {
        self.yields.is_some_and(|kind| given.contains(&kind))
    }

    /// The JVM flags alone.
    pub fn flags(&self, target: Target) -> Option<String> {
        self.sized_flags(target, None)
    }

    fn sized_flags(&self, target: Target, size: Option<Bytes>) -> Option<String> {
        match self.form(target)?.command {
            Command::Flags(text) => fill(text, size),
            Command::Shell(_) | Command::Nothing => None,
        }
    }

    fn form(&self, target: Target) -> Option<&Form> {
        self.forms.iter().find(|form| form.suits(target))
    }
}

fn fill(text: &str, size: Option<Bytes>) -> Option<String> {
    if !text.contains(SIZE) && !text.contains(CAPITAL_SIZE) {
        return Some(text.to_owned());
    }
    let mib = size?.0.div_ceil(1 << 20).max(1);
    let size = if mib % 1024 == 0 { format!("{}g", mib / 1024) } else { format!("{mib}m") };
    Some(text.replace(SIZE, &size).replace(CAPITAL_SIZE, &size.to_uppercase()))
}

/// Declares advice, and lists it in a table so that none escapes [`advised_flags`].
///
/// Each has its purpose and, after `unless`, the kind of evidence that makes it needless.
macro_rules! advice {
    ($table:ident: $(
        $name:ident: $purpose:ident $(unless $given:ident)?
        { $action:literal, $cost:expr, $forms:expr }
    )*) => {
        $(pub(crate) const $name: &super::Advice = &super::Advice {
            purpose: pausetrail_report::Purpose::$purpose,
            yields: advice!(@yields $($given)?),
            action: $action,
            cost: $cost,
            forms: $forms,
        };)*
        pub(super) const $table: &[&super::Advice] = &[$($name),*];
    };
    (@yields) => { None };
    (@yields $given:ident) => { Some(pausetrail_model::EvidenceKind::$given) };
}
use advice;

/// How to get a good log, each way with whom it is for.
pub fn ways_to_log() -> Vec<(&'static str, String)> {
    let ways = [
        ("JDK 11 and later", GC_LOG, 11),
        ("With no restart", GC_LOG_NOW, 11),
        ("JDK 8", GC_LOG, 8),
    ];
    let spelled = ways.into_iter().filter_map(|(whom, advice, jdk)| {
        let target = Target { collector: None, jdk: JdkRange::exactly(jdk), native_image: false };
        Some((whom, advice.step(target)?.command?))
    });
    spelled.collect()
}

/// Every set of JVM arguments that can be advised for this collector on this JDK feature release.
///
/// Each set is spelled for a shell, and is meant to follow the application's own flags.
pub fn advised_flags(collector: Collector, jdk: u8) -> Vec<String> {
    let target =
        Target { collector: Some(collector), jdk: JdkRange::exactly(jdk), native_image: false };
    let tables = [RECORDING, INSPECTING, PLATFORMS, THREADS, REMEDIES, TUNING].concat();
    let sample =
        |advice: &&Advice| advice.sized_flags(target, Some(advice.form(target)?.sample_size));
    let mut sets: Vec<String> = tables.iter().filter_map(sample).collect();
    sets.stable_sort();
    sets.dedup();
    sets
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(collector: Collector, jdk: JdkRange) -> Target {
        Target { collector: Some(collector), jdk, native_image: false }
    }

    #[test]
    fn logging_flags_follow_the_jdk() {
        let on = |jdk| GC_LOG.flags(target(Collector::G1, JdkRange::exactly(jdk))).unwrap();
        assert!(on(8).starts_with("-Xloggc:"));
        assert!(on(17).starts_with("'-Xlog:gc*,safepoint:"));
    }

    #[test]
    fn a_step_says_when_it_may_not_suit_the_jdk() {
        let on = |jdk| GC_LOG.step(target(Collector::G1, jdk)).unwrap().action;
        assert!(on(JdkRange::default()).ends_with("This is for JDK 9 or later."));
        assert!(!on(JdkRange::since(17)).contains("This is for"));
        assert!(!HEAP_DUMP.step(Target::default()).unwrap().action.contains("This is for"));
    }

    #[test]
    fn a_collector_gets_no_flag_of_another() {
        let all = |collector| advised_flags(collector, 11).join(" ");
        assert!(all(Collector::G1).contains("G1ReservePercent"));
        assert!(!all(Collector::Parallel).contains("G1ReservePercent"));
        assert!(!all(Collector::G1).contains("CMS"));
    }

    #[test]
    fn a_native_image_gets_no_hotspot_tool() {
        let native = Target { native_image: true, ..Target::default() };
        assert_eq!(CLASS_HISTOGRAM.step(native), None);
        let heap = LARGER_HEAP.sized_step(native, Some(Bytes::from_gib(2))).unwrap();
        assert_eq!(heap.command.as_deref(), Some("-Xmx2g"));
    }
}
