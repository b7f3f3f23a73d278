//! Cuts a line into the pieces that matter, and passes over the rest.

use pausetrail_model::{Nanos, Occupancy};

use super::bracket::Bracket;
use crate::cursor::{self, Cursor, SECOND};
use crate::record::Stamp;
use crate::time::legacy_stamp_start;

/// No figure or qualifier is longer. The bound keeps a line of unclosed brackets from being
/// searched again and again.
const LONGEST_TOKEN: usize = 96;

const PRECLEAN_TIMEOUT: &str = "CMS: abort preclean due to time ";

/// The qualifiers that another thread's output can push to the start of a line.
const LATE_QUALIFIERS: &[&str] = &[
    "(concurrent mode ",
    "(promotion failed",
    "(to-space ",
    "(young)",
    "(mixed)",
    "(initial-mark)",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Open(Bracket<'a>),
    /// The inside of a pair of parentheses: a cause, or something like `young`.
    Qualifier(&'a [u8]),
    /// `--`, which is all that some collectors say when a copy fails.
    Dashes,
    /// `30657K->2530K(32768K)`.
    Change(Occupancy),
    /// `30657K(32768K)`.
    Level(Occupancy),
    /// A duration, and the `]` after it.
    Took(Nanos),
    /// Any other `]`.
    Close,
}

pub(super) struct Tokens<'a> {
    text: Cursor<'a>,
    stamp: Stamp,
    gc_id: Option<u32>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text: Cursor::new(text), stamp: Stamp::default(), gc_id: None }
    }

    /// The time and the `-XX:+PrintGCID` number that stood before the last bracket.
    pub fn take_stamp(&mut self) -> (Stamp, Option<u32>) {
        (std::mem::take(&mut self.stamp), self.gc_id.take())
    }

    pub fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let token = match self.text.peek()? {
                b'0'..=b'9' => self.number(),
                b'[' => self.text.expect("[").map(|text| Token::Open(Bracket::read(text))),
                b']' => self.text.expect("]").map(|_| Token::Close),
                b'(' => self.qualifier().or_else(|| self.skip()),
                b'-' if self.text.eat("--") => Some(Token::Dashes),
                b'#' => {
                    self.gc_id = self.text.expect("#").and_then(Cursor::int);
                    None
                }
                _ => self.skip(),
            };
            if token.is_some() {
                return token;
            }
        }
    }

    fn qualifier(&mut self) -> Option<Token<'a>> {
        self.near(Cursor::parenthesised).map(Token::Qualifier)
    }

    fn number(&mut self) -> Option<Token<'a>> {
        // A whole number before a colon is a piece of a date that two threads have jumbled.
        let digits = { self.text }.take_while(|byte| byte.is_ascii_digit()).len();
        if matches!(self.text.rest().get(digits), Some(b'.' | b',' | b'-')) {
            let stamp = self.text.legacy_stamp();
            if !stamp.is_empty() {
                self.stamp = stamp;
                return None;
            }
        }
        let figure = self.near(|text| text.attempt(took).or_else(|| sizes(text)));
        if figure.is_none() {
            self.text.take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','));
        }
        figure
    }

    fn skip(&mut self) -> Option<Token<'a>> {
        self.text.take(1);
        self.text.take_while(|byte| byte.is_ascii_alphabetic() || byte == b' ');
        None
    }

    fn near<T>(&mut self, parse: impl FnOnce(&mut Cursor<'a>) -> Option<T>) -> Option<T> {
        let window = { self.text }.take(LONGEST_TOKEN);
        let mut near = Cursor::new(window);
        let parsed = parse(&mut near)?;
        self.text.take(window.len() - near.rest().len());
        Some(parsed)
    }
}

fn took<'a>(text: &mut Cursor<'_>) -> Option<Token<'a>> {
    // A whole number is what a line break left of the digits after the point.
    let mut fraction = *text;
    fraction.integer().filter(|_| fraction.eat_any(&[".", ","]))?;
    let took = text.time_in(SECOND)?;
    text.skip_spaces().expect("secs")?;
    (text.eat("]") || text.is_empty()).then_some(Token::Took(took))
}

