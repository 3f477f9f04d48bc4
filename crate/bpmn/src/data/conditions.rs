//! Tells for each condition whether it is an expression, and reads it.

use super::binding::{Binder, Strangers, join_declared_paths};
use super::{Declarations, Site, Variable};
use crate::*;
use faultline_base::Error;
use faultline_expression::{
    Expression, Language, Source, Value, Variables, evaluate, informal, parse, parse_feel,
};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub enum Reading {
    /// There is no condition.
    Absent,
    /// It may be true or false each time.
    Words,
    /// The user has made it a free choice.
    Cleared,
    /// The user has typed it, and it is a free choice for this reason.
    Unreadable(Error),
    Invalid(Invalidity),
    Expression(Expression, Language),
}

#[derive(Clone, Debug)]
pub enum Invalidity {
    Syntax(Error),
    /// It gives a value of this type.
    NotBoolean(&'static str),
    /// Text stands outside `${ }`, which makes the whole a text.
    Template,
    /// It lacks the marks by which this engine knows an expression.
    Unmarked(Engine),
}

impl Reading {
    pub fn expression(&self) -> Option<(&Expression, Language)> {
        match self {
            Self::Expression(expression, language) => Some((expression, *language)),
            _ => None,
        }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self, Self::Expression(Expression::Literal(_), _))
    }
}

/// Which conditions guide the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Guides {
    #[default]
    AllExpressions,
    /// Only those on declared variables, as in a choreography, where no party owns a variable.
    Declared,
    /// The same, and an exclusive gateway takes any true flow. That is the meaning of a scenario in
    /// version 1 or 2 of its format.
    DeclaredInAnyOrder,
}

#[derive(Clone, Debug, Default)]
pub struct Conditions {
    pub flows: IndexVec<FlowId, Reading>,
    /// Of loops, conditional events and complex gateways, and completion conditions.
    pub nodes: FxHashMap<NodeId, Reading>,
    pub guides: Guides,
}

/// Whether a condition on this flow has a say in where tokens go.
pub fn is_conditional(model: &Model, id: FlowId) -> bool {
    let source = &model.nodes[model.flows[id].source];
    let decides = matches!(
        source.gateway(),
        Some(Gateway::Exclusive | Gateway::Inclusive | Gateway::Complex)
    );
    source.default != Some(id) && (decides || source.activity().is_some())
}

/// The condition that decides whether the node goes on, ends early or fires.
pub fn condition_of_node(model: &Model, id: NodeId) -> Option<&Snippet> {
    let node = &model.nodes[id];
    let counts = match &node.kind {
        NodeKind::Activity(activity) => {
            matches!(activity.repeat, Repeat::Loop { .. })
                || activity.completion == Some(Completion::Unknown)
        }
        NodeKind::Event(event) => event.triggers == [Trigger::Conditional] && !node.is_closing,
        NodeKind::Gateway(_) => node.threshold.is_some(),
    };
    model
        .executions
        .get(&node.id)?
        .condition
        .as_ref()
        .filter(|_| counts)
}

/// As [`condition_of_node`], but also one that only counts instances.
pub fn written_condition(model: &Model, id: NodeId) -> Option<&Snippet> {
    let node = &model.nodes[id];
    let of_instances = || {
        model
            .executions
            .get(&node.id)?
            .condition
            .as_ref()
            .filter(|_| node.activity().is_some())
    };
    condition_of_node(model, id).or_else(of_instances)
}

impl Conditions {
    pub fn read(
        model: &Model,
        declarations: &Declarations,
        variables: &[Variable],
        guides: Guides,
    ) -> Self {
        let reader = Reader {
            model,
            variables,
            guides,
        };
        let typed: FxHashMap<&str, &str> = declarations
            .conditions
            .iter()
            .rev()
            .map(|condition| (&*condition.flow, condition.text.trim()))
            .collect();
        let of_flow = |(id, flow): (FlowId, &Flow)| match (typed.get(&*flow.id), &flow.condition) {
            _ if !is_conditional(model, id) => Reading::Absent,
            (Some(&""), _) => Reading::Cleared,
            (Some(text), _) => reader.typed(text),
            (None, None) => Reading::Absent,
            (None, Some(text)) => {
                let own = model
                    .executions
                    .get(&flow.id)
                    .and_then(|execution| execution.condition.as_ref());
                reader.own(
                    flow.source,
                    own.unwrap_or(&Snippet {
                        text: text.clone(),
                        language: None,
                    }),
                )
            }
        };
        // The compiler runs a condition that only counts instances. It may still be invalid.
        let of_node = |node: NodeId| {
            let reading = reader.own(node, written_condition(model, node)?);
            let counts =
                condition_of_node(model, node).is_some() || matches!(reading, Reading::Invalid(_));
            counts.then_some((node, reading))
        };
        Self {
            flows: model.flows.iter_enumerated().map(of_flow).collect(),
            nodes: model.nodes.indices().filter_map(of_node).collect(),
            guides,
        }
    }

