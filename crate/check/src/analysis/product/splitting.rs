//! Splits a transition into *variants*, so that all steps of one variant look alike to a rule.

use crate::analysis::monitor::{Observation, Visibility};
use crate::net::{ElementId, Guard, Net, Otherwise, Phase, PlaceId, Transition};
use crate::property::{Letter, Property};
use faultline_base::{Error, Result};
use index_vec::{IndexVec, index_vec};

/// How many variants one transition may need.
const MOST_VARIANTS: usize = 1 << 12;

#[derive(Clone)]
pub struct Variant {
    pub transition: Transition,
    pub observation: Observation,
}

pub struct Splitter<'a> {
    net: &'a Net,
    /// For each element, the atoms that name it.
    naming_atoms: IndexVec<ElementId, Letter>,
    /// For each place, the atoms whose guard reads it.
    reading_atoms: IndexVec<PlaceId, Letter>,
    /// The atoms that have a guard.
    guards: Vec<(Letter, &'a Guard)>,
    sees_first_state: bool,
    /// The variable that gets its first value last. The first state is the one after that step.
    last_setup: Option<ElementId>,
}

impl<'a> Splitter<'a> {
    pub fn new(net: &'a Net, property: &'a Property) -> Self {
        let mut naming_atoms = index_vec![0; net.elements.len()];
        let mut reading_atoms = index_vec![0; net.places.len()];
        let mut guards = Vec::new();
        for (bit, atom) in property.atom_bits() {
            for &element in atom.elements() {
                naming_atoms[element] |= bit;
            }
            if let Some(guard) = atom.guard() {
                guard.reads(&mut |place| reading_atoms[place] |= bit);
                guards.push((bit, guard));
            }
        }
        let mut labels = net.transitions.iter().map(|transition| &transition.label);
        let last_setup = labels.rfind(|label| label.phase == Phase::Setup);
        Self {
            net,
            naming_atoms,
            reading_atoms,
            guards,
            sees_first_state: property.sees_first_state(),
            last_setup: last_setup.map(|label| label.element),
        }
    }

    /// What the rule sees before any step, if it sees the first state and that is the initial one.
    pub fn first_state(&self) -> Option<Observation> {
        if !self.sees_first_state || self.last_setup.is_some() {
            return None;
        }
        let guards = self.guards.iter();
        let holding = guards.filter(|(_, guard)| guard.holds(self.net, &self.net.initial));
        Some(Observation {
            holds: holding.map(|(bit, _)| bit).sum(),
            visibility: Visibility::FirstState,
            ..Observation::default()
        })
    }

    /// Each step of the transition is a step of just one variant.
    pub fn variants(&self, transition: &Transition) -> Result<Vec<Variant>> {
        let observation = self.common_observation(transition);
        let mut variants = vec![Variant {
            transition: transition.clone(),
            observation,
        }];
        for (branch, place) in transition.branch_places().enumerate() {
            let atoms = self.naming_atoms[self.net.places[place].element];
            if atoms == 0 {
                continue;
            }
            variants = self.split(variants, &|picking, skipping| {
                force_branch(&mut picking.transition, branch, Pick::Always);
                picking.observation.fires |= atoms;
                force_branch(&mut skipping.transition, branch, Pick::Never);
            })?;
        }
        for &(bit, guard) in &self.guards {
            if observation.touches & bit == 0 {
                continue;
            }
            let mut guard = guard.clone();
            for &(variable, value) in &transition.label.sets {
                guard = guard.given(variable, value);
            }
            variants = self.split(variants, &|holding, failing| {
                holding.transition.require_after(guard.clone());
                holding.observation.holds |= bit;
                failing.transition.require_after(!guard.clone());
            })?;
        }
        Ok(variants)
    }

    /// What all steps of the transition show.
    fn common_observation(&self, transition: &Transition) -> Observation {
        let label = &transition.label;
        let mut observation = Observation::default();
        if label.phase == Phase::Setup {
            if self.sees_first_state && Some(label.element) == self.last_setup {
                observation.touches = self.guards.iter().map(|(bit, _)| bit).sum();
                observation.visibility = Visibility::FirstState;
            }
            return observation;
        }
        for element in label.happenings() {
            observation.fires |= self.naming_atoms[element];
        }
        for place in transition.writes() {
            observation.touches |= self.reading_atoms[place];
        }
        if self.net.is_visible(label) {
            observation.visibility = Visibility::Always;
        }
        observation
    }

    /// Makes two of each variant, lets `distinguish` restrict them, and keeps the possible ones.
    fn split(
        &self,
        variants: Vec<Variant>,
        distinguish: &dyn Fn(&mut Variant, &mut Variant),
    ) -> Result<Vec<Variant>> {
        let mut finer = Vec::new();
        for mut one in variants {
            let mut other = one.clone();
            distinguish(&mut one, &mut other);
            finer.extend([one, other]);
        }
        finer.retain(|Variant { transition, .. }| {
            !transition.guard.is_false() && !transition.after.is_false()
        });
        if finer.len() > MOST_VARIANTS {
            let name = self.net.phrase(finer[0].transition.label.element);
            return Err(Error::new(format!(
                "The rule is too large: one step of {name} can change too many of its atoms."
            )));
        }
        Ok(finer)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pick {
    Always,
    Never,
}

/// Leaves the transition only the steps that treat this branch so. The branch after the last is the
/// default, which is picked where no other is.
fn force_branch(transition: &mut Transition, branch: usize, pick: Pick) {
    let Some(branching) = &mut transition.branching else {
        return;
    };
    let is_default = branch == branching.branches.len();
    let (branches, is_picked) = match (is_default, pick) {
        (false, _) => (
            &mut branching.branches[branch..=branch],
            pick == Pick::Always,
        ),
        (true, Pick::Always) => (&mut branching.branches[..], false),
        (true, Pick::Never) => {
            branching.otherwise = Otherwise::Impossible;
            return;
        }
    };
    let mut conditions = Vec::new();
    for branch in branches {
        if let Some(when) = branch.when.replace(Guard::from(is_picked)) {
            conditions.push(if is_picked { when } else { !when });
        }
    }
    conditions.push(std::mem::take(&mut transition.guard));
    transition.guard = Guard::all(conditions);
}
