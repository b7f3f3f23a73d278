//! Turns advised flags into an edit of the user's own: remove these, add those.
//!
//! A link holds no flags unless its sender allows it, and many logs state none. Then the flags are
//! given as they are, with a word on what not to undo.

use std::collections::BTreeMap;

use pausetrail_model::Bytes;

use super::{Form, Target};

/// Which way a flag must move to help. Any other flag is simply set.
#[derive(Clone, Copy, PartialEq)]
enum Helps {
    Higher,
    Lower,
    /// A limit that was reached, so the user's own is doubled, up to the most that the JVM takes.
    Doubled(Bytes),
}

const UNLIMITED: Bytes = Bytes(u64::MAX);

const DIRECTIONS: [(&str, Helps); 19] = [
    ("G1HeapRegionSize", Helps::Higher),
    ("G1ReservePercent", Helps::Higher),
    ("GCLockerRetryAllocationCount", Helps::Higher),
    ("InitialHeapSize", Helps::Higher),
    ("MaxRAMPercentage", Helps::Higher),
    ("MetaspaceSize", Helps::Higher),
    ("PermSize", Helps::Higher),
    ("CMSInitiatingOccupancyFraction", Helps::Lower),
    ("InitialSurvivorRatio", Helps::Lower),
    ("InitiatingHeapOccupancyPercent", Helps::Lower),
    ("MaxGCPauseMillis", Helps::Lower),
    ("SafepointTimeoutDelay", Helps::Lower),
    ("SurvivorRatio", Helps::Lower),
    ("AsyncLogBufferSize", Helps::Doubled(Bytes::from_mib(50))),
    ("CompressedClassSpaceSize", Helps::Doubled(Bytes::from_gib(3))),
    ("MaxDirectMemorySize", Helps::Doubled(UNLIMITED)),
    ("MaxMetaspaceSize", Helps::Doubled(UNLIMITED)),
    ("MaxPermSize", Helps::Doubled(UNLIMITED)),
    ("ReservedCodeCacheSize", Helps::Doubled(Bytes::from_gib(2))),
];

/// The first of each pair may not exceed the second.
const CEILINGS: [(&str, &str); 3] =
    [(INITIAL_HEAP, MAX_HEAP), ("MetaspaceSize", "MaxMetaspaceSize"), ("PermSize", "MaxPermSize")];

const INITIAL_HEAP: &str = "InitialHeapSize";
const MAX_HEAP: &str = "MaxHeapSize";
const SHORT_FORMS: [(&str, &str); 2] = [("-Xms", INITIAL_HEAP), ("-Xmx", MAX_HEAP)];

/// The rest of the memory is for metaspace, stacks, code and the collector's own tables.
const MOST_FOR_THE_HEAP: f64 = 0.75;
/// A heap must grow by this much for the restart to be worth it.
const LEAST_GROWTH: f64 = 1.2;

#[derive(Default)]
pub(super) struct Edit {
    pub remove: Vec<String>,
    pub add: Vec<String>,
    notes: Vec<String>,
}

impl Edit {
    /// `None` if the JVM already runs as advised.
    pub fn of(advised: &str, form: &Form, target: Target) -> Option<Self> {
        static NO_FLAGS: BTreeMap<String, String> = BTreeMap::new();
        let own = Own(target.setup.map_or(&NO_FLAGS, |setup| &setup.flags));
        let mut edit = Self { remove: own.spelled(form.drops), ..Self::default() };
        let mut words: Vec<&str> = advised.split_whitespace().collect();
        // The ceiling is settled first, since others must stay under it.
        let heap = words.iter().find_map(|word| word.strip_prefix("-Xmx").and_then(number));
        let heap = match heap.map(|heap| edit.within_host(Bytes(heap as u64), target)) {
            Some(None) => return Some(edit),
            heap => heap.flatten().map(|heap| heap.0 as f64),
        };
        if own.number(INITIAL_HEAP).zip(heap).is_some_and(|(initial, heap)| initial > heap) {
            words.retain(|word| !word.starts_with("-Xms"));
            edit.replace(&own, INITIAL_HEAP, heap);
        }
        for word in words {
            edit.apply(word, &own, heap);
        }
        if own.0.is_empty() && heap.is_some_and(|heap| Some(Bytes(heap as u64)) < target.max_heap())
        {
            edit.notes.push("Lower the initial heap too, if it is set above that.".to_owned());
        }
        let changes = edit.add.iter().any(|word| !word.starts_with("-XX:+Unlock"));
        let has_unseen_drops = advised.is_empty() && own.0.is_empty();
        let is_needed = match form.only_undoes {
            true => !edit.remove.is_empty(),
            false => changes || has_unseen_drops || !edit.remove.is_empty(),
        };
        is_needed.then_some(edit)
    }

