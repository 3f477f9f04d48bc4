//! A view in full, with as few states as its traces and their endings allow.

use super::{HIDDEN, LazyLts, Lts, LtsMove, Meter, Quotient, TraceView};
use crate::engine::Bounded;
use indexmap::IndexSet;

/// Deterministic and minimal. States are numbered breadth first, from 0 at the start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MinimalDfa {
    pub moves: Lts,
    /// For each state: whether a run may end there.
    pub is_final: Vec<bool>,
}

/// A loop with this action keeps the final states apart from the others.
const FINISH: super::Action = HIDDEN - 1;

impl MinimalDfa {
    pub fn minimal(view: &TraceView, meter: &Meter) -> Bounded<Self> {
        let (mut states, mut lts) = (IndexSet::from([0]), Lts::new());
        while let Some(&state) = states.get_index(lts.len()) {
            let moves = view.moves(state)?;
            let moves = moves.iter().map(|it| LtsMove {
                to: states.insert_full(it.to).0 as u32,
                ..*it
            });
            let finish = view.can_finish(state)?.then_some(LtsMove {
                action: FINISH,
                to: lts.len() as u32,
            });
            lts.push(moves.chain(finish).collect());
        }
        let quotient = Quotient::of(&lts, meter)?;
        let mut classes = IndexSet::from([quotient.class[0]]);
        let mut minimal = Self {
            moves: Vec::new(),
            is_final: Vec::new(),
        };
        while let Some(&class) = classes.get_index(minimal.moves.len()) {
            let moves = quotient.lts[class as usize].iter();
            minimal
                .is_final
                .push(moves.clone().any(|it| it.action == FINISH));
            let moves = moves.filter(|it| it.action != FINISH);
            minimal.moves.push(
                moves
                    .map(|it| LtsMove {
                        to: classes.insert_full(it.to).0 as u32,
                        ..*it
                    })
                    .collect(),
            );
        }
        Ok(minimal)
    }

    /// In the Aldebaran format, which has no final states. `names` are those of the actions.
    /// Whether some trace has two of these actions, or one twice.
    pub fn can_repeat(&self, actions: &[super::Action]) -> bool {
        let is_one = |it: &&LtsMove| actions.contains(&it.action);
        let mut later: IndexSet<u32> = self
            .moves
            .iter()
            .flatten()
            .filter(is_one)
            .map(|it| it.to)
            .collect();
        let mut done = 0;
        while let Some(&state) = later.get_index(done) {
            later.extend(self.moves[state as usize].iter().map(|it| it.to));
            done += 1;
        }
        later
            .iter()
            .flat_map(|&state| &self.moves[state as usize])
            .any(|it| is_one(&it))
    }

    pub fn transitions(&self) -> usize {
        self.moves.iter().map(Vec::len).sum()
    }
}
