//! `pausetrail collect`: gathers what is cheap and safe to ask of a running JVM into one zip.

mod archive;
mod cgroup;
mod gather;
mod gc_logs;
mod heap_dump;
mod jcmd;
mod options;
mod plan;
mod process;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use pausetrail_share::words::printable;

use self::gather::Gatherer;
use self::jcmd::Jcmd;
pub(crate) use self::options::{Collect, EXAMPLES};
use self::plan::{NO_JCMD, Plan};
use self::process::Process;
use crate::terminal::{self, complain};

/// Returns the files to report on, which are none after a listing or a dry run.
pub(crate) fn run(options: &Collect) -> Result<Vec<PathBuf>> {
    let Some(pid) = options.pid else {
        return list(options).map(|()| Vec::new());
    };
    let plan = Plan::new(pid, options)?;
    if let Err(obstacle) = &plan.jcmd {
        complain("warning", obstacle);
    }
    if options.dry_run {
        let lines: String = plan.describe().lines().map(|line| printable(line) + "\n").collect();
        return terminal::print(&lines).map(|()| Vec::new());
    }
    complain("plan", &plan.describe());
    let files = Gatherer::run(&plan)?;
    files.iter().for_each(|file| complain("saved", &file.display().to_string()));
    Ok(files)
}

/// jcmd knows main classes, but not the JVMs of other users or those without performance data.
fn list(options: &Collect) -> Result<()> {
    let jcmd = Jcmd::find(options.jcmd.as_deref(), None);
    let mut jvms: BTreeMap<u32, String> =
        Process::all_jvms().iter().map(|process| (process.pid, process.name())).collect();
    match jcmd.map(|jcmd| jcmd.list(options.timeout)) {
        Some(Ok(listed)) => jvms.extend(listed.into_iter().filter(|(_, main)| !main.is_empty())),
        Some(Err(failure)) => complain("warning", &failure.to_string()),
        None => complain("warning", NO_JCMD),
    }
    if jvms.is_empty() {
        bail!("No JVM is running here. For one in a container, run the command in the container.");
    }
    let mut table = format!("{:>7}  {:<12}  {:>9}  PROGRAM\n", "PID", "USER", "RESIDENT");
    for (pid, main) in jvms {
        let process = Process::at(pid);
        let user = process.owner().map(|_| process.owner_name()).unwrap_or_default();
        let resident = process.resident().map(|it| it.to_string()).unwrap_or_default();
        table += &(printable(&format!("{pid:>7}  {user:<12}  {resident:>9}  {main}")) + "\n");
    }
    terminal::print(&table)?;
    complain("hint", "`pausetrail collect PID` gathers the evidence of one.");
    Ok(())
}
