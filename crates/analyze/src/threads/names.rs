//! The names of threads, which differ within a family only by their numbers.

use std::borrow::Cow;

use super::commonest;
use super::dump::Seen;

/// A virtual thread has no name unless it was given one.
const UNNAMED: &str = "virtual";

pub(super) fn shown(thread: Seen<'_>) -> Cow<'_, str> {
    match thread.id {
        Some(id) if thread.name.is_empty() => format!("thread #{id}").into(),
        _ => Cow::Borrowed(&thread.thread.name),
    }
}

/// The name with `N` for each number and each id in hexadecimal.
pub(super) fn family(name: &str) -> String {
    let mut family = String::new();
    for piece in name.split_inclusive(|it: char| !it.is_ascii_alphanumeric()) {
        let word = piece.trim_end_matches(|it: char| !it.is_ascii_alphanumeric());
        let stem = word.trim_end_matches(|it: char| it.is_ascii_digit());
        let is_id = word.bytes().all(|it| it.is_ascii_hexdigit())
            && word.bytes().any(|it| it.is_ascii_digit());
        family += if is_id { "" } else { stem };
        family += if is_id || stem != word { "N" } else { "" };
        family += &piece[word.len()..];
    }
    family
}

/// The name without its last number, which the workers of one pool share.
pub(super) fn pool(name: &str) -> &str {
    name.trim_end_matches(|it: char| it.is_ascii_digit())
}

/// One name for the commonest family among `names`, and how many are of it.
pub(super) fn shared<'a>(names: impl Iterator<Item = &'a str>) -> (String, usize) {
    let members = commonest(names, |name| family(name));
    let first = members.first().copied().unwrap_or_default();
    let name = match () {
        () if first.is_empty() => UNNAMED.to_owned(),
        () if members.iter().all(|&it| it == first) => first.to_owned(),
        () if members.iter().all(|it| pool(it) == pool(first)) => format!("{}N", pool(first)),
        () => family(first),
    };
    (name, members.len())
}

/// The name of a thread, or that of the commonest family among several.
pub(super) fn of(threads: &[Seen]) -> String {
    match threads {
        [only] => shown(*only).into_owned(),
        _ => shared(threads.iter().map(|it| &*it.thread.name)).0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_keeps_the_numbers_that_its_pool_shares() {
        let of = |names: &[&'static str]| shared(names.iter().copied()).0;
        assert_eq!(
            of(&["main", "http-nio-8080-exec-1", "http-nio-8080-exec-12"]),
            "http-nio-8080-exec-N"
        );
        assert_eq!(of(&["pool-7-thread-1", "pool-8-thread-1"]), "pool-N-thread-N");
        assert_eq!(of(&["sync 3f2a-91bc", "sync 77e0-0c1d"]), "sync N-N");
    }
}
