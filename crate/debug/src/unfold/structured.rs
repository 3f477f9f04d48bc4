//! Unfolds the diagram itself: picks the process, reads it as blocks, and says whether the result
//! can be trusted without a comparison.

use super::Original;
use super::draft::Draft;
use super::product::{RegionRaces, Unfolder};
use super::rule_dfa::RuleDfa;
use super::runs::RunFinder;
use faultline_bpmn::structure::features;
use faultline_bpmn::structure::{Edge, Feature, FlowGraph, Leaf, Part, Reading, Rounds, Split};
use faultline_bpmn::{NodeId, ProcessId, Repeat, Trigger};
use faultline_check::net::ElementKind;
use faultline_check::property::Claim;

/// The most nested forks that are told apart at one gateway.
const MAX_SHARED_LEVELS: usize = 8;
/// The most rounds of a repeated task that are written out.
const MAX_ROUNDS: u32 = 10;
/// No second reading is tried for a result with at most this many times the original's tasks.
const GOOD_GROWTH: usize = 2;

struct DiagramUnfolding<'a, 'b> {
    original: &'b Original<'a>,
    rule: RuleDfa,
    process: ProcessId,
    runs: RunFinder<'a>,
}

impl<'a> Original<'a> {
    /// `None` if the rule or the model is beyond this method, or the result too large.
    pub(super) fn unfold_diagram(&self) -> Option<Draft<'a>> {
        let rule = RuleDfa::new(self.property, &self.net.elements)?;
        let unfolding = DiagramUnfolding {
            original: self,
            process: self.only_relevant_process(&rule)?,
            rule,
            runs: RunFinder {
                model: self.model,
                budget: self.budget,
            },
        };
        unfolding.smallest_draft()
    }

    /// The one process in which anything moves the rule, or else the only one.
    fn only_relevant_process(&self, rule: &RuleDfa) -> Option<ProcessId> {
        let mut nodes: Vec<NodeId> = self.model.nodes.indices().collect();
        if nodes.iter().any(|&node| rule.is_moved_by(node)) {
            nodes.retain(|&node| rule.is_moved_by(node));
        }
        let mut processes = nodes.into_iter().map(|node| self.model.nodes[node].process);
        let first = processes.next()?;
        processes.all(|other| other == first).then_some(first)
    }
}

