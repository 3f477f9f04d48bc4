//! Concrete values with which an engine takes a given run.
//!
//! A pass backward finds the *weakest precondition* of the rest of the run at each operation. A pass
//! forward then picks a value within it whenever an operand is first read. The result is evaluated,
//! and a value that does not lead along the run is left out.

use super::Valuation;
use crate::NodeId;
use crate::compile::Occurrence;
use crate::data::program::{Cause, Moment, Operation, Program, translated};
use faultline_check::net::Step;
use faultline_expression::classes::{Cases, Class, OperandId, OperandKind, Sets, TooComplex};
use faultline_expression::{Value, Variables};
use rustc_hash::FxHashMap;

/// A class that an operand shall have when a node first reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wish {
    pub node: NodeId,
    pub operand: OperandId,
    pub class: usize,
}

/// For each step, the values that it reads and that no earlier step has. The values that `start` is
/// given are used wherever they fit. `None` if the run rules the wish out.
pub fn examples(start: &Valuation<'_>, run: &[Step], wish: Option<Wish>) -> Option<Vec<Variables>> {
    let mut values = vec![Variables::new(); run.len()];
    let Some(program) = start.data.program() else {
        return Some(values);
    };
    let mut ahead = start.clone();
    let computed = run
        .iter()
        .map(|step| ahead.take(step, &Variables::new()).grounds);
    let mut solver = Solver {
        computed: computed.collect(),
        start,
        program,
        sets: program.space.sets.clone(),
        is_exact: true,
    };
    let solved = solver.events(run, wish).and_then(|mut events| {
        solver.go_backward(&mut events)?;
        solver.go_forward(&events, &mut values)
    });
    if wish.is_some() && (solved.is_err() || !solver.is_exact) {
        return None;
    }
    if start.given.is_some() {
        prefer_given(start, run, &mut values);
    }
    leave_out_misleading(start, run, &mut values);
    Some(values)
}

/// Records each given value where it is first read, and no example for what follows from those.
fn prefer_given(start: &Valuation<'_>, run: &[Step], values: &mut [Variables]) {
    let mut with_given = start.clone();
    let mut replay = Valuation {
        given: None,
        ..start.clone()
    };
    for (step, examples) in run.iter().zip(values) {
        let readings = with_given.take(step, &Variables::new());
        if with_given.allows(step, &readings) {
            let known = replay.clone().take(step, &Variables::new()).reads;
            let is_known = |path: &String, value: &Value| {
                known
                    .iter()
                    .any(|(own, binding)| own == path && binding.value == *value)
            };
            let given = readings.reads.into_iter().filter(|(path, binding)| {
                binding.setter.is_none() && !is_known(path, &binding.value)
            });
            let given = Variables::from_iter(given.map(|(path, binding)| (path, binding.value)));
            let computed = replay.clone().take(step, &given).reads;
            examples.retain(|(path, _)| computed.iter().all(|(own, _)| own != path));
            examples.extend(given);
        }
        replay.take(step, examples);
    }
}

fn leave_out_misleading(start: &Valuation<'_>, run: &[Step], values: &mut [Variables]) {
    let ungiven = Valuation {
        given: None,
        ..start.clone()
    };
    while let Some((_, grounds)) = ungiven.clone().first_departure(run, values) {
        let before = values.iter().flatten().count();
        for step in values.iter_mut() {
            step.retain(|(path, _)| grounds.iter().all(|(ground, _)| ground != path));
        }
        if values.iter().flatten().count() == before {
            values.fill(Variables::new());
        }
    }
}

impl Valuation<'_> {
    /// The index of the first step that the recorded values rule out, with the values that do so.
    pub fn first_departure(
        mut self,
        run: &[Step],
        recorded: &[Variables],
    ) -> Option<(usize, Variables)> {
        for (index, (step, values)) in run.iter().zip(recorded).enumerate() {
            let readings = self.take(step, values);
            if !readings.grounds.is_empty() && !self.allows(step, &readings) {
                return Some((index, readings.grounds));
            }
        }
        None
    }
}

/// The cases of one instance from which the rest of the run can be taken.
#[derive(Clone, Copy)]
struct Need {
    /// If code changes variables wherever it may.
    hard: Cases,
    /// A subset in which it has to do so less often.
    soft: Cases,
}

