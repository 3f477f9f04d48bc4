//! Turns conditions and effects into operations on sets of cases.

use super::collect::{Collection, Collector, Write, value_of_operand};
use super::scopes::{Scopes, Viewpoint};
use super::{Cause, Choice, Moment, Operation, Program};
use crate::data::conditions::Conditions;
use crate::data::effects::{Effect, Effects, Origin, Row, Setting, root};
use crate::data::{Data, Resources};
use crate::structure::TokenPaths;
use crate::*;
use faultline_base::graph::{DepthFirst, reachable};
use faultline_expression::Value;
use faultline_expression::classes::{
    COUNTERS, Cases, ConditionId, OperandId, OperandKind, TooComplex,
};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// How much of an assignment is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Also which values it gives for which values of what it reads.
    Relations,
    /// Only which values it can give.
    Values,
}

/// What a complex gateway calls the number of its tokens.
const ACTIVATION_COUNT: &str = "activationCount";

struct Lowering<'a> {
    scopes: Scopes<'a>,
    data: &'a Data,
    program: Program,
    /// The operands of each scope, without shadows and declared variables.
    members: FxHashMap<VariableScope, Vec<OperandId>>,
    /// Those that can be seen from a viewpoint, and the foreign ones among them.
    visible: FxHashMap<Viewpoint, [Rc<[OperandId]>; 2]>,
    shadows: FxHashMap<OperandId, OperandId>,
    /// The operands of called processes that the file sets or passes in.
    stated: FxHashSet<OperandId>,
}

impl Program {
    /// `data` has the declared variables.
    pub(in crate::data) fn of(
        model: &Model,
        data: &Data,
        resources: &Resources,
        precision: Precision,
    ) -> Result<Self, TooComplex> {
        let (conditions, variables) = (&data.conditions, &data.variables[..]);
        let collector = Collector {
            effects: Effects { model, resources },
            conditions,
            variables,
            precision,
        };
        let Collection {
            classifier,
            of_flows,
            of_nodes,
            writes,
            shadows,
        } = collector.collect();
        let mut lowering = Lowering::new(model, data, classifier.finish()?, shadows);
        lowering.stated.extend(
            writes
                .iter()
                .filter(|write| !sets_all(write) || write.moment == Moment::Opening)
                .flat_map(|write| &write.affected)
                .map(|&(operand, _)| operand),
        );
        for node in model.nodes.indices() {
            if let Some(choice) = Choice::of(
                model,
                conditions,
                &of_flows,
                &mut lowering.program.space,
                node,
            )? {
                for (moment, operation) in choice.operations() {
                    lowering.add(node, moment, operation);
                }
                lowering.program.choices.insert(node, choice);
            }
            lowering.begin_scope(node);
        }
        for write in &writes {
            lowering.program.space.sets.renew_allowance();
            lowering.write(write)?;
        }
        for write in writes
            .iter()
            .filter(|write| write.moment == Moment::Opening)
        {
            lowering.remember_arguments(write)?;
        }
        for node in model.nodes.indices() {
            lowering.follow_declared(node);
            if let Some(&condition) = of_nodes.get(&node) {
                lowering.test(node, condition, conditions)?;
            }
        }
        lowering.let_loops_end();
        Ok(lowering.program)
    }
}

fn sets_all(write: &Write) -> bool {
    matches!(&write.effect, Effect::Set(setting) if setting.targets == [""])
}

impl<'a> Lowering<'a> {
    fn new(
        model: &'a Model,
        data: &'a Data,
        space: faultline_expression::classes::CaseSpace,
        shadows: FxHashMap<OperandId, OperandId>,
    ) -> Self {
        let scopes = Scopes { model };
        let mut program = Program {
            homes: space
                .operands()
                .map(|(_, operand)| scopes.numbered(operand.scope))
                .collect(),
            is_fleeting: Vec::new(),
            usual: Vec::new(),
            setters: FxHashMap::default(),
            shadows: shadows.values().copied().collect(),
            operations: IndexMap::default(),
            choices: IndexMap::default(),
            space,
        };
        program.shadows.sort_unstable();
        let mut members: FxHashMap<VariableScope, Vec<OperandId>> = FxHashMap::default();
        for (id, operand) in program.space.operands() {
            let home = program.homes[id.0];
            let is_counter = |name: &&str| COUNTERS.contains(name) || *name == ACTIVATION_COUNT;
            let counts = operand.expression.variables().iter().any(is_counter)
                && home != VariableScope::Model;
            program
                .is_fleeting
                .push(counts || scopes.reaches_out(home, &operand.expression));
            if program.shadows.binary_search(&id).is_err() {
                members.entry(home).or_default().push(id);
            }
        }
        Self {
            scopes,
            data,
            program,
            members,
            visible: FxHashMap::default(),
            shadows,
            stated: FxHashSet::default(),
        }
    }

