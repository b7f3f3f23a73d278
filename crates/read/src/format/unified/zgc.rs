//! ZGC's cycles and the tables that it prints for each.

use pausetrail_model::{
    Bytes, Collector, CycleOutcome, CycleScope, EvidenceKind, JdkRange, Occupancy,
};

use super::{Log, Message};
use crate::cursor::Cursor;
use crate::dialect::Claim;
use crate::record::{Sink, Stamp};

impl Log {
    pub(super) fn read_zgc(&mut self, message: &Message<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        let mut text = message.text;
        if text.eat("Garbage Collection ") {
            return self.read_zgc_cycle(message, text, None, sink);
        } else if text.eat("Major Collection ") {
            return self.read_zgc_cycle(message, text, Some(CycleScope::Whole), sink);
        } else if text.eat("Minor Collection ") {
            return self.read_zgc_cycle(message, text, Some(CycleScope::Young), sink);
        } else if text.eat("Max Capacity: ") {
            sink.jvm(EvidenceKind::GcLog).max_heap.get_or_insert(text.size()?);
        } else if text.eat("Metaspace: ") {
            self.cycles.find(message.gc_id)?.cycle.metaspace_used = Some(text.size()?);
        } else if text.eat("Live:") {
            let live = text.skip_spaces().expect("-")?.skip_spaces().size()?;
            let open = self.cycles.find(message.gc_id)?;
            match message.generation {
                None => open.cycle.live = Some(live),
                Some(b'O') => open.cycle.live = Some(live + open.young_live.unwrap_or_default()),
                Some(_) => open.young_live = Some(live),
            }
        } else {
            return None;
        }
        Some(Claim::Understood)
    }

    /// `generational_scope` is `None` with one generation, whose last line has no duration.
    fn read_zgc_cycle(
        &mut self,
        message: &Message<'_>,
        mut text: Cursor<'_>,
        generational_scope: Option<CycleScope>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let cause = self.names.cause(text.parenthesised()?);
        let aborted = text.skip_spaces().eat("Aborted");
        let heap = read_heap(&mut text);
        let duration = text.skip_spaces().duration();
        if !aborted && heap.is_none() && !text.is_empty() {
            return Some(Claim::Unknown);
        }
        let end = message.stamp();
        let start = end.earlier_by(duration.unwrap_or_default());
        let open =
            self.cycle(message, generational_scope.unwrap_or(CycleScope::Whole), start, sink);
        open.cycle.cause = Some(cause);
        if aborted || heap.is_some() {
            open.cycle.outcome =
                if aborted { CycleOutcome::Aborted } else { CycleOutcome::Completed };
            (open.cycle.heap, open.cycle.duration) = (heap, duration);
            (open.cycle.place, open.end) = (message.place, end);
        }
        self.infer_collector(Collector::Zgc);
        self.generational |= generational_scope.is_some();
        self.infer_jdk(
            generational_scope.map_or(JdkRange::between(11, 23), |_| JdkRange::since(21)),
        );
        self.close_cycle_if(|cycle| cycle.outcome != CycleOutcome::Unfinished, sink);
        Some(Claim::Understood)
    }

    pub(super) fn place_in_zgc_cycle(
        &mut self,
        start: Stamp,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) {
        self.generational |= message.generation.is_some();
        let is_minor = message.generation == Some(b'y');
        let scope = if is_minor { CycleScope::Young } else { CycleScope::Whole };
        self.cycle(message, scope, start, sink);
    }
}

/// `32M(100%)->8M(25%)`. The shares are of the largest heap, so a full one gives its size.
fn read_heap(text: &mut Cursor<'_>) -> Option<Occupancy> {
    text.attempt(|text| {
        let mut capacity: Option<Bytes> = None;
        let mut used = |text: &mut Cursor<'_>| {
            let size = text.size()?;
            capacity = capacity.or((text.parenthesised()? == b"100%").then_some(size));
            Some(size)
        };
        let (before, after) = (used(text)?, used(text.expect("->")?)?);
        Occupancy::new(before, after, capacity)
    })
}
