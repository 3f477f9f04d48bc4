//! Says in the diagram's own words where a color is decided.

use super::Colored;
use crate::ColorBasis;
use faultline_base::text::{capitalized, listed};
use faultline_check::analysis::Color;
use faultline_check::net::{ElementId, ElementKind, Label, Net, Phase, PlaceId, State, Step};
use faultline_check::property::Claim;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// The most steps of one inclusive split that are looked at in one state.
const MAX_PICKS: usize = 64;

pub struct Explanation {
    pub message: String,
    /// A run of each color, which ends at the element.
    pub runs: Vec<(Color, Vec<Step>)>,
}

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

impl Colored {
    fn net(&self) -> &Net {
        &self.coloring.product.net
    }

    /// A sentence about a faulty choice: what one step does, and what another in its place would.
    pub(super) fn choice(&mut self, element: ElementId) -> Option<Explanation> {
        let through = |color| {
            Some((
                color,
                self.coloring
                    .run_through(element, Some(Color::Neutral), color)?,
            ))
        };
        let runs: Vec<(Color, Vec<Step>)> = [Color::Red, Color::Green]
            .into_iter()
            .filter_map(through)
            .collect();
        let (color, run) = runs.first()?;
        let (step, before) = run.split_last()?;
        let mut message = format!("{} {}", self.act(step), self.effect(*color));
        let is_own =
            |other: &Step| self.net().label(other).element == self.net().label(step).element;
        let others = self
            .options(&self.coloring.product.state_after(before)?)
            .into_iter()
            .filter(|it| it.1 != *color);
        if let Some((other, color)) =
            others.min_by_key(|(other, color)| (*color == Color::Neutral, !is_own(other)))
        {
            let instead = if is_own(&other) {
                self.way(&other)
            } else {
                None
            }
            .unwrap_or_else(|| self.act(&other));
            message += &format!(", while {instead} {}", self.effect(color));
        }
        // Where the same step has other colors at other times, the sentence needs its moment.
        let mut touched = self
            .net()
            .filled(step)
            .into_iter()
            .chain(self.net().label(step).completes.iter().copied());
        let varies = !touched.any(|it| self.coloring.shades[it].is(*color));
        if let Some(task) = before
            .iter()
            .rev()
            .find_map(|step| self.task(step))
            .filter(|_| varies)
        {
            message = format!("after {}, {message}", self.net().elements[task].phrase);
        }
        Some(Explanation {
            message: capitalized(&message) + ".",
            runs,
        })
    }

    /// What the color of an element depends on.
    pub(super) fn shade(&mut self, element: ElementId) -> Option<Explanation> {
        let shade = self.coloring.shades[element];
        let colors = [Color::Red, Color::Green, Color::Neutral]
            .into_iter()
            .filter(|&color| shade.has(color));
        let runs: Vec<_> = colors
            .filter_map(|color| Some((color, self.coloring.run_through(element, None, color)?)))
            .collect();
        let clause = |(color, run): &(Color, Vec<Step>)| {
            let deciding = self
                .colors_along(run)
                .iter()
                .position(|it| *it == Some(*color));
            match (
                color,
                deciding.and_then(|taken| run.get(taken.checked_sub(1)?)),
            ) {
                (Color::Neutral, _) => "undecided while nothing is settled yet".to_owned(),
                (_, Some(step)) => format!(
                    "{} after {}",
                    format!("{color:?}").to_lowercase(),
                    self.act(step)
                ),
                (_, None) => format!("{} from the start", format!("{color:?}").to_lowercase()),
            }
        };
        let (name, clauses) = (
            &self.net().elements[element].phrase,
            listed(runs.iter().map(clause), "and"),
        );
        let message = match runs.first()? {
            _ if shade.is_mixed() => format!("{name} depends on the run. It is {clauses}."),
            (Color::Neutral, _) => format!("nothing is settled yet at {name}."),
            (color, _) => format!(
                "every run through {name} {}. For one, it is {clauses}.",
                self.fate(*color)
            ),
        };
        Some(Explanation {
            message: capitalized(&message),
            runs,
        })
    }

    /// A run shortened to the steps out of faulty states, each after the task that led there.
    pub fn key_steps(&self, run: &[Step]) -> Vec<KeyStep> {
        let (net, mut state) = (self.net(), self.net().initial.clone());
        let (mut kept, mut last_task) = (Vec::new(), None);
        let faulty: FxHashSet<ElementId> = self
            .coloring
            .faulty
            .iter()
            .map(|choice| choice.element)
            .collect();
        let may_decide =
            |label: &Label| faulty.contains(label.completes.first().unwrap_or(&label.element));
        let deciders: Vec<_> = net
            .transitions
            .iter()
            .filter(|it| self.coloring.limit.is_some() || may_decide(&it.label))
            .collect();
        let mut color = self.coloring.start();
        for (at, step) in run.iter().enumerate() {
            if color != Some(Color::Neutral) {
                break;
            }
            // Only a faulty state leads to another color.
            let is_faulty = deciders
                .iter()
                .any(|transition| net.is_ready(transition, &state))
                && self
                    .options(&state)
                    .iter()
                    .any(|(_, color)| *color != Color::Neutral);
            self.coloring
                .product
                .advance(&mut state, step, &mut Vec::new());
            color = if is_faulty || self.coloring.limit.is_some() {
                self.coloring.color(&state)
            } else {
                color
            };
            if is_faulty
                && (color != Some(Color::Neutral)
                    || self.task(step).is_some()
                    || self.way(step).is_some())
            {
                kept.extend(last_task.take().into_iter().chain([(at, color)]));
            } else if self.task(step).is_some() {
                last_task = Some((at, color));
            }
        }
        let key = |(at, color): (usize, Option<Color>)| {
            let element = net.elements[net.label(&run[at]).element].id.clone();
            KeyStep {
                position: at + 1,
                element,
                text: capitalized(&self.act(&run[at])),
                color,
            }
        };
        kept.into_iter().map(key).collect()
    }

