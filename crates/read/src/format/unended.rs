//! Pauses that a log begins and never ends.

use pausetrail_model::{LossKind, Nanos, PauseKind, Place};

use crate::record::{Sink, Stamp};

/// A pause whose first line has been read, and whose last has not.
#[derive(Clone, Copy)]
pub(super) struct Begun {
    pub kind: PauseKind,
    pub gc_id: Option<u32>,
    pub start: Stamp,
    pub place: Place,
    /// How long its own lines show it to have gone on.
    pub lasted: Option<Nanos>,
}

impl Begun {
    /// The log goes on with another pause at `next`.
    pub fn lost_its_end(self, next: Stamp, sink: &mut dyn Sink) {
        let Self { kind, gc_id, start, place, .. } = self;
        let silence = next.since(start).unwrap_or_default().max(Nanos::ZERO);
        sink.loss(start, silence, place, LossKind::UnendedPause { kind, gc_id });
    }

    /// `is_alone` if the log has no whole pause, and so may be refused.
    pub fn ends_the_log(self, is_alone: bool, sink: &mut dyn Sink) {
        let Self { kind, gc_id, start, place, lasted } = self;
        let loss = LossKind::EndsInPause { kind, gc_id, lasted };
        sink.loss(start, lasted.unwrap_or_default(), place, loss);
        if let Some(line) = place.line.filter(|_| is_alone && kind == PauseKind::Full) {
            sink.problem(format!(
                "The Full GC that starts on line {line} has no end. The log is cut there, or the \
                 JVM stopped during it."
            ));
        }
    }
}
