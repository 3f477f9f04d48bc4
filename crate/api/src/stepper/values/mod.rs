//! Stepping with values: those that the user gives steer the run, and the view tells what is known of
//! each variable and condition.

mod follower;
mod payload;
mod view;

pub(crate) use follower::Follower;
pub use payload::read_payload;
pub(crate) use payload::{as_typed, typed_value};
pub use view::{ConditionView, ValuesView, VariableView};

use super::{Acted, Decision, RunView, Stepper, UserAction};
use crate::Document;
use faultline_base::Result;
use faultline_bpmn::data::{Valuation, typed_condition};
use faultline_check::net::{ElementId, Step, TransitionId};
use faultline_executor::{Cursor, Decisions, Guide, decode};
use faultline_expression::{Expression, Language, Value, Variables};
use serde::Deserialize;
use std::cell::{RefCell, RefMut};

/// What the user has typed for a run.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Given {
    /// Each value by its path. An empty one is none.
    pub values: Vec<(String, String)>,
    /// The condition of a breakpoint, by the id of its element.
    #[serde(default)]
    pub conditions: Vec<(String, String)>,
}

/// Serves one call, and so one run.
pub struct ValuedStepper<'a> {
    stepper: Stepper<'a>,
    given: Variables,
    breakpoints: Vec<(String, Expression, Language)>,
    follower: RefCell<Follower<'a>>,
}

impl Given {
    /// A postcode is a text, if the conditions compare it only with texts.
    pub(crate) fn variables(&self, document: &Document) -> Variables {
        let is_text = |path: &str| {
            let operands = document
                .data
                .program()
                .into_iter()
                .flat_map(|program| program.space.operands());
            let classes = operands
                .filter(|(_, operand)| operand.name == path)
                .flat_map(|(_, operand)| &operand.classes);
            let examples = Vec::from_iter(classes.filter(|class| {
                class.is_number() || matches!(class, faultline_expression::classes::Class::Named(_))
            }));
            !examples.is_empty()
                && examples
                    .iter()
                    .all(|class| matches!(class.example(), Some(Value::Text(_))))
        };
        let read = |(path, text): &(String, String)| match typed_value(text) {
            Value::Number(_) | Value::Boolean(_) if is_text(path) => {
                (path.clone(), Value::text(text.trim()))
            }
            value => (path.clone(), value),
        };
        let mut filled = Vec::from_iter(
            self.values
                .iter()
                .filter(|(_, text)| !text.trim().is_empty()),
        );
        // A part of an object hides what the whole says of it.
        filled.sort_by_key(|(path, _)| path.len());
        filled.into_iter().map(read).collect()
    }
}

impl<'a> Stepper<'a> {
    /// A breakpoint whose condition cannot be read always stops the run.
    pub fn with_values(self, given: &Given) -> ValuedStepper<'a> {
        let read = |(element, text): &(String, String)| {
            let (condition, language) =
                typed_condition(text, &self.document.data.variables).ok()?;
            Some((element.clone(), condition, language))
        };
        let variables = given.variables(self.document);
        ValuedStepper {
            stepper: self,
            follower: RefCell::new(Follower::new(self.document, &variables)),
            given: variables,
            breakpoints: given.conditions.iter().filter_map(read).collect(),
        }
    }

    /// Refuses a breakpoint's condition that cannot be read, or that names nothing which the diagram
    /// reads or sets.
    pub fn check_condition(self, text: &str) -> Result<()> {
        let Document { model, data, .. } = self.document;
        let (condition, _) = typed_condition(text, &data.variables)?;
        let names = || model.vocabulary.names().map(|(name, _)| name);
        let is_known = |name: &&str| {
            data.variable(name).is_some()
                || names().any(|known| known == faultline_bpmn::data::root(name))
        };
        match condition
            .variables()
            .into_iter()
            .find(|name| !is_known(name))
        {
            Some(name) => Err(faultline_base::Error::new(format!(
                "The diagram has no variable \"{name}\".{}",
                faultline_base::names::suggestion(name, &mut names())
            ))),
            None => Ok(()),
        }
    }
}

