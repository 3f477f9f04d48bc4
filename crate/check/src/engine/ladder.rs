//! Picks the engine: a ladder of attempts, cheapest first, that is climbed until the question is
//! answered.

use super::explicit::{Exploration, ReachabilityGraph, Strategy, enumerate};
use super::symbolic::{Arrangement, Diagram};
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

#[derive(Clone, Copy)]
struct Rung {
    engine: Engine,
    caps: Caps,
    /// In the engine's own unit.
    effort: usize,
    /// Its position on the ladder.
    height: usize,
}

/// How many rungs take only milliseconds, and how many no more than a second or so.
const CHEAP_RUNGS: usize = 5;
const AFFORDABLE_RUNGS: usize = 8;

const UNLIMITED: usize = usize::MAX;
/// No search lets a place hold more.
const MOST: Caps = Caps::all(255);
/// Decision diagrams blow up on models with second tokens, so they first stop short of those.
const SAFE: Caps = Caps {
    tokens: 1,
    messages: 3,
};

fn ladder(net: &Net) -> Vec<Rung> {
    use {Arrangement::*, Engine::*, Strategy::*};
    // A flat, well-structured model needs a tenth of this, and one full of scopes about all of it.
    let easy = (2000 * net.transitions.len()).max(1 << 20);
    let rungs = [
        (Explicit(Breadth), Caps::all(3), 1 << 16),
        (
            Explicit(Walks),
            Caps::all(3),
            (1000 * net.transitions.len()).min(1 << 20),
        ),
        (Symbolic(Likely), SAFE, easy),
        (Explicit(Breadth), Caps::all(15), 1 << 20),
        (Symbolic(Likely), Caps::all(7), easy),
        (Explicit(Walks), Caps::all(15), 1 << 23),
        (Symbolic(Other), SAFE, easy),
        (Explicit(Breadth), Caps::all(15), 1 << 25),
        (Symbolic(Likely), SAFE, 8 * easy),
        (Explicit(Walks), Caps::all(15), 1 << 26),
        (Symbolic(Likely), SAFE, UNLIMITED),
        (Symbolic(Other), SAFE, UNLIMITED),
        (Symbolic(Likely), Caps::all(31), UNLIMITED),
        (Explicit(Breadth), MOST, UNLIMITED),
    ];
    (0..)
        .zip(rungs)
        .map(|(height, (engine, caps, effort))| Rung {
            engine,
            caps,
            effort,
            height,
        })
        .collect()
}

/// What the attempts so far have shown.
struct Climb {
    want: Want,
    limit: Limit,
    piles: Vec<UnboundedPlace>,
    /// The largest caps under which a search saw all that there is to see.
    covered: Option<Caps>,
    /// Whether decision diagrams have outgrown an attempt even under the smallest caps.
    too_hard: bool,
}

