//! Any model as a place/transition net with the same states and steps.
//!
//! Such a net can neither test that a place is empty nor empty it. So a place that is tested or
//! overwritten gets a complement, which takes knowing its bound, and a transition is split into one
//! per case that its tests tell apart. The reachable states say which cases there are, and those
//! are few where all combinations would be countless.

mod cases;
mod coding;

use super::{EventId, EventKind, Service};
use crate::petri::{Marking, PetriNet, PlaceKind, SearchEffort, compile, never, whole_space};
use cases::{Case, cases};
use coding::{Coding, tested_places};
use faultline_base::names::DistinctNames;
use faultline_base::{Error, Result};
use faultline_check::engine::{Budget, Limit, Space};
use faultline_check::net::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::ControlFlow;
use std::rc::Rc;

/// The most transitions that one step of the model may become, and the most final markings that are
/// listed.
const MAX_COPIES: usize = 5000;

struct Flattener<'a> {
    net: &'a Net,
    petri: PetriNet,
    coding: Coding,
    service: &'a Service,
    ids: DistinctNames,
    /// The elements that have a transition.
    kept: FxHashSet<ElementId>,
    /// All zero between two uses.
    scratch: State,
}

impl Service {
    /// A place/transition net with the same states and steps.
    pub fn to_petri(&self, budget: &Budget) -> Result<PetriNet> {
        flatten(self, budget)
    }
}

fn flatten(service: &Service, budget: &Budget) -> Result<PetriNet> {
    let Service { net, data, .. } = service;
    let phrase = |element: ElementId| &net.elements[element].phrase;
    if let Some(place) = net.places.iter().find(|place| place.role == Role::Overflow) {
        return Err(Error::new(format!(
            "A Petri net cannot hold the recursive call {}.",
            phrase(place.element)
        )));
    }
    let (tested, tester) = tested_places(net);
    let refusal = |limit: Limit| {
        let step = tester.map_or("a step", |element| phrase(element));
        let reason = limit.reason(net);
        Error::new(format!(
            "A Petri net can hold {step}, which tests or clears other places, only if all states are known. {reason}"
        ))
    };
    let effort = if tester.is_some() {
        SearchEffort::Full
    } else {
        SearchEffort::Brief
    };
    let mut space = match whole_space(net, effort, budget) {
        Err(limit) if tester.is_some() => return Err(refusal(limit)),
        found => found.ok(),
    };
    let (mut petri, mut ids) = (PetriNet::default(), DistinctNames::default());
    add_interface(service, &mut petri, &mut ids);
    let coding = Coding::new(
        net,
        data,
        &tested,
        space.as_deref_mut(),
        &mut petri,
        &mut ids,
    )
    .map_err(refusal)?;
    let scratch = net.initial.iter().map(|_| 0).collect();
    let mut flattener = Flattener {
        net,
        petri,
        coding,
        service,
        ids,
        kept: FxHashSet::default(),
        scratch,
    };
    for (id, transition) in net.transitions.iter_enumerated() {
        let found = match space.as_deref_mut().filter(|_| tester.is_some()) {
            Some(space) => {
                cases(space, &flattener.coding, transition, MAX_COPIES).map_err(refusal)?
            }
            None => vec![Case::new()],
        };
        flattener.add(id, &found)?;
    }
    flattener.keep_dead_tasks();
    flattener.petri.finals = flattener.finals(space.as_deref_mut());
    Ok(with_sink(flattener.petri, &mut flattener.ids, budget))
}

/// The channels are the first places, in their own order.
fn add_interface(service: &Service, petri: &mut PetriNet, ids: &mut DistinctNames) {
    for channel in &service.channels {
        let kind = if channel.kind == EventKind::Send {
            PlaceKind::Input
        } else {
            PlaceKind::Output
        };
        let place = petri.add_place(&channel.name, kind, 0);
        petri.places[place].id = ids.fresh(&channel.name);
    }
}

