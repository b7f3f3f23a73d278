//! The lines that we know and have no use for. What is not listed here is reported as unknown.

use super::Message;

/// Second tags of `gc` and `safepoint` under which no JVM reports a pause, a cycle or a stall.
const SIDE_TOPICS: &str = "age alloc barrier bot breakpoint card cds classhisto cleanup compaction coops \
    cpu cset director ergo exit free freelist heap humongous ihop init jni liveness load marking \
    metaspace mmu nmethod numa oom page periodic plab promotion ptrqueue ref refine region reloc remset scavenge \
    state stats stringdedup stringtable survivor sweep symboltable task thread timer tlab unmap verify \
    workgang";

/// How the other messages begin, one to a line. They also serve when the tags were left out.
const OPENINGS: &str = include_str!("openings.txt");

pub(super) fn is_known(message: &Message<'_>) -> bool {
    let Some(tags) = message.decorators.tags else { return has_known_wording(message) };
    let mut tags = tags.split(|&byte| byte == b',');
    match (tags.next(), tags.next()) {
        (Some(b"gc" | b"safepoint"), Some(topic)) if is_side_topic(topic) => true,
        // A part of a pause or of a cycle. Whole pauses under this tag never get this far.
        (Some(b"gc"), Some(b"phases")) => true,
        (Some(b"gc" | b"safepoint"), _) => {
            message.decorators.is_verbose() || has_known_wording(message)
        }
        // Another part of the JVM, such as class loading.
        _ => true,
    }
}

fn is_side_topic(topic: &[u8]) -> bool {
    SIDE_TOPICS.as_bytes().split(|&byte| byte == b' ').any(|known| known == topic)
}

pub(super) fn has_known_wording(message: &Message<'_>) -> bool {
    let text = message.text;
    let Some(first) = text.peek() else {
        return message.gc_id.is_some() || message.decorators.is_bracketed();
    };
    let mut openings = OPENINGS.as_bytes().split(|&byte| byte == b'\n');
    openings.any(|opening| opening.first() == Some(&first) && text.rest().starts_with(opening))
}
