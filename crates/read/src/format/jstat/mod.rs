//! jstat, under any option that has the GC columns. Rows are read by their header.

mod row;

use std::collections::BTreeSet;

use pausetrail_model::{Cause, EvidenceKind, JstatSample, Jvm, Nanos};

use self::row::Row;
use crate::cursor::{Cursor, MILLISECOND, find};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Record, Sink, Stamp};

/// The layouts that can be told without a header, by their width.
const USUAL_HEADERS: [&str; 4] = [
    "S0 S1 E O M CCS YGC YGCT FGC FGCT GCT",
    "S0 S1 E O M CCS YGC YGCT FGC FGCT CGC CGCT GCT",
    "S0C S1C S0U S1U EC EU OC OU MC MU CCSC CCSU YGC YGCT FGC FGCT GCT",
    "S0C S1C S0U S1U EC EU OC OU MC MU CCSC CCSU YGC YGCT FGC FGCT CGC CGCT GCT",
];
const NO_HEADER: &str = "These jstat rows have no header, so their columns were inferred from \
    their number. Paste the header too, to be sure.";
/// Fewer numbers than this in a line are no sign of a row.
const FEWEST_CELLS: usize = 4;

#[derive(Default)]
pub(crate) struct Jstat {
    /// The numeric columns. `LGCC` and `GCC` follow them.
    columns: Vec<String>,
    comma_separated: bool,
    /// The start of a row that a terminal wrapped.
    pending: Vec<Option<f64>>,
    interval: Option<Nanos>,
    pid: Option<u32>,
    capture: u32,
    after_row: bool,
    /// Other text has followed the last row.
    interrupted: bool,
    previous: Option<(JstatSample, Option<Nanos>)>,
    /// The counts and times of this JVM's rows, by which a second copy is told from a restart.
    seen: BTreeSet<[Option<(u64, Nanos)>; 3]>,
}

impl Dialect for Jstat {
    fn keywords() -> Vec<&'static str> {
        vec!["jstat -", "YGCT", " YGC", "\tYGC", ",YGC", "S0C "]
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        find(raw, "jstat -").map(|_| 0).or_else(|| header_start(raw))
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let mut text = Cursor::new(line.text);
        if text.skip_past("jstat -").is_some() {
            // In flattened text the header follows on the same line.
            let header = header_start(text.rest());
            self.note_command(Cursor::new(text.take(header.unwrap_or(usize::MAX))));
            if header.is_none() {
                return Claim::NotMine;
            }
        }
        let is_header = self.take_header(&mut text);
        // `-h` repeats the header with nothing between. Any other begins a new run of jstat.
        if is_header && self.interrupted {
            self.begin_capture(self.interval);
        }
        self.skip_label(&mut text);
        // People put the time of day before each row, with `ts` or `awk`.
        let dated = text.skip_spaces().date_time().or_else(|| undated(&mut text));
        let stamp = dated.unwrap_or(*line.shipped);
        let claim = match self.take_rows(text.rest(), stamp, line, sink) {
            Claim::NotMine if is_header => Claim::Understood,
            claim => claim,
        };
        if claim != Claim::NotMine {
            (self.after_row, self.interrupted) = (!is_header, false);
        } else if !line.text.is_empty() {
            self.interrupted = self.after_row;
        }
        claim
    }

    fn take_command(&mut self, command: &[u8]) {
        if let Some(arguments) = Cursor::after(command, "jstat -") {
            self.note_command(arguments);
        }
    }
}

impl Jstat {
    /// What follows `jstat -`: options, the process, and perhaps an interval and a count.
    fn note_command(&mut self, mut arguments: Cursor<'_>) {
        arguments.word();
        let mut operands = std::iter::from_fn(|| {
            let word = arguments.word();
            match word {
                b"-h" => Some(&arguments.word()[..0]),
                [b'$', b'(', ..] if !word.ends_with(b")") => arguments.until(")").map(|_| word),
                _ => (!word.is_empty()).then_some(word),
            }
        })
        .filter(|word| !word.is_empty() && !word.starts_with(b"-"))
        .map(Cursor::new);
        self.pid = operands.next().and_then(|mut pid| pid.int());
        let interval = operands.next().and_then(|mut it| it.duration().or(it.time_in(MILLISECOND)));
        self.begin_capture(interval);
    }

