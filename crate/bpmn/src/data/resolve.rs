//! Checks declarations against a model, reads its conditions, and makes [`Data`] of them.

use super::conditions::{Conditions, Guides, Reading};
use super::defects::{Defect, Site, cited};
use super::study::Study;
use super::{Data, Declarations, DeclaredVariable, Resources, Variable};
use crate::{Flow, Model, NodeId, Problem, VariableId, Write};
use faultline_base::text::listed;
use faultline_base::{Error, Result};
use faultline_expression::classes::{OperandKind, TooComplex};
use std::rc::Rc;

const MAX_VARIABLES: usize = 200;

/// The net has a transition for each combination of values that one node can set.
const MAX_OUTCOMES: usize = 1024;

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
    /// The data of a diagram with this XML, which has no files beside it.
    pub fn declared(text: &str, model: &Model) -> Result<Data> {
        Data::resolve(
            Declarations::read(text)?,
            model,
            Rc::default(),
            Guides::AllExpressions,
        )
    }

    /// For a diagram that has no variables and no expressions. A program that reads no others links
    /// none of their languages.
    pub fn of_sketch(declarations: Declarations, model: &Model) -> Option<Data> {
        let declares_nothing = declarations.variables.is_empty()
            && declarations.conditions.is_empty()
            && declarations.unchanged.is_empty();
        Some(Data {
            conditions: Conditions::of_sketch(model).filter(|_| declares_nothing)?,
            declarations,
            ..Data::default()
        })
    }

    /// The same declarations and files for a model that has been changed.
    pub fn for_model(&self, model: &Model) -> Result<Data> {
        self.with_declarations(self.declarations.clone(), model)
    }

    pub fn with_declarations(&self, declarations: Declarations, model: &Model) -> Result<Data> {
        Data::resolve(
            declarations,
            model,
            self.resources.clone(),
            self.conditions.guides,
        )
    }

    pub fn resolve(
        declarations: Declarations,
        model: &Model,
        resources: Rc<Resources>,
        guides: Guides,
    ) -> Result<Data> {
        if declarations.variables.len() > MAX_VARIABLES {
            return Err(Error::new(format!(
                "A diagram can have at most {MAX_VARIABLES} variables."
            )));
        }
        let mut data = Data {
            resources,
            ..Data::default()
        };
        for declared in &declarations.variables {
            data.declare(declared, model)?;
        }
        data.conditions = Conditions::read(model, &declarations, &data.variables, guides);
        data.declarations = declarations;
        data.report_unread(model);
        if data.conditions.has_expressions() {
            data.study(model);
        }
        if !data.variables.is_empty() {
            let mut guidance = std::mem::take(&mut data.guidance);
            guidance.add_calls(model, &data);
            data.guidance = guidance;
        }
        Ok(data)
    }

    fn study(&mut self, model: &Model) {
        let guidance = Study::of(model, self).and_then(|study| {
            self.defects.extend(study.defects);
            self.program = Some(Rc::new(study.program));
            study.guidance
        });
        match guidance {
            Ok(guidance) => self.guidance = guidance,
            Err(TooComplex) => {
                let first = model
                    .flows
                    .indices()
                    .find(|&flow| self.is_read(model, flow));
                let element = first.map(|flow| model.nodes[model.flows[flow].source].id.clone());
                let message = "The conditions depend on each other in more ways than Faultline follows. \
                               Declaring their variables under Data lifts that limit.";
                self.unsupported.push(Problem::new(
                    element.unwrap_or_default(),
                    message.to_owned(),
                ));
            }
        }
        let Some(program) = self.program.clone() else {
            return;
        };
        let named = |kinds: &[OperandKind]| {
            let operands = program.space.operands().filter(|(id, operand)| {
                kinds.contains(&operand.kind) && !program.shadows.contains(id)
            });
            let names: indexmap::IndexSet<&str> =
                operands.map(|(_, operand)| operand.name.as_str()).collect();
            listed(names.into_iter().map(cited), "and")
        };
        let sentences = [
            (
                "These keep their values until a step runs code, takes input or receives a message, and are null only if a condition or the file calls for that",
                named(&[OperandKind::Path, OperandKind::Count]),
            ),
            (
                "These may have any value, the same wherever their text is, until such a step",
                named(&[
                    OperandKind::Order,
                    OperandKind::Derived,
                    OperandKind::Foreign,
                ]),
            ),
        ];
        let said = sentences.into_iter().filter(|(_, names)| !names.is_empty());
        self.assumptions
            .extend(said.map(|(sentence, names)| format!("{sentence}: {names}.")));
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

    /// Says which conditions and declarations have no effect, and why.
    fn report_unread(&mut self, model: &Model) {
        let mut assumptions = Vec::new();
        for (site, reading) in self.conditions.all() {
            match (reading, site) {
                (Reading::Invalid(invalidity), _) => self.defects.push(Defect::Invalid {
                    site,
                    invalidity: invalidity.clone(),
                }),
                (Reading::Cleared, Site::Flow(flow)) => {
                    let own = model.flows[flow]
                        .condition
                        .as_deref()
                        .filter(|own| !own.is_empty());
                    assumptions.extend(own.map(|own| {
                        format!(
                            "The condition {} is cleared under Data, so it is a free choice.",
                            cited(own)
                        )
                    }));
                }
                (Reading::Unreadable(error), _) => assumptions.push(format!(
                    "The condition {} could not be read, so it is a free choice. {}",
                    cited(site.text(model, self)),
                    error.message
                )),
                _ => {}
            }
            if let Site::Node(node) = site
                && model.nodes[node].gateway().is_some()
                && reading.expression().is_none()
                && !site.text(model, self).contains("activationCount")
            {
                let subject = format!(
                    "the activation condition {} of {}",
                    cited(site.text(model, self)),
                    model.phrase(node)
                );
                self.unsupported.push(Problem::of(
                    crate::Flaw::Unsupported,
                    &model.nodes[node].id,
                    &subject,
                ));
            }
        }
        for lost in self
            .declarations
            .conditions
            .iter()
            .filter(|condition| model.flows.iter().all(|flow| flow.id != condition.flow))
        {
            assumptions.push(format!(
                "The condition `{}` is left out: its flow is not in the diagram.",
                lost.text
            ));
        }
        for same in self
            .declarations
            .unchanged
            .chunk_by(|one, next| one.variable == next.variable)
        {
            let nodes = same
                .iter()
                .filter_map(|unchanged| model.nodes.position(|node| node.id == unchanged.by));
            let nodes = listed(nodes.map(|node| model.phrase(node)), "or");
            if !nodes.is_empty() {
                assumptions.push(format!(
                    "{} is declared not to change at {nodes}.",
                    cited(&same[0].variable)
                ));
            }
        }
        self.assumptions.extend(assumptions);
    }
}
