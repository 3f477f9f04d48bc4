//! A chart bound to a model, and what is left of it after each message.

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
                        &mut message.after
                    } else {
                        &mut message.before
                    }
                    .push(chain);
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
        let merged = options
            .next
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| match same {
                [only] => *only,
                _ => (
                    same[0].0,
                    self.parts
                        .insert_full(Part::Alt(same.iter().map(|&(_, rest)| rest).collect()))
                        .0,
                ),
            });
        options.next = merged.collect();
        Ok(options)
    }

    fn derive(&mut self, rest: Rest) -> Result<Options> {
        let part = self.parts[rest].clone();
        let mut options = Options {
            can_end: !matches!(part, Part::Alt(_)),
            ..Options::default()
        };
        match &part {
            &Part::Message(message) if self.messages[message].kind == MessageKind::Fail => {
                options.forbidden.push(message)
            }
            &Part::Message(message) => {
                let is_obliged = self.messages[message].kind == MessageKind::Required;
                options = Options {
                    next: vec![(message, DONE)],
                    can_end: false,
                    is_obliged,
                    ..options
                };
            }
            &Part::Loop { least, most, body } => {
                let again = Part::Loop {
                    least: least.saturating_sub(1),
                    most: most - 1,
                    body,
                };
                let again = if most == 1 {
                    DONE
                } else {
                    self.parts.insert_full(again).0
                };
                options = self.derive(body)?;
                options
                    .next
                    .iter_mut()
                    .for_each(|(_, left)| *left = self.join(Part::Sequence, vec![*left, again]));
                options.can_end |= least == 0;
            }
            Part::Sequence(parts) | Part::Alt(parts) | Part::Par(parts) => {
                let mut has_free_way = false;
                for (at, &inner) in parts.iter().enumerate() {
                    let inner = self.derive(inner)?;
                    self.fuel.burn(
                        (1 + inner.next.len() + inner.forbidden.len()) * (100 + 8 * parts.len()),
                    )?;
                    for (message, left) in inner.next {
                        let left = match part {
                            Part::Sequence(_) => {
                                self.join(Part::Sequence, [&[left], &parts[at + 1..]].concat())
                            }
                            Part::Par(_) => self.join(
                                Part::Par,
                                [&parts[..at], &[left], &parts[at + 1..]].concat(),
                            ),
                            _ => left,
                        };
                        options.next.push((message, left));
                    }
                    options.forbidden.extend(inner.forbidden);
                    options.is_obliged |= inner.is_obliged;
                    has_free_way |= inner.can_end;
                    options.can_end = if matches!(part, Part::Alt(_)) {
                        has_free_way
                    } else {
                        options.can_end && inner.can_end
                    };
                    if matches!(part, Part::Sequence(_)) && !inner.can_end {
                        break;
                    }
                }
            }
        }
        options.is_obliged &= !options.can_end;
        Ok(options)
    }
}
