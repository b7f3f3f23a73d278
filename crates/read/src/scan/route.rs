//! Sends each line to the stream that its prefix names, and there to the dialect that reads it.

use std::collections::BTreeMap;
use std::mem;

use pausetrail_model::{LossKind, Name, Nanos, Place, SourceId, StableSort};

use super::LONGEST_LINE;
use super::keywords::{self, DialectSet, SEARCHED_IN_FULL};
use super::prefix::{self, Shape};
use super::subject::Subjects;
use crate::assemble::Track;
use crate::cursor;
use crate::dialect::{Claim, Dialect, Line};
use crate::format::DIALECTS;
use crate::record::{Sink, Stamp};

/// Past this many, prefixes are taken to name nothing.
const MOST_STREAMS: usize = 10_000;
/// A longer line may hold records of several dialects, so it is searched for all of them.
const LONGEST_SIMPLE_LINE: usize = 400;

/// The lines of one source that share a prefix.
struct Stream {
    track: Track,
    dialects: Vec<Box<dyn Dialect>>,
    /// The dialect that last claimed a line.
    current: usize,
    /// Whether it is among the router's `left_open`.
    is_left_open: bool,
}

impl Stream {
    fn new(source: SourceId, label: Name) -> Self {
        let dialects = DIALECTS.iter().map(|it| (it.create)()).collect();
        Self { track: Track::new(source, label), dialects, current: 0, is_left_open: false }
    }

    fn is_open(&self) -> bool {
        self.dialects.iter().any(|dialect| dialect.is_open())
    }

    #[inline]
    fn read_next(&mut self, line: &Line<'_>) -> Option<Claim> {
        self.track.shipped = *line.shipped;
        self.dialects[self.current].read_next(line, &mut self.track)
    }

    fn read(&mut self, dialect: usize, line: &Line<'_>) -> Claim {
        self.track.shipped = *line.shipped;
        let claim = self.dialects[dialect].read(line, &mut self.track);
        if claim != Claim::NotMine {
            self.current = dialect;
            self.track.lines += 1;
        }
        claim
    }

    /// Reads the records of a line, given where each dialect first finds one, in order. There are
    /// several when threads write at once, or when the text was flattened.
    fn read_located(&mut self, mut located: Vec<(usize, usize)>, line: &Line<'_>) -> Claim {
        let mut claim = Claim::NotMine;
        while let Some(&(start, dialect)) = located.first() {
            // Other records may quote anything but a JVM's log.
            let may_cut = |other: usize| DIALECTS[dialect].is_jvm_log || DIALECTS[other].is_jvm_log;
            let next = located.iter().copied().find(|&(at, other)| at > start && may_cut(other));
            let end = next.map_or(line.text.len(), |(at, _)| at);
            let text = line.text[start..end].trim_ascii_end();
            claim = claim.and(self.read(dialect, &Line { text, ..*line }));
            if next.is_none() {
                break;
            }
            located.retain_mut(|(at, dialect)| {
                if *at < end {
                    let again = (DIALECTS[*dialect].locate)(&line.text[end..]).filter(|&it| it > 0);
                    *at = again.map_or(0, |again| end + again);
                }
                *at >= end
            });
            located.stable_sort();
        }
        claim
    }

    /// Offers a line in which no record starts to each dialect, the current one first.
    fn read_unlocated(&mut self, line: &Line<'_>) -> Claim {
        let current = self.current;
        let others = (0..self.dialects.len()).filter(|&dialect| dialect != current);
        let mut claims = [current].into_iter().chain(others).map(|it| self.read(it, line));
        claims.find(|&claim| claim != Claim::NotMine).unwrap_or(Claim::NotMine)
    }
}

/// The head of a table, which its rows are to follow.
struct Table {
    dialect: usize,
    margin: Option<prefix::Margin>,
    /// The stream of its subject, if its prefix named none.
    stream: Option<usize>,
}

#[derive(Default)]
pub(super) struct Router {
    source: SourceId,
    /// The first has no label.
    streams: Vec<Stream>,
    by_label: BTreeMap<Vec<u8>, usize>,
    /// The stream of the last line that was claimed.
    current: usize,
    /// The stream of lines without a prefix: the first, or the one that an export names.
    origin: usize,
    /// That of the prefix on the last line of a JVM's log.
    shape: Option<Shape>,
    table: Option<Table>,
    subjects: Subjects,
    /// The stream of each subject's readings. Those of the first go with the lines around them.
    subject_streams: Vec<usize>,
    label: Vec<u8>,
    /// A line that a container runtime split, and the number of its parts so far.
    parts: (Vec<u8>, u64),
    /// The records of every stream but the current one.
    other_events: usize,
    /// The other streams that may be inside a record.
    left_open: Vec<usize>,
    /// How many lines took no shortcut.
    searches: u64,
}

