//! The lines between a pause's first and last: phases, generations, ages and CPU times.

use std::mem;

use pausetrail_model::{
    Bytes, Collector, CpuTimes, JdkRange, Marks, Nanos, Occupancy, Pause, PauseDetail, Phase,
};

use super::{Log, Message, millis};
use crate::cursor::Cursor;
use crate::dialect::Claim;
use crate::format::tenuring;
use crate::record::Sink;

/// What is known of a pause that has not ended yet.
#[derive(Default)]
pub(super) struct Draft {
    gc_id: Option<u32>,
    marks: Marks,
    detail: Option<Box<PauseDetail>>,
    phases: Vec<Phase>,
    /// Indexed by [`Region`].
    regions: [Option<Counts>; 5],
}

#[derive(Clone, Copy)]
enum Region {
    Eden,
    Survivor,
    Old,
    Archive,
    Humongous,
}

/// G1 counts regions where other collectors give sizes.
#[derive(Clone, Copy, Default)]
struct Counts {
    before: u32,
    after: u32,
    capacity: u32,
}

impl Draft {
    fn restart(&mut self, gc_id: Option<u32>) {
        self.phases.clear();
        *self = Self { gc_id, phases: mem::take(&mut self.phases), ..Self::default() };
    }

    pub fn time_in_phases(&self, gc_id: Option<u32>) -> Nanos {
        self.phases.iter().filter(|_| self.gc_id == gc_id).map(|phase| phase.duration).sum()
    }

    fn is_blank(&self) -> bool {
        self.gc_id.is_none()
            && self.detail.is_none()
            && self.marks.is_empty()
            && self.phases.is_empty()
            && self.regions.iter().all(Option::is_none)
    }

    fn detail(&mut self) -> &mut PauseDetail {
        self.detail.get_or_insert_default()
    }

    /// The region size that these counts imply. Regions are a power of two in size and mostly
    /// full, so it takes every count and more than a few regions.
    fn implied_region_size(&self, heap: Occupancy) -> Option<Bytes> {
        let [Some(_), Some(_), Some(_), _, Some(_)] = self.regions else { return None };
        let regions: u64 = self.regions.iter().flatten().map(|it| u64::from(it.before)).sum();
        let filled = heap.before().0.checked_div(regions)?;
        let size = filled.checked_next_power_of_two()?.max(Bytes::from_mib(1).0);
        (regions >= 8 && filled >= size / 5 * 3).then_some(Bytes(size))
    }

    fn convert_regions(&mut self, size: Bytes) {
        let sum = |counts: &[Option<Counts>]| {
            let total = |part: fn(&Counts) -> u32| {
                let regions: Option<u64> =
                    counts.iter().map(|it| it.as_ref().map(part).map(u64::from)).sum();
                regions.map(|regions| Bytes(regions.saturating_mul(size.0)))
            };
            Occupancy::new(total(|it| it.before)?, total(|it| it.after)?, total(|it| it.capacity))
        };
        let [eden, survivor, old, _, humongous] = self.regions;
        if old.or(eden).or(humongous).is_some() {
            let detail = self.detail();
            (detail.young, detail.survivor) = (sum(&[eden, survivor]), sum(&[survivor]));
            (detail.old, detail.humongous) = (sum(&[old]), sum(&[humongous]));
        }
    }
}

impl Log {
    /// The draft of the pause with this id. A new one displaces the older of the two.
    #[inline]
    fn draft(&mut self, gc_id: Option<u32>) -> &mut Draft {
        let [newer, older] = &mut self.pauses.drafts;
        if newer.gc_id != gc_id {
            if newer.gc_id.is_some() || older.gc_id == gc_id {
                mem::swap(newer, older);
            }
            if newer.gc_id != gc_id {
                newer.restart(gc_id);
            }
        }
        newer
    }

    pub(super) fn begin_pause(&mut self, gc_id: Option<u32>) {
        self.draft(gc_id).phases.clear();
    }

