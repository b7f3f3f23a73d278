//! Before and after: two inputs, or two windows of one.

mod fate;
mod leak;

use std::collections::{BTreeMap, BTreeSet};

use pausetrail_model::{Axis, Bytes, EvidenceKind, Nanos, Share, Span};
use pausetrail_report::{
    CauseClass, Caveat, Change, Comparison, ComparisonRow, Fact, Finding, FindingChange, FindingId,
    FlagChange, JvmReport, Measure, Report, Severity, Side, Status,
};

pub(crate) use self::fate::Fate;
use self::leak::{OpenLeak, open_leak};

/// Two runs of one load differ by this factor without anything having changed.
const NOISE: f64 = 1.25;
/// Below these, a difference is too small to hurt, whatever its ratio.
const LEAST_TIME: Nanos = Nanos::from_millis(2);
const LEAST_SHARE: Share = Share(0.002);
const LEAST_SIZE: Bytes = Bytes::from_mib(1);
/// With fewer stops on a side, its percentiles are a handful of single events.
const FEWEST_STOPS: u64 = 10;

const MEASURES: [Measure; 18] = [
    Measure::Observed,
    Measure::PausesPerHour,
    Measure::FullGcsPerHour,
    Measure::MedianPause,
    Measure::P99Pause,
    Measure::MaxPause,
    Measure::PausedShare,
    Measure::P99TimeToSafepoint,
    Measure::MaxTimeToSafepoint,
    Measure::AllocationRate,
    Measure::PromotionRate,
    Measure::LiveSet,
    Measure::Headroom,
    Measure::HeapGrowth,
    Measure::MetaspaceGrowth,
    Measure::MedianRequest,
    Measure::SlowestRequest,
    Measure::RequestsSlowedByStops,
];

/// The second report with the comparison in it, and with what only the first can tell of it.
pub fn with_comparison(before: &Report, mut after: Report) -> Report {
    let comparison = compare(before, &after);
    let found = open_leak(before, &after).and_then(OpenLeak::finding);
    if let Some((finding, jvm)) = found.zip(after.jvms.get_mut(after.focus)) {
        let verdict = &mut after.verdict;
        verdict.jvms_in_trouble +=
            u32::from(jvm.status < Status::Warning && comparison.after >= Status::Warning);
        (jvm.status, verdict.status) = (comparison.after, verdict.status.max(comparison.after));
        after.findings.push(Finding { jvm: after.focus, ..finding });
        crate::narrate_verdict(&mut after);
    }
    Report { comparison: Some(Comparison { shown: Some(Side::After), ..comparison }), ..after }
}

/// Compares the JVMs that the two reports have in focus.
pub fn compare(before: &Report, after: &Report) -> Comparison {
    let (Some(old), Some(new)) = (before.focused(), after.focused()) else {
        return Comparison::default();
    };
    let leak = open_leak(before, after);
    let doubt = leak.as_ref().map(|leak| leak.why);
    // Requests are seldom given, and so are left out where neither side has any.
    let rows = MEASURES.map(|measure| row(measure, (before, old), (after, new))).into_iter();
    let has_requests = before.requests.is_some() || after.requests.is_some();
    let mut comparison = Comparison {
        shown: None,
        before: old.status,
        after: new.status.max(match doubt {
            Some(Caveat::GrowthGoesOn) => Status::Warning,
            Some(_) => Status::Inconclusive,
            None => Status::Healthy,
        }),
        summary: String::new(),
        rows: rows.filter(|row| has_requests || !is_of_requests(row.measure)).collect(),
        findings: finding_changes(before, after, leak.and_then(OpenLeak::finding)),
        flags: flag_changes(old, new),
        caveats: Vec::new(),
    };
    comparison.caveats = caveats(&comparison, time_to_trouble(before), old, new);
    comparison.caveats.splice(0..0, doubt);
    narrate(&mut comparison);
    comparison
}

