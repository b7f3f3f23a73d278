//! Explains a finding, a cause, an OutOfMemoryError or a log line.

mod glossary;
mod line;

use pausetrail_model::{Cause, OomKind};
use pausetrail_report::{CauseClass, Explanation, FindingId, OperationClass};

pub use self::line::explain_line;
use crate::advice::Target;
use crate::findings::finding_kind;
use crate::triage;
use crate::vocabulary::{cause_class, enquiry, operation_class};

/// Explains the id of a finding, a cause, an OutOfMemoryError's message, a safepoint operation or
/// a word of a GC log, in any letter case.
pub fn explain_term(term: &str) -> Option<Explanation> {
    let term = term.trim();
    let alias = glossary::ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(term));
    let term = alias.map_or(term, |&(_, known)| known);
    [finding, cause, oom, word, operation].iter().find_map(|explain| explain(term))
}

fn explanation(title: &str, parts: &[(&str, &str)]) -> Explanation {
    let parts = parts.iter().filter(|(_, text)| !text.is_empty());
    let parts = parts.map(|&(heading, text)| (heading.to_owned(), text.to_owned()));
    Explanation { title: title.to_owned(), parts: parts.collect() }
}

fn finding(term: &str) -> Option<Explanation> {
    let kind =
        finding_kind(FindingId::from_name(&term.to_ascii_lowercase().replace([' ', '_'], "-"))?)?;
    let definition = &kind.definition;
    let parts = [
        ("Meaning", definition.meaning),
        ("Raised when", &kind.criteria()),
        ("Does not prove", definition.does_not_prove),
        ("Refuted by", definition.refuted_by),
    ];
    Some(explanation(&format!("{}: {}", kind.id, definition.title), &parts))
}

/// Takes the message alone, or the whole line that reports it.
fn oom(term: &str) -> Option<Explanation> {
    let message = term.split_once("OutOfMemoryError").map(|(_, message)| message);
    let kind =
        match OomKind::of_message(message.unwrap_or(term).trim_matches([':', ' ']).as_bytes()) {
            OomKind::Unknown if term.eq_ignore_ascii_case("OOMKilled") => OomKind::Killed,
            OomKind::Unknown if message.is_none() => return None,
            kind => kind,
        };
    let known = triage::knowledge(kind);
    let step = known.first_step.step(Target::default()).unwrap_or_default();
    let parts = [
        ("Points at", known.points_at),
        ("First step", &step.action),
        ("Command", &step.command.unwrap_or_default()),
        ("Cost", &step.cost),
        ("Automatic heap dump", triage::heap_dump(kind)),
    ];
    Some(explanation(known.title, &parts))
}

fn cause(term: &str) -> Option<Explanation> {
    let bare = |name: &str| name.trim_matches(['(', ')']).to_ascii_lowercase();
    let cause = Cause::KNOWN.iter().find(|cause| bare(cause.name()) == bare(term))?;
    let class = cause_class(cause);
    let usually = enquiry(Some(cause), class);
    let mut parts = vec![("Class", class.label()), ("Meaning", usually)];
    let under_pressure = enquiry(Some(cause), CauseClass::ResourcePressure);
    if under_pressure != usually {
        let recurs = matches!(cause, Cause::MetadataThreshold | Cause::GcLocker);
        parts.push((if recurs { "When it recurs" } else { "On a Full GC" }, under_pressure));
    }
    Some(explanation(&format!("{cause}: a cause of collections"), &parts))
}

fn word(term: &str) -> Option<Explanation> {
    let same = |phrase: &str| phrase.trim_end_matches([':', '=']).eq_ignore_ascii_case(term);
    let (phrase, meaning) = glossary::PHRASES.iter().find(|(phrase, _)| same(phrase))?;
    Some(explanation(phrase.trim_end_matches([':', '=']), &[("Meaning", meaning)]))
}

fn operation(term: &str) -> Option<Explanation> {
    let class = operation_class(term);
    let known = class != OperationClass::Unknown && !term.contains(' ');
    let title = format!("{term}: a safepoint operation");
    known.then(|| explanation(&title, &[("Meaning", glossary::operation(class))]))
}
