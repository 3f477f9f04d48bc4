//! Follows a missing token upstream, to the step that kept it from coming.

use super::history::History;
use super::lack::{Lack, held, lacks};
use super::{CanEndWell, source};
use crate::analysis::fault::{Cause, Diversion, Missing, Premise, Turn};
use crate::net::{ElementId, ElementKind, Net, Phase, PlaceId, Role, Step, TransitionId};
use faultline_base::graph::Numbering;
use index_vec::{IndexVec, index_vec};

/// How many choices of other pools are tried as the one that disagrees.
const MOST_CHOICES_TRIED: usize = 8;
/// How many other outcomes of a choice are tried.
const MOST_WAYS_TRIED: usize = 64;

/// A possible reason why a token does not come. Steps are positions in the run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    /// This step sent the token elsewhere.
    Diverted(usize),
    /// Nothing in the model can give this element a token.
    Unreachable(ElementId),
    /// This step used the token up, and no other follows.
    UsedUp(usize),
    /// It would come from this element, which is waiting too.
    Waits(ElementId),
}

/// How near a reason is to the root of the trouble, the nearest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// No token is missing, and still the element cannot fire.
    Blocked,
    Diverted,
    Unreachable,
    UsedUp,
    Waits,
    Unexplained,
}

impl Lead {
    pub fn rank(self) -> Rank {
        match self {
            Self::Diverted(_) => Rank::Diverted,
            Self::Unreachable(_) => Rank::Unreachable,
            Self::UsedUp(_) => Rank::UsedUp,
            Self::Waits(_) => Rank::Waits,
        }
    }
}

/// For each place, the transitions that can give it a token.
pub type Presets = IndexVec<PlaceId, Vec<TransitionId>>;

pub fn presets(net: &Net) -> Presets {
    let mut presets: Presets = index_vec![Vec::new(); net.places.len()];
    for (id, transition) in net.transitions.iter_enumerated() {
        for place in transition.gives() {
            presets[place].push(id);
        }
    }
    presets
}

/// The lead of the best rank upstream of an empty place, and among equals the nearest.
pub fn best_lead(
    history: &History,
    presets: &Presets,
    waiter: ElementId,
    missing: PlaceId,
) -> Option<Lead> {
    let net = history.net;
    let mut leads = Vec::new();
    if let Some(taker) = history.last_taker(missing) {
        if history.element(taker) != waiter && net.places[missing].role.is_token() {
            return Some(Lead::Diverted(taker));
        }
        leads.push(Lead::UsedUp(taker));
    }
    // The steps whose token came this way after all, or is still on its way.
    let mut contributors = history.all_givers(missing).to_vec();
    let mut upstream = Numbering::starting_at(missing);
    while let Some((_, place)) = upstream.next_open() {
        if presets[place].is_empty() && net.initial[place] == 0 {
            leads.push(Lead::Unreachable(source(net, place)));
        }
        for &giver in &presets[place] {
            let transition = &net.transitions[giver];
            let tokens = held(net, &history.end, transition);
            if !tokens.is_empty() {
                leads.push(Lead::Waits(transition.label.element));
                if transition.label.element == waiter {
                    continue;
                }
                contributors.extend(tokens.iter().flat_map(|&token| history.givers(token)));
            }
            let lacks = lacks(net, &history.end, transition);
            for input in lacks.into_iter().filter_map(Lack::missing_place) {
                if let Some(taker) = history.last_taker(input)
                    && !gives(net, &history.run[taker], place)
                    && is_alternative(net, &history.run[taker], giver)
                {
                    leads.push(Lead::Diverted(taker));
                }
                upstream.number(input);
            }
        }
    }
    let innocent = history.past(contributors);
    leads.retain(|lead| !matches!(lead, Lead::Diverted(step) if innocent.contains(*step)));
    let is_circular = |lead: &Lead| *lead == Lead::Waits(waiter);
    leads
        .into_iter()
        .min_by_key(|lead| (lead.rank(), is_circular(lead)))
}

fn gives(net: &Net, step: &Step, place: PlaceId) -> bool {
    let transition = &net.transitions[step.transition];
    if transition.branch_places().any(|branch| branch == place) {
        transition.picked(&step.picks).any(|picked| picked == place)
    } else {
        transition.gives().any(|given| given == place)
    }
}

/// An earlier stage of the same activity is no alternative to a later one, unless the activity is
/// skipped.
fn is_alternative(net: &Net, step: &Step, other: TransitionId) -> bool {
    let taken = net.label(step);
    let other = &net.transitions[other].label;
    taken.element != other.element || taken.phase == other.phase || taken.phase == Phase::Skip
}

/// An empty place, and why it stays so.
#[derive(Clone, Copy)]
pub struct Gap {
    pub place: PlaceId,
    pub lead: Lead,
}

