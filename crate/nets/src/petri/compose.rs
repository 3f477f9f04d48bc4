//! Several open nets as one: an output is fused with the input of the same name, and so are
//! synchronous labels.

use super::{PetriNet, Place, PlaceKind, Transition, summed};
use faultline_base::names::DistinctNames;
use faultline_base::{Error, Result};
use faultline_check::net::{Guard, PlaceId};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

/// Transitions that share a synchronous label are paired each with each.
const MAX_TRANSITIONS: usize = 1_000_000;

/// The result is final where every part is, and no message waits between them. What is not fused
/// stays open.
pub fn compose(nets: &[&PetriNet]) -> Result<PetriNet> {
    let mut whole = PetriNet::default();
    let mut names = DistinctNames::default();
    let mut ids = DistinctNames::default();
    for (net, number) in nets.iter().zip(1..) {
        let name = if net.name.is_empty() {
            format!("Service {number}")
        } else {
            net.name.clone()
        };
        whole.parts.push(names.fresh(&name));
    }
    whole.name = whole.parts.join(" + ");
    let shared = shared_labels(nets, &whole.parts)?;
    let mut channels: FxHashMap<&str, PlaceId> = FxHashMap::default();
    let mut finals = Vec::new();
    let mut transitions: Vec<Joint> = Vec::new();
    for (part, net) in nets.iter().enumerate() {
        // Where each place is in the whole. A shared synchronous label is nowhere.
        let mut homes: IndexVec<PlaceId, Option<PlaceId>> = IndexVec::new();
        for place in &net.places {
            let mut add = |kind: PlaceKind, tokens: u32| {
                whole.places.push(Place {
                    id: ids.fresh(&place.id),
                    kind,
                    tokens,
                    part,
                    at: None,
                    ..place.clone()
                })
            };
            homes.push(match place.kind {
                kind if !kind.is_interface() || !shared.contains(&place.name[..]) => {
                    Some(add(kind, place.tokens))
                }
                PlaceKind::Synchronous => None,
                _ => {
                    let channel = *channels
                        .entry(&place.name)
                        .or_insert_with(|| add(PlaceKind::Channel, 0));
                    whole.places[channel].tokens += place.tokens;
                    Some(channel)
                }
            });
        }
        finals.push(net.finals.moved(&|place| homes[place]));
        let own = net
            .transitions
            .iter()
            .map(|transition| Joint::new(net, transition, part, &homes));
        transitions = joined(transitions, own.collect(), &nets[..part], net)?;
    }
    let finish = |Joint { transition, .. }| Transition {
        id: ids.fresh(&transition.id),
        ..transition
    };
    whole.transitions = transitions.into_iter().map(finish).collect();
    let waiting = whole
        .places
        .indices()
        .filter(|&place| whole.places[place].kind == PlaceKind::Channel);
    whole.finals = Guard::all(finals).and(Guard::empty(waiting));
    Ok(whole)
}

/// The names of the interface places that two nets have.
fn shared_labels<'a>(nets: &[&'a PetriNet], parts: &[String]) -> Result<FxHashSet<&'a str>> {
    let mut users = FxHashMap::default();
    let mut shared = FxHashSet::default();
    for (part, net) in nets.iter().enumerate() {
        for Place { name, kind, .. } in net.interface().map(|place| &net.places[place]) {
            let Some((other, other_kind)) = users.insert(name, (part, *kind)) else {
                continue;
            };
            if !shared.insert(name.as_str()) {
                return Err(Error::new(format!(
                    "More than two services use \"{name}\". A channel has two ends."
                )));
            }
            let both = format!("\"{}\" and \"{}\"", parts[other], parts[part]);
            let conflict = match (other_kind, kind) {
                (PlaceKind::Input, PlaceKind::Output)
                | (PlaceKind::Output, PlaceKind::Input)
                | (PlaceKind::Synchronous, PlaceKind::Synchronous) => continue,
                (PlaceKind::Input, PlaceKind::Input) => format!("Both {both} receive \"{name}\"."),
                (PlaceKind::Output, PlaceKind::Output) => format!("Both {both} send \"{name}\"."),
                _ => format!("\"{name}\" is synchronous in only one of {both}."),
            };
            return Err(Error::new(conflict));
        }
    }
    Ok(shared)
}

