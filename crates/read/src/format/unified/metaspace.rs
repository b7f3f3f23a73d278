//! The report that HotSpot logs just before it throws an OutOfMemoryError for class metadata.

use pausetrail_model::{Bytes, EvidenceKind, Flag, Oom, OomKind};

use super::{Log, Message};
use crate::cursor::{self, Cursor};
use crate::dialect::Claim;
use crate::record::{Record, Sink};

pub(super) const ALLOCATION_FAILED: [&str; 2] =
    ["Metaspace (class) allocation failed", "Metaspace (data) allocation failed"];

/// How the lines that we have no use for begin.
const OTHER_LINES: &[&str] = &[
    "Usage:",
    "Virtual space:",
    "Chunk freelists:",
    "Internal statistics:",
    "Non-class",
    "Non-Class:",
    "Class:",
    "Both:",
    "No class space",
    "CompressedClassSpaceSize:",
    "Initial GC threshold:",
    "Current GC threshold:",
    "CDS:",
    "MetaspaceReclaimPolicy:",
    "UseCompressedClassPointers",
    "Narrow klass",
    "Encoding Range:",
    "Klass ",
    "Protection zone:",
    "- ",
    "num_",
];

/// Class space is committed in steps, so a full one stops a little short of what is reserved.
const FULL_CLASS_SPACE: f64 = 0.97;

/// The space in which the allocation failed, while its report lasts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FailedIn {
    ClassSpace,
    OtherMetadata,
}

impl Log {
    pub(super) fn read_metaspace_report(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let mut text = message.text;
        if let Some(at) = ALLOCATION_FAILED.iter().position(|opening| text.starts_with(opening)) {
            self.metaspace_report = Some([FailedIn::ClassSpace, FailedIn::OtherMetadata][at]);
            let oom = Oom {
                message: Some(cursor::name(text.rest())),
                ..Oom::new(OomKind::Metaspace, message.place)
            };
            return self.emit(EvidenceKind::GcLog, message.stamp(), Record::Oom(oom), sink);
        }
        let failed_in = self.metaspace_report?;
        if text.eat("Class space:") {
            // An allocation there also fails when metaspace as a whole is at its limit.
            if failed_in == FailedIn::ClassSpace && is_full(text) == Some(true) {
                sink.last_oom()?.kind = OomKind::ClassSpace;
            }
        } else if text.eat("MaxMetaspaceSize:") {
            if let Some(limit) = text.skip_spaces().size() {
                note_limit(limit, message, sink);
            }
        } else if !text.is_empty() && !text.eat_any(OTHER_LINES) {
            self.metaspace_report = None;
            return None;
        }
        Some(Claim::Understood)
    }
}

/// `248.00 MB reserved, 34.62 MB ( 14%) committed`
fn is_full(mut text: Cursor<'_>) -> Option<bool> {
    let reserved = text.skip_spaces().size()?;
    let committed = text.skip_past("reserved,")?.skip_spaces().size()?;
    Some(committed >= reserved.scaled(FULL_CLASS_SPACE))
}

fn note_limit(limit: Bytes, message: &Message<'_>, sink: &mut dyn Sink) {
    // JDK 11 prints "unlimited" as the largest size there is.
    if limit > Bytes::from_gib(1024) {
        return;
    }
    let flag = Flag { value: limit.0.to_string().into(), set_by_user: None, place: message.place };
    sink.jvm(EvidenceKind::GcLog).flags.entry("MaxMetaspaceSize".into()).or_insert(flag);
}

#[cfg(test)]
mod tests {
    use pausetrail_model::OomKind;

    use crate::testing::run;

    fn report(space: &str, class_committed: &str) -> String {
        let lines = [
            &format!("Metaspace ({space}) allocation failed for size 153"),
            "",
            "Usage:",
            "  Non-class:      9.82 MB used.",
            "Virtual space:",
            "  Non-class space:       64.00 MB reserved,      10.94 MB ( 17%) committed,  1 nodes.",
            &format!("      Class space:       16.00 MB reserved,   {class_committed} committed"),
            "MaxMetaspaceSize: 48.00 MB",
            "CDS: on",
            " - commit_granule_bytes: 65536.",
            "num_allocs_failed_limit: 7.",
        ];
        lines.map(|line| format!("[1.044s] {line}\n")).concat()
    }

    #[test]
    fn the_limit_that_was_reached_decides_the_kind() {
        let kind = |space, committed| run(report(space, committed)).ooms[0].kind;
        assert_eq!(kind("class", "1.06 MB (  7%)"), OomKind::Metaspace);
        assert_eq!(kind("class", "16.00 MB (100%)"), OomKind::ClassSpace);
        assert_eq!(kind("data", "16.00 MB (100%)"), OomKind::Metaspace);
    }

    #[test]
    fn the_report_gives_the_limit() {
        let run = run(report("data", "1.06 MB (  7%)"));
        assert_eq!(run.jvm.number("MaxMetaspaceSize"), Some(48.0 * 1024.0 * 1024.0));
    }

    #[test]
    fn the_report_and_the_exception_after_it_are_one_failure() {
        let thrown = "Exception in thread \"main\" java.lang.OutOfMemoryError: Metaspace\n";
        assert_eq!(run(report("data", "1.06 MB (  7%)") + thrown).ooms.len(), 1);
    }
}
