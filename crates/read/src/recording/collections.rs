//! Gathers the events that share a `gcId`, and makes pauses of them.

use std::collections::BTreeMap;

use pausetrail_model::{
    Bytes, Cause, Collector, CpuTimes, Jvm, Marks, Name, Nanos, Pause, PauseDetail, PauseKind,
    Phase, Place, StableSort, WallTime,
};

use super::event::{Event, GcPart};
use super::names::Names;
use super::{Timed, cycles, facts};
use crate::record::{Record, Sink, Sizes};

/// Events whose id was edited out are kept apart under keys from here on.
const FIRST_UNNUMBERED: u64 = 1 << 32;
/// CMS reports its failure as the Full GC takes over from the cycle.
const HANDOVER: Nanos = Nanos::from_millis(5);

#[derive(Default)]
pub(super) struct Collections(BTreeMap<u64, Collection>);

#[derive(Default)]
pub(super) struct Collection {
    /// `jdk.GarbageCollection`, which spans all of a concurrent cycle.
    pub whole: Option<Interval>,
    pub cause: Option<Cause>,
    pub paused: Option<Nanos>,
    pub longest: Option<Nanos>,
    pub pauses: Vec<Interval>,
    pub marks: Marks,
    pub heap: Sizes,
    pub metaspace: Sizes,
    young_event: Option<Interval>,
    kind: Option<PauseKind>,
    failed_at: Option<WallTime>,
    young: Sizes,
    survivor: Sizes,
    old: Sizes,
    cpu: Option<CpuTimes>,
    phases: Vec<Phase>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Interval {
    pub start: Option<WallTime>,
    pub duration: Option<Nanos>,
    pub name: Name,
    pub place: Place,
}

impl Sizes {
    fn note(&mut self, event: &dyn Event, used: Option<Bytes>, capacity: Option<Bytes>) {
        match event.text("when").as_deref() {
            Some("Before GC") => self.before = used,
            Some("After GC") => (self.after, self.capacity) = (used, capacity),
            _ => {}
        }
    }

    fn less(self, part: Self) -> Self {
        let less = |whole: Option<Bytes>, part: Option<Bytes>| Some(whole? - part?);
        let (before, after) = (less(self.before, part.before), less(self.after, part.after));
        Self { before, after, capacity: None }
    }
}

impl Collections {
    pub fn take(&mut self, part: GcPart, event: &dyn Event, names: &mut Names) {
        let key = event.number(&["gcId"]).unwrap_or(FIRST_UNNUMBERED + self.0.len() as u64);
        self.0.entry(key).or_default().take(part, event, names);
    }

    pub fn finish(mut self, jvm: &mut Jvm, records: &mut Vec<Timed>, sink: &mut dyn Sink) {
        if !jvm.collector_stated {
            let wholes = self.0.values().filter_map(|collection| collection.whole.as_ref());
            wholes.for_each(|whole| facts::note_collector(&whole.name, jvm));
        }
        if jvm.collector == Some(Collector::Cms) {
            self.spread_cms_failures();
        }
        let (mut estimated, mut unnamed) = (false, false);
        for (key, mut collection) in self.0 {
            let gc_id = u32::try_from(key).ok();
            // Dumps of one recording overlap, and may be joined with `cat`.
            collection.pauses.stable_sort_by_key(|pause| pause.start);
            collection
                .pauses
                .dedup_by(|a, b| a.start.is_some() && (a.start, &a.name) == (b.start, &b.name));
            if cycles::is_cycle(&collection) {
                estimated |= cycles::estimate_missing_pauses(&mut collection);
                cycles::push_records(&collection, gc_id, records);
            } else if let Some(pause) = collection.pause(gc_id) {
                unnamed |= collection.stated_kind().is_none();
                records.push(pause);
            }
        }
        if estimated {
            sink.problem(cycles::ESTIMATED.to_owned());
        }
        if unnamed {
            sink.problem(
                "Some pauses have no jdk.GarbageCollection event, so a Full GC cannot be told from \
                 a young one and all count as young. Add GarbageCollection to --events."
                    .to_owned(),
            );
        }
    }

