//! Gives each transition of both versions its [`Routine`].

mod changes;
mod occasions;
mod steps;

use super::diagrams::Diagrams;
use super::instructions::{Cell, CellId, Instruction, Interpreter, Offer, Routine};
use super::samples::{JointId, Samples};
use super::words::Doubt;
use crate::Document;
use changes::Changes;
use faultline_base::graph::Numbering;
use faultline_check::equivalence::LabelledNet;
use rustc_hash::FxHashSet;
use steps::StepTranslator;

#[derive(Default)]
pub struct Translation {
    /// By side and transition. One more at the end gives the variables their first values.
    pub routines: [Vec<Routine>; 2],
    pub cells: Numbering<Cell>,
    pub diagrams: Diagrams,
    /// The operands that the versions test or assign in different ways.
    pub changed: FxHashSet<JointId>,
    /// Some step is not followed exactly.
    pub doubt: Option<Doubt>,
    /// The operands in which the versions may hold different values. Only for these does it matter
    /// that code may leave one as it is. For any other, that is like giving it the value again.
    diverging: FxHashSet<JointId>,
    sample_counts: Vec<u32>,
}

impl Translation {
    pub fn of(documents: [&Document; 2], subjects: &[LabelledNet; 2], samples: &Samples) -> Self {
        let mut translation = Self::default();
        let occasions = occasions::of_transitions(documents, subjects);
        for (side, occasions) in occasions.into_iter().enumerate() {
            let routines = StepTranslator::new(side, documents[side], samples, &mut translation)
                .routines(occasions);
            translation.routines[side] = routines;
        }
        let Changes { changed, diverging } = Changes::of(&translation);
        for routine in translation.routines.iter_mut().flatten() {
            for instruction in &mut routine.instructions {
                if let Instruction::Take {
                    target, may_keep, ..
                } = instruction
                {
                    *may_keep &= diverging.contains(&translation.cells[*target].operand());
                }
            }
        }
        let count = |cell: &Cell| samples.operands[cell.operand()].samples.len() as u32;
        Self {
            sample_counts: translation.cells.keys().iter().map(count).collect(),
            changed,
            diverging,
            ..translation
        }
    }

    /// The numbers that the surroundings may put into a cell, the plainest first. A variable has none.
    pub fn offers(&self, cell: CellId) -> Vec<u32> {
        let count = self.sample_counts[cell];
        match self.cells[cell] {
            Cell::Variable(..) => Vec::new(),
            Cell::Offer(Offer::Whether(_), _) => vec![1, 0],
            Cell::Offer(Offer::Value(_), operand) if self.diverging.contains(&operand) => {
                std::iter::once(count).chain(0..count).collect()
            }
            Cell::Offer(..) => (0..count).collect(),
        }
    }

    pub fn interpreter(&self) -> Interpreter<'_> {
        Interpreter {
            diagrams: &self.diagrams,
            sample_counts: &self.sample_counts,
            numbers: vec![0; self.cells.len()],
            readings: None,
        }
    }
}

impl Cell {
    pub fn operand(self) -> JointId {
        match self {
            Self::Variable(_, operand) | Self::Offer(_, operand) => operand,
        }
    }
}
