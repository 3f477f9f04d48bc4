//! Copies the parts of a model that are kept whole: subprocesses, other pools, and the messages
//! between them.

use super::build::{Builder, Site};
use super::graph::Arc;
use faultline_bpmn::*;
use rustc_hash::FxHashMap;

impl Builder<'_> {
    /// The node without its content.
    pub fn shell(&mut self, source: NodeId, site: Site) -> NodeId {
        let node = &self.original.nodes[source];
        self.add("", &node.tag, node.kind.clone(), Some(source), site)
    }

    /// The node with its content, and with those boundary events that no flow leaves.
    pub fn copy(&mut self, source: NodeId, site: Site) -> NodeId {
        let (original, copy) = (self.original, self.shell(source, site));
        self.copy_all(
            &original.nodes[source].children,
            Site {
                parent: Some(copy),
                ..site
            },
        );
        for &event in original.nodes[source]
            .boundaries
            .iter()
            .filter(|&&event| original.nodes[event].outgoing.is_empty())
        {
            self.attach(event, copy);
        }
        copy
    }

    /// These nodes of one scope, with the flows among them.
    pub fn copy_all(&mut self, sources: &[NodeId], site: Site) {
        let (original, mut copies) = (self.original, FxHashMap::default());
        for &source in sources {
            let node = &original.nodes[source];
            if !matches!(node.position(), Some(EventPosition::Boundary(Some(_)))) {
                let copy = self.copy(source, site);
                copies.insert(source, copy);
                for &event in node
                    .boundaries
                    .iter()
                    .filter(|&&event| !original.nodes[event].outgoing.is_empty())
                {
                    copies.insert(event, self.attach(event, copy));
                }
            }
        }
        for &flow in sources
            .iter()
            .flat_map(|&source| &original.nodes[source].outgoing)
        {
            let Flow {
                source,
                target,
                condition,
                ..
            } = &original.flows[flow];
            if let (Some(&from), Some(&to)) = (copies.get(source), copies.get(target)) {
                let copy = self.connect(
                    from,
                    to,
                    Arc {
                        flow: Some(flow),
                        ..Arc::default()
                    },
                );
                self.model.flows[copy].condition.clone_from(condition);
                if original.nodes[*source].default == Some(flow) {
                    self.model.nodes[from].default = Some(copy);
                }
            }
        }
    }

    /// Copies a boundary event onto `host`.
    pub fn attach(&mut self, event: NodeId, host: NodeId) -> NodeId {
        let Node {
            process, parent, ..
        } = self.model.nodes[host];
        let copy = self.shell(
            event,
            Site {
                process,
                parent,
                fate: self.nodes[host].1,
            },
        );
        if let NodeKind::Event(event) = &mut self.model.nodes[copy].kind {
            event.position = EventPosition::Boundary(Some(host));
        }
        self.model.nodes[host].boundaries.push(copy);
        copy
    }

    /// Points what still refers to nodes of the original at their copies, and draws each message
    /// between all copies.
    pub fn reconnect(&mut self, with_messages: bool) {
        let mut copies: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
        for (copy, (source, _)) in self.nodes.iter_enumerated() {
            source
                .iter()
                .for_each(|&source| copies.entry(source).or_default().push(copy));
        }
        let of = |source: NodeId| copies.get(&source).into_iter().flatten().copied();
        let parents: Vec<Option<NodeId>> =
            self.model.nodes.iter().map(|node| node.parent).collect();
        for node in &mut self.model.nodes {
            let beside = |source: NodeId| {
                of(source)
                    .find(|copy| parents[copy.index()] == node.parent)
                    .or(of(source).next())
            };
            let NodeKind::Event(event) = &mut node.kind else {
                continue;
            };
            event.handler = event.handler.and_then(beside);
            for trigger in &mut event.triggers {
                if let Trigger::Compensate(activity) = trigger {
                    *activity = activity.and_then(beside);
                }
            }
        }
        let ends = |end: Endpoint| match end {
            Endpoint::Node(node) => of(node).map(Endpoint::Node).collect(),
            pool => vec![pool],
        };
        for flow in self.original.message_flows.iter().filter(|_| with_messages) {
            for (source, target) in ends(flow.source)
                .into_iter()
                .flat_map(|from| ends(flow.target).into_iter().map(move |to| (from, to)))
            {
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
