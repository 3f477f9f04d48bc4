//! BPMN's block structure against the firing rule, and dominance and loops against their
//! definitions, on seeded random models.

use faultline_bpmn::compile::{Options, compile};
use faultline_bpmn::data::Data;
use faultline_bpmn::structure::{Block, Dominance, FlowGraph, Fork, Part, Reading, TokenPaths};
use faultline_bpmn::{Model, NodeId, read};
use faultline_models::random::{self, Mix};
use faultline_models::{bpmn, seeds};
use std::collections::BTreeSet;

/// The tasks of a run that finishes, in order.
type Run = Vec<NodeId>;
type Runs = BTreeSet<Run>;

/// Only runs up to this length are compared, since a loop has endlessly many.
const MAX_TASKS: usize = 6;

fn model_of(notation: &str) -> Model {
    read(&[&bpmn(notation)]).unwrap()
}

fn blocks_of(model: &Model) -> FlowGraph {
    let reading = Reading {
        max_shared_levels: 8,
        ..Reading::as_drawn(model)
    };
    reading.read(&model.processes[0].children)
}

fn runs_of_net(model: &Model) -> Runs {
    let net = compile(model, &Data::default(), &Options::default())
        .unwrap()
        .net;
    let mut runs = Runs::new();
    let mut seen = BTreeSet::new();
    let mut open = vec![(net.initial.clone(), Run::new())];
    while let Some((state, run)) = open.pop() {
        if run.len() > MAX_TASKS || !seen.insert((state.clone(), run.clone())) {
            continue;
        }
        if net.is_finished(&state) {
            runs.insert(run.clone());
        }
        for step in net.steps(&state, usize::MAX) {
            let mut longer = run.clone();
            for element in &net.label(&step).completes {
                let node = NodeId::new(element.index());
                if model.nodes[node].activity().is_some() {
                    longer.push(node);
                }
            }
            open.push((net.fire(&state, &step).unwrap(), longer));
        }
    }
    runs
}

/// Moves the one token along every path of the graph.
fn runs_of_graph(model: &Model, graph: &FlowGraph) -> Runs {
    let of_parts: Vec<Runs> = graph
        .parts()
        .map(|part| runs_of_part(model, part))
        .collect();
    let mut runs = Runs::new();
    let mut seen = BTreeSet::new();
    let mut open = vec![(FlowGraph::ENTRY, Run::new())];
    while let Some((vertex, run)) = open.pop() {
        if run.len() > MAX_TASKS || !seen.insert((vertex, run.clone())) {
            continue;
        }
        if graph[vertex].part == Part::Exit {
            runs.insert(run.clone());
        }
        for more in &of_parts[vertex] {
            for next in graph.successors(vertex) {
                open.push((next, [&run[..], more].concat()));
            }
        }
    }
    runs
}

fn runs_of_part(model: &Model, part: &Part) -> Runs {
    match (part, part.block()) {
        (Part::Leaf(leaf), _) if model.nodes[leaf.node].activity().is_some() => {
            Runs::from([vec![leaf.node]])
        }
        (Part::Leaf(_) | Part::Choice(_) | Part::Exit, _) => Runs::from([Run::new()]),
        (Part::Stuck(_), _) => Runs::new(),
        (_, Some(Block::Fork(fork))) => runs_of_fork(model, fork),
        (_, Some(Block::Group(graph, _))) => runs_of_graph(model, graph),
        _ => panic!("a flat, structured process has no {part:?}"),
    }
}

/// All branches run side by side, or for an inclusive split any that are more than none.
fn runs_of_fork(model: &Model, fork: &Fork) -> Runs {
    let mut runs = runs_of_graph(model, &fork.branches[0]);
    for branch in &fork.branches[1..] {
        let own = runs_of_graph(model, branch);
        let mut together = Runs::new();
        for before in &runs {
            for run in own
                .iter()
                .filter(|run| before.len() + run.len() <= MAX_TASKS)
            {
                together.extend(interleavings(before, run));
            }
        }
        if fork.split.is_inclusive {
            together.extend(runs);
            together.extend(own);
        }
        runs = together;
    }
    runs
}