    fn begin_capture(&mut self, interval: Option<Nanos>) {
        (self.interval, self.after_row, self.interrupted) = (interval, false, false);
        self.capture = self.capture.saturating_add(1);
    }

    fn take_header(&mut self, text: &mut Cursor<'_>) -> bool {
        let mut names = words(text.rest(), true).take_while(|word| is_column(word)).peekable();
        let Some(&first) = names.peek() else { return false };
        // A terminal may have wrapped the header: then its next line brings only new names.
        let continues = self.previous.is_none()
            && self.columns.first().is_some_and(|_| !self.has(&String::from_utf8_lossy(first)))
            && !self.has("GCT")
            && first != b"Timestamp";
        let names: Vec<&[u8]> = names.collect();
        if !continues && Self::locate(text.rest()).is_none() {
            return false;
        }
        let numeric = names.iter().filter(|name| !name.ends_with(b"GCC"));
        let numeric = numeric.map(|name| String::from_utf8_lossy(name).into_owned());
        let columns = self.columns.iter().filter(|_| continues).cloned().chain(numeric).collect();
        if columns != self.columns {
            // Another option of jstat may cover the same time again, which is no restart.
            self.previous = None;
        }
        self.columns = columns;
        self.pending.clear();
        self.comma_separated =
            text.rest().contains(&b',') && !text.rest().iter().any(|it| b"23456789".contains(it));
        for name in names {
            text.skip_past(&String::from_utf8_lossy(name));
        }
        true
    }

    /// Moves past what a quotation, `grep` or `kubectl` put before a whole row.
    fn skip_label(&self, text: &mut Cursor<'_>) {
        const MOST_WORDS: usize = 3;
        let mut rest = *text;
        for _ in 0..MOST_WORDS {
            let word = rest.word();
            if self.columns.is_empty()
                || cell(word).is_some()
                || !matches!(word.last(), Some(b'>' | b']' | b':' | b'|'))
            {
                return;
            }
            let cells = words(rest.rest(), false).filter(|word| cell(word).is_some());
            if cells.count() >= self.columns.len() {
                *text = rest;
            }
        }
    }

    fn has(&self, column: &str) -> bool {
        self.columns.iter().any(|name| name == column)
    }

    /// Reads the rows of a line: usually one, but a paste may be flattened or wrapped.
    fn take_rows(
        &mut self,
        text: &[u8],
        stamp: Stamp,
        line: &Line<'_>,
        sink: &mut dyn Sink,
    ) -> Claim {
        let mut words = words(text, self.comma_separated).peekable();
        let mut claim = Claim::NotMine;
        while words.peek().is_some_and(|word| cell(word).is_some()) {
            let cells: Vec<_> = std::iter::from_fn(|| words.next_if(|it| cell(it).is_some()))
                .filter_map(cell)
                .collect();
            let causes: Vec<_> =
                std::iter::from_fn(|| words.next_if(|it| !is_number(it))).collect();
            if self.columns.is_empty() && !self.infer_header(&cells, sink) {
                return Claim::NotMine;
            }
            let width = self.columns.len();
            if cells.len() >= width || self.pending.len() + cells.len() > width {
                self.pending.clear();
            }
            if self.pending.is_empty() && cells.len() < FEWEST_CELLS.min(width) {
                break;
            }
            // Numbers before a row are a line number, or columns whose names were cut off.
            let extra =
                if (width..2 * width).contains(&cells.len()) { cells.len() - width } else { 0 };
            let is_row = Row { columns: &self.columns, cells: &cells[extra..] }.sample().is_some();
            self.pending.extend(&cells[if is_row && self.has("GCT") { extra } else { 0 }..]);
            if self.pending.len() < width {
                return Claim::Understood;
            }
            for cells in std::mem::take(&mut self.pending).chunks(width) {
                let row = Row { columns: &self.columns, cells };
                let Some(mut sample) = row.sample() else { return Claim::Unknown };
                sample.last_cause = last_cause(&causes);
                (sample.interval, sample.capture) = (self.interval, self.capture);
                sample.place = line.place;
                let (uptime, jvm) = (row.time("Timestamp"), row.jvm(sample.last_cause.as_ref()));
                self.push(sample, Stamp { uptime, ..stamp }, jvm, sink);
            }
            claim = Claim::Understood;
        }
        claim
    }

