//! The tables of one JVM, and what to say when one is empty.

pub(crate) mod causes;
pub(crate) mod empty;
pub(crate) mod ooms;
pub(crate) mod safepoints;
pub(crate) mod tlab;

/// The `count` items with the largest keys, largest first. Of equals, the earlier wins.
pub(crate) fn largest<T>(items: &[T], count: usize, key: impl Fn(&T) -> i64) -> Vec<&T> {
    let mut ranked: Vec<&T> = Vec::new();
    for item in items {
        if ranked.len() < count || ranked.last().is_some_and(|last| key(last) < key(item)) {
            ranked.insert(ranked.partition_point(|ahead| key(ahead) >= key(item)), item);
            ranked.truncate(count);
        }
    }
    ranked
}
