//! Running out of memory: Java exceptions, native crashes, and kills from outside.
//!
//! One failure is often reported several times over: by the JVM before it dumps the heap, by a
//! logger, by the stack trace and by the line that says the JVM exits. These become one record.

mod exception;
mod message;
mod outside;

#[cfg(test)]
mod tests;

use pausetrail_model::{EvidenceKind, Oom, OomKind, Signal, SignalKind};

use crate::cursor::{self, Cursor};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Record, Sink, Stamp};

/// Enough to get past the class library to the caller.
const MOST_FRAMES: usize = 12;

/// Reports further apart than this many lines are of different failures. The kernel prints its
/// table of tasks between two reports, but those are matched by process id.
const NEARBY_LINES: u32 = 12;

const DUMP_STARTS: &str = "Dumping heap to ";
const DUMP_ENDS: &str = "Heap dump file created";

/// What one line says of a failure.
struct Report {
    oom: Oom,
    voice: Voice,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Voice {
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
    /// Lines since the last one that belonged to a failure.
    quiet_lines: u32,
    /// What the very next line may continue.
    open: Open,
    /// A report whose meaning depends on whether a stack follows.
    held: Option<(Report, Stamp)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Open {
    #[default]
    Nothing,
    Stack {
        keep_frames: bool,
    },
    Banner,
}

impl Dialect for OutOfMemory {
    fn locate(raw: &[u8]) -> Option<usize> {
        exception::locate(raw)
            .or_else(|| outside::locate(raw))
            .or_else(|| cursor::find(raw, DUMP_STARTS))
            .or_else(|| cursor::find(raw, DUMP_ENDS))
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
        let is_located = Self::locate(text) == Some(0);
        let claim = if is_located { self.record(text, line, sink) } else { self.comment(text) };
        if claim == Claim::NotMine {
            self.quiet_lines = self.quiet_lines.saturating_add(1);
            self.open = Open::Nothing;
        }
        claim
    }

    fn read_next(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        let Open::Stack { .. } = self.open else { return None };
        let text = line.text.trim_ascii();
        let behind_prefix = || ["\tat ", "  at "].iter().find_map(|it| cursor::find(text, it));
        let frame = exception::frame(text)
            .or_else(|| exception::frame(text[behind_prefix()?..].trim_ascii_start()))
            .filter(|_| exception::locate(text).is_none());
        if let Some(frame) = frame {
            self.frame(frame, sink);
        } else if !text.starts_with(b"... ") {
            return None;
        }
        Some(Claim::Understood)
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        if let Some((report, stamp)) = self.held.take()
            && report.voice != Voice::Mention
        {
            sink.push(EvidenceKind::Errors, stamp, Record::Oom(report.oom));
        }
    }
}

impl OutOfMemory {
    fn record(&mut self, text: &[u8], line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        if let Some(report) = exception::read(text, line.place) {
            self.open = Open::Stack { keep_frames: true };
            let is_mention = report.voice == Voice::Mention;
            self.report(report, line.shipped, sink);
            if is_mention {
                return Claim::Understood;
            }
        } else if let Some(oom) = outside::read(text, line.place) {
            self.open = if oom.kind == OomKind::Killed { Open::Nothing } else { Open::Banner };
            self.report(Report { oom, voice: Voice::Notice }, line.shipped, sink);
        } else if let Some(mut figures) = Cursor::after(text, DUMP_ENDS) {
            let size = figures.skip_past("[").and_then(Cursor::size);
            let took = figures.skip_past(" in ").and_then(Cursor::duration);
            let kind = SignalKind::HeapDumped { size, took };
            // jcmd prints the same line for a dump that someone asked for.
            if sink.last_oom().is_some() && self.quiet_lines <= NEARBY_LINES * 10 {
                let signal = Signal { at: None, kind, place: line.place };
                sink.push(EvidenceKind::Errors, line.shipped, Record::Signal(signal));
            }
        } else if !text.starts_with(DUMP_STARTS.as_bytes()) {
            return Claim::NotMine;
        }
        self.quiet_lines = 0;
        Claim::Understood
    }

    /// The other lines of a crash banner, or of the JVM's note that it runs a command.
    fn comment(&mut self, text: &[u8]) -> Claim {
        if self.open == Open::Nothing || !text.starts_with(b"#") {
            return Claim::NotMine;
        }
        self.open = Open::Banner;
        Claim::Understood
    }

    fn report(&mut self, report: Report, stamp: Stamp, sink: &mut dyn Sink) {
        let is_near = self.quiet_lines <= NEARBY_LINES;
        let Report { oom, voice } = &report;
        let earlier = sink.last_oom().filter(|earlier| may_be_one(earlier, oom, is_near));
        match (earlier, voice) {
            (_, Voice::Mention) => self.held = Some((report, stamp)),
            (Some(earlier), Voice::Notice | Voice::Cause)
                if *voice == Voice::Notice || self.quiet_lines == 0 || is_bare(earlier) =>
            {
                if let Open::Stack { keep_frames } = &mut self.open {
                    *keep_frames = earlier.frames.is_empty();
                }
                absorb(earlier, report.oom);
            }
            (Some(earlier), Voice::Thrown) if is_bare(earlier) && oom.thread.is_some() => {
                absorb(earlier, report.oom);
            }
            (Some(earlier), Voice::Thrown) if is_bare(earlier) => self.held = Some((report, stamp)),
            _ => sink.push(EvidenceKind::Errors, stamp, Record::Oom(report.oom)),
        }
    }

    fn frame(&mut self, frame: &[u8], sink: &mut dyn Sink) {
        if let Some((Report { oom, .. }, stamp)) = self.held.take() {
            let is_near = self.quiet_lines <= NEARBY_LINES;
            match sink.last_oom().filter(|it| is_bare(it) && may_be_one(it, &oom, is_near)) {
                Some(earlier) => absorb(earlier, oom),
                None => sink.push(EvidenceKind::Errors, stamp, Record::Oom(oom)),
            }
        }
        self.quiet_lines = 0;
        if self.open == (Open::Stack { keep_frames: true })
            && let Some(oom) = sink.last_oom().filter(|oom| oom.frames.len() < MOST_FRAMES)
        {
            oom.frames.push(cursor::name(frame));
        }
    }
}

/// Whether the report came without a thread or a stack, so that a fuller one may follow.
fn is_bare(oom: &Oom) -> bool {
    oom.frames.is_empty() && oom.thread.is_none() && !oom.fatal
}

fn may_be_one(earlier: &Oom, later: &Oom, is_near: bool) -> bool {
    let is_exception = |oom: &Oom| !matches!(oom.kind, OomKind::Killed | OomKind::NativeCrash);
    let is_vague = |oom: &Oom| oom.kind == OomKind::Unknown && oom.message.is_none();
    let kinds_agree = earlier.kind == later.kind
        || (is_vague(earlier) && is_exception(later))
        || (is_vague(later) && is_exception(earlier));
    kinds_agree && earlier.pid.zip(later.pid).map_or(is_near, |(one, other)| one == other)
}

fn absorb(oom: &mut Oom, more: Oom) {
    if oom.kind == OomKind::Unknown {
        oom.kind = more.kind;
    }
    // A banner opens with the same sentence every time, and says what failed on its next line.
    if oom.message.is_none() || more.requested.is_some() {
        oom.message = more.message.or(oom.message.take());
    }
    oom.thread = oom.thread.take().or(more.thread);
    oom.requested = oom.requested.or(more.requested);
    oom.limit = oom.limit.or(more.limit);
    oom.pid = oom.pid.or(more.pid);
    oom.fatal |= more.fatal;
    if oom.frames.is_empty() {
        oom.frames = more.frames;
    }
}
