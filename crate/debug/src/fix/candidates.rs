//! Guesses repairs from the counterexamples: at the elements that an explanation blames, then back
//! along its run.

use super::loose::Loose;
use super::repair::{EVENT_BASED, Repair};
use super::standing::Standing;
use super::structure::Structure;
use faultline_bpmn::{
    ActivityKind, Endpoint, EventPosition, FlowId, Gateway, Model, Node, NodeId, Trigger,
};
use faultline_check::analysis::{Check, Outcome, Verdict};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// How many elements of an explanation, and how many misfits along its run, are tried.
const MOST_SUSPECTS: usize = 8;
/// How many splits and joins of a run are compared with the drawing around them.
const MOST_PASSED: usize = 200;
/// Pairs of a node's incoming flows are compared, so wider nodes get no new join.
const WIDEST_JOIN: usize = 16;
/// How many flows of a split are tried as its default.
const MOST_DEFAULTS: usize = 2;

/// How much speaks for a repair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Odds {
    /// The explanation blames the element, and the drawing calls for the change.
    Likely,
    /// One of the two.
    Possible,
}

pub struct Candidate {
    pub repair: Repair,
    /// The check whose counterexample led to it. Without one, it is for a flaw of the drawing.
    pub aim: Option<Check>,
    pub odds: Odds,
}

/// The best first.
pub fn candidates(standing: &Standing, loose: &[Loose], strays: &[Repair]) -> Vec<Candidate> {
    let model = &standing.model;
    let mut all: Vec<Candidate> = Vec::new();
    let mut add = |aim, odds, repair: Repair| {
        let process = &model.processes[model.nodes[repair.place()].process];
        all.extend((process.file == 0).then_some(Candidate { repair, aim, odds }));
    };
    let is_flawed = |repair: &&Repair| {
        standing
            .problems
            .iter()
            .any(|it| it.element == model.nodes[repair.place()].id)
    };
    strays
        .iter()
        .filter(is_flawed)
        .for_each(|repair| add(None, Odds::Likely, repair.clone()));
    reconnections(standing, loose)
        .into_iter()
        .for_each(|(odds, repair)| add(None, odds, repair));
    // A second token often ends in a deadlock far away, so `safe` comes first, as it does in
    // `Check::ALL`.
    let violated = Check::ALL
        .into_iter()
        .zip(&standing.outcomes)
        .filter(|(_, it)| it.verdict == Verdict::Violated);
    let mut structure = None;
    for blamed in &standing.masked {
        let structure = structure.get_or_insert_with(|| Structure::new(model));
        for gateway in model
            .nodes
            .indices()
            .filter(|&node| blamed.contains(&model.nodes[node].id))
        {
            types(model, structure, gateway)
                .0
                .into_iter()
                .for_each(|repair| add(None, Odds::Likely, repair));
        }
    }
    for (check, outcome) in violated {
        let structure = structure.get_or_insert_with(|| Structure::new(model));
        let (blamed, passed) = suspects(model, outcome);
        // No run passes a parallel gateway that waits for its own loop, so a counterexample may
        // point far from it.
        let waits_for_itself = |&gateway: &NodeId| {
            model.nodes[gateway].gateway() == Some(Gateway::Parallel)
                && structure.starts_loop(gateway)
        };
        let is_blocked = matches!(check, Check::Completes | Check::NoDeadActivities);
        for gateway in model
            .nodes
            .indices()
            .filter(|it| is_blocked && waits_for_itself(it))
            .take(MOST_SUSPECTS)
        {
            add(
                Some(check),
                Odds::Likely,
                Repair::Retype {
                    gateway,
                    to: Gateway::Exclusive,
                },
            );
        }
        let near = blamed.iter().chain(&passed);
        near.flat_map(|&node| twins(model, node))
            .take(MOST_SUSPECTS)
            .for_each(|it| add(Some(check), Odds::Likely, it));
        if let Some(&stuck) = blamed.first().filter(|_| check == Check::Completes) {
            defaults(model, stuck)
                .into_iter()
                .for_each(|repair| add(Some(check), Odds::Likely, repair));
        }
        for &node in &blamed {
            let (expected, others) = types(model, structure, node);
            expected
                .into_iter()
                .chain(joins(model, structure, node))
                .for_each(|it| add(Some(check), Odds::Likely, it));
            others
                .into_iter()
                .for_each(|repair| add(Some(check), Odds::Possible, repair));
            if check == Check::Completes {
                timeouts(model, node)
                    .into_iter()
                    .for_each(|repair| add(Some(check), Odds::Possible, repair));
            }
        }
        let expected = |&node: &NodeId| {
            types(model, structure, node)
                .0
                .into_iter()
                .chain(joins(model, structure, node))
        };
        passed
            .iter()
            .flat_map(expected)
            .take(MOST_SUSPECTS)
            .for_each(|it| add(Some(check), Odds::Possible, it));
    }
    all.sort_by_key(|candidate| candidate.odds);
    let is_first = |at: usize| {
        all[..at]
            .iter()
            .all(|earlier| earlier.repair != all[at].repair)
    };
    let mut firsts = (0..all.len())
        .map(is_first)
        .collect::<Vec<bool>>()
        .into_iter();
    all.retain(|_| firsts.next().unwrap_or(false));
    all
}

