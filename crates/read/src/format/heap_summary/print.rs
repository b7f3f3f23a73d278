//! The heap as the JVM prints it: for `GC.heap_info`, after a thread dump, and in a crash report.

use pausetrail_model::{Bytes, Collector, HeapUse, SpaceSize};

use crate::cursor::Cursor;

#[derive(Clone, Copy, PartialEq)]
enum Space {
    Whole,
    Young,
    Old,
}

/// The first line of each space. JDK 25 renamed Serial's.
const SPACES: &[(&str, Space, Option<Collector>)] = &[
    ("garbage-first heap ", Space::Whole, Some(Collector::G1)),
    ("ZHeap ", Space::Whole, Some(Collector::Zgc)),
    ("PSYoungGen ", Space::Young, Some(Collector::Parallel)),
    ("ParOldGen ", Space::Old, Some(Collector::Parallel)),
    ("PSOldGen ", Space::Old, Some(Collector::Parallel)),
    ("par new generation ", Space::Young, None),
    ("def new generation ", Space::Young, None),
    ("DefNew ", Space::Young, Some(Collector::Serial)),
    ("concurrent mark-sweep generation ", Space::Old, Some(Collector::Cms)),
    ("tenured generation ", Space::Old, Some(Collector::Serial)),
    ("Tenured ", Space::Old, Some(Collector::Serial)),
];
const SHENANDOAH: &str = "Shenandoah Heap";

/// The lines within a print that add nothing that we use.
const DETAILS: &[&str] = &[
    "eden space ",
    "from space ",
    "to space ",
    "to   space ",
    "object space ",
    "the space ",
    "the  space ",
    "Metaspace ",
    "class space ",
    "PSPermGen ",
    "compacting perm gen ",
    "concurrent-mark-sweep perm gen ",
];

/// One print of the heap, so far.
#[derive(Default)]
pub(in crate::format) struct HeapPrint {
    whole: Option<SpaceSize>,
    young: Option<SpaceSize>,
    old: Option<SpaceSize>,
    young_regions: Option<Bytes>,
    pub collector: Option<Collector>,
}

impl HeapPrint {
    pub fn keywords() -> impl Iterator<Item = &'static str> {
        SPACES.iter().map(|(name, ..)| *name).chain([SHENANDOAH])
    }

    /// Whether the line is the first of a print.
    pub fn opens(text: &[u8]) -> bool {
        text == SHENANDOAH.as_bytes() || space(text).is_some_and(|it| it.0 != Space::Old)
    }

    /// Takes a line without its indent, and answers whether it belongs to a print.
    pub fn read(&mut self, text: &[u8]) -> bool {
        let mut line = Cursor::new(text);
        if let Some((space, collector, size)) = space(text) {
            self.collector = collector.or(self.collector);
            match space {
                Space::Whole => self.whole = Some(size),
                Space::Young => self.young = Some(size),
                Space::Old => self.old = Some(size),
            }
        } else if line.eat("region size ") {
            self.young_regions = line.skip_past(" young (").and_then(Cursor::size);
        } else if text == SHENANDOAH.as_bytes() {
            self.collector = Some(Collector::Shenandoah);
        } else if self.collector == Some(Collector::Shenandoah) && self.whole.is_none() {
            self.whole = shenandoah(text);
            return self.whole.is_some();
        } else {
            return line.eat_any(DETAILS);
        }
        true
    }

    pub fn heap_use(&self) -> Option<HeapUse> {
        match self.whole {
            Some(heap) => Some(HeapUse { heap, old: None, young: self.young_regions }),
            None => Some(super::of_generations(self.young?, self.old?)),
        }
    }
}

fn space(text: &[u8]) -> Option<(Space, Option<Collector>, SpaceSize)> {
    let &(_, space, collector) = SPACES.iter().find(|it| text.starts_with(it.0.as_bytes()))?;
    let after = |label| Cursor::after(text, label)?.size();
    let committed = ["committed ", "total ", ", capacity "].into_iter().find_map(after);
    let max = after("max capacity ").or_else(|| reserved(text));
    Some((space, collector, SpaceSize { used: after("used ")?, committed: Some(committed?), max }))
}

/// The distance from the first address to the last, in `[0x0fe00000, 0x0ff00000, 0x10000000)`.
fn reserved(text: &[u8]) -> Option<Bytes> {
    let range = std::str::from_utf8(Cursor::after(text, "[")?.until(")")?).ok()?;
    let address = |hex: &str| u64::from_str_radix(hex.trim().strip_prefix("0x")?, 16).ok();
    let (first, last) = (range.split(',').next()?, range.rsplit(',').next()?);
    address(last)?.checked_sub(address(first)?).filter(|&size| size > 0).map(Bytes)
}

/// `98304K max, 98304K soft max, 98304K committed, 41288K used`. Older releases say `total`.
fn shenandoah(text: &[u8]) -> Option<SpaceSize> {
    let figure = |label: &str| {
        text.split(|&byte| byte == b',').find_map(|part| {
            let mut part = Cursor::new(part.trim_ascii());
            part.size().filter(|_| part.skip_spaces().eat(label))
        })
    };
    let max = figure("max").or_else(|| figure("total"));
    Some(SpaceSize { used: figure("used")?, committed: figure("committed"), max })
}
