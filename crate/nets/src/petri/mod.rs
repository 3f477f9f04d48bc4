//! Petri nets as files hold them: open workflow nets in `.owfn`, and PNML.

mod compile;
mod compose;
mod draw;
mod elements;
mod finals;
mod flatten;
mod notation;
mod owfn;
mod pnml;
mod process;
mod reach;

pub use compile::compile;
pub use compose::compose;
pub use draw::{draw, placed};
pub use finals::Marking;
pub(crate) use flatten::{InterfaceArcs, OpenModel, flatten};
pub(crate) use notation::NOTATION;
pub use owfn::{begins_like_owfn, lexicon::legal, write_owfn};
pub use pnml::{write_pnml, write_standard_pnml};
pub use process::as_process;
pub use reach::{SearchEffort, can_reach, never, whole_space};

use faultline_base::Result;
use faultline_check::net::{Guard, PlaceId, TransitionId};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

/// The most tokens that a file may put on one place, or move along one arc.
const MAX_TOKENS: u32 = 10_000;
/// A step lists each message that it sends or receives.
const MAX_MESSAGES: u32 = 255;

/// The middle of a node, or a bend of an arc.
pub type Point = (f64, f64);

#[derive(Clone, Debug, Default)]
pub struct PetriNet {
    pub name: String,
    pub places: IndexVec<PlaceId, Place>,
    pub transitions: IndexVec<TransitionId, Transition>,
    /// Holds in the final markings. It may read the interface places too.
    pub finals: Guard,
    /// The names of the services in a composition, and else empty.
    pub parts: Vec<String>,
    /// What the file says of an arc besides its ends and weight.
    pub arc_graphics: FxHashMap<(TransitionId, PlaceId, ArcKind), ArcGraphics>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Place {
    pub id: String,
    pub name: String,
    pub kind: PlaceKind,
    pub tokens: u32,
    /// The group of interface places that it belongs to, if any.
    pub port: String,
    /// An index into [`PetriNet::parts`].
    pub part: usize,
    pub at: Option<Point>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlaceKind {
    #[default]
    Internal,
    Input,
    Output,
    /// A label on which a transition fires together with one of the partner's. It never holds a
    /// token.
    Synchronous,
    /// An output and an input that a composition has fused.
    Channel,
}

#[derive(Clone, Debug, Default)]
pub struct Transition {
    pub id: String,
    pub name: String,
    /// Distinct places, as in `produces`.
    pub consumes: Vec<(PlaceId, u32)>,
    pub produces: Vec<(PlaceId, u32)>,
    pub meets: Vec<PlaceId>,
    /// Places that must be empty.
    pub inhibitors: Vec<PlaceId>,
    /// Places that are emptied, before `produces`.
    pub resets: Vec<PlaceId>,
    /// It only routes tokens, so a rule does not see it unless it names it.
    pub silent: bool,
    pub part: usize,
    pub at: Option<Point>,
}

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

pub fn read(text: &str) -> Result<PetriNet> {
    if text.trim_start().starts_with('<') {
        pnml::read(text)
    } else {
        owfn::read(text)
    }
}

impl PlaceKind {
    pub fn is_interface(self) -> bool {
        matches!(self, Self::Input | Self::Output | Self::Synchronous)
    }
}

impl PetriNet {
    pub fn add_place(&mut self, name: &str, kind: PlaceKind, tokens: u32) -> PlaceId {
        self.places.push(Place {
            id: name.to_owned(),
            name: name.to_owned(),
            kind,
            tokens,
            ..Place::default()
        })
    }

    pub fn add_transition(
        &mut self,
        name: &str,
        consumes: Vec<(PlaceId, u32)>,
        produces: Vec<(PlaceId, u32)>,
    ) -> TransitionId {
        let (id, name, consumes, produces) = (
            name.to_owned(),
            name.to_owned(),
            summed(consumes),
            summed(produces),
        );
        self.transitions.push(Transition {
            id,
            name,
            consumes,
            produces,
            ..Transition::default()
        })
    }

    pub fn interface(&self) -> impl Iterator<Item = PlaceId> + '_ {
        self.places
            .indices()
            .filter(|&place| self.places[place].kind.is_interface())
    }

    /// The input and output places.
    pub(crate) fn message_places(&self) -> impl Iterator<Item = PlaceId> + '_ {
        self.interface()
            .filter(|&place| self.places[place].kind != PlaceKind::Synchronous)
    }

