//! Writes PNML in two dialects. The extended one has final markings as ProM reads them, and a net
//! with an interface is a module with ports, as Wendy's library reads it. The standard one keeps to
//! the 2009 grammar of place/transition nets, so it has the same additions inside `toolspecific`
//! elements.

use super::{INVISIBLE, TOOL, TOOL_VERSION};
use crate::petri::owfn::condition::written;
use crate::petri::owfn::lexicon::legal;
use crate::petri::{Arc, ArcKind, PetriNet, PlaceKind, Point};
use faultline_base::Result;
use faultline_base::xml::{Ids, Markup};
use faultline_check::net::{PlaceId, TransitionId};
use index_vec::{IndexVec, index_vec};
use indexmap::IndexMap;

const NAMESPACE: &str = "http://www.pnml.org/version-2009/grammar/pnml";
const NET_TYPE: &str = "http://www.pnml.org/version-2009/grammar/ptnet";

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
    let (mut ids, mut places) = (Ids::default(), index_vec![String::new(); net.places.len()]);
    // Other tools know a channel by its id alone, so channels have first pick.
    for place in net.interface().chain(
        net.places
            .indices()
            .filter(|&it| !net.places[it].kind.is_interface()),
    ) {
        places[place] = ids.fresh(&legal(&net.places[place].id));
    }
    let transitions = net
        .transitions
        .iter()
        .map(|transition| ids.fresh(&transition.id))
        .collect();
    let (mut writer, mut out) = (
        Writer {
            net,
            dialect,
            ids,
            places,
            transitions,
        },
        Markup::default(),
    );
    let is_module = dialect == Dialect::Extended && net.interface().next().is_some();
    out.element("pnml", &[("xmlns", NAMESPACE)], |out| {
        if !is_module {
            return writer.net(out, true);
        }
        out.element("module", &[], |out| {
            writer.ports(out);
            writer.net(out, false);
            writer.final_markings(out);
        });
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
            Self::Standard => out.element(
                "toolspecific",
                &[("tool", TOOL), ("version", TOOL_VERSION)],
                content,
            ),
        }
    }
}

fn label(out: &mut Markup, tag: &str, text: &str) {
    if !text.is_empty() {
        out.element(tag, &[], |out| out.text("text", &[], text));
    }
}

fn graphics(out: &mut Markup, points: &[Point]) {
    if !points.is_empty() {
        let position = |out: &mut Markup, &(x, y): &Point| {
            out.empty("position", &[("x", &x.to_string()), ("y", &y.to_string())])
        };
        out.element("graphics", &[], |out| {
            points.iter().for_each(|point| position(out, point))
        });
    }
}

impl Writer<'_> {
    fn ports(&mut self, out: &mut Markup) {
        let mut ports: IndexMap<&str, Vec<PlaceId>, rustc_hash::FxBuildHasher> =
            IndexMap::default();
        self.net.interface().for_each(|place| {
            ports
                .entry(&self.net.places[place].port)
                .or_default()
                .push(place)
        });
        out.element("ports", &[], |out| {
            for (name, places) in ports {
                out.element(
                    "port",
                    &[(
                        "id",
                        &self.ids.fresh(if name.is_empty() { "main" } else { name }),
                    )],
                    |out| {
                        label(out, "name", name);
                        places.into_iter().for_each(|place| self.place(out, place));
                    },
                );
            }
        });
    }

    fn net(&mut self, out: &mut Markup, is_whole: bool) {
        let net = self.net;
        out.element(
            "net",
            &[("id", &self.ids.fresh("net")), ("type", NET_TYPE)],
            |out| {
                label(out, "name", &net.name);
                out.element("page", &[("id", &self.ids.fresh("page"))], |out| {
                    let is_inner = |place: PlaceId| !net.places[place].kind.is_interface();
                    net.places
                        .indices()
                        .filter(|&place| is_inner(place))
                        .for_each(|place| self.place(out, place));
                    net.transitions
                        .indices()
                        .for_each(|transition| self.transition(out, transition));
                    net.arcs()
                        .filter(|arc| is_inner(arc.place))
                        .for_each(|arc| self.arc(out, arc));
                });
                // A list of markings says most conditions. An empty list, or an empty marking
                // alone, is read as "the sinks".
                let is_listed = net
                    .final_markings()
                    .is_some_and(|all| all.iter().any(|marking| !marking.is_empty()));
                if !is_listed && net.finals != net.only_sinks_marked() {
                    out.element(
                        "toolspecific",
                        &[("tool", TOOL), ("version", TOOL_VERSION)],
                        |out| {
                            out.text("finalCondition", &[], &written(&net.finals, &self.places));
                        },
                    );
                }
                if is_whole {
                    self.dialect.addition(out, |out| {
                        if net.interface().next().is_some() {
                            self.ports(out);
                        }
                        self.final_markings(out);
                    });
                }
            },
        );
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
                    out.empty(
                        "toolspecific",
                        &[
                            ("tool", "ProM"),
                            ("version", "6.4"),
                            ("activity", INVISIBLE),
                        ],
                    );
                }
                for arc in self.net.arcs_of(id).filter(is_outer) {
                    let tag = match arc.kind {
                        ArcKind::Consume => "receive",
                        ArcKind::Produce => "send",
                        _ => "synchronize",
                    };
                    (0..arc.weight)
                        .for_each(|_| out.empty(tag, &[("idref", &self.places[arc.place])]));
                }
            });
        });
    }

    fn arc(
        &mut self,
        out: &mut Markup,
        Arc {
            transition,
            place,
            kind,
            weight,
        }: Arc,
    ) {
        let look = self.net.arc_graphics.get(&(transition, place, kind));
        let id = self.ids.fresh(
            look.map(|look| look.id.as_str())
                .filter(|id| !id.is_empty())
                .unwrap_or("arc"),
        );
        let (place, transition) = (&self.places[place], &self.transitions[transition]);
        let (source, target) = if kind == ArcKind::Produce {
            (transition, place)
        } else {
            (place, transition)
        };
        out.element(
            "arc",
            &[("id", &id), ("source", source), ("target", target)],
            |out| {
                graphics(out, look.map_or(&[], |look| &look.bends));
                match kind {
                    ArcKind::Inhibit => label(out, "arctype", "inhibitor"),
                    ArcKind::Reset => label(out, "arctype", "reset"),
                    _ if weight > 1 => label(out, "inscription", &weight.to_string()),
                    _ => {}
                }
            },
        );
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
