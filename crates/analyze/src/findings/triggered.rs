//! Collections by their trigger, whether the collector answers it with a pause or with a cycle.

use pausetrail_model::{Cause, Collector, Cycle, Pause, PauseKind, StableSort};

use super::context::Context;
use super::impact::Occurrence;
use super::pauses::is_collection;

type ByCause<'a> = &'a dyn Fn(&Cause) -> bool;

pub(super) struct Triggered {
    /// One for each time that the trigger fired, as long as its longest pause and costing them all.
    pub occurrences: Vec<Occurrence>,
    pub full_gcs: u64,
    /// The collections that it started, which can be two for one occurrence, and all that were needed.
    pub collections: usize,
    pub all: usize,
}

impl Triggered {
    pub fn by(context: &Context, by_cause: ByCause) -> Self {
        Self::gather(context, &|pause| pause.cause.as_ref().is_some_and(by_cause), by_cause)
    }

    pub fn gather(context: &Context, by_pause: &dyn Fn(&Pause) -> bool, by_cause: ByCause) -> Self {
        let mut found = Self { occurrences: Vec::new(), full_gcs: 0, collections: 0, all: 0 };
        let mut previous: Option<&Pause> = None;
        for pause in context.pauses.iter().filter(|pause| is_collection(pause)) {
            found.all += 1;
            if by_pause(pause) {
                let continues = context.uses(Collector::Parallel)
                    && previous.is_some_and(|young| is_one_request(young, pause));
                found.add(pause, continues);
            }
            previous = Some(pause);
        }
        if context.uses(Collector::Zgc) || context.uses(Collector::Shenandoah) {
            let by_the_clock = |cause: &Cause| {
                matches!(cause, Cause::Warmup | Cause::Learning | Cause::Proactive | Cause::Timer)
            };
            let is = |cycle: &Cycle, test: ByCause| cycle.cause.as_ref().is_some_and(test);
            let others =
                context.cycles.iter().filter(|it| !is(it, by_cause) && !is(it, &by_the_clock));
            found.all += others.count();
            found.add_cycles(context, context.cycles.iter().filter(|cycle| is(cycle, by_cause)));
        }
        found
    }

    fn add(&mut self, pause: &Pause, continues: bool) {
        self.collections += 1;
        self.full_gcs += u64::from(pause.is_full());
        let young = self.occurrences.pop_if(|_| continues);
        let cost = pause.duration + young.map(|young| young.cost).unwrap_or_default();
        let longest = young.filter(|young| young.span.length() > pause.duration);
        self.occurrences.push(Occurrence { cost, ..longest.unwrap_or(pause.into()) });
    }

    /// A cycle costs only its pauses.
    pub fn add_cycles<'c>(&mut self, context: &Context, cycles: impl Iterator<Item = &'c Cycle>) {
        for cycle in cycles {
            let pauses = context.pauses_in(cycle.span()).iter();
            let own = pauses.filter(|pause| !is_collection(pause) && pause.gc_id == cycle.gc_id);
            let lengths = own.map(|pause| pause.duration);
            let longest = lengths.clone().max().unwrap_or_default();
            let first = Occurrence::lasting(cycle.start, longest, cycle.place);
            self.occurrences.push(Occurrence { cost: lengths.sum(), ..first });
            self.collections += 1;
            self.all += 1;
        }
        self.occurrences.stable_sort_by_key(|occurrence| occurrence.span.from);
    }
}

/// To JDK 21, Parallel answers one request with a young collection and then a Full GC.
fn is_one_request(young: &Pause, full: &Pause) -> bool {
    young.kind == PauseKind::Young && full.is_full() && young.cause == full.cause
}
