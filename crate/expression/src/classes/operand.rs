//! An operand, and the classes into which the constants that it is compared with cut its values.

use crate::{Expression, Language, Number, Value};
use rust_decimal::Decimal;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OperandId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    /// A variable whose values are listed. Each is a class.
    Declared,
    /// Any other variable, or a path into one.
    Path,
    /// The size of a list or text, or an engine's counter: a whole number from 0.
    Count,
    /// How two parts compare, neither of which is constant: -1, 0 or 1, and null if they do not. Its
    /// expression is the list of the two.
    Order,
    /// Any other part whose value follows from the variables.
    Derived,
    /// A part that runs code of the user's, or that is not understood.
    Foreign,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Class {
    /// One value, which some condition or the file names. Both booleans count as named.
    Named(Value),
    /// The numbers strictly between two thresholds, or beyond the outermost.
    Range {
        above: Option<Decimal>,
        below: Option<Decimal>,
        example: Decimal,
    },
    /// The texts that nothing names. If texts are ordered, there is one such class in each gap.
    OtherText(String),
    Null,
    /// Only an operand that `hasVariable` tests has this class. For any other, null stands for it.
    Unset,
}

impl Class {
    /// `None` if the variable is not set.
    pub fn example(&self) -> Option<Value> {
        match self {
            Self::Named(value) => Some(value.clone()),
            Self::Range { example, .. } => Some(Value::Number(Number::Decimal(*example))),
            Self::OtherText(example) => Some(Value::text(example)),
            Self::Null => Some(Value::Null),
            Self::Unset => None,
        }
    }

    pub fn is_named(&self, value: &Value) -> bool {
        matches!(self, Self::Named(own) if own == value)
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Null | Self::Unset)
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Named(Value::Number(_)) | Self::Range { .. })
    }
}

#[derive(Clone, Debug)]
pub struct Operand {
    /// Its spelling.
    pub name: String,
    pub expression: Expression,
    pub kind: OperandKind,
    /// See [`super::Classifier::condition_in`].
    pub scope: usize,
    /// The numbers ascending, false and true, the texts, null, and unset.
    pub classes: Vec<Class>,
    /// Whether a condition compares it by `<`, `<=`, `>` or `>=`.
    pub is_ordered: bool,
    /// Whether a condition asks if it is null, empty or set.
    pub is_tested_for_null: bool,
    /// Where the numbers end among the classes, and where the texts lie.
    numbers_end: usize,
    texts: Range<usize>,
    orders_texts: bool,
}

/// What the conditions say of an operand's values.
#[derive(Clone, Default)]
pub struct Mentions {
    pub numbers: Vec<Decimal>,
    pub texts: Vec<String>,
    pub has_boolean: bool,
    pub has_null: bool,
    pub has_unset: bool,
    pub orders_numbers: bool,
    pub orders_texts: bool,
    /// Whether its language coerces, or counts 0 and the empty text as false.
    pub is_coerced: bool,
    pub are_numbers_whole: bool,
}

impl Mentions {
    pub fn add(&mut self, value: &Value, language: Language) {
        self.is_coerced |= matches!(language, Language::El | Language::Script(_));
        match value {
            Value::Null => self.has_null = true,
            Value::Boolean(_) => self.has_boolean = true,
            Value::Number(number) => self.numbers.extend(number.to_decimal()),
            Value::Text(text) => self.texts.push(text.clone()),
            Value::List(items) => {
                for item in items {
                    self.add(item, language);
                }
            }
            Value::Context(_) => {}
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.numbers.extend(&other.numbers);
        self.texts.extend(other.texts.iter().cloned());
        self.has_boolean |= other.has_boolean;
        self.has_null |= other.has_null;
        self.has_unset |= other.has_unset;
        self.orders_numbers |= other.orders_numbers;
        self.orders_texts |= other.orders_texts;
        self.is_coerced |= other.is_coerced;
        self.are_numbers_whole |= other.are_numbers_whole;
    }

    /// Where types mix and are coerced, a constant of one type also cuts the values of another.
    fn add_coerced(&mut self) {
        if !self.numbers.is_empty() {
            let as_number = |text: &String| {
                if text.is_empty() {
                    Some(Decimal::ZERO)
                } else {
                    text.parse().ok()
                }
            };
            self.numbers
                .extend(Vec::from_iter(self.texts.iter().filter_map(as_number)));
            if self.has_boolean {
                self.numbers.push(Decimal::ZERO);
            }
        }
        if self.has_boolean && !self.texts.is_empty() {
            self.texts.extend(["true".to_owned(), String::new()]);
        }
    }
}

impl Operand {
    pub(super) fn declared(name: String, values: &[Value]) -> Self {
        let class = |value: &Value| match value {
            Value::Null => Class::Null,
            _ => Class::Named(value.clone()),
        };
        Self {
            expression: Expression::Variable(name.clone()),
            name,
            kind: OperandKind::Declared,
            scope: 0,
            classes: values.iter().map(class).collect(),
            is_ordered: false,
            is_tested_for_null: true,
            numbers_end: 0,
            texts: 0..0,
            orders_texts: false,
        }
    }