    pub(super) fn mark_pause(&mut self, gc_id: Option<u32>, marks: Marks) {
        match (gc_id, &mut self.pauses.held) {
            // Lines of one millisecond may have changed places.
            (Some(_), Some((_, ended)))
                if ended.gc_id == gc_id && !ended.kind.is_part_of_cycle() =>
            {
                ended.marks |= marks
            }
            (Some(_), _) => self.draft(gc_id).marks |= marks,
            (None, _) => self.pauses.pending |= marks,
        }
    }

    pub(super) fn complete_from_draft(&mut self, pause: &mut Pause) {
        pause.marks |= mem::take(&mut self.pauses.pending);
        // The shortest logs have no line about a pause but its last.
        if self.pauses.drafts.iter().all(Draft::is_blank) {
            return;
        }
        if self.region_size.is_none() {
            self.region_size =
                pause.heap.and_then(|it| self.draft(pause.gc_id).implied_region_size(it));
        }
        let region_size = self.region_size;
        let draft = self.draft(pause.gc_id);
        if let Some(size) = region_size {
            draft.convert_regions(size);
        }
        if !draft.phases.is_empty() {
            draft.detail().phases = draft.phases.drain(..).collect();
        }
        pause.marks |= draft.marks;
        pause.detail = draft.detail.take();
        draft.restart(None);
    }

    #[inline]
    pub(super) fn read_detail(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let (mut text, id) = (message.text, message.gc_id);
        match text.peek()? {
            b'E' if text.eat("Eden regions: ") => self.read_regions(id, Region::Eden, text),
            b'S' if text.eat("Survivor regions: ") => self.read_regions(id, Region::Survivor, text),
            b'O' if text.eat("Old regions: ") => self.read_regions(id, Region::Old, text),
            b'A' if text.eat("Archive regions: ") => self.read_regions(id, Region::Archive, text),
            b'H' if text.eat("Humongous regions: ") => {
                self.read_regions(id, Region::Humongous, text)
            }
            b'M' if text.eat("Metaspace: ") => {
                self.draft(id).detail().metaspace = Some(text.occupancy()?);
                Some(())
            }
            b'U' if text.eat("User=") => self.read_cpu(id, text),
            b'U' => text.eat("Using ").then_some(()),
            b'D' if text.eat(tenuring::HEADING) => {
                tenuring::heading(text).map(|table| self.draft(id).detail().tenuring = Some(table))
            }
            b'-' if text.eat(tenuring::ROW) => {
                tenuring::row(text, self.draft(id).detail().tenuring.as_deref_mut())
            }
            _ => self.read_phase(message).or_else(|| self.read_generation(message, sink)),
        }
        .map(|()| Claim::Understood)
    }

    #[inline]
    fn read_regions(
        &mut self,
        gc_id: Option<u32>,
        region: Region,
        mut text: Cursor<'_>,
    ) -> Option<()> {
        let (before, after) = (text.int()?, text.expect("->")?.int()?);
        let capacity = text.expect("(").and_then(Cursor::int).unwrap_or(0);
        self.draft(gc_id).regions[region as usize] = Some(Counts { before, after, capacity });
        self.infer_collector(Collector::G1);
        Some(())
    }

    fn read_cpu(&mut self, gc_id: Option<u32>, mut text: Cursor<'_>) -> Option<()> {
        let user = text.duration()?;
        let sys = text.expect(" Sys=")?.duration()?;
        let real = text.expect(" Real=")?.duration()?;
        // CMS also times its concurrent phases, under the id of the pause before them.
        if let Some((_, pause)) = &mut self.pauses.held
            && pause.gc_id == gc_id
        {
            pause.detail_mut().cpu.get_or_insert(CpuTimes { user, sys, real });
        }
        Some(())
    }

