//! What a JVM says about itself as it starts.

use pausetrail_model::{Collector, EvidenceKind, JdkRange, Place};

use super::{Log, Message};
use crate::cursor::Cursor;
use crate::dialect::Claim;
use crate::format::settings::state_version;
use crate::record::Sink;

/// ZGC prints this and its settings before it says that it is in use.
pub(super) const ZGC_STARTS: &str = "Initializing The Z Garbage Collector";

pub(super) fn collector_named(text: &[u8]) -> Option<Collector> {
    Some(match text.strip_prefix(b"Using ")?.trim_ascii_end() {
        b"G1" => Collector::G1,
        b"Parallel" => Collector::Parallel,
        b"Serial" | b"Serial GC" => Collector::Serial,
        b"Concurrent Mark Sweep" => Collector::Cms,
        b"The Z Garbage Collector" => Collector::Zgc,
        b"Shenandoah" => Collector::Shenandoah,
        _ => return None,
    })
}

impl Log {
    pub(super) fn read_header(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let mut text = message.text;
        let named = collector_named(text.rest()).or(text.eat(ZGC_STARTS).then_some(Collector::Zgc));
        if let Some(collector) = named {
            self.start(message, sink);
            self.collector = Some(collector);
            self.native_image |= text.rest().ends_with(b" GC");
            let jvm = sink.jvm(EvidenceKind::GcLog);
            (jvm.collector, jvm.collector_stated) = (Some(collector), true);
            self.describe(jvm);
        } else if text.eat("Heap region size: ") {
            // JDK 11 prints this before it names the collector.
            let size = text.size()?;
            self.start(message, sink);
            self.region_size = Some(size);
        } else if message.decorators.tags.map_or(self.starting, |tags| tags == b"gc,init") {
            self.read_setting(text, message.place, sink)?;
        } else {
            return None;
        }
        Some(Claim::Understood)
    }

    fn start(&mut self, message: &Message<'_>, sink: &mut dyn Sink) {
        if !self.starting {
            self.end(sink);
            sink.jvm_started();
        }
        (self.starting, self.pid) = (true, message.decorators.pid());
        self.untagged |= message.decorators.tags.is_none();
        self.pauses.bracketed = message.decorators.is_bracketed();
        self.infer_jdk(JdkRange::since(9));
    }

    fn read_setting(
        &mut self,
        mut text: Cursor<'_>,
        place: Place,
        sink: &mut dyn Sink,
    ) -> Option<()> {
        let key = text.until(": ")?;
        let jvm = sink.jvm(EvidenceKind::GcLog);
        match key {
            b"Version" => state_version(text.word(), jvm)?,
            b"CPUs" => jvm.cpus = text.skip_past("total, ")?.int(),
            b"Memory" => (jvm.machine_memory, jvm.memory_place) = (text.size(), Some(place)),
            b"Heap Max Capacity" | b"Max Capacity" => jvm.max_heap = text.size(),
            b"Parallel Workers" | b"GC threads" => {}
            b"Heap Region Size" if self.collector != Some(Collector::Shenandoah) => {
                self.region_size = text.size()
            }
            b"Mode" => self.generational |= text.eat("Generational"),
            b"GC Workers for Old Generation" => self.generational = true,
            _ => return None,
        }
        self.describe(jvm);
        Some(())
    }
}
