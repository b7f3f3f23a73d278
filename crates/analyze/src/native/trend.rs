//! Whether a size goes on rising, as opposed to a sawtooth, one step or a warm-up.

use pausetrail_model::{Bytes, Nanos};

use super::series::Taken;

/// A series is cut into this many stretches, and the lowest reading of each is its floor.
const STRETCHES: usize = 12;
/// From this many floors on, the first is left out as warm-up.
const LONG_SERIES: usize = 6;
/// The last third of a straight line has a third of its rise, and that of a warm-up far less.
const LATE_SHARE: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rise {
    /// The index of the reading that it starts from. It ends with the last.
    pub from: usize,
    /// From floor to floor, so a passing peak adds nothing.
    pub amount: Bytes,
    /// It rose several times, and was still rising at the end.
    pub is_steady: bool,
    /// There are only two floors, which cannot show its shape.
    pub is_one_step: bool,
}

impl Rise {
    /// Values are signed, since a remainder may be less than nothing.
    pub fn of(series: &[(Taken, i64)]) -> Option<Self> {
        let floors = floors(series);
        let floors = if floors.len() >= LONG_SERIES { &floors[1..] } else { &floors };
        let (&(_, last), earlier) = floors.split_last()?;
        let &(from, lowest) = earlier.iter().rev().min_by_key(|(_, value)| *value)?;
        let amount = last.checked_sub(lowest).filter(|&amount| amount > 0)? as f64;
        let steps = floors.windows(2).map(|pair| pair[1].1.saturating_sub(pair[0].1) as f64);
        let real_steps = steps.filter(|&step| step >= amount / (4 * earlier.len()) as f64).count();
        let late = last.saturating_sub(floors[earlier.len() - earlier.len().div_ceil(3)].1);
        Some(Self {
            from,
            amount: Bytes(amount as u64),
            is_steady: real_steps >= if floors.len() > 4 { 3 } else { 2 }
                && late as f64 >= amount * LATE_SHARE,
            is_one_step: floors.len() == 2,
        })
    }

    /// Nothing in the readings says that it has stopped.
    pub fn may_go_on(&self) -> bool {
        self.is_steady || self.is_one_step
    }
}

/// For how long, up to the last reading, no floor was more than `margin` below the last.
pub(crate) fn level_for(series: &[(Taken, i64)], margin: Bytes) -> Option<Nanos> {
    let floors = floors(series);
    let least = floors.last()?.1.saturating_sub_unsigned(margin.0);
    let &(start, _) = floors.iter().rev().take_while(|(_, value)| *value >= least).last()?;
    series.last()?.0.since(&series[start].0)
}

/// The index and value of the lowest reading in each stretch of time that has any.
fn floors(series: &[(Taken, i64)]) -> Vec<(usize, i64)> {
    let (Some((first, _)), Some((last, _))) = (series.first(), series.last()) else {
        return Vec::new();
    };
    let mut floors: Vec<(usize, (usize, i64))> = Vec::new();
    for (index, (taken, value)) in series.iter().enumerate() {
        let position = match last.since(first) {
            Some(whole) => taken.since(first).map_or(0.0, |gone| gone.secs() / whole.secs()),
            None => index as f64 / series.len() as f64,
        };
        let stretch = ((position * STRETCHES as f64) as usize).min(STRETCHES - 1);
        match floors.last_mut() {
            Some((known, floor)) if *known >= stretch && *value < floor.1 => {
                *floor = (index, *value)
            }
            Some((known, _)) if *known >= stretch => {}
            _ => floors.push((stretch, (index, *value))),
        }
    }
    floors.into_iter().map(|(_, floor)| floor).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goes_on(values: impl IntoIterator<Item = i64>) -> bool {
        let series: Vec<_> = values.into_iter().map(|value| (Taken::default(), value)).collect();
        Rise::of(&series).is_some_and(|rise| rise.may_go_on())
    }

    #[test]
    fn a_leak_goes_on_even_under_a_sawtooth_or_after_a_warm_up() {
        assert!(goes_on([10, 90]) && goes_on([10, 50, 90]));
        assert!(goes_on((0..120).map(|step| step + step % 7 * 30)));
        assert!(goes_on((0..120).map(|step| (step * 500).min(4_000) + step)));
        assert!(goes_on((0..120).map(|step| (step - 80).max(0))));
    }

    #[test]
    fn a_sawtooth_a_step_and_a_warm_up_do_not() {
        assert!(!goes_on([10, 90, 91]) && !goes_on([10, 10, 90]) && !goes_on([90, 10]));
        assert!(!goes_on((0..120).map(|step| step % 7 * 30)));
        assert!(!goes_on((0..120).map(|step| if step > 100 { 500 } else { 0 })));
        assert!(!goes_on((0..120).map(|step| 1_000 - 10_000 / (step + 10))));
    }
}
