//! Where a variable lives: in a subprocess that has it as its own, or else in the process.

use crate::data::effects::root;
use crate::{Mapping, Model, NodeId, ProcessId, VariableScope};
use faultline_expression::Expression;

/// The process, and the innermost subprocess in it, from which a name is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Viewpoint {
    pub process: ProcessId,
    pub inside: Option<NodeId>,
}

#[derive(Clone, Copy)]
pub struct Scopes<'a> {
    pub model: &'a Model,
}

impl<'a> Scopes<'a> {
    /// That of the node's flows and of what it sets.
    pub fn at(self, node: NodeId) -> Viewpoint {
        let node = &self.model.nodes[node];
        Viewpoint {
            process: node.process,
            inside: node.parent,
        }
    }

    /// The variables that an activity has as its own.
    pub fn locals(self, node: NodeId) -> &'a [Mapping] {
        let execution = self.model.executions.get(&self.model.nodes[node].id);
        execution.map_or(&[], |execution| &execution.locals)
    }

    /// The scopes that can be seen from there, the innermost first.
    pub fn visible(self, from: Viewpoint) -> impl Iterator<Item = VariableScope> + 'a {
        let around = from
            .inside
            .into_iter()
            .flat_map(move |inside| self.model.outward(inside));
        let with_locals = around.filter(move |&outer| self.is_scope(outer));
        with_locals
            .map(VariableScope::Subprocess)
            .chain([VariableScope::Process(from.process)])
    }

    pub fn is_scope(self, subprocess: NodeId) -> bool {
        let node = &self.model.nodes[subprocess];
        !node.children.is_empty()
            && !node.is_event_subprocess()
            && !self.locals(subprocess).is_empty()
    }

    fn holds(self, scope: VariableScope, name: &str) -> bool {
        match scope {
            VariableScope::Subprocess(node) => self
                .locals(node)
                .iter()
                .any(|local| root(&local.target) == root(name)),
            _ => true,
        }
    }

    pub fn of_name(self, from: Viewpoint, name: &str) -> VariableScope {
        let found = self.visible(from).find(|&scope| self.holds(scope, name));
        found.unwrap_or(VariableScope::Process(from.process))
    }

    /// The innermost scope of any of its variables.
    pub fn of_expression(self, from: Viewpoint, expression: &Expression) -> VariableScope {
        let holds_some = |&scope: &VariableScope| {
            matches!(scope, VariableScope::Subprocess(_))
                && expression
                    .variables()
                    .iter()
                    .any(|name| self.holds(scope, name))
        };
        self.visible(from)
            .find(holds_some)
            .unwrap_or(VariableScope::Process(from.process))
    }

    /// Whether an operand of this scope also reads a variable of one further out.
    pub fn reaches_out(self, scope: VariableScope, expression: &Expression) -> bool {
        !expression
            .variables()
            .iter()
            .all(|name| self.holds(scope, name))
    }

    pub fn process_of(self, scope: VariableScope) -> Option<ProcessId> {
        match scope {
            VariableScope::Model => None,
            VariableScope::Process(process) => Some(process),
            VariableScope::Subprocess(node) => Some(self.model.nodes[node].process),
        }
    }

    /// A classifier knows scopes by numbers, and that of the declared variables as 0.
    pub fn number(self, scope: VariableScope) -> usize {
        match scope {
            VariableScope::Model => 0,
            VariableScope::Process(process) => 1 + process.index(),
            VariableScope::Subprocess(node) => 1 + self.model.processes.len() + node.index(),
        }
    }

    pub fn numbered(self, number: usize) -> VariableScope {
        match number.checked_sub(1) {
            None => VariableScope::Model,
            Some(process) if process < self.model.processes.len() => {
                VariableScope::Process(ProcessId::new(process))
            }
            Some(later) => {
                VariableScope::Subprocess(NodeId::new(later - self.model.processes.len()))
            }
        }
    }
}
