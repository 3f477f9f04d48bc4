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
            plan.always
                .extend(plan.wakers[id].is_empty().then(|| candidate(0)));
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
    let mut all: Vec<Masks> = Vec::new();
    let takes = transition
        .takes
        .iter()
        .map(|&(place, count)| (count == 1).then_some((place, None)));
    let effects = transition.effects.iter().map(|effect| {
        effect
            .when
            .is_true()
            .then_some((effect.place, Some(effect.op)))
    });
    for part in takes.chain(effects) {
        let (place, op) = part?;
        let field = Some(layout.fields[place]).filter(|field| field.max == 1 && caps[place] > 0)?;
        let (word, bit) = (field.word as usize, field.mask());
        if !all.iter().any(|masks| masks.word == word) {
            (all.len() < 2).then_some(())?;
            all.push(Masks {
                word,
                ..Masks::default()
            });
        }
        let masks = all.iter_mut().find(|masks| masks.word == word)?;
        match op {
            None => (masks.need, masks.clear) = (masks.need | bit, masks.clear | bit),
            Some(Op::Set(0) | Op::Drop) => {
                (masks.clear, masks.set) = (masks.clear | bit, masks.set & !bit)
            }
            Some(Op::Set(1)) => masks.set |= bit,
            Some(Op::Add(1) | Op::Raise(1..)) if masks.set & bit == 0 => {
                (masks.set, masks.clash) = (masks.set | bit, masks.clash | bit & !masks.clear);
            }
            Some(_) => return None,
        }
    }
    Some([*all.first()?, all.get(1).copied().unwrap_or_default()])
}