    /// For a model in which no condition can be an expression, which takes no parser to tell.
    pub fn of_sketch(model: &Model) -> Option<Self> {
        let words = |element: &str, text: &str, node: NodeId| {
            let process = &model.processes[model.nodes[node].process];
            let snippet = model
                .executions
                .get(element)
                .and_then(|own| own.condition.as_ref());
            let may_be_code = text.contains(['=', '<', '>', '{'])
                || snippet
                    .and_then(|snippet| snippet.language.as_ref())
                    .is_some_and(|name| !name.contains("XPath"))
                || process.executable == Some(true) && process.engine.is_some();
            (text.is_empty() || !may_be_code).then_some(Reading::Words)
        };
        let mut conditions = Self::default();
        for (id, flow) in model.flows.iter_enumerated() {
            let text = flow
                .condition
                .as_ref()
                .filter(|_| is_conditional(model, id));
            conditions.flows.push(match text {
                Some(text) => words(&flow.id, text, flow.source)?,
                None => Reading::Absent,
            });
        }
        for (id, node) in model.nodes.iter_enumerated() {
            if let Some(snippet) = written_condition(model, id) {
                let reading =
                    words(&node.id, &snippet.text, id).filter(|_| node.gateway().is_none())?;
                conditions
                    .nodes
                    .extend(condition_of_node(model, id).map(|_| (id, reading)));
            }
        }
        Some(conditions)
    }

    /// Those of the flows, and then those of the nodes.
    pub fn all(&self) -> impl Iterator<Item = (Site, &Reading)> {
        let mut nodes = Vec::from_iter(&self.nodes);
        nodes.sort_by_key(|&(&node, _)| node);
        let flows = self
            .flows
            .iter_enumerated()
            .map(|(flow, reading)| (Site::Flow(flow), reading));
        flows.chain(
            nodes
                .into_iter()
                .map(|(&node, reading)| (Site::Node(node), reading)),
        )
    }

    pub fn has_expressions(&self) -> bool {
        self.flows
            .iter()
            .chain(self.nodes.values())
            .any(|reading| reading.expression().is_some())
    }
}

struct Reader<'a> {
    model: &'a Model,
    variables: &'a [Variable],
    guides: Guides,
}

