//! Data-flow analysis of a [`Program`]: what can be said of its variables without running it.
//!
//! | Module | Question |
//! |---|---|
//! | `graph` | In which order may the operations happen? |
//! | `races` | Which may happen side by side? |
//! | `liveness` | Where does it matter what is known of an operand? |
//! | `ranges` | Which of its classes can it have there? |
//! | `usual` | Which classes, such as null, does nothing call for? |

mod graph;
mod liveness;
mod races;
mod ranges;
mod usual;

pub use graph::{Graph, PointId};
pub use liveness::Liveness;
pub use races::Races;
pub use ranges::{Ranges, Tracing};
pub use usual::usual_classes;

use super::program::{Moment, Operation, Program};
use crate::NodeId;

/// A program with what is known of its flow.
pub struct Analysis<'a> {
    pub graph: Graph,
    pub races: Races<'a>,
    pub liveness: Liveness,
}

impl Program {
    pub(super) fn operation_at(&self, graph: &Graph, point: PointId) -> Option<&Operation> {
        let point = &graph.points[point];
        self.at(point.node?, point.moment?).get(point.position)
    }

    /// The nodes that read variables for their flows or for a condition of their own.
    pub(super) fn readers(&self) -> impl Iterator<Item = (NodeId, Moment)> + '_ {
        let keys = self.operations.keys().copied();
        keys.filter(|(_, moment)| {
            matches!(
                moment,
                Moment::Split | Moment::Test(true) | Moment::Pretest(true)
            )
        })
    }
}
