//! What the file says that a node does to variables: its [`DataAction`]s, with their texts read.

use super::{Form, Resources};
use crate::*;
use faultline_decision::Summary;
use faultline_expression::classes::{OperandKind, kind_of};
use faultline_expression::{
    Arithmetic, Expression, Language, Script, Source, Statement, Value, Variables, evaluate, parse,
    statements,
};

#[derive(Clone, Debug)]
pub enum Effect {
    /// Any variable may change.
    Unseen,
    /// Only time passes.
    Wait,
    Set(Setting),
}

#[derive(Clone, Debug)]
pub struct Setting {
    /// Variables, or paths into them. The empty path stands for all variables.
    pub targets: Vec<String>,
    pub origin: Origin,
    /// Otherwise the old values may also stay.
    pub is_certain: bool,
    /// The value as the file writes it.
    pub formula: Option<Expression>,
    /// The value if a worker returns nothing that the mapping reads.
    pub without_results: Option<Box<(Expression, Language)>>,
    /// Whether a number that it gives is whole.
    pub is_whole: bool,
    /// Whether it may also be null, which then counts only where a flow calls for that.
    pub may_be_null: bool,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Unknown,
    /// Any value, for all that the checks know. A run with values evaluates it.
    Computed(Expression, Language),
    /// The value of this path.
    Copy(String),
    /// The first row that applies. One always does.
    Rows(Vec<Row>),
}

#[derive(Clone, Debug)]
pub struct Row {
    /// Without a condition it may apply or not.
    pub when: Option<(Expression, Language)>,
    /// For each target, its value if that is known.
    pub values: Vec<Option<Value>>,
}

impl Setting {
    pub fn new(target: &str, origin: Origin) -> Self {
        Self {
            targets: vec![target.to_owned()],
            origin,
            is_certain: true,
            formula: None,
            without_results: None,
            is_whole: false,
            may_be_null: false,
        }
    }

    fn of_expression(target: &str, expression: &Expression, language: Language) -> Self {
        let mut last = expression;
        while let Expression::If(parts) = last {
            last = &parts[2];
        }
        Self {
            is_whole: counts(expression, target),
            may_be_null: language == Language::Feel
                && matches!(last, Expression::Compare(..) | Expression::Not(_)),
            ..Self::new(target, Origin::of_expression(expression, language))
        }
    }

    /// For a value whose expression reads variables that are out of reach.
    pub fn without_reads(mut self) -> Self {
        match &mut self.origin {
            Origin::Copy(_) | Origin::Computed(..) => self.origin = Origin::Unknown,
            Origin::Rows(rows) => rows.iter_mut().for_each(|row| row.when = None),
            Origin::Unknown => {}
        }
        self.without_results = None;
        self
    }

    pub fn reads(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        match &self.origin {
            Origin::Copy(path) => is_wanted(root(path)),
            Origin::Computed(expression, _) => expression.variables().into_iter().any(is_wanted),
            Origin::Rows(rows) => {
                let mut conditions = rows.iter().filter_map(|row| row.when.as_ref());
                conditions.any(|(when, _)| when.variables().into_iter().any(&is_wanted))
            }
            Origin::Unknown => false,
        }
    }
}

impl Effect {
    /// For work that may not take place.
    pub fn uncertain(self) -> Self {
        match self {
            Self::Set(setting) => Self::Set(Setting {
                is_certain: false,
                ..setting.without_reads()
            }),
            other => other,
        }
    }

    /// For work that is cut short.
    pub fn unknown(self) -> Self {
        match self {
            Self::Set(setting) => Self::Set(Setting {
                origin: Origin::Unknown,
                without_results: None,
                ..setting
            }),
            other => other,
        }
    }
}

