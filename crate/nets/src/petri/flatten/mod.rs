//! Any model as a place/transition net with the same states and steps.
//!
//! Such a net can neither test that a place is empty nor empty it. So a place that is tested or
//! overwritten gets a complement place, which takes knowing its bound, and a transition is split
//! into one per *case* that its tests tell apart. The reachable states say which cases there are,
//! and those are few where all combinations would be countless.

mod cases;
mod coding;
mod sink;

use super::reach::{SearchEffort, whole_space};
use super::{Marking, PetriNet, PlaceKind};
use cases::Case;
use coding::{Coding, TestedPlaces};
use faultline_base::names::DistinctNames;
use faultline_base::{Error, Result};
use faultline_bpmn::data::Data;
use faultline_check::engine::{Budget, Limit, Space};
use faultline_check::net::{
    ElementId, ElementKind, Guard, Label, Net, Phase, PlaceId, Role, State, Transition,
    TransitionId,
};
use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::ControlFlow;
use std::rc::Rc;

/// The most transitions that one step of the model may become.
const MAX_COPIES: usize = 5000;
/// With more final markings, they are given as a condition.
const MAX_LISTED_FINALS: usize = 5000;

/// A compiled model, with the interface that the Petri net is to have.
pub(crate) struct OpenModel<'a> {
    pub net: &'a Rc<Net>,
    pub data: &'a Data,
    /// The name and kind of each interface place. They become the first places, in this order.
    pub interface: Vec<(&'a str, PlaceKind)>,
    pub interface_arcs: IndexVec<TransitionId, InterfaceArcs>,
}

/// The interface places of one transition, each listed once per message.
pub(crate) struct InterfaceArcs {
    pub consumes: Vec<PlaceId>,
    pub produces: Vec<PlaceId>,
}

/// A Petri net while it is built, with ids that are all distinct.
#[derive(Default)]
struct Draft {
    petri: PetriNet,
    ids: DistinctNames,
}

impl Draft {
    fn add_place(&mut self, id: &str, name: &str, kind: PlaceKind, tokens: u32) -> PlaceId {
        let place = self.petri.add_place(name, kind, tokens);
        self.petri.places[place].id = self.ids.fresh(id);
        place
    }

    /// An empty place whose name is its id.
    fn add_helper_place(&mut self, id: &str) -> PlaceId {
        self.petri
            .add_place(&self.ids.fresh(id), PlaceKind::Internal, 0)
    }

    fn add_transition(
        &mut self,
        id: &str,
        name: &str,
        consumes: Marking,
        produces: Marking,
    ) -> TransitionId {
        let transition = self.petri.add_transition(name, consumes, produces);
        self.petri.transitions[transition].id = self.ids.fresh(id);
        transition
    }
}

struct Flattener<'a> {
    model: &'a OpenModel<'a>,
    net: &'a Net,
    draft: Draft,
    coding: Coding,
    /// The elements that have a transition.
    represented: FxHashSet<ElementId>,
    /// All zero between two uses.
    scratch: State,
}

pub(crate) fn flatten(model: &OpenModel, budget: &Budget) -> Result<PetriNet> {
    let net = model.net;
    let phrase = |element: ElementId| net.elements[element].phrase.as_str();
    if let Some(place) = net.places.iter().find(|place| place.role == Role::Overflow) {
        let call = phrase(place.element);
        return Err(Error::new(format!(
            "A Petri net cannot hold the recursive call {call}."
        )));
    }
    let tested = TestedPlaces::of(net);
    let refusal = |limit: Limit| {
        let step = tested.first_tester.map_or("a step", phrase);
        let reason = limit.reason(net);
        Error::new(format!(
            "A Petri net can hold {step}, which tests or clears other places, only if all states \
             are known. {reason}"
        ))
    };
    // Without tests, the states serve only to list the final markings.
    let has_tests = tested.first_tester.is_some();
    let mut space = if has_tests {
        Some(whole_space(net, SearchEffort::Full, budget).map_err(refusal)?)
    } else {
        whole_space(net, SearchEffort::Brief, budget).ok()
    };

    let mut draft = Draft::default();
    for &(name, kind) in &model.interface {
        draft.add_place(name, name, kind, 0);
    }
    let coding = Coding::new(model, &tested, space.as_deref_mut(), &mut draft).map_err(refusal)?;
    let mut flattener = Flattener {
        model,
        net,
        draft,
        coding,
        represented: FxHashSet::default(),
        scratch: index_vec![0; net.places.len()],
    };
    for (id, transition) in net.transitions.iter_enumerated() {
        let cases = match space.as_deref_mut() {
            Some(space) if has_tests => {
                cases::cases(space, &flattener.coding, transition, MAX_COPIES).map_err(refusal)?
            }
            _ => vec![Case::new()],
        };
        flattener.add_cases(id, &cases)?;
    }
    flattener.add_dead_tasks();
    flattener.draft.petri.finals = flattener.final_condition(space.as_deref_mut());
    sink::add_if_exact(&mut flattener.draft, budget);
    Ok(flattener.draft.petri)
}

