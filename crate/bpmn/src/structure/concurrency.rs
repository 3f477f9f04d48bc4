//! Which nodes of one process instance may hold tokens at the same time.
//!
//! Within a scope it is the structural concurrency relation of Kovalyov and Esparza: the least
//! relation in which the outputs of a fork are concurrent with each other, and whatever is concurrent
//! with all inputs of a step is so with its outputs. It may name a pair that no run has, and misses
//! none, also in a model that is not sound. A *position* is a node or a flow of the scope.

use super::{Join, Split, TokenPaths};
use crate::{Model, Node, NodeId, ProcessId, Repeat};
use faultline_base::graph::reachable;
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Concurrency<'a> {
    model: &'a Model,
    /// For each node that has any, the nodes of its own scope that are concurrent with it.
    siblings: FxHashMap<NodeId, Vec<NodeId>>,
    /// The nodes that run any number of times side by side within one instance of their own scope.
    replicated: FxHashSet<NodeId>,
    /// Those among them that are on a branch which a loop forks off in each round.
    offshoots: FxHashSet<NodeId>,
    /// The compensation handlers, which run outside the flow. A process with a flow across scopes has
    /// all its nodes here.
    unordered: FxHashMap<ProcessId, Vec<NodeId>>,
}

impl<'a> Concurrency<'a> {
    /// Of these processes. `gives_one_token` tells the inclusive splits whose conditions exclude each
    /// other.
    pub fn of(
        model: &'a Model,
        paths: &TokenPaths<'_>,
        processes: &[ProcessId],
        gives_one_token: &dyn Fn(NodeId) -> bool,
    ) -> Self {
        let mut concurrency = Self {
            model,
            siblings: FxHashMap::default(),
            replicated: FxHashSet::default(),
            offshoots: FxHashSet::default(),
            unordered: FxHashMap::default(),
        };
        for &process in processes {
            let top = &model.processes[process].children;
            let all = reachable(top.iter().copied(), |node| {
                model.nodes[node].children.iter().copied()
            });
            let crosses = |&node: &NodeId| {
                model
                    .targets(node)
                    .any(|next| !model.nodes[next].is_sibling_of(&model.nodes[node]))
            };
            let is_tangled = all.iter().any(crosses);
            let unordered = all
                .iter()
                .copied()
                .filter(|&node| is_tangled || is_compensation_handler(model, node));
            concurrency.unordered.insert(process, unordered.collect());
            for scope in all
                .iter()
                .map(|&node| &model.nodes[node].children)
                .chain([top])
            {
                let offshoots = offshoots(model, paths, scope);
                concurrency
                    .replicated
                    .extend(replicated(model, paths, scope));
                concurrency.replicated.extend(&offshoots);
                concurrency.offshoots.extend(offshoots);
                if !is_tangled && !scope.is_empty() {
                    concurrency.siblings.extend(
                        Scope::new(model, paths, scope, gives_one_token).concurrent_nodes(),
                    );
                }
            }
        }
        concurrency
    }

    /// The node and the subprocesses around it, up to `within` and without that.
    fn outward(&self, node: NodeId, within: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        self.model
            .outward(node)
            .take_while(move |&outer| Some(outer) != within)
    }

    /// The nodes that may hold a token while this one does, in one instance of the subprocess `within`,
    /// or else of the process. The node is among them if it may hold two.
    pub fn with(&self, node: NodeId, within: Option<NodeId>) -> FixedBitSet {
        let model = self.model;
        let process = model.nodes[node].process;
        let unordered = self.unordered.get(&process).map_or(&[][..], Vec::as_slice);
        let mut open = unordered.to_vec();
        if model.outward(node).any(|outer| unordered.contains(&outer)) {
            open.extend(&model.processes[process].children);
        }
        for outer in self.outward(node, within) {
            open.extend(self.siblings.get(&outer).into_iter().flatten());
            if overlaps_itself(&model.nodes[outer]) {
                open.push(outer);
            }
        }
        let mut nodes = FixedBitSet::with_capacity(model.nodes.len());
        while let Some(next) = open.pop() {
            if !nodes.put(next.index()) {
                open.extend(&model.nodes[next].children);
            }
        }
        nodes
    }

    /// Whether any number of instances or firings may run the node side by side.
    pub fn is_replicated(&self, node: NodeId, within: Option<NodeId>) -> bool {
        self.outward(node, within)
            .any(|outer| self.replicated.contains(&outer))
    }

    pub fn is_on_offshoot(&self, node: NodeId, within: Option<NodeId>) -> bool {
        self.outward(node, within)
            .any(|outer| self.offshoots.contains(&outer))
    }
}

