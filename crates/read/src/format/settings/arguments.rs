//! Cuts a command line into the JVM's own options.
//!
//! A property may hold the options of another process, and a secret among them. So where it is
//! in doubt whose an option is, it is left out.

use crate::cursor::{self, Cursor};

/// The launcher's options whose value is the next argument.
const TAKE_A_VALUE: [&[u8]; 10] = [
    b"-cp",
    b"-classpath",
    b"--class-path",
    b"-p",
    b"--module-path",
    b"--add-modules",
    b"--add-opens",
    b"--add-exports",
    b"--add-reads",
    b"--patch-module",
];

/// The options in a line that starts with their label, with the launcher or with the first.
pub(super) fn options(text: &[u8]) -> Vec<Vec<u8>> {
    let list = list(text);
    let is_bracketed = list.starts_with(b"[") && cursor::contains(&list, ", -");
    let mut options = Vec::new();
    let mut is_value = false;
    for Argument { text, is_quoted } in split(&list, is_bracketed) {
        if !text.starts_with(b"-") {
            if !std::mem::take(&mut is_value) && is_program(&text) {
                break;
            }
            continue;
        }
        is_value = TAKE_A_VALUE.contains(&text.as_slice());
        // `ps` drops the quotes, so nothing shows where such a value ends.
        let runs_on = !is_quoted && !is_bracketed && holds_options(&text);
        options.push(text);
        if runs_on {
            break;
        }
    }
    options
}

/// The text from the first option on, out of any quotes that make all of it one value.
fn list(text: &[u8]) -> Vec<u8> {
    let opens = |pair: &[u8]| b" \t=[\"'`".contains(&pair[0]) && pair[1] == b'-';
    let first = match text.starts_with(b"-") {
        true => 0,
        false => text.windows(2).position(opens).map_or(text.len(), |at| at + 1),
    };
    let before = &text[..first];
    let quote = before.iter().rposition(is_quote);
    let wraps = |&at: &usize| {
        let label = before[..at].trim_ascii_end();
        let is_open = before.iter().filter(|&&byte| byte == before[at]).count() % 2 == 1;
        let is_only_value = at == 0 && text.ends_with(&before[..1]);
        is_open && (label.ends_with(b"=") || label.ends_with(b":") || is_only_value)
    };
    let Some(at) = quote.filter(wraps) else {
        let opening = before.iter().rev().take_while(|&byte| is_quote(byte) || *byte == b'[');
        return text[first - opening.count()..].to_vec();
    };
    let inside = &text[first..];
    let inside = &inside[..inside.iter().rposition(|&it| it == text[at]).unwrap_or(inside.len())];
    let is_escape = |&index: &usize| inside[index..].starts_with(&[b'\\', text[at]]);
    (0..inside.len()).filter(|index| !is_escape(index)).map(|index| inside[index]).collect()
}

#[derive(Default)]
struct Argument {
    text: Vec<u8>,
    is_quoted: bool,
}

/// As a shell would, or as Java prints a list. A quote that is never closed takes the rest.
fn split(list: &[u8], is_bracketed: bool) -> Vec<Argument> {
    let (mut arguments, mut current) = (Vec::new(), Argument::default());
    let (mut quote, mut last) = (None, b' ');
    for &byte in list {
        let is_space = byte.is_ascii_whitespace() && (!is_bracketed || last == b',');
        // An apostrophe inside a word opens nothing.
        let may_open = current.text.is_empty() || b"=\\".contains(&last);
        match quote {
            Some(open) if byte == open && last != b'\\' => quote = None,
            Some(_) => current.text.push(byte),
            None if is_quote(&byte) && may_open => (quote, current.is_quoted) = (Some(byte), true),
            None if is_space || byte == b']' => arguments.push(std::mem::take(&mut current)),
            None if byte == b',' && current.is_quoted => {
                arguments.push(std::mem::take(&mut current))
            }
            None if byte == b'[' && current.text.is_empty() => {}
            None => current.text.push(byte),
        }
        last = byte;
    }
    arguments.push(current);
    for Argument { text, .. } in &mut arguments {
        while text.pop_if(|byte| is_quote(byte) || *byte == b',').is_some() {}
    }
    arguments.retain(|argument| !argument.text.is_empty());
    arguments
}

fn is_quote(byte: &u8) -> bool {
    b"\"'`".contains(byte)
}

/// Whether an option's value is itself a JVM option.
fn holds_options(option: &[u8]) -> bool {
    Cursor::after(option, "=")
        .is_some_and(|mut value| value.eat_any(&["-X", "-D", "-java", "-agent"]))
}

/// A jar or a main class, after which the arguments are the application's.
fn is_program(word: &[u8]) -> bool {
    let class = word.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    let is_class = class.len() < word.len()
        && class.first().is_some_and(u8::is_ascii_uppercase)
        && word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._$/".contains(byte));
    is_class || word.ends_with(b".jar") || word.ends_with(b".war")
}
