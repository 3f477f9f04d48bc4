//! Branching bisimulation, by refining signatures after Blom and Orzan.
//!
//! A hidden move is *inert* if it stays within its block. The *signature* of a state is the set of
//! the other moves that it can make after inert ones, each with the block that it leads to.

use super::{Action, HIDDEN, LtsMove, Meter};
use crate::engine::Bounded;
use faultline_base::automata::{Partition, silent_closure};
use faultline_base::graph::{Numbering, strong_components};

/// What a table spends on a signature beside its moves.
const SIGNATURE_BYTES: usize = 64;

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
fn hidden_components(lts: &Lts) -> Vec<Vec<usize>> {
    let mut hidden_moves = lts.iter().enumerate().flat_map(|(from, moves)| {
        let hidden = moves.iter().filter(|step| step.action == HIDDEN);
        hidden.map(move |step| (from, step.to as usize))
    });
    strong_components(lts.len(), &mut hidden_moves)
}

/// By new block: the block that it was split from, and the signature of its states.
type Signatures = Numbering<(usize, Vec<LtsMove>)>;

/// One round of refinement. In the order of `components`, a state finds the signatures of its inert
/// successors ready.
fn split_blocks(
    lts: &Lts,
    components: &[Vec<usize>],
    partition: &Partition,
    meter: &Meter,
) -> Bounded<(Partition, Signatures)> {
    const UNSET: u32 = u32::MAX;
    let mut signatures = Signatures::default();
    let mut new_blocks = vec![UNSET; lts.len()];
    let mut loan = meter.loan();
    for members in components {
        let own_block = partition.block_of(members[0]);
        let mut signature = Vec::new();
        for &LtsMove { action, to } in members.iter().flat_map(|&member| &lts[member]) {
            let target_block = partition.block_of(to as usize);
            if action != HIDDEN || target_block != own_block {
                let to = target_block as u32;
                signature.push(LtsMove { action, to });
            } else if new_blocks[to as usize] != UNSET {
                let (_, inherited) = &signatures[new_blocks[to as usize] as usize];
                signature.extend(inherited);
            }
        }
        signature.sort_unstable();
        signature.dedup();
        let bytes = SIGNATURE_BYTES + size_of::<LtsMove>() * signature.capacity();
        let known = signatures.len();
        let block = signatures.number((own_block, signature));
        loan.spend(if block == known { bytes } else { 0 })?;
        for &member in members {
            new_blocks[member] = block as u32;
        }
    }
    Ok((Partition::from_blocks(new_blocks), signatures))
}

impl Quotient {
    pub fn of(lts: &Lts, meter: &Meter) -> Bounded<Self> {
        let components = hidden_components(lts);
        let mut last_signatures = Signatures::default();
        let stable = Partition::whole(lts.len()).refined_by_rounds(|partition| {
            // Freed first, so that two rounds' tables are never held at once.
            last_signatures = Signatures::default();
            let (finer, signatures) = split_blocks(lts, &components, partition, meter)?;
            last_signatures = signatures;
            Bounded::Ok(finer)
        })?;
        // A round that splits nothing numbers the blocks as the one before it did.
        let signatures = last_signatures.into_keys().into_iter();
        Ok(Self {
            class: stable.into_blocks(),
            lts: signatures.map(|(_, moves)| moves).collect(),
        })
    }

    /// These classes and all that hidden moves lead to, ascending.
    pub fn closure(&self, classes: impl IntoIterator<Item = u32>) -> Vec<u32> {
        silent_closure(classes, |class| self.targets(class, HIDDEN))
    }

    pub fn targets(&self, class: u32, action: Action) -> impl Iterator<Item = u32> + '_ {
        let moves = &self.lts[class as usize];
        let first = moves.partition_point(|step| step.action < action);
        moves[first..]
            .iter()
            .take_while(move |step| step.action == action)
            .map(|step| step.to)
    }
}
