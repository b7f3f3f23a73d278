//! Matches the first line of each pause with its last, to notice those that never end.

use pausetrail_model::{Nanos, PauseKind};

use super::Message;
use crate::format::unended::Begun;
use crate::record::{Sink, Stamp};

#[derive(Default)]
pub(super) struct UnderWay {
    /// The outer one first, since a pause may run inside another.
    pauses: Vec<Begun>,
    /// The pause that ended last.
    ended: Option<(PauseKind, Option<u32>)>,
    /// It ended after the last one began.
    has_ended_since: bool,
}

impl UnderWay {
    pub fn begin(&mut self, kind: PauseKind, message: &Message<'_>, sink: &mut dyn Sink) {
        let gc_id = message.gc_id;
        // A line may come twice, and one of the same millisecond may come after the last.
        let is_known = self.pauses.iter().any(|it| (it.kind, it.gc_id) == (kind, gc_id))
            || self.ended == Some((kind, gc_id));
        if is_known && gc_id.is_some() {
            return;
        }
        let start = message.stamp();
        self.give_up_before(kind, start, sink);
        self.pauses.push(Begun { kind, gc_id, start, place: message.place, lasted: None });
        self.has_ended_since = false;
    }

    #[inline]
    pub fn end(&mut self, kind: PauseKind, gc_id: Option<u32>, start: Stamp, sink: &mut dyn Sink) {
        self.pauses.retain(|it| (it.kind, it.gc_id) != (kind, gc_id));
        self.give_up_before(kind, start, sink);
        (self.ended, self.has_ended_since) = (Some((kind, gc_id)), true);
    }

    /// Takes any other line. Only collections of the whole heap print as they go.
    #[inline]
    pub fn goes_on(&mut self, message: &Message<'_>) {
        if let Some(pause) = self.pauses.last_mut()
            && matches!(pause.kind, PauseKind::Full | PauseKind::Degenerated | PauseKind::Remark)
            && pause.gc_id == message.gc_id
        {
            pause.lasted = pause.lasted.max(message.stamp().since(pause.start));
        }
    }

    /// The log has ended. `phases` is the time that the phases of a pause add up to.
    pub fn finish(&mut self, phases: impl Fn(Option<u32>) -> Nanos, sink: &mut dyn Sink) {
        let Some(mut pause) = self.pauses.pop() else { return };
        // What seemed to run inside it has ended, so the log did go on.
        if self.has_ended_since {
            return pause.lost_its_end(Stamp::default(), sink);
        }
        pause.lasted = pause.lasted.max(Some(phases(pause.gc_id))).filter(|&it| it > Nanos::ZERO);
        pause.ends_the_log(self.ended.is_none(), sink);
    }

    /// Reports the pauses under way that cannot hold one of this kind.
    #[inline]
    fn give_up_before(&mut self, kind: PauseKind, start: Stamp, sink: &mut dyn Sink) {
        use PauseKind::{Degenerated, Full, Remark, Young};
        let holds = |outer: &Begun| {
            matches!((outer.kind, kind), (Young | Degenerated, Full) | (Remark, Young))
        };
        while let Some(pause) = self.pauses.pop_if(|outer| !holds(outer)) {
            pause.lost_its_end(start, sink);
        }
    }
}
