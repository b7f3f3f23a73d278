//! The tables of one JVM, and what to say when one is empty.

pub(crate) mod causes;
pub(crate) mod empty;
pub(crate) mod ooms;
pub(crate) mod safepoints;
pub(crate) mod tlab;

use std::cmp::Reverse;

/// The `count` items with the largest keys, largest first. Of equals, the earlier wins.
pub(crate) fn largest<T>(items: &[T], count: usize, key: impl Fn(&T) -> i64) -> Vec<&T> {
    let mut ranked: Vec<_> = items.iter().map(|item| Reverse(key(item))).zip(0usize..).collect();
    if count < ranked.len() {
        ranked.select_nth_unstable(count);
        ranked.truncate(count);
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, index)| &items[index]).collect()
}
