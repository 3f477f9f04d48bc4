//! The decisions of one file, whichever version of DMN and whichever tool it comes from.

use crate::Finding;
use crate::temporal::Scale;
use faultline_expression::{Expression, INPUT, Language, Value, Variables, evaluate};

#[derive(Clone, Debug)]
pub struct Definitions {
    pub name: String,
    pub dialect: Dialect,
    /// With the business knowledge models, in the file's order.
    pub decisions: Vec<Decision>,
    /// Also those inside other logic.
    pub tables: Vec<Table>,
    /// The variables of the input data.
    pub input_names: Vec<String>,
    /// What is broken in the file.
    pub flaws: Vec<Finding>,
}

/// Engines differ in how entries are written, and in how one decision reads another's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Standard,
    Camunda7,
    Camunda8,
    Flowable,
}

#[derive(Clone, Debug)]
pub struct Decision {
    pub id: String,
    /// Its id if it has no name.
    pub name: String,
    /// The name of its result.
    pub variable: String,
    pub line: u32,
    /// Only a business knowledge model has them.
    pub parameters: Option<Vec<String>>,
    /// The decisions that it needs. Those that would close a cycle are left out.
    pub requires: Vec<usize>,
    pub logic: Logic,
}

/// What DMN calls a boxed expression.
#[derive(Clone, Debug)]
pub enum Logic {
    /// By its index in [`Definitions::tables`].
    Table(usize),
    Literal(Entry),
    /// An entry without a name is the result.
    Context(Vec<(Option<String>, Logic)>),
    Invocation {
        function: String,
        arguments: Vec<(String, Logic)>,
    },
    List(Vec<Logic>),
    /// The condition, the value if it holds, and the value if not.
    Conditional(Box<[Logic; 3]>),
    /// There is none, or it is of a kind that is not evaluated.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Table {
    /// The decision that holds it.
    pub decision: usize,
    pub id: Option<String>,
    pub line: u32,
    /// `None` if the file names one that DMN does not have.
    pub hit_policy: Option<HitPolicy>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitPolicy {
    Unique,
    First,
    Priority,
    Any,
    Collect(Option<Aggregation>),
    RuleOrder,
    OutputOrder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregation {
    Sum,
    Min,
    Max,
    Count,
}

#[derive(Clone, Debug)]
pub struct Input {
    /// Its expression's text if it has no label.
    pub label: String,
    pub value: Entry,
    pub value_type: Type,
    /// Set if its entries compare it with dates, times or durations of one kind.
    pub scale: Option<Scale>,
}

#[derive(Clone, Debug)]
pub struct Output {
    /// The decision's variable if it has no name.
    pub name: String,
    pub label: String,
    /// Tests on [`INPUT`], from the highest priority down.
    pub priorities: Vec<Expression>,
    pub default: Option<Entry>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub id: Option<String>,
    pub line: u32,
    pub description: String,
    /// One for each input: a condition on [`INPUT`].
    pub tests: Vec<Entry>,
    /// One for each output.
    pub results: Vec<Entry>,
}

/// One expression of the file. One that is broken, or in an unknown language, is opaque.
#[derive(Clone, Debug)]
pub struct Entry {
    pub text: String,
    pub expression: Expression,
    pub language: Language,
}

#[derive(Clone, Debug, Default)]
pub struct Type {
    pub base: BaseType,
    /// Tests on [`INPUT`], all of which an allowed value passes.
    pub allowed: Vec<Expression>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BaseType {
    Number,
    Integer,
    Text,
    Boolean,
    #[default]
    Other,
}

impl Dialect {
    /// Whether each output of a decision becomes a variable of its own.
    pub(crate) fn shares_variables(self) -> bool {
        matches!(self, Self::Camunda7 | Self::Flowable)
    }
}

impl BaseType {
    pub fn admits(self, value: &Value) -> bool {
        matches!(
            (self, value),
            (Self::Other, _)
                | (_, Value::Null)
                | (Self::Number | Self::Integer, Value::Number(_))
                | (Self::Text, Value::Text(_))
                | (Self::Boolean, Value::Boolean(_))
        )
    }
}

impl HitPolicy {
    /// Whether the result is a list, with an item for each rule that hits.
    pub fn gives_list(self) -> bool {
        matches!(
            self,
            Self::Collect(None) | Self::RuleOrder | Self::OutputOrder
        )
    }

    /// Whether the result is the outputs of one rule.
    pub fn is_single(self) -> bool {
        matches!(
            self,
            Self::Unique | Self::First | Self::Priority | Self::Any
        )
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Unique => "UNIQUE",
            Self::First => "FIRST",
            Self::Priority => "PRIORITY",
            Self::Any => "ANY",
            Self::Collect(None) => "COLLECT",
            Self::Collect(Some(Aggregation::Sum)) => "COLLECT SUM",
            Self::Collect(Some(Aggregation::Min)) => "COLLECT MIN",
            Self::Collect(Some(Aggregation::Max)) => "COLLECT MAX",
            Self::Collect(Some(Aggregation::Count)) => "COLLECT COUNT",
            Self::RuleOrder => "RULE ORDER",
            Self::OutputOrder => "OUTPUT ORDER",
        }
    }
}

impl Entry {
    pub(crate) fn feel(text: impl Into<String>, expression: Expression) -> Self {
        Self {
            text: text.into(),
            expression,
            language: Language::Feel,
        }
    }

    pub(crate) fn opaque(text: &str) -> Self {
        Self::feel(text, Expression::Opaque(text.to_owned(), Vec::new()))
    }

    /// Its value, if that is the same everywhere.
    pub fn constant(&self) -> Option<Value> {
        if !self.expression.is_constant() {
            return None;
        }
        evaluate(&self.expression, self.language, &Variables::new()).ok()
    }

    /// Whether it is the test `-`, which every value passes.
    pub fn is_dash(&self) -> bool {
        self.expression == Expression::Literal(Value::Boolean(true))
    }
}

impl Rule {
    /// Whether it matches whatever the inputs are.
    pub fn catches_all(&self) -> bool {
        self.tests.iter().all(Entry::is_dash)
    }

    pub(crate) fn has_tests_of(&self, other: &Self) -> bool {
        let mut pairs = self.tests.iter().zip(&other.tests);
        pairs.all(|(own, other)| {
            (&own.expression, own.language) == (&other.expression, other.language)
        })
    }

    pub fn constants(&self) -> Vec<Option<Value>> {
        self.results.iter().map(Entry::constant).collect()
    }
}

impl Table {
    pub fn has_default(&self) -> bool {
        self.outputs.iter().any(|output| output.default.is_some())
    }

    /// The place of these outputs in the order of the output values. The least comes first.
    pub fn rank(&self, values: &[Value]) -> Vec<usize> {
        let place = |(output, value): (&Output, &Value)| {
            let input: Variables = vec![(INPUT.to_owned(), value.clone())];
            let is_passed = |test: &Expression| {
                evaluate(test, Language::Feel, &input).is_ok_and(|truth| truth.is_true())
            };
            let tests = &output.priorities;
            tests.iter().position(is_passed).unwrap_or(tests.len())
        };
        self.outputs.iter().zip(values).map(place).collect()
    }

    /// The rules in groups, each of which gives way to those before it. `None` if the order rests on
    /// outputs that are not constant.
    pub(crate) fn precedence(&self) -> Option<Vec<Vec<usize>>> {
        let rows = 0..self.rules.len();
        match self.hit_policy? {
            HitPolicy::First => Some(rows.map(|row| vec![row]).collect()),
            HitPolicy::Priority => {
                let rank_of = |row: usize| {
                    let ranked = |(output, result): (&Output, &Entry)| match output.priorities[..] {
                        [] => Some(Value::Null),
                        _ => result.constant(),
                    };
                    let results = self.outputs.iter().zip(&self.rules[row].results);
                    let values: Vec<Value> = results.map(ranked).collect::<Option<_>>()?;
                    Some((self.rank(&values), row))
                };
                let mut ranks: Vec<_> = rows.map(rank_of).collect::<Option<_>>()?;
                ranks.sort();
                let groups = ranks.chunk_by(|one, next| one.0 == next.0);
                let rows_of = |group: &[(_, usize)]| group.iter().map(|&(_, row)| row).collect();
                Some(groups.map(rows_of).collect())
            }
            _ => Some(vec![rows.collect()]),
        }
    }
}

impl Definitions {
    pub fn find(&self, id: &str) -> Option<usize> {
        self.decisions.iter().position(|decision| decision.id == id)
    }

    /// The table that is a decision's whole logic.
    pub fn table_of(&self, decision: usize) -> Option<&Table> {
        match self.decisions[decision].logic {
            Logic::Table(table) => Some(&self.tables[table]),
            _ => None,
        }
    }

    /// Of a decision's outputs. One without a table has a single output.
    pub fn output_names(&self, decision: usize) -> Vec<&str> {
        match self.table_of(decision) {
            Some(table) => table.outputs.iter().map(|output| &*output.name).collect(),
            None => vec![&self.decisions[decision].variable],
        }
    }
}
