//! Writes the part of the format on which Fiona and Wendy agree.

use super::condition::written;
use super::lexicon::OwfnNames;
use crate::petri::{PetriNet, PlaceKind};
use faultline_base::Result;
use faultline_check::net::PlaceId;
use index_vec::{IndexVec, index_vec};
use indexmap::IndexMap;

pub fn write_owfn(net: &PetriNet) -> Result<String> {
    net.require_ordinary_arcs("An .owfn file")?;
    let (mut distinct, mut names) = (
        OwfnNames::default(),
        index_vec![String::new(); net.places.len()],
    );
    let mut name = |name: &str, id: &str| distinct.fresh(if name.is_empty() { id } else { name });
    // Partners find each other by the names of their channels, so those have first pick.
    for place in net.interface().chain(
        net.places
            .indices()
            .filter(|&it| !net.places[it].kind.is_interface()),
    ) {
        names[place] = name(&net.places[place].name, &net.places[place].id);
    }
    let marking = |arcs: &[(PlaceId, u32)]| {
        let entry = |&(place, count): &(PlaceId, u32)| match count {
            1 => names[place].clone(),
            _ => format!("{}:{count}", names[place]),
        };
        arcs.iter().map(entry).collect::<Vec<String>>().join(", ")
    };
    let initial: Vec<_> = net
        .places
        .iter_enumerated()
        .map(|(id, it)| (id, it.tokens))
        .filter(|it| it.1 > 0)
        .collect();
    let mut text = format!(
        "{}\nINITIALMARKING {};\n",
        header(net, &names),
        marking(&initial)
    );
    text += &match (net.final_markings(), names.first()) {
        (Some(all), _) if all.is_empty() => "FINALCONDITION;\n".to_owned(),
        (Some(all), _) => format!(
            "FINALMARKING {};\n",
            Vec::from_iter(all.iter().map(|it| marking(it))).join(";\n  ")
        ),
        (None, first) => {
            // Wendy lets no condition read an interface place, and asks for empty channels anyway.
            let inner = crate::petri::finals::without_empty_interface(net);
            let condition = match (inner.as_ref().unwrap_or(&net.finals), first) {
                (guard, Some(first)) if guard.is_true() => format!("({first} >= 0)"),
                (guard, _) => written(guard, &names),
            };
            let suffix = if inner.is_some() {
                " AND ALL_OTHER_EXTERNAL_PLACES_EMPTY"
            } else {
                ""
            };
            format!("FINALCONDITION {condition}{suffix};\n")
        }
    };
    for transition in &net.transitions {
        let (consumes, produces) = (marking(&transition.consumes), marking(&transition.produces));
        let own = name(&transition.name, &transition.id);
        text += &format!("\nTRANSITION {own}\n  CONSUME {consumes};\n  PRODUCE {produces};\n");
        if !transition.meets.is_empty() {
            let labels: Vec<_> = transition.meets.iter().map(|&label| (label, 1)).collect();
            text += &format!("  SYNCHRONIZE {};\n", marking(&labels));
        }
    }
    Ok(text)
}

fn header(net: &PetriNet, names: &IndexVec<PlaceId, String>) -> String {
    let list = |places: &[PlaceId], wanted: fn(PlaceKind) -> bool| {
        let chosen = places
            .iter()
            .filter(|&&place| wanted(net.places[place].kind));
        chosen
            .map(|&place| names[place].as_str())
            .collect::<Vec<&str>>()
            .join(", ")
    };
    let interface = |places: &[PlaceId]| {
        let sections = [
            ("INPUT", list(places, |kind| kind == PlaceKind::Input)),
            ("OUTPUT", list(places, |kind| kind == PlaceKind::Output)),
            (
                "SYNCHRONOUS",
                list(places, |kind| kind == PlaceKind::Synchronous),
            ),
        ];
        let filled = sections.into_iter().filter(|(_, names)| !names.is_empty());
        filled
            .map(|(keyword, names)| format!("  {keyword} {names};\n"))
            .collect::<String>()
    };
    let all: Vec<PlaceId> = net.places.indices().collect();
    let internal = list(&all, |kind| !kind.is_interface());
    let mut ports: IndexMap<&str, Vec<PlaceId>, rustc_hash::FxBuildHasher> = IndexMap::default();
    net.interface().for_each(|place| {
        ports
            .entry(&net.places[place].port)
            .or_default()
            .push(place)
    });
    if ports.keys().any(|port| !port.is_empty()) {
        let mut distinct = OwfnNames::default();
        let mut name = |port: &str| distinct.fresh(if port.is_empty() { "main" } else { port });
        let ports: String = ports
            .iter()
            .map(|(port, own)| format!("PORT {}\n{}", name(port), interface(own)))
            .collect();
        format!("INTERFACE\n{ports}\nPLACE {internal};\n")
    } else if net
        .places
        .iter()
        .any(|place| place.kind == PlaceKind::Synchronous)
    {
        format!("INTERFACE\n{}\nPLACE {internal};\n", interface(&all))
    } else {
        format!("PLACE\n  INTERNAL {internal};\n{}", interface(&all))
    }
}