impl Router {
    pub fn new(source: SourceId) -> Self {
        let streams = vec![Stream::new(source, "".into())];
        Self { source, streams, subject_streams: vec![0], ..Self::default() }
    }

    pub fn set_origin(&mut self, origin: &str) {
        self.label.clear();
        self.label.extend_from_slice(origin.as_bytes());
        self.origin = 0;
        self.origin = self.labelled_stream();
        self.streams[self.origin].track.lines += 1;
        self.select(self.origin);
    }

    pub fn events(&self) -> usize {
        self.other_events + self.streams[self.current].track.events()
    }

    /// Whether any stream is inside a record that may go on without a keyword.
    pub fn has_open_record(&mut self) -> bool {
        while let Some(&last) = self.left_open.last()
            && !self.streams[last].is_open()
        {
            self.streams[last].is_left_open = false;
            self.left_open.pop();
        }
        self.parts.1 > 0 || !self.left_open.is_empty() || self.streams[self.current].is_open()
    }

    /// Takes a line that no dialect is offered. It may still say whose readings follow.
    pub fn pass_over(&mut self, line: &Line<'_>) {
        self.subjects.note(&Line { text: line.text.trim_ascii_end(), ..*line });
    }

    /// Notes a loss of the whole source.
    pub fn loss(&mut self, place: Place, kind: LossKind) {
        self.select(0).track.loss(Stamp::default(), Nanos::ZERO, place, kind);
    }

    /// Has the dialects hand over what is still open.
    pub fn finish(mut self) -> impl Iterator<Item = Track> {
        for Stream { track, dialects, .. } in &mut self.streams {
            track.shipped = Default::default();
            dialects.drain(..).for_each(|mut dialect| dialect.finish(track));
        }
        if let Some(caveat) = self.subjects.caveat() {
            self.streams[0].track.problem(caveat);
        }
        for (&stream, (name, jvm)) in self.subject_streams.iter().zip(self.subjects.all()) {
            self.streams[stream].track.describe_readings(&name, &jvm);
        }
        self.streams.into_iter().map(|stream| stream.track)
    }

    /// The claim on a line and the number of earlier parts that it completes, or `None` for a part.
    #[inline]
    pub fn read(&mut self, line: &Line<'_>) -> Option<(Claim, u64)> {
        let runtime = prefix::container_runtime(line.text);
        let Some((length, is_part)) = runtime.filter(|&(_, is_part)| is_part || self.parts.1 > 0)
        else {
            return Some((self.route(&Line { text: line.text.trim_ascii_end(), ..*line }), 0));
        };
        let text = line.text.strip_suffix(b"\r").unwrap_or(line.text);
        let (joined, count) = &mut self.parts;
        if joined.len() < LONGEST_LINE {
            joined.extend_from_slice(
                text.get(if *count == 0 { 0 } else { length }..).unwrap_or_default(),
            );
        }
        if is_part {
            *count += 1;
            return None;
        }
        let (joined, count) = mem::take(&mut self.parts);
        Some((self.route(&Line { text: joined.trim_ascii_end(), ..*line }), count))
    }

    #[inline]
    fn route(&mut self, line: &Line<'_>) -> Claim {
        let shortcut = match self.shape {
            _ if line.text.len() > LONGEST_SIMPLE_LINE => None,
            None => self.select(self.origin).read_next(line),
            Some(_) => self.strip_known_prefix(line).and_then(|(stream, text, shipped)| {
                self.streams[stream].track.lines += 1;
                self.select(stream).read_next(&Line { text, shipped: &shipped, ..*line })
            }),
        };
        shortcut.unwrap_or_else(|| self.search(line))
    }