/// The variable that a path begins with.
pub fn root(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

impl Origin {
    fn one_of(values: impl IntoIterator<Item = Value>) -> Self {
        Self::Rows(
            values
                .into_iter()
                .map(|value| Row {
                    when: None,
                    values: vec![Some(value)],
                })
                .collect(),
        )
    }

    fn of_expression(expression: &Expression, language: Language) -> Self {
        if let Some(path) = expression.path() {
            return Self::Copy(path.join("."));
        }
        let row = |when: &Expression, value: Option<Value>| Row {
            when: Some((when.clone(), language)),
            values: vec![value],
        };
        let always = Expression::Literal(Value::Boolean(true));
        let constant = |part: &Expression| {
            evaluate(part, language, &Variables::new())
                .ok()
                .filter(|_| part.is_constant())
        };
        let mut rows = Vec::new();
        let mut rest = expression;
        while let Expression::If(parts) = rest {
            // As an operand, a condition is coerced to a truth value.
            let is_true = Expression::Not(Box::new(Expression::Not(Box::new(parts[0].clone()))));
            rows.push(row(&is_true, constant(&parts[1])));
            rest = &parts[2];
        }
        if matches!(
            rest,
            Expression::Compare(..) | Expression::Not(_) | Expression::Empty(_)
        ) {
            rows.push(row(rest, Some(Value::Boolean(true))));
            rows.push(row(&always, Some(Value::Boolean(false))));
        } else {
            rows.push(row(&always, constant(rest)));
        }
        if rows.iter().all(|row| row.values[0].is_none()) {
            Self::Computed(expression.clone(), language)
        } else {
            Self::Rows(rows)
        }
    }
}

fn source(snippet: &Snippet) -> Option<Source<'_>> {
    Source::recognize(&snippet.text, snippet.language.as_deref())
}

/// The value of a mapping or of a script's result. `None` if that takes code which is not understood.
fn expression_of(snippet: &Snippet) -> Option<(Expression, Language)> {
    let Some(source) = source(snippet) else {
        let text = Expression::Literal(Value::text(&snippet.text));
        return snippet.language.is_none().then_some((text, Language::El));
    };
    // FEEL has no side effects.
    let is_harmless =
        |expression: &Expression| expression.is_understood() || source.language == Language::Feel;
    Some((parse(source).ok().filter(is_harmless)?, source.language))
}

/// Whether it is the size of something, or counts the target up or down by one.
fn counts(expression: &Expression, target: &str) -> bool {
    let is_whole = |part: &Expression| matches!(part, Expression::Literal(Value::Number(number)) if number.to_whole().is_some());
    match expression {
        Expression::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, left, right) => {
            let is_target = left.path().is_some_and(|path| path.join(".") == target);
            is_target && **right == Expression::Literal(Value::whole(1))
                || counts(left, target) && (is_whole(right) || counts(right, target))
        }
        _ => kind_of(expression) == OperandKind::Count,
    }
}

pub fn setting(mapping: &Mapping) -> Setting {
    let set = |origin: Origin| Setting::new(&mapping.target, origin);
    let written = |text: &String, setting: Setting| Setting {
        formula: Some(Expression::Opaque(text.clone(), Vec::new())),
        ..setting
    };
    let of_snippet = |snippet: &Snippet| match expression_of(snippet) {
        Some((expression, language)) => {
            Setting::of_expression(&mapping.target, &expression, language)
        }
        None => set(Origin::Unknown),
    };
    match &mapping.source {
        MappingSource::Unknown => set(Origin::Unknown),
        MappingSource::Variable(name) => written(name, set(Origin::Copy(name.clone()))),
        MappingSource::Expression(snippet) => written(&snippet.text, of_snippet(snippet)),
        MappingSource::OfResults(snippet) => Setting {
            without_results: expression_of(snippet)
                .filter(|(expression, _)| !expression.is_constant())
                .map(Box::new),
            ..written(&snippet.text, of_snippet(snippet).without_reads())
        },
        MappingSource::Boolean => set(Origin::one_of([false, true].map(Value::Boolean))),
        MappingSource::WholeNumber => Setting {
            is_whole: true,
            ..set(Origin::Unknown)
        },
        MappingSource::OneOf {
            options,
            is_required,
        } => Setting {
            may_be_null: !is_required,
            ..set(Origin::one_of(options.iter().map(Value::text)))
        },
    }
}

