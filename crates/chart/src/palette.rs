//! Each colour has one meaning, and a symbol to back it. Red is kept for trouble.

use std::fmt;

use pausetrail_model::{CycleOutcome, PauseKind};
use pausetrail_report::MarkerKind;

use crate::Series;
use crate::figure::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

/// Red, green and blue. It displays as CSS spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

/// The shape that tells a series from its neighbours when colour cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Circle,
    Square,
    Diamond,
    Up,
    Down,
    Right,
    Left,
    Cross,
    Dash,
}

impl Symbol {
    /// The corners of the shape, from -1 to 1 on each axis. A circle has none.
    pub fn outline(self) -> Option<&'static [(f64, f64)]> {
        const ARM: f64 = 0.36;
        Some(match self {
            Self::Circle => return None,
            Self::Square => &[(-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)],
            Self::Diamond => &[(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)],
            Self::Up => &[(0.0, -1.0), (1.0, 0.8), (-1.0, 0.8)],
            Self::Down => &[(0.0, 1.0), (1.0, -0.8), (-1.0, -0.8)],
            Self::Right => &[(1.0, 0.0), (-0.8, 1.0), (-0.8, -1.0)],
            Self::Left => &[(-1.0, 0.0), (0.8, 1.0), (0.8, -1.0)],
            Self::Dash => &[(-1.0, -0.25), (1.0, -0.25), (1.0, 0.25), (-1.0, 0.25)],
            Self::Cross => &[
                (0.0, -ARM),
                (1.0 - ARM, -1.0),
                (1.0, ARM - 1.0),
                (ARM, 0.0),
                (1.0, 1.0 - ARM),
                (1.0 - ARM, 1.0),
                (0.0, ARM),
                (ARM - 1.0, 1.0),
                (-1.0, 1.0 - ARM),
                (-ARM, 0.0),
                (-1.0, ARM - 1.0),
                (ARM - 1.0, -1.0),
            ],
        })
    }

    /// The corners of a shape that looks as large as a circle of this radius.
    pub(crate) fn corners(self, (x, y): Point, radius: f64) -> Option<Vec<Point>> {
        let reach = radius * 1.3;
        Some(self.outline()?.iter().map(|(dx, dy)| (x + dx * reach, y + dy * reach)).collect())
    }
}

/// What a mark is painted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ink {
    Series(Series),
    Text,
    Label,
    Axis,
    Grid,
    /// Data of no one kind, such as all pauses together.
    Neutral,
}

impl From<Series> for Ink {
    fn from(series: Series) -> Self {
        Self::Series(series)
    }
}

impl Ink {
    pub(crate) fn colour(self, theme: Theme) -> Colour {
        let [light, dark] = match self {
            Self::Series(series) => series.look().0,
            Self::Text => [0x1b2129, 0xe2e7ee],
            Self::Label | Self::Axis | Self::Grid => [0x566170, 0x9ba6b4],
            Self::Neutral => [0x66768a, 0x8797ab],
        };
        let [_, red, green, blue] = if theme == Theme::Dark { dark } else { light }.to_be_bytes();
        Colour(red, green, blue)
    }

    pub(crate) fn opacity(self) -> f64 {
        match self {
            Self::Axis => 0.55,
            Self::Grid => 0.14,
            _ => 1.0,
        }
    }
}

impl Series {
    pub fn colour(self, theme: Theme) -> Colour {
        Ink::Series(self).colour(theme)
    }

    pub fn symbol(self) -> Symbol {
        self.look().1
    }

