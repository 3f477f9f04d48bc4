//! Restricts each kind of replication to its cutoff, by changing guards and effects.

use super::influence::{Influence, RuleView};
use super::{CountedFiles, Precision, Purpose, tails};
use crate::analysis::Fairness;
use crate::net::{
    Copies, Coupling, Demand, Effect, Guard, Net, Offshoot, Op, PlaceId, Replicas, Replication,
    SidePath, Transition, TransitionId,
};
use std::ops::Range;

pub struct Reduction<'a> {
    model: &'a Net,
    pub net: Net,
    purpose: Purpose<'a>,
    view: RuleView<'a>,
}

impl<'a> Reduction<'a> {
    pub fn new(model: &'a Net, purpose: Purpose<'a>) -> Self {
        Self {
            model,
            net: model.clone(),
            purpose,
            view: RuleView::new(model, purpose.rule),
        }
    }

    pub fn reduce(&mut self, replication: &Replication) {
        let influence = self.view.influence_of_replicas(replication);
        let is_blind = influence.is_blind;
        let precision = self.purpose.precision;
        let is_unfair = self.purpose.fairness == Fairness::Unfair;
        let may_shorten = precision == Precision::SmallCounts && is_blind;
        let cutoff = match replication.coupling {
            Coupling::Independent => influence.movers.map(|movers| movers + 1),
            Coupling::Mingling if is_blind && precision != Precision::Unmingled => Some(1),
            Coupling::Mingling | Coupling::Sharing => None,
        };
        match (&replication.replicas, cutoff) {
            // Without fairness, an event can fire forever while none of its tokens moves.
            (Replicas::SidePath(path), _) if is_unfair && path.is_endless && !is_blind => {}
            (Replicas::SidePath(path), Some(most)) => self.limit_firings(path, most),
            (Replicas::Offshoot(offshoot), Some(_))
                if is_blind && !self.counts_tokens_of(replication) =>
            {
                self.thin_out(offshoot);
            }
            (Replicas::Copies(copies), _) => self.limit_copies(copies, cutoff, influence),
            (&Replicas::RoundsLeft(left), Some(most)) if may_shorten => self.shorten(left, most),
            (&Replicas::RoundsDone(done), Some(_)) if may_shorten => self.stop_counting(done),
            (&Replicas::Completions(done), Some(most))
                if matches!(precision, Precision::SmallCounts | Precision::Colors) =>
            {
                self.count_up_to(done, most);
            }
            (Replicas::OpenEnded { more, spare }, Some(most)) if is_unfair => {
                self.limit_further_instances(more, *spare, most);
            }
            _ => {}
        }
    }

    fn counts_tokens_of(&self, replication: &Replication) -> bool {
        match self.purpose.counted_files {
            CountedFiles::None => false,
            CountedFiles::Main => self.model.elements[replication.element].is_in_main_file(),
            CountedFiles::All => true,
        }
    }

    fn effects_on(&mut self, place: PlaceId) -> impl Iterator<Item = &mut Effect> {
        let transitions = self.net.transitions.iter_mut();
        let effects = transitions.flat_map(|transition| &mut transition.effects);
        effects.filter(move |effect| effect.place == place)
    }

    /// The fork starts the path only while no token is on it.
    fn thin_out(&mut self, offshoot: &Offshoot) {
        let is_clear = Guard::empty(offshoot.tokens.iter().copied());
        for effect in self.effects_on(offshoot.entry) {
            if matches!(effect.op, Op::Add(_)) {
                effect.when = std::mem::take(&mut effect.when).and(is_clear.clone());
            }
        }
    }

    /// Makes an activity begin with no more than `most` rounds left.
    fn shorten(&mut self, left: PlaceId, most: u32) {
        for effect in self.effects_on(left) {
            if let Op::Add(count) = &mut effect.op {
                *count = most.min(*count);
            }
        }
    }

    fn stop_counting(&mut self, counter: PlaceId) {
        for transition in &mut self.net.transitions {
            transition.effects.retain(|effect| effect.place != counter);
        }
    }

    fn count_up_to(&mut self, counter: PlaceId, most: u32) {
        for effect in self.effects_on(counter) {
            if effect.op == Op::Add(1) {
                effect.op = Op::Raise(most);
            }
        }
    }

