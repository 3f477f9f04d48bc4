//! Tells the kinds of input apart by their content, since a file's name proves nothing.

use faultline_base::text::is_owfn;
use faultline_nets::aut::is_aut;
use faultline_nets::petri::begins_like_owfn;
use faultline_nets::service::{is_automaton, is_guideline};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A process or collaboration. Whatever is not recognized counts as this, and gets the BPMN
    /// reader's message.
    Bpmn,
    Choreography,
    /// An `.aut` file.
    Lts,
    /// An `.owfn` or PNML file, a service automaton, or a guideline as its public view.
    Net,
    /// A BPEL process, or the WSDL or schema that goes with one.
    Bpel,
}

/// The format of a file that holds a user's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Bpmn,
    Dmn,
    Pnml,
    Owfn,
    Guideline,
    Automaton,
    Aut,
    /// CLEAR's colored `.aut`.
    Autx,
    /// Also WSDL and schemas.
    Bpel,
}

impl FileFormat {
    /// Judges by the beginning, so a file that is broken further on still has its format.
    pub fn of(text: &str) -> Option<Self> {
        if is_aut(text) {
            let is_colored = [":BLACK,", ":RED,", ":GREEN,"]
                .iter()
                .any(|color| text.contains(color));
            return Some(if is_colored { Self::Autx } else { Self::Aut });
        }
        if is_automaton(text) {
            return Some(if is_guideline(text) {
                Self::Guideline
            } else {
                Self::Automaton
            });
        }
        if !text.trim_start().starts_with('<') {
            return begins_like_owfn(text).then_some(Self::Owfn);
        }
        let root = tags(text).next()?;
        let prefix = root
            .name()
            .prefix()
            .map(|prefix| format!(":{}", prefix.as_ref()))
            .unwrap_or_default();
        let namespace = root
            .try_get_attribute(&format!("xmlns{prefix}"))
            .ok()
            .flatten();
        let namespace = namespace
            .map(|attribute| attribute.value)
            .unwrap_or_default();
        match root.local_name().as_ref() {
            "pnml" => Some(Self::Pnml),
            "process" if !namespace.contains("omg.org") => Some(Self::Bpel),
            "definitions" if namespace.contains("schemas.xmlsoap.org/wsdl") => Some(Self::Bpel),
            "definitions" if namespace.contains("/DMN/") => Some(Self::Dmn),
            "definitions" => Some(Self::Bpmn),
            "schema" if namespace.contains("XMLSchema") => Some(Self::Bpel),
            _ => None,
        }
    }
}

impl Kind {
    pub fn of(text: &str) -> Self {
        use FileFormat::*;
        let has_choreography = || {
            text.contains("choreography")
                && tags(text).any(|tag| tag.local_name().as_ref() == "choreography")
        };
        match FileFormat::of(text) {
            Some(Aut | Autx) => Self::Lts,
            Some(Pnml | Owfn | Guideline | Automaton) => Self::Net,
            Some(Bpel) => Self::Bpel,
            Some(Bpmn) if has_choreography() => Self::Choreography,
            // Its reader says what is wrong with its beginning.
            None if is_owfn(text.as_bytes()) && text.contains("INITIALMARKING") => Self::Net,
            _ => Self::Bpmn,
        }
    }
}

/// The opening tags, as far as they can be read.
fn tags(text: &str) -> impl Iterator<Item = BytesStart<'_>> {
    let mut reader = Reader::from_str(text);
    let events = std::iter::from_fn(move || {
        reader
            .read_event()
            .ok()
            .filter(|event| *event != Event::Eof)
    });
    events.filter_map(|event| match event {
        Event::Start(tag) | Event::Empty(tag) => Some(tag),
        _ => None,
    })
}
