//! Which files call or import which, and the one model among files that were given together.

use super::format::{decode_damaged, xml_events};
use super::{InputKind, Source, decode, resources};
use crate::{Document, OptionChoice};
use faultline_base::error::{Error, Origin, Result};
use faultline_base::text::parse_xml;
use faultline_bpel::Outline;
use faultline_bpmn as bpmn;
use faultline_bpmn::{Dependencies, Vocabulary};
use faultline_check::engine::Budget;
use quick_xml::events::Event;
use rustc_hash::FxHashMap;

/// The dependencies among several files, each of which goes by its index.
pub(super) struct Library {
    files: Vec<Dependencies>,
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

/// What a file defines and needs. A BPEL process needs its imports, and the processes that it talks
/// to.
///
/// A file that cannot be read needs nothing. It still defines the processes that can be made out,
/// so that a caller gets its error, and no verdict without it.
pub fn dependencies(source: &Source) -> Dependencies {
    read_dependencies(source).unwrap_or_else(|_| dependencies_of_damaged(source))
}

fn read_dependencies(source: &Source) -> Result<Dependencies> {
    let text = decode(&source.bytes)?;
    match InputKind::of(&text) {
        _ if resources::is_resource(&text) => resources::dependencies(&source.name, &text),
        InputKind::Bpmn | InputKind::Choreography => bpmn::dependencies(&text),
        InputKind::Bpel => match Outline::read(&text) {
            Some(outline) => Ok(outline.links(&source.name)),
            None => parse_xml(&text).map(|_| dependencies_of_damaged(source)),
        },
        InputKind::Lts | InputKind::Net | InputKind::Decisions => Ok(Dependencies::default()),
    }
}

/// Defines the processes whose start tags come before the damage.
fn dependencies_of_damaged(source: &Source) -> Dependencies {
    let mut dependencies = Dependencies::default();
    for event in xml_events(&decode_damaged(&source.bytes)) {
        if let Event::Start(tag) = event
            && tag.local_name().as_ref() == "process"
            && let Ok(Some(id)) = tag.try_get_attribute("id")
        {
            dependencies.defines.push(id.value.into_owned());
        }
    }
    dependencies
}

impl Library {
    pub fn new(files: Vec<Dependencies>) -> Self {
        let mut homes: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (file, dependencies) in files.iter().enumerate() {
            for id in &dependencies.defines {
                homes.entry(id.clone()).or_default().push(file);
            }
        }
        Self { files, homes }
    }

    /// The names of variables in all files.
    pub fn vocabulary(&self) -> Vocabulary {
        let mut all = Vocabulary::default();
        for file in &self.files {
            all.include(&file.vocabulary);
        }
        all
    }

    pub fn is_resource(&self, file: usize) -> bool {
        self.files[file].is_resource
    }

    /// Whether another file calls the process with this id.
    pub fn is_called(&self, process: &str) -> bool {
        let mut needs = self.files.iter().flat_map(|file| &file.needs);
        needs.any(|needed| needed == process)
    }

    /// Whether the file describes messages or types, as WSDL does, and nothing in it runs.
    pub fn is_interface(&self, file: usize) -> bool {
        self.files[file].is_interface
    }

    /// `main`, then the files that it needs, directly or not.
    pub fn closure(&self, main: usize) -> Vec<usize> {
        self.closure_preferring(main, |_| true)
    }

    /// As [`Self::closure`]. Of several files that define a process, one that is taken already
    /// wins, then the first that `is_near`, else the first.
    pub fn closure_preferring(&self, main: usize, is_near: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut taken = vec![main];
        let mut next = 0;
        while let Some(&file) = taken.get(next) {
            for id in &self.files[file].needs {
                let Some(homes) = self.homes.get(id) else {
                    continue;
                };
                if !homes.iter().any(|home| taken.contains(home)) {
                    let near = homes.iter().copied().find(|&home| is_near(home));
                    taken.push(near.unwrap_or(homes[0]));
                }
            }
            next += 1;
        }
        taken[1..].sort_by_key(|&file| self.files[file].is_resource);
        taken
    }

    /// Whether these files need something that no file defines.
    fn lacks_something_for(&self, files: &[usize]) -> bool {
        let mut needs = files.iter().flat_map(|&file| &self.files[file].needs);
        needs.any(|id| !self.homes.contains_key(id) && Dependencies::is_process(id))
    }
}

/// Opens the one model among the sources, which [`select`] picks. Nets are all used, and composed.
pub fn open_selected(
    sources: &[Source],
    options: OptionChoice,
    budget: &Budget,
) -> Result<(Document, Selection)> {
    let selection = if sources.len() > 1 && !sources.iter().all(Source::is_net) {
        select(sources)?
    } else {
        Selection {
            used: (0..sources.len()).collect(),
            left_out: Vec::new(),
        }
    };
    let used = selection.used.iter().map(|&file| sources[file].clone());
    let document = Document::open_any(&Vec::from_iter(used), options, budget)?;
    Ok((document, selection))
}

/// Picks the main file: a readable process before anything else, then the one that needs the most
/// others, and the first among equals.
///
/// It refuses a damaged file that may hold a process which the model calls, since a verdict without
/// that process would pass for one with it.
pub fn select(sources: &[Source]) -> Result<Selection> {
    let mut files = Vec::new();
    let mut damage: Vec<Option<Error>> = Vec::new();
    for source in sources {
        let read = read_dependencies(source);
        damage.push(read.as_ref().err().cloned());
        files.push(read.unwrap_or_else(|_| dependencies_of_damaged(source)));
    }
    let library = Library::new(files);
    let holds_decisions = Vec::from_iter(sources.iter().map(Source::holds_decisions));
    let rank = |&file: &usize| {
        let is_readable = damage[file].is_none();
        let is_process = !library.is_interface(file) && !library.files[file].is_resource;
        let needed = library.closure(file).into_iter();
        let needed = needed.filter(|&other| !library.is_resource(other)).count();
        (is_readable, is_process, holds_decisions[file], needed)
    };
    // `max_by_key` takes the last among equals.
    let main = (0..sources.len()).rev().max_by_key(rank).unwrap_or(0);
    let mut used = library.closure(main);
    // Decisions are checked whether or not anything calls them.
    for file in 0..sources.len() {
        if holds_decisions[file] && damage[file].is_none() && !used.contains(&file) {
            used.push(file);
        }
    }
    let lacks_a_file = library.lacks_something_for(&used);

    let mut left_out = Vec::new();
    for (file, source) in sources.iter().enumerate() {
        if used.contains(&file) {
            continue;
        }
        let name = &source.name;
        let main = &sources[main].name;
        left_out.push(match &damage[file] {
            Some(error) if lacks_a_file && may_hold_a_process(source) => {
                return Err(error.clone().within(Origin::File(name.clone())));
            }
            Some(error) if error.position.is_some() => format!("{name} was left out. At {error}"),
            Some(error) => format!("{name} was left out. {error}"),
            None if library.is_interface(file) => {
                format!("{main} does not import {name}, so that was left out.")
            }
            None if library.is_resource(file) => {
                format!("{main} does not refer to {name}, so that was left out.")
            }
            None => format!(
                "{main} calls nothing in {name}, so that was not checked. Open it on its own."
            ),
        });
    }
    Ok(Selection { used, left_out })
}

/// For a file that cannot be read, which has only its name and scraps of text to go by.
fn may_hold_a_process(source: &Source) -> bool {
    let name = source.name.to_lowercase();
    name.contains(".bpmn")
        || name.ends_with(".bpel")
        || String::from_utf8_lossy(&source.bytes).contains("omg.org/spec/BPMN")
}
