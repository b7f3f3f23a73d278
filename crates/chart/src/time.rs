//! The time axis: where a moment lies, and how it is spelled.

use pausetrail_model::{Axis, Moment, Nanos, Span};
use pausetrail_report::ReportClock;

use crate::Figure;
use crate::figure::{Align, text_width};
use crate::palette::Ink;
use crate::ticks::{DAY, HOUR, MINUTE, SECOND, clock_step, decimal_step};

/// Room on the left for the labels of values. It is the same for every track, so that they align.
pub(crate) const GUTTER: f64 = 66.0;
/// Room on the right for half a symbol.
pub(crate) const MARGIN: f64 = 8.0;
const TICK_SPACING: f64 = 84.0;
const AXIS_HEIGHT: f64 = 22.0;

/// Maps the moments of a span to CSS pixels across a chart, and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeScale {
    pub(crate) span: Span,
    pub(crate) left: f64,
    pub(crate) right: f64,
}

impl TimeScale {
    /// The scale that the tracks, the axis and the overview have at this width.
    pub fn new(span: Span, width: f64) -> Self {
        Self::between(span, GUTTER, width - MARGIN)
    }

    pub(crate) fn between(span: Span, left: f64, right: f64) -> Self {
        Self { span: Span::new(span.from, span.to), left, right: right.max(left + 1.0) }
    }

    /// A moment outside the span is put at the nearer edge.
    pub fn x(self, moment: Moment) -> f64 {
        let share = (moment - self.span.from).share_of(self.span.length());
        self.left + share.map_or(0.5, |share| share.0.clamp(0.0, 1.0)) * self.width()
    }

    /// A pixel outside the plot gives the nearer end of the span.
    pub fn moment(self, x: f64) -> Moment {
        self.span.from + self.length((x - self.left).clamp(0.0, self.width()))
    }

    /// The time that so many pixels stand for.
    pub fn length(self, pixels: f64) -> Nanos {
        self.span.length().scaled(pixels / self.width())
    }

    pub(crate) fn width(self) -> f64 {
        self.right - self.left
    }
}

/// How the moments of one JVM are spelled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimeFormat {
    pub clock: ReportClock,
}

impl TimeFormat {
    /// What the axis counts over a span, such as "Uptime" or "UTC+02:00".
    pub fn name(self, span: Span) -> String {
        match (self.clock.date(span.from).zip(self.clock.date(span.to)), self.clock.axis) {
            (Some(((_, zone), (_, last))), _) if zone == last => zone,
            (Some(_), _) => "Local".to_owned(),
            (None, Axis::Uptime) => "Uptime".to_owned(),
            (None, Axis::Elapsed) => "Elapsed".to_owned(),
            (None, Axis::Order) => "Event".to_owned(),
        }
    }

    /// A moment to the millisecond, as a log would print it. Near a change of daylight saving a
    /// time may occur twice, so there it names its zone.
    pub fn moment(self, moment: Moment) -> String {
        let offset = |hours: i64| self.clock.offset_at(moment + Nanos::from_secs(hours * 3_600));
        match self.clock.date(moment) {
            Some((date, _)) if offset(-1) == offset(1) => date,
            None if !self.clock.is_timed() => format!("event {:.0}", moment.secs().floor()),
            _ => self.clock.describe_exactly(moment),
        }
    }

    /// Both ends of a span, without saying the date twice.
    pub fn span(self, span: Span) -> String {
        let has_two_zones = self.clock.offset_at(span.from) != self.clock.offset_at(span.to);
        let spell =
            |at| if has_two_zones { self.clock.describe_exactly(at) } else { self.moment(at) };
        let (from, to) = (spell(span.from), spell(span.to));
        let day = self.clock.offset_at(span.from).and(from.split_inclusive(' ').next());
        format!("{from} to {}", to.strip_prefix(day.unwrap_or_default()).unwrap_or(&to))
    }