impl Gap {
    /// The gap as part of a fault of the element that waits for it.
    pub fn missing(self, history: &History, waiter: ElementId) -> Missing {
        let cause = match self.lead {
            Lead::Diverted(step) => Cause::Diverted(diversion(history, step)),
            Lead::Unreachable(element) => Cause::Unreachable(element),
            Lead::UsedUp(step) => Cause::UsedUp(history.element(step)),
            Lead::Waits(element) if element == waiter => Cause::OwnLoop,
            Lead::Waits(element) => Cause::Waits(element),
        };
        Missing {
            place: self.place,
            came_before: !history.all_givers(self.place).is_empty(),
            cause,
        }
    }

    /// The choice that caused the gap, and one in another pool that led to the waiting `tokens`, if
    /// neither knows of the other and the run goes well once either is made differently.
    pub fn disagreement(
        self,
        history: &History,
        tokens: &[PlaceId],
        can_end_well: CanEndWell,
    ) -> Option<Premise> {
        let Lead::Diverted(choice) = self.lead else {
            return None;
        };
        if !history.is_choice(choice) {
            return None;
        }
        let pool = |step: usize| history.net.elements[history.element(step)].pool;
        let own_past = history.past([choice]);
        let is_independent_choice = |&step: &usize| {
            history.is_choice(step)
                && pool(step) != pool(choice)
                && !own_past.contains(step)
                && !history.past([step]).contains(choice)
        };
        let past = history.past_of_tokens(tokens);
        let candidates = past.ones().rev().filter(is_independent_choice);
        let other = candidates.take(MOST_CHOICES_TRIED).find(|&other| {
            can_be_mended(history, choice, other, can_end_well)
                && can_be_mended(history, other, choice, can_end_well)
        })?;
        let choices = [history.element(choice), history.element(other)];
        Some(Premise::Disagreement(choices))
    }
}

/// Whether the run can end well if one choice is kept and the other is made differently.
fn can_be_mended(history: &History, kept: usize, changed: usize, can_end_well: CanEndWell) -> bool {
    let net = history.net;
    let past = history.past([kept, changed]);
    let before = past.ones().filter(|&step| step != kept && step != changed);
    let run: Vec<Step> = before
        .chain([kept])
        .map(|step| history.run[step].clone())
        .collect();
    let Some(state) = net.run(&net.initial, &run) else {
        return false;
    };
    net.steps(&state, MOST_WAYS_TRIED)
        .iter()
        .filter(|step| net.label(step).element == history.element(changed))
        .filter_map(|step| net.fire(&state, step))
        .any(|next| can_end_well(&next))
}

fn diversion(history: &History, step: usize) -> Diversion {
    let net = history.net;
    let label = history.label(step);
    let kind = net.elements[label.element].kind;
    let mut taken = history.transition(step).taken_places();
    let turn = if matches!(kind, ElementKind::EndEvent | ElementKind::ThrowEvent) {
        Turn::Interrupts
    } else if history.is_choice(step) {
        Turn::Takes(net.filled(&history.run[step]))
    } else if taken.any(|place| net.places[place].role == Role::Message) {
        Turn::Receives
    } else if label.phase == Phase::Skip {
        Turn::IsSkipped
    } else if kind.is_activity() && !label.completes.is_empty() {
        Turn::Completes
    } else {
        Turn::Happens
    };
    Diversion {
        by: label.element,
        turn,
    }
}

/// The non-interrupting event that brought one of the tokens that ever came to these places.
pub fn side_event(history: &History, places: &[PlaceId]) -> Option<Premise> {
    let givers = places.iter().flat_map(|&place| history.all_givers(place));
    let past = history.past(givers.copied());
    let event = past
        .ones()
        .rfind(|&step| history.label(step).non_interrupting)?;
    Some(Premise::SideEvent(history.element(event)))
}

/// The activity whose number of instances decides how often the place's message is sent or awaited,
/// if the file leaves that open.
pub fn unstated(net: &Net, place: PlaceId, cause: Option<&Cause>) -> Option<Premise> {
    let message = net.element_of(place);
    if message.kind != ElementKind::MessageFlow {
        return None;
    }
    let (sender, receiver) = message.ends?;
    let decides = |activity: &ElementId| match cause {
        Some(Cause::Diverted(diversion)) => diversion.by == *activity,
        Some(Cause::UsedUp(_)) | None => true,
        Some(_) => false,
    };
    let activities = net.outward_from(receiver).chain(net.outward_from(sender));
    activities.filter(decides).find_map(|activity| {
        let unstated = net.elements[activity].unstated?;
        Some(Premise::Unstated(activity, unstated))
    })
}
