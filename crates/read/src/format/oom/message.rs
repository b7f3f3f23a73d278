//! What the text after `OutOfMemoryError: ` means.

use pausetrail_model::{Bytes, Oom, OomKind};

use crate::cursor::{self, Cursor};

/// How each message starts, in any letter case. The first match counts.
const KINDS: &[(&str, OomKind)] = &[
    ("Java heap", OomKind::Heap),
    ("Heap space", OomKind::Heap),
    ("Garbage-collected heap size exceeded", OomKind::Heap),
    ("GC overhead", OomKind::GcOverhead),
    ("Metaspace", OomKind::Metaspace),
    ("Metadata space", OomKind::Metaspace),
    ("PermGen", OomKind::Metaspace),
    ("Compressed class", OomKind::ClassSpace),
    ("Direct buffer", OomKind::DirectBuffer),
    ("Cannot reserve ", OomKind::DirectBuffer),
    ("unable to create new native", OomKind::NativeThread),
    ("unable to create native", OomKind::NativeThread),
    ("Requested array size", OomKind::ArraySize),
    ("Required array ", OomKind::LibraryArraySize),
    ("Required length exceeds", OomKind::LibraryArraySize),
    ("Requested string length", OomKind::LibraryArraySize),
    ("Overflow: String length", OomKind::LibraryArraySize),
    ("UTF16 String size", OomKind::LibraryArraySize),
    ("Repeating ", OomKind::LibraryArraySize),
    ("Encoded size is too large", OomKind::LibraryArraySize),
    ("Map failed", OomKind::MapFailed),
    ("Unable to allocate ", OomKind::NativeAllocation),
    ("C heap space", OomKind::NativeAllocation),
];

pub(super) fn kind(message: &[u8]) -> OomKind {
    let starts_with = |start: &str| {
        message.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
    };
    match KINDS.iter().find(|(start, _)| starts_with(start)) {
        Some(&(_, kind)) => kind,
        // Netty keeps an account of direct memory of its own.
        None if cursor::contains(message, "of direct memory") => OomKind::DirectBuffer,
        None if cursor::contains(message, "Out of swap space") => OomKind::NativeAllocation,
        None => OomKind::Unknown,
    }
}

/// Android's runtime throws the same class, but nothing that we would advise applies to it.
pub(super) fn is_from_android(message: &[u8]) -> bool {
    message.starts_with(b"Failed to allocate a ")
}

pub(super) fn describe(message: &[u8], oom: &mut Oom) {
    oom.kind = kind(message);
    // The JVM writes ASCII, so anything else after a message that we know is someone's remark.
    let remark = message.iter().position(|byte| !byte.is_ascii());
    let end = remark.filter(|_| oom.kind != OomKind::Unknown).unwrap_or(message.len());
    oom.message = (end > 0).then(|| cursor::name(message[..end].trim_ascii_end()));
    if matches!(oom.kind, OomKind::DirectBuffer | OomKind::NativeAllocation) {
        oom.requested = bytes_after(message, &["reserve ", "allocate ", "requested "]);
        oom.limit = bytes_after(message, &["limit: ", "max: "]);
    }
}

/// The plain number after the first of `labels` that has one.
pub(super) fn bytes_after(text: &[u8], labels: &[&str]) -> Option<Bytes> {
    labels.iter().find_map(|label| Cursor::after(text, label)?.integer().map(Bytes))
}
