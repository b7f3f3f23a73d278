//! Percentiles by nearest rank, so that each is a value that really occurred.

use pausetrail_model::Nanos;
use pausetrail_report::Distribution;

pub(crate) fn distribution(mut lengths: Vec<Nanos>) -> Option<Distribution> {
    Some(Distribution {
        count: lengths.len() as u64,
        total: lengths.iter().copied().sum(),
        max: lengths.iter().copied().max()?,
        median: percentile(&mut lengths, 50)?,
        p90: percentile(&mut lengths, 90)?,
        p99: percentile(&mut lengths, 99)?,
    })
}

pub(crate) fn median(mut values: Vec<f64>) -> Option<f64> {
    let index = rank(values.len(), 50)?;
    Some(*values.select_nth_unstable_by(index, f64::total_cmp).1)
}

fn percentile(lengths: &mut [Nanos], percent: u64) -> Option<Nanos> {
    Some(*lengths.select_nth_unstable(rank(lengths.len(), percent)?).1)
}

fn rank(count: usize, percent: u64) -> Option<usize> {
    ((count as u64 * percent).div_ceil(100) as usize).checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_values_that_occurred() {
        let of = distribution((1..=200).rev().map(Nanos).collect()).unwrap();
        assert_eq!([of.median, of.p90, of.p99, of.max], [100, 180, 198, 200].map(Nanos));
        assert_eq!(distribution(vec![Nanos(7)]).unwrap().p99, Nanos(7));
        assert_eq!(distribution(Vec::new()), None);
    }
}