impl<'a> ValuedStepper<'a> {
    /// With the flows that the user has decided since the last step.
    pub fn view(&self, run: &[u32], decisions: &[Decision]) -> Result<RunView> {
        let executor = self.stepper.document.executor();
        let mut cursor = executor.after(&decode(run)?)?;
        cursor.guide = Some(self);
        let view = self
            .stepper
            .view_of(&cursor, &super::resolve(&executor, decisions)?)?;
        Ok(RunView {
            values: Some(self.follower(&cursor).view(&cursor)),
            ..view
        })
    }

    /// As [`Stepper::act`].
    pub fn act(
        &self,
        run: &[u32],
        decisions: &[Decision],
        action: &UserAction,
        breakpoints: &[String],
    ) -> Result<Acted> {
        let executor = self.stepper.document.executor();
        let mut cursor = executor.after(&decode(run)?)?;
        cursor.guide = Some(self);
        let mut acted = self
            .stepper
            .act_on(&mut cursor, decisions, action, breakpoints)?;
        acted.view.values = Some(self.follower(&cursor).view(&cursor));
        Ok(acted)
    }

    fn follower(&self, cursor: &Cursor<'_>) -> RefMut<'_, Follower<'a>> {
        let mut follower = self.follower.borrow_mut();
        follower.catch_up(&cursor.steps);
        follower
    }

    /// Whether the step gives a declared variable another value than the given one, which its node
    /// could set as well.
    fn sets_other_value(&self, step: &Step) -> bool {
        let Document { net, data, .. } = self.stepper.document;
        let label = net.label(step);
        label.sets.iter().any(|&(place, value)| {
            let given = data.variable_at(net, place).and_then(|variable| {
                let (_, given) = self.given.iter().find(|(name, _)| *name == variable.name)?;
                variable.typed.iter().position(|own| own == given)
            });
            let mut siblings = net
                .transitions
                .iter()
                .filter(|other| other.label.element == label.element);
            given.is_some_and(|given| {
                given as u32 != value
                    && siblings.any(|other| other.label.sets.contains(&(place, given as u32)))
            })
        })
    }
}

impl Guide for ValuedStepper<'_> {
    fn settle(&self, cursor: &Cursor<'_>, transition: TransitionId) -> Option<Decisions> {
        let Document { net, trail, .. } = self.stepper.document;
        let step = Step {
            transition,
            picks: Vec::new(),
        };
        if self.given.is_empty() {
            return Some(Decisions::default());
        }
        if self.sets_other_value(&step) {
            return None;
        }
        let mut ahead: Valuation<'_> = self.follower(cursor).valuation.clone();
        let readings = ahead.take(&step, &Variables::new());
        let transition = &net.transitions[transition];
        let Some(branching) = &transition.branching else {
            return ahead.allows(&step, &readings).then(Decisions::default);
        };
        let settled = readings
            .flows
            .iter()
            .map(|&(flow, is_taken)| (trail.element_of(flow), is_taken));
        let settled = Decisions::from_iter(settled);
        let flows = branching
            .branches
            .iter()
            .map(|branch| net.places[branch.place].element);
        let mut may_take_some = false;
        for (flow, forced) in flows.zip(net.forced_picks(transition, &cursor.state)) {
            let wanted = settled.get(&flow).copied();
            if forced
                .zip(wanted)
                .is_some_and(|(forced, wanted)| forced != wanted)
            {
                return None;
            }
            may_take_some |= forced.or(wanted) != Some(false);
        }
        let needs_some = branching.otherwise == faultline_check::net::Otherwise::Impossible;
        (!readings.fails_test && (may_take_some || !needs_some)).then_some(settled)
    }

    fn stops_at(&self, cursor: &Cursor<'_>, element: ElementId) -> bool {
        let id = &cursor.executor.net.elements[element].id;
        let mut own = self
            .breakpoints
            .iter()
            .filter(|(element, ..)| element == id);
        own.all(|(_, condition, language)| {
            self.follower(cursor)
                .truth_at(cursor, element, condition, *language)
                != Some(false)
        })
    }
}