fn interleavings(one: &[NodeId], other: &[NodeId]) -> Vec<Run> {
    if one.is_empty() || other.is_empty() {
        return vec![[one, other].concat()];
    }
    let mut all = Vec::new();
    for (leading, waiting) in [(one, other), (other, one)] {
        for rest in interleavings(&leading[1..], waiting) {
            all.push([&leading[..1], &rest].concat());
        }
    }
    all
}

#[test]
fn a_process_of_blocks_is_read_as_blocks_with_the_runs_of_its_net() {
    for seed in seeds(200) {
        let notation = random::blocks(seed, 5, Mix::FLAT);
        let model = model_of(&notation);
        let graph = blocks_of(&model);
        assert!(!graph.any(&Part::is_unstructured), "{notation}");
        assert_eq!(
            runs_of_graph(&model, &graph),
            runs_of_net(&model),
            "{notation}"
        );
    }
}

#[test]
fn whatever_is_read_as_blocks_has_the_runs_of_its_net() {
    for seed in seeds(200) {
        for notation in [
            random::graph(seed, 5, &["xor", "and"], 0),
            random::graph(seed, 4, &["xor", "and"], 1),
            random::with_faults(seed, &random::blocks(seed, 5, Mix::default()), 1),
        ] {
            let model = model_of(&notation);
            let graph = blocks_of(&model);
            if !graph.any(&Part::is_unstructured) {
                assert_eq!(
                    runs_of_graph(&model, &graph),
                    runs_of_net(&model),
                    "{notation}"
                );
            }
        }
    }
}

#[test]
fn only_concurrency_that_does_not_pair_up_is_unstructured() {
    for (notation, is_unstructured) in [
        ("start:s > and:p > A > and:j > end:e p > B > j", false),
        ("start:s > and:p > A > or:j > end:e p > B > j", false),
        ("start:s > and:p > A > end:e p > B > end:f", false),
        (
            "start:s > and:p > A > and:j > end:e p > B > and:q > C > j q > D > j",
            false,
        ),
        ("start:s > or:p > A > and:j > end:e p > B > j", true),
        (
            "start:s > and:p > A > and:q > and:j > end:e p > B > and:k > C > j q > k",
            true,
        ),
    ] {
        let graph = blocks_of(&model_of(notation));
        assert_eq!(
            graph.any(&Part::is_unstructured),
            is_unstructured,
            "{notation}"
        );
    }
}

/// The starts and all that their flows lead to, on paths that do not pass the avoided node.
fn reached(model: &Model, mut open: Vec<NodeId>, avoided: Option<NodeId>) -> BTreeSet<NodeId> {
    let mut seen = BTreeSet::new();
    while let Some(node) = open.pop() {
        if Some(node) != avoided && seen.insert(node) {
            open.extend(model.targets(node));
        }
    }
    seen
}

#[test]
fn a_node_dominates_the_flows_that_no_path_reaches_without_it() {
    for seed in seeds(200) {
        let model = model_of(&random::graph(seed, 8, &["xor", "and"], 2));
        let dominance = Dominance::of(&model);
        let start = model.nodes.position(|node| node.is_start_event()).unwrap();
        for node in model.nodes.indices() {
            let without = reached(&model, vec![start], Some(node));
            for (id, flow) in model.flows.iter_enumerated() {
                let expected = !without.contains(&flow.source);
                assert_eq!(dominance.dominates(node, id), expected, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_node_is_on_a_loop_if_its_flows_lead_back_to_it() {
    for seed in seeds(200) {
        let model = model_of(&random::graph(seed, 8, &["xor", "and"], 2));
        let paths = TokenPaths::of(&model);
        for node in model.nodes.indices() {
            let leads_back = |next| reached(&model, vec![next], None).contains(&node);
            let is_on_loop = model.targets(node).any(leads_back);
            assert_eq!(paths.is_on_loop(node), is_on_loop, "seed {seed}");
            let is_exit = is_on_loop && !model.targets(node).all(leads_back);
            assert_eq!(paths.is_loop_exit(node), is_exit, "seed {seed}");
        }
    }
}
