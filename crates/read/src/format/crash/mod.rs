//! Crash reports (hs_err files), whole or in part, and `jcmd VM.info`, which is one without a crash.
//!
//! Flags and Native Memory Tracking are left to their own dialects. The environment, registers and
//! the contents of memory may hold secrets, and are never read.

mod frame;
mod header;
mod history;
mod host;

#[cfg(test)]
mod tests;

use pausetrail_model::{
    CodeKind, Crash, EvidenceKind, HostMemory, Jvm, Oom, Place, Signal, SignalKind,
};

use self::header::Header;
use self::history::History;
use self::host::Host;
use super::heap_summary::{HeapPrint, HeapSummary};
use super::oom;
use crate::cursor::{self, Cursor, SECOND};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Record, Sink, Stamp};

const SYSTEM: &str = "S Y S T E M";
const THREAD: &str = "Current thread (0x";
/// The lines with which an excerpt of the body may begin.
const HEADINGS: [&str; 7] = [
    "S U M M A R Y",
    "T H R E A D",
    "P R O C E S S",
    SYSTEM,
    THREAD,
    "GC Heap History (",
    "GC Heap Usage History (",
];
const EVENTS: [&str; 2] = [" GC heap before", " {heap Before GC"];

const MOST_JAVA_FRAMES: usize = 12;

#[derive(Default)]
pub(super) struct CrashReports {
    open: Option<Box<Report>>,
}

#[derive(Default)]
struct Report {
    shipped: Stamp,
    header: Header,
    in_body: bool,
    /// The next frames are of the thread that crashed.
    in_stack: bool,
    has_ended: bool,
    crash: Crash,
    jvm: Jvm,
    /// The heap at the end, and where it is printed.
    heap: Option<(HeapPrint, Place)>,
    history: History,
    host: Host,
    host_place: Option<Place>,
}

impl Dialect for CrashReports {
    fn keywords() -> Vec<&'static str> {
        [&header::KEYWORDS[..], &HEADINGS, &EVENTS].concat()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        header::locate(raw).or_else(|| locate_body(raw))
    }

    fn is_open(&self) -> bool {
        self.open.is_some()
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        if let Some(claim) = self.read_next(line, sink) {
            return claim;
        }
        let text = line.text.trim_ascii();
        if self.open.is_none() && Self::locate(text).is_some() {
            self.open = Some(Box::new(Report { shipped: *line.shipped, ..Report::default() }));
            return self.read_next(line, sink).unwrap_or(Claim::Unknown);
        }
        if self.open.is_some() && !text.is_empty() { Claim::Understood } else { Claim::NotMine }
    }

    /// Takes the lines that are used, and those that another dialect could mistake for its own.
    fn read_next(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        let (report, text) = (self.open.as_mut()?, line.text.trim_ascii());
        if text.is_empty() {
            return None;
        }
        let is_next_report = match report.in_body {
            true => header::locate(text).is_some() && !text.starts_with(b"Event: "),
            false => report.header.reason.is_some() && header::opens_report(text),
        };
        report.in_body |= locate_body(text).is_some() && header::locate(text).is_none();
        let is_read = !is_next_report
            && match report.in_body {
                true => report.read_body(text, line.place),
                false => report.header.read(text, line.place, &mut report.crash, &mut report.jvm),
            };
        // On a console nothing marks the end of the header, and the next JVM may follow at once.
        if is_next_report || report.has_ended || !(is_read || report.in_body) {
            self.finish(sink);
        }
        is_read.then_some(Claim::Understood)
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        if let Some(report) = self.open.take() {
            report.push(sink);
        }
    }
}

fn locate_body(raw: &[u8]) -> Option<usize> {
    let is_event = || cursor::contains_any(raw, &EVENTS);
    let at = HEADINGS.iter().find_map(|heading| cursor::find(raw, heading));
    let at = at.or_else(|| cursor::find(raw, "Event: ").filter(|_| is_event()))?;
    let rule = raw[..at].iter().rev().take_while(|byte| b"- ".contains(byte)).count();
    Some(at - raw[at - rule..at].trim_ascii_start().len())
}

