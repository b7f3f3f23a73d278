//! Tells the most harmful incident: its diagnosis, what came of it, and three things to do.

use pausetrail_model::{EvidenceKind, Span, StableSort, plural};
use pausetrail_report::{FindingId, JvmReport, Purpose, Step};

use super::incident::{Incident, Problem};
use super::{Account, MOST_STEPS, quiet};
use crate::findings::{Stage, Words, capitalised, listed, when};
use crate::thresholds::{INCIDENT_GAP, MOST};

/// A sentence with more clauses is no longer read on an incident call.
const MOST_CLAUSES: usize = 3;

pub(super) fn account(incident: &Incident, others: &[Incident], jvm: &JvmReport) -> Account {
    let cause = &incident.cause.words;
    // The headline gives the cause's clause, unless it has a gist of its own.
    let mut seen = cause.seen.iter().skip(cause.gist.is_none().into()).cloned();
    let takeaway = takeaway(incident, jvm).map(str::to_owned);
    let mut sentences: Vec<String> = seen.next().into_iter().collect();
    let effects = effects(incident).map(|effects| format!("{}.", capitalised(&effects)));
    sentences.extend(effects.or_else(|| seen.next().filter(|_| takeaway.is_none())));
    match (date(incident, jvm), sentences.last_mut()) {
        (Some(date), Some(last)) => *last = format!("{}; {date}.", last.trim_end_matches('.')),
        (Some(date), None) => sentences.push(format!("{}.", capitalised(&date))),
        (None, _) => {}
    }
    sentences.extend(takeaway.filter(|takeaway| !sentences.contains(takeaway)));
    if sentences.is_empty() {
        sentences.extend(cause.seen.first().cloned());
    }
    Account {
        headline: cause.headline(),
        sentences,
        asides: also(others).into_iter().collect(),
        next_steps: steps(incident, jvm),
    }
}

/// The symptoms as one clause. Of many, it keeps the last, which are what the application felt.
fn effects(incident: &Incident) -> Option<String> {
    let repeats_exhaustion = |problem: &&Problem| {
        incident.has(FindingId::HeapExhaustion)
            && (problem.words.definition.stage < Stage::Exhaustion
                && problem.words.definition.stage > Stage::Setting
                || problem.finding.id == FindingId::LongPauses)
    };
    let repeats_cause = |problem: &&Problem| {
        (incident.cause.finding.id, problem.finding.id)
            == (FindingId::OldGenerationFragmented, FindingId::PromotionFailure)
    };
    let told = incident.symptoms.iter().filter(|it| !repeats_exhaustion(it) && !repeats_cause(it));
    let mut clauses: Vec<&str> = told.map(|it| it.words.clause.as_str()).collect();
    // A list of clauses that have commas of their own cannot be followed.
    let most = if clauses.iter().any(|it| it.contains(", ")) { 2 } else { MOST_CLAUSES };
    if clauses.len() > most {
        clauses.drain(1..=clauses.len() - most);
    }
    match clauses.as_slice() {
        [] => None,
        [first, last] => Some(format!("{first}, and {last}")),
        clauses => Some(listed(clauses)),
    }
}

/// What to make of it, where the story alone would send people the wrong way.
fn takeaway(incident: &Incident, jvm: &JvmReport) -> Option<&'static str> {
    let has = |kind| jvm.layers.contains(&kind);
    // Only a monitor can report a stall, so there it goes without saying.
    let second_hand = has(EvidenceKind::SecondHand)
        && incident.cause.words.lost().is_some()
        && !has(EvidenceKind::GcLog)
        && !incident.has(FindingId::UnexplainedStall);
    let outcome = incident.symptoms.last().filter(|it| it.words.definition.stage == Stage::Outcome);
    let takeaway = outcome.and_then(|it| it.words.takeaway).or(incident.cause.words.takeaway);
    second_hand.then_some("These pauses are second-hand, and not from a GC log.").or(takeaway)
}

fn also(others: &[Incident]) -> Option<String> {
    let (next, rest) = others.split_first()?;
    let more = match rest.len() as u64 {
        0 => String::new(),
        more => format!(", with {} below", plural(more, "more problem")),
    };
    Some(format!("Separately, {}{more}.", next.cause.words.clause))
}

/// One step for each purpose. A symptom may say how to stop the harm or what to look at, but its
/// fix would treat only the symptom.
fn steps(incident: &Incident, jvm: &JvmReport) -> Vec<Step> {
    let own = &incident.cause.words.steps;
    let of_symptoms = incident.symptoms.iter().rev().flat_map(|it| &it.words.steps);
    let of_symptoms = of_symptoms.filter(|step| step.purpose != Purpose::Fix || own.is_empty());
    let offered = own.iter().chain(of_symptoms);
    let for_purpose = |purpose| offered.clone().find(|step| step.purpose == purpose);
    let firsts = [Purpose::Now, Purpose::Confirm, Purpose::Fix].into_iter().filter_map(for_purpose);
    let missing = quiet::missing_evidence(jvm);
    let mut steps: Vec<Step> = Vec::new();
    for step in firsts.chain(own).chain(missing.first().filter(|_| own.len() < 2)) {
        if steps.len() < MOST_STEPS && !steps.contains(step) {
            steps.push(step.clone());
        }
    }
    steps.stable_sort_by_key(|step| step.purpose);
    steps
}

/// Dates an incident that is only a small part of a long input.
fn date(incident: &Incident, jvm: &JvmReport) -> Option<String> {
    let whole = jvm.span?.length();
    let parts = incident.problems().map(|problem| &problem.words);
    let acute =
        parts.filter(|it| it.definition.stage > Stage::Setting || incident.symptoms.is_empty());
    let span = acute.clone().filter_map(Words::dated_span).reduce(Span::union)?;
    let worst = match acute.clone().any(Words::recurs) {
        true if span.from == span.to => "the worst was",
        true => "it was worst",
        false => "this was",
    };
    let stands_out = whole > INCIDENT_GAP && span.length() < whole.scaled(MOST.0);
    when(jvm.clock, span).filter(|_| stands_out).map(|when| format!("{worst} {when}"))
}
