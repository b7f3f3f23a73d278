//! The series of a scrape that measure the process and its memory pools.

use std::collections::BTreeMap;

use pausetrail_model::{Gauge, MemoryReading, Name};

/// One series. Those of a gauge and a metric add up, and two exporters may both give the gauge.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MemorySeries {
    gauge: Gauge,
    metric: Name,
    pool: Name,
}

impl MemorySeries {
    pub fn of(metric: &str, area: Option<&str>, pool: &Name) -> Option<Self> {
        let gauge = match metric.replace("_pool", "").as_str() {
            "process_resident_memory_bytes" | "process_memory_rss_bytes" => Gauge::Resident,
            "jvm_threads_live_threads" | "jvm_threads_current" => Gauge::Threads,
            "jvm_buffer_memory_used_bytes" | "jvm_buffer_used_bytes" if &**pool == "direct" => {
                Gauge::DirectBuffers
            }
            "jvm_memory_committed_bytes" | "jvm_memory_bytes_committed" => match &**pool {
                _ if area == Some("heap") => Gauge::HeapCommitted,
                // It includes the compressed class space.
                "Metaspace" => Gauge::Metaspace,
                pool if pool.starts_with("Code") => Gauge::CodeCache,
                _ => return None,
            },
            _ => return None,
        };
        Some(Self { gauge, metric: metric.into(), pool: pool.clone() })
    }
}

pub(super) fn reading<'a>(values: impl Iterator<Item = (&'a MemorySeries, f64)>) -> MemoryReading {
    let mut sums = BTreeMap::<(Gauge, &str), f64>::new();
    for (series, value) in values {
        *sums.entry((series.gauge, &series.metric)).or_default() += value;
    }
    let mut reading = MemoryReading::default();
    sums.into_iter().for_each(|((gauge, _), sum)| reading.set(gauge, sum as u64));
    reading
}
