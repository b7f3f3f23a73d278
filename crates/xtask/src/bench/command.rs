//! What the command costs in CPU time and memory.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use pausetrail_model::{Bytes, Count, HeapDump};
use pausetrail_report::Totals;
use serde::Deserialize;
use serde::de::IgnoredAny;
use wait4::Wait4;

use super::Row;
use super::logs::Log;
use crate::lab::Workshop;
use crate::product::Product;
use crate::shell::{spell, step};

const RUNS: usize = 5;
const ROUNDS: usize = 5;
const MIB: f64 = (1 << 20) as f64;
const MEMORY_LIMIT_MIB: f64 = 64.0;

/// The least time over several runs, since other load only adds to it, and the most memory.
pub struct Cost {
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_mib: f64,
    output: File,
}

/// Enough of a report to show that the work was done. A child's peak memory starts from ours, so
/// ours must stay small.
#[derive(Deserialize)]
pub struct Outline {
    pub totals: Totals,
    pub jvms: Vec<JvmOutline>,
    pub requests: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct JvmOutline {
    pub heap_dumps: Vec<HeapDump>,
}

impl Cost {
    pub fn of(command: &mut Command) -> Result<Self> {
        Self::of_runs(RUNS, command)
    }

    pub fn of_runs(runs: usize, command: &mut Command) -> Result<Self> {
        let (cpu_ms, wall_ms) = (f64::INFINITY, f64::INFINITY);
        let mut cost = Self { cpu_ms, wall_ms, memory_mib: 0.0, output: tempfile::tempfile()? };
        for _ in 0..runs {
            // A real file, since grep stops at the first match when it writes to /dev/null.
            cost.output = tempfile::tempfile()?;
            let start = Instant::now();
            let used = command.stdout(cost.output.try_clone()?).spawn()?.wait4()?;
            cost.wall_ms = cost.wall_ms.min(start.elapsed().as_secs_f64() * 1e3);
            // grep exits with 1 when it has read everything and found nothing.
            ensure!(matches!(used.status.code(), Some(0 | 1)), "`{}` failed", spell(command));
            let cpu = used.rusage.utime + used.rusage.stime;
            cost.cpu_ms = cost.cpu_ms.min(cpu.as_secs_f64() * 1e3);
            cost.memory_mib = cost.memory_mib.max(used.rusage.maxrss as f64 / MIB);
        }
        Ok(cost)
    }

    pub fn report(&self) -> Result<Outline> {
        (&self.output).rewind()?;
        Ok(serde_json::from_reader(BufReader::new(&self.output))?)
    }
}

pub fn against_grep(product: &Product, logs: &[Log]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for Log { path: log, times_grep, memory_mib } in logs {
        let name = log.file_name().unwrap_or_default().display();
        step(format_args!("Measuring the command on {name}"));
        // They take turns, so that a slow spell of the machine does not fall on one alone.
        let round = || -> Result<_> {
            let grep = Cost::of(Command::new("grep").args(["-c", "Pause"]).arg(log))?;
            Ok((grep, Cost::of(product.command().arg(log))?))
        };
        let (mut grep, mut ours) = round()?;
        for _ in 1..ROUNDS {
            let (next_grep, next_ours) = round()?;
            grep.cpu_ms = grep.cpu_ms.min(next_grep.cpu_ms);
            ours.cpu_ms = ours.cpu_ms.min(next_ours.cpu_ms);
        }
        let work = format!("The command on `{name}` ({} MB)", log.metadata()?.len() / 1_000_000);

        let times =
            format!("{:.0} ms against {:.0} ms for `grep -c Pause`", ours.cpu_ms, grep.cpu_ms);
        let pauses = format!("{} pauses", Count(ours.report()?.totals.pauses));
        rows.extend([
            Row::new(
                format!("{work}: CPU time"),
                ours.cpu_ms / grep.cpu_ms,
                *times_grep,
                "×",
                times,
            ),
            Row::new(format!("{work}: memory"), ours.memory_mib, *memory_mib, "MiB", pauses),
        ]);
    }
    rows.push(blank_lines(product, &logs[0].path)?);
    Ok(rows)
}

/// As many blank lines as the log has bytes, after one pause so that they are not refused.
fn blank_lines(product: &Product, log: &Path) -> Result<Row> {
    step("Measuring the command on blank lines");
    let mut blank = tempfile::NamedTempFile::new()?;
    writeln!(
        blank,
        "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(20M) 1.000ms"
    )?;
    io::copy(&mut io::repeat(b'\n').take(log.metadata()?.len()), &mut blank)?;
    let cpu_ms = |file: &Path| Cost::of(product.command().arg(file)).map(|cost| cost.cpu_ms);
    let (of_blank, of_log) = (cpu_ms(blank.path())?, cpu_ms(log)?);
    let work = "The command on blank lines, against as much of the first log".to_owned();
    let detail = format!("{of_blank:.0} ms against {of_log:.0} ms");
    Ok(Row::new(work, of_blank / of_log, 1.0, "×", detail))
}

pub fn large_recording(product: &Product) -> Result<Vec<Row>> {
    step("Recording a JVM until it has written 100 MB");
    let workshop = Workshop::open(None)?;
    let recording = workshop.record_allocations(100_000_000)?;
    let cost = Cost::of(product.command().arg(&recording))?;
    let work = format!("The command on a {} MB recording", recording.metadata()?.len() / 1_000_000);
    let pauses = format!("{} pauses", Count(cost.report()?.totals.pauses));
    let chunk = largest_chunk(&recording)?;
    let limit = (MEMORY_LIMIT_MIB + chunk as f64 / MIB).floor();
    let allowance = format!("{MEMORY_LIMIT_MIB} MiB beyond its largest chunk, of {}", Bytes(chunk));
    Ok(vec![
        Row::new(format!("{work}: time"), cost.wall_ms, 1000.0, "ms", pauses),
        Row::new(format!("{work}: memory"), cost.memory_mib, limit, "MiB", allowance),
    ])
}

/// Each chunk of a recording states its size in its second eight bytes.
fn largest_chunk(recording: &Path) -> Result<u64> {
    let mut file = File::open(recording)?;
    let (mut start, mut largest) = (0, 0);
    while start < file.metadata()?.len() {
        let mut size = [0; 8];
        file.seek(SeekFrom::Start(start + 8))?;
        file.read_exact(&mut size)?;
        let size = u64::from_be_bytes(size);
        ensure!(size > 0, "the recording has an empty chunk");
        (start, largest) = (start + size, largest.max(size));
    }
    Ok(largest)
}
