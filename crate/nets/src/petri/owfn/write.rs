//! Writes the part of the format on which Fiona and Wendy agree.

use super::condition::written;
use super::lexicon::OwfnNames;
use crate::petri::finals::without_empty_interface;
use crate::petri::{PetriNet, PlaceKind, Transition};
use faultline_base::Result;
use faultline_check::net::{Guard, PlaceId};
use index_vec::{IndexVec, index_vec};

struct Writer<'a> {
    net: &'a PetriNet,
    names: IndexVec<PlaceId, String>,
}

pub fn write_owfn(net: &PetriNet) -> Result<String> {
    net.require_ordinary_arcs("An .owfn file")?;
    let mut distinct = OwfnNames::default();
    let mut fresh = |name: &str, id: &str| distinct.fresh(if name.is_empty() { id } else { name });
    let mut names = index_vec![String::new(); net.places.len()];
    // Partners find each other by the names of their channels, so those have first pick.
    for place in net.interface().chain(net.inner_places()) {
        names[place] = fresh(&net.places[place].name, &net.places[place].id);
    }
    let writer = Writer { net, names };
    let initial = writer.marking(&net.initial_marking());
    let mut text = format!("{}\nINITIALMARKING {initial};\n", writer.header());
    text += &writer.finals();
    for transition in &net.transitions {
        text += &writer.transition(transition, &fresh(&transition.name, &transition.id));
    }
    Ok(text)
}

impl Writer<'_> {
    fn list(&self, places: impl Iterator<Item = PlaceId>) -> String {
        let names: Vec<&str> = places.map(|place| self.names[place].as_str()).collect();
        names.join(", ")
    }

    fn marking(&self, marking: &[(PlaceId, u32)]) -> String {
        let entry = |&(place, count): &(PlaceId, u32)| match count {
            1 => self.names[place].clone(),
            _ => format!("{}:{count}", self.names[place]),
        };
        marking
            .iter()
            .map(entry)
            .collect::<Vec<String>>()
            .join(", ")
    }

    /// Only ports and synchronous labels need the style that begins with `INTERFACE`.
    fn header(&self) -> String {
        let net = self.net;
        let internal = self.list(net.inner_places());
        let ports = net.ports();
        if ports.keys().any(|port| !port.is_empty()) {
            let mut distinct = OwfnNames::default();
            let mut sections = String::new();
            for (port, places) in ports {
                let name = distinct.fresh(if port.is_empty() { "main" } else { port });
                sections += &format!("PORT {name}\n{}", self.interface(&places));
            }
            return format!("INTERFACE\n{sections}\nPLACE {internal};\n");
        }
        let interface = self.interface(&Vec::from_iter(net.interface()));
        if net
            .places
            .iter()
            .any(|place| place.kind == PlaceKind::Synchronous)
        {
            format!("INTERFACE\n{interface}\nPLACE {internal};\n")
        } else {
            format!("PLACE\n  INTERNAL {internal};\n{interface}")
        }
    }

    fn interface(&self, places: &[PlaceId]) -> String {
        let mut text = String::new();
        for (keyword, kind) in [
            ("INPUT", PlaceKind::Input),
            ("OUTPUT", PlaceKind::Output),
            ("SYNCHRONOUS", PlaceKind::Synchronous),
        ] {
            let is_of_kind = |&place: &PlaceId| self.net.places[place].kind == kind;
            let names = self.list(places.iter().copied().filter(is_of_kind));
            if !names.is_empty() {
                text += &format!("  {keyword} {names};\n");
            }
        }
        text
    }

    fn finals(&self) -> String {
        let Some(markings) = self.net.final_markings() else {
            return format!("FINALCONDITION {};\n", self.final_condition());
        };
        if markings.is_empty() {
            return "FINALCONDITION;\n".to_owned();
        }
        let markings: Vec<String> = markings
            .iter()
            .map(|marking| self.marking(marking))
            .collect();
        format!("FINALMARKING {};\n", markings.join(";\n  "))
    }

    fn final_condition(&self) -> String {
        let condition = |guard: &Guard| match self.names.first() {
            Some(first) if guard.is_true() => format!("({first} >= 0)"),
            _ => written(guard, &self.names),
        };
        // Wendy lets no condition read an interface place, and asks for empty channels anyway.
        match without_empty_interface(self.net) {
            Some(inner) => format!("{} AND ALL_OTHER_EXTERNAL_PLACES_EMPTY", condition(&inner)),
            None => condition(&self.net.finals),
        }
    }

    fn transition(&self, transition: &Transition, name: &str) -> String {
        let consumes = self.marking(&transition.consumes);
        let produces = self.marking(&transition.produces);
        let mut text =
            format!("\nTRANSITION {name}\n  CONSUME {consumes};\n  PRODUCE {produces};\n");
        if !transition.meets.is_empty() {
            text += &format!(
                "  SYNCHRONIZE {};\n",
                self.list(transition.meets.iter().copied())
            );
        }
        text
    }
}
