//! Safepoint lines, statistics tables and timeout reports, from JDK 6 on.

use pausetrail_model::{
    Collector, EvidenceKind, JdkRange, LossKind, Name, Nanos, Place, Safepoint, Signal, SignalKind,
};

use super::{Log, Message};
use crate::cursor::{self, Cursor, MILLISECOND, SECOND, contains};
use crate::dialect::Claim;
use crate::record::{Record, Sink, Stamp};

pub(super) const STOPPED: &str = "Total time for which application threads were stopped: ";
pub(super) const STOPPING: &str = "Stopping threads took: ";
pub(super) const TIMEOUT: &str = "# SafepointSynchronize::begin: ";

#[derive(Default)]
pub(super) struct Safepoints {
    /// From `Entering safepoint region`, which precedes the line with the times.
    operation: Option<Name>,
    /// A safepoint that the next line may say more about.
    held: Option<(Stamp, Safepoint)>,
    timeout: Option<(Stamp, Signal)>,
    in_statistics: bool,
    /// A row of the statistics that someone cut before its times, and where it stands.
    half_row: Option<(Vec<u8>, Stamp, Place)>,
}

pub(super) fn is_statistics_header(text: &[u8]) -> bool {
    let mut text = Cursor::new(text);
    text.eat_any(&["vmop ", "VM Operation "])
        && text.skip_spaces().eat("[")
        && text.skip_spaces().eat("threads:")
}

impl Log {
    #[inline]
    pub(super) fn read_safepoint(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let mut text = message.text;
        let read = if text.eat("Safepoint \"") {
            self.read_summary(message, text, sink).or_else(|| torn(message, sink))
        } else if text.eat(STOPPED) {
            self.read_stopped(message, text, sink).or_else(|| torn(message, sink))
        } else if text.eat(STOPPING) {
            self.read_stopping(message, text, sink)
        } else if text.eat("Entering safepoint region: ") {
            self.infer_jdk(JdkRange::between(9, 12));
            self.safepoints.operation = Some(self.operation(text.rest()));
            Some(())
        } else if text.eat_any(&["Application time: ", "Leaving safepoint region"]) {
            Some(())
        } else if text.starts_with(TIMEOUT) {
            self.read_timeout(message, sink);
            Some(())
        } else if is_statistics_header(text.rest()) {
            self.safepoints.in_statistics = true;
            Some(())
        } else {
            return self.continue_safepoint_block(message, sink);
        };
        Some(read.map_or(Claim::Unknown, |()| Claim::Understood))
    }

    pub(super) fn continue_safepoint_block(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let text = message.text;
        let names_thread = text.starts_with("# \"") || text.starts_with("java.lang.Thread.State");
        if self.safepoints.timeout.is_some() && names_thread {
            self.read_timeout(message, sink);
            return Some(Claim::Understood);
        }
        let in_table = self.safepoints.in_statistics
            || message.decorators.is_legacy()
            || message.decorators.tags == Some(b"safepoint,stats");
        in_table.then_some(())?;
        let row = self.read_statistics_row(text, message.stamp(), message.place, sink);
        row.or_else(|| self.read_half_row(message, sink)).map(|()| Claim::Understood)
    }

    /// The table is too wide for a ticket, so people put the times on a line of their own.
    fn read_half_row(&mut self, message: &Message<'_>, sink: &mut dyn Sink) -> Option<()> {
        let mut text = message.text;
        self.safepoints.in_statistics.then_some(())?;
        if text.starts_with("[time:") {
            return Some(());
        }
        let name = text.until("[")?;
        numbers(text.until("]")?)?;
        if !name.is_empty() {
            let row = (message.text.rest().to_vec(), message.stamp(), message.place);
            return text.is_empty().then(|| self.safepoints.half_row = Some(row));
        }
        let (mut row, stamp, place) = self.safepoints.half_row.take()?;
        row.extend_from_slice(message.text.rest());
        self.read_statistics_row(Cursor::new(&row), stamp, place, sink)
    }

