//! Takes a condition apart into tests of single operands.

use super::Constant;
use super::classifier::{Classifier, Scoping};
use super::operand::{OperandId, OperandKind};
use crate::{Comparison, Expression, INPUT, Language, Value, Variables, evaluate};

/// A condition as a boolean combination of tests.
pub(super) enum Formula {
    /// Has no operand if its expression is constant. The expression reads the operand as [`INPUT`].
    Test {
        operand: Option<OperandId>,
        expression: Expression,
        constants: Vec<Value>,
    },
    /// A test that reads these declared variables, and nothing else.
    Table {
        operands: Vec<OperandId>,
        expression: Expression,
    },
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    If(Box<[Formula; 3]>),
}

impl Formula {
    pub fn constants(&self) -> Vec<Constant> {
        match self {
            Self::Test {
                operand: Some(operand),
                expression,
                constants,
            } => {
                let is_threshold = matches!(expression, Expression::Compare(comparison, ..) if comparison.orders());
                let asks_if_set = matches!(expression, Expression::HasVariable(_));
                let values = constants
                    .iter()
                    .cloned()
                    .chain(asks_if_set.then_some(Value::Null));
                values
                    .map(|value| Constant {
                        operand: *operand,
                        value,
                        is_threshold,
                    })
                    .collect()
            }
            Self::Test { .. } | Self::Table { .. } => Vec::new(),
            Self::Not(inner) => inner.constants(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::constants).collect(),
            Self::If(parts) => parts.iter().flat_map(Self::constants).collect(),
        }
    }
}

/// Whether its value is a truth value, by its form alone.
fn is_boolean(expression: &Expression) -> bool {
    use Expression::*;
    match expression {
        HasVariable(_) | Compare(..) | Not(_) | And(_) | Or(_) | Empty(_) | In(..) => true,
        Method { name, .. } => matches!(
            &**name,
            "equals" | "equalsIgnoreCase" | "isEmpty" | "contains"
        ),
        _ => false,
    }
}

pub(super) struct Splitter<'a> {
    pub classifier: &'a mut Classifier,
    pub language: Language,
    pub scope_of: Scoping<'a>,
}

