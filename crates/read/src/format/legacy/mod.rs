//! GC logs from before unified logging: JDK 6 to 8, every collector.
//!
//! A collection is a bracket that holds further brackets, such as `[GC [ParNew: ...] ..., 0.01
//! secs]`. Extra flags print into the middle of it and so do concurrent threads, so it may span
//! any number of lines. Lines are therefore cut into [tokens](token), and the tokens fill in the
//! open [event](event) until its own bracket closes.

mod bracket;
mod chatter;
mod cycles;
mod event;
mod g1;
mod header;
mod resizing;
mod shenandoah;
mod token;

#[cfg(test)]
mod tests;

use pausetrail_model::{
    Bytes, Cause, Collector, CpuTimes, EvidenceKind, JdkRange, LossKind, Nanos, PauseKind, Place,
};

use self::bracket::Bracket;
use self::cycles::Cycles;
use self::event::Event;
use self::header::Header;
use self::resizing::Resizing;
use self::shenandoah::Shenandoah;
use self::token::{Token, Tokens};
use super::tenuring;
use crate::cursor::{self, Cursor, SECOND};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Record, Sink, Stamp};

/// What other threads print into the middle of a collection's line.
const INTRUDERS: [&str; 2] = ["OutOfMemory", "Total time for"];

/// When and where something was printed.
type Origin = (Stamp, Place);

#[derive(Default)]
pub(super) struct Legacy {
    /// The collection whose closing bracket has not come yet.
    open: Option<Event>,
    /// A collection that has ended, but whose details or CPU times may still follow.
    ended: Option<Event>,
    cycles: Cycles,
    details: g1::Details,
    header: Header,
    resizing: Resizing,
    shenandoah: Shenandoah,
    /// Lines too plain to be told from an application's count only once the log has shown itself.
    is_under_way: bool,
    has_seen_event: bool,
    /// How many lines of sizes have come since the last pause ended, and belong to none.
    stray_sizes: u32,
    has_closed_event: bool,
}

impl Dialect for Legacy {
    #[rustfmt::skip]
    fn keywords() -> Vec<&'static str> {
        vec![
            "[GC ", "[GC[", "[GC-", "[GC0", "[GC1", "[GC2", "[GC3", "[GC4", "[GC5", "[GC6", "[GC7",
            "[GC8", "[GC9", "[Full GC", "[Incremental GC", "[CMS", "[ParNew", "[Pause ",
            "[Concurrent ", " secs", "[G1Ergonomics", "[Eden: ", "(ms):", " ms]", "[Unloading",
            "Heap before ", "Heap after ", "GC log file ", "-Bit Server VM", "Client VM",
            " page, physical ", tenuring::HEADING, tenuring::ROW,
        ]
    }

    fn is_open(&self) -> bool {
        self.open.is_some()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        // These follow a line that ends in mid-air, and must not be taken for its wrapped half.
        let starts_afresh = Cursor::new(raw).eat_any(&[tenuring::HEADING, header::MEMORY]);
        token::locate(raw).or_else(|| header::locate(raw)).or(starts_afresh.then_some(0))
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        if let Some(claim) = self.body(line, || false, sink) {
            return claim;
        }
        if header::locate(line.text) == Some(0) {
            self.flush(sink);
            if self.header.starts_jvm(line.text) {
                self.finish(sink);
                sink.jvm_started();
            }
            self.is_under_way = true;
        }
        if header::read(line.text, sink) { Claim::Understood } else { Claim::NotMine }
    }

    fn read_next(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        // Another thread may write into the middle of a line, which the scanner must then split.
        let is_shared = || cursor::contains_any(line.text, &INTRUDERS);
        self.body(line, is_shared, sink)
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        self.flush(sink);
        if let Some(event) = self.open.take() {
            event.begun().ends_the_log(!self.has_closed_event, sink);
        }
        self.cycles.give_up(sink);
        self.shenandoah.finish(sink);
    }
}

impl Legacy {
    /// Reads any line but a header's.
    fn body(
        &mut self,
        line: &Line<'_>,
        is_shared: impl Fn() -> bool,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let text = line.text.trim_ascii_start();
        let claim = if self.details.read(text, self.ended.as_mut()) {
            if self.ended.is_none() && text.starts_with(b"[Eden: ") {
                self.stray_sizes(line, sink);
            }
            Claim::Understood
        } else if is_shared() {
            return None;
        } else if token::starts_line(text, self.open.is_some()) {
            self.tokens(text, line, sink)
        } else if self.tenuring(text).is_some()
            || self.free_list(text).is_some()
            || self.shenandoah.plain_line(text, line, self.is_under_way, sink)
            || chatter::read(text, self.is_under_way, sink)
        {
            Claim::Understood
        } else {
            return None;
        };
        self.is_under_way = true;
        Some(claim)
    }

    fn tokens(&mut self, text: &[u8], line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let mut claim = Claim::Understood;
        let mut tokens = Tokens::new(text);
        while let Some(token) = tokens.next() {
            match (token, &mut self.open) {
                (Token::Open(bracket), _) => {
                    if !self.bracket(bracket, &mut tokens, line, sink) {
                        claim = Claim::Unknown;
                    }
                }
                (token, Some(event)) => {
                    if event.take(token) {
                        self.close(sink);
                    }
                }
                // The end of a collection without its start is normal only atop an excerpt.
                (Token::Change(_), None) if self.has_seen_event && self.ended.is_none() => {
                    claim = Claim::Unknown;
                }
                (_, None) => {}
            }
        }
        if self.ended.as_ref().is_some_and(|event| !event.may_have_details()) {
            self.flush(sink);
        }
        claim
    }

