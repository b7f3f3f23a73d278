//! Gives a time to the "stopped" lines that JDK 6 and 7 print without one.
//!
//! Such a line follows the collections that it stopped for. Of the others it is only known
//! between which collections they fell, so they are spread evenly there.

use std::mem;

use pausetrail_model::{Axis, Moment, Nanos, Pause, Place, Safepoint, Span};

use super::piece::{Piece, ROUNDING};

pub(super) fn place_stops(piece: &mut Piece) {
    let undated = mem::take(&mut piece.undated_stops);
    let (pauses, axis) = (&piece.run.pauses[..], piece.axis());
    let (Some(first), Some(last)) = (pauses.first(), pauses.last()) else { return };
    // A stray one among dated stops stays after the record above it.
    if axis == Axis::Order || undated.len() * 2 <= piece.run.safepoints.len() {
        return;
    }
    let stops = &mut piece.run.safepoints[..];
    let is_reversed = stops[stops.len() - 1].place < stops[0].place || last.place < first.place;
    let is_above = |a: Place, b: Place| if is_reversed { a >= b } else { a <= b };
    let pauses_above =
        |stop: &Safepoint| pauses.partition_point(|it| is_above(it.place, stop.place));

    let idle = (last.end() - first.start).scaled(1.0 / stops.len() as f64);
    let mut taken = 0;
    for group in stops.chunk_by_mut(|a, b| pauses_above(a) == pauses_above(b)) {
        let above = pauses_above(&group[0]).max(taken);
        let (own, next) = (&pauses[taken..above], pauses.get(above).map(|pause| pause.start));
        taken = above;
        let enclosing = enclosing_start(&group[0], own, next);
        let (held, others) = group.split_at_mut(usize::from(enclosing.is_some()));
        if let (Some(start), [stop]) = (enclosing, &mut *held) {
            stop.start = start;
        }
        let ended = pauses[..above].last().map(Pause::end).max(held.first().map(|it| it.span().to));
        let length = others.iter().map(|stop| stop.total + idle).sum::<Nanos>() + idle;
        let earliest = Moment(if axis == Axis::Uptime { 0 } else { i64::MIN });
        let from = ended.unwrap_or_else(|| (first.start - length).max(earliest));
        spread(others, from, next.unwrap_or(from + length));
    }
    let spans = piece.run.safepoints.iter().map(Safepoint::span);
    piece.run.span = spans.chain(piece.run.span).reduce(Span::union);
}

/// Where a stop starts that holds the last of `pauses`, and as many before it as it has room for.
fn enclosing_start(stop: &Safepoint, pauses: &[Pause], next: Option<Moment>) -> Option<Moment> {
    let end = pauses.last()?.end();
    let room = stop.total.scaled(1.02) + ROUNDING;
    let first = pauses.iter().rev().take_while(|pause| end - pause.start <= room).last()?;
    let start = first.start - stop.waiting.unwrap_or_default();
    let latest = next.map_or(start, |next| start.min(next - stop.total));
    Some(latest.max(end - stop.total).min(first.start))
}

fn spread(stops: &mut [Safepoint], from: Moment, to: Moment) {
    let running = (to - from - stops.iter().map(|stop| stop.total).sum::<Nanos>()).max(Nanos::ZERO);
    let (between, mut at) = (running.scaled(1.0 / (stops.len() + 1) as f64), from);
    for stop in stops {
        stop.start = at + between;
        at = stop.span().to;
    }
}
