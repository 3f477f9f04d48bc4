//! Checks declarations against a model, and makes [`Data`] of them.

use super::condition::{Condition, number};
use super::values::list;
use super::{Data, Declarations, DeclaredVariable, Strangers, Variable};
use crate::{Flow, FlowId, Gateway, Model, NodeId, VariableId, Write};
use faultline_base::text::listed;
use faultline_base::{Error, Result};

const MAX_VARIABLES: usize = 200;

/// The net has a transition for each combination of values that one node can set.
const MAX_OUTCOMES: usize = 1024;

impl Variable {
    /// Whether a condition can mention it.
    pub(super) fn is_usable_name(name: &str) -> bool {
        let mut is_usable = false;
        if let Ok(condition) = Condition::parse(name) {
            condition
                .comparisons(&mut |left, _, _| is_usable = left[0].is_name && left[0].text == name);
        }
        is_usable
    }

    fn declared(declared: &DeclaredVariable) -> Result<Self> {
        let name = declared
            .name
            .split_whitespace()
            .collect::<Vec<&str>>()
            .join(" ");
        if !Self::is_usable_name(&name) {
            return Err(Error::new(format!(
                "\"{name}\" cannot name a variable. Use letters, digits, dots and spaces, and no word such as \"and\" or \"not\"."
            )));
        }
        let is_boolean = declared.values.trim().eq_ignore_ascii_case("boolean");
        let values = list(
            if is_boolean {
                "false, true"
            } else {
                &declared.values
            },
            &name,
        )?;
        if values.is_empty() {
            return Err(Error::new(format!(
                "The variable \"{name}\" needs at least one value."
            )));
        }
        let variable = Self {
            name,
            values,
            first: Vec::new(),
        };
        Ok(Self {
            first: variable.indices(&declared.first)?,
            ..variable
        })
    }

    /// An empty list stands for all values.
    fn indices(&self, text: &str) -> Result<Vec<u32>> {
        let wanted = list(text, &self.name)?;
        if let Some(stranger) = wanted.iter().find(|value| !self.values.contains(value)) {
            return Err(Error::new(format!(
                "\"{stranger}\" is no value of \"{}\". Its values are {}.",
                self.name,
                self.describe_values()
            )));
        }
        Ok((0..)
            .zip(&self.values)
            .filter(|(_, value)| wanted.is_empty() || wanted.contains(value))
            .map(|(at, _)| at)
            .collect())
    }

    pub(super) fn describe_values(&self) -> String {
        match &self.values[..] {
            [first, .., last] if self.values.len() > 12 && number(first).is_some() => {
                format!("{first} to {last}")
            }
            values => values.join(", "),
        }
    }
}

/// Whether a condition on this flow has a say in where tokens go.
pub(super) fn is_conditional(model: &Model, id: FlowId) -> bool {
    let source = &model.nodes[model.flows[id].source];
    source.default != Some(id)
        && !matches!(
            source.gateway(),
            Some(Gateway::Parallel | Gateway::EventBased { .. })
        )
}

impl Declarations {
    /// The condition that guides a flow: the declared one, else the diagram's own.
    pub(super) fn condition<'a>(&'a self, flow: &'a Flow) -> Option<&'a str> {
        let declared = self
            .conditions
            .iter()
            .find(|condition| condition.flow == flow.id)
            .map(|condition| &condition.text);
        declared
            .or(flow.condition.as_ref())
            .map(|text| text.trim())
            .filter(|text| !text.is_empty())
    }
}

impl Data {
    /// The data that the XML of a diagram declares.
    pub fn declared(text: &str, model: &Model) -> Result<Data> {
        Data::resolve(Declarations::read(text)?, model)
    }

    pub fn resolve(declarations: Declarations, model: &Model) -> Result<Data> {
        if declarations.variables.len() > MAX_VARIABLES {
            return Err(Error::new(format!(
                "A diagram can have at most {MAX_VARIABLES} variables."
            )));
        }
        let mut data = Data::default();
        for declared in &declarations.variables {
            data.declare(declared, model)?;
        }
        if !data.variables.is_empty() {
            data.read_conditions(&declarations, model);
        }
        Ok(Data {
            declarations,
            ..data
        })
    }

    fn declare(&mut self, declared: &DeclaredVariable, model: &Model) -> Result<()> {
        let id = VariableId::declared(self.variables.len());
        let variable = Variable::declared(declared)?;
        let name = &variable.name;
        if self.variable(name).is_some() {
            return Err(Error::new(format!(
                "The variable \"{name}\" is declared twice."
            )));
        }
        if let Some(ambiguity) = declared.ambiguity() {
            let values = variable.values.iter().map(|value| format!("\"{value}\""));
            self.assumptions.push(format!(
                "\"{name}\" is taken to be {}. {ambiguity}",
                listed(values, "or")
            ));
        }
        for assignment in &declared.sets {
            let (by, mut values) = (&assignment.by, variable.indices(&assignment.to)?);
            let nodes = || model.nodes.iter_enumerated();
            let mut setters: Vec<NodeId> = nodes()
                .filter(|(_, node)| node.id == *by)
                .map(|(id, _)| id)
                .collect();
            if setters.is_empty() {
                setters.extend(
                    nodes()
                        .filter(|(_, node)| node.name == *by)
                        .map(|(id, _)| id),
                );
            }
            if setters.is_empty() {
                self.assumptions.push(format!(
                    "\"{name}\" is not set by \"{by}\", which is not in the diagram."
                ));
            }
            for node in setters {
                let writes = self.inscriptions.writes.entry(node).or_default();
                if let Some(earlier) = writes.pop_if(|write| write.variable == id) {
                    values.extend(earlier.values);
                    values.sort();
                    values.dedup();
                }
                writes.push(Write {
                    variable: id,
                    values: values.clone(),
                });
                let outcomes: usize = writes.iter().map(|write| write.values.len()).product();
                if outcomes > MAX_OUTCOMES {
                    let node = &model.nodes[node];
                    let who = if node.name.is_empty() {
                        &node.id
                    } else {
                        &node.name
                    };
                    return Err(Error::new(format!(
                        "\"{who}\" could set its variables in more than {MAX_OUTCOMES} ways. Give them fewer values."
                    )));
                }
            }
        }
        self.variables.push(variable);
        Ok(())
    }

    fn read_conditions(&mut self, declarations: &Declarations, model: &Model) {
        for (id, flow) in model
            .flows
            .iter_enumerated()
            .filter(|&(id, _)| is_conditional(model, id))
        {
            let Some(text) = declarations.condition(flow) else {
                if let Some(own) = flow
                    .condition
                    .as_deref()
                    .map(str::trim)
                    .filter(|own| !own.is_empty())
                {
                    self.assumptions.push(format!(
                        "The condition `{own}` is cleared under Data, so it is a free choice."
                    ));
                }
                continue;
            };
            match self.predicate(text, Strangers::AreUnequal) {
                Ok(predicate) => {
                    self.inscriptions.conditions.insert(id, predicate);
                }
                Err(error) => {
                    let short: String = text
                        .split_whitespace()
                        .collect::<Vec<&str>>()
                        .join(" ")
                        .chars()
                        .take(100)
                        .collect();
                    self.assumptions.push(format!(
                        "The condition `{short}` could not be read, so it is a free choice. {}",
                        error.message
                    ));
                }
            }
        }
        for lost in declarations
            .conditions
            .iter()
            .filter(|condition| model.flows.iter().all(|flow| flow.id != condition.flow))
        {
            self.assumptions.push(format!(
                "The condition `{}` is left out: its flow is not in the diagram.",
                lost.text
            ));
        }
    }
}
