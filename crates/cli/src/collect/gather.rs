//! Runs a plan. A step that fails is reported, and the steps that do not depend on it still run.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;
use pausetrail_model::Bytes;

use super::archive::Archive;
use super::cgroup::{self, Resource};
use super::gc_logs::{self, Output, Tail, Target};
use super::heap_dump::DumpFile;
use super::jcmd::{Failure, Jcmd};
use super::plan::{Plan, ROUNDS};
use super::process::Process;
use crate::terminal::complain;

const MOST_LOG_BYTES: u64 = 256 << 20;
const HEAP_DUMP_LIMIT: Duration = Duration::from_mins(30);

pub(super) struct Gatherer<'a> {
    plan: &'a Plan,
    archive: Archive,
    /// `None` once the JVM has failed to answer, so that it is waited for only once.
    jcmd: Option<&'a Jcmd>,
    /// Commands that this JVM does not have, or has switched off.
    declined: BTreeSet<String>,
    started: Option<SystemTime>,
    max_heap: Option<Bytes>,
    heap_addresses: Option<Range<u64>>,
    logs: Vec<Output>,
}

impl<'a> Gatherer<'a> {
    /// Returns the files that it wrote: the zip, and the heap dump if there is one.
    pub fn run(plan: &'a Plan) -> Result<Vec<PathBuf>> {
        let mut gatherer = Self {
            plan,
            archive: Archive::create(&plan.zip)?,
            jcmd: plan.jcmd.as_ref().ok(),
            declined: BTreeSet::new(),
            started: None,
            max_heap: None,
            heap_addresses: None,
            logs: Vec::new(),
        };
        if let Err(obstacle) = &plan.jcmd {
            gatherer.give_up(obstacle)?;
        }
        gatherer.settings()?;
        gatherer.rounds()?;
        gatherer.save("metaspace.txt", &["VM.metaspace", "basic"])?;
        // Before the dump, whose Full GC is none of the application's doing.
        gatherer.copy_logs()?;
        let warn = |cause: anyhow::Error| {
            complain("warning", &format!("No heap dump was taken. {cause:#}"))
        };
        let dump = plan.dump.as_ref().and_then(|file| gatherer.dump_heap(file).map_err(warn).ok());
        // After it, when the loaders that were only garbage are gone.
        gatherer.save("class-loaders.txt", &["VM.classloader_stats"])?;
        Ok([plan.zip.clone()].into_iter().chain(dump).collect())
    }

    fn settings(&mut self) -> Result<()> {
        let uptime = self.ask(&["VM.uptime"])?.and_then(|answer| uptime_in(&answer));
        self.started = uptime.and_then(|uptime| SystemTime::now().checked_sub(uptime));
        self.save("version.txt", &["VM.version"])?;
        self.max_heap =
            self.save("flags.txt", &["VM.flags", "-all"])?.and_then(|it| max_heap_in(&it));
        if let Some(listing) = self.ask(&["VM.log", "list"])? {
            self.logs = listing.lines().filter_map(Output::of_listing).collect();
            return Ok(());
        }
        // JDK 8 has no such list. Unlike the kernel, it knows the options from the environment.
        let answer = self.ask(&["VM.command_line"])?.unwrap_or_default();
        let options = answer.lines().find_map(|line| line.strip_prefix("jvm_args:"));
        let arguments = match options {
            Some(options) => options.split(" -").map(|it| format!("-{}", it.trim())).collect(),
            None => self.plan.process.as_ref().map(Process::arguments).unwrap_or_default(),
        };
        self.logs = arguments.iter().filter_map(|it| Output::of_argument(it)).collect();
        Ok(())
    }

    fn rounds(&mut self) -> Result<()> {
        for round in 1..=ROUNDS {
            complain("step", &format!("readings {round} of {ROUNDS}"));
            let heap = self.save(&format!("heap-{round}.txt"), &["GC.heap_info"])?;
            self.heap_addresses =
                heap.and_then(|it| addresses_in(&it)).or(self.heap_addresses.take());
            self.save(&format!("nmt-{round}.txt"), &["VM.native_memory", "summary"])?;
            self.save_figures(&format!("memory-{round}.txt"), self.memory_figures())?;
            self.save(&format!("threads-{round}.txt"), self.plan.thread_print())?;
            if round == 1 {
                // Around one wait only, since jcmd itself may use up a container's quota.
                self.save_figures("cpu-1.txt", self.cgroup_figures(Resource::Cpu))?;
                thread::sleep(self.plan.every);
                self.save_figures("cpu-2.txt", self.cgroup_figures(Resource::Cpu))?;
            } else if round < ROUNDS {
                thread::sleep(self.plan.every);
            }
        }
        Ok(())
    }

    fn memory_figures(&self) -> Option<String> {
        let process = self.plan.process.as_ref()?;
        let mut text = process.read("status").ok()?;
        // Tells a heap that is being touched for the first time from growth outside it.
        if let Some(touched) = self.heap_addresses.as_ref().and_then(|it| process.touched(it)) {
            text += &format!("JavaHeapTouched:\t{} kB\n", touched.0 >> 10);
        }
        Some(text + &self.cgroup_figures(Resource::Memory).unwrap_or_default())
    }

    fn cgroup_figures(&self, resource: Resource) -> Option<String> {
        let membership = self.plan.process.as_ref()?.read("cgroup").ok()?;
        let figures = cgroup::figures(resource, &membership, Path::new("/sys/fs/cgroup"));
        Some(figures).filter(|figures| !figures.is_empty())
    }

