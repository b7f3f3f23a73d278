//! Collections grouped by why they ran.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pausetrail_model::{Cause, Collector, Cycle, Nanos, Pause, StableSort};
use pausetrail_report::{CauseClass, CauseRow, Finding, FindingId, KindTally, Severity};

use crate::scope::Scope;
use crate::vocabulary::{cause_class, enquiry, pause_class};

/// Causes that are routine in small numbers, and the finding that says when they are not.
const ROUTINE_UNLESS: [(Cause, FindingId); 2] = [
    (Cause::MetadataThreshold, FindingId::MetaspacePressure),
    (Cause::GcLocker, FindingId::GcLocker),
];

pub(crate) fn measure(scope: &Scope) -> Vec<CauseRow> {
    let mut rows = Rows::default();
    let attribution = Attribution::new(scope);
    for pause in scope.pauses {
        let (cause, class) = attribution.of(pause);
        add_pause(&mut rows.entry(cause, class).by_kind, pause);
    }
    for cause in cycles_with_causes(scope).iter().filter_map(|cycle| cycle.cause.as_ref()) {
        rows.entry(Some(cause), cause_class(cause)).cycles += 1;
    }
    let mut rows: Vec<_> = rows.0.into_values().collect();
    rows.stable_sort_by_key(|row| Reverse((row.paused(), row.cycles)));
    rows
}

/// Moves a cause from routine to pressure when a finding about it is more than a note.
pub(crate) fn reclassify(rows: &mut [CauseRow], findings: &[Finding]) {
    for (cause, id) in ROUTINE_UNLESS {
        if findings.iter().any(|finding| finding.id == id && finding.severity > Severity::Note) {
            for row in rows.iter_mut().filter(|row| row.cause.as_deref() == Some(cause.name())) {
                row.class = CauseClass::ResourcePressure;
            }
        }
    }
}

pub(crate) fn narrate(row: &mut CauseRow) {
    let cause = row.cause.as_deref().map(Cause::from_name);
    enquiry(cause.as_ref(), row.class).clone_into(&mut row.enquiry);
}

/// Gives the pauses of a ZGC or Shenandoah cycle the cause that only the cycle states.
pub(crate) struct Attribution<'a> {
    collector: Option<Collector>,
    by_gc_id: BTreeMap<u32, &'a Cause>,
}

impl<'a> Attribution<'a> {
    pub fn new(scope: &Scope<'a>) -> Self {
        let cycles = cycles_with_causes(scope).iter();
        let by_gc_id = cycles.filter_map(|cycle| cycle.gc_id.zip(cycle.cause.as_ref())).collect();
        Self { collector: scope.collector(), by_gc_id }
    }

    pub fn cause(&self, pause: &'a Pause) -> Option<&'a Cause> {
        let of_cycle = || {
            let id = pause.gc_id.filter(|_| pause.kind.is_part_of_cycle())?;
            self.by_gc_id.get(&id).copied()
        };
        pause.cause.as_ref().or_else(of_cycle)
    }

    fn of(&self, pause: &'a Pause) -> (Option<&'a Cause>, CauseClass) {
        match self.cause(pause) {
            Some(cause) if pause.cause.is_none() => (Some(cause), cause_class(cause)),
            cause => (cause, pause_class(pause, self.collector)),
        }
    }
}

/// Under the other collectors a pause starts each cycle, and has its cause.
pub(crate) fn cycles_with_causes<'a>(scope: &Scope<'a>) -> &'a [Cycle] {
    match scope.collector() {
        Some(Collector::Zgc | Collector::Shenandoah) => scope.cycles,
        _ => &[],
    }
}

#[derive(Default)]
struct Rows<'a>(BTreeMap<(Option<&'a Cause>, CauseClass), CauseRow>);

impl<'a> Rows<'a> {
    fn entry(&mut self, cause: Option<&'a Cause>, class: CauseClass) -> &mut CauseRow {
        self.0.entry((cause, class)).or_insert_with(|| CauseRow {
            cause: cause.map(Cause::to_string),
            class,
            by_kind: Vec::new(),
            cycles: 0,
            enquiry: String::new(),
        })
    }
}

fn add_pause(tallies: &mut Vec<KindTally>, pause: &Pause) {
    let index = tallies.partition_point(|tally| tally.kind < pause.kind);
    if tallies.get(index).is_none_or(|tally| tally.kind != pause.kind) {
        tallies.insert(index, KindTally { kind: pause.kind, count: 0, paused: Nanos::ZERO });
    }
    tallies[index].count += 1;
    tallies[index].paused += pause.duration;
}
