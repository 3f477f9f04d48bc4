//! Says in the diagram's own words where a color is decided.

use super::Colors;
use crate::stepper::ShownOutcome;
use faultline_base::text::{capitalized, listed};
use faultline_check::analysis::{Color, Verdict};
use faultline_check::net::{ElementId, State, Step};
use serde::Serialize;

/// The most steps of one inclusive split that are looked at in one state.
const MAX_PICKS: usize = 64;

pub struct ColorExplanation {
    pub message: String,
    /// A run of each color, which ends at the element.
    pub runs: Vec<(Color, Vec<Step>)>,
}

/// A [`ColorExplanation`] as the page shows it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Reason {
    message: String,
    examples: Vec<Example>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Example {
    color: Color,
    finding: ShownOutcome,
}

impl Colors<'_> {
    /// Why the element with this id is a faulty choice, mixed, red or green.
    pub fn explain(&mut self, id: &str) -> Option<ColorExplanation> {
        let elements = &self.product_net().elements;
        let element = elements.position(|element| element.id == id)?;
        let faulty = &self.coloring().faulty;
        if faulty.iter().any(|choice| choice.element == element) {
            self.explain_choice(element)
        } else {
            self.explain_shade(element)
        }
    }

    /// [`Self::explain`], with its runs ready for the stepper.
    pub fn reason(&mut self, id: &str) -> Option<Reason> {
        let ColorExplanation { message, runs } = self.explain(id)?;
        let example = |(color, run): &(Color, Vec<Step>)| Example {
            color: *color,
            finding: ShownOutcome {
                message: message.clone(),
                elements: vec![id.to_owned()],
                ..self.show_run(run)
            },
        };
        let examples = runs.iter().map(example).collect();
        Some(Reason { message, examples })
    }

    /// A run that proves no verdict, for the stepper.
    pub(super) fn show_run(&self, run: &[Step]) -> ShownOutcome {
        ShownOutcome {
            verdict: Verdict::Unknown,
            message: String::new(),
            elements: Vec::new(),
            run: self.document.stepper().trace(run),
        }
    }

    /// A sentence about a faulty choice: what one step does, and what another in its place would.
    pub(super) fn explain_choice(&mut self, element: ElementId) -> Option<ColorExplanation> {
        let mut runs = Vec::new();
        for color in [Color::Red, Color::Green] {
            let coloring = &mut self.search.coloring;
            if let Some(run) = coloring.run_through(element, Some(Color::Neutral), color) {
                runs.push((color, run));
            }
        }
        let &(color, ref run) = runs.first()?;
        let (step, before) = run.split_last()?;
        let state = self.coloring().product.state_after(before)?;

        let moment = match self.moment(step, before, color) {
            Some(task) => format!("after {}, ", self.product_net().elements[task].phrase),
            None => String::new(),
        };
        let deed = self.step_words(step);
        let effect = self.search.basis().effect(color);
        let contrast = match self.alternative(&state, step, color) {
            Some(clause) => format!(", while {clause}"),
            None => String::new(),
        };
        let message = capitalized(&format!("{moment}{deed} {effect}{contrast}."));
        Some(ColorExplanation { message, runs })
    }

    /// A clause on a step of another color that could be taken in place of this one. One that
    /// decides is preferred, and then one of the same element.
    fn alternative(&self, state: &State, step: &Step, color: Color) -> Option<String> {
        let net = self.product_net();
        let is_sibling = |other: &Step| net.label(other).element == net.label(step).element;
        let (other, other_color) = self
            .colored_steps(state)
            .into_iter()
            .filter(|(_, other_color)| *other_color != color)
            .min_by_key(|(other, color)| (*color == Color::Neutral, !is_sibling(other)))?;
        let words = match self.choice_words(&other) {
            Some(choice) if is_sibling(&other) => choice,
            _ => self.step_words(&other),
        };
        let effect = self.search.basis().effect(other_color);
        Some(format!("{words} {effect}"))
    }

    /// Where the same step has other colors at other times, a sentence on it needs its moment: the
    /// last task before it.
    fn moment(&self, step: &Step, before: &[Step], color: Color) -> Option<ElementId> {
        let net = self.product_net();
        let mut touched = net.filled(step);
        touched.extend(&net.label(step).completes);
        let shades = &self.coloring().shades;
        if touched.iter().any(|&element| shades[element].is(color)) {
            return None;
        }
        before
            .iter()
            .rev()
            .find_map(|step| self.completed_task(step))
    }

    /// What the color of an element depends on.
    fn explain_shade(&mut self, element: ElementId) -> Option<ColorExplanation> {
        let shade = self.coloring().shades[element];
        let mut runs = Vec::new();
        for color in [Color::Red, Color::Green, Color::Neutral] {
            if shade.has(color)
                && let Some(run) = self.search.coloring.run_through(element, None, color)
            {
                runs.push((color, run));
            }
        }
        let &(first_color, _) = runs.first()?;
        let name = &self.product_net().elements[element].phrase;
        let clauses = runs.iter().map(|(color, run)| self.since(*color, run));
        let clauses = listed(clauses, "and");
        let message = if shade.is_mixed() {
            format!("{name} depends on the run. It is {clauses}.")
        } else if first_color == Color::Neutral {
            format!("nothing is settled yet at {name}.")
        } else {
            let fate = self.search.basis().fate(first_color);
            format!("every run through {name} {fate}. For one, it is {clauses}.")
        };
        Some(ColorExplanation {
            message: capitalized(&message),
            runs,
        })
    }

    /// Since when the run has its color, such as `red after doing "Ship"`.
    fn since(&self, color: Color, run: &[Step]) -> String {
        let name = match color {
            Color::Neutral => return "undecided while nothing is settled yet".to_owned(),
            Color::Red => "red",
            Color::Green => "green",
        };
        match self.deciding_step(color, run) {
            Some(step) => format!("{name} after {}", self.step_words(step)),
            None => format!("{name} from the start"),
        }
    }

    /// The first step after which the run has this color, unless it starts with it.
    fn deciding_step<'r>(&self, color: Color, run: &'r [Step]) -> Option<&'r Step> {
        let coloring = self.coloring();
        if coloring.start() == Some(color) {
            return None;
        }
        let mut state = self.product_net().initial.clone();
        run.iter().find(|step| {
            coloring.product.advance(&mut state, step, &mut Vec::new())
                && coloring.color(&state) == Some(color)
        })
    }

    /// The steps out of a state of the product whose colors are known.
    pub(super) fn colored_steps(&self, state: &State) -> Vec<(Step, Color)> {
        let net = self.product_net();
        let with_color = |step: Step| {
            let color = self.coloring().color(&net.fire(state, &step)?)?;
            Some((step, color))
        };
        let steps = net.steps(state, MAX_PICKS);
        steps.into_iter().filter_map(with_color).collect()
    }
}
