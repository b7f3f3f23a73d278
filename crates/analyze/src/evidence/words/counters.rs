//! What a window of jstat rows or scrapes shows.

use pausetrail_model::{
    Collector, Count, EvidenceKind, Nanos, Share, or_absent, plural, three_digits,
};
use pausetrail_report::CellKind::{Number, Text};
use pausetrail_report::{
    Assumption, AssumptionRow, Basis, Counted, CounterRow, CounterWindow, JvmReport, Panel,
    PanelRow, Space, SpaceRow,
};

use super::{row, titled, typed};
use crate::advice::{Target, WATCH_COUNTERS};

/// From here on, a reader starts to wonder about the old generation.
const LOOKS_FULL: Share = Share(0.85);

pub(super) fn panel(window: &CounterWindow, jvm: &JvmReport) -> Panel {
    let columns = [
        ("Counter", Text),
        ("Counts", Text),
        ("Added", Number),
        ("A minute", Number),
        ("Time", Number),
        ("Mean", Number),
    ];
    let mut panel = titled(window.layer.label(), &columns);
    panel.say(summary(window));
    panel.paragraphs.extend(old_generation(window));
    panel.paragraphs.extend(occupancy(&window.spaces));
    panel.paragraphs.extend(causes(window));
    if jvm.restart > 0 {
        panel.say("These readings cannot follow those of the run before. The JVM restarted, or they are of another JVM, or the newest came first.");
    }
    panel.rows = window.counters.iter().map(|counter| counter_row(counter, window)).collect();
    note_limits(&mut panel, window, jvm.collector);
    if window.needs_interval {
        let interval =
            window.length.map(|length| length.scaled(1.0 / (window.readings.max(2) - 1) as f64));
        panel.assumptions.push(AssumptionRow {
            assumption: Assumption::Interval,
            value: interval.map(typed).unwrap_or_default(),
            basis: if interval.is_some() { Basis::Given } else { Basis::Needed },
        });
    }
    if window.readings == 1 || window.length.is_none() {
        panel.step = WATCH_COUNTERS.step(Target::of(jvm));
    }
    panel
}

fn summary(window: &CounterWindow) -> String {
    let noun = if window.layer == EvidenceKind::Jstat { "row" } else { "scrape" };
    let readings = plural(window.readings, noun);
    let when = match (window.readings, window.length) {
        (1, Some(uptime)) => format!("In the {uptime} since the JVM started"),
        (1, None) => "Since the JVM started".to_owned(),
        (_, Some(length)) => format!("Over {length} ({readings})"),
        (_, None) => format!("Over {readings}"),
    };
    let what = match window.sum(Counted::is_pauses) {
        None => "these counters do not tell pauses from concurrent work".to_owned(),
        Some((0, _)) => "no GC pause was counted".to_owned(),
        Some((count, _)) if !window.has_times => {
            format!("there were {}, of unknown length", plural(count, "GC pause"))
        }
        Some((count, time)) => {
            let share = window.paused_share().map(|share| format!(": {share} of the time"));
            format!("{} took {time}{}", plural(count, "GC pause"), share.unwrap_or_default())
        }
    };
    let ask = match (window.readings, window.length) {
        (1, _) => format!(" One {noun} cannot show what is happening now: add a later one."),
        (_, None) if window.needs_interval => {
            format!(
                " The {noun}s carry no time: if they are all of one JVM, give the interval between \
                 them to see rates."
            )
        }
        (_, None) => {
            " They come from several captures and carry no time, so there are no rates. They are \
             taken to be of one JVM, since no count falls."
                .to_owned()
        }
        _ => String::new(),
    };
    format!("{when}, {what}.{ask}")
}

/// Says whether a full old generation is a reason to act.
fn old_generation(window: &CounterWindow) -> Option<String> {
    let old =
        window.space(Space::Old).filter(|old| old.highest >= LOOKS_FULL && window.readings > 1)?;
    let count = |counts: Counted| window.sum_of(counts).map(|(count, _)| count);
    let cycling = count(Counted::CyclePauses).or(count(Counted::Cycles)) > Some(0);
    let peak = format!("The old generation reached {}", old.highest);
    Some(match count(Counted::FullPauses) {
        Some(1..) if old.lowest >= LOOKS_FULL => {
            format!("{peak}, and never fell below {} although Full GCs ran.", old.lowest)
        }
        Some(1..) => return None,
        None if !cycling => return None,
        _ if cycling => format!(
            "{peak}, but concurrent cycles are running and no Full GC was counted. That figure \
             includes garbage: keep watching, and do not pay for a heap dump yet."
        ),
        _ => format!(
            "{peak} with no Full GC. That figure includes garbage: watch what the next collection \
             of the old generation leaves, before paying for a heap dump."
        ),
    })
}

