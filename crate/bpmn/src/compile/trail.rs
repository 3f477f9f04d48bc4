//! Which moments of which instances each transition stands for, so that a run of the net can be
//! followed through the operations on its variables.

use super::frames::FrameId;
use crate::data::program::Moment;
use crate::{FlowId, NodeId, VariableScope};
use faultline_check::net::{ElementId, InstanceId, TransitionId};
use rustc_hash::FxHashMap;

/// A moment in one copy of its node. Frames go by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub node: NodeId,
    pub moment: Moment,
    /// The frame from which its operands are looked up. For an opening it is the inner one.
    pub frame: usize,
    /// For an opening or a closing, the frame that it passes values from.
    pub other_frame: Option<usize>,
    /// A frame in which a new instance begins with it.
    pub begins: Option<usize>,
}

/// It is empty for a model without expressions.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    pub(super) occurrences: FxHashMap<TransitionId, Vec<Occurrence>>,
    pub frames: Vec<TrailFrame>,
    pub(super) first_flow: usize,
}

#[derive(Clone, Debug)]
pub struct TrailFrame {
    /// An empty process has none.
    pub scope: Option<VariableScope>,
    pub around: Option<usize>,
    pub instance: InstanceId,
}

impl Occurrence {
    pub(super) fn at(node: NodeId, moment: Moment, frame: FrameId) -> Self {
        Self {
            node,
            moment,
            frame: frame.index(),
            other_frame: None,
            begins: None,
        }
    }
}

impl Trail {
    pub fn of(&self, transition: TransitionId) -> &[Occurrence] {
        self.occurrences.get(&transition).map_or(&[], Vec::as_slice)
    }

    /// The nearest frame of the scope, from this one outward.
    pub fn holder(&self, frame: usize, scope: VariableScope) -> Option<usize> {
        self.frames.get(frame)?;
        let mut outward = std::iter::successors(Some(frame), |&inner| self.frames[inner].around);
        outward.find(|&frame| self.frames[frame].scope == Some(scope))
    }

    pub fn element_of(&self, flow: FlowId) -> ElementId {
        ElementId::new(self.first_flow + flow.index())
    }
}
