//! Pairs the operands of two versions, and finds values that stand for all of theirs.
//!
//! Each version cuts an operand's values into its own classes. A *sample* is one value for each way
//! in which those classes meet. Operands that are copied to each other have the same samples.

use super::words::Doubt;
use crate::Document;
use faultline_base::graph::reachable;
use faultline_bpmn::data::program::{Operation, Program, Scopes};
use faultline_bpmn::{ProcessId, VariableScope};
use faultline_expression::classes::{Cases, Class, Classifier, Operand, OperandId, OperandKind};
use faultline_expression::{Expression, Value};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// A value, or `None` for a variable that is not set.
pub type Sample = Option<Value>;

/// The position of a [`JointOperand`].
pub type JointId = usize;

/// The operands of both versions that are spelled alike, in the same process.
pub struct JointOperand<'a> {
    /// Each with its side.
    members: Vec<(usize, OperandId, &'a Operand)>,
    pub samples: Rc<[Sample]>,
    /// Those that any of the members names.
    named: Rc<[Value]>,
}

pub struct Samples<'a> {
    pub operands: Vec<JointOperand<'a>>,
    /// By side and operand.
    joint: [Vec<JointId>; 2],
    /// Some values have no sample.
    pub doubt: Option<Doubt>,
}

impl JointOperand<'_> {
    pub fn first(&self) -> &Operand {
        self.members[0].2
    }

    pub fn is_shared(&self) -> bool {
        self.is_on(0) && self.is_on(1)
    }

    pub fn is_on(&self, side: usize) -> bool {
        self.members.iter().any(|member| member.0 == side)
    }

    /// An operand whose classes tell all samples apart, to put them in words.
    pub fn describer(&self) -> Operand {
        let first = self.first();
        let cut = cut_at(&first.expression, &self.named);
        cut.filter(|_| first.kind != OperandKind::Order)
            .unwrap_or_else(|| first.clone())
    }
}

