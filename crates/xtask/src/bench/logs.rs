//! The logs to measure, each with its targets.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, cache, root, step};

/// The script that writes the bench logs, relative to the repository.
const MAKER: &str = "../shared/corpus/bench/make";

/// Each bench log, the most CPU time as a multiple of grep's, and the most memory in MiB.
const BENCH_LOGS: [(&str, f64, f64); 6] = [
    ("g1-17.log", 2.0, 64.0),
    ("g1-8.log", 3.0, 64.0),
    ("application.log", 4.0, 64.0),
    ("application.jsonl", 6.0, 64.0),
    ("month.log", 6.0, 256.0),
    ("newest-first.log", 12.0, 256.0),
];

pub struct Log {
    /// A plain file.
    pub path: PathBuf,
    pub times_grep: f64,
    pub memory_mib: f64,
}

/// The logs that were named, or else the bench logs. There is at least one.
pub fn gather(named: &[PathBuf]) -> Result<Vec<Log>> {
    if !named.is_empty() {
        return named.iter().map(|log| own(log)).collect();
    }
    let folder = cache()?.join("bench");
    if !BENCH_LOGS.iter().all(|(name, ..)| folder.join(name).exists()) {
        let maker = root().join(MAKER);
        ensure!(maker.exists(), "name a GC log to measure, since there is no {MAKER}");
        step(format_args!("Writing the bench logs to {}", folder.display()));
        Command::new("python3").arg(maker).arg(&folder).run()?;
    }
    let log =
        |(name, times_grep, memory_mib)| Log { path: folder.join(name), times_grep, memory_mib };
    Ok(BENCH_LOGS.map(log).into())
}

/// A log of one's own has the targets of the bench log in its format.
fn own(log: &Path) -> Result<Log> {
    let (path, mut first) = (unpacked(log)?, [0]);
    File::open(&path)?.read_exact(&mut first)?;
    let (_, times_grep, memory_mib) = BENCH_LOGS[usize::from(first != *b"[")];
    Ok(Log { path, times_grep, memory_mib })
}

fn unpacked(log: &Path) -> Result<PathBuf> {
    let log = log.canonicalize().with_context(|| format!("cannot read {}", log.display()))?;
    if log.extension().is_none_or(|extension| extension != "xz") {
        return Ok(log);
    }
    let folder = cache()?.join("bench");
    let plain = folder.join(log.file_stem().unwrap_or_default());
    step(format_args!("Unpacking {}", plain.display()));
    fs::create_dir_all(folder)?;
    Command::new("xz").arg("-dc").arg(log).stdout(File::create(&plain)?).run()?;
    Ok(plain)
}
