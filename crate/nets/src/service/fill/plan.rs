//! A partner's automaton as the nodes and flows of a process.
//!
//! A sender sends on all of its message flows, so each message can have only one receiving event.
//! Where what follows that event depends on where the partner came from, a variable remembers it.

use crate::service::automaton::ServiceAutomaton;
use crate::service::interface::{EventId, EventKind};
use faultline_base::xml::Ids;
use indexmap::IndexMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Start,
    End,
    Send,
    Receive,
    Timer,
    /// Sets the variable to this number.
    Milestone(u32),
    /// Holds the messages that the partner never sends. On the pool's border, they could come at
    /// any time.
    Unsent,
    Choice,
    Race,
}

pub struct Piece {
    pub id: String,
    pub name: String,
    pub shape: Shape,
    /// The channels whose message flows end at it.
    pub channels: Vec<String>,
}

pub struct Arrow {
    pub id: String,
    pub ends: (usize, usize),
    pub name: String,
    /// The milestones after which it is taken.
    pub after: Option<Vec<u32>>,
}

#[derive(Default)]
pub struct Plan {
    pub pieces: Vec<Piece>,
    pub arrows: Vec<Arrow>,
    pub milestones: u32,
}

/// One thing that the partner can do in a state. Sends that lead to the same state are drawn once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Deed {
    Send(EventId, u32),
    Receive(EventId),
    Leave,
}

struct Planning<'a> {
    partner: &'a ServiceAutomaton,
    ids: &'a mut Ids,
    plan: Plan,
    deeds: IndexMap<Deed, usize>,
}

impl Plan {
    /// The partner must have neither silent nor synchronous steps.
    pub fn of(partner: &ServiceAutomaton, ids: &mut Ids) -> Self {
        let mut planning = Planning {
            partner,
            ids,
            plan: Self::default(),
            deeds: IndexMap::new(),
        };
        let start = planning.start();
        // For each received message, the states that it leads to, each with those that it leads
        // there from.
        let mut sequels: IndexMap<EventId, IndexMap<u32, Vec<u32>>> = IndexMap::new();
        for (state, event, target) in partner
            .edges()
            .filter(|&(_, event, _)| partner.label(event).kind == EventKind::Receive)
        {
            sequels
                .entry(event)
                .or_default()
                .entry(target)
                .or_default()
                .push(state);
        }
        let ambiguous = sequels.values().filter(|targets| targets.len() > 1);
        let mut marked: Vec<u32> = ambiguous
            .flat_map(|targets| targets.values().flatten().copied())
            .collect();
        marked.sort_unstable();
        marked.dedup();
        let milestone = |state: u32| marked.binary_search(&state).ok().map(|at| at as u32 + 1);
        let entries: Vec<usize> = (0..partner.states.len() as u32)
            .map(|it| planning.state(it, milestone(it)))
            .collect();
        planning.arrow(start, entries[0]);
        for (deed, mut piece) in std::mem::take(&mut planning.deeds) {
            match deed {
                Deed::Leave => {}
                Deed::Send(_, target) => _ = planning.arrow(piece, entries[target as usize]),
                Deed::Receive(event) => {
                    let forks = sequels[&event].len() > 1;
                    if forks {
                        piece = planning.then(piece, Shape::Choice, "Last step?");
                    }
                    for (&target, sources) in &sequels[&event] {
                        let arrow = planning.arrow(piece, entries[target as usize]);
                        arrow.after = forks.then(|| {
                            sources
                                .iter()
                                .filter_map(|&state| milestone(state))
                                .collect()
                        });
                        arrow.name =
                            Vec::from_iter(arrow.after.iter().flatten().map(u32::to_string))
                                .join(", ");
                    }
                }
            }
        }
        Self {
            milestones: marked.len() as u32,
            ..planning.plan
        }
    }
}