fn occupancy(spaces: &[SpaceRow]) -> Option<String> {
    let describe = |row: &SpaceRow| {
        let name = match row.space {
            Space::Eden => "Eden",
            Space::Old => "The old generation",
            Space::Metaspace => "Metaspace",
        };
        let used = row.last_used.map(|used| format!(" ({used})")).unwrap_or_default();
        let SpaceRow { first, last, lowest, highest, .. } = row;
        match row.space {
            _ if lowest == highest => format!("{name} stood at {last}{used}."),
            Space::Eden => format!("{name} moved between {lowest} and {highest}."),
            _ => {
                format!("{name} went from {first} to {last}{used}, between {lowest} and {highest}.")
            }
        }
    };
    (!spaces.is_empty()).then(|| spaces.iter().map(describe).collect::<Vec<_>>().join(" "))
}

fn causes(window: &CounterWindow) -> Option<String> {
    let causes: Vec<_> =
        window.causes.iter().map(|it| format!("{} ({})", it.cause, Count(it.count))).collect();
    let opening = match window.layer {
        EvidenceKind::Jstat => "The last cause before each row in which a count rose",
        _ => "Collections by cause",
    };
    (!causes.is_empty()).then(|| format!("{opening}: {}.", causes.join(", ")))
}

fn counter_row(counter: &CounterRow, window: &CounterWindow) -> PanelRow {
    let per_minute = |length: Nanos| three_digits(counter.count as f64 * 60.0 / length.secs());
    let time = window.has_times.then_some(counter.time);
    let mean =
        time.filter(|_| counter.count > 0).map(|time| time.scaled(1.0 / counter.count as f64));
    let rate = or_absent(window.length.map(per_minute));
    let (counts, count) = (meaning(counter.counts), Count(counter.count));
    let cells = row(&[&counter.name, &counts, &count, &rate, &or_absent(time), &or_absent(mean)]);
    PanelRow { location: Some(window.location.clone()), ..cells }
}

pub(super) fn meaning(counts: Counted) -> &'static str {
    match counts {
        Counted::YoungPauses => "young pauses",
        Counted::FullPauses => "Full GCs",
        Counted::CyclePauses => "pauses inside concurrent cycles, not cycles",
        Counted::FullAndCyclePauses => "Full GCs, and two pauses for each ordinary CMS cycle",
        Counted::FullPausesAndCycles => "Full GCs and ordinary CMS cycles together",
        Counted::Cycles => "concurrent cycles; their time is not pause time",
        Counted::Phases => "every phase of a Shenandoah cycle, not Full GCs",
        Counted::Unknown => "not known",
    }
}

fn note_limits(panel: &mut Panel, window: &CounterWindow, collector: Option<Collector>) {
    let is_jstat = window.layer == EvidenceKind::Jstat;
    let lacks_cgc = is_jstat && !window.counters.iter().any(|row| row.name == "CGC");
    let full_rose = window.sum_of(Counted::FullPauses).is_some_and(|(count, _)| count > 0);
    let has_cms_bean = window.sum_of(Counted::FullPausesAndCycles).is_some();
    if collector == Some(Collector::G1) {
        panel.note("G1's mixed pauses count as young, and a tool's Full GC counts like any other.");
    }
    if has_cms_bean {
        panel.note(
            "The CMS bean does not tell Full GCs from cycles, so the pauses above leave it out.",
        );
    }
    panel.note("Counters hold no single pause, so the longest is unknown, and none holds the time to safepoint.");
    if !is_jstat {
        panel.note("A bean counts a collection only when it ends: a pause that is still going on is in no figure.");
    }
    if !window.spaces.is_empty() {
        panel.note("Occupancy is a share of committed space at the instant of a reading, garbage included. A high figure for metaspace is normal.");
    }
    if lacks_cgc && collector.is_none() && full_rose {
        panel.note("These rows do not name the collector. Under CMS on JDK 8, FGC rises by two for each ordinary cycle, with no Full GC.");
    }
}
