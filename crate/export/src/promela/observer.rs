//! Shows a claim just the steps that its rule sees.
//!
//! SPIN reads every state. So after each step the model sets `seen` if the rule sees the step, and
//! only then updates the bits of the atoms. A run that ends is followed by empty steps, since SPIN
//! repeats its last state.
//!
//! A run may also go on forever without a visible step. For such a model, `quiet` guesses the
//! moment, and invisible steps count as empty ones from then on. After a wrong guess nothing is
//! seen any more, and claims ignore such runs.

use super::names::Names;
use crate::c_like::CONNECTIVES;
use faultline_check::net::GuardNotation;
use faultline_check::net::{ElementId, Guard, Net, Phase, Transition};
use faultline_check::property::Atom;
use faultline_rules::logic::can_fire;

/// The value of `quiet` after a wrong guess.
const SPOILED: usize = 255;
pub const MAX_CLAIMS: usize = SPOILED - 1;

/// What an observer keeps. A number is that of an atom.
#[derive(Clone, Copy)]
pub enum Bit {
    /// The rule sees the last step.
    Seen,
    /// It has seen some step.
    Began,
    /// The last step that it saw was its first.
    First,
    Holds(usize),
    /// The atom's event has happened in this step.
    Fired(usize),
    /// The atom's guard held before this step.
    Held(usize),
}

pub struct Observer<'a> {
    /// From 1 on.
    pub number: usize,
    pub atoms: &'a [Atom],
    /// Whether the net has a cycle that the rule might not see.
    pub may_go_quiet: bool,
}

/// The elements whose firing an atom reacts to.
pub fn events(atom: &Atom) -> &[ElementId] {
    match atom {
        Atom::Fires(elements) | Atom::HasFired(elements) => elements,
        _ => &[],
    }
}

/// Drops each invisible transition that takes from a place which no other one fills. A cycle would
/// be left over.
fn has_invisible_cycle(net: &Net, atoms: &[Atom]) -> bool {
    let is_seen = |transition: &Transition| {
        net.is_visible(&transition.label)
            || (transition.branching.is_none()
                && atoms
                    .iter()
                    .any(|atom| can_fire(net, transition, events(atom))))
    };
    let mut left: Vec<&Transition> = net
        .transitions
        .iter()
        .filter(|transition| transition.label.phase != Phase::Setup && !is_seen(transition))
        .collect();
    loop {
        let mut is_filled = vec![false; net.places.len()];
        left.iter()
            .flat_map(|transition| transition.gives())
            .for_each(|place| is_filled[place.index()] = true);
        let before = left.len();
        left.retain(|transition| {
            transition
                .takes
                .iter()
                .all(|(place, _)| is_filled[place.index()])
        });
        if left.len() == before {
            return before > 0;
        }
    }
}

impl<'a> Observer<'a> {
    pub fn new(number: usize, atoms: &'a [Atom], net: &Net) -> Self {
        Self {
            number,
            atoms,
            may_go_quiet: has_invisible_cycle(net, atoms),
        }
    }

    pub fn bit(&self, bit: Bit) -> String {
        let rule = self.number;
        match bit {
            Bit::Seen => format!("r{rule}_seen"),
            Bit::Began => format!("r{rule}_began"),
            Bit::First => format!("r{rule}_first"),
            Bit::Holds(atom) => format!("r{rule}_is{atom}"),
            Bit::Fired(atom) => format!("r{rule}_fired{atom}"),
            Bit::Held(atom) => format!("r{rule}_held{atom}"),
        }
    }

    fn numbered_atoms(&self) -> impl Iterator<Item = (usize, &Atom)> {
        self.atoms.iter().enumerate()
    }

    fn guards(&self) -> impl Iterator<Item = (usize, &Guard)> {
        self.numbered_atoms()
            .filter_map(|(number, atom)| match atom {
                Atom::State(guard) | Atom::Becomes(guard) => Some((number, guard)),
                _ => None,
            })
    }

    fn fired(&self) -> Vec<String> {
        self.numbered_atoms()
            .filter(|(_, atom)| !events(atom).is_empty())
            .map(|(number, _)| self.bit(Bit::Fired(number)))
            .collect()
    }

    pub fn declaration(&self) -> String {
        let mut bits = Vec::from([Bit::Seen, Bit::Began, Bit::First].map(|bit| self.bit(bit)));
        bits.extend(self.fired());
        bits.extend(self.guards().map(|(number, _)| self.bit(Bit::Held(number))));
        bits.extend(
            self.numbered_atoms()
                .map(|(number, _)| self.bit(Bit::Holds(number))),
        );
        format!("bit {};", bits.join(", "))
    }

    /// What to do after a step, the first state or the last. The variable `moment` tells which.
    pub fn statements(&self, names: &Names) -> Vec<String> {
        let (seen, began, own) = (self.bit(Bit::Seen), self.bit(Bit::Began), self.number);
        let changes = self.guards().map(|(number, guard)| {
            format!(
                "{} != ({})",
                self.bit(Bit::Held(number)),
                names.guard(guard)
            )
        });
        let causes = CONNECTIVES.any(
            ["task".to_owned()]
                .into_iter()
                .chain(self.fired())
                .chain(changes)
                .collect(),
        );
        let sees_first = self
            .atoms
            .iter()
            .any(|atom| matches!(atom, Atom::State(_) | Atom::Becomes(_) | Atom::HasFired(_)));
        let mut lines = vec![format!(
            "{seen} = (moment == FIRST -> {sees_first} : (moment == LAST || {causes}))"
        )];
        let mut is_empty = "moment == LAST".to_owned();
        if self.may_go_quiet {
            lines.push(format!(
                "quiet = (quiet == {own} && {seen} -> {SPOILED} : quiet)"
            ));
            lines.push(format!("{seen} = (quiet == {own} || quiet == 0 && {seen})"));
            is_empty = format!("({is_empty} || quiet == {own})");
        }
        for (number, atom) in self.numbered_atoms() {
            let (bit, fired) = (self.bit(Bit::Holds(number)), self.bit(Bit::Fired(number)));
            let value = match atom {
                Atom::Fires(_) => fired,
                Atom::HasFired(_) => format!("({bit} || {fired})"),
                Atom::State(guard) => names.guard(guard),
                Atom::Becomes(guard) => {
                    format!(
                        "(!{} && {})",
                        self.bit(Bit::Held(number)),
                        names.guard(guard)
                    )
                }
                Atom::Deadlock => "(moment == LAST && !FINISHED)".to_owned(),
                Atom::Step => format!("(moment == STEP && !({is_empty}))"),
                Atom::Empty => is_empty.clone(),
            };
            lines.push(format!("{bit} = ({seen} -> ({value}) : {bit})"));
        }
        lines.extend(self.guards().map(|(number, guard)| {
            format!("{} = ({})", self.bit(Bit::Held(number)), names.guard(guard))
        }));
        lines.extend(self.fired().iter().map(|fired| format!("{fired} = 0")));
        lines.push(format!(
            "{0} = ({seen} -> !{began} : {0})",
            self.bit(Bit::First)
        ));
        lines.push(format!("{began} = ({began} || {seen})"));
        lines
    }
}
