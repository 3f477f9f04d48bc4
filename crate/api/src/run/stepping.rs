//! One point of a run, and the user's actions on it. Nothing here searches.

use super::{Session, StepView};
use faultline_base::Result;
use faultline_base::text::capitalized;
use faultline_check::net::{ElementKind, Phase, PlaceId, Role};
use faultline_executor::*;
use serde::{Deserialize, Serialize};

/// A flow that the user has enabled or disabled.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Decision {
    pub element: String,
    pub enable: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// Takes no step, and halts if a run that begins is at a breakpoint already.
    Begin,
    Take(Vec<u32>),
    Decide(Decision),
    /// To the next choice, or at random from a seed.
    Run {
        seed: Option<u32>,
        limit: usize,
    },
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Acted {
    pub steps: Vec<StepView>,
    pub view: RunView,
    pub halt: Option<Halt>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct RunView {
    /// In the order of the model's elements.
    pub statuses: Vec<Status>,
    pub holdings: Vec<Holding>,
    pub moves: Vec<MoveView>,
    pub decisions: Vec<Decision>,
    pub variables: Vec<VariableView>,
    pub end: Option<End>,
}

/// The tokens or messages on an element.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Holding {
    pub element: String,
    pub count: u32,
    pub is_message: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MoveView {
    pub code: Vec<u32>,
    pub element: String,
    /// The element on which it is clicked.
    pub anchor: String,
    pub text: String,
    /// False for an inclusive split on which no flow is enabled yet, though one could be.
    pub is_decided: bool,
    pub is_complete: bool,
    pub is_choice: bool,
    pub is_external: bool,
    pub enters_call: bool,
    pub branches: Vec<BranchView>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BranchView {
    pub flow: String,
    pub text: String,
    pub enabled: Option<bool>,
    pub is_forced: bool,
    pub is_default: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct VariableView {
    pub name: String,
    pub value: Option<String>,
}

/// A run that has no step left.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct End {
    pub ending: Ending,
    pub message: String,
    /// What waits in vain, or was never received.
    pub elements: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    pub status: Status,
    pub history: Vec<StatusChange>,
    pub can_enable: bool,
    pub can_disable: bool,
}

pub(crate) fn resolve(executor: &Executor, decisions: &[Decision]) -> Result<Decisions> {
    decisions
        .iter()
        .map(|decision| Ok((executor.find(&decision.element)?, decision.enable)))
        .collect()
}

impl Session {
    pub fn view(&self, run: &[u32]) -> Result<RunView> {
        self.view_of(
            &self.executor().after(&decode(run)?)?,
            &Decisions::default(),
        )
    }

    pub fn act(
        &self,
        run: &[u32],
        decisions: &[Decision],
        action: &Action,
        breakpoints: &[String],
    ) -> Result<Acted> {
        let executor = self.executor();
        let (mut cursor, mut decisions) = (
            executor.after(&decode(run)?)?,
            resolve(&executor, decisions)?,
        );
        let breakpoints: Vec<_> = breakpoints
            .iter()
            .filter_map(|id| executor.find(id).ok())
            .collect();
        let known = cursor.steps.len();
        let (step, mut halt) = match action {
            Action::Begin => (None, cursor.breakpoint_at_start(&breakpoints)),
            Action::Take(code) => (decode(code)?.pop(), None),
            Action::Decide(Decision { element, enable }) => (
                cursor.decide(&mut decisions, executor.find(element)?, *enable)?,
                None,
            ),
            Action::Run { seed, limit } => (
                None,
                Some(cursor.run(&mut decisions, *seed, &breakpoints, *limit)?),
            ),
        };
        if let Some(step) = step {
            halt = cursor.take_watching(step, &mut decisions, &breakpoints)?;
        }
        Ok(Acted {
            steps: self.step_views(&cursor.steps, known)?,
            view: self.view_of(&cursor, &decisions)?,
            halt,
        })
    }

    pub fn inspect(&self, run: &[u32], decisions: &[Decision], id: &str) -> Result<Inspection> {
        let executor = self.executor();
        let (steps, decisions, element) = (
            decode(run)?,
            resolve(&executor, decisions)?,
            executor.find(id)?,
        );
        let cursor = executor.after(&steps)?;
        Ok(Inspection {
            status: executor.statuses(&steps, &decisions)?[element],
            history: executor.history(&steps, element)?,
            can_enable: cursor.can_decide(&decisions, element, true),
            can_disable: cursor.can_decide(&decisions, element, false),
        })
    }

    pub fn chart(&self, run: &[u32]) -> Result<Chart> {
        let executor = self.executor();
        Ok(executor.chart(&executor.after(&decode(run)?)?.steps))
    }

    fn view_of(&self, cursor: &Cursor, decisions: &Decisions) -> Result<RunView> {
        let (executor, net) = (cursor.executor, &self.net);
        let holdings = net
            .elements
            .iter_enumerated()
            .filter(|(id, _)| cursor.held(*id) > 0)
            .map(|(id, element)| Holding {
                element: element.id.clone(),
                count: cursor.held(id),
                is_message: element.kind == ElementKind::MessageFlow,
            });
        let variables = net
            .places_where(|role| role == Role::Variable)
            .into_iter()
            .map(|place| self.variable(cursor, place));
        let end = Some(cursor.ending())
            .filter(|&ending| ending != Ending::Running)
            .map(|ending| End {
                ending,
                message: cursor.end_reason(),
                elements: executor.ids(if ending == Ending::Stuck {
                    cursor.waiting_nodes()
                } else {
                    cursor.unread()
                }),
            });
        Ok(RunView {
            statuses: executor.statuses(&cursor.steps, decisions)?.raw,
            holdings: holdings.collect(),
            moves: cursor
                .moves(decisions)
                .iter()
                .map(|found| move_view(cursor, found))
                .collect(),
            decisions: decisions
                .iter()
                .map(|(&flow, &enable)| Decision {
                    element: executor.id(flow),
                    enable,
                })
                .collect(),
            variables: variables.collect(),
            end,
        })
    }

    fn variable(&self, cursor: &Cursor, place: PlaceId) -> VariableView {
        let (name, value) = cursor.executor.assignment(place, cursor.state[place]);
        let sets_it = |step| {
            self.net
                .label(step)
                .sets
                .iter()
                .any(|&(set, _)| set == place)
        };
        let is_set =
            self.data.variables[place.index()].first.len() == 1 || cursor.steps.iter().any(sets_it);
        VariableView {
            name: name.to_owned(),
            value: is_set.then(|| value.to_owned()),
        }
    }
}

fn move_view(cursor: &Cursor, found: &Move) -> MoveView {
    let (executor, label) = (cursor.executor, cursor.executor.net.label(&found.step));
    let branch = |flow, enabled, is_forced, is_default| BranchView {
        flow: executor.id(flow),
        text: executor.way(flow),
        enabled,
        is_forced,
        is_default,
    };
    let is_decided = found.is_complete
        && (!found.step.picks.is_empty() || found.open_branches().next().is_none());
    let branches = found
        .branches
        .iter()
        .map(|state| branch(state.flow, state.enabled, state.is_forced, false));
    let default = found
        .default
        .filter(|_| !is_decided)
        .map(|flow| branch(flow, None, false, true));
    MoveView {
        code: encode(&found.step),
        element: executor.id(label.element),
        anchor: executor.id(cursor.anchor(&found.step)),
        text: if found.is_complete {
            executor.describe(&found.step)
        } else {
            capitalized(&executor.offer(found))
        },
        is_decided,
        is_complete: found.is_complete,
        is_choice: found.is_choice,
        is_external: label.external,
        enters_call: executor.net.elements[label.element].kind == ElementKind::Call
            && matches!(label.phase, Phase::Begin(_)),
        branches: branches.chain(default).collect(),
    }
}
