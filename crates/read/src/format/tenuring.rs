//! The survivor age table, which JDK 8 and unified logging word alike.

use pausetrail_model::{Bytes, Tenuring};

use crate::cursor::Cursor;

pub(super) const HEADING: &str = "Desired survivor size ";
pub(super) const ROW: &str = "- age ";

/// The rest of the heading: `524288 bytes, new threshold 7 (max 15)`, or `(max threshold 15)`.
pub(super) fn heading(mut text: Cursor<'_>) -> Option<Box<Tenuring>> {
    text.size()?;
    let threshold = text.skip_past("threshold ")?.int()?;
    text.skip_past("(max ")?.eat("threshold ");
    Some(Box::new(Tenuring { threshold, max_threshold: text.int()?, ages: Vec::new() }))
}

/// The rest of a row: `  1:  52480 bytes,  52480 total`. Empty ages have no row.
pub(super) fn row(mut text: Cursor<'_>, table: Option<&mut Tenuring>) -> Option<()> {
    let age: usize = text.skip_spaces().int().filter(|age| (1..=16).contains(age))?;
    let size = text.expect(":")?.skip_spaces().size()?;
    if let Some(table) = table {
        table.ages.resize(age - 1, Bytes::ZERO);
        table.ages.push(size);
    }
    Some(())
}
