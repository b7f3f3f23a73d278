//! The bracketed fields before a message: any subset of twelve, always in the same order.

use pausetrail_model::{Nanos, WallTime};

use crate::cursor::{Cursor, MILLISECOND, SECOND, contains};
use crate::record::Stamp;

/// No JVM has been up for 30 years, so a larger count of milliseconds is a date.
const EPOCH_MILLIS: u64 = 946_684_800_000;

/// In the order in which they are printed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    Date,
    Uptime,
    Millis,
    Nanos,
    Host,
    ProcessOrThread,
    Level,
    Tags,
}

/// Where the decorators of a line end. Neighbouring lines nearly always agree on it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layout {
    /// Up to and including the last bracket.
    length: usize,
    tags_at: Option<usize>,
    timed: bool,
    has_pid: bool,
}

impl Layout {
    /// The layout of the decorators that `text` starts with, if it does.
    pub fn of(text: &[u8]) -> Option<Self> {
        let (mut layout, mut cursor) = (Self::default(), Cursor::new(text));
        let mut previous = None;
        while let Some((field, at)) = cursor.attempt(|cursor| {
            if layout.timed {
                cursor.eat(" ");
            }
            let at = text.len() - cursor.expect("[")?.rest().len();
            Some((classify(bracketed(cursor)?, previous)?, at))
        }) {
            layout.timed |= field < Field::Host;
            layout.has_pid |= field == Field::ProcessOrThread && previous == Some(field);
            layout.tags_at = (field == Field::Tags).then_some(at);
            previous = Some(field);
        }
        layout.length = text.len() - cursor.rest().len();
        (layout.length > 0 && cursor.peek() != Some(b'[')).then_some(layout)
    }

    /// Whether `text` has its brackets where this layout does.
    #[inline]
    pub fn fits(&self, text: &[u8]) -> bool {
        let Some(tags_at) = self.tags_at else { return false };
        matches!(text.get(self.length - 1..), Some([b']', b' ', ..]))
            && text[0] == b'['
            && text[tags_at - 1] == b'['
    }

    pub fn is_timed(&self) -> bool {
        self.timed
    }

    #[inline]
    pub fn split<'a>(&self, text: &'a [u8]) -> (Decorators<'a>, &'a [u8]) {
        let (fields, message) = text.split_at(self.length);
        let tags = self.tags_at.map(|at| fields[at..self.length - 1].trim_ascii_end());
        let decorators = Decorators { fields, tags, has_pid: self.has_pid };
        (decorators, message.strip_prefix(b" ").unwrap_or(message))
    }
}

fn bracketed<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    const LONGEST: usize = 256;
    let inside = cursor.take(cursor.rest().iter().take(LONGEST).position(|&byte| byte == b']')?);
    cursor.take(1);
    Some(inside.trim_ascii())
}

fn classify(inside: &[u8], previous: Option<Field>) -> Option<Field> {
    let mut number = Cursor::new(inside);
    let field = match (number.decimal(), number.rest()) {
        (Some(_), b"s") => Field::Uptime,
        (Some(_), b"ms") => Field::Millis,
        (Some(_), b"ns") => Field::Nanos,
        (Some(_), b"") => Field::ProcessOrThread,
        (Some(_), [b'-', ..]) if inside.get(10) == Some(&b'T') => Field::Date,
        (_, b"info" | b"debug" | b"trace" | b"warning" | b"error") => Field::Level,
        _ if is_tag_set(inside, previous == Some(Field::Level)) => Field::Tags,
        _ if is_host(inside) => Field::Host,
        _ => return None,
    };
    let comes_twice = !matches!(field, Field::Uptime | Field::Host | Field::Level | Field::Tags);
    (previous < Some(field) || (previous == Some(field) && comes_twice)).then_some(field)
}

fn is_tag_set(inside: &[u8], after_level: bool) -> bool {
    let spelled = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b',' | b'_');
    let unmistakable = matches!(inside, b"gc" | b"safepoint" | b"") || inside.contains(&b',');
    inside.iter().all(spelled) && (after_level || unmistakable)
}

fn is_host(inside: &[u8]) -> bool {
    !inside.is_empty()
        && inside.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(byte))
}

/// What precedes a message. Times are parsed only when asked for, since few lines need them.
#[derive(Clone, Copy, Default)]
pub(super) struct Decorators<'a> {
    /// Bracketed fields, or a JDK 8 stamp.
    fields: &'a [u8],
    pub tags: Option<&'a [u8]>,
    has_pid: bool,
}

