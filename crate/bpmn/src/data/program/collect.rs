//! Finds the operands of a model, and the values that tell their classes apart.
//!
//! The conditions come first. An assignment counts only once it sets something that is read. It then
//! names values, and what it reads itself becomes an operand too, until nothing is added.

use super::Moment;
use super::lower::Precision;
use super::scopes::{Scopes, Viewpoint};
use crate::data::Variable;
use crate::data::conditions::Conditions;
use crate::data::effects::{Effect, Effects, Origin, Row, Setting, root, setting};
use crate::structure::Split;
use crate::*;
use faultline_expression::classes::{Classifier, ConditionId, OperandId};
use faultline_expression::{Comparison, Expression, Language, Value, Variables, evaluate};
use rustc_hash::{FxHashMap, FxHashSet};

/// Copies such as `a = a.next` in a loop would else make ever longer paths.
const MAX_PATH_LENGTH: usize = 8;
/// The rows of a larger table are related to its inputs only if a condition reads one of those.
const MAX_UNRELATED_ROWS: usize = 50;
/// Begins the name of a shadow, which no variable has.
const SHADOW: &str = "\0";

/// An effect in its place.
pub struct Write {
    pub node: NodeId,
    pub moment: Moment,
    pub effect: Effect,
    /// Where its targets are looked up, and where that which it reads.
    pub into: Viewpoint,
    pub from: Viewpoint,
    /// Each operand that reads a target, with that target's position.
    pub affected: Vec<(OperandId, usize)>,
    /// The operand that each affected one is a copy of.
    pub sources: FxHashMap<OperandId, OperandId>,
    /// The condition of each row, once they are classified.
    pub row_conditions: Vec<Option<ConditionId>>,
}

pub struct Collection {
    pub classifier: Classifier,
    pub of_flows: FxHashMap<FlowId, ConditionId>,
    pub of_nodes: FxHashMap<NodeId, ConditionId>,
    pub writes: Vec<Write>,
    /// For an operand of a called process that is passed in, one that keeps the value that it got.
    pub shadows: FxHashMap<OperandId, OperandId>,
}

/// Whether each flow that leaves the node has a [`Moment::Flow`].
pub fn has_flow_moments(model: &Model, conditions: &Conditions, node: &Node) -> bool {
    let is_plain = |&flow: &FlowId| {
        matches!(
            conditions.flows[flow],
            crate::data::conditions::Reading::Absent
        )
    };
    match Split::of(model, node) {
        Split::Exclusive => true,
        Split::Parallel => node.outgoing.iter().all(is_plain),
        Split::EventBased | Split::Inclusive | Split::Conditional => false,
    }
}

/// The value of an operand once the target has this one, if nothing else matters to it.
pub fn value_of_operand(operand: &Expression, target: &str, value: &Value) -> Option<Value> {
    let mut known = operand.clone();
    known.substitute(&mut |part| {
        (part.path()?.join(".") == target).then(|| Expression::Literal(value.clone()))
    });
    if !known.is_constant() {
        return None;
    }
    let [in_feel, in_java] = [Language::Feel, Language::El]
        .map(|language| evaluate(&known, language, &Variables::new()).ok());
    in_feel.filter(|value| Some(value) == in_java.as_ref())
}

/// Whether one path is the other, or leads into it. The empty one leads into all.
pub fn leads_into(outer: &str, inner: &str) -> bool {
    outer.is_empty()
        || inner
            .strip_prefix(outer)
            .is_some_and(|below| below.is_empty() || below.starts_with('.'))
}

fn expression_of_path(path: &str) -> Expression {
    let mut keys = path.split('.').map(str::to_owned);
    let variable = Expression::Variable(keys.next().unwrap_or_default());
    keys.fold(variable, |inner, key| {
        Expression::Member(Box::new(inner), key)
    })
}

pub struct Collector<'a> {
    pub effects: Effects<'a>,
    pub conditions: &'a Conditions,
    pub variables: &'a [Variable],
    pub precision: Precision,
}

