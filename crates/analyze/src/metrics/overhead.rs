//! The share of time that went to pauses, overall and at its worst.

use pausetrail_model::{Nanos, Pause, Share, Span};
use pausetrail_report::WorstWindow;

use crate::excerpt::Excerpt;

/// An excerpt starts and ends with a pause, so with fewer its share is mostly an artefact of the
/// cut, unless the input also covers far more time than they took.
const FEWEST_PAUSES: usize = 3;
const SHARE_TOO_LOW_TO_BE_AN_ARTEFACT: Share = Share(0.1);

pub(crate) fn paused_share(excerpt: &Excerpt) -> Option<Share> {
    let paused = |stretch| -> Nanos {
        excerpt.pauses_in(stretch).iter().map(|pause| pause.span().overlap(stretch)).sum()
    };
    let paused: Nanos = excerpt.stretches().into_iter().map(paused).sum();
    let share = at_most_all(paused.share_of(excerpt.observed()?)?);
    let pauses = excerpt.run.pauses.len();
    let sound = pauses >= FEWEST_PAUSES || (pauses > 0 && share <= SHARE_TOO_LOW_TO_BE_AN_ARTEFACT);
    sound.then_some(share)
}

/// A minute, or less where the input is too short for a minute to stand out from the whole.
pub(super) fn window_length(excerpt: &Excerpt) -> Option<Nanos> {
    let quarter = excerpt.observed()?.scaled(0.25);
    [60, 10, 1].map(Nanos::from_secs).into_iter().find(|&length| length <= quarter)
}

/// The unbroken window of this length in which pauses took most time.
pub(crate) fn worst_window(excerpt: &Excerpt, length: Nanos) -> Option<WorstWindow> {
    let long_enough = excerpt.stretches().into_iter().filter(|stretch| stretch.length() >= length);
    let (paused, span) = long_enough
        .filter_map(|stretch| worst_in(excerpt.pauses_in(stretch), stretch, length))
        .max_by_key(|&(paused, _)| paused)?;
    Some(WorstWindow { span, paused_share: at_most_all(paused.share_of(length)?) })
}

/// Some worst window starts where a pause does, so only those are tried.
fn worst_in(pauses: &[Pause], stretch: Span, length: Nanos) -> Option<(Nanos, Span)> {
    let (mut first, mut end, mut held) = (0, 0, Nanos::ZERO);
    let windows = pauses.iter().map(|pause| {
        let from = pause.start.min(stretch.to - length).max(stretch.from);
        let window = Span::starting(from, length);
        while let Some(next) = pauses.get(end).filter(|next| next.start < window.to) {
            held += next.duration;
            end += 1;
        }
        while let Some(past) = pauses[first..end].first().filter(|past| past.end() <= from) {
            held = held - past.duration;
            first += 1;
        }
        let outside = |pause: &Pause| pause.duration - pause.span().overlap(window);
        let cut_off = match &pauses[first..end] {
            [] => Nanos::ZERO,
            [only] => outside(only),
            [first, .., last] => outside(first) + outside(last),
        };
        (held - cut_off, window)
    });
    windows.max_by_key(|&(paused, _)| paused)
}

/// Rounded stamps can make back-to-back pauses overlap.
fn at_most_all(share: Share) -> Share {
    Share(share.0.clamp(0.0, 1.0))
}
