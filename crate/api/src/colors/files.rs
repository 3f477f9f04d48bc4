//! The colors as files and pictures: the painted diagram, the unfolded process, and the LTS.

use super::{ColorSearch, Colors};
use crate::document::Parsed;
use crate::stepper::ShownOutcome;
use crate::{Document, Source};
use faultline_base::{Error, Result};
use faultline_bpmn::write::{Paint, paint, write_model};
use faultline_check::analysis::Color;
use faultline_check::net::{ElementId, ElementKind, Net, Step};
use faultline_check::property::{Atom, Property};
use faultline_debug::lts::{self, ColoredLts};
use faultline_debug::unfold::{Original, Unfolded, unfold};
use faultline_executor::decode;
use faultline_nets::petri::{self, PetriNet};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The most states of a colored LTS that is written as text.
const MAX_STATES_WRITTEN: usize = 200_000;
/// The most states of one that is drawn whole.
const MAX_STATES_DRAWN: usize = 70;

/// The diagram that shows the colors best.
pub enum ColoredDiagram {
    /// The colors match the original.
    Painted(String),
    Unfolded(Unfolded),
    /// They do not match, and the process cannot be unfolded for this reason.
    PaintedInstead {
        xml: String,
        reason: Error,
    },
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LtsView {
    pub svg: String,
    pub states: usize,
    /// False if it shows only the surroundings of the current state.
    pub is_whole: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum LtsFormat {
    Autx,
    Dot,
}

impl Colors<'_> {
    /// The painted main file if the colors match it, else the unfolded process.
    pub fn diagram(&self) -> Result<ColoredDiagram> {
        if self.coloring().matches {
            return Ok(ColoredDiagram::Painted(self.painted(0)?));
        }
        Ok(match self.unfolded() {
            Ok(unfolded) => ColoredDiagram::Unfolded(unfolded),
            Err(reason) => ColoredDiagram::PaintedInstead {
                xml: self.painted(0)?,
                reason,
            },
        })
    }

    /// One file of the document, changed in its colors alone. It gets a diagram if it has none.
    pub fn painted(&self, file: usize) -> Result<String> {
        // What the page draws for a net only looks like BPMN, and would mean something else in
        // another tool. So its translation is painted, each node like what it stands for.
        let Parsed::Net(net) = self.document.parsed() else {
            return self.painted_drawing(file);
        };
        let paints = self.paints(file);
        let translation = petri::as_process(net, self.document.budget())?;
        let mut copies = FxHashMap::default();
        for (copy, source) in &translation.sources {
            if let Some(&paint) = paints.get(source.as_str()) {
                copies.insert(copy.as_str(), paint);
            }
        }
        paint(&write_model(&translation.model)?, &copies)
    }

    /// What the page draws of one file, painted.
    pub fn painted_drawing(&self, file: usize) -> Result<String> {
        paint(&self.document.exporter().drawing(file)?, &self.paints(file))
    }

    fn paints(&self, file: usize) -> FxHashMap<&str, Paint> {
        let mut paints = FxHashMap::default();
        let elements = self.document.net.elements.iter();
        for (element, shade) in elements.zip(&self.coloring().shades) {
            let is_container = matches!(element.kind, ElementKind::Pool | ElementKind::Lane);
            if element.file == file && !is_container {
                let colors = [Color::Red, Color::Green];
                let color = colors.into_iter().find(|&color| shade.is(color));
                paints.insert(element.id.as_str(), Paint::from(color));
            }
        }
        paints
    }

    /// The error says why there is no readable result.
    pub fn unfolded(&self) -> Result<Unfolded> {
        let document = self.document;
        if let Parsed::Net(net) = document.parsed() {
            self.unfolded_net(net)
        } else if document.small_bounds().is_some() {
            document.bounded(|bounded| bounded.colors(self.rule.as_deref())?.unfolded())
        } else {
            self.search.unfolded(document)
        }
    }

    /// Unfolds the net's translation to BPMN, under the same rule on the tasks that its transitions
    /// have become.
    fn unfolded_net(&self, net: &PetriNet) -> Result<Unfolded> {
        let document = self.document;
        let translation = petri::as_process(net, document.budget())?;
        let xml = write_model(&translation.model)?;
        let source = Source {
            name: String::new(),
            bytes: xml.into_bytes(),
        };
        let process = Document::open(&[source], document.options, document.budget())?;
        let sources: FxHashMap<String, String> = translation.sources.into_iter().collect();
        let mut unfolded = process.bounded(|process| {
            let mut property = self.search.property.clone();
            if let Some(property) = &mut property {
                move_to_copies(property, &document.net, &process.net, &sources)?;
            }
            ColorSearch::new(process, property)?.unfolded(process)
        })?;
        let of_net = |(copy, node): (String, String)| Some((copy, sources.get(&node)?.clone()));
        unfolded.sources = unfolded.sources.into_iter().filter_map(of_net).collect();
        Ok(unfolded)
    }

    pub fn lts_file(&self, format: LtsFormat) -> Result<String> {
        if let Some(limit) = &self.coloring().limit {
            return Err(Error::new(limit));
        }
        let property = self.search.property.as_ref();
        let Some(lts) = ColoredLts::whole(self.coloring(), property, MAX_STATES_WRITTEN) else {
            return Err(Error::new(format!(
                "The colored LTS is too large to write: the limit is {MAX_STATES_WRITTEN} states."
            )));
        };
        Ok(match format {
            LtsFormat::Autx => lts::autx(&lts),
            LtsFormat::Dot => lts::dot(&lts),
        })
    }

    /// A picture of the LTS that marks where this run of the stepper has got to.
    pub fn lts_view(&self, run: &[u32]) -> Result<LtsView> {
        let lts = self.lts_around(run)?;
        Ok(LtsView {
            svg: lts::svg(&lts, &self.document.net.elements),
            states: lts.vertices.len(),
            is_whole: lts.vertices.iter().all(|vertex| vertex.is_complete),
        })
    }

    /// A run to a state of the picture that [`Self::lts_view`] gives for `run`.
    pub fn run_to_state(&self, run: &[u32], state: usize) -> Result<Vec<Step>> {
        let lts = self.lts_around(run)?;
        if state >= lts.vertices.len() {
            return Err(Error::new("The LTS has no such state."));
        }
        Ok(lts.run_to(state))
    }

    /// [`Self::run_to_state`], ready for the stepper.
    pub fn show_run_to_state(&self, run: &[u32], state: usize) -> Result<ShownOutcome> {
        Ok(self.show_run(&self.run_to_state(run, state)?))
    }

    fn lts_around(&self, run: &[u32]) -> Result<ColoredLts<'_>> {
        let property = self.search.property.as_ref();
        ColoredLts::around(self.coloring(), property, &decode(run)?, MAX_STATES_DRAWN)
            .ok_or_else(|| Error::new("The run does not fit the model."))
    }
}

