//! Running out of memory: Java exceptions, refusals by the system, and kills from outside.
//!
//! One failure is often reported several times over: by the JVM before it dumps the heap, by a
//! logger, by the stack trace and by the line that says the JVM exits. These become one record.

mod exception;
mod kill;
mod message;
mod repeats;
mod unnamed;

#[cfg(test)]
mod tests;

use pausetrail_model::{EvidenceKind, Framework, Nanos, Oom, OomKind, Place, Signal, SignalKind};

use self::kill::Kills;
pub(super) use self::message::{bytes_after, describe};
pub(crate) use self::repeats::fold_deaths;
use self::repeats::{NEARBY_LINES, absorb, is_bare, may_be_one};
use crate::cursor::{self, Cursor};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Record, Sink, Stamp};

/// Enough to get past the class library to the caller.
const MOST_FRAMES: usize = 12;

/// Handlers that log one error in turn do so within this time.
const SAME_MOMENT: Nanos = Nanos::from_millis(20);

/// A platform repeats the news of one death within this time.
const SAME_DEATH: Nanos = Nanos::from_secs(60);

const DUMP_STARTS: &str = "Dumping heap to ";
const DUMP_ENDS: &str = "Heap dump file created";

/// What one line says of a failure.
struct Report {
    oom: Oom,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// The head of a stack trace, or a logger's copy of it.
    Thrown,
    /// `Caused by:`, which repeats an error that was wrapped or thrown again.
    Cause,
    /// Names the class, but is a failure only if a stack follows.
    Mention,
    /// The JVM or the kernel comments on a failure.
    Notice,
}

#[derive(Default)]
pub(super) struct OutOfMemory {
    /// The last line that belonged to a failure.
    last_line: Option<u32>,
    /// The next line may be a frame, of the last failure or of the one held.
    stack: Option<Stack>,
    /// A report whose meaning depends on whether a stack follows.
    held: Option<(Report, Stamp)>,
    /// The latest time on a logger's line, with that line, and the time of the last failure.
    logged: (Stamp, u32),
    failure_logged: Stamp,
    /// A build tool that is reporting its failure, and the line on which it last did.
    build: Option<(Framework, u32)>,
    kills: Kills,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stack {
    Keep,
    /// It is the stack of the cause, which is nearer to the failure than the wrapper's.
    Replace,
    Skip,
}

impl Dialect for OutOfMemory {
    fn keywords() -> Vec<&'static str> {
        let own = [DUMP_STARTS, DUMP_ENDS].into_iter().chain(exception::KEYWORDS);
        own.chain(unnamed::keywords()).chain(kill::keywords()).collect()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        exception::locate(raw)
            .or_else(|| unnamed::locate(raw))
            .or_else(|| kill::locate(raw))
            .or_else(|| cursor::find(raw, DUMP_STARTS))
            .or_else(|| cursor::find(raw, DUMP_ENDS))
    }

    fn is_open(&self) -> bool {
        self.build.is_some()
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        if let Some(claim) = self.read_next(line, sink) {
            return claim;
        }
        let text = line.text.trim_ascii();
        if text.is_empty() {
            return Claim::NotMine;
        }
        self.finish(sink);
        self.stack = None;
        self.follow_context(text, line);
        let is_of_build = self.build.is_some() && unnamed::is_bare_message(text);
        if Self::locate(text) != Some(0) && !is_of_build {
            let Some(whole) = self.kills.continue_yarn(text, line.place) else {
                return if self.kills.note(text) { Claim::Understood } else { Claim::NotMine };
            };
            if let Some(kill) = sink.last_oom() {
                kill.message = whole.message.clone();
                absorb(kill, whole);
            }
        } else {
            self.record(text, line, sink);
        }
        self.last_line = Some(line.place.line_number());
        Claim::Understood
    }

    fn read_next(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        self.stack?;
        let text = line.text.trim_ascii();
        let behind_prefix = || ["\tat ", "  at "].iter().find_map(|it| cursor::find(text, it));
        let frame = exception::frame(text)
            .or_else(|| exception::frame(text[behind_prefix()?..].trim_ascii_start()))
            .filter(|_| exception::locate(text).is_none());
        if let Some(frame) = frame {
            self.frame(frame, line.place, sink);
        } else if !text.starts_with(b"... ") {
            return None;
        }
        self.last_line = Some(line.place.line_number());
        Some(Claim::Understood)
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        if let Some((report, stamp)) = self.held.take()
            && report.form != Form::Mention
        {
            sink.push(EvidenceKind::Errors, stamp, Record::Oom(report.oom));
        }
    }
}

impl OutOfMemory {
    /// How many other lines have come since the last one of a failure.
    fn quiet_lines(&self, place: Place) -> u32 {
        self.last_line.map_or(u32::MAX, |last| place.line_number().saturating_sub(last + 1))
    }

    /// Notes what the lines around a failure say of it: when it was logged, and by which tool.
    fn follow_context(&mut self, text: &[u8], line: &Line<'_>) {
        const LONGEST_PREFIX: usize = 80;
        let here = line.place.line_number();
        let mut starts =
            (0..text.len().min(LONGEST_PREFIX)).filter(|&at| text[at..].starts_with(b"20"));
        let date = starts.find_map(|at| Cursor::new(&text[at..]).date_time());
        if let Some(date) = Some(*line.shipped).filter(|it| !it.is_empty()).or(date) {
            self.logged = (date, here);
        }
        let is_recent = |&(_, at): &(Framework, u32)| here.saturating_sub(at) <= NEARBY_LINES;
        self.build =
            unnamed::build_tool(text).map(|tool| (tool, here)).or(self.build).filter(is_recent);
    }

