//! What an editor shows of a rule while it is written.

use super::chart::{self, ChartItem, Route};
use super::sentence::{self, Sentence};
use super::{Language, Rule};
use faultline_base::Error;
use faultline_bpmn::data::Data;
use faultline_check::net::Net;
use serde::Serialize;

/// A larger automaton is described instead of shown.
const MAX_SHOWN_EDGES: usize = 5000;

#[derive(Default, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct RuleReading {
    pub error: Option<Error>,
    /// The parts of a sentence or a chart. They are there even if a name is unknown, so that a form
    /// can mend it.
    pub sentence: Option<Sentence>,
    pub chart: Option<Vec<ChartItem>>,
    pub routes: Vec<Route>,
    pub formula: Option<String>,
    pub automaton: String,
    pub advice: Option<String>,
}

impl RuleReading {
    pub fn new(text: &str, net: &Net, data: &Data) -> Self {
        let mut reading = Self::default();
        match Language::of(text) {
            Language::Sentence => reading.sentence = sentence::parse(text).ok(),
            Language::Chart => reading.chart = chart::parse(text).ok(),
            Language::Gpsl | Language::Mcl => {}
        }
        reading.routes = chart::routes(&net.elements, reading.chart.as_deref().unwrap_or_default());
        match Rule::read(text, net, data) {
            Ok(rule) => {
                let states = &rule.property.automaton.states;
                let edges = states.iter().map(|state| state.edges.len()).sum::<usize>();
                let automaton = if edges > MAX_SHOWN_EDGES {
                    format!(
                        "// Too large to show: {} states and {edges} edges.",
                        states.len()
                    )
                } else {
                    rule.to_gpsl()
                };
                Self {
                    automaton,
                    formula: rule.formula,
                    advice: rule.advice,
                    ..reading
                }
            }
            Err(error) => Self {
                error: Some(error),
                ..reading
            },
        }
    }
}
