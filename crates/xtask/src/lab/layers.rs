//! Experiments that set other evidence beside the log: counters, a recording and requests.

use anyhow::{Context, Result};
use pausetrail_model::EvidenceKind;
use pausetrail_report::{Agreement, RequestsConclusion, RequestsView};

use super::collections::SMALL_HEAP;
use super::{Lab, jvm_of};

pub fn cross_check(lab: &mut Lab) -> Result<()> {
    let run = lab.workshop.prepare("layers")?;
    let recording = "-XX:StartFlightRecording=filename=recording.jfr,dumponexit=true";
    let mut jvm = run.start(&format!("-XX:+UseG1GC {SMALL_HEAP} {recording} Observed"))?;
    let pid = jvm.id();
    jvm.while_still(|| {
        run.tool("jstat", &["-gc", "-t", &pid], "jstat-1.txt")?;
        // So that the counters of Full GCs have something to agree on.
        run.tool("jcmd", &[&pid, "GC.run"], "jcmd.txt")
    })?;
    jvm.while_still(|| run.tool("jstat", &["-gc", "-t", &pid], "jstat-2.txt"))?;
    jvm.finish()?;

    let log_alone = lab.analyse(&run, &["gc.log"])?;
    let files =
        ["gc.log", "jstat-1.txt", "jstat-2.txt", "beans-1.txt", "beans-2.txt", "recording.jfr"];
    let report = lab.analyse(&run, &files)?;
    lab.check_count("each pause counts once", report.totals.pauses, log_alone.totals.pauses);
    for layer in [EvidenceKind::Jstat, EvidenceKind::Beans, EvidenceKind::Jfr] {
        let rows = jvm_of(&report)?.evidence.cross_check.iter().filter(|row| row.layer == layer);
        let rows: Vec<_> = rows.collect();
        let agreements = [Agreement::Agrees, Agreement::AgreesButForEdges];
        let holds = rows.iter().any(|row| row.counter.count > 0)
            && rows.iter().all(|row| agreements.contains(&row.agreement));
        lab.check(format_args!("{layer:?} agrees with the log"), holds, format_args!("{rows:?}"));
    }
    Ok(())
}

pub fn slow_requests(lab: &mut Lab) -> Result<()> {
    use RequestsConclusion::{NotStops, SomeStops, Stops};

    let view = time_requests(lab, "gc")?;
    // Other load adds slow requests of its own, which no stop explains.
    let holds = matches!(view.conclusion, Stops | SomeStops) && view.explained_by_gc >= 5;
    lab.check("GC is blamed for requests that Full GCs held up", holds, &view.summary);

    let view = time_requests(lab, "lock")?;
    let holds = view.conclusion == NotStops && view.slow >= 5;
    lab.check("GC is cleared of requests that a lock held up", holds, &view.summary);
    Ok(())
}

fn time_requests(lab: &mut Lab, culprit: &str) -> Result<RequestsView> {
    let arguments = format!("-XX:+UseSerialGC -Xms384m -Xmx384m -Xmn16m Requests {culprit}");
    let run = lab.workshop.run(&format!("requests-{culprit}"), &arguments)?;
    lab.analyse(&run, &["gc.log", "requests.csv"])?.requests.context("no requests were read")
}
