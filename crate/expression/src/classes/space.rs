//! The conditions as sets of cases.

use super::splitter::Formula;
use super::{Cases, Class, ConditionId, Operand, OperandId, OperandKind, Sets, TooComplex};
use crate::evaluate::truth;
use crate::{Expression, Failure, INPUT, Language, Value, Variables, evaluate};

/// The class of each operand that matters, by ascending operand.
pub type Case = Vec<(OperandId, usize)>;

#[derive(Clone, Debug)]
pub struct CaseSpace {
    operands: Vec<Operand>,
    pub sets: Sets,
    conditions: Vec<Truth>,
    constants: Vec<Vec<Constant>>,
}

/// A value that a condition compares an operand with.
#[derive(Clone, Debug)]
pub struct Constant {
    pub operand: OperandId,
    pub value: Value,
    /// Whether the comparison is `<`, `<=`, `>` or `>=`.
    pub is_threshold: bool,
}

/// Where a formula is true, and where it is false. Elsewhere it is null, or throws. A case in which
/// its value is not known lies in both.
#[derive(Clone, Copy, Debug)]
struct Truth {
    holds: Cases,
    fails: Cases,
}

impl Truth {
    /// Of a test whose variables all have their values.
    fn of(
        test: &Expression,
        language: Language,
        position: Position,
        variables: &Variables,
    ) -> Self {
        let result = evaluate(test, language, variables).and_then(|value| match position {
            Position::Whole => truth(&value, Language::Feel),
            Position::Inner => truth(&value, language),
        });
        let where_it_is = |wanted: bool| {
            let may_be = result == Ok(Some(wanted)) || result == Err(Failure::Unknown);
            if may_be { Cases::ALL } else { Cases::NONE }
        };
        Self {
            holds: where_it_is(true),
            fails: where_it_is(false),
        }
    }

    fn negated(self) -> Self {
        Self {
            holds: self.fails,
            fails: self.holds,
        }
    }
}

/// Operators coerce a value to a truth value, and an engine does not do so with the whole condition.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Whole,
    Inner,
}

impl CaseSpace {
    pub(super) fn new(
        operands: Vec<Operand>,
        conditions: &[(Formula, Language)],
    ) -> Result<Self, TooComplex> {
        let sets = Sets::new(
            operands
                .iter()
                .map(|operand| operand.classes.len())
                .collect(),
        );
        let mut space = Self {
            operands,
            sets,
            conditions: Vec::new(),
            constants: Vec::new(),
        };
        for (formula, language) in conditions {
            let truth = space.truth(formula, *language, Position::Whole)?;
            space.conditions.push(truth);
            space.constants.push(formula.constants());
        }
        Ok(space)
    }

    pub fn operand(&self, id: OperandId) -> &Operand {
        &self.operands[id.0]
    }

    pub fn operands(&self) -> impl Iterator<Item = (OperandId, &Operand)> {
        self.operands
            .iter()
            .enumerate()
            .map(|(index, operand)| (OperandId(index), operand))
    }

    /// Those of its tests on declared variables are left out.
    pub fn constants(&self, condition: ConditionId) -> &[Constant] {
        &self.constants[condition.0]
    }

    pub fn all_constants(&self) -> impl Iterator<Item = &Constant> {
        self.constants.iter().flatten()
    }

    /// The cases in which the condition may be true.
    pub fn may_hold(&self, condition: ConditionId) -> Cases {
        self.conditions[condition.0].holds
    }

    /// The cases in which it is sure to be. They are fewer only where the evaluator does not know a
    /// value, as for a text that JavaScript compares with a number.
    pub fn must_hold(&mut self, condition: ConditionId) -> Result<Cases, TooComplex> {
        let Truth { holds, fails } = self.conditions[condition.0];
        self.sets.difference(holds, fails)
    }

    /// The cases in which each of these operands has a class that is wanted.
    pub fn cases_where(
        &mut self,
        operands: &[OperandId],
        is_wanted: &dyn Fn(&Operand, &Class) -> bool,
    ) -> Result<Cases, TooComplex> {
        let mut cases = Cases::ALL;
        for &id in operands.iter().rev() {
            let operand = &self.operands[id.0];
            let wanted = (0..operand.classes.len())
                .filter(|&class| is_wanted(operand, &operand.classes[class]));
            let own = self
                .sets
                .of_classes(id, wanted.map(|class| class..class + 1));
            cases = self.sets.intersection(own, cases)?;
        }
        Ok(cases)
    }

    /// One of the cases, as plain as it can be: named values before other ones, and those before
    /// null.
    pub fn example(&self, cases: Cases) -> Option<Case> {
        self.example_in(&self.sets, cases)
    }

    /// As [`Self::example`], for a set that lies in a copy of this space's sets.
    pub fn example_in(&self, sets: &Sets, mut cases: Cases) -> Option<Case> {
        let mut case = Case::new();
        while let Some((operand, branches)) = sets.branches(cases) {
            let oddness = |class: usize| match self.operand(operand).classes[class] {
                Class::Named(_) => 0,
                Class::Range { .. } | Class::OtherText(_) => 1,
                Class::Null | Class::Unset => 2,
            };
            let open = branches.into_iter().filter(|(_, rest)| !rest.is_empty());
            let choices = open.flat_map(|(classes, rest)| classes.map(move |class| (class, rest)));
            let (class, rest) = choices.min_by_key(|&(class, _)| oddness(class))?;
            case.push((operand, class));
            cases = rest;
        }
        (!cases.is_empty()).then_some(case)
    }