    /// Releases add and drop fields, so each is optional but the total.
    fn read_summary(
        &mut self,
        message: &Message<'_>,
        mut text: Cursor<'_>,
        sink: &mut dyn Sink,
    ) -> Option<()> {
        let operation = text.take_while(|byte| byte != b'"');
        text.take(1);
        let (mut waiting, mut total, mut running_threads) = (None, None, None);
        let mut jdk = JdkRange::since(13);
        // Someone who leaves fields out may leave the total out too. A line that was cut did not.
        let (mut is_abridged, mut stopped) = (true, Nanos::ZERO);
        while text.eat(",") {
            let value = |text: &mut Cursor<'_>| text.skip_spaces().duration();
            if text.skip_spaces().eat("Time since last:") {
                value(&mut text)?;
                is_abridged = false;
            } else if text.eat("Reaching safepoint:") {
                waiting = value(&mut text);
            } else if text.eat("Total:") {
                total = value(&mut text);
            } else if text.eat("Threads: ") {
                (running_threads, jdk) = (text.int(), JdkRange::since(21));
                break;
            } else if text.eat_any(&["...", "…"]) {
                is_abridged = true;
            } else {
                if text.starts_with("Cleanup") {
                    jdk = JdkRange::between(17, 22);
                }
                text.take(memchr::memchr(b':', text.rest())? + 1);
                stopped += value(&mut text)?;
            }
        }
        let total = total.or(waiting.filter(|_| is_abridged).map(|it| it + stopped));
        let (total, end) = (total?, message.stamp());
        // The row of the statistics table, if there is one, is printed just before this line.
        let row = self
            .safepoints
            .held
            .take_if(|(_, row)| row.running_threads.is_some() && row.waiting == waiting);
        self.follow_time(end, sink);
        self.infer_jdk(jdk);
        let safepoint = Safepoint {
            waiting,
            operation: Some(self.operation(operation)),
            running_threads: running_threads.or(row.and_then(|(_, row)| row.running_threads)),
            ..Safepoint::new(total, message.place)
        };
        let start = end.earlier_by(total);
        self.emit(EvidenceKind::SafepointLog, start, Record::Safepoint(safepoint), sink);
        Some(())
    }

    fn read_stopped(
        &mut self,
        message: &Message<'_>,
        mut text: Cursor<'_>,
        sink: &mut dyn Sink,
    ) -> Option<()> {
        let total = text.duration()?;
        let waiting = text.skip_past(STOPPING).and_then(Cursor::duration);
        let end = message.stamp();
        self.follow_time(end, sink);
        self.infer_jdk(JdkRange::until(if message.decorators.is_legacy() { 8 } else { 12 }));
        self.release(sink);
        let operation = self.safepoints.operation.take();
        let safepoint = Safepoint { waiting, operation, ..Safepoint::new(total, message.place) };
        self.safepoints.held = Some((end.earlier_by(total), safepoint));
        if waiting.is_some() {
            self.release_safepoint(sink);
        }
        Some(())
    }

    /// Articles print the second half of the stopped-time line as a line of its own.
    fn read_stopping(
        &mut self,
        message: &Message<'_>,
        mut text: Cursor<'_>,
        sink: &mut dyn Sink,
    ) -> Option<()> {
        let waiting = text.duration()?;
        let alone =
            || (message.stamp().earlier_by(waiting), Safepoint::new(waiting, message.place));
        self.safepoints.held.get_or_insert_with(alone).1.waiting = Some(waiting);
        self.release(sink);
        Some(())
    }

