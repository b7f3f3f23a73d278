//! The user's choice of how times are spelled.

use pausetrail_chart::TimeFormat;
use pausetrail_report::ReportClock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeMode {
    /// The JVM's own axis: uptime, elapsed time or event order.
    Axis,
    Utc,
    /// The zone that the JVM printed its dates in.
    Logged,
    Local,
}

impl TimeMode {
    /// The modes that mean something for this clock.
    pub(super) fn choices(clock: ReportClock) -> Vec<Self> {
        let has_own_zone = clock.utc_offset_secs.is_some_and(|offset| offset != 0);
        match clock.zero {
            None => vec![Self::Axis],
            Some(_) if has_own_zone => vec![Self::Axis, Self::Utc, Self::Logged, Self::Local],
            Some(_) => vec![Self::Axis, Self::Utc, Self::Local],
        }
    }

    pub fn format(self, clock: ReportClock) -> TimeFormat {
        let utc_offset_secs = match self {
            Self::Axis => None,
            Self::Utc => Some(0),
            Self::Logged => clock.utc_offset_secs.or(Some(0)),
            Self::Local => Some(local_offset(clock)),
        };
        let shown = utc_offset_secs
            .map_or(pausetrail_report::ShownAs::Axis, |_| pausetrail_report::ShownAs::Logged);
        TimeFormat { clock: ReportClock { utc_offset_secs, shown, ..clock } }
    }

    pub(super) fn label(self, clock: ReportClock) -> String {
        match self {
            Self::Axis | Self::Utc => self.format(clock).name(Default::default()),
            Self::Logged => "As logged".to_owned(),
            Self::Local => "Local".to_owned(),
        }
    }
}

/// The browser's offset when the log began. The axis names it, and keeps it through a clock change.
fn local_offset(clock: ReportClock) -> i32 {
    let epoch_millis = clock.zero.map_or(0.0, f64::from) * 1000.0;
    (js_sys::Date::new(&epoch_millis.into()).get_timezone_offset() * -60.0) as i32
}
