//! Joins recordings, counters and histograms to the runs that they describe.
//!
//! Each arrives as a run of its own, the *guest*, and joins the one *host* that it fits. A guest
//! that fits none stays a run, and may host the guests after it.

mod fit;
mod merge;
mod twins;

use std::collections::BTreeSet;

use pausetrail_model::{Ambiguity, Axis, Evidence, EvidenceKind, Run, Source, StableSort};

use self::fit::Fit;
use super::piece::has_own_lane;
use super::{Attachment, NEARBY};

pub(super) fn join(evidence: &mut Evidence, attachments: &[Attachment]) {
    let Evidence { runs, sources, ambiguities, .. } = evidence;
    let unsettled: BTreeSet<_> = ambiguities.iter().map(|it| it.source).collect();
    let is_unsettled = |run: &Run| matches!(run.sources[..], [only] if unsettled.contains(&only));
    let (mut guests, mut hosts): (Vec<usize>, Vec<usize>) = (0..runs.len())
        .filter(|&index| is_guest(&runs[index]) || !is_unsettled(&runs[index]))
        .partition(|&index| is_guest(&runs[index]));
    hosts.stable_sort_by_key(|&host| runs[host].sources.first().copied());
    guests.stable_sort_by_cached_key(|&index| {
        let guest = &runs[index];
        let is_sure = nearby(guest, &hosts, runs)
            .iter()
            .any(|&host| fit::of(&runs[host], guest).is_some_and(|fit| fit.sure));
        // Those that say most about their JVM come first.
        let layer = (!guest.has(EvidenceKind::Jfr), guest.layers.first().copied());
        (
            layer,
            !is_sure,
            vagueness(guest),
            guest.snapshots.first().map(|it| it.taken),
            place_in_pair(guest, sources),
        )
    });

    let mut joined = vec![false; runs.len()];
    for index in guests {
        let guest = std::mem::take(&mut runs[index]);
        let attached = attachments.iter().rfind(|it| name(&guest, sources) == &*it.source_name);
        let mut fits = choices(&guest, &hosts, runs, attached);
        match fits.pop() {
            Some((host, fit)) if fits.is_empty() => {
                merge::into(&mut runs[host], guest, &fit.placement);
                joined[index] = true;
                continue;
            }
            Some((last, _)) => {
                let candidates: Vec<usize> =
                    fits.iter().map(|&(host, _)| host).chain([last]).collect();
                ambiguities
                    .extend(guest.sources.first().map(|&source| Ambiguity { source, candidates }));
            }
            None => hosts.insert(position(&guest, &hosts, runs), index),
        }
        runs[index] = guest;
    }
    drop_joined(evidence, &joined);
}

/// Where a run stands among `hosts`, which are in the order of the input.
fn position(run: &Run, hosts: &[usize], runs: &[Run]) -> usize {
    hosts.partition_point(|&host| runs[host].sources.first() <= run.sources.first())
}

fn nearby<'a>(guest: &Run, hosts: &'a [usize], runs: &[Run]) -> &'a [usize] {
    let here = position(guest, hosts, runs);
    &hosts[here.saturating_sub(NEARBY)..hosts.len().min(here + NEARBY)]
}

fn is_guest(run: &Run) -> bool {
    run.layers.iter().all(|&kind| has_own_lane(kind) && kind != EvidenceKind::SecondHand)
}

/// Of several forms of one recording, the most exact should be the one that is kept.
fn vagueness(run: &Run) -> (bool, bool, bool) {
    (run.clock.axis != Axis::Uptime, !run.clock.is_timed(), run.clock.utc_offset_secs.is_none())
}

/// A shell lists `after.txt` ahead of `before.txt`, and histograms have nothing else to go by.
fn place_in_pair(run: &Run, sources: &[Source]) -> i8 {
    let name = name(run, sources).to_lowercase();
    i8::from(name.contains("after")) - i8::from(name.contains("before"))
}

fn name<'a>(run: &Run, sources: &'a [Source]) -> &'a str {
    let source = run.sources.first().and_then(|id| sources.get(id.0 as usize));
    source.map_or("", |source| &source.name)
}

/// The hosts that fit best: the one that the user named, those that surely fit, or those that might.
fn choices(
    guest: &Run,
    hosts: &[usize],
    runs: &[Run],
    attached: Option<&Attachment>,
) -> Vec<(usize, Fit)> {
    if let Some(&host) = attached.and_then(|it| hosts.iter().find(|&&host| it.names(&runs[host]))) {
        return vec![(
            host,
            fit::of(&runs[host], guest).unwrap_or_else(|| Fit::forced(&runs[host], guest)),
        )];
    }
    let mut fits: Vec<_> = nearby(guest, hosts, runs)
        .iter()
        .filter_map(|&host| Some((host, fit::of(&runs[host], guest)?)))
        .collect();
    let rank = |(host, fit): &(usize, Fit)| (fit.sure, runs[*host].label == guest.label);
    let best = fits.iter().map(rank).max();
    fits.retain(|fit| Some(rank(fit)) == best);
    fits
}

fn drop_joined(evidence: &mut Evidence, joined: &[bool]) {
    let kept: Vec<usize> = (0..joined.len()).filter(|&index| !joined[index]).collect();
    for candidate in evidence.ambiguities.iter_mut().flat_map(|it| &mut it.candidates) {
        *candidate = kept.partition_point(|index| index < candidate);
    }
    let mut joined = joined.iter();
    evidence.runs.retain(|_| joined.next() == Some(&false));
    for run in &mut evidence.runs {
        run.clock.anchors.retain(|(_, wall)| !wall.is_undated());
        merge::order_snapshots(&mut run.snapshots);
    }
}
