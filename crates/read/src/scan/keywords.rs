//! One search for the keywords of all dialects, to pass over text that interests none of them.

use std::array;
use std::sync::LazyLock;

use aho_corasick::automaton::Automaton;
use aho_corasick::dfa::DFA;
use aho_corasick::{Anchored, Input, Match};

use super::rows::line_start;
use super::subject::ANSWER_REACH;
use crate::format::DIALECTS;

/// So many lines are offered to all dialects first. A paste may begin in the middle of a table,
/// whose rows have no keyword.
pub(super) const SEARCHED_IN_FULL: u64 = 1_000;
/// The start of a keyword is as rare as the whole, and makes a smaller automaton.
const LONGEST: usize = 16;
/// Each step of an automaton waits for the one before, so several stretches are walked at once.
const LANES: usize = 6;
const LANE: usize = 256;

/// Built only after [`SEARCHED_IN_FULL`] lines, since that takes a few milliseconds.
static KEYWORDS: LazyLock<Keywords> = LazyLock::new(Keywords::new);

struct Keywords {
    automaton: DFA,
    /// For each keyword, its position in [`DIALECTS`].
    dialects: Vec<usize>,
}

/// Positions in [`DIALECTS`].
#[derive(Clone, Copy)]
pub(super) struct DialectSet(u64);

impl DialectSet {
    pub const ALL: Self = Self((1 << DIALECTS.len()) - 1);

    pub fn with(self, dialect: usize) -> Self {
        Self(self.0 | 1 << dialect)
    }

    pub fn has(self, dialect: usize) -> bool {
        self.0 >> dialect & 1 == 1
    }
}

impl Keywords {
    fn new() -> Self {
        let start = |word: &'static str| &word.as_bytes()[..word.len().min(LONGEST)];
        let of_dialects = DIALECTS.iter().enumerate().flat_map(|(number, dialect)| {
            (dialect.keywords)().into_iter().map(move |word| (start(word), number))
        });
        let (words, dialects): (Vec<_>, _) = of_dialects.unzip();
        let automaton = DFA::builder().prefilter(false).build(words);
        Self { automaton: automaton.expect("a few hundred short words fit"), dialects }
    }

    fn dialect(&self, found: Match) -> usize {
        self.dialects[found.pattern().as_usize()]
    }

    fn find(&self, text: &[u8]) -> Option<Match> {
        let mut from = 0;
        while let Some(stretch) = text[from..].first_chunk() {
            let clean = self.clean_lanes(stretch);
            from += clean * LANE;
            if clean < LANES {
                break;
            }
        }
        self.automaton.try_find(&Input::new(text).range(from..)).expect("it is not anchored")
    }

    /// How many lanes come before the first with a keyword. Each runs a little into the next.
    fn clean_lanes(&self, stretch: &[u8; LANES * LANE + LONGEST]) -> usize {
        let start = self.automaton.start_state(Anchored::No).expect("it is not anchored");
        let (mut states, mut clean) = ([start; LANES], LANES);
        for at in 0..LANE + LONGEST {
            let byte = |lane: usize| stretch[lane * LANE + at];
            states =
                array::from_fn(|it| self.automaton.next_state(Anchored::No, states[it], byte(it)));
            if let Some(lane) = states.iter().position(|&it| self.automaton.is_special(it)) {
                clean = clean.min(lane);
            }
        }
        clean
    }
}

pub(super) fn are_in(line: &[u8]) -> bool {
    KEYWORDS.find(line).is_some()
}

/// The dialects of which a record may begin in the line.
pub(super) fn dialects_in(line: &[u8]) -> DialectSet {
    let all = KEYWORDS.automaton.try_find_overlapping_iter(Input::new(line));
    all.expect("it is not anchored")
        .map(|it| KEYWORDS.dialect(it))
        .fold(DialectSet(0), DialectSet::with)
}

/// How much of some whole lines can be passed over, and how far on the next keyword stands.
pub(super) fn next(text: &[u8]) -> (usize, usize) {
    let found = KEYWORDS.find(text);
    let at = found.map_or(text.len(), |found| found.start());
    let mut start = line_start(text, at);
    // A reading may also begin the next block.
    if found.is_none_or(|found| DIALECTS[KEYWORDS.dialect(found)].is_reading) {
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

    #[test]
    fn a_keyword_is_found_wherever_it_lies_among_the_lanes() {
        let (keyword, length) = ("Total time for which", 2 * LANES * LANE + 100);
        assert!(KEYWORDS.find(&vec![b'x'; length]).is_none());
        for at in 0..length {
            let text = format!("{}{keyword} {}Pause ", "x".repeat(at), "y".repeat(length - at));
            assert_eq!(KEYWORDS.find(text.as_bytes()).map(|it| it.start()), Some(at));
        }
    }
}
