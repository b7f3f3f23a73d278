use pausetrail_model::{Evidence, Span};
use pausetrail_report::{Assumptions, JvmReport, Report, RequestsView};

use crate::scope::Scope;

pub(crate) fn measure(_scope: &Scope, _assumptions: &Assumptions, _jvm: &mut JvmReport) {}

pub(crate) fn requests(
    _evidence: &Evidence,
    _focus: Option<&Scope>,
    _assumptions: &Assumptions,
) -> (Option<RequestsView>, Vec<Span>) {
    (None, Vec::new())
}

pub(crate) fn narrate(_report: &mut Report) {}
