//! The lines that open and close a pause.

mod comma;

use pausetrail_model::{Cause, Collector, EvidenceKind, JdkRange, Marks, Nanos, Pause, PauseKind};

use super::begun::UnderWay;
use super::cycles::Step;
use super::details::Draft;
use super::{Log, Message, millis};
use crate::cursor::{Cursor, SECOND};
use crate::dialect::Claim;
use crate::record::{Record, Sink, Stamp};

/// What follows `Pause `, and the only collector that says so. Longer names precede their stems.
const NAMES: &[(&str, PauseKind, Option<Collector>)] = &[
    ("Young", PauseKind::Young, None),
    ("Full", PauseKind::Full, None),
    ("Remark", PauseKind::Remark, None),
    ("Cleanup", PauseKind::Cleanup, Some(Collector::G1)),
    ("Mixed", PauseKind::Mixed, Some(Collector::G1)),
    ("Initial Mark", PauseKind::InitialMark, None),
    ("Mark Start", PauseKind::InitialMark, Some(Collector::Zgc)),
    ("Mark End", PauseKind::Remark, Some(Collector::Zgc)),
    ("Relocate Start", PauseKind::CyclePhase, Some(Collector::Zgc)),
    ("Init Mark", PauseKind::InitialMark, Some(Collector::Shenandoah)),
    ("Final Mark", PauseKind::Remark, Some(Collector::Shenandoah)),
    ("Init Update Refs", PauseKind::CyclePhase, Some(Collector::Shenandoah)),
    ("Final Update Refs", PauseKind::CyclePhase, Some(Collector::Shenandoah)),
    ("Final Roots", PauseKind::CyclePhase, Some(Collector::Shenandoah)),
    ("Final Evac", PauseKind::CyclePhase, Some(Collector::Shenandoah)),
    ("Verify Final", PauseKind::CyclePhase, Some(Collector::Shenandoah)),
    ("Init Traversal", PauseKind::InitialMark, Some(Collector::Shenandoah)),
    ("Final Traversal", PauseKind::Remark, Some(Collector::Shenandoah)),
    ("Degenerated GC", PauseKind::Degenerated, Some(Collector::Shenandoah)),
    ("Incremental", PauseKind::Young, None),
];

#[derive(Default)]
pub(super) struct Pauses {
    /// Details of the pauses under way: two, since one may run inside another.
    pub drafts: [Draft; 2],
    /// What lines without an id said about the pause that ends next.
    pub pending: Marks,
    /// A pause that has ended. Its CPU times, or a pause that encloses it, may follow.
    pub held: Option<(Stamp, Pause)>,
    pub under_way: UnderWay,
    /// Whether the lines of this JVM have decorators.
    pub bracketed: bool,
}

impl Log {
    pub(super) fn read_pause(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        if message.decorators.tags.is_some_and(|tags| tags == b"gc,stats") {
            return None;
        }
        self.read_pause_named(message.after("Pause ")?, message, sink)
    }

    /// Some native images leave out the word `Pause`.
    pub(super) fn read_unlabelled_pause(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let text = message.text;
        let is_pause = text.starts_with("Incremental GC (") || text.starts_with("Full GC (");
        is_pause.then(|| self.read_pause_named(text, message, sink))?
    }

    fn read_pause_named(
        &mut self,
        mut text: Cursor<'_>,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let Some(&(name, kind, collector)) = NAMES.iter().find(|(name, ..)| text.eat(name)) else {
            return Some(Claim::Unknown);
        };
        self.pauses.bracketed = message.decorators.is_bracketed();
        self.native_image |= text.eat(" GC");
        let groups = text;
        while text.skip_spaces().parenthesised().is_some() {}
        if text.is_empty() {
            self.begin_pause(message.gc_id);
            self.pauses.under_way.begin(kind, message, sink);
            return Some(Claim::Understood);
        }
        let heap = text.occupancy();
        let duration = comma::thousands(text, message, sink).or_else(|| millis(&mut text));
        let Some(duration) = duration.or_else(|| retyped_duration(text)) else {
            // A last line that is torn says no more than a first line.
            self.pauses.under_way.begin(kind, message, sink);
            return Some(Claim::Unknown);
        };

