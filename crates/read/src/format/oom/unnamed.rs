//! Failures that are reported without the name `OutOfMemoryError`.

use pausetrail_model::{Framework, Oom, OomKind, Place, Refused};

use super::message::{bytes_after, describe};
use super::{Form, Report};
use crate::cursor::{self, Cursor};

const COMMIT_FAILED: &str = "INFO: os::commit_memory(";
const NO_ROOM_TO_START: [&str; 4] = [
    "Could not reserve enough space ",
    "Could not allocate metaspace: ",
    "Could not allocate compressed class space: ",
    "The specified size exceeds the maximum representable size",
];
const CODE_CACHE: &str = "ut of space in CodeCache";
const BROADCAST: &str = "Not enough memory to build and broadcast";
/// From jvmkill, the agent of Cloud Foundry's Java buildpack.
const AGENT: &str = "the JVM was unable to allocate memory from the heap";
/// Gradle and Maven print only the message.
const BARE_MESSAGES: [&str; 3] = ["Java heap space", "GC overhead limit exceeded", "Metaspace"];

/// Lines that show that a build tool is reporting its failure.
const BUILD_FAILURES: [(&str, Framework); 4] = [
    ("What went wrong:", Framework::Gradle),
    ("Execution failed for task ", Framework::Gradle),
    ("[ERROR] Failed to execute goal ", Framework::Maven),
    ("[Help 1]", Framework::Maven),
];

pub(super) fn keywords() -> impl Iterator<Item = &'static str> {
    let own = [COMMIT_FAILED, CODE_CACHE, BROADCAST, AGENT].into_iter().chain(NO_ROOM_TO_START);
    own.chain(BUILD_FAILURES.map(|(words, _)| words))
}

pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    let found = |words: &str| cursor::find(raw, words);
    if let Some(at) = found(COMMIT_FAILED) {
        return Some(
            ["OpenJDK ", "Java HotSpot"].into_iter().find_map(found).unwrap_or(at).min(at),
        );
    }
    let of_maven = || {
        let at = BARE_MESSAGES.into_iter().find_map(found)?;
        cursor::contains(&raw[at..], " -> [Help ").then_some(at)
    };
    (NO_ROOM_TO_START.into_iter().chain([BROADCAST, AGENT]).find_map(found))
        .or_else(|| found(CODE_CACHE)?.checked_sub(1))
        .or_else(of_maven)
}

pub(super) fn build_tool(text: &[u8]) -> Option<Framework> {
    BUILD_FAILURES.iter().find(|(words, _)| cursor::contains(text, words)).map(|it| it.1)
}

/// The line under Gradle's `What went wrong:`, which is the message alone.
pub(super) fn is_bare_message(text: &[u8]) -> bool {
    let message = text.rsplit(|&byte| byte == b'>').next().unwrap_or(text).trim_ascii();
    BARE_MESSAGES.iter().any(|known| message == known.as_bytes())
}

/// Reads a line from where [`locate`] found it to start, or one that [`is_bare_message`].
pub(super) fn read(text: &[u8], place: Place) -> Report {
    let mut oom = Oom::new(OomKind::NativeCrash, place);
    let mut line = Cursor::new(text);
    if let Some(at) = cursor::find(text, COMMIT_FAILED) {
        oom.message = Some(cursor::name(&text[at..]));
        oom.requested = bytes_after(&text[at..], &[", "]);
        oom.on_windows = cursor::contains(text, "DOS error");
    } else if line.eat_any(&NO_ROOM_TO_START) {
        line.eat("for ");
        (oom.message, oom.requested) = (Some(cursor::name(text)), line.size());
        (oom.refused, oom.fatal) = (Some(Refused::AddressSpace), true);
    } else if line.eat(AGENT) {
        (oom.kind, oom.message) = (OomKind::Heap, Some(AGENT.into()));
    } else {
        line.eat("> ");
        let message = line.until(" -> [Help ").unwrap_or(line.rest());
        describe(message, &mut oom);
        oom.framework = oom.framework.or(build_tool(text));
        return Report { oom, form: Form::Thrown };
    }
    Report { oom, form: Form::Notice }
}
