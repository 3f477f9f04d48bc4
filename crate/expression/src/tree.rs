//! The syntax tree that all languages share. What an operator means depends on the language.

use crate::Value;
use std::cmp::Ordering;

/// The name under which a unary test reads the value that it tests.
pub const INPUT: &str = "?";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Feel,
    /// The Java expression language, as JUEL evaluates it in Camunda 7 and Flowable.
    El,
    Script(Script),
    /// What people type: see [`crate::informal`]. It is evaluated as FEEL, except that values of
    /// different types are plainly unequal, and in no order.
    Informal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Script {
    Groovy,
    JavaScript,
    Python,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Literal(Value),
    /// A variable by its name. In FEEL one that is not set is null, and elsewhere it is an error.
    Variable(String),
    /// `execution.getVariable("x")`: null if it is not set.
    GetVariable(String),
    /// `execution.hasVariable("x")`.
    HasVariable(String),
    Member(Box<Expression>, String),
    /// `list[1]` or `map["key"]`, and FEEL's filter `list[item > 1]`.
    Index(Box<Expression>, Box<Expression>),
    List(Vec<Expression>),
    Context(Vec<(String, Expression)>),
    Negate(Box<Expression>),
    Arithmetic(Arithmetic, Box<Expression>, Box<Expression>),
    Compare(Comparison, Box<Expression>, Box<Expression>),
    Not(Box<Expression>),
    And(Vec<Expression>),
    Or(Vec<Expression>),
    /// EL's `empty x`.
    Empty(Box<Expression>),
    /// The condition, the value if it holds, and the value if not.
    If(Box<[Expression; 3]>),
    /// A value and a unary test that is no comparison or range: it passes if it equals the test's
    /// value, or is in that list.
    In(Box<Expression>, Box<Expression>),
    /// With the name of the type.
    InstanceOf(Box<Expression>, String),
    Call {
        function: String,
        arguments: Vec<Expression>,
    },
    Method {
        receiver: Box<Expression>,
        name: String,
        arguments: Vec<Expression>,
    },
    /// `some name in list satisfies body`, and its kin.
    Iterate {
        quantifier: Quantifier,
        name: String,
        list: Box<Expression>,
        body: Box<Expression>,
    },
    /// What is valid and has no meaning here, such as a date or a function's definition: its text,
    /// and the expressions in it that read variables.
    Opaque(String, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Some,
    Every,
    /// `for … return`, which gives the list of the body's values.
    For,
}

impl Comparison {
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    /// Whether it asks for an order, and not only for equality.
    pub fn orders(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }

    /// The same comparison with its sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
    }
}

impl Expression {
    pub fn compare(comparison: Comparison, left: Self, right: Self) -> Self {
        Self::Compare(comparison, Box::new(left), Box::new(right))
    }

    pub fn input() -> Self {
        Self::Variable(INPUT.to_owned())
    }

