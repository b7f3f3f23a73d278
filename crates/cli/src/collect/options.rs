//! The arguments of `collect`. Their comments are the help text.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueHint, value_parser};
use pausetrail_analyze::parse_duration;

use crate::arguments::Options;

pub(crate) const EXAMPLES: &str = "\
Examples:
  pausetrail collect                   List the JVMs on this machine
  pausetrail collect 4711 --dry-run    Say what would be run, and what each step costs
  pausetrail collect 4711              Save one zip and print the report
  pausetrail collect 4711 --every 2m   Watch for longer, to catch slow growth";

#[derive(Args)]
pub(crate) struct Collect {
    /// The JVM's process id. Without it, the JVMs are listed
    // To jcmd, 0 means every JVM.
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub(super) pid: Option<u32>,
    /// Only say what would be run
    #[arg(long, requires = "pid")]
    pub(super) dry_run: bool,
    /// The zip to write [default: pausetrail-PID-TIME.zip]
    #[arg(short, long, value_name = "FILE", requires = "pid", value_hint = ValueHint::FilePath)]
    pub(super) output: Option<PathBuf>,
    /// The time between the three thread dumps and memory readings
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = duration)]
    pub(super) every: Duration,
    /// Find the owners of java.util.concurrent locks, however large the heap
    #[arg(long, requires = "pid")]
    pub(super) locks: bool,
    /// Also dump the heap, which stops the JVM, beside the zip or in this folder of the JVM's
    #[arg(long, value_name = "DIR", requires = "pid", require_equals = true)]
    pub(super) heap_dump: Option<Option<PathBuf>>,
    /// The jcmd to run [default: the JVM's own, else that in JAVA_HOME or on PATH]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::ExecutablePath)]
    pub(super) jcmd: Option<PathBuf>,
    /// How long to wait for each answer of the JVM
    #[arg(long, value_name = "DURATION", default_value = "20s", value_parser = duration)]
    pub(super) timeout: Duration,
    #[command(flatten)]
    pub(crate) options: Options,
}

fn duration(text: &str) -> Result<Duration, String> {
    let length = parse_duration(text).map_err(|error| error.to_string())?;
    match u64::try_from(length.0).map(Duration::from_nanos) {
        Ok(length) if !length.is_zero() && length <= Duration::from_hours(1) => Ok(length),
        _ => Err("give a time above zero and up to 1h".to_owned()),
    }
}