pub(crate) fn narrate(comparison: &mut Comparison) {
    let doubts = [
        (Caveat::GrowthGoesOn, "The growth goes on at about the same rate."),
        (Caveat::StillFull, "The leak is not shown to be gone: its space is now simply full."),
        (Caveat::LeakNotRuledOut, "The leak is not shown to be gone."),
    ];
    let doubt = doubts.into_iter().find(|(caveat, _)| comparison.caveats.contains(caveat));
    let findings = |fate| {
        let comparison = &*comparison;
        let changes = comparison.findings.iter();
        let problems = changes.filter(|it| it.before.max(it.after) > Some(Severity::Note));
        problems.filter(move |it| Fate::of(it, comparison) == fate).map(|it| it.id.to_string())
    };
    let measures = |change| {
        let rows = comparison.rows.iter().filter(move |row| row.change == change);
        rows.map(|row| in_a_sentence(row.measure.label()))
    };
    let mut sentences = vec![match (comparison.before.label(), comparison.after.label()) {
        (before, after) if before == after => format!("The verdict is {after} on both sides."),
        (before, after) => format!("The verdict went from {before} to {after}."),
    }];
    sentences.extend(doubt.map(|(_, sentence)| sentence.to_owned()));
    let lists: [(&str, Vec<String>); 5] = [
        ("Gone", findings(Fate::Gone).collect()),
        ("Not seen", findings(Fate::NotSeen).collect()),
        ("New", findings(Fate::New).collect()),
        ("Better", findings(Fate::Better).chain(measures(Change::Better)).collect()),
        ("Worse", findings(Fate::Worse).chain(measures(Change::Worse)).collect()),
    ];
    let lists = lists.iter().filter(|(_, list)| !list.is_empty());
    sentences.extend(lists.map(|(heading, list)| format!("{heading}: {}.", list.join(", "))));
    if sentences.len() == 1 {
        sentences.push("Nothing measured on both sides is clearly better or worse.".to_owned());
    }
    comparison.summary = sentences.join(" ");
}

fn in_a_sentence(label: &str) -> String {
    match label.split_at_checked(1) {
        Some((first, rest)) if !label.starts_with("Full") => first.to_ascii_lowercase() + rest,
        _ => label.to_owned(),
    }
}

fn is_of_requests(measure: Measure) -> bool {
    use Measure::*;
    matches!(measure, MedianRequest | SlowestRequest | RequestsSlowedByStops)
}

fn row(
    measure: Measure,
    first: (&Report, &JvmReport),
    second: (&Report, &JvmReport),
) -> ComparisonRow {
    let (old, new) = (first.1, second.1);
    let (before, after) = (value(measure, first), value(measure, second));
    let neutral = matches!(measure, Measure::Observed | Measure::AllocationRate);
    let change = match (before.as_ref().and_then(size), after.as_ref().and_then(size)) {
        (Some((before, least)), Some((after, _))) => {
            if before.max(after) <= before.min(after) * NOISE || (before - after).abs() < least {
                Change::Similar
            } else if neutral {
                Change::Different
            } else if (after < before) != (measure == Measure::Headroom) {
                Change::Better
            } else if follows_load(measure) && after <= before * load_growth(old, new) * NOISE {
                Change::Different
            } else {
                Change::Worse
            }
        }
        _ => Change::Unknown,
    };
    ComparisonRow { measure, before, after, change }
}

/// More work brings more collections, which is then no change for the worse.
fn follows_load(measure: Measure) -> bool {
    use Measure::*;
    matches!(measure, PausesPerHour | FullGcsPerHour | PausedShare | PromotionRate)
}

/// How many times as much the second side allocates.
fn load_growth(old: &JvmReport, new: &JvmReport) -> f64 {
    let rates = new.metrics.allocation_rate.zip(old.metrics.allocation_rate);
    rates.and_then(|(new, old)| new.share_of(old)).map_or(1.0, |growth| growth.0)
}

