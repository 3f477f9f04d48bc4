//! People draw one gateway where two nested blocks begin or end together. This gives the inner
//! block its own.

use super::graph::{Gate, Graph, Kind, arc};

/// Some branches of a split that meet in one join, where the split has more branches or the join
/// has more arcs.
pub struct Group {
    split: usize,
    join: usize,
    /// Each as its position among the split's arcs, and its last vertex.
    branches: Vec<(usize, usize)>,
}

impl Group {
    /// `borders` has, for each branch that comes to a join, its last vertex and that join.
    pub fn find(flat: &Graph, split: usize, borders: &[Option<(usize, usize)>]) -> Option<Self> {
        let Kind::Split(gate) = flat.0[split].kind else {
            return None;
        };
        let joins: std::collections::BTreeSet<usize> =
            borders.iter().flatten().map(|&(_, join)| join).collect();
        joins.into_iter().find_map(|join| {
            let Kind::Join(join_gate, arcs) = flat.0[join].kind else {
                return None;
            };
            let own = borders
                .iter()
                .enumerate()
                .filter_map(|(at, border)| Some((at, border.filter(|it| it.1 == join)?.0)));
            let branches: Vec<(usize, usize)> = own.collect();
            let is_part = (2..arcs.max(borders.len())).contains(&branches.len());
            let has_default = flat.0[split].arcs.iter().any(|way| way.default);
            (is_part && !has_default && (join_gate.inclusive || !gate.inclusive)).then_some(Self {
                split,
                join,
                branches,
            })
        })
    }

    pub fn nest(&self, flat: &mut Graph) {
        let (Kind::Split(gate), Kind::Join(outer, arcs)) =
            (&flat.0[self.split].kind, &flat.0[self.join].kind)
        else {
            return;
        };
        let (gate, count) = (
            Gate {
                node: None,
                ..*gate
            },
            self.branches.len(),
        );
        flat.0[self.join].kind = Kind::Join(*outer, arcs + 1 - count);
        let join = flat.add(Kind::Join(gate, count), [arc(self.join)]);
        for &(_, last) in &self.branches {
            flat.0[last]
                .arcs
                .iter_mut()
                .filter(|way| way.to == self.join)
                .for_each(|way| way.to = join);
        }
        let mut ways: Vec<_> = self
            .branches
            .iter()
            .rev()
            .map(|&(at, _)| flat.0[self.split].arcs.remove(at))
            .collect();
        ways.reverse();
        let split = flat.add(Kind::Split(gate), ways);
        flat.0[self.split]
            .arcs
            .insert(self.branches[0].0, arc(split));
    }
}
