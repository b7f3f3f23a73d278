//! The page that a finding writes its words on.

use std::fmt::Display;

use pausetrail_model::{Bytes, Collector, Count, Nanos, Share, Span, plural};
use pausetrail_report::{FindingId, JvmReport, ReportClock, Step};

use super::rule::{Definition, Extent, FindingKind};
use crate::advice::{Advice, LARGER_HEAP, MORE_METASPACE, Target};

pub(crate) struct Words<'a> {
    pub id: FindingId,
    pub definition: &'static Definition,
    /// Only its collector, setup (less the flags), clock and layers may be read: a link is sure
    /// to hold no more.
    pub(super) jvm: &'a JvmReport,
    pub(super) extent: Extent,
    pub title: String,
    /// What happened, as a clause in the past tense for the verdict's story.
    pub clause: String,
    /// A sentence for the verdict, where the story alone would send people the wrong way.
    pub takeaway: Option<&'static str>,
    /// It goes ahead of problems that are as severe, however much time they cost.
    pub urgent: bool,
    /// The few words that open the headline, where the facts allow better than the definition's.
    pub diagnosis: String,
    /// What follows the diagnosis in the headline, where the clause would not do.
    pub gist: Option<String>,
    /// The sentences of what was seen. The first is the clause.
    pub seen: Vec<String>,
    pub steps: Vec<Step>,
}

