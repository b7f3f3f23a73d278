//! Every time that the application stood still, each counted once, whatever shows it.

use pausetrail_model::{
    Loss, LossKind, Marks, Nanos, Pause, Safepoint, Share, Span, StableSort, Stall, StallKind,
};
use pausetrail_report::Stopped;

use crate::excerpt::{Excerpt, losses, touching};

/// Stamps are rounded to the millisecond, and a stop's line is written a little after its pause's.
const STAMP_SLACK: Nanos = Nanos::from_millis(3);
/// Real time is given in steps of 10 ms, and also covers the writing of the pause's lines.
const REAL_TIME_SLACK: Nanos = Nanos::from_millis(50);
/// An excerpt starts and ends with a stop, so with fewer a high share is an artefact of the cut.
const FEWEST_STOPS: usize = 3;
const SURELY_LOW_SHARE: Share = Share(0.1);

pub(super) fn measure(excerpt: &Excerpt) -> Stopped {
    let pauses = excerpt.pauses.iter().map(Pause::span);
    let stops: Vec<Span> = whole_jvm(excerpt).collect();
    let all = stops.iter().copied().chain(pauses).chain(single_threads(excerpt));
    let (longest, share) = (all.map(Span::length).max(), share(excerpt, &stops));
    // A pause monitor reports only some pauses, and ZGC's shortest log reports none.
    let has_pauses = excerpt.run.pauses.iter().any(|it| !it.marks.contains(Marks::SECOND_HAND));
    let sees_all = has_pauses || !excerpt.run.safepoints.is_empty();
    let is_recorded = longest.is_some() || excerpt.window.is_some();
    Stopped {
        longest,
        share,
        knows_longest: sees_all && is_recorded,
        knows_share: sees_all && share.is_some(),
    }
}

/// The stops of all threads at once. No two of them overlap, but by the rounding of their stamps.
pub(crate) fn whole_jvm(excerpt: &Excerpt) -> impl Iterator<Item = Span> {
    let pauses = excerpt.pauses.iter().enumerate();
    let pauses = pauses.map(|(index, it)| overrun(excerpt.pauses, index).unwrap_or(it.span()));
    let shown = pauses.chain(cut_short(excerpt).map(|(_, span)| span));
    let mut safepoints = Safepoints { all: excerpt.safepoints, started: 0 };
    let outside = shown.filter(move |&span| !(excerpt.is_timed() && safepoints.hold(span)));
    outside.chain(excerpt.safepoints.iter().map(Safepoint::span))
}

/// Waits for memory, and what an application's own monitor felt. These do overlap.
pub(crate) fn single_threads(excerpt: &Excerpt) -> impl Iterator<Item = Span> {
    // Shenandoah's pacing is a sum of many short delays, at no one moment.
    excerpt.stalls.iter().filter(|stall| stall.kind != StallKind::Pacing).map(Stall::span)
}

/// The pauses whose real time is longer than they are, each with the stop that it shows.
pub(crate) fn overruns<'a>(excerpt: &Excerpt<'a>) -> impl Iterator<Item = (&'a Pause, Span)> {
    let pauses = excerpt.pauses;
    (0..pauses.len()).filter_map(move |index| Some((&pauses[index], overrun(pauses, index)?)))
}

/// The stops that have no end in the log, each with as much of it as is shown.
pub(crate) fn cut_short<'a>(excerpt: &Excerpt<'a>) -> impl Iterator<Item = (&'a Loss, Span)> {
    losses(excerpt).filter_map(|loss| {
        let (LossKind::EndsInPause { lasted: shown, .. } | LossKind::TornLine { at_least: shown }) =
            loss.kind
        else {
            return None;
        };
        let start = loss.span.map(|it| it.from).or(excerpt.span.map(|it| it.to));
        Some((loss, Span::starting(start.unwrap_or_default(), shown?)))
    })
}

#[inline]
fn overrun(pauses: &[Pause], index: usize) -> Option<Span> {
    let pause = &pauses[index];
    let real =
        pause.cpu().map(|cpu| cpu.real).filter(|&it| it > pause.duration + REAL_TIME_SLACK)?;
    // Where it does not fit between its neighbours, the figure is that of a concurrent phase.
    let latest_end = pauses.get(index + 1).map_or(pause.start + real, |next| next.start);
    let start = pause.start.min(latest_end - real);
    let earliest = pauses[..index].last().map_or(start, Pause::end);
    (start + REAL_TIME_SLACK >= earliest).then(|| Span::starting(start, real))
}

/// Walks along with stops that come nearly in order, which is far cheaper than a search for each.
struct Safepoints<'a> {
    all: &'a [Safepoint],
    /// How many had started by the end of the last stop.
    started: usize,
}

impl Safepoints<'_> {
    fn hold(&mut self, stop: Span) -> bool {
        let (from, to) = (stop.from - STAMP_SLACK, stop.to + STAMP_SLACK);
        self.started += self.all[self.started..].iter().take_while(|it| it.start <= to).count();
        self.started -=
            self.all[..self.started].iter().rev().take_while(|it| it.start > to).count();
        let started = self.all[..self.started].iter().rev();
        let mut near = started.take_while(|it| it.start >= from || it.span().to > from);
        near.any(|it| it.total >= stop.length().scaled(0.9))
    }
}

/// To a millionth, which a link holds exactly.
fn share(excerpt: &Excerpt, stops: &[Span]) -> Option<Share> {
    let (stretches, observed) = (excerpt.stretches(), excerpt.observed()?);
    let waits = merged(single_threads(excerpt).collect());
    let overlap = |spans: &[Span], span: Span| match spans {
        [] => Nanos::ZERO,
        [only] => only.overlap(span),
        _ => touching(spans, Some(span), |it| *it).iter().map(|it| it.overlap(span)).sum(),
    };
    let stops = stops.iter().map(|&it| overlap(&stretches, it) - overlap(&waits, it));
    let stopped: Nanos = stops.map(|time| time.max(Nanos::ZERO)).sum();
    let waited: Nanos = waits.iter().map(|&wait| overlap(&stretches, wait)).sum();
    let share = (stopped + waited).min(observed).share_of(observed)?;
    let run = excerpt.run;
    let events = run.pauses.len().max(run.safepoints.len()) + run.stalls.len();
    let is_sound = events >= FEWEST_STOPS || (events > 0 && share <= SURELY_LOW_SHARE);
    is_sound.then(|| Share((share.0 * 1e6).round() / 1e6))
}

pub(crate) fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.stable_sort_by_key(|span| span.from);
    spans.dedup_by(|next, kept| {
        let joins = next.from <= kept.to;
        if joins {
            *kept = kept.union(*next);
        }
        joins
    });
    spans
}
