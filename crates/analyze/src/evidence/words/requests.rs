//! Whether stops explain the slow requests, and on what assumptions.

use pausetrail_model::{Count, Nanos, RequestStamp, Share, frame, or_absent, plural, three_digits};
use pausetrail_report::CellKind::{Number, Text};
use pausetrail_report::RequestsConclusion::*;
use pausetrail_report::{
    Assumption, AssumptionRow, Basis, JvmReport, Panel, PanelRow, ReportClock, RequestsView,
    SlowRequest, Status,
};

use super::{row, titled, typed};
use crate::advice::{APPLICATION_PROFILE, GC_LOG_NOW, SAFEPOINTS_NOW, Target};

pub(super) fn narrate(view: &mut RequestsView, jvm: Option<&JvmReport>, fleet: usize) {
    let clock = jvm.map(|jvm| jvm.clock).unwrap_or_default();
    let clock = ReportClock { zero: view.reading.jvm_start.or(clock.zero), ..clock };
    let columns = [
        ("Started", Text),
        ("Took", Number),
        ("Stopped", Number),
        ("Of its delay", Number),
        ("Stops", Number),
        ("Mostly", Text),
    ];
    let advice = match view.conclusion {
        _ if view.waits.is_some() => None,
        NotStops | PartlyStops | SomeStops if !view.sees_safepoints => Some(SAFEPOINTS_NOW),
        NotStops | PartlyStops | SomeStops => Some(APPLICATION_PROFILE),
        NoTimedStops => Some(GC_LOG_NOW),
        _ => None,
    };
    view.summary = summary(view, jvm.is_some_and(|jvm| jvm.status == Status::Healthy));
    let mut panel = Panel {
        paragraphs: std::iter::once(view.summary.clone()).chain(figures(view)).collect(),
        rows: view.rows.iter().map(|request| request_row(request, view.usual, clock)).collect(),
        step: advice.and_then(|advice| advice.step(jvm.map(Target::of).unwrap_or_default())),
        assumptions: assumptions(view),
        ..titled("Slow requests", &columns)
    };
    if view.slow > 0 {
        note_limits(&mut panel, view, fleet);
    }
    view.panel = panel;
}

fn summary(view: &RequestsView, is_healthy: bool) -> String {
    let tally = match (view.explained, view.slow) {
        (0, 1) => "stops do not explain the slow request".to_owned(),
        (_, 1) => "stops explain the slow request".to_owned(),
        (0, slow) => format!("stops explain none of {} slow requests", Count(slow)),
        (explained, slow) => {
            format!("stops explain {} of {} slow requests", Count(explained), Count(slow))
        }
    };
    let covered = if view.uncovered > 0 { " that the evidence covers" } else { "" };
    let sentence = format!("S{}{covered}", &tally[1..]);
    let whose = if view.slow == 1 { "the slow request's" } else { "the slow requests'" };
    // GC is cleared only of many requests, all of them seen, by a JVM with nothing else against it.
    let clears_gc = is_healthy && view.slow > 1 && view.explained == 0 && view.uncovered == 0;
    match view.conclusion {
        NotStops | PartlyStops | SomeStops if let Some(waits) = view.waits.as_ref().filter(|it| it.explained >= view.slow.div_ceil(4)) => {
            let (site, stops) = (frame::short(&waits.site), Count(view.explained));
            let slow = plural(view.slow, "slow request");
            format!("Waits for a lock or pool in {site} explain {} of {slow}, and stops explain {stops}.", Count(waits.explained))
        }
        Stops if view.explained_by_gc < view.explained.div_ceil(2) => {
            format!("{sentence}, but through safepoints rather than GC pauses.")
        }
        Stops => format!("{sentence}."),
        SomeStops => format!("{sentence}; the rest have another cause."),
        PartlyStops => {
            let share = or_absent(view.stopped_share);
            format!("Stops were {share} of {whose} delay; the rest has another cause.")
        }
        NotStops if clears_gc => format!("GC is not your problem: {tally}."),
        NotStops => format!("{sentence}."),
        DoubtfulUnit => format!(
            "The durations of the requests name no unit, and {} does not fit the JVM's evidence. Give their unit.",
            view.reading.unit.0.symbol()
        ),
        LikeChance => format!("{sentence}, but the JVM is stopped so often that requests at any time would overlap as much."),
        DoubtfulClock => {
            let shift = view.better_shift.unwrap_or_default();
            let way = if shift > Nanos::ZERO { "later" } else { "earlier" };
            format!("The clocks seem to differ: stops would explain the slow requests if these were {} {way}. Check the zone and the skew.", shift.abs())
        }
        NoneSlow => format!("No request took {} or longer.", view.reading.slow.0),
        NoCommonTime => "The JVM's evidence does not cover the whole of any slow request. Check the zone, or add a log of that time.".to_owned(),
        NeedsJvmStart => "The requests cannot be aligned with the stops, because the JVM's evidence has no dates. Give the time at which the JVM started.".to_owned(),
        UnreadTime => format!("The request's time cannot be read. Give it to the second or better, as in {}, or as an uptime such as 93.4s.", Assumption::RequestTime.example()),
        NoTimedStops => "There are no stops to set the requests against. Add a GC log, a safepoint log or a recording that has times.".to_owned(),
    }
}

