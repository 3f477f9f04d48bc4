//! A comparison as the page shows it.

use super::{Criteria, Mode, NameMatch, Side, compare, prescribing_side};
use crate::stepper::ShownOutcome;
use crate::wording::titles;
use crate::{Document, InputKind, OptionChoice};
use faultline_base::Result;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Compared {
    title: String,
    /// Its elements and run are those of `side`.
    finding: ShownOutcome,
    side: Option<Side>,
    /// What the run shows.
    actions: Vec<String>,
    /// The names of the old and of the new side, before any is hidden or renamed.
    names: [Vec<String>; 2],
    matching: NameMatch,
    assumptions: Vec<String>,
}

impl Compared {
    /// The options for a file that is compared with the `open` one: the same, but beside a
    /// choreography those that the file saves.
    pub fn options_beside(open: &Document) -> OptionChoice {
        match open.kind {
            InputKind::Choreography => OptionChoice::default(),
            _ => open.options.into(),
        }
    }

    pub fn new(old: &Document, new: &Document, criteria: &Criteria) -> Result<Self> {
        let comparison = compare(old, new, criteria)?;
        let verdict = comparison.outcome.verdict;
        let title = match prescribing_side([old, new]) {
            Some(_) => titles::of_conformance(criteria.mode.unwrap_or(Mode::Traces), verdict),
            None => titles::of_comparison(criteria.mode.unwrap_or(Mode::Conservative), verdict),
        };
        let shown = comparison.side.unwrap_or(Side::Old).pick([old, new]);
        Ok(Self {
            title,
            finding: shown.stepper().show(&comparison.outcome),
            side: comparison.side,
            actions: comparison.actions,
            names: comparison.names,
            matching: comparison.matching,
            assumptions: comparison.assumptions,
        })
    }
}