impl<'a> Decorators<'a> {
    /// Takes whichever kind `text` starts with off its front.
    pub fn split(text: &'a [u8]) -> (Self, &'a [u8]) {
        Layout::of(text).map_or_else(|| Self::legacy(text), |layout| layout.split(text))
    }

    /// Takes a JDK 8 stamp, or nothing, off the front of `text`.
    pub fn legacy(text: &'a [u8]) -> (Self, &'a [u8]) {
        let mut cursor = Cursor::new(text);
        cursor.legacy_stamp();
        let (fields, message) = text.split_at(text.len() - cursor.rest().len());
        (Self { fields, ..Self::default() }, message)
    }

    pub fn is_bracketed(&self) -> bool {
        self.fields.starts_with(b"[")
    }

    /// Whether the level is one at which no JVM reports a pause, a cycle or a stall.
    pub fn is_verbose(&self) -> bool {
        contains(self.fields, "[debug") || contains(self.fields, "[trace")
    }

    pub fn is_legacy(&self) -> bool {
        !self.fields.is_empty() && !self.is_bracketed()
    }

    /// A lone number could be either the process or the thread, so it takes both.
    pub fn pid(&self) -> Option<u32> {
        let mut fields = self.has_pid.then(|| self.fields.split(|&byte| byte == b'['))?;
        fields.find_map(|field| {
            let mut field = Cursor::new(field);
            field.int().filter(|_| field.skip_spaces().starts_with("]"))
        })
    }

    pub fn stamp(&self) -> Stamp {
        let mut cursor = Cursor::new(self.fields);
        if !self.is_bracketed() {
            return cursor.legacy_stamp();
        }
        let mut stamp = Stamp::default();
        let mut nanos = None;
        while cursor.skip_spaces().eat("[") && cursor.peek().is_some_and(|it| it.is_ascii_digit()) {
            if cursor.rest().get(4) == Some(&b'-') {
                stamp = stamp.or(cursor.date_time().unwrap_or_default());
            } else {
                read_count(&mut cursor, &mut stamp, &mut nanos);
            }
            cursor.take_while(|byte| byte != b']');
            cursor.take(1);
        }
        // Of two `ns` fields the last is uptime. A lone one at least advances as uptime does.
        Stamp { uptime: stamp.uptime.or(nanos), ..stamp }
    }

    /// The point or comma of the uptime, which follows the JVM's locale as a pause's does.
    pub fn decimal_mark(&self) -> Option<u8> {
        let uptime = &self.fields[..crate::cursor::find(self.fields, "s]")?];
        uptime.iter().rfind(|byte| !byte.is_ascii_digit()).copied().filter(|it| b".,".contains(it))
    }
}

fn read_count(cursor: &mut Cursor<'_>, stamp: &mut Stamp, nanos: &mut Option<Nanos>) -> Option<()> {
    if let Some(uptime) = cursor.attempt(|it| it.time_in(SECOND).filter(|_| it.eat("s"))) {
        stamp.uptime = Some(uptime);
        return Some(());
    }
    let mut whole = *cursor;
    let count = whole.integer()?;
    if whole.eat("ns") {
        *nanos = i64::try_from(count).ok().map(Nanos);
    } else if !whole.eat("ms") {
        return None;
    } else if count < EPOCH_MILLIS {
        stamp.uptime = cursor.time_in(MILLISECOND);
    } else {
        stamp.wall = stamp.wall.or(cursor.time_in(MILLISECOND).map(|since| WallTime(since.0)));
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decorators(line: &str) -> Option<Decorators<'_>> {
        Some(Layout::of(line.as_bytes())?.split(line.as_bytes()).0)
    }

    #[test]
    fn every_spelling_of_uptime_is_read() {
        for line in [
            "[0.124s][info][gc] x",
            "[0,124s] x",
            "[1798219209639ms][124ms  ][gc] x",
            "[1199184575948ns][124000000ns][web-3][20643][20652] x",
            "[0.124s] [info] [gc] x",
        ] {
            let uptime = decorators(line).and_then(|it| it.stamp().uptime);
            assert_eq!(uptime, Some(Nanos::from_millis(124)), "{line}");
        }
    }

    #[test]
    fn only_two_numbers_name_the_process() {
        assert_eq!(decorators("[1s][web-3][20643][20652][info] x").unwrap().pid(), Some(20643));
        assert_eq!(decorators("[1s][20643][info] x").unwrap().pid(), None);
    }

    #[test]
    fn an_applications_brackets_are_not_decorators() {
        for line in ["[2026-03-11T09:14:01,836][WARN ][o.e.Monitor] x", "[gc][young][88] x"] {
            assert!(decorators(line).is_none(), "{line}");
        }
    }
}
