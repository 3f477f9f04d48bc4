//! The transitions, prepared for one layout: which of them a marked place wakes, and the bit masks
//! of plain ones.

use super::layout::Layout;
use crate::net::{Net, Op, PlaceId, Transition, TransitionId};
use index_vec::IndexVec;

/// What a transition does to one word, where each place that it touches has one bit.
#[derive(Clone, Copy, Default)]
pub struct Masks {
    pub word: usize,
    pub need: u64,
    pub clear: u64,
    pub set: u64,
    /// Bits that must be 0 before the step, or else a count outgrows its bit.
    pub clash: u64,
}

pub struct Candidate {
    pub transition: TransitionId,
    /// Whether the masks are all there is to the transition. Otherwise they are blank.
    pub is_plain: bool,
    pub masks: [Masks; 2],
    /// Its wakers before this one. It is tried for the first that is marked only.
    pub earlier: usize,
}

pub struct Plan {
    pub woken: IndexVec<PlaceId, Vec<Candidate>>,
    pub always: Vec<Candidate>,
    pub wakers: IndexVec<TransitionId, Vec<PlaceId>>,
}

impl Plan {
    pub fn new(net: &Net, layout: &Layout, caps: &IndexVec<PlaceId, u32>) -> Self {
        let wakers: IndexVec<TransitionId, _> =
            net.transitions.iter().map(Transition::wakers).collect();
        let mut plan = Self {
            woken: net.places.iter().map(|_| Vec::new()).collect(),
            always: Vec::new(),
            wakers,
        };
        for (id, transition) in net.transitions.iter_enumerated() {
            let masks = masks(transition, layout, caps);
            let candidate = |earlier| Candidate {
                transition: id,
                is_plain: masks.is_some(),
                masks: masks.unwrap_or_default(),
                earlier,
            };
            if plan.wakers[id].is_empty() {
                plan.always.push(candidate(0));
            }
            for (earlier, &place) in plan.wakers[id].iter().enumerate() {
                plan.woken[place].push(candidate(earlier));
            }
        }
        plan
    }

    /// Visits the transitions that the state's marked places wake.
    #[inline(always)]
    pub fn each_candidate(
        &self,
        layout: &Layout,
        state: &[u64],
        mut visit: impl FnMut(&Candidate),
    ) {
        layout.each_marked(
            state,
            #[inline(always)]
            |place| {
                for candidate in &self.woken[place] {
                    visit(candidate);
                }
            },
        );
        self.always.iter().for_each(visit);
    }
}

/// `None` unless the transition only moves single tokens, within two words.
fn masks(
    transition: &Transition,
    layout: &Layout,
    caps: &IndexVec<PlaceId, u32>,
) -> Option<[Masks; 2]> {
    if !transition.guard.is_true() || !transition.after.is_true() || transition.branching.is_some()
    {
        return None;
    }
    let mut words: Vec<Masks> = Vec::new();
    for &(place, count) in &transition.takes {
        if count != 1 {
            return None;
        }
        let (masks, bit) = bit_of(place, &mut words, layout, caps)?;
        masks.need |= bit;
        masks.clear |= bit;
    }
    for effect in &transition.effects {
        if !effect.when.is_true() {
            return None;
        }
        let (masks, bit) = bit_of(effect.place, &mut words, layout, caps)?;
        match effect.op {
            Op::Set(0) | Op::Drop => {
                masks.clear |= bit;
                masks.set &= !bit;
            }
            Op::Set(1) => masks.set |= bit,
            Op::Add(1) | Op::Raise(1..) if masks.set & bit == 0 => {
                masks.set |= bit;
                masks.clash |= bit & !masks.clear;
            }
            _ => return None,
        }
    }
    match words[..] {
        [only] => Some([only, Masks::default()]),
        [one, other] => Some([one, other]),
        _ => None,
    }
}

/// The masks of the place's word, which are added if they are new, and its bit. `None` unless the
/// place is one bit that may be set.
fn bit_of<'a>(
    place: PlaceId,
    words: &'a mut Vec<Masks>,
    layout: &Layout,
    caps: &IndexVec<PlaceId, u32>,
) -> Option<(&'a mut Masks, u64)> {
    let field = layout.fields[place];
    if field.max != 1 || caps[place] == 0 {
        return None;
    }
    let word = field.word as usize;
    if !words.iter().any(|masks| masks.word == word) {
        words.push(Masks {
            word,
            ..Masks::default()
        });
    }
    let masks = words.iter_mut().find(|masks| masks.word == word)?;
    Some((masks, field.mask()))
}
