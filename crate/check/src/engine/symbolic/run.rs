//! Single states and runs, found with the help of diagrams.

use super::forest::{EMPTY, FULL, Node};
use super::forward::Engine;
use super::locator::Locator;
use super::relation::Relation;
use crate::engine::{StepFilter, Walker};
use crate::net::{PlaceId, State, Step, TransitionId};
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

/// A walk gives up once it has taken some free transition this often.
const MOST_VISITS: u32 = 100;

/// Where a walk may go.
pub struct Course<'a> {
    /// It ends in any of these states, and heads for `goal`, which is one of them.
    pub targets: Node,
    pub goal: &'a State,
    /// It starts in the last layer. A `free` step may stay in a layer, and any other must reach the
    /// one before.
    pub layers: &'a [Node],
    pub free: &'a FixedBitSet,
}

impl Engine {
    /// The state of a set whose tokens have come least far, as a guess at the one with the shortest
    /// run.
    pub fn earliest(&self, node: Node) -> State {
        let (levels, net) = (&self.relations.levels, &self.relations.net);
        let weight = |level: u32, value: u32| -> u64 {
            let own = &levels.all[level as usize];
            let tokens = own
                .places
                .iter()
                .zip(&own.values[value as usize])
                .filter(|(place, _)| net.places[**place].role.counts());
            tokens
                .map(|(_, &count)| {
                    u64::from(count) * (u64::from(level + 1) << 16 | u64::from(value))
                })
                .sum()
        };
        // A node's children are older than it is, so ascending order has them first.
        let (mut nodes, mut open) = (FxHashSet::default(), vec![node]);
        while let Some(node) = open.pop() {
            open.extend(
                self.forest
                    .edges(node)
                    .iter()
                    .map(|edge| edge.1)
                    .filter(|&child| child != FULL && nodes.insert(child)),
            );
        }
        let mut nodes: Vec<Node> = nodes.into_iter().chain([node]).collect();
        nodes.sort_unstable();
        let mut best: FxHashMap<Node, (u64, u32, Node)> =
            FxHashMap::from_iter([(FULL, (0, 0, EMPTY))]);
        for node in nodes {
            let costs = self.forest.edges(node).iter().map(|&(value, child)| {
                (
                    best[&child].0 + weight(self.forest.level(node), value),
                    value,
                    child,
                )
            });
            let cheapest = costs.min().unwrap_or_default();
            best.insert(node, cheapest);
        }
        let (mut state, mut node) = (net.initial.clone(), node);
        for level in &levels.all {
            let (_, value, child) = best[&node];
            level
                .places
                .iter()
                .zip(&level.values[value as usize])
                .for_each(|(&place, &count)| state[place] = count);
            node = child;
        }
        state
    }

    /// It prefers steps that it has taken least, and keeps tokens that are where the goal has them.
    pub fn walk(&mut self, locator: &Locator, start: &State, course: Course) -> Option<Vec<Step>> {
        let Course {
            targets,
            goal,
            mut layers,
            free,
        } = course;
        let net = self.relations.net.clone();
        let mut walker = Walker::new(&net, start);
        let mut visits: IndexVec<TransitionId, u32> = net.transitions.iter().map(|_| 0).collect();
        while !locator.contains(self, targets, &walker.state) {
            while let [.., inner, _] = layers
                && locator.contains(self, *inner, &walker.state)
            {
                layers = &layers[..layers.len() - 1];
            }
            let mut ready = walker.ready();
            let disturbs = |id: TransitionId| {
                net.transitions[id]
                    .takes
                    .iter()
                    .any(|&(place, _)| walker.state[place] <= goal[place])
            };
            ready.sort_by_cached_key(|&id| visits[id] + 8 * u32::from(disturbs(id)));
            let taken = ready.into_iter().find(|&id| {
                let Some(&leading) = layers.iter().nth_back(usize::from(!free[id.index()])) else {
                    return false;
                };
                if net.transitions[id].branching.is_some() {
                    return self
                        .step_into(locator, &walker.state, &StepFilter::any(id), leading)
                        .is_some_and(|step| walker.take(step));
                }
                walker.take(Step::plain(id))
                    && (locator.contains(self, leading, &walker.state) || {
                        walker.back();
                        false
                    })
            })?;
            visits[taken] += u32::from(free[taken.index()]);
            (visits[taken] < MOST_VISITS).then_some(())?;
        }
        Some(walker.run)
    }

    /// One of the steps that lead from `state` into `targets`, with few picks.
    pub fn step_into(
        &mut self,
        locator: &Locator,
        state: &State,
        steps: &StepFilter,
        targets: Node,
    ) -> Option<Step> {
        let values = locator.values(self, state)?;
        let relation = self.relations.of_steps(steps)?;
        let picked = self.picks_into(&values, targets, relation, &mut FxHashSet::default())?;
        let branches = self.relations.net.transitions[steps.transition]
            .branching
            .iter()
            .flat_map(|it| &it.branches);
        let picks = branches
            .zip(0..)
            .filter(|(branch, _)| picked.contains(&branch.place))
            .map(|(_, index)| index);
        Some(Step {
            transition: steps.transition,
            picks: picks.collect(),
        })
    }

    fn picks_into(
        &mut self,
        values: &[u32],
        node: Node,
        relation: Relation,
        failed: &mut FxHashSet<(Node, Relation)>,
    ) -> Option<Vec<PlaceId>> {
        if node <= FULL || !failed.insert((node, relation)) {
            return (node == FULL).then(Vec::new);
        }
        let level = self.forest.level(node);
        self.relations
            .moves(relation, level, values[level as usize])
            .find_map(|position| {
                let step =
                    Some(self.relations.get(position)).filter(|step| step.overfills.is_none())?;
                let mut picks =
                    self.picks_into(values, self.forest.child(node, step.to), step.rest, failed)?;
                picks.extend(self.relations.picks.get(&position).into_iter().flatten());
                Some(picks)
            })
    }
}
