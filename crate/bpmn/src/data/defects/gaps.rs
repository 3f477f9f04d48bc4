//! Values for which a node takes no flow, and how grave that is.
//!
//! Most deployed gateways that list some texts and have no default are meant so. So a gap counts by
//! how much the files themselves call for its values.

use super::{Defect, GapKind, Inspector};
use crate::NodeId;
use crate::data::analysis::PointId;
use crate::data::program::Choice;
use faultline_expression::classes::{Cases, Class, Constant, OperandId, OperandKind, TooComplex};
use faultline_expression::{Number, Value};

impl Inspector<'_> {
    /// Reports the gravest part of the gap, and returns the part that is an error.
    pub(super) fn gap(
        &mut self,
        node: NodeId,
        choice: &Choice,
        considered: Cases,
        point: PointId,
    ) -> Result<Cases, TooComplex> {
        let space = &self.program.space;
        let conditions = choice.branches.iter().filter_map(|branch| branch.condition);
        let constants = Vec::from_iter(conditions.flat_map(|condition| space.constants(condition)));
        let gap = self.sets.intersection(choice.gap, considered)?;
        if gap.is_empty() {
            return Ok(Cases::NONE);
        }
        let operands = self.sets.operands(choice.gap);
        let is_declared =
            |operand: &OperandId| space.operand(*operand).kind == OperandKind::Declared;
        let mut parts = Vec::new();
        if self.is_exact(&operands) {
            let covered = self.sets.difference(considered, choice.gap)?;
            let mut plausible = gap;
            for &operand in operands.iter().filter(|operand| !is_declared(operand)) {
                let own = Vec::from_iter(
                    constants
                        .iter()
                        .copied()
                        .filter(|constant| constant.operand == operand),
                );
                // The classes that no flow takes, whatever the other operands are.
                let served = self.sets.forget(covered, &|other| other != operand)?;
                let unserved = self.sets.difference(gap, served)?;
                let called_for = [
                    (GapKind::Threshold, self.within_thresholds(operand, &own)),
                    (
                        GapKind::Assigned,
                        self.assigned[0].before(self.analysis, operand, point),
                    ),
                    (
                        GapKind::AssignedEarlier,
                        self.assigned[1].before(self.analysis, operand, point),
                    ),
                ];
                for (kind, classes) in called_for {
                    parts.push((
                        kind,
                        self.sets.intersection(unserved, classes)?,
                        vec![operand],
                    ));
                }
                let classes = self.plausible(operand, &own);
                plausible = self.sets.intersection(plausible, classes)?;
            }
            let is_all_declared = !operands.is_empty() && operands.iter().all(is_declared);
            parts.push((
                if is_all_declared {
                    GapKind::Declared
                } else {
                    GapKind::Plausible
                },
                plausible,
                operands.clone(),
            ));
            parts.push((GapKind::Unlisted, gap, operands.clone()));
        }
        parts.push((GapKind::Inexact, gap, operands));
        parts.retain(|(_, cases, _)| !cases.is_empty());
        parts.sort_by_key(|(kind, ..)| *kind as u8);

        let (kind, cases, shown) = &parts[0];
        let values = self.example(*cases, shown).unwrap_or_default();
        self.defects.push(Defect::Gap {
            node,
            values,
            kind: *kind,
        });
        let errors = parts
            .iter()
            .filter(|(kind, ..)| kind.gravity() == super::Gravity::Error);
        self.sets
            .union_of(&Vec::from_iter(errors.map(|&(_, cases, _)| cases)))
    }

    /// The classes from the least threshold to the greatest.
    fn within_thresholds(&mut self, id: OperandId, constants: &[&Constant]) -> Cases {
        let operand = self.program.space.operand(id);
        let is_threshold = |constant: &&&Constant| {
            constant.is_threshold && matches!(constant.value, Value::Number(_))
        };
        let classes = constants
            .iter()
            .filter(is_threshold)
            .filter_map(|constant| operand.class_of(Some(&constant.value)));
        match (classes.clone().min(), classes.max()) {
            (Some(least), Some(greatest)) if operand.kind != OperandKind::Order => self
                .sets
                .of_classes(id, std::iter::once(least..greatest + 1)),
            _ => Cases::NONE,
        }
    }

    /// The classes that these conditions give reason to expect.
    fn plausible(&mut self, id: OperandId, constants: &[&Constant]) -> Cases {
        let operand = self.program.space.operand(id);
        let listed = Vec::from_iter(
            constants
                .iter()
                .filter_map(|constant| operand.class_of(Some(&constant.value))),
        );
        let is_ordered = constants.iter().any(|constant| constant.is_threshold);
        let lists_truth = constants
            .iter()
            .any(|constant| matches!(constant.value, Value::Boolean(_)));
        let lists_null = constants.iter().any(|constant| constant.value.is_null());
        // Whoever writes `n = 0` and `n >= 1` counts things.
        let counts = |number: Number| number.to_whole().is_some_and(|whole| whole >= 0);
        let is_plausible =
            |class: &usize| match (&operand.classes[*class], operand.classes[*class].example()) {
                _ if listed.contains(class) => true,
                (Class::Null | Class::Unset, _) => lists_null,
                (_, Some(Value::Boolean(_))) => lists_truth,
                (_, Some(Value::Number(number))) => {
                    operand.kind == OperandKind::Order || is_ordered && counts(number)
                }
                _ => {
                    lists_null
                        && listed.len() <= 2
                        && !lists_truth
                        && constants.iter().all(|constant| is_blank(&constant.value))
                }
            };
        let classes = Vec::from_iter((0..operand.classes.len()).filter(is_plausible));
        self.sets
            .of_classes(id, classes.into_iter().map(|class| class..class + 1))
    }
}

/// Conditions that only ask whether a variable is empty must expect that it is not.
fn is_blank(value: &Value) -> bool {
    value.is_null() || *value == Value::text("")
}
