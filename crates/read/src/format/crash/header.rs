//! The lines of a crash report that start with `#`, which the JVM also prints on its console.

use pausetrail_model::{Crash, Jvm, Oom, OomKind, Place, Refused};

use super::frame;
use crate::cursor::{self, Cursor};
use crate::format::oom;
use crate::format::settings::state_version;

const NO_MEMORY: &str = "There is insufficient memory for the Java Runtime";
const FAILED_ALLOCATION: &str = "Native memory allocation (";
const OUT_OF_MEMORY: &str = "Out of Memory Error (";
const JAVA_ERROR: &str = "OutOfMemory encountered: ";
const SIGNAL: &str = ") at pc=0x";
const FAILED_CHECK: &str = "Internal Error (";
const FRAME: &str = "Problematic frame:";
const VERSION: &str = "JRE version: ";

/// The first line of a report.
const OPENINGS: [&str; 2] = ["error has been detected by ", NO_MEMORY];

pub(super) const KEYWORDS: [&str; 9] = [
    OPENINGS[0],
    NO_MEMORY,
    FAILED_ALLOCATION,
    OUT_OF_MEMORY,
    JAVA_ERROR,
    SIGNAL,
    FAILED_CHECK,
    FRAME,
    VERSION,
];

/// Where the header's part of a line starts. Chat tools take the `#` for markup and drop it.
pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    let is_meant = |keyword: &str, after: &[u8]| match keyword {
        FAILED_CHECK | SIGNAL => cursor::contains(after, "pid="),
        VERSION => cursor::contains(after, "(build "),
        _ if keyword == OPENINGS[0] => cursor::contains(after, "Java Runtime"),
        _ => true,
    };
    let found = KEYWORDS.iter().filter_map(|keyword| {
        cursor::find(raw, keyword).filter(|&at| is_meant(keyword, &raw[at..]))
    });
    let before = &raw[..found.min()?];
    let signal = || ["SIG", "EXCEPTION_"].iter().find_map(|it| cursor::find(before, it));
    Some(memchr::memrchr(b'#', before).or_else(signal).unwrap_or(before.len()))
}

pub(super) fn opens_report(text: &[u8]) -> bool {
    locate(text).is_some() && cursor::contains_any(text, &OPENINGS)
}

#[derive(Default)]
pub(super) struct Header {
    /// The line that best says why the JVM ended. `VM.info` has none.
    pub reason: Option<Place>,
    pub oom: Option<Oom>,
    pub is_windows: bool,
    frame_follows: bool,
}

impl Header {
    /// Takes one line, or a whole header that was flattened. Answers whether it is a header's.
    pub fn read(&mut self, text: &[u8], place: Place, crash: &mut Crash, jvm: &mut Jvm) -> bool {
        let after = |words| Cursor::after(text, words);
        let is_known = locate(text).is_some();
        if self.frame_follows && !is_known {
            crash.frame = frame::within(text);
            self.frame_follows = false;
            self.reason = crash.frame.as_ref().map(|_| place).or(self.reason);
            return crash.frame.is_some() || text.contains(&b'#');
        }
        if !is_known && !text.contains(&b'#') && after("Java VM: ").is_none() {
            return false;
        }
        if let Some(rest) = after(FRAME) {
            crash.frame = frame::within(rest.rest());
            self.frame_follows = crash.frame.is_none();
        }
        if let Some(mut pid) = after(", pid=") {
            crash.pid = pid.int();
            self.reason = Some(place);
        }
        if is_known && (opens_report(text) || after(FRAME).is_some()) {
            self.reason = self.reason.or(Some(place));
        }
        crash.signal = crash.signal.take().or_else(|| signal(text).map(cursor::name));
        if let Some(check) = after(FAILED_CHECK).and_then(|mut it| it.until(")")) {
            let file = check.rsplit(|byte| b"/\\".contains(byte)).next();
            crash.failed_check = file.map(cursor::name);
        }
        if let Some(version) = after(VERSION).and_then(version) {
            state_version(version, jvm);
        }
        self.is_windows |=
            cursor::contains_any(text, &["windows-", "os_windows", "EXCEPTION_", ":\\"]);
        self.read_failure(text, place);
        true
    }

    fn read_failure(&mut self, text: &[u8], place: Place) {
        let from = |words| Some(&text[cursor::find(text, words)?..]);
        if let Some(mut message) = Cursor::after(text, JAVA_ERROR) {
            let message = message.take_while(|byte| byte != b'#').trim_ascii();
            let oom = self.oom.insert(Oom::new(OomKind::Unknown, place));
            oom::describe(message, oom);
        }
        let threads = || from("Cannot create ").filter(|it| cursor::contains(it, " thread"));
        let says_what = from(FAILED_ALLOCATION).or_else(threads);
        let Some(sentence) = says_what.or(from(NO_MEMORY)).or(from(OUT_OF_MEMORY)) else { return };
        let sentence = Cursor::new(sentence).take_while(|byte| byte != b'#').trim_ascii();
        let oom = self.oom.get_or_insert_with(|| Oom::new(OomKind::NativeCrash, place));
        if says_what.is_some() || oom.message.is_none() {
            (oom.message, oom.place) = (Some(cursor::name(sentence)), place);
            oom.requested = oom::bytes_after(sentence, &["to map ", "to allocate ", "to protect "]);
            oom.refused = threads().map(|_| Refused::Thread);
        }
    }
}

/// The name in `SIGSEGV (0xb) at pc=0x00007f2a4c1b3e10`.
fn signal(text: &[u8]) -> Option<&[u8]> {
    let before = &text[..cursor::find(text, SIGNAL)?];
    let name = before.rsplit(|byte| b" #".contains(byte)).nth(1)?;
    (name.starts_with(b"SIG") || name.starts_with(b"EXCEPTION_")).then_some(name)
}

/// The build, which a JVM that has not finished starting leaves empty: `(11.0.8+10) (build )`.
fn version(mut text: Cursor<'_>) -> Option<&[u8]> {
    let before = text.until(") (build ")?;
    let release = before.rsplit(|&byte| byte == b'(').next();
    let is_number = |version: &&[u8]| version.first().is_some_and(u8::is_ascii_digit);
    text.until(")").filter(is_number).or(release.filter(is_number))
}