        let end = message.stamp();
        self.follow_time(end, sink);
        self.collector =
            self.collector.or(collector).or(self.native_image.then_some(Collector::Serial));
        let mut pause =
            Pause { gc_id: message.gc_id, heap, ..Pause::new(kind, duration, message.place) };
        if collector.is_none_or(|collector| collector == Collector::G1) {
            self.read_groups(groups, &mut pause);
        }
        self.infer_from(&mut pause);
        if message.generation == Some(b'y') {
            pause.marks |= Marks::MINOR_CYCLE;
        }
        self.complete_from_draft(&mut pause);
        let start = end.earlier_by(duration);
        self.pauses.under_way.end(kind, message.gc_id, start, sink);
        self.place_in_cycle(Step { name, groups, start, message }, &mut pause, sink);
        self.hold(start, pause, sink);
        Some(Claim::Understood)
    }

    /// G1's sub-phase, the cause and an evacuation failure, each in parentheses.
    fn read_groups(&mut self, mut groups: Cursor<'_>, pause: &mut Pause) {
        while let Some(group) = groups.skip_spaces().parenthesised() {
            match group {
                b"Normal" => {}
                b"Mixed" => pause.kind = PauseKind::Mixed,
                b"Prepare Mixed" => pause.marks |= Marks::PREPARES_MIXED,
                b"Concurrent Start" => pause.marks |= Marks::STARTS_MARKING,
                b"Young" | b"Global" | b"Old" => continue,
                _ if group.starts_with(b"Evacuation Failure") => {
                    let reasons = &group["Evacuation Failure".len()..];
                    pause.marks.set(Marks::PINNED, reasons.ends_with(b"Pinned"));
                    pause.marks.set(Marks::EVACUATION_FAILURE, reasons != b": Pinned");
                    self.infer_jdk(JdkRange::since(if reasons.is_empty() { 18 } else { 22 }));
                }
                _ => {
                    pause.cause = Some(self.names.cause(group));
                    continue;
                }
            }
            self.infer_collector(Collector::G1);
            self.infer_jdk(JdkRange::since(11));
        }
    }

    fn infer_from(&mut self, pause: &mut Pause) {
        let (collector, jdk) = match pause.cause {
            Some(Cause::G1Compaction) => (Some(Collector::G1), JdkRange::since(17)),
            Some(Cause::G1Preventive) => (Some(Collector::G1), JdkRange::between(17, 20)),
            Some(Cause::G1Evacuation | Cause::G1Humongous | Cause::G1Periodic) => {
                (Some(Collector::G1), JdkRange::since(9))
            }
            Some(Cause::Ergonomics) => (Some(Collector::Parallel), JdkRange::between(9, 23)),
            None if pause.kind == PauseKind::InitialMark && self.collector.is_none() => {
                (Some(Collector::Cms), JdkRange::between(9, 13))
            }
            _ => (None, JdkRange::since(9)),
        };
        self.collector = self.collector.or(collector);
        self.infer_jdk(jdk);
        if pause.cause == Some(Cause::MetadataClearSoftReferences) {
            pause.marks |= Marks::CLEARS_SOFT_REFERENCES;
        }
        // Before JDK 11, this was G1's name for the young pause that starts marking.
        if pause.kind == PauseKind::InitialMark && pause.cause.is_some() {
            pause.kind = PauseKind::Young;
            pause.marks |= Marks::STARTS_MARKING;
            self.infer_collector(Collector::G1);
            self.infer_jdk(JdkRange::until(10));
        }
    }

    fn hold(&mut self, start: Stamp, mut pause: Pause, sink: &mut dyn Sink) {
        let encloses = |(inner_start, inner): &mut (Stamp, Pause)| {
            const STAMP_PRECISION: Nanos = Nanos::from_millis(2);
            let ended_later = (start.since(*inner_start))
                .is_none_or(|later| later + pause.duration + STAMP_PRECISION >= inner.duration);
            may_enclose(&pause, inner) && ended_later
        };
        if let Some((_, inner)) = self.pauses.held.take_if(encloses) {
            absorb(&mut pause, inner);
        }
        self.release(sink);
        self.pauses.held = Some((start, pause));
    }

    pub(super) fn release_pause(&mut self, sink: &mut dyn Sink) {
        if let Some((start, pause)) = self.pauses.held.take() {
            self.push(EvidenceKind::GcLog, start, Record::Pause(pause), sink);
        }
    }
}

/// A duration as people abridge it: after an ellipsis or a stray capacity, or in seconds.
fn retyped_duration(mut text: Cursor<'_>) -> Option<Nanos> {
    text.skip_spaces().parenthesised();
    text.skip_spaces().eat_any(&["...", "…"]);
    text.skip_spaces().occupancy();
    millis(&mut text)
        .or_else(|| text.skip_spaces().time_in(SECOND).filter(|_| text.skip_spaces().eat("s")))
}

/// Whether a line without an id can only be a pause.
pub(super) fn is_pause(mut text: Cursor<'_>) -> bool {
    text.eat_any(&["Pause Young (", "Pause Full ("])
        || (text.eat_any(&["Pause Remark ", "Pause Cleanup "]) && text.occupancy().is_some())
}

/// Up to JDK 12 a Full GC runs inside the young pause that led to it, and CMS may run a young
/// collection inside a remark. The outer pause has the lower id, ends last and counts both.
fn may_enclose(outer: &Pause, inner: &Pause) -> bool {
    let by_kind = match (outer.kind, inner.kind) {
        (PauseKind::Young, PauseKind::Full) => {
            outer.cause == inner.cause
                && outer.gc_id.and_then(|id| id.checked_add(1)) == inner.gc_id
        }
        (PauseKind::Remark, PauseKind::Young) => inner.cause == Some(Cause::CmsFinalRemark),
        _ => false,
    };
    by_kind && outer.gc_id < inner.gc_id && outer.duration >= inner.duration
}

fn absorb(outer: &mut Pause, inner: Pause) {
    outer.marks |= inner.marks | Marks::HOLDS_YOUNG;
    if inner.is_full() {
        (outer.kind, outer.place) = (PauseKind::Full, inner.place);
        if let Some(detail) = inner.detail {
            outer.detail_mut().phases = detail.phases;
        }
    }
}