    fn search(&mut self, line: &Line<'_>) -> Claim {
        self.searches += 1;
        let asked = match self.searches {
            ..SEARCHED_IN_FULL => DialectSet::ALL,
            _ => keywords::dialects_in(line.text).with(self.streams[self.current].current),
        };
        let located = DIALECTS.iter().enumerate().filter(|&(it, _)| asked.has(it));
        let mut located: Vec<_> =
            located.filter_map(|(it, dialect)| Some(((dialect.locate)(line.text)?, it))).collect();
        located.stable_sort();

        let Some(&(start, first)) = located.first() else {
            let claim = self.read_unlocated(line);
            if claim == Claim::NotMine {
                self.subjects.note(line);
            }
            return claim;
        };

        let prefix = &line.text[..start];
        let shipped = &prefix::read(prefix, &mut self.label).or(*line.shipped);
        // A date after a container's name may be the application's, which its next line lacks.
        let fitting = self.shape.filter(|shape| shape.measure(prefix).is_some());
        self.shape = fitting.or_else(|| Shape::of_container(prefix)).or(self.shape);
        let mut of_subject = None;
        let stream = if DIALECTS[first].is_jvm_log {
            self.shape = Shape::of(prefix);
            self.labelled_stream()
        } else if let Some(length) = self.shape.and_then(|shape| shape.measure(prefix)) {
            // The rest of the prefix is the application's own, and names threads and classes.
            prefix::read(&prefix[..length], &mut self.label);
            self.labelled_stream()
        } else if let Some(name) = (DIALECTS[first].jvm_named)(prefix) {
            name.clone_into(&mut self.label);
            self.labelled_stream()
        } else if DIALECTS[first].is_reading && self.origin == 0 {
            *of_subject.insert(self.subject_stream(first, line))
        } else {
            self.origin
        };
        if DIALECTS[first].is_reading
            && let Some(date) = self.subjects.date_above(line)
        {
            self.streams[stream].track.date_snapshot(line.place, date);
        }
        if DIALECTS[first].is_table {
            let margin = prefix::Margin::of(prefix);
            self.table = Some(Table { dialect: first, margin, stream: of_subject });
        }
        self.select(stream).read_located(located, &Line { shipped, ..*line })
    }

    fn read_unlocated(&mut self, line: &Line<'_>) -> Claim {
        let previous = self.current;
        if let Some(claim) = self.read_row(line) {
            return claim;
        }
        if let Some((stream, text, shipped)) = self.strip_known_prefix(line) {
            let claim =
                self.select(stream).read_unlocated(&Line { text, shipped: &shipped, ..*line });
            if claim != Claim::NotMine || stream != self.origin {
                return claim;
            }
        }
        self.select(previous).read_unlocated(line)
    }

    /// Reads a line as a row of the last table, unless it is none, or needs no special way there.
    fn read_row(&mut self, line: &Line<'_>) -> Option<Claim> {
        let (table, previous) = (self.table.as_ref()?, self.current);
        if let Some(margin) = table.margin.as_ref().filter(|_| self.shape.is_none())
            && let Some((text, shipped)) = margin.strip(line, &mut self.label)
        {
            let stream = match margin.has_label(&self.label) {
                true => table.stream.or(Some(previous)),
                false => self.subjects.labelled(&self.label).map(|it| self.subject_streams[it]),
            };
            if let Some(stream) = stream {
                let row = Line { text, shipped: &shipped, ..*line };
                return Some(self.select(stream).read_unlocated(&row));
            }
        }
        let (dialect, stream) = (table.dialect, table.stream.filter(|&stream| stream != 0)?);
        let claim = self.select(stream).read(dialect, line);
        self.select(previous);
        Some(claim).filter(|&claim| claim != Claim::NotMine)
    }

    fn subject_stream(&mut self, dialect: usize, line: &Line<'_>) -> usize {
        self.subjects.note(line);
        let subject = self.subjects.of_reading(line, &self.label);
        if subject == self.subject_streams.len() {
            self.subject_streams.push(self.streams.len());
            let mut stream = Stream::new(self.source, "".into());
            if let Some(text) = self.subjects.hostless_command.as_deref() {
                stream.dialects[dialect].take_command(text);
            }
            self.streams.push(stream);
        }
        self.subject_streams[subject]
    }

    /// The stream that the line's prefix names, if we have met it, the text after it and its time.
    fn strip_known_prefix<'a>(&mut self, line: &Line<'a>) -> Option<(usize, &'a [u8], Stamp)> {
        let (prefix, text) = line.text.split_at(self.shape?.measure(line.text)?);
        let shipped = prefix::read(prefix, &mut self.label).or(*line.shipped);
        let stream =
            if self.label.is_empty() { self.origin } else { *self.by_label.get(&self.label)? };
        Some((stream, text, shipped))
    }

    fn labelled_stream(&mut self) -> usize {
        if let Some(&stream) = self.by_label.get(&self.label) {
            return stream;
        }
        if self.label.is_empty() || self.origin != 0 || self.streams.len() >= MOST_STREAMS {
            return self.origin;
        }
        self.by_label.insert(self.label.clone(), self.streams.len());
        self.streams.push(Stream::new(self.source, cursor::name(&self.label)));
        self.streams.len() - 1
    }

    #[inline]
    fn select(&mut self, stream: usize) -> &mut Stream {
        if stream != self.current {
            self.other_events = self.events() - self.streams[stream].track.events();
            if !mem::replace(&mut self.streams[self.current].is_left_open, true) {
                self.left_open.push(self.current);
            }
            self.current = stream;
        }
        &mut self.streams[stream]
    }
}
