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
//! `many` and `localized` prove what they can on coarser nets. Whatever is left meets a cut, and is
//! `unknown`.

pub(super) mod localized;
pub(super) mod many;
mod observer;
mod tails;

use crate::net::*;
use crate::property::Property;
use observer::{Observation, Observer};
use std::rc::Rc;

/// What the reduced net is for.
#[derive(Clone, Copy, Default)]
pub(super) struct Purpose<'a> {
    pub rule: Option<&'a Property>,
    pub unfair: bool,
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

/// Whether the model itself can take these steps.
pub(super) fn is_real(net: &Net, run: &[Step]) -> bool {
    net.run(&net.initial, run).is_some_and(|end| {
        Guard::empty(net.places_where(|it| it == Role::Overflow)).holds(net, &end)
    })
}

/// Why no verdict on the reduced net would be one on the model.
pub(super) fn obstacle(net: &Net, purpose: Purpose) -> Option<String> {
    let observer = Observer::new(net, purpose.rule);
    let matters = |it: &&Replication| it.coupling == Coupling::Sharing || !observer.of(it).is_blind;
    let forgetful = net
        .replications
        .iter()
        .filter(|it| matches!(it.replicas, Replicas::ForgottenRuns))
        .find(matters)?;
    Some(format!(
        "{} can run more than once before it is compensated, and Faultline compensates only its latest run. \
         Set repeats to check it that way.",
        faultline_base::text::capitalized(&net.elements[forgetful.element].phrase)
    ))
}

/// The activity over a collection within which this loop stays. No collection is endless, so
/// neither is that run.
pub(super) fn endless_collection(net: &Net, round: &[Step]) -> Option<ElementId> {
    let is_endless = |it: &&Replication| {
        let Replicas::OpenEnded { more, .. } = &it.replicas else {
            return false;
        };
        let begins =
            |step: &Step| net.label(step).element == it.element && !net.label(step).via.is_empty();
        round.iter().any(|step| more.contains(&step.transition)) && !round.iter().any(begins)
    };
    net.replications
        .iter()
        .find(is_endless)
        .map(|it| it.element)
}

/// The net with as few replicas as stand for all.
pub(super) fn reduced(model: &Rc<Net>, purpose: Purpose) -> Rc<Net> {
    if model.replications.is_empty() {
        return model.clone();
    }
    let mut reduction = Reduction {
        model,
        net: Net::clone(model),
        purpose,
        observer: Observer::new(model, purpose.rule),
    };
    model
        .replications
        .iter()
        .for_each(|replication| reduction.reduce(replication));
    Rc::new(reduction.net)
}

/// The net with as few as stand for all of those replicas that take no step which `is_seen`. The
/// others stay as they are. It has the same runs and endings as the model, as far as the seen steps
/// tell.
pub fn without_unseen_replicas(model: &Rc<Net>, is_seen: impl Fn(&Transition) -> bool) -> Rc<Net> {
    let seen: Vec<ElementId> = model
        .transitions
        .iter()
        .filter(|it| is_seen(it))
        .map(|it| it.label.element)
        .collect();
    let purpose = Purpose {
        precision: Precision::Exact,
        ..Purpose::default()
    };
    let mut reduction = Reduction {
        model,
        net: Net::clone(model),
        purpose,
        observer: Observer::new(model, None),
    };
    let is_unseen = |it: &&Replication| {
        !seen
            .iter()
            .any(|element| it.region.binary_search(element).is_ok())
    };
    model
        .replications
        .iter()
        .filter(is_unseen)
        .for_each(|replication| reduction.reduce(replication));
    Rc::new(reduction.net)
}

struct Reduction<'a> {
    model: &'a Net,
    net: Net,
    purpose: Purpose<'a>,
    observer: Observer<'a>,
}