    /// What the step says after its action.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let then = if self.add.is_empty() { "" } else { ", and add this" };
        let removal = format!("Remove {}{then}.", self.remove.join(" "));
        self.notes.iter().cloned().chain((!self.remove.is_empty()).then_some(removal))
    }

    /// As much of a larger heap as the host or the container holds. `None` if that is no more.
    fn within_host(&mut self, wanted: Bytes, target: Target) -> Option<Bytes> {
        let now = target.max_heap().unwrap_or_default();
        let limit = target.setup.and_then(|setup| setup.memory_limit).unwrap_or(UNLIMITED);
        let room = Bytes::from_mib(limit.scaled(MOST_FOR_THE_HEAP).0 >> 20);
        if wanted <= now.max(room) {
            return Some(wanted);
        }
        let needed = wanted.scaled(1.0 / MOST_FOR_THE_HEAP);
        let fits = now > Bytes::ZERO && room >= now.scaled(LEAST_GROWTH);
        self.notes.push(match fits {
            true => format!("This is the most that its {limit} of memory holds."),
            false => format!(
                "Its {limit} of memory holds no more: a heap of {wanted} needs about {needed}, so \
                 add memory first."
            ),
        });
        fits.then_some(room)
    }

    fn apply(&mut self, word: &str, own: &Own, heap: Option<f64>) {
        let Some((name, value)) = setting(word) else { return self.add.push(word.to_owned()) };
        let Some(advised) = number(value) else {
            let has = own.0.get(name).map(String::as_str);
            // A path or a level of detail that the user chose is as good as ours.
            let is_met = has
                .is_some_and(|has| has == value || !matches!(has, "true" | "false" | "off" | ""));
            if !is_met {
                self.take_away(own, name);
                self.add.push(word.to_owned());
            }
            return;
        };
        let ceiling = CEILINGS.iter().find(|(floor, _)| *floor == name).map(|it| it.1);
        let most = match ceiling {
            Some(MAX_HEAP) => heap.or(own.number(MAX_HEAP)),
            ceiling => ceiling.and_then(|it| own.number(it)),
        };
        let advised = heap.filter(|_| name == MAX_HEAP).unwrap_or(advised);
        let advised = most.map_or(advised, |most| advised.min(most));
        let helps = DIRECTIONS.iter().find(|(flag, _)| *flag == name).map(|it| it.1);
        let wanted = match (own.number(name), helps) {
            (Some(has), Some(Helps::Higher)) => advised.max(has),
            (Some(has), Some(Helps::Lower)) => advised.min(has),
            (Some(has), Some(Helps::Doubled(most))) => {
                advised.max(2.0 * has).min(most.0 as f64).max(has)
            }
            _ => advised,
        };
        if own.number(name) != Some(wanted) {
            self.replace(own, name, Some(wanted));
        }
        if own.0.is_empty() && name != INITIAL_HEAP {
            self.notes.extend(caution(name, helps, ceiling));
        }
    }

    fn replace(&mut self, own: &Own, name: &str, value: Option<f64>) {
        self.take_away(own, name);
        self.add.extend(value.map(|value| spell(name, value)));
    }

    fn take_away(&mut self, own: &Own, name: &str) {
        let flag = own.spelled(&[name]).pop().filter(|flag| !self.remove.contains(flag));
        self.remove.extend(flag);
    }
}

/// What someone must check whose flags were not seen.
fn caution(name: &str, helps: Option<Helps>, ceiling: Option<&str>) -> Option<String> {
    Some(match (ceiling, helps?) {
        (Some(ceiling), _) => format!("Keep it under any {ceiling}."),
        (_, Helps::Higher) => format!("If {name} is already higher, leave it."),
        (_, Helps::Lower) => format!("If {name} is already lower, leave it."),
        (_, Helps::Doubled(_)) => format!("If {name} is already as large, go above it."),
    })
}

