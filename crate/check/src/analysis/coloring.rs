//! The colors of states, steps and elements, as `docs/colors.md` defines them.

use super::bounds::{self, Precision, Purpose};
use super::monitor::Monitor;
use super::product::Product;
use super::{Fairness, cannot_reach, endings, rule};
use crate::engine::{
    Bounded, Budget, Limit, Space, StateSet, StepFilter, StepSummary, search_widest,
};
use crate::net::{ElementId, ElementKind, Net, State, Step, TransitionId};
use crate::property::{Claim, Property};
use faultline_base::{Error, Result};
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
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

/// The colors of the steps that fire or fill an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shade([bool; 3]);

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
    /// The states of each [`Color`].
    states: [StateSet; 3],
}

/// What [`Coloring`] knows once every state has a color.
#[derive(Default)]
struct Painting {
    shades: IndexVec<ElementId, Shade>,
    faulty: Vec<Faulty>,
    decisions_painted: bool,
}

impl Coloring {
    /// Without a property, it is "the run finishes".
    pub fn new(
        net: &Rc<Net>,
        property: Option<&Property>,
        fairness: Fairness,
        budget: &Budget,
    ) -> Result<Self> {
        let unfair = fairness == Fairness::Unfair;
        let purpose = Purpose {
            rule: property,
            unfair,
            precision: Precision::Colors,
            ..Purpose::default()
        };
        if let Some(reason) = bounds::obstacle(net, purpose) {
            return Err(Error::new(reason));
        }
        let product = Product::new(&bounds::reduced(net, purpose), property)?;
        let (space, (states, painting), limit) =
            search_widest(&product.net, &product.net.initial, budget, |space| {
                let states = state_colors(space, &product, unfair)?;
                Ok((
                    states,
                    space
                        .limit()
                        .is_none()
                        .then(|| paint(space, states))
                        .transpose()?,
                ))
            })
            .map_err(|limit| Error::new(limit.reason(net)))?;
        let limit = painting
            .is_none()
            .then(|| limit.unwrap_or(Limit::Effort).reason(&product.net));
        let Painting {
            mut shades,
            faulty,
            decisions_painted,
        } = painting.unwrap_or_default();
        shades.resize(net.elements.len(), Shade::default());
        let is_mixed_task = |(element, shade): (&crate::net::Element, &Shade)| {
            element.kind == ElementKind::Task && shade.is_mixed()
        };
        let matches = decisions_painted && !net.elements.iter().zip(&shades).any(is_mixed_task);
        Ok(Self {
            product,
            limit,
            shades,
            faulty,
            decisions_painted,
            matches,
            space,
            states,
        })
    }

    /// The color of a state of the product. `None` where a limit leaves it open.
    pub fn color(&self, state: &State) -> Option<Color> {
        [Color::Red, Color::Green, Color::Neutral]
            .into_iter()
            .find(|&it| self.space.contains(self.states[it as usize], state))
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
        Some(
            self.product
                .lower(self.space.run_to(self.states[color as usize]).ok()??),
        )
    }

    /// A short run of the model whose last step fires or fills the element, and has the color `to`.
    /// With `from`, that step starts in a state of that color: neutral, for a deciding step.
    pub fn run_through(
        &mut self,
        element: ElementId,
        from: Option<Color>,
        to: Color,
    ) -> Option<Vec<Step>> {
        let net = self.product.net.clone();
        let sources = from.map_or(self.space.all(), |color| self.states[color as usize]);
        let last = |id: TransitionId| {
            let transition = &net.transitions[id];
            let label = &transition.label;
            let is_own = label.element == element
                || label.completes.contains(&element)
                || label.fills.contains(&element);
            let with: Vec<_> = transition
                .branch_places()
                .filter(|&place| net.places[place].element == element)
                .collect();
            (is_own || !with.is_empty()).then(|| StepFilter {
                with,
                ..StepFilter::any(id)
            })
        };
        let endings: Vec<_> = net.transitions.indices().filter_map(last).collect();
        let target = self.states[to as usize];
        let runs = endings
            .into_iter()
            .filter_map(|last| self.space.run_by(sources, &last, target).ok()?);
        runs.min_by_key(Vec::len).map(|run| self.product.lower(run))
    }
}

