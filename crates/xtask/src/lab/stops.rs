//! Experiments on stops that are not the collector's doing: tools, and late threads.

use anyhow::{Context, Result};
use pausetrail_model::Nanos;
use pausetrail_report::{CauseClass, FindingId, OperationClass, Report};

use super::collections::SMALL_HEAP;
use super::workshop::Run;
use super::{Lab, jvm_of};

pub fn observer_effect(lab: &mut Lab) -> Result<()> {
    // JDK 8 names VM operations only in its statistics, on standard output.
    let names = "-XX:+PrintSafepointStatistics -XX:PrintSafepointStatisticsCount=1";
    let names = lab.workshop.jdk.either(names, "");
    let run = lab.workshop.prepare("observe")?;
    let mut jvm = run.start(&format!("-XX:+UseG1GC {SMALL_HEAP} {names} Observed"))?;
    let pid = jvm.id();
    let added = jvm.while_still(|| {
        let before = full_gc_count(&run, &pid, "jstat-1.txt")?;
        run.tool("jcmd", &[&pid, "GC.class_histogram"], "histogram.txt")?;
        Ok(full_gc_count(&run, &pid, "jstat-2.txt")? - before)
    })?;
    jvm.while_still(|| run.tool("jcmd", &[&pid, "Thread.print"], "threads.txt"))?;
    jvm.finish()?;
    lab.check_count("a class histogram adds to jstat's FGC", added, 1);

    let files: &[&str] = if names.is_empty() { &["gc.log"] } else { &["gc.log", "stdout.txt"] };
    let report = lab.analyse(&run, files)?;
    let jvm = jvm_of(&report)?;
    let by_tools = jvm.causes.iter().filter(|row| row.class == CauseClass::DiagnosticTool);
    lab.check_count("pauses put down to a tool", by_tools.map(|row| row.pauses()).sum(), added);
    lab.check_finding("the histogram", &report, FindingId::DiagnosticGc, true);
    lab.check_finding("the histogram", &report, FindingId::ExplicitGc, false);

    let operations = jvm.safepoints.iter().flat_map(|view| &view.operations);
    let diagnostic = operations.filter(|row| row.class == OperationClass::Diagnostic);
    let names: Vec<_> = diagnostic.filter_map(|row| row.operation.as_deref()).collect();
    let holds = names.contains(&"PrintThreads");
    lab.check("Thread.print shows as a diagnostic safepoint", holds, format_args!("{names:?}"));
    Ok(())
}

/// jstat's FGC, read here so that the check does not rest on the reader under test.
fn full_gc_count(run: &Run, pid: &str, file: &str) -> Result<u64> {
    let table = run.tool("jstat", &["-gcutil", "-t", pid], file)?;
    let (header, row) = table.split_once('\n').context("jstat printed no row")?;
    let mut columns = header.split_whitespace().zip(row.split_whitespace());
    Ok(columns.find(|(name, _)| *name == "FGC").context("jstat printed no FGC")?.1.parse()?)
}

pub fn counted_loop(lab: &mut Lab) -> Result<()> {
    let (report, without_polls) = longest_wait(lab, "counted-loop", "")?;
    lab.check_finding("a counted loop", &report, FindingId::SlowSafepoint, true);
    let pause = report.totals.max_pause.unwrap_or_default();
    let seen = format_args!("a wait of {without_polls} and a pause of {pause}");
    lab.check("the wait for it is kept out of the GC pause", pause < without_polls, seen);

    let polls = lab.workshop.jdk.either(
        "-XX:+UseCountedLoopSafepoints",
        "-XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000",
    );
    let (_, with_polls) = longest_wait(lab, "counted-loop-with-polls", polls)?;
    // The two differ a thousandfold on an idle machine. Load stretches both.
    let holds = with_polls.secs() * 4.0 < without_polls.secs();
    let seen = format_args!("{with_polls} against {without_polls}");
    lab.check(format_args!("the long wait is gone with {polls}"), holds, seen);
    Ok(())
}

fn longest_wait(lab: &mut Lab, name: &str, flags: &str) -> Result<(Report, Nanos)> {
    let compiled = "-Xbatch -XX:-TieredCompilation";
    let arguments =
        format!("-XX:+UseParallelGC {SMALL_HEAP} {compiled} {flags} CountedLoop int 1500");
    let run = lab.workshop.run(name, &arguments)?;
    let report = lab.analyse(&run, &["gc.log"])?;
    let wait = report.totals.max_time_to_safepoint.context("no time to safepoint was read")?;
    Ok((report, wait))
}
