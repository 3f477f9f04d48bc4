//! Writes PNML in two dialects. The extended one has final markings as ProM reads them, and a net
//! with an interface is a module with ports, as Wendy's library reads it. The standard one keeps to
//! the 2009 grammar of place/transition nets, so it has the same additions inside `toolspecific`
//! elements.

use super::{DEFAULT_PORT, INVISIBLE, TOOL, TOOL_VERSION};
use crate::petri::owfn::condition::written;
use crate::petri::owfn::lexicon::legal;
use crate::petri::{Arc, ArcKind, PetriNet, PlaceKind, Point};
use faultline_base::Result;
use faultline_base::xml::{Ids, Markup};
use faultline_check::net::{PlaceId, TransitionId};
use index_vec::{IndexVec, index_vec};

const NAMESPACE: &str = "http://www.pnml.org/version-2009/grammar/pnml";
const NET_TYPE: &str = "http://www.pnml.org/version-2009/grammar/ptnet";
/// The attributes of the `toolspecific` elements that are ours, and of the one that hides a
/// transition.
const OURS: [(&str, &str); 2] = [("tool", TOOL), ("version", TOOL_VERSION)];
const SILENT: [(&str, &str); 3] = [
    ("tool", "ProM"),
    ("version", "6.4"),
    ("activity", INVISIBLE),
];

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Extended,
    Standard,
}

struct Writer<'a> {
    net: &'a PetriNet,
    dialect: Dialect,
    ids: Ids,
    places: IndexVec<PlaceId, String>,
    transitions: IndexVec<TransitionId, String>,
}

pub fn write_pnml(net: &PetriNet) -> String {
    write(net, Dialect::Extended)
}

pub fn write_standard_pnml(net: &PetriNet) -> Result<String> {
    net.require_ordinary_arcs("Standard PNML")?;
    Ok(write(net, Dialect::Standard))
}

fn write(net: &PetriNet, dialect: Dialect) -> String {
    let mut ids = Ids::default();
    let mut places = index_vec![String::new(); net.places.len()];
    // Other tools know a channel by its id alone, so channels have first pick.
    for place in net.interface().chain(net.inner_places()) {
        places[place] = ids.fresh(&legal(&net.places[place].id));
    }
    let transitions = net
        .transitions
        .iter()
        .map(|transition| ids.fresh(&transition.id))
        .collect();
    let mut writer = Writer {
        net,
        dialect,
        ids,
        places,
        transitions,
    };
    let mut out = Markup::default();
    out.element("pnml", &[("xmlns", NAMESPACE)], |out| {
        if writer.is_module() {
            writer.module(out);
        } else {
            writer.net(out);
        }
    });
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}",
        out.finish()
    )
}

impl Dialect {
    /// Writes what the standard has no element for.
    fn addition(self, out: &mut Markup, content: impl FnOnce(&mut Markup)) {
        match self {
            Self::Extended => content(out),
            Self::Standard => out.element("toolspecific", &OURS, content),
        }
    }
}

fn label(out: &mut Markup, tag: &str, text: &str) {
    if !text.is_empty() {
        out.element(tag, &[], |out| out.text("text", &[], text));
    }
}

fn graphics(out: &mut Markup, points: &[Point]) {
    if points.is_empty() {
        return;
    }
    out.element("graphics", &[], |out| {
        for (x, y) in points {
            out.empty("position", &[("x", &x.to_string()), ("y", &y.to_string())]);
        }
    });
}