    /// The heading gives the time by both clocks, since a GC log may have either.
    fn save_figures(&mut self, name: &str, figures: Option<String>) -> Result<()> {
        let Some(figures) = figures else { return Ok(()) };
        let (pid, now) = (self.plan.pid, Timestamp::now());
        let uptime = self.started.and_then(|started| started.elapsed().ok());
        let uptime = uptime.map(|uptime| format!(", uptime {:.3}s", uptime.as_secs_f64()));
        let heading = format!("pausetrail collect: readings of {pid} at {now:.3}");
        self.archive.add_text(name, &format!("{heading}{}\n{figures}", uptime.unwrap_or_default()))
    }

    fn copy_logs(&mut self) -> Result<()> {
        let files = self.log_files();
        if files.is_empty() {
            complain(
                "note",
                match self.logs.is_empty() {
                    true => "No GC log was found.",
                    false => {
                        "The GC log is not in a file that can be read. Save the JVM's output \
                              (kubectl logs, journalctl) and open it with the zip."
                    }
                },
            );
        }
        let (mut room, mut names) = (MOST_LOG_BYTES, BTreeSet::new());
        for (path, mut name, is_shared) in files {
            while !names.insert(name.clone()) {
                name.insert(0, '_');
            }
            match Tail::open(&path, room) {
                Ok(tail) if tail.length == 0 => {}
                Ok(tail) => {
                    room -= tail.length;
                    self.archive.add(&name, |member| tail.copy(is_shared, member))?;
                }
                Err(error) => complain("warning", &format!("{name} cannot be read: {error}.")),
            }
        }
        Ok(())
    }

    /// Each with its name in the zip, and whether it holds other things too.
    fn log_files(&self) -> Vec<(PathBuf, String, bool)> {
        let process = self.plan.process.as_ref();
        let pid = process.map_or(self.plan.pid, Process::inner_pid);
        let mut files: Vec<(PathBuf, String, bool)> = Vec::new();
        // On JDK 8, -verbose:gc means standard output only if no file is named.
        let has_file = self.logs.iter().any(|it| matches!(it.target, Target::File(_)));
        for Output { target, is_shared } in &self.logs {
            match target {
                Target::File(pattern) => {
                    let pattern = process.map_or(pattern.clone(), |it| it.path(pattern));
                    for path in gc_logs::files(&pattern, pid, self.started) {
                        let name = path.file_name().unwrap_or_default().display().to_string();
                        files.push((path, name, *is_shared));
                    }
                }
                Target::Descriptor(_) if has_file => {}
                Target::Descriptor(number) => {
                    let path = process.map(|it| it.descriptor(*number)).filter(|it| it.is_file());
                    files.extend(path.map(|path| (path, "gc-from-output.log".to_owned(), true)));
                }
            }
        }
        files.dedup_by(|a, b| a.0 == b.0);
        files
    }

    /// An error is a whole sentence.
    fn dump_heap(&self, file: &DumpFile) -> Result<PathBuf> {
        let jcmd = self.jcmd.context("The JVM cannot be asked.")?;
        let process = self.plan.process.as_ref();
        let touched =
            process.zip(self.heap_addresses.as_ref()).and_then(|(it, heap)| it.touched(heap));
        file.check_room(touched.filter(|it| *it > Bytes::ZERO).or(self.max_heap), process)?;
        complain("step", "heap dump");
        let answer = jcmd.ask(self.plan.pid, &["GC.heap_dump", &file.argument()], HEAP_DUMP_LIMIT);
        let answer = answer.map_err(|failure| anyhow!("{failure}"))?;
        ensure!(
            file.for_us.is_file(),
            "The JVM said: {}",
            answer.lines().last().unwrap_or_default()
        );
        Ok(file.for_us.clone())
    }

    /// Puts the JVM's answer in the zip, and returns it.
    fn save(&mut self, name: &str, command: &[&str]) -> Result<Option<String>> {
        let answer = self.ask(command)?;
        if let Some(answer) = &answer {
            self.archive.add_text(name, &format!("{:.3}\n{answer}", Timestamp::now()))?;
        }
        Ok(answer)
    }

    fn ask(&mut self, command: &[&str]) -> Result<Option<String>> {
        let Some(jcmd) = self.jcmd.filter(|_| !self.declined.contains(command[0])) else {
            return Ok(None);
        };
        match jcmd.ask(self.plan.pid, command, self.plan.timeout) {
            Ok(answer) => return Ok(Some(answer)),
            Err(Failure::Declined(_)) => _ = self.declined.insert(command[0].to_owned()),
            Err(failure) => {
                let cause = format!("{} was not read. {failure}", command[0]);
                complain("warning", &cause);
                self.give_up(&cause)?;
            }
        }
        Ok(None)
    }

    /// The cause goes in the zip, so that no later report takes a silent JVM for a healthy one.
    fn give_up(&mut self, cause: &str) -> Result<()> {
        self.jcmd = None;
        let note = format!("pausetrail collect: no answer from {}: {cause}\n", self.plan.pid);
        self.archive.add_text("incomplete.txt", &note)
    }
}

fn uptime_in(answer: &str) -> Option<Duration> {
    let seconds = answer.lines().find_map(|line| line.strip_suffix(" s"))?;
    Duration::try_from_secs_f64(seconds.replace(',', ".").parse().ok()?).ok()
}

fn max_heap_in(flags: &str) -> Option<Bytes> {
    let (_, row) = flags.split_once(" MaxHeapSize ")?;
    row.split_whitespace().nth(1)?.parse().ok().map(Bytes)
}

/// The range that `GC.heap_info` gives the heap or its generations. ZGC prints none.
fn addresses_in(heap_info: &str) -> Option<Range<u64>> {
    let addresses =
        heap_info.split(['[', ',', ' ', ')']).filter_map(|word| word.strip_prefix("0x"));
    let addresses = addresses.filter_map(|digits| u64::from_str_radix(digits, 16).ok());
    Some(addresses.clone().min()?..addresses.max()?)
}