impl Flattener<'_> {
    /// Adds a transition for each case, and for each choice of branches in it.
    fn add_cases(&mut self, id: TransitionId, cases: &[Case]) -> Result<()> {
        let transition = &self.net.transitions[id];
        let max_transitions = self.draft.petri.transitions.len() + MAX_COPIES;
        for case in cases {
            // Where the case leaves a place open, the step only takes from it and adds to it.
            let before: FxHashMap<PlaceId, u32> =
                transition.takes.iter().chain(case).copied().collect();
            for (&place, &value) in &before {
                self.scratch[place] = value;
            }
            for picks in self.branch_choices(transition) {
                self.add_step(id, &picks, case, &before);
            }
            for &place in before.keys() {
                self.scratch[place] = 0;
            }
            if self.draft.petri.transitions.len() > max_transitions {
                let step = &self.net.elements[transition.label.element].phrase;
                return Err(Error::new(format!(
                    "A Petri net cannot hold {step}: it would take over {MAX_COPIES} transitions."
                )));
            }
        }
        Ok(())
    }

    /// Those in the state `scratch`. It stops at one more than [`MAX_COPIES`].
    fn branch_choices(&self, transition: &Transition) -> Vec<Vec<u32>> {
        let mut choices = Vec::new();
        _ = self.net.each_picks(transition, &self.scratch, |picks| {
            choices.push(picks.to_vec());
            if choices.len() > MAX_COPIES {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        choices
    }

    /// Fires the step on `scratch`, which holds the values `before`, to learn its arcs.
    fn add_step(
        &mut self,
        id: TransitionId,
        picks: &[u32],
        case: &Case,
        before: &FxHashMap<PlaceId, u32>,
    ) {
        let net = self.net;
        let transition = &net.transitions[id];
        let mut touched: Vec<PlaceId> = before.keys().copied().chain(transition.writes()).collect();
        touched.sort_unstable();
        touched.dedup();
        let fixed: FxHashSet<PlaceId> = case.iter().map(|&(place, _)| place).collect();

        net.apply(transition, picks, &mut self.scratch);
        let mut consumes = Marking::new();
        let mut produces = Marking::new();
        for place in touched {
            let old = before.get(&place).copied().unwrap_or(0);
            let new = std::mem::replace(&mut self.scratch[place], old);
            let (taken, given) = if fixed.contains(&place) {
                (
                    self.coding.marking(place, old),
                    self.coding.marking(place, new),
                )
            } else {
                self.coding.change(place, old, new)
            };
            consumes.extend(taken);
            produces.extend(given);
        }
        let messages = &self.model.interface_arcs[id];
        consumes.extend(messages.consumes.iter().map(|&place| (place, 1)));
        produces.extend(messages.produces.iter().map(|&place| (place, 1)));

        let label = &transition.label;
        let subject = subject_of(net, label);
        self.represented.insert(subject);
        let element = &net.elements[subject];
        let name = match label.phase {
            Phase::Begin(_) => format!("{} starts", element.title()),
            Phase::Stall => format!("{} takes no path", element.title()),
            Phase::Skip => format!("{} is skipped", element.title()),
            _ => element.title().to_owned(),
        };
        let added = self
            .draft
            .add_transition(&element.id, &name, consumes, produces);
        self.draft.petri.transitions[added].silent = !net.is_visible(label);
    }

    /// A task with no reachable case stays, as a transition that cannot fire.
    fn add_dead_tasks(&mut self) {
        let mut never_marked = None;
        for (id, element) in self.net.elements.iter_enumerated() {
            if element.kind == ElementKind::Task && !self.represented.contains(&id) {
                let place =
                    *never_marked.get_or_insert_with(|| self.draft.add_helper_place("never"));
                self.draft.add_transition(
                    &element.id,
                    element.title(),
                    vec![(place, 1)],
                    Vec::new(),
                );
            }
        }
    }

    /// A list of markings where that is possible, since not every tool reads a condition.
    fn final_condition(&self, space: Option<&mut (dyn Space + 'static)>) -> Guard {
        let petri = &self.draft.petri;
        if let Some(space) = space
            && let Ok(states) = cases::finished_states(space, MAX_LISTED_FINALS)
            && states.len() <= MAX_LISTED_FINALS
        {
            let markings = states
                .iter()
                .map(|state| self.coding.marking_of_state(state));
            return Guard::any(markings.map(|marking| petri.exactly(&marking)));
        }
        let is_finished = self.coding.guard(self.net, &self.net.finished());
        is_finished.and(Guard::empty(petri.interface()))
    }
}

/// What a step is named after: the task that it completes, or its message, or its own element.
fn subject_of(net: &Net, label: &Label) -> ElementId {
    let mut completed = label.completes.iter().copied();
    let task = completed.find(|&element| net.elements[element].kind == ElementKind::Task);
    task.or(net.exchange(label)).unwrap_or(label.element)
}
