//! Collects conditions, their operands, and the constants that those are compared with.

use super::operand::{Mentions, Operand, OperandId, OperandKind};
use super::splitter::{Formula, Splitter};
use super::{CaseSpace, TooComplex};
use crate::{Expression, Language, Value};
use faultline_base::graph::reachable;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// A test of declared variables that has more combinations of values is an operand of its own.
const MAX_COMBINATIONS: usize = 20_000;

/// The counters that engines keep for a multi-instance activity.
pub const COUNTERS: [&str; 9] = [
    "loopCounter",
    "nrOfInstances",
    "nrOfActiveInstances",
    "nrOfCompletedInstances",
    "numberOfInstances",
    "numberOfActiveInstances",
    "numberOfCompletedInstances",
    "numberOfTerminatedInstances",
    "nrOfTerminatedInstances",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConditionId(pub(super) usize);

struct Draft {
    expression: Expression,
    kind: OperandKind,
    mentions: Mentions,
    /// The values of a declared variable.
    values: Vec<Value>,
}

/// Tells in which scope an operand lives.
pub type Scoping<'a> = &'a dyn Fn(&Expression) -> usize;

#[derive(Default)]
pub struct Classifier {
    /// By scope and spelling.
    operands: IndexMap<(usize, String), Draft, FxBuildHasher>,
    conditions: Vec<(Formula, Language)>,
    aligned: Vec<(OperandId, OperandId)>,
    has_declared: bool,
}

impl Classifier {
    /// A variable of scope 0 that has just these values. A test that reads only such variables is
    /// evaluated on each combination of their values, and so is exact whatever its form.
    pub fn declare(&mut self, name: &str, values: &[Value]) -> OperandId {
        let operand = self.operand_of_kind(
            &Expression::Variable(name.to_owned()),
            OperandKind::Declared,
            0,
        );
        self.operands[operand.0].values = values.to_vec();
        self.has_declared = true;
        operand
    }

    /// A condition whose operands are all in scope 0.
    pub fn condition(&mut self, expression: &Expression, language: Language) -> ConditionId {
        self.condition_in(expression, language, &|_| 0)
    }

    /// Parts that are spelled alike are different operands if `scope_of` gives them different
    /// numbers, as it does for the variables of two processes.
    pub fn condition_in(
        &mut self,
        expression: &Expression,
        language: Language,
        scope_of: Scoping<'_>,
    ) -> ConditionId {
        let formula = Splitter {
            classifier: self,
            language,
            scope_of,
        }
        .formula(expression);
        self.conditions.push((formula, language));
        ConditionId(self.conditions.len() - 1)
    }

    /// The operand that is this expression. Operands are tested in the order of their first
    /// mention, and a set of cases stays small if those that belong together are neighbors.
    pub fn operand(&mut self, expression: &Expression, scope: usize) -> OperandId {
        self.operand_of_kind(expression, kind_of(expression), scope)
    }

    /// Each operand so far, with its scope and its expression.
    pub fn operands(&self) -> impl Iterator<Item = (OperandId, usize, &Expression)> {
        let operands = self.operands.iter().enumerate();
        operands.map(|(index, ((scope, _), draft))| (OperandId(index), *scope, &draft.expression))
    }

    /// As [`Self::operands`], for the one with this number.
    pub fn operand_at(&self, index: usize) -> Option<(OperandId, usize, &Expression)> {
        let ((scope, _), draft) = self.operands.get_index(index)?;
        Some((OperandId(index), *scope, &draft.expression))
    }

    /// Gives a value a class of its own, such as one that the file assigns.
    pub fn name_value(&mut self, operand: OperandId, value: &Value) {
        if !value.is_null() && !matches!(value, Value::List(_)) {
            self.operands[operand.0].mentions.add(value, Language::Feel);
        }
    }

    /// Says that those of an operand's values that are numbers are whole.
    pub fn restrict_to_whole_numbers(&mut self, operand: OperandId) {
        self.operands[operand.0].mentions.are_numbers_whole = true;
    }

    /// Gives two operands of one kind the same classes, since one is copied to the other.
    pub fn align(&mut self, one: OperandId, other: OperandId) {
        self.aligned.extend([(one, other), (other, one)]);
    }

    pub fn finish(mut self) -> Result<CaseSpace, TooComplex> {
        self.share_mentions();
        let operand = |(key, draft): ((usize, String), Draft)| match draft.kind {
            OperandKind::Declared => Operand::declared(key.1, &draft.values),
            kind => Operand::new(key, draft.expression, kind, draft.mentions),
        };
        CaseSpace::new(
            self.operands.into_iter().map(operand).collect(),
            &self.conditions,
        )
    }

    fn share_mentions(&mut self) {
        let mut partners: IndexMap<OperandId, Vec<OperandId>, FxBuildHasher> = IndexMap::default();
        for &(one, other) in &self.aligned {
            partners.entry(one).or_default().push(other);
        }
        while let Some((&first, _)) = partners.last() {
            let group = reachable([first], |operand| partners[&operand].iter().copied());
            let mut shared = Mentions::default();
            for operand in &group {
                shared.merge(&self.operands[operand.0].mentions);
            }
            for operand in &group {
                self.operands[operand.0].mentions = shared.clone();
                partners.swap_remove(operand);
            }
        }
    }

    pub(super) fn mentions(&mut self, operand: OperandId) -> &mut Mentions {
        &mut self.operands[operand.0].mentions
    }

    pub(super) fn operand_of_kind(
        &mut self,
        expression: &Expression,
        kind: OperandKind,
        scope: usize,
    ) -> OperandId {
        let name = match (kind, expression) {
            (OperandKind::Order, Expression::List(sides)) => {
                format!("{} compared with {}", sides[0], sides[1])
            }
            _ => expression
                .path()
                .map_or_else(|| expression.to_string(), |path| path.join(".")),
        };
        let entry = self.operands.entry((scope, name));
        let operand = OperandId(entry.index());
        entry.or_insert_with(|| Draft {
            expression: expression.clone(),
            kind,
            mentions: Mentions::default(),
            values: Vec::new(),
        });
        operand
    }

    /// The variables that it reads, ascending, if all are declared and their combinations are few.
    pub(super) fn declared_operands(&self, expression: &Expression) -> Option<Vec<OperandId>> {
        if !self.has_declared || !expression.is_understood() {
            return None;
        }
        let mut operands = Vec::new();
        for name in expression.variables() {
            let (index, _, draft) = self.operands.get_full(&(0, name.to_owned()))?;
            if draft.kind != OperandKind::Declared {
                return None;
            }
            operands.push(OperandId(index));
        }
        operands.sort_unstable();
        operands.dedup();
        let counts = operands
            .iter()
            .map(|operand| self.operands[operand.0].values.len());
        (counts.fold(1, usize::saturating_mul) <= MAX_COMBINATIONS).then_some(operands)
    }
}

/// Of an operand that is this expression.
pub fn kind_of(expression: &Expression) -> OperandKind {
    match expression {
        _ if !expression.is_understood() => OperandKind::Foreign,
        Expression::Variable(name) | Expression::GetVariable(name)
            if COUNTERS.contains(&&**name) =>
        {
            OperandKind::Count
        }
        Expression::Method { name, .. } if matches!(&**name, "size" | "length") => {
            OperandKind::Count
        }
        Expression::Call { function, .. } if matches!(&**function, "count" | "string length") => {
            OperandKind::Count
        }
        _ if expression.path().is_some() => OperandKind::Path,
        _ => OperandKind::Derived,
    }
}
