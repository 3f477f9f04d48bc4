//! Guesses repairs: first for the flaws of the drawing, then for each counterexample, at the
//! elements that its explanation blames and back along its run.

mod flows;
mod gateways;
mod suspects;

use super::assessment::Assessment;
use super::loose::LooseFlow;
use super::repair::Repair;
use faultline_bpmn::structure::Dominance;
use faultline_bpmn::{Gateway, Model, NodeId};
use faultline_check::analysis::{Check, Outcome, Verdict};
use std::cell::LazyCell;
use suspects::Suspects;

/// How many repairs are guessed from one kind of clue.
const MAX_PER_CLUE: usize = 8;

/// How much speaks for a repair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Odds {
    /// The explanation blames the element, and the drawing calls for the change.
    Likely,
    /// Only one of the two.
    Possible,
}

pub struct Candidate {
    pub repair: Repair,
    /// The check whose counterexample led to it. Without one, it is for a flaw of the drawing.
    pub aim: Option<Check>,
    pub odds: Odds,
}

/// The slips of the hand that only the file's text and picture show.
#[derive(Default)]
pub struct Slips {
    pub loose_flows: Vec<LooseFlow>,
    /// For each stray event, the repair that attaches it.
    pub strays: Vec<Repair>,
}

/// Each repair once, the best first.
pub fn candidates(assessment: &Assessment, slips: &Slips) -> Vec<Candidate> {
    let model = &assessment.model;
    let dominance = LazyCell::new(|| Dominance::of(model));
    let mut guesses = Guesses {
        model,
        aim: None,
        all: Vec::new(),
    };
    let is_open = |repair: &&Repair| assessment.is_flawed(&model.nodes[repair.site()].id);
    guesses.add(Odds::Likely, slips.strays.iter().filter(is_open).cloned());
    guesses.for_loose_flows(assessment, &slips.loose_flows);
    for culprits in &assessment.masked {
        for (gateway, node) in model.nodes.iter_enumerated() {
            if culprits.contains(&node.id) {
                let retypings = gateways::retypings(model, &dominance, gateway);
                guesses.add(Odds::Likely, retypings.expected);
            }
        }
    }
    // A second token often ends in a deadlock far away, so `safe` comes first, as it does in
    // `Check::ALL`.
    for check in Check::ALL {
        let outcome = assessment.outcome(check);
        if outcome.verdict == Verdict::Violated {
            guesses.aim = Some(check);
            guesses.for_violation(&dominance, check, outcome);
        }
    }

    guesses.all.sort_by_key(|candidate| candidate.odds);
    let mut distinct: Vec<Candidate> = Vec::new();
    for candidate in guesses.all {
        if distinct.iter().all(|kept| kept.repair != candidate.repair) {
            distinct.push(candidate);
        }
    }
    distinct
}

struct Guesses<'a> {
    model: &'a Model,
    /// That of the candidates that are being added.
    aim: Option<Check>,
    all: Vec<Candidate>,
}

impl Guesses<'_> {
    /// Only the main file is changed, so repairs in called files are dropped.
    fn add(&mut self, odds: Odds, repairs: impl IntoIterator<Item = Repair>) {
        for repair in repairs {
            let process = self.model.nodes[repair.site()].process;
            if self.model.processes[process].file == 0 {
                let aim = self.aim;
                self.all.push(Candidate { repair, aim, odds });
            }
        }
    }

    /// Attaches loose flows, all at once and one by one. If there are none, it tries new flows.
    fn for_loose_flows(&mut self, assessment: &Assessment, loose_flows: &[LooseFlow]) {
        let is_open =
            |flow: &&LooseFlow| !flow.guesses.is_empty() && assessment.is_flawed(&flow.id);
        let open: Vec<&LooseFlow> = loose_flows.iter().filter(is_open).collect();
        if open.is_empty() {
            return self.add(Odds::Possible, flows::connections(assessment));
        }
        if open.len() > 1 {
            let best = open.iter().map(|flow| flow.guesses[0].clone());
            self.add(Odds::Likely, [Repair::Reconnect(best.collect())]);
        }
        for flow in open.iter().take(MAX_PER_CLUE) {
            let guesses = flow.guesses.iter();
            let mut repairs = guesses.map(|guess| Repair::Reconnect(vec![guess.clone()]));
            self.add(Odds::Likely, repairs.next());
            self.add(Odds::Possible, repairs);
        }
    }

    fn for_violation(&mut self, dominance: &Dominance, check: Check, outcome: &Outcome) {
        let model = self.model;
        let Suspects { blamed, passed } = Suspects::of(model, outcome);
        if matches!(check, Check::Completes | Check::NoDeadActivities) {
            self.for_blocked_loops(dominance);
        }
        let near = blamed.iter().chain(&passed);
        let duplicates = near.flat_map(|&node| flows::duplicates(model, node));
        self.add(Odds::Likely, duplicates.take(MAX_PER_CLUE));
        if let (Check::Completes, Some(&stuck)) = (check, blamed.first()) {
            self.add(Odds::Likely, flows::defaults(model, stuck));
        }
        for &node in &blamed {
            let retypings = gateways::retypings(model, dominance, node);
            self.add(Odds::Likely, retypings.expected);
            self.add(Odds::Likely, gateways::joins(model, dominance, node));
            self.add(Odds::Possible, retypings.others);
            if check == Check::Completes {
                self.add(Odds::Possible, gateways::timeouts(model, node));
            }
        }
        let mismatches = passed.iter().flat_map(|&node| {
            let mut repairs = gateways::retypings(model, dominance, node).expected;
            repairs.extend(gateways::joins(model, dominance, node));
            repairs
        });
        self.add(Odds::Possible, mismatches.take(MAX_PER_CLUE));
    }

    /// No run passes a parallel gateway that waits for its own loop, so a counterexample may point
    /// far from it.
    fn for_blocked_loops(&mut self, dominance: &Dominance) {
        let nodes = &self.model.nodes;
        let waits_for_itself = |&node: &NodeId| {
            nodes[node].gateway() == Some(Gateway::Parallel) && dominance.is_loop_header(node)
        };
        let blocked = nodes.indices().filter(waits_for_itself).take(MAX_PER_CLUE);
        let to = Gateway::Exclusive;
        self.add(
            Odds::Likely,
            blocked.map(|gateway| Repair::Retype { gateway, to }),
        );
    }
}
