//! Experiments on what a GC log alone shows: churn, Full GCs and TLABs.

use anyhow::{Result, ensure};
use pausetrail_report::{ChainEnd, FindingId, Report, RungStep, Severity, Status, Trigger};
use regex_lite::Regex;

use super::{Lab, jvm_of};

pub const SMALL_HEAP: &str = "-Xms64m -Xmx64m -Xmn24m";
/// Findings that another program's load can truly cause in any run.
const OF_A_BUSY_MACHINE: [FindingId; 4] = [
    FindingId::CpuStarvation,
    FindingId::SlowSafepoint,
    FindingId::LongPauses,
    FindingId::HighSysTime,
];

pub fn churn(lab: &mut Lab) -> Result<()> {
    let bean = Regex::new(r#"_count\{gc="([^"]+)"\} (\d+)"#)?;
    for collector in ["G1", "Parallel", "Serial"] {
        let name = format!("churn-{}", collector.to_lowercase());
        let run = lab.workshop.run(&name, &format!("-XX:+Use{collector}GC {SMALL_HEAP} Churn"))?;
        let report = lab.analyse(&run, &["gc.log"])?;
        let claim = format_args!("churn under {collector} is healthy, other load aside");
        lab.check(claim, is_healthy_but_for_load(&report), &report.verdict.summary);

        let mut collections = 0;
        for counted in bean.captures_iter(&run.read("beans.txt")?) {
            let (name, count) = (&counted[1], counted[2].parse()?);
            let implied = jvm_of(&report)?.implied_counters.get(name).copied().unwrap_or(0);
            lab.check_count(format_args!("the log implies the count of {name}"), implied, count);
            collections += count;
        }
        lab.check_count("the pauses read equal the beans' sum", report.totals.pauses, collections);
    }
    Ok(())
}

fn is_healthy_but_for_load(report: &Report) -> bool {
    let mut faults = report.findings.iter().filter(|finding| finding.severity > Severity::Note);
    report.verdict.status != Status::Inconclusive
        && faults.all(|finding| OF_A_BUSY_MACHINE.contains(&finding.id))
}

pub fn full_gcs(lab: &mut Lab) -> Result<()> {
    explicit(lab)?;
    exhaust(lab, "retention", 8, false)?;
    // Eight regions each, so that the fourth never fits and small objects always do.
    exhaust(lab, "humongous", 7_500, true)
}

fn explicit(lab: &mut Lab) -> Result<()> {
    const CALLS: u64 = 5;
    let run = lab
        .workshop
        .run("explicit", &format!("-XX:+UseG1GC -Xms64m -Xmx64m ExplicitGc {CALLS}"))?;
    let report = lab.analyse(&run, &["gc.log"])?;
    let chains: Vec<_> =
        jvm_of(&report)?.chains.iter().map(|c| (c.trigger, c.count, c.end)).collect();
    let holds = chains == [(Trigger::Explicit, CALLS, ChainEnd::Completed)];
    lab.check("the calls of System.gc() fold into one chain", holds, format_args!("{chains:?}"));
    lab.check_finding("System.gc()", &report, FindingId::ExplicitGc, true);
    lab.check_finding("System.gc()", &report, FindingId::HeapExhaustion, false);
    Ok(())
}

fn exhaust(lab: &mut Lab, name: &str, array_kib: u32, humongous: bool) -> Result<()> {
    let run = lab.workshop.prepare(name)?;
    let arguments =
        format!("-XX:+UseG1GC -Xms32m -Xmx32m -XX:G1HeapRegionSize=1m Retain {array_kib}");
    let (_, printed) = run.start(&arguments)?.outcome()?;
    ensure!(printed.contains("OutOfMemoryError"), "the heap did not run out: {printed}");

    let report = lab.analyse(&run, &["gc.log", "stdout.txt"])?;
    let chains = &jvm_of(&report)?.chains;
    let fatal = chains.iter().find(|chain| chain.end == ChainEnd::OomSeen);
    let holds = fatal.is_some_and(|chain| {
        (chain.trigger == Trigger::HumongousAllocation) == humongous
            && chain.rungs.iter().any(|rung| rung.step == RungStep::SoftReferenceClearing)
    });
    let claim = format_args!("{name} has its own chain, past soft references to the OOM");
    lab.check(claim, holds, format_args!("{chains:?}"));
    lab.check_finding(name, &report, FindingId::HeapExhaustion, true);
    lab.check_finding(name, &report, FindingId::OomHeap, true);
    lab.check_finding(name, &report, FindingId::HumongousPressure, humongous);

    let log_alone = lab.analyse(&run, &["gc.log"])?;
    let ends: Vec<_> = jvm_of(&log_alone)?.chains.iter().map(|chain| chain.end).collect();
    let holds = ends.contains(&ChainEnd::LastStepBeforeOom) && !ends.contains(&ChainEnd::OomSeen);
    lab.check("the log alone stops short of claiming the OOM", holds, format_args!("{ends:?}"));
    Ok(())
}

pub fn tlabs(lab: &mut Lab) -> Result<()> {
    let jdk = &lab.workshop.jdk;
    let flag =
        jdk.either("-XX:+PrintTLAB", "-Xlog:gc+tlab=trace:file=gc.log:time,uptime,level,tags");
    let run = lab.workshop.run("tlab", &format!("-XX:+UseG1GC {SMALL_HEAP} {flag} Churn"))?;
    let report = lab.analyse(&run, &["gc.log"])?;
    let tlab = jvm_of(&report)?.tlab.clone().unwrap_or_default();
    let printed = run.read("gc.log")?.matches("TLAB totals:").count() as u64;
    ensure!(printed > 0, "the JVM printed no TLAB totals");
    lab.check_count("all TLAB totals are read", tlab.collections, printed);
    let holds = tlab.threads.iter().any(|thread| thread.usage.refills > 0);
    lab.check("refills are put down to a thread", holds, format_args!("{:?}", tlab.threads));
    lab.check_finding("one busy thread", &report, FindingId::TlabWaste, false);
    Ok(())
}