impl<'a> Samples<'a> {
    pub fn of(documents: [&'a Document; 2]) -> Self {
        let mut members: IndexMap<_, Vec<_>> = IndexMap::new();
        let mut joint = [Vec::new(), Vec::new()];
        for (side, document) in documents.into_iter().enumerate() {
            let program = document.data.program();
            for (id, operand) in program.iter().flat_map(|program| program.space.operands()) {
                let is_declared = |other: &&Document| other.data.variable(&operand.name).is_some();
                let home = program.map(|program| program.homes[id.0]);
                let process = home
                    .filter(|_| !documents.iter().any(is_declared))
                    .and_then(|home| process_key(documents, side, home));
                let entry = members.entry((process, &operand.name));
                joint[side].push(entry.index());
                entry.or_default().push((side, id, operand));
            }
        }
        let operand = |members| JointOperand {
            members,
            samples: Rc::default(),
            named: Rc::default(),
        };
        let mut samples = Self {
            operands: members.into_values().map(operand).collect(),
            joint,
            doubt: None,
        };
        let programs = documents.map(|document| document.data.program());
        for group in samples.groups_of_copies(programs) {
            samples.sample(&group, programs);
        }
        samples
    }

    pub fn joint(&self, side: usize, operand: OperandId) -> JointId {
        self.joint[side][operand.0]
    }

    /// Some operand has no sample at all.
    pub fn lack(&self) -> Option<Doubt> {
        let mut operands = self.operands.iter();
        let lacking = operands.find(|operand| operand.samples.is_empty())?;
        Some(Doubt::Types(lacking.first().name.clone()))
    }

    fn groups_of_copies(&self, programs: [Option<&Program>; 2]) -> Vec<Vec<JointId>> {
        let mut partners = vec![Vec::new(); self.operands.len()];
        for (side, program) in programs.into_iter().enumerate() {
            let Some(program) = program else {
                continue;
            };
            let operations = program.operations.values().flatten();
            for copy in operations.filter_map(|operation| as_copy(program, operation)) {
                let [from, to] = copy.map(|operand| self.joint(side, operand));
                partners[from].push(to);
                partners[to].push(from);
            }
        }
        let mut groups = Vec::new();
        let mut grouped = FxHashSet::default();
        for operand in 0..partners.len() {
            if !grouped.contains(&operand) {
                let group = reachable([operand], |one| partners[one].iter().copied());
                let mut group = Vec::from_iter(group);
                group.sort_unstable();
                grouped.extend(group.iter().copied());
                groups.push(group);
            }
        }
        groups
    }

    /// A value is left out if no version calls for it, as for null where none tests for that.
    fn sample(&mut self, group: &[JointId], programs: [Option<&Program>; 2]) {
        let members = group.iter().flat_map(|&id| &self.operands[id].members);
        let members = Vec::from_iter(members.copied());
        let operands = Vec::from_iter(members.iter().map(|member| member.2));
        let named = named_values(&operands);
        let mut samples = Vec::new();
        let mut met = FxHashSet::default();
        for candidate in candidates(&operands, &named) {
            let classes = operands.iter().map(|operand| class_of(operand, &candidate));
            let classes = Vec::from_iter(classes);
            let is_usual = members
                .iter()
                .zip(&classes)
                .any(|(&(side, id, operand), class)| {
                    let says_nothing =
                        is_untyped(operand) && !named.is_empty() && *class == Some(0);
                    let (Some(program), Some(class)) = (programs[side], *class) else {
                        return false;
                    };
                    let is_usual = program.space.sets.contains(program.usual[id.0], &|_| class);
                    operand.kind == OperandKind::Declared || is_usual && !says_nothing
                });
            let mut lacking = operands
                .iter()
                .zip(&classes)
                .filter(|(_, class)| class.is_none());
            if !is_usual {
                continue;
            }
            if classes.iter().all(Option::is_some) {
                if met.insert(classes) {
                    samples.push(candidate);
                }
            } else if lacking.all(|(operand, _)| !rules_out(operand, &candidate)) {
                self.doubt = Some(Doubt::Types(operands[0].name.clone()));
            }
        }
        let (samples, named) = (Rc::<[Sample]>::from(samples), Rc::<[Value]>::from(named));
        for &id in group {
            self.operands[id].samples = samples.clone();
            self.operands[id].named = named.clone();
        }
    }
}

/// The source and the target, if the operation does nothing but copy.
pub fn as_copy(program: &Program, operation: &Operation) -> Option<[OperandId; 2]> {
    match operation {
        &Operation::Pass { from, to } => Some([from, to]),
        Operation::Assign {
            targets,
            relation,
            named,
            ..
        } if named[..] == [Cases::NONE] => match program.space.sets.operands(*relation)[..] {
            [from, to] | [to, from] if targets[..] == [to] => Some([from, to]),
            _ => None,
        },
        _ => None,
    }
}

pub fn class_of(operand: &Operand, sample: &Sample) -> Option<usize> {
    let is_present = sample.as_ref().is_some_and(|value| !value.is_null());
    if is_present && is_untyped(operand) {
        return Some(0);
    }
    operand.class_of(sample.as_ref())
}

/// Whether it is only tested for null. Its first class then stands for every other value.
fn is_untyped(operand: &Operand) -> bool {
    matches!(operand.classes[..], [Class::OtherText(_), Class::Null, ..])
}

/// Whether the operand lacks a class for the sample because it cannot have that value, as a count
/// cannot be 2.5. Otherwise its conditions just do not expect the type.
fn rules_out(operand: &Operand, sample: &Sample) -> bool {
    operand.kind == OperandKind::Declared
        || matches!(sample, Some(Value::Number(_))) && operand.classes.iter().any(Class::is_number)
}

fn named_values(operands: &[&Operand]) -> Vec<Value> {
    let classes = operands.iter().flat_map(|operand| &operand.classes);
    let named = classes.filter(|class| matches!(class, Class::Named(_)));
    named.filter_map(Class::example).collect()
}

/// The expression as an operand in which each of the values has a class of its own.
fn cut_at(expression: &Expression, values: &[Value]) -> Option<Operand> {
    let mut classifier = Classifier::default();
    let operand = classifier.operand(expression, 0);
    for value in values {
        classifier.name_value(operand, value);
    }
    Some(classifier.finish().ok()?.operand(operand).clone())
}

/// At least one value for each way in which the classes meet, the plainest first.
fn candidates(operands: &[&Operand], named: &[Value]) -> Vec<Sample> {
    let cut = cut_at(&Expression::input(), named);
    let all = cut.iter().chain(operands.iter().copied());
    let mut classes = Vec::from_iter(all.flat_map(|operand| &operand.classes));
    classes.sort_by_key(|class| (class.is_absent(), !matches!(class, Class::Named(_))));
    let mut candidates = Vec::from_iter(classes.into_iter().map(Class::example));
    if operands.iter().any(|operand| operand.is_ordered) {
        // The least text after each named one.
        candidates.extend(named.iter().filter_map(|value| match value {
            Value::Text(text) => Some(Some(Value::text(format!("{text}\0")))),
            _ => None,
        }));
    }
    candidates
}

/// The same for a process and its counterpart: the id if both versions have that, and else the
/// position among the other processes.
fn process_key(documents: [&Document; 2], side: usize, home: VariableScope) -> Option<String> {
    let (model, other) = (&documents[side].model, &documents[1 - side].model);
    let process = Scopes { model }.process_of(home)?;
    let is_shared = |own: ProcessId| {
        let mut others = other.processes.iter();
        others.any(|other| other.id == model.processes[own].id)
    };
    if is_shared(process) {
        return Some(model.processes[process].id.clone());
    }
    let earlier = model.processes.indices().take(process.index());
    Some(earlier.filter(|&own| !is_shared(own)).count().to_string())
}