    pub(super) fn new(
        (scope, name): (usize, String),
        expression: Expression,
        kind: OperandKind,
        mut mentions: Mentions,
    ) -> Self {
        if mentions.is_coerced {
            mentions.add_coerced();
        }
        let mut classes = match kind {
            OperandKind::Order => (-1..=1)
                .map(|sign| Class::Named(Value::whole(sign)))
                .collect(),
            _ => number_classes(mentions.numbers, kind),
        };
        if mentions.are_numbers_whole {
            classes.retain(|class| whole_example(class).is_some());
        }
        let numbers_end = classes.len();
        if mentions.has_boolean {
            classes.extend([false, true].map(|truth| Class::Named(Value::Boolean(truth))));
        }
        let texts_start = classes.len();
        // An operand that is only tested for null needs some value that is not.
        if !mentions.texts.is_empty() || classes.is_empty() {
            mentions.texts.sort_unstable();
            mentions.texts.dedup();
            classes.extend(if mentions.orders_texts {
                ordered_text_classes(&mentions.texts)
            } else {
                text_classes(&mentions.texts)
            });
        }
        let texts = texts_start..classes.len();
        classes.push(Class::Null);
        if mentions.has_unset {
            classes.push(Class::Unset);
        }
        Self {
            name,
            expression,
            kind,
            scope,
            classes,
            is_ordered: mentions.orders_numbers || mentions.orders_texts,
            is_tested_for_null: mentions.has_null || mentions.has_unset,
            numbers_end,
            texts,
            orders_texts: mentions.orders_texts,
        }
    }

    /// Whether it may have another value each time, though no variable changes.
    pub fn runs_code(&self) -> bool {
        !self.expression.is_understood()
    }

    /// The class of a value, or of a variable that is not set. A value of a type that no condition
    /// expects has none.
    pub fn class_of(&self, value: Option<&Value>) -> Option<usize> {
        let position = |wanted: &Class| self.classes.iter().rposition(|class| class == wanted);
        match value {
            None => position(&Class::Unset).or_else(|| position(&Class::Null)),
            Some(Value::Null) => position(&Class::Null),
            Some(listed) if self.kind == OperandKind::Declared => {
                position(&Class::Named(listed.clone()))
            }
            Some(truth @ Value::Boolean(_)) => position(&Class::Named(truth.clone())),
            Some(Value::Number(number)) => self.class_of_number(number.to_decimal()?),
            Some(Value::Text(text)) => self.class_of_text(text),
            Some(Value::List(_) | Value::Context(_)) => None,
        }
    }

    fn class_of_number(&self, number: Decimal) -> Option<usize> {
        let numbers = &self.classes[..self.numbers_end];
        let value = Number::Decimal(number);
        let index = numbers.partition_point(|class| match class {
            Class::Named(Value::Number(own)) => *own < value,
            Class::Range { below, .. } => below.is_some_and(|below| below <= number),
            _ => false,
        });
        let holds_it = match numbers.get(index)? {
            Class::Named(Value::Number(own)) => *own == value,
            Class::Range { above, .. } => above.is_none_or(|above| above < number),
            _ => false,
        };
        holds_it.then_some(index)
    }