/// The user's flags, by their `-XX:` names.
struct Own<'a>(&'a BTreeMap<String, String>);

impl Own<'_> {
    fn number(&self, name: &str) -> Option<f64> {
        number(self.0.get(name)?)
    }

    /// Those with these names, as on a command line. A name that ends in `*` is a prefix.
    ///
    /// Only switches and numbers are spelled, so no text of the input comes into advice.
    fn spelled(&self, names: &[&str]) -> Vec<String> {
        let is_named = |flag: &str| {
            let matches = |name: &&str| {
                name.strip_suffix('*').map_or(flag == *name, |it| flag.starts_with(it))
            };
            names.iter().any(matches) && flag.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let young = self.number("NewSize").filter(|&it| Some(it) == self.number("MaxNewSize"));
        let named = self.0.iter().filter(|(name, _)| is_named(name));
        let spelled =
            named.filter_map(|(name, value)| match (name.as_str(), value.as_str(), young) {
                ("NewSize", _, Some(young)) => Some(format!("-Xmn{}", size(young))),
                ("MaxNewSize", _, Some(_)) => None,
                (_, "true", _) => Some(format!("-XX:+{name}")),
                (_, "false", _) => Some(format!("-XX:-{name}")),
                _ => number(value).map(|value| spell(name, value)),
            });
        spelled.collect()
    }
}

/// The name and the value that an option sets, unless it is no `-XX:` flag.
fn setting(word: &str) -> Option<(&str, &str)> {
    let short =
        SHORT_FORMS.iter().find_map(|&(short, name)| Some((name, word.strip_prefix(short)?)));
    short.or_else(|| {
        let flag = word.strip_prefix("-XX:")?;
        let on = flag.strip_prefix('+').map(|name| (name, "true"));
        on.or(flag.strip_prefix('-').map(|name| (name, "false"))).or(flag.split_once('='))
    })
}

const UNITS: [(char, u64); 3] = [('g', 1 << 30), ('m', 1 << 20), ('k', 1 << 10)];

fn number(text: &str) -> Option<f64> {
    let sized = UNITS.iter().find_map(|&(letter, unit)| Some((text.strip_suffix(letter)?, unit)));
    let (digits, unit) = sized.unwrap_or((text, 1));
    digits.parse().ok().map(|it: f64| it * unit as f64).filter(|it| (0.0..1e18).contains(it))
}

fn spell(name: &str, value: f64) -> String {
    match SHORT_FORMS.iter().find(|(_, flag)| *flag == name) {
        Some((short, _)) => format!("{short}{}", size(value)),
        None if name.ends_with("Size") => format!("-XX:{name}={}", size(value)),
        // JDK 8 takes these only with a decimal point.
        None if name.ends_with("Percentage") => format!("-XX:{name}={value:.1}"),
        None => format!("-XX:{name}={value}"),
    }
}

pub(super) fn size(bytes: f64) -> String {
    let bytes = bytes as u64;
    let whole = UNITS.iter().find(|(_, unit)| bytes > 0 && bytes.is_multiple_of(*unit));
    whole.map_or(bytes.to_string(), |(letter, unit)| format!("{}{letter}", bytes / unit))
}

#[cfg(test)]
mod tests {
    use pausetrail_model::{Collector, JdkRange};
    use pausetrail_report::{JvmReport, Setup, Step};

    use super::super::*;
    use super::{number, setting};

    fn jvm(collector: Collector, jdk: u8, flags: &str) -> JvmReport {
        let plain = |value: &str| number(value).map_or(value.to_owned(), |it| it.to_string());
        let flags = flags.split_whitespace().filter_map(setting);
        let flags: std::collections::BTreeMap<_, _> =
            flags.map(|(name, value)| (name.to_owned(), plain(value))).collect();
        let size = |name| flags.get(name).map(|it| Bytes(it.parse().unwrap()));
        let (max_heap, memory_limit) = (size("MaxHeapSize"), size("MaxRAM"));
        let setup = Setup {
            jdk: JdkRange::exactly(jdk),
            max_heap,
            memory_limit,
            flags,
            ..Setup::default()
        };
        JvmReport { collector: Some(collector), setup, ..JvmReport::default() }
    }

