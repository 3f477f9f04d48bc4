//! The variables of a plan. One that each instance of a block has is an array, and `i` numbers the
//! instance.

use super::{Script, negated, statement, within};
use crate::c_like::CONNECTIVES;
use faultline_bpel::plan::{AuxVariable, TagId};
use faultline_bpmn::{Predicate, Update, VariableId};
use index_vec::IndexSlice;
use indexmap::IndexMap;

#[derive(Clone)]
pub struct Variable {
    name: String,
    /// One for each instance of its home, in all instances of the blocks around that.
    cells: u32,
}

/// A block with instances.
struct Home {
    block: TagId,
    /// In all instances of the blocks around it.
    instances: u32,
    variables: Vec<Variable>,
}

pub struct Variables<'a> {
    variables: &'a IndexSlice<VariableId, [AuxVariable]>,
    declared: IndexMap<VariableId, Variable>,
    /// The blocks with instances around the step that is being written, outermost first.
    homes: Vec<Home>,
    pub are_used: bool,
}

impl<'a> Variables<'a> {
    pub fn new(variables: &'a IndexSlice<VariableId, [AuxVariable]>) -> Self {
        Self {
            variables,
            declared: IndexMap::new(),
            homes: Vec::new(),
            are_used: false,
        }
    }

    /// How many instances of the present block there can be in all.
    fn instances(&self) -> u32 {
        self.homes.last().map_or(1, |home| home.instances)
    }

    pub fn enter(&mut self, block: TagId, copies: u32) {
        self.homes.push(Home {
            block,
            instances: self.instances() * copies,
            variables: Vec::new(),
        });
    }

    pub fn leave(&mut self) {
        self.homes.pop();
    }

    /// The statements that make the present instance a new one.
    pub fn first_values(&self) -> Vec<String> {
        self.homes
            .last()
            .into_iter()
            .flat_map(|home| &home.variables)
            .flat_map(|variable| self.reset(variable))
            .collect()
    }

    /// The parameters of a process in the present block.
    pub fn parameters(&self) -> &'static str {
        if self.instances() > 1 { "(i)" } else { "()" }
    }

    /// The number of one of the `copies` that the present instance has.
    fn index(&self, copy: u32, copies: u32) -> String {
        match (self.instances(), copies) {
            (1, _) => copy.to_string(),
            (_, 1) => "i".to_owned(),
            _ => format!("{copies} * i + {copy}"),
        }
    }

    pub fn arguments(&self, copy: u32, copies: u32) -> String {
        if self.instances() * copies > 1 {
            format!("({})", self.index(copy, copies))
        } else {
            "()".to_owned()
        }
    }

    /// A variable of the present instance.
    pub fn declare(&mut self, script: &mut Script, name: &str) -> Variable {
        self.declare_in(script, name, self.homes.len().checked_sub(1))
    }

    fn declare_in(&mut self, script: &mut Script, name: &str, home: Option<usize>) -> Variable {
        let variable = Variable {
            name: script.names.fresh(name),
            cells: home.map_or(1, |home| self.homes[home].instances),
        };
        script.declarations.push(match variable.cells {
            1 => format!("var {} = 0;", variable.name),
            cells => format!("var {}[{cells}];", variable.name),
        });
        if let Some(home) = home {
            self.homes[home].variables.push(variable.clone());
        }
        self.are_used = true;
        variable
    }

    /// The one cell that the present instance sees, or those of all instances inside it.
    pub fn cells(&self, Variable { name, cells }: &Variable) -> Vec<String> {
        match self.instances() {
            _ if *cells == 1 => vec![name.clone()],
            instances if *cells < instances => vec![format!("{name}[i / {}]", instances / cells)],
            instances => (0..cells / instances)
                .map(|copy| format!("{name}[{}]", self.index(copy, cells / instances)))
                .collect(),
        }
    }

    pub fn reset(&self, variable: &Variable) -> Vec<String> {
        self.cells(variable)
            .into_iter()
            .map(|cell| format!("{cell} = 0;"))
            .collect()
    }

    /// `None` outside the variable's home.
    fn cell_of(&mut self, script: &mut Script, id: VariableId) -> Option<String> {
        let AuxVariable { name, home } = &self.variables[id];
        let home = match *home {
            Some(block) => Some(self.homes.iter().position(|home| home.block == block)?),
            None => None,
        };
        if !self.declared.contains_key(&id) {
            let variable = self.declare_in(script, name, home);
            self.declared.insert(id, variable);
        }
        self.cells(&self.declared[&id]).pop()
    }

    pub fn statements(&mut self, script: &mut Script, updates: &[Update]) -> Vec<String> {
        updates
            .iter()
            .filter_map(|update| statement(&self.cell_of(script, update.variable)?, update.op))
            .collect()
    }

    pub fn condition(&mut self, script: &mut Script, guard: &Predicate) -> String {
        let mut all = |parts: &[Predicate]| {
            parts
                .iter()
                .map(|part| self.condition(script, part))
                .collect()
        };
        match guard {
            Predicate::All(parts) => CONNECTIVES.all(all(parts)),
            Predicate::Any(parts) => CONNECTIVES.any(all(parts)),
            Predicate::Not(inner) => negated(&self.condition(script, inner)),
            &Predicate::Within(variable, low, high) => self
                .cell_of(script, variable)
                .map_or((low == 0).to_string(), |cell| within(&cell, low, high)),
        }
    }
}