    fn add(&mut self, node: NodeId, moment: Moment, operation: Operation) {
        if !matches!(&operation, Operation::Change { operands, .. } if operands.is_empty()) {
            self.program
                .operations
                .entry((node, moment))
                .or_default()
                .push(operation);
        }
    }

    fn change(
        &mut self,
        node: NodeId,
        moment: Moment,
        operands: impl IntoIterator<Item = OperandId>,
        cause: Cause,
    ) {
        let mut operands = Vec::from_iter(operands);
        operands.sort_unstable();
        operands.dedup();
        self.add(
            node,
            moment,
            Operation::Change {
                operands: operands.into(),
                cause,
            },
        );
    }

    fn visible(&mut self, from: Viewpoint) -> [Rc<[OperandId]>; 2] {
        let Self {
            scopes,
            members,
            visible,
            program,
            ..
        } = self;
        let found = visible.entry(from).or_insert_with(|| {
            let mut all = Vec::from_iter(
                scopes
                    .visible(from)
                    .filter_map(|scope| members.get(&scope))
                    .flatten()
                    .copied(),
            );
            all.sort_unstable();
            let foreign = all
                .iter()
                .copied()
                .filter(|&operand| program.space.operand(operand).runs_code());
            [Rc::from(&all[..]), foreign.collect()]
        });
        found.clone()
    }

    /// The operands may change there, but for those that the user has said do not.
    fn may_change(&mut self, node: NodeId, moment: Moment, mut operands: Rc<[OperandId]>) {
        let id = &self.scopes.model.nodes[node].id;
        let unchanged = Vec::from_iter(
            self.data
                .declarations
                .unchanged
                .iter()
                .filter(|unchanged| unchanged.by == *id),
        );
        if !unchanged.is_empty() {
            let is_kept = |&operand: &OperandId| {
                unchanged
                    .iter()
                    .any(|own| own.variable == self.program.space.operand(operand).name)
            };
            operands = operands
                .iter()
                .copied()
                .filter(|operand| !is_kept(operand))
                .collect();
        }
        self.add(
            node,
            moment,
            Operation::Change {
                operands,
                cause: Cause::Possible,
            },
        );
    }

    /// A subprocess's own variables have nothing to do with those of its last run.
    fn begin_scope(&mut self, node: NodeId) {
        let locals = self.members.get(&VariableScope::Subprocess(node)).cloned();
        self.change(
            node,
            Moment::Opening,
            locals.unwrap_or_default(),
            Cause::Stated,
        );
    }

    fn write(&mut self, write: &Write) -> Result<(), TooComplex> {
        let [all, foreign] = self.visible(write.into);
        let (node, moment) = (write.node, write.moment);
        let setting = match &write.effect {
            Effect::Set(setting) => setting,
            Effect::Unseen | Effect::Wait => {
                self.may_change(
                    node,
                    moment,
                    if matches!(write.effect, Effect::Wait) {
                        foreign
                    } else {
                        all
                    },
                );
                return Ok(());
            }
        };
        let affected = write.affected.iter().map(|&(operand, _)| operand);
        let mut targets: Vec<OperandId> = affected.collect();
        targets.dedup();
        if sets_all(write) && moment == Moment::Closing {
            // What the called process has not got, only its code can set.
            let is_stated = |operand: &OperandId| {
                write
                    .sources
                    .get(operand)
                    .is_some_and(|source| self.stated.contains(source))
            };
            let (stated, others): (Vec<OperandId>, Vec<OperandId>) =
                targets.into_iter().partition(is_stated);
            self.may_change(node, moment, others.into());
            targets = stated;
        }
        for &target in targets
            .iter()
            .filter(|_| moment != Moment::Opening && !sets_all(write))
        {
            self.program.setters.entry(target).or_insert(node);
        }
        match &setting.origin {
            Origin::Rows(rows) if !targets.is_empty() => {
                self.assign(write, setting, rows, targets)?
            }
            _ => self.copy(write, targets)?,
        }
        if moment != Moment::Opening {
            self.may_change(node, moment, foreign);
        }
        Ok(())
    }

