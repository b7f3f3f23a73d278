//! The ways to make a report smaller for a link.

/// A number is how many are kept. A section makes the cuts that concern it, and ignores the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// Of time, in each series.
    Columns(usize),
    Rows(usize),
    Sources(usize),
    Jvms(usize),
    Chains(usize),
    Rungs(usize),
    Evidence(usize),
    Findings(usize),
    Changes(usize),
    /// How many JVMs keep their sections.
    Views(usize),
    MinorTracks,
    Quotations,
    Names,
}

/// Cuts every item, and says whether any lost something.
pub fn each<T>(items: impl IntoIterator<Item = T>, mut cut: impl FnMut(T) -> bool) -> bool {
    items.into_iter().fold(false, |lost, item| cut(item) | lost)
}

pub fn keep<T>(items: &mut Vec<T>, count: usize) -> bool {
    let lost = items.len() > count;
    items.truncate(count);
    lost
}

/// `indexes` is sorted.
pub fn keep_at<T>(items: &mut Vec<T>, indexes: &[usize]) -> bool {
    let (before, mut places) = (items.len(), 0..);
    items.retain(|_| places.next().is_some_and(|place| indexes.binary_search(&place).is_ok()));
    items.len() < before
}
