use pausetrail_report::{Finding, JvmReport, Report, Status};

use crate::scope::Scope;

pub(crate) fn status(_scope: &Scope, _jvm: &JvmReport, _findings: &[Finding]) -> Status {
    Status::Inconclusive
}

pub(crate) fn conclude(_report: &mut Report) {}

pub(crate) fn narrate(_report: &mut Report) {}