    /// `NAME [ total running ... ] [ times ]`: in milliseconds and stamped at the start up to
    /// JDK 11, and later in nanoseconds, stamped at the end.
    fn read_statistics_row(
        &mut self,
        mut text: Cursor<'_>,
        written: Stamp,
        place: Place,
        sink: &mut dyn Sink,
    ) -> Option<()> {
        let own_stamp = text.legacy_stamp();
        let operation = text.until("[")?.trim_ascii();
        let threads = numbers(text.until("]")?)?;
        let times = numbers(text.skip_spaces().expect("[")?.until("]")?)?;
        let stamp = own_stamp.or(written);
        let (waiting, total, start) = match (threads.len(), times.as_slice()) {
            (3, &[_, _, sync, cleanup, vmop]) => {
                let time = |count: i64| Nanos(count.saturating_mul(MILLISECOND.0));
                (time(sync), time(sync) + time(cleanup) + time(vmop), stamp)
            }
            (2, &[sync, .., total]) => (Nanos(sync), Nanos(total), stamp.earlier_by(Nanos(total))),
            _ => return None,
        };
        self.release(sink);
        let operation = if operation == b"no vm operation" { b"Cleanup" } else { operation };
        let safepoint = Safepoint {
            waiting: Some(waiting),
            operation: Some(self.operation(operation)),
            running_threads: u32::try_from(threads[1]).ok(),
            ..Safepoint::new(total, place)
        };
        self.safepoints.held = Some((start, safepoint));
        Some(())
    }

    /// Takes one line of a timeout report, or all of it on one line.
    fn read_timeout(&mut self, message: &Message<'_>, sink: &mut dyn Sink) {
        let mut text = message.text;
        if contains(text.rest(), "Timeout detected") {
            self.release(sink);
        }
        let (_, signal) = self.safepoints.timeout.get_or_insert_with(|| {
            let kind = SignalKind::SafepointTimeout { late_threads: Vec::new() };
            (message.stamp(), Signal { at: None, kind, place: message.place })
        });
        while let Some(name) = text.skip_past("# \"").and_then(|text| text.until("\"")) {
            if let SignalKind::SafepointTimeout { late_threads } = &mut signal.kind {
                late_threads.push(cursor::name(name));
            }
        }
        if contains(text.rest(), "(End of list)") {
            self.release(sink);
        }
    }

    fn operation(&mut self, name: &[u8]) -> Name {
        const COLLECTORS: [(&str, Collector); 8] = [
            ("G1", Collector::G1),
            ("Parallel", Collector::Parallel),
            ("Serial", Collector::Serial),
            ("CMS_", Collector::Cms),
            ("ZMark", Collector::Zgc),
            ("XMark", Collector::Zgc),
            ("ZOperation", Collector::Zgc),
            ("Shenandoah", Collector::Shenandoah),
        ];
        self.collector = self.collector.or_else(|| {
            COLLECTORS.iter().find(|(stem, _)| name.starts_with(stem.as_bytes())).map(|it| it.1)
        });
        self.names.get(name)
    }

    #[inline]
    pub(super) fn release_safepoint(&mut self, sink: &mut dyn Sink) {
        if let Some((at, signal)) = self.safepoints.timeout.take() {
            self.push(EvidenceKind::SafepointLog, at, Record::Signal(signal), sink);
        }
        if let Some((start, safepoint)) = self.safepoints.held.take() {
            self.push(EvidenceKind::SafepointLog, start, Record::Safepoint(safepoint), sink);
        }
    }
}

/// Reports the line of a stop that could not be read, with what its whole figures add up to.
#[cold]
fn torn(message: &Message<'_>, sink: &mut dyn Sink) -> Option<()> {
    let figure = |name| Cursor::after(message.text.rest(), name)?.skip_spaces().duration();
    let parts = ["Reaching safepoint:", "Cleanup:", "At safepoint:"].into_iter().filter_map(figure);
    let seconds = || message.after(STOPPED)?.time_in(SECOND);
    let at_least = parts.reduce(|sum, part| sum + part).or_else(seconds);
    let length = at_least.unwrap_or_default();
    let loss = LossKind::TornLine { at_least };
    sink.loss(message.stamp().earlier_by(length), length, message.place, loss);
    None
}

fn numbers(cells: &[u8]) -> Option<Vec<i64>> {
    let cells = cells.split(u8::is_ascii_whitespace).filter(|cell| !cell.is_empty());
    cells.map(|cell| Cursor::new(cell).int()).collect()
}
