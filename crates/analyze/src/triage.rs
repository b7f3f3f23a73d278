use pausetrail_report::JvmReport;

pub(crate) fn narrate(_jvm: &mut JvmReport) {}
