//! Carries the colors of a complete space over to the elements of the model.

use super::{Color, ColoredStates, Faulty, FaultyKind, Shade};
use crate::engine::{Bounded, Space, StateSet, StepFilter};
use crate::net::{ElementId, Net, TransitionId};
use index_vec::{IndexVec, index_vec};

type Shades = IndexVec<ElementId, Shade>;

/// The fields are those of [`super::Coloring`].
pub struct Painting {
    pub shades: Shades,
    pub faulty: Vec<Faulty>,
    pub decisions_painted: bool,
}

impl Painting {
    pub fn blank(net: &Net) -> Self {
        Self {
            shades: index_vec![Shade::default(); net.elements.len()],
            faulty: Vec::new(),
            decisions_painted: false,
        }
    }

    pub fn new(space: &mut dyn Space, states: ColoredStates) -> Bounded<Self> {
        let shades = shades(space, states)?;
        let decided = space.union(states.red, states.green)?;
        Ok(Self {
            faulty: faulty_elements(space, states, decided)?,
            decisions_painted: are_decisions_painted(space, &shades, states.neutral, decided)?,
            shades,
        })
    }
}

/// A gateway gets no color: its flows show what it decides.
fn shades(space: &mut dyn Space, states: ColoredStates) -> Bounded<Shades> {
    let net = space.net().clone();
    let mut shades: Shades = index_vec![Shade::default(); net.elements.len()];
    for color in Color::ALL {
        let steps = space.steps_between(space.all(), states.of(color))?;
        let labels = steps.fired.ones().map(|id| &net.transitions[id].label);
        let touched = labels.flat_map(|label| label.completes.iter().chain(&label.fills));
        let picked = steps.picked.ones().map(|place| &net.places[place].element);
        for &element in touched.chain(picked) {
            if !net.elements[element].kind.is_gateway() {
                shades[element].add(color);
            }
        }
    }
    Ok(shades)
}

/// A *faulty* state is one from which a deciding step starts.
fn faulty_elements(
    space: &mut dyn Space,
    states: ColoredStates,
    decided: StateSet,
) -> Bounded<Vec<Faulty>> {
    let net = space.net().clone();
    let mut neutral_before = |targets: StateSet| {
        let sources = space.before(targets)?;
        space.intersection(sources, states.neutral)
    };
    let to_red = neutral_before(states.red)?;
    let to_green = neutral_before(states.green)?;
    let to_neutral = neutral_before(states.neutral)?;
    let to_both = space.intersection(to_red, to_green)?;
    let kinds = [
        (FaultyKind::G, space.difference(to_green, to_both)?),
        (FaultyKind::R, space.difference(to_red, to_both)?),
        (FaultyKind::Gr, space.difference(to_both, to_neutral)?),
        (FaultyKind::Grb, space.intersection(to_both, to_neutral)?),
    ];
    let mut faulty = Vec::new();
    for (kind, sources) in kinds {
        for transition in space.steps_between(sources, decided)?.fired.ones() {
            let label = &net.transitions[transition].label;
            // Where an event wins a race, the choice is at the gateway, which completes first.
            let element = *label.completes.first().unwrap_or(&label.element);
            faulty.push(Faulty { element, kind });
        }
    }
    faulty.sort_by_key(|faulty| (faulty.element, faulty.kind as u8));
    faulty.dedup();
    Ok(faulty)
}

fn are_decisions_painted(
    space: &mut dyn Space,
    shades: &Shades,
    neutral: StateSet,
    decided: StateSet,
) -> Bounded<bool> {
    let net = space.net().clone();
    let is_painted =
        |&element: &ElementId| shades[element].is(Color::Red) || shades[element].is(Color::Green);
    for id in space.steps_between(neutral, decided)?.fired.ones() {
        let transition = &net.transitions[id];
        let label = &transition.label;
        if label.completes.iter().chain(&label.fills).any(is_painted) {
            continue;
        }
        let branches = transition.branch_places();
        let painted_branches = branches.filter(|&place| is_painted(&net.places[place].element));
        let unpainted_steps = StepFilter {
            without: painted_branches.collect(),
            ..StepFilter::any(TransitionId::new(id))
        };
        let sources = space.before_steps(&unpainted_steps, decided)?;
        let deciding = space.intersection(sources, neutral)?;
        if !space.is_empty(deciding) {
            return Ok(false);
        }
    }
    Ok(true)
}
