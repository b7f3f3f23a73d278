//! The timeline, rounded to what a chart can show. Each series keeps its exact extremes.

use pausetrail_model::{Bytes, Moment, Nanos, Span, StableSort};
use pausetrail_report::{
    CycleBar, HistogramBin, Marker, PauseSeries, SizePoint, TimePoint, Timeline,
};

use pausetrail_link::{Error, Int, List, Plain, Reader, Size, Time, Wire, Writer, records};

use super::TimelineSection;

/// Moments are rounded to this many steps across the timeline.
const STEPS: u64 = 2_048;
const STEP_BITS: u32 = 12;

/// Values are rounded to 256 levels between the least and the greatest of their series.
const LEVEL_BITS: u32 = 8;
const TOP_LEVEL: f64 = 255.0;

records! { TimelineSection;
    HistogramBin { from: Time, to: Time, count: Int, }
}

impl Wire<Timeline> for TimelineSection {
    fn put(timeline: &Timeline, out: &mut Writer) {
        let grid = Grid(timeline.span);
        Time::put(&timeline.span, out);
        grid.put_series(&timeline.heap_before, out);
        grid.put_series(&timeline.heap_after, out);
        grid.put_series(&timeline.capacity, out);
        grid.put_series(&timeline.live_set, out);
        grid.put_series(&timeline.metaspace, out);
        grid.put_series(&timeline.allocation_rate, out);
        grid.put_series(&timeline.promotion_rate, out);
        grid.put_series(&timeline.time_to_safepoint, out);
        grid.put_series(&timeline.stalls, out);
        Int::put(&timeline.pauses.len(), out);
        for series in &timeline.pauses {
            Plain::put(&series.kind, out);
            grid.put_series(&series.points, out);
        }
        Int::put(&timeline.cycles.len(), out);
        for cycle in &timeline.cycles {
            Plain::put(&cycle.outcome, out);
            grid.put_span(cycle.span, out);
        }
        Int::put(&timeline.markers.len(), out);
        for marker in &timeline.markers {
            Plain::put(&marker.kind, out);
            grid.put_span(marker.span, out);
        }
        List::<Self>::put(&timeline.pause_histogram, out);
    }

    fn take(input: &mut Reader) -> Result<Timeline, Error> {
        let grid = Grid(Time::take(input)?);
        let mut timeline = Timeline {
            span: grid.0,
            reduced: true,
            heap_before: grid.take_series(input)?,
            heap_after: grid.take_series(input)?,
            capacity: grid.take_series(input)?,
            live_set: grid.take_series(input)?,
            metaspace: grid.take_series(input)?,
            allocation_rate: grid.take_series(input)?,
            promotion_rate: grid.take_series(input)?,
            time_to_safepoint: grid.take_series(input)?,
            stalls: grid.take_series(input)?,
            pauses: input.list(|input| {
                Ok(PauseSeries { kind: Plain::take(input)?, points: grid.take_series(input)? })
            })?,
            cycles: input.list(|input| {
                Ok(CycleBar { outcome: Plain::take(input)?, span: grid.take_span(input)? })
            })?,
            markers: input.list(|input| {
                Ok(Marker { kind: Plain::take(input)?, span: grid.take_span(input)? })
            })?,
            pause_histogram: List::<Self>::take(input)?,
            ..Timeline::default()
        };
        timeline.overview = timeline.pauses.iter().flat_map(|it| &it.points).copied().collect();
        timeline.overview.stable_sort_by_key(|&TimePoint(at, _)| at);
        Ok(timeline)
    }
}

/// A point of a series, with the scale that its values are rounded on.
pub(super) trait Point: Copy {
    type Value: Copy + Ord;
    type Spelling: Wire<Self::Value>;

    fn new(at: Moment, value: Self::Value) -> Self;
    fn at(self) -> Moment;
    fn value(self) -> Self::Value;
    fn to_scale(value: Self::Value) -> f64;
    fn from_scale(place: f64) -> Self::Value;
}

