//! Copies the parts of a model that are kept whole: subprocesses, other pools, and the messages
//! between them.

use super::build::{Builder, Identity, Site};
use faultline_bpmn::structure::Edge;
use faultline_bpmn::{Endpoint, EventPosition, MessageFlow, NodeId, NodeKind, Trigger};
use rustc_hash::FxHashMap;

/// The copies of each node of the original.
type Copies = FxHashMap<NodeId, Vec<NodeId>>;

impl Builder<'_> {
    /// The node without its content.
    pub fn shell(&mut self, source: NodeId, site: Site) -> NodeId {
        let node = &self.original.nodes[source];
        self.add(Identity::CopyOf(source), &node.tag, node.kind.clone(), site)
    }

    /// The node with its content, and with those boundary events that no flow leaves.
    pub fn copy(&mut self, source: NodeId, site: Site) -> NodeId {
        let original = self.original;
        let copy = self.shell(source, site);
        self.copy_all(&original.nodes[source].children, site.inside(copy));
        for &event in &original.nodes[source].boundaries {
            if original.nodes[event].outgoing.is_empty() {
                self.attach(event, copy);
            }
        }
        copy
    }

    /// These nodes of one scope, with the flows among them.
    pub fn copy_all(&mut self, sources: &[NodeId], site: Site) {
        let original = self.original;
        let mut copies = FxHashMap::default();
        for &source in sources {
            if original.nodes[source].host().is_some() {
                continue;
            }
            let copy = self.copy(source, site);
            copies.insert(source, copy);
            for &event in &original.nodes[source].boundaries {
                if !original.nodes[event].outgoing.is_empty() {
                    copies.insert(event, self.attach(event, copy));
                }
            }
        }
        for &id in sources
            .iter()
            .flat_map(|&source| &original.nodes[source].outgoing)
        {
            let flow = &original.flows[id];
            let (Some(&source), Some(&target)) =
                (copies.get(&flow.source), copies.get(&flow.target))
            else {
                continue;
            };
            let edge = Edge {
                flow: Some(id),
                ..Edge::default()
            };
            let copy = self.connect(source, target, edge);
            self.model.flows[copy].condition.clone_from(&flow.condition);
            if original.nodes[flow.source].default == Some(id) {
                self.model.nodes[source].default = Some(copy);
            }
        }
    }

    /// Copies a boundary event onto `host`.
    pub fn attach(&mut self, event: NodeId, host: NodeId) -> NodeId {
        let site = Site {
            process: self.model.nodes[host].process,
            parent: self.model.nodes[host].parent,
            class: self.nodes[host].class,
        };
        let copy = self.shell(event, site);
        if let NodeKind::Event(event) = &mut self.model.nodes[copy].kind {
            event.position = EventPosition::Boundary(Some(host));
        }
        self.model.nodes[host].boundaries.push(copy);
        copy
    }

    /// Points what still refers to nodes of the original at their copies.
    pub fn reconnect(&mut self) {
        let mut copies = Copies::default();
        for (copy, origin) in self.nodes.iter_enumerated() {
            if let Some(source) = origin.source {
                copies.entry(source).or_default().push(copy);
            }
        }
        self.redirect_compensations(&copies);
        self.copy_message_flows(&copies);
    }

    /// An event refers to the copy in its own scope, if there is one.
    fn redirect_compensations(&mut self, copies: &Copies) {
        let parents: Vec<Option<NodeId>> =
            self.model.nodes.iter().map(|node| node.parent).collect();
        for node in &mut self.model.nodes {
            let nearest_copy = |source: NodeId| {
                let all = copies.get(&source)?;
                let beside = all.iter().find(|copy| parents[copy.index()] == node.parent);
                beside.or(all.first()).copied()
            };
            let NodeKind::Event(event) = &mut node.kind else {
                continue;
            };
            event.handler = event.handler.and_then(nearest_copy);
            for trigger in &mut event.triggers {
                if let Trigger::Compensate(activity) = trigger {
                    *activity = activity.and_then(nearest_copy);
                }
            }
        }
    }

    /// Draws each message flow from all copies of its source to all copies of its target.
    fn copy_message_flows(&mut self, copies: &Copies) {
        let copies_of = |end: Endpoint| -> Vec<Endpoint> {
            let Endpoint::Node(node) = end else {
                return vec![end];
            };
            let all = copies.get(&node).into_iter().flatten();
            all.map(|&copy| Endpoint::Node(copy)).collect()
        };
        for flow in &self.original.message_flows {
            for source in copies_of(flow.source) {
                for target in copies_of(flow.target) {
                    self.model.message_flows.push(MessageFlow {
                        id: self.ids.fresh(&flow.id),
                        name: flow.name.clone(),
                        source,
                        target,
                    });
                }
            }
        }
    }
}
