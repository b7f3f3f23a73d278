//! Tells related findings as one story, from the cause to the outcome.

use pausetrail_model::{Layer, Span};
use pausetrail_report::{Finding, JvmReport, Severity};

use super::{Account, quiet};
use crate::findings::{self, Stage, Words, capitalised, plural, when};
use crate::thresholds::INCIDENT_GAP;

/// A sentence with more clauses is no longer read on an incident call.
const MOST_CLAUSES: usize = 4;

/// One JVM's findings that are more than notes, in the order of their rank.
pub(super) struct Plot<'a> {
    jvm: &'a JvmReport,
    parts: Vec<Words<'a>>,
}

/// Whether `cause` can be the reason for `effect`, by its kind and by its time.
fn leads_to(cause: &Words, effect: &Words) -> bool {
    let near = |(cause, effect): (Span, Span)| {
        cause.from <= effect.to + INCIDENT_GAP && effect.from <= cause.to + INCIDENT_GAP
    };
    effect.follows.contains(&cause.definition.id)
        && cause.span().zip(effect.span()).is_none_or(near)
}

/// A problem is as severe as what it led to, which puts causes ahead of their symptoms.
pub(super) fn blame_causes(findings: &mut [Finding], jvm: &JvmReport) {
    let problems = findings.iter().enumerate().filter(|(_, it)| it.severity > Severity::Note);
    let mut problems: Vec<_> =
        problems.filter_map(|(index, it)| Some((index, findings::words(it, jvm)?))).collect();
    problems.sort_by_key(|(_, words)| std::cmp::Reverse(words.definition.stage));
    for (effect_index, effect) in &problems {
        for (index, _) in problems.iter().filter(|(_, cause)| leads_to(cause, effect)) {
            findings[*index].severity =
                findings[*index].severity.max(findings[*effect_index].severity);
        }
    }
}

impl<'a> Plot<'a> {
    pub fn new(findings: &[&Finding], jvm: &'a JvmReport) -> Self {
        let mut parts: Vec<Words> = Vec::new();
        // A JVM has each kind once. Holding a link to that bounds the work.
        for finding in findings.iter().filter(|finding| finding.severity > Severity::Note) {
            if parts.iter().all(|part| part.definition.id != finding.id) {
                parts.extend(findings::words(finding, jvm));
            }
        }
        Self { jvm, parts }
    }

    pub fn tell(mut self) -> Option<Account> {
        let mut story = self.take_story()?;
        let date = self.date(&story);
        let headline = story.first()?.title.clone();
        let moral = story.iter().rev().find_map(|part| part.moral);
        shorten(&mut story);
        let told = format!("{}{}.", joined(&story), date.unwrap_or_default());
        let second = match self.parts.as_slice() {
            [] => moral.map(str::to_owned).or_else(|| self.second_hand()),
            [other] => Some(format!("Also, {}.", other.clause)),
            [other, rest @ ..] => {
                let rest = plural(rest.len() as u64, "more finding");
                Some(format!("Also, {}, with {rest} below.", other.clause))
            }
        };
        let next_steps = quiet::missing_evidence(self.jvm);
        Some(Account { headline, sentences: (capitalised(&told), second), next_steps })
    }

    /// The top finding and all that are linked with it, in the order of cause and effect. An
    /// OutOfMemoryError is why the user came, so its story goes first.
    fn take_story(&mut self) -> Option<Vec<Words<'a>>> {
        let failure = self.parts.iter().position(|part| part.definition.id.starts_with("oom-"));
        let top = failure.or((!self.parts.is_empty()).then_some(0))?;
        let mut story = vec![self.parts.remove(top)];
        let linked = |story: &[Words], other: &Words| {
            story.iter().any(|part| leads_to(part, other) || leads_to(other, part))
        };
        while let Some(next) = self.parts.iter().position(|other| linked(&story, other)) {
            story.push(self.parts.remove(next));
        }
        story.sort_by_key(|part| part.definition.stage);
        Some(story)
    }

    /// Dates an incident that is only a small part of a long input.
    fn date(&self, story: &[Words]) -> Option<String> {
        let whole = self.jvm.span?.length();
        let acute =
            story.iter().filter(|part| part.definition.stage > Stage::Cause || story.len() == 1);
        let span = acute.clone().filter_map(Words::span).reduce(Span::union)?;
        let worst = if acute.clone().any(Words::recurs) { "worst " } else { "" };
        let stands_out = whole >= INCIDENT_GAP.scaled(3.0) && span.length() < whole.scaled(0.5);
        when(self.jvm.clock, span).filter(|_| stands_out).map(|when| format!(" ({worst}{when})"))
    }

    fn second_hand(&self) -> Option<String> {
        (self.jvm.layers.contains(&Layer::SecondHand) && !self.jvm.layers.contains(&Layer::GcLog))
            .then(|| "This is second-hand, from the application's own monitor.".to_owned())
    }
}

/// Keeps the root and the end of a long story, and drops the steps that say least.
fn shorten(story: &mut Vec<Words>) {
    while story.len() > MOST_CLAUSES {
        let between = &story[1..story.len() - 1];
        let at = |stage| between.iter().rposition(|part| part.definition.stage == stage);
        let least = [Stage::Failure, Stage::Symptom, Stage::Fallback].into_iter().find_map(at);
        story.remove(1 + least.unwrap_or(0));
    }
}

fn joined(story: &[Words]) -> String {
    let clauses: Vec<&str> = story.iter().map(|part| part.clause.as_str()).collect();
    match clauses.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{}, and {last}", rest.join(", ")),
        _ => clauses.concat(),
    }
}
