//! Next steps that can be copied, right for one JVM and its host, each with its cost.
//!
//! Every flag and command that the product advises is in a table here, which [`offers`] lists so
//! that the lab can try them on real JVMs. Prose names a flag without its `-XX:`.

mod edit;
mod form;
mod frameworks;
mod heap;
mod inspect;
mod native;
mod platform;
mod record;
mod remedy;
mod threads;
mod tune;

use pausetrail_model::{Bytes, Collector, EvidenceKind, JdkRange};
use pausetrail_report::{JvmReport, Purpose, Setup, Step};

use self::edit::Edit;
use self::form::*;

pub(crate) use frameworks::*;
pub(crate) use heap::*;
pub(crate) use inspect::*;
pub(crate) use native::*;
pub(crate) use platform::*;
pub(crate) use record::*;
pub(crate) use remedy::*;
pub(crate) use threads::*;
pub(crate) use tune::*;

/// Stands in a flag for the size that [`Advice::sized_step`] is given.
const SIZE: &str = "{size}";
/// The same with a capital unit, as Kubernetes and systemd want it.
const CAPITAL_SIZE: &str = "{SIZE}";
/// Stands for the JVM's maximum heap.
const HEAP: &str = "{heap}";

// The costs that steps of all kinds share.
const NO_STOP: &str = "None. The JVM is not touched.";
const CODE_CHANGE: &str = "A code change.";
const CODE_OR_CONFIGURATION: &str = "A change to code or configuration.";
const RESTART: &str = "A restart.";
const MORE_MEMORY: &str = "A restart and more memory. It only postpones a leak.";

/// The JVM that advice must suit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Target<'a> {
    pub collector: Option<Collector>,
    pub jdk: JdkRange,
    pub native_image: bool,
    setup: Option<&'a Setup>,
}

impl<'a> Target<'a> {
    pub fn of(JvmReport { collector, setup, .. }: &'a JvmReport) -> Self {
        let Setup { jdk, native_image, .. } = *setup;
        Self { collector: *collector, jdk, native_image, setup: Some(setup) }
    }

    fn max_heap(self) -> Option<Bytes> {
        self.setup?.max_heap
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
    name: &'static str,
    purpose: Purpose,
    /// The evidence that it asks for, which need not be asked for twice.
    yields: Option<EvidenceKind>,
    action: &'static str,
    cost: &'static str,
    /// The first that suits the JVM is given, so newer JDKs come first.
    forms: &'static [Form],
}

impl Advice {
    /// The step for this JVM, unless it has no such thing or already runs that way.
    pub fn step(&self, target: Target) -> Option<Step> {
        self.sized_step(target, None)
    }

    /// As [`Self::step`], for a flag that takes a size. Without the size there is no command.
    pub fn sized_step(&self, target: Target, size: Option<Bytes>) -> Option<Step> {
        let form = self.form(target)?;
        let mut step = Step {
            action: self.action.to_owned(),
            cost: self.cost.to_owned(),
            purpose: self.purpose,
            sets_flags: matches!(form.command, Command::Flags(_)),
            ..Step::default()
        };
        let mut notes = Vec::new();
        if form.may_not_suit(target) {
            notes.push(format!("This is for {}.", form.jdk));
        }
        match form.command {
            Command::Flags(text) if let Some(advised) = fill(text, size, target) => {
                let edit = Edit::of(&advised, form, target)?;
                notes.extend(edit.sentences());
                step.command = Some(edit.add.join(" ")).filter(|flags| !flags.is_empty());
                step.removes = edit.remove;
            }
            Command::Shell(text) => step.command = fill(text, size, target),
            Command::Flags(_) | Command::Nothing => {}
        }
        step.action.extend(notes.iter().flat_map(|note| [" ", note]));
        Some(step)
    }

    /// Whether it only asks for evidence of a kind that is among those `given`.
    fn is_answered_by(&self, given: &[EvidenceKind]) -> bool {
        // A heap dump has all that a class histogram has.
        let by_dump =
            self.yields == Some(EvidenceKind::Histogram) && given.contains(&EvidenceKind::HeapDump);
        by_dump || self.yields.is_some_and(|kind| given.contains(&kind))
    }

    /// The steps that this JVM can take, less any that asks for evidence that was given.
    pub fn steps(advice: &[&Self], jvm: &JvmReport) -> Vec<Step> {
        let wanted = advice.iter().filter(|advice| !advice.is_answered_by(&jvm.layers));
        wanted.filter_map(|advice| advice.step(Target::of(jvm))).collect()
    }

