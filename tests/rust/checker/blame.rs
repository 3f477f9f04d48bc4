//! On seeded random models: a finding blames the right element, says what its run shows, and
//! ignores the XML's order.

use crate::*;
use faultline_check::analysis::fault::*;
use faultline_check::analysis::{Depth, diagnose};
use faultline_check::net::{ElementId, Net, State, Step};
use faultline_models::random::{Messaging, Mix, blocks, collaboration, graph, with_faults};
use faultline_models::shapes::shuffled;
use faultline_models::{Cases, bpmn, seeds};

/// The goal: the first finding names the gateway for 99% of the swaps that break a model.
const SWAPS_PER_MISS: usize = 100;

fn sound(seed: u64) -> String {
    match seed % 4 {
        0 => collaboration(seed, 2, 8, 3, Mix::FLAT, Messaging::InStep),
        1 => blocks(seed, 4 + seed as usize % 25, Mix::FLAT),
        _ => blocks(seed, 4 + seed as usize % 15, Mix::SCOPES),
    }
}

#[test]
fn the_first_finding_names_the_swapped_gateway() {
    let mut cases = Cases::listed(["xor", "and", "safe", "completes"]);
    let (mut broken, mut missed) = (0, Vec::new());
    for seed in seeds(600) {
        let (before, after) = (sound(seed), with_faults(seed, &sound(seed), 1));
        let mut changed = after
            .split_whitespace()
            .zip(before.split_whitespace())
            .filter(|(new, old)| new != old);
        let Some((new_kind, swapped)) = changed.next().and_then(|(new, _)| new.split_once(':'))
        else {
            continue;
        };
        let findings = open(&after).checks().standard().findings;
        let Some(first) = findings.first() else {
            continue;
        };
        broken += 1;
        cases.meet(new_kind);
        cases.meet(first.kind.name());
        if !first.elements.iter().any(|id| id == swapped)
            || !first.message.contains(&format!("\"{swapped}\""))
        {
            missed.push(format!("{seed}, {swapped}: {}", first.message));
        }
    }
    eprintln!("{} of {broken} named", broken - missed.len());
    assert!(
        missed.len() * SWAPS_PER_MISS <= broken,
        "{}",
        missed.join("\n")
    );
    cases.assert_all_met();
}

fn any_model(seed: u64) -> String {
    match seed % 4 {
        0 => collaboration(seed, 3, 4, 4, Mix::SCOPES, Messaging::AtRandom),
        1 => graph(seed, 7, &["or", "xor", "and"], seed as usize % 3),
        2 => blocks(seed, 7, Mix::EVERYTHING),
        _ => with_faults(seed, &sound(seed / 4), 2),
    }
}

/// What a sentence may claim of a run, told from the run alone.
struct Facts<'a> {
    net: &'a Net,
    run: &'a [Step],
    end: State,
}

