//! Scopes in CSP#. A fault that must stop other work only marks itself as due, and is then the
//! event that interrupts its scope. So nothing can happen between the fault and its effect.

use super::*;
use crate::c_like::CONNECTIVES;
use faultline_bpmn::compile::MAX_COUNT;

impl<'a> Writer<'a> {
    pub(super) fn jump(&mut self, jump: &'a Jump) -> Continuation {
        if let Some(handler) = self.direct_catchers.get(&jump.catcher).cloned() {
            return self.thrown(jump, Vec::new(), Vec::new(), handler).into();
        }
        let flag = self
            .variables
            .declare(&mut self.script, &format!("{} due", jump.tag.name));
        let statements = self
            .variables
            .cells(&flag)
            .into_iter()
            .map(|cell| format!("{cell} = 1;"))
            .collect();
        self.due.push((jump, flag));
        Continuation {
            statements,
            term: Term::stop(),
        }
    }

    fn thrown(
        &mut self,
        jump: &Jump,
        mut conditions: Vec<String>,
        mut statements: Vec<String>,
        handler: Term,
    ) -> Term {
        if jump.guard != Predicate::TRUE {
            conditions.push(self.condition(&jump.guard));
        }
        statements.extend(self.variables.statements(&mut self.script, &jump.updates));
        handler
            .after_event(&self.script.names.event(&jump.tag.name), &statements)
            .guarded(&CONNECTIVES.all(conditions))
    }

    /// What `write` gives, until a jump goes to one of the handlers.
    pub(super) fn interruptible(
        &mut self,
        handlers: FxHashMap<Option<TagId>, Term>,
        write: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        let first = self.due.len();
        self.direct_catchers.extend(handlers.clone());
        let body = write(self);
        self.direct_catchers
            .retain(|catcher, _| !handlers.contains_key(catcher));
        let inside = self.due[first..].to_vec();
        let resets: Vec<String> = inside
            .iter()
            .flat_map(|(_, flag)| self.variables.reset(flag))
            .collect();
        let mut interrupts = Vec::new();
        for (jump, flag) in inside
            .iter()
            .rev()
            .filter(|(jump, _)| handlers.contains_key(&jump.catcher))
        {
            let is_due = self
                .variables
                .cells(flag)
                .into_iter()
                .map(|cell| format!("{cell} == 1"))
                .collect();
            interrupts.push(self.thrown(
                jump,
                vec![CONNECTIVES.any(is_due)],
                resets.clone(),
                handlers[&jump.catcher].clone(),
            ));
        }
        if interrupts.is_empty() {
            body
        } else {
            Term::Joined(
                Operator::Interrupt,
                vec![body, Term::joined(Operator::GeneralChoice, interrupts)],
            )
        }
    }

    pub(super) fn block(&mut self, block: &'a Block) -> Term {
        let counts = match block.instances {
            Instances::Single => {
                let term = self.scope(block);
                return self.named_if_activity(&block.tag, term);
            }
            Instances::Exactly(count) => count.min(MAX_COUNT)..=count.min(MAX_COUNT),
            Instances::Unknown => 1..=self.options.instance_bound(),
        };
        let calls = self.instances(block, *counts.end(), |_, _, next| next.after(""));
        let side_by_side =
            |count: u32| Term::joined(Operator::Interleave, calls[..count as usize].to_vec());
        Term::joined(Operator::InternalChoice, counts.map(side_by_side))
    }

    fn scope(&mut self, block: &'a Block) -> Term {
        let mut handlers = FxHashMap::default();
        for catcher in &block.catchers {
            // A handler that takes over directly is still inside the interrupt, but nothing is due
            // there.
            let term = self.complete_term(&catcher.steps);
            handlers.insert(
                Some(catcher.tag.id),
                if matches!(term, Term::Word(_)) {
                    term
                } else {
                    self.named(&catcher.tag, term)
                },
            );
        }
        self.interruptible(handlers, |this| {
            if block.event_handlers.is_empty() {
                this.complete_term(&block.body)
            } else {
                this.without_direct_catchers(|this| this.with_event_handlers(block))
            }
        })
    }

    /// Defines the process of one instance, and returns a call for each copy. `finish` gets the
    /// call of the process itself, and its body.
    fn instances(
        &mut self,
        block: &'a Block,
        copies: u32,
        finish: impl FnOnce(&mut Self, Term, Continuation) -> Term,
    ) -> Vec<Term> {
        let name = self.name(&block.tag);
        self.variables.enter(block.tag.id, copies);
        let own = name.clone() + self.variables.parameters();
        let body =
            self.without_direct_catchers(|this| this.steps(&block.body, Term::skip().into()));
        let body = body.after_statements(self.variables.first_values());
        let term = finish(self, Term::Word(own.clone()), body);
        self.variables.leave();
        self.script.define(block.tag.span.first, &own, &term);
        (0..copies)
            .map(|copy| Term::Word(name.clone() + &self.variables.arguments(copy, copies)))
            .collect()
    }

    fn with_event_handlers(&mut self, block: &'a Block) -> Term {
        let (repeats, instances) = (self.options.repeat_bound(), self.options.instance_bound());
        let (mut parts, mut resets) = (Vec::new(), Vec::new());
        for EventHandler {
            event,
            guard,
            until,
            block,
        } in &block.event_handlers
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
                    let body = Continuation {
                        term: body.term.then(own),
                        ..body
                    }
                    .after_statements(vec![format!("{count}++;")]);
                    let start = body
                        .after(&this.event(event))
                        .guarded(&format!("{} && {count} < {repeats}", this.condition(guard)));
                    Term::joined(
                        Operator::GeneralChoice,
                        [start, Term::skip().guarded(&this.condition(until))],
                    )
                },
            ));
        }
        parts.insert(
            0,
            self.steps(&block.body, Term::skip().into())
                .after_statements(resets)
                .after(""),
        );
        Term::joined(Operator::Interleave, parts)
    }
}
