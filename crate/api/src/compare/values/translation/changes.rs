//! Finds the operands that the two versions treat differently.

use super::super::diagrams::Diagram;
use super::super::instructions::{CellId, Instruction, Occasion, Routine};
use super::super::samples::JointId;
use super::Translation;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// As the fields of a [`Translation`].
pub struct Changes {
    pub changed: FxHashSet<JointId>,
    pub diverging: FxHashSet<JointId>,
}

/// How a step writes an operand.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    ByCode,
    AsOffered,
    CopyOf(JointId),
    /// With whether it is sure to.
    Relation(Diagram, bool),
}

/// What a version tests, and on which occasion it writes which operand in which ways.
#[derive(Default)]
struct Summary<'a> {
    tests: BTreeSet<Diagram>,
    writes: BTreeSet<(&'a Option<Occasion>, JointId, Vec<Way>)>,
}

impl Changes {
    pub fn of(translation: &Translation) -> Self {
        let routines = translation.routines.each_ref();
        let [old, new] = routines.map(|routines| Summary::of(translation, routines));
        let one_sided = old.writes.symmetric_difference(&new.writes);
        let stated = one_sided.filter(|(.., ways)| ways.iter().any(|way| *way != Way::ByCode));
        let mut changed = FxHashSet::from_iter(stated.map(|&(_, operand, _)| operand));

        let mut diverging = changed.clone();
        let mut dependencies = Vec::new();
        for (occasion, operand, ways) in old.writes.union(&new.writes) {
            for way in ways {
                match *way {
                    Way::ByCode | Way::AsOffered => {}
                    Way::CopyOf(source) => dependencies.push((source, *operand)),
                    Way::Relation(diagram, _) => {
                        let sources = translation.diagrams.operands(diagram);
                        dependencies.extend(sources.map(|source| (source, *operand)));
                        // The versions may come to a silent assignment by different ways.
                        if !matches!(occasion, Some(Occasion::Visible(_))) {
                            diverging.insert(*operand);
                        }
                    }
                }
            }
        }
        while let Some(&(_, operand)) = dependencies
            .iter()
            .find(|(source, operand)| diverging.contains(source) && !diverging.contains(operand))
        {
            diverging.insert(operand);
        }

        for &test in old.tests.symmetric_difference(&new.tests) {
            changed.extend(translation.diagrams.operands(test));
        }
        Self { changed, diverging }
    }
}

impl<'a> Summary<'a> {
    fn of(translation: &Translation, routines: &'a [Routine]) -> Self {
        let operand = |cell: CellId| translation.cells[cell].operand();
        let mut summary = Self::default();
        for routine in routines {
            let mut writes = Vec::new();
            for instruction in &routine.instructions {
                let way = match instruction {
                    Instruction::Assume(condition) => {
                        summary.tests.insert(condition.diagram);
                        continue;
                    }
                    Instruction::Branch(_, conditions) => {
                        summary.tests.insert(conditions[0].diagram);
                        continue;
                    }
                    Instruction::Set { .. } => continue,
                    Instruction::Take { may_keep: true, .. } => Way::ByCode,
                    Instruction::Take { .. } => Way::AsOffered,
                    Instruction::Copy { source, .. } => Way::CopyOf(operand(*source)),
                    Instruction::Assign {
                        relation, whether, ..
                    } => Way::Relation(relation.diagram, whether.is_none()),
                };
                writes.extend(instruction.target().map(|target| (operand(target), way)));
            }
            writes.sort_by_key(|&(operand, _)| operand);
            let mut writes = writes.into_iter().peekable();
            while let Some((operand, first)) = writes.next() {
                let mut ways = vec![first];
                while let Some((_, way)) = writes.next_if(|(next, _)| *next == operand) {
                    ways.push(way);
                }
                summary.writes.insert((&routine.occasion, operand, ways));
            }
        }
        summary
    }
}
