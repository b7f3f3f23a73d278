//! The text of `jfr print`: as printed, flattened to one line, or abridged by hand.

use crate::cursor::{Cursor, find};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::Sink;
use crate::recording::printed::{Printed, PrintedRecording};

/// Real events have a few dozen fields, nested two deep.
const MOST_FIELDS: usize = 100;
const MOST_NESTING: usize = 8;

#[derive(Default)]
pub(crate) struct JfrPrint {
    recording: PrintedRecording,
    open: Option<Printed>,
    /// The nested fields that are open, outermost first.
    path: Vec<String>,
    in_list: bool,
}

impl Dialect for JfrPrint {
    fn keywords() -> Vec<&'static str> {
        vec!["jdk."]
    }

    fn is_open(&self) -> bool {
        self.open.is_some()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        let at = find(raw, "jdk.")?;
        event_name(&mut Cursor::new(&raw[at..])).map(|_| at)
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let mut text = Cursor::new(line.text);
        let mut claim = match &self.open {
            // Other events may hold any text, such as a whole thread dump.
            Some(event) if !event.is_wanted() => Claim::Understood,
            _ => Claim::NotMine,
        };
        loop {
            // Besides separators, a line may start with the marks of a quotation.
            text.take_while(|byte| byte.is_ascii_whitespace() || b",;>".contains(&byte));
            if let Some(name) = event_name(&mut text) {
                self.close(sink);
                self.open = Some(Printed::new(name, line.place));
            } else if self.open.is_none() || self.step(&mut text, claim, sink).is_none() {
                return claim;
            }
            claim = Claim::Understood;
        }
    }

    /// A field may hold anything, such as the JVM's flags or the name of an error.
    fn read_next(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        let is_field = self.open.is_some() && matches!(line.text.first(), Some(b' ' | b'}'));
        is_field.then(|| self.read(line, sink)).filter(|&claim| claim != Claim::NotMine)
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        self.close(sink);
        self.recording.finish(sink);
    }
}

impl JfrPrint {
    /// Reads one field, frame or bracket of the open event. `so_far` is the claim on this line.
    fn step(&mut self, text: &mut Cursor<'_>, so_far: Claim, sink: &mut dyn Sink) -> Option<()> {
        if text.eat_any(&["...", "…"]) {
            return Some(());
        }
        if text.eat("]") {
            self.in_list = false;
        } else if text.eat("}") {
            self.in_list = false;
            if self.path.pop().is_none() {
                self.close(sink);
            }
        } else if self.in_list {
            let (method, line) = text.attempt(frame)?;
            let (class, method) = method.rsplit_once('.')?;
            self.open.as_mut()?.push_frame(class, method, line);
        } else if let Some(field) = text.attempt(assignment) {
            self.take_value(field, text);
        } else {
            // An abridged event may name a field and leave out its value.
            (so_far == Claim::Understood && !identifier(text).is_empty()).then_some(())?;
        }
        Some(())
    }

    fn take_value(&mut self, field: String, text: &mut Cursor<'_>) {
        if text.skip_spaces().eat("{") {
            if self.path.len() < MOST_NESTING {
                self.path.push(field);
            }
        } else if text.eat("[") {
            self.in_list = true;
        } else {
            let value = String::from_utf8_lossy(value(text).trim_ascii()).into_owned();
            let path = self.path.iter().map(|outer| format!("{outer}.")).chain([field]).collect();
            if let Some(event) = self.open.as_mut().filter(|it| it.fields.len() < MOST_FIELDS) {
                event.fields.push((path, value));
            }
        }
    }

    fn close(&mut self, sink: &mut dyn Sink) {
        self.path.clear();
        self.in_list = false;
        if let Some(event) = self.open.take() {
            self.recording.take(event, sink);
        }
    }
}

fn identifier<'a>(text: &mut Cursor<'a>) -> &'a [u8] {
    text.take_while(|byte| byte.is_ascii_alphanumeric())
}

/// `jdk.GarbageCollection {`
fn event_name(text: &mut Cursor<'_>) -> Option<String> {
    text.attempt(|text| {
        let name = identifier(text.expect("jdk.")?);
        text.skip_spaces().expect("{")?;
        name.first()?.is_ascii_uppercase().then(|| format!("jdk.{}", String::from_utf8_lossy(name)))
    })
}

/// `gcId =`
fn assignment(text: &mut Cursor<'_>) -> Option<String> {
    let field = identifier(text);
    text.skip_spaces().expect("=")?;
    field.first()?.is_ascii_alphabetic().then(|| String::from_utf8_lossy(field).into_owned())
}

/// A quoted value, less a remark such as `(javaThreadId = 1)`, or else all up to the next field.
fn value<'a>(text: &mut Cursor<'a>) -> &'a [u8] {
    if let Some(quoted) = text.attempt(|text| text.expect("\"")?.until("\"")) {
        text.skip_spaces().parenthesised();
        return quoted;
    }
    let rest = text.rest();
    let (mut depth, mut length) = (0usize, 0);
    while let [byte, after @ ..] = &rest[length..] {
        match byte {
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b'}' | b';' => break,
            b',' if depth == 0 && !after.first().is_some_and(u8::is_ascii_digit) => break,
            b' ' if depth == 0 && assignment(&mut Cursor::new(after)).is_some() => break,
            _ => {}
        }
        length += 1;
    }
    text.take(length)
}

/// `java.util.ArrayList.grow(int) line: 237`
fn frame(text: &mut Cursor<'_>) -> Option<(String, Option<i64>)> {
    let method = text.take_while(|byte| byte != b'(' && !byte.is_ascii_whitespace());
    text.parenthesised()?;
    let line = text.attempt(|text| text.skip_spaces().expect("line:")?.skip_spaces().int());
    Some((String::from_utf8_lossy(method).into_owned(), line))
}
