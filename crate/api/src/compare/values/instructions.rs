//! What a step does with values, in terms that both versions share.

use super::diagrams::{Diagram, Diagrams};
use super::samples::JointId;
use faultline_check::equivalence::Action;
use faultline_check::net::ElementId;
use fixedbitset::FixedBitSet;

/// The position of a [`Cell`].
pub type CellId = usize;

/// Holds a small number, which mostly stands for a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// An operand in the instance of a frame. A declared variable has no frame.
    Variable(Option<usize>, JointId),
    /// What the surroundings offer for an operand.
    Offer(Offer, JointId),
}

/// A step may change an operand several times. The changes are numbered from the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Offer {
    /// The value with which an instance begins.
    First,
    /// A sample, or one past the last, which asks code to leave the operand as it is.
    Value(usize),
    /// 1 if an assignment that may be passed over takes place.
    Whether(usize),
}

/// Where the surroundings make a new offer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Occasion {
    Start,
    Visible(Action),
    /// An event or hidden task that takes in values, by its name. Those whose name the other
    /// version lacks have `None`.
    Silent(Option<String>),
}

/// A set of cases, with the cell of each operand that it may read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub diagram: Diagram,
    pub cells: Vec<(JointId, CellId)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// The target gets the offered sample. `may_keep` lets the offer leave it as it is.
    Take {
        target: CellId,
        offer: CellId,
        may_keep: bool,
    },
    Copy {
        target: CellId,
        source: CellId,
    },
    Set {
        target: CellId,
        sample: u32,
    },
    /// The target gets a sample that makes `relation` true: the offered one, or else the only one.
    Assign {
        target: CellId,
        relation: Condition,
        offer: Option<CellId>,
        whether: Option<CellId>,
    },
    Assume(Condition),
    /// The first condition is assumed if an inclusive split takes this branch of its transition,
    /// and else the second.
    Branch(u32, Box<[Condition; 2]>),
}

/// All that one transition does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Routine {
    pub occasion: Option<Occasion>,
    pub instructions: Vec<Instruction>,
    /// Its node, if that is a gateway that reads conditions.
    pub gateway: Option<ElementId>,
    /// Such a gateway to which one leads straight on. No value changes between the two.
    pub next_gateway: Option<ElementId>,
}

impl Condition {
    fn mark_read(&self, live: &mut FixedBitSet) {
        live.extend(self.cells.iter().map(|&(_, cell)| cell));
    }
}

impl Instruction {
    pub fn target(&self) -> Option<CellId> {
        match *self {
            Self::Take { target, .. }
            | Self::Copy { target, .. }
            | Self::Set { target, .. }
            | Self::Assign { target, .. } => Some(target),
            Self::Assume(_) | Self::Branch(..) => None,
        }
    }

    /// A cell is *live* while its number can still decide something. This turns the cells that are
    /// live after the instruction into those before it, and tells whether it matters at all.
    pub fn trace_back(&self, live: &mut FixedBitSet) -> bool {
        if self.target().is_some_and(|target| !live.contains(target)) {
            return false;
        }
        match self {
            &Self::Take {
                target,
                offer,
                may_keep,
            } => {
                live.set(target, may_keep);
                live.insert(offer);
            }
            &Self::Copy { target, source } => {
                live.remove(target);
                live.insert(source);
            }
            &Self::Set { target, .. } => live.remove(target),
            Self::Assign {
                target,
                relation,
                offer,
                whether,
            } => {
                relation.mark_read(live);
                live.set(*target, whether.is_some());
                live.extend(offer.iter().chain(whether).copied());
            }
            Self::Assume(condition) => condition.mark_read(live),
            Self::Branch(_, conditions) => {
                for condition in conditions.iter() {
                    condition.mark_read(live);
                }
            }
        }
        true
    }
}

/// Runs instructions on the numbers of all cells.
pub struct Interpreter<'a> {
    pub diagrams: &'a Diagrams,
    /// For each cell, how many samples its operand has.
    pub sample_counts: &'a [u32],
    pub numbers: Vec<u32>,
    /// Each operand that has decided something, with its sample, if that is asked for.
    pub readings: Option<Vec<(JointId, u32)>>,
}

impl Interpreter<'_> {
    /// Whether the step, which takes these branches, is possible.
    pub fn run(&mut self, instructions: &[&Instruction], picks: &[u32]) -> bool {
        let mut remaining = instructions.iter();
        remaining.all(|instruction| self.perform(instruction, picks))
    }

    fn perform(&mut self, instruction: &Instruction, picks: &[u32]) -> bool {
        match instruction {
            &Instruction::Take {
                target,
                offer,
                may_keep,
            } => {
                if !may_keep || self.numbers[offer] < self.sample_counts[offer] {
                    self.numbers[target] = self.offered(offer);
                }
            }
            &Instruction::Copy { target, source } => self.numbers[target] = self.numbers[source],
            &Instruction::Set { target, sample } => self.numbers[target] = sample,
            Instruction::Assign {
                whether: Some(whether),
                ..
            } if self.numbers[*whether] == 0 => {}
            Instruction::Assign {
                target,
                relation,
                offer,
                ..
            } => return self.assign(*target, relation, *offer),
            Instruction::Assume(condition) => return self.holds(condition),
            Instruction::Branch(branch, conditions) => {
                return self.holds(&conditions[usize::from(!picks.contains(branch))]);
            }
        }
        true
    }

    fn offered(&self, offer: CellId) -> u32 {
        self.numbers[offer] % self.sample_counts[offer]
    }

    fn assign(&mut self, target: CellId, relation: &Condition, offer: Option<CellId>) -> bool {
        if let Some(offer) = offer {
            self.numbers[target] = self.offered(offer);
            return self.holds(relation);
        }
        let readings = self.readings.take();
        let is_found = (0..self.sample_counts[target]).any(|sample| {
            self.numbers[target] = sample;
            self.holds(relation)
        });
        self.readings = readings;
        is_found && self.holds(relation)
    }

    fn holds(&mut self, condition: &Condition) -> bool {
        self.diagrams.contains(condition.diagram, |operand| {
            let own = condition.cells.iter().find(|(own, _)| *own == operand);
            let sample = own.map_or(0, |&(_, cell)| self.numbers[cell]);
            if let Some(readings) = &mut self.readings {
                readings.push((operand, sample));
            }
            sample
        })
    }
}