impl Report {
    fn read_body(&mut self, text: &[u8], place: Place) -> bool {
        // Behind a log shipper's prefix, a heap's first line would be taken for a reading of its own.
        let text = &text[HeapSummary::locate(text).unwrap_or(0)..];
        if self.history.read(text, place) || self.read_thread(text) || self.read_heap(text, place) {
            return true;
        }
        if self.host.read(text, self.header.is_windows) {
            self.host_place.get_or_insert(place);
            return true;
        }
        if let Some(mut elapsed) = Cursor::after(text, "elapsed time: ") {
            self.crash.uptime = elapsed.time_in(SECOND);
            // Up to JDK 8 this is a line of its own, and the last.
            self.has_ended = text.starts_with(b"elapsed");
            return true;
        }
        self.header.is_windows |= text.starts_with(b"OS:") && cursor::contains(text, "Windows");
        self.has_ended = text == b"END.";
        self.has_ended || locate_body(text).is_some() || text.starts_with(b"vm_info: ")
    }

    fn read_thread(&mut self, text: &[u8]) -> bool {
        let (crash, mut line) = (&mut self.crash, Cursor::new(text));
        if line.eat(THREAD) {
            let kind = line.skip_past("):").map(Cursor::word).unwrap_or_default();
            let name = line.skip_past("\"").and_then(|it| it.until("\""));
            // `WorkerThread` and `GangWorker` are named for what they do.
            crash.in_gc_thread = cursor::contains(kind, "GC") || cursor::contains(kind, "Worker");
            crash.thread = name.filter(|&it| it != b"Unknown thread").map(cursor::name);
        } else if line.eat_any(&["C1:", "C2:", "JVMCI:"]) {
            let mut words = text.split(|&byte| byte == b' ');
            crash.compiling = words.find(|word| cursor::contains(word, "::")).map(cursor::name);
        } else if line.eat_any(&["Native frames: ", "Java frames: "]) {
            self.in_stack = crash.java_frames.is_empty();
        } else if let Some(frame) = frame::read(text) {
            let is_java = matches!(frame.code, CodeKind::Compiled | CodeKind::Interpreted);
            if is_java && self.in_stack && crash.java_frames.len() < MOST_JAVA_FRAMES {
                crash.java_frames.extend(frame.symbol);
            }
        } else if line.eat_any(&["0x", "=>0x"]) && cursor::contains(text, " JavaThread \"") {
            *crash.java_threads.get_or_insert(0) += 1;
        } else {
            return false;
        }
        true
    }

    fn read_heap(&mut self, text: &[u8], place: Place) -> bool {
        if HeapPrint::opens(text) {
            self.heap = Some((HeapPrint::default(), place));
        }
        self.heap.as_mut().is_some_and(|(print, _)| print.read(text))
    }

    fn push(self, sink: &mut dyn Sink) {
        let Self { header, mut crash, mut jvm, history, host: Host { memory, .. }, .. } = self;
        let heap = self.heap.and_then(|(it, place)| Some((it.heap_use()?, it.collector, place)));
        jvm.collector = heap.and_then(|(_, collector, _)| collector).or(history.collector());
        jvm.max_heap = heap.and_then(|(heap_use, ..)| heap_use.heap.max);
        jvm.machine_memory = memory.container_limit.or(memory.total);
        jvm.pid = crash.pid;
        let end = Stamp { uptime: crash.uptime, ..self.shipped };
        history.push_pauses(sink);
        if let Some(place) = header.reason.or(header.oom.as_ref().map(|oom| oom.place)) {
            crash.out_of_memory = header.oom.is_some();
            crash.is_cut = self.in_body && !self.has_ended && memory.total.is_none();
            if crash.is_cut {
                sink.problem(CUT.to_owned());
            }
            if let Some(oom) = header.oom {
                let (thread, frames) = (crash.thread.clone(), crash.java_frames.clone());
                let (pid, on_windows) = (crash.pid, header.is_windows);
                oom::add(Oom { thread, frames, pid, on_windows, fatal: true, ..oom }, end, sink);
            }
            let signal = Signal { at: None, kind: SignalKind::Crash(Box::new(crash)), place };
            sink.push(EvidenceKind::Errors, end, Record::Signal(signal));
        }
        if let Some((heap_use, _, place)) = heap {
            sink.snapshot(self.shipped, place, jvm.clone(), heap_use.into());
        }
        if let Some(place) = self.host_place.filter(|_| memory != HostMemory::default()) {
            sink.snapshot(self.shipped, place, jvm.clone(), memory.into());
        }
        if jvm != Jvm::default() {
            sink.jvm(EvidenceKind::Settings).merge(jvm);
        }
    }
}

const CUT: &str = "This crash report is incomplete: it ends before its section on the system, so \
    the host's memory is not known.";