    /// How long a span is, in time or in events.
    pub fn length(self, span: Span) -> String {
        match (self.clock.is_timed(), span.to.secs().floor() - span.from.secs().ceil() + 1.0) {
            (true, _) => span.length().to_string(),
            (false, 1.0) => "1 event".to_owned(),
            (false, events) => format!("{events:.0} events"),
        }
    }

    /// The labelled axis that goes under the tracks.
    pub fn axis(self, span: Span, width: f64) -> Figure {
        const BASELINE: f64 = 13.0;
        let scale = TimeScale::new(span, width);
        let mut figure = Figure::new(width, AXIS_HEIGHT);
        let name = self.name(span);
        let mut taken = text_width(&name);
        figure.text(name, (0.0, BASELINE), Align::Left, Ink::Text);
        figure.horizontal(0.0, scale.left, scale.right, Ink::Axis);
        let (step, ticks) = self.ticks(scale);
        for tick in ticks {
            let (x, label) = (scale.x(tick), self.tick_label(tick, step));
            figure.vertical(x, 0.0, 4.0, Ink::Axis);
            let half = text_width(&label) / 2.0;
            if x - half > taken && x + half <= width {
                taken = x + half;
                figure.text(label, (x, BASELINE), Align::Centre, Ink::Label);
            }
        }
        figure
    }

    /// The step in nanoseconds, and the moments in the scale that are round in this format.
    pub(crate) fn ticks(self, scale: TimeScale) -> (u64, Vec<Moment>) {
        const MOST: usize = 200;
        let least = scale.length(TICK_SPACING.min(scale.width() / 4.0)).0.unsigned_abs();
        let step = match self.clock.axis {
            Axis::Order => decimal_step(least.max(SECOND)),
            _ => clock_step(least.max(SECOND / 1000)),
        };
        let stride = i64::try_from(step).unwrap_or(i64::MAX);
        let offset = |moment| self.clock.offset_at(moment).map(|it| Nanos::from_secs(it.into()));
        let from = scale.span.from;
        let shown = self.clock.wall_time(from).zip(offset(from)).map_or(from.0, |(a, b)| (a + b).0);
        let first = from + Nanos(shown.saturating_neg().rem_euclid(stride));
        let all = std::iter::successors(Some(first), |tick| tick.0.checked_add(stride).map(Moment));
        // Long steps keep to the same hours of the day when the clocks change.
        let all = all.map(|tick| match offset(from).zip(offset(tick)) {
            Some((before, now)) if step > HOUR => tick + (before - now),
            _ => tick,
        });
        (step, all.take_while(|&tick| tick <= scale.span.to).take(MOST).collect())
    }

    fn tick_label(self, tick: Moment, step: u64) -> String {
        let decimals = SECOND.ilog10().saturating_sub(step.ilog10()) as usize;
        match self.clock.date(tick) {
            Some((civil, _)) => civil_label(&civil, step, decimals),
            None if !self.clock.is_timed() => format!("{:.0}", tick.secs()),
            None if step < MINUTE || tick.0 < 0 => format!("{:.decimals$} s", tick.secs()),
            None => long_label(tick.0.unsigned_abs()),
        }
    }
}

/// The part of `2026-03-01 14:05:09.250` that changes from tick to tick, or the date at midnight.
fn civil_label(civil: &str, step: u64, decimals: usize) -> String {
    let (date, time) = civil.split_once(' ').unwrap_or_default();
    let length = match step {
        MINUTE.. if time.starts_with("00:00") => return date.to_owned(),
        MINUTE.. => "14:05".len(),
        SECOND.. => "14:05:09".len(),
        _ => "14:05:09.".len() + decimals,
    };
    time.get(..length).unwrap_or(time).to_owned()
}

/// Such as `2d 6h` or `1h 30m`.
fn long_label(nanos: u64) -> String {
    let parts = [(nanos / DAY, 'd'), (nanos % DAY / HOUR, 'h'), (nanos % HOUR / MINUTE, 'm')];
    let parts = parts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<String> = parts.map(|(count, unit)| format!("{count}{unit}")).collect();
    if parts.is_empty() { "0".to_owned() } else { parts.join(" ") }
}

