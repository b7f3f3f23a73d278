//! A report as a link, terminal text, chat, Markdown, HTML, JSON, CSV or a decision record.
//!
//! Text from the input stays text in every one of them. This crate knows nothing of raw logs.

mod chat;
mod csv;
mod json;
pub mod link;
mod record;
mod render;
pub mod words;

use pausetrail_analyze::document;
use pausetrail_report::document::Block;
use pausetrail_report::{Comparison, Explanation, Report};

pub use self::chat::to_chat;
pub use self::csv::events_csv;
pub use self::json::{from_json, to_json};
pub use self::record::{Conditions, DecisionRecord, Field};

/// Why a link or a saved report cannot be opened. Each message is whole, and says what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    #[error(transparent)]
    Link(#[from] link::Error),
    #[error(
        "This report was saved by a newer version of Pausetrail (schema {0}). \
         Reload the page, or update."
    )]
    TooNew(u32),
    #[error("This saved report is damaged, or from a newer version: {0}. Save it again.")]
    Damaged(String),
    #[error(
        "This is a report that Pausetrail exported for people to read. Open the logs themselves, \
         the report saved as JSON, or a link."
    )]
    Export,
}

/// Opens `text` if it is a saved report or holds a link. `None` means that it is neither.
pub fn open(text: &str) -> Option<Result<Report, OpenError>> {
    if render::is_export(text) {
        return Some(Err(OpenError::Export));
    }
    if json::starts_like_report(text) {
        return Some(from_json(text));
    }
    if is_bare_address(text) {
        return Some(Err(link::Error::NotALink.into()));
    }
    Some(link::decode(&link::find_in_text(text)?).map_err(OpenError::Link))
}

/// Whether a file that starts with these few kilobytes is worth giving, whole, to [`open`].
pub fn may_be_report(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    render::is_export(&head)
        || json::starts_like_report(&head)
        || link::find_in_text(&head).is_some()
        || is_bare_address(&head)
}

/// Whether `text` is an address alone, as a link is once it has lost the part after `#`.
fn is_bare_address(text: &str) -> bool {
    let text = text.trim();
    ["https://", "http://", "file://"].iter().any(|scheme| text.starts_with(scheme))
        && !text.contains(char::is_whitespace)
        && link::find_in_text(text).is_none()
}

/// The first screen, for a terminal `width` columns wide. It has ANSI styles, for the caller to
/// strip where they are not wanted, and no other control characters.
pub fn to_text(report: &Report, width: usize) -> String {
    let mut blocks = document::brief(report);
    blocks.push(Block::small_print("--full shows every finding, table and line number."));
    render::screenful(&blocks, report.focused(), width)
}

/// The whole report, styled as [`to_text`] is.
pub fn to_full_text(report: &Report, width: usize) -> String {
    let mut blocks = document::whole(report);
    // The verdict has scrolled away by now.
    blocks.push(Block::Verdict(report.verdict.status, report.verdict.headline.clone()));
    render::text(&blocks, report.focused(), width)
}

pub fn to_markdown(report: &Report) -> String {
    render::markdown(&document::whole(report), report.focused())
}

/// One file, with its charts, that runs no script and loads nothing.
pub fn to_html(report: &Report) -> String {
    render::html(&document::whole(report), report)
}

/// A comparison alone, styled as [`to_text`] is.
pub fn comparison_to_text(comparison: &Comparison, width: usize) -> String {
    let heading = Block::Heading("Before and after".to_owned());
    render::text(&[vec![heading], document::comparison(comparison)].concat(), None, width)
}

/// An explanation, styled as [`to_text`] is.
pub fn explanation_to_text(explanation: &Explanation, width: usize) -> String {
    render::text(&document::explanation(explanation), None, width)
}

/// Whether every index in a report from outside points at something.
fn indexes_hold(report: &Report) -> bool {
    let jvms = report.jvms.len();
    let of_findings = report.findings.iter().map(|finding| &finding.jvm);
    let candidates = report.ambiguities.iter().flat_map(|source| &source.candidates);
    report.focus < jvms.max(1)
        && of_findings.chain(candidates).chain(&report.fleet_order).all(|&jvm| jvm < jvms)
        && report.jvms.iter().all(|jvm| {
            jvm.ooms.iter().filter_map(|oom| oom.chain).all(|chain| chain < jvm.chains.len())
        })
}
