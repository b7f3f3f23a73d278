//! Tells a JVM by its first events, so that its decision record is found again.

use std::collections::BTreeMap;

use pausetrail_model::Run;

use pausetrail_web_protocol::Fingerprint;

/// The first pause and the first safepoint in each of the run's sources. Browsers store these, so
/// the way that they are made must not change.
pub(crate) fn of(run: &Run) -> Vec<Fingerprint> {
    let pauses = run.pauses.iter().map(|it| {
        let heap = it.heap.map_or(0, |heap| heap.before().0 ^ heap.after().0.rotate_left(32));
        ((it.place.source, true), (it.start, [it.duration.0 as u64, heap]))
    });
    let safepoints = run.safepoints.iter().map(|it| {
        let waiting = it.waiting.unwrap_or_default();
        ((it.place.source, false), (it.start, [it.total.0 as u64, waiting.0 as u64]))
    });
    let mut firsts = BTreeMap::new();
    for (source, event) in pauses.chain(safepoints) {
        firsts.entry(source).or_insert(event);
    }
    let mix = |hash: u64, number: u64| {
        (hash ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31)
    };
    let fingerprint = |(start, numbers): (_, [u64; 2])| Fingerprint {
        hash: numbers.into_iter().fold(0, mix) as u32,
        epoch_secs: run.clock.wall_time(start).map(|wall| wall.0 / 1_000_000_000),
    };
    firsts.into_values().map(fingerprint).collect()
}
