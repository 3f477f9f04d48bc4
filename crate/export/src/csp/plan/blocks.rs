//! Scopes in CSP#. A fault that must stop other work only marks itself as due, and is then the
//! event that interrupts its scope. So nothing can happen between the fault and its effect.

use super::*;
use crate::c_like::CONNECTIVES;
use faultline_bpmn::compile::MAX_COUNT;

impl<'a> Writer<'a> {
    pub(super) fn leap(&mut self, leap: &'a Jump) -> Next {
        if let Some(handler) = self.near.get(&leap.catcher).cloned() {
            return self.thrown(leap, Vec::new(), Vec::new(), handler).into();
        }
        let flag = self
            .variables
            .declare(&mut self.script, &format!("{} due", leap.tag.name));
        let statements = self
            .variables
            .cells(&flag)
            .into_iter()
            .map(|cell| format!("{cell} = 1;"))
            .collect();
        self.due.push((leap, flag));
        Next {
            statements,
            term: Term::stop(),
        }
    }

    fn thrown(
        &mut self,
        leap: &Jump,
        mut conditions: Vec<String>,
        mut statements: Vec<String>,
        handler: Term,
    ) -> Term {
        conditions.extend((leap.needs != Predicate::TRUE).then(|| self.condition(&leap.needs)));
        statements.extend(self.variables.statements(&mut self.script, &leap.changes));
        handler
            .after_event(&self.script.names.of(&leap.tag.name), &statements)
            .guarded(&CONNECTIVES.all(conditions))
    }

    /// What `write` gives, until a leap goes to one of the handlers.
    pub(super) fn interruptible(
        &mut self,
        handlers: FxHashMap<Option<Mark>, Term>,
        write: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        let first = self.due.len();
        self.near.extend(handlers.clone());
        let body = write(self);
        self.near
            .retain(|catcher, _| !handlers.contains_key(catcher));
        let inside = self.due[first..].to_vec();
        let resets: Vec<String> = inside
            .iter()
            .flat_map(|(_, flag)| self.variables.reset(flag))
            .collect();
        let mut interrupts = Vec::new();
        for (leap, flag) in inside
            .iter()
            .rev()
            .filter(|(leap, _)| handlers.contains_key(&leap.catcher))
        {
            let is_due = self
                .variables
                .cells(flag)
                .into_iter()
                .map(|cell| format!("{cell} == 1"))
                .collect();
            interrupts.push(self.thrown(
                leap,
                vec![CONNECTIVES.any(is_due)],
                resets.clone(),
                handlers[&leap.catcher].clone(),
            ));
        }
        if interrupts.is_empty() {
            body
        } else {
            Term::Joined(
                Operator::Interrupt,
                vec![body, Term::joined(Operator::Either, interrupts)],
            )
        }
    }

    pub(super) fn block(&mut self, block: &'a Block) -> Term {
        let counts = match block.instances {
            Instances::Single => {
                let term = self.scope(block);
                return self.titled(&block.tag, term);
            }
            Instances::Exactly(count) => count.min(MAX_COUNT)..=count.min(MAX_COUNT),
            Instances::Some => 1..=self.options.instance_bound(),
        };
        let calls = self.instances(block, *counts.end(), |_, _, next| next.after(""));
        let side_by_side =
            |count: u32| Term::joined(Operator::Interleave, calls[..count as usize].to_vec());
        Term::joined(Operator::Internal, counts.map(side_by_side))
    }

    fn scope(&mut self, block: &'a Block) -> Term {
        let mut handlers = FxHashMap::default();
        for catcher in &block.catchers {
            // A handler that takes over directly is still inside the interrupt, but nothing is due
            // there.
            let term = self.whole(&catcher.steps);
            handlers.insert(
                Some(catcher.tag.mark),
                if matches!(term, Term::Word(_)) {
                    term
                } else {
                    self.named(&catcher.tag, term)
                },
            );
        }
        self.interruptible(handlers, |this| match block.watchers.is_empty() {
            true => this.whole(&block.body),
            false => this.apart(|this| this.watched(block)),
        })
    }

    /// Defines the process of one instance, and returns a call for each copy. `finish` gets the
    /// call of the process itself, and its body.
    fn instances(
        &mut self,
        block: &'a Block,
        copies: u32,
        finish: impl FnOnce(&mut Self, Term, Next) -> Term,
    ) -> Vec<Term> {
        let name = self.name(&block.tag);
        self.variables.enter(block.tag.mark, copies);
        let own = name.clone() + self.variables.parameters();
        let body = self.apart(|this| this.steps(&block.body, Term::skip().into()));
        let body = body.led_by(self.variables.first_values());
        let term = finish(self, Term::Word(own.clone()), body);
        self.variables.leave();
        self.script.define(block.tag.span.first, &own, &term);
        (0..copies)
            .map(|copy| Term::Word(name.clone() + &self.variables.arguments(copy, copies)))
            .collect()
    }

    fn watched(&mut self, block: &'a Block) -> Term {
        let (repeats, instances) = (self.options.repeat_bound(), self.options.instance_bound());
        let (mut parts, mut resets) = (Vec::new(), Vec::new());
        for Watcher {
            event,
            needs,
            until,
            block,
        } in &block.watchers
        {
            let count = self
                .variables
                .declare(&mut self.script, &format!("{} count", event.tag.name));
            resets.extend(self.variables.reset(&count));
            parts.extend(self.instances(
                block,
                if repeats > 1 { instances } else { 1 },
                |this, own, body| {
                    let count = this.variables.cells(&count).concat();
                    let body = Next {
                        term: body.term.then(own),
                        ..body
                    }
                    .led_by(vec![format!("{count}++;")]);
                    let start = body
                        .after(&this.event(event))
                        .guarded(&format!("{} && {count} < {repeats}", this.condition(needs)));
                    Term::joined(
                        Operator::Either,
                        [start, Term::skip().guarded(&this.condition(until))],
                    )
                },
            ));
        }
        parts.insert(
            0,
            self.steps(&block.body, Term::skip().into())
                .led_by(resets)
                .after(""),
        );
        Term::joined(Operator::Interleave, parts)
    }
}
