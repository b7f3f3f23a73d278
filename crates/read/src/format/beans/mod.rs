//! The GarbageCollectorMXBeans, as Prometheus text or Jolokia JSON.

pub(crate) mod jolokia;
mod memory;
mod prometheus;
mod scrapes;

use self::scrapes::Readings;
use crate::dialect::{Claim, Dialect, Line};
use crate::record::Sink;

#[derive(Default)]
pub(crate) struct Beans {
    readings: Readings,
}

impl Dialect for Beans {
    fn keywords() -> Vec<&'static str> {
        vec!["jvm_", "java_lang_", "process_", "java.lang:"]
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        prometheus::locate(raw).or_else(|| jolokia::locate(raw))
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        if prometheus::locate(line.text) == Some(0) {
            return prometheus::read(line, &mut self.readings);
        }
        if jolokia::locate(line.text) != Some(0) {
            return Claim::NotMine;
        }
        jolokia::take_responses(&mut { line.text }, line.place, &mut self.readings, sink)
            .map_or(Claim::Unknown, |()| Claim::Understood)
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        std::mem::take(&mut self.readings).finish(sink);
    }
}
