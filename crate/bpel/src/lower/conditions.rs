//! `if`, `while` and `repeatUntil`. Data is abstracted away, so a condition may be true or false,
//! unless it is a constant, or repeats or negates an earlier one of the same `if`.

use super::Lowering;
use crate::expression::Condition;
use crate::plan::{Choice, Step, Steps};
use crate::tree::ActivityId;
use faultline_bpmn::Predicate;

/// The guard of the arm that is taken when the condition has this value.
fn may_be(condition: &Condition, value: bool) -> Predicate {
    Predicate::from(condition.constant() != Some(!value))
}

impl Lowering<'_> {
    pub(super) fn if_activity(
        &mut self,
        id: ActivityId,
        cases: &[(Condition, ActivityId)],
        otherwise: Option<ActivityId>,
    ) -> Steps {
        let mut arms = Vec::new();
        let mut is_reached = true;
        for (index, (condition, body)) in cases.iter().enumerate() {
            // All earlier conditions are false here.
            let implied = cases[..index]
                .iter()
                .find_map(|(earlier, _)| earlier.agrees(condition))
                .map(|is_equal| !is_equal);
            let value = condition.constant().or(implied);
            let guard = Predicate::from(is_reached && value != Some(false));
            let steps = self.alternative(id, Some(*body));
            arms.push(self.source_arm(*body, &condition.label(), guard, steps));
            is_reached &= value != Some(true);
        }
        let steps = self.alternative(id, otherwise);
        arms.push(self.source_arm(
            otherwise.unwrap_or(id),
            "otherwise",
            is_reached.into(),
            steps,
        ));
        vec![Step::choice(self.activity_tag(id, ""), arms)]
    }

    pub(super) fn while_loop(
        &mut self,
        id: ActivityId,
        condition: &Condition,
        body: ActivityId,
    ) -> Steps {
        let tag = self.activity_tag(id, "");
        let body = self.activity(body);
        let repeat = self.source_arm(id, &condition.label(), may_be(condition, true), body);
        let leave = self.source_arm(id, "otherwise", may_be(condition, false), Vec::new());
        vec![Step::choice(tag, vec![repeat.looping_back(), leave])]
    }

    pub(super) fn repeat_until(
        &mut self,
        id: ActivityId,
        condition: &Condition,
        body: ActivityId,
    ) -> Steps {
        let tag = self.activity_tag(id, "");
        let first = self.activity(body);
        let repeat = self.source_arm(id, "otherwise", may_be(condition, false), Vec::new());
        let leave = self.source_arm(id, &condition.label(), may_be(condition, true), Vec::new());
        let arms = vec![repeat.looping_back(), leave];
        vec![Step::Choice(Choice { tag, first, arms })]
    }
}
