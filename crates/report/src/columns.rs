//! A stretch of time cut into equal columns.

use pausetrail_model::{Moment, Span};

#[derive(Clone, Copy)]
pub struct TimeColumns {
    pub span: Span,
    /// At least one.
    pub count: usize,
}

impl TimeColumns {
    /// A moment outside the span falls in the nearest column.
    pub fn of(self, moment: Moment) -> usize {
        let share = (moment - self.span.from).share_of(self.span.length()).unwrap_or_default();
        ((share.0 * self.count as f64) as usize).min(self.count - 1)
    }
}
