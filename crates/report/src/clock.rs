//! A JVM's clock, and how its times are spelled.

use pausetrail_model::{Axis, Moment, Span, WallTime};

use crate::Report;

report_types! {
    /// What this JVM's times in seconds count from.
    #[derive(Copy, Default)]
    pub struct ReportClock {
        pub axis: Axis,
        /// The wall time at zero seconds, where the input has dates.
        #[serde(rename = "zero_epoch_s")]
        pub zero: Option<WallTime>,
        /// The zone that the JVM printed its dates in.
        #[serde(rename = "utc_offset_s")]
        pub utc_offset_secs: Option<i32>,
        /// The reader's choice, which is never saved or shared.
        #[serde(skip)]
        pub shown: ShownAs,
    }
}

/// How times are spelled. A clock without dates keeps to its own axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ShownAs {
    #[default]
    Utc,
    /// Uptime, elapsed time or the order of events.
    Axis,
    /// In the zone that the JVM printed its dates in.
    Logged,
    Local(Zone),
}

/// Gives the seconds east of UTC at a time, so that it can follow daylight saving.
#[derive(Clone, Copy, Debug)]
pub struct Zone(pub fn(WallTime) -> i32);

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::fn_addr_eq(self.0, other.0)
    }
}

impl Report {
    /// Sentences that are already written keep their times until the report is narrated again.
    pub fn show_times_as(&mut self, shown: ShownAs) {
        self.jvms.iter_mut().for_each(|jvm| jvm.clock.shown = shown);
    }
}

impl ReportClock {
    pub fn is_timed(self) -> bool {
        self.axis != Axis::Order
    }

    pub fn wall_time(self, moment: Moment) -> Option<WallTime> {
        Some(self.zero? + (moment - Moment::default()))
    }

    /// The seconds east of UTC that a moment is dated in. `None` if it is shown with no date.
    pub fn offset_at(self, moment: Moment) -> Option<i32> {
        let wall = self.wall_time(moment)?;
        match self.shown {
            ShownAs::Axis => None,
            ShownAs::Utc => Some(0),
            ShownAs::Logged => self.utc_offset_secs.or(Some(0)),
            ShownAs::Local(Zone(offset_at)) => Some(offset_at(wall)),
        }
    }

    /// The date and time to the millisecond, and its zone, such as "UTC+02:00".
    pub fn date(self, moment: Moment) -> Option<(String, String)> {
        let offset = self.offset_at(moment)?;
        let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs() / 60);
        let zone = match minutes {
            0 => "UTC".to_owned(),
            _ => format!("UTC{sign}{:02}:{:02}", minutes / 60, minutes % 60),
        };
        Some((self.wall_time(moment)?.civil(offset), zone))
    }

    /// A moment for use in a sentence: its date if there is one, or else its place on the axis.
    pub fn describe(self, moment: Moment) -> String {
        match (self.date(moment), self.axis) {
            (Some((date, zone)), _) => {
                format!("{} {zone}", date.split('.').next().unwrap_or(&date))
            }
            (None, Axis::Uptime) => format!("uptime {:.1} s", moment.secs()),
            (None, Axis::Elapsed) => format!("{:.1} s into the log", moment.secs()),
            (None, Axis::Order) => format!("event {:.0}", moment.secs().floor()),
        }
    }

    /// A moment to the millisecond.
    pub fn describe_exactly(self, moment: Moment) -> String {
        match self.date(moment) {
            Some((date, zone)) => format!("{date} {zone}"),
            None => format!("{:.3} s", moment.secs()),
        }
    }

    /// Such as "2026-03-11 09:14:01 to 09:24:10 UTC", or one time if both ends read the same.
    pub fn describe_span(self, span: Span) -> String {
        let (from, to) = (self.describe(span.from), self.describe(span.to));
        if from == to {
            return from;
        }
        let same_day = from.split_once(' ').zip(to.split_once(' ')).filter(|(a, b)| a.0 == b.0);
        let to = same_day.map_or(to.as_str(), |(_, (_, rest))| rest);
        let said_once = self.date(span.to).map_or("into the log".to_owned(), |(_, zone)| zone);
        format!("{} to {to}", from.trim_end_matches(&format!(" {said_once}")))
    }
}