impl Planning<'_> {
    fn piece(&mut self, shape: Shape, name: &str, channels: Vec<String>) -> usize {
        let id = self
            .ids
            .fresh(&format!("Partner_{}", self.plan.pieces.len() + 1));
        self.plan.pieces.push(Piece {
            id,
            name: name.to_owned(),
            shape,
            channels,
        });
        self.plan.pieces.len() - 1
    }

    fn arrow(&mut self, from: usize, to: usize) -> &mut Arrow {
        let (at, id) = (self.plan.arrows.len(), self.ids.fresh("Partner_flow"));
        self.plan.arrows.push(Arrow {
            id,
            ends: (from, to),
            name: String::new(),
            after: None,
        });
        &mut self.plan.arrows[at]
    }

    fn then(&mut self, from: usize, shape: Shape, name: &str) -> usize {
        let piece = self.piece(shape, name, Vec::new());
        self.arrow(from, piece).ends.1
    }

    /// The piece that the first state follows.
    fn start(&mut self) -> usize {
        let (partner, start) = (self.partner, self.piece(Shape::Start, "", Vec::new()));
        let is_unsent = |&(event, _): &(EventId, _)| partner.edges().all(|edge| edge.1 != event);
        let unsent = (0..)
            .zip(&partner.labels)
            .filter(is_unsent)
            .filter(|(_, label)| label.kind == EventKind::Send);
        let unsent: Vec<String> = unsent.map(|(_, label)| label.name.clone()).collect();
        if unsent.is_empty() {
            return start;
        }
        let choice = self.then(start, Shape::Choice, "");
        let holder = self.piece(Shape::Unsent, "Never sent", unsent);
        let arrow = self.arrow(choice, holder);
        (arrow.name, arrow.after) = ("never".to_owned(), Some(Vec::new()));
        choice
    }

    /// Draws the state up to its deeds, and returns the piece at which it begins.
    fn state(&mut self, state: u32, milestone: Option<u32>) -> usize {
        let partner = self.partner;
        let deed = |(_, event, target)| match partner.label(event).kind {
            EventKind::Receive => Deed::Receive(event),
            _ => Deed::Send(event, target),
        };
        let leaves = partner.states[state as usize]
            .is_final
            .then_some(Deed::Leave);
        let deeds: Vec<Deed> = partner
            .edges()
            .filter(|edge| edge.0 == state)
            .map(deed)
            .chain(leaves)
            .collect();
        let marker = milestone.map(|number| {
            self.piece(
                Shape::Milestone(number),
                &format!("Step {number}"),
                Vec::new(),
            )
        });
        let entry = if let [only] = deeds[..] {
            self.deed(only)
        } else {
            self.gateway(&deeds)
        };
        marker.map_or(entry, |marker| self.arrow(marker, entry).ends.0)
    }

    /// A partner that may also act by itself must go on listening until it does.
    fn gateway(&mut self, deeds: &[Deed]) -> usize {
        let is_receive = |deed: &Deed| matches!(deed, Deed::Receive(_));
        let (received, own): (Vec<Deed>, Vec<Deed>) = deeds.iter().copied().partition(is_receive);
        let gateway = self.piece(
            if received.is_empty() {
                Shape::Choice
            } else {
                Shape::Race
            },
            "",
            Vec::new(),
        );
        let mut decider = gateway;
        if !received.is_empty() && !own.is_empty() {
            decider = self.then(gateway, Shape::Timer, "Any time");
            if own.len() > 1 {
                decider = self.then(decider, Shape::Choice, "");
            }
        }
        for deed in deeds {
            let piece = self.deed(*deed);
            self.arrow(if is_receive(deed) { gateway } else { decider }, piece);
        }
        gateway
    }

    fn deed(&mut self, deed: Deed) -> usize {
        if let Some(&known) = self.deeds.get(&deed) {
            return known;
        }
        let name = |event: EventId| self.partner.label(event).name.clone();
        let (shape, title, channels) = match deed {
            Deed::Send(event, _) => (
                Shape::Send,
                format!("Send {}", name(event)),
                vec![name(event)],
            ),
            Deed::Receive(event) => (
                Shape::Receive,
                format!("{} received", name(event)),
                vec![name(event)],
            ),
            Deed::Leave => (Shape::End, "Done".to_owned(), Vec::new()),
        };
        let piece = self.piece(shape, &title, channels);
        *self.deeds.entry(deed).or_insert(piece)
    }
}
