//! Which files belong together.

use super::{Kind, Source};
use faultline_base::text::{decode, parse_xml};
use faultline_base::{Error, Result};
use faultline_bpel::Outline;
use faultline_bpmn as bpmn;
use faultline_bpmn::Dependencies;
use quick_xml::Reader;
use quick_xml::events::Event;
use rustc_hash::FxHashMap;

/// Which of several files call which.
pub struct Library {
    links: Vec<Dependencies>,
    /// The files that define each process.
    homes: FxHashMap<String, Vec<usize>>,
}

/// The one model among files that were given together.
pub struct Selection {
    /// The main file, then those that it calls or imports.
    pub used: Vec<usize>,
    /// For each other file, a sentence on why it is no part of the model.
    pub left_out: Vec<String>,
}

impl Library {
    /// A file that cannot be read calls nothing. It still defines the processes that can be made
    /// out, so that a caller gets its error, and no verdict without it.
    pub fn links(source: &Source) -> Dependencies {
        let links = decode(&source.bytes).and_then(|text| bpmn::dependencies(&text));
        links.unwrap_or_else(|_| Dependencies {
            defines: processes_in_damaged(&source.bytes),
            ..Dependencies::default()
        })
    }

    /// As [`Self::links`], also for BPEL and WSDL: a process needs its imports, and the processes
    /// that it talks to.
    pub fn all_links(source: &Source) -> Dependencies {
        let text = decode(&source.bytes)
            .ok()
            .filter(|text| Kind::of(text) == Kind::Bpel);
        text.and_then(|text| Outline::read(&text))
            .map_or_else(|| Self::links(source), |it| it.links(&source.name))
    }

    pub fn new(links: Vec<Dependencies>) -> Self {
        let mut homes: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (file, links) in links.iter().enumerate() {
            links
                .defines
                .iter()
                .for_each(|id| homes.entry(id.clone()).or_default().push(file));
        }
        Self { links, homes }
    }

    /// Whether another file calls the process with this id.
    pub fn is_called(&self, process: &str) -> bool {
        self.links
            .iter()
            .any(|links| links.needs.iter().any(|needed| needed == process))
    }

    /// `main`, then the files that it calls, directly or not. Of several that define a process, the
    /// one that is `near` wins, else the first.
    pub fn needed_by(&self, main: usize, near: impl Fn(usize) -> bool) -> Vec<usize> {
        let (mut files, mut next) = (vec![main], 0);
        while let Some(&file) = files.get(next) {
            for homes in self.links[file]
                .needs
                .iter()
                .filter_map(|id| self.homes.get(id))
            {
                if !homes.iter().any(|home| files.contains(home)) {
                    files.push(
                        homes
                            .iter()
                            .copied()
                            .find(|&home| near(home))
                            .unwrap_or(homes[0]),
                    );
                }
            }
            next += 1;
        }
        files
    }

    /// Picks the main file: a readable process before anything else, then the one that needs the
    /// most others, and the first among equals. It refuses a damaged file that may hold a process
    /// which the model calls, since a verdict without that process would pass for one with it.
    pub fn select(sources: &[Source], links: fn(&Source) -> Dependencies) -> Result<Selection> {
        let library = Self::new(sources.iter().map(links).collect());
        let faults: Vec<Option<Error>> = sources.iter().map(fault).collect();
        let rank = |&file: &usize| {
            (
                faults[file].is_none(),
                !library.links[file].is_interface,
                library.needed_by(file, |_| true).len(),
            )
        };
        let main = (0..sources.len()).rev().max_by_key(rank).unwrap_or(0);
        let used = library.needed_by(main, |_| true);
        let mut needs = used.iter().flat_map(|&file| &library.links[file].needs);
        let lacks_a_file = needs.any(|id| !library.homes.contains_key(id));

        let mut left_out = Vec::new();
        for (file, source) in sources
            .iter()
            .enumerate()
            .filter(|(file, _)| !used.contains(file))
        {
            let (name, main) = (&source.name, &sources[main].name);
            left_out.push(match &faults[file] {
                Some(error) if lacks_a_file && may_hold_a_process(source) => {
                    return Err(Error {
                        message: format!("{name}: {}", error.message),
                        ..error.clone()
                    });
                }
                Some(error) if error.position.is_some() => {
                    format!("{name} was left out. At {error}")
                }
                Some(error) => format!("{name} was left out. {error}"),
                None if library.links[file].is_interface => {
                    format!("{main} does not import {name}, so that was left out.")
                }
                None => format!(
                    "{main} calls nothing in {name}, so that was not checked. Open it on its own."
                ),
            });
        }
        Ok(Selection { used, left_out })
    }
}

/// Why not even the outline of the file can be read.
fn fault(source: &Source) -> Option<Error> {
    let outline = decode(&source.bytes).and_then(|text| match Kind::of(&text) {
        Kind::Bpmn | Kind::Choreography => bpmn::dependencies(&text).map(drop),
        Kind::Bpel => parse_xml(&text).map(drop),
        Kind::Lts | Kind::Net => Ok(()),
    });
    outline.err()
}

/// The ids of the processes whose start tags come before the damage.
fn processes_in_damaged(bytes: &[u8]) -> Vec<String> {
    let text = decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned());
    let (mut reader, mut ids) = (Reader::from_str(&text), Vec::new());
    while let Ok(event) = reader.read_event() {
        match event {
            Event::Start(tag) if tag.local_name().as_ref() == "process" => {
                ids.extend(
                    tag.try_get_attribute("id")
                        .ok()
                        .flatten()
                        .map(|id| id.value.into_owned()),
                );
            }
            Event::Eof => break,
            _ => {}
        }
    }
    ids
}

/// For a file that cannot be read, which has only its name and scraps of text to go by.
fn may_hold_a_process(source: &Source) -> bool {
    let name = source.name.to_lowercase();
    name.contains(".bpmn")
        || name.ends_with(".bpel")
        || String::from_utf8_lossy(&source.bytes).contains("omg.org/spec/BPMN")
}
