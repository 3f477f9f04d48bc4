//! Picks the engine: a ladder of attempts, cheapest first, that is climbed until the question is
//! answered.

use super::explicit::{Exploration, ReachabilityGraph, Strategy, enumerate};
use super::symbolic::{Arrangement, SymbolicSpace};
use super::{Bounded, Budget, Caps, Engines, Limit, Size, Space, UnboundedPlace};
use crate::net::{Net, Role, State};
use std::rc::Rc;

/// What the caller still needs after it has looked at a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    Nothing,
    /// It has an answer, and would like the rest if that comes at once.
    WhatIsCheap,
    /// It has something to say, and would like the rest if that takes no more than a second or so.
    WhatIsAffordable,
    Anything,
    /// Only a complete space is of use, so walks are not.
    Everything,
}

#[derive(Clone, Copy)]
enum Engine {
    Explicit(Strategy),
    Symbolic(Arrangement),
}

/// How long an attempt may take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cost {
    /// Milliseconds.
    Cheap,
    /// A second or so.
    Affordable,
    Expensive,
}

/// One attempt.
#[derive(Clone, Copy)]
struct Rung {
    cost: Cost,
    engine: Engine,
    caps: Caps,
    /// In the engine's own unit.
    effort: usize,
}

const UNLIMITED: usize = usize::MAX;
/// Decision diagrams get their effort divided by this once the caller has an answer.
const CHEAP_SHARE: usize = 4;
/// Decision diagrams blow up on models with second tokens, so they first stop short of those.
const SAFE: Caps = Caps {
    tokens: 1,
    messages: 3,
};

fn ladder(net: &Net) -> [Rung; 14] {
    use Arrangement::{Likely, Other};
    use Cost::{Affordable, Cheap, Expensive};
    use Engine::{Explicit, Symbolic};
    use Strategy::{BreadthFirst, Walks};
    // A flat, well-structured model needs a tenth of this, and one full of scopes about all of it.
    let easy = (2000 * net.transitions.len()).max(1 << 20);
    let few_walks = (1000 * net.transitions.len()).min(1 << 20);
    let rung = |cost, engine, caps, effort| Rung {
        cost,
        engine,
        caps,
        effort,
    };
    // What is known of variables ties distant places together, which decision diagrams suffer from.
    let has_knowledge = net.places.iter().any(|place| place.role == Role::Knowledge);
    let first_look = if has_knowledge { 1 << 20 } else { 1 << 16 };
    [
        rung(Cheap, Explicit(BreadthFirst), Caps::all(3), first_look),
        rung(Cheap, Explicit(Walks), Caps::all(3), few_walks),
        rung(Cheap, Symbolic(Likely), SAFE, easy),
        rung(Cheap, Explicit(BreadthFirst), Caps::all(15), 1 << 20),
        rung(Cheap, Symbolic(Likely), Caps::all(7), easy),
        rung(Affordable, Explicit(Walks), Caps::all(15), 1 << 23),
        rung(Affordable, Symbolic(Other), SAFE, easy),
        rung(Affordable, Explicit(BreadthFirst), Caps::all(15), 1 << 25),
        rung(Expensive, Symbolic(Likely), SAFE, 8 * easy),
        rung(Expensive, Explicit(Walks), Caps::all(15), 1 << 26),
        rung(Expensive, Symbolic(Likely), SAFE, UNLIMITED),
        rung(Expensive, Symbolic(Other), SAFE, UNLIMITED),
        rung(Expensive, Symbolic(Likely), Caps::all(31), UNLIMITED),
        rung(Expensive, Explicit(BreadthFirst), Caps::MOST, UNLIMITED),
    ]
}

/// A search, and what its attempts so far have shown.
struct Climb<'a> {
    net: &'a Rc<Net>,
    start: &'a State,
    budget: &'a Budget,
    want: Want,
    limit: Limit,
    unbounded: Vec<UnboundedPlace>,
    /// The largest caps under which a search saw all that there is to see.
    covered: Option<Caps>,
    /// Whether decision diagrams have outgrown an attempt even under the smallest caps.
    is_too_hard_for_diagrams: bool,
}

