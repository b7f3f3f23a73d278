//! Unified logging (JDK 9 and later), the native image log that imitates it, and the safepoint
//! and TLAB lines that JDK 8 words the same way.
//!
//! Tags are optional, so a message is recognised by its first words.

mod begun;
mod cycles;
mod decorators;
mod details;
mod header;
pub(crate) mod heading;
mod keywords;
mod kinds;
mod locate;
mod metaspace;
mod notices;
mod pauses;
mod safepoints;
mod shenandoah;
mod tlab;
mod zgc;

use pausetrail_model::{Bytes, Cause, Collector, EvidenceKind, JdkRange, Jvm, Name, Nanos, Place};

use self::decorators::{Decorators, Layout};
use crate::cursor::{self, Cursor, MILLISECOND};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Record, Sink, Stamp};

#[derive(Default)]
pub(crate) struct Unified {
    layout: Layout,
    log: Log,
}

impl Dialect for Unified {
    fn keywords() -> Vec<&'static str> {
        keywords::KEYWORDS.into()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        locate::first_record(raw)
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let mut rest = line.text;
        let mut claim = Claim::NotMine;
        loop {
            let layout = Layout::of(rest);
            let is_located = Self::locate(rest) == Some(0);
            self.layout = layout.filter(|_| is_located).unwrap_or(self.layout);
            let (decorators, text) =
                layout.map_or_else(|| Decorators::legacy(rest), |it| it.split(rest));
            let next = locate::next_record(text, decorators.is_bracketed()).filter(|_| is_located);
            let message = Message::new(decorators, &text[..next.unwrap_or(text.len())], line);
            claim = claim.and(match is_located {
                true => self.log.read(&message, sink),
                false => self.log.read_unlocated(&message, sink),
            });
            match next {
                Some(next) => rest = &text[next..],
                None => return claim,
            }
        }
    }

    #[inline]
    fn read_next(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        // Without tags, only the line above shows that these are not the output of jcmd.
        if self.log.metaspace_report.is_some() {
            let (decorators, text) = Decorators::split(line.text);
            let claim = self.log.read_metaspace_report(&Message::new(decorators, text, line), sink);
            if claim.is_some() {
                return claim;
            }
        }
        if !self.layout.fits(line.text) {
            self.layout =
                Layout::of(line.text).filter(|_| locate::is_decorated_record(line.text))?;
        }
        let (decorators, text) = self.layout.split(line.text);
        let is_one_record = locate::next_record(text, true).is_none();
        is_one_record.then(|| self.log.read(&Message::new(decorators, text, line), sink))
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        self.log.end(sink);
    }
}

/// One line of the log, taken apart.
struct Message<'a> {
    decorators: Decorators<'a>,
    gc_id: Option<u32>,
    /// Generational ZGC's `y`, `Y` or `O`.
    generation: Option<u8>,
    indent: usize,
    text: Cursor<'a>,
    place: Place,
    shipped: &'a Stamp,
}

impl<'a> Message<'a> {
    #[inline(always)]
    fn new(decorators: Decorators<'a>, text: &'a [u8], line: &'a Line<'_>) -> Self {
        let mut text = Cursor::new(text);
        let gc_id = locate::gc_id(&mut text);
        let generation = match text.rest() {
            [b'y' | b'Y' | b'O', b':', b' ', ..] | [b'y' | b'Y' | b'O', b':'] => {
                Some(text.take(3)[0])
            }
            _ => None,
        };
        let indent = text.take_while(|byte| byte == b' ').len();
        let text = Cursor::new(text.rest().trim_ascii_end());
        Self {
            decorators,
            gc_id,
            generation,
            indent,
            text,
            place: line.place,
            shipped: line.shipped,
        }
    }

    /// When the line was written, which is at the end of what it reports.
    fn stamp(&self) -> Stamp {
        self.decorators.stamp().or(*self.shipped)
    }

    /// What follows `opening`, if the message starts with it.
    #[inline]
    fn after(&self, opening: &str) -> Option<Cursor<'a>> {
        let mut text = self.text;
        text.eat(opening).then_some(text)
    }
}

/// What is known of the JVM that is writing, and its records that are not yet complete.
#[derive(Default)]
struct Log {
    collector: Option<Collector>,
    jdk: JdkRange,
    generational: bool,
    native_image: bool,
    pid: Option<u32>,
    region_size: Option<Bytes>,
    /// The header of the current JVM is being read: no record has followed it yet.
    starting: bool,
    /// A message without tags has been read, so later ones are ours if their wording is.
    untagged: bool,
    /// When the latest pause ended.
    latest: Stamp,
    names: Names,
    pauses: pauses::Pauses,
    cycles: cycles::Cycles,
    safepoints: safepoints::Safepoints,
    metaspace_report: Option<metaspace::FailedIn>,
    tlab_threads: Vec<pausetrail_model::TlabThread>,
}

impl Log {
    #[inline]
    fn read(&mut self, message: &Message<'_>, sink: &mut dyn Sink) -> Claim {
        self.follow_process(message, sink);
        let decorators = &message.decorators;
        self.untagged |= decorators.tags.is_none() && message.gc_id.is_some();
        match self.interpret(message, sink) {
            Some(claim) => claim,
            None if kinds::is_known(message) => Claim::Understood,
            None => Claim::Unknown,
        }
    }