fn is_compensation_handler(model: &Model, id: NodeId) -> bool {
    let node = &model.nodes[id];
    let starts_so = |&child: &NodeId| {
        model.nodes[child].catches_compensation() && model.nodes[child].is_start_event()
    };
    node.activity()
        .is_some_and(|activity| activity.for_compensation)
        || node.children.iter().any(starts_so)
}

fn overlaps_itself(node: &Node) -> bool {
    node.is_ad_hoc()
        || matches!(
            node.repeat(),
            Repeat::MultiInstance {
                sequential: false,
                ..
            }
        )
}

/// How often an event fires beside the run of its scope.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Firings {
    /// It interrupts, or is no such event.
    None,
    One,
    Many,
}

/// Of a boundary event, or of the starts of an event subprocess.
fn side_firings(model: &Model, node: &Node) -> Firings {
    let of_event = |node: &Node| match node.event() {
        Some(event) if !event.interrupting && !node.catches_compensation() => {
            if event
                .timer
                .as_ref()
                .is_some_and(|timer| timer.times() == Some(1))
            {
                Firings::One
            } else {
                Firings::Many
            }
        }
        _ => Firings::None,
    };
    if node.is_boundary_event() {
        return of_event(node);
    }
    if !node.is_event_subprocess() {
        return Firings::None;
    }
    let starts = node
        .children
        .iter()
        .map(|&child| &model.nodes[child])
        .filter(|child| child.is_start_event());
    match Vec::from_iter(starts.map(of_event))[..] {
        [only] => only,
        ref several if !several.is_empty() && several.iter().all(|&own| own == Firings::None) => {
            Firings::None
        }
        _ => Firings::Many,
    }
}

fn replicated(model: &Model, paths: &TokenPaths<'_>, scope: &[NodeId]) -> Vec<NodeId> {
    let repeating = scope
        .iter()
        .copied()
        .filter(|&node| side_firings(model, &model.nodes[node]) == Firings::Many);
    let mut nodes = Vec::from_iter(reachable(repeating, |node| paths.successors(node)));
    nodes.extend(
        scope
            .iter()
            .filter(|&&node| overlaps_itself(&model.nodes[node])),
    );
    nodes
}

/// The nodes of the branches that leave a loop at a fork, and that nothing else leads into.
fn offshoots(model: &Model, paths: &TokenPaths<'_>, scope: &[NodeId]) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for &fork in scope {
        let node = &model.nodes[fork];
        if node.outgoing.len() < 2
            || Split::of(model, node) != Split::Parallel
            || !paths.is_loop_exit(fork)
        {
            continue;
        }
        for head in model.targets(fork) {
            let branch = paths.downstream(head);
            let sources = branch.iter().flat_map(|&node| model.sources(node));
            if sources.filter(|source| !branch.contains(source)).eq([fork]) {
                nodes.extend(branch);
            }
        }
    }
    nodes
}

/// What a step needs of the positions that it takes tokens from.
enum Inputs {
    All(Vec<usize>),
    /// Those of an inclusive join, each with the positions that lead to it.
    Some(Vec<(usize, FixedBitSet)>),
}

/// The nodes of one scope as a net of positions. The nodes come first.
struct Scope<'a> {
    nodes: &'a [NodeId],
    steps: Vec<(Inputs, Vec<usize>)>,
    /// For each position, those that are concurrent with it. Empty if nothing forks.
    relation: Vec<FixedBitSet>,
}