impl Climb<'_> {
    fn skips(&self, rung: Rung) -> bool {
        let highest_cost = match self.want {
            Want::WhatIsCheap => Cost::Cheap,
            Want::WhatIsAffordable => Cost::Affordable,
            _ => Cost::Expensive,
        };
        let is_covered = self.covered.is_some_and(|covered| {
            covered.tokens >= rung.caps.tokens && covered.messages >= rung.caps.messages
        });
        let would_not_end = !self.unbounded.is_empty() && rung.effort == UNLIMITED;
        rung.cost > highest_cost || is_covered || would_not_end || !self.has_use_for_engine(rung)
    }

    fn has_use_for_engine(&self, rung: Rung) -> bool {
        match (rung.engine, self.budget.engines) {
            (Engine::Explicit(_), Engines::Symbolic) | (Engine::Symbolic(_), Engines::Explicit) => {
                false
            }
            (Engine::Explicit(Strategy::Walks), _) => self.want != Want::Everything,
            (Engine::Explicit(Strategy::BreadthFirst), _) => true,
            (Engine::Symbolic(_), _) => {
                !self.is_too_hard_for_diagrams || self.covered.is_some() || rung.caps == SAFE
            }
        }
    }

    fn explore(&self, rung: Rung) -> Bounded<Box<dyn Space>> {
        let Self {
            net, start, budget, ..
        } = *self;
        let Rung {
            caps, mut effort, ..
        } = rung;
        match rung.engine {
            Engine::Explicit(strategy) => {
                let exploration = Exploration {
                    caps,
                    strategy,
                    effort,
                };
                Ok(Box::new(ReachabilityGraph::explore(
                    net,
                    start,
                    exploration,
                    budget,
                )))
            }
            Engine::Symbolic(arrangement) => {
                if self.want == Want::WhatIsCheap {
                    effort /= CHEAP_SHARE;
                }
                let space = SymbolicSpace::explore(net, start, caps, arrangement, effort, budget)?;
                Ok(Box::new(space))
            }
        }
    }

    /// Looks for one unbounded place of each role.
    fn note_unbounded(&mut self, space: &mut dyn Space) -> Bounded<()> {
        for role in [Role::Flow, Role::Message, Role::Inside] {
            let has_role = |known: &UnboundedPlace| self.net.places[known.place].role == role;
            if !self.unbounded.iter().any(has_role) {
                self.unbounded.extend(UnboundedPlace::find(space, role)?);
            }
        }
        Ok(())
    }

    /// Fails unless the space is complete or the caller wants no more.
    fn attempt(&mut self, rung: Rung, look: &mut Look<'_>) -> Bounded<()> {
        let mut space = self.explore(rung)?;
        self.note_unbounded(&mut *space)?;
        let limit = space.limit();
        self.want = look(space, &self.unbounded)?;
        match limit {
            Some(limit) if self.want != Want::Nothing => Err(limit),
            _ => Ok(()),
        }
    }

    /// Whether no higher rung can get past the limit.
    fn is_final(&self, limit: Limit) -> bool {
        match limit {
            Limit::Stopped | Limit::Endless(_) => true,
            Limit::Tokens(place, _) => self.net.places[place].role == Role::Overflow,
            Limit::Effort | Limit::Memory(_) => false,
        }
    }

    fn note_failure(&mut self, rung: Rung, limit: Limit) {
        if let Limit::Tokens(..) = limit {
            self.limit = limit;
            self.covered = Some(rung.caps);
            return;
        }
        self.is_too_hard_for_diagrams |= rung.caps == SAFE;
        // The limit on memory is one that the user can raise, so it is the one to tell.
        if !matches!(self.limit, Limit::Memory(_)) {
            self.limit = limit;
        }
    }
}

/// Shows `look` one space after another, until it wants no more or one is complete. Otherwise tells
/// why not.
pub fn search(
    net: &Rc<Net>,
    start: &State,
    budget: &Budget,
    mut look: impl FnMut(Box<dyn Space>) -> Bounded<Want>,
) -> Bounded<()> {
    search_with_unbounded(net, start, budget, &mut |space, _| look(space))
}

type Look<'a> = dyn FnMut(Box<dyn Space>, &[UnboundedPlace]) -> Bounded<Want> + 'a;

/// [`search`], which also shows the unbounded places found so far.
pub fn search_with_unbounded(
    net: &Rc<Net>,
    start: &State,
    budget: &Budget,
    look: &mut Look<'_>,
) -> Bounded<()> {
    let mut climb = Climb {
        net,
        start,
        budget,
        want: Want::Anything,
        limit: Limit::Effort,
        unbounded: Vec::new(),
        covered: None,
        is_too_hard_for_diagrams: false,
    };
    for rung in ladder(net) {
        if climb.skips(rung) {
            continue;
        }
        match climb.attempt(rung, look) {
            Ok(()) => return Ok(()),
            Err(limit) if climb.is_final(limit) => return Err(limit),
            Err(limit) => climb.note_failure(rung, limit),
        }
    }
    match climb.unbounded.first() {
        Some(unbounded) => Err(Limit::Endless(unbounded.place)),
        None => Err(climb.limit),
    }
}

/// The best space that an analysis could deal with, and what came of that.
pub struct Widest<T> {
    pub space: Box<dyn Space>,
    pub result: T,
    /// Why the space is not complete.
    pub limit: Option<Limit>,
}

pub fn search_widest<T>(
    net: &Rc<Net>,
    start: &State,
    budget: &Budget,
    mut analyse: impl FnMut(&mut dyn Space) -> Bounded<T>,
) -> Bounded<Widest<T>> {
    // One that only leaves out second tokens knows more than one that ran out of effort.
    let is_whole = |space: &dyn Space| matches!(space.limit(), None | Some(Limit::Tokens(..)));
    let mut best: Option<(T, Box<dyn Space>)> = None;
    let searched = search(net, start, budget, |mut space| {
        if is_whole(&*space) || !best.as_ref().is_some_and(|(_, known)| is_whole(&**known)) {
            best = Some((analyse(&mut *space)?, space));
        }
        Ok(Want::Everything)
    });
    let limit = searched.err();
    let (result, mut space) = best.ok_or(limit.unwrap_or(Limit::Effort))?;
    space.keep_for_questions();
    Ok(Widest {
        space,
        result,
        limit,
    })
}

/// The exact numbers of states and steps, found by visiting and storing each state.
pub fn count_explicitly(net: &Rc<Net>, budget: &Budget) -> Bounded<Size> {
    enumerate(net, Caps::MOST, budget)
}

/// The exact numbers of states and steps, from whichever engine gets there first.
pub fn count(net: &Rc<Net>, budget: &Budget) -> Bounded<Size> {
    let mut size = None;
    search_with_unbounded(net, &net.initial, budget, &mut |mut space, unbounded| {
        if space.limit().is_none() {
            size = Some(space.size()?);
        }
        match unbounded.first() {
            Some(unbounded) => Err(Limit::Endless(unbounded.place)),
            None => Ok(Want::Everything),
        }
    })?;
    size.ok_or(Limit::Effort)
}
