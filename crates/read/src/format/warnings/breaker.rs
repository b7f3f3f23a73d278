//! The circuit breakers of Elasticsearch and OpenSearch, whose long message people wrap by hand.
//!
//! `[parent] Data too large, data for [<http_request>] would be [8301225984/7.7gb], which is larger
//! than the limit of [8160437862/7.5gb], real usage: [8301204480/7.7gb], new bytes reserved: ...`

use pausetrail_model::{Bytes, EvidenceKind, Guard, GuardTrip, Place, Signal, SignalKind};

use crate::cursor::{self, Cursor};
use crate::dialect::Line;
use crate::record::{Record, Sink, Stamp};

pub(super) const MARKER: &str = "Data too large,";
const AFTER_MARKER: &[u8] = b" data for [";
const LIMIT: &str = "limit of [";
/// The words between the figures of the message.
const WORDS: &str = "data for would be which is larger than the limit of real usage: new bytes \
    reserved: usages";
const LONGEST_MESSAGE: usize = 2_000;

/// Where the breaker's name starts or, if the line has none, the message.
pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    let at = cursor::find(raw, MARKER)?;
    let after = &raw[at + MARKER.len()..];
    let is_breaker = after.starts_with(AFTER_MARKER) || AFTER_MARKER.starts_with(after);
    is_breaker.then(|| name_at_end(&raw[..at]).map_or(at, |(start, _)| start))
}

#[derive(Default)]
pub(super) struct Breakers {
    open: Option<Message>,
    /// The breaker that a line ended with, and the number of that line.
    named: Option<(Guard, u32)>,
    has_noted_problem: bool,
}

struct Message {
    guard: Option<Guard>,
    /// Its lines so far, joined by spaces.
    text: Vec<u8>,
    shipped: Stamp,
    place: Place,
}

impl Breakers {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Takes a line from where [`locate`] found it to start.
    pub fn begin(&mut self, line: &Line<'_>, sink: &mut dyn Sink) {
        let own = Cursor::new(line.text).until(MARKER).and_then(name_at_end).map(|it| it.1);
        let above = self.named.take().filter(|it| line.place.line_number().abs_diff(it.1) == 1);
        let guard = own.or(above.map(|it| it.0));
        let (text, shipped, place) = (line.text.to_vec(), *line.shipped, line.place);
        self.open = Some(Message { guard, text, shipped, place });
        self.finish_if_whole(sink);
    }

    /// Takes any other line, and answers whether it is more of a message.
    pub fn go_on(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> bool {
        let text = line.text.trim_ascii();
        let Some(message) = self.open.as_mut().filter(|it| it.goes_on_with(text)) else {
            self.named = name_at_end(text).map(|(_, guard)| (guard, line.place.line_number()));
            return false;
        };
        message.text.push(b' ');
        message.text.extend_from_slice(text);
        self.finish_if_whole(sink);
        true
    }

    pub fn finish(&mut self, sink: &mut dyn Sink) {
        let Some(message) = self.open.take() else { return };
        let Message { shipped, place, .. } = message;
        match message.trip() {
            Ok(trip) => {
                let signal = Signal { at: None, kind: SignalKind::Guard(Box::new(trip)), place };
                sink.push(EvidenceKind::Errors, shipped, Record::Signal(signal));
            }
            Err(_) if self.has_noted_problem => {}
            Err(missing) => {
                self.has_noted_problem = true;
                sink.problem(format!(
                    "The circuit breaker's message on line {} lacks {missing}, so it is not used. \
                     Give it whole, from the name in brackets, such as [parent], to its end.",
                    place.line_number()
                ));
            }
        }
    }

    fn finish_if_whole(&mut self, sink: &mut dyn Sink) {
        if self.open.as_ref().is_some_and(|message| !message.breaks_off()) {
            self.finish(sink);
        }
    }
}

impl Message {
    fn last_word(&self) -> &[u8] {
        self.text.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default()
    }

    fn breaks_off(&self) -> bool {
        let last = self.last_word();
        self.text.len() < LONGEST_MESSAGE
            && (last.ends_with(b",") || is_word(last) || !cursor::contains(&self.text, LIMIT))
    }

    /// Whether a line opens with a word of the message, a figure, or the label after `data for`.
    fn goes_on_with(&self, line: &[u8]) -> bool {
        let first = Cursor::new(line).word();
        let is_figure = Cursor::after(first, "/").and_then(|mut size| size.size()).is_some();
        is_word(first) || is_figure || (self.last_word() == b"for" && first.starts_with(b"["))
    }

    /// An error names what is missing.
    fn trip(&self) -> Result<GuardTrip, &'static str> {
        let figure = |label: &str| Cursor::after(&self.text, label)?.integer().map(Bytes);
        let real_usage = figure("real usage: [");
        // Only the parent breaker measures the heap itself.
        let guard = self.guard.or(real_usage.map(|_| Guard::ParentBreaker));
        Ok(GuardTrip {
            used: real_usage.or_else(|| figure("would be [")),
            limit: Some(figure(LIMIT).ok_or("its limit")?),
            requested: figure("new bytes reserved: ["),
            field_data: figure("fielddata="),
            ..GuardTrip::new(guard.ok_or("the breaker's name")?)
        })
    }
}

fn is_word(word: &[u8]) -> bool {
    WORDS.split(' ').any(|known| known.as_bytes() == word)
}

/// Where the `[parent]` starts that the text ends with, and the breaker that it names.
fn name_at_end(text: &[u8]) -> Option<(usize, Guard)> {
    let text = text.trim_ascii_end().strip_suffix(b"]")?;
    let start = memchr::memrchr(b'[', text)?;
    let guard = match &text[start + 1..] {
        b"parent" => Guard::ParentBreaker,
        b"fielddata" | b"FIELDDATA" => Guard::FieldDataBreaker,
        _ => Guard::RequestBreaker,
    };
    Some((start, guard))
}
