//! What steers a run besides the user's own decisions, such as values that were typed for it.

use super::{Cursor, Decisions};
use faultline_check::net::{ElementId, TransitionId};

pub trait Guide {
    /// The branches of an enabled transition that it decides. `None` if it rules the transition out,
    /// which is then never taken unasked.
    fn settle(&self, cursor: &Cursor<'_>, transition: TransitionId) -> Option<Decisions>;

    /// Whether the breakpoint on this element, which the run has reached, stops it.
    fn stops_at(&self, cursor: &Cursor<'_>, element: ElementId) -> bool;
}