/// The nodes that the explanation names, and the splits and joins that its run passes, the last
/// first.
fn suspects(model: &Model, outcome: &Outcome) -> (Vec<NodeId>, Vec<NodeId>) {
    let nodes: FxHashMap<&str, NodeId> = model
        .nodes
        .iter_enumerated()
        .map(|(id, node)| (&*node.id, id))
        .collect();
    let node = |id: &String| nodes.get(id.as_str()).copied();
    let is_fork =
        |&id: &NodeId| model.nodes[id].incoming.len() > 1 || model.nodes[id].outgoing.len() > 1;
    let named = outcome.elements.iter().filter_map(node).enumerate();
    // A loop's explanation names all that circles in it, of which only the forks can be at fault.
    let blamed: Vec<NodeId> = named
        .filter(|(at, id)| *at < 3 || is_fork(id))
        .map(|(_, id)| id)
        .collect();
    let run = outcome
        .trace
        .iter()
        .rev()
        .filter_map(node)
        .filter(|id| is_fork(id) && !blamed.contains(id));
    // An activity that never runs has no run to go back along.
    let sources = |&node: &NodeId| {
        model.nodes[node]
            .incoming
            .iter()
            .map(|&flow| model.flows[flow].source)
    };
    let upstream = blamed.iter().flat_map(sources).chain(model.nodes.indices());
    let passed: IndexSet<NodeId, FxBuildHasher> = run
        .chain(upstream.filter(|id| outcome.trace.is_empty() && is_fork(id)))
        .collect();
    (
        blamed.into_iter().take(2 * MOST_SUSPECTS).collect(),
        passed.into_iter().take(MOST_PASSED).collect(),
    )
}

/// The changes of a gateway's type: those that the drawing calls for, and the others.
fn types(model: &Model, structure: &Structure, gateway: NodeId) -> (Vec<Repair>, Vec<Repair>) {
    let node = &model.nodes[gateway];
    let Some(now) = node
        .gateway()
        .filter(|_| node.incoming.len() > 1 || node.outgoing.len() > 1)
    else {
        return Default::default();
    };
    let targets = || {
        node.outgoing
            .iter()
            .map(|&flow| &model.nodes[model.flows[flow].target])
    };
    let races = node.outgoing.len() > 1
        && targets().all(|target| can_race(target) && target.incoming.len() == 1);
    let is_race = matches!(now, Gateway::EventBased { .. });
    let expected: Vec<Gateway> = structure.expected(gateway).filter(|_| !is_race).collect();
    let all = [Gateway::Exclusive, Gateway::Parallel, Gateway::Inclusive].into_iter();
    let all = (races && !is_race)
        .then_some(EVENT_BASED)
        .into_iter()
        .chain(all)
        .filter(|&to| to != now);
    let (expected, others): (Vec<_>, Vec<_>) =
        all.partition(|to| *to == EVENT_BASED || expected.contains(to));
    let repairs = |types: Vec<Gateway>| {
        types
            .into_iter()
            .map(|to| Repair::Retype { gateway, to })
            .collect()
    };
    (repairs(expected), repairs(others))
}

/// The later of two flows that lead from this node to the same one, under the same condition.
fn twins(model: &Model, source: NodeId) -> impl Iterator<Item = Repair> {
    let node = &model.nodes[source];
    let key = |flow: FlowId| {
        (
            model.flows[flow].target,
            &model.flows[flow].condition,
            node.default == Some(flow),
        )
    };
    let pairs = node
        .outgoing
        .windows(2)
        .filter(move |pair| key(pair[0]) == key(pair[1]));
    let unnamed_first = |pair: &[FlowId]| {
        if model.flows[pair[0]].name < model.flows[pair[1]].name {
            pair[0]
        } else {
            pair[1]
        }
    };
    pairs.map(move |pair| Repair::DeleteTwin {
        source,
        flow: unnamed_first(pair),
    })
}

/// For a split at which every condition can be false.
fn defaults(model: &Model, source: NodeId) -> Vec<Repair> {
    let node = &model.nodes[source];
    let is_choice = node.activity().is_some()
        || matches!(
            node.gateway(),
            Some(Gateway::Exclusive | Gateway::Inclusive)
        );
    let has_words = |&flow: &FlowId| {
        model.flows[flow].condition.is_some()
            || node.gateway().is_some() && !model.flows[flow].name.is_empty()
    };
    if !is_choice
        || node.default.is_some()
        || node.outgoing.is_empty()
        || !node.outgoing.iter().all(has_words)
    {
        return Vec::new();
    }
    let existing = node
        .outgoing
        .iter()
        .rev()
        .take(MOST_DEFAULTS)
        .copied()
        .map(Some)
        .filter(|_| node.outgoing.len() > 1);
    [None]
        .into_iter()
        .chain(existing)
        .map(|flow| Repair::Default { source, flow })
        .collect()
}

