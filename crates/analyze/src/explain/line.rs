//! Explains a log line field by field: at each word, the longest thing that we know.

use pausetrail_model::Cause;
use pausetrail_report::{CauseClass, Explanation};

use super::glossary::{self, PHRASES};
use crate::vocabulary::{cause_class, enquiry, operation_class};

/// No JVM prints a longer line that is worth explaining.
const LONGEST_LINE: usize = 2_000;

/// A legacy line calls itself `GC` even when it goes on to collect the old generation.
const SIGNS_OF_A_FULL_GC: [&str; 6] =
    ["Pause Full", "Full GC", "[Tenured", "[CMS:", "[CMS1", "[CMS2"];

/// How much of the text a field takes, and what it means.
type Field = (usize, &'static str);

/// `None` when the line holds no word of a GC or safepoint log.
pub fn explain_line(line: &str) -> Option<Explanation> {
    let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
    if line.contains("OutOfMemoryError") {
        return super::oom(line);
    }
    let full = SIGNS_OF_A_FULL_GC.iter().any(|sign| line.contains(sign));
    let mut parts = Vec::new();
    let mut first_word = None;
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let words = [phrase(rest), cause(rest, full), operation(rest), collection_id(rest)];
        let word = words.into_iter().flatten().max_by_key(|&(length, _)| length);
        first_word = first_word.or(word.map(|_| parts.len()));
        let field = word.or_else(|| decorator(rest)).or_else(|| figure(rest));
        let skipped =
            || torn_date(rest).unwrap_or(take(rest, char::is_alphanumeric).max(first.len_utf8()));
        let (text, later) = rest.split_at(field.map_or_else(skipped, |(length, _)| length));
        let part = field.map(|(_, meaning)| (text.to_owned(), meaning.to_owned()));
        parts.extend(part.filter(|part| !parts.contains(part)));
        rest = later;
    }
    // The message says more than the decorations that precede it.
    parts.rotate_left(first_word?);
    Some(Explanation { title: "This line, field by field".to_owned(), parts })
}

fn take(text: &str, wanted: fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(wanted).len()
}

fn starts_with_words(text: &str, words: &str) -> bool {
    let ends_word = |rest: &str| {
        !words.ends_with(char::is_alphanumeric) || !rest.starts_with(char::is_alphanumeric)
    };
    text.strip_prefix(words).is_some_and(ends_word)
}

fn phrase(text: &str) -> Option<Field> {
    let known = PHRASES.iter().filter(|(phrase, _)| starts_with_words(text, phrase));
    let &(phrase, meaning) = known.max_by_key(|(phrase, _)| phrase.len())?;
    let rest = &text[phrase.len()..];
    let value = rest.trim_start();
    let has_value = phrase.ends_with([':', '=']) && value.starts_with(|c: char| c.is_ascii_digit());
    let value = if has_value { rest.len() - value.len() + quantity(value) } else { 0 };
    Some((phrase.len() + value, meaning))
}

fn cause(text: &str, full: bool) -> Option<Field> {
    let known = Cause::KNOWN.iter().filter(|cause| starts_with_words(text, cause.name()));
    let cause = known.max_by_key(|cause| cause.name().len())?;
    let escalated = full && *cause != Cause::MetadataThreshold;
    let class = if escalated { CauseClass::ResourcePressure } else { cause_class(cause) };
    let meaning = match (cause, text.strip_prefix(cause.name())) {
        (Cause::AllocationStall, Some(thread)) if thread.starts_with(" (") => {
            "This thread waited for memory. The others ran on, so it is no pause time."
        }
        _ => enquiry(Some(cause), class),
    };
    Some((cause.name().len(), meaning))
}

fn operation(text: &str) -> Option<Field> {
    let (name, rest) = text.strip_prefix("Safepoint \"")?.split_once('"')?;
    Some((text.len() - rest.len(), glossary::operation(operation_class(name))))
}

fn collection_id(text: &str) -> Option<Field> {
    let (id, rest) = text.strip_prefix("GC(")?.split_once(')')?;
    let meaning = "The collection's id, counted from 0 in each JVM. Many lines share one.";
    id.parse::<u32>().ok().map(|_| (text.len() - rest.len(), meaning))
}

fn decorator(text: &str) -> Option<Field> {
    let (field, rest) = text.strip_prefix('[')?.split_once(']')?;
    let field = field.trim();
    let (number, unit) = field.split_at(take(field, |c| c.is_ascii_digit() || ".,".contains(c)));
    let is_tag = |c: char| c.is_ascii_lowercase() || c == ',';
    let meaning = match (number.len(), unit) {
        (4, date) if date.starts_with('-') && date.contains('T') => {
            "When the line was written. For a pause's summary, that is its end."
        }
        (13.., "ms") => "When the line was written, in milliseconds since 1970.",
        (1.., "s" | "ms") => "The JVM's uptime when the line was written.",
        (1.., "ns") => "The JVM's uptime, or the machine's monotonic clock.",
        (1.., "") => "The id of the process, or of the thread that wrote the line.",
        (0, "trace" | "debug" | "info" | "warning" | "error") => "The logging level.",
        (0, tags) if tags.starts_with("gc") || tags.starts_with("safepoint") => {
            tags.chars().all(is_tag).then_some("The tags that -Xlog selects this line by.")?
        }
        _ => return None,
    };
    Some((text.len() - rest.len(), meaning))
}

/// A number that no word introduces: sizes, a duration, or the stamps of a JDK 8 line.
fn figure(text: &str) -> Option<Field> {
    text.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
    if let Some(token) = stamp(text) {
        let meaning = match token.find('T') {
            Some(10) => "When the event began.",
            Some(_) => return None,
            None => "The JVM's uptime in seconds when the event began.",
        };
        return Some((token.len() - 1, meaning));
    }
    let figure = &text[..quantity(text)];
    let meaning = match figure.split_once("->") {
        Some((_, after)) if after.contains('%') => {
            "Heap in use before and after. The figure after includes what was allocated meanwhile."
        }
        Some(_) => {
            "In use before and after and, in brackets, the committed size, which is not -Xmx. Flat or rising use is valid."
        }
        None if figure.ends_with('s') => {
            "How long it took. For a pause, this leaves out the wait for threads to stop."
        }
        None => return None,
    };
    Some((figure.len(), meaning))
}

/// The length of the rest of a date that another thread's word was glued to.
fn torn_date(text: &str) -> Option<usize> {
    stamp(text).filter(|token| token.contains('T')).map(str::len)
}

/// The date or uptime that the text starts with, as JDK 8 writes it, with its colon.
fn stamp(text: &str) -> Option<&str> {
    let token = text.split(' ').next()?;
    (token.starts_with(|c: char| c.is_ascii_digit()) && token.ends_with(':')).then_some(token)
}

/// The length of a number with its unit, or of `23M->12M(64M)`.
fn quantity(text: &str) -> usize {
    let token = &text[..take(text, |c| c.is_ascii_alphanumeric() || ".,()%->".contains(c))];
    let token = token.trim_end_matches([',', '.']);
    let units = [" ns", " ms", " secs", " seconds"];
    let unit = units.iter().find(|unit| starts_with_words(&text[token.len()..], unit));
    token.len() + unit.map_or(0, |unit| unit.len())
}
