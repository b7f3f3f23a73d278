//! Collections by their trigger, whether the collector answers it with a pause or with a cycle.

use pausetrail_model::{Arrange, Cause, Collector, Cycle, Pause, PauseKind};

use super::case::Case;
use super::pauses::is_collection;
use super::toll::Hit;

type ByCause<'a> = &'a dyn Fn(&Cause) -> bool;

pub(super) struct Triggered {
    /// One for each time that the trigger fired, with all the stopped time that it caused.
    pub hits: Vec<Hit>,
    pub full_gcs: u64,
    /// The collections that it started, which can be two for one hit, and all that were needed.
    pub collections: usize,
    pub all: usize,
}

impl Triggered {
    pub fn by(case: &Case, by_cause: ByCause) -> Self {
        Self::gather(case, &|pause| pause.cause.as_ref().is_some_and(by_cause), by_cause)
    }

    pub fn gather(case: &Case, by_pause: &dyn Fn(&Pause) -> bool, by_cause: ByCause) -> Self {
        let mut found = Self { hits: Vec::new(), full_gcs: 0, collections: 0, all: 0 };
        let mut previous: Option<&Pause> = None;
        for pause in case.pauses.iter().filter(|pause| is_collection(pause)) {
            found.all += 1;
            if by_pause(pause) {
                let continues = case.uses(Collector::Parallel)
                    && previous.is_some_and(|young| is_one_request(young, pause));
                found.add(pause, continues);
            }
            previous = Some(pause);
        }
        if case.uses(Collector::Zgc) || case.uses(Collector::Shenandoah) {
            found.add_cycles(case, by_cause);
        }
        found
    }

    fn add(&mut self, pause: &Pause, continues: bool) {
        self.collections += 1;
        self.full_gcs += u64::from(pause.is_full());
        let young = self.hits.pop_if(|_| continues);
        let lost = pause.duration + young.map(|young| young.cost).unwrap_or_default();
        self.hits.push(Hit::lasting(
            young.map_or(pause.start, |it| it.span.from),
            lost,
            pause.place,
        ));
    }

    /// A cycle costs only its pauses.
    fn add_cycles(&mut self, case: &Case, by_cause: ByCause) {
        let wanted = |cycle: &&Cycle| cycle.cause.as_ref().is_some_and(by_cause);
        let by_the_clock = |cycle: &&Cycle| {
            matches!(
                cycle.cause,
                Some(Cause::Warmup | Cause::Learning | Cause::Proactive | Cause::Timer)
            )
        };
        self.all += case.cycles.iter().filter(|cycle| !by_the_clock(cycle)).count();
        for cycle in case.cycles.iter().filter(wanted) {
            let pauses = case.pauses_in(cycle.span()).iter();
            let own = pauses.filter(|pause| !is_collection(pause) && pause.gc_id == cycle.gc_id);
            let lost = own.map(|pause| pause.duration).sum();
            self.hits.push(Hit::lasting(cycle.start, lost, cycle.place));
            self.collections += 1;
        }
        self.hits.arrange_by_key(|hit| hit.span.from);
    }
}

/// To JDK 21, Parallel answers one request with a young collection and then a Full GC.
fn is_one_request(young: &Pause, full: &Pause) -> bool {
    young.kind == PauseKind::Young && full.is_full() && young.cause == full.cause
}