    fn step(advice: &Advice, flags: &str, mib: u64) -> Option<Step> {
        advice.sized_step(Target::of(&jvm(Collector::G1, 17, flags)), Some(Bytes::from_mib(mib)))
    }

    /// What goes, then what comes.
    fn edit(advice: &Advice, flags: &str, mib: u64) -> Option<String> {
        let step = step(advice, flags, mib)?;
        Some(format!("{} > {}", step.removes.join(" "), step.command.unwrap_or_default()))
    }

    #[test]
    fn a_value_never_undoes_the_users_own() {
        assert_eq!(edit(LARGER_RESERVE, "-XX:G1ReservePercent=25", 0), None);
        let raised = edit(LARGER_RESERVE, "-XX:G1ReservePercent=5", 0).unwrap();
        assert_eq!(raised, "-XX:G1ReservePercent=5 > -XX:G1ReservePercent=20");
        let unseen = step(LARGER_RESERVE, "", 0).unwrap().action;
        assert!(unseen.ends_with("If G1ReservePercent is already higher, leave it."));
    }

    #[test]
    fn a_flag_that_is_on_is_not_advised() {
        assert_eq!(edit(CONCURRENT_EXPLICIT_GC, "-XX:+ExplicitGCInvokesConcurrent", 0), None);
        assert_eq!(
            edit(DUMP_ON_OOM, "-XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=/a", 0),
            None
        );
        assert_eq!(edit(POLL_IN_LOOPS, "-Xmx1g", 0), None);
        assert!(edit(POLL_IN_LOOPS, "-XX:-UseCountedLoopSafepoints", 0).is_some());
    }

    #[test]
    fn a_limit_that_was_reached_is_raised_above_the_users_own() {
        let doubled = edit(MORE_CODE_CACHE, "-XX:ReservedCodeCacheSize=512m", 0).unwrap();
        assert_eq!(doubled, "-XX:ReservedCodeCacheSize=512m > -XX:ReservedCodeCacheSize=1g");
        assert_eq!(edit(MORE_CODE_CACHE, "-XX:ReservedCodeCacheSize=2g", 0), None);
    }

    #[test]
    fn a_heap_fits_its_host() {
        let larger = |flags| edit(LARGER_HEAP, flags, 3_072).unwrap();
        assert_eq!(larger("-Xmx2g -XX:MaxRAM=8g"), "-Xmx2g > -Xmx3g");
        assert_eq!(larger("-Xmx2g -XX:MaxRAM=3584m"), "-Xmx2g > -Xmx2688m");
        let full = step(LARGER_HEAP, "-Xmx2g -XX:MaxRAM=2560m", 3_072).unwrap();
        assert!(
            full.command.is_none() && full.action.contains("a heap of 3 GiB needs about 4 GiB")
        );
    }

    #[test]
    fn no_size_ends_up_above_its_ceiling() {
        assert_eq!(
            edit(SMALLER_HEAP, "-Xms2g -Xmx2g", 1_024).unwrap(),
            "-Xms2g -Xmx2g > -Xms1g -Xmx1g"
        );
        let mark = edit(HIGHER_METASPACE_MARK, "-XX:MaxMetaspaceSize=96m", 256).unwrap();
        assert_eq!(mark, " > -XX:MetaspaceSize=96m");
    }

    #[test]
    fn a_switch_to_g1_takes_the_old_collectors_flags_away() {
        let flags = "-XX:+UseConcMarkSweepGC -XX:+UseParNewGC -XX:CMSInitiatingOccupancyFraction=70 \
                     -XX:NewSize=1g -XX:MaxNewSize=1g -Xmx4g";
        let step = USE_G1.step(Target::of(&jvm(Collector::Cms, 8, flags))).unwrap();
        let removed =
            "-XX:CMSInitiatingOccupancyFraction=70 -Xmn1g -XX:+UseConcMarkSweepGC -XX:+UseParNewGC";
        assert_eq!(step.removes.join(" "), removed);
    }
}
