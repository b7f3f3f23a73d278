//! Why a view has nothing to show. "Not recorded" and "did not happen" are different answers.

use pausetrail_model::{JdkRange, Layer};
use pausetrail_report::{EmptyReason, EmptyReasons, JvmReport, Timeline};

/// The flags that record something, before unified logging and with it.
struct Logging {
    legacy: &'static str,
    unified: &'static str,
}

const GC: Logging = Logging {
    legacy: "-Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps",
    unified: "'-Xlog:gc*:file=gc.log:time,uptime,level,tags'",
};
const SAFEPOINTS: Logging =
    Logging { legacy: "-XX:+PrintGCApplicationStoppedTime", unified: "-Xlog:safepoint" };
const TLABS: Logging = Logging { legacy: "-XX:+PrintTLAB", unified: "-Xlog:gc+tlab=debug" };

pub(crate) fn reasons(jvm: &JvmReport) -> EmptyReasons {
    let collections = jvm.metrics.pauses.is_some() || jvm.metrics.cycles.is_some();
    let safepoints_logged = jvm.layers.contains(&Layer::SafepointLog);
    let none = |reason: &str| EmptyReason { reason: reason.to_owned(), flags: None };
    let missing = |what: &str, logging: &Logging| {
        let within = if jvm.window.is_some() { "this window" } else { "the input" };
        let flags = (!jvm.setup.native_image).then(|| logging.flags(jvm.setup.jdk).to_owned());
        EmptyReason { reason: format!("No {what} recorded in {within}."), flags }
    };
    let no_collections = || missing("single collections are", &GC);
    EmptyReasons {
        causes: jvm.causes.is_empty().then(no_collections),
        chains: jvm.chains.is_empty().then(|| match collections {
            true => none("No collection escalated, and none was requested."),
            false => no_collections(),
        }),
        tlab: jvm.tlab.is_none().then(|| missing("TLAB statistics are", &TLABS)),
        ooms: jvm.ooms.is_empty().then(|| EmptyReason {
            reason: "No OutOfMemoryError is in view. A GC log does not record one: if there was \
                     one, add the application's output. This flag keeps a heap dump of the next."
                .to_owned(),
            flags: Some("-XX:+HeapDumpOnOutOfMemoryError".to_owned()),
        }),
        safepoints: jvm.safepoints.is_none().then(|| match safepoints_logged {
            true if jvm.window.is_some() => none("No safepoint falls in this window."),
            _ => missing("safepoint times are", &SAFEPOINTS),
        }),
        timeline: is_blank(&jvm.timeline).then(no_collections),
    }
}

impl Logging {
    fn flags(&self, jdk: JdkRange) -> &'static str {
        if jdk.surely_at_most(8) { self.legacy } else { self.unified }
    }
}

fn is_blank(timeline: &Timeline) -> bool {
    let Timeline { pauses, heap_after, time_to_safepoint, stalls, cycles, .. } = timeline;
    pauses.is_empty()
        && heap_after.is_empty()
        && time_to_safepoint.is_empty()
        && stalls.is_empty()
        && cycles.is_empty()
}
