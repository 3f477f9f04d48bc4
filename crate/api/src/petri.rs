//! Petri nets as input, and every model as a Petri net.

use super::service::Brief;
use super::session::naming;
use super::{Format, Kind, Opened, Options, Session, Source};
use faultline_base::text::decode;
use faultline_base::{Error, Result};
use faultline_bpmn::write::{Paint, paint, write_model};
use faultline_check::engine::Budget;
use faultline_check::net::{ElementId, ElementKind};
use faultline_check::property::{Atom, Property};
use faultline_debug::unfold::Unfolded;
use faultline_nets::petri;
use faultline_nets::petri::PetriNet;
use faultline_nets::service;
use faultline_nets::service::Service;
use rustc_hash::FxHashMap;

pub(super) fn open(names: &[String], texts: &[String], _options: &Options) -> Result<Opened> {
    let petri = read(names, texts)?;
    Ok(Opened {
        net: petri::compile(&petri),
        assumptions: petri.assumptions,
        ..Opened::default()
    })
}

/// Several nets that are opened together are composed.
fn read(names: &[String], texts: &[String]) -> Result<PetriNet> {
    let one = |(name, text): (&String, &String)| {
        let read = if service::is_automaton(text) {
            service::read_as_net
        } else {
            petri::read
        };
        let net = read(text).map_err(|error| naming(names, name, error))?;
        Ok(if net.name.is_empty() {
            PetriNet {
                name: stem(name).to_owned(),
                ..net
            }
        } else {
            net
        })
    };
    let mut nets = names
        .iter()
        .zip(texts)
        .map(one)
        .collect::<Result<Vec<PetriNet>>>()?;
    if nets.len() == 1 {
        Ok(nets.remove(0))
    } else {
        petri::compose(&Vec::from_iter(&nets))
    }
}

/// A file's name without its folder and its ending.
pub(super) fn stem(name: &str) -> &str {
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// The XML that the page draws.
pub(super) fn drawing(session: &Session) -> Result<String> {
    petri::draw(&read(&session.names, &session.texts)?)
}

/// What `export --to bpmn` writes.
pub(super) fn as_bpmn(session: &Session) -> Result<String> {
    write_net(
        &read(&session.names, &session.texts)?,
        Format::Bpmn,
        &Budget::default(),
    )
}

/// As BPMN, as `.owfn`, or else as PNML.
pub fn write_net(net: &PetriNet, format: Format, budget: &Budget) -> Result<String> {
    match format {
        Format::Bpmn => write_model(&petri::as_process(net, budget)?.model),
        Format::Owfn => petri::write_owfn(net),
        Format::Pnml2009 => petri::write_standard_pnml(&petri::placed(net.clone())),
        _ => Ok(petri::write_pnml(&petri::placed(net.clone()))),
    }
}

/// [`as_bpmn`], in which each node has the paint of the transition or place that it stands for.
pub(super) fn as_painted_bpmn(
    session: &Session,
    paints: &FxHashMap<&str, Paint>,
) -> Result<String> {
    let process = petri::as_process(&read(&session.names, &session.texts)?, &Budget::default())?;
    let copies = process
        .sources
        .iter()
        .filter_map(|(copy, source)| Some((&**copy, *paints.get(&**source)?)));
    paint(&write_model(&process.model)?, &copies.collect())
}

/// Unfolds the net's translation to BPMN, under the same rule on the tasks that its transitions
/// have become.
pub(super) fn unfolded(
    session: &Session,
    property: Option<&Property>,
    budget: &Budget,
) -> Result<Unfolded> {
    let translation = petri::as_process(&read(&session.names, &session.texts)?, budget)?;
    let process = Session::open_bpmn(
        String::new(),
        write_model(&translation.model)?,
        session.options,
    )?;
    let sources: FxHashMap<String, String> = translation.sources.into_iter().collect();
    let mut property = property.cloned();
    for atom in property.iter_mut().flat_map(|property| &mut property.atoms) {
        let is_task =
            |&element: &ElementId| session.net.elements[element].kind == ElementKind::Task;
        match atom {
            Atom::Fires(named) | Atom::HasFired(named) if named.iter().all(is_task) => {
                let is_named = |id: &String| {
                    named
                        .iter()
                        .any(|&element| session.net.elements[element].id == *id)
                };
                let copies = process
                    .net
                    .elements
                    .iter_enumerated()
                    .filter(|(_, it)| it.kind == ElementKind::Task);
                *named = copies
                    .filter(|(_, it)| sources.get(&it.id).is_some_and(is_named))
                    .map(|(id, _)| id)
                    .collect();
            }
            Atom::Deadlock | Atom::Step | Atom::Empty => {}
            _ => {
                return Err(Error::new(
                    "A net can be unfolded only for a rule on which transitions fire.",
                ));
            }
        }
    }
    let mut unfolded = process
        .colored(property, budget)?
        .unfolded(&process, budget)?;
    unfolded.sources.retain_mut(|(_, source)| {
        sources
            .get(source)
            .map(|own| source.clone_from(own))
            .is_some()
    });
    Ok(unfolded)
}

impl Source {
    pub fn is_net(&self) -> bool {
        decode(&self.bytes).is_ok_and(|text| Kind::of(&text) == Kind::Net)
    }
}

impl Session {
    /// The net that was opened, or a place/transition net with the states and steps of any other
    /// model.
    pub fn petri(&self, budget: &Budget) -> Result<PetriNet> {
        let service = match (self.unsupported(), self.kind) {
            (Some(unknown), _) => return Err(Error::new(unknown.message)),
            (_, Kind::Net) => return read(&self.names, &self.texts),
            (_, Kind::Choreography) => Service::of_net(self.net.clone())?,
            _ => self.service(&Brief::default())?,
        };
        Ok(PetriNet {
            name: stem(&self.names[0]).to_owned(),
            ..service.to_petri(budget)?
        })
    }
}
