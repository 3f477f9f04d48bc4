//! Adds nodes and flows to the model. A parallel gateway is first a junction, which becomes a node
//! only if several flows meet there, or if variables change there.

use super::*;
use crate::tree::ActivityId;
use index_vec::IndexVec;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Point {
    Node(NodeId),
    Junction(usize),
}

/// A flow that has no target yet.
#[derive(Clone)]
pub struct OpenFlow {
    pub from: Point,
    pub tag: Option<Tag>,
    pub guard: Predicate,
    pub updates: Vec<Update>,
}

impl From<NodeId> for Point {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

impl OpenFlow {
    pub fn at(from: impl Into<Point>) -> Self {
        Self {
            from: from.into(),
            tag: None,
            guard: Predicate::TRUE,
            updates: Vec::new(),
        }
    }
}

pub struct Builder {
    pub drawn: Drawn,
    pub ids: Ids,
    /// The subprocess that new nodes go into.
    pub parent: Option<NodeId>,
    /// That of each node.
    pub tags: IndexVec<NodeId, Tag>,
    own_ids: FxHashMap<(usize, TagId), String>,
    junctions: Vec<(Tag, Option<NodeId>)>,
    lines: Vec<(OpenFlow, Point)>,
    /// The first node of each activity, and whether that is a subprocess.
    firsts: FxHashMap<(ActivityId, bool), NodeId>,
}

impl Builder {
    pub fn new(ids: Ids, own_ids: FxHashMap<(usize, TagId), String>) -> Self {
        let drawn = Drawn {
            model: Model {
                semantics: bpmn::Semantics {
                    is_safe: true,
                    faults: bpmn::FaultRouting::ByJumps,
                    compensation: bpmn::CompensationMemory::CurrentRun,
                    channels: bpmn::Channels::PerOperation,
                    ..bpmn::Semantics::default()
                },
                source_map: bpmn::SourceMap {
                    is_generated: true,
                    ..bpmn::SourceMap::default()
                },
                ..Model::default()
            },
            parts: FxHashMap::default(),
            links: Vec::new(),
        };
        Self {
            drawn,
            ids,
            parent: None,
            tags: IndexVec::new(),
            own_ids,
            junctions: Vec::new(),
            lines: Vec::new(),
            firsts: FxHashMap::default(),
        }
    }

    fn process(&self) -> ProcessId {
        self.drawn.model.processes.last_idx()
    }

    pub fn begin_process(&mut self, tag: &Tag) -> ProcessId {
        let id = self.ids.fresh("process");
        self.firsts.clear();
        self.drawn.model.processes.push(Process {
            id,
            name: tag.name.clone(),
            ..Process::default()
        })
    }

    pub fn id(&mut self, tag: &Tag) -> String {
        let id = self
            .own_ids
            .remove(&(self.process().index(), tag.id))
            .unwrap_or_else(|| self.ids.fresh(&tag.element_id));
        self.drawn
            .model
            .source_map
            .origins
            .insert(id.clone(), tag.span);
        id
    }

    pub fn node(&mut self, tag: &Tag, xml_name: &str, kind: NodeKind) -> NodeId {
        let (process, id) = (self.process(), self.id(tag));
        let node = self.drawn.model.add_node(Node {
            parent: self.parent,
            ..Node::new(id, tag.name.clone(), xml_name, kind, process)
        });
        self.drawn
            .parts
            .insert((process.index(), tag.id), Part::Node(node));
        self.tags.push(tag.clone());
        if let Some(source) = tag
            .source
            .filter(|_| self.drawn.model.nodes[node].activity().is_some())
        {
            let first = *self
                .firsts
                .entry((source, xml_name == "subProcess"))
                .or_insert(node);
            if first != node {
                self.drawn.model.source_map.copies.insert(node, first);
            }
        }
        node
    }

    pub fn node_of(&self, tag_id: TagId) -> Option<NodeId> {
        if let Some(&Part::Node(node)) = self.drawn.parts.get(&(self.process().index(), tag_id)) {
            Some(node)
        } else {
            None
        }
    }

    pub fn require(&mut self, node: NodeId, guard: &Predicate) {
        if *guard != Predicate::TRUE {
            let inscriptions = &mut self.drawn.model.inscriptions;
            inscriptions.preconditions.insert(node, guard.clone());
        }
    }

    pub fn junction(&mut self, tag: Tag) -> Point {
        self.junctions.push((tag, self.parent));
        Point::Junction(self.junctions.len() - 1)
    }

    pub fn connect(&mut self, from: Option<OpenFlow>, to: impl Into<Point>) {
        let to = to.into();
        self.lines.extend(from.map(|from| (from, to)));
    }