fn value(measure: Measure, (report, jvm): (&Report, &JvmReport)) -> Option<Fact> {
    let requests = report.requests.as_ref().filter(|view| view.requests > 0);
    let metrics = &jvm.metrics;
    let waiting = jvm.safepoints.as_ref().and_then(|safepoints| safepoints.waiting);
    let per_hour = |count: u64| {
        let hours = metrics.pauses.and(metrics.observed)?.secs() / 3600.0;
        Some(Fact::Count(Share::of(count as f64, hours)?.0.ceil() as u64))
    };
    match measure {
        Measure::Observed => metrics.observed.map(Fact::Time),
        Measure::PausesPerHour => per_hour(jvm.totals.pauses),
        Measure::FullGcsPerHour => per_hour(jvm.totals.full_gcs),
        Measure::MedianPause => metrics.pauses.map(|pauses| Fact::Time(pauses.median)),
        Measure::P99Pause => metrics.pauses.map(|pauses| Fact::Time(pauses.p99)),
        Measure::MaxPause => metrics.pauses.map(|pauses| Fact::Time(pauses.max)),
        Measure::PausedShare => metrics.paused_share.map(Fact::Share),
        Measure::P99TimeToSafepoint => waiting.map(|waiting| Fact::Time(waiting.p99)),
        Measure::MaxTimeToSafepoint => waiting.map(|waiting| Fact::Time(waiting.max)),
        Measure::AllocationRate => metrics.allocation_rate.map(Fact::Bytes),
        Measure::PromotionRate => metrics.promotion_rate.map(Fact::Bytes),
        Measure::LiveSet => metrics.live_set.map(|live_set| Fact::Bytes(live_set.peak)),
        Measure::Headroom => {
            // With no old collection, what any collection leaves is the most that can be live.
            let used = metrics.heap_growth.as_ref().map(|growth| growth.last);
            let used = metrics.live_set.map(|live_set| live_set.last).or(used)?;
            Some(Fact::Bytes(jvm.setup.max_heap.or(metrics.peak_capacity)? - used))
        }
        Measure::HeapGrowth => Some(Fact::Bytes(metrics.heap_growth.as_ref()?.bytes_per_hour)),
        Measure::MetaspaceGrowth => {
            Some(Fact::Bytes(metrics.metaspace_growth.as_ref()?.bytes_per_hour))
        }
        Measure::MedianRequest => Some(Fact::Time(requests?.usual)),
        Measure::SlowestRequest => Some(Fact::Time(requests?.rows.first()?.span.length())),
        Measure::RequestsSlowedByStops => {
            let view = requests.filter(|view| view.uncovered == 0 || view.slow > 0)?;
            Share::of(view.explained as f64, view.requests as f64).map(Fact::Share)
        }
    }
}

/// A value, and the least difference in it that is worth a word.
fn size(fact: &Fact) -> Option<(f64, f64)> {
    match fact {
        Fact::Count(count) => Some((*count as f64, 1.0)),
        Fact::Time(time) => Some((time.secs(), LEAST_TIME.secs())),
        Fact::Bytes(bytes) => Some((bytes.mib(), LEAST_SIZE.mib())),
        Fact::Share(share) => Some((share.0, LEAST_SHARE.0)),
        _ => None,
    }
}

/// `open_leak` is the finding of the second side that only the two together show.
fn finding_changes(
    before: &Report,
    after: &Report,
    open_leak: Option<Finding>,
) -> Vec<FindingChange> {
    let old: Vec<&Finding> = before.findings_of(before.focus).collect();
    let new: Vec<&Finding> = open_leak.iter().chain(after.findings_of(after.focus)).collect();
    let severity =
        |side: &[&Finding], id: FindingId| side.iter().find(|it| it.id == id).map(|it| it.severity);
    let mut seen = BTreeSet::new();
    let ids = old.iter().chain(&new).map(|finding| finding.id).filter(|&id| seen.insert(id));
    ids.map(|id| FindingChange { id, before: severity(&old, id), after: severity(&new, id) })
        .collect()
}