impl Flattener<'_> {
    fn add(&mut self, id: TransitionId, cases: &[Case]) -> Result<()> {
        let (net, most) = (self.net, self.petri.transitions.len() + MAX_COPIES);
        let transition = &net.transitions[id];
        for case in cases {
            // Where the case leaves a place open, the step only takes from it and adds to it.
            let start: FxHashMap<PlaceId, u32> =
                transition.takes.iter().chain(case).copied().collect();
            start
                .iter()
                .for_each(|(&place, &value)| self.scratch[place] = value);
            let mut all_picks = Vec::new();
            _ = net.each_picks(transition, &self.scratch, |picks| {
                all_picks.push(picks.to_vec());
                if all_picks.len() > MAX_COPIES {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            all_picks
                .iter()
                .for_each(|picks| self.add_step(id, picks, case, &start));
            start.keys().for_each(|&place| self.scratch[place] = 0);
            if self.petri.transitions.len() > most {
                let step = &net.elements[transition.label.element].phrase;
                return Err(Error::new(format!(
                    "A Petri net cannot hold {step}: it would take over {MAX_COPIES} transitions."
                )));
            }
        }
        Ok(())
    }

    fn add_step(
        &mut self,
        id: TransitionId,
        picks: &[u32],
        case: &Case,
        start: &FxHashMap<PlaceId, u32>,
    ) {
        let (net, transition) = (self.net, &self.net.transitions[id]);
        let (label, exchange) = (&transition.label, self.service.exchange(id));
        let mut touched: Vec<PlaceId> = start.keys().copied().chain(transition.writes()).collect();
        touched.sort_unstable();
        touched.dedup();
        net.apply(transition, picks, &mut self.scratch);
        let (mut consumes, mut produces) = (Marking::new(), Marking::new());
        let fixed: FxHashSet<PlaceId> = case.iter().map(|&(place, _)| place).collect();
        for place in touched {
            let old = start.get(&place).copied().unwrap_or(0);
            let new = std::mem::replace(&mut self.scratch[place], old);
            let (taken, given) = match fixed.contains(&place) {
                true => (
                    self.coding.marking(place, old),
                    self.coding.marking(place, new),
                ),
                false => self.coding.change(place, old, new),
            };
            consumes.extend(taken);
            produces.extend(given);
        }
        let channel = |&event: &EventId| (PlaceId::new(event.into()), 1);
        consumes.extend(exchange.takes.iter().map(channel));
        produces.extend(exchange.gives.iter().map(channel));
        let is_task = |element: &&ElementId| net.elements[**element].kind == ElementKind::Task;
        let subject = label
            .completes
            .iter()
            .find(is_task)
            .copied()
            .or(net.exchange(label))
            .unwrap_or(label.element);
        self.kept.insert(subject);
        let element = &net.elements[subject];
        let name = match label.phase {
            Phase::Begin(_) => format!("{} starts", element.title()),
            Phase::Skip => format!("{} is skipped", element.title()),
            _ => element.title().to_owned(),
        };
        let id = self.petri.add_transition(&name, consumes, produces);
        let added = &mut self.petri.transitions[id];
        (added.id, added.silent) = (self.ids.fresh(&element.id), !net.is_visible(label));
    }

    /// A task with no reachable case stays, as a transition that cannot fire.
    fn keep_dead_tasks(&mut self) {
        let mut never = None;
        let tasks = self
            .net
            .elements
            .iter_enumerated()
            .filter(|(_, element)| element.kind == ElementKind::Task);
        for (_, task) in tasks.filter(|(id, _)| !self.kept.contains(id)) {
            let empty = *never.get_or_insert_with(|| {
                self.petri
                    .add_place(&self.ids.fresh("never"), PlaceKind::Internal, 0)
            });
            let id = self
                .petri
                .add_transition(task.title(), vec![(empty, 1)], Vec::new());
            self.petri.transitions[id].id = self.ids.fresh(&task.id);
        }
    }

    /// A list of markings where that is possible, since not every tool reads a condition.
    fn finals(&self, space: Option<&mut (dyn Space + 'static)>) -> Guard {
        let (net, petri) = (self.net, &self.petri);
        match space
            .and_then(|space| cases::finished(space, MAX_COPIES).ok())
            .filter(|all| all.len() <= MAX_COPIES)
        {
            Some(states) => Guard::any(states.iter().map(|state| {
                let marking = net
                    .places
                    .indices()
                    .flat_map(|place| self.coding.marking(place, state[place]));
                petri.exactly(&marking.filter(|&(_, count)| count > 0).collect::<Marking>())
            })),
            None => self
                .coding
                .guard(net, &net.finished())
                .and(Guard::empty(petri.interface())),
        }
    }
}

/// Gives a net that ends with no token the sink place of a workflow net, if only its last step
/// would mark that.
fn with_sink(mut petri: PetriNet, ids: &mut DistinctNames, budget: &Budget) -> PetriNet {
    let inner = |arcs: &Marking| {
        Vec::from_iter(
            arcs.iter()
                .copied()
                .filter(|it| !petri.places[it.0].kind.is_interface()),
        )
    };
    let last: Vec<TransitionId> = petri
        .transitions
        .indices()
        .filter(|&id| inner(&petri.transitions[id].produces).is_empty())
        .collect();
    if last.is_empty() || last.len() > 100 || petri.final_markings() != Some(vec![Marking::new()]) {
        return petri;
    }
    let net = Rc::new(compile(&petri));
    let leaves_some = |&id: &TransitionId| {
        net.transitions[id]
            .enabling()
            .and(!petri.exactly(&inner(&petri.transitions[id].consumes)))
    };
    let early = Guard::any(last.iter().map(leaves_some));
    if whole_space(&net, SearchEffort::Brief, budget)
        .and_then(|mut space| never(&mut *space, &early))
        == Ok(true)
    {
        let sink = petri.add_place(&ids.fresh("end"), PlaceKind::Internal, 0);
        last.into_iter()
            .for_each(|id| petri.transitions[id].produces.push((sink, 1)));
        petri.finals = petri.exactly(&[(sink, 1)]);
    }
    petri
}
