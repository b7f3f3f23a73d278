//! The block of details that G1 prints after a pause. It is most of the lines of such a log.

use pausetrail_model::{Collector, Name, Nanos, Occupancy};

use super::bracket::Space;
use super::event::Event;
use crate::cursor::{self, Cursor, MILLISECOND};

/// The steps that explain a pause. They do not overlap, whereas `Parallel Time` and `Other` only
/// sum them. For a step that all workers run, the average counts.
const PHASES: [&str; 16] = [
    "Object Copy",
    "Ext Root Scanning",
    "Update RS",
    "Scan RS",
    "Code Root Scanning",
    "Termination",
    "Ref Proc",
    "Ref Enq",
    "Evacuation Failure",
    "Root Region Scan Waiting",
    "Code Root Fixup",
    "Clear CT",
    "Free CSet",
    "Redirty Cards",
    "Humongous Reclaim",
    "String Dedup Fixup",
];

pub(super) struct Details {
    /// [`PHASES`], shared by every pause.
    names: [Name; PHASES.len()],
    is_following: bool,
    /// A phase that listed each worker, and whose summary is on the next line.
    awaited: Option<usize>,
}

impl Default for Details {
    fn default() -> Self {
        Self { names: PHASES.map(Name::from), is_following: false, awaited: None }
    }
}

impl Details {
    /// Says whether the last record is one that a block may follow.
    pub fn follow(&mut self, may_follow: bool) {
        self.is_following = may_follow;
    }

    /// Reads a line of the block into the pause that it follows, and answers whether it was one.
    pub fn read(&mut self, text: &[u8], event: Option<&mut Event>) -> bool {
        match text {
            [b'[', inside @ ..] if self.is_detail(inside) => self.read_bracket(inside, event),
            [b'A' | b'M' | b'S', _, _, b':', ..] if cursor::contains(text, " Max:") => {
                if let (Some(phase), Some(event)) = (self.awaited.take(), event) {
                    self.time(phase, Cursor::after(text, "Avg:"), event);
                }
            }
            _ => return false,
        }
        true
    }

    /// Reads a detail from just inside its `[`.
    pub fn read_bracket(&mut self, text: &[u8], event: Option<&mut Event>) {
        let Some(event) = event else { return };
        self.awaited = None;
        let mut line = Cursor::new(text);
        if let Some(phase) = phase(text) {
            line.take(PHASES[phase].len());
            if line.eat(":") {
                self.time(phase, Some(line), event);
            } else if line.eat(" (ms):") {
                let average = line.skip_past("Avg:").copied();
                self.awaited = average.is_none().then_some(phase);
                self.time(phase, average, event);
            }
        } else if line.eat("Eden: ") {
            spaces(line, event);
        } else if line.eat(" ") {
            event.pause.heap = line.skip_spaces().occupancy().or(event.pause.heap);
        }
    }

    fn is_detail(&self, text: &[u8]) -> bool {
        match text {
            // `[Times:` ends the block, and the others start the next record.
            [b'T', b'i', ..] | [b'F', b'u', ..] | [b'G', b'1', ..] => false,
            [b'G', b'C', ..] => text.starts_with(b"GC Worker "),
            [b'A'..=b'Z', ..] if self.is_following && ends_with_figure(text) => true,
            [b'A'..=b'Z', ..] => has_shape_of_detail(text),
            [b' ', ..] => self.is_following && Cursor::new(text).skip_spaces().size().is_some(),
            _ => false,
        }
    }

    fn time(&self, phase: usize, figure: Option<Cursor<'_>>, event: &mut Event) {
        let duration = figure.and_then(|mut figure| figure.skip_spaces().time_in(MILLISECOND));
        if let Some(duration) = duration.filter(|duration| *duration > Nanos::ZERO) {
            event.phase(self.names[phase].clone(), duration);
        }
    }
}

fn ends_with_figure(text: &[u8]) -> bool {
    matches!(
        text,
        [.., b'0'..=b'9' | b')', b']']
            | [.., b'0'..=b'9', b'B' | b'K' | b'M' | b'G', b']']
            | [.., b' ', b'm', b's', b']']
    )
}

/// For the rarer lines of a block, and for an excerpt that starts inside one.
fn has_shape_of_detail(text: &[u8]) -> bool {
    const OTHERS: &[&str] = &[
        "Eden: ",
        "Parallel Time: ",
        "Processed Buffers",
        "Termination Attempts",
        "Parallel Redirty",
        "Redirtied Cards",
        "Last Exec: ",
        "Total Exec: ",
        "Table]",
        "Queue]",
    ];
    let name = Cursor::new(text).take_while(|byte| byte.is_ascii_alphabetic() || byte == b' ');
    let figures = &text[name.len()..];
    figures.starts_with(b"(ms):")
        || (figures.starts_with(b":") && figures.ends_with(b" ms]"))
        || Cursor::new(text).eat_any(OTHERS)
}

fn phase(text: &[u8]) -> Option<usize> {
    // Comparing a fixed length needs no call, and nearly always decides.
    let start = text.first_chunk::<7>();
    PHASES
        .iter()
        .position(|it| it.as_bytes().first_chunk() == start && text.starts_with(it.as_bytes()))
}

/// The rest of `[Eden: 7M(7M)->0B(4M) Survivors: 0B->1M Heap: 9M(64M)->3M(64M)]`.
fn spaces(mut line: Cursor<'_>, event: &mut Event) -> Option<()> {
    event.collector = Some(Collector::G1);
    let eden = line.occupancy()?;
    let survivor = line.skip_spaces().expect("Survivors: ")?.occupancy()?;
    event.pause.heap = Some(line.skip_spaces().expect("Heap: ")?.occupancy()?);
    let (before, after) = (eden.before() + survivor.before(), eden.after() + survivor.after());
    let capacity = eden.capacity().map(|eden| eden + survivor.after());
    let detail = event.pause.detail_mut();
    detail.young = Occupancy::new(before, after, capacity);
    detail.survivor = Some(survivor);
    let space = if line.expect("], [")?.eat("Perm") { Space::Permanent } else { Space::Metaspace };
    event.set_metaspace(space, line.skip_past(": ")?.occupancy()?);
    Some(())
}