impl Default for Need {
    fn default() -> Self {
        Self {
            hard: Cases::ALL,
            soft: Cases::ALL,
        }
    }
}

/// One operation on one instance, which goes by the frame that holds it.
struct Event {
    step: usize,
    holder: usize,
    /// `None` begins the instance anew.
    operation: Option<Operation>,
    /// Of a [`Operation::Pass`]: the instance that it reads, and whether that is the caller.
    source: Option<(usize, bool)>,
    /// What the instance needs after it, and what the source does before.
    need: Need,
    need_of_source: Need,
}

/// One instance during the pass forward.
#[derive(Clone)]
struct Chosen {
    cases: Cases,
    /// The class that was last chosen for each operand, unless the file has set it since.
    classes: FxHashMap<OperandId, usize>,
    /// The values that stand for those.
    values: Variables,
}

impl Default for Chosen {
    fn default() -> Self {
        Self {
            cases: Cases::ALL,
            classes: FxHashMap::default(),
            values: Variables::new(),
        }
    }
}

struct Solver<'a> {
    start: &'a Valuation<'a>,
    program: &'a Program,
    sets: Sets,
    /// For each step, what its conditions read if the run is taken with the given values.
    computed: Vec<Variables>,
    /// Whether no need has had to be given up.
    is_exact: bool,
}

