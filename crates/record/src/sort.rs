//! One sort for all types. The standard one is compiled anew for each use, which made a twentieth of
//! the JavaScript package.

use std::cmp::Ordering;

/// A list that can be sorted so.
pub(crate) trait Sort<T> {
    /// Sorts by a key, and keeps the order of items whose keys are equal.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        if self.is_sorted_by_key(&key) {
            return;
        }
        let mut places = places(self.len(), &|a, b| key(&self[a]).cmp(&key(&self[b])));
        for at in 0..self.len() {
            while places[at] != at {
                let place = places[at];
                self.swap(at, place);
                places.swap(at, place);
            }
        }
    }
}

/// Where each of `count` items belongs.
#[inline(never)]
fn places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let (mut order, mut places) = (Vec::from_iter(0..count), vec![0; count]);
    order.sort_by(|&a, &b| compare(a, b));
    for (place, item) in order.into_iter().enumerate() {
        places[item] = place;
    }
    places
}
