//! Which processes start by themselves, and which only by a call.

use super::messages::Messages;
use crate::{Model, NodeId, ProcessId};
use faultline_base::graph::reachable;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Roots {
    /// The processes that start by themselves, in the order of their first nodes.
    pub processes: Vec<ProcessId>,
    /// Those that a message flow starts, and that are called as well.
    pub also_called: FxHashSet<ProcessId>,
}

impl Roots {
    /// A called process starts by itself only if a message flow starts it, or if no process that
    /// runs leads to it.
    pub fn of(model: &Model, messages: &Messages) -> Self {
        let mut callees: FxHashMap<ProcessId, Vec<ProcessId>> = FxHashMap::default();
        for node in &model.nodes {
            if let Some(callee) = node.callee() {
                callees.entry(node.process).or_default().push(callee);
            }
        }
        let called: FxHashSet<ProcessId> = callees.values().flatten().copied().collect();
        let callees_of = |process: ProcessId| callees.get(&process).into_iter().flatten().copied();
        let starts_by_message = |&node: &NodeId| {
            model.nodes[node].starts_instance() && !messages.incoming(node).is_empty()
        };
        let first_node = |process: &ProcessId| model.processes[*process].children.first().copied();

        let mut all: Vec<ProcessId> = model.processes.indices().collect();
        all.sort_by_key(first_node);
        let (mut processes, only_called): (Vec<_>, Vec<_>) = all.into_iter().partition(|id| {
            !called.contains(id) || model.processes[*id].children.iter().any(starts_by_message)
        });
        let also_called = processes
            .iter()
            .copied()
            .filter(|id| called.contains(id))
            .collect();
        let mut running = reachable(processes.iter().copied(), callees_of);
        for process in only_called {
            if !running.contains(&process) {
                processes.push(process);
                let idle_callees = |caller| callees_of(caller).filter(|id| !running.contains(id));
                let started = reachable([process], idle_callees);
                running.extend(started);
            }
        }
        processes.sort_by_key(first_node);
        Self {
            processes,
            also_called,
        }
    }
}