    fn infer_header(&mut self, cells: &[Option<f64>], sink: &mut dyn Sink) -> bool {
        let Some(header) = USUAL_HEADERS.iter().find(|header| {
            matches!(cells.len().checked_sub(header.split(' ').count()), Some(0 | 1))
        }) else {
            return false;
        };
        let names = std::iter::once("Timestamp").chain(header.split(' ')).map(str::to_owned);
        let mut columns: Vec<String> = names.collect();
        columns.drain(..columns.len() - cells.len());
        let row = Row { columns: &columns, cells };
        let fits =
            row.sample().is_some() && row.get("GCT").is_some_and(|total| total.fract() > 0.0);
        if fits {
            self.columns = columns;
            sink.problem(NO_HEADER.to_owned());
        }
        fits
    }

    fn push(&mut self, sample: JstatSample, stamp: Stamp, jvm: Jvm, sink: &mut dyn Sink) {
        let tallies = [sample.young, sample.full, sample.concurrent];
        let tallies = tallies.map(|tally| tally.map(|it| (it.count, it.time)));
        if self.previous.as_ref().is_some_and(|(row, uptime)| {
            !sample.can_follow(row)
                || stamp.uptime.zip(*uptime).is_some_and(|(now, then)| now < then)
        }) {
            if self.seen.contains(&tallies) {
                return;
            }
            self.seen.clear();
            sink.jvm_started();
        }
        self.seen.insert(tallies);
        self.previous = Some((sample.clone(), stamp.uptime));
        sink.jvm(EvidenceKind::Jstat).merge(Jvm { pid: self.pid, ..jvm });
        sink.push(EvidenceKind::Jstat, stamp, Record::Jstat(sample));
    }
}

fn header_start(raw: &[u8]) -> Option<usize> {
    let at = find(raw, "YGC").or_else(|| find(raw, "S0C "))?;
    let (text, _) = raw.split_at(at);
    let before = text.rsplit(|&byte| is_separator(byte) || b",:".contains(&byte));
    let names = before.take_while(|word| word.is_empty() || is_column(word));
    let start = (at + 1).saturating_sub(names.map(|word| word.len() + 1).sum());
    let mut names = words(&raw[start..], true).take_while(|word| is_column(word));
    names.nth(2).map(|_| start)
}

fn undated(text: &mut Cursor<'_>) -> Option<Stamp> {
    let wall = pausetrail_model::WallTime(text.time_of_day()?.0);
    Some(Stamp { wall: Some(wall), ..Stamp::default() })
}

fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b'|' | b';' | b'"')
}

fn words(text: &[u8], commas_too: bool) -> impl Iterator<Item = &[u8]> {
    text.split(move |&byte| is_separator(byte) || (commas_too && byte == b','))
        .filter(|it| !it.is_empty())
}

fn is_column(word: &[u8]) -> bool {
    const NAMES: &str = "Timestamp S0 S1 E O M P CCS S0C S1C S0U S1U EC EU OC OU MC MU PC PU CCSC CCSU \
        YGC YGCT FGC FGCT CGC CGCT GCT LGCC GCC TT MTT DSS NGCMN NGCMX NGC OGCMN OGCMX OGC MCMN MCMX \
        CCSMN CCSMX S0CMX S1CMX ECMX PGCMN PGCMX PGC";
    word.len() <= "Timestamp".len()
        && word.first().is_some_and(u8::is_ascii_uppercase)
        && NAMES.split(' ').any(|name| name.as_bytes() == word)
}

fn is_number(word: &[u8]) -> bool {
    word != b"-" && cell(word).is_some()
}

/// A number, or `Some(None)` for a dash or the sign that a locale prints for "not a number".
fn cell(word: &[u8]) -> Option<Option<f64>> {
    if matches!(word, b"-" | b"?" | b"NaN") || word == "\u{fffd}".as_bytes() {
        return Some(None);
    }
    let mut cursor = Cursor::new(word);
    let number = cursor.decimal()?;
    // Text that follows a paste may be glued to its last number.
    cursor
        .peek()
        .is_none_or(|next| !next.is_ascii() || b"`*".contains(&next))
        .then_some(Some(number))
}

/// `LGCC` and `GCC` both hold spaces, so the last cause is the known one that the words start with.
fn last_cause(words: &[&[u8]]) -> Option<Cause> {
    let text = words.join(&b' ');
    let known = Cause::KNOWN.iter().filter(|cause| text.starts_with(cause.name().as_bytes()));
    known.max_by_key(|cause| cause.name().len()).cloned()
}
