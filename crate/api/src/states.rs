//! How many states a model has, and which gateway is to blame if they are too many.

use crate::Document;
use faultline_base::text::{capitalized, counted};
use faultline_base::{Error, Result};
use faultline_bpmn::compile::compile;
use faultline_bpmn::{Model, Problem};
use faultline_check::engine::{self, Bounded, Budget, Limit, Size};
use faultline_check::net::{Guard, Net, Replication};
use faultline_executor::{is_out_of_proportion, multiplier};
use serde::Serialize;
use std::rc::Rc;

/// From here on, an `f64` may not hold a count exactly.
const MIN_INEXACT_COUNT: f64 = 1e15;

/// Counts the states of a document.
#[derive(Clone, Copy)]
pub struct StateCounter<'a> {
    pub(crate) document: &'a Document,
}

/// Exact numbers in decimal, or why there are none.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct StateCount {
    pub states: Option<String>,
    pub transitions: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown: Option<String>,
    /// Where the file allows endlessly many, the bounds under which they were counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Exploration {
    pub count: StateCount,
    /// The gateway that multiplies the states, where they are out of proportion to the diagram.
    pub multiplier: Option<Problem>,
}

type Engine = fn(&Rc<Net>, &Budget) -> Bounded<Size>;

impl StateCounter<'_> {
    /// With whichever engine is quickest.
    pub fn count(self) -> StateCount {
        self.count_with(engine::count)
    }

    /// Visits and stores every state.
    pub fn enumerate(self) -> StateCount {
        self.count_with(engine::count_explicitly)
    }

    pub fn explore(self) -> Exploration {
        let document = self.document;
        let count = self.count();
        // Too many to count are out of any proportion.
        let states = count.states.as_ref().and_then(|states| states.parse().ok());
        let states = states.unwrap_or(f64::INFINITY);
        let multiplier = if document.is_runnable() && is_out_of_proportion(&document.model, states)
        {
            self.blame_gateway(states)
        } else {
            None
        };
        Exploration { count, multiplier }
    }

    /// The model itself if it is finite, else the model with small bounds.
    fn count_with(self, engine: Engine) -> StateCount {
        let document = self.document;
        if let Err(unsupported) = document.require_runnable() {
            return StateCount::new(Err(unsupported));
        }
        let count = |document: &Document| engine(&without_stop(&document.net), document.budget());
        let Some(bounds) = document.small_bounds() else {
            return StateCount::new(explained(count(document), document));
        };
        if !document
            .net
            .replications
            .iter()
            .any(Replication::is_endless)
        {
            match count(document) {
                Err(Limit::Tokens(..) | Limit::Endless(_)) => {}
                exact => return StateCount::new(explained(exact, document)),
            }
        }
        StateCount {
            bound: Some(bounds.to_string()),
            ..StateCount::new(document.bounded(|bounded| explained(count(bounded), bounded)))
        }
    }

    fn blame_gateway(self, states: f64) -> Option<Problem> {
        let document = self.document;
        let states_of = |model: &Model| {
            let compiled = compile(model, &document.data, &document.options.bounded()).ok()?;
            let size = engine::count(&Rc::new(compiled.net), document.budget()).ok()?;
            size.states.to_string().parse().ok()
        };
        let (gateway, states_left) = multiplier(&document.model, states, states_of)?;
        let left = if states_left < MIN_INEXACT_COUNT {
            counted(states_left as usize, "state")
        } else {
            format!("about {states_left:.1e} states")
        };
        let node = &document.model.nodes[gateway];
        let message = format!(
            "{} multiplies the states, because its {} branches can run side by side in any order. \
             If only one of them is meant to run, make it an exclusive gateway: that leaves {left}.",
            capitalized(&document.model.phrase(gateway)),
            node.outgoing.len(),
        );
        Some(Problem::new(node.id.clone(), message))
    }
}

impl StateCount {
    fn new(size: Result<Size>) -> Self {
        match size {
            Ok(size) => Self {
                states: Some(size.states.to_string()),
                transitions: Some(size.steps.to_string()),
                ..Self::default()
            },
            Err(reason) => Self {
                unknown: Some(reason.message),
                ..Self::default()
            },
        }
    }
}

fn explained(size: Bounded<Size>, document: &Document) -> Result<Size> {
    size.map_err(|limit| Error::new(limit.reason(&document.net)))
}

/// The states of a Petri net are its markings, and to stop in one makes no other.
fn without_stop(net: &Rc<Net>) -> Rc<Net> {
    let mut net = net.clone();
    if let Some(stop) = net.stop {
        Rc::make_mut(&mut net).transitions[stop].guard = Guard::FALSE;
    }
    net
}