    /// Whether values can be found for any classes of these operands: each is a path, a count or an
    /// order of paths, and none reads what another does.
    pub fn is_exact(&self, operands: &[OperandId]) -> bool {
        let mut paths = Vec::new();
        for operand in operands.iter().map(|&id| self.operand(id)) {
            let parts = match operand.kind {
                OperandKind::Derived | OperandKind::Foreign => return false,
                _ if operand.expression.path().is_some() => vec![&operand.expression],
                _ => operand.expression.children(),
            };
            for part in parts {
                let Some(path) = part.path() else {
                    return false;
                };
                let overlaps =
                    |other: &Vec<&str>| other.starts_with(&path) || path.starts_with(other);
                if paths.iter().any(overlaps) {
                    return false;
                }
                paths.push(path);
            }
        }
        true
    }

    fn truth(
        &mut self,
        formula: &Formula,
        language: Language,
        position: Position,
    ) -> Result<Truth, TooComplex> {
        match formula {
            Formula::Test {
                operand,
                expression,
                constants,
            } => Ok(self.test(*operand, expression, constants, language, position)),
            Formula::Table {
                operands,
                expression,
            } => Ok(self.table(
                operands,
                expression,
                language,
                position,
                &mut Variables::new(),
            )),
            Formula::Not(inner) => Ok(self.truth(inner, language, Position::Inner)?.negated()),
            Formula::And(parts) => self.conjunction(parts, language, |truth| truth),
            Formula::Or(parts) => Ok(self.conjunction(parts, language, Truth::negated)?.negated()),
            Formula::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let mut condition = self.truth(condition, language, Position::Inner)?;
                if language == Language::Feel {
                    condition.fails = self.sets.difference(Cases::ALL, condition.holds)?;
                }
                let then = self.truth(then, language, position)?;
                let otherwise = self.truth(otherwise, language, position)?;
                let mut either = |then: Cases, otherwise: Cases| {
                    let then = self.sets.intersection(condition.holds, then)?;
                    let otherwise = self.sets.intersection(condition.fails, otherwise)?;
                    self.sets.union(then, otherwise)
                };
                Ok(Truth {
                    holds: either(then.holds, otherwise.holds)?,
                    fails: either(then.fails, otherwise.fails)?,
                })
            }
        }
    }

    /// Of the parts as `seen` gives them, which makes it a disjunction too, by De Morgan's laws. In
    /// FEEL any false part decides. Elsewhere a part counts only if none before it has thrown.
    fn conjunction(
        &mut self,
        parts: &[Formula],
        language: Language,
        seen: fn(Truth) -> Truth,
    ) -> Result<Truth, TooComplex> {
        let mut whole = Truth {
            holds: Cases::ALL,
            fails: Cases::NONE,
        };
        for part in parts {
            let part = seen(self.truth(part, language, Position::Inner)?);
            let decides = match language {
                Language::Feel | Language::Informal => part.fails,
                _ => self.sets.intersection(whole.holds, part.fails)?,
            };
            whole.fails = self.sets.union(whole.fails, decides)?;
            whole.holds = self.sets.intersection(whole.holds, part.holds)?;
        }
        Ok(whole)
    }

    /// Evaluates the test on each combination of the values of the `open` variables.
    fn table(
        &mut self,
        open: &[OperandId],
        test: &Expression,
        language: Language,
        position: Position,
        chosen: &mut Variables,
    ) -> Truth {
        let Some((&first, rest)) = open.split_first() else {
            return Truth::of(test, language, position, chosen);
        };
        let mut truths = Vec::new();
        for class in 0..self.operand(first).classes.len() {
            let variable = self.operand(first);
            chosen.push((
                variable.name.clone(),
                variable.classes[class].example().unwrap_or_default(),
            ));
            truths.push(self.table(rest, test, language, position, chosen));
            chosen.pop();
        }
        Truth {
            holds: self
                .sets
                .by_class(first, truths.iter().map(|truth| truth.holds)),
            fails: self
                .sets
                .by_class(first, truths.iter().map(|truth| truth.fails)),
        }
    }

    /// Evaluates the test on an example of each class.
    fn test(
        &mut self,
        operand: Option<OperandId>,
        test: &Expression,
        constants: &[Value],
        language: Language,
        position: Position,
    ) -> Truth {
        let outcome = |input: Option<Value>| {
            let variables = Variables::from_iter(input.map(|value| (INPUT.to_owned(), value)));
            Truth::of(test, language, position, &variables)
        };
        let Some(id) = operand else {
            return outcome(None);
        };
        let operand = &self.operands[id.0];
        let starts = match language {
            Language::Feel | Language::Informal => operand.stretches(constants),
            _ => (0..operand.classes.len()).collect(),
        };
        let mut holding = Vec::new();
        let mut failing = Vec::new();
        for (index, &start) in starts.iter().enumerate() {
            let stretch = start..*starts.get(index + 1).unwrap_or(&operand.classes.len());
            let Truth { holds, fails } = outcome(operand.classes[start].example());
            if !holds.is_empty() {
                holding.push(stretch.clone());
            }
            if !fails.is_empty() {
                failing.push(stretch);
            }
        }
        Truth {
            holds: self.sets.of_classes(id, holding),
            fails: self.sets.of_classes(id, failing),
        }
    }
}