    /// `more` are the steps that decide for an instance after the first, and `spare` counts them.
    fn limit_further_instances(&mut self, more: &[TransitionId], spare: PlaceId, most: u32) {
        for &id in more {
            let transition = &mut self.net.transitions[id];
            transition.require(!Guard::at_least(spare, most - 1));
            transition.effects.push(Effect::always(spare, Op::Add(1)));
        }
    }

    /// After `most` firings, the event waits until their tokens are gone.
    fn limit_firings(&mut self, path: &SidePath, most: u32) {
        let is_clear = Guard::empty(path.tokens.iter().copied());
        for &id in &path.firings {
            let firing = &mut self.net.transitions[id];
            if path.is_closed && most == 1 {
                firing.require(is_clear.clone());
                continue;
            }
            let has_room = Guard::Within(path.spare, 0, most - 1);
            firing.require(Guard::any([is_clear.clone(), has_room]));
            let restart = Effect {
                when: is_clear.clone(),
                place: path.spare,
                op: Op::Set(0),
            };
            let count = Effect::always(path.spare, Op::Raise(most));
            firing.effects.extend([restart, count]);
        }
    }

    fn limit_copies(&mut self, copies: &Copies, cutoff: Option<u32>, influence: Influence) {
        let precision = self.purpose.precision;
        let extra_for_colors = u32::from(precision == Precision::Colors);
        let cutoff = cutoff.filter(|&most| most <= copies.capacity);
        let kept = match (copies.demand, cutoff) {
            (Demand::Optional, Some(most)) => most + extra_for_colors,
            // An instance that waits for room can make up for it later, unless the rule sees when
            // it runs.
            (Demand::Token, Some(_)) if influence.is_blind => tails::ALWAYS_KEPT,
            (Demand::Cardinality(left), Some(most)) if precision == Precision::SmallCounts => {
                self.shorten(left, most);
                most
            }
            (Demand::Cardinality(_), Some(most)) if influence.is_blind => most + extra_for_colors,
            (Demand::Trigger, _) => return self.let_tails_finish(copies),
            _ => return,
        };
        for id in self.starts_after(copies, kept) {
            self.net.transitions[id].require(Guard::FALSE);
        }
    }

    /// The transitions that start a copy other than the first `kept`, or that find no room for one.
    fn starts_after(&self, copies: &Copies, kept: u32) -> Vec<TransitionId> {
        let starts = |transition: &Transition, copy: &Range<usize>| {
            let mut given = transition.gives();
            given.any(|place| copy.contains(&place.index())) && !tails::belongs_to(transition, copy)
        };
        let starts_later_copy = |&id: &TransitionId| {
            let transition = &self.model.transitions[id];
            let mut later = copies.places.iter().skip(kept as usize);
            transition.gives().any(|place| place == copies.overflow)
                || later.any(|copy| starts(transition, copy))
        };
        let transitions = self.model.transitions.indices();
        transitions.filter(starts_later_copy).collect()
    }

    /// A further instance waits while another only has to finish by itself.
    fn let_tails_finish(&mut self, copies: &Copies) {
        let each_copy = copies.places.iter();
        let some_is_finishing =
            Guard::any(each_copy.map(|copy| tails::is_finishing(self.model, copy, &self.view)));
        let first_later = match copies.places.get(tails::ALWAYS_KEPT as usize) {
            Some(copy) => copy.start,
            None => copies.overflow.index(),
        };
        let later_places = first_later..=copies.overflow.index();
        for id in self.starts_after(copies, tails::ALWAYS_KEPT) {
            // A signal starts an instance only where an effect's condition holds.
            let mut conditions = Vec::new();
            for effect in &self.model.transitions[id].effects {
                if later_places.contains(&effect.place.index()) && matches!(effect.op, Op::Add(_)) {
                    conditions.push(effect.when.clone());
                }
            }
            let mut starts = Guard::any(conditions);
            if starts.is_false() {
                starts = Guard::TRUE;
            }
            self.net.transitions[id].require(!starts.and(some_is_finishing.clone()));
        }
    }
}