/// A transition of the composition, and the shared labels on which it still needs a partner.
#[derive(Clone)]
struct Joint<'a> {
    transition: Transition,
    needs: Vec<&'a str>,
}

impl<'a> Joint<'a> {
    fn new(
        net: &'a PetriNet,
        own: &Transition,
        part: usize,
        homes: &IndexVec<PlaceId, Option<PlaceId>>,
    ) -> Self {
        let weighted = |arcs: &[(PlaceId, u32)]| {
            arcs.iter()
                .filter_map(|&(place, weight)| Some((homes[place]?, weight)))
                .collect()
        };
        let plain = |places: &[PlaceId]| places.iter().filter_map(|&place| homes[place]).collect();
        let transition = Transition {
            consumes: weighted(&own.consumes),
            produces: weighted(&own.produces),
            meets: plain(&own.meets),
            inhibitors: plain(&own.inhibitors),
            resets: plain(&own.resets),
            part,
            at: None,
            ..own.clone()
        };
        let needs = own.meets.iter().filter(|&&label| homes[label].is_none());
        Self {
            transition,
            needs: needs
                .map(|&label| net.places[label].name.as_str())
                .collect(),
        }
    }

    /// Takes out the labels that these nets have.
    fn split_off(&mut self, labels: &FxHashSet<&str>) -> Vec<&'a str> {
        let mut met: Vec<&str> = self
            .needs
            .extract_if(.., |label| labels.contains(label))
            .collect();
        met.sort_unstable();
        met
    }

    /// It goes by the name of the first that is not silent.
    fn with(&self, other: &Self) -> Self {
        let (one, two) = (&self.transition, &other.transition);
        let named = if one.silent && !two.silent { two } else { one };
        let transition = Transition {
            consumes: summed([&one.consumes[..], &two.consumes].concat()),
            produces: summed([&one.produces[..], &two.produces].concat()),
            meets: [&one.meets[..], &two.meets].concat(),
            inhibitors: [&one.inhibitors[..], &two.inhibitors].concat(),
            resets: [&one.resets[..], &two.resets].concat(),
            ..named.clone()
        };
        Self {
            transition,
            needs: [&self.needs[..], &other.needs].concat(),
        }
    }
}

/// Two transitions fire together if they carry the same labels, of those that their sides share.
fn joined<'a>(
    old: Vec<Joint<'a>>,
    new: Vec<Joint<'a>>,
    before: &[&PetriNet],
    net: &PetriNet,
) -> Result<Vec<Joint<'a>>> {
    fn labels<'a>(nets: &[&'a PetriNet]) -> FxHashSet<&'a str> {
        let places = nets.iter().flat_map(|net| &net.places);
        places
            .filter(|place| place.kind == PlaceKind::Synchronous)
            .map(|place| place.name.as_str())
            .collect()
    }
    let (earlier, own) = (labels(before), labels(&[net]));
    let mut partners: FxHashMap<Vec<&str>, Vec<Joint>> = FxHashMap::default();
    for mut joint in new {
        partners
            .entry(joint.split_off(&earlier))
            .or_default()
            .push(joint);
    }
    let alone = partners.remove(&Vec::new()).unwrap_or_default();
    let mut all = Vec::new();
    for mut joint in old {
        let met = joint.split_off(&own);
        if met.is_empty() {
            all.push(joint);
        } else if let Some(partners) = partners.get(&met) {
            all.extend(partners.iter().map(|partner| joint.with(partner)));
        }
        if all.len() > MAX_TRANSITIONS {
            return Err(Error::new(format!(
                "The composition has more than {MAX_TRANSITIONS} transitions, which is the limit."
            )));
        }
    }
    all.extend(alone);
    Ok(all)
}
