//! Counter abstraction, after Pnueli, Xu and Zuck: an unbounded place becomes a *counter* that
//! holds only 0, 1, 2 or many.
//!
//! Taking one from many leaves two or many, so the net has every run of the real one, and more.

use crate::net::{
    Effect, Guard, Input, Machine, Net, Op, PlaceId, State, Step, Transition, TransitionId,
};
use index_vec::IndexVec;
use std::rc::Rc;

/// The value of a counter that stands for this many or more.
pub const MANY: u32 = 3;

pub struct CounterNet {
    /// It has the places of the model.
    pub net: Rc<Net>,
    pub counters: Vec<PlaceId>,
    /// The model's transition behind each one.
    pub origin: IndexVec<TransitionId, TransitionId>,
    /// Whether a queue of the model holds the messages of a counter, and so is left out.
    pub forgets_order: bool,
}

/// Stands in for such a queue. It allows every order, and so every run that the queue allows.
#[derive(Debug)]
struct AnyOrder;

impl Machine for AnyOrder {
    fn next(&self, value: u32, _: Input) -> Option<u32> {
        Some(value)
    }
}

impl CounterNet {
    /// `None` if one of the places is used in a way that needs its exact count.
    pub fn new(model: &Net, counters: &[PlaceId]) -> Option<Self> {
        if let Some(finals) = &model.finals
            && counts_past_many(finals, counters)
        {
            return None;
        }
        let mut net = Net {
            transitions: IndexVec::new(),
            ..model.clone()
        };
        let mut origin = IndexVec::new();
        let mut forgets_order = false;
        for (id, transition) in model.transitions.iter_enumerated() {
            for effect in &transition.effects {
                if let Op::Feed(Input::Send(message)) = effect.op
                    && counters.contains(&message)
                {
                    net.places[effect.place].machine = Some(Rc::new(AnyOrder));
                    forgets_order = true;
                }
            }
            for variant in variants(transition, counters)? {
                net.transitions.push(variant);
                origin.push(id);
            }
        }
        Some(Self {
            net: Rc::new(net),
            counters: counters.to_vec(),
            origin,
            forgets_order,
        })
    }

    /// A step of this net as one of the model.
    pub fn lower(&self, mut step: Step) -> Step {
        step.transition = self.origin[step.transition];
        step
    }

    /// A state of the model as one of this net.
    pub fn abstracted(&self, mut state: State) -> State {
        for &counter in &self.counters {
            state[counter] = state[counter].min(MANY);
        }
        state
    }
}

/// Whether the guard tells counts apart that are all many.
fn counts_past_many(guard: &Guard, counters: &[PlaceId]) -> bool {
    match guard {
        Guard::Within(place, low, high) => {
            counters.contains(place) && (*low > MANY || (MANY..u32::MAX).contains(high))
        }
        Guard::Not(inner) => counts_past_many(inner, counters),
        Guard::All(parts) | Guard::Any(parts) => {
            parts.iter().any(|part| counts_past_many(part, counters))
        }
        Guard::Empty(_) | Guard::Accepts(..) => false,
    }
}

/// The transition, and a copy for each set of the counters that it lowers which are still many
/// afterwards.
fn variants(transition: &Transition, counters: &[PlaceId]) -> Option<Vec<Transition>> {
    let conditions = transition.effects.iter().map(|effect| &effect.when);
    let mut guards = conditions.chain([&transition.guard]);
    let mut branches = transition.branch_places();
    if guards.any(|guard| counts_past_many(guard, counters))
        || branches.any(|place| counters.contains(&place))
    {
        return None;
    }
    let mut variants = vec![Transition {
        effects: saturating_effects(&transition.effects, counters)?,
        ..transition.clone()
    }];
    for &(counter, count) in &transition.takes {
        if !counters.contains(&counter) {
            continue;
        }
        if count != 1 {
            return None;
        }
        for mut still_many in variants.clone() {
            still_many.takes.retain(|&(place, _)| place != counter);
            still_many.require(Guard::at_least(counter, MANY));
            variants.push(still_many);
        }
    }
    for dropping in &transition.effects {
        if dropping.op != Op::Drop || !counters.contains(&dropping.place) {
            continue;
        }
        for mut still_many in variants.clone() {
            still_many.effects.retain(|effect| effect != dropping);
            still_many.require(Guard::at_least(dropping.place, MANY));
            variants.push(still_many);
        }
    }
    Some(variants)
}

/// The effects, with additions to a counter stopping at many.
fn saturating_effects(effects: &[Effect], counters: &[PlaceId]) -> Option<Vec<Effect>> {
    let mut saturating = Vec::new();
    for effect in effects {
        match effect.op {
            _ if !counters.contains(&effect.place) => saturating.push(effect.clone()),
            Op::Add(count) => {
                let raise = Effect {
                    op: Op::Raise(MANY),
                    ..effect.clone()
                };
                saturating.extend(std::iter::repeat_n(raise, count as usize));
            }
            Op::Set(0) => saturating.push(effect.clone()),
            Op::Drop if effect.when.is_true() => saturating.push(effect.clone()),
            _ => return None,
        }
    }
    Some(saturating)
}