    /// Answers whether the bracket made sense.
    fn bracket(
        &mut self,
        bracket: Bracket<'_>,
        tokens: &mut Tokens<'_>,
        line: &Line<'_>,
        sink: &mut dyn Sink,
    ) -> bool {
        let (stamp, gc_id) = tokens.take_stamp();
        let stamp = if stamp.is_empty() { *line.shipped } else { stamp };
        match (bracket, &mut self.open) {
            (Bracket::Event(PauseKind::Young, None), Some(event)) if event.may_hold_young() => {
                event.open_young();
            }
            (Bracket::Event(kind, collector), _) => {
                self.flush(sink);
                if let Some(event) = self.open.take() {
                    event.begun().lost_its_end(stamp, sink);
                }
                self.has_seen_event = true;
                self.open = Some(Event::new(kind, collector, gc_id, (stamp, line.place)));
            }
            (Bracket::Concurrent(collector, step), event) => {
                let during = event.as_ref().map(|event| &event.pause);
                self.cycles.step(collector, step, during, (stamp, line.place), sink);
                self.details.follow(step.starts_with(b"string-dedup") || self.ended.is_some());
                note(sink, Some(collector), JdkRange::until(8));
            }
            (Bracket::Shenandoah(text), _) => {
                return self.shenandoah.event(text, (stamp, line.place), sink).is_some();
            }
            (Bracket::Times(text), None) => self.times(text, sink),
            (Bracket::Leaf(text), None) => self.details.read_bracket(text, self.ended.as_mut()),
            (bracket, Some(event)) => event.open(bracket, stamp),
            (_, None) => {}
        }
        true
    }

    /// G1's sizes, with no pause above them. An excerpt may begin so, but `sort` leaves them all so.
    fn stray_sizes(&mut self, line: &Line<'_>, sink: &mut dyn Sink) {
        const TOO_MANY: u32 = 3;
        self.stray_sizes = self.stray_sizes.saturating_add(1);
        if self.stray_sizes == TOO_MANY {
            sink.loss(Stamp::default(), Nanos::ZERO, line.place, LossKind::OutOfOrder);
        }
    }

    fn close(&mut self, sink: &mut dyn Sink) {
        let Some(mut event) = self.open.take() else { return };
        (self.has_closed_event, self.stray_sizes) = (true, 0);
        event.settle(self.cycles.is_running());
        if event.collector.is_none() && self.resizing.shows_parallel(&event.pause) {
            event.collector = Some(Collector::Parallel);
        }
        self.details.follow(event.may_have_details());
        self.cycles.after_pause(&event, sink);
        self.ended = Some(event);
    }

    fn times(&mut self, text: &[u8], sink: &mut dyn Sink) {
        if let Some(event) = &mut self.ended
            && let Some(cpu) = cpu_times(text)
        {
            event.pause.detail_mut().cpu = Some(cpu);
        }
        self.flush(sink);
    }

    fn flush(&mut self, sink: &mut dyn Sink) {
        self.details.follow(false);
        let Some(event) = self.ended.take() else { return };
        let Event { stamp, collector, jdk, names_old_generation, .. } = event;
        let is_native = matches!(&event.pause.cause, Some(Cause::Other(name)) if &**name == "CollectOnAllocation");
        let jdk = if is_native { JdkRange::default() } else { jdk };
        sink.push(EvidenceKind::GcLog, stamp, Record::Pause(event.into_pause()));
        let jvm = sink.jvm(EvidenceKind::GcLog);
        jvm.native_image |= is_native;
        // Either young collector could run with either old one, which is the one that counts.
        let collector = collector.filter(|_| names_old_generation || jvm.collector.is_none());
        note(sink, collector, jdk);
    }

    /// The line of `-XX:PrintFLSStatistics` that gives the largest free block, in words of eight
    /// bytes. A collection prints it for the old generation first.
    fn free_list(&mut self, text: &[u8]) -> Option<()> {
        let words = Cursor::new(text).expect("Max   Chunk Size: ")?.integer()?;
        let pause = &mut self.open.as_mut().filter(|event| event.is_brief())?.pause;
        pause.detail_mut().largest_free_block.get_or_insert(Bytes(words.saturating_mul(8)));
        Some(())
    }

    /// A line of `-XX:+PrintTenuringDistribution`.
    fn tenuring(&mut self, text: &[u8]) -> Option<()> {
        let mut line = Cursor::new(text);
        let pause = self.open.as_mut().map(|event| &mut event.pause);
        if line.eat(tenuring::ROW) {
            return tenuring::row(
                line,
                pause.and_then(|it| it.detail_mut().tenuring.as_deref_mut()),
            );
        }
        let table = tenuring::heading(*line.expect(tenuring::HEADING)?)?;
        if let Some(pause) = pause {
            pause.detail_mut().tenuring = Some(table);
        }
        Some(())
    }
}

/// Records what the shape of a record shows of its JVM, unless a header or a flag has said so.
fn note(sink: &mut dyn Sink, collector: Option<Collector>, jdk: JdkRange) {
    let jvm = sink.jvm(EvidenceKind::GcLog);
    if !jvm.collector_stated {
        jvm.collector = collector.or(jvm.collector);
    }
    if jvm.version.is_none() {
        jvm.jdk = jvm.jdk.intersection(jdk).unwrap_or(jvm.jdk);
    }
}

/// The inside of `[Times: user=0.01 sys=0.00, real=0.01 secs]`.
fn cpu_times(text: &[u8]) -> Option<CpuTimes> {
    let mut times = Cursor::new(text);
    let mut next = || times.skip_past("=")?.time_in(SECOND);
    Some(CpuTimes { user: next()?, sys: next()?, real: next()? })
}