#[cfg(test)]
mod tests {
    use pausetrail_model::WallTime;
    use pausetrail_report::{ShownAs, Zone};

    use super::*;

    fn span(from: f64, to: f64) -> Span {
        Span::new(from.into(), to.into())
    }

    fn format(axis: Axis, utc_offset_secs: Option<i32>) -> TimeFormat {
        // 2026-12-25 17:20:09.639 UTC
        let zero = Some(WallTime(1_798_219_209_639_000_000));
        let shown = if utc_offset_secs.is_some() { ShownAs::Logged } else { ShownAs::Axis };
        TimeFormat { clock: ReportClock { axis, zero, utc_offset_secs, shown } }
    }

    #[test]
    fn local_time_follows_a_change_of_daylight_saving() {
        let mut local = format(Axis::Uptime, None);
        let goes_back_at_18_utc =
            |at: WallTime| if at.0 < 1_798_221_600_000_000_000 { 7_200 } else { 3_600 };
        local.clock.shown = ShownAs::Local(Zone(goes_back_at_18_utc));
        assert_eq!(local.moment(0.0.into()), "2026-12-25 19:20:09.639 UTC+02:00");
        assert_eq!(local.moment(3_600.0.into()), "2026-12-25 19:20:09.639 UTC+01:00");
        assert_eq!(local.moment(7_200.0.into()), "2026-12-25 20:20:09.639");
        let across = "2026-12-25 19:20:09.639 UTC+02:00 to 20:20:09.639 UTC+01:00";
        assert_eq!(local.span(span(0.0, 7_200.0)), across);
        let days = local.axis(span(0.0, 300_000.0), 500.0);
        assert_eq!(days.labels()[..3], ["Local", "2026-12-26", "2026-12-27"]);
    }

    #[test]
    fn pixels_and_moments_map_to_each_other() {
        let scale = TimeScale::between(span(10.0, 20.0), 100.0, 600.0);
        assert_eq!(scale.x(12.0.into()), 200.0);
        assert_eq!(scale.moment(200.0), 12.0.into());
        assert_eq!((scale.moment(0.0), scale.x(99.0.into())), (10.0.into(), 600.0));
    }

    #[test]
    fn a_single_moment_is_drawn_in_the_middle() {
        assert_eq!(TimeScale::between(span(3.0, 3.0), 0.0, 100.0).x(3.0.into()), 50.0);
    }

    #[test]
    fn uptime_is_labelled_in_seconds_or_in_hours() {
        let uptime = format(Axis::Uptime, None);
        assert_eq!(
            uptime.axis(span(1.1, 1.9), 500.0).labels()[1..],
            ["1.2 s", "1.4 s", "1.6 s", "1.8 s"]
        );
        let long = uptime.axis(span(600.0, 8000.0), 500.0);
        assert_eq!(long.labels(), ["Uptime", "30m", "1h", "1h 30m", "2h"]);
    }

    #[test]
    fn dates_are_round_in_their_own_zone_and_midnight_names_the_day() {
        let axis = format(Axis::Uptime, Some(19_800)).axis(span(0.0, 14_400.0), 600.0);
        assert_eq!(axis.labels(), ["UTC+05:30", "23:00", "2026-12-26", "01:00", "02:00"]);
    }

    #[test]
    fn lines_without_times_are_counted() {
        let order = format(Axis::Order, None);
        assert_eq!(order.axis(span(0.0, 2.5), 900.0).labels(), ["Event", "0", "1", "2"]);
        assert_eq!(order.span(span(1.0, 2.5)), "event 1 to event 2");
        assert_eq!(order.length(span(0.5, 3.5)), "3 events");
    }

    #[test]
    fn a_span_within_one_day_gives_the_date_once() {
        let shown = format(Axis::Uptime, Some(0)).span(span(0.0, 60.0));
        assert_eq!(shown, "2026-12-25 17:20:09.639 to 17:21:09.639");
    }
}
