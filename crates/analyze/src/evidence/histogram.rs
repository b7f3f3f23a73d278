//! The largest classes, and what grew from the first histogram to the last.

use std::collections::BTreeMap;

use pausetrail_model::{Bytes, ClassHistogram};
use pausetrail_report::{ClassRow, HistogramView};

use crate::scope::Scope;
use crate::sections::largest;

const MOST_ROWS: usize = 10;

/// Instances and size, by class.
type Classes<'a> = BTreeMap<&'a str, (u64, Bytes)>;

pub(super) fn measure(scope: &Scope) -> Option<HistogramView> {
    let histograms = scope.run.snapshots_of::<ClassHistogram>();
    let (oldest, newest) = (histograms.clone().next()?, histograms.clone().next_back()?);
    let (first, last) = (oldest.content, newest.content);
    let (before, after) = (classes(first), classes(last));
    // A class that is missing from a shortened histogram may have been as large as its last row.
    let unlisted = match first.total_size {
        Some(total) if total == listed_size(first) => Some((0, Bytes::ZERO)),
        _ => first.classes.iter().map(|class| (0, class.size)).min(),
    };
    let grown = after.iter().filter_map(|(&class, &(instances, size))| {
        let (instances_before, size_before) = before.get(class).copied().or(unlisted)?;
        (size > size_before)
            .then(|| (class, (instances.saturating_sub(instances_before), size - size_before)))
    });
    Some(HistogramView {
        histograms: histograms.count() as u64,
        size: last.total_size.unwrap_or_else(|| listed_size(last)),
        cut_short: first.total_size.is_none() || last.total_size.is_none(),
        grown: top(grown.collect()),
        largest: top(after),
        first_size: first.total_size.unwrap_or_else(|| listed_size(first)),
        first: scope.location(oldest.place),
        last: scope.location(newest.place),
    })
}

fn listed_size(histogram: &ClassHistogram) -> Bytes {
    histogram.classes.iter().map(|class| class.size).sum()
}

/// Several loaders may each have a class of one name.
fn classes(histogram: &ClassHistogram) -> Classes<'_> {
    let mut classes = Classes::new();
    for row in &histogram.classes {
        let (instances, size) = classes.entry(&row.class).or_default();
        (*instances, *size) = (instances.saturating_add(row.instances), *size + row.size);
    }
    classes
}

fn top(classes: Classes<'_>) -> Vec<ClassRow> {
    let classes: Vec<_> = classes.into_iter().collect();
    let top =
        largest(&classes, MOST_ROWS, |(_, (_, size))| i64::try_from(size.0).unwrap_or(i64::MAX));
    top.into_iter()
        .map(|&(class, (instances, size))| ClassRow { class: class.to_owned(), instances, size })
        .collect()
}
