//! Final markings, as conditions on the places.

use super::{PetriNet, PlaceKind};
use faultline_check::net::{Guard, PlaceId};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

/// Each final marking speaks of every place, so their product is limited.
pub(super) const MAX_FINAL_CELLS: usize = 30_000_000;

pub type Marking = Vec<(PlaceId, u32)>;

impl PetriNet {
    /// Holds in this marking alone.
    pub fn exactly(&self, marking: &[(PlaceId, u32)]) -> Guard {
        let marked = Guard::all(
            marking
                .iter()
                .map(|&(place, count)| Guard::is(place, count)),
        );
        marked.and(self.others_empty(marking, |_| true))
    }

    /// No token is on any place of these kinds that the marking does not list.
    pub(super) fn others_empty(
        &self,
        marking: &[(PlaceId, u32)],
        among: fn(PlaceKind) -> bool,
    ) -> Guard {
        let mut is_other: IndexVec<PlaceId, bool> = self
            .places
            .iter()
            .map(|place| place.kind != PlaceKind::Synchronous && among(place.kind))
            .collect();
        for &(place, _) in marking {
            is_other[place] = false;
        }
        Guard::empty(self.places.indices().filter(|&place| is_other[place]))
    }

    /// By place: whether it is internal and no transition consumes from it.
    pub fn sinks(&self) -> IndexVec<PlaceId, bool> {
        let mut sinks: IndexVec<PlaceId, bool> = self
            .places
            .iter()
            .map(|place| place.kind == PlaceKind::Internal)
            .collect();
        for transition in &self.transitions {
            for &(place, _) in &transition.consumes {
                sinks[place] = false;
            }
        }
        sinks
    }

    /// The end of a plain workflow net.
    pub fn only_sinks_marked(&self) -> Guard {
        let sinks = self.sinks();
        let can_hold = |place: PlaceId| self.places[place].kind != PlaceKind::Synchronous;
        Guard::empty(
            self.places
                .indices()
                .filter(|&place| !sinks[place] && can_hold(place)),
        )
    }

    /// By place: whether it is drawn as final. Those are the places that the final condition asks
    /// to be marked, or else the sinks that it allows to be.
    pub fn final_places(&self) -> IndexVec<PlaceId, bool> {
        let mut asked = index_vec![false; self.places.len()];
        note_required_tokens(&self.finals, Polarity::Positive, &mut asked);
        if asked.iter().any(|&asked| asked) || self.finals.is_false() {
            return asked;
        }
        let most = most_tokens(&self.finals);
        self.sinks()
            .into_iter_enumerated()
            .map(|(place, is_sink)| is_sink && most.get(&place) != Some(&0))
            .collect()
    }

    /// The final markings one by one, if the condition is such a list.
    pub fn final_markings(&self) -> Option<Vec<Marking>> {
        let ways = match &self.finals {
            Guard::Any(ways) => &ways[..],
            only => std::slice::from_ref(only),
        };
        let holders = self
            .places
            .iter()
            .filter(|place| place.kind != PlaceKind::Synchronous)
            .count();
        let marking = |way: &Guard| {
            let mut fixed = FxHashMap::default();
            if !collect_fixed_values(way, &mut fixed) || fixed.len() != holders {
                return None;
            }
            let mut marking: Marking = fixed.into_iter().filter(|&(_, count)| count > 0).collect();
            marking.sort_unstable();
            Some(marking)
        };
        ways.iter().map(marking).collect()
    }
}

/// Whether a part of a guard lies under an even or an odd number of negations.
#[derive(Clone, Copy, PartialEq)]
enum Polarity {
    Positive,
    Negative,
}

/// Notes each place of which some part of the guard asks that it be marked.
fn note_required_tokens(guard: &Guard, polarity: Polarity, asked: &mut IndexVec<PlaceId, bool>) {
    let is_positive = polarity == Polarity::Positive;
    match guard {
        Guard::Within(place, low, _) => asked[*place] |= (*low > 0) == is_positive,
        Guard::Empty(places) => {
            for &place in places.iter() {
                asked[place] |= !is_positive;
            }
        }
        Guard::Not(inner) if is_positive => note_required_tokens(inner, Polarity::Negative, asked),
        Guard::Not(inner) => note_required_tokens(inner, Polarity::Positive, asked),
        Guard::All(parts) | Guard::Any(parts) => {
            for part in parts.iter() {
                note_required_tokens(part, polarity, asked);
            }
        }
        Guard::Accepts(..) => {}
    }
}

/// Says whether the guard does nothing but fix the values of some places, each to one.
fn collect_fixed_values(guard: &Guard, fixed: &mut FxHashMap<PlaceId, u32>) -> bool {
    let mut fix = |place: PlaceId, count: u32| *fixed.entry(place).or_insert(count) == count;
    match guard {
        Guard::Within(place, low, high) if low == high => fix(*place, *low),
        Guard::Empty(places) => places.iter().all(|&place| fix(place, 0)),
        Guard::All(parts) => parts.iter().all(|part| collect_fixed_values(part, fixed)),
        _ => false,
    }
}

/// Upper bounds that hold wherever the guard does. A place that is not listed has none.
pub(super) fn most_tokens(guard: &Guard) -> FxHashMap<PlaceId, u32> {
    match guard {
        Guard::Within(place, _, high) => [(*place, *high)].into_iter().collect(),
        Guard::Empty(places) => places.iter().map(|&place| (place, 0)).collect(),
        Guard::All(parts) => {
            let mut tightest = FxHashMap::default();
            for (place, most) in parts.iter().flat_map(most_tokens) {
                let known = tightest.entry(place).or_insert(most);
                *known = most.min(*known);
            }
            tightest
        }
        Guard::Any(parts) => {
            let mut bounds = parts.iter().map(most_tokens);
            let mut loosest = bounds.next().unwrap_or_default();
            for other in bounds {
                loosest.retain(|place, _| other.contains_key(place));
                for (place, most) in &mut loosest {
                    *most = other[place].max(*most);
                }
            }
            loosest
        }
        Guard::Not(_) | Guard::Accepts(..) => FxHashMap::default(),
    }
}

/// For a condition that allows no token on the interface: what it asks of the other places.
pub(super) fn without_empty_interface(net: &PetriNet) -> Option<Guard> {
    let most = most_tokens(&net.finals);
    let has_channels = net.message_places().next().is_some();
    let are_empty = net
        .message_places()
        .all(|place| most.get(&place) == Some(&0));
    if !has_channels || !are_empty {
        return None;
    }
    let if_inner = |place: PlaceId| (!net.places[place].kind.is_interface()).then_some(place);
    Some(net.finals.moved(&if_inner))
}