impl Solver<'_> {
    fn events(&mut self, run: &[Step], mut wish: Option<Wish>) -> Result<Vec<Event>, TooComplex> {
        let Valuation { trail, net, .. } = *self.start;
        let mut events = Vec::new();
        for (index, step) in run.iter().enumerate() {
            for occurrence in trail.of(step.transition) {
                self.sets.renew_allowance();
                let mut operations = self.program.performed(trail, net, step, occurrence);
                let is_due = |wish: &mut Wish| {
                    wish.node == occurrence.node && occurrence.moment == Moment::Split
                };
                if let Some(Wish { operand, class, .. }) = wish.take_if(is_due) {
                    operations.insert(0, Operation::Assume(self.sets.of_class(operand, class)));
                }
                let mut parts = Vec::from_iter(occurrence.begins.map(|fresh| (fresh, None)));
                for operation in operations {
                    for (holder, own) in self.by_instance(occurrence.frame, operation)? {
                        parts.push((holder, Some(own)));
                    }
                }
                events.extend(parts.into_iter().map(|(holder, operation)| Event {
                    step: index,
                    holder,
                    source: self.source_of(occurrence, operation.as_ref()),
                    operation,
                    need: Need::default(),
                    need_of_source: Need::default(),
                }));
            }
        }
        self.is_exact = wish.is_none();
        Ok(events)
    }

    fn source_of(
        &self,
        occurrence: &Occurrence,
        operation: Option<&Operation>,
    ) -> Option<(usize, bool)> {
        let Operation::Pass { from, .. } = operation? else {
            return None;
        };
        let holder = self
            .start
            .trail
            .holder(occurrence.other_frame?, self.program.homes[from.0])?;
        Some((holder, occurrence.moment == Moment::Opening))
    }

    /// The operation for each instance that it concerns. Declared variables and an engine's counters
    /// are left out.
    fn by_instance(
        &mut self,
        frame: usize,
        operation: Operation,
    ) -> Result<Vec<(usize, Operation)>, TooComplex> {
        let program = self.program;
        let operands = match &operation {
            &Operation::Assume(cases) => self.sets.operands(cases),
            &Operation::Pass { to, .. } => vec![to],
            other => other.changes().to_vec(),
        };
        let mut homes = Vec::new();
        for operand in operands {
            if !homes.contains(&program.homes[operand.0]) {
                homes.push(program.homes[operand.0]);
            }
        }
        let mut parts = Vec::new();
        for home in homes {
            let Some(holder) = self.start.trail.holder(frame, home) else {
                continue;
            };
            let is_foreign = |operand: OperandId| {
                program.homes[operand.0] != home
                    || program.is_fleeting[operand.0]
                    || program.space.operand(operand).kind == OperandKind::Declared
            };
            let mut own = operation.clone();
            if let Operation::Assume(cases)
            | Operation::Assign {
                relation: cases, ..
            } = &mut own
            {
                let considered = program.considered(&mut self.sets, *cases)?;
                *cases = self.sets.forget(considered, &is_foreign)?;
            }
            parts.push((holder, own));
        }
        Ok(parts)
    }

    /// The part of the need that lies in these cases.
    fn narrowed(&mut self, need: Need, cases: Cases) -> Result<Need, TooComplex> {
        let mut hard = self.sets.intersection(need.hard, cases)?;
        if hard.is_empty() {
            self.is_exact = false;
            hard = cases;
        }
        let soft = self.sets.intersection(need.soft, hard)?;
        Ok(Need {
            hard,
            soft: if soft.is_empty() { hard } else { soft },
        })
    }

    fn go_backward(&mut self, events: &mut [Event]) -> Result<(), TooComplex> {
        let mut needs: FxHashMap<usize, Need> = FxHashMap::default();
        for event in events.iter_mut().rev() {
            self.sets.renew_allowance();
            event.need = needs.remove(&event.holder).unwrap_or_default();
            let Some(operation) = &event.operation else {
                continue;
            };
            let mut need = event.need;
            match (operation, event.source) {
                (
                    &Operation::Assume(cases)
                    | &Operation::Assign {
                        relation: cases,
                        is_certain: true,
                        ..
                    },
                    _,
                ) => {
                    need = self.narrowed(need, cases)?;
                }
                (&Operation::Pass { from, to }, Some((source, _))) => {
                    let hard = translated(&mut self.sets, need.hard, to, from)?;
                    let soft = translated(&mut self.sets, need.soft, to, from)?;
                    let mut passed =
                        self.narrowed(needs.remove(&source).unwrap_or_default(), hard)?;
                    passed.soft = self.preferring(passed.soft, soft)?;
                    event.need_of_source = passed;
                    needs.insert(source, passed);
                }
                _ => {}
            }
            let is_changed = |operand: OperandId| operation.may_change(operand);
            need.hard = self.sets.forget(need.hard, &is_changed)?;
            if !is_unstated(operation) {
                need.soft = self.sets.forget(need.soft, &is_changed)?;
            }
            needs.insert(event.holder, need);
        }
        Ok(())
    }

    /// Those of the cases that are preferred, unless there are none.
    fn preferring(&mut self, cases: Cases, preferred: Cases) -> Result<Cases, TooComplex> {
        let both = self.sets.intersection(cases, preferred)?;
        Ok(if both.is_empty() { cases } else { both })
    }

    fn go_forward(&mut self, events: &[Event], values: &mut [Variables]) -> Result<(), TooComplex> {
        let mut instances: FxHashMap<usize, Chosen> = FxHashMap::default();
        for event in events {
            self.sets.renew_allowance();
            let mut own = instances.remove(&event.holder).unwrap_or_default();
            let Some(operation) = &event.operation else {
                continue;
            };
            let step = (event.step, &mut values[event.step]);
            own.cases = self
                .sets
                .forget(own.cases, &|operand| operation.may_change(operand))?;
            if !is_unstated(operation) {
                self.unset(&mut own, operation.changes());
            }
            match (operation, event.source) {
                (&Operation::Assume(cases), _) => {
                    let need = self.narrowed(event.need, cases)?;
                    self.choose(&mut own, &self.sets.operands(cases), need, step)?;
                }
                (
                    Operation::Assign {
                        targets,
                        relation,
                        is_certain: true,
                        ..
                    },
                    _,
                ) => {
                    let mut inputs = self.sets.operands(*relation);
                    inputs.retain(|operand| {
                        !targets.contains(operand) && self.matters(event.need, targets)
                    });
                    let need = self.narrowed(event.need, *relation)?;
                    self.choose(&mut own, &inputs, need, step)?;
                    own.cases = self.preferring(own.cases, *relation)?;
                }
                (&Operation::Pass { from, to }, Some((source, is_caller))) => {
                    let sender = instances.entry(source).or_default();
                    if is_caller && self.matters(event.need, &[to]) {
                        self.choose(sender, &[from], event.need_of_source, step)?;
                    }
                    let passed = translated(&mut self.sets, sender.cases, from, to)?;
                    own.cases = self.preferring(own.cases, passed)?;
                }
                _ => {}
            }
            instances.insert(event.holder, own);
        }
        Ok(())
    }

    fn matters(&self, need: Need, operands: &[OperandId]) -> bool {
        let needed = self.sets.operands_of_all([need.hard, need.soft]);
        operands.iter().any(|operand| needed.contains(operand))
    }

    fn unset(&self, chosen: &mut Chosen, operands: &[OperandId]) {
        for &id in operands {
            let operand = self.program.space.operand(id);
            let paths = operand.expression.paths();
            chosen.classes.remove(&id);
            chosen
                .values
                .retain(|(path, _)| *path != operand.name && !paths.contains(path));
        }
    }

    /// Gives each operand one class, and adds to `step` the values that are new.
    fn choose(
        &mut self,
        chosen: &mut Chosen,
        operands: &[OperandId],
        need: Need,
        (index, step): (usize, &mut Variables),
    ) -> Result<(), TooComplex> {
        let space = &self.program.space;
        let mut operands = operands.to_vec();
        // The values of plain variables come first, so that other operands can build on them.
        operands.sort_by_key(|&operand| space.operand(operand).kind != OperandKind::Path);
        if self.sets.intersection(chosen.cases, need.hard)?.is_empty() {
            self.is_exact = false;
            chosen.cases = Cases::ALL;
        }
        for id in operands {
            if self.sets.classes(chosen.cases, id)?.len() == 1 {
                continue;
            }
            let operand = space.operand(id);
            let possible = self.sets.intersection(chosen.cases, need.hard)?;
            let possible = self.preferring(possible, self.program.usual[id.0])?;
            let preferred = self.preferring(possible, need.soft)?;
            let (possible, preferred) = (
                self.sets.classes(possible, id)?,
                self.sets.classes(preferred, id)?,
            );

            let given = self.given_values(index, id);
            let kept = chosen
                .classes
                .get(&id)
                .copied()
                .or_else(|| operand.class_under(&chosen.values));
            let fits = |class: &usize| possible.contains(class);
            let (class, new) = if let Some(class) = kept.filter(fits) {
                (class, Variables::new())
            } else if let Some(class) = operand.class_under(&given).filter(fits) {
                (class, given)
            } else {
                let Some(&class) = preferred
                    .iter()
                    .min_by_key(|&&class| oddness(&operand.classes[class]))
                else {
                    continue;
                };
                let witness = operand.witness(class, &chosen.values);
                (
                    class,
                    witness
                        .or_else(|| operand.witness(class, &Variables::new()))
                        .unwrap_or_default(),
                )
            };
            let has_class = self.sets.of_class(id, class);
            chosen.cases = self.sets.intersection(chosen.cases, has_class)?;
            chosen.classes.insert(id, class);
            for list in [&mut chosen.values, &mut *step] {
                list.retain(|(path, _)| new.iter().all(|(own, _)| own != path));
                list.extend(new.iter().cloned());
            }
        }
        Ok(())
    }

    fn given_values(&self, step: usize, operand: OperandId) -> Variables {
        let operand = self.program.space.operand(operand);
        let paths = match operand.kind {
            OperandKind::Foreign => vec![operand.name.clone()],
            _ => operand.expression.paths(),
        };
        let given = |path: String| {
            if let Some(computed) = self.computed[step].iter().find(|(own, _)| *own == path) {
                return Some(computed.clone());
            }
            let binding = self.start.given.as_ref()?.get(&path)?;
            Some((path, binding.value))
        };
        paths.into_iter().filter_map(given).collect()
    }
}

/// Whether it only says that something may change, and so need not.
fn is_unstated(operation: &Operation) -> bool {
    matches!(
        operation,
        Operation::Change {
            cause: Cause::Possible | Cause::Renewed,
            ..
        }
    )
}

/// A value that a condition names tests that condition best.
fn oddness(class: &Class) -> u8 {
    match class {
        Class::Named(_) => 0,
        Class::Range { above: Some(_), .. } | Class::OtherText(_) => 1,
        Class::Range { .. } => 2,
        Class::Null | Class::Unset => 3,
    }
}