    /// The expressions directly inside it.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Literal(_) | Self::Variable(_) | Self::GetVariable(_) | Self::HasVariable(_) => {
                Vec::new()
            }
            Self::Member(inner, _)
            | Self::Negate(inner)
            | Self::Not(inner)
            | Self::Empty(inner)
            | Self::InstanceOf(inner, _) => vec![inner],
            Self::Index(left, right)
            | Self::Arithmetic(_, left, right)
            | Self::Compare(_, left, right)
            | Self::In(left, right) => vec![left, right],
            Self::List(parts) | Self::And(parts) | Self::Or(parts) | Self::Opaque(_, parts) => {
                parts.iter().collect()
            }
            Self::Context(entries) => entries.iter().map(|(_, value)| value).collect(),
            Self::If(parts) => parts.iter().collect(),
            Self::Call { arguments, .. } => arguments.iter().collect(),
            Self::Method {
                receiver,
                arguments,
                ..
            } => [&**receiver].into_iter().chain(arguments).collect(),
            Self::Iterate { list, body, .. } => vec![list, body],
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Literal(_) | Self::Variable(_) | Self::GetVariable(_) | Self::HasVariable(_) => {
                Vec::new()
            }
            Self::Member(inner, _)
            | Self::Negate(inner)
            | Self::Not(inner)
            | Self::Empty(inner)
            | Self::InstanceOf(inner, _) => vec![inner],
            Self::Index(left, right)
            | Self::Arithmetic(_, left, right)
            | Self::Compare(_, left, right)
            | Self::In(left, right) => vec![left, right],
            Self::List(parts) | Self::And(parts) | Self::Or(parts) | Self::Opaque(_, parts) => {
                parts.iter_mut().collect()
            }
            Self::Context(entries) => entries.iter_mut().map(|(_, value)| value).collect(),
            Self::If(parts) => parts.iter_mut().collect(),
            Self::Call { arguments, .. } => arguments.iter_mut().collect(),
            Self::Method {
                receiver,
                arguments,
                ..
            } => [&mut **receiver].into_iter().chain(arguments).collect(),
            Self::Iterate { list, body, .. } => vec![list, body],
        }
    }

    /// Replaces each outermost part for which `replacement` has one.
    pub fn substitute(&mut self, replacement: &mut dyn FnMut(&Self) -> Option<Self>) {
        if let Some(new) = replacement(self) {
            *self = new;
            return;
        }
        for child in self.children_mut() {
            child.substitute(replacement);
        }
    }

    /// The name of each variable that it reads, once for each time. A name that is only the receiver
    /// of a method that we do not know is left out, since it is mostly a bean's.
    pub fn variables(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.collect_variables(&mut names);
        names
    }

    fn collect_variables<'a>(&'a self, names: &mut Vec<&'a str>) {
        let mut collect_except = |inner: &'a Self, is_bound: &dyn Fn(&str) -> bool| {
            names.extend(inner.variables().into_iter().filter(|name| !is_bound(name)));
        };
        match self {
            Self::Variable(name) | Self::GetVariable(name) | Self::HasVariable(name) => {
                names.push(name);
            }
            Self::Iterate {
                name, list, body, ..
            } => {
                collect_except(list, &|_| false);
                collect_except(body, &|read| read == name);
            }
            Self::Index(list, filter) => {
                collect_except(list, &|_| false);
                collect_except(filter, &|read| read == crate::evaluate::FILTERED_ITEM);
            }
            Self::Context(entries) => {
                for (position, (_, value)) in entries.iter().enumerate() {
                    let earlier = &entries[..position];
                    collect_except(value, &|read| earlier.iter().any(|(key, _)| key == read));
                }
            }
            Self::Method {
                receiver,
                arguments,
                ..
            } if self.is_foreign_call() && matches!(**receiver, Self::Variable(_)) => {
                for argument in arguments {
                    collect_except(argument, &|read| read == "execution");
                }
            }
            _ => {
                for child in self.children() {
                    child.collect_variables(names);
                }
            }
        }
    }

    /// Whether it calls a function or method that [`crate::evaluate`] does not know.
    fn is_foreign_call(&self) -> bool {
        match self {
            Self::Call {
                function,
                arguments,
            } => !crate::evaluate::is_built_in(function, arguments.len()),
            Self::Method {
                name, arguments, ..
            } => !crate::evaluate::is_known_method(name, arguments.len()),
            _ => false,
        }
    }

    /// Whether its value follows from the values of its variables: it runs no code of the user's,
    /// and has nothing opaque.
    pub fn is_understood(&self) -> bool {
        !self.is_foreign_call()
            && !matches!(self, Self::Opaque(..))
            && self.children().into_iter().all(Self::is_understood)
    }

    /// Whether it has the same value everywhere.
    pub fn is_constant(&self) -> bool {
        self.is_understood() && self.variables().is_empty()
    }

    /// The longest paths that it reads, each once, with dots between their keys.
    pub fn paths(&self) -> Vec<String> {
        let variables = self.variables();
        let mut paths = Vec::new();
        let mut open = vec![self];
        while let Some(part) = open.pop() {
            match part.path() {
                Some(path) if variables.contains(&path[0]) => paths.push(path.join(".")),
                _ => open.extend(part.children().into_iter().rev()),
            }
        }
        Vec::from_iter(indexmap::IndexSet::<String>::from_iter(paths))
    }

    /// The variable and the keys that it reads, if it does nothing else: `order.customer.tier`.
    pub fn path(&self) -> Option<Vec<&str>> {
        let (inner, key) = match self {
            Self::Variable(name) | Self::GetVariable(name) => return Some(vec![name]),
            Self::Member(inner, key) => (inner, key),
            Self::Index(inner, index) => match &**index {
                Self::Literal(Value::Text(key)) => (inner, key),
                _ => return None,
            },
            _ => return None,
        };
        let mut path = inner.path()?;
        path.push(key);
        Some(path)
    }
}
