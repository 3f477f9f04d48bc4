//! Visits states and finds their successors.

use super::firing::{Firing, Interrupt};
use super::layout::{Layout, Packed, Packing, bits_for};
use super::plan::{Candidate, Masks, Plan};
use super::store::{Store, hash};
use crate::engine::walk::step_with_free_picks;
use crate::engine::{Caps, random_index};
use crate::net::{Net, Otherwise, PlaceId, State, Step, TransitionId, Valuation, ValuationMut};
use index_vec::IndexVec;
use std::rc::Rc;

/// After this many single fields were widened, all of a role are, so that a model full of second
/// tokens does not repack its states once per flow.
const SINGLE_WIDENINGS: u32 = 6;
/// Words that the successors of one state may take. A state with very many tokens is both wide and
/// rich in steps.
const MOST_SUCCESSOR_WORDS: usize = 1 << 22;
/// Words written between two reports to the host.
pub const REPORT_EVERY: usize = 1 << 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    BreadthFirst,
    /// Random runs from the start, which get deep into a model that is too wide to cover.
    Walks,
}

/// How far one search goes.
#[derive(Clone, Copy, Debug)]
pub struct Exploration {
    pub caps: Caps,
    pub strategy: Strategy,
    /// In words of successor states computed, with [`Explorer::STEP_COST`] more per step.
    pub effort: usize,
}

/// Receives the steps of a state.
pub trait Sink {
    /// Without, `step` gets no target, and the targets wait for [`Explorer::settle`] to store them
    /// in a batch.
    const NEEDS_TARGETS: bool = true;

    fn step(&mut self, transition: TransitionId, picks: &[u32], target: u32);
    /// A step was left out because it overfills the place.
    fn overflow(&mut self, place: PlaceId);
    /// Forgets what it got for the current state, which is about to be expanded again.
    fn restart(&mut self);
}

pub struct Explorer {
    pub net: Rc<Net>,
    pub layout: Layout,
    pub store: Store,
    pub caps: IndexVec<PlaceId, u32>,
    plan: Plan,
    /// The most free branches of one transition whose sets are listed.
    widest: u32,
    widenings: u32,
    source: Vec<u64>,
    target: Vec<u64>,
    /// Plain steps, each with the hash of its target, and those targets, which are not stored yet.
    found: Vec<(TransitionId, u64)>,
    successors: Vec<u64>,
}

impl Explorer {
    pub const STEP_COST: usize = 4;

    pub fn new(net: &Rc<Net>, start: &State, caps: Caps, most_steps: usize) -> Self {
        let layout = Layout::narrow(net, start);
        let caps = net
            .places
            .indices()
            .map(|place| caps.of(net, start, place))
            .collect();
        let mut store = Store::new(layout.words);
        let packed = layout.pack(start).unwrap_or_default();
        store.add(&packed, hash(&packed));
        Self {
            net: net.clone(),
            plan: Plan::new(net, &layout, &caps),
            source: vec![0; layout.words],
            target: vec![0; layout.words],
            layout,
            store,
            caps,
            widest: most_steps.max(1).ilog2(),
            widenings: 0,
            found: Vec::new(),
            successors: Vec::new(),
        }
    }

    /// Stores the successors of a state. False if it has too many of them.
    pub fn expand(&mut self, id: u32, sink: &mut impl Sink) -> bool {
        loop {
            let outcome = match self.layout.words {
                1 => self.try_expand::<1, _>(id, sink),
                2 => self.try_expand::<2, _>(id, sink),
                _ => self.try_expand::<0, _>(id, sink),
            };
            match outcome {
                None => return true,
                Some(Interrupt::TooManySteps) => return false,
                Some(Interrupt::TooWide(place, value)) => self.widen(place, value),
            }
            sink.restart();
        }
    }

    /// `WORDS` is the width of a state, or 0 for any width.
    fn try_expand<const WORDS: usize, S: Sink>(
        &mut self,
        id: u32,
        sink: &mut S,
    ) -> Option<Interrupt> {
        let Self {
            net,
            layout,
            store,
            caps,
            plan,
            widest,
            source,
            target,
            found,
            successors,
            ..
        } = self;
        let words = if WORDS == 0 { layout.words } else { WORDS };
        let (source, target) = (&mut source[..words], &mut target[..words]);
        source.copy_from_slice(&store.get(id)[..words]);
        let mut interrupt = None;
        let (earlier_steps, earlier_states) = (found.len(), store.len());
        plan.each_candidate(
            layout,
            source,
            #[inline(always)]
            |candidate: &Candidate| {
                let [one, other] = candidate.masks.map(|masks| Masks {
                    word: if WORDS == 1 { 0 } else { masks.word },
                    ..masks
                });
                if !source[one.word] & one.need | !source[other.word] & other.need != 0 {
                    return;
                }
                if WORDS == 0
                    && (found.len() - earlier_steps + store.len() - earlier_states) * words
                        > MOST_SUCCESSOR_WORDS
                {
                    interrupt = Some(Interrupt::TooManySteps);
                } else if candidate.is_plain
                    && source[one.word] & one.clash | source[other.word] & other.clash == 0
                {
                    let first = successors.len();
                    successors.extend_from_slice(source);
                    let next = &mut successors[first..][..words];
                    next[one.word] = next[one.word] & !one.clear | one.set;
                    next[other.word] = next[other.word] & !other.clear | other.set;
                    found.push((candidate.transition, hash(next)));
                } else if interrupt.is_none() {
                    let firing = Firing {
                        net,
                        layout,
                        caps,
                        widest: *widest,
                        source,
                    };
                    let earlier = &plan.wakers[candidate.transition][..candidate.earlier];
                    interrupt = firing.fire(candidate.transition, earlier, target, store, sink);
                }
            },
        );
        if S::NEEDS_TARGETS {
            self.store_found::<WORDS>(|transition, target| sink.step(transition, &[], target));
        } else {
            for &(transition, _) in &found[earlier_steps..] {
                sink.step(transition, &[], 0);
            }
        }
        interrupt
    }

