//! The colors of states, steps and elements, as `docs/colors.md` defines them.
//!
//! A state is green if no violation can follow it, red if no green state can, and else neutral. A
//! step has the color of the state that it leads to. It is *deciding* if it leads from a neutral
//! state to a red or green one.

mod painting;

use super::bounds::{self, Precision, Purpose};
use super::lasso::Loops;
use super::product::Product;
use super::rule::accepted_states;
use super::{Fairness, cannot_reach, terminal_states};
use crate::engine::{Bounded, Budget, Limit, Space, StateSet, StepFilter, search_widest};
use crate::net::{ElementId, ElementKind, Net, PlaceId, State, Step, TransitionId};
use crate::property::{Claim, Property};
use faultline_base::{Error, Result};
use index_vec::IndexVec;
use painting::Painting;
use serde::Serialize;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Color {
    Red,
    Green,
    Neutral,
}

impl Color {
    const ALL: [Self; 3] = [Self::Red, Self::Green, Self::Neutral];
}

/// The colors of the steps that fire or fill an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shade([bool; Color::ALL.len()]);

impl Shade {
    pub fn has(self, color: Color) -> bool {
        self.0[color as usize]
    }

    pub fn is(self, color: Color) -> bool {
        self.has(color) && !self.is_mixed()
    }

    pub fn is_mixed(self) -> bool {
        self.0.iter().filter(|&&has| has).count() > 1
    }

    fn add(&mut self, color: Color) {
        self.0[color as usize] = true;
    }
}

/// The colors that leave a faulty state. `B` is neutral, which `G` and `R` have too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "UPPERCASE")]
pub enum FaultyKind {
    G,
    R,
    Gr,
    Grb,
}

/// An element that fires in a deciding step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Faulty {
    pub element: ElementId,
    pub kind: FaultyKind,
}

/// The states that are known to have each color.
#[derive(Clone, Copy)]
struct ColoredStates {
    red: StateSet,
    green: StateSet,
    neutral: StateSet,
}

impl ColoredStates {
    fn of(self, color: Color) -> StateSet {
        match color {
            Color::Red => self.red,
            Color::Green => self.green,
            Color::Neutral => self.neutral,
        }
    }
}

pub struct Coloring {
    pub product: Product,
    /// Why not every state has a color. Then no element has one either, since an unseen step may
    /// differ.
    pub limit: Option<String>,
    pub shades: IndexVec<ElementId, Shade>,
    pub faulty: Vec<Faulty>,
    /// Every deciding step fires or fills a red or green element.
    pub decisions_painted: bool,
    /// That, and no task is mixed.
    pub matches: bool,
    space: Box<dyn Space>,
    states: ColoredStates,
}

impl Coloring {
    /// Without a property, it is "the run finishes".
    pub fn new(
        net: &Rc<Net>,
        property: Option<&Property>,
        fairness: Fairness,
        budget: &Budget,
    ) -> Result<Self> {
        if let Some(obstacle) = bounds::obstacle(net, property) {
            return Err(Error::new(obstacle.sentence(net)));
        }
        let purpose = Purpose {
            rule: property,
            fairness,
            precision: Precision::Colors,
            ..Purpose::default()
        };
        let product = Product::new(&bounds::reduced(net, purpose), property)?;
        let color = |space: &mut dyn Space| {
            let states = color_states(space, &product, fairness)?;
            let mut painting = None;
            if space.limit().is_none() {
                painting = Some(Painting::new(space, states)?);
            }
            Ok((states, painting))
        };
        let widest = search_widest(&product.net, &product.net.initial, budget, color)
            .map_err(|limit| Error::new(limit.reason(net)))?;
        let (states, painting) = widest.result;
        let mut limit = None;
        if painting.is_none() {
            limit = Some(widest.limit.unwrap_or(Limit::Effort).reason(&product.net));
        }
        let painting = painting.unwrap_or_else(|| Painting::blank(net));
        let mut shades = net.elements.iter().zip(&painting.shades);
        let has_mixed_task =
            shades.any(|(element, shade)| element.kind == ElementKind::Task && shade.is_mixed());
        Ok(Self {
            product,
            limit,
            shades: painting.shades,
            faulty: painting.faulty,
            decisions_painted: painting.decisions_painted,
            matches: painting.decisions_painted && !has_mixed_task,
            space: widest.space,
            states,
        })
    }