impl Point for SizePoint {
    type Value = Bytes;
    type Spelling = Size;

    fn new(at: Moment, value: Bytes) -> Self {
        Self(at, value)
    }

    fn at(self) -> Moment {
        self.0
    }

    fn value(self) -> Bytes {
        self.1
    }

    fn to_scale(value: Bytes) -> f64 {
        value.0 as f64
    }

    fn from_scale(place: f64) -> Bytes {
        Bytes(place as u64)
    }
}

/// Durations span many orders of magnitude, so their scale is logarithmic.
impl Point for TimePoint {
    type Value = Nanos;
    type Spelling = Time;

    fn new(at: Moment, value: Nanos) -> Self {
        Self(at, value)
    }

    fn at(self) -> Moment {
        self.0
    }

    fn value(self) -> Nanos {
        self.1
    }

    fn to_scale(value: Nanos) -> f64 {
        (value.0.max(1_000) as f64).ln()
    }

    fn from_scale(place: f64) -> Nanos {
        Nanos(place.exp() as i64)
    }
}

#[derive(Clone, Copy)]
struct Grid(Span);

impl Grid {
    fn step(self, moment: Moment) -> u64 {
        let share = (moment - self.0.from).share_of(self.0.length()).unwrap_or_default();
        ((share.0 * STEPS as f64).round() as u64).min(STEPS)
    }

    fn moment(self, step: u64) -> Moment {
        self.0.from + self.0.length().scaled(step.min(STEPS) as f64 / STEPS as f64)
    }

    fn put_span(self, span: Span, out: &mut Writer) {
        out.bits(STEP_BITS, self.step(span.from));
        out.number(self.step(span.to).saturating_sub(self.step(span.from)));
    }

    fn take_span(self, input: &mut Reader) -> Result<Span, Error> {
        let from = input.bits(STEP_BITS)?;
        Ok(Span::new(self.moment(from), self.moment(from.saturating_add(input.number()?))))
    }

    /// The gaps between points are Rice-coded, with as many plain bits as the mean gap has.
    fn gap_bits(points: usize) -> u32 {
        (STEPS / points as u64).max(1).ilog2()
    }

    fn put_series<P: Point>(self, points: &[P], out: &mut Writer) {
        Int::put(&points.len(), out);
        let values = || points.iter().map(|point| point.value());
        let (Some(least), Some(greatest)) = (values().min(), values().max()) else { return };
        P::Spelling::put(&least, out);
        P::Spelling::put(&greatest, out);
        let (bottom, top) = (P::to_scale(least), P::to_scale(greatest));
        let gap_bits = Self::gap_bits(points.len());
        let mut step = 0;
        for point in points {
            let gap = self.step(point.at()).saturating_sub(step);
            step += gap;
            out.unary(gap >> gap_bits);
            out.bits(gap_bits, gap);
            if least != greatest {
                let height = (P::to_scale(point.value()) - bottom) / (top - bottom);
                out.bits(LEVEL_BITS, (height * TOP_LEVEL).round() as u64);
            }
        }
    }

    fn take_series<P: Point>(self, input: &mut Reader) -> Result<Vec<P>, Error> {
        let count = input.length::<P>()?;
        if count == 0 {
            return Ok(Vec::new());
        }
        let (least, greatest) = (P::Spelling::take(input)?, P::Spelling::take(input)?);
        let (bottom, top) = (P::to_scale(least), P::to_scale(greatest));
        let gap_bits = Self::gap_bits(count);
        let (mut step, mut points) = (0, Vec::new());
        for _ in 0..count {
            step += u64::from(input.unary()?) << gap_bits | input.bits(gap_bits)?;
            let level = if least == greatest { 0 } else { input.bits(LEVEL_BITS)? };
            let value = match level as f64 / TOP_LEVEL {
                0.0 => least,
                1.0 => greatest,
                height => P::from_scale(bottom + height * (top - bottom)),
            };
            points.push(P::new(self.moment(step), value));
        }
        Ok(points)
    }
}
