//! How far down a band is filled at each x. Rows settle on it, as in skyline packing.

use std::collections::BTreeMap;

/// The depth from each x to the next.
#[derive(Clone, Default)]
pub struct Skyline(BTreeMap<i32, i32>);

impl Skyline {
    fn at(&self, x: i32) -> i32 {
        self.0
            .range(..=x)
            .next_back()
            .map_or(0, |(_, &depth)| depth)
    }

    /// The greatest depth between the two.
    pub fn depth(&self, left: i32, right: i32) -> i32 {
        let steps = self.0.range(left..right.max(left));
        steps.map(|(_, &depth)| depth).fold(self.at(left), i32::max)
    }

    pub fn fill(&mut self, left: i32, right: i32, depth: i32) {
        if left >= right {
            return;
        }
        let after = self.at(right);
        let covered: Vec<i32> = self.0.range(left..right).map(|(&x, _)| x).collect();
        for x in covered {
            self.0.remove(&x);
        }
        self.0.extend([(left, depth), (right, after)]);
    }
}
