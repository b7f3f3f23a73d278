//! Tells related findings as one story, from the cause to the outcome.

use std::cmp::Reverse;

use pausetrail_model::{Arrange, Layer, Span, plural};
use pausetrail_report::{Finding, JvmReport, Severity};

use super::{Account, quiet};
use crate::findings::{self, Stage, Words, capitalised, when};
use crate::thresholds::{INCIDENT_GAP, MOST};

/// A sentence with more clauses is no longer read on an incident call.
const MOST_CLAUSES: usize = 4;

/// A problem, and its place in the list of findings.
struct Part<'a> {
    index: usize,
    severity: Severity,
    words: Words<'a>,
}

/// Problems that are linked by cause and effect, in that order.
type Story<'a> = Vec<Part<'a>>;

/// Puts one JVM's findings in the order of their stories, with the notes last.
///
/// A problem is as severe as what it led to, which keeps causes ahead of their symptoms.
pub(super) fn rank(findings: &mut [Finding], jvm: &JvmReport) {
    let mut order = Vec::new();
    for mut story in stories(findings.iter(), jvm) {
        for effect in (0..story.len()).rev() {
            for cause in 0..effect {
                if leads_to(&story[cause], &story[effect]) {
                    story[cause].severity = story[cause].severity.max(story[effect].severity);
                }
            }
        }
        for part in story {
            findings[part.index].severity = part.severity;
            order.push(part.words.definition.id);
        }
    }
    findings.arrange_by_key(|finding| {
        order.iter().position(|&id| id == finding.id).unwrap_or(usize::MAX)
    });
}

/// The worst story, and a word on the rest. `None` if the JVM has no problem.
pub(super) fn account(findings: &[&Finding], jvm: &JvmReport) -> Option<Account> {
    let mut stories = stories(findings.iter().copied(), jvm).into_iter();
    let mut story = stories.next()?;
    let date = date(&story, jvm).unwrap_or_default();
    let headline = story.first()?.words.title.clone();
    let outcome = story.last().filter(|part| part.words.definition.stage == Stage::Outcome);
    let moral = outcome.into_iter().chain(&story).find_map(|part| part.words.moral);
    // Who reported a collection matters more than its moral. Only a monitor can report a stall.
    let moral = second_hand(jvm).filter(|_| !has(&story, "unexplained-stall")).or(moral);
    shorten(&mut story);
    let others: Vec<_> = stories.flatten().collect();
    let also = others.split_first().map(|(other, rest)| match rest.len() as u64 {
        0 => format!("also, {}.", other.words.clause),
        more => {
            format!("also, {}, with {} below.", other.words.clause, plural(more, "more finding"))
        }
    });
    let second = match (moral, also) {
        (Some(moral), Some(also)) => Some(format!("{}; {also}", moral.trim_end_matches('.'))),
        (moral, also) => moral.map(str::to_owned).or(also.as_deref().map(capitalised)),
    };
    let sentences = (format!("{}{date}.", joined(&story)), second);
    Some(Account { headline, sentences, next_steps: quiet::missing_evidence(jvm) })
}

/// The findings that are more than notes, grouped, with the worst story first.
fn stories<'f, 'a>(
    findings: impl Iterator<Item = &'f Finding>,
    jvm: &'a JvmReport,
) -> Vec<Story<'a>> {
    let mut stories: Vec<Story> = Vec::new();
    for (index, finding) in findings.enumerate().filter(|(_, it)| it.severity > Severity::Note) {
        // A JVM has each kind once. Holding a link to that bounds the work.
        let repeated = stories.iter().flatten().any(|part| part.words.definition.id == finding.id);
        let Some(words) = findings::words(finding, jvm).filter(|_| !repeated) else { continue };
        let part = Part { index, severity: finding.severity, words };
        let linked =
            |story: &mut Story| story.iter().any(|it| leads_to(it, &part) || leads_to(&part, it));
        let mut story: Story = stories.extract_if(.., linked).flatten().collect();
        story.push(part);
        story.arrange_by_key(|part| (part.words.definition.stage, part.index));
        stories.push(story);
    }
    stories.arrange_by_key(|story| {
        let weights =
            story.iter().map(|part| (part.severity, part.words.urgent, part.words.lost()));
        (Reverse(weights.max()), story.first().map(|part| part.index))
    });
    stories
}

/// Whether `cause` can be the reason for `effect`, by its kind and by its time.
fn leads_to(cause: &Part, effect: &Part) -> bool {
    let (cause, effect) = (&cause.words, &effect.words);
    let near = |(cause, effect): (Span, Span)| {
        cause.from <= effect.to + INCIDENT_GAP && effect.from <= cause.to + INCIDENT_GAP
    };
    effect.follows.contains(&cause.definition.id)
        && cause.span().zip(effect.span()).is_none_or(near)
}

/// Dates an incident that is only a small part of a long input.
fn date(story: &[Part], jvm: &JvmReport) -> Option<String> {
    let whole = jvm.span?.length();
    let parts = story.iter().map(|part| &part.words);
    let acute = parts.filter(|it| it.definition.stage > Stage::Cause || story.len() == 1);
    let span = acute.clone().filter_map(Words::dated_span).reduce(Span::union)?;
    let worst = match acute.clone().any(Words::recurs) {
        true if span.from == span.to => "the worst was",
        true => "it was worst",
        false => "this was",
    };
    let stands_out = whole > INCIDENT_GAP && span.length() < whole.scaled(MOST.0);
    when(jvm.clock, span).filter(|_| stands_out).map(|when| format!("; {worst} {when}"))
}

fn has(story: &[Part], id: &str) -> bool {
    story.iter().any(|part| part.words.definition.id == id)
}

fn second_hand(jvm: &JvmReport) -> Option<&'static str> {
    (jvm.layers.contains(&Layer::SecondHand) && !jvm.layers.contains(&Layer::GcLog))
        .then_some("This is second-hand, from the application's own monitor.")
}

/// Keeps the root and the end of a long story, and drops the steps that say least.
fn shorten(story: &mut Story) {
    if has(story, "heap-exhaustion") {
        story.retain(|part| part.words.definition.id != "long-pauses");
    }
    while story.len() > MOST_CLAUSES {
        let between = &story[1..story.len() - 1];
        let at = |stage| between.iter().rposition(|part| part.words.definition.stage == stage);
        let least = [Stage::Failure, Stage::Cause, Stage::Symptom].into_iter().find_map(at);
        story.remove(1 + least.unwrap_or(0));
    }
}

fn joined(story: &[Part]) -> String {
    let clauses: Vec<&str> = story.iter().map(|part| part.words.clause.as_str()).collect();
    match clauses.split_last() {
        Some((last, [first])) => format!("{first}, and {last}"),
        // Clauses start and end with numbers, which a comma would run together.
        Some((last, rest @ [_, ..])) => format!("{}; and {last}", rest.join("; ")),
        _ => clauses.concat(),
    }
}