    /// The failure carries the id of either the cycle or the Full GC, and concerns both.
    fn spread_cms_failures(&mut self) {
        let mut failures: Vec<WallTime> = self.0.values().filter_map(|it| it.failed_at).collect();
        failures.stable_sort();
        for collection in self.0.values_mut() {
            let Some(Interval { start: Some(start), duration, name, .. }) = &collection.whole
            else {
                continue;
            };
            let end = match &**name {
                "ConcurrentMarkSweep" => *start + duration.unwrap_or_default(),
                "SerialOld" => *start,
                _ => continue,
            };
            let next = failures.partition_point(|&at| at < *start - HANDOVER);
            if failures.get(next).is_some_and(|&at| at <= end + HANDOVER) {
                collection.marks |= Marks::CONCURRENT_MODE_FAILURE;
            }
        }
    }
}

impl Collection {
    fn take(&mut self, part: GcPart, event: &dyn Event, names: &mut Names) {
        let size = |path: &[&str]| event.size(path);
        let mut interval = || Interval {
            start: event.start(),
            duration: event.length("duration"),
            name: names.shared(&event.text("name").unwrap_or_default()),
            place: event.place(),
        };
        match part {
            GcPart::Collection => {
                self.whole = Some(interval());
                self.cause = event.text("cause").as_deref().and_then(Cause::stated);
                self.paused = event.length("sumOfPauses");
                self.longest = event.length("longestPause");
            }
            GcPart::Pause => self.pauses.push(interval()),
            GcPart::Phase => {
                let Interval { name, duration, .. } = interval();
                self.phases.extend(duration.map(|duration| Phase { name, duration }));
            }
            GcPart::Young => self.young_event = Some(interval()),
            GcPart::Old => self.kind = Some(PauseKind::Full),
            GcPart::G1Type => match event.text("type").as_deref() {
                Some("Mixed") => self.kind = Some(PauseKind::Mixed),
                Some("Concurrent Start" | "Initial Mark") => self.marks |= Marks::STARTS_MARKING,
                Some("Prepare Mixed") => self.marks |= Marks::PREPARES_MIXED,
                _ => {}
            },
            GcPart::Heap => {
                self.heap.note(event, size(&["heapUsed"]), size(&["heapSpace", "committedSize"]));
            }
            GcPart::G1Heap => self.note_young(event, &["edenUsedSize"], &["survivorUsedSize"]),
            GcPart::ParallelHeap => {
                self.note_young(event, &["edenSpace", "used"], &["fromSpace", "used"]);
                let old = |field| size(&["oldObjectSpace", field]);
                self.old.note(event, old("used"), old("size"));
            }
            GcPart::Metaspace => self.metaspace.note(event, size(&["metaspace", "used"]), None),
            GcPart::Cpu => self.cpu = cpu_times(event),
            GcPart::EvacuationFailed => self.marks |= Marks::EVACUATION_FAILURE,
            GcPart::PromotionFailed => self.marks |= Marks::PROMOTION_FAILURE,
            GcPart::ConcurrentModeFailure => {
                self.marks |= Marks::CONCURRENT_MODE_FAILURE;
                self.failed_at = event.start();
            }
        }
    }

    fn note_young(&mut self, event: &dyn Event, eden: &[&str], survivor: &[&str]) {
        let (eden, survivor) = (event.size(eden), event.size(survivor));
        self.young.note(event, eden.zip(survivor).map(|(eden, survivor)| eden + survivor), None);
        self.survivor.note(event, survivor, None);
    }

    pub fn name(&self) -> &str {
        self.whole.as_ref().map_or("", |whole| &whole.name)
    }

    fn stated_kind(&self) -> Option<PauseKind> {
        let young = match self.name() {
            "G1Full" | "SerialOld" | "ParallelOld" => return Some(PauseKind::Full),
            "G1New" | "DefNew" | "ParNew" | "ParallelScavenge" => true,
            _ => self.young_event.is_some(),
        };
        self.kind.or(young.then_some(PauseKind::Young))
    }

    /// The one pause of a collection that stops the application from start to end.
    fn pause(&self, gc_id: Option<u32>) -> Option<Timed> {
        let views = || self.whole.iter().chain(self.pauses.first()).chain(&self.young_event);
        let duration = self.paused.or_else(|| views().find_map(|view| view.duration))?;
        let kind = self.stated_kind().unwrap_or(PauseKind::Young);
        let pause = Pause {
            cause: self.cause.clone(),
            gc_id,
            heap: self.heap.occupancy(),
            marks: self.marks,
            detail: Some(self.detail(duration))
                .filter(|it| *it != PauseDetail::default())
                .map(Box::new),
            ..Pause::new(kind, duration, views().next()?.place)
        };
        Some((views().find_map(|view| view.start), Record::Pause(pause)))
    }

    fn detail(&self, duration: Nanos) -> PauseDetail {
        // Some collectors report nested phases at the top level.
        let add_up = self.phases.iter().map(|phase| phase.duration).sum::<Nanos>() <= duration;
        PauseDetail {
            young: self.young.occupancy(),
            survivor: self.survivor.occupancy(),
            old: self.old.occupancy().or(self.heap.less(self.young).occupancy()),
            metaspace: self.metaspace.occupancy(),
            cpu: self.cpu,
            phases: if add_up { self.phases.as_slice().into() } else { Box::default() },
            ..PauseDetail::default()
        }
    }
}

fn cpu_times(event: &dyn Event) -> Option<CpuTimes> {
    let [user, sys, real] = ["userTime", "systemTime", "realTime"].map(|field| event.length(field));
    Some(CpuTimes { user: user?, sys: sys?, real: real? })
}