fn sizes<'a>(text: &mut Cursor<'_>) -> Option<Token<'a>> {
    text.occupancy().map(Token::Change).or_else(|| {
        let used = text.size()?;
        let capacity = Cursor::new(text.parenthesised()?).size()?;
        Occupancy::new(used, used, Some(capacity)).map(Token::Level)
    })
}

/// Where the first stamp or bracket of the log stands in a raw line. A line that goes on from an
/// earlier one has no such place, since nothing tells its start from a prefix.
pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    const SIGNS_OF_GOING_ON: [&str; 4] = ["secs]", "K->", "M->", "(concurrent mode"];
    let is_ours = |&at: &usize| Bracket::is_distinctive(Cursor::new(&raw[at + 1..]));
    let bracket = memchr::memchr_iter(b'[', raw).find(is_ours)?;
    if Cursor::new(&raw[bracket..]).eat_any(&["[Times", "[Metaspace", "[Perm", "[CMS Perm"]) {
        return None;
    }
    let start = legacy_stamp_start(raw, gc_id_start(raw, bracket));
    let before = &raw[..start];
    if is_jumbled_stamp(&raw[..bracket]) {
        return Some(0);
    }
    let goes_on = cursor::contains_any(before, &SIGNS_OF_GOING_ON);
    let lead_in = [PRECLEAN_TIMEOUT, "--"].iter().find_map(|it| before.strip_suffix(it.as_bytes()));
    (!goes_on).then(|| lead_in.map_or(start, <[u8]>::len))
}

/// Whether the text is the stamps of two threads, printed over each other.
fn is_jumbled_stamp(text: &[u8]) -> bool {
    let is_stamp = |byte: &u8| matches!(byte, b'0'..=b':' | b'+'..=b'.' | b'T' | b' ');
    let has_stray_colon = text.starts_with(b":") || text.windows(3).any(|it| it == b": :");
    // An IP address has no more than three digits between its dots.
    let is_run_together = |part: &[u8]| part.len() > 3 && !part.contains(&b' ');
    text.ends_with(b": ")
        && (has_stray_colon || text.split(|&byte| byte == b'.').skip(1).any(is_run_together))
        && text.iter().all(is_stamp)
}

/// Where the `#12: ` starts that ends at `at`, or `at` if there is none.
fn gc_id_start(raw: &[u8], at: usize) -> usize {
    let Some(before) = raw[..at].strip_suffix(b": ") else { return at };
    cursor::trim_end_digits(before).strip_suffix(b"#").map_or(at, <[u8]>::len)
}

/// Whether a line is made of tokens: it opens an event, or goes on with one.
pub(super) fn starts_line(text: &[u8], is_inside_event: bool) -> bool {
    // Whatever a flag or another thread has printed first, this ends a bracket of the event.
    if is_inside_event && cursor::contains(text, " secs]") {
        return true;
    }
    let jumble = memchr::memchr(b'[', text).filter(|&bracket| is_jumbled_stamp(&text[..bracket]));
    let mut text = Cursor::new(&text[jumble.unwrap_or(0)..]);
    let goes_on = text.eat_any(&["--", ":", ","]);
    text.skip_spaces().eat(PRECLEAN_TIMEOUT);
    let is_stamped = !text.legacy_stamp().is_empty();
    text.attempt(|id| id.expect("#")?.integer().and(id.expect(": ").map(drop)));
    match text.peek() {
        Some(b'[') if text.starts_with("[Metaspace: ") => is_inside_event,
        Some(b'[') => {
            text.take(1);
            Bracket::is_distinctive(text) || (is_inside_event && is_stamped)
        }
        Some(b'0'..=b'9') if goes_on && cursor::contains(text.rest(), " refs, ") => true,
        Some(b'0'..=b'9') if goes_on => text.attempt(took).or_else(|| sizes(&mut text)).is_some(),
        Some(b'0'..=b'9') => is_inside_event && sizes(&mut text).is_some(),
        Some(b'(') => text.eat_any(LATE_QUALIFIERS),
        _ => is_inside_event && text.starts_with("icms_dc="),
    }
}
