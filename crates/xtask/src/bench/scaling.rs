//! Ten times the input, in each direction that input can grow.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use pausetrail_model::Count;
use tempfile::TempDir;

use super::Row;
use super::command::{Cost, Outline};
use crate::product::Product;
use crate::shell::step;

const LIMIT: f64 = 12.0;
const PAUSES_EACH: u64 = 100;
/// When the made-up JVMs start, in epoch milliseconds.
const START_MS: u64 = 1_780_000_000_000;
const YOUNG: &str = "Pause Young (Normal) (G1 Evacuation Pause) 600M->100M(1024M) 9.000ms";
const FULL: &str = "Pause Full (G1 Compaction Pause) 1023M->1023M(1024M) 999.000ms";

struct Growth {
    of: &'static str,
    from: u64,
    write: fn(&Path, u64) -> io::Result<()>,
    is_read: fn(&Outline, u64) -> bool,
}

const GROWTHS: [Growth; 5] = [
    Growth {
        of: "events",
        from: 100_000,
        write: |folder, count| write_log(folder, "gc.log", 0..count, YOUNG),
        is_read: |report, count| report.totals.pauses == count,
    },
    Growth {
        of: "JVMs",
        from: 200,
        write: write_pods,
        is_read: |report, count| report.jvms.len() as u64 == count,
    },
    Growth {
        of: "files",
        from: 900,
        write: write_rotated,
        is_read: |report, count| report.totals.pauses == count * PAUSES_EACH,
    },
    Growth {
        of: "Full GCs in a row",
        from: 50_000,
        write: |folder, count| write_log(folder, "gc.log", 0..count, FULL),
        is_read: |report, count| report.totals.full_gcs == count,
    },
    Growth {
        of: "requests",
        from: 100_000,
        write: write_requests,
        is_read: |report, _| report.requests.is_some(),
    },
];

pub fn tenfold(product: &Product) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for growth in &GROWTHS {
        let Growth { of, from, .. } = *growth;
        step(format_args!("Measuring ten times the {of}"));
        let (small, large) = (growth.cost(product, from)?, growth.cost(product, from * 10)?);
        let row = |figure: &str, small: f64, large: f64, unit: &str| {
            let work = format!("From {} to {} {of}: {figure}", Count(from), Count(from * 10));
            Row::new(work, large / small, LIMIT, "×", format!("{small:.0} to {large:.0} {unit}"))
        };
        rows.push(row("CPU time", small.cpu_ms, large.cpu_ms, "ms"));
        rows.push(row("memory", small.memory_mib, large.memory_mib, "MiB"));
    }
    Ok(rows)
}

impl Growth {
    fn cost(&self, product: &Product, count: u64) -> Result<Cost> {
        let folder = TempDir::with_prefix("pausetrail-bench-")?;
        (self.write)(folder.path(), count)?;
        let cost = Cost::of(product.command().arg(folder.path()))?;
        ensure!((self.is_read)(&cost.report()?, count), "{count} {} were misread", self.of);
        Ok(cost)
    }
}

fn write_lines(file: &Path, mut lines: impl Iterator<Item = String>) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(file)?);
    lines.try_for_each(|line| writeln!(file, "{line}"))?;
    file.flush()
}

/// A pause that ends each second.
fn pause_line(id: u64, pause: &str) -> String {
    let uptime = id + 1;
    format!("[{uptime}.000s][{}ms][info][gc] GC({id}) {pause}", START_MS + uptime * 1000)
}

fn write_log(folder: &Path, name: &str, ids: std::ops::Range<u64>, pause: &str) -> io::Result<()> {
    write_lines(&folder.join(name), ids.map(|id| pause_line(id, pause)))
}

/// One stream with the lines of all pods interleaved, as `kubectl logs --prefix` gives.
fn write_pods(folder: &Path, count: u64) -> io::Result<()> {
    let of_all_pods =
        |id| (0..count).map(move |pod| format!("[pod/app-{pod}/jvm] {}", pause_line(id, YOUNG)));
    write_lines(&folder.join("pods.log"), (0..PAUSES_EACH).flat_map(of_all_pods))
}

fn write_rotated(folder: &Path, count: u64) -> io::Result<()> {
    (0..count).try_for_each(|file| {
        let ids = file * PAUSES_EACH..(file + 1) * PAUSES_EACH;
        write_log(folder, &format!("gc.log.{file}"), ids, YOUNG)
    })
}

/// Ten requests a second, one in fifty of them slow, beside a log that is as long.
fn write_requests(folder: &Path, count: u64) -> io::Result<()> {
    write_log(folder, "gc.log", 0..count / 10, YOUNG)?;
    let row =
        |n: u64| format!("{},{}", START_MS + n * 100, if n.is_multiple_of(50) { 900 } else { 20 });
    let header = "start_time,duration_ms".to_owned();
    write_lines(&folder.join("requests.csv"), std::iter::once(header).chain((0..count).map(row)))
}