    fn are_aligned(&self, one: OperandId, other: OperandId) -> bool {
        self.program.space.operand(one).classes == self.program.space.operand(other).classes
    }

    /// The cases in which two aligned operands have the same class.
    fn equality(&mut self, one: OperandId, other: OperandId) -> Result<Cases, TooComplex> {
        let space = &mut self.program.space;
        let mut pairs = Vec::new();
        for class in 0..space.operand(one).classes.len() {
            let (own, others) = (
                space.sets.of_class(one, class),
                space.sets.of_class(other, class),
            );
            pairs.push(space.sets.intersection(own, others)?);
        }
        space.sets.union_of(&pairs)
    }

    /// A target without a source gets any value.
    fn copy(&mut self, write: &Write, targets: Vec<OperandId>) -> Result<(), TooComplex> {
        let (node, moment) = (write.node, write.moment);
        let crosses =
            write.into != write.from || moment == Moment::Opening || moment == Moment::Closing;
        let mut copies = Vec::new();
        for &to in &targets {
            let Some(&from) = write
                .sources
                .get(&to)
                .filter(|&&from| self.are_aligned(from, to))
            else {
                continue;
            };
            let is_beside = self.program.homes[from.0] == self.program.homes[to.0];
            if crosses || is_beside && (from == to || !targets.contains(&from)) {
                copies.push((from, to));
            }
        }
        let is_assigned =
            |target: &OperandId| !crosses && copies.iter().any(|(_, to)| to == target);
        self.change(
            node,
            moment,
            targets
                .iter()
                .copied()
                .filter(|target| !is_assigned(target)),
            Cause::Stated,
        );
        for (from, to) in copies {
            if crosses {
                self.add(node, moment, Operation::Pass { from, to });
            } else if from != to {
                let relation = self.equality(from, to)?;
                self.add(
                    node,
                    moment,
                    Operation::Assign {
                        targets: vec![to],
                        relation,
                        named: vec![Cases::NONE],
                        is_certain: true,
                    },
                );
            }
        }
        Ok(())
    }

    fn assign(
        &mut self,
        write: &Write,
        setting: &Setting,
        rows: &[Row],
        targets: Vec<OperandId>,
    ) -> Result<(), TooComplex> {
        let Program { space, homes, .. } = &mut self.program;
        let home = homes[targets[0].0];
        // A row cannot tell the old value of a target, nor what another scope holds.
        let is_out_of_reach = |operand: OperandId| {
            targets.contains(&operand) || ![home, VariableScope::Model].contains(&homes[operand.0])
        };
        let mut named = vec![Vec::new(); targets.len()];
        let mut outcomes = Vec::new();
        let mut open = Cases::ALL;
        for (index, row) in rows.iter().enumerate() {
            space.sets.renew_allowance();
            let mut outcome = open;
            if let Some(condition) = write
                .row_conditions
                .get(index)
                .copied()
                .flatten()
                .filter(|_| index + 1 < rows.len())
            {
                let must_hold = space.must_hold(condition)?;
                let may_hold = space.may_hold(condition);
                outcome = space.sets.intersection(open, may_hold)?;
                open = space.sets.difference(open, must_hold)?;
            }
            outcome = space.sets.forget(outcome, &is_out_of_reach)?;
            for &(target, column) in write
                .affected
                .iter()
                .filter(|_| !outcome.is_empty())
                .collect::<Vec<_>>()
            {
                let operand = space.operand(target);
                let value = row.values[column].as_ref().and_then(|value| {
                    value_of_operand(&operand.expression, &setting.targets[column], value)
                });
                if let Some(class) = value.and_then(|value| operand.class_of(Some(&value))) {
                    let has_it = space.sets.of_class(target, class);
                    named[targets.partition_point(|&other| other < target)].push(has_it);
                    outcome = space.sets.intersection(outcome, has_it)?;
                }
            }
            outcomes.push(outcome);
        }
        if setting.may_be_null {
            let mut blank = Cases::ALL;
            for &(target, column) in &write.affected {
                let operand = space.operand(target);
                let value =
                    value_of_operand(&operand.expression, &setting.targets[column], &Value::Null);
                let class = value.and_then(|value| operand.class_of(Some(&value)));
                // A part that is not worked out for null would be left free, and so rule out nothing.
                let has_it = class.map_or(Cases::NONE, |class| space.sets.of_class(target, class));
                blank = space.sets.intersection(blank, has_it)?;
            }
            outcomes.push(blank);
        }
        let relation = space.sets.union_of(&outcomes)?;
        let named = named
            .iter()
            .map(|classes| space.sets.union_of(classes))
            .collect::<Result<_, _>>()?;
        self.add(
            write.node,
            write.moment,
            Operation::Assign {
                targets,
                relation,
                named,
                is_certain: setting.is_certain,
            },
        );
        Ok(())
    }

