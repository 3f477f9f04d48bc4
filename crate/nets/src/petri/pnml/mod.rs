//! PNML for place/transition nets, with the ports of service-technology.org and the final markings
//! of ProM.

mod finals;
mod labels;
mod read;
mod write;

pub(super) use read::read;
pub use write::{write_pnml, write_standard_pnml};

/// What marks our own additions to a file.
const TOOL: &str = "Faultline";
const TOOL_VERSION: &str = "1";
/// The activity of a transition that ProM and PM4Py do not show.
const INVISIBLE: &str = "$invisible$";
/// The id of the port for the interface places that are in none.
const DEFAULT_PORT: &str = "main";
