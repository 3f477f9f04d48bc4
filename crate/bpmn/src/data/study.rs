//! Runs the stages from the conditions to the guidance and the defects.

use super::Data;
use super::analysis::{Analysis, Graph, Liveness, Races, Ranges, Tracing, usual_classes};
use super::conditions::Conditions;
use super::defects::{Defect, Inspector, unset_variables};
use super::guidance::Guidance;
use super::program::{Moment, Operation, Precision, Program, Scopes};
use crate::structure::{Concurrency, TokenPaths};
use crate::{Model, NodeId, ProcessId};
use faultline_expression::classes::{Sets, TooComplex};
use rustc_hash::FxHashSet;

pub struct Study {
    pub program: Program,
    /// `Err` if the conditions depend on each other in more ways than the net can hold.
    pub guidance: Result<Guidance, TooComplex>,
    pub defects: Vec<Defect>,
}

impl Study {
    /// A table's dependence on its inputs is the first thing to be given up.
    pub fn of(model: &Model, data: &Data) -> Result<Self, TooComplex> {
        match Self::with_precision(model, data, Precision::Relations) {
            Ok(study) if study.guidance.is_ok() => Ok(study),
            _ => Self::with_precision(model, data, Precision::Values),
        }
    }

    fn with_precision(
        model: &Model,
        data: &Data,
        precision: Precision,
    ) -> Result<Self, TooComplex> {
        let mut program = Program::of(model, data, &data.resources, precision)?;
        let paths = TokenPaths::of(model);
        let analysis = Analysis::of(model, &data.conditions, &paths, &mut program)?;
        let mut sets = program.space.sets.clone();
        let possible = Ranges::of(&program, &mut sets, &analysis, Tracing::Possible)?;
        program.usual = usual_classes(&program, &mut sets, &analysis, &possible)?;
        let (mut defects, stalls) =
            inspect(&program, &mut sets, &data.conditions, &analysis, &possible)?;
        defects.extend(unset_variables(model, &program, &analysis));
        for (node, cases) in stalls {
            program
                .operations
                .insert((node, Moment::Gap), vec![Operation::Assume(cases)]);
        }
        let guidance = Guidance::of(model, &program, &mut sets, &analysis);
        sets.forget_results();
        program.space.sets = sets;
        Ok(Self {
            program,
            guidance,
            defects,
        })
    }
}

type Inspection = (
    Vec<Defect>,
    Vec<(NodeId, faultline_expression::classes::Cases)>,
);

fn inspect(
    program: &Program,
    sets: &mut Sets,
    conditions: &Conditions,
    analysis: &Analysis<'_>,
    possible: &Ranges,
) -> Result<Inspection, TooComplex> {
    let assigned = [
        Ranges::of(program, sets, analysis, Tracing::Assigned)?,
        Ranges::of(program, sets, analysis, Tracing::AssignedUnlessChanged)?,
    ];
    let mut inspector = Inspector {
        program,
        sets,
        conditions,
        analysis,
        possible,
        assigned,
        defects: Vec::new(),
    };
    let stalls = inspector.inspect()?;
    Ok((inspector.defects, stalls))
}

impl<'a> Analysis<'a> {
    pub(super) fn of(
        model: &'a Model,
        conditions: &Conditions,
        paths: &TokenPaths<'_>,
        program: &mut Program,
    ) -> Result<Self, TooComplex> {
        let homes = program
            .homes
            .iter()
            .filter_map(|&home| Scopes { model }.process_of(home));
        let nodes = program.operations.keys().map(|&(node, _)| node);
        let involved = nodes.map(|node| model.nodes[node].process);
        let mut processes: Vec<ProcessId> = homes.chain(involved).collect();
        processes.sort_unstable();
        processes.dedup();

        let mut exclusive = FxHashSet::default();
        for (&node, choice) in program
            .choices
            .iter()
            .filter(|(_, choice)| !choice.is_exclusive)
        {
            let others = model.nodes[node].outgoing.len() - choice.branches.len();
            if others == usize::from(model.nodes[node].default.is_some())
                && choice.takes_at_most_one(&mut program.space)?
            {
                exclusive.insert(node);
            }
        }
        let concurrency =
            Concurrency::of(model, paths, &processes, &|node| exclusive.contains(&node));
        let races = Races::of(model, concurrency, program);
        let graph = Graph::of(model, program, conditions, paths, &processes);
        let liveness = Liveness::of(program, &graph, &races);
        Ok(Self {
            graph,
            races,
            liveness,
        })
    }
}
