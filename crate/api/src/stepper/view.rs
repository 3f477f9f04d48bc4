//! One point of a run, and the user's actions on it. Nothing here searches.

use super::{StepView, Stepper, ValuesView, step_views};
use faultline_base::Result;
use faultline_base::text::capitalized;
use faultline_check::net::{ElementKind, Phase};
use faultline_executor::{
    Cursor, Decisions, Ending, Executor, Halt, Move, Status, StatusChange, decode, encode,
};
use serde::{Deserialize, Serialize};

/// A flow that the user has enabled or disabled.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Decision {
    pub element: String,
    pub enable: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify), tsify(rename = "Action"))]
#[serde(rename_all = "kebab-case")]
pub enum UserAction {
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
    pub values: Option<ValuesView>,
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
    /// The values that the user has given lead elsewhere.
    pub is_ruled_out: bool,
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

impl Stepper<'_> {
    pub fn view(self, run: &[u32]) -> Result<RunView> {
        let executor = self.document.executor();
        self.view_of(&executor.after(&decode(run)?)?, &Decisions::default())
    }

    /// Does what the user asks at the end of the run. `breakpoints` are ids of elements.
    pub fn act(
        self,
        run: &[u32],
        decisions: &[Decision],
        action: &UserAction,
        breakpoints: &[String],
    ) -> Result<Acted> {
        let executor = self.document.executor();
        self.act_on(
            &mut executor.after(&decode(run)?)?,
            decisions,
            action,
            breakpoints,
        )
    }

    pub(super) fn act_on(
        self,
        cursor: &mut Cursor<'_>,
        decisions: &[Decision],
        action: &UserAction,
        breakpoints: &[String],
    ) -> Result<Acted> {
        let (executor, taken) = (cursor.executor, cursor.steps.clone());
        let mut decisions = resolve(executor, decisions)?;
        let known = breakpoints.iter().filter_map(|id| executor.find(id).ok());
        let breakpoints = Vec::from_iter(known);

        let mut step = None;
        let mut halt = None;
        match action {
            UserAction::Begin => halt = cursor.breakpoint_at_start(&breakpoints),
            UserAction::Take(code) => step = decode(code)?.pop(),
            UserAction::Decide(Decision { element, enable }) => {
                step = cursor.decide(&mut decisions, executor.find(element)?, *enable)?;
            }
            UserAction::Run { seed, limit } => {
                halt = Some(cursor.run(&mut decisions, *seed, &breakpoints, *limit)?);
            }
        }
        if let Some(step) = step {
            halt = cursor.take_watching(step, &mut decisions, &breakpoints)?;
        }
        Ok(Acted {
            steps: step_views(executor, &taken, &cursor.steps[taken.len()..])?,
            view: self.view_of(cursor, &decisions)?,
            halt,
        })
    }

    pub fn inspect(self, run: &[u32], decisions: &[Decision], id: &str) -> Result<Inspection> {
        let executor = self.document.executor();
        let steps = decode(run)?;
        let decisions = resolve(&executor, decisions)?;
        let element = executor.find(id)?;
        let cursor = executor.after(&steps)?;
        Ok(Inspection {
            status: executor.statuses(&steps, &decisions)?[element],
            history: executor.history(&steps, element)?,
            can_enable: cursor.can_enable(&decisions, element),
            can_disable: cursor.can_disable(&decisions, element),
        })
    }

    pub(super) fn view_of(self, cursor: &Cursor, decisions: &Decisions) -> Result<RunView> {
        let executor = cursor.executor;

        let moves = cursor.moves(decisions);
        let pending = decisions.iter().map(|(&flow, &enable)| Decision {
            element: executor.id(flow),
            enable,
        });
        Ok(RunView {
            statuses: executor.statuses(&cursor.steps, decisions)?.raw,
            holdings: holdings(cursor),
            moves: moves.iter().map(|offer| move_view(cursor, offer)).collect(),
            decisions: pending.collect(),
            values: None,
            end: end(cursor),
        })
    }
}

fn holdings(cursor: &Cursor) -> Vec<Holding> {
    let mut holdings = Vec::new();
    for (id, element) in cursor.executor.net.elements.iter_enumerated() {
        let count = cursor.held(id);
        if count > 0 {
            holdings.push(Holding {
                element: element.id.clone(),
                count,
                is_message: element.kind == ElementKind::MessageFlow,
            });
        }
    }
    holdings
}

fn end(cursor: &Cursor) -> Option<End> {
    let ending = cursor.ending();
    let elements = match ending {
        Ending::Running => return None,
        Ending::Stuck => cursor.waiting_nodes(),
        Ending::Finished | Ending::Doomed => cursor.unread(),
    };
    Some(End {
        ending,
        message: cursor.end_reason(),
        elements: cursor.executor.ids(elements),
    })
}

fn move_view(cursor: &Cursor, offer: &Move) -> MoveView {
    let executor = cursor.executor;
    let label = executor.net.label(&offer.step);
    let has_open_branch = offer.open_branches().next().is_some();
    let is_decided = offer.is_complete && (!offer.step.picks.is_empty() || !has_open_branch);

    let undecided = |flow| BranchView {
        flow: executor.id(flow),
        text: executor.way(flow),
        enabled: None,
        is_forced: false,
        is_default: false,
    };
    let mut branches = Vec::new();
    for branch in &offer.branches {
        branches.push(BranchView {
            enabled: branch.enabled,
            is_forced: branch.is_forced,
            ..undecided(branch.flow)
        });
    }
    if !is_decided && let Some(default) = offer.default {
        branches.push(BranchView {
            is_default: true,
            ..undecided(default)
        });
    }
    let is_call = executor.net.elements[label.element].kind == ElementKind::Call;
    MoveView {
        code: encode(&offer.step),
        element: executor.id(label.element),
        anchor: executor.id(cursor.anchor(&offer.step)),
        text: if offer.is_complete {
            executor.describe(&offer.step)
        } else {
            capitalized(&executor.offer(offer))
        },
        is_decided,
        is_complete: offer.is_complete,
        is_choice: offer.is_choice,
        is_ruled_out: offer.is_ruled_out,
        is_external: label.external,
        enters_call: is_call && matches!(label.phase, Phase::Begin(_)),
        branches,
    }
}
