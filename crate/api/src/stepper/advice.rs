//! What takes a search: the colors of moves, and questions about an element.

use super::{Decision, StepView, Stepper, resolve, step_views};
use crate::colors::{ColorBasis, ColorSearch};
use faultline_base::Result;
use faultline_check::analysis::{Color, Coloring};
use faultline_check::net::{State, Step, Undo, roll_back};
use faultline_executor::{Cursor, Found, Move, decode};
use serde::{Deserialize, Serialize};

/// A branch gets a color while at most this many others are undecided, since each way of deciding
/// them is looked up.
const MAX_OPEN_BRANCHES: usize = 6;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Advice {
    pub basis: ColorBasis,
    /// For each move, in the order of the view. One whose color is not known is neutral.
    pub moves: Vec<Color>,
    pub branches: Vec<BranchColor>,
    pub doom: Option<Doom>,
}

/// The color of every step that takes this flow of an inclusive split.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct BranchColor {
    pub flow: String,
    pub color: Color,
}

/// The run can no longer finish, or no longer keep the rule.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Doom {
    /// How many steps were taken when that became certain.
    pub step: usize,
    pub message: String,
    pub basis: ColorBasis,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Question {
    Why,
    GoTo,
    StepOver,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    pub message: String,
    /// Steps to take next, or from the start.
    pub steps: Vec<StepView>,
    pub is_from_start: bool,
}

impl Stepper<'_> {
    /// Colors the moves by whether the run finishes. Only the first call takes a search.
    pub fn advise(self, run: &[u32], decisions: &[Decision]) -> Result<Advice> {
        self.document.caches.rule_advice.clear();
        self.advice(run, decisions, None)
    }

    /// Colors the moves by a rule.
    pub fn advise_by_rule(self, run: &[u32], decisions: &[Decision], rule: &str) -> Result<Advice> {
        let document = self.document;
        let search = || ColorSearch::new(document, Some(document.rules().property(rule)?));
        let cache = &document.caches.rule_advice;
        let by_rule = cache.lend(Some(rule.to_owned()), document.budget(), search)?;
        self.advice(run, decisions, Some(&by_rule))
    }

    fn advice(
        self,
        run: &[u32],
        decisions: &[Decision],
        by_rule: Option<&ColorSearch>,
    ) -> Result<Advice> {
        let document = self.document;
        document.require_runnable()?;
        let cache = &document.caches.finishing_advice;
        let finishing = cache.lend(None, document.budget(), || ColorSearch::new(document, None))?;
        let shown = by_rule.unwrap_or(&finishing);

        let executor = document.executor();
        let cursor = executor.after(&decode(run)?)?;
        let mut ahead = Lookahead::new(&shown.coloring, &cursor.steps);
        let mut advice = Advice {
            basis: shown.basis(),
            moves: Vec::new(),
            branches: Vec::new(),
            doom: doom(&finishing, &cursor).or_else(|| doom(by_rule?, &cursor)),
        };
        for offer in cursor.moves(&resolve(&executor, decisions)?) {
            advice.branches.extend(ahead.branches(&cursor, &offer));
            advice.moves.push(ahead.shared_color(&[offer.step]));
        }
        Ok(advice)
    }

    /// A question about the element with this id, at the end of the run.
    pub fn ask(self, question: Question, run: &[u32], id: &str) -> Result<Answer> {
        let budget = self.document.budget();
        let executor = self.document.executor();
        let cursor = executor.after(&decode(run)?)?;
        let element = executor.find(id)?;
        let found = match question {
            Question::Why => Found {
                message: cursor.why(element, budget),
                ..Found::default()
            },
            Question::GoTo => cursor.go_to(element, budget)?,
            Question::StepOver => cursor.step_over(element, budget)?,
        };
        let taken: &[Step] = if found.is_from_start {
            &[]
        } else {
            &cursor.steps
        };
        Ok(Answer {
            steps: step_views(&executor, taken, &found.steps)?,
            message: found.message,
            is_from_start: found.is_from_start,
        })
    }
}

/// Looks up the colors one step after a run.
struct Lookahead<'a> {
    coloring: &'a Coloring,
    /// In the product of the model and the rule.
    state: Option<State>,
}

impl<'a> Lookahead<'a> {
    fn new(coloring: &'a Coloring, run: &[Step]) -> Self {
        Self {
            coloring,
            state: coloring.product.state_after(run),
        }
    }

    /// `None` if the step is not possible. A color that is not known counts as neutral.
    fn color(&mut self, step: &Step) -> Option<Color> {
        let state = self.state.as_mut()?;
        let mut undo = Undo::new();
        let is_possible = self.coloring.product.advance(state, step, &mut undo);
        let color = is_possible.then(|| self.coloring.color(state).unwrap_or(Color::Neutral));
        roll_back(state, &mut undo, 0);
        color
    }

    /// The color that the possible ones of these steps share, or else neutral.
    fn shared_color(&mut self, steps: &[Step]) -> Color {
        let mut colors = steps.iter().filter_map(|step| self.color(step));
        match colors.next() {
            Some(first) if colors.all(|other| other == first) => first,
            _ => Color::Neutral,
        }
    }

    /// The colors of an inclusive split's default flow and of its undecided branches.
    fn branches(&mut self, cursor: &Cursor, offer: &Move) -> Vec<BranchColor> {
        let mut colors = Vec::new();
        let mut add = |flow, steps: &[Step]| {
            colors.push(BranchColor {
                flow: cursor.executor.id(flow),
                color: self.shared_color(steps),
            });
        };
        if let Some(default) = offer.default
            && offer.step.picks.is_empty()
        {
            add(default, std::slice::from_ref(&offer.step));
        }
        let open: Vec<u32> = offer.open_branches().collect();
        if open.len() <= MAX_OPEN_BRANCHES + 1 {
            for &branch in &open {
                let flow = offer.branches[branch as usize].flow;
                add(flow, &steps_taking(offer, &open, branch));
            }
        }
        colors
    }
}

/// A step for each subset of the `open` branches that has `branch`.
fn steps_taking(offer: &Move, open: &[u32], branch: u32) -> Vec<Step> {
    let mut steps = vec![offer.with([branch])];
    for &other in open.iter().filter(|&&other| other != branch) {
        for index in 0..steps.len() {
            let mut step = steps[index].clone();
            step.picks.push(other);
            step.picks.sort_unstable();
            steps.push(step);
        }
    }
    steps
}

/// Red is for good, so the first red state is found by bisection.
fn doom(search: &ColorSearch, cursor: &Cursor) -> Option<Doom> {
    let run = &cursor.steps;
    let is_red = |taken: usize| search.coloring.color_after(&run[..taken]) == Some(Color::Red);
    if !is_red(run.len()) {
        return None;
    }
    let lengths = Vec::from_iter(0..run.len());
    let step = lengths.partition_point(|&taken| !is_red(taken));
    let basis = search.basis();
    let goal = match basis {
        ColorBasis::Finishing => "finish",
        ColorBasis::Rule => "keep the rule",
        ColorBasis::Possibility => "do what should be possible",
    };
    let message = match run[..step].last() {
        Some(last) => {
            let deed = cursor.executor.describe(last);
            format!("The run cannot {goal} since step {step}: {deed}.")
        }
        None => format!("No run of this diagram can {goal}."),
    };
    Some(Doom {
        step,
        message,
        basis,
    })
}