impl Climb {
    fn skips(&self, rung: Rung) -> bool {
        let is_covered = self
            .covered
            .is_some_and(|it| it.tokens >= rung.caps.tokens && it.messages >= rung.caps.messages);
        let is_too_dear = match self.want {
            Want::WhatIsCheap => rung.height >= CHEAP_RUNGS,
            Want::WhatIsAffordable => rung.height >= AFFORDABLE_RUNGS,
            _ => false,
        };
        let is_hopeless = is_too_dear || !self.piles.is_empty() && rung.effort == UNLIMITED;
        let repeats_failure = self.too_hard
            && self.covered.is_none()
            && rung.caps != SAFE
            && matches!(rung.engine, Engine::Symbolic(_));
        let is_useless = self.want == Want::Everything
            && matches!(rung.engine, Engine::Explicit(Strategy::Walks));
        is_covered || is_useless || is_hopeless || repeats_failure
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

/// [`search`], which also shows the piles found so far.
pub fn search_with_unbounded(
    net: &Rc<Net>,
    start: &State,
    budget: &Budget,
    look: &mut Look<'_>,
) -> Bounded<()> {
    let mut climb = Climb {
        want: Want::Anything,
        limit: Limit::Effort,
        piles: Vec::new(),
        covered: None,
        too_hard: false,
    };
    for rung @ Rung {
        engine,
        caps,
        effort,
        ..
    } in ladder(net)
    {
        let other = if matches!(engine, Engine::Explicit(_)) {
            Engines::Symbolic
        } else {
            Engines::Explicit
        };
        if climb.skips(rung) || budget.engines == other {
            continue;
        }
        let is_extra = climb.want == Want::WhatIsCheap && matches!(engine, Engine::Symbolic(_));
        let effort = if is_extra { effort / 4 } else { effort };
        let mut attempt = || {
            let mut space: Box<dyn Space> = match engine {
                Engine::Explicit(order) => Box::new(ReachabilityGraph::explore(
                    net,
                    start,
                    Exploration {
                        caps,
                        order,
                        effort,
                    },
                    budget,
                )),
                Engine::Symbolic(order) => {
                    Box::new(Diagram::explore(net, start, caps, order, effort, budget)?)
                }
            };
            for role in [Role::Flow, Role::Message, Role::Inside] {
                if !climb
                    .piles
                    .iter()
                    .any(|pile| net.places[pile.place].role == role)
                {
                    climb.piles.extend(UnboundedPlace::find(&mut *space, role)?);
                }
            }
            let limit = space.limit();
            climb.want = look(space, &climb.piles)?;
            limit
                .filter(|_| climb.want != Want::Nothing)
                .map_or(Ok(()), Err)
        };
        match attempt() {
            done @ (Ok(()) | Err(Limit::Stopped | Limit::Endless(_))) => return done,
            Err(limit @ Limit::Tokens(place, _)) if net.places[place].role == Role::Overflow => {
                return Err(limit);
            }
            Err(limit @ Limit::Tokens(..)) => (climb.limit, climb.covered) = (limit, Some(caps)),
            Err(limit) => {
                climb.too_hard |= caps == SAFE;
                climb.limit = if matches!(climb.limit, Limit::Memory(_)) {
                    climb.limit
                } else {
                    limit
                };
            }
        }
    }
    Err(climb
        .piles
        .first()
        .map_or(climb.limit, |pile| Limit::Endless(pile.place)))
}

/// The best space that `analyse` could deal with, what came of that, and why the space is not
/// complete.
pub fn search_widest<T>(
    net: &Rc<Net>,
    start: &State,
    budget: &Budget,
    mut analyse: impl FnMut(&mut dyn Space) -> Bounded<T>,
) -> Bounded<(Box<dyn Space>, T, Option<Limit>)> {
    let mut best: Option<(T, Box<dyn Space>)> = None;
    let outcome = search(net, start, budget, |mut space| {
        // One that only leaves out second tokens knows more than one that ran out of effort.
        let is_whole = |space: &dyn Space| matches!(space.limit(), None | Some(Limit::Tokens(..)));
        if is_whole(&*space) || !best.as_ref().is_some_and(|(_, known)| is_whole(&**known)) {
            best = Some((analyse(&mut *space)?, space));
        }
        Ok(Want::Everything)
    });
    let (result, mut space) = best.ok_or(outcome.err().unwrap_or(Limit::Effort))?;
    space.keep_for_questions();
    Ok((space, result, outcome.err()))
}

/// The exact numbers of states and steps, found by visiting and storing each state.
pub fn count_explicitly(net: &Rc<Net>, budget: &Budget) -> Bounded<Size> {
    enumerate(net, MOST, budget)
}

/// The exact numbers of states and steps, from whichever engine gets there first.
pub fn count(net: &Rc<Net>, budget: &Budget) -> Bounded<Size> {
    let mut size = None;
    search_with_unbounded(net, &net.initial, budget, &mut |mut space, piles| {
        size = space.limit().is_none().then(|| space.size()).transpose()?;
        piles
            .first()
            .map_or(Ok(Want::Everything), |pile| Err(Limit::Endless(pile.place)))
    })?;
    size.ok_or(Limit::Effort)
}
