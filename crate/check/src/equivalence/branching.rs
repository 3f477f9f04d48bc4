//! Branching bisimulation, by refining signatures after Blom and Orzan.

use super::{HIDDEN, LtsMove, Meter};
use crate::engine::Bounded;
use indexmap::IndexSet;
use petgraph::graph::DiGraph;
use rustc_hash::FxBuildHasher;

/// The moves of each state. A hidden one has the action [`HIDDEN`].
pub type Lts = Vec<Vec<LtsMove>>;

/// The classes of branching bisimilar states. Among them, hidden moves make no cycle.
pub struct Quotient {
    /// For each state of the original.
    pub class: Vec<u32>,
    /// Each class's moves are sorted.
    pub lts: Lts,
}

/// The sets of states that reach each other by hidden moves. A hidden move never leads to a later
/// set.
fn hidden_components(lts: &Lts) -> Vec<Vec<u32>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(lts.len(), 0);
    lts.iter().for_each(|_| _ = graph.add_node(()));
    for (from, moves) in (0u32..).zip(lts) {
        graph.extend_with_edges(
            moves
                .iter()
                .filter(|it| it.action == HIDDEN)
                .map(|it| (from, it.to)),
        );
    }
    let components = petgraph::algo::kosaraju_scc(&graph).into_iter();
    components
        .map(|nodes| nodes.into_iter().map(|node| node.index() as u32).collect())
        .collect()
}

impl Quotient {
    pub fn of(lts: &Lts, meter: &Meter) -> Bounded<Self> {
        const UNSET: u32 = u32::MAX;
        let components = hidden_components(lts);
        let (mut class, mut count) = (vec![0; lts.len()], 1);
        loop {
            // A signature: what a state can do after hidden moves within its class, other than
            // another such move.
            let mut signatures: IndexSet<(u32, Vec<LtsMove>), FxBuildHasher> = IndexSet::default();
            let (mut refined, mut loan) = (vec![UNSET; lts.len()], meter.loan());
            for members in &components {
                let (own, mut signature) = (class[members[0] as usize], Vec::new());
                for &LtsMove { action, to } in
                    members.iter().flat_map(|&member| &lts[member as usize])
                {
                    match (class[to as usize], refined[to as usize]) {
                        (other, _) if action != HIDDEN || other != own => {
                            signature.push(LtsMove { action, to: other })
                        }
                        (_, UNSET) => {}
                        (_, inherited) => signature.extend(&signatures[inherited as usize].1),
                    }
                }
                signature.sort_unstable();
                signature.dedup();
                let bytes = 64 + 8 * signature.capacity();
                let (index, is_new) = signatures.insert_full((own, signature));
                loan.spend(if is_new { bytes } else { 0 })?;
                members
                    .iter()
                    .for_each(|&member| refined[member as usize] = index as u32);
            }
            if signatures.len() == count {
                let mut lts = vec![Vec::new(); count];
                signatures
                    .into_iter()
                    .for_each(|(own, moves)| lts[own as usize] = moves);
                return Ok(Self { class, lts });
            }
            (class, count) = (refined, signatures.len());
        }
    }

    /// These classes and all that hidden moves lead to, ascending.
    pub fn closure(&self, classes: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let (mut found, mut at) = (IndexSet::<u32, FxBuildHasher>::from_iter(classes), 0);
        while let Some(&class) = found.get_index(at) {
            found.extend(self.targets(class, HIDDEN));
            at += 1;
        }
        found.sort_unstable();
        found.into_iter().collect()
    }

    pub fn targets(&self, class: u32, action: super::Action) -> impl Iterator<Item = u32> + '_ {
        let moves = &self.lts[class as usize];
        let first = moves.partition_point(|it| it.action < action);
        moves[first..]
            .iter()
            .take_while(move |it| it.action == action)
            .map(|it| it.to)
    }
}
