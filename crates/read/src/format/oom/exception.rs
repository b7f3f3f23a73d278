//! The lines in which Java names an `OutOfMemoryError`, told from prose that only mentions one.

use pausetrail_model::{Oom, OomKind, Place};

use super::{Form, MOST_FRAMES, Report, message};
use crate::cursor::{self, Cursor};

const PACKAGES: [&str; 2] = ["java.lang.", "io.netty.util.internal."];
/// What follows `OutOf`.
const CLASS_ENDS: [&str; 2] = ["MemoryError", "DirectMemoryError"];
pub(super) const KEYWORDS: [&str; 2] = ["OutOfMemoryError", "OutOfDirectMemoryError"];

const IN_THREAD: &str = "Exception in thread \"";
const FROM_HANDLER: &str = " thrown from the UncaughtExceptionHandler in thread \"";
const CAUSES: [&str; 2] = ["Caused by: ", "Suppressed: "];
const EXIT_NOTICES: [&str; 2] = ["Terminating due to ", "Aborting due to "];

/// Words just before the name that turn a report into a denial or a supposition.
const DOUBTS: [&str; 14] = [
    "no", "not", "never", "without", "if", "unless", "avoid", "prevent", "risk", "may", "might",
    "haven't", "didn't", "don't",
];

const LONGEST_MESSAGE: usize = 300;

/// A line, cut around the name of the error's class.
struct ErrorLine<'a> {
    before: &'a [u8],
    is_qualified: bool,
    after: Cursor<'a>,
}

impl<'a> ErrorLine<'a> {
    fn find(text: &'a [u8]) -> Option<Self> {
        // Flags such as -XX:+ExitOnOutOfMemoryError, and other classes, end in the same words.
        let mut rest = Cursor::new(text);
        loop {
            rest.skip_past("OutOf")?;
            let before = &text[..text.len() - rest.rest().len() - "OutOf".len()];
            let opens_word =
                !before.last().is_some_and(u8::is_ascii_alphabetic) || before.ends_with(b"ms");
            if opens_word && rest.eat_any(&CLASS_ENDS) {
                let bare = PACKAGES.iter().find_map(|name| before.strip_suffix(name.as_bytes()));
                let is_qualified = bare.is_some();
                return Some(Self { before: bare.unwrap_or(before), is_qualified, after: rest });
            }
        }
    }

    /// Where the JVM's own lead-in to the name starts, if there is one.
    fn lead_in(&self) -> Option<usize> {
        let before = self.before;
        let in_thread = || cursor::find(before, IN_THREAD).filter(|_| before.ends_with(b"\" "));
        let mut lead_ins = CAUSES.iter().chain(&EXIT_NOTICES).chain(&["Exception: "]);
        let lead_in = lead_ins.find_map(|words| before.strip_suffix(words.as_bytes()));
        let is_whole_word = |rest: &&[u8]| !rest.last().is_some_and(u8::is_ascii_alphabetic);
        lead_in.filter(is_whole_word).map(<[u8]>::len).or_else(in_thread)
    }

    /// The text after the name, up to where a JSON string or a flattened stack would go on.
    fn message(&self) -> &'a [u8] {
        let mut after = self.after;
        if !after.eat_any(&[":", " :", " (", " - ", "："]) {
            return b"";
        }
        after.take_while(|byte| b"*`".contains(&byte));
        let text = after.skip_spaces().take(LONGEST_MESSAGE);
        let ends = ["\\n", "\\r", "\"", "\t", "#012", " at java.", " at sun.", " at jdk."];
        let end = ends.iter().filter_map(|end| cursor::find(text, end)).min();
        let text = text[..end.unwrap_or(text.len())].trim_ascii_end();
        if text == b"null" { b"" } else { text }
    }

    fn is_doubted(&self) -> bool {
        let is_one_of = |word: &[u8], words: &[&str]| {
            words.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
        };
        let words = || self.before.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let clause = words().rev().take_while(|word| !word.ends_with(b":") && *word != b"is");
        let is_question = self.message().ends_with(b"?")
            && words()
                .rev()
                .take(8)
                .any(|word| is_one_of(word, &["can", "could", "will", "would"]));
        is_question
            || clause.take(4).any(|word| is_one_of(word, &DOUBTS))
            || words().any(|word| is_one_of(word, &["grep", "zgrep", "egrep", "rg", "findstr"]))
    }
}

pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    let error = ErrorLine::find(raw)?;
    let message = error.message();
    // Amazon ECS gives a kill this name, and old releases of Spark their own memory manager's refusal.
    let is_borrowed = Cursor::new(message).eat_any(&["Container killed", "Unable to acquire "]);
    if is_borrowed || message::is_from_android(message) {
        return None;
    }
    if let Some(start) = error.lead_in() {
        return Some(start);
    }
    // A class histogram ends its rows with the bare name too, but after a number.
    let ends_a_row = error.before.trim_ascii_end().last().is_some_and(u8::is_ascii_digit);
    let may_head_a_stack = error.is_qualified
        && (error.after.starts_with(":") || (error.after.is_empty() && !ends_a_row));
    let is_known = OomKind::of_message(message) != OomKind::Unknown;
    ((is_known || may_head_a_stack) && !error.is_doubted()).then_some(error.before.len())
}

/// Reads a line from where [`locate`] found it to start.
pub(super) fn read(text: &[u8], place: Place) -> Option<Report> {
    let error = ErrorLine::find(text)?;
    let mut oom = Oom::new(OomKind::Unknown, place);
    message::describe(error.message(), &mut oom);
    frames_in_line(error.after.rest()).for_each(|frame| message::add_frame(frame, &mut oom));
    let (mut before, mut after) = (Cursor::new(error.before), error.after);
    let form = if before.eat(IN_THREAD) {
        oom.thread = before.until("\" ").map(cursor::name);
        Form::Thrown
    } else if after.eat(FROM_HANDLER) {
        oom.thread = after.until("\"").map(cursor::name);
        Form::Notice
    } else if before.eat_any(&EXIT_NOTICES) {
        oom.fatal = true;
        Form::Notice
    } else if before.eat_any(&CAUSES) {
        Form::Cause
    } else if oom.message.is_none() && oom.frames.is_empty() {
        Form::Mention
    } else {
        Form::Thrown
    };
    Some(Report { oom, form })
}

/// The method and its place, from a line such as `at a.B.c(B.java:12) ~[app.jar:1.0]`.
pub(super) fn frame(text: &[u8]) -> Option<&[u8]> {
    let text = text.strip_prefix(b"at ")?;
    let mut frame = Cursor::new(&text[..text.len().min(LONGEST_MESSAGE)]);
    let method = frame.take_while(|byte| byte != b'(' && byte != b' ');
    let place = frame.parenthesised()?;
    method.contains(&b'.').then(|| &text[..method.len() + place.len() + 2])
}

/// The frames of a stack that a logger or a chat tool has put on one line.
fn frames_in_line(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts = memchr::memmem::find_iter(text, "at ");
    starts.filter_map(|at| frame(&text[at..])).take(MOST_FRAMES)
}