impl Facts<'_> {
    fn steps_of(&self, element: ElementId) -> impl Iterator<Item = &Step> {
        self.run
            .iter()
            .filter(move |step| self.net.label(step).element == element)
    }

    fn has_fired(&self, element: ElementId) -> bool {
        self.steps_of(element).next().is_some()
    }

    fn tokens_on(&self, element: ElementId) -> u32 {
        let places = self
            .net
            .places
            .iter_enumerated()
            .filter(|(_, it)| it.element == element && it.role.counts());
        places.map(|(place, _)| self.end[place]).sum()
    }

    fn has_token(&self, node: ElementId) -> bool {
        let flows = self
            .net
            .elements
            .iter_enumerated()
            .filter(|(_, it)| it.kind == ElementKind::Flow);
        let mut incoming = flows.filter(|(_, flow)| flow.ends.unwrap().1 == node);
        let by_race = |flow: ElementId| {
            let source = self.net.elements[flow].ends.unwrap().0;
            self.net.elements[source].kind == ElementKind::EventGateway && self.has_token(source)
        };
        self.tokens_on(node) > 0
            || incoming.any(|(flow, _)| self.tokens_on(flow) > 0 || by_race(flow))
    }

    fn is_origin(&self, Origin { parting, merge }: &Origin) -> bool {
        let forks = |element| {
            self.steps_of(element)
                .any(|step| self.net.filled(step).len() > 1)
        };
        let is_parting = match *parting {
            Parting::Fork(fork) => forks(fork),
            Parting::Loop(fork) => forks(fork) && self.steps_of(fork).count() > 1,
            Parting::SideEvent(event) => self
                .steps_of(event)
                .any(|step| self.net.label(step).non_interrupting),
            Parting::Quantity(step) | Parting::After(step) => self.has_fired(step),
            Parting::Starts => true,
        };
        is_parting && merge.is_none_or(|merge| self.steps_of(merge).count() > 1)
    }

    fn is_missing(
        &self,
        Missing {
            place,
            came_before,
            cause,
        }: &Missing,
    ) -> bool {
        let mut state = self.net.initial.clone();
        let ever = self.run.iter().any(|step| {
            state = self.net.fire(&state, step).unwrap();
            state[*place] > 0
        });
        let is_cause = match cause {
            Cause::OnePath(split) => {
                self.has_fired(*split)
                    && self
                        .steps_of(*split)
                        .all(|it| self.net.filled(it).len() == 1)
            }
            Cause::Diverted(Diversion {
                by,
                turn: Turn::Takes(flows),
            }) => self.steps_of(*by).any(|it| self.net.filled(it) == *flows),
            Cause::Diverted(Diversion {
                by,
                turn: Turn::Completes,
            }) => self
                .steps_of(*by)
                .any(|it| self.net.label(it).completes.contains(by)),
            Cause::Diverted(Diversion { by, .. }) => self.has_fired(*by),
            Cause::Unreachable(element) => !self.has_fired(*element),
            Cause::Surplus(origin) => ever && self.is_origin(origin),
            Cause::UsedUp(element) => ever && self.has_fired(*element),
            Cause::Waits(element) => self.has_token(*element),
            Cause::OwnLoop => true,
        };
        self.end[*place] == 0 && ever == *came_before && is_cause
    }

    fn shows(&self, fault: &Fault) -> bool {
        match fault {
            Fault::SecondToken { at, origin } => {
                (self.tokens_on(*at) > 1 || self.steps_of(*at).count() > 1)
                    && self.is_origin(origin)
            }
            Fault::Stuck { waiter, wait } => {
                let can_fire = self
                    .net
                    .steps(&self.end, 1)
                    .iter()
                    .any(|step| self.net.label(step).element == *waiter);
                let is_waiting = if let Wait::For { missing, .. } = wait {
                    self.is_missing(missing)
                } else {
                    true
                };
                self.has_token(*waiter) && !can_fire && is_waiting
            }
            Fault::Undelivered { message, reason } => {
                let taken = self
                    .run
                    .iter()
                    .any(|step| self.net.label(step).receives.contains(message));
                let is_reason = match reason {
                    Refusal::SentTooOften { .. } => taken,
                    Refusal::ReceiverNotReached { missing, .. } => {
                        !taken && self.is_missing(missing)
                    }
                    _ => !taken,
                };
                self.tokens_on(*message) > 0 && self.net.is_finished(&self.end) && is_reason
            }
            Fault::Circling { through, .. } => self
                .run
                .last()
                .is_some_and(|step| through.contains(&self.net.label(step).element)),
            Fault::Masked { stuck, .. }
            | Fault::UnreachableEnds {
                stuck: Some(stuck), ..
            } => self.shows(stuck),
            Fault::Dead { .. } | Fault::UnreachableEnds { .. } | Fault::Worded(_) => true,
        }
    }
}

#[test]
fn each_sentence_is_true_of_its_own_run() {
    let mut cases = Cases::listed(["SecondToken", "Stuck", "Circling", "Undelivered", "Dead"]);
    let mut untrue = Vec::new();
    for seed in seeds(400) {
        let net = open(&any_model(seed)).net;
        for (_, evidence) in diagnose(&net, Depth::Findings, &Budget::default()).faults {
            let facts = Facts {
                net: &net,
                run: &evidence.run,
                end: net.run(&net.initial, &evidence.run).unwrap(),
            };
            let fault = format!("{:?}", evidence.fault);
            cases.meet(fault.split(' ').next().unwrap());
            if !facts.shows(&evidence.fault) {
                untrue.push(format!("{seed}: {}", evidence.explanation(&net).message));
            }
        }
    }
    assert!(untrue.is_empty(), "{}", untrue.join("\n"));
    cases.assert_all_met();
}

#[test]
fn causes_runs_fixes_and_counts_do_not_depend_on_the_order_of_the_xml() {
    for seed in seeds(80) {
        let results = |text: &str| {
            let document = open_bytes(&[text.as_bytes()], Options::default()).unwrap();
            let mut report = document.checks().standard();
            let fixes: Vec<String> = document
                .editor()
                .fixes(&report)
                .into_iter()
                .map(|fix| fix.title)
                .collect();
            for finding in &mut report.findings {
                finding.line = 0;
                finding
                    .consequences
                    .iter_mut()
                    .for_each(|consequence| consequence.line = 0);
            }
            // A model with second tokens may have no end of states.
            let is_safe = report.checks["safe"].verdict == Verdict::Holds;
            serde_json::json!([report, fixes, is_safe.then(|| document.states().count())])
        };
        let text = bpmn(&any_model(seed));
        assert_eq!(
            results(&text),
            results(&shuffled(seed, &text)),
            "seed {seed}"
        );
    }
}
