//! The colored LTS: the product of a model and a rule with its silent steps hidden, and not
//! determinized.
//!
//! A move is one visible step with the silent ones that it needs. Silent steps that it does not
//! need are left for later, or each choice in one branch would multiply the moves of all others.

use faultline_base::graph::Numbering;
use faultline_check::analysis::{Color, Coloring, FaultyKind};
use faultline_check::net::{ElementId, ElementKind, Net, PlaceId, State, Step};
use faultline_check::property::Property;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// The most states that silent steps lead to from one vertex, and the most steps of one transition.
const MAX_SILENT: usize = 2_000;
/// How many moves before the current state a part of the LTS shows.
const TRAIL: usize = 2;

/// Only the places that are not 0, since a long process has few.
type Key = Vec<(PlaceId, u32)>;

#[derive(Clone, Debug)]
pub struct Vertex {
    pub color: Option<Color>,
    pub moves: Vec<LtsEdge>,
    /// Whether `moves` has them all.
    pub is_complete: bool,
    /// The vertex that it was first reached from.
    parent: Option<usize>,
    /// The steps of the product that lead here from the parent, or else from the start.
    steps_in: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LtsEdge {
    pub label: String,
    pub element: ElementId,
    pub to: usize,
}

/// Vertex 0 is the first state, or in a part of the LTS, the earliest one shown.
pub struct ColoredLts<'a> {
    pub vertices: Vec<Vertex>,
    /// Where a run that was given has got to.
    pub current: Option<usize>,
    coloring: &'a Coloring,
    named: FxHashSet<ElementId>,
    keys: IndexSet<Key, FxBuildHasher>,
}

fn key(state: &State) -> Key {
    state
        .iter_enumerated()
        .filter(|(_, value)| **value > 0)
        .map(|(place, &value)| (place, value))
        .collect()
}

impl<'a> ColoredLts<'a> {
    /// All of it, unless it has more than `most` states.
    pub fn whole(coloring: &'a Coloring, property: Option<&Property>, most: usize) -> Option<Self> {
        let mut lts = Self::empty(coloring, property);
        lts.add(&lts.net().initial, None, Vec::new());
        lts.grow(0, most);
        lts.vertices
            .iter()
            .all(|vertex| vertex.is_complete)
            .then_some(lts)
    }

    /// All of it if it has up to `most` states, else about half as many around the end of a run of
    /// the model.
    pub fn around(
        coloring: &'a Coloring,
        property: Option<&Property>,
        run: &[Step],
        most: usize,
    ) -> Option<Self> {
        let mut part = Self::empty(coloring, property);
        let (state, lifted) = part.lift(run)?;
        if let Some(mut whole) = Self::whole(coloring, property, most) {
            whole.current = whole.nearest(&state);
            return Some(whole);
        }
        let here = part.add_trail(&lifted)?;
        part.current = Some(here);
        part.grow(here, most / 2);
        Some(part)
    }

    /// A run of the model as one of the product, with the state that it ends in.
    fn lift(&self, run: &[Step]) -> Option<(State, Vec<Step>)> {
        let product = &self.coloring.product;
        let mut state = product.net.initial.clone();
        let mut lifted = Vec::new();
        for step in run {
            let transitions = product.net.transitions.indices();
            let mut copies = transitions
                .filter(|&copy| product.origin[copy] == step.transition)
                .map(|transition| Step {
                    transition,
                    ..step.clone()
                });
            lifted
                .push(copies.find(|copy| product.net.advance(&mut state, copy, &mut Vec::new()))?);
        }
        Some((state, lifted))
    }

    /// Adds the last [`TRAIL`] moves of a run of the product, and returns the vertex after them.
    fn add_trail(&mut self, run: &[Step]) -> Option<usize> {
        let net = self.net();
        // The lengths of the run at its start and after each visible step.
        let mut stops = vec![0];
        stops.extend((1..=run.len()).filter(|&taken| self.shown(&run[taken - 1]).is_some()));
        let stops = &stops[stops.len().saturating_sub(TRAIL + 1)..];
        let before = &run[..stops[0]];
        let mut here = self.add(&net.run(&net.initial, before)?, None, before.to_vec());
        for (&taken, &stop) in stops.iter().zip(&stops[1..]) {
            let element = self.shown(&run[stop - 1])?;
            let state = net.run(&net.initial, &run[..stop])?;
            let to = self.add(&state, Some(here), run[taken..stop].to_vec());
            let label = net.elements[element].title().to_owned();
            self.vertices[here]
                .moves
                .push(LtsEdge { label, element, to });
            here = to;
        }
        Some(here)
    }

    fn empty(coloring: &'a Coloring, property: Option<&Property>) -> Self {
        let named = faultline_check::property::named(property).collect();
        Self {
            vertices: Vec::new(),
            current: None,
            coloring,
            named,
            keys: IndexSet::default(),
        }
    }