    /// What a called process finds out about a value that it was given also holds of the caller's
    /// variable, if that has not changed since.
    fn remember_arguments(&mut self, write: &Write) -> Result<(), TooComplex> {
        let call = write.node;
        for &(parameter, _) in &write.affected {
            let (Some(&argument), Some(&shadow)) =
                (write.sources.get(&parameter), self.shadows.get(&parameter))
            else {
                continue;
            };
            let opening = self.program.at(call, Moment::Opening).iter();
            let last = opening.rev().find(|operation| {
                operation.may_change(parameter)
                    || matches!(operation, Operation::Pass { to, .. } if *to == parameter)
            });
            let is_passed = matches!(last, Some(Operation::Pass { from, .. }) if *from == argument);
            let is_taken = |operation: &Operation| {
                operation.may_change(argument)
                    || matches!(operation, Operation::Pass { from, .. } if *from == shadow)
            };
            if is_passed && !self.program.at(call, Moment::Closing).iter().any(is_taken) {
                let relation = self.equality(parameter, shadow)?;
                self.add(
                    call,
                    Moment::Opening,
                    Operation::Assign {
                        targets: vec![shadow],
                        relation,
                        named: vec![Cases::NONE],
                        is_certain: true,
                    },
                );
                self.add(
                    call,
                    Moment::Closing,
                    Operation::Pass {
                        from: shadow,
                        to: argument,
                    },
                );
            }
        }
        Ok(())
    }

    /// An operand such as `amount compared with limit` changes with a declared variable that it reads.
    fn follow_declared(&mut self, node: NodeId) {
        let model = self.scopes.model;
        let is_call = model.nodes[node].callee().is_some() && !self.data.variables.is_empty();
        let writes = self
            .data
            .inscriptions
            .writes
            .get(&node)
            .into_iter()
            .flatten();
        let mut set: Vec<usize> = writes
            .filter_map(|write| write.variable.position())
            .collect();
        if is_call {
            set.extend(0..self.data.variables.len());
        }
        if set.is_empty() {
            return;
        }
        let [all, _] = self.visible(self.scopes.at(node));
        let is_set = |name: &&str| {
            set.iter()
                .any(|&position| self.data.variables[position].name == *name)
        };
        let reads_one = |operand: &&OperandId| {
            self.program
                .space
                .operand(**operand)
                .expression
                .variables()
                .iter()
                .any(is_set)
        };
        let operands = Vec::from_iter(all.iter().filter(reads_one).copied());
        self.change(node, Moment::Work, operands, Cause::Stated);
    }

