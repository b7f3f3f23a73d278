//! The steps of a collection, and what each costs the JVM.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;
use pausetrail_model::{Bytes, Nanos};

use super::heap_dump::DumpFile;
use super::jcmd::Jcmd;
use super::options::Collect;
use super::process::Process;

pub(super) const ROUNDS: u32 = 3;
/// To find the owners of locks the JVM walks its heap, stopped. Up to this size that is brief.
const SMALL_PROCESS: Bytes = Bytes::from_mib(1024);

pub(super) const NO_JCMD: &str = "No jcmd was found beside the JVM, in JAVA_HOME or on PATH. It \
    comes with a JDK: name one with --jcmd FILE.";

pub(super) struct Plan {
    pub pid: u32,
    pub process: Option<Process>,
    /// The jcmd to use, or why the JVM cannot be asked.
    pub jcmd: Result<Jcmd, String>,
    pub zip: PathBuf,
    pub every: Duration,
    pub timeout: Duration,
    pub finds_lock_owners: bool,
    pub dump: Option<DumpFile>,
}

impl Plan {
    pub fn new(pid: u32, options: &Collect) -> Result<Self> {
        let process = Process::find(pid)?;
        let jcmd = Jcmd::find(options.jcmd.as_deref(), process.as_ref());
        let jcmd = jcmd.ok_or_else(|| match &options.jcmd {
            Some(named) => format!("There is no jcmd to run at {}.", named.display()),
            None => NO_JCMD.to_owned(),
        });
        let jcmd = match &process {
            Some(process) => process.obstacle().map_or(jcmd, Err),
            None => Ok(check_listed(pid, jcmd, options.timeout)?),
        };
        let now = Timestamp::now().strftime("%Y%m%d-%H%M%S");
        let zip = options.output.clone().unwrap_or(format!("pausetrail-{pid}-{now}.zip").into());
        let dump = options.heap_dump.as_ref();
        let dump = dump.map(|folder| DumpFile::choose(folder.as_deref(), &zip, process.as_ref()));
        let resident = process.as_ref().and_then(Process::resident);
        Ok(Self {
            pid,
            process,
            jcmd,
            zip,
            every: options.every,
            timeout: options.timeout,
            finds_lock_owners: options.locks || resident.is_some_and(|it| it <= SMALL_PROCESS),
            dump: dump.transpose()?,
        })
    }

    pub fn thread_print(&self) -> &'static [&'static str] {
        if self.finds_lock_owners { &["Thread.print", "-l"] } else { &["Thread.print"] }
    }

    /// Each step with its cost, in the order of running.
    pub fn describe(&self) -> String {
        const FREE: &str = "Stops nothing.";
        let every = Nanos::from_secs_f64(self.every.as_secs_f64());
        let repeated = |what: &str| format!("{what}, {ROUNDS} times, {every} apart");
        let mut steps: Vec<(String, &str)> = Vec::new();
        if self.jcmd.is_ok() {
            let dump_cost = match self.finds_lock_owners {
                true => "Stops the JVM to walk its stacks and heap: up to a second for each GiB.",
                false => "Stops the JVM for milliseconds, or longer with thousands of threads.",
            };
            steps.extend([
                (
                    "VM.uptime, VM.version, VM.flags, VM.command_line, VM.log list".to_owned(),
                    "Stops nothing. The command line is only searched for logs, and is not saved.",
                ),
                (
                    repeated("GC.heap_info, VM.native_memory summary"),
                    "Stops the JVM briefly, if at all.",
                ),
                (repeated(&self.thread_print().join(" ")), dump_cost),
                (
                    "VM.metaspace basic, VM.classloader_stats".to_owned(),
                    "Stops the JVM for milliseconds, or longer with very many classes.",
                ),
            ]);
        }
        if self.process.is_some() {
            steps.push((repeated("Resident memory and cgroup counters from the kernel"), FREE));
        }
        steps.push(("A copy of the GC logs, the newest 256 MiB at most".to_owned(), FREE));
        if let Some(dump) = self.dump.as_ref().filter(|_| self.jcmd.is_ok()) {
            steps.push((
                format!("GC.heap_dump to {}, if the disk has room", dump.for_jvm.display()),
                "A Full GC, then a stop of seconds for each GiB. The dump holds every secret.",
            ));
        }
        let with = self.jcmd.as_ref().map(|jcmd| format!(", with {}", jcmd.program.display()));
        let mut text = format!(
            "From process {} into {}{}:\n",
            self.pid,
            self.zip.display(),
            with.unwrap_or_default()
        );
        for (step, cost) in steps {
            text += &format!("{step}\n    {cost}\n");
        }
        if self.jcmd.is_ok() {
            text += "Each run of jcmd is a small JVM of its own, which needs about 50 MiB.\n";
        }
        text
    }
}

/// Without `/proc`, only jcmd's own list shows that a process is a JVM and safe to signal.
fn check_listed(pid: u32, jcmd: Result<Jcmd, String>, timeout: Duration) -> Result<Jcmd> {
    let jcmd = jcmd.map_err(anyhow::Error::msg)?;
    match jcmd.list(timeout) {
        Ok(jvms) => ensure!(
            jvms.iter().any(|(listed, _)| *listed == pid),
            "Process {pid} is not a JVM of this user. `pausetrail collect` lists the JVMs."
        ),
        Err(failure) => bail!("{failure}"),
    }
    Ok(jcmd)
}