    #[inline]
    fn read_phase(&mut self, message: &Message<'_>) -> Option<()> {
        let mut text = message.text;
        let name = match message.indent {
            // Whatever joined the lines of a paste may have squeezed the indent out.
            0..=2 => text.take(top_level_phase(text)?),
            _ => return None,
        };
        text.eat(":");
        // G1 works `Other` out as a difference, which rounding can take just below zero.
        let is_negative = text.skip_spaces().eat("-");
        if let Some(duration) = millis(&mut text) {
            let duration = if is_negative { Nanos::ZERO } else { duration };
            if name == b"Merge Heap Roots" {
                self.infer_jdk(JdkRange::since(14));
            }
            let name = self.names.get(name);
            self.draft(message.gc_id).phases.push(Phase { name, duration });
            return Some(());
        }
        text.is_empty().then_some(())
    }

    fn read_generation(&mut self, message: &Message<'_>, sink: &mut dyn Sink) -> Option<()> {
        let mut text = message.text;
        let (is_young, collector) = match text.take_while(|byte| byte.is_ascii_alphabetic()) {
            b"PSYoungGen" => (true, Collector::Parallel),
            b"ParOldGen" | b"PSOldGen" => (false, Collector::Parallel),
            b"DefNew" => (true, Collector::Serial),
            b"Tenured" => (false, Collector::Serial),
            b"ParNew" => (true, Collector::Cms),
            b"CMS" => (false, Collector::Cms),
            b"Old" => return self.swept(message, text.expect(": ")?.occupancy()?, sink),
            _ => return None,
        };
        let space = text.expect(": ")?.occupancy()?;
        self.infer_collector(collector);
        let detail = self.draft(message.gc_id).detail();
        if is_young {
            detail.young = Some(space);
            detail.survivor = text.skip_past("From: ").and_then(Cursor::occupancy);
        } else {
            detail.old = Some(space);
        }
        Some(())
    }
}

/// The length of the name of the top-level phase that `text` starts with.
#[inline]
fn top_level_phase(text: Cursor<'_>) -> Option<usize> {
    let mut rest = text;
    let is_phase = match text.peek()? {
        b'P' if rest.eat("Phase ") => {
            rest.integer()?;
            let words = rest.rest().windows(2);
            rest.take(words.take_while(|pair| !matches!(pair, [b' ', b'0'..=b'9'])).count());
            rest.take(usize::from(rest.rest().len() == 1));
            true
        }
        b'P' => {
            rest.eat("Pre Evacuate Collection Set")
                || rest.eat("Post Evacuate Collection Set")
                || rest.eat("Post Compact")
        }
        b'E' => rest.eat("Evacuate Collection Set") || rest.eat("Evacuate Optional Collection Set"),
        b'M' => {
            rest.eat("Merge Heap Roots")
                || rest.eat_any(&["Merge Optional Heap Roots", "Marking Phase"])
        }
        b'O' => rest.eat("Other"),
        b'A' => rest.eat_any(&["Adjust Roots", "Adjust Pointers"]),
        _ => rest.eat_any(&["Summary Phase", "Compaction Phase", "Forward"]),
    };
    is_phase.then_some(text.rest().len() - rest.rest().len())
}

#[cfg(test)]
mod tests {
    use crate::testing::{pause_micros, run};

    #[test]
    fn a_negative_phase_and_the_adaptive_policy_are_known_without_tags() {
        let run = run("[2.317s] GC(4) Pause Young (Allocation Failure)
[2.342s] GC(4)   Other: -0.0ms
[2.342s] GC(4) AdaptiveSizePolicy::update_averages:  survived: 2684  promoted: 2735  overflow: true
[2.342s] GC(4)     [eden_start .. eden_end): [0x0000000780000000 .. 0x00000007e0000000) 1610612736
[2.342s] GC(4) Pause Young (Allocation Failure) 2024M->749M(15374M) 25.000ms");
        assert_eq!(pause_micros(&run), [25_000]);
    }
}