fn of_script(snippet: &Snippet) -> Vec<Effect> {
    let named = source(snippet).map(|source| source.language);
    // Tools save Groovy and Java under many names, and the calls that matter look alike in all.
    let language = named
        .filter(|&language| language != Language::Feel)
        .unwrap_or(Language::Script(Script::Groovy));
    let effect = |statement: Statement| match statement {
        Statement::Unseen => Effect::Unseen,
        Statement::Set {
            variable,
            value,
            is_certain,
        } => {
            let setting = match &value {
                Some(value) => Setting::of_expression(&variable, value, language),
                None => Setting::new(&variable, Origin::Unknown),
            };
            let effect = Effect::Set(Setting {
                formula: value,
                ..setting
            });
            if is_certain {
                effect
            } else {
                effect.uncertain()
            }
        }
    };
    statements(&snippet.text, language)
        .into_iter()
        .map(effect)
        .collect()
}

fn of_form(form: &Form) -> Vec<Effect> {
    let effect = |(field, is_shown): &(Mapping, bool)| {
        let effect = Effect::Set(setting(field));
        if *is_shown {
            effect
        } else {
            effect.uncertain()
        }
    };
    form.fields.iter().map(effect).collect()
}

fn of_decision(summary: Option<&Summary>, result: &DecisionResult) -> Vec<Effect> {
    let variable = match result {
        DecisionResult::Natural(variable)
        | DecisionResult::Object(variable)
        | DecisionResult::List(variable) => Some(variable),
        DecisionResult::ByName => None,
    };
    let anything = variable.map_or(Effect::Unseen, |variable| {
        Effect::Set(Setting::new(variable, Origin::Unknown))
    });
    let Some(summary) =
        summary.filter(|summary| !summary.is_list && !matches!(result, DecisionResult::List(_)))
    else {
        return vec![anything];
    };
    let targets = match (result, variable) {
        (DecisionResult::Natural(variable), _) if summary.outputs.len() == 1 => {
            vec![variable.clone()]
        }
        (_, Some(variable)) => summary
            .outputs
            .iter()
            .map(|output| format!("{variable}.{output}"))
            .collect(),
        (_, None) => summary.outputs.clone(),
    };
    let row = |outcome: &faultline_decision::Outcome| {
        // Flowable sets nothing if no rule hits.
        let is_set = |value: &&Value| variable.is_some() || !value.is_null();
        Row {
            when: outcome.when.clone().map(|when| (when, Language::Feel)),
            values: outcome
                .values
                .iter()
                .map(|value| value.as_ref().filter(is_set).cloned())
                .collect(),
        }
    };
    let origin = Origin::Rows(summary.outcomes.iter().map(row).collect());
    let outputs = Effect::Set(Setting {
        targets,
        may_be_null: summary.misses_null,
        ..Setting::new("", origin)
    });
    match &outputs {
        Effect::Set(setting)
            if variable.is_some_and(|variable| setting.targets[0] != *variable) =>
        {
            vec![anything, outputs]
        }
        _ => vec![outputs],
    }
}

pub struct Effects<'a> {
    pub model: &'a Model,
    pub resources: &'a Resources,
}

