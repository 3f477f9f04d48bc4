//! What takes a search: the colors of moves, and questions about an element.

use super::stepping::{Decision, resolve};
use super::{Session, StepView};
use faultline_base::{Error, Result};
use faultline_check::analysis::{Color, Coloring};
use faultline_check::engine::Budget;
use faultline_check::net::{State, Step, Undo, roll_back};
use faultline_check::property::{Claim, Property};
use faultline_executor::{Cursor, Found, Move, decode};
use serde::{Deserialize, Serialize};

/// A branch gets a color while at most this many others are undecided, since each way of deciding
/// them is looked up.
const MOST_OPEN_BRANCHES: usize = 6;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Advice {
    pub basis: ColorBasis,
    /// For each move, in the order of the view. One whose color is not known is neutral.
    pub moves: Vec<Color>,
    pub branches: Vec<BranchColor>,
    pub doom: Option<Doom>,
}

/// What red and green are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ColorBasis {
    Finishing,
    /// A rule that every run must keep.
    Rule,
    /// Something that must be possible. A red run rules it out, and breaks no rule by that.
    Possibility,
}

impl ColorBasis {
    pub fn of(property: Option<&Property>) -> Self {
        match property.map(|property| property.claim) {
            None => Self::Finishing,
            Some(Claim::Never) => Self::Rule,
            Some(Claim::Possible) => Self::Possibility,
        }
    }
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

/// Keeps the colorings of one session between questions, so that only the first takes a search.
#[derive(Default)]
pub struct Adviser {
    finishing: Option<Coloring>,
    rule: Option<(String, ColorBasis, Coloring)>,
}

impl Adviser {
    /// Colors the moves by whether the run finishes.
    pub fn advise(
        &mut self,
        session: &Session,
        run: &[u32],
        decisions: &[Decision],
        budget: &Budget,
    ) -> Result<Advice> {
        self.rule = None;
        self.advice(session, run, decisions, budget)
    }

    pub fn advise_by_rule(
        &mut self,
        session: &Session,
        run: &[u32],
        decisions: &[Decision],
        rule: &str,
        budget: &Budget,
    ) -> Result<Advice> {
        self.rule.take_if(|(text, ..)| text != rule);
        if self.rule.is_none() {
            let property = faultline_rules::compile(rule, &session.net, &session.data)?;
            let coloring = Coloring::new(
                &session.net,
                Some(&property),
                session.options.fairness(),
                budget,
            )?;
            self.rule = Some((rule.to_owned(), ColorBasis::of(Some(&property)), coloring));
        }
        self.advice(session, run, decisions, budget)
    }

    fn advice(
        &mut self,
        session: &Session,
        run: &[u32],
        decisions: &[Decision],
        budget: &Budget,
    ) -> Result<Advice> {
        if let Some(unknown) = session.unsupported() {
            return Err(Error::new(unknown.message));
        }
        let finishing = match &mut self.finishing {
            Some(known) => known,
            unknown => unknown.insert(Coloring::new(
                &session.net,
                None,
                session.options.fairness(),
                budget,
            )?),
        };
        let by_rule = self.rule.as_ref().map(|(.., coloring)| coloring);
        let basis = self
            .rule
            .as_ref()
            .map_or(ColorBasis::Finishing, |&(_, basis, _)| basis);
        let executor = session.executor();
        let cursor = executor.after(&decode(run)?)?;
        let mut ahead = Lookahead::new(by_rule.unwrap_or(finishing), &cursor.steps);
        let moves = cursor.moves(&resolve(&executor, decisions)?);
        let branches = moves
            .iter()
            .flat_map(|found| ahead.branches(&cursor, found))
            .collect();
        Ok(Advice {
            basis,
            moves: moves
                .iter()
                .map(|found| ahead.color(std::iter::once(found.step.clone())))
                .collect(),
            branches,
            doom: doom(finishing, &cursor, ColorBasis::Finishing)
                .or_else(|| doom(by_rule?, &cursor, basis)),
        })
    }
}

struct Lookahead<'a> {
    coloring: &'a Coloring,
    state: Option<State>,
}