fn state_colors(space: &mut dyn Space, product: &Product, unfair: bool) -> Bounded<[StateSet; 3]> {
    let (violating, settled) = match &product.rule {
        Some(watch) if watch.monitor.property.claim == Claim::Never => {
            let accepted = rule::accepted(space, watch)?;
            let on_loop = rule::looping(space, product, watch, unfair)?
                .map_or(space.none(), |(states, _)| states);
            (
                space.union(accepted, on_loop)?,
                space.select(space.all(), &watch.guard(Monitor::has_accepted))?,
            )
        }
        rule => {
            let goal = match rule {
                Some(watch) => rule::accepted(space, watch)?,
                None => endings(space)?.0,
            };
            (cannot_reach(space, goal)?, space.none())
        }
    };
    let green = cannot_reach(space, violating)?;
    let hopeless = cannot_reach(space, green)?;
    let red = space.union(hopeless, settled)?;
    let neutral = if space.limit().is_none() {
        let decided = space.union(red, green)?;
        space.difference(space.all(), decided)?
    } else {
        let (may_fail, may_succeed) = (space.leading_to(violating)?, space.leading_to(green)?);
        space.intersection(may_fail, may_succeed)?
    };
    Ok([red, green, neutral])
}

/// The elements that these steps fire or fill.
fn touched(net: &Net, steps: &StepSummary) -> FixedBitSet {
    let mut elements = FixedBitSet::with_capacity(net.elements.len());
    for label in steps.fired.ones().map(|id| &net.transitions[id].label) {
        elements.extend(
            label
                .completes
                .iter()
                .chain(&label.fills)
                .map(|element| element.index()),
        );
    }
    elements.extend(
        steps
            .picked
            .ones()
            .map(|place| net.places[place].element.index()),
    );
    elements
}

fn paint(
    space: &mut dyn Space,
    states @ [red, green, neutral]: [StateSet; 3],
) -> Bounded<Painting> {
    let net = space.net().clone();
    let mut shades: IndexVec<ElementId, Shade> =
        net.elements.iter().map(|_| Shade::default()).collect();
    for (color, targets) in states.into_iter().enumerate() {
        touched(&net, &space.steps_between(space.all(), targets)?)
            .ones()
            .for_each(|element| shades[element].0[color] = true);
    }
    for (element, shade) in net.elements.iter().zip(&mut shades) {
        *shade = if element.kind.is_gateway() {
            Shade::default()
        } else {
            *shade
        };
    }
    let decided = space.union(red, green)?;
    let mut leaving = |to| {
        space
            .before(to)
            .and_then(|sources| space.intersection(sources, neutral))
    };
    let (to_red, to_green, to_neutral) = (leaving(red)?, leaving(green)?, leaving(neutral)?);
    let both = space.intersection(to_red, to_green)?;
    let kinds = [
        (FaultyKind::G, space.difference(to_green, both)?),
        (FaultyKind::R, space.difference(to_red, both)?),
        (FaultyKind::Gr, space.difference(both, to_neutral)?),
        (FaultyKind::Grb, space.intersection(both, to_neutral)?),
    ];
    let mut faulty = Vec::new();
    for (kind, sources) in kinds {
        let deciding = space.steps_between(sources, decided)?.fired;
        // Where an event wins a race, the choice is at the gateway.
        let chooser = |id: usize| {
            *net.transitions[id]
                .label
                .completes
                .first()
                .unwrap_or(&net.transitions[id].label.element)
        };
        faulty.extend(deciding.ones().map(|id| Faulty {
            element: chooser(id),
            kind,
        }));
    }
    faulty.sort_by_key(|it| (it.element, it.kind as u8));
    faulty.dedup();
    let is_painted =
        |element: ElementId| shades[element].is(Color::Red) || shades[element].is(Color::Green);
    for id in space
        .steps_between(neutral, decided)?
        .fired
        .ones()
        .map(TransitionId::new)
    {
        let transition = &net.transitions[id];
        if !transition
            .label
            .completes
            .iter()
            .chain(&transition.label.fills)
            .any(|&element| is_painted(element))
        {
            let without = transition
                .branch_places()
                .filter(|&place| is_painted(net.places[place].element))
                .collect();
            let unpainted = space.before_steps(
                &StepFilter {
                    without,
                    ..StepFilter::any(id)
                },
                decided,
            )?;
            let unpainted = space.intersection(unpainted, neutral)?;
            if !space.is_empty(unpainted) {
                return Ok(Painting {
                    shades,
                    faulty,
                    decisions_painted: false,
                });
            }
        }
    }
    Ok(Painting {
        shades,
        faulty,
        decisions_painted: true,
    })
}
