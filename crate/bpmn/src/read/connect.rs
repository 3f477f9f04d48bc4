//! Resolves the references between elements, and reports those that lead nowhere.
//!
//! A flow's own `sourceRef` and `targetRef` decide. The `incoming` and `outgoing` lists of nodes
//! are never read, because tools omit them or leave them stale.

use super::file::{self, Xml, attribute, children_named, content, name, reference, spellings, tag};
use super::{Connector, MAIN_FILE, Reader, counts, node};
use crate::model::order;
use crate::*;
use rustc_hash::FxHashMap;

/// Nodes by file and id. A duplicate id means the node in the same container, else the first one.
#[derive(Default)]
struct Nodes<'a> {
    first: FxHashMap<(usize, &'a str), NodeId>,
    duplicates: FxHashMap<(usize, &'a str, Option<roxmltree::NodeId>), NodeId>,
}

impl<'a> Nodes<'a> {
    fn find(&self, file: usize, from: Xml<'a>, reference: Option<&'a str>) -> Option<NodeId> {
        spellings(reference?).find_map(|id| {
            let beside = self
                .duplicates
                .get(&(file, id, from.parent().map(|parent| parent.id())));
            beside.or(self.first.get(&(file, id))).copied()
        })
    }
}

/// A sequence flow or message flow that lacks an end.
struct Loose<'a> {
    id: String,
    xml: Xml<'a>,
    ends: [Option<NodeId>; 2],
}

impl<'a> Reader<'a> {
    pub(super) fn connect(&mut self) {
        let nodes = self.nodes_by_id();
        self.assign_lanes(&nodes);
        for node in self.model.nodes.indices() {
            self.attach(&nodes, node);
        }
        let mut loose = self.resolve_connectors(&nodes);
        self.pair_links();
        let new_ids = self.model.sort();
        self.sources = order::permuted(std::mem::take(&mut self.sources), &new_ids);
        for flow in &mut loose {
            flow.ends = flow.ends.map(|end| end.map(|node| new_ids[node]));
        }
        self.model.number_unnamed();
        self.report_loose(loose);
        self.read_thresholds();
    }

