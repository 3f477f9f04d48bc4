//! Reads Wendy's guidelines and service automata, in which each node is followed by its edges:
//!
//! ```text
//! NODES                NODES
//!   1 : order            0 : INITIAL
//!     order -> 2           order -> 1
//!   2 : final            1 : FINAL
//! ```

use super::reader::Reader;
use crate::service::EventId;
use crate::service::automaton::ServiceState;
use crate::service::guideline::GuidelineNode;
use crate::service::synthesis::NodeId;
use faultline_base::{Error, Result};

/// What stands after a node's name, and its edges. One without an event is silent.
#[derive(Default)]
struct ListedNode<Head> {
    head: Head,
    edges: Vec<(Option<EventId>, NodeId)>,
}

impl Reader<'_> {
    pub fn wendy_guideline(&mut self) -> Result<Vec<GuidelineNode>> {
        let listed = self.node_list(|reader, _| {
            if !reader.scanner.eat(":") || reader.scanner.peek() == ":" {
                return Err(reader.scanner.error(
                    "Expected `:` and a formula. The bits that early versions of Wendy wrote in \
                     its place cannot be read.",
                ));
            }
            reader.annotation()
        })?;
        let mut nodes = Vec::new();
        for (
            ListedNode {
                head: annotation,
                edges,
            },
            name,
        ) in listed.into_iter().zip(self.node_names())
        {
            let edges = edges
                .into_iter()
                .map(|(event, target)| Some((event?, target)));
            let Some(edges) = edges.collect() else {
                return Err(Error::new(format!(
                    "Node {name} has a TAU edge, which no guideline has."
                )));
            };
            nodes.push(GuidelineNode {
                name: name.to_owned(),
                annotation,
                edges,
                ..GuidelineNode::default()
            });
        }
        Ok(nodes)
    }

    /// The states, and the initial one.
    pub fn service_automaton(&mut self) -> Result<(Vec<ServiceState>, NodeId)> {
        let mut initial = None;
        let listed = self.node_list(|Reader { scanner, .. }, node| {
            if scanner.eat(":") && scanner.peek() == "INITIAL" {
                if initial.is_some() {
                    return Err(scanner.error("Only one node can be INITIAL."));
                }
                initial = Some(node);
            }
            if scanner.eat("INITIAL") {
                scanner.eat(",");
            }
            Ok(scanner.eat("FINAL"))
        })?;
        let initial = initial.ok_or_else(|| self.scanner.error("No node is INITIAL."))?;
        let state = |ListedNode {
                         head: is_final,
                         edges,
                     }| ServiceState { is_final, edges };
        Ok((listed.into_iter().map(state).collect(), initial))
    }

    /// At least one node, and all up to the end of the file, by their numbers.
    fn node_list<Head: Default>(
        &mut self,
        mut read_head: impl FnMut(&mut Self, NodeId) -> Result<Head>,
    ) -> Result<Vec<ListedNode<Head>>> {
        let mut nodes = Vec::new();
        while !self.scanner.is_done() || nodes.is_empty() {
            let node = self.define_node()?;
            let head = read_head(self, node)?;
            let mut edges = Vec::new();
            while self.scanner.peek_second() == "->" {
                let event = if self.scanner.eat("TAU") {
                    None
                } else {
                    Some(self.event()?)
                };
                self.scanner.take();
                edges.push((event, self.mention_node()?));
            }
            nodes.resize_with(self.node_names().len(), ListedNode::default);
            nodes[node as usize] = ListedNode { head, edges };
        }
        Ok(nodes)
    }
}
