//! What the user can do next.

use super::{Cursor, branch_flows};
use faultline_check::net::{
    ElementId, ElementKind, Otherwise, PlaceId, Step, TransitionId, Undo, roll_back,
};
use rustc_hash::FxHashMap;

/// The flows that the user has enabled (true) or disabled, and that no step has acted on yet.
pub type Decisions = FxHashMap<ElementId, bool>;

/// A transition that can fire. An inclusive split is one move however many steps it has.
#[derive(Clone, Debug)]
pub struct Move {
    /// It picks the branches that are enabled so far.
    pub step: Step,
    /// False while an inclusive split has too few branches enabled.
    pub is_complete: bool,
    /// Whether the user has to decide on it: it has rivals or open branches, or it is up to the
    /// environment.
    pub is_choice: bool,
    /// The guide would not take it. It then is a choice, and no rival of any other move.
    pub is_ruled_out: bool,
    pub branches: Vec<BranchState>,
    /// The flow that is taken when no branch is.
    pub default: Option<ElementId>,
}

#[derive(Clone, Copy, Debug)]
pub struct BranchState {
    pub flow: ElementId,
    pub enabled: Option<bool>,
    /// Its condition decides it, and not the user.
    pub is_forced: bool,
}

impl Move {
    /// The indices of the branches that are still undecided.
    pub fn open_branches(&self) -> impl Iterator<Item = u32> + '_ {
        (0..)
            .zip(&self.branches)
            .filter(|(_, branch)| branch.enabled.is_none())
            .map(|(index, _)| index)
    }

    /// The step that also picks these open branches.
    pub fn with(&self, more: impl IntoIterator<Item = u32>) -> Step {
        let mut step = self.step.clone();
        step.picks.extend(more);
        step.picks.sort_unstable();
        step
    }
}

impl Cursor<'_> {
    /// The possible moves, but for those that need a disabled flow.
    pub fn moves(&self, decisions: &Decisions) -> Vec<Move> {
        let net = self.executor.net;
        let is_declined = |id: TransitionId| {
            let label = &net.transitions[id].label;
            self.executor
                .preferred(label)
                .iter()
                .chain(&label.receives)
                .any(|flow| decisions.get(flow) == Some(&false))
        };
        let offered = self.enabled().filter(|&id| !is_declined(id));
        let mut moves = Vec::from_iter(offered.map(|id| self.under(id, decisions)));
        let takes = |offer: &Move| &net.transitions[offer.step.transition].takes;
        let mut takers: FxHashMap<PlaceId, u32> = FxHashMap::default();
        for &(place, _) in moves
            .iter()
            .filter(|offer| !offer.is_ruled_out)
            .flat_map(takes)
        {
            *takers.entry(place).or_default() += 1;
        }
        for offer in moves.iter_mut().filter(|offer| !offer.is_ruled_out) {
            offer.is_choice |= net.label(&offer.step).external
                || takes(offer).iter().any(|(place, _)| takers[place] > 1);
        }
        self.mark_races(&mut moves);
        moves
    }

    /// An event that watches a scope shares no token with its rivals. So a move is also a choice
    /// where it is the last chance of such an event, or is such an event and cuts other moves off.
    fn mark_races(&self, moves: &mut [Move]) {
        let (executor, net) = (self.executor, self.executor.net);
        let watches = |&id: &TransitionId| {
            let label = &net.transitions[id].label;
            label.external
                || matches!(
                    executor.kind(label.element),
                    ElementKind::BoundaryEvent | ElementKind::StartEvent
                )
        };
        let rivals = moves.iter().filter(|offer| !offer.is_ruled_out);
        let all = Vec::from_iter(rivals.map(|offer| offer.step.transition));
        let watchers: Vec<TransitionId> = all.iter().copied().filter(watches).collect();
        if watchers.is_empty() {
            return;
        }
        let (mut state, mut undo) = (self.state.clone(), Undo::new());
        for offer in moves.iter_mut().filter(|offer| !offer.is_choice) {
            let own = offer.step.transition;
            let mut rivals = if watches(&own) { &all } else { &watchers }
                .iter()
                .filter(|&&id| id != own);
            offer.is_choice = net.advance(&mut state, &offer.step, &mut undo)
                && rivals.any(|&id| !net.is_ready(&net.transitions[id], &state));
            roll_back(&mut state, &mut undo, 0);
        }
    }

    /// The move of an enabled transition, leaving its rivals aside.
    pub(super) fn under(&self, id: TransitionId, decisions: &Decisions) -> Move {
        let (net, transition) = (self.executor.net, &self.executor.net.transitions[id]);
        let settled = match self.guide {
            Some(guide) => guide.settle(self, id),
            None => Some(Decisions::default()),
        };
        let is_ruled_out = settled.is_none();
        let settled = settled.unwrap_or_default();
        let state = |(flow, forced): (ElementId, Option<bool>)| BranchState {
            flow,
            enabled: forced.or(decisions.get(&flow).or(settled.get(&flow)).copied()),
            is_forced: forced.is_some(),
        };
        let branches: Vec<BranchState> = branch_flows(net, transition)
            .zip(net.forced_picks(transition, &self.state))
            .map(state)
            .collect();
        let picks: Vec<u32> = (0..)
            .zip(&branches)
            .filter(|(_, branch)| branch.enabled == Some(true))
            .map(|(index, _)| index)
            .collect();
        let default = branch_flows(net, transition).nth(branches.len());
        let is_complete = !picks.is_empty()
            || transition
                .branching
                .as_ref()
                .is_none_or(|branching| match branching.otherwise {
                    Otherwise::Impossible => false,
                    Otherwise::Nothing => true,
                    Otherwise::Give(_) => {
                        default.is_some_and(|flow| decisions.get(&flow) != Some(&false))
                    }
                });
        let is_choice =
            is_ruled_out || !is_complete || branches.iter().any(|branch| branch.enabled.is_none());
        Move {
            step: Step {
                transition: id,
                picks,
            },
            is_complete,
            is_choice,
            is_ruled_out,
            branches,
            default,
        }
    }

    /// Where a move is clicked: on the flow that tells it from its rivals, else on its element.
    pub fn anchor(&self, step: &Step) -> ElementId {
        let (executor, label) = (self.executor, self.executor.net.label(step));
        let has_other_message = || {
            let mut siblings = executor.parts[label.element]
                .transitions
                .iter()
                .filter(|&&id| self.can_fire(id));
            siblings.any(|&id| executor.net.transitions[id].label.receives != label.receives)
        };
        match (&label.chose[..], &label.receives[..]) {
            (&[flow], _) => flow,
            (_, &[message]) if has_other_message() => message,
            _ => label.element,
        }
    }
}