impl Writer<'_> {
    fn is_module(&self) -> bool {
        self.dialect == Dialect::Extended && self.net.is_open()
    }

    fn module(&mut self, out: &mut Markup) {
        out.element("module", &[], |out| {
            self.ports(out);
            self.net(out);
            self.final_markings(out);
        });
    }

    fn ports(&mut self, out: &mut Markup) {
        out.element("ports", &[], |out| {
            for (name, places) in self.net.ports() {
                let id = self
                    .ids
                    .fresh(if name.is_empty() { DEFAULT_PORT } else { name });
                out.element("port", &[("id", &id)], |out| {
                    label(out, "name", name);
                    for place in places {
                        self.place(out, place);
                    }
                });
            }
        });
    }

    fn net(&mut self, out: &mut Markup) {
        let id = self.ids.fresh("net");
        out.element("net", &[("id", &id), ("type", NET_TYPE)], |out| {
            label(out, "name", &self.net.name);
            self.page(out);
            self.final_condition(out);
            if self.is_module() {
                return;
            }
            self.dialect.addition(out, |out| {
                if self.net.is_open() {
                    self.ports(out);
                }
                self.final_markings(out);
            });
        });
    }

    fn page(&mut self, out: &mut Markup) {
        let net = self.net;
        out.element("page", &[("id", &self.ids.fresh("page"))], |out| {
            for place in net.inner_places() {
                self.place(out, place);
            }
            for transition in net.transitions.indices() {
                self.transition(out, transition);
            }
            for arc in net.arcs() {
                if !net.places[arc.place].kind.is_interface() {
                    self.arc(out, arc);
                }
            }
        });
    }

    /// A list of markings says most conditions. An empty list, or an empty marking alone, is read
    /// as "the sinks".
    fn final_condition(&self, out: &mut Markup) {
        let markings = self.net.final_markings().unwrap_or_default();
        if markings.iter().all(Vec::is_empty) && self.net.finals != self.net.only_sinks_marked() {
            let condition = written(&self.net.finals, &self.places);
            out.element("toolspecific", &OURS, |out| {
                out.text("finalCondition", &[], &condition)
            });
        }
    }

    fn place(&self, out: &mut Markup, id: PlaceId) {
        let place = &self.net.places[id];
        let tag = match place.kind {
            PlaceKind::Input => "input",
            PlaceKind::Output => "output",
            PlaceKind::Synchronous => "synchronous",
            PlaceKind::Internal | PlaceKind::Channel => "place",
        };
        out.element(tag, &[("id", &self.places[id])], |out| {
            label(out, "name", &place.name);
            graphics(out, place.at.as_slice());
            if place.tokens > 0 {
                label(out, "initialMarking", &place.tokens.to_string());
            }
        });
    }

    fn transition(&self, out: &mut Markup, id: TransitionId) {
        let transition = &self.net.transitions[id];
        out.element("transition", &[("id", &self.transitions[id])], |out| {
            label(out, "name", &transition.name);
            graphics(out, transition.at.as_slice());
            let is_outer = |arc: &Arc| self.net.places[arc.place].kind.is_interface();
            if !transition.silent && !self.net.arcs_of(id).any(|arc| is_outer(&arc)) {
                return;
            }
            self.dialect.addition(out, |out| {
                if transition.silent {
                    out.empty("toolspecific", &SILENT);
                }
                for arc in self.net.arcs_of(id).filter(is_outer) {
                    let tag = match arc.kind {
                        ArcKind::Consume => "receive",
                        ArcKind::Produce => "send",
                        _ => "synchronize",
                    };
                    for _ in 0..arc.weight {
                        out.empty(tag, &[("idref", &self.places[arc.place])]);
                    }
                }
            });
        });
    }

    fn arc(&mut self, out: &mut Markup, arc: Arc) {
        let drawn = self
            .net
            .arc_graphics
            .get(&(arc.transition, arc.place, arc.kind));
        let id = match drawn {
            Some(drawn) if !drawn.id.is_empty() => self.ids.fresh(&drawn.id),
            _ => self.ids.fresh("arc"),
        };
        let (source, target) = arc.ends(&self.places[arc.place], &self.transitions[arc.transition]);
        let attributes = [("id", id.as_str()), ("source", source), ("target", target)];
        out.element("arc", &attributes, |out| {
            if let Some(drawn) = drawn {
                graphics(out, &drawn.bends);
            }
            match arc.kind {
                ArcKind::Inhibit => label(out, "arctype", "inhibitor"),
                ArcKind::Reset => label(out, "arctype", "reset"),
                _ if arc.weight > 1 => label(out, "inscription", &arc.weight.to_string()),
                _ => {}
            }
        });
    }

    fn final_markings(&self, out: &mut Markup) {
        let Some(markings) = self.net.final_markings().filter(|all| !all.is_empty()) else {
            return;
        };
        out.element("finalmarkings", &[], |out| {
            for marking in markings {
                out.element("marking", &[], |out| {
                    for (place, count) in marking {
                        out.element("place", &[("idref", &self.places[place])], |out| {
                            out.text("text", &[], &count.to_string())
                        });
                    }
                });
            }
        });
    }
}
