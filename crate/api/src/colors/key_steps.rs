//! A run shortened to its *key steps*: those out of faulty states, each after the task that led
//! there.

use super::Colors;
use faultline_base::Result;
use faultline_base::text::capitalized;
use faultline_check::analysis::Color;
use faultline_check::net::{ElementId, Step, Transition};
use faultline_executor::decode;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// A step that is kept when a run is shortened.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct KeyStep {
    /// How many steps of the run are taken once this one is.
    pub position: usize,
    pub element: String,
    pub text: String,
    pub color: Option<Color>,
}

impl Colors<'_> {
    /// The key steps of a short run into red.
    pub fn way_to_red(&mut self) -> Vec<KeyStep> {
        match self.search.coloring.run_to(Color::Red) {
            Some(run) => self.key_steps(&run),
            None => Vec::new(),
        }
    }

    /// The key steps of a run of the stepper.
    pub fn key_steps_of_code(&self, run: &[u32]) -> Result<Vec<KeyStep>> {
        Ok(self.key_steps(&decode(run)?))
    }

    pub fn key_steps(&self, run: &[Step]) -> Vec<KeyStep> {
        let coloring = self.coloring();
        let net = self.product_net();
        let deciders = self.deciding_transitions();
        let key_step = |index: usize, color: Option<Color>| KeyStep {
            position: index + 1,
            element: net.elements[net.label(&run[index]).element].id.clone(),
            text: capitalized(&self.step_words(&run[index])),
            color,
        };
        let mut kept = Vec::new();
        // The index of the last task since a step was kept, and the color after it.
        let mut last_task = None;
        let mut state = net.initial.clone();
        let mut color = coloring.start();
        for (index, step) in run.iter().enumerate() {
            if color != Some(Color::Neutral) {
                break;
            }
            let may_decide = deciders.iter().any(|decider| net.is_ready(decider, &state));
            let is_faulty = may_decide && {
                let next = self.colored_steps(&state);
                next.iter().any(|(_, color)| *color != Color::Neutral)
            };
            coloring.product.advance(&mut state, step, &mut Vec::new());
            // Only a faulty state leads to another color, unless a limit hides some of them.
            if is_faulty || coloring.limit.is_some() {
                color = coloring.color(&state);
            }
            let is_task = self.completed_task(step).is_some();
            let is_telling =
                || color != Some(Color::Neutral) || is_task || self.choice_words(step).is_some();
            if is_faulty && is_telling() {
                if let Some((task_index, task_color)) = last_task.take() {
                    kept.push(key_step(task_index, task_color));
                }
                kept.push(key_step(index, color));
            } else if is_task {
                last_task = Some((index, color));
            }
        }
        kept
    }

    /// The transitions of the faulty elements, or all where a limit hides some of those.
    fn deciding_transitions(&self) -> Vec<&Transition> {
        let coloring = self.coloring();
        let faulty = coloring.faulty.iter().map(|choice| choice.element);
        let faulty: FxHashSet<ElementId> = faulty.collect();
        let may_decide = |transition: &&Transition| {
            let label = &transition.label;
            let element = label.completes.first().unwrap_or(&label.element);
            coloring.limit.is_some() || faulty.contains(element)
        };
        let transitions = self.product_net().transitions.iter();
        transitions.filter(may_decide).collect()
    }
}
