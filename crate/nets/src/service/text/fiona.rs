//! Reads Fiona's guidelines and interaction graphs, which list the nodes and then the edges:
//!
//! ```text
//! NODES 0 : !order : blue, 1 : final : blue : finalnode;
//! INITIALNODE 0;
//! TRANSITIONS 0 -> 1 : !order;
//! ```

use super::reader::Reader;
use crate::service::EventId;
use crate::service::guideline::{Annotation, GuidelineNode};
use crate::service::synthesis::NodeId;
use faultline_base::Result;

impl Reader<'_> {
    /// The nodes, and the root.
    pub fn fiona_guideline(&mut self) -> Result<(Vec<GuidelineNode>, NodeId)> {
        let mut nodes = Vec::new();
        while !self.scanner.eat(";") {
            nodes.push(self.fiona_node()?);
            self.end_of_item()?;
        }
        self.scanner.expect("INITIALNODE")?;
        let root = self.known_node()?;
        self.scanner.expect(";")?;
        self.scanner.expect("TRANSITIONS")?;
        while !self.scanner.eat(";") {
            let source = self.known_node()?;
            self.scanner.expect("->")?;
            let target = self.known_node()?;
            self.scanner.expect(":")?;
            add_path(&mut nodes, source, &self.events()?, target);
            self.end_of_item()?;
        }
        Ok((nodes, root))
    }

    fn fiona_node(&mut self) -> Result<GuidelineNode> {
        let name = self.scanner.peek().to_owned();
        self.define_node()?;
        self.scanner.expect(":")?;
        let annotation = self.annotation()?;
        let mut node = GuidelineNode {
            name,
            annotation,
            ..GuidelineNode::default()
        };
        while [":", "blue", "finalnode"]
            .iter()
            .any(|word| self.scanner.eat(word))
        {
            if self.scanner.eat("red") {
                node.mark_false("The file marks it red.".to_owned());
            }
        }
        Ok(node)
    }

    fn end_of_item(&mut self) -> Result<()> {
        if self.scanner.peek() == ";" || self.scanner.eat(",") {
            Ok(())
        } else {
            Err(self.scanner.expected("`,` or `;`"))
        }
    }
}

/// An edge with several events becomes a path, whose inner nodes each ask for the next event.
fn add_path(
    nodes: &mut Vec<GuidelineNode>,
    mut source: NodeId,
    events: &[EventId],
    target: NodeId,
) {
    for pair in events.windows(2) {
        let between = nodes.len() as NodeId;
        nodes.push(GuidelineNode {
            name: format!("between.{between}"),
            annotation: Annotation::new(vec![vec![pair[1]]]),
            ..GuidelineNode::default()
        });
        nodes[source as usize].edges.push((pair[0], between));
        source = between;
    }
    nodes[source as usize]
        .edges
        .push((events[events.len() - 1], target));
}
