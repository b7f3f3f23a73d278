//! What the text after `OutOfMemoryError: ` means.

use pausetrail_model::{Bytes, Oom, OomKind};

use crate::cursor::{self, Cursor};

/// Android's runtime throws the same class, but nothing that we would advise applies to it.
pub(super) fn is_from_android(message: &[u8]) -> bool {
    Cursor::new(message).eat_any(&[
        "Failed to allocate a ",
        "pthread_create (",
        "bitmap size exceeds",
    ])
}

pub(super) fn describe(message: &[u8], oom: &mut Oom) {
    oom.kind = OomKind::of_message(message);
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
