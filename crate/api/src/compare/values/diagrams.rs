//! The sets of cases of both versions, as decision diagrams over the samples.
//!
//! Equal nodes are stored once. So a condition that is only spelled otherwise is the same diagram in
//! both versions, if they test its operands in the same order.

use super::samples::{JointId, Samples, class_of};
use faultline_base::graph::{Numbering, reachable};
use faultline_expression::classes::{CaseSpace, Cases, Sets};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Diagram {
    Constant(bool),
    Node(usize),
}

#[derive(Default)]
pub struct Diagrams {
    /// An operand, and what is left for each of its samples.
    nodes: Numbering<(JointId, Vec<Diagram>)>,
    converted: FxHashMap<(usize, Cases), Diagram>,
}

/// Where a set of cases comes from.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub side: usize,
    pub space: &'a CaseSpace,
    pub sets: &'a Sets,
}

impl Diagrams {
    pub fn convert(&mut self, samples: &Samples, origin: Origin, cases: Cases) -> Diagram {
        let Some((operand, branches)) = origin.sets.branches(cases) else {
            return Diagram::Constant(!cases.is_empty());
        };
        if let Some(&known) = self.converted.get(&(origin.side, cases)) {
            return known;
        }
        let joint = samples.joint(origin.side, operand);
        let mut rests = Vec::new();
        for sample in samples.operands[joint].samples.iter() {
            let class = class_of(origin.space.operand(operand), sample).unwrap_or_default();
            let (_, rest) = branches[branches.partition_point(|(run, _)| run.end <= class)];
            rests.push(self.convert(samples, origin, rest));
        }
        let diagram = match rests.first() {
            Some(&first) if rests.iter().all(|&rest| rest == first) => first,
            _ => Diagram::Node(self.nodes.number((joint, rests))),
        };
        self.converted.insert((origin.side, cases), diagram);
        diagram
    }

    /// `sample_of` is asked only for the operands that decide.
    pub fn contains(
        &self,
        mut diagram: Diagram,
        mut sample_of: impl FnMut(JointId) -> u32,
    ) -> bool {
        loop {
            match diagram {
                Diagram::Constant(truth) => return truth,
                Diagram::Node(node) => {
                    let (operand, rests) = &self.nodes[node];
                    diagram = rests[sample_of(*operand) as usize];
                }
            }
        }
    }

    /// The operands that it depends on.
    pub fn operands(&self, diagram: Diagram) -> impl Iterator<Item = JointId> + '_ {
        let node = |diagram: Diagram| match diagram {
            Diagram::Constant(_) => None,
            Diagram::Node(node) => Some(&self.nodes[node]),
        };
        let rests = |diagram| node(diagram).into_iter().flat_map(|node| node.1.clone());
        let below = reachable([diagram], rests).into_iter();
        below.filter_map(move |diagram| Some(node(diagram)?.0))
    }
}