impl Reduction<'_> {
    fn reduce(&mut self, replication: &Replication) {
        let Observation { movers, is_blind } = self.observer.of(replication);
        let precision = self.purpose.precision;
        let cutoff = match replication.coupling {
            Coupling::Independent => movers.map(|movers| movers + 1),
            Coupling::Mingling if is_blind && precision != Precision::Unmingled => Some(1),
            _ => None,
        };
        let may_shorten = precision == Precision::SmallCounts && is_blind;
        match (&replication.replicas, cutoff) {
            // Without fairness, an event can fire forever while none of its tokens moves.
            (Replicas::SidePath(path), _)
                if self.purpose.unfair && path.is_endless && !is_blind => {}
            (Replicas::SidePath(path), Some(most)) => self.limit_firings(path, most),
            (Replicas::Offshoot(offshoot), Some(_))
                if is_blind && !self.counts_tokens_of(replication) =>
            {
                self.thin_out(offshoot)
            }
            (Replicas::Copies(copies), _) => self.limit_copies(copies, cutoff, is_blind),
            (&Replicas::RoundsLeft(left), Some(most)) if may_shorten => self.shorten(left, most),
            (&Replicas::RoundsDone(done), Some(_)) if may_shorten => {
                self.net
                    .transitions
                    .iter_mut()
                    .for_each(|it| it.effects.retain(|effect| effect.place != done));
            }
            (&Replicas::Completions(done), Some(most))
                if matches!(precision, Precision::SmallCounts | Precision::Colors) =>
            {
                let counting = self
                    .effects_on(done)
                    .filter(|effect| effect.op == Op::Add(1));
                counting.for_each(|effect| effect.op = Op::Raise(most));
            }
            (&Replicas::OpenEnded { ref more, spare }, Some(most)) if self.purpose.unfair => {
                for &id in more {
                    self.require(id, !Guard::at_least(spare, most - 1));
                    self.net.transitions[id]
                        .effects
                        .push(Effect::always(spare, Op::Add(1)));
                }
            }
            _ => {}
        }
    }

    fn counts_tokens_of(&self, replication: &Replication) -> bool {
        match self.purpose.counted_files {
            CountedFiles::None => false,
            CountedFiles::Main => self.model.elements[replication.element].file == 0,
            CountedFiles::All => true,
        }
    }

    /// The fork starts the path only while no token is on it.
    fn thin_out(&mut self, offshoot: &Offshoot) {
        let is_clear = Guard::empty(offshoot.tokens.iter().copied());
        for effect in self
            .effects_on(offshoot.entry)
            .filter(|effect| matches!(effect.op, Op::Add(_)))
        {
            effect.when = std::mem::take(&mut effect.when).and(is_clear.clone());
        }
    }

    fn require(&mut self, id: TransitionId, guard: Guard) {
        let transition = &mut self.net.transitions[id];
        transition.guard = std::mem::take(&mut transition.guard).and(guard);
    }

    fn effects_on(&mut self, place: PlaceId) -> impl Iterator<Item = &mut Effect> {
        self.net
            .transitions
            .iter_mut()
            .flat_map(|it| &mut it.effects)
            .filter(move |effect| effect.place == place)
    }

    /// Makes an activity begin with no more than `most` rounds left.
    fn shorten(&mut self, left: PlaceId, most: u32) {
        for effect in self.effects_on(left) {
            if let Op::Add(count) = &mut effect.op {
                *count = most.min(*count);
            }
        }
    }

    /// After `most` firings, the event waits until their tokens are gone.
    fn limit_firings(&mut self, path: &SidePath, most: u32) {
        let is_clear = Guard::empty(path.tokens.iter().copied());
        for &id in &path.firings {
            if path.is_closed && most == 1 {
                self.require(id, is_clear.clone());
                continue;
            }
            self.require(
                id,
                Guard::any([is_clear.clone(), Guard::Within(path.spare, 0, most - 1)]),
            );
            let restart = Effect {
                when: is_clear.clone(),
                place: path.spare,
                op: Op::Set(0),
            };
            self.net.transitions[id]
                .effects
                .extend([restart, Effect::always(path.spare, Op::Raise(most))]);
        }
    }

    fn limit_copies(&mut self, copies: &Copies, cutoff: Option<u32>, is_blind: bool) {
        let for_colors = u32::from(self.purpose.precision == Precision::Colors);
        let cutoff = cutoff.filter(|&most| most <= copies.capacity);
        let kept = match (copies.demand, cutoff) {
            (Demand::Optional, Some(most)) => most + for_colors,
            // An instance that waits for room can make up for it later, unless the rule sees when
            // it runs.
            (Demand::Token, Some(_)) if is_blind => tails::ALWAYS_KEPT,
            (Demand::Cardinality(left), Some(most))
                if self.purpose.precision == Precision::SmallCounts =>
            {
                self.shorten(left, most);
                most
            }
            (Demand::Cardinality(_), Some(most)) if is_blind => most + for_colors,
            (Demand::Trigger, _) => return self.let_tails_finish(copies),
            _ => return,
        };
        for id in self.starts_from(copies, kept) {
            self.require(id, Guard::FALSE);
        }
    }

    /// The transitions that start a copy other than the first `kept`, or that find no room for one.
    fn starts_from(&self, copies: &Copies, kept: u32) -> Vec<TransitionId> {
        let starts = |transition: &Transition| {
            let given: Vec<usize> = transition.gives().map(PlaceId::index).collect();
            let mut later = copies.places.iter().skip(kept as usize);
            given.contains(&copies.overflow.index())
                || later.any(|copy| {
                    given.iter().any(|it| copy.contains(it)) && !tails::belongs_to(transition, copy)
                })
        };
        self.model
            .transitions
            .iter_enumerated()
            .filter(|(_, it)| starts(it))
            .map(|(id, _)| id)
            .collect()
    }

    /// A further instance waits while another only has to finish by itself.
    fn let_tails_finish(&mut self, copies: &Copies) {
        let finishing: Vec<Guard> = copies
            .places
            .iter()
            .map(|it| tails::is_finishing(self.model, it, &self.observer))
            .collect();
        let first_later = copies
            .places
            .get(tails::ALWAYS_KEPT as usize)
            .map_or(copies.overflow.index(), |it| it.start);
        let is_later =
            |place: PlaceId| (first_later..=copies.overflow.index()).contains(&place.index());
        for id in self.starts_from(copies, tails::ALWAYS_KEPT) {
            // A signal starts an instance only where an effect's condition holds.
            let effects = self.model.transitions[id].effects.iter();
            let starting = effects
                .filter(|it| is_later(it.place) && matches!(it.op, Op::Add(_)))
                .map(|it| it.when.clone());
            let starts = Guard::any(starting);
            let starts = if starts.is_false() {
                Guard::TRUE
            } else {
                starts
            };
            self.require(id, !starts.and(Guard::any(finishing.iter().cloned())));
        }
    }
}
