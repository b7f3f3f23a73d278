//! A stretch of time cut into equal columns.

use pausetrail_model::{Moment, Span};

#[derive(Clone, Copy)]
pub(crate) struct Columns {
    pub(crate) span: Span,
    /// At least one.
    pub(crate) count: usize,
}

impl Columns {
    /// A moment outside the span falls in the nearest column.
    pub(crate) fn of(self, moment: Moment) -> usize {
        let share = (moment - self.span.from).share_of(self.span.length()).unwrap_or_default();
        ((share.0 * self.count as f64) as usize).min(self.count - 1)
    }
}