fn flag_changes(old: &JvmReport, new: &JvmReport) -> Vec<FlagChange> {
    let (mut before, mut after) = (stated_settings(old), stated_settings(new));
    // What only one side's input states has not been seen to change.
    before.retain(|name, _| after.contains_key(name));
    after.retain(|name, _| before.contains_key(name));
    if old.setup.jdk.intersection(new.setup.jdk).is_none() {
        before.entry("JDK").or_insert(old.setup.jdk.to_string());
        after.entry("JDK").or_insert(new.setup.jdk.to_string());
    }
    if !old.setup.flags.is_empty() && !new.setup.flags.is_empty() {
        before.extend(old.setup.flags.iter().map(|(name, value)| (name.as_str(), value.clone())));
        after.extend(new.setup.flags.iter().map(|(name, value)| (name.as_str(), value.clone())));
    }
    let names: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let changed = names.into_iter().filter(|&name| before.get(name) != after.get(name));
    changed
        .map(|&name| FlagChange {
            name: name.to_owned(),
            before: before.get(name).cloned(),
            after: after.get(name).cloned(),
        })
        .collect()
}

/// What a unified log says of the settings, since it lists no flags.
fn stated_settings(jvm: &JvmReport) -> BTreeMap<&str, String> {
    let setup = &jvm.setup;
    let settings = [
        ("Collector", jvm.collector.map(|collector| collector.to_string())),
        ("JDK", setup.version.clone()),
        ("CPUs", setup.cpus.map(|cpus| cpus.to_string())),
        ("MaxHeapSize", setup.max_heap.map(|size| size.to_string())),
        ("G1HeapRegionSize", setup.region_size.map(|size| size.to_string())),
    ];
    settings.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// How long the first side ran before its first problem began.
fn time_to_trouble(report: &Report) -> Option<Nanos> {
    let problems = report.findings_of(report.focus).filter(|it| it.severity > Severity::Note);
    let began = problems.filter_map(|finding| Some(finding.span?.from)).max()?;
    Some(began - shown(report.focused()?)?.from)
}

fn shown(jvm: &JvmReport) -> Option<Span> {
    jvm.window.map_or(jvm.span, |window| window.intersection(jvm.span?))
}

fn caveats(
    comparison: &Comparison,
    time_to_trouble: Option<Nanos>,
    old: &JvmReport,
    new: &JvmReport,
) -> Vec<Caveat> {
    let either = |test: fn(&JvmReport) -> bool| test(old) || test(new);
    let load_differs = comparison
        .rows
        .iter()
        .any(|row| row.measure == Measure::AllocationRate && row.change == Change::Different);
    let too_short = either(|jvm| jvm.totals.pauses.max(jvm.totals.safepoints) < FEWEST_STOPS)
        || new.metrics.observed.is_some_and(|observed| Some(observed) < time_to_trouble);
    let records = |jvm: &JvmReport| {
        (
            jvm.metrics.pauses.is_some(),
            jvm.safepoints.is_some(),
            jvm.layers.contains(&EvidenceKind::Jfr),
        )
    };
    let used_tools =
        |jvm: &JvmReport| jvm.causes.iter().any(|row| row.class == CauseClass::DiagnosticTool);
    let no_better = comparison.before == Status::Healthy && comparison.after > Status::Inconclusive;
    let caveats = [
        (Caveat::LoadDiffers, load_differs),
        (Caveat::TooShort, too_short),
        (Caveat::OnlyRestarted, comparison.flags.is_empty() && !no_better && restarted(old, new)),
        (Caveat::NoTimes, either(|jvm| !jvm.clock.is_timed())),
        (Caveat::EvidenceDiffers, records(old) != records(new)),
        (Caveat::IncludesToolCollections, either(used_tools)),
    ];
    caveats.into_iter().filter_map(|(caveat, applies)| applies.then_some(caveat)).collect()
}

/// Whether the second side is another JVM, not yet twice the age that the first had reached.
fn restarted(old: &JvmReport, new: &JvmReport) -> bool {
    let same_run = (&old.label, old.restart, old.span) == (&new.label, new.restart, new.span);
    let on_uptime = old.clock.axis == Axis::Uptime && new.clock.axis == Axis::Uptime;
    let younger =
        |(old, new): (Span, Span)| new.from < old.to && new.to.secs() < 2.0 * old.to.secs();
    !same_run && on_uptime && old.span.zip(new.span).is_some_and(younger)
}
