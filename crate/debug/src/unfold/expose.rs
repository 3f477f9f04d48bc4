//! Divides the runs of a part into those without some task, and kinds of runs in which one copy of
//! it is certain.

use super::flatten::inlined;
use super::graph::{Arc, Block, Graph, INCLUSIVE, Kind, Leaf, PARALLEL, WIRE, arc};
use super::words::arrivals;
use faultline_bpmn::{Model, NodeId};

/// The most ways in which the choices of one tangle are narrowed.
const MAX_NARROWINGS: usize = 64;

/// The first or last run of a node, leaving aside the copies that have a mark, and the mark to give
/// it.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub node: NodeId,
    pub last: bool,
    pub mark: u32,
}

type Divided<T> = (Option<T>, Vec<T>);

impl Occurrence {
    fn is_in(self, kind: &Kind) -> bool {
        kind.any(
            &mut |it| matches!(it, Kind::Leaf(leaf) if leaf.node == self.node && leaf.mark == 0),
        )
    }
}

/// None if it cannot be done, as for a task that runs twice at the same time.
pub fn expose(model: &Model, kind: &Kind, occurrence: Occurrence) -> Option<Divided<Kind>> {
    let wrap = |(without, with): Divided<Graph>, kind: &dyn Fn(Graph) -> Kind| {
        (without.map(kind), with.into_iter().map(kind).collect())
    };
    let group = &|graph| Block::Group(graph, Vec::new()).into();
    Some(match kind {
        Kind::Leaf(leaf) if occurrence.is_in(kind) => (
            None,
            vec![Kind::Leaf(Leaf {
                mark: occurrence.mark,
                ..*leaf
            })],
        ),
        Kind::Block(block) if occurrence.is_in(kind) => match &**block {
            Block::Group(inner, _) => wrap(in_sequence(model, inner, occurrence)?, group),
            // A flow cannot cross the border of a subprocess, so the border goes.
            Block::Scope(_, body) => wrap(
                in_sequence(model, &inlined(model, body), occurrence)?,
                group,
            ),
            &Block::UnstructuredRegion { ref graph, open } => {
                let (without, with) = in_tangle(model, graph, occurrence)?;
                let tangle = |graph| Kind::from(Block::UnstructuredRegion { graph, open });
                // A mark must stay in one place, so then the runs without the node cannot be one
                // choice.
                if without.len() > 1 && kind.leaves().iter().any(|leaf| leaf.mark > 0) {
                    return Some((None, without.into_iter().chain(with).map(tangle).collect()));
                }
                let lines = without
                    .into_iter()
                    .map(|graph| Graph::line([tangle(graph)]))
                    .collect::<Vec<_>>();
                (
                    (!lines.is_empty()).then(|| group(Graph::choice(lines))),
                    with.into_iter().map(tangle).collect(),
                )
            }
            Block::Fork(fork) => {
                let holds =
                    |branch: &&Graph| branch.0.iter().any(|vertex| occurrence.is_in(&vertex.kind));
                let at = fork
                    .branches
                    .iter()
                    .position(|it| holds(&it))
                    .filter(|_| fork.branches.iter().filter(holds).count() == 1)?;
                let mut others = fork.branches.clone();
                let (without, with) = in_sequence(model, &others.remove(at), occurrence)?;
                let replaced = |branch: Graph| {
                    fork.with_branches([&others[..at], &[branch], &others[at..]].concat())
                };
                if !fork.split.inclusive {
                    return Some(wrap((without, with), &replaced));
                }
                let without = without
                    .map(replaced)
                    .or_else(|| (!others.is_empty()).then(|| fork.with_branches(others.clone())));
                (
                    without,
                    with.into_iter()
                        .map(|branch| fork.with_certain(branch, &others))
                        .collect(),
                )
            }
        },
        _ => (Some(kind.clone()), Vec::new()),
    })
}

/// Each kind of run is a copy of the graph up to the occurrence, then that, then a copy from there
/// on.
fn in_sequence(model: &Model, graph: &Graph, occurrence: Occurrence) -> Option<Divided<Graph>> {
    let (mut absent, mut pivots) = (graph.clone(), Vec::new());
    for (at, vertex) in absent.0.iter_mut().enumerate() {
        let (without, with) = expose(model, &vertex.kind, occurrence)?;
        pivots.extend(with.into_iter().map(|kind| (at, kind)));
        vertex.arcs.retain(|_| without.is_some());
        vertex.kind = without.unwrap_or(WIRE);
    }
    let (before, after) = if occurrence.last {
        (graph, &absent)
    } else {
        (&absent, graph)
    };
    let with = pivots.into_iter().filter_map(|(at, kind)| {
        let mut both = before.clone();
        let second = both.append(after);
        let pivot = both.add(
            kind,
            graph.0[at].arcs.iter().map(|way| Arc {
                to: way.to + second,
                ..*way
            }),
        );
        both.insert_before(at, WIRE);
        both.0[at].arcs.push(arc(pivot));
        both.trimmed(|exit, _| (second..pivot).contains(&exit))
    });
    Some((absent.trimmed(|_, _| true), with.collect()))
}

