//! How the layers agree, and what each shows of the tools that looked at the JVM.

use pausetrail_model::{Count, EvidenceKind, or_absent};
use pausetrail_report::CellKind::{Number, Text};
use pausetrail_report::{Agreement, Counted, CrossCheck, ObserverRow, Panel, PanelRow};

use super::counters::meaning;
use super::{row, titled};

/// `events` is the layer that the pauses came from.
pub(super) fn agreement(checks: &[CrossCheck], events: EvidenceKind) -> Option<Panel> {
    let any = |test: fn(Agreement) -> bool| checks.iter().any(|check| test(check.agreement));
    let conclusion = if any(Agreement::is_gap) {
        "The sources disagree, so there is a gap in the evidence. One collection updates all of \
         them: either some are missing from one source, or the sources are of different JVMs."
    } else if any(|it| it != Agreement::NoCommonWindow) {
        "The sources agree over the time that they share."
    } else {
        checks.first()?;
        "The readings cannot be placed within the log. They need times (jstat -t) that fall \
         inside it, or a log that goes back to the start of the JVM."
    };
    let columns = [
        ("Source", Text),
        ("Counter", Text),
        ("Counted", Number),
        (events.label(), Number),
        ("Counted time", Number),
        ("Its time", Number),
        ("Result", Text),
    ];
    let mut panel = titled("Cross-check", &columns);
    panel.say(conclusion);
    panel.rows = checks.iter().map(check_row).collect();
    panel.note(
        "Each source is set against the log over its own window. Readings without times are \
         placed by their summed counts, which leaves the split and the times to be checked.",
    );
    Some(panel)
}

fn check_row(check: &CrossCheck) -> PanelRow {
    let CrossCheck { layer, counter, implied_count, implied_time, agreement } = check;
    let counts = meaning(counter.counts);
    let is_plain = matches!(counter.counts, Counted::YoungPauses | Counted::FullPauses)
        || *layer == EvidenceKind::Jfr;
    let name = if *layer == EvidenceKind::Jfr {
        counts.split(',').next().unwrap_or(counts)
    } else {
        &counter.name
    };
    let result = match agreement {
        Agreement::Agrees if is_plain => "agrees".to_owned(),
        Agreement::Agrees => format!("agrees, as it counts {counts}"),
        Agreement::AgreesButForEdges => "agrees, but for collections at the very ends".to_owned(),
        Agreement::Expected if counter.counts == Counted::Phases => {
            format!("expected: it counts {counts}")
        }
        Agreement::Expected => {
            "expected: a cycle that was interrupted may or may not count".to_owned()
        }
        Agreement::MissingFromLog => "gap: the log lacks some".to_owned(),
        Agreement::MissingFromLayer => format!("gap: {} lacks some", layer.label()),
        Agreement::TimesDiffer => "gap: the counts agree, but not the times".to_owned(),
        Agreement::NoCommonWindow => "no common window".to_owned(),
    };
    let implied =
        or_absent((*agreement != Agreement::NoCommonWindow).then_some(Count(*implied_count)));
    let (time, its_time) =
        (or_absent(implied_time.map(|_| counter.time)), or_absent(*implied_time));
    let count = Count(counter.count);
    let cells = row(&[&layer.label(), &name, &count, &implied, &time, &its_time, &result]);
    PanelRow { flagged: agreement.is_gap(), ..cells }
}

pub(super) fn observer(rows: &[ObserverRow]) -> Option<Panel> {
    rows.first()?;
    let columns = [("Source", Text), ("Shows it as", Text), ("Count", Number), ("Stopped", Number)];
    let mut panel = titled("What looking cost", &columns);
    panel.say(
        "Diagnostic tools stopped this JVM. These stops are the observer's doing, not the \
         application's. Each source shows the same stops, so do not add across sources.",
    );
    let is_counter =
        |it: &ObserverRow| matches!(it.layer, EvidenceKind::Jstat | EvidenceKind::Beans);
    let line = |it: &ObserverRow| {
        let shown_as =
            if is_counter(it) { format!("a rise in {}", it.shown_as) } else { it.shown_as.clone() };
        let cells = row(&[&it.layer.label(), &shown_as, &Count(it.count), &it.time]);
        PanelRow { location: Some(it.location.clone()), ..cells }
    };
    panel.rows = rows.iter().map(line).collect();
    if rows.iter().any(is_counter) {
        panel.note(
            "A counter's rise includes any Full GC that the application caused in the same window.",
        );
    }
    Some(panel)
}