    /// Leads into the point, and on from it.
    pub fn pass(
        &mut self,
        from: Option<OpenFlow>,
        through: impl Into<Point> + Copy,
    ) -> Option<OpenFlow> {
        self.connect(from, through);
        Some(OpenFlow::at(through))
    }

    /// The one way on from alternatives.
    pub fn merge(&mut self, tag: &Tag, mut ends: Vec<OpenFlow>) -> Option<OpenFlow> {
        if ends.len() < 2 {
            return ends.pop();
        }
        let gateway = self.node(
            &tag.beside("merge"),
            "exclusiveGateway",
            NodeKind::Gateway(Gateway::Exclusive),
        );
        ends.into_iter()
            .for_each(|end| self.connect(Some(end), gateway));
        Some(OpenFlow::at(gateway))
    }

    pub fn end_process(&mut self) {
        let (lines, junctions) = (
            std::mem::take(&mut self.lines),
            std::mem::take(&mut self.junctions),
        );
        let (mut entering, mut leaving) =
            (vec![0; junctions.len()], vec![Vec::new(); junctions.len()]);
        for (index, (end, to)) in lines.iter().enumerate() {
            if let Point::Junction(junction) = end.from {
                leaving[junction].push(index);
            }
            if let Point::Junction(junction) = *to {
                entering[junction] += 1;
            }
        }
        let mut gateways = Vec::new();
        for (index, (tag, parent)) in junctions.iter().enumerate() {
            self.parent = *parent;
            // What changes after a junction must not change together with the step before it.
            let is_needed = entering[index] != 1
                || !matches!(leaving[index][..], [only] if lines[only].0.updates.is_empty());
            gateways.push(
                is_needed.then(|| {
                    self.node(tag, "parallelGateway", NodeKind::Gateway(Gateway::Parallel))
                }),
            );
        }
        self.parent = None;
        let node = |point| match point {
            Point::Node(node) => Ok(node),
            Point::Junction(junction) => gateways[junction].ok_or(junction),
        };
        for (first, mut to) in lines.iter().map(|(end, to)| (end, *to)) {
            let Ok(source) = node(first.from) else {
                continue;
            };
            let mut parts = vec![first];
            let target = loop {
                match node(to) {
                    Ok(target) => break target,
                    Err(junction) => {
                        parts.push(&lines[leaving[junction][0]].0);
                        to = lines[leaving[junction][0]].1;
                    }
                }
            };
            self.flow(source, target, &parts);
        }
    }

    /// Has findings speak of the source. Of several processes, each has its own line numbers.
    pub fn finish(mut self) -> Drawn {
        let model = &mut self.drawn.model;
        for (node, Tag { subject, span, .. }) in model.nodes.iter().zip(&self.tags) {
            let process = &model.processes[node.process].name;
            let home = if model.processes.len() > 1 {
                format!(" of {process}")
            } else {
                String::new()
            };
            model.source_map.phrases.insert(
                node.id.clone(),
                format!("{subject} (line {}{home})", span.first),
            );
        }
        self.drawn
    }

    fn flow(&mut self, source: NodeId, target: NodeId, parts: &[&OpenFlow]) {
        let tags: Vec<&Tag> = parts.iter().filter_map(|part| part.tag.as_ref()).collect();
        let id = tags
            .last()
            .map(|tag| self.id(tag))
            .unwrap_or_else(|| self.ids.fresh("flow"));
        let name = tags.last().map(|tag| tag.name.clone()).unwrap_or_default();
        let (
            process,
            Drawn {
                model,
                parts: drawn,
                links,
            },
        ) = (self.process(), &mut self.drawn);
        if let Some(&span) = model.source_map.origins.get(&model.nodes[target].id) {
            model.source_map.origins.entry(id.clone()).or_insert(span);
        }
        links.extend(tags.last().map(|tag| (tag.span, name.clone(), id.clone())));
        let flow = model.add_flow(Flow {
            id,
            name,
            source,
            target,
            condition: None,
        });
        drawn.extend(
            tags.iter()
                .map(|tag| ((process.index(), tag.id), Part::Flow(flow))),
        );
        let updates: Vec<Update> = parts
            .iter()
            .flat_map(|part| part.updates.iter().copied())
            .collect();
        if !updates.is_empty() {
            model.inscriptions.updates.insert(flow, updates);
        }
        let guard = &parts[0].guard;
        if *guard != Predicate::TRUE {
            model.inscriptions.conditions.insert(flow, guard.clone());
        }
    }
}
