//! The decisions that this model's results rest on, in words.

use super::Compiler;
use super::catch::waits;
use super::frames::Owner;
use crate::data::Reading;
use crate::{ActivityKind, Completion, FlowId, Gateway, Model, Node, NodeId, Repeat, Trigger};
use faultline_base::text::listed;
use rustc_hash::FxHashSet;

struct Assumptions<'a> {
    model: &'a Model,
    sentences: Vec<String>,
}

impl Assumptions<'_> {
    /// Adds the sentence with the nodes that it concerns, if there are any.
    fn about(&mut self, sentence: &str, concerns: &dyn Fn(NodeId, &Node) -> bool) {
        let nodes = self.model.nodes.iter_enumerated();
        let concerned = nodes.filter(|&(id, node)| concerns(id, node));
        let names = listed(concerned.map(|(id, _)| self.model.phrase(id)), "and");
        if !names.is_empty() {
            self.sentences.push(format!("{sentence}: {names}."));
        }
    }
}

impl Compiler<'_> {
    pub(super) fn assumptions(&self) -> Vec<String> {
        let model = self.model;
        let mut sentences = model.assumptions.clone();
        sentences.extend_from_slice(&self.data.assumptions);
        if !model.source_map.is_generated
            && model.nodes.iter().any(|node| self.is_free_choice(node))
        {
            let sentence = if self.data.conditions.has_expressions() {
                "A choice without expressions is free: any branch may be taken."
            } else {
                "A condition without declared variables is a free choice: any branch may be taken."
            };
            sentences.push(sentence.to_owned());
        }
        if self.messages.any_in_transit() {
            let network = self.shape.options.network;
            sentences.push(format!(
                "{} (network: {}).",
                network.meaning(),
                network.name()
            ));
        }
        let mut assumptions = Assumptions { model, sentences };
        self.about_events(&mut assumptions);
        self.about_instances(&mut assumptions);
        self.about_other_nodes(&mut assumptions);
        assumptions.sentences
    }

    fn has_expression(&self, node: NodeId) -> bool {
        let reading = self.data.conditions.nodes.get(&node);
        reading.and_then(Reading::expression).is_some()
    }

    /// Whether an expression tells when the flow is taken: its own, or those beside it.
    fn is_stated(&self, flow: FlowId) -> bool {
        self.data.is_read(self.model, flow)
            && matches!(
                self.data.conditions.flows[flow],
                Reading::Absent | Reading::Expression(..)
            )
    }

    fn is_free_choice(&self, node: &Node) -> bool {
        let chooses = matches!(
            node.gateway(),
            Some(Gateway::Exclusive | Gateway::Inclusive | Gateway::Complex)
        );
        let is_open = |&flow: &FlowId| {
            let is_conditional =
                chooses || node.activity().is_some() && self.model.flows[flow].condition.is_some();
            is_conditional
                && Some(flow) != node.default
                && !self.inscriptions.conditions.contains_key(&flow)
                && !self.is_stated(flow)
        };
        node.outgoing.len() > 1 && node.outgoing.iter().any(is_open)
    }

    fn about_events(&self, assumptions: &mut Assumptions<'_>) {
        let model = self.model;
        let mut external = FxHashSet::default();
        for transition in &self.net.transitions {
            if transition.label.external {
                external.insert(transition.label.element);
            }
        }
        let is_external = |id: NodeId| external.contains(&self.ids.node(id));
        let is_side_event = |id| self.shape.watched(id).is_some() && !self.shape.interrupts(id);
        assumptions.about("Timers and conditions may fire at any time", &|id, node| {
            catches_time_or_condition(node)
                && waits(model, &self.messages, id)
                && !self.has_expression(id)
        });
        let sentence = "A conditional event may fire whenever its condition can be true, and \
                        undeclared variables may be set from outside";
        assumptions.about(sentence, &|id, node| {
            node.catches() && self.has_expression(id)
        });
        let sentence = "Any work can fail, so these may fire though nothing throws to them";
        assumptions.about(sentence, &|id, node| {
            catches_failure(node) && is_external(id)
        });
        if !model.source_map.is_generated {
            let sentence = "What no modelled pool sends may come at any time";
            assumptions.about(sentence, &|id, node| {
                !catches_time_or_condition(node) && !catches_failure(node) && is_external(id)
            });
        }
        let how_often = match self.shape.options.repeats {
            None => "as often as their timers say, and else any number of times".to_owned(),
            Some(1) => "at most once per activation (repeats)".to_owned(),
            Some(most) => format!("at most {most} times per activation (repeats)"),
        };
        let sentence = format!("Non-interrupting events fire {how_often}");
        assumptions.about(&sentence, &|id, _| is_side_event(id) && is_external(id));
        let sentence =
            "Second tokens are looked for only in the runs where each of these fires at most once";
        assumptions.about(sentence, &|id, node| {
            is_side_event(id) && !node.catches_compensation()
        });
    }

    fn about_instances(&self, assumptions: &mut Assumptions<'_>) {
        let bound = self.shape.options.instances;
        let how_many = match bound {
            None => "any number of instances, and over a collection also none".to_owned(),
            Some(most) => format!("at most {most} instances (instances)"),
        };
        let sentence = format!("Multi-instance activities run {how_many}");
        assumptions.about(&sentence, &|_, node| match node.repeat() {
            Repeat::MultiInstance { cardinality, .. } => cardinality.exact().is_none(),
            _ => false,
        });
        let sentence =
            "A completion condition may be true or false each time that something completes";
        assumptions.about(sentence, &|id, node| {
            node.activity().and_then(|activity| activity.completion) == Some(Completion::Unknown)
                && !self.data.guides(self.model, id)
        });
        if let Some(most) = bound {
            let copied = self.copied();
            let sentence = format!(
                "At most {most} instances run at a time, a further token or message waits, and a \
                 further signal is lost"
            );
            assumptions.about(&sentence, &|id, _| copied.contains(&id));
        }
    }

    fn about_other_nodes(&self, assumptions: &mut Assumptions<'_>) {
        let sentence = "A call is a plain task while its process is not loaded";
        assumptions.about(sentence, &|_, node| {
            node.activity_kind() == Some(ActivityKind::Call(None))
        });
        let sentence =
            "A complex gateway without an activation condition is run as an inclusive one";
        assumptions.about(sentence, &|_, node| {
            node.gateway() == Some(Gateway::Complex) && node.threshold.is_none()
        });
        let sentence = "An ad-hoc subprocess runs one or more of its activities, in any order and \
                        any number of times";
        assumptions.about(sentence, &|_, node| {
            matches!(node.activity_kind(), Some(ActivityKind::AdHoc { .. }))
                && !node.children.is_empty()
        });
        if let Some(most) = self.shape.options.repeats
            && self.shape.compensates
        {
            let sentence = format!(
                "A compensation handler runs for at most {most} of its activity's completions \
                 (repeats)"
            );
            assumptions.about(&sentence, &|_, node| node.catches_compensation());
        }
    }

    /// The activities with several copies, and the starts of the processes that have several.
    fn copied(&self) -> FxHashSet<NodeId> {
        let mut copied = FxHashSet::default();
        for run in &self.frames.runs {
            if self.frames.slot(run.frame, run.node).runs.len() > 1 {
                copied.insert(run.node);
            }
        }
        for frame in &self.frames.all {
            if matches!(frame.owner, Owner::Partners { .. }) {
                let nodes = frame.nodes.iter().copied();
                copied.extend(nodes.filter(|&node| self.model.nodes[node].starts_instance()));
            }
        }
        copied
    }
}

fn catches_time_or_condition(node: &Node) -> bool {
    let is_such = |trigger: &Trigger| matches!(trigger, Trigger::Timer | Trigger::Conditional);
    node.catches() && node.triggers().iter().any(is_such)
}

fn catches_failure(node: &Node) -> bool {
    let is_failure = |trigger: &Trigger| {
        matches!(
            trigger,
            Trigger::Error(_) | Trigger::Escalation(_) | Trigger::Cancel
        )
    };
    node.catches() && node.triggers().iter().any(is_failure)
}