impl<'a> Scope<'a> {
    fn new(
        model: &Model,
        paths: &TokenPaths<'_>,
        nodes: &'a [NodeId],
        gives_one_token: &dyn Fn(NodeId) -> bool,
    ) -> Self {
        let flows = nodes.iter().flat_map(|&node| &model.nodes[node].outgoing);
        let of_node: FxHashMap<NodeId, usize> = nodes.iter().copied().zip(0..).collect();
        let of_flow: FxHashMap<_, usize> = flows.copied().zip(nodes.len()..).collect();
        let count = nodes.len() + of_flow.len();
        let mut steps = Vec::new();
        let mut forks: Vec<Vec<usize>> = Vec::new();
        let mut predecessors = vec![Vec::new(); count];
        let mut inclusive_joins = Vec::new();
        for (own, &id) in nodes.iter().enumerate() {
            let node = &model.nodes[id];
            let inputs: Vec<usize> = node.incoming.iter().map(|flow| of_flow[flow]).collect();
            let outputs: Vec<usize> = node.outgoing.iter().map(|flow| of_flow[flow]).collect();
            let links = paths.links.throws_to(id).iter().map(|throw| of_node[throw]);
            predecessors[own] = inputs.iter().copied().chain(links).collect();
            for &output in &outputs {
                predecessors[output].push(own);
            }
            let gives_one = matches!(Split::of(model, node), Split::Exclusive | Split::EventBased)
                || gives_one_token(id);
            if gives_one
                && node
                    .gateway()
                    .is_none_or(|gateway| !gateway.awaits_all_events())
            {
                steps.extend(
                    outputs
                        .iter()
                        .map(|&output| (Inputs::All(vec![own]), vec![output])),
                );
            } else {
                forks.push(outputs.clone());
                steps.push((Inputs::All(vec![own]), outputs.clone()));
            }
            if node
                .activity()
                .is_some_and(|activity| activity.completion_quantity.is_some())
            {
                forks.extend(outputs.iter().map(|&output| vec![output, output]));
            }
            match Join::of(node) {
                Join::Parallel if inputs.len() > 1 => steps.push((Inputs::All(inputs), vec![own])),
                Join::Inclusive if inputs.len() > 1 && node.threshold.is_none() => {
                    inclusive_joins.push((own, inputs))
                }
                _ => steps.extend(
                    predecessors[own]
                        .iter()
                        .map(|&input| (Inputs::All(vec![input]), vec![own])),
                ),
            }
            let firings = side_firings(model, node);
            if let Some(host) = node.host().map(|host| of_node[&host]) {
                steps.push((Inputs::All(vec![host]), vec![own]));
                if firings > Firings::None {
                    forks.push(vec![host, own]);
                }
            } else if firings > Firings::None {
                forks.extend(
                    (0..count)
                        .filter(|&other| other != own)
                        .map(|other| vec![own, other]),
                );
            }
            if firings == Firings::Many {
                forks.push(vec![own, own]);
            }
        }
        forks.push(
            (0..nodes.len())
                .filter(|&own| model.nodes[nodes[own]].is_unconnected())
                .collect(),
        );
        forks.retain(|fork| fork.len() > 1);

        let mut scope = Self {
            nodes,
            steps,
            relation: Vec::new(),
        };
        if forks.is_empty() {
            return scope;
        }
        for (join, inputs) in inclusive_joins {
            let upstream = |input: usize| {
                let before = |position: usize| {
                    predecessors[position]
                        .iter()
                        .copied()
                        .filter(|&other| other != join)
                };
                let mut positions = FixedBitSet::with_capacity(count);
                positions.extend(reachable([input], before));
                (input, positions)
            };
            scope.steps.push((
                Inputs::Some(inputs.into_iter().map(upstream).collect()),
                vec![join],
            ));
        }
        scope.steps.sort_by_key(|(inputs, outputs)| match inputs {
            Inputs::All(inputs) if inputs[0] < nodes.len() => (inputs[0], 1),
            _ => (outputs[0], 0),
        });
        scope.relation = vec![FixedBitSet::with_capacity(count); count];
        for fork in forks {
            for (index, &one) in fork.iter().enumerate() {
                for &other in &fork[..index] {
                    scope.relation[one].insert(other);
                    scope.relation[other].insert(one);
                }
            }
        }
        scope
    }

    /// The positions that may hold a token while the step takes place.
    fn bystanders(&self, inputs: &Inputs) -> FixedBitSet {
        match inputs {
            Inputs::All(inputs) => {
                let mut common = self.relation[inputs[0]].clone();
                for &input in &inputs[1..] {
                    common &= &self.relation[input];
                }
                common
            }
            // A token on its way to the join holds that back, unless it is bound for a filled input.
            Inputs::Some(inputs) => {
                let mut strangers = FixedBitSet::with_capacity(self.relation.len());
                let mut followers = strangers.clone();
                for (input, upstream) in inputs {
                    strangers |= &self.relation[*input];
                    followers |= &self.relation[*input] & upstream;
                }
                for (_, upstream) in inputs {
                    strangers.difference_with(upstream);
                }
                &strangers | &followers
            }
        }
    }

    fn concurrent_nodes(mut self) -> Vec<(NodeId, Vec<NodeId>)> {
        let mut has_grown = !self.relation.is_empty();
        while std::mem::take(&mut has_grown) {
            for (inputs, outputs) in &self.steps {
                let bystanders = self.bystanders(inputs);
                for &output in outputs {
                    let mut new = bystanders.clone();
                    new.difference_with(&self.relation[output]);
                    has_grown |= !new.is_clear();
                    self.relation[output] |= &new;
                    for other in new.ones() {
                        self.relation[other].insert(output);
                    }
                }
            }
        }
        let among_nodes = |row: &FixedBitSet| {
            row.ones()
                .map_while(|other| self.nodes.get(other).copied())
                .collect()
        };
        self.nodes
            .iter()
            .copied()
            .zip(self.relation.iter().map(among_nodes))
            .collect()
    }
}