    /// The node's own condition.
    fn test(
        &mut self,
        id: NodeId,
        condition: ConditionId,
        conditions: &Conditions,
    ) -> Result<(), TooComplex> {
        let node = &self.scopes.model.nodes[id];
        let space = &mut self.program.space;
        let must_hold = space.must_hold(condition)?;
        let outcomes = [
            (true, space.may_hold(condition)),
            (false, space.sets.difference(Cases::ALL, must_hold)?),
        ];
        let read = space.sets.operands_of_all(outcomes.map(|(_, cases)| cases));
        let read = read
            .into_iter()
            .filter(|&operand| space.operand(operand).kind != OperandKind::Declared);
        if node.activity().is_none() {
            // It waits until something, perhaps from outside, makes it true.
            let names = conditions.nodes[&id]
                .expression()
                .map(|(expression, _)| expression.variables())
                .unwrap_or_default();
            let mut changed = Vec::from_iter(read);
            let [all, _] = self.visible(self.scopes.at(id));
            let shares = |operand: &&OperandId| {
                self.program
                    .space
                    .operand(**operand)
                    .expression
                    .variables()
                    .iter()
                    .any(|name| names.contains(name))
            };
            changed.extend(all.iter().filter(shares));
            self.change(id, Moment::Work, changed, Cause::Stated);
            self.add(id, Moment::Test(true), Operation::Assume(outcomes[0].1));
            return Ok(());
        }
        let locals = self.scopes.locals(id);
        let is_local = |name: &&str| locals.iter().any(|local| root(&local.target) == *name);
        let own = read.filter(|&operand| {
            space
                .operand(operand)
                .expression
                .variables()
                .iter()
                .any(is_local)
        });
        let own = Vec::from_iter(own);
        for (truth, cases) in outcomes {
            let cases = self
                .program
                .space
                .sets
                .forget(cases, &|operand| own.contains(&operand))?;
            self.add(id, Moment::Test(truth), Operation::Assume(cases));
            if matches!(
                node.repeat(),
                Repeat::Loop {
                    test_before: true,
                    ..
                }
            ) {
                self.add(id, Moment::Pretest(truth), Operation::Assume(cases));
            }
        }
        Ok(())
    }

    /// Those of the operands that differ from round to round though no step says so: what code is asked
    /// anew, and in a process that no engine runs, any.
    fn renewed(&self, node: NodeId, operands: Vec<OperandId>) -> Vec<OperandId> {
        let model = self.scopes.model;
        let is_sketch = model.processes[model.nodes[node].process].executable != Some(true);
        let is_renewed = |&operand: &OperandId| match self.program.space.operand(operand).kind {
            OperandKind::Declared => false,
            _ => is_sketch || self.program.space.operand(operand).runs_code(),
        };
        operands.into_iter().filter(is_renewed).collect()
    }

    /// Renews, at the head of each loop, what its exits read.
    fn let_loops_end(&mut self) {
        let model = self.scopes.model;
        for node in model
            .nodes
            .indices()
            .filter(|&node| model.nodes[node].activity().is_some())
        {
            if let [Operation::Assume(cases)] = *self.program.at(node, Moment::Test(true)) {
                let renewed = self.renewed(node, self.program.space.sets.operands(cases));
                self.change(node, Moment::Work, renewed, Cause::Renewed);
            }
        }
        let readers = self
            .program
            .choices
            .iter()
            .map(|(&node, choice)| (node, self.renewed(node, choice.operands.clone())));
        let readers: FxHashMap<NodeId, Vec<OperandId>> =
            readers.filter(|(_, renewed)| !renewed.is_empty()).collect();
        let paths = TokenPaths::of(model);
        if !readers.keys().any(|&reader| paths.is_on_loop(reader)) {
            return;
        }
        let successors = Vec::from_iter(
            model
                .nodes
                .indices()
                .map(|node| Vec::from_iter(paths.successors(node).map(NodeId::index))),
        );
        let search = DepthFirst::new(&successors, 0..model.nodes.len());
        for (tail, targets) in successors.iter().enumerate() {
            for &head in targets
                .iter()
                .filter(|&&head| search.is_back_edge(tail, head))
            {
                let head = NodeId::new(head);
                let before = |node: NodeId| {
                    model
                        .sources(node)
                        .chain(paths.flowless_predecessors(node))
                        .filter(move |_| node != head)
                };
                let body = reachable([NodeId::new(tail), head], before);
                let exits = body
                    .iter()
                    .filter(|&&node| paths.successors(node).any(|next| !body.contains(&next)));
                let renewed = Vec::from_iter(
                    exits
                        .filter_map(|exit| readers.get(exit))
                        .flatten()
                        .copied(),
                );
                self.change(head, Moment::Entry, renewed, Cause::Renewed);
            }
        }
    }
}
