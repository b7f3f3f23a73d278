//! The lines at the top of a log file, which rotation repeats.

use pausetrail_model::EvidenceKind;

use crate::cursor::{self, Cursor};
use crate::format::settings::state_version;
use crate::record::Sink;

const MAKERS: [&str; 2] = ["OpenJDK ", "Java HotSpot(TM) "];
pub(super) const MEMORY: &str = "Memory: ";
const ROTATION: &str = "GC log file ";

#[derive(Default)]
pub(super) struct Header {
    follows_rotation: bool,
}

impl Header {
    /// Whether a located line is the first that a JVM wrote, rather than the top of a later file.
    pub fn starts_jvm(&mut self, text: &[u8]) -> bool {
        let is_rotation = cursor::contains(text, ROTATION);
        !std::mem::replace(&mut self.follows_rotation, is_rotation) && !is_rotation
    }
}

pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    if let Some(at) = cursor::find(raw, ROTATION) {
        let date = at.checked_sub("2026-12-25 17:16:38 ".len());
        let is_dated = |&from: &usize| Cursor::new(&raw[from..]).date_time().is_some();
        let mut news = Cursor::new(&raw[at + ROTATION.len()..]);
        return date.filter(is_dated).filter(|_| news.eat_any(&["created", "has reached"]));
    }
    let at = MAKERS.iter().find_map(|maker| cursor::find(raw, maker))?;
    // A crash report quotes the same line.
    version(&raw[at..]).filter(|_| !raw[..at].ends_with(b"vm_info: ")).map(|_| at)
}

/// Answers whether the line belongs to a header.
pub(super) fn read(text: &[u8], sink: &mut dyn Sink) -> bool {
    let mut line = Cursor::new(text);
    if line.eat(MEMORY) {
        let memory = line.skip_past(" page, physical ").and_then(Cursor::size);
        return memory
            .map(|memory| sink.jvm(EvidenceKind::GcLog).machine_memory = Some(memory))
            .is_some();
    }
    if locate(text) != Some(0) {
        return false;
    }
    if let Some(version) = version(text) {
        state_version(version, sink.jvm(EvidenceKind::GcLog));
    }
    true
}

/// `1.8.0_472-b08`, which a vendor's name may precede: `JRE (Zulu 8.90) (1.8.0_472-b08), built`.
fn version(text: &[u8]) -> Option<&[u8]> {
    let mut line = Cursor::after(text, " JRE ")?;
    let mut version = None;
    while let Some(next) = line.skip_spaces().parenthesised() {
        version = Some(next);
    }
    version.filter(|version| version.starts_with(b"1."))
}
