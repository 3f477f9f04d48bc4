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
        marking
            .iter()
            .for_each(|&(place, _)| is_other[place] = false);
        Guard::empty(self.places.indices().filter(|&place| is_other[place]))
    }

    /// By place: whether it is internal and no transition consumes from it.
    pub fn sinks(&self) -> IndexVec<PlaceId, bool> {
        let mut sinks: IndexVec<PlaceId, bool> = self
            .places
            .iter()
            .map(|it| it.kind == PlaceKind::Internal)
            .collect();
        self.transitions
            .iter()
            .flat_map(|it| &it.consumes)
            .for_each(|&(place, _)| sinks[place] = false);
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
        ask(&self.finals, true, &mut asked);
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
            fix(way, &mut fixed).filter(|()| fixed.len() == holders)?;
            let mut marking: Marking = fixed.into_iter().filter(|&(_, count)| count > 0).collect();
            marking.sort_unstable();
            Some(marking)
        };
        ways.iter().map(marking).collect()
    }
}

fn ask(guard: &Guard, wanted: bool, asked: &mut IndexVec<PlaceId, bool>) {
    match guard {
        Guard::Within(place, low, _) => asked[*place] |= (*low > 0) == wanted,
        Guard::Empty(places) => places.iter().for_each(|&place| asked[place] |= !wanted),
        Guard::Not(inner) => ask(inner, !wanted, asked),
        Guard::All(parts) | Guard::Any(parts) => {
            parts.iter().for_each(|part| ask(part, wanted, asked))
        }
        Guard::Accepts(..) => {}
    }
}

/// Collects the values of a guard that does nothing but fix some.
fn fix(guard: &Guard, fixed: &mut FxHashMap<PlaceId, u32>) -> Option<()> {
    let mut set =
        |place: PlaceId, count: u32| (*fixed.entry(place).or_insert(count) == count).then_some(());
    match guard {
        Guard::Within(place, low, high) if low == high => set(*place, *low),
        Guard::Empty(places) => places.iter().try_for_each(|&place| set(place, 0)),
        Guard::All(parts) => parts.iter().try_for_each(|part| fix(part, fixed)),
        _ => None,
    }
}

/// Upper bounds that hold wherever the guard does. A place that is not listed has none.
pub(super) fn most_tokens(guard: &Guard) -> FxHashMap<PlaceId, u32> {
    match guard {
        Guard::Within(place, _, high) => [(*place, *high)].into_iter().collect(),
        Guard::Empty(places) => places.iter().map(|&place| (place, 0)).collect(),
        Guard::All(parts) => parts.iter().flat_map(most_tokens).fold(
            FxHashMap::default(),
            |mut all, (place, most)| {
                all.entry(place)
                    .and_modify(|known: &mut u32| *known = most.min(*known))
                    .or_insert(most);
                all
            },
        ),
        Guard::Any(parts) => (parts.iter().map(most_tokens))
            .reduce(|mut all, other| {
                all.retain(|place, most| {
                    other
                        .get(place)
                        .map(|&other| *most = other.max(*most))
                        .is_some()
                });
                all
            })
            .unwrap_or_default(),
        Guard::Not(_) | Guard::Accepts(..) => FxHashMap::default(),
    }
}

/// For a condition that allows no token on the interface: what it asks of the other places.
pub(super) fn without_empty_interface(net: &PetriNet) -> Option<Guard> {
    let most = most_tokens(&net.finals);
    let mut channels = net
        .interface()
        .filter(|&place| net.places[place].kind != PlaceKind::Synchronous)
        .peekable();
    let is_empty = channels.peek().is_some() && channels.all(|place| most.get(&place) == Some(&0));
    is_empty.then(|| {
        net.finals
            .moved(&|place| (!net.places[place].kind.is_interface()).then_some(place))
    })
}