    fn nodes_by_id(&self) -> Nodes<'a> {
        let mut nodes = Nodes::default();
        for (node, &xml) in self.sources.iter_enumerated() {
            let Some(id) = file::id(xml) else {
                continue;
            };
            let file = self.file_of(node);
            let first = *nodes.first.entry((file, id)).or_insert(node);
            if self.sources[first].parent() != xml.parent() {
                let container = xml.parent().map(|parent| parent.id());
                nodes
                    .duplicates
                    .entry((file, id, container))
                    .or_insert(node);
            }
        }
        nodes
    }

    fn assign_lanes(&mut self, nodes: &Nodes<'a>) {
        for (lane, member) in std::mem::take(&mut self.members) {
            let process = self.model.lanes[lane].process;
            let file = self.model.processes[process].file;
            if let Some(node) = nodes.find(file, member, member.text())
                && self.model.nodes[node].process == process
            {
                self.model.nodes[node].lane = Some(lane);
            }
        }
    }

    /// Adds the flows that have both ends, and returns the others.
    fn resolve_connectors(&mut self, nodes: &Nodes<'a>) -> Vec<Loose<'a>> {
        let mut loose = Vec::new();
        for Connector { file, id, xml } in std::mem::take(&mut self.connectors) {
            let ends =
                ["sourceRef", "targetRef"].map(|end| nodes.find(file, xml, reference(xml, end)));
            let is_connected = match tag(xml) {
                "sequenceFlow" => self.sequence_flow(id.clone(), xml, ends),
                "messageFlow" => self.message_flow(id.clone(), xml, ends),
                _ => {
                    self.association(ends);
                    continue;
                }
            };
            if !is_connected {
                loose.push(Loose { id, xml, ends });
            }
        }
        loose
    }

    /// Ties a boundary event to its activity, and a compensation throw to the activity that it
    /// names.
    fn attach(&mut self, nodes: &Nodes<'a>, node: NodeId) {
        let (xml, file) = (self.sources[node], self.file_of(node));
        if self.model.nodes[node].event().is_none() {
            return;
        }
        let activity = |reference| {
            nodes
                .find(file, xml, reference)
                .filter(|&found| self.model.nodes[found].activity().is_some())
        };
        let host = activity(attribute(xml, "attachedToRef"));
        let compensated = node::definitions(&self.files[file], xml)
            .find_map(|definition| activity(attribute(definition, "activityRef")));
        let NodeKind::Event(event) = &mut self.model.nodes[node].kind else {
            return;
        };
        for trigger in &mut event.triggers {
            if let Trigger::Compensate(target) = trigger {
                *target = compensated;
            }
        }
        if let (EventPosition::Boundary(attached), Some(host)) = (&mut event.position, host) {
            *attached = Some(host);
            self.model.nodes[host].boundaries.push(node);
            self.move_beside(node, host);
        }
    }

    /// Some tools save a boundary event inside its subprocess, or at the top of the process.
    fn move_beside(&mut self, node: NodeId, host: NodeId) {
        let Node {
            parent, process, ..
        } = self.model.nodes[host];
        if self.model.nodes[node].parent == parent && self.model.nodes[node].process == process {
            return;
        }
        self.model
            .siblings_mut(node)
            .retain(|&sibling| sibling != node);
        self.model.nodes[node].parent = parent;
        self.model.nodes[node].process = process;
        self.model.siblings_mut(node).push(node);
    }

    fn sequence_flow(&mut self, id: String, xml: Xml<'a>, ends: [Option<NodeId>; 2]) -> bool {
        let [Some(source), Some(target)] = ends else {
            return false;
        };
        let condition = children_named(xml, "conditionExpression")
            .next()
            .map(content);
        let flow = self.model.add_flow(Flow {
            id,
            name: name(xml),
            source,
            target,
            condition,
        });
        let default = attribute(self.sources[source], "default");
        if default.is_some_and(|default| spellings(default).any(|id| Some(id) == file::id(xml))) {
            self.model.nodes[source].default = Some(flow);
        }
        true
    }

    fn message_flow(&mut self, id: String, xml: Xml<'a>, ends: [Option<NodeId>; 2]) -> bool {
        let endpoint = |node: Option<NodeId>, end| {
            node.map(Endpoint::Node)
                .or_else(|| self.pool(reference(xml, end)?).map(Endpoint::Pool))
        };
        let (Some(source), Some(target)) = (
            endpoint(ends[0], "sourceRef"),
            endpoint(ends[1], "targetRef"),
        ) else {
            return false;
        };
        let message = attribute(xml, "messageRef")
            .and_then(|message| self.files[MAIN_FILE].definition(message));
        let name = Some(name(xml))
            .filter(|name| !name.is_empty())
            .or(message.map(name))
            .unwrap_or_default();
        self.model.message_flows.push(MessageFlow {
            id,
            name,
            source,
            target,
        });
        true
    }

    /// The pool with this id, or the pool of the process or lane with this id.
    fn pool(&self, reference: &str) -> Option<PoolId> {
        let model = &self.model;
        spellings(reference).find_map(|id| {
            let lane = || {
                model
                    .lanes
                    .iter()
                    .find(|lane| lane.id == id)
                    .map(|lane| lane.process)
            };
            let process = || {
                model
                    .processes
                    .position(|process| process.id == id)
                    .or_else(lane)
            };
            model
                .pools
                .position(|pool| pool.id == id)
                .or_else(|| model.processes[process()?].pool)
        })
    }

    /// Only an association between a compensation event and its handler has a meaning. Tools draw
    /// it in either direction.
    fn association(&mut self, ends: [Option<NodeId>; 2]) {
        let [Some(one), Some(other)] = ends else {
            return;
        };
        for (event, handler) in [(one, other), (other, one)] {
            if self.model.nodes[handler].activity().is_some()
                && let NodeKind::Event(event) = &mut self.model.nodes[event].kind
                && let (EventPosition::Boundary(host), [Trigger::Compensate(_)]) =
                    (event.position, &event.triggers[..])
                && host != Some(handler)
            {
                event.handler = Some(handler);
                if let NodeKind::Activity(activity) = &mut self.model.nodes[handler].kind {
                    activity.for_compensation = true;
                }
            }
        }
    }

    fn report_loose(&mut self, mut loose: Vec<Loose<'a>>) {
        loose.sort_by(|a, b| (a.ends, &a.id).cmp(&(b.ends, &b.id)));
        for Loose { id, xml, ends } in &loose {
            let is_message = tag(*xml) == "messageFlow";
            let what = if is_message {
                "a message flow"
            } else {
                "a flow"
            };
            let (end, subject) = match ends.map(|end| end.map(|node| self.model.phrase(node))) {
                [Some(source), _] => (LooseEnd::Target, format!("{what} from {source}")),
                [_, Some(target)] => (LooseEnd::Source, format!("{what} into {target}")),
                _ => (LooseEnd::Both, what.to_owned()),
            };
            let related = ends
                .iter()
                .flatten()
                .map(|&node| self.model.nodes[node].id.clone())
                .collect();
            self.model.problems.push(Problem {
                related,
                ..Problem::of(Flaw::Loose { end, is_message }, id, &subject)
            });
        }
        if !loose.is_empty() {
            self.model
                .assumptions
                .push("Flows with a loose end are left out.".to_owned());
        }
    }

    /// Links that refer to each other get the catch's name, which is what pairs them.
    fn pair_links(&mut self) {
        let definition = |node: NodeId| {
            node::definitions(&self.files[self.file_of(node)], self.sources[node])
                .find(|definition| tag(*definition) == "linkEventDefinition")
        };
        let links: Vec<(NodeId, Xml<'a>)> = self
            .model
            .nodes
            .indices()
            .filter_map(|node| Some((node, definition(node)?)))
            .collect();
        let by_id: FxHashMap<_, _> = links
            .iter()
            .map(|&(node, xml)| ((self.file_of(node), file::id(xml)), node))
            .collect();
        for (node, xml) in links {
            for end in file::children(xml).filter(|end| matches!(tag(*end), "source" | "target")) {
                let other = spellings(&content(end))
                    .find_map(|id| by_id.get(&(self.file_of(node), Some(id))).copied());
                let Some(other) = other.filter(|&other| {
                    self.model.nodes[other].throws() != self.model.nodes[node].throws()
                }) else {
                    continue;
                };
                let (throw, catch) = if self.model.nodes[node].throws() {
                    (node, other)
                } else {
                    (other, node)
                };
                let triggers = self.model.nodes[catch].triggers().to_vec();
                if let NodeKind::Event(event) = &mut self.model.nodes[throw].kind {
                    event.triggers = triggers;
                }
            }
        }
    }

    /// An activation condition is run if it is plain how many tokens it needs.
    fn read_thresholds(&mut self) {
        for (id, &xml) in self.sources.iter_enumerated() {
            let condition = node::expression(xml, "activationCondition");
            let threshold = match &condition {
                Some(condition) => counts::activation(condition),
                None => node::quantity(xml, "startQuantity"),
            };
            self.model.nodes[id].threshold = threshold;
            let node = &self.model.nodes[id];
            let has_quantity = node
                .activity()
                .is_some_and(|activity| activity.completion_quantity.is_some());
            if has_quantity
                && node
                    .outgoing
                    .iter()
                    .any(|&flow| self.model.flows[flow].condition.is_some())
            {
                let subject = format!(
                    "the completion quantity of {} on conditional flows",
                    self.model.phrase(id)
                );
                self.model
                    .unsupported
                    .push(Problem::of(Flaw::Unsupported, &node.id, &subject));
            }
            if let (Some(condition), None) = (condition, threshold) {
                let subject = format!(
                    "the activation condition \"{condition}\" of {}",
                    self.model.phrase(id)
                );
                self.model.unsupported.push(Problem::of(
                    Flaw::Unsupported,
                    &self.model.nodes[id].id,
                    &subject,
                ));
            }
        }
    }
}
