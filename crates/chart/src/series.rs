//! The series of a timeline, all in one form.

use pausetrail_model::{Bytes, CycleOutcome, Moment, Nanos, PauseKind, Span};
use pausetrail_report::{MarkerKind, SizePoint, TimePoint, Timeline};

/// Something that charts show, with one colour and one symbol wherever it appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Series {
    Capacity,
    HeapBefore,
    HeapAfter,
    LiveSet,
    Pause(PauseKind),
    Cycle(CycleOutcome),
    TimeToSafepoint,
    Stall,
    Allocation,
    Promotion,
    Metaspace,
    Marker(MarkerKind),
}

/// One point of a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    /// Has no length for a size or a rate.
    pub span: Span,
    /// In bytes or nanoseconds, as the series has it.
    pub(crate) value: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Size,
    Rate,
    Time,
}

impl Unit {
    pub(crate) fn show(self, value: u64) -> String {
        match self {
            Self::Size => Bytes(value).to_string(),
            Self::Rate => format!("{}/s", Bytes(value)),
            Self::Time => Nanos(i64::try_from(value).unwrap_or(i64::MAX)).to_string(),
        }
    }
}

impl Sample {
    fn lasting(span: Span) -> Self {
        Self { span, value: span.length().0.max(0).cast_unsigned() }
    }

    pub(crate) fn of_time(&TimePoint(at, length): &TimePoint) -> Self {
        Self::lasting(Span::starting(at, length.max(Nanos::ZERO)))
    }

    fn of_size(&SizePoint(at, size): &SizePoint) -> Self {
        Self { span: Span::new(at, at), value: size.0 }
    }

    pub(crate) fn distance(self, moment: Moment) -> Nanos {
        (self.span.from - moment).max(moment - self.span.to).max(Nanos::ZERO)
    }
}

impl Series {
    pub fn label(self) -> &'static str {
        match self {
            Self::Capacity => "Capacity",
            Self::HeapBefore => "Before GC",
            Self::HeapAfter => "After GC",
            Self::LiveSet => "Live set",
            Self::Pause(kind) => kind.label(),
            Self::Cycle(CycleOutcome::Completed) => "Completed cycle",
            Self::Cycle(CycleOutcome::Aborted) => "Aborted cycle",
            Self::Cycle(CycleOutcome::Undone) => "Undone cycle",
            Self::Cycle(CycleOutcome::Unfinished) => "Unfinished cycle",
            Self::TimeToSafepoint => "Time to safepoint",
            Self::Stall => "Stall",
            Self::Allocation => "Allocation",
            Self::Promotion => "Promotion",
            Self::Metaspace => "Used",
            Self::Marker(kind) => kind.label(),
        }
    }

    pub(crate) fn unit(self) -> Unit {
        match self {
            Self::Capacity | Self::HeapBefore | Self::HeapAfter => Unit::Size,
            Self::LiveSet | Self::Metaspace => Unit::Size,
            Self::Allocation | Self::Promotion => Unit::Rate,
            Self::Pause(_) | Self::Cycle(_) | Self::Marker(_) => Unit::Time,
            Self::TimeToSafepoint | Self::Stall => Unit::Time,
        }
    }

    /// The points that touch the timeline's span.
    pub(crate) fn samples(self, timeline: &Timeline) -> Vec<Sample> {
        let sizes = |points: &[SizePoint]| points.iter().map(Sample::of_size).collect();
        let times = |points: &[TimePoint]| points.iter().map(Sample::of_time).collect();
        let mut samples: Vec<Sample> = match self {
            Self::Capacity => sizes(&timeline.capacity),
            Self::HeapBefore => sizes(&timeline.heap_before),
            Self::HeapAfter => sizes(&timeline.heap_after),
            Self::LiveSet => sizes(&timeline.live_set),
            Self::Allocation => sizes(&timeline.allocation_rate),
            Self::Promotion => sizes(&timeline.promotion_rate),
            Self::Metaspace => sizes(&timeline.metaspace),
            Self::TimeToSafepoint => times(&timeline.time_to_safepoint),
            Self::Stall => times(&timeline.stalls),
            Self::Pause(kind) => {
                let series = timeline.pauses.iter().find(|series| series.kind == kind);
                times(series.map_or(&[], |series| &series.points))
            }
            Self::Cycle(outcome) => {
                let cycles = timeline.cycles.iter().filter(|cycle| cycle.outcome == outcome);
                cycles.map(|cycle| Sample::lasting(cycle.span)).collect()
            }
            Self::Marker(kind) => {
                let markers = timeline.markers.iter().filter(|marker| marker.kind == kind);
                markers.map(|marker| Sample::lasting(marker.span)).collect()
            }
        };
        samples.retain(|sample| sample.span.intersection(timeline.span).is_some());
        samples
    }
}
