//! Variables that the user declares, and the conditions that read them.

mod condition;
mod declarations;
mod evaluate;
mod overview;
mod paths;
mod resolve;
mod suggest;
mod tie;
mod values;

pub use condition::Condition;
pub use declarations::holders;
pub use declarations::{Assignment, Declarations, DeclaredCondition, DeclaredVariable, SavedRule};
pub use evaluate::Strangers;
pub use overview::{BranchSummary, ChoiceSummary, DataOverview};

use crate::{FlowId, Inscriptions, Predicate};
use faultline_check::net::{Guard, PlaceId};

/// Declarations resolved against a model.
#[derive(Clone, Debug, Default)]
pub struct Data {
    /// Each holds an index into its values.
    pub variables: Vec<Variable>,
    /// What the nodes write, and the conditions that could be read. Any other is a free choice.
    pub inscriptions: Inscriptions,
    pub assumptions: Vec<String>,
    /// What all this was resolved from, with the saved rules.
    pub declarations: Declarations,
}

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Variable {
    pub name: String,
    pub values: Vec<String>,
    /// A run begins with any one of these values. Never empty.
    pub first: Vec<u32>,
}

impl Data {
    /// The place of the variable with this position. They are the first places of the net.
    pub fn place(position: usize) -> PlaceId {
        PlaceId::new(position)
    }

    /// A predicate on declared variables, as a test on their places.
    fn on_places(predicate: &Predicate) -> Guard {
        predicate.guard(&|variable| variable.position().map(Self::place))
    }

    /// Whether the flow has a condition that the declared variables decide.
    pub fn decides(&self, flow: FlowId) -> bool {
        self.inscriptions.conditions.contains_key(&flow)
    }

    pub fn variable(&self, name: &str) -> Option<usize> {
        self.variables
            .iter()
            .position(|variable| variable.name == name)
    }
}
