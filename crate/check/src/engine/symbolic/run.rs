//! Single states and runs, found with the help of diagrams.

use super::forest::{Edge, FULL, Node};
use super::forward::Saturation;
use super::locator::Locator;
use super::relation::Relation;
use crate::engine::{StepFilter, Walker};
use crate::net::{PlaceId, State, Step, TransitionId};
use faultline_base::graph::reachable;
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

/// A walk gives up once it has taken some free transition this often.
const MOST_VISITS: u32 = 100;
/// Moving a token that the goal has counts like this many visits.
const DISTURBANCE: u32 = 8;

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

impl Saturation {
    /// The state of a set whose tokens have come least far, as a guess at the one with the shortest
    /// run.
    pub fn earliest(&self, node: Node) -> State {
        let children = |node: Node| self.forest.edges(node).iter().map(|&(_, child)| child);
        // A node's children are older than it is, so ascending order has them first.
        let mut nodes = Vec::from_iter(reachable([node], children));
        nodes.sort_unstable();
        // For each node, the weight of its lightest path, and the edge with which that begins.
        let mut lightest: FxHashMap<Node, (u64, Edge)> = FxHashMap::default();
        for node in nodes {
            let paths = self.forest.edges(node).iter().map(|&(value, child)| {
                let (below, _) = lightest[&child];
                (
                    below + self.weight(self.forest.level(node), value),
                    (value, child),
                )
            });
            let path = paths.min().unwrap_or_default();
            lightest.insert(node, path);
        }
        let mut state = self.relations.net.initial.clone();
        let mut node = node;
        for level in &self.relations.levels.all {
            let (_, (value, child)) = lightest[&node];
            for (&place, &count) in level.places.iter().zip(&level.values[value as usize]) {
                state[place] = count;
            }
            node = child;
        }
        state
    }

    /// How far the tokens of a value have come: by their level, and then by when it was met.
    fn weight(&self, level: u32, value: u32) -> u64 {
        let own = &self.relations.levels.all[level as usize];
        let mut tokens = 0;
        for (&place, &count) in own.places.iter().zip(&own.values[value as usize]) {
            if self.relations.net.places[place].role.counts() {
                tokens += u64::from(count);
            }
        }
        tokens * (u64::from(level + 1) << u16::BITS | u64::from(value))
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
            ready.sort_by_cached_key(|&id| visits[id] + DISTURBANCE * u32::from(disturbs(id)));
            let taken = ready.into_iter().find(|&id| {
                let layer = layers.iter().nth_back(usize::from(!free[id.index()]));
                layer.is_some_and(|&layer| self.take_into(locator, &mut walker, id, layer))
            })?;
            visits[taken] += u32::from(free[taken.index()]);
            if visits[taken] == MOST_VISITS {
                return None;
            }
        }
        Some(walker.run)
    }

    /// Takes a step of the transition that leads into `targets`, if there is one.
    fn take_into(
        &mut self,
        locator: &Locator,
        walker: &mut Walker,
        id: TransitionId,
        targets: Node,
    ) -> bool {
        if self.relations.net.transitions[id].branching.is_some() {
            let step = self.step_into(locator, &walker.state, &StepFilter::any(id), targets);
            return step.is_some_and(|step| walker.take(step));
        }
        if !walker.take(Step::plain(id)) {
            return false;
        }
        let has_arrived = locator.contains(self, targets, &walker.state);
        if !has_arrived {
            walker.back();
        }
        has_arrived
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
            .branches()
            .iter();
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
        for position in self
            .relations
            .moves(relation, level, values[level as usize])
        {
            let step = self.relations.get(position);
            let below = self.forest.child(node, step.to);
            if step.overfills.is_none()
                && let Some(mut picks) = self.picks_into(values, below, step.rest, failed)
            {
                picks.extend(self.relations.picks.get(&position).into_iter().flatten());
                return Some(picks);
            }
        }
        None
    }
}