    /// Those of the arcs whose place is not in the interface.
    fn inner_arcs(&self, arcs: &[(PlaceId, u32)]) -> impl Iterator<Item = (PlaceId, u32)> {
        arcs.iter()
            .copied()
            .filter(|&(place, _)| !self.places[place].kind.is_interface())
    }

    /// Every arc, transition by transition.
    pub fn arcs(&self) -> impl Iterator<Item = Arc> + '_ {
        self.transitions
            .indices()
            .flat_map(|transition| self.arcs_of(transition))
    }

    pub fn arcs_of(&self, transition: TransitionId) -> impl Iterator<Item = Arc> + '_ {
        let Transition {
            consumes,
            produces,
            meets,
            inhibitors,
            resets,
            ..
        } = &self.transitions[transition];
        let weighted = [(consumes, ArcKind::Consume), (produces, ArcKind::Produce)].into_iter();
        let plain = [
            (meets, ArcKind::Meet),
            (inhibitors, ArcKind::Inhibit),
            (resets, ArcKind::Reset),
        ]
        .into_iter();
        let weighted = weighted.flat_map(|(list, kind)| {
            list.iter()
                .map(move |&(place, weight)| (place, kind, weight))
        });
        let plain = plain.flat_map(|(list, kind)| list.iter().map(move |&place| (place, kind, 1)));
        weighted.chain(plain).map(move |(place, kind, weight)| Arc {
            transition,
            place,
            kind,
            weight,
        })
    }

    /// Why this arc breaks the rules of an open net, if it does.
    fn misfit(&self, place: PlaceId, kind: ArcKind, weight: u32) -> Option<String> {
        let Place {
            name, kind: role, ..
        } = &self.places[place];
        Some(match (role, kind) {
            (PlaceKind::Input, ArcKind::Consume) | (PlaceKind::Output, ArcKind::Produce)
                if weight > MAX_MESSAGES =>
            {
                format!("One step may send or receive \"{name}\" at most {MAX_MESSAGES} times.")
            }
            (PlaceKind::Input, ArcKind::Consume) | (PlaceKind::Output, ArcKind::Produce) => {
                return None;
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
        })
    }
}

/// Each place once, in the order of first mention, and none with a weight of 0.
pub fn summed(arcs: impl IntoIterator<Item = (PlaceId, u32)>) -> Vec<(PlaceId, u32)> {
    let mut sums: indexmap::IndexMap<PlaceId, u32, rustc_hash::FxBuildHasher> =
        indexmap::IndexMap::default();
    for (place, weight) in arcs {
        let sum = sums.entry(place).or_default();
        *sum = sum.saturating_add(weight);
    }
    sums.into_iter().filter(|&(_, weight)| weight > 0).collect()
}

impl PetriNet {
    /// For a `format` that has neither inhibitor nor reset arcs.
    fn require_ordinary_arcs(&self, format: &str) -> Result<()> {
        let Some(arc) = self
            .arcs()
            .find(|arc| matches!(arc.kind, ArcKind::Inhibit | ArcKind::Reset))
        else {
            return Ok(());
        };
        let kind = if arc.kind == ArcKind::Reset {
            "reset"
        } else {
            "inhibitor"
        };
        let (from, to) = (
            &self.places[arc.place].id,
            &self.transitions[arc.transition].id,
        );
        Err(faultline_base::Error::new(format!(
            "{format} cannot hold the {kind} arc from \"{from}\" to \"{to}\"."
        )))
    }
}