    fn net(&self) -> &'a Net {
        &self.coloring.product.net
    }

    /// A run of the model to a vertex.
    pub fn run_to(&self, vertex: usize) -> Vec<Step> {
        let parent = |&child: &usize| self.vertices[child].parent;
        let ancestors = Vec::from_iter(std::iter::successors(Some(vertex), parent));
        let mut run = Vec::new();
        for &ancestor in ancestors.iter().rev() {
            run.extend_from_slice(&self.vertices[ancestor].steps_in);
        }
        self.coloring.product.lower(run)
    }

    /// The kind of a faulty vertex, by the colors of its moves.
    pub fn kind(&self, vertex: &Vertex) -> Option<FaultyKind> {
        let has = |color| {
            vertex
                .moves
                .iter()
                .any(|step| self.vertices[step.to].color == Some(color))
        };
        let kind = match (has(Color::Green), has(Color::Red), has(Color::Neutral)) {
            (true, true, true) => FaultyKind::Grb,
            (true, true, false) => FaultyKind::Gr,
            (true, false, _) => FaultyKind::G,
            (false, true, _) => FaultyKind::R,
            (false, false, _) => return None,
        };
        (vertex.color == Some(Color::Neutral) && vertex.is_complete).then_some(kind)
    }

    fn state(&self, vertex: usize) -> State {
        let mut state: State = self.net().places.iter().map(|_| 0).collect();
        for &(place, value) in &self.keys[vertex] {
            state[place] = value;
        }
        state
    }

    /// The vertex from which the fewest silent steps lead to this state.
    fn nearest(&self, state: &State) -> Option<usize> {
        let distance = |at: usize| {
            let closure = self.silent_closure(self.state(at))?;
            let (_, path) = closure.iter().find(|(reached, _)| reached == state)?;
            Some((path.len(), at))
        };
        (0..self.vertices.len())
            .filter_map(distance)
            .min()
            .map(|(_, at)| at)
    }

    fn add(&mut self, state: &State, parent: Option<usize>, steps_in: Vec<Step>) -> usize {
        let (vertex, is_new) = self.keys.insert_full(key(state));
        if is_new {
            self.vertices.push(Vertex {
                color: self.coloring.color(state),
                moves: Vec::new(),
                is_complete: false,
                parent,
                steps_in,
            });
        }
        vertex
    }

    /// The task, or the element named in the rule, that makes a step visible.
    fn shown(&self, step: &Step) -> Option<ElementId> {
        let (net, label) = (self.net(), self.net().label(step));
        let task = label
            .completes
            .iter()
            .copied()
            .find(|&element| net.elements[element].kind == ElementKind::Task);
        net.exchange(label).or(task).or_else(|| {
            [&label.completes, &net.filled(step), &label.sends]
                .into_iter()
                .flatten()
                .copied()
                .find(|element| self.named.contains(element))
        })
    }

    /// The states that silent steps lead to, nearest first, each with those steps. `None` if they
    /// are too many.
    fn silent_closure(&self, from: State) -> Option<Vec<(State, Vec<Step>)>> {
        let net = self.net();
        let mut states = Numbering::starting_at(from);
        let mut paths: Vec<Vec<Step>> = vec![Vec::new()];
        let mut found = Vec::new();
        while let Some((_, state)) = states.next_open() {
            let path = std::mem::take(&mut paths[found.len()]);
            for step in net.steps(&state, MAX_SILENT) {
                if self.shown(&step).is_some() {
                    continue;
                }
                let number = states.number(net.fire(&state, &step)?);
                if number == paths.len() {
                    paths.push([&path[..], &[step]].concat());
                }
            }
            if states.len() > MAX_SILENT {
                return None;
            }
            found.push((state, path));
        }
        Some(found)
    }

    /// Finds the moves of `first` and of all later vertices, until there are `most` vertices.
    fn grow(&mut self, first: usize, most: usize) {
        let mut at = first;
        while at < self.vertices.len() && (at == first || self.vertices.len() <= most) {
            self.expand(at);
            at += 1;
        }
    }

    /// Finds the moves of a vertex. It stays incomplete if its silent steps lead too far.
    fn expand(&mut self, at: usize) -> Option<()> {
        let net = self.net();
        let start = self.state(at);
        let mut moves = Vec::new();
        for (state, silent) in self.silent_closure(start.clone())? {
            let steps = net.steps(&state, MAX_SILENT);
            for step in &steps {
                let Some(element) = self.shown(step) else {
                    continue;
                };
                let target = net.fire(&state, step)?;
                let way = [&silent[..], std::slice::from_ref(step)].concat();
                if !has_needless_step(net, &start, &way, &target) {
                    moves.push(LtsEdge {
                        label: net.elements[element].title().to_owned(),
                        element,
                        to: self.add(&target, Some(at), way),
                    });
                }
            }
            // Stopping is a move where it decides, or the choice to stop would not show.
            if steps.is_empty()
                && self.coloring.color(&state) != self.vertices[at].color
                && let Some(last) = silent.last()
            {
                let label = if net.has_tokens(&state) {
                    "(stuck)"
                } else {
                    "(end)"
                };
                moves.push(LtsEdge {
                    label: label.to_owned(),
                    element: net.label(last).element,
                    to: self.add(&state, Some(at), silent),
                });
            }
        }
        let mut seen = FxHashSet::default();
        moves.retain(|step| seen.insert((step.label.clone(), step.to)));
        self.vertices[at].moves = moves;
        self.vertices[at].is_complete = true;
        Some(())
    }
}

/// Whether a step of the way from `start` to `target` could as well come after its last one.
fn has_needless_step(net: &Net, start: &State, way: &[Step], target: &State) -> bool {
    (0..way.len() - 1).any(|spare| {
        let postponed = [&way[..spare], &way[spare + 1..], &way[spare..=spare]].concat();
        net.run(start, &postponed).as_ref() == Some(target)
    })
}
