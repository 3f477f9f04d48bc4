//! Conditions and variables: those that the file has, and those that the user declares.
//!
//! | Stage | Modules | Result |
//! |---|---|---|
//! | Reading | `declarations`, `values`, `conditions`, `effects`, `forms` | Expressions, and what each node sets |
//! | Meaning | `program` | Operations on sets of cases |
//! | Analysis | `analysis`, `defects` | What can be said without a search |
//! | Encoding | `guidance` | What the compiler adds to the net |
//! | One run | `ledger`, `unchanged`, `valuation` | What its steps show of the variables, and their concrete values |
//! | Advice | `overview`, `suggest`, `tie` | What the user could declare |

mod analysis;
mod binding;
mod conditions;
mod declarations;
mod defects;
mod effects;
mod forms;
pub(crate) mod guidance;
mod ledger;
mod overview;
mod paths;
mod predicates;
pub mod program;
mod resolve;
mod study;
mod suggest;
mod tie;
mod unchanged;
mod valuation;
mod values;
mod variable;

pub use conditions::{Conditions, Guides, Invalidity, Reading, typed_condition};
pub use declarations::holders;
pub use declarations::{
    Assignment, Declarations, DeclaredCondition, DeclaredVariable, SavedRule, Unchanged,
};
pub use defects::{Defect, GapKind, Gravity, Obstruction, Site, cited};
pub use effects::{Effect, Effects, root};
pub use forms::Form;
pub use ledger::{Contradiction, Fact, Ledger, Witness};
pub use overview::{BranchSummary, ChoiceSummary, DataOverview};
pub use valuation::{Binding, Readings, Valuation, Wish, examples};

use crate::{FlowId, Inscriptions, Model, NodeId, Problem};
use faultline_check::net::{Net, PlaceId};
use faultline_decision::{Definitions, Summary};
use faultline_expression::Value;
use guidance::{BranchRule, Guidance};
use program::{Moment, Program};
use std::rc::Rc;

/// The conditions of a model, and declarations resolved against it.
#[derive(Clone, Debug, Default)]
pub struct Data {
    /// The declared ones. Each holds an index into its values.
    pub variables: Vec<Variable>,
    /// What the nodes write to the declared variables.
    pub inscriptions: Inscriptions,
    pub conditions: Conditions,
    pub defects: Vec<Defect>,
    /// Conditions that cannot be followed. No check holds while there is one.
    pub unsupported: Vec<Problem>,
    pub assumptions: Vec<String>,
    /// What all this was resolved from, with the saved rules.
    pub declarations: Declarations,
    pub resources: Rc<Resources>,
    pub(crate) guidance: Guidance,

    /// There is none without an expression.
    program: Option<Rc<Program>>,
}

/// The files beside a diagram that say which values come.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    pub forms: Vec<Form>,
    pub decisions: Vec<Summary>,
    /// What the summaries are of, for a run with values.
    pub decision_files: Vec<Definitions>,
}

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Variable {
    pub name: String,
    /// The name of each value: a text without its quotes.
    pub values: Vec<String>,
    /// A run begins with any one of these values. Never empty.
    pub first: Vec<u32>,
    #[serde(skip)]
    pub typed: Vec<Value>,
}

impl Resources {
    pub fn decision(&self, id: &str) -> Option<&Summary> {
        self.decisions.iter().find(|decision| decision.id == id)
    }

    /// Whether a field or an output has this name.
    fn sets(&self, name: &str) -> bool {
        let mut fields = self.forms.iter().flat_map(|form| &form.fields);
        fields.any(|(field, _)| field.target.split('.').any(|key| key == name))
            || self
                .decisions
                .iter()
                .any(|decision| decision.outputs.iter().any(|output| output == name))
    }
}

impl Data {
    /// The first place of the variable with this position, which rules read. They are the first places
    /// of the net. A called process has further ones.
    pub fn place(position: usize) -> PlaceId {
        PlaceId::new(position)
    }

    /// The variable that any of its places stands for.
    pub fn variable_at(&self, net: &Net, place: PlaceId) -> Option<&Variable> {
        let element = net.places[place].element;
        let position = (0..self.variables.len())
            .find(|&position| net.places[Self::place(position)].element == element)?;
        Some(&self.variables[position])
    }

    pub fn variable(&self, name: &str) -> Option<usize> {
        self.variables
            .iter()
            .position(|variable| variable.name == name)
    }

    pub fn program(&self) -> Option<&Program> {
        self.program.as_deref()
    }

    /// Whether the flow's node reads an expression to tell where its token goes.
    pub fn is_read(&self, model: &Model, flow: FlowId) -> bool {
        let source = model.flows[flow].source;
        model.nodes[source].outgoing.iter().any(|&flow| {
            self.conditions
                .flows
                .get(flow)
                .is_some_and(|reading| reading.expression().is_some())
        })
    }

    /// Whether the node's steps test or change what is known, or are not all that its drawing has.
    pub fn guides(&self, model: &Model, id: NodeId) -> bool {
        let (node, guidance) = (&model.nodes[id], &self.guidance);
        let tests = [true, false]
            .into_iter()
            .flat_map(|truth| [Moment::Pretest(truth), Moment::Test(truth)]);
        let others = [
            Moment::Entry,
            Moment::Opening,
            Moment::Closing,
            Moment::Work,
            Moment::Gap,
            Moment::Departure,
        ];
        let mut moments = node
            .outgoing
            .iter()
            .map(|&flow| Moment::Flow(flow))
            .chain(tests)
            .chain(others);
        let is_bound = |split: &guidance::InclusiveSplit| {
            let unconditional =
                node.outgoing.len() - split.branches.len() - usize::from(node.default.is_some());
            split
                .branches
                .iter()
                .any(|(_, rule)| !matches!(rule, BranchRule::Free))
                || unconditional > 0 && node.gateway().is_some()
        };
        moments.any(|moment| guidance.moments.contains_key(&(id, moment)))
            || guidance.splits.get(&id).is_some_and(is_bound)
    }

    /// Whether the runs are those of the drawing alone.
    pub fn is_inert(&self, model: &Model) -> bool {
        self.variables.is_empty() && !model.nodes.indices().any(|node| self.guides(model, node))
    }
}