    fn class_of_text(&self, text: &str) -> Option<usize> {
        let texts = &self.classes[self.texts.clone()];
        let is_before = |class: &Class| match class {
            Class::Named(Value::Text(own)) => own.as_str() < text,
            _ => false,
        };
        let named = Class::Named(Value::text(text));
        let index = if self.orders_texts {
            let after_lesser = texts
                .iter()
                .rposition(is_before)
                .map_or(0, |lesser| lesser + 1);
            texts
                .iter()
                .position(|class| *class == named)
                .unwrap_or(after_lesser)
        } else {
            let index = texts.partition_point(is_before);
            if *texts.get(index)? == named {
                index
            } else {
                texts.len() - 1
            }
        };
        Some(self.texts.start + index)
    }

    /// The first class of each stretch on which a comparison of FEEL with these constants is sure to
    /// have one value, ascending. It spares a table of many rows from trying each class on each.
    pub(super) fn stretches(&self, constants: &[Value]) -> Vec<usize> {
        let mut starts = vec![0, self.texts.start];
        starts.extend(self.numbers_end..self.texts.start);
        starts.extend(self.texts.end..self.classes.len());
        for class in constants
            .iter()
            .filter_map(|constant| self.class_of(Some(constant)))
        {
            starts.extend([class, class + 1]);
        }
        starts.retain(|&start| start < self.classes.len());
        starts.sort_unstable();
        starts.dedup();
        starts
    }
}

fn number_classes(mut thresholds: Vec<Decimal>, kind: OperandKind) -> Vec<Class> {
    let is_count = kind == OperandKind::Count;
    if is_count {
        thresholds.retain(|threshold| *threshold > Decimal::ZERO);
        thresholds.push(Decimal::ZERO);
    }
    thresholds.sort_unstable();
    thresholds.dedup();
    let mut classes = Vec::new();
    let mut above = None;
    for &threshold in &thresholds {
        classes.extend(range(above, Some(threshold)));
        classes.push(Class::Named(Value::Number(Number::Decimal(threshold))));
        above = Some(threshold);
    }
    classes.extend(range(above, None));
    if is_count {
        classes.retain(|class| whole_example(class).is_some_and(|whole| whole >= 0));
    }
    classes
}

/// `None` if the class has no whole number.
fn whole_example(class: &Class) -> Option<i64> {
    match class.example()? {
        Value::Number(number) => number.to_whole(),
        _ => None,
    }
}

/// The example is a whole number next to a threshold, if the range has one.
fn range(above: Option<Decimal>, below: Option<Decimal>) -> Option<Class> {
    let example = match (above, below) {
        (None, below) => below?.ceil().checked_sub(Decimal::ONE)?,
        (Some(above), below) => {
            let whole = above.floor().checked_add(Decimal::ONE)?;
            match below.filter(|&below| below <= whole) {
                Some(below) => above + (below - above) / Decimal::TWO,
                None => whole,
            }
        }
    };
    Some(Class::Range {
        above,
        below,
        example,
    })
}

fn text_classes(named: &[String]) -> Vec<Class> {
    let mut other = "other".to_owned();
    while named.contains(&other) {
        other.push('?');
    }
    let mut classes: Vec<Class> = named
        .iter()
        .map(|text| Class::Named(Value::text(text)))
        .collect();
    classes.push(Class::OtherText(other));
    classes
}

/// The empty text is the least of all, and each text is followed by itself with the least character.
fn ordered_text_classes(named: &[String]) -> Vec<Class> {
    let mut classes = Vec::new();
    if named.first().is_some_and(|first| !first.is_empty()) {
        classes.push(Class::OtherText(String::new()));
    }
    for (index, text) in named.iter().enumerate() {
        classes.push(Class::Named(Value::text(text)));
        let fits = |example: &String| named.get(index + 1).is_none_or(|next| example < next);
        let examples = [format!("{text}a"), format!("{text}\0")];
        classes.extend(examples.into_iter().find(fits).map(Class::OtherText));
    }
    classes
}
