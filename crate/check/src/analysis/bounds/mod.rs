//! Answers for every count that a file allows: any number of reminders, instances or completions.
//!
//! A *replica* is one of the instances, side paths or rounds of a [`Replication`]. Where replicas
//! are independent, leaving one out of a run gives a run again. So whatever goes wrong with many
//! goes wrong with a few, and a *cutoff* (Emerson and Namjoshi's word) says how few: one for the
//! five checks, and for a rule one more than the replicas that can move its automaton. [`reduced`]
//! makes a net with no more than that. It has the places and transitions of the model, so that its
//! runs can be played there.
//!
//! Where replicas share something, `tails` still keeps finished work from filling the net, and
//! `counters` and `localized` make coarser nets that may prove something. Whatever is left meets a
//! cut, and is `unknown`.

pub(super) mod counters;
mod cutoff;
mod free_choices;
mod influence;
pub(super) mod localized;
mod tails;

pub use free_choices::with_free_choices;

use super::{Fairness, Inconclusive};
use crate::net::{Coupling, ElementId, Net, Replicas, Replication, Role, Step, Transition};
use crate::property::Property;
use cutoff::Reduction;
use influence::RuleView;
use std::rc::Rc;

/// What the reduced net is for.
#[derive(Clone, Copy, Default)]
pub(super) struct Purpose<'a> {
    pub rule: Option<&'a Property>,
    pub fairness: Fairness,
    pub precision: Precision,
    /// The files whose second tokens are asked about, so that none of those may be left out.
    pub counted_files: CountedFiles,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum CountedFiles {
    #[default]
    None,
    Main,
    All,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Precision {
    /// Large counts are made small. What holds then holds, and a run that is found must be tried
    /// with [`is_real`].
    #[default]
    SmallCounts,
    /// Every run is one of the model.
    Exact,
    /// As `Exact`, and tokens that mingle are searched one by one.
    Unmingled,
    /// For colors, which tell apart what one instance does while another is doomed.
    Colors,
}

/// Whether the model itself can take these steps, and has room for where they lead.
pub(super) fn is_real(model: &Net, run: &[Step]) -> bool {
    let Some(end) = model.run(&model.initial, run) else {
        return false;
    };
    let overflows = model.places_where(|role| role == Role::Overflow);
    overflows.into_iter().all(|place| end[place] == 0)
}

/// Why no verdict on the net would be one on the model.
pub(super) fn obstacle(net: &Net, rule: Option<&Property>) -> Option<Inconclusive> {
    let view = RuleView::new(net, rule);
    let forgets_what_matters = |replication: &&Replication| {
        matches!(replication.replicas, Replicas::ForgottenRuns)
            && (replication.coupling == Coupling::Sharing
                || !view.influence_of_replicas(replication).is_blind)
    };
    let forgetful = net.replications.iter().find(forgets_what_matters)?;
    Some(Inconclusive::ForgottenRuns(forgetful.element))
}

/// The activity over a collection within which this loop stays. No collection is endless, so
/// neither is that run.
pub(super) fn endless_collection(net: &Net, round: &[Step]) -> Option<ElementId> {
    for replication in &net.replications {
        let Replicas::OpenEnded { more, .. } = &replication.replicas else {
            continue;
        };
        let adds_instance = |step: &Step| more.contains(&step.transition);
        let begins_anew = |step: &Step| {
            let label = net.label(step);
            label.element == replication.element && !label.via.is_empty()
        };
        if round.iter().any(adds_instance) && !round.iter().any(begins_anew) {
            return Some(replication.element);
        }
    }
    None
}

/// The net with as few replicas as stand for all.
pub(super) fn reduced(model: &Rc<Net>, purpose: Purpose) -> Rc<Net> {
    if model.replications.is_empty() {
        return model.clone();
    }
    let mut reduction = Reduction::new(model, purpose);
    for replication in &model.replications {
        reduction.reduce(replication);
    }
    Rc::new(reduction.net)
}

/// The net with as few as stand for all of those replicas that take no step which `is_seen`. The
/// others stay as they are. It has the same runs and endings as the model, as far as the seen steps
/// tell.
pub fn without_unseen_replicas(model: &Rc<Net>, is_seen: impl Fn(&Transition) -> bool) -> Rc<Net> {
    let seen: Vec<ElementId> = model
        .transitions
        .iter()
        .filter(|transition| is_seen(transition))
        .map(|transition| transition.label.element)
        .collect();
    let purpose = Purpose {
        precision: Precision::Exact,
        ..Purpose::default()
    };
    let mut reduction = Reduction::new(model, purpose);
    for replication in &model.replications {
        if !seen.iter().any(|&element| replication.covers(element)) {
            reduction.reduce(replication);
        }
    }
    Rc::new(reduction.net)
}
