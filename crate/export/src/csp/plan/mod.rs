//! CSP# that follows a BPEL process: a named process for each structured activity, loops as
//! recursion, and data as events. Each step is written after what follows it, so that it can lead
//! straight into that.

mod blocks;
mod system;

pub use system::from_plan;

use super::Script;
use super::term::{Operator, Term};
use super::variables::{Variable, Variables};
use faultline_bpel::plan::*;
use faultline_bpmn::Predicate;
use faultline_bpmn::compile::Options;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// What follows a step, with the statements that the step itself must run.
#[derive(Clone)]
struct Continuation {
    statements: Vec<String>,
    term: Term,
}

struct Writer<'a> {
    script: Script,
    variables: Variables<'a>,
    options: &'a Options,
    /// By their message, and whether the process sends it.
    channels: IndexMap<(&'a Message, bool), String>,
    /// The catchers that can simply take over here, since nothing runs beside this step or waits
    /// for its end. `None` is the end of the process.
    direct_catchers: FxHashMap<Option<TagId>, Term>,
    /// The other jumps so far, each with the variable that is set once it is due.
    due: Vec<(&'a Jump, Variable)>,
}

impl From<Term> for Continuation {
    fn from(term: Term) -> Self {
        Self {
            statements: Vec::new(),
            term,
        }
    }
}

impl Continuation {
    fn after(self, event: &str) -> Term {
        self.term.after_event(event, &self.statements)
    }

    fn is_end(&self) -> bool {
        self.statements.is_empty() && self.term.is_skip()
    }

    fn after_statements(mut self, statements: Vec<String>) -> Self {
        self.statements.splice(..0, statements);
        self
    }
}

/// A condition as the words of an event.
fn spelled(label: &str) -> String {
    let signs = [
        ("!=", "ne"),
        ("<=", "le"),
        (">=", "ge"),
        ("<", "lt"),
        (">", "gt"),
        ("=", "eq"),
    ];
    signs.iter().fold(label.to_owned(), |text, (sign, word)| {
        text.replace(sign, &format!(" {word} "))
    })
}

/// What the event of an arm says. One without a name of its own is named by its opposite.
fn arm_label(arm: &Arm, arms: &[Arm]) -> String {
    let others = Vec::from_iter(arms.iter().filter(|other| other.tag.id != arm.tag.id));
    match (&*arm.tag.name, &others[..]) {
        ("", [other]) if other.tag.name == "skip" => "joins".to_owned(),
        ("otherwise" | "", [other]) if !other.tag.name.is_empty() => {
            format!("not {}", other.tag.name)
        }
        ("", _) if can_complete(&arm.steps) => "passes".to_owned(),
        ("", _) => "fails".to_owned(),
        (name, _) => name.to_owned(),
    }
}

impl<'a> Writer<'a> {
    fn steps(&mut self, steps: &'a [Step], next: Continuation) -> Continuation {
        steps
            .iter()
            .rev()
            .fold(next, |next, step| self.step(step, next))
    }

    fn complete_term(&mut self, steps: &'a [Step]) -> Term {
        self.steps(steps, Term::skip().into()).after("")
    }

    /// Writes something that a jump cannot simply continue from.
    fn without_direct_catchers<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let direct_catchers = std::mem::take(&mut self.direct_catchers);
        let written = write(self);
        self.direct_catchers = direct_catchers;
        written
    }

    /// What `write` gives, and then `next`.
    fn before(
        &mut self,
        next: Continuation,
        write: impl FnOnce(&mut Self) -> Term,
    ) -> Continuation {
        if next.is_end() {
            write(self)
        } else {
            self.without_direct_catchers(write).then(next.after(""))
        }
        .into()
    }

    /// A new name for the process of an activity. One that the source does not name is known by its
    /// line.
    fn name(&mut self, tag: &Tag) -> String {
        let stem = if tag.name.is_empty() {
            format!("{}{}", tag.element_id, tag.span.first)
        } else {
            tag.name.clone()
        };
        self.script.names.fresh(&stem)
    }

    fn named(&mut self, tag: &Tag, term: Term) -> Term {
        let call = self.name(tag) + self.variables.parameters();
        self.script.define(tag.span.first, &call, &term);
        Term::Word(call)
    }

    /// Names the process if it is one of the source's activities.
    fn named_if_activity(&mut self, tag: &Tag, term: Term) -> Term {
        if tag.source.is_some() {
            self.named(tag, term)
        } else {
            term
        }
    }

    fn event(&mut self, action: &'a Action) -> String {
        let Some((message, sends)) = action.kind.message() else {
            return self.script.names.event(&action.tag.name);
        };
        format!(
            "{}{}",
            self.channels[&(message, sends)],
            if sends { "!0" } else { "?x" }
        )
    }

    fn condition(&mut self, guard: &Predicate) -> String {
        self.variables.condition(&mut self.script, guard)
    }

    fn step(&mut self, step: &'a Step, next: Continuation) -> Continuation {
        match step {
            Step::Set(updates) => {
                next.after_statements(self.variables.statements(&mut self.script, updates))
            }
            Step::Action(action) => next.after(&self.event(action)).into(),
            Step::AwaitLinks(waits) => {
                let condition = self.condition(&Predicate::All(
                    waits.iter().map(|wait| wait.guard.clone()).collect(),
                ));
                next.after("").guarded(&condition).into()
            }
            Step::ReleaseLinks(_) | Step::UnusedHandler(..) => next,
            Step::Parallel(Parallel { tag, branches, .. }) => self.before(next, |this| {
                let branches: Vec<Term> = this.without_direct_catchers(|this| {
                    branches
                        .iter()
                        .map(|branch| this.complete_term(branch))
                        .collect()
                });
                this.named_if_activity(tag, Term::joined(Operator::Interleave, branches))
            }),
            Step::Choice(choice) => {
                let exits = choice
                    .arms
                    .iter()
                    .filter(|arm| !arm.loops_back && can_complete(&arm.steps))
                    .count();
                self.branching(exits, next, |this, next| this.choice(choice, next))
            }
            Step::Pick(tag, arms) => self.branching(
                arms.iter().filter(|(_, steps)| can_complete(steps)).count(),
                next,
                |this, next| {
                    let arms: Vec<Term> = arms
                        .iter()
                        .map(|(action, steps)| {
                            this.steps(steps, next.clone()).after(&this.event(action))
                        })
                        .collect();
                    this.named_if_activity(tag, Term::joined(Operator::GeneralChoice, arms))
                },
            ),
            Step::Block(block) => self.before(next, |this| this.block(block)),
            Step::Jump(jump) => self.jump(jump),
        }
    }

    /// What follows a choice goes into its arms, unless it would be written more than once.
    fn branching(
        &mut self,
        exits: usize,
        next: Continuation,
        write: impl FnOnce(&mut Self, Continuation) -> Term,
    ) -> Continuation {
        if exits < 2 || next.statements.is_empty() && matches!(next.term, Term::Word(_)) {
            write(self, next).into()
        } else {
            self.before(next, |this| write(this, Term::skip().into()))
        }
    }

    fn choice(&mut self, Choice { tag, first, arms }: &'a Choice, next: Continuation) -> Term {
        let own = arms
            .iter()
            .any(|arm| arm.loops_back)
            .then(|| self.name(tag) + self.variables.parameters());
        let mut terms = Vec::new();
        for arm in arms.iter().filter(|arm| arm.guard != Predicate::FALSE) {
            let rest = match &own {
                Some(own) if arm.loops_back => Term::Word(own.clone()).into(),
                _ => next.clone(),
            };
            let label = spelled(&arm_label(arm, arms));
            // The space keeps the name apart from that of an activity with the same words.
            let event = self.script.names.event(&format!(" {label}"));
            let condition = self.condition(&arm.guard);
            terms.push(
                self.steps(&arm.steps, rest)
                    .after(&event)
                    .guarded(&condition),
            );
        }
        let is_free = arms
            .iter()
            .all(|arm| arm.guard == Predicate::TRUE || arm.guard == Predicate::FALSE);
        let term = Term::joined(
            if is_free {
                Operator::InternalChoice
            } else {
                Operator::GeneralChoice
            },
            terms,
        );
        let term = self.steps(first, term.into()).after("");
        let Some(own) = own else {
            return self.named_if_activity(tag, term);
        };
        self.script.define(tag.span.first, &own, &term);
        Term::Word(own)
    }
}
