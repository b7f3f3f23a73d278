//! Names of machines, pods and containers, one of which may go by several.

use crate::cursor::Cursor;

/// The first processes of every container have the same few ids.
const LOWEST_HOST_PID: u32 = 100;

/// Whether a process id is one that every container has.
pub(crate) fn is_in_container(pid: u32) -> bool {
    pid < LOWEST_HOST_PID
}

/// Words that head one of several looks at the same JVM.
const CAPTURE_WORDS: [&str; 26] = [
    "after",
    "attempt",
    "before",
    "capture",
    "dump",
    "gc",
    "histo",
    "histogram",
    "iter",
    "iteration",
    "jstat",
    "log",
    "min",
    "out",
    "phase",
    "post",
    "pre",
    "round",
    "run",
    "sample",
    "scrape",
    "snap",
    "snapshot",
    "step",
    "try",
    "txt",
];

#[derive(PartialEq)]
enum Spelling {
    Address,
    ContainerId,
    Name,
}

fn spelling(host: &str) -> Spelling {
    match host.parse::<std::net::Ipv4Addr>() {
        Ok(_) => Spelling::Address,
        _ if host.len() == 12 && host.bytes().all(|it| it.is_ascii_hexdigit()) => {
            Spelling::ContainerId
        }
        _ => Spelling::Name,
    }
}

/// Whether two processes, each with what is known of its host and id, are on different hosts.
pub(crate) fn are_apart(
    one: (Option<&str>, Option<u32>),
    other: (Option<&str>, Option<u32>),
) -> bool {
    let Some((ours, theirs)) = one.0.zip(other.0) else { return false };
    let is_short_for = |short: &str, full: &str| full.split('.').next() == Some(short);
    let is_one_process = one.1 == other.1 && one.1 >= Some(LOWEST_HOST_PID);
    ours != theirs
        && spelling(ours) == spelling(theirs)
        && !(is_short_for(ours, theirs) || is_short_for(theirs, ours) || is_one_process)
}

/// A word that is given as a host, unless the shell would put something else in its place.
pub(crate) fn literal(word: &[u8]) -> Option<&str> {
    let is_literal = !word.is_empty() && word.iter().all(|&byte| is_in_name(byte));
    str::from_utf8(word).ok().filter(|_| is_literal)
}

pub(crate) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._".contains(&byte)
}

/// The first word, if it looks like the name of a host rather than of a moment or a file.
pub(crate) fn likely(words: &[u8]) -> Option<&str> {
    let word = Cursor::new(words).word();
    let word = literal(word.strip_prefix(b"pod/").unwrap_or(word))?;
    let is_name = word.len() > 3
        && word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.contains(|c: char| c.is_ascii_digit() || c == '-')
        && !word.contains(|c: char| c.is_ascii_uppercase())
        && !word.split(|c: char| !c.is_ascii_lowercase()).any(|part| CAPTURE_WORDS.contains(&part));
    (is_name || spelling(word) == Spelling::Address).then_some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_spellings_of_a_host_do_not_set_it_apart() {
        let apart = |one, other, pid| are_apart((Some(one), Some(pid)), (Some(other), Some(pid)));
        assert!(apart("app-1", "app-2", 1) && apart("10.0.3.17", "10.0.3.18", 1));
        assert!(!apart("app-1", "app-1.example.com", 1));
        assert!(!apart("app-1", "10.0.3.17", 1) && !apart("cart", "3f2a9c1b7d44", 1));
        assert!(!apart("app-1", "shop", 16_375));
    }
}
