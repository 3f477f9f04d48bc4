//! A view in full, with as few states as its traces and their endings allow.

use super::{Action, HIDDEN, LazyLts, Lts, LtsMove, Meter, Quotient, TraceView};
use crate::engine::Bounded;
use faultline_base::graph::{Numbering, reachable};

/// Deterministic and minimal. States are numbered breadth first, from 0 at the start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MinimalDfa {
    pub moves: Lts,
    /// For each state: whether a run may end there.
    pub is_final: Vec<bool>,
}

/// A loop with this action keeps the final states apart from the others.
const FINISH: Action = HIDDEN - 1;

/// All states of the view, with a [`FINISH`] loop on each in which a run may end.
fn explored(view: &TraceView) -> Bounded<Lts> {
    let mut states = Numbering::starting_at(0);
    let mut lts = Lts::new();
    while let Some((number, state)) = states.next_open() {
        let mut moves = Vec::new();
        for &LtsMove { action, to } in view.moves(state)?.iter() {
            let to = states.number(to) as u32;
            moves.push(LtsMove { action, to });
        }
        if view.can_finish(state)? {
            moves.push(LtsMove {
                action: FINISH,
                to: number as u32,
            });
        }
        lts.push(moves);
    }
    Ok(lts)
}

impl MinimalDfa {
    /// On a deterministic system, bisimilar states are those with the same traces.
    pub fn minimal(view: &TraceView, meter: &Meter) -> Bounded<Self> {
        let quotient = Quotient::of(&explored(view)?, meter)?;
        let mut classes = Numbering::starting_at(quotient.class[0]);
        let mut minimal = Self {
            moves: Vec::new(),
            is_final: Vec::new(),
        };
        while let Some((_, class)) = classes.next_open() {
            let mut moves = Vec::new();
            let mut is_final = false;
            for &LtsMove { action, to } in &quotient.lts[class as usize] {
                if action == FINISH {
                    is_final = true;
                } else {
                    let to = classes.number(to) as u32;
                    moves.push(LtsMove { action, to });
                }
            }
            minimal.moves.push(moves);
            minimal.is_final.push(is_final);
        }
        Ok(minimal)
    }

    /// Whether some trace has two of these actions, or one twice.
    pub fn can_repeat(&self, actions: &[Action]) -> bool {
        let is_one = |step: &LtsMove| actions.contains(&step.action);
        let moves_of = |state: u32| self.moves[state as usize].iter();
        let firsts = self.moves.iter().flatten().filter(|step| is_one(step));
        let later = reachable(firsts.map(|step| step.to), |state| {
            moves_of(state).map(|step| step.to)
        });
        later.into_iter().flat_map(moves_of).any(is_one)
    }

    pub fn transitions(&self) -> usize {
        self.moves.iter().map(Vec::len).sum()
    }
}