impl Splitter<'_> {
    fn constant(&self, expression: &Expression) -> Option<Value> {
        if !expression.is_constant() {
            return None;
        }
        evaluate(expression, self.language, &Variables::new()).ok()
    }

    /// One that a class can stand for.
    fn plain_constant(&self, expression: &Expression) -> Option<Value> {
        self.constant(expression).filter(|value| match value {
            Value::List(_) | Value::Context(_) => false,
            Value::Number(number) => number.to_decimal().is_some(),
            _ => true,
        })
    }

    pub fn formula(&mut self, expression: &Expression) -> Formula {
        match expression {
            Expression::Not(inner) => Formula::Not(Box::new(self.formula(inner))),
            Expression::And(parts) => {
                Formula::And(parts.iter().map(|part| self.formula(part)).collect())
            }
            Expression::Or(parts) => {
                Formula::Or(parts.iter().map(|part| self.formula(part)).collect())
            }
            Expression::If(parts) => {
                Formula::If(Box::new(parts.each_ref().map(|part| self.formula(part))))
            }
            _ => match self.constant(expression) {
                Some(value) => Formula::Test {
                    operand: None,
                    expression: Expression::Literal(value),
                    constants: Vec::new(),
                },
                None => match self.classifier.declared_operands(expression) {
                    Some(operands) => Formula::Table {
                        operands,
                        expression: expression.clone(),
                    },
                    None => self
                        .test(expression)
                        .unwrap_or_else(|| self.truth_value(expression)),
                },
            },
        }
    }

    /// An operand that is itself the condition.
    fn truth_value(&mut self, expression: &Expression) -> Formula {
        self.test_of(expression, vec![Value::Boolean(true)], |input| input)
    }

    /// `test` builds the test around what reads the operand.
    fn test_of(
        &mut self,
        operand: &Expression,
        constants: Vec<Value>,
        test: impl FnOnce(Expression) -> Expression,
    ) -> Formula {
        let input = match operand {
            Expression::GetVariable(_) => Expression::GetVariable(INPUT.to_owned()),
            _ => Expression::input(),
        };
        let operand = self.classifier.operand(operand, (self.scope_of)(operand));
        self.test_with_input(operand, constants, test(input))
    }

    fn test_with_input(
        &mut self,
        operand: OperandId,
        constants: Vec<Value>,
        expression: Expression,
    ) -> Formula {
        let mentions = self.classifier.mentions(operand);
        for constant in &constants {
            mentions.add(constant, self.language);
            if matches!(expression, Expression::Compare(comparison, ..) if comparison.orders()) {
                mentions.orders_numbers |= matches!(constant, Value::Number(_));
                mentions.orders_texts |= matches!(constant, Value::Text(_));
            }
        }
        mentions.has_unset |= matches!(expression, Expression::HasVariable(_));
        Formula::Test {
            operand: Some(operand),
            expression,
            constants,
        }
    }

    fn test(&mut self, expression: &Expression) -> Option<Formula> {
        match expression {
            Expression::Compare(comparison, left, right) => {
                self.comparison(*comparison, left, right)
            }
            Expression::HasVariable(name) => {
                let variable = Expression::GetVariable(name.clone());
                Some(self.test_of(&variable, Vec::new(), |_| {
                    Expression::HasVariable(INPUT.to_owned())
                }))
            }
            Expression::Empty(inner) => {
                let constants = vec![Value::Null, Value::text("")];
                Some(self.test_of(inner, constants, |input| Expression::Empty(Box::new(input))))
            }
            Expression::In(value, test) => {
                let constants = self.plain_constants(test)?;
                Some(self.test_of(value, constants, |input| {
                    Expression::In(Box::new(input), test.clone())
                }))
            }
            Expression::Call {
                function,
                arguments,
            } => match (&**function, &arguments[..]) {
                ("list contains", [list @ Expression::List(_), value]) => self.test(
                    &Expression::In(Box::new(value.clone()), Box::new(list.clone())),
                ),
                _ => None,
            },
            Expression::Method {
                receiver,
                name,
                arguments,
            } => self.method(receiver, name, arguments),
            _ => None,
        }
    }

    /// The items of a list, or one value alone.
    fn plain_constants(&self, expression: &Expression) -> Option<Vec<Value>> {
        match expression {
            Expression::List(items) => items.iter().map(|item| self.plain_constant(item)).collect(),
            single => Some(vec![self.plain_constant(single)?]),
        }
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: &Expression,
        right: &Expression,
    ) -> Option<Formula> {
        let (comparison, operand, constant) =
            match (self.plain_constant(left), self.plain_constant(right)) {
                (_, Some(constant)) => (comparison, left, constant),
                (Some(constant), _) => (comparison.mirrored(), right, constant),
                _ => return Some(self.order(comparison, left, right)),
            };
        // In FEEL a condition that is null is unequal to both truth values, so it stays an operand.
        if let Value::Boolean(truth) = constant
            && is_boolean(operand)
            && !comparison.orders()
            && self.language == Language::El
        {
            let inner = self.formula(operand);
            let is_kept = truth == (comparison == Comparison::Equal);
            return Some(if is_kept {
                inner
            } else {
                Formula::Not(Box::new(inner))
            });
        }
        let literal = Expression::Literal(constant.clone());
        Some(self.test_of(operand, vec![constant], |input| {
            Expression::compare(comparison, input, literal)
        }))
    }

    /// The sides are sorted, so that `a < b` and `b <= a` test one operand.
    fn order(&mut self, comparison: Comparison, left: &Expression, right: &Expression) -> Formula {
        let (comparison, sides) = if left.to_string() <= right.to_string() {
            (comparison, vec![left.clone(), right.clone()])
        } else {
            (comparison.mirrored(), vec![right.clone(), left.clone()])
        };
        let sides = Expression::List(sides);
        let operand =
            self.classifier
                .operand_of_kind(&sides, OperandKind::Order, (self.scope_of)(&sides));
        let zero = Value::whole(0);
        let test = Expression::compare(
            comparison,
            Expression::input(),
            Expression::Literal(zero.clone()),
        );
        self.test_with_input(operand, vec![zero], test)
    }

    fn method(
        &mut self,
        receiver: &Expression,
        name: &str,
        arguments: &[Expression],
    ) -> Option<Formula> {
        let call = |receiver: Expression, arguments: Vec<Expression>| Expression::Method {
            receiver: Box::new(receiver),
            name: name.to_owned(),
            arguments,
        };
        match (name, arguments) {
            ("isEmpty", []) => {
                let empty = Value::text("");
                let is_empty = Expression::Literal(empty.clone());
                Some(
                    self.test_of(receiver, vec![empty], |input| Expression::Method {
                        receiver: Box::new(input),
                        name: "equals".to_owned(),
                        arguments: vec![is_empty],
                    }),
                )
            }
            ("equals", [argument]) => Some(match self.plain_constant(argument) {
                Some(constant) => self.test_of(receiver, vec![constant], |input| {
                    call(input, arguments.to_vec())
                }),
                None => {
                    let constant = self.plain_constant(receiver)?;
                    self.test_of(argument, vec![constant], |input| {
                        call(receiver.clone(), vec![input])
                    })
                }
            }),
            ("contains", [argument]) if matches!(receiver, Expression::List(_)) => {
                let constants = self.plain_constants(receiver)?;
                Some(self.test_of(argument, constants, |input| {
                    call(receiver.clone(), vec![input])
                }))
            }
            ("equalsIgnoreCase", [argument]) => {
                let lowered = |text: &Expression| Expression::Method {
                    receiver: Box::new(text.clone()),
                    name: "toLowerCase".to_owned(),
                    arguments: Vec::new(),
                };
                self.comparison(Comparison::Equal, &lowered(receiver), &lowered(argument))
            }
            _ => None,
        }
    }
}