/// Narrows choices until the vertex that holds the occurrence runs exactly once, or never.
fn in_tangle(
    model: &Model,
    graph: &Graph,
    occurrence: Occurrence,
) -> Option<(Vec<Graph>, Vec<Graph>)> {
    let (mut without, mut with, mut open) = (Vec::new(), Vec::new(), vec![graph.clone()]);
    for _ in 0..MAX_NARROWINGS {
        let Some(graph) = open.pop() else {
            return Some((without, with));
        };
        let Some(at) = graph
            .0
            .iter()
            .position(|vertex| occurrence.is_in(&vertex.kind))
        else {
            without.push(graph);
            continue;
        };
        let counts = arrivals(model, &graph, at)?.counts(|_| true);
        if counts.iter().eq(&[0]) {
            without.push(graph);
        } else if counts.iter().eq(&[1]) {
            let (absent, certain) = expose(model, &graph.0[at].kind, occurrence)?;
            let replaced = |kind: Kind| {
                let mut copy = graph.clone();
                copy.0[at].kind = kind;
                copy
            };
            without.extend(absent.map(replaced));
            with.extend(certain.into_iter().map(replaced));
        } else {
            open.extend(narrow_choice(
                model,
                &graph,
                &graph.reaches(|index, _| index == at),
            )?);
        }
    }
    None
}

/// Divides the runs of a tangle by one of its choices, for when the choices alone decide whether it
/// gets stuck.
pub fn narrow(model: &Model, kind: &Kind) -> Option<Vec<Kind>> {
    let Kind::Block(block) = kind else {
        return None;
    };
    let &Block::UnstructuredRegion { ref graph, open } = &**block else {
        return None;
    };
    let joins = graph.reaches(|_, vertex| matches!(vertex.kind, Kind::Join(..) | Kind::Stuck(_)));
    Some(
        narrow_choice(model, graph, &joins)?
            .into_iter()
            .map(|graph| Block::UnstructuredRegion { graph, open }.into())
            .collect(),
    )
}

/// Divides the runs at one choice that is made at most once and `leads` to what matters. Ways that
/// do not stay together.
fn narrow_choice(model: &Model, graph: &Graph, leads: &[bool]) -> Option<Vec<Graph>> {
    let chooses = |kind: &Kind| {
        matches!(kind, Kind::Choice(_)) || matches!(kind, Kind::Split(gate) if gate.inclusive)
    };
    let mut choices: Vec<usize> = (0..graph.0.len())
        .filter(|&at| leads[at] && chooses(&graph.0[at].kind) && graph.0[at].arcs.len() > 1)
        .collect();
    choices.sort_by_key(|&at| graph.0[at].arcs.iter().all(|way| leads[way.to]));
    let once = |&at: &usize| {
        arrivals(model, graph, at).is_some_and(|words| !words.counts(|_| true).contains(&2))
    };
    let at = choices.into_iter().find(once)?;
    let vertex = &graph.0[at];
    let (mut chosen, mut others): (Vec<Arc>, Vec<Arc>) =
        match vertex.arcs.iter().any(|way| way.default) {
            true if vertex.kind != WIRE => vertex.arcs.iter().partition(|way| way.default),
            _ => vertex.arcs.iter().partition(|way| leads[way.to]),
        };
    if others.is_empty() {
        others = chosen.split_off(1);
    }
    let only = |arcs: &[Arc]| {
        let mut copy = graph.clone();
        copy.0[at].arcs = arcs.to_vec();
        copy
    };
    let mut with = only(&chosen);
    if matches!(vertex.kind, Kind::Split(_)) && !chosen[0].default {
        // Some of the chosen ways, either alone or beside some of the others.
        let (some, more) = (
            with.insert_before(at, WIRE),
            with.add(Kind::Split(INCLUSIVE), others.clone()),
        );
        let both = with.add(Kind::Split(PARALLEL), [arc(some), arc(more)]);
        with.0[at].arcs.push(arc(both));
    }
    Some(vec![with.without_wires(), only(&others).without_wires()])
}