    /// The JVM flags alone.
    pub fn flags(&self, target: Target) -> Option<String> {
        self.step(target).filter(|step| step.sets_flags)?.command
    }

    /// The first that suits, though one that needs an unknown heap size gives way to the next.
    fn form(&self, target: Target) -> Option<&Form> {
        let lacks_heap = |form: &&Form| {
            matches!(form.command, Command::Flags(text) if text.contains(HEAP))
                && target.max_heap().is_none()
        };
        self.forms.iter().filter(|form| form.suits(target)).min_by_key(lacks_heap)
    }
}

fn fill(text: &str, size: Option<Bytes>, target: Target) -> Option<String> {
    let mut text = text.to_owned();
    for (gap, size) in [(SIZE, size), (CAPITAL_SIZE, size), (HEAP, target.max_heap())] {
        if text.contains(gap) {
            let whole = edit::size((size?.0.div_ceil(1 << 20).max(1) as f64) * 1_048_576.0);
            text =
                text.replace(gap, &if gap == CAPITAL_SIZE { whole.to_uppercase() } else { whole });
        }
    }
    Some(text)
}

/// Declares advice, and lists it in a table so that none escapes [`offers`].
///
/// Each has its purpose and, after `unless`, the kind of evidence that makes it needless.
/// Then come its action, its cost and, if there is a command or a flag for it, its forms.
macro_rules! advice {
    ($table:ident: $(
        $name:ident: $purpose:ident $(unless $given:ident)?
        { $action:literal, $cost:expr $(, $forms:expr)? }
    )*) => {
        $(pub(crate) const $name: &Advice = &Advice {
            name: stringify!($name),
            purpose: Purpose::$purpose,
            yields: advice!(@yields $($given)?),
            action: $action,
            cost: $cost,
            forms: advice!(@forms $($forms)?),
        };)*
        pub(super) const $table: &[&Advice] = &[$($name),*];
    };
    (@forms) => { BY_HAND };
    (@forms $forms:expr) => { $forms };
    (@yields) => { None };
    (@yields $given:ident) => { Some(EvidenceKind::$given) };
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
        let target = Target { jdk: JdkRange::exactly(jdk), ..Target::default() };
        Some((whom, advice.step(target)?.command?))
    });
    spelled.collect()
}

/// A piece of advice that a JVM's JDK and collector can be given.
pub struct Offer {
    pub name: &'static str,
    pub purpose: Purpose,
    pub sets_flags: bool,
    /// How the action begins, in any report that gives it.
    pub action: &'static str,
    /// Absent where the JVM's own flags leave nothing to change.
    pub step: Option<Step>,
}

/// All the advice there is for this JVM, with `size` in each flag that takes one.
pub fn offers(jvm: &JvmReport, size: Bytes) -> Vec<Offer> {
    let target = Target::of(jvm);
    let tables =
        [RECORDING, INSPECTING, HOLDING, NATIVE, PLATFORMS, FRAMEWORKS, THREADS, REMEDIES, TUNING]
            .concat();
    let offer = |advice: &Advice| {
        let sets_flags = matches!(advice.form(target)?.command, Command::Flags(_));
        let Advice { name, purpose, action, .. } = *advice;
        let step = advice.sized_step(target, Some(size));
        Some(Offer { name, purpose, sets_flags, action, step })
    };
    tables.into_iter().filter_map(offer).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(collector: Collector, jdk: JdkRange) -> Target<'static> {
        Target { collector: Some(collector), jdk, ..Target::default() }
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
        let has = |advice: &Advice, collector| {
            advice.step(target(collector, JdkRange::exactly(11))).is_some()
        };
        assert!(has(LARGER_RESERVE, Collector::G1));
        assert!(!has(LARGER_RESERVE, Collector::Parallel) && !has(USE_G1, Collector::G1));
    }

    #[test]
    fn a_native_image_gets_no_hotspot_tool() {
        let native = Target { native_image: true, ..Target::default() };
        assert_eq!(CLASS_HISTOGRAM.step(native), None);
        let heap = LARGER_HEAP.sized_step(native, Some(Bytes::from_gib(2))).unwrap();
        assert_eq!(heap.command.as_deref(), Some("-Xmx2g"));
    }
}