impl<'a> Lookahead<'a> {
    fn new(coloring: &'a Coloring, run: &[Step]) -> Self {
        Self {
            coloring,
            state: coloring.product.state_after(run),
        }
    }

    /// The color that the possible ones of these steps share.
    fn color(&mut self, steps: impl Iterator<Item = Step>) -> Color {
        let Some(state) = &mut self.state else {
            return Color::Neutral;
        };
        let mut colors = steps.filter_map(|step| {
            let mut undo = Undo::new();
            let color = self
                .coloring
                .product
                .advance(state, &step, &mut undo)
                .then(|| self.coloring.color(state));
            roll_back(state, &mut undo, 0);
            color.map(|color| color.unwrap_or(Color::Neutral))
        });
        colors
            .next()
            .filter(|&first| colors.all(|other| other == first))
            .unwrap_or(Color::Neutral)
    }

    fn branches(&mut self, cursor: &Cursor, found: &Move) -> Vec<BranchColor> {
        let open: Vec<u32> = found.open_branches().collect();
        let default = found.default.filter(|_| found.step.picks.is_empty());
        let mut colors = Vec::from_iter(
            default.map(|flow| (flow, self.color(std::iter::once(found.step.clone())))),
        );
        for (bit, &branch) in open
            .iter()
            .enumerate()
            .filter(|_| open.len() <= MOST_OPEN_BRANCHES + 1)
        {
            let sets = (0..1u32 << open.len()).filter(|set| set >> bit & 1 == 1);
            let steps = sets.map(|set| {
                found.with(
                    (0..)
                        .zip(&open)
                        .filter(|(at, _)| set >> at & 1 == 1)
                        .map(|(_, &it)| it),
                )
            });
            colors.push((found.branches[branch as usize].flow, self.color(steps)));
        }
        colors
            .into_iter()
            .map(|(flow, color)| BranchColor {
                flow: cursor.executor.id(flow),
                color,
            })
            .collect()
    }
}

/// Red is for good, so the first red state is found by bisection.
fn doom(coloring: &Coloring, cursor: &Cursor, basis: ColorBasis) -> Option<Doom> {
    let is_red = |taken: usize| coloring.color_after(&cursor.steps[..taken]) == Some(Color::Red);
    let lengths: Vec<usize> = (0..cursor.steps.len()).collect();
    let step = is_red(lengths.len()).then(|| lengths.partition_point(|&taken| !is_red(taken)))?;
    let goal = match basis {
        ColorBasis::Finishing => "finish",
        ColorBasis::Rule => "keep the rule",
        ColorBasis::Possibility => "do what should be possible",
    };
    let message = match step.checked_sub(1).map(|last| &cursor.steps[last]) {
        Some(last) => format!(
            "The run cannot {goal} since step {step}: {}.",
            cursor.executor.describe(last)
        ),
        None => format!("No run of this diagram can {goal}."),
    };
    Some(Doom {
        step,
        message,
        basis,
    })
}

impl Session {
    pub fn ask(
        &self,
        question: Question,
        run: &[u32],
        id: &str,
        budget: &Budget,
    ) -> Result<Answer> {
        let executor = self.executor();
        let (cursor, element) = (executor.after(&decode(run)?)?, executor.find(id)?);
        let Found {
            message,
            steps,
            is_from_start,
        } = match question {
            Question::Why => Found {
                message: cursor.why(element, budget),
                ..Found::default()
            },
            Question::GoTo => cursor.go_to(element, budget)?,
            Question::StepOver => cursor.step_over(element, budget)?,
        };
        let before = if is_from_start {
            &[][..]
        } else {
            &cursor.steps
        };
        Ok(Answer {
            message,
            steps: self.step_views(&[before, &steps].concat(), before.len())?,
            is_from_start,
        })
    }
}