    fn record(&mut self, text: &[u8], line: &Line<'_>, sink: &mut dyn Sink) {
        let place = line.place;
        if let Some(mut figures) = Cursor::after(text, DUMP_ENDS) {
            let size = figures.skip_past("[").and_then(Cursor::size);
            let took = figures.skip_past(" in ").and_then(Cursor::duration);
            let kind = SignalKind::HeapDumped { size, took };
            // jcmd prints the same line for a dump that someone asked for.
            if sink.last_oom().is_some() && self.quiet_lines(place) <= NEARBY_LINES * 10 {
                let signal = Signal { at: None, kind, place };
                sink.push(EvidenceKind::Errors, *line.shipped, Record::Signal(signal));
            }
            if exception::locate(text) != Some(0) {
                return;
            }
        }
        let thrown = exception::locate(text).and_then(|_| exception::read(text, place));
        let killed = || Some(Report { oom: self.kills.read(text, place)?, form: Form::Notice });
        let unnamed =
            || (!text.starts_with(DUMP_STARTS.as_bytes())).then(|| unnamed::read(text, place));
        if let Some(mut report) = thrown.or_else(killed).or_else(unnamed) {
            report.oom.framework = report.oom.framework.or(self.build.map(|(tool, _)| tool));
            let is_outside = matches!(report.oom.kind, OomKind::Killed | OomKind::NativeCrash);
            self.stack = (!is_outside).then_some(Stack::Keep);
            self.report(report, *line.shipped, sink);
        }
    }

    fn report(&mut self, report: Report, stamp: Stamp, sink: &mut dyn Sink) {
        let Report { oom, form } = &report;
        let quiet = self.quiet_lines(oom.place);
        // A logger's time holds for the trace under it, and not for text further on.
        let logged = match self.logged {
            (time, line) if oom.place.line_number().saturating_sub(line) <= 3 => time,
            _ if *form == Form::Cause && quiet == 0 => self.failure_logged,
            _ => Stamp::default(),
        };
        let gap = logged.since(self.failure_logged);
        let is_logged_again = oom.thread.is_none() && gap.is_some_and(|it| it.abs() <= SAME_MOMENT);
        self.failure_logged = logged;
        let is_later_death = self.stack.is_none() && gap.is_some_and(|it| it.abs() > SAME_DEATH);
        let is_near = quiet <= NEARBY_LINES && !is_later_death;
        let is_its_cause =
            |earlier: &Oom| *form == Form::Cause && quiet == 0 && earlier.kind == OomKind::Unknown;
        let earlier =
            (sink.last_oom()).filter(|it| is_its_cause(it) || may_be_one(it, oom, is_near));
        let Some(earlier) = earlier.filter(|_| *form != Form::Mention) else {
            return match form {
                Form::Mention => self.held = Some((report, stamp)),
                _ => sink.push(EvidenceKind::Errors, stamp, Record::Oom(report.oom)),
            };
        };
        let is_repeat = match form {
            Form::Cause => quiet == 0 || is_bare(earlier) || is_logged_again,
            Form::Thrown => is_logged_again || (is_bare(earlier) && oom.thread.is_some()),
            Form::Notice | Form::Mention => true,
        };
        if is_repeat {
            self.stack = self.stack.map(|_| match form {
                Form::Cause => Stack::Replace,
                _ if earlier.frames.is_empty() => Stack::Keep,
                _ => Stack::Skip,
            });
            absorb(earlier, report.oom);
        } else if is_bare(earlier) {
            self.held = Some((report, stamp));
        } else {
            sink.push(EvidenceKind::Errors, stamp, Record::Oom(report.oom));
        }
    }

    fn frame(&mut self, frame: &[u8], place: Place, sink: &mut dyn Sink) {
        if let Some((Report { oom, .. }, stamp)) = self.held.take() {
            let is_near = self.quiet_lines(place) <= NEARBY_LINES;
            match sink.last_oom().filter(|it| is_bare(it) && may_be_one(it, &oom, is_near)) {
                Some(earlier) => absorb(earlier, oom),
                None => sink.push(EvidenceKind::Errors, stamp, Record::Oom(oom)),
            }
        }
        let Some(oom) = sink.last_oom().filter(|_| self.stack != Some(Stack::Skip)) else { return };
        if self.stack.replace(Stack::Keep) == Some(Stack::Replace) {
            oom.frames.clear();
        }
        message::add_frame(frame, oom);
    }
}

/// Adds the failure of a crash report, of which the JVM may have warned just before.
pub(super) fn add(oom: Oom, stamp: Stamp, sink: &mut dyn Sink) {
    /// A header's advice on what to do stands between what failed and where.
    const HEADER_LINES: u32 = 30;
    let is_same = |earlier: &&mut Oom| {
        let is_near =
            oom.place.line_number().saturating_sub(earlier.place.line_number()) <= HEADER_LINES;
        earlier.pid.is_none() && may_be_one(earlier, &oom, is_near)
    };
    match sink.last_oom().filter(is_same) {
        Some(earlier) => absorb(earlier, oom),
        None => sink.push(EvidenceKind::Errors, stamp, Record::Oom(oom)),
    }
}
