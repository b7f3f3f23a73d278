//! Writes unified logs, and analyses text.

use std::fmt::Write;
use std::io::Cursor;

use pausetrail_analyze::analyze;
use pausetrail_read::Reader;
use pausetrail_report::{Finding, Question, Report, Severity};

pub const YOUNG: &str = "Young (Normal) (G1 Evacuation Pause)";
pub const COMPACTION: &str = "Full (G1 Compaction Pause)";
pub const HEAP_ERROR: &str = "java.lang.OutOfMemoryError: Java heap space";
/// Splits a text into files that are opened together.
pub const NEXT_FILE: &str = "\u{c}";

/// A log of a JVM with a 1 GiB heap, which keeps its own clock and GC ids.
#[derive(Clone)]
pub struct Log {
    text: String,
    uptime: f64,
    next_id: u32,
    routine: &'static str,
}

impl Log {
    pub fn of(collector: &str) -> Self {
        let routine = if collector == "G1" { YOUNG } else { "Young (Allocation Failure)" };
        let log = Self { text: String::new(), uptime: 0.01, next_id: 0, routine };
        log.line("gc", &format!("Using {collector}")).line("gc,init", "Version: 17.0.9+9 (release)")
    }

    pub fn g1() -> Self {
        Self::of("G1")
    }

    pub fn zgc() -> Self {
        Self::of("The Z Garbage Collector")
    }

    pub fn line(mut self, tags: &str, message: &str) -> Self {
        writeln!(self.text, "[{:.3}s][info][{tags}] {message}", self.uptime).unwrap();
        self
    }

    /// Output that is not the JVM's log.
    pub fn raw(mut self, text: &str) -> Self {
        writeln!(self.text, "{text}").unwrap();
        self
    }

    pub fn wait(mut self, secs: f64) -> Self {
        self.uptime += secs;
        self
    }

    /// A line of the collection that is about to end.
    pub fn detail(self, tags: &str, message: &str) -> Self {
        let id = self.next_id;
        self.line(tags, &format!("GC({id}) {message}"))
    }

    /// The last line of a collection or cycle.
    pub fn end(self, message: &str) -> Self {
        self.last("gc", message)
    }

    pub fn last(self, tags: &str, message: &str) -> Self {
        let mut log = self.detail(tags, message);
        log.next_id += 1;
        log
    }

    /// A pause, with the heap before and after it in MiB.
    pub fn pause(self, what: &str, (before, after): (u32, u32), millis: f64) -> Self {
        let summary = format!("Pause {what} {before}M->{after}M(1024M) {millis:.3}ms");
        self.wait(millis / 1e3).end(&summary)
    }

    /// The CPU times of the pause that has just ended.
    pub fn cpu(self, user: f64, sys: f64, real: f64) -> Self {
        let id = self.next_id - 1;
        self.line("gc,cpu", &format!("GC({id}) User={user:.2}s Sys={sys:.2}s Real={real:.2}s"))
    }

    pub fn safepoint(self, operation: &str, waiting_ms: f64, working_ms: f64) -> Self {
        let (waiting, working) = ((waiting_ms * 1e6) as u64, (working_ms * 1e6) as u64);
        let message = format!(
            "Safepoint \"{operation}\", Time since last: 1000 ns, Reaching safepoint: {waiting} ns, \
             At safepoint: {working} ns, Total: {} ns",
            waiting + working
        );
        self.wait((waiting_ms + working_ms) / 1e3).line("safepoint", &message)
    }

    pub fn times(self, count: u32, step: impl Fn(Self, u32) -> Self) -> Self {
        (0..count).fold(self, step)
    }

    /// Healthy young collections, `interval` seconds apart.
    pub fn routine(self, count: u32, interval: f64) -> Self {
        let what = self.routine;
        self.times(count, |log, _| log.wait(interval).pause(what, (400, 100), 10.0))
    }

    /// A Full GC after a few minutes of routine work, for each live set in MiB.
    pub fn floors(self, floors: &[u32]) -> Self {
        let what = self.routine;
        let earlier = floors.iter().take(1).chain(floors);
        floors.iter().zip(earlier).fold(self, |log, (&floor, &earlier)| {
            let left = |step| earlier + floor.saturating_sub(earlier) * (step + 1) / 9 + 20;
            let young = |log: Self, step| log.wait(75.0).pause(what, (1024, left(step)), 10.0);
            log.times(8, young).wait(75.0).pause("Full (Allocation Failure)", (1000, floor), 100.0)
        })
    }
}

impl From<Log> for String {
    fn from(log: Log) -> Self {
        log.text
    }
}

pub fn report(text: impl Into<String>) -> Report {
    let mut reader = Reader::new();
    for (index, file) in text.into().split(NEXT_FILE).enumerate() {
        reader.read(&format!("input-{index}"), Cursor::new(file));
    }
    analyze(&reader.finish().unwrap(), &Question::default())
}

pub fn find<'a>(report: &'a Report, id: &str) -> Option<&'a Finding> {
    report.findings.iter().find(|finding| finding.id.as_str() == id)
}

/// The ids of the findings that are more than notes, in the order of their rank.
pub fn problems(report: &Report) -> Vec<&str> {
    let problems = report.findings.iter().filter(|finding| finding.severity > Severity::Note);
    problems.map(|finding| finding.id.as_str()).collect()
}

pub fn commands(finding: &Finding) -> String {
    let commands = finding.next_steps.iter().filter_map(|step| step.command.as_deref());
    commands.collect::<Vec<_>>().join("\n")
}
