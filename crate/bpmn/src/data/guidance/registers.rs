//! Groups the operands into registers, and cuts the cases of each into cells.

use super::facts::{Deed, Step};
use super::likeness::Likeness;
use crate::data::analysis::Analysis;
use crate::data::program::Program;
use faultline_base::graph::reachable;
use faultline_expression::classes::{Cases, OperandId, Sets, TooComplex};
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A step may have an effect on each.
const MAX_CELLS: usize = 1024;

pub struct Registers {
    pub all: Vec<Cells>,
    /// For each operand that has one.
    numbers: FxHashMap<OperandId, usize>,
    pub passed: Likeness,
}

pub struct Cells {
    /// Ascending.
    pub operands: Vec<OperandId>,
    pub cells: Vec<Cases>,
    /// For each cell, the class of each operand in one of its cases.
    examples: Vec<Vec<usize>>,
}

impl Step {
    pub fn factors(&self) -> impl Iterator<Item = Cases> + '_ {
        let facts = match &self.deed {
            Deed::Assume(facts) | Deed::Assign { facts, .. } => &facts[..],
            Deed::Change(_) | Deed::Pass { .. } => &[],
        };
        facts.iter().flat_map(|facts| facts.factors.iter().copied())
    }

    pub fn changes(&self) -> &[OperandId] {
        match &self.deed {
            Deed::Change(operands)
            | Deed::Assign {
                targets: operands, ..
            } => operands,
            Deed::Assume(_) | Deed::Pass { .. } => &[],
        }
    }
}

impl Registers {
    pub fn of(
        program: &Program,
        sets: &mut Sets,
        analysis: &Analysis<'_>,
        steps: &[Step],
    ) -> Result<Self, TooComplex> {
        let usual = &program.usual;
        let mut cuts: IndexSet<Cases, FxBuildHasher> =
            steps.iter().flat_map(Step::factors).collect();
        let passed = Likeness::of(program, sets, &cuts, steps)?;
        cuts.extend(passed.cuts(sets));
        let mut neighbors: Vec<Vec<OperandId>> = vec![Vec::new(); usual.len()];
        let mut own_cuts: Vec<Vec<Cases>> = vec![Vec::new(); usual.len()];
        for &cut in &cuts {
            let operands = sets.operands(cut);
            let Some(&first) = operands.first() else {
                continue;
            };
            own_cuts[first.0].push(cut);
            for operand in operands {
                neighbors[operand.0].push(first);
                neighbors[first.0].push(operand);
            }
        }
        let mut registers = Self {
            all: Vec::new(),
            numbers: FxHashMap::default(),
            passed,
        };
        let mut groups = Vec::new();
        for operand in (0..usual.len())
            .map(OperandId)
            .filter(|operand| !neighbors[operand.0].is_empty())
        {
            if !registers.numbers.contains_key(&operand) && analysis.liveness.is_followed(operand) {
                let mut group = Vec::from_iter(reachable([operand], |other| {
                    neighbors[other.0].iter().copied()
                }));
                group.sort_unstable();
                registers
                    .numbers
                    .extend(group.iter().map(|&member| (member, groups.len())));
                groups.push(group);
            }
        }
        let mut changed: Vec<IndexSet<Vec<OperandId>, FxBuildHasher>> =
            vec![IndexSet::default(); groups.len()];
        for step in steps {
            for (register, operands) in registers.split(step.changes()) {
                if operands.len() < groups[register].len() {
                    changed[register].insert(operands);
                }
            }
        }
        for (operands, changed) in groups.into_iter().zip(changed) {
            sets.renew_allowance();
            let mut universe = Cases::ALL;
            for operand in operands.iter().rev() {
                universe = sets.intersection(usual[operand.0], universe)?;
            }
            let cuts = operands
                .iter()
                .flat_map(|operand| &own_cuts[operand.0])
                .copied()
                .collect();
            let cells = partition(sets, universe, cuts, &changed)?;
            let examples = cells
                .iter()
                .map(|&cell| example(sets, cell, &operands))
                .collect();
            registers.all.push(Cells {
                operands,
                cells,
                examples,
            });
        }
        Ok(registers)
    }

    pub fn number_of(&self, operand: OperandId) -> Option<usize> {
        self.numbers.get(&operand).copied()
    }

    /// The operands by their registers. Those without one are left out.
    pub fn split(&self, operands: &[OperandId]) -> Vec<(usize, Vec<OperandId>)> {
        let mut numbered = Vec::from_iter(
            operands
                .iter()
                .filter_map(|&operand| Some((self.number_of(operand)?, operand))),
        );
        numbered.sort_unstable();
        let groups = numbered.chunk_by(|one, next| one.0 == next.0);
        groups
            .map(|group| {
                (
                    group[0].0,
                    group.iter().map(|&(_, operand)| operand).collect(),
                )
            })
            .collect()
    }
}

impl Cells {
    /// The cells that lie in a set which cuts none.
    pub fn within(&self, sets: &Sets, cases: Cases) -> FixedBitSet {
        let mut cells = FixedBitSet::with_capacity(self.cells.len());
        for (cell, example) in self.examples.iter().enumerate() {
            let class_of = |operand: OperandId| {
                example[self.operands.partition_point(|&other| other < operand)]
            };
            cells.set(cell, sets.contains(cases, &class_of));
        }
        cells
    }

    /// For each cell, a class that the operand has in it.
    pub fn classes_of(&self, operand: OperandId) -> impl Iterator<Item = usize> + '_ {
        let position = self.operands.partition_point(|&other| other < operand);
        self.examples.iter().map(move |example| example[position])
    }
}

/// The coarsest partition of the universe in which each cut is a union of cells, and so is each cell
/// once any of the lists of operands has changed.
fn partition(
    sets: &mut Sets,
    universe: Cases,
    mut cuts: IndexSet<Cases, FxBuildHasher>,
    changed: &IndexSet<Vec<OperandId>, FxBuildHasher>,
) -> Result<Vec<Cases>, TooComplex> {
    let mut cells = vec![universe];
    let mut done = 0;
    while done < cuts.len() {
        for &cut in &cuts[done..] {
            for index in 0..cells.len() {
                let inside = sets.intersection(cells[index], cut)?;
                if !inside.is_empty() && inside != cells[index] {
                    cells.push(sets.difference(cells[index], cut)?);
                    cells[index] = inside;
                }
            }
            if cells.len() > MAX_CELLS {
                return Err(TooComplex);
            }
        }
        done = cuts.len();
        for operands in changed {
            for &cell in &cells {
                cuts.insert(sets.forget(cell, &|operand| operands.contains(&operand))?);
            }
        }
    }
    Ok(cells)
}

fn example(sets: &Sets, mut cases: Cases, operands: &[OperandId]) -> Vec<usize> {
    let mut classes = vec![0; operands.len()];
    while let Some((operand, branches)) = sets.branches(cases) {
        let Some((range, rest)) = branches.into_iter().find(|(_, rest)| !rest.is_empty()) else {
            break;
        };
        classes[operands.partition_point(|&other| other < operand)] = range.start;
        cases = rest;
    }
    classes
}
