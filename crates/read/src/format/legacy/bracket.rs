//! What each `[` opens.

use pausetrail_model::{Collector, PauseKind};

use crate::cursor::Cursor;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bracket<'a> {
    /// A pause, and its collector if the name gives that away. What follows may change its kind.
    Event(PauseKind, Option<Collector>),
    Space(Space),
    /// A step of a concurrent cycle, such as `mark-start` or `sweep: 0.1/0.2 secs`.
    Concurrent(Collector, &'a [u8]),
    Shenandoah(&'a [u8]),
    Times(&'a [u8]),
    /// Any other bracket that closes with no bracket inside it, and its text.
    Leaf(&'a [u8]),
    /// Any other bracket, and its name.
    Phase(&'a [u8]),
}

/// A part of memory whose sizes follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Space {
    Young(Collector),
    Old(Collector),
    /// The old generation as one of CMS's two marking pauses finds it.
    Marked(PauseKind),
    Metaspace,
    Permanent,
}

const SPACES: &[(&str, Space)] = &[
    ("PSYoungGen", Space::Young(Collector::Parallel)),
    ("ParNew", Space::Young(Collector::Cms)),
    ("Metaspace", Space::Metaspace),
    ("ParOldGen", Space::Old(Collector::Parallel)),
    ("PSOldGen", Space::Old(Collector::Parallel)),
    ("PSPermGen", Space::Permanent),
    ("DefNew", Space::Young(Collector::Serial)),
    ("Tenured", Space::Old(Collector::Serial)),
    ("1 CMS-initial-mark", Space::Marked(PauseKind::InitialMark)),
    ("1 CMS-remark", Space::Marked(PauseKind::Remark)),
    ("CMS Perm", Space::Permanent),
    ("CMS", Space::Old(Collector::Cms)),
    ("Perm", Space::Permanent),
    ("ASParNew", Space::Young(Collector::Cms)),
    ("ASCMS", Space::Old(Collector::Cms)),
];

/// Brackets that are neither an event nor a space, but with which a line may start.
const ASIDES: &[&str] = &[
    "G1Ergonomics ",
    "SoftReference,",
    "WeakReference,",
    "FinalReference,",
    "PhantomReference,",
    "JNI Weak Reference,",
    "Preclean ",
    "Rescan ",
    "YG occupancy",
    "weak refs processing",
    "class unloading",
    "scrub s",
    "Unloading",
    "Finalize Marking",
    "GC ref-proc",
    "Class Histogram",
    "Heap Dump",
];

const SHENANDOAH_PAUSES: &[&str] =
    &["Pause Init ", "Pause Final ", "Pause Degenerated GC", "Pause Full"];

impl<'a> Bracket<'a> {
    /// Reads a bracket whose `[` has just been passed.
    pub fn read(text: &mut Cursor<'a>) -> Self {
        text.attempt(Self::named).unwrap_or_else(|| match leaf(text) {
            Some(inside) => Self::Leaf(inside),
            None => Self::unclosed(text),
        })
    }

    /// A bracket that holds others, or that another thread's text has broken into.
    fn unclosed(text: &mut Cursor<'a>) -> Self {
        if let Some(space) = space(text) {
            return Self::Space(space);
        }
        let name = text.take_while(is_in_name).trim_ascii_end();
        // G1's ergonomics end with no duration, so the next one is not theirs.
        if text.starts_with("1Ergonomics") { Self::Leaf(name) } else { Self::Phase(name) }
    }

    /// Whether only a GC log would open a bracket with this text.
    pub fn is_distinctive(mut text: Cursor<'a>) -> bool {
        text.attempt(Self::named).is_some() || text.eat_any(ASIDES)
    }

    fn named(text: &mut Cursor<'a>) -> Option<Self> {
        if text.eat("GC") {
            return Self::after_gc(text);
        }
        if text.eat("Times: ") {
            return Some(Self::Times(leaf(text)?));
        }
        if text.eat("Full GC") {
            return opens_event(*text).then_some(Self::Event(PauseKind::Full, None));
        }
        // The first CMS had a name of its own for a young collection without details.
        if { *text }.expect("ParNew ").and_then(Cursor::occupancy).is_some() {
            text.eat("ParNew");
            return Some(Self::Event(PauseKind::Young, Some(Collector::Cms)));
        }
        // A native image of before GraalVM for JDK 21.
        if text.eat("Incremental GC") {
            return opens_event(*text)
                .then_some(Self::Event(PauseKind::Young, Some(Collector::Serial)));
        }
        if text.eat_any(&["CMS-concurrent-", "ASCMS-concurrent-"]) {
            return Some(Self::Concurrent(Collector::Cms, step(text)));
        }
        if let Some(space) = space(text) {
            return opens_space(*text).then_some(Self::Space(space));
        }
        let is_pause = SHENANDOAH_PAUSES.iter().any(|name| text.starts_with(name));
        let is_phase = matches!(text.rest().strip_prefix(b"Concurrent "), Some([b'a'..=b'z', ..]));
        let inside = (is_pause || is_phase).then(|| leaf(text))??;
        (inside.ends_with(b" ms") || inside.ends_with(b"start")).then_some(Self::Shenandoah(inside))
    }

    fn after_gc(text: &mut Cursor<'a>) -> Option<Self> {
        let kind = if text.eat(" pause") {
            PauseKind::Young
        } else if text.eat(" concurrent-") {
            return Some(Self::Concurrent(Collector::G1, step(text)));
        } else if text.eat(" remark") {
            PauseKind::Remark
        } else if text.eat(" cleanup") {
            PauseKind::Cleanup
        } else {
            return opens_event(*text).then_some(Self::Event(PauseKind::Young, None));
        };
        opens_event(*text).then_some(Self::Event(kind, Some(Collector::G1)))
    }
}

fn space(text: &mut Cursor<'_>) -> Option<Space> {
    SPACES.iter().find(|(name, _)| text.eat(name)).map(|&(_, space)| space)
}

/// Whether an event can go on with this text, as `[GC Worker End` or `[GC-thread]` cannot.
fn opens_event(mut text: Cursor<'_>) -> bool {
    let is_punctuation = |byte| matches!(byte, b'(' | b'[' | b'{' | b',' | b'#' | b'0'..=b'9');
    text.skip_spaces().peek().is_none_or(is_punctuation)
        || text.eat_any(&["--", "Before GC", "AdaptiveSize", "TLAB"])
}

/// Whether a space can go on with this text, as `[Permission]` or `[CMS Service]` cannot.
fn opens_space(mut text: Cursor<'_>) -> bool {
    text.skip_spaces().eat(":") || opens_event(text)
}

/// Takes the rest of a bracket, if it closes before another opens.
fn leaf<'a>(text: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let end = memchr::memchr2(b'[', b']', text.rest()).filter(|&at| text.rest()[at] == b']')?;
    Some(&text.take(end + 1)[..end])
}

/// The rest of a concurrent bracket, which another thread may have broken into.
fn step<'a>(text: &mut Cursor<'a>) -> &'a [u8] {
    leaf(text).unwrap_or_else(|| text.take_while(is_in_name))
}

pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b' ' | b'-' | b'&')
}