fn figures(view: &RequestsView) -> Vec<String> {
    let mut figures = Vec::new();
    if view.slow > 0 {
        let of_all = match view.requests {
            1 => String::new(),
            all if view.usual == Nanos::ZERO => {
                format!("Of {} requests, {} count as slow. ", Count(all), Count(view.slow))
            }
            all => format!(
                "Of {} requests, {} took {} or longer; the median is {}. ",
                Count(all),
                Count(view.slow),
                view.reading.slow.0,
                view.usual
            ),
        };
        figures.push(format!(
            "{of_all}Overlapping a stop: {}. Stopped for at least half of the delay: {}. At random times, that would be {}.",
            Count(view.overlapping), Count(view.explained), three_digits(view.explained_by_chance)
        ));
    }
    figures.extend(view.waits.iter().map(|waits| format!(
        "Holding one recorded wait in {} of at least half the delay: {}. At random times, that would be {}.",
        waits.site, Count(waits.explained), three_digits(waits.explained_by_chance)
    )));
    if view.slow > 0 && view.uncovered > 0 {
        figures.push(format!(
            "Left out, at times that the evidence does not cover: {}.",
            plural(view.uncovered, "slow request")
        ));
    }
    figures
}

fn request_row(request: &SlowRequest, usual: Nanos, clock: ReportClock) -> PanelRow {
    let took = request.span.length();
    let share = request.stopped.share_of(took - usual).map(|share| Share(share.0.min(1.0)));
    let cells = row(&[
        &clock.describe_exactly(request.span.from),
        &took,
        &request.stopped,
        &or_absent(share),
        &Count(request.stops),
        &or_absent(request.main_stop.as_ref()),
    ]);
    PanelRow {
        flagged: request.explained,
        span: Some(request.span),
        location: request.location.clone(),
        ..cells
    }
}

fn note_limits(panel: &mut Panel, view: &RequestsView, fleet: usize) {
    if view.explained > 0 {
        panel.note("Overlap is first evidence, not proof: change one thing and measure again.");
    }
    if view.explained > 0 && view.explained < view.slow {
        panel.note("A queue goes on draining after a stop, so requests just after one can be its victims too.");
    }
    if !view.sees_safepoints {
        panel.note(
            "The evidence shows GC pauses only. Time to safepoint and other stops are not in it.",
        );
    }
    if view.reading.whole_seconds {
        panel.note("Times are whole seconds, so each request is placed where in its second it overlaps most. The figure for chance has the same favour.");
    }
    if fleet > 1 {
        panel.note(
            "Every request is set against the JVM shown, although another may have served it.",
        );
    }
}

fn assumptions(view: &RequestsView) -> Vec<AssumptionRow> {
    let reading = view.reading;
    let stamp = if reading.stamp.0 == RequestStamp::Start { "start" } else { "end" };
    let (offset, zone_basis) = reading.utc_offset_secs;
    let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs() / 60);
    let mut rows = Vec::new();
    let mut add = |assumption, value, basis| rows.push(AssumptionRow { assumption, value, basis });
    match reading.jvm_start {
        Some(start) => add(Assumption::JvmStart, start.civil(0) + "Z", Basis::Given),
        None if view.conclusion == NeedsJvmStart => {
            add(Assumption::JvmStart, String::new(), Basis::Needed)
        }
        None => {}
    }
    let is_typed = reading.slow.1 == Basis::Stated;
    add(Assumption::Stamp, stamp.to_owned(), reading.stamp.1);
    if !is_typed {
        add(Assumption::Unit, reading.unit.0.symbol().to_owned(), reading.unit.1);
    }
    if zone_basis != Basis::Stated {
        add(Assumption::Zone, format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60), zone_basis);
    }
    add(Assumption::Skew, typed(reading.skew.0), reading.skew.1);
    if !is_typed {
        add(Assumption::Slow, typed(reading.slow.0), reading.slow.1);
    }
    rows
}
