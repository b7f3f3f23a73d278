//! Native Memory Tracking: `summary`, `summary.diff`, and the head of `detail`.

use pausetrail_model::{Bytes, Jvm, Place, Tracked, TrackedMemory};

use crate::cursor::{self, Cursor, contains, find};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Sink, Stamp};

const TITLE: &str = "Native Memory Tracking:";
const TOTAL: &str = "Total: reserved=";
const CATEGORY: &str = "(reserved=";
/// How the lines under a category, and under the total, begin.
const DETAILS: [&str; 4] = ["(", "malloc: ", "malloc=", "mmap: "];
const MOST_CATEGORIES: usize = 100;

#[derive(Default)]
pub(crate) struct Tracking {
    open: Option<Summary>,
}

#[derive(Default)]
struct Summary {
    memory: TrackedMemory,
    place: Place,
    taken: Stamp,
    counts_classes: bool,
    /// JDK 11 began to split the count of classes.
    splits_classes: bool,
}

impl Dialect for Tracking {
    fn keywords() -> Vec<&'static str> {
        vec![TITLE, TOTAL, CATEGORY]
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        let title = find(raw, TITLE).filter(|&at| {
            let after = &raw[at + TITLE.len()..];
            after.is_empty() || contains(after, TOTAL)
        });
        title.or_else(|| find(raw, TOTAL)).or_else(|| Some(category_name(raw)?.0))
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let mut text = Cursor::new(line.text);
        let mut claim = Claim::NotMine;
        if text.skip_spaces().eat(TITLE) {
            self.start(line, sink);
            claim = Claim::Understood;
        } else if self.open.is_some() && { text }.eat_any(&DETAILS) {
            claim = Claim::Understood;
        } else if Self::locate(line.text).is_none() {
            return claim;
        }
        if let Some(open) = &mut self.open {
            open.note_details(line.text);
        }
        if let Some(at) = find(text.rest(), TOTAL) {
            text.take(at + "Total: ".len());
            claim = self.take(None, &mut text, line, sink);
        }
        // A line holds several categories if the text was flattened.
        while let Some((_, name)) = category_name(text.rest()) {
            text.take(find(text.rest(), CATEGORY).map_or(usize::MAX, |at| at + 1));
            claim = claim.and(self.take(Some(name), &mut text, line, sink));
        }
        claim
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        let Some(open) = self.open.take() else { return };
        let Summary { mut memory, place, taken, .. } = open;
        let has_newer = memory.categories.iter().any(|it| matches!(&*it.0, "Other" | "Metaspace"));
        memory.is_before_11 = open.counts_classes && !open.splits_classes && !has_newer;
        if memory.total.is_some() || !memory.categories.is_empty() {
            sink.snapshot(taken, place, Jvm::default(), memory.into());
        }
    }
}

impl Tracking {
    fn start(&mut self, line: &Line<'_>, sink: &mut dyn Sink) {
        self.finish(sink);
        self.open = Some(Summary { place: line.place, taken: *line.shipped, ..Summary::default() });
    }

    /// Takes the sizes of a category or, without a name, of the total.
    fn take(
        &mut self,
        name: Option<&str>,
        text: &mut Cursor<'_>,
        line: &Line<'_>,
        sink: &mut dyn Sink,
    ) -> Claim {
        let Some((sizes, unit)) = sizes(text) else { return Claim::Unknown };
        // Where `grep` left out the title, a summary ends when its lines come round again.
        let goes_on = |Summary { memory, .. }: &Summary| match name {
            Some(name) => memory.categories.iter().all(|(known, _)| **known != *name),
            None => memory.total.is_none() && memory.categories.is_empty(),
        };
        if !self.open.as_ref().is_some_and(goes_on) {
            self.start(line, sink);
        }
        if let Some(Summary { memory, .. }) = &mut self.open {
            memory.is_diff |= sizes.now != sizes.at_baseline;
            memory.unit = memory.unit.max(unit);
            match name {
                Some(_) if memory.categories.len() == MOST_CATEGORIES => return Claim::Unknown,
                Some(name) => memory.categories.push((cursor::name(name.as_bytes()), sizes)),
                None => memory.total = Some(sizes),
            }
        }
        Claim::Understood
    }
}

impl Summary {
    fn note_details(&mut self, text: &[u8]) {
        self.counts_classes |= contains(text, "(classes #");
        self.splits_classes |= contains(text, "instance classes #");
        let threads =
            Cursor::after(text, "(thread #").or_else(|| Cursor::after(text, "(threads #"));
        self.memory.threads = threads.and_then(|mut count| count.integer()).or(self.memory.threads);
    }
}

/// The start and the name of the first `-   Java Heap (reserved=`. The dash may have been lost.
fn category_name(raw: &[u8]) -> Option<(usize, &str)> {
    let before = &raw[..find(raw, CATEGORY)?];
    let in_name = |byte: &&u8| byte.is_ascii_alphabetic() || **byte == b' ';
    let start = before.len() - before.iter().rev().take_while(in_name).count();
    let name = str::from_utf8(&before[start..]).ok()?.trim();
    let has_dash = before[..start].ends_with(b"-");
    name.starts_with(char::is_uppercase).then_some((start - usize::from(has_dash), name))
}

/// `reserved=53MB +2MB, committed=53MB +2MB`, and the unit of it.
fn sizes(text: &mut Cursor<'_>) -> Option<(Tracked, Bytes)> {
    let (_, unit) = amount(text.expect("reserved=")?)?;
    // A line that is cut in the middle of the figure has lost its unit.
    let (now, _) = amount(text.skip_past("committed=")?).filter(|it| it.1 == unit)?;
    let at_baseline = match text.skip_spaces().rest() {
        [b'+', b'0'..=b'9', ..] => now - amount(text.expect("+")?)?.0,
        [b'-', b'0'..=b'9', ..] => now + amount(text.expect("-")?)?.0,
        _ => now,
    };
    Some((Tracked { now, at_baseline }, unit))
}

/// A size and its unit. Crash files give plain bytes.
fn amount(text: &mut Cursor<'_>) -> Option<(Bytes, Bytes)> {
    let number = text.integer()?;
    let units = [("KB", 1 << 10), ("MB", 1 << 20), ("GB", 1 << 30), ("B", 1), ("", 1)];
    let (_, unit) = units.into_iter().find(|(name, _)| text.eat(name))?;
    Some((Bytes(number.checked_mul(unit)?), Bytes(unit)))
}
