//! The layered layout of a directed graph, after Sugiyama, Tagawa and Toda.
//!
//! 1. `ranks` gives each vertex a *layer*, so that all edges point one way but those that close
//!    loops.
//! 2. In `slots`, each vertex takes a *slot* in its layer. So does each edge in every layer that it
//!    passes, which keeps it from running over anything.
//! 3. `sweep` gives each slot its *position* within the layer, near the mean of its neighbors'.
//!
//! [`rows`] stacks the layers from top to bottom, with room for a label on each edge. [`columns`]
//! puts them from left to right, for vertices of many sizes.
//!
//! The layout of BPMN diagrams was rejected for these graphs: its right-angled lines suit a few
//! flows per gateway, and not a vertex with a dozen edges.

pub mod columns;
mod ranks;
pub mod rows;
mod slots;
mod sweep;
