//! TLAB statistics: a line for each thread, if asked for, and then the totals.

use std::mem;

use pausetrail_model::{EvidenceKind, Share, TlabThread, TlabTotals, TlabUsage};

use super::{Log, Message};
use crate::cursor::Cursor;
use crate::dialect::Claim;
use crate::record::{Record, Sink};

impl Log {
    pub(super) fn read_tlab(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        /// More threads than a JVM runs, so that lines without totals cannot fill the memory.
        const MOST_THREADS: usize = 100_000;
        let mut text = message.after("TLAB")?;
        if text.eat(": gc thread") {
            let Some(thread) = thread(text) else { return Some(Claim::Unknown) };
            if self.tlab_threads.len() < MOST_THREADS {
                self.tlab_threads.push(thread);
            }
            return Some(Claim::Understood);
        }
        if !text.eat(" totals:") {
            return text.eat(": fill thread").then_some(Claim::Understood);
        }
        let threads = field(text, "thrds:").and_then(|mut value| value.int());
        let Some((threads, usage)) = threads.zip(usage(text, "waste:")) else {
            return Some(Claim::Unknown);
        };
        let totals = TlabTotals {
            at: Default::default(),
            gc_id: message.gc_id,
            threads,
            usage,
            per_thread: mem::take(&mut self.tlab_threads),
            place: message.place,
        };
        self.emit(EvidenceKind::GcLog, message.stamp(), Record::Tlab(totals), sink)
    }
}

fn field<'a>(text: Cursor<'a>, key: &str) -> Option<Cursor<'a>> {
    Cursor::after(text.rest(), key).map(|mut value| *value.skip_spaces())
}

fn thread(text: Cursor<'_>) -> Option<TlabThread> {
    Some(TlabThread {
        id: field(text, "[id:")?.integer()?,
        desired_size: field(text, "desired_size:")?.size()?,
        usage: usage(text, " waste ")?,
    })
}

fn usage(text: Cursor<'_>, waste_key: &str) -> Option<TlabUsage> {
    let fast = field(text, " fast:").and_then(|mut value| value.size());
    Some(TlabUsage {
        refills: field(text, "refills:")?.integer()?,
        slow_allocations: field(text, "slow allocs:")?.integer()?,
        waste: Share(field(text, waste_key)?.decimal()? / 100.0),
        gc_waste: field(text, " gc:")?.size()?,
        refill_waste: field(text, " slow:")?.size()? + fast.unwrap_or_default(),
    })
}
