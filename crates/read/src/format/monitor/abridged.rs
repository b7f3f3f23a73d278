//! Cassandra's `GC in 4210ms` with the name of the collector left out.
//!
//! Young collections list the old generation too, so nothing else tells them from a Full GC.

use pausetrail_model::{Nanos, Place};

use super::beans::Pools;
use super::numbers;
use crate::cursor::{self, Cursor};

pub(super) const MARKER: &str = "GC in ";
const ELLIPSES: [&str; 2] = ["...", "…"];

/// Prose has these words too. So they must open the line, follow an ellipsis, or precede pools.
pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    let at = cursor::find(raw, MARKER)?;
    let mut text = Cursor::new(&raw[at..]);
    read(&mut text)?;
    let before = raw[..at].trim_ascii_end();
    let is_cut = before.is_empty() || ELLIPSES.iter().any(|it| before.ends_with(it.as_bytes()));
    let mut pools = Pools::default();
    pools.read_list(text.rest());
    (is_cut || !pools.is_empty()).then_some(at)
}

/// Takes the words and the length of the pause off the front of `text`.
pub(super) fn read(text: &mut Cursor<'_>) -> Option<Nanos> {
    text.attempt(|text| numbers::with_unit(text.expect(MARKER)?))
}

pub(super) fn problem(pause: Nanos, place: Place) -> String {
    format!(
        "The GC of {pause} on line {} does not name its collector, so a Full GC cannot be told \
         from a young one. Such pauses are not counted. Give each line whole, as in \
         \"G1 Old Generation GC in 4210ms\".",
        place.line_number()
    )
}
