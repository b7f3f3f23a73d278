//! Joins recordings, counters and histograms to the runs that they describe.

use pausetrail_model::Evidence;

use super::Attachment;

pub(super) fn join(_evidence: &mut Evidence, _attachments: &[Attachment]) {}