fn can_race(node: &Node) -> bool {
    let is_link = node
        .triggers()
        .iter()
        .any(|trigger| matches!(trigger, Trigger::Link(_)));
    node.position() == Some(EventPosition::Catch) && !is_link
        || matches!(node.activity_kind(), Some(ActivityKind::Receive { .. }))
            && node.boundaries.is_empty()
}

/// A gateway for each group of incoming flows that the node joins in another way than they were
/// split.
fn joins(model: &Model, structure: &Structure, before: NodeId) -> Vec<Repair> {
    let node = &model.nodes[before];
    if !(2..=WIDEST_JOIN).contains(&node.incoming.len()) {
        return Vec::new();
    }
    let (back, forward): (Vec<FlowId>, Vec<FlowId>) = node
        .incoming
        .iter()
        .partition(|&&flow| structure.is_behind(flow, before));
    let pairs = forward
        .iter()
        .enumerate()
        .flat_map(|(at, &one)| forward[..at].iter().map(move |&other| (one, other)));
    let splits: IndexSet<_, FxBuildHasher> = pairs
        .map(|(one, other)| structure.parting(one, other))
        .collect();
    let group = |split: Option<NodeId>| {
        let flows = forward
            .iter()
            .filter(|&&flow| split.is_none_or(|split| structure.is_behind(flow, split)));
        (
            flows.copied().collect::<Vec<FlowId>>(),
            structure.joiner(split),
        )
    };
    let looping = (!back.is_empty() && forward.len() == 1)
        .then(|| (node.incoming.clone(), Gateway::Exclusive));
    let now = if node.gateway().is_some() {
        structure.joiner(Some(before))
    } else {
        Gateway::Exclusive
    };
    // Changing the type of a plain join does the same with less.
    let is_plain = node.gateway().is_some() && node.outgoing.len() < 2;
    let groups = splits.into_iter().map(group).chain(looping);
    let groups =
        groups.filter(|(flows, kind)| *kind != now && !(is_plain && *flows == node.incoming));
    groups
        .map(|(flows, kind)| Repair::Join {
            before,
            flows,
            kind,
        })
        .collect()
}

fn timeouts(model: &Model, waiting: NodeId) -> Vec<Repair> {
    let is_race =
        |id: &NodeId| matches!(model.nodes[*id].gateway(), Some(Gateway::EventBased { .. }));
    let mut sources = model.nodes[waiting]
        .incoming
        .iter()
        .map(|&flow| model.flows[flow].source);
    let wait = sources.find(is_race).unwrap_or(waiting);
    let node = &model.nodes[wait];
    let receives = model
        .message_flows
        .iter()
        .any(|flow| flow.target == Endpoint::Node(wait));
    let waits = is_race(&wait) || can_race(node) || receives && node.activity().is_some();
    let can_go_on = !is_race(&wait) && node.outgoing.len() == 1;
    let ways = [true, false]
        .into_iter()
        .filter(|&goes_on| can_go_on || !goes_on);
    ways.filter(|_| waits && !node.incoming.is_empty())
        .map(|goes_on| Repair::Timeout { wait, goes_on })
        .collect()
}

/// Attaches loose flows. Without any, it leads a path that breaks off to a node that nothing leads
/// to.
fn reconnections(standing: &Standing, loose: &[Loose]) -> Vec<(Odds, Repair)> {
    let model = &standing.model;
    let is_flawed = |id: &str| {
        standing
            .problems
            .iter()
            .any(|problem| problem.element == id)
    };
    let open: Vec<&Loose> = loose
        .iter()
        .filter(|flow| !flow.guesses.is_empty() && is_flawed(&flow.id))
        .collect();
    let mut repairs = Vec::new();
    if open.len() > 1 {
        repairs.push((
            Odds::Likely,
            Repair::Reconnect(open.iter().map(|flow| flow.guesses[0].clone()).collect()),
        ));
    }
    for flow in open.iter().take(MOST_SUSPECTS) {
        let odds = std::iter::once(Odds::Likely).chain(std::iter::repeat(Odds::Possible));
        repairs.extend(
            odds.zip(
                flow.guesses
                    .iter()
                    .map(|guess| Repair::Reconnect(vec![guess.clone()])),
            ),
        );
    }
    let unreached = model
        .nodes
        .iter_enumerated()
        .filter(|(_, node)| super::loose::lacks_way_in(node));
    for (target, _) in unreached
        .filter(|(_, node)| open.is_empty() && is_flawed(&node.id))
        .take(MOST_SUSPECTS)
    {
        let breaks_off = |&&source: &&NodeId| {
            let node = &model.nodes[source];
            let is_lame_choice =
                node.gateway().is_some() && node.incoming.len() == 1 && node.outgoing.len() == 1;
            source != target
                && (is_lame_choice
                    || super::loose::lacks_way_out(node) && !super::loose::lacks_way_in(node))
        };
        let sources = model.siblings(target).iter().filter(breaks_off).take(2);
        repairs.extend(sources.map(|&source| (Odds::Possible, Repair::Connect { source, target })));
    }
    repairs
}