impl Reader<'_> {
    fn is_declared(&self, name: &str) -> bool {
        self.variables.iter().any(|variable| variable.name == name)
    }

    fn reads_only_declared(&self, expression: &Expression) -> bool {
        let names = expression.variables();
        expression.is_understood()
            && !names.is_empty()
            && names.iter().all(|name| self.is_declared(name))
    }

    fn accept(&self, expression: Expression, language: Language) -> Reading {
        if self.guides != Guides::AllExpressions && !self.reads_only_declared(&expression) {
            return Reading::Words;
        }
        Reading::Expression(expression, language)
    }

    fn typed(&self, text: &str) -> Reading {
        match typed_condition(text, self.variables) {
            Ok((expression, language)) => self.accept(expression, language),
            Err(error) => Reading::Unreadable(error),
        }
    }

    /// The file's own condition, at or after this node.
    fn own(&self, node: NodeId, snippet: &Snippet) -> Reading {
        let process = &self.model.processes[self.model.nodes[node].process];
        let is_executable =
            process.executable == Some(true) && self.guides == Guides::AllExpressions;
        let engine = process.engine.filter(|_| is_executable);
        let text = snippet.text.trim();
        let language = snippet.language.as_deref();
        let Some(source) = Source::recognize(text, language) else {
            return match engine {
                // The standard's own functions show that it is XPath, and meant for another engine.
                _ if text.is_empty() || text.contains("getDataObject(") => Reading::Words,
                // A script in a language that is not read is an unknown truth value.
                Some(_) if language.is_some_and(|name| !name.contains('/')) => opaque(text),
                Some(engine) => Reading::Invalid(Invalidity::Unmarked(engine)),
                None => self.unmarked(text),
            };
        };
        if let Some(engine) =
            engine.filter(|&engine| language.is_none() && !is_language_of(source.language, engine))
        {
            return Reading::Invalid(Invalidity::Unmarked(engine));
        }
        let invalidity = match parse(source) {
            Ok(mut expression) => match not_boolean(&expression, source.language) {
                Some(invalidity) => invalidity,
                None => {
                    join_declared_paths(&mut expression, self.variables);
                    return self.accept(expression, source.language);
                }
            },
            Err(_) if matches!(source.language, Language::Script(_)) => return opaque(text),
            Err(error) => Invalidity::Syntax(error),
        };
        // A sketch may begin its words with `=`, or have a tool that calls them all FEEL.
        let is_meant_so = is_executable && (text.starts_with('=') || engine.is_some())
            || source.language == Language::El;
        if is_meant_so && self.guides == Guides::AllExpressions {
            Reading::Invalid(invalidity)
        } else {
            self.unmarked(text)
        }
    }

    /// Words, unless they read declared variables or plainly compare names with values.
    fn unmarked(&self, text: &str) -> Reading {
        let Ok(mut expression) = informal::parse(text) else {
            return Reading::Words;
        };
        let binder = Binder {
            text,
            variables: self.variables,
            strangers: Strangers::AreUnequal,
        };
        if let Err(error) = binder.bind(&mut expression) {
            return Reading::Unreadable(error);
        }
        let is_plain = text.contains(['=', '<', '>']) && compares_with_values(&expression);
        if is_plain || self.reads_only_declared(&expression) {
            self.accept(expression, Language::Informal)
        } else {
            Reading::Words
        }
    }
}

fn opaque(text: &str) -> Reading {
    let folded = Vec::from_iter(text.split_whitespace()).join(" ");
    Reading::Expression(Expression::Opaque(folded, Vec::new()), Language::El)
}

fn is_language_of(language: Language, engine: Engine) -> bool {
    (language == Language::Feel) == (engine == Engine::Camunda8)
}

fn compares_with_values(expression: &Expression) -> bool {
    match expression {
        Expression::Compare(_, left, right) => left.is_constant() != right.is_constant(),
        _ => expression.children().into_iter().all(compares_with_values),
    }
}

/// Why an expression can never be true or false, if that is so. A script may take any value for one.
fn not_boolean(expression: &Expression, language: Language) -> Option<Invalidity> {
    let gives = |type_name: &'static str| Some(Invalidity::NotBoolean(type_name));
    match expression {
        _ if matches!(language, Language::Script(_)) => None,
        Expression::Call { function, .. } if function == "string" && language == Language::El => {
            Some(Invalidity::Template)
        }
        Expression::Arithmetic(..) | Expression::Negate(_) => gives("a number"),
        Expression::List(_) => gives("a list"),
        Expression::Context(_) => gives("an object"),
        _ if expression.is_constant() => match evaluate(expression, language, &Variables::new()) {
            Ok(Value::Boolean(_)) | Err(_) => None,
            // `not(null)` is null, and so a flow that is never taken.
            Ok(Value::Null) if !matches!(expression, Expression::Literal(_)) => None,
            Ok(value) => gives(value.type_name()),
        },
        _ => None,
    }
}

/// A condition that the user has typed. With an engine's marks it is in that language, if it can be.
pub fn typed_condition(text: &str, declared: &[Variable]) -> Result<(Expression, Language), Error> {
    let marked = Source::recognize(text, None)
        .and_then(|source| Some((parse(source).ok()?, source.language)));
    let unmarked = || match informal::parse(text) {
        Ok(expression) => Ok((expression, Language::Informal)),
        Err(error) => parse_feel(text, &[])
            .map(|expression| (expression, Language::Feel))
            .map_err(|_| error),
    };
    let (mut expression, language) = marked.map_or_else(unmarked, Ok)?;
    join_declared_paths(&mut expression, declared);
    let binder = Binder {
        text,
        variables: declared,
        strangers: Strangers::AreUnequal,
    };
    binder.bind(&mut expression)?;
    Ok((expression, language))
}