impl<'a> DiagramUnfolding<'a, '_> {
    fn smallest_draft(&self) -> Option<Draft<'a>> {
        let nested = self.read(MAX_SHARED_LEVELS);
        let mut drafts = Vec::from_iter(self.attempt(&nested, RegionRaces::Ordered));
        let good_size = GOOD_GROWTH * self.original.task_count();
        if drafts.iter().all(|draft| draft.task_count() > good_size) {
            let as_drawn = self.read(0);
            if as_drawn != nested {
                drafts.extend(self.attempt(&as_drawn, RegionRaces::Ordered));
            }
        }
        if drafts.is_empty() && nested.any(&Part::is_unstructured) {
            drafts.extend(self.attempt(&nested, RegionRaces::Interleaved));
        }
        drafts.into_iter().min_by_key(Draft::task_count)
    }

    fn attempt(&self, graph: &FlowGraph, region_races: RegionRaces) -> Option<Draft<'a>> {
        let original = self.original;
        let mut unfolder =
            Unfolder::new(self.runs, &self.rule, region_races, original.max_leaves());
        let unfolded =
            unfolder.unfold(graph, RuleDfa::INITIAL, &|outcome| self.rule.color(outcome))?;
        let draft = Draft::in_place(original.model, self.process, &unfolded);
        if !unfolder.has_met_endless_part() && self.is_right_by_construction(graph) {
            Some(draft)
        } else {
            original.verified(draft)
        }
    }

    fn read(&self, max_shared_levels: usize) -> FlowGraph {
        let model = self.original.model;
        let reading = Reading {
            // The rule must see these complete.
            stays_leaf: &|node| self.rule.named().contains(&node),
            replacement: &|node| self.unrolled(node),
            emits_one_token: Some(&|region| self.runs.emits_one_token(region)),
            max_shared_levels,
            ..Reading::as_drawn(model)
        };
        reading.read(&model.processes[self.process].children)
    }

    /// A repeated task that moves the rule, with its rounds written out.
    fn unrolled(&self, id: NodeId) -> Option<Part> {
        let node = &self.original.model.nodes[id];
        if !node.children.is_empty() || !node.boundaries.is_empty() {
            return None;
        }
        // Bounds that are cut here do no harm, since a result with a repetition is verified.
        let Rounds { least, most } = Rounds::of(node.repeat());
        let most = match node.repeat() {
            Repeat::Once => return None,
            Repeat::Loop { .. } => most.filter(|&most| most <= MAX_ROUNDS),
            Repeat::MultiInstance { .. } => {
                let stated = most.map(|most| most.min(MAX_ROUNDS));
                stated.or(self.original.options.instances)
            }
        };
        let least = least.min(MAX_ROUNDS);
        let graph = || rounds_in_sequence(Leaf::bare(id), Rounds { least, most });
        self.rule.is_moved_by(id).then(|| Part::group(graph()))
    }

    /// Whether the graph says all that the model does, and the automaton all that the colors mean.
    fn is_right_by_construction(&self, graph: &FlowGraph) -> bool {
        let Original { model, net, .. } = self.original;
        let property = self.original.property;
        let is_rule_exact = !self.original.options.unfair
            && property.is_none_or(|property| property.claim == Claim::Never)
            && self.rule.named().iter().all(|&node| self.is_task(node));
        let mut elements = net.elements.iter();
        let has_variables = elements.any(|element| element.kind == ElementKind::Variable);
        let is_one_plain_process = model.unsupported.is_empty()
            && model.semantics.is_standard()
            && !has_variables
            && model.message_flows.is_empty()
            && model.nodes.iter().all(|node| node.process == self.process);
        is_rule_exact
            && is_one_plain_process
            && model.nodes.indices().all(|node| self.is_read_fully(node))
            && !graph.any(&|part| self.hides_behavior(part))
    }

    fn is_task(&self, node: NodeId) -> bool {
        self.original.net.elements[node.index()].kind == ElementKind::Task
    }

    /// Whether the graph, and so each copy, has all that the node does.
    fn is_read_fully(&self, node: NodeId) -> bool {
        let model = self.original.model;
        let is_harmless = |feature: Feature| match feature {
            Feature::Trigger(trigger) => matches!(
                trigger,
                Trigger::Timer | Trigger::Message(_) | Trigger::Terminate
            ),
            Feature::Messaging | Feature::DefaultFlow => true,
            // Where such an activity has stayed a leaf, `hides_behavior` finds it.
            Feature::Subprocess | Feature::Call | Feature::SpecialSubprocess => true,
            Feature::EarlyCompletion => true,
            Feature::Repetition(_)
            | Feature::TokenCount
            | Feature::Closing
            | Feature::AllEvents
            | Feature::OutsideFlow
            | Feature::Instantiation
            | Feature::Inscription
            | Feature::FlowIntoStart
            | Feature::FlowFromEnd
            | Feature::FlowAcrossScopes => false,
        };
        Split::of(model, &model.nodes[node]) != Split::EventBased
            && features(model, node).into_iter().all(is_harmless)
    }

    /// Whether the part is more than something to copy.
    fn hides_behavior(&self, part: &Part) -> bool {
        if let Part::Leaf(leaf) = part {
            let is_activity = self.original.model.nodes[leaf.node].activity().is_some();
            return is_activity && !self.is_task(leaf.node);
        }
        // An inclusive join looks beyond its region, and a task that moves the rule may have been
        // ordered in it.
        let reaches_out = |inner: &Part| match inner {
            Part::Join { gate, .. } => gate.is_inclusive,
            Part::Leaf(leaf) => self.rule.is_moved_by(leaf.node),
            _ => false,
        };
        part.is_unstructured() && (part.may_deadlock() || part.any(&reaches_out))
    }
}

/// The leaf once per round. Where there is no bound, one copy repeats.
fn rounds_in_sequence(leaf: Leaf, rounds: Rounds) -> FlowGraph {
    let copies = rounds.most.unwrap_or(1) as usize;
    let mut graph = FlowGraph::sequence((0..copies).flat_map(|_| [Part::Leaf(leaf), Part::PASS]));
    // The entry and the vertex after each leaf are the points at which it may stop.
    let after_round = |count: usize| 2 * count;
    let exit = graph.vertex_count() - 1;
    for count in rounds.least as usize..copies {
        graph[after_round(count)].edges.push(Edge::to(exit));
    }
    if rounds.most.is_none() {
        let first_leaf = FlowGraph::ENTRY + 1;
        graph[after_round(copies)].edges.push(Edge::to(first_leaf));
    }
    graph
}
