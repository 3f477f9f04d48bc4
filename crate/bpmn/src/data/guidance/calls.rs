//! How declared variables go into a called process and come back.
//!
//! A call that says nothing of variables passes all of them both ways.

use super::Guidance;
use crate::data::Data;
use crate::data::effects::{Origin, setting};
use crate::{Mapping, Model, NodeId, Passage, ProcessId};
use faultline_base::graph::reachable;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// Each variable goes by its position.
#[derive(Clone, Debug, Default)]
pub struct Call {
    /// What each variable of the called instance begins with.
    pub inward: Vec<(usize, Argument)>,
    /// What the caller's variables get at the end. Those that are not listed stay.
    pub outward: Vec<(usize, Argument)>,
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// The value of this variable of the other instance. Each pair is one of its values, and what that
    /// becomes.
    Copy(usize, Vec<(u32, u32)>),
    AnyOf(Vec<u32>),
}

impl Guidance {
    pub(in crate::data) fn add_calls(&mut self, model: &Model, data: &Data) {
        let mut callees: FxHashMap<ProcessId, Vec<ProcessId>> = FxHashMap::default();
        for node in &model.nodes {
            callees
                .entry(node.process)
                .or_default()
                .extend(node.callee());
        }
        let called: FxHashSet<ProcessId> = callees.values().flatten().copied().collect();
        let (used, set) = usage(model, data);
        let with_callees =
            |own: &FxHashMap<ProcessId, BTreeSet<usize>>, process: ProcessId| -> BTreeSet<usize> {
                let all = reachable([process], |caller| {
                    callees.get(&caller).into_iter().flatten().copied()
                });
                all.iter()
                    .filter_map(|process| own.get(process))
                    .flatten()
                    .copied()
                    .collect()
            };
        for &process in &called {
            self.own_variables
                .insert(process, with_callees(&used, process).into_iter().collect());
        }
        let is_used_on_top = |variable: &usize| {
            used.iter()
                .any(|(process, own)| !called.contains(process) && own.contains(variable))
        };
        self.mirrored = (0..data.variables.len())
            .filter(|variable| !is_used_on_top(variable))
            .collect();

        for (id, node) in model.nodes.iter_enumerated() {
            let Some(callee) = node.callee() else {
                continue;
            };
            let passing = model
                .executions
                .get(&node.id)
                .and_then(|execution| execution.passing.as_ref());
            let unsaid = Passage {
                takes_all: model.processes[node.process].engine.is_none(),
                mappings: Vec::new(),
            };
            let (inward, outward) = passing.map_or((&unsaid, &unsaid), |passing| {
                (&passing.inward, &passing.outward)
            });
            let mut call = Call::default();
            for &variable in &self.own_variables[&callee] {
                let first = || Argument::AnyOf(data.variables[variable].first.clone());
                call.inward.push((
                    variable,
                    argument(data, inward, variable).unwrap_or_else(first),
                ));
            }
            let set_inside = with_callees(&set, callee);
            for variable in 0..data.variables.len() {
                let returned = argument(data, outward, variable);
                let is_new = |argument: &Argument| !matches!(argument, Argument::Copy(source, _) if *source == variable && !set_inside.contains(source));
                call.outward
                    .extend(returned.filter(is_new).map(|argument| (variable, argument)));
            }
            self.calls.insert(id, call);
        }
    }
}

type ByProcess = FxHashMap<ProcessId, BTreeSet<usize>>;

/// The variables that each process reads or sets, and those that it sets.
fn usage(model: &Model, data: &Data) -> (ByProcess, ByProcess) {
    let process_of = |node: NodeId| model.nodes[node].process;
    let mut set = ByProcess::default();
    for (&node, writes) in &data.inscriptions.writes {
        set.entry(process_of(node))
            .or_default()
            .extend(writes.iter().filter_map(|write| write.variable.position()));
    }
    let mut used = set.clone();
    for (site, reading) in data.conditions.all() {
        let names = reading
            .expression()
            .map(|(expression, _)| expression.variables())
            .unwrap_or_default();
        used.entry(process_of(site.node(model)))
            .or_default()
            .extend(names.into_iter().filter_map(|name| data.variable(name)));
    }
    (used, set)
}

/// What a passage gives the variable, if anything.
fn argument(data: &Data, passage: &Passage, variable: usize) -> Option<Argument> {
    let target = &data.variables[variable];
    let position = |value| {
        (0..)
            .zip(&target.typed)
            .find(|(_, own)| *own == value)
            .map(|(position, _)| position)
    };
    let copy = |source: usize| {
        let values = (0..).zip(&data.variables[source].typed);
        let pairs: Option<Vec<(u32, u32)>> = values
            .map(|(from, value)| Some((from, position(value)?)))
            .collect();
        pairs.map(|pairs| Argument::Copy(source, pairs))
    };
    let is_target = |mapping: &&Mapping| mapping.target == target.name;
    let Some(mapping) = passage.mappings.iter().rfind(is_target) else {
        return copy(variable).filter(|_| passage.takes_all);
    };
    let origin = setting(mapping).origin;
    let stated = match &origin {
        Origin::Copy(source) => data.variable(source).and_then(copy),
        Origin::Rows(rows) => {
            let values: Option<BTreeSet<u32>> = rows
                .iter()
                .map(|row| position(row.values[0].as_ref()?))
                .collect();
            values.map(|values| Argument::AnyOf(values.into_iter().collect()))
        }
        Origin::Unknown | Origin::Computed(..) => None,
    };
    Some(stated.unwrap_or_else(|| Argument::AnyOf((0..target.typed.len() as u32).collect())))
}
