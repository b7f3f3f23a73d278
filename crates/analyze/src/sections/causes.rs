//! Collections grouped by why they ran.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pausetrail_model::{Cause, Collector, Pause};

use super::prelude::*;
use crate::excerpt::Excerpt;
use crate::vocabulary::{cause_class, enquiry, pause_class};

/// Causes that are routine in small numbers, and the finding that says when they are not.
const ROUTINE_UNLESS: [(Cause, FindingId); 2] = [
    (Cause::MetadataThreshold, FindingId::MetaspacePressure),
    (Cause::GcLocker, FindingId::GcLocker),
];

/// However few rows a link keeps, each cause has its own line of enquiry, so these many stay.
pub(super) const CAUSES_KEPT: usize = 12;

pub(super) struct Causes;

records! { Causes;
    CauseRow { cause: Maybe<Term>, class: Plain, by_kind: List<Causes>, cycles: Int, .. enquiry }
    KindTally { kind: Plain, count: Int, paused: Time, }
}

impl Section for Causes {
    const NUMBER: u32 = 11;
    const ID: &str = "causes";
    const TITLE: &str = "Causes";
    const ABOUT: &str = "What triggered each collection";

    type Data = Vec<CauseRow>;
    type Spelling = List<Self>;

    fn measure(scope: &Scope, _: &Question, jvm: &mut JvmReport) {
        jvm.causes = measure(scope);
    }

    /// Moves a cause from routine to pressure when a finding about it is more than a note.
    fn conclude(_: &Scope, outcome: &Outcome, jvm: &mut JvmReport) {
        for (cause, id) in ROUTINE_UNLESS {
            if outcome.findings.iter().any(|it| it.id == id && it.severity > Severity::Note) {
                let rows =
                    jvm.causes.iter_mut().filter(|it| it.cause.as_deref() == Some(cause.name()));
                rows.for_each(|row| row.class = CauseClass::ResourcePressure);
            }
        }
    }

    fn narrate(jvm: &mut JvmReport) {
        for row in &mut jvm.causes {
            let cause = row.cause.as_deref().map(Cause::from_name);
            row.enquiry = enquiry(cause.as_ref(), row.class).to_owned();
        }
    }

    fn describe(_: &Report, jvm: &JvmReport) -> Vec<Block> {
        nothing(&jvm.empty.causes).unwrap_or_else(|| {
            vec![Block::Chart(Chart::Causes), table(&jvm.causes), enquiries(&jvm.causes)]
        })
    }

    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
        matches!(cut, Cut::Rows(rows) if keep(&mut jvm.causes, rows.max(CAUSES_KEPT)))
    }
}

fn measure(scope: &Scope) -> Vec<CauseRow> {
    let mut rows = Rows::default();
    let attribution = Attribution::new(scope);
    for pause in scope.pauses {
        let (cause, class) = attribution.of(pause);
        add_pause(&mut rows.entry(cause, class).by_kind, pause);
    }
    for cause in scope.cycles_with_causes().iter().filter_map(|cycle| cycle.cause.as_ref()) {
        rows.entry(Some(cause), cause_class(cause)).cycles += 1;
    }
    let mut rows: Vec<_> = rows.0.into_values().collect();
    rows.stable_sort_by_key(|row| Reverse((row.paused(), row.cycles)));
    rows
}

/// Gives the pauses of a ZGC or Shenandoah cycle the cause that only the cycle states.
pub(crate) struct Attribution<'a> {
    collector: Option<Collector>,
    by_gc_id: BTreeMap<u32, &'a Cause>,
}

impl<'a> Attribution<'a> {
    pub fn new(excerpt: &Excerpt<'a>) -> Self {
        let cycles = excerpt.cycles_with_causes().iter();
        let by_gc_id = cycles.filter_map(|cycle| cycle.gc_id.zip(cycle.cause.as_ref())).collect();
        Self { collector: excerpt.collector(), by_gc_id }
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

fn table(rows: &[CauseRow]) -> Block {
    let class = |row: &CauseRow| {
        let tone = match row.class {
            CauseClass::ResourcePressure => Tone::Warning,
            CauseClass::ExternalRequest | CauseClass::DiagnosticTool => Tone::Requested,
            CauseClass::Routine | CauseClass::Unknown => Tone::Note,
        };
        Inline::Badge(tone, row.class.label())
    };
    let kinds = |row: &CauseRow| {
        let kinds = row.by_kind.iter().map(|it| format!("{} {}", Count(it.count), it.kind.label()));
        let cycles = (row.cycles > 0).then(|| plural(row.cycles, "cycle"));
        kinds.chain(cycles).collect::<Vec<_>>().join(", ")
    };
    Table::of("Collections by cause", rows)
        .text("Cause", |row| Inline::Link(row.label().to_owned(), Target::Events(row.events())))
        .number("Pauses", CauseRow::pauses)
        .number("Paused", |row| (row.pauses() > 0).then(|| row.paused()))
        .then_minor()
        .text("Class", class)
        .text("Kinds", kinds)
        .block()
}

fn enquiries(rows: &[CauseRow]) -> Block {
    let enquiries = rows.iter().map(|row| {
        let has_twin = rows.iter().filter(|other| other.cause == row.cause).count() > 1;
        let class = has_twin.then(|| format!("As {}: ", row.class.label()));
        (row.label(), Some(Text::from(class).and(&row.enquiry)))
    });
    Block::folded("Where each cause points", vec![Block::fields(enquiries)])
}
