//! Single lines that mark a pause, report a stall or signal a failure.

use pausetrail_model::{
    Bytes, Collector, EvidenceKind, JdkRange, Marks, Name, Signal, SignalKind, Stall, StallKind,
};

use super::{Log, Message, millis};
use crate::cursor::{Cursor, contains};
use crate::dialect::Claim;
use crate::record::{Record, Sink};

impl Log {
    pub(super) fn read_notice(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        if let Some(marks) = stated_marks(message.text) {
            match self.cycles.find(message.gc_id) {
                Some(open) if marks == Marks::CLEARS_SOFT_REFERENCES => {
                    open.cycle.clears_soft_references = true
                }
                // CMS may print these under the id of either the cycle or the pause.
                _ if message.text.starts_with("Concurrent mode") => self.mark_pause(None, marks),
                _ => self.mark_pause(message.gc_id, marks),
            }
            return Some(Claim::Understood);
        }
        self.read_stall(message, sink).or_else(|| {
            let (layer, kind) = self.signal(message.text)?;
            let signal = Signal { at: None, kind, place: message.place };
            self.emit(layer, message.stamp(), Record::Signal(signal), sink)
        })
    }

    fn read_stall(&mut self, message: &Message<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        let (kind, mut text) =
            (message.after("Allocation Stall ").map(|it| (StallKind::Allocation, it)))
                .or_else(|| Some((StallKind::Relocation, message.after("Relocation Stall ")?)))?;
        let thread = self.thread(&mut text)?;
        let duration = millis(&mut text)?;
        self.infer_collector(Collector::Zgc);
        self.infer_jdk(JdkRange::since(11));
        self.emit_stall(Stall::new(kind, duration, Some(thread), message.place), message, sink)
    }

    pub(super) fn emit_stall(
        &mut self,
        stall: Stall,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let start = message.stamp().earlier_by(stall.duration);
        self.emit(EvidenceKind::GcLog, start, Record::Stall(stall), sink)
    }

    fn thread(&mut self, text: &mut Cursor<'_>) -> Option<Name> {
        text.parenthesised().map(|name| self.names.get(name))
    }

    fn signal(&mut self, mut text: Cursor<'_>) -> Option<(EvidenceKind, SignalKind)> {
        const GC_LOCKER: &str = "Retried waiting for GCLocker too often";
        let kind = if text.eat("Out Of Memory ") {
            SignalKind::AllocationFailed { thread: Some(self.thread(&mut text)?) }
        } else if text.eat("GC Overhead Limit exceeded too often") {
            SignalKind::AllocationFailed { thread: None }
        } else if text.eat("Failed to start thread") {
            return Some((EvidenceKind::Errors, SignalKind::ThreadStartFailed));
        } else if text.starts_with("Code") && text.rest().ends_with(b"Compiler has been disabled.")
        {
            return Some((EvidenceKind::Errors, SignalKind::CodeCacheFull));
        } else if text.eat_any(&["Full after scavenge", "Skip scavenge"]) {
            promotion_check(text, true)?
        } else if text.eat_any(&["No full after scavenge", "Do scavenge"]) {
            promotion_check(text, false)?
        } else if let Some(count) =
            text.attempt(|it| it.integer().filter(|_| it.eat(" messages dropped")))
        {
            SignalKind::LinesDropped { count }
        } else if text.rest().ends_with(b" words") || text.starts_with(GC_LOCKER) {
            let thread = text.until(GC_LOCKER)?.strip_suffix(b": ");
            SignalKind::GcLockerGaveUp { thread: thread.map(|name| self.names.get(name)) }
        } else {
            return None;
        };
        Some((EvidenceKind::GcLog, kind))
    }
}

fn stated_marks(mut text: Cursor<'_>) -> Option<Marks> {
    Some(match text.rest() {
        b"To-space exhausted" => Marks::EVACUATION_FAILURE,
        b"Promotion failed" => Marks::PROMOTION_FAILURE,
        b"Concurrent mode failure" => Marks::CONCURRENT_MODE_FAILURE,
        b"Concurrent mode interrupted" => Marks::CONCURRENT_MODE_INTERRUPTED,
        _ if text.eat_any(&["Clearing All Soft", "Attempting maximally compacting"]) => {
            Marks::CLEARS_SOFT_REFERENCES
        }
        _ if text.eat("Attempting ") && contains(text.rest(), "clearing soft references") => {
            Marks::CLEARS_SOFT_REFERENCES
        }
        _ => return None,
    })
}

fn promotion_check(mut text: Cursor<'_>, chose_full: bool) -> Option<SignalKind> {
    let padded_average = Bytes(text.skip_past("padded_average_promoted ")?.integer()?);
    let free_old = Bytes(text.skip_past("free in old gen ")?.integer()?);
    Some(SignalKind::PromotionCheck { padded_average, free_old, chose_full })
}