    /// The key steps of a short run into red.
    pub fn way_to_red(&mut self) -> Vec<KeyStep> {
        self.coloring
            .run_to(Color::Red)
            .map_or_else(Vec::new, |run| self.key_steps(&run))
    }

    /// The color at the start, and after each step.
    fn colors_along(&self, run: &[Step]) -> Vec<Option<Color>> {
        let mut state = self.net().initial.clone();
        let mut after = |step| {
            self.coloring
                .product
                .advance(&mut state, step, &mut Vec::new())
                .then(|| self.coloring.color(&state))?
        };
        [self.coloring.start()]
            .into_iter()
            .chain(run.iter().map(&mut after))
            .collect()
    }

    fn options(&self, state: &State) -> Vec<(Step, Color)> {
        let colored = |step: Step| {
            Some((
                step.clone(),
                self.coloring.color(&self.net().fire(state, &step)?)?,
            ))
        };
        self.net()
            .steps(state, MAX_PICKS)
            .into_iter()
            .filter_map(colored)
            .collect()
    }

    fn task(&self, step: &Step) -> Option<ElementId> {
        self.net()
            .label(step)
            .completes
            .iter()
            .copied()
            .find(|&it| self.net().elements[it].kind == ElementKind::Task)
    }

    /// The flows that a step chooses, if it chooses any.
    fn way(&self, step: &Step) -> Option<String> {
        let (net, label) = (self.net(), self.net().label(step));
        let picked = net.transitions[step.transition]
            .picked(&step.picks)
            .map(|place| net.places[place].element);
        let flow = |flow: ElementId| {
            let (flow, target) = (&net.elements[flow], net.elements[flow].ends?.1);
            Some(if flow.name.is_empty() {
                format!("the way to {}", net.elements[target].phrase)
            } else {
                format!("\"{}\"", flow.name)
            })
        };
        let flows: Vec<String> = label
            .chose
            .iter()
            .copied()
            .chain(picked)
            .filter_map(flow)
            .collect();
        let only = if net.transitions[step.transition].branching.is_some() && flows.len() == 1 {
            "only "
        } else {
            ""
        };
        (!flows.is_empty()).then(|| format!("taking {only}{}", listed(flows, "and")))
    }

    /// A step as the subject of a sentence.
    fn act(&self, step: &Step) -> String {
        let (net, label) = (self.net(), self.net().label(step));
        let element = &net.elements[*label.completes.last().unwrap_or(&label.element)];
        match (self.way(step), label.phase) {
            (Some(way), _) => format!("{way} at {}", element.phrase),
            (None, _) if !label.sets.is_empty() => {
                let setting = |&(place, value): &(PlaceId, u32)| {
                    let variable = &self.variables[place.index()];
                    format!(
                        "\"{}\" to {}",
                        variable.name, variable.values[value as usize]
                    )
                };
                let place = if label.phase == Phase::Setup {
                    "the start"
                } else {
                    &element.phrase
                };
                format!(
                    "setting {} at {place}",
                    listed(label.sets.iter().map(setting), "and")
                )
            }
            _ if Some(step.transition) == net.stop => "ending the run".to_owned(),
            _ if net.notation.vocabulary.step_verb.is_some() => {
                format!("firing {}", element.phrase)
            }
            (None, Phase::Begin(_)) => format!("starting {}", element.phrase),
            (None, Phase::Again) => format!("repeating {}", element.phrase),
            (None, Phase::Skip) => format!("skipping {}", element.phrase),
            (None, _) if element.kind.is_activity() => format!("doing {}", element.phrase),
            (None, _) if element.kind.is_gateway() => format!("passing {}", element.phrase),
            (None, _) => format!("reaching {}", element.phrase),
        }
    }

    fn effect(&self, color: Color) -> &'static str {
        match (self.property.as_ref().map(|property| property.claim), color) {
            (_, Color::Neutral) => "leaves it open",
            (None, Color::Red) => "means that the run can never finish",
            (None, Color::Green) => "makes sure that the run can finish",
            (Some(Claim::Never), Color::Red) => "breaks the rule for good",
            (Some(Claim::Never), Color::Green) => "makes sure that the rule holds",
            (Some(Claim::Possible), Color::Red) => "rules out what should be possible",
            (Some(Claim::Possible), Color::Green) => "keeps it possible for good",
        }
    }

    fn fate(&self, color: Color) -> &'static str {
        match (ColorBasis::of(self.property.as_ref()), color) {
            (ColorBasis::Rule, Color::Red) => "breaks the rule",
            (ColorBasis::Rule, _) => "keeps the rule",
            (ColorBasis::Possibility, Color::Red) => "rules out what should be possible",
            (ColorBasis::Possibility, _) => "keeps it possible",
            (ColorBasis::Finishing, Color::Red) => "fails to finish",
            (ColorBasis::Finishing, _) => "can finish",
        }
    }
}
