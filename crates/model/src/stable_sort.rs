//! Stable sorting whose code is in the page once.
//!
//! The standard sorts are compiled anew for every type and key, at 5 KB each. These share one sort
//! of indexes. They also need less memory, and none for a list that is already in order.

use std::cmp::Ordering;

/// The standard `sort` methods under other names.
pub trait StableSort<T> {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn stable_sort_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn stable_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.stable_sort_by(|a, b| key(a).cmp(&key(b)));
    }

    fn stable_sort(&mut self)
    where
        T: Ord,
    {
        self.stable_sort_by(T::cmp);
    }
}

impl<T> StableSort<T> for [T] {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let order = order(self.len(), &|a, b| compare(&self[a], &self[b]));
        permute(order, &mut |a, b| self.swap(a, b));
    }

    fn stable_sort_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let order = order(self.len(), &|a, b| keys[a].cmp(&keys[b]));
        permute(order, &mut |a, b| self.swap(a, b));
    }
}

/// For each place, the index of the item that belongs there. Empty if nothing has to move.
fn order(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut at = start;
        while order[at] != start {
            let from = std::mem::replace(&mut order[at], at);
            swap(at, from);
            at = from;
        }
        order[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_list_comes_out_as_from_the_standard_stable_sort() {
        for digits in 0..4usize.pow(6) {
            let list: Vec<_> = (0..6).map(|at| (digits >> (2 * at) & 3, at)).collect();
            let [mut expected, mut direct, mut cached] = [(); 3].map(|()| list.clone());
            expected.sort_by_key(|item| item.0);
            direct.stable_sort_by_key(|item| item.0);
            cached.stable_sort_by_cached_key(|item| item.0);
            assert_eq!([&direct, &cached], [&expected; 2]);
        }
    }
}
