//! All that is known of the variables after some steps: their values, and what the run has shown.

use crate::Document;
use faultline_bpmn::data::program::Scopes;
use faultline_bpmn::data::{Fact, Ledger, Valuation};
use faultline_bpmn::{NodeId, ProcessId, VariableScope};
use faultline_check::net::{ElementId, Step};
use faultline_executor::Cursor;
use faultline_expression::classes::OperandId;
use faultline_expression::{Expression, Language, Variables};
use rustc_hash::FxHashMap;

pub struct Follower<'a> {
    pub document: &'a Document,
    pub valuation: Valuation<'a>,
    /// There is none without expressions, or once the run is too complex for it.
    pub ledger: Option<Ledger<'a>>,
    /// The frame in which each process has last taken a step.
    pub frames: FxHashMap<ProcessId, usize>,
}

impl<'a> Follower<'a> {
    pub fn new(document: &'a Document, given: &Variables) -> Self {
        let program = document.data.program();
        Self {
            document,
            valuation: document.valuation(given),
            ledger: program
                .map(|program| Ledger::cautious(program, &document.trail, &document.net)),
            frames: FxHashMap::default(),
        }
    }

    /// Takes those of the run's steps that it has not taken yet.
    pub fn catch_up(&mut self, run: &[Step]) {
        let Document { model, trail, .. } = self.document;
        for step in &run[self.valuation.steps..] {
            self.valuation.take(step, &Variables::new());
            self.ledger.take_if(|ledger| ledger.take(step).is_err());
            for occurrence in trail.of(step.transition) {
                let entered = model.nodes[occurrence.node]
                    .callee()
                    .filter(|_| occurrence.begins.is_some());
                let process = entered.unwrap_or(model.nodes[occurrence.node].process);
                self.frames.insert(process, occurrence.frame);
            }
        }
    }

    /// The frame of the process's latest instance, or of its first.
    pub fn frame_of(&self, process: ProcessId) -> Option<usize> {
        let mut frames = self.document.trail.frames.iter();
        let first =
            || frames.position(|frame| frame.scope == Some(VariableScope::Process(process)));
        self.frames.get(&process).copied().or_else(first)
    }

    /// The frame in which the node can take a step, or else that of its process.
    pub fn frame_at(&self, cursor: &Cursor<'_>, node: NodeId) -> Option<usize> {
        let mut transitions = cursor.possible_at(ElementId::new(node.index()));
        let own = transitions.find_map(|transition| {
            let occurrence = self.document.trail.of(transition).first()?;
            Some(
                occurrence
                    .other_frame
                    .filter(|_| occurrence.begins.is_some())
                    .unwrap_or(occurrence.frame),
            )
        });
        own.or_else(|| self.frame_of(self.document.model.nodes[node].process))
    }

    pub fn fact(&mut self, frame: usize, operand: OperandId) -> Option<Fact> {
        self.ledger.as_mut()?.fact(frame, operand).ok()?
    }

    /// What the run has shown of these variables and no step may have changed, in FEEL.
    pub fn facts(&mut self, node: NodeId, frame: usize, variables: &[&str]) -> Vec<Expression> {
        let Some(program) = self.document.data.program() else {
            return Vec::new();
        };
        let scopes = Scopes {
            model: &self.document.model,
        };
        let mut facts = Vec::new();
        for (id, operand) in program.space.operands() {
            let is_read = operand
                .expression
                .variables()
                .iter()
                .any(|name| variables.contains(name));
            if is_read
                && program.homes[id.0] == scopes.of_expression(scopes.at(node), &operand.expression)
                && let Some(fact) = self.fact(frame, id)
                && fact.doubt.is_none()
                && !fact.classes.is_empty()
            {
                facts.extend(operand.condition_of(&fact.classes));
            }
        }
        facts
    }

    /// Whether the condition is true now, as seen from a node or from the node that a flow leaves.
    pub fn truth_at(
        &mut self,
        cursor: &Cursor<'_>,
        element: ElementId,
        condition: &Expression,
        language: Language,
    ) -> Option<bool> {
        let source = self.document.net.elements[element]
            .ends
            .map_or(element, |(source, _)| source);
        let node = NodeId::new(source.index());
        self.document.model.nodes.get(node)?;
        let frame = self.frame_at(cursor, node).unwrap_or_default();
        let facts = self.facts(node, frame, &condition.variables());
        self.valuation
            .at(node, frame)
            .truth(condition, language, &facts)
    }
}
