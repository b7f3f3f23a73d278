//! Ways to put a number on a fault.

use pausetrail_model::{Nanos, PauseKind};
use pausetrail_report::JvmReport;

/// What one run left behind.
pub struct Outcome {
    pub jvm: JvmReport,
    /// The JVM's own output, then its logs.
    pub text: String,
    pub has_started: bool,
}

pub struct Measure {
    pub name: &'static str,
    pub of: fn(&Outcome) -> f64,
}

impl Outcome {
    fn lines_with(&self, any_of: &[&str]) -> f64 {
        self.text.lines().filter(|line| any_of.iter().any(|it| line.contains(it))).count() as f64
    }

    /// A figure that the program printed.
    fn figure(&self, label: &str) -> f64 {
        let figure = self.text.lines().find_map(|line| line.strip_prefix(label)?.parse().ok());
        figure.unwrap_or(f64::NAN)
    }

    fn failed_evacuations(&self) -> f64 {
        self.lines_with(&["o-space exhausted", "(Evacuation Failure"])
    }
}

fn millis(time: Option<Nanos>) -> f64 {
    time.unwrap_or_default().millis()
}

macro_rules! measures {
    ($($constant:ident $name:literal $of:expr;)*) => {
        $(pub const $constant: Measure = Measure { name: $name, of: $of };)*
    };
}

measures! {
    ERRORS "OutOfMemoryErrors" |it| it.lines_with(&["java.lang.OutOfMemoryError"]);
    FAILED_STARTS "failed starts" |it| f64::from(!it.has_started);
    COLLECTIONS "pauses" |it| it.jvm.totals.pauses as f64;
    FULL_GCS "Full GCs" |it| it.jvm.totals.full_gcs as f64;
    FAILED_EVACUATIONS "failed evacuations" Outcome::failed_evacuations;
    FAILURES "failed evacuations and Full GCs" |it| it.failed_evacuations() + it.jvm.totals.full_gcs as f64;
    HUMONGOUS_PAUSES "lines of humongous allocation" |it| it.lines_with(&["G1 Humongous Allocation"]);
    METASPACE_COLLECTIONS "lines of the metadata threshold" |it| it.lines_with(&["Metadata GC Threshold"]);
    FULL_CODE_CACHES "full code caches" |it| it.lines_with(&["CodeCache is full", "Out of space in CodeCache"]);
    DROPPED_LINES "notices of dropped lines" |it| it.lines_with(&["messages dropped"]);
    SAFEPOINTS "safepoints" |it| it.jvm.totals.safepoints as f64;
    PROMOTED "MiB promoted" |it| {
        let metrics = &it.jvm.metrics;
        let seconds = metrics.observed.unwrap_or_default().secs();
        metrics.promotion_rate.map_or(f64::NAN, |rate| rate.0 as f64 * seconds / 1_048_576.0)
    };
    PAGE_FAULTS "page faults" |it| it.figure("page faults: ");
    PEAK_RESIDENT "KiB resident" |it| it.figure("peak resident: ");
    HEAP_IN_USE "bytes in use" |it| it.figure("heap in use: ");
    PAUSED_TIME "ms paused" |it| it.jvm.totals.total_pause.millis();
    STALLED_TIME "ms stalled" |it| millis(it.jvm.metrics.stalls.map(|it| it.total));
    LONGEST_PAUSE "ms in the longest pause" |it| millis(it.jvm.totals.max_pause);
    LONGEST_STOP "ms in the longest stop" |it| millis(it.jvm.metrics.stopped.and_then(|it| it.longest));
    LONGEST_WAIT "ms in the longest wait" |it| millis(it.jvm.totals.max_time_to_safepoint);
    LONGEST_REMARK "ms in the longest remark" |it| {
        let remarks = it.jvm.metrics.pauses_by_kind.iter().find(|it| it.kind == PauseKind::Remark);
        remarks.map_or(f64::NAN, |it| it.pauses.max.millis())
    };
}
