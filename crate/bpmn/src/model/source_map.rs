//! Ties a model that a front end generated to the text that the user wrote. It changes how results
//! are worded and shown, and never a run.

use super::{NodeId, Problem};
use rustc_hash::FxHashMap;
use serde::Serialize;

/// The `exporter` of a file that only shows a generated model, and lacks its inscriptions.
pub const PICTURE: &str = "Faultline (picture)";

/// Empty for a model that the user drew.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// The user never drew the model. Its front end reports the flaws of the source, and says what
    /// it assumes of choices and partners. The compiler leaves out its own words on those.
    pub is_generated: bool,
    /// Where each element comes from, by its id.
    pub origins: FxHashMap<String, Span>,
    /// How a finding refers to each node, by its id: in the words of the source.
    pub phrases: FxHashMap<String, String>,
    /// A handler is drawn at each place that runs it. This leads from a node of a later copy to
    /// that of the first.
    pub copies: FxHashMap<NodeId, NodeId>,
    /// Dotted lines, for dependencies that no sequence flow can show.
    pub dotted_lines: Vec<(NodeId, NodeId)>,
    /// Groups of links that never get a status, as the problems at them.
    pub undecided: Vec<Vec<Problem>>,
    /// The faults that would end a process, and that the short search at its opening neither found
    /// nor ruled out.
    pub open_faults: Vec<(NodeId, Problem)>,
}

/// Lines of one of the files that were read together, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Span {
    pub file: usize,
    pub first: u32,
    pub last: u32,
}
