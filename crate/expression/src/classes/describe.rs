//! Cases and classes in words.

use super::{Case, CaseSpace, Class, Operand, OperandKind};
use crate::Value;
use faultline_base::text::listed;

impl CaseSpace {
    /// `amount = 1000 and vip = true`.
    pub fn describe(&self, case: &Case) -> String {
        let parts = case
            .iter()
            .map(|&(operand, class)| self.operand(operand).describe_example(class));
        listed(parts, "and")
    }
}

impl Operand {
    /// `amount = 1000`: one value of the class, where a value means something to the user.
    pub fn describe_example(&self, class: usize) -> String {
        match (&self.classes[class], self.classes[class].example()) {
            (Class::OtherText(_), _) if !self.is_ordered => self.describe_classes(&[class]),
            (_, Some(value)) if self.kind != OperandKind::Order => {
                format!("{} = {value}", self.name)
            }
            _ => self.describe_classes(&[class]),
        }
    }

    /// `amount is above 1000`, or `tier is not "gold"`. The classes must ascend.
    pub fn describe_classes(&self, classes: &[usize]) -> String {
        if self.kind == OperandKind::Order {
            let sides = self.expression.children();
            return format!("{} {} {}", sides[0], order_words(classes), sides[1]);
        }
        let others: Vec<usize> = (0..self.classes.len())
            .filter(|class| !classes.contains(class))
            .collect();
        let is_single = |class: &usize| {
            !matches!(
                self.classes[*class],
                Class::Range { .. } | Class::OtherText(_)
            )
        };
        let words = if others.is_empty() {
            "anything".to_owned()
        } else if !classes.iter().all(is_single) && others.iter().all(is_single) {
            let is_worth_saying =
                |class: &usize| self.is_tested_for_null || !self.classes[*class].is_absent();
            let excluded: Vec<usize> = others.iter().copied().filter(is_worth_saying).collect();
            match self.phrases(if excluded.is_empty() {
                &others
            } else {
                &excluded
            })[..]
            {
                [ref only] => format!("not {only}"),
                ref several => format!("none of {}", listed(several, "and")),
            }
        } else {
            listed(self.phrases(classes), "or")
        };
        format!("{} is {words}", self.name)
    }

    /// Adjacent classes of numbers make one phrase.
    fn phrases(&self, classes: &[usize]) -> Vec<String> {
        let is_number = |class: usize| self.classes[class].is_number();
        let groups =
            classes.chunk_by(|&one, &next| next == one + 1 && is_number(one) && is_number(next));
        groups
            .map(|group| {
                phrase(
                    &self.classes[group[0]],
                    &self.classes[group[group.len() - 1]],
                )
            })
            .collect()
    }
}

/// For the classes from `first` to `last`.
fn phrase(first: &Class, last: &Class) -> String {
    let lower = match first {
        Class::Named(value) if first == last => return value.to_string(),
        Class::OtherText(_) => return "some other text".to_owned(),
        Class::Null => return Value::Null.to_string(),
        Class::Unset => return "unset".to_owned(),
        Class::Named(value) => Some(format!("at least {value}")),
        Class::Range { above, .. } => above.map(|above| format!("above {}", above.normalize())),
    };
    let upper = match last {
        Class::Named(value) => Some(format!("at most {value}")),
        Class::Range { below, .. } => below.map(|below| format!("below {}", below.normalize())),
        _ => None,
    };
    match (lower, upper) {
        (Some(lower), Some(upper)) => format!("{lower} and {upper}"),
        (Some(bound), None) | (None, Some(bound)) => bound,
        (None, None) => "any number".to_owned(),
    }
}

/// The classes of an order are less, equal, greater, and not comparable.
fn order_words(classes: &[usize]) -> &'static str {
    match [0, 1, 2].map(|class| classes.contains(&class)) {
        [true, false, false] => "is less than",
        [false, true, false] => "equals",
        [false, false, true] => "is greater than",
        [true, true, false] => "is at most",
        [false, true, true] => "is at least",
        [true, false, true] => "differs from",
        [true, true, true] => "may be anything beside",
        [false, false, false] => "cannot be compared with",
    }
}
