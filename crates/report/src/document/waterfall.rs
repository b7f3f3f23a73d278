//! Sizes that add up towards a limit, each drawn from where the last one ended.

use pausetrail_model::{Bytes, Share};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Waterfall {
    /// For those who cannot see the heading above it.
    pub name: String,
    pub slices: Vec<Slice>,
    pub limit: Option<Bytes>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    pub label: String,
    pub size: Bytes,
    /// Such as `+300 MiB`, or nothing.
    pub change: String,
    pub shade: Shade,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shade {
    Plain,
    /// The cause of the trouble.
    Flagged,
    /// It does not count towards the limit, or not yet.
    Hollow,
}

impl Shade {
    /// Its class in style sheets.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Flagged => "flagged",
            Self::Hollow => "hollow",
        }
    }
}

impl Waterfall {
    /// Each slice, with where its bar starts and how long it is, as shares of the whole width.
    pub fn bars(&self) -> impl Iterator<Item = (&Slice, Share, Share)> {
        self.slices.iter().scan(Bytes::ZERO, |before, slice| {
            let start = self.position(*before);
            *before += slice.size;
            Some((slice, start, Share(self.position(*before).0 - start.0)))
        })
    }

    pub fn limit_position(&self) -> Option<Share> {
        self.limit.map(|limit| self.position(limit))
    }

    fn position(&self, size: Bytes) -> Share {
        let total: Bytes = self.slices.iter().map(|slice| slice.size).sum();
        size.share_of(total.max(self.limit.unwrap_or_default())).unwrap_or_default()
    }
}