    /// A line that proves nothing by itself is ours only in the light of the lines before it.
    fn read_unlocated(&mut self, message: &Message<'_>, sink: &mut dyn Sink) -> Claim {
        if let Some(claim) = self.continue_safepoint_block(message, sink) {
            return claim;
        }
        let is_plausible = message.decorators.is_bracketed() == self.pauses.bracketed;
        if !(self.untagged && is_plausible && kinds::has_known_wording(message)) {
            return Claim::NotMine;
        }
        self.interpret(message, sink);
        Claim::Understood
    }

    /// `None` for a message that holds nothing that the model has a place for.
    #[inline]
    fn interpret(&mut self, message: &Message<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        let text = message.text;
        if message.gc_id.is_none() {
            return self.interpret_without_id(message, sink);
        }
        if text.starts_with("Pause ") {
            return self.read_pause(message, sink);
        }
        if text.starts_with("Concurrent ") {
            return self.read_concurrent(message, sink);
        }
        self.pauses.under_way.goes_on(message);
        self.read_detail(message, sink)
            .or_else(|| self.read_zgc(message, sink))
            .or_else(|| self.read_tlab(message, sink))
            .or_else(|| self.read_notice(message, sink))
            .or_else(|| self.read_shenandoah(message, sink))
            .or_else(|| self.read_unlabelled_pause(message, sink))
    }

    fn interpret_without_id(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        if pauses::is_pause(message.text) {
            return self.read_pause(message, sink);
        }
        self.read_safepoint(message, sink)
            .or_else(|| self.read_metaspace_report(message, sink))
            .or_else(|| self.read_header(message, sink))
            .or_else(|| self.read_tlab(message, sink))
            .or_else(|| self.read_notice(message, sink))
            .or_else(|| self.read_shenandoah(message, sink))
    }

    #[inline]
    fn follow_process(&mut self, message: &Message<'_>, sink: &mut dyn Sink) {
        let Some(pid) = message.decorators.pid() else { return };
        if self.pid.is_some_and(|known| known != pid) {
            self.end(sink);
            sink.jvm_started();
        }
        self.pid = Some(pid);
    }

    /// Time that runs backwards means another JVM, or another part of this one's log.
    fn follow_time(&mut self, now: Stamp, sink: &mut dyn Sink) {
        const JITTER: Nanos = Nanos::from_millis(10);
        if now.since(self.latest).is_some_and(|passed| passed + JITTER < Nanos::ZERO) {
            self.release(sink);
            self.close_cycles(sink);
            (self.collector, self.jdk) = (None, JdkRange::default());
        }
        self.latest = now;
    }

    /// Hands over whatever is open, and forgets the JVM.
    fn end(&mut self, sink: &mut dyn Sink) {
        self.release(sink);
        let pauses::Pauses { under_way, drafts, .. } = &mut self.pauses;
        under_way.finish(|gc_id| drafts.iter().map(|it| it.time_in_phases(gc_id)).sum(), sink);
        self.close_cycles(sink);
        *self = Self {
            untagged: self.untagged,
            names: std::mem::take(&mut self.names),
            ..Self::default()
        };
    }

    /// Hands over the records that were waiting for one more line.
    fn release(&mut self, sink: &mut dyn Sink) {
        self.release_pause(sink);
        self.release_safepoint(sink);
    }

    /// Pushes a record after those that were waiting, so that they stay in order.
    fn emit(
        &mut self,
        layer: EvidenceKind,
        start: Stamp,
        record: Record,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        self.release(sink);
        self.push(layer, start, record, sink);
        Some(Claim::Understood)
    }

    fn push(&mut self, layer: EvidenceKind, start: Stamp, record: Record, sink: &mut dyn Sink) {
        self.starting = false;
        sink.push(layer, start, record);
        self.describe(sink.jvm(layer));
    }

    fn describe(&self, jvm: &mut Jvm) {
        jvm.collector = jvm.collector.or(self.collector);
        jvm.generational |= self.generational;
        jvm.native_image |= self.native_image;
        jvm.pid = jvm.pid.or(self.pid);
        jvm.region_size = self.region_size.or(jvm.region_size);
        if self.native_image {
            jvm.jdk = JdkRange::default();
        } else if jvm.version.is_none() {
            jvm.jdk = jvm.jdk.intersection(self.jdk).unwrap_or(jvm.jdk);
        }
    }

    #[inline]
    fn infer_collector(&mut self, collector: Collector) {
        self.collector.get_or_insert(collector);
    }

    #[inline]
    fn infer_jdk(&mut self, range: JdkRange) {
        self.jdk = self.jdk.intersection(range).unwrap_or(self.jdk);
    }
}

/// Shares the few names that a log repeats without end.
#[derive(Default)]
struct Names(Vec<Name>);

impl Names {
    fn get(&mut self, text: &[u8]) -> Name {
        const MOST: usize = 64;
        if let Some(known) = self.0.iter().find(|name| name.as_bytes() == text) {
            return known.clone();
        }
        let name = cursor::name(text);
        if self.0.len() < MOST {
            self.0.push(name.clone());
        }
        name
    }

    fn cause(&mut self, text: &[u8]) -> Cause {
        let text = text.strip_prefix(b"java.lang.").unwrap_or(text);
        Cause::known(text).unwrap_or_else(|| Cause::Other(self.get(text)))
    }
}

/// A duration in `ms`. Insisting on the whole unit keeps a number that was cut short out.
#[inline]
fn millis(text: &mut Cursor<'_>) -> Option<Nanos> {
    text.attempt(|text| {
        text.skip_spaces().time_in(MILLISECOND).filter(|_| text.skip_spaces().eat("ms"))
    })
}