impl<'a> Words<'a> {
    pub(super) fn new(kind: &'static FindingKind, extent: Extent, jvm: &'a JvmReport) -> Self {
        let definition = &kind.definition;
        Self {
            id: kind.id,
            definition,
            jvm,
            extent,
            title: definition.title.to_owned(),
            clause: String::new(),
            takeaway: None,
            urgent: false,
            diagnosis: definition.diagnosis.to_owned(),
            gist: None,
            seen: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// The diagnosis and the fact that shows it.
    pub fn headline(&self) -> String {
        shortened(format!("{}: {}", self.diagnosis, self.gist.as_ref().unwrap_or(&self.clause)))
    }

    /// When it happened or, of several incidents, when the worst did.
    pub fn span(&self) -> Option<Span> {
        self.extent.span()
    }

    /// The same, but one stop is dated by its start alone.
    pub fn dated_span(&self) -> Option<Span> {
        let span = self.extent.span()?;
        let alone = self.extent.count_in_span.unwrap_or(self.extent.count) == 1;
        let one_stop = alone && self.extent.longest.is_some();
        Some(if one_stop { Span::new(span.from, span.from) } else { span })
    }

    pub fn lost(&self) -> Option<Nanos> {
        self.extent.lost
    }

    /// Whether it also happened outside [`Self::span`].
    pub fn recurs(&self) -> bool {
        self.extent.count_in_span.is_some()
    }

    /// Adds a sentence to what was seen.
    pub(super) fn say(&mut self, sentence: impl Into<String>) {
        self.seen.push(sentence.into());
    }

    /// Sets the clause, and opens what was seen with it and with what the events cost.
    pub(super) fn open(&mut self, clause: String) {
        let longest = self.extent.longest.filter(|longest| !clause.contains(&longest.to_string()));
        let cost = match (self.extent.count, self.extent.lost, longest) {
            (2.., Some(lost), Some(longest)) => {
                format!(" That cost {lost} in all, and up to {longest} each.")
            }
            (2.., Some(lost), None) => format!(" That cost {lost} in all."),
            (_, Some(lost), Some(_)) => format!(" That cost {lost}."),
            _ => String::new(),
        };
        self.say(format!("{}.{cost}", capitalised(&clause)));
        self.clause = clause;
    }

    /// Sets a clause that already gives the cost, and opens what was seen with it.
    pub(super) fn open_plainly(&mut self, clause: String) {
        self.say(format!("{}.", capitalised(&clause)));
        self.clause = clause;
    }

    /// Says how many of the counted collections were Full GCs, if any were.
    pub(super) fn say_full_gcs(&mut self, full_gcs: u64) {
        if full_gcs > 0 {
            self.say(format!("They included {}.", plural(full_gcs, "Full GC")));
        }
    }

    /// Adds those of the steps that this JVM can take, less any that asks for what was given.
    pub(super) fn advise(&mut self, advice: &[&Advice]) {
        self.steps.extend(Advice::steps(advice, self.jvm));
    }

    pub(super) fn advise_size(&mut self, advice: &Advice, size: Option<Bytes>) {
        self.steps.extend(advice.sized_step(Target::of(self.jvm), size));
    }

    /// Advises half as much heap again as `heap`, which is enough to tell whether room helps.
    /// A concurrent collector also needs room for what is allocated while it works, and gets double.
    pub(super) fn advise_more_heap(&mut self, heap: Option<Bytes>) {
        let heap = self.jvm.setup.max_heap.or(heap);
        let is_concurrent =
            matches!(self.jvm.collector, Some(Collector::Zgc | Collector::Shenandoah));
        let factor = if is_concurrent { 2.0 } else { 1.5 };
        self.advise_size(LARGER_HEAP, heap.map(|heap| round_up(heap.scaled(factor))));
    }

    /// A limit must cover committed space, which small class loaders make several times the use.
    pub(super) fn advise_more_metaspace(&mut self, used: Option<Bytes>) {
        let roomy = used.map(|used| round_up(used.scaled(4.0).max(Bytes::from_mib(256))));
        self.advise_size(MORE_METASPACE, roomy);
    }

    pub(super) fn uses(&self, collector: Collector) -> bool {
        self.jvm.collector == Some(collector)
    }

    /// Such as "a Full GC" or "12 Full GCs", for the events that the finding counts.
    pub(super) fn counted(&self, noun: &str) -> String {
        some(self.extent.count, noun)
    }

    /// Such as "once" or "12 times".
    pub(super) fn times(&self) -> String {
        times(self.extent.count)
    }

    pub(super) fn longest(&self) -> Nanos {
        self.extent.longest.unwrap_or_default()
    }

    /// The longest event, as "3 s" or, for several, "up to 3 s".
    pub(super) fn up_to(&self) -> String {
        let prefix = if self.extent.count > 1 { "up to " } else { "" };
        format!("{prefix}{}", self.longest())
    }

    /// The sentence that dates the finding, where events have times.
    pub(super) fn date(&self) -> Option<String> {
        let when = when(self.jvm.clock, self.dated_span()?)?;
        Some(match self.extent.count_in_span {
            Some(1) => format!("They are spread out, and the worst was {when}."),
            Some(count) => format!("The worst stretch, with {} of them, was {when}.", Count(count)),
            None => format!("This was {when}."),
        })
    }
}

/// Cuts a headline to the 140 characters that it may have, after a word if it can.
pub(crate) fn shortened(headline: String) -> String {
    const MOST_CHARACTERS: usize = 140;
    if headline.chars().count() <= MOST_CHARACTERS {
        return headline;
    }
    let kept: String = headline.chars().take(MOST_CHARACTERS - 1).collect();
    let words = kept.rsplit_once(' ').filter(|(words, _)| words.len() > MOST_CHARACTERS / 2);
    format!("{}…", words.map_or(&*kept, |(words, _)| words))
}

/// Such as "at uptime 3.2 s" or "from 2026-03-11 09:14:01 to 09:24:10 UTC".
pub(crate) fn when(clock: ReportClock, span: Span) -> Option<String> {
    clock.is_timed().then(|| match span.length() < Nanos::from_secs(1) {
        true => format!("at {}", clock.describe(span.from)),
        false => format!("from {}", clock.describe_span(span)),
    })
}

/// A value with the words that lead to it, such as " in 3 s", or nothing if it is not known.
pub(crate) fn phrase(lead: &str, value: Option<impl Display>) -> String {
    value.map(|value| format!("{lead}{value}")).unwrap_or_default()
}

/// As [`plural`], but with an article for one.
pub(super) fn some(count: u64, noun: &str) -> String {
    match count {
        1 if noun.starts_with(['a', 'e', 'i', 'o']) => format!("an {noun}"),
        1 => format!("a {noun}"),
        _ => plural(count, noun),
    }
}

pub(super) fn times(count: u64) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => plural(count, "time"),
    }
}

/// A share to the nearest percent, for figures that are no more exact than that.
pub(super) fn roughly(share: Share) -> Share {
    if share.0 < 0.01 || share.0 > 0.99 { share } else { Share((share.0 * 100.0).round() / 100.0) }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(_) if text.starts_with("jstat") => text.to_owned(),
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

/// Such as "a, b and c".
pub(crate) fn listed(items: &[impl Display]) -> String {
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The next size that someone would choose: a whole number of quarters of a power of two.
pub(super) fn round_up(size: Bytes) -> Bytes {
    let step = 1u64 << size.0.checked_ilog2().unwrap_or(0).saturating_sub(2);
    Bytes(size.0.div_ceil(step).saturating_mul(step))
}
