//! The output of `jmap -heap` and `jhsdb jmap --heap`.

use pausetrail_model::{Bytes, Collector, HeapUse, Jvm, SpaceSize};

use crate::cursor::Cursor;
use crate::format::settings::{jdk_of_hotspot, state_version};

/// The lines with which a paste of it may begin.
pub(super) const OPENINGS: [&str; 3] =
    ["Attaching to process ID ", "Heap Configuration:", "Heap Usage:"];

#[derive(Clone, Copy)]
enum Pool {
    Whole,
    Eden,
    /// The survivor space that holds objects.
    Survivor,
    Old,
    Other,
}

const HEADINGS: &[(&str, Pool, Option<Collector>)] = &[
    ("G1 Heap:", Pool::Whole, Some(Collector::G1)),
    ("Shenandoah Heap:", Pool::Whole, Some(Collector::Shenandoah)),
    ("Eden Space:", Pool::Eden, None),
    ("From Space:", Pool::Survivor, None),
    ("Survivor Space:", Pool::Survivor, None),
    ("PS Old Generation", Pool::Old, Some(Collector::Parallel)),
    ("concurrent mark-sweep generation:", Pool::Old, Some(Collector::Cms)),
    ("tenured generation:", Pool::Old, Some(Collector::Serial)),
];

#[derive(Default)]
pub(super) struct Jmap {
    pub jvm: Jvm,
    max_young: Option<Bytes>,
    pools: [Option<SpaceSize>; 5],
    current: Option<Pool>,
    capacity: Option<Bytes>,
}

impl Jmap {
    /// Takes a line without its indent, and answers whether it is jmap's.
    pub fn read(&mut self, text: &[u8]) -> bool {
        const OTHER_LINES: [&str; 4] =
            ["Debugger attached", "using ", "Server compiler", "Client comp"];
        const ENDINGS: [&[u8]; 5] = [b"% used", b"thread(s)", b" GC", b" bytes.", b"Generation"];
        let mut line = Cursor::new(text);
        if let Some(&(_, pool, collector)) = HEADINGS.iter().find(|it| line.starts_with(it.0)) {
            self.current = Some(pool);
            self.jvm.collector = collector.or(self.jvm.collector);
        } else if line.eat(OPENINGS[0]) {
            self.jvm.pid = line.int();
        } else if line.eat("JVM version is ") {
            match jdk_of_hotspot(line.rest()) {
                Some(jdk) => self.jvm.jdk = jdk,
                None => _ = state_version(line.rest(), &mut self.jvm),
            }
        } else if text.ends_with(b":") || ENDINGS.iter().any(|end| text.ends_with(end)) {
            self.current = Some(Pool::Other);
        } else if let Some(key) = line.until("=") {
            return self.field(key.trim_ascii(), line.skip_spaces().integer().map(Bytes));
        } else {
            return line.eat_any(&OTHER_LINES);
        }
        true
    }

    /// Whether the first line of a reading would begin another one.
    pub fn has_usage(&self) -> bool {
        self.pools.iter().any(Option::is_some)
    }

    pub fn heap_use(&self) -> Option<HeapUse> {
        let [whole, eden, survivor, old, _] = self.pools;
        let spaces = || eden.into_iter().chain(survivor);
        let young = eden.map(|_| spaces().map(|space| space.used).sum());
        let max = self.jvm.max_heap;
        if let Some(whole) = whole {
            // G1 and Shenandoah give their maximum as the capacity.
            let heap = SpaceSize { used: whole.used, committed: None, max: whole.committed };
            return Some(HeapUse { heap, old: None, young });
        }
        let committed = spaces().map(|space| space.committed).sum();
        let young = SpaceSize { used: young?, committed, max: self.max_young };
        let max_old = max.zip(self.max_young).map(|(heap, young)| heap - young);
        Some(super::of_generations(young, SpaceSize { max: max_old, ..old? }))
    }

    fn field(&mut self, key: &[u8], value: Option<Bytes>) -> bool {
        match key {
            b"MaxHeapSize" => self.jvm.max_heap = value,
            // Unset, it is printed as an absurd size.
            b"MaxNewSize" => self.max_young = value.filter(|&it| Some(it) < self.jvm.max_heap),
            b"capacity" => self.capacity = value,
            b"used" => {
                if let Some((pool, used)) = self.current.zip(value) {
                    let committed = self.capacity.take();
                    self.pools[pool as usize] = Some(SpaceSize { used, committed, max: None });
                }
            }
            _ => {}
        }
        value.is_some()
    }
}
