//! What diagnostic tools did to the JVM, as each layer shows it.

use pausetrail_model::{Cause, EvidenceKind, Nanos, Pause, Place};
use pausetrail_report::{CauseClass, CounterWindow, ObserverRow, OperationClass};

use crate::scope::Scope;
use crate::vocabulary::cause_class;

pub(super) fn measure(scope: &Scope, counters: &[CounterWindow]) -> Vec<ObserverRow> {
    let mut rows = Rows { scope, rows: Vec::new() };
    let made: Vec<&Pause> =
        scope.pauses.iter().filter(|it| it.cause.as_ref().is_some_and(is_tool)).collect();
    rows.add_pauses(&made);
    rows.add_stops(&made);
    for window in counters {
        let names_tool = window.causes.iter().any(|it| is_tool(&Cause::from_name(&it.cause)));
        if names_tool || made.iter().any(|pause| pause.is_full()) {
            rows.add_full_counter(window);
        }
    }
    rows.rows
}

fn is_tool(cause: &Cause) -> bool {
    cause_class(cause) == CauseClass::DiagnosticTool
}

struct Rows<'a, 'run> {
    scope: &'a Scope<'run>,
    rows: Vec<ObserverRow>,
}

impl Rows<'_, '_> {
    fn add(&mut self, layer: EvidenceKind, shown_as: &str, time: Nanos, place: Place) {
        match self.rows.iter_mut().find(|row| row.layer == layer && row.shown_as == shown_as) {
            Some(row) => (row.count, row.time) = (row.count + 1, row.time + time),
            None => {
                let (shown_as, location) = (shown_as.to_owned(), self.scope.location(place));
                self.rows.push(ObserverRow { layer, shown_as, count: 1, time, location });
            }
        }
    }

    /// An event is the log's unless its source is a recording and nothing else.
    fn layer_of(&self, place: Place, log: EvidenceKind) -> EvidenceKind {
        let source = self.scope.evidence.sources.get(place.source.0 as usize);
        let has = |layer| source.is_some_and(|source| source.layers.contains(&layer));
        if has(EvidenceKind::Jfr) && !has(log) { EvidenceKind::Jfr } else { log }
    }

    fn add_pauses(&mut self, made: &[&Pause]) {
        let sightings = &self.scope.run.sightings;
        for pause in made {
            let cause = pause.cause.as_ref().map_or("", Cause::name);
            let layer = self.layer_of(pause.place, EvidenceKind::GcLog);
            self.add(layer, cause, pause.duration, pause.place);
            let seen = sightings.binary_search_by_key(&pause.start, |it| it.at).ok();
            if let Some(recorded) =
                seen.and_then(|at| sightings[at].logged.and(sightings[at].recorded))
            {
                self.add(EvidenceKind::Jfr, cause, recorded, pause.place);
            }
        }
    }

    fn add_stops(&mut self, made: &[&Pause]) {
        let scope = self.scope;
        let around = made.iter().filter_map(|pause| scope.safepoint_around(pause));
        let around: Vec<_> = around.map(|stop| stop.start).collect();
        for stop in scope.safepoints {
            let operation = stop.operation.as_deref().unwrap_or("safepoint");
            // The recorder stops the JVM too, but only for a moment as a chunk opens or closes.
            let is_recorder = scope.run.has(EvidenceKind::Jfr)
                && (operation.starts_with("JFR")
                    || matches!(operation, "RedefineClasses" | "ClassLoaderStatsOperation"));
            let is_tool =
                stop.operation.is_some() && scope.class_of(stop) == OperationClass::Diagnostic;
            if (is_tool && !is_recorder) || around.binary_search(&stop.start).is_ok() {
                let layer = self.layer_of(stop.place, EvidenceKind::SafepointLog);
                self.add(layer, operation, stop.total, stop.place);
            }
        }
    }

    /// The whole rise of the counter, which cannot tell a tool's collections from the others.
    fn add_full_counter(&mut self, window: &CounterWindow) {
        let full = window.counters.iter().filter(|row| row.counts.includes_full_gcs());
        for row in full.filter(|row| row.count > 0) {
            let (count, time) = (row.count, row.time);
            let (shown_as, location) = (row.name.clone(), window.location.clone());
            self.rows.push(ObserverRow { layer: window.layer, shown_as, count, time, location });
        }
    }
}
