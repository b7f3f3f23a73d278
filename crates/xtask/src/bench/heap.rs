//! The command on heap dumps, beside the fastest other analyser that we know.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use pausetrail_model::{Bytes, Count, HeapDump};

use super::Row;
use super::command::Cost;
use crate::lab::Workshop;
use crate::product::Product;
use crate::shell::{Run, cache, cargo, step};

const PEER: &str = "hprof-analyzer";
const PEER_VERSION: &str = "0.3.2";

/// So many of the sessions of `tests/lab/Hoard.java` make a dump of 1 GiB.
const SESSIONS_IN_GIB: u64 = 945_000;
const LIST_LENGTH: u64 = 10_000_000;

pub fn measure(product: &Product) -> Result<Vec<Row>> {
    let (peer, gibibyte) = (peer()?, dump("shop", SESSIONS_IN_GIB)?);
    step("Measuring the command and the peer on heap dumps");
    let (ours, found) = cost(product, &gibibyte)?;
    let report = tempfile::Builder::new().suffix(".json").tempfile()?;
    let theirs = Cost::of_runs(2, Command::new(peer).arg(&gibibyte).arg(report.path()))?;
    let work = format!("The command on a heap dump of {}", Bytes(gibibyte.metadata()?.len()));
    let times = format!(
        "{:.1} s ({:.1} s of CPU) against {:.1} s ({:.1} s) for `{PEER}` {PEER_VERSION}",
        ours.wall_ms / 1e3,
        ours.cpu_ms / 1e3,
        theirs.wall_ms / 1e3,
        theirs.cpu_ms / 1e3
    );
    let each = |cost: &Cost| cost.memory_mib * f64::from(1 << 20) / found.objects as f64;
    let allowed = (64.0 + 32.0 * found.objects as f64 / f64::from(1 << 20)).floor();
    let objects = format!(
        "{} objects: {:.1} bytes each, against {:.1}",
        Count(found.objects),
        each(&ours),
        each(&theirs)
    );
    let mut rows = vec![
        Row::new(format!("{work}: time"), 100.0 * ours.wall_ms / theirs.wall_ms, 33.0, "%", times),
        Row::new(format!("{work}: memory"), ours.memory_mib, allowed, "MiB", objects),
    ];
    for (shape, count, what) in [
        ("shop", SESSIONS_IN_GIB, "objects in a heap dump"),
        ("list", LIST_LENGTH, "length of a linked list"),
    ] {
        let (small, _) = cost(product, &dump(shape, count / 10)?)?;
        let (large, found) = cost(product, &dump(shape, count)?)?;
        let entries = found.holders.first().and_then(|holder| holder.collection.as_ref()?.entries);
        ensure!(entries == Some(count), "the largest holder has {entries:?} entries, not {count}");
        let detail = format!(
            "{:.0} ms, then {:.0} ms for {} entries",
            small.cpu_ms,
            large.cpu_ms,
            Count(count)
        );
        rows.push(Row::new(
            format!("Ten times the {what}"),
            large.cpu_ms / small.cpu_ms,
            12.0,
            "×",
            detail,
        ));
    }
    Ok(rows)
}

/// What `tests/browser/bench/heap.bench.ts` must be told.
pub fn settings(product: &Product, is_large: bool) -> Result<Vec<(&'static str, OsString)>> {
    if is_large {
        return Ok(vec![("BENCH_LARGE_DUMP", dump("shop", 4 * SESSIONS_IN_GIB)?.into())]);
    }
    let dump = dump("shop", SESSIONS_IN_GIB)?;
    let millis = cost(product, &dump)?.0.wall_ms.to_string();
    Ok(vec![("BENCH_DUMP", dump.into()), ("BENCH_DUMP_MS", millis.into())])
}

fn cost(product: &Product, dump: &Path) -> Result<(Cost, HeapDump)> {
    let cost = Cost::of(product.command().arg(dump))?;
    let found = cost.report()?.jvms.pop().and_then(|mut jvm| jvm.heap_dumps.pop());
    Ok((cost, found.context("the report has no heap dump")?))
}

/// Dumps take long to make, so they are kept.
fn dump(shape: &str, count: u64) -> Result<PathBuf> {
    let folder = cache()?.join("bench");
    let path = folder.join(format!("{shape}-{count}.hprof"));
    if !path.exists() {
        step(format_args!("Making {}", path.display()));
        std::fs::create_dir_all(&folder)?;
        let unfinished = tempfile::tempdir_in(folder)?;
        let written = unfinished.path().join("heap.hprof");
        Workshop::open(None)?.dump_heap(shape, count, &written)?;
        std::fs::rename(written, &path)?;
    }
    Ok(path)
}

fn peer() -> Result<PathBuf> {
    let prefix = cache()?.join(format!("{PEER}-{PEER_VERSION}"));
    let program = prefix.join("bin").join(PEER);
    if !program.exists() {
        step(format_args!("Compiling {PEER}, once. This takes a few minutes"));
        let mut install = cargo();
        install.args(["install", PEER, "--version", PEER_VERSION, "--locked", "--bin", PEER]);
        install.arg("--root").arg(prefix).run_aside()?;
    }
    Ok(program)
}
