//! The context of the activity that is being lowered.
//!
//! A *frame* is one thing that lies around the activity as it runs. That is not always what lies
//! around it in the text, since a compensation or termination handler is written out where it is
//! called. Frames also collect what their inside needs of them, such as the faults that get there.

use super::Lowering;
use super::termination::Terminable;
use crate::plan::{Steps, TagId};
use crate::tree::{ActivityId, Fault};
use faultline_bpmn::{Span, VariableId};

pub(super) enum Frame {
    Catching(Catching),
    /// Other work runs beside what lies inside.
    Fork,
    /// A block with an instance for each run of this scope.
    Instances {
        scope: ActivityId,
        block: TagId,
    },
    /// A fault is being handled, and has raised these [`Catching::recovering`] counters.
    Recovering(Vec<VariableId>),
    Handler(Handler),
}

/// A block that jumps can leave.
pub(super) struct Catching {
    pub at: ActivityId,
    pub role: CatchingRole,
    /// One per `catch`, and a last one for all else.
    pub exits: Vec<Exit>,
    /// Counts the fault handlers that run inside it. They are allowed to finish, so a jump waits
    /// for them.
    pub recovering: VariableId,
    /// The scopes inside that a jump has to terminate.
    pub terminable: Vec<Terminable>,
    /// The variables that say where a token is, and so are wrong after a jump.
    pub stale: Vec<VariableId>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CatchingRole {
    Scope,
    /// It drops every fault, since none may leave a termination handler.
    TerminationHandler,
    /// It is left when the completion condition is met. Faults pass through.
    ParallelForEach,
}

/// One way out of a [`Catching`] block.
pub(super) struct Exit {
    pub catcher: TagId,
    /// The faults that take it. The block's variable `fault` is an index into them.
    pub faults: Vec<Thrown>,
}

/// A fault, and where it arose.
#[derive(Clone, PartialEq)]
pub(super) struct Thrown {
    pub fault: Fault,
    pub span: Span,
}

/// A fault, compensation or termination handler.
pub(super) struct Handler {
    pub scope: ActivityId,
    pub memory: Memory,
    /// The faults that lead to it.
    pub faults: Vec<Thrown>,
}

/// What is known of the scopes inside the one whose handler runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Memory {
    Exact,
    /// It is one of several runs, of which only the number was kept.
    Lost,
    /// As `Lost`, but the run has completed and this is its only compensation.
    Completed,
}

impl Frame {
    pub fn catching(&self) -> Option<&Catching> {
        match self {
            Self::Catching(catching) => Some(catching),
            _ => None,
        }
    }

    pub fn handler(&self) -> Option<&Handler> {
        match self {
            Self::Handler(handler) => Some(handler),
            _ => None,
        }
    }
}

impl Exit {
    /// Notes that the fault takes this exit, and returns its index.
    pub fn admit(&mut self, thrown: Thrown) -> usize {
        if let Some(index) = self.faults.iter().position(|known| *known == thrown) {
            return index;
        }
        self.faults.push(thrown);
        self.faults.len() - 1
    }
}

impl Lowering<'_> {
    pub(super) fn in_frame<T>(&mut self, frame: Frame, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.frames.push(frame);
        let lowered = lower(self);
        self.frames.pop();
        lowered
    }

    /// Lowers each item as a branch that runs beside the others.
    pub(super) fn branches<Item>(
        &mut self,
        items: impl IntoIterator<Item = Item>,
        mut lower: impl FnMut(&mut Self, Item) -> Steps,
    ) -> Vec<Steps> {
        self.in_frame(Frame::Fork, |this| {
            items.into_iter().map(|item| lower(this, item)).collect()
        })
    }

    /// Lowers the inside of a block. The frame tells what leaves it.
    pub(super) fn in_catching_frame(
        &mut self,
        at: ActivityId,
        role: CatchingRole,
        inside: impl FnOnce(&mut Self) -> Steps,
    ) -> (Steps, Catching) {
        let mut exits = Vec::new();
        for _ in 0..=self.catches(at, role).len() {
            exits.push(Exit {
                catcher: self.new_tag_id(),
                faults: Vec::new(),
            });
        }
        let counter = match role {
            CatchingRole::TerminationHandler => "shielding",
            CatchingRole::Scope | CatchingRole::ParallelForEach => "recovering",
        };
        let recovering = self.variable_of(at, counter, at);
        self.frames.push(Frame::Catching(Catching {
            at,
            role,
            exits,
            recovering,
            terminable: Vec::new(),
            stale: Vec::new(),
        }));
        let steps = inside(self);
        let Some(Frame::Catching(frame)) = self.frames.pop() else {
            unreachable!("the inside pops each frame that it pushes");
        };
        (steps, frame)
    }

    /// The `recovering` counters of the blocks outside the frame at this depth in which other work
    /// runs beside it.
    pub(super) fn recovery_counters(&self, depth: usize) -> Vec<VariableId> {
        let is_concurrent = |frame: &Frame| matches!(frame, Frame::Fork | Frame::Instances { .. });
        let fork = self.frames[..depth].iter().rposition(is_concurrent);
        let outside = self.frames[..fork.unwrap_or(0)].iter();
        outside
            .filter_map(Frame::catching)
            .map(|frame| frame.recovering)
            .collect()
    }

    /// Has every jump from here clear the variable, as far out as that exists.
    pub(super) fn reset_on_jump(&mut self, variable: VariableId) {
        let home = self.variables[variable].home;
        for frame in self.frames.iter_mut().rev() {
            match frame {
                Frame::Instances { block, .. } if Some(*block) == home => break,
                Frame::Catching(catching) => catching.stale.push(variable),
                _ => {}
            }
        }
    }
}
