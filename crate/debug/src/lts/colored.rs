//! The colored LTS: the product of a model and a rule with its silent steps hidden, and not
//! determinized.
//!
//! A move is one visible step with the silent ones that it needs. Silent steps that it does not
//! need are left for later, or each choice in one branch would multiply the moves of all others.

use faultline_check::analysis::{Color, Coloring, FaultyKind};
use faultline_check::net::{ElementId, ElementKind, Net, PlaceId, State, Step};
use faultline_check::property::Property;
use indexmap::{IndexMap, IndexSet};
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
    pub moves: Vec<Move>,
    /// Whether `moves` has them all.
    pub is_complete: bool,
    /// The vertex that it was first reached from, with the steps of the product that lead here.
    way_in: (Option<usize>, Vec<Step>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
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
        let net = part.net();
        let (mut state, mut lifted) = (net.initial.clone(), Vec::new());
        for step in run {
            let mut copies = net
                .transitions
                .indices()
                .filter(|&id| coloring.product.origin[id] == step.transition);
            let take = |transition| {
                Some(Step {
                    transition,
                    ..step.clone()
                })
                .filter(|it| net.advance(&mut state, it, &mut Vec::new()))
            };
            lifted.push(copies.find_map(take)?);
        }
        if let Some(mut whole) = Self::whole(coloring, property, most) {
            whole.current = whole.nearest(&state);
            return Some(whole);
        }
        let visible: Vec<usize> = (0..lifted.len())
            .filter(|&at| part.shown(&lifted[at]).is_some())
            .collect();
        let mut stops = [0]
            .into_iter()
            .chain(visible.iter().map(|at| at + 1))
            .skip(visible.len().saturating_sub(TRAIL));
        let mut taken = stops.next()?;
        let mut here = part.add(
            &net.run(&net.initial, &lifted[..taken])?,
            None,
            lifted[..taken].to_vec(),
        );
        for stop in stops {
            let element = part.shown(&lifted[stop - 1])?;
            let to = part.add(
                &net.run(&net.initial, &lifted[..stop])?,
                Some(here),
                lifted[taken..stop].to_vec(),
            );
            part.vertices[here].moves.push(Move {
                label: net.elements[element].title().to_owned(),
                element,
                to,
            });
            (here, taken) = (to, stop);
        }
        part.current = Some(here);
        part.grow(here, most / 2);
        Some(part)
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
        let path: Vec<usize> =
            std::iter::successors(Some(vertex), |&at| self.vertices[at].way_in.0).collect();
        self.coloring.product.lower(
            path.iter()
                .rev()
                .flat_map(|&at| self.vertices[at].way_in.1.clone())
                .collect(),
        )
    }

    /// The kind of a faulty vertex, by the colors of its moves.
    pub fn kind(&self, vertex: &Vertex) -> Option<FaultyKind> {
        let has = |color| {
            vertex
                .moves
                .iter()
                .any(|it| self.vertices[it.to].color == Some(color))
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
        self.keys[vertex]
            .iter()
            .for_each(|&(place, value)| state[place] = value);
        state
    }

    /// The vertex from which the fewest silent steps lead to this state.
    fn nearest(&self, state: &State) -> Option<usize> {
        let distance = |at: usize| Some((self.silent(self.state(at))?.get(state)?.len(), at));
        (0..self.vertices.len())
            .filter_map(distance)
            .min()
            .map(|(_, at)| at)
    }

    fn add(&mut self, state: &State, from: Option<usize>, steps: Vec<Step>) -> usize {
        let (at, is_new) = self.keys.insert_full(key(state));
        let new = || Vertex {
            color: self.coloring.color(state),
            moves: Vec::new(),
            is_complete: false,
            way_in: (from, steps),
        };
        self.vertices.extend(is_new.then(new));
        at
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
                .find(|it| self.named.contains(it))
        })
    }

    /// The states that silent steps lead to, nearest first, each with those steps.
    fn silent(&self, from: State) -> Option<IndexMap<State, Vec<Step>, FxBuildHasher>> {
        let (net, mut found, mut done) = (self.net(), IndexMap::from_iter([(from, Vec::new())]), 0);
        while let Some((state, path)) = found
            .get_index(done)
            .map(|(state, path): (&State, &Vec<Step>)| (state.clone(), path.clone()))
        {
            for step in net
                .steps(&state, MAX_SILENT)
                .into_iter()
                .filter(|step| self.shown(step).is_none())
            {
                found
                    .entry(net.fire(&state, &step)?)
                    .or_insert_with(|| [&path[..], &[step]].concat());
            }
            done += 1;
            if found.len() > MAX_SILENT {
                return None;
            }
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

    fn expand(&mut self, at: usize) -> Option<()> {
        let (net, start) = (self.net(), self.state(at));
        let mut moves = Vec::new();
        for (state, path) in self.silent(start.clone())? {
            let steps = net.steps(&state, MAX_SILENT);
            for (step, element) in steps
                .iter()
                .filter_map(|step| Some((step, self.shown(step)?)))
                .collect::<Vec<_>>()
            {
                let (target, way) = (
                    net.fire(&state, step)?,
                    [&path[..], std::slice::from_ref(step)].concat(),
                );
                let can_wait = |spare: usize| {
                    let later = [&way[..spare], &way[spare + 1..], &way[spare..=spare]].concat();
                    net.run(&start, &later).as_ref() == Some(&target)
                };
                if !(0..path.len()).any(can_wait) {
                    moves.push(Move {
                        label: net.elements[element].title().to_owned(),
                        element,
                        to: self.add(&target, Some(at), way),
                    });
                }
            }
            // Stopping is a move where it decides, or the choice to stop would not show.
            let is_quiet_end =
                steps.is_empty() && self.coloring.color(&state) != self.vertices[at].color;
            if let Some(last) = path.last().filter(|_| is_quiet_end) {
                let (element, label) = (
                    net.label(last).element,
                    if net.has_tokens(&state) {
                        "(stuck)"
                    } else {
                        "(end)"
                    },
                );
                moves.push(Move {
                    label: label.to_owned(),
                    element,
                    to: self.add(&state, Some(at), path),
                });
            }
        }
        let mut seen = FxHashSet::default();
        moves.retain(|it| seen.insert((it.label.clone(), it.to)));
        (self.vertices[at].moves, self.vertices[at].is_complete) = (moves, true);
        Some(())
    }
}
