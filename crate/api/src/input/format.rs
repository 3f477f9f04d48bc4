//! Tells the kinds of file apart by their content, since a file's name proves nothing.

use crate::scenarios::read_scenarios;
use faultline_base::{Result, text};
use faultline_nets::aut::is_aut;
use faultline_nets::petri::begins_like_owfn;
use faultline_nets::service::{is_automaton, is_guideline};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use serde::Serialize;

/// The front end that reads a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify), tsify(rename = "Kind"))]
#[serde(rename_all = "kebab-case")]
pub enum InputKind {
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
    /// A DMN file. It has no net, and only findings.
    Decisions,
}

/// The format of a file that holds a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Bpmn,
    Dmn,
    /// The JSON of a form of Camunda or Flowable.
    Form,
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

/// What a file holds. A model or a scenario is a user's work, which only its like may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileContent {
    Model(FileFormat),
    Scenario,
    /// A report, a picture, or a format that Faultline only writes.
    Other,
}

impl InputKind {
    pub fn of(text: &str) -> Self {
        use FileFormat::{Aut, Automaton, Autx, Bpel, Bpmn, Dmn, Guideline, Owfn, Pnml};
        match FileFormat::of(text) {
            Some(Aut | Autx) => Self::Lts,
            Some(Pnml | Owfn | Guideline | Automaton) => Self::Net,
            Some(Bpel) => Self::Bpel,
            Some(Dmn) => Self::Decisions,
            Some(Bpmn) if has_choreography(text) => Self::Choreography,
            // Its reader says what is wrong with its beginning.
            None if may_be_owfn(text.as_bytes()) && text.contains("INITIALMARKING") => Self::Net,
            _ => Self::Bpmn,
        }
    }
}

impl FileFormat {
    /// Judges by the beginning, so a file that is broken further on still has its format.
    pub(super) fn of(text: &str) -> Option<Self> {
        if is_aut(text) {
            let colors = [":BLACK,", ":RED,", ":GREEN,"];
            let is_colored = colors.iter().any(|color| text.contains(color));
            Some(if is_colored { Self::Autx } else { Self::Aut })
        } else if is_automaton(text) && is_guideline(text) {
            Some(Self::Guideline)
        } else if is_automaton(text) {
            Some(Self::Automaton)
        } else if is_form(text) {
            Some(Self::Form)
        } else if text.trim_start().starts_with('<') {
            Self::of_root(&start_tags(text).next()?)
        } else {
            begins_like_owfn(text).then_some(Self::Owfn)
        }
    }

    fn of_root(root: &BytesStart<'_>) -> Option<Self> {
        let declaration = match root.name().prefix() {
            Some(prefix) => format!("xmlns:{}", prefix.as_ref()),
            None => "xmlns".to_owned(),
        };
        let namespace = match root.try_get_attribute(&declaration) {
            Ok(Some(attribute)) => attribute.value,
            _ => "".into(),
        };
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

    fn of_ending(ending: &str) -> Option<Self> {
        match ending.to_lowercase().as_str() {
            "bpmn" | "bpmn2" => Some(Self::Bpmn),
            "dmn" => Some(Self::Dmn),
            "form" => Some(Self::Form),
            "pnml" => Some(Self::Pnml),
            "owfn" => Some(Self::Owfn),
            "bpel" | "wsdl" | "xsd" => Some(Self::Bpel),
            _ => None,
        }
    }
}

impl FileContent {
    /// By the file's beginning, or by the `ending` of its name if that tells nothing: a broken
    /// model is still somebody's work.
    pub fn of(bytes: &[u8], ending: &str) -> Self {
        if read_scenarios(bytes).is_ok() {
            return Self::Scenario;
        }
        let format = FileFormat::of(&decode_damaged(bytes));
        format
            .or_else(|| FileFormat::of_ending(ending))
            .map_or(Self::Other, Self::Model)
    }
}

/// The text of a user's file. The comments of an open net may hold any bytes, and its reader refuses
/// a name with an unreadable one.
pub fn decode(bytes: &[u8]) -> Result<String> {
    if may_be_owfn(bytes) {
        text::decode_lossy(bytes)
    } else {
        text::decode(bytes)
    }
}

/// It is no XML, and has the keyword with which an open net lists its places.
fn may_be_owfn(bytes: &[u8]) -> bool {
    const KEYWORD: &[u8] = b"PLACE";
    let first = bytes.iter().find(|byte| byte.is_ascii_graphic());
    first != Some(&b'<') && bytes.windows(KEYWORD.len()).any(|word| word == KEYWORD)
}

fn is_form(text: &str) -> bool {
    text.trim_start().starts_with('{')
        && ["\"components\"", "\"fields\""]
            .iter()
            .any(|key| text.contains(key))
}

fn has_choreography(text: &str) -> bool {
    // The search for the word spares most files the reading of their tags.
    text.contains("choreography")
        && start_tags(text).any(|tag| tag.local_name().as_ref() == "choreography")
}

/// As much of the text as can be made out.
pub(super) fn decode_damaged(bytes: &[u8]) -> String {
    decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned())
}

/// The start tags, up to where the XML is damaged.
fn start_tags(text: &str) -> impl Iterator<Item = BytesStart<'_>> {
    xml_events(text).filter_map(|event| match event {
        Event::Start(tag) | Event::Empty(tag) => Some(tag),
        _ => None,
    })
}

/// The events, up to where the XML is damaged.
pub(super) fn xml_events(text: &str) -> impl Iterator<Item = Event<'_>> {
    let mut reader = Reader::from_str(text);
    std::iter::from_fn(move || match reader.read_event() {
        Ok(Event::Eof) | Err(_) => None,
        Ok(event) => Some(event),
    })
}