    /// The color of a state of the product. `None` where a limit leaves it open.
    pub fn color(&self, state: &State) -> Option<Color> {
        let has = |&color: &Color| self.space.contains(self.states.of(color), state);
        Color::ALL.into_iter().find(has)
    }

    pub fn start(&self) -> Option<Color> {
        self.color(&self.product.net.initial)
    }

    /// The color after a run of the model.
    pub fn color_after(&self, run: &[Step]) -> Option<Color> {
        self.color(&self.product.state_after(run)?)
    }

    /// A short run of the model to a state of this color.
    pub fn run_to(&mut self, color: Color) -> Option<Vec<Step>> {
        let run = self.space.run_to(self.states.of(color)).ok()??;
        Some(self.product.lower(run))
    }

    /// A short run of the model whose last step fires or fills the element, and has the color `to`.
    /// With `from`, that step starts in a state of that color: neutral, for a deciding step.
    pub fn run_through(
        &mut self,
        element: ElementId,
        from: Option<Color>,
        to: Color,
    ) -> Option<Vec<Step>> {
        let net = &self.product.net;
        let sources = from.map_or(self.space.all(), |color| self.states.of(color));
        let targets = self.states.of(to);
        let shortest = net
            .transitions
            .indices()
            .filter_map(|transition| steps_touching(net, transition, element))
            .filter_map(|last| self.space.run_by(sources, &last, targets).ok()?)
            .min_by_key(Vec::len)?;
        Some(self.product.lower(shortest))
    }
}

/// The steps of the transition that fire or fill the element, if it has any.
fn steps_touching(net: &Net, id: TransitionId, element: ElementId) -> Option<StepFilter> {
    let transition = &net.transitions[id];
    let label = &transition.label;
    let always_touches = label.element == element
        || label.completes.contains(&element)
        || label.fills.contains(&element);
    let with: Vec<PlaceId> = transition
        .branch_places()
        .filter(|&place| net.places[place].element == element)
        .collect();
    if !always_touches && with.is_empty() {
        return None;
    }
    Some(StepFilter {
        with,
        ..StepFilter::any(id)
    })
}

struct Violations {
    /// The states at which, or from which, a run violates the rule.
    states: StateSet,
    /// Those in which it is violated whatever follows.
    settled: StateSet,
}

fn violations(space: &mut dyn Space, product: &Product, fairness: Fairness) -> Bounded<Violations> {
    let goal = match &product.rule {
        None => terminal_states(space)?.finished,
        Some(rule) if rule.monitor.property.claim == Claim::Possible => {
            accepted_states(space, rule)?
        }
        Some(rule) => {
            let accepted = accepted_states(space, rule)?;
            let loops = Loops::find(space, product, rule, fairness)?;
            let on_loop = loops.map_or(space.none(), |loops| loops.states);
            return Ok(Violations {
                states: space.union(accepted, on_loop)?,
                settled: space.select(space.all(), &rule.has_accepted())?,
            });
        }
    };
    Ok(Violations {
        states: cannot_reach(space, goal)?,
        settled: space.none(),
    })
}

fn color_states(
    space: &mut dyn Space,
    product: &Product,
    fairness: Fairness,
) -> Bounded<ColoredStates> {
    let violations = violations(space, product, fairness)?;
    let green = cannot_reach(space, violations.states)?;
    let hopeless = cannot_reach(space, green)?;
    let red = space.union(hopeless, violations.settled)?;
    let neutral = if space.limit().is_none() {
        let decided = space.union(red, green)?;
        space.difference(space.all(), decided)?
    } else {
        let may_fail = space.leading_to(violations.states)?;
        let may_succeed = space.leading_to(green)?;
        space.intersection(may_fail, may_succeed)?
    };
    Ok(ColoredStates {
        red,
        green,
        neutral,
    })
}
