//! The whole file for a BPEL process: its channels, a partner for each partner link, and the
//! assertions.

use super::super::finishing;
use super::*;
use indexmap::IndexSet;

pub fn from_plan(plans: &Plans, options: &Options) -> String {
    let plan = &plans.all[0];
    let (script, variables) = (Script::new(), Variables::new(&plans.variables));
    let mut writer = Writer {
        script,
        variables,
        options,
        channels: IndexMap::new(),
        direct_catchers: FxHashMap::default(),
        due: Vec::new(),
    };
    let (actions, faults) = writer.name_events(plan);
    let own = writer.script.names.fresh(&plan.tag.name) + "()";
    let ends = FxHashMap::from_iter([(None, Term::skip())]);
    let mut term = writer.interruptible(ends, |writer| writer.complete_term(&plan.steps));
    // Instances would share the variables, so a process that has any holds one conversation.
    let start = only_start(plan, &actions).filter(|_| !writer.variables.are_used);
    if let Some(start) = start {
        writer
            .script
            .declarations
            .push("var count = 1; /* how many instances the partner starts */".to_owned());
        let serve = Term::joined(
            Operator::Interleave,
            [term.without_first_event(), Term::Word(own.clone())],
        );
        term = Term::joined(
            Operator::GeneralChoice,
            [
                serve.after_event(&writer.event(start), &[]),
                Term::skip().guarded("count == 0"),
            ],
        );
    }
    writer.script.define(0, &own, &term);
    let mut parts = vec![finishing(&mut writer.script, Term::Word(own))];
    parts.extend(writer.partners(start.and_then(|action| action.kind.message())));
    let mut remarks = vec![
        format!("{}, written by Faultline as CSP# for PAT.", plan.tag.name),
        "Data is abstracted to choices among events. A partner sends whatever is awaited, and takes everything."
            .to_owned(),
    ];
    if has_links(plan) {
        let remark = "A link is 0 while undecided, then 1 on a dead path, 2 if false or used, and 3 \
            if true.";
        remarks.push(remark.to_owned());
    }
    let claims: Vec<String> = faults
        .iter()
        .map(|fault| format!("|= [] !{fault}"))
        .collect();
    writer.script.finish(
        &remarks,
        &Term::joined(Operator::Interleave, parts),
        "finished == 1",
        &claims,
    )
}

/// The first step, if it takes a message that no other action takes.
fn only_start<'a>(plan: &'a Plan, actions: &[&Action]) -> Option<&'a Action> {
    let Step::Action(first) = plan.steps.first()? else {
        return None;
    };
    let receives = matches!(first.kind, ActionKind::Receive(_) | ActionKind::Catch(_));
    let alike = actions
        .iter()
        .filter(|action| action.kind.message() == first.kind.message());
    (receives && alike.count() == 1).then_some(first)
}

fn has_links(plan: &Plan) -> bool {
    let mut found = false;
    visit_steps(&plan.steps, &mut |step| {
        found |= matches!(step, Step::Parallel(flow) if !flow.links.is_empty());
    });
    found
}

impl<'a> Writer<'a> {
    /// Gives activities the first pick of names. Returns the actions, and the events of the faults
    /// that end the process.
    fn name_events(&mut self, plan: &'a Plan) -> (Vec<&'a Action>, IndexSet<String>) {
        let (mut actions, mut faults) = (Vec::new(), IndexSet::new());
        visit_steps(&plan.steps, &mut |step| {
            actions.extend(step.actions());
            if let Step::Jump(jump) = step {
                let event = self.script.names.event(&jump.tag.name);
                if jump.problem.is_some() {
                    faults.insert(event);
                }
            }
        });
        for action in &actions {
            match action.kind.message() {
                None => drop(self.script.names.event(&action.tag.name)),
                Some(key) if self.channels.contains_key(&key) => {}
                Some((message, sends)) => {
                    let label = format!("{} {}", message.partner, message.name);
                    let suffix = if sends { "out" } else { "in" };
                    let channel = self.script.names.fresh_with_suffix(&label, suffix);
                    self.script
                        .declarations
                        .push(format!("channel {channel} 0;"));
                    self.channels.insert((message, sends), channel);
                }
            }
        }
        (actions, faults)
    }

    /// `start` is the message that starts an instance.
    fn partners(&mut self, start: Option<(&Message, bool)>) -> Vec<Term> {
        let links: IndexSet<&String> = self
            .channels
            .keys()
            .map(|(message, _)| &message.partner)
            .collect();
        let mut partners = Vec::new();
        for link in links {
            let own = self.script.names.fresh(link) + "()";
            let mut offers = Vec::new();
            for (&(message, process_sends), channel) in &self.channels {
                if message.partner != *link {
                    continue;
                }
                let again = Term::Word(own.clone());
                let event = format!("{channel}{}", if process_sends { "?x" } else { "!0" });
                offers.push(if start == Some((message, process_sends)) {
                    again
                        .after_event(&event, &["count--;".to_owned()])
                        .guarded("count > 0")
                } else {
                    again.after_event(&event, &[])
                });
            }
            offers.push(Term::skip().guarded("finished == 1"));
            let term = Term::joined(Operator::GeneralChoice, offers);
            self.script.define(u32::MAX, &own, &term);
            partners.push(Term::Word(own));
        }
        partners
    }
}