    #[inline(always)]
    fn store_found<const WORDS: usize>(&mut self, mut stored: impl FnMut(TransitionId, u32)) {
        let words = if WORDS == 0 { self.layout.words } else { WORDS };
        self.store.warm(self.found.iter().map(|&(_, hash)| hash));
        for (&(transition, hash), state) in
            self.found.iter().zip(self.successors.chunks_exact(words))
        {
            stored(transition, self.store.add(state, hash));
        }
        self.found.clear();
        self.successors.clear();
    }

    pub fn waiting(&self) -> usize {
        self.found.len()
    }

    /// Stores the targets that are waiting.
    pub fn settle(&mut self) {
        match self.layout.words {
            1 => self.store_found::<1>(|_, _| {}),
            2 => self.store_found::<2>(|_, _| {}),
            _ => self.store_found::<0>(|_, _| {}),
        }
    }

    /// One random step: a random token moves, by the transition that has been picked least, so that
    /// walks leave loops and soon cover the model. It may turn out to be impossible. `None` if no
    /// transition is ready.
    pub fn pick(
        &self,
        id: u32,
        random: &mut fastrand::Rng,
        visits: &IndexVec<TransitionId, u32>,
    ) -> Option<Step> {
        let net = &*self.net;
        let cells = Packed {
            layout: &self.layout,
            words: self.store.get(id),
        };
        let mut groups = vec![&self.plan.always];
        self.layout
            .each_marked(cells.words, |place| groups.push(&self.plan.woken[place]));
        while !groups.is_empty() {
            let candidates = groups
                .swap_remove(random_index(random, groups.len()))
                .iter()
                .map(|candidate| candidate.transition);
            let ready = candidates.filter(|&id| net.is_ready(&net.transitions[id], &cells));
            if let Some(transition) = ready.min_by_key(|&id| visits[id] + random.u32(..2)) {
                return Some(step_with_free_picks(net, transition, &cells, || {
                    random.bool()
                }));
            }
        }
        None
    }

    /// Stores the target of one step of a ready transition.
    pub fn take(&mut self, id: u32, step: &Step, sink: &mut impl Sink) {
        let branching = &self.net.transitions[step.transition].branching;
        if step.picks.is_empty()
            && branching
                .as_ref()
                .is_some_and(|branching| branching.otherwise == Otherwise::Impossible)
        {
            return;
        }
        loop {
            self.source.copy_from_slice(self.store.get(id));
            let firing = Firing {
                net: &self.net,
                layout: &self.layout,
                caps: &self.caps,
                widest: self.widest,
                source: &self.source,
            };
            match firing.fire_picks(
                step.transition,
                &step.picks,
                &mut self.target,
                &mut self.store,
                sink,
            ) {
                Some(Interrupt::TooWide(place, value)) => self.widen(place, value),
                _ => return,
            }
        }
    }

    fn widen(&mut self, place: PlaceId, value: u32) {
        self.settle();
        self.widenings += 1;
        let role = self.net.places[place].role;
        let wanted = bits_for(value).next_power_of_two();
        let grows = |other: PlaceId| {
            other == place
                || self.widenings > SINGLE_WIDENINGS && self.net.places[other].role == role
        };
        let widths = self.layout.fields.iter_enumerated();
        let wider = Layout::new(
            widths.map(|(at, field)| bits_for(field.max).max(if grows(at) { wanted } else { 0 })),
        );
        let mut store = Store::new(wider.words);
        for id in 0..self.store.len() as u32 {
            let old = Packed {
                layout: &self.layout,
                words: self.store.get(id),
            };
            self.target.clear();
            self.target.resize(wider.words, 0);
            let mut new = Packing {
                layout: &wider,
                words: &mut self.target,
                too_wide: None,
            };
            self.layout
                .each_marked(old.words, |place| new.store(place, old.value(place)));
            store.add(&self.target, hash(&self.target));
        }
        self.source.resize(wider.words, 0);
        self.plan = Plan::new(&self.net, &wider, &self.caps);
        self.store = store;
        self.layout = wider;
    }
}
