//! A chart bound to a model, and what is left of it after each message: its derivative, in the
//! sense of Brzozowski.

use super::CASE_COST;
use super::parse::{ChartItem, MessageKind};
use crate::binder::Binder;
use crate::logic::Fuel;
use faultline_base::Result;
use faultline_check::property::Letter;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chain {
    pub wanted: bool,
    /// The atom of each link.
    pub links: Vec<Letter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub kind: MessageKind,
    pub strict: bool,
    pub atom: Letter,
    pub before: Vec<Chain>,
    pub after: Vec<Chain>,
}

/// A part of a chart that is still to come, as an index of [`Chart::parts`].
pub type Rest = usize;

pub const DONE: Rest = 0;

/// What an option costs beside `CASE_COST`, for each part next to it.
const SIBLING_COST: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Part {
    Message(usize),
    Sequence(Vec<Rest>),
    Alt(Vec<Rest>),
    Par(Vec<Rest>),
    Loop { least: u32, most: u32, body: Rest },
}

/// How a rest can go on.
#[derive(Clone, Default)]
pub struct Options {
    /// The regular and required messages that can come next, each with what is left after it.
    pub next: Vec<(usize, Rest)>,
    /// The fail messages that are forbidden from here on. Since they must not come, the chart goes
    /// on past them.
    pub forbidden: Vec<usize>,
    pub can_end: bool,
    /// Whether it is a violation if none of `next` comes.
    pub is_obliged: bool,
}

pub struct Chart {
    pub messages: IndexSet<Message, FxBuildHasher>,
    parts: IndexSet<Part, FxBuildHasher>,
    pub fuel: Fuel,
}

impl Chart {
    pub fn bind(binder: &mut Binder, items: &[ChartItem]) -> Result<(Self, Rest)> {
        let mut chart = Self {
            messages: IndexSet::default(),
            parts: IndexSet::default(),
            fuel: Fuel::default(),
        };
        chart.parts.insert(Part::Sequence(Vec::new()));
        let whole = chart.sequence(binder, items)?;
        Ok((chart, whole))
    }

    fn sequence(&mut self, binder: &mut Binder, items: &[ChartItem]) -> Result<Rest> {
        let parts = items
            .iter()
            .map(|item| self.item(binder, item))
            .collect::<Result<Vec<Rest>>>()?;
        Ok(self.join(Part::Sequence, parts))
    }

    fn item(&mut self, binder: &mut Binder, item: &ChartItem) -> Result<Rest> {
        let mut each = |branches: &[Vec<ChartItem>]| {
            branches
                .iter()
                .map(|branch| self.sequence(binder, branch))
                .collect::<Result<Vec<Rest>>>()
        };
        let part = match item {
            ChartItem::Alt { branches } => Part::Alt(each(branches)?),
            ChartItem::Par { branches } => Part::Par(each(branches)?),
            ChartItem::Loop { least, most, body } => Part::Loop {
                least: *least,
                most: *most,
                body: self.sequence(binder, body)?,
            },
            ChartItem::Message {
                kind,
                strict,
                names,
                constraints,
            } => {
                let mut atom = |names: &Vec<_>| -> Result<Letter> {
                    Ok(1 << binder.event(&(0..0), binder.any_of(names)?)?)
                };
                let mut message = Message {
                    kind: *kind,
                    strict: *strict,
                    atom: atom(names)?,
                    before: Vec::new(),
                    after: Vec::new(),
                };
                for constraint in constraints {
                    let chain = Chain {
                        wanted: constraint.wanted,
                        links: constraint
                            .chain
                            .iter()
                            .map(&mut atom)
                            .collect::<Result<_>>()?,
                    };
                    if constraint.after {
                        message.after.push(chain);
                    } else {
                        message.before.push(chain);
                    }
                }
                Part::Message(self.messages.insert_full(message).0)
            }
        };
        Ok(self.parts.insert_full(part).0)
    }

    fn join(&mut self, kind: fn(Vec<Rest>) -> Part, mut parts: Vec<Rest>) -> Rest {
        parts.retain(|&part| part != DONE);
        match parts[..] {
            [] => DONE,
            [only] => only,
            _ => self.parts.insert_full(kind(parts)).0,
        }
    }

    /// Alternatives that begin with the same message are still open after it, so each message is
    /// listed once.
    pub fn options(&mut self, rest: Rest) -> Result<Options> {
        let mut options = self.derive(rest)?;
        options.next.sort();
        options.next.dedup();
        let mut merged = Vec::new();
        for same in options.next.chunk_by(|(one, _), (other, _)| one == other) {
            let (message, mut rest) = same[0];
            if same.len() > 1 {
                let alternatives = same.iter().map(|&(_, rest)| rest).collect();
                rest = self.parts.insert_full(Part::Alt(alternatives)).0;
            }
            merged.push((message, rest));
        }
        options.next = merged;
        Ok(options)
    }

    fn derive(&mut self, rest: Rest) -> Result<Options> {
        let part = self.parts[rest].clone();
        let mut options = match part {
            Part::Message(message) => self.derive_message(message),
            Part::Loop { least, most, body } => self.derive_loop(least, most, body)?,
            Part::Sequence(ref parts) | Part::Alt(ref parts) | Part::Par(ref parts) => {
                self.derive_group(&part, parts)?
            }
        };
        options.is_obliged &= !options.can_end;
        Ok(options)
    }

    fn derive_message(&self, message: usize) -> Options {
        match self.messages[message].kind {
            MessageKind::Fail => Options {
                forbidden: vec![message],
                can_end: true,
                ..Options::default()
            },
            kind => Options {
                next: vec![(message, DONE)],
                is_obliged: kind == MessageKind::Required,
                ..Options::default()
            },
        }
    }

    fn derive_loop(&mut self, least: u32, most: u32, body: Rest) -> Result<Options> {
        let mut further_rounds = DONE;
        if most > 1 {
            let shorter = Part::Loop {
                least: least.saturating_sub(1),
                most: most - 1,
                body,
            };
            further_rounds = self.parts.insert_full(shorter).0;
        }
        let mut options = self.derive(body)?;
        for (_, left) in &mut options.next {
            *left = self.join(Part::Sequence, vec![*left, further_rounds]);
        }
        options.can_end |= least == 0;
        Ok(options)
    }

    /// `parts` are those of `group`.
    fn derive_group(&mut self, group: &Part, parts: &[Rest]) -> Result<Options> {
        let is_choice = matches!(group, Part::Alt(_));
        let mut options = Options {
            can_end: !is_choice,
            ..Options::default()
        };
        for (index, &part) in parts.iter().enumerate() {
            let inner = self.derive(part)?;
            let count = 1 + inner.next.len() + inner.forbidden.len();
            self.fuel
                .burn(count * (CASE_COST + SIBLING_COST * parts.len()))?;
            let (earlier, later) = (&parts[..index], &parts[index + 1..]);
            for (message, left) in inner.next {
                let left = match group {
                    Part::Sequence(_) => self.join(Part::Sequence, [&[left], later].concat()),
                    Part::Par(_) => self.join(Part::Par, [earlier, &[left], later].concat()),
                    _ => left,
                };
                options.next.push((message, left));
            }
            options.forbidden.extend(inner.forbidden);
            options.is_obliged |= inner.is_obliged;
            if is_choice {
                options.can_end |= inner.can_end;
            } else {
                options.can_end &= inner.can_end;
            }
            if matches!(group, Part::Sequence(_)) && !inner.can_end {
                break;
            }
        }
        Ok(options)
    }
}