impl Collector<'_> {
    fn scopes(&self) -> Scopes<'_> {
        Scopes {
            model: self.effects.model,
        }
    }

    pub fn collect(&self) -> Collection {
        let model = self.effects.model;
        let mut all = Collection {
            classifier: Classifier::default(),
            of_flows: FxHashMap::default(),
            of_nodes: FxHashMap::default(),
            writes: Vec::new(),
            shadows: FxHashMap::default(),
        };
        for variable in self.variables {
            all.classifier.declare(&variable.name, &variable.typed);
        }
        for (id, node) in model.nodes.iter_enumerated() {
            let from = self.scopes().at(id);
            if let Some((expression, language)) = self
                .conditions
                .nodes
                .get(&id)
                .and_then(|reading| reading.expression())
            {
                all.of_nodes.insert(
                    id,
                    self.classify(&mut all.classifier, from, expression, language),
                );
            }
            for &flow in &node.outgoing {
                if let Some((expression, language)) = self.conditions.flows[flow].expression() {
                    all.of_flows.insert(
                        flow,
                        self.classify(&mut all.classifier, from, expression, language),
                    );
                }
            }
        }
        if all.classifier.operands().count() > self.variables.len() {
            all.writes = model
                .nodes
                .indices()
                .flat_map(|node| self.writes_of(node))
                .collect();
            self.follow_writes(&mut all);
        }
        all
    }

    fn classify(
        &self,
        classifier: &mut Classifier,
        from: Viewpoint,
        expression: &Expression,
        language: Language,
    ) -> ConditionId {
        let scopes = self.scopes();
        classifier.condition_in(expression, language, &|operand| {
            scopes.number(scopes.of_expression(from, operand))
        })
    }

    pub fn writes_of(&self, id: NodeId) -> Vec<Write> {
        let (model, effects) = (self.effects.model, &self.effects);
        let node = &model.nodes[id];
        let here = self.scopes().at(id);
        let mut writes = Vec::new();
        let mut add = |moment: Moment, effects: Vec<Effect>, into: Viewpoint, from: Viewpoint| {
            writes.extend(effects.into_iter().map(|effect| Write {
                node: id,
                moment,
                effect: self.with_declared_as_rows(effect, into == from),
                into,
                from,
                affected: Vec::new(),
                sources: FxHashMap::default(),
                row_conditions: Vec::new(),
            }));
        };
        // The step that starts an event subprocess is its start event's.
        let entry = if node.is_event_subprocess() {
            Moment::Work
        } else {
            Moment::Entry
        };
        add(entry, effects.on_entry(id), here, here);

        let passing = model
            .executions
            .get(&node.id)
            .and_then(|execution| execution.passing.as_ref());
        match (
            node.callee().filter(|_| !model.content(id).is_empty()),
            passing,
        ) {
            (Some(process), Some(passing)) => {
                let inner = Viewpoint {
                    process,
                    inside: None,
                };
                add(
                    Moment::Opening,
                    self.passed_in(id, &passing.inward),
                    inner,
                    here,
                );
                add(Moment::Closing, passed(&passing.outward, &[]), here, inner);
            }
            _ => add(Moment::Work, effects.of_return(node), here, here),
        }
        if self.scopes().is_scope(id) {
            let locals = self
                .scopes()
                .locals(id)
                .iter()
                .map(|local| Effect::Set(setting(local)));
            add(
                Moment::Opening,
                locals.collect(),
                Viewpoint {
                    inside: Some(id),
                    ..here
                },
                here,
            );
        } else if node.is_event_subprocess() {
            let locals = self
                .scopes()
                .locals(id)
                .iter()
                .map(|local| Effect::Set(setting(local)).unknown());
            add(Moment::Work, locals.collect(), here, here);
        }

        let work = effects.of_work(id);
        let on_flows = || {
            node.outgoing
                .iter()
                .flat_map(|&flow| effects.on_flow(flow))
                .map(Effect::uncertain)
        };
        let is_gateway = node.gateway().is_some();
        if Split::of(model, node) == Split::EventBased {
            add(
                Moment::Entry,
                work.into_iter().chain(on_flows()).collect(),
                here,
                here,
            );
            return writes;
        }
        // A gateway's listeners run after it has read its conditions.
        let (before, after) = if is_gateway && !node.outgoing.is_empty() {
            (Vec::new(), work)
        } else {
            (work, Vec::new())
        };
        add(Moment::Work, before, here, here);
        if has_flow_moments(model, self.conditions, node) {
            for &flow in &node.outgoing {
                add(
                    Moment::Flow(flow),
                    [after.clone(), effects.on_flow(flow)].concat(),
                    here,
                    here,
                );
            }
        } else {
            add(
                Moment::Departure,
                after.into_iter().chain(on_flows()).collect(),
                here,
                here,
            );
        }
        writes
    }

    /// A call's own variables hide those of its process.
    fn passed_in(&self, call: NodeId, passage: &Passage) -> Vec<Effect> {
        let locals = self.scopes().locals(call);
        let mut effects = passed(passage, locals);
        for effect in &mut effects {
            if let Effect::Set(own) = effect
                && own.reads(|name| locals.iter().any(|local| local.target == name))
            {
                let is_source = |local: &&Mapping| matches!(&own.origin, Origin::Copy(path) if *path == local.target);
                own.origin = match locals.iter().find(is_source) {
                    Some(local) => setting(local).origin,
                    None => own.clone().without_reads().origin,
                };
            }
        }
        effects
    }

    /// A declared variable has no classes to share, so a copy of it lists its values. Rows cannot read
    /// the variables of another instance.
    fn with_declared_as_rows(&self, effect: Effect, reads_own_instance: bool) -> Effect {
        let Effect::Set(mut setting) = effect else {
            return effect;
        };
        if let Origin::Copy(path) = &setting.origin
            && let Some(variable) = self
                .variables
                .iter()
                .find(|variable| variable.name == *path)
        {
            let row = |value: &Value| {
                let literal = Expression::Literal(value.clone());
                let is_so = Expression::compare(
                    Comparison::Equal,
                    Expression::Variable(path.clone()),
                    literal,
                );
                Row {
                    when: Some((is_so, Language::Informal)),
                    values: vec![Some(value.clone())],
                }
            };
            setting.origin = Origin::Rows(variable.typed.iter().map(row).collect());
        }
        let keeps_reads = reads_own_instance && self.precision == Precision::Relations;
        if matches!(setting.origin, Origin::Rows(_)) && !keeps_reads {
            setting = setting.without_reads();
        }
        Effect::Set(setting)
    }

    fn follow_writes(&self, all: &mut Collection) {
        // The writes by the scope and the name of what they set. One that sets all has the empty name.
        let mut setters: FxHashMap<(VariableScope, String), Vec<(usize, usize)>> =
            FxHashMap::default();
        for (index, write) in all.writes.iter().enumerate() {
            let Effect::Set(setting) = &write.effect else {
                continue;
            };
            for (column, target) in setting.targets.iter().enumerate() {
                let scopes = match &**target {
                    "" => Vec::from_iter(self.scopes().visible(write.into)),
                    _ => vec![self.scopes().of_name(write.into, target)],
                };
                for scope in scopes {
                    setters
                        .entry((scope, root(target).to_owned()))
                        .or_default()
                        .push((index, column));
                }
            }
        }
        let mut next = self.variables.len();
        while let Some((operand, scope, expression)) = all.classifier.operand_at(next) {
            next += 1;
            let (scope, expression) = (self.scopes().numbered(scope), expression.clone());
            let names: FxHashSet<&str> = expression.variables().into_iter().map(root).collect();
            if names.iter().any(|name| name.starts_with(SHADOW)) {
                continue;
            }
            let mut found: Vec<(usize, usize)> = Vec::new();
            for name in names.into_iter().chain([""]) {
                found.extend(setters.get(&(scope, name.to_owned())).into_iter().flatten());
            }
            found.sort_unstable();
            for (write, column) in found {
                self.follow(all, write, column, operand, &expression);
            }
        }
    }

    /// Notes what one target of a write means for an operand with the same variable.
    fn follow(
        &self,
        all: &mut Collection,
        index: usize,
        column: usize,
        operand: OperandId,
        expression: &Expression,
    ) {
        let Collection {
            classifier,
            writes,
            shadows,
            ..
        } = all;
        let write = &mut writes[index];
        let Effect::Set(setting) = &write.effect else {
            return;
        };
        let target = &setting.targets[column];
        let path = expression.path().map(|path| path.join("."));
        if path
            .as_ref()
            .is_some_and(|path| !leads_into(target, path) && !leads_into(path, target))
        {
            return;
        }
        write.affected.push((operand, column));
        let below = path
            .as_ref()
            .filter(|path| leads_into(target, path))
            .map(|path| &path[target.len()..]);
        if setting.is_whole && below == Some("") {
            classifier.restrict_to_whole_numbers(operand);
        }
        match (&setting.origin, below) {
            (Origin::Copy(source), Some(below)) => {
                let source = format!("{source}{below}");
                let is_declared = self
                    .variables
                    .iter()
                    .any(|variable| variable.name == source);
                if source.split('.').count() > MAX_PATH_LENGTH || is_declared {
                    return;
                }
                let scope = self
                    .scopes()
                    .number(self.scopes().of_name(write.from, &source));
                let source = classifier.operand(&expression_of_path(&source), scope);
                classifier.align(source, operand);
                write.sources.insert(operand, source);
                if write.moment == Moment::Opening && write.into.inside.is_none() {
                    let name = Expression::Variable(format!("{SHADOW}{expression}"));
                    let shadow = classifier.operand(
                        &name,
                        self.scopes()
                            .number(VariableScope::Process(write.into.process)),
                    );
                    classifier.align(shadow, operand);
                    shadows.insert(operand, shadow);
                }
            }
            (Origin::Rows(rows), _) => {
                for value in rows.iter().filter_map(|row| row.values[column].as_ref()) {
                    if let Some(own) = value_of_operand(expression, target, value) {
                        classifier.name_value(operand, &own);
                    }
                }
                let is_read = |name: &str| {
                    classifier
                        .operands()
                        .any(|(_, _, other)| other.variables().contains(&name))
                };
                if write.row_conditions.is_empty()
                    && (rows.len() <= MAX_UNRELATED_ROWS || setting.reads(is_read))
                {
                    let mut classify = |(when, language): &(Expression, Language)| {
                        self.classify(classifier, write.from, when, *language)
                    };
                    write.row_conditions = rows
                        .iter()
                        .map(|row| row.when.as_ref().map(&mut classify))
                        .collect();
                }
            }
            _ => {}
        }
    }
}

fn passed(passage: &Passage, locals: &[Mapping]) -> Vec<Effect> {
    let mut effects = Vec::new();
    if passage.takes_all {
        effects.push(Effect::Set(Setting::new("", Origin::Copy(String::new()))));
        effects.extend(locals.iter().map(|local| {
            Effect::Set(Setting::new(
                &local.target,
                Origin::Copy(local.target.clone()),
            ))
        }));
    }
    effects.extend(
        passage
            .mappings
            .iter()
            .map(|mapping| Effect::Set(setting(mapping))),
    );
    effects
}
