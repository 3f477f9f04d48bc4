//! Guards and assignments on variables, attached to the nodes and flows of a model. Colored Petri
//! nets call such annotations *inscriptions*.
//!
//! They have two sources: a front end such as BPEL's, which needs auxiliary variables to state what
//! a drawing cannot, and the variables and conditions of [`crate::data`]. The compiler applies
//! both in the same way. A variable holds a small number, so whoever has other values numbers them.

use super::{FlowId, NodeId, ProcessId};
use faultline_check::net::{Guard, Op, PlaceId};
use index_vec::define_index_type;
use rustc_hash::FxHashMap;

define_index_type! { pub struct VariableId = u32; }

#[derive(Clone, Debug, Default)]
pub struct Inscriptions {
    pub aux_variables: Vec<AuxVariable>,
    /// A token waits before the node until this holds.
    pub preconditions: FxHashMap<NodeId, Predicate>,
    /// A split takes the flow only if this holds. A conditional flow that has none here is a free
    /// choice.
    pub conditions: FxHashMap<FlowId, Predicate>,
    /// What happens, unseen, when the flow gets a token.
    pub updates: FxHashMap<FlowId, Vec<Update>>,
    /// What the node writes when it completes. A step shows the values that it picked.
    pub writes: FxHashMap<NodeId, Vec<Write>>,
}

/// A variable that the user never sees. It starts at 0.
#[derive(Clone, Debug)]
pub struct AuxVariable {
    pub id: VariableId,
    pub scope: VariableScope,
    /// The node that explanations name for it.
    pub owner: NodeId,
}

/// Each instance of the scope has its own copy of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VariableScope {
    Model,
    Process(ProcessId),
    Subprocess(NodeId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Predicate {
    /// The variable is between the two bounds, inclusive.
    Within(VariableId, u32, u32),
    Not(Box<Predicate>),
    All(Vec<Predicate>),
    Any(Vec<Predicate>),
}

/// A deterministic assignment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Update {
    pub variable: VariableId,
    pub op: Op,
}

/// A nondeterministic assignment: the variable gets any one of the values.
#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub variable: VariableId,
    pub values: Vec<u32>,
}

impl VariableId {
    /// A front end numbers its auxiliary variables from 0, so those of the user begin far above.
    const FIRST_DECLARED: usize = 1 << 30;

    /// The variable with this position in [`crate::data::Data::variables`].
    pub fn declared(position: usize) -> Self {
        Self::new(Self::FIRST_DECLARED + position)
    }

    /// The inverse of [`Self::declared`]. An auxiliary variable has no such position.
    pub fn position(self) -> Option<usize> {
        self.index().checked_sub(Self::FIRST_DECLARED)
    }
}

impl Inscriptions {
    /// Those of both. Where both inscribe the same element, both predicates must hold, and both
    /// assignments are made.
    pub fn merged(&self, other: &Self) -> Self {
        let mut merged = self.clone();
        merged
            .aux_variables
            .extend(other.aux_variables.iter().cloned());
        for (&node, predicate) in &other.preconditions {
            merged
                .preconditions
                .entry(node)
                .or_insert(Predicate::TRUE)
                .require(predicate);
        }
        for (&flow, predicate) in &other.conditions {
            merged
                .conditions
                .entry(flow)
                .or_insert(Predicate::TRUE)
                .require(predicate);
        }
        for (&flow, updates) in &other.updates {
            merged.updates.entry(flow).or_default().extend(updates);
        }
        for (&node, writes) in &other.writes {
            merged
                .writes
                .entry(node)
                .or_default()
                .extend_from_slice(writes);
        }
        merged
    }
}

impl Predicate {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn is(variable: VariableId, value: u32) -> Self {
        Self::Within(variable, value, value)
    }

    pub fn at_least(variable: VariableId, value: u32) -> Self {
        Self::Within(variable, value, u32::MAX)
    }

    /// The variable is not 0.
    pub fn set(variable: VariableId) -> Self {
        Self::at_least(variable, 1)
    }

    fn require(&mut self, other: &Self) {
        let own = std::mem::replace(self, Self::TRUE);
        *self = Self::All(vec![own, other.clone()]);
    }

    /// The same test on the places of a net. A variable without a place counts as 0.
    pub fn guard(&self, place_of: &dyn Fn(VariableId) -> Option<PlaceId>) -> Guard {
        match self {
            &Self::Within(variable, low, high) => match place_of(variable) {
                Some(place) => Guard::Within(place, low, high),
                None => Guard::from(low == 0),
            },
            Self::Not(inner) => !inner.guard(place_of),
            Self::All(parts) => Guard::all(parts.iter().map(|part| part.guard(place_of))),
            Self::Any(parts) => Guard::any(parts.iter().map(|part| part.guard(place_of))),
        }
    }
}

impl From<bool> for Predicate {
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

impl std::ops::Not for Predicate {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            Self::Within(variable, 1, u32::MAX) => Self::is(variable, 0),
            Self::Within(variable, 0, 0) => Self::set(variable),
            other => Self::Not(Box::new(other)),
        }
    }
}

impl Update {
    pub fn set(variable: VariableId, value: u32) -> Self {
        let op = Op::Set(value);
        Self { variable, op }
    }

    /// Adds 1.
    pub fn add(variable: VariableId) -> Self {
        let op = Op::Add(1);
        Self { variable, op }
    }

    /// Subtracts 1, unless the variable is 0.
    pub fn drop(variable: VariableId) -> Self {
        let op = Op::Drop;
        Self { variable, op }
    }
}
