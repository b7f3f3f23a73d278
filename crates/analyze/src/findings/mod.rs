use pausetrail_report::{Finding, JvmReport};

use crate::scope::Scope;

pub(crate) fn detect(_scope: &Scope, _jvm: &JvmReport, _index: usize) -> Vec<Finding> {
    Vec::new()
}

pub(crate) fn narrate(_finding: &mut Finding, _jvm: &JvmReport) {}