    /// The light and dark colours, and the symbol. All that belongs to a concurrent cycle is green.
    fn look(self) -> ([u32; 2], Symbol) {
        const TROUBLE: [u32; 2] = [0xc9241c, 0xff6a5f];
        const CONCURRENT: [u32; 2] = [0x0b8f6f, 0x35c9a0];
        const ABSENT: [u32; 2] = [0x838c98, 0x727d8b];
        match self {
            Self::Capacity => (ABSENT, Symbol::Dash),
            Self::HeapBefore => ([0x7391b3, 0x5f7fa3], Symbol::Down),
            Self::HeapAfter => ([0x1f3550, 0xcfdff2], Symbol::Circle),
            Self::LiveSet => ([0x9a3fd0, 0xcb8cf5], Symbol::Diamond),
            Self::Pause(PauseKind::Young) => ([0x1673d1, 0x55a8f7], Symbol::Circle),
            Self::Pause(PauseKind::Mixed) => ([0xc27c00, 0xf5c04a], Symbol::Square),
            Self::Pause(PauseKind::Full) => (TROUBLE, Symbol::Up),
            Self::Pause(PauseKind::InitialMark) => ([0x6d9318, 0xb3d96a], Symbol::Right),
            Self::Pause(PauseKind::Remark) => ([0x065a48, 0x1f9e7e], Symbol::Diamond),
            Self::Pause(PauseKind::Cleanup) => ([0x2f9ca3, 0x93e6e3], Symbol::Left),
            Self::Pause(PauseKind::CyclePhase) => ([0x558870, 0x8fb8a2], Symbol::Cross),
            Self::Pause(PauseKind::Degenerated) => ([0x8f1a5e, 0xf59ad0], Symbol::Down),
            Self::Cycle(CycleOutcome::Completed) => (CONCURRENT, Symbol::Square),
            Self::Cycle(CycleOutcome::Aborted) => (TROUBLE, Symbol::Cross),
            Self::Cycle(CycleOutcome::Undone) => (ABSENT, Symbol::Left),
            Self::Cycle(CycleOutcome::Unfinished) => (ABSENT, Symbol::Right),
            Self::TimeToSafepoint => ([0x5646c4, 0xa79dff], Symbol::Diamond),
            Self::Stall => ([0xd4570f, 0xff9a52], Symbol::Down),
            Self::Allocation => ([0x0d7891, 0x4fc3dc], Symbol::Circle),
            Self::Promotion => ([0x8a5a2b, 0xd2a273], Symbol::Square),
            Self::Metaspace => ([0x77752a, 0xc2c070], Symbol::Circle),
            Self::Marker(MarkerKind::Chain) => (TROUBLE, Symbol::Up),
            Self::Marker(MarkerKind::Oom) => (TROUBLE, Symbol::Cross),
            Self::Marker(MarkerKind::Restart) => ([0x1b2129, 0xe2e7ee], Symbol::Right),
            Self::Marker(MarkerKind::Gap) => (ABSENT, Symbol::Square),
            Self::Marker(MarkerKind::HeapDump) => ([0x1f7a8c, 0x5cc4d6], Symbol::Diamond),
            Self::Marker(MarkerKind::SlowRequest) => ([0xc2478f, 0xe879b9], Symbol::Circle),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Track;

    fn luminance(Colour(red, green, blue): Colour) -> f64 {
        let linear = |channel: u8| ((f64::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4);
        0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)
    }

    #[test]
    fn every_series_has_the_contrast_that_wcag_asks_of_graphics() {
        let papers = [(Theme::Light, Colour(255, 255, 255)), (Theme::Dark, Colour(24, 28, 34))];
        for series in Track::ALL.into_iter().flat_map(Track::all_series) {
            for (theme, paper) in papers {
                let ratio = (luminance(series.colour(theme)) + 0.05) / (luminance(paper) + 0.05);
                assert!(ratio.max(1.0 / ratio) >= 3.0, "{series:?} in {theme:?}");
            }
        }
    }

    #[test]
    fn no_two_series_of_a_track_share_a_symbol() {
        for series in Track::ALL.map(Track::all_series) {
            for (index, one) in series.iter().enumerate() {
                assert!(series[..index].iter().all(|other| other.symbol() != one.symbol()));
            }
        }
    }
}