impl<'a> Effects<'a> {
    fn execution(&self, id: &str) -> Option<&'a Execution> {
        self.model.executions.get(id)
    }

    fn of_actions(&self, actions: &[DataAction], results: &[DataAction]) -> Vec<Effect> {
        let of_action = |action: &DataAction| match action {
            DataAction::Unseen => vec![Effect::Unseen],
            DataAction::Script(snippet) => of_script(snippet),
            DataAction::Map(mapping) => self.of_mapping(mapping, results),
            DataAction::Form(reference) => {
                let form = self
                    .resources
                    .forms
                    .iter()
                    .find(|form| form.is_named(reference));
                form.map(of_form).unwrap_or_default()
            }
            DataAction::EmbeddedForm(json) => Form::read("", json)
                .map(|form| of_form(&form))
                .unwrap_or_default(),
            DataAction::Decide { decision, result } => {
                of_decision(self.resources.decision(decision), result)
            }
        };
        actions.iter().flat_map(of_action).collect()
    }

    fn of_mapping(&self, mapping: &Mapping, results: &[DataAction]) -> Vec<Effect> {
        let mut effects = vec![Effect::Set(setting(mapping))];
        match &mapping.source {
            MappingSource::Expression(snippet) if expression_of(snippet).is_none() => {
                effects.splice(0..0, of_script(snippet));
            }
            MappingSource::OfResults(snippet) => {
                if let Some(path) = expression_of(snippet)
                    .and_then(|(expression, _)| Some(expression.path()?.join(".")))
                {
                    let results = self.of_actions(results, &[]).into_iter();
                    effects.extend(
                        results.filter_map(|result| renamed(result, &path, &mapping.target)),
                    );
                }
            }
            _ => {}
        }
        effects
    }

    /// What an activity sets for itself alone is left out, and what it reads of that is unknown.
    fn without_locals(&self, node: &Node, mut effects: Vec<Effect>) -> Vec<Effect> {
        let locals = self
            .execution(&node.id)
            .map_or(&[][..], |execution| &execution.locals);
        let is_local = |name: &str| locals.iter().any(|local| root(&local.target) == name);
        for effect in &mut effects {
            if let Effect::Set(setting) = effect {
                setting
                    .without_results
                    .take_if(|own| own.0.variables().into_iter().any(is_local));
                if setting.reads(is_local) {
                    *setting = setting.clone().without_reads();
                }
                if setting.targets.iter().any(|target| is_local(root(target)))
                    && node.children.is_empty()
                {
                    setting.is_certain = false;
                    *setting = setting.clone().without_reads();
                }
            }
        }
        effects
    }

    pub fn on_entry(&self, node: NodeId) -> Vec<Effect> {
        let node = &self.model.nodes[node];
        let listeners = self
            .execution(&node.id)
            .map(|execution| self.of_actions(&execution.on_entry, &[]));
        self.without_locals(node, listeners.unwrap_or_default())
    }

    pub fn on_flow(&self, flow: FlowId) -> Vec<Effect> {
        let execution = self.execution(&self.model.flows[flow].id);
        execution
            .map(|execution| self.of_actions(&execution.on_entry, &[]))
            .unwrap_or_default()
    }

    /// What has happened once the node completes.
    pub fn of_work(&self, id: NodeId) -> Vec<Effect> {
        let node = &self.model.nodes[id];
        let execution = self.execution(&node.id);
        let mut effects = self.of_interrupted_work(node);
        match execution.and_then(|execution| execution.work.as_ref()) {
            Some(work) => effects.extend(self.of_actions(work, &[])),
            None if self.may_change_anything(id) => effects.push(Effect::Unseen),
            None => {}
        }
        if node.catches() && node.link_name().is_none() && !node.triggers().is_empty() {
            effects.push(Effect::Wait);
        }
        if let Some(execution) = execution {
            effects.extend(self.of_actions(&execution.on_exit, &execution.results));
        }
        self.without_locals(node, effects)
    }

    /// What comes back from a call, where nothing is known of the called process.
    pub fn of_return(&self, node: &Node) -> Vec<Effect> {
        let Some(passing) = self
            .execution(&node.id)
            .and_then(|execution| execution.passing.as_ref())
        else {
            return Vec::new();
        };
        let mapped = passing
            .outward
            .mappings
            .iter()
            .map(|mapping| Effect::Set(setting(mapping).without_reads()));
        passing
            .outward
            .takes_all
            .then_some(Effect::Unseen)
            .into_iter()
            .chain(mapped)
            .collect()
    }

    /// By its type alone: it runs code, takes input or receives a message.
    pub fn may_change_anything(&self, id: NodeId) -> bool {
        let (model, node) = (self.model, &self.model.nodes[id]);
        let has_mappings = self
            .execution(&node.id)
            .is_some_and(|execution| execution.passing.is_some());
        let brings_data = |trigger: &Trigger| {
            matches!(
                trigger,
                Trigger::Message(_) | Trigger::Signal(_) | Trigger::Unspecified
            )
        };
        let by_type = match node.activity_kind() {
            Some(ActivityKind::Receive { .. }) => true,
            // An engine passes nothing back that the call does not name.
            Some(ActivityKind::Call(_)) => {
                !has_mappings && model.processes[node.process].engine.is_none()
            }
            Some(ActivityKind::Task | ActivityKind::Send) => node.runs_code(),
            Some(_) => node.children.is_empty(),
            None => {
                node.catches()
                    && (node.triggers().iter().any(brings_data) || node.triggers().len() > 1)
            }
        };
        by_type
            || model
                .message_flows
                .iter()
                .any(|flow| flow.target == Endpoint::Node(id))
    }

    /// An event that leaves an activity comes after any part of the activity's work.
    pub fn of_interrupted_work(&self, event: &Node) -> Vec<Effect> {
        let model = self.model;
        if let Some(host) = event
            .host()
            .filter(|&host| model.nodes[host].children.is_empty())
        {
            let work = self
                .of_work(host)
                .into_iter()
                .chain(self.of_return(&model.nodes[host]));
            let is_raised = |trigger: &Trigger| {
                matches!(trigger, Trigger::Error(_)) && model.nodes[host].runs_code()
            };
            let raised = event
                .triggers()
                .iter()
                .any(is_raised)
                .then_some(Effect::Unseen);
            return work.map(Effect::unknown).chain(raised).collect();
        }
        let watched = match (event.host(), event.parent) {
            _ if !event.catches()
                || !matches!(
                    event.triggers(),
                    [Trigger::Error(_) | Trigger::Escalation(_)]
                ) =>
            {
                return Vec::new();
            }
            (Some(host), _) => &model.nodes[host].children,
            (None, Some(handler)) => model.siblings(handler),
            (None, None) => return Vec::new(),
        };
        let inside = faultline_base::graph::reachable(watched.iter().copied(), |node| {
            model.nodes[node].children.iter().copied()
        });
        let may_raise = |node: &Node| {
            node.runs_code() || matches!(node.activity_kind(), Some(ActivityKind::Call(_)))
        };
        Vec::from_iter(
            inside
                .iter()
                .any(|&node| may_raise(&model.nodes[node]))
                .then_some(Effect::Unseen),
        )
    }
}

/// The part of a result that lies under the path `from`, moved to `to`.
fn renamed(result: Effect, from: &str, to: &str) -> Option<Effect> {
    let Effect::Set(mut setting) = result else {
        return None;
    };
    let moved = |target: &String| {
        let below = target
            .strip_prefix(from)
            .filter(|below| below.is_empty() || below.starts_with('.'));
        below.map(|below| format!("{to}{below}"))
    };
    let targets: Vec<Option<String>> = setting.targets.iter().map(moved).collect();
    if let Origin::Rows(rows) = &mut setting.origin {
        for row in rows {
            let mut is_kept = targets.iter().map(Option::is_some);
            row.values.retain(|_| is_kept.next() == Some(true));
        }
    }
    setting.targets = targets.into_iter().flatten().collect();
    (!setting.targets.is_empty()).then_some(Effect::Set(setting))
}
