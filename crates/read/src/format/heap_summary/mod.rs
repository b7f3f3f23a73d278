//! One look at how full the heap is, from `jcmd GC.heap_info` or `jmap -heap`.

mod jmap;
mod print;

#[cfg(test)]
mod tests;

use pausetrail_model::{HeapUse, Place, SpaceSize};

use self::jmap::Jmap;
pub(super) use self::print::HeapPrint;
use crate::cursor;
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Sink, Stamp};

#[derive(Default)]
pub(super) struct HeapSummary {
    open: Option<Reading>,
}

#[derive(Default)]
struct Reading {
    taken: Stamp,
    place: Place,
    print: HeapPrint,
    jmap: Option<Jmap>,
    /// The last line was not its own. Behind a prefix, that is how jmap's blank lines look.
    is_interrupted: bool,
}

impl Dialect for HeapSummary {
    fn keywords() -> Vec<&'static str> {
        HeapPrint::keywords().chain(jmap::OPENINGS).collect()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        let found = |words| cursor::find(raw, words);
        let print =
            HeapPrint::keywords().filter_map(found).find(|&at| HeapPrint::opens(&raw[at..]));
        let is_jmap = |&at: &usize| opens_jmap(&raw[at..]);
        let at = print.or_else(|| jmap::OPENINGS.into_iter().filter_map(found).find(is_jmap))?;
        // After its decorators, a unified log prints the same lines.
        let bracket = raw[..at].trim_ascii_end().strip_suffix(b"]");
        let is_logged = bracket
            .and_then(|it| it.rsplit(|&byte| byte == b'[').next())
            .is_some_and(|it| !it.starts_with(b"pod/"));
        (!is_logged && !raw[..at].contains(&b'(')).then_some(at)
    }

    fn is_open(&self) -> bool {
        self.open.is_some()
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let text = line.text.trim_ascii();
        let is_first = match self.open.as_ref().map(|reading| &reading.jmap) {
            Some(Some(jmap)) if !jmap.has_usage() => false,
            _ => HeapPrint::opens(text) || opens_jmap(text),
        };
        if is_first {
            self.finish(sink);
            let jmap = opens_jmap(text).then(Jmap::default);
            let (taken, place) = (*line.shipped, line.place);
            self.open = Some(Reading { taken, place, jmap, ..Reading::default() });
        }
        let Some(Reading { print, jmap, is_interrupted, .. }) =
            self.open.as_mut().filter(|_| !text.is_empty())
        else {
            return Claim::NotMine;
        };
        if print.read(text) || jmap.as_mut().is_some_and(|jmap| jmap.read(text)) {
            *is_interrupted = false;
            return Claim::Understood;
        }
        if jmap.is_none() || std::mem::replace(is_interrupted, true) {
            self.finish(sink);
        }
        Claim::NotMine
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        let Some(Reading { taken, place, print, jmap, .. }) = self.open.take() else { return };
        let Some(heap_use) = print.heap_use().or_else(|| jmap.as_ref()?.heap_use()) else { return };
        let mut jvm = jmap.map(|jmap| jmap.jvm).unwrap_or_default();
        jvm.collector = jvm.collector.or(print.collector);
        jvm.max_heap = jvm.max_heap.or(heap_use.heap.max);
        sink.snapshot(taken, place, jvm, heap_use.into());
    }
}

fn opens_jmap(text: &[u8]) -> bool {
    let [attaching, headings @ ..] = jmap::OPENINGS;
    text.starts_with(attaching.as_bytes()) || headings.iter().any(|it| text == it.as_bytes())
}

fn of_generations(young: SpaceSize, old: SpaceSize) -> HeapUse {
    let heap = SpaceSize {
        used: young.used + old.used,
        committed: young.committed.zip(old.committed).map(|(young, old)| young + old),
        max: young.max.zip(old.max).map(|(young, old)| young + old),
    };
    HeapUse { heap, old: Some(old), young: Some(young.used) }
}
