//! One search for the keywords of all dialects, to pass over text that interests none of them.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::rows::line_start;
use super::subject::ANSWER_REACH;
use crate::format::DIALECTS;

/// Built only for a text with much foreign output, since that takes a few milliseconds.
static KEYWORDS: LazyLock<Keywords> = LazyLock::new(Keywords::new);

struct Keywords {
    search: AhoCorasick,
    /// For each keyword, whether the lines above it may name the JVM.
    is_of_reading: Vec<bool>,
}

impl Keywords {
    fn new() -> Self {
        let of_dialects = DIALECTS.iter().flat_map(|dialect| {
            (dialect.keywords)().into_iter().map(|word| (word, dialect.is_reading))
        });
        let (words, is_of_reading): (Vec<_>, _) = of_dialects.unzip();
        let search = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(words);
        Self { search: search.expect("a few hundred short words fit an automaton"), is_of_reading }
    }
}

pub(super) fn are_in(line: &[u8]) -> bool {
    KEYWORDS.search.is_match(line)
}

/// How much of some whole lines can be passed over, and how far on the next keyword stands.
pub(super) fn next(text: &[u8]) -> (usize, usize) {
    let found = KEYWORDS.search.find(text);
    let at = found.map_or(text.len(), |found| found.start());
    let mut start = line_start(text, at);
    // A reading may also begin the next block.
    if found.is_none_or(|found| KEYWORDS.is_of_reading[found.pattern().as_usize()]) {
        for _ in 0..ANSWER_REACH {
            start = line_start(text, start.saturating_sub(1));
        }
    }
    (start, at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_dialect_has_keywords_that_survive_json() {
        for (number, dialect) in DIALECTS.iter().enumerate() {
            let words = (dialect.keywords)();
            assert!(!words.is_empty(), "dialect {number}");
            let escaped = words.iter().find(|word| word.contains(['"', '\\', '<', '>']));
            assert_eq!(escaped, None);
        }
    }
}
