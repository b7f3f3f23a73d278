//! Gathers the events that share a `safepointId`, and makes safepoints of them.

use std::collections::BTreeMap;

use pausetrail_model::{Name, Nanos, Place, Safepoint, WallTime};

use super::Timed;
use super::event::{Event, StopPart};
use super::names::Names;
use crate::record::Record;

#[derive(Default)]
pub(super) struct Stops(BTreeMap<u64, Stop>);

/// Any part may be missing: each event has a threshold and a switch of its own.
#[derive(Default)]
struct Stop {
    start: Option<WallTime>,
    /// The wait for threads, and until JDK 21 some housekeeping.
    begin: Option<Nanos>,
    synchronisation: Option<Nanos>,
    /// The longest of the operations that it ran, which are nested or few.
    operation: Option<(Nanos, Option<Name>)>,
    end: Nanos,
    running_threads: Option<u32>,
    place: Place,
}

impl Stops {
    pub fn take(&mut self, part: StopPart, event: &dyn Event, names: &mut Names) {
        let Some(duration) = event.length("duration") else { return };
        if part == StopPart::Operation && event.text("safepoint").as_deref() == Some("false") {
            return;
        }
        let key = event.number(&["safepointId"]).unwrap_or(u64::MAX - self.0.len() as u64);
        let stop = self.0.entry(key).or_insert(Stop { place: event.place(), ..Stop::default() });
        stop.start = stop.start.into_iter().chain(event.start()).min();
        match part {
            StopPart::Begin => stop.begin = Some(duration),
            StopPart::Synchronisation => {
                stop.synchronisation = Some(duration);
                let running = event.number(&["initialThreadCount"]);
                stop.running_threads = running.and_then(|count| u32::try_from(count).ok());
            }
            StopPart::Operation => {
                let name = event.text("operation").map(|name| names.shared(&name));
                stop.operation = stop.operation.take().max(Some((duration, name)));
            }
            StopPart::End => stop.end = duration,
        }
    }

    /// The starts and ends of the waits of `least` or longer, in order.
    pub fn slow_waits(&self, least: Nanos) -> Vec<(WallTime, WallTime)> {
        let wait = |stop: &Stop| {
            let waiting = stop.waiting().filter(|&waiting| waiting >= least)?;
            Some((stop.start?, stop.start? + waiting))
        };
        self.0.values().filter_map(wait).collect()
    }

    pub fn finish(self, records: &mut Vec<Timed>) {
        for stop in self.0.into_values() {
            let waiting = stop.waiting();
            if waiting.is_none() && stop.operation.is_none() {
                continue;
            }
            let (working, operation) = stop.operation.unwrap_or_default();
            let total = stop.begin.max(waiting).unwrap_or_default() + working + stop.end;
            let safepoint = Safepoint {
                waiting,
                operation,
                running_threads: stop.running_threads,
                ..Safepoint::new(total, stop.place)
            };
            records.push((stop.start, Record::Safepoint(safepoint)));
        }
    }
}

impl Stop {
    fn waiting(&self) -> Option<Nanos> {
        self.synchronisation.or(self.begin)
    }
}
