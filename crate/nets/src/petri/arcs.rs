//! The arcs of a net, and which of them an open net allows.

use super::{MAX_TOKENS, PetriNet, PlaceKind, Point};
use faultline_base::{Error, Result};
use faultline_check::net::{PlaceId, TransitionId};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// A step lists each message that it sends or receives.
const MAX_MESSAGES: u32 = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArcKind {
    Consume,
    Produce,
    Meet,
    Inhibit,
    Reset,
}

#[derive(Clone, Copy, Debug)]
pub struct Arc {
    pub transition: TransitionId,
    pub place: PlaceId,
    pub kind: ArcKind,
    pub weight: u32,
}

#[derive(Clone, Debug, Default)]
pub struct ArcGraphics {
    pub id: String,
    pub bends: Vec<Point>,
}

impl Arc {
    /// Whatever stands for the place and the transition, as source and target.
    pub(super) fn ends<End>(self, place: End, transition: End) -> (End, End) {
        if self.kind == ArcKind::Produce {
            (transition, place)
        } else {
            (place, transition)
        }
    }
}

/// Each place once, in the order of first mention, and none with a weight of 0.
pub fn summed(arcs: impl IntoIterator<Item = (PlaceId, u32)>) -> Vec<(PlaceId, u32)> {
    let mut sums: IndexMap<PlaceId, u32, FxBuildHasher> = IndexMap::default();
    for (place, weight) in arcs {
        let sum = sums.entry(place).or_default();
        *sum = sum.saturating_add(weight);
    }
    sums.into_iter().filter(|&(_, weight)| weight > 0).collect()
}

impl PetriNet {
    /// Every arc, transition by transition.
    pub fn arcs(&self) -> impl Iterator<Item = Arc> + '_ {
        self.transitions
            .indices()
            .flat_map(|transition| self.arcs_of(transition))
    }

    pub fn arcs_of(&self, transition: TransitionId) -> impl Iterator<Item = Arc> + '_ {
        let own = &self.transitions[transition];
        let weighted = |kind| {
            move |&(place, weight): &(PlaceId, u32)| Arc {
                transition,
                place,
                kind,
                weight,
            }
        };
        let plain = |kind| {
            move |&place: &PlaceId| Arc {
                transition,
                place,
                kind,
                weight: 1,
            }
        };
        let consumed = own.consumes.iter().map(weighted(ArcKind::Consume));
        consumed
            .chain(own.produces.iter().map(weighted(ArcKind::Produce)))
            .chain(own.meets.iter().map(plain(ArcKind::Meet)))
            .chain(own.inhibitors.iter().map(plain(ArcKind::Inhibit)))
            .chain(own.resets.iter().map(plain(ArcKind::Reset)))
    }

    /// Those of the arcs whose place is not in the interface.
    pub(super) fn inner_arcs(
        &self,
        arcs: &[(PlaceId, u32)],
    ) -> impl Iterator<Item = (PlaceId, u32)> {
        arcs.iter()
            .copied()
            .filter(|&(place, _)| !self.places[place].kind.is_interface())
    }

    /// Why this arc breaks the rules of an open net, if it does.
    pub(super) fn arc_error(&self, place: PlaceId, kind: ArcKind, weight: u32) -> Option<String> {
        let name = &self.places[place].name;
        let message = match (self.places[place].kind, kind) {
            (PlaceKind::Input, ArcKind::Consume) | (PlaceKind::Output, ArcKind::Produce) => {
                if weight <= MAX_MESSAGES {
                    return None;
                }
                format!("One step may send or receive \"{name}\" at most {MAX_MESSAGES} times.")
            }
            (PlaceKind::Synchronous, ArcKind::Meet) => return None,
            (_, ArcKind::Meet) => format!("\"{name}\" is not declared as a synchronous label."),
            (PlaceKind::Input, _) => {
                format!("\"{name}\" is an input place, so a transition can only consume from it.")
            }
            (PlaceKind::Output, _) => {
                format!("\"{name}\" is an output place, so a transition can only produce to it.")
            }
            (PlaceKind::Synchronous, _) => {
                format!("\"{name}\" is a synchronous label, which holds no tokens.")
            }
            _ if weight > MAX_TOKENS => format!("An arc may move at most {MAX_TOKENS} tokens."),
            _ => return None,
        };
        Some(message)
    }

    /// The first inhibitor or reset arc.
    pub(super) fn first_special_arc(&self) -> Option<Arc> {
        self.arcs()
            .find(|arc| matches!(arc.kind, ArcKind::Inhibit | ArcKind::Reset))
    }

    /// For a `format` that has neither inhibitor nor reset arcs.
    pub(super) fn require_ordinary_arcs(&self, format: &str) -> Result<()> {
        let Some(arc) = self.first_special_arc() else {
            return Ok(());
        };
        let kind = if arc.kind == ArcKind::Reset {
            "reset"
        } else {
            "inhibitor"
        };
        let from = &self.places[arc.place].id;
        let to = &self.transitions[arc.transition].id;
        Err(Error::new(format!(
            "{format} cannot hold the {kind} arc from \"{from}\" to \"{to}\"."
        )))
    }
}