impl ColorSearch {
    fn unfolded(&self, document: &Document) -> Result<Unfolded> {
        unfold(&Original {
            model: &document.model,
            net: &document.net,
            options: document.options,
            property: self.property.as_ref(),
            coloring: &self.coloring,
            budget: document.budget(),
        })
    }
}

/// Makes a property of a Petri `net` one of the `process` that it was translated to. `sources`
/// gives, for the id of a task, that of the transition which it copies.
fn move_to_copies(
    property: &mut Property,
    net: &Net,
    process: &Net,
    sources: &FxHashMap<String, String>,
) -> Result<()> {
    let is_transition = |&element: &ElementId| net.elements[element].kind == ElementKind::Task;
    for atom in &mut property.atoms {
        let named = match atom {
            Atom::Fires(named) | Atom::HasFired(named) if named.iter().all(is_transition) => named,
            Atom::Deadlock | Atom::Step | Atom::Empty => continue,
            _ => {
                return Err(Error::new(
                    "A net can be unfolded only for a rule on which transitions fire.",
                ));
            }
        };
        let is_named = |id: &String| named.iter().any(|&own| net.elements[own].id == *id);
        let mut copies = Vec::new();
        for (copy, element) in process.elements.iter_enumerated() {
            if element.kind == ElementKind::Task && sources.get(&element.id).is_some_and(is_named) {
                copies.push(copy);
            }
        }
        *named = copies;
    }
    Ok(())
}
