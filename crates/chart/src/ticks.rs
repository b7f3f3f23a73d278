//! Round steps for axes.

pub(crate) const SECOND: u64 = 1_000_000_000;
pub(crate) const MINUTE: u64 = 60 * SECOND;
pub(crate) const HOUR: u64 = 60 * MINUTE;
pub(crate) const DAY: u64 = 24 * HOUR;

/// The smallest 1, 2 or 5 times a power of ten that is at least `least`.
pub(crate) fn decimal_step(least: u64) -> u64 {
    let power = 10_u64.pow(least.max(1).ilog10());
    let steps = [1, 2, 5, 10].map(|factor| power.saturating_mul(factor));
    steps.into_iter().find(|&step| step >= least).unwrap_or(u64::MAX)
}

/// The smallest step of at least `least` nanoseconds that is round on a clock.
pub(crate) fn clock_step(least: u64) -> u64 {
    const SIXTIETHS: &[u64] = &[1, 2, 5, 10, 15, 30];
    if least <= SECOND {
        return decimal_step(least);
    }
    [(SECOND, SIXTIETHS), (MINUTE, SIXTIETHS), (HOUR, &[1, 2, 3, 6, 12])]
        .into_iter()
        .flat_map(|(unit, factors)| factors.iter().map(move |factor| unit * factor))
        .find(|&step| step >= least)
        .unwrap_or_else(|| decimal_step(least.div_ceil(DAY)).saturating_mul(DAY))
}

/// The smallest power of two that is at least `least`.
pub(crate) fn binary_step(least: u64) -> u64 {
    least.checked_next_power_of_two().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_round_in_their_own_units() {
        assert_eq!([0, 1, 3, 11, 500, 501].map(decimal_step), [1, 1, 5, 20, 500, 1000]);
        let least = [11 * SECOND, 31 * SECOND, 4 * HOUR, 13 * HOUR, 3 * DAY];
        assert_eq!(least.map(clock_step), [15 * SECOND, MINUTE, 6 * HOUR, DAY, 5 * DAY]);
        assert_eq!(binary_step(300 << 20), 512 << 20);
    }

    #[test]
    fn steps_saturate() {
        assert_eq!(
            [decimal_step, clock_step, binary_step].map(|step| step(u64::MAX)),
            [u64::MAX; 3]
        );
    }
}
