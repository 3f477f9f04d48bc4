//! Petri nets as files hold them: open workflow nets in `.owfn`, and PNML.

mod arcs;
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

pub use arcs::{Arc, ArcGraphics, ArcKind, summed};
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
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The most tokens that a file may put on one place, or move along one arc.
const MAX_TOKENS: u32 = 10_000;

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
        self.transitions.push(Transition {
            id: name.to_owned(),
            name: name.to_owned(),
            consumes: summed(consumes),
            produces: summed(produces),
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

    fn inner_places(&self) -> impl Iterator<Item = PlaceId> + '_ {
        self.places
            .indices()
            .filter(|&place| !self.places[place].kind.is_interface())
    }

    fn is_open(&self) -> bool {
        self.interface().next().is_some()
    }

    /// The interface places by the name of their port, which is empty for those in none.
    fn ports(&self) -> IndexMap<&str, Vec<PlaceId>, FxBuildHasher> {
        let mut ports: IndexMap<&str, Vec<PlaceId>, FxBuildHasher> = IndexMap::default();
        for place in self.interface() {
            ports
                .entry(&self.places[place].port)
                .or_default()
                .push(place);
        }
        ports
    }

    fn initial_marking(&self) -> Marking {
        let marked = self
            .places
            .iter_enumerated()
            .filter(|(_, place)| place.tokens > 0);
        marked.map(|(id, place)| (id, place.tokens)).collect()
    }
}
