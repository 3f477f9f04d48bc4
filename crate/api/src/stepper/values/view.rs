//! The variables and conditions at one point of a run, as the page shows them.

use super::{Follower, as_typed};
use crate::Document;
use faultline_bpmn::data::program::{Program, Scopes};
use faultline_bpmn::data::{Data, Witness};
use faultline_bpmn::{NodeId, ProcessId, VariableScope};
use faultline_executor::Cursor;
use faultline_expression::classes::{Operand, OperandId, OperandKind};
use indexmap::IndexMap;
use serde::Serialize;

/// A field proposes at most this many values.
const MAX_SUGGESTIONS: usize = 50;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ValuesView {
    pub variables: Vec<VariableView>,
    pub conditions: Vec<ConditionView>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct VariableView {
    /// A path, or any other part of a condition that the run has shown something of.
    pub name: String,
    /// The called process that has it.
    pub process: Option<String>,
    /// A value, or words such as "above 1000". It is left out where only the given value is known.
    pub known: Option<String>,
    /// The step that set it, or that took a flow which shows this.
    pub step: Option<usize>,
    pub is_set: bool,
    /// The last step since then that may have changed it.
    pub doubt: Option<usize>,
    pub is_declared: bool,
    /// Whether a value can be given for it, and some that tell the flows apart.
    pub takes_value: bool,
    pub suggestions: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ConditionView {
    /// The id of a flow, or of a node that has a condition of its own.
    pub element: String,
    pub text: String,
    /// Whether it is true now, if that is known.
    pub truth: Option<bool>,
}

impl VariableView {
    fn note(&mut self, known: String, witness: Option<Witness>, doubt: Option<usize>) {
        self.known = Some(known);
        self.step = witness.map(|witness| witness.step);
        self.is_set = witness.is_some_and(|witness| witness.has_set);
        self.doubt = doubt;
    }
}

impl Follower<'_> {
    pub fn view(&mut self, cursor: &Cursor<'_>) -> ValuesView {
        let data = &self.document.data;
        let declared = (0..data.variables.len()).map(|position| self.declared(cursor, position));
        let mut variables = Vec::from_iter(declared);
        if let Some(program) = data.program() {
            variables.extend(self.undeclared(program));
        }
        ValuesView {
            variables,
            conditions: self.conditions(cursor),
        }
    }

    /// One with several first values has none until a step has set it.
    fn declared(&self, cursor: &Cursor<'_>, position: usize) -> VariableView {
        let Document { data, net, .. } = self.document;
        let (variable, place) = (&data.variables[position], Data::place(position));
        let setter = cursor.steps.iter().rposition(|step| {
            let mut sets = net.label(step).sets.iter();
            sets.any(|&(set, _)| cursor.executor.assignment(set, 0).0 == variable.name)
        });
        let (_, value) = cursor.executor.assignment(place, cursor.state[place]);
        VariableView {
            name: variable.name.clone(),
            known: (setter.is_some() || variable.first.len() == 1).then(|| value.to_owned()),
            step: setter.map(|index| index + 1),
            is_set: true,
            is_declared: true,
            takes_value: true,
            suggestions: variable
                .typed
                .iter()
                .take(MAX_SUGGESTIONS)
                .map(as_typed)
                .collect(),
            ..VariableView::default()
        }
    }

    /// Those of the main file's processes, and of the called ones that the run has entered.
    fn undeclared(&mut self, program: &Program) -> Vec<VariableView> {
        let Document { model, data, .. } = self.document;
        let mut rows: IndexMap<(ProcessId, String), VariableView> = IndexMap::new();
        for (id, operand) in program.space.operands() {
            let home = program.homes[id.0];
            let Some(process) = (Scopes { model }).process_of(home) else {
                continue;
            };
            let is_shown = model.processes[process].file == 0 || self.frames.contains_key(&process);
            let inside = match home {
                VariableScope::Subprocess(node) => &model.nodes[node].children,
                _ => &model.processes[process].children,
            };
            let (Some(frame), Some(&node)) = (self.frame_of(process), inside.first()) else {
                continue;
            };
            if !is_shown || program.shadows.contains(&id) {
                continue;
            }
            let mut paths = match operand.kind {
                OperandKind::Foreign | OperandKind::Path => vec![operand.name.clone()],
                _ => operand.expression.paths(),
            };
            paths.retain(|path| data.variable(path).is_none());
            for path in paths {
                let row = rows.entry((process, path.clone()));
                row.or_insert_with(|| self.of_path(path, node, frame));
            }
            let shown = self.shown_by_run(frame, id, operand);
            match (rows.get_mut(&(process, operand.name.clone())), shown) {
                (Some(row), shown) => {
                    row.suggestions = suggestions(program, id);
                    if let Some(shown) = shown.filter(|_| row.known.is_none()) {
                        *row = VariableView {
                            takes_value: true,
                            suggestions: std::mem::take(&mut row.suggestions),
                            ..shown
                        };
                    }
                }
                (None, Some(shown)) => drop(rows.insert((process, operand.name.clone()), shown)),
                (None, None) => {}
            }
        }
        let has_several = rows
            .keys()
            .any(|(process, _)| Some(process) != rows.keys().next().map(|(first, _)| first));
        let named = |((process, _), row): ((ProcessId, String), VariableView)| {
            let process = &model.processes[process];
            let name = if process.name.is_empty() {
                &process.id
            } else {
                &process.name
            };
            VariableView {
                process: has_several.then(|| name.clone()),
                ..row
            }
        };
        rows.into_iter().map(named).collect()
    }

    fn of_path(&self, path: String, node: NodeId, frame: usize) -> VariableView {
        let binding = self.valuation.at(node, frame).get(&path);
        let mut row = VariableView {
            name: path,
            takes_value: true,
            ..VariableView::default()
        };
        if let Some(binding) = binding.filter(|binding| binding.setter.is_some()) {
            row.note(binding.value.to_string(), binding.setter, binding.doubt);
        }
        row
    }

    fn shown_by_run(
        &mut self,
        frame: usize,
        id: OperandId,
        operand: &Operand,
    ) -> Option<VariableView> {
        let fact = self.fact(frame, id)?;
        let sentence = match &fact.classes[..] {
            [] if fact.witness.has_set => "any value".to_owned(),
            [] => return None,
            classes => operand.describe_classes(classes),
        };
        let words = sentence.strip_prefix(&format!("{} is ", operand.name));
        let mut row = VariableView {
            name: operand.name.clone(),
            ..VariableView::default()
        };
        row.note(
            words.unwrap_or(&sentence).to_owned(),
            Some(fact.witness),
            fact.doubt,
        );
        Some(row)
    }

    fn conditions(&mut self, cursor: &Cursor<'_>) -> Vec<ConditionView> {
        let Document { model, data, .. } = self.document;
        let mut conditions = Vec::new();
        for (site, reading) in data.conditions.all() {
            let node = site.node(model);
            let process = model.nodes[node].process;
            let Some((condition, language)) = reading.expression() else {
                continue;
            };
            let is_under_way =
                model.processes[process].file == 0 || self.frames.contains_key(&process);
            let element = faultline_check::net::ElementId::new(node.index());
            conditions.push(ConditionView {
                element: site.id(model).to_owned(),
                text: Vec::from_iter(site.text(model, data).split_whitespace()).join(" "),
                truth: is_under_way
                    .then(|| self.truth_at(cursor, element, condition, language))
                    .flatten(),
            });
        }
        conditions
    }
}

/// A value of each class that runs consider.
fn suggestions(program: &Program, id: OperandId) -> Vec<String> {
    let classes = program.space.operand(id).classes.iter().enumerate();
    let usual =
        classes.filter(|&(class, _)| program.space.sets.contains(program.usual[id.0], &|_| class));
    let examples = usual
        .filter_map(|(_, class)| class.example())
        .take(MAX_SUGGESTIONS);
    examples.map(|value| as_typed(&value)).collect()
}
