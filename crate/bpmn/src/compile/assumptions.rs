//! The decisions that this model's results rest on, in words.

use super::Compiler;
use super::catch::waits;
use super::frames::Owner;
use super::shape::{catches_compensation, is_start};
use crate::{ActivityKind, Completion, FlowId, Gateway, Node, NodeId, Repeat, Trigger};
use faultline_base::text::listed;
use rustc_hash::FxHashSet;

impl Compiler<'_> {
    pub(super) fn assumptions(&self) -> Vec<String> {
        let (model, options) = (self.model, self.shape.options);
        let mut said: Vec<String> = model
            .assumptions
            .iter()
            .chain(&self.data.assumptions)
            .cloned()
            .collect();
        let is_free_choice = |node: &Node| {
            let splits = matches!(
                node.gateway(),
                Some(Gateway::Exclusive | Gateway::Inclusive | Gateway::Complex)
            );
            let is_open = |&flow| {
                Some(flow) != node.default && !self.inscriptions.conditions.contains_key(&flow)
            };
            let conditional = |flow: &FlowId| {
                splits || node.activity().is_some() && model.flows[*flow].condition.is_some()
            };
            node.outgoing.len() > 1
                && node
                    .outgoing
                    .iter()
                    .any(|flow| is_open(flow) && conditional(flow))
        };
        if !model.source_map.is_generated && model.nodes.iter().any(is_free_choice) {
            said.push(
                "A condition without declared variables is a free choice: any branch may be taken."
                    .to_owned(),
            );
        }
        if self.messages.any_in_transit() {
            said.push(format!(
                "{} (network: {}).",
                options.network.meaning(),
                options.network.name()
            ));
        }
        let mut say = |sentence: &str, test: &dyn Fn(NodeId, &Node) -> bool| {
            let nodes = model
                .nodes
                .iter_enumerated()
                .filter(|&(id, node)| test(id, node));
            let names = listed(nodes.map(|(id, _)| model.phrase(id)), "and");
            said.extend((!names.is_empty()).then(|| format!("{sentence}: {names}.")));
        };
        let external = self
            .net
            .transitions
            .iter()
            .filter(|transition| transition.label.external);
        let external: FxHashSet<usize> = external
            .map(|transition| transition.label.element.index())
            .collect();
        let outside = |id: NodeId| external.contains(&id.index());
        let only = |node: &Node, kind: fn(&Trigger) -> bool| {
            node.catches() && node.triggers().iter().any(kind)
        };
        let timed = |node: &Node| {
            only(node, |it| {
                matches!(it, Trigger::Timer | Trigger::Conditional)
            })
        };
        let fails = |node: &Node| {
            only(node, |it| {
                matches!(
                    it,
                    Trigger::Error(_) | Trigger::Escalation(_) | Trigger::Cancel
                )
            })
        };
        say("Timers and conditions may fire at any time", &|id, node| {
            timed(node) && waits(model, &self.messages, id)
        });
        say(
            "Any work can fail, so these may fire though nothing throws to them",
            &|id, node| fails(node) && outside(id),
        );
        say(
            "What no modelled pool sends may come at any time",
            &|id, node| {
                !model.source_map.is_generated && !timed(node) && !fails(node) && outside(id)
            },
        );
        let is_side_event = |id| self.shape.watched(id).is_some() && !self.shape.interrupts(id);
        let sentence = match options.repeats {
            None => {
                "Non-interrupting events fire as often as their timers say, and else any number of times".to_owned()
            }
            Some(1) => "Non-interrupting events fire at most once per activation (repeats)".to_owned(),
            Some(most) => format!("Non-interrupting events fire at most {most} times per activation (repeats)"),
        };
        say(&sentence, &|id, _| is_side_event(id) && outside(id));
        say(
            "Second tokens are looked for only in the runs where each of these fires at most once",
            &|id, node| is_side_event(id) && !catches_compensation(node),
        );
        let sentence = match options.instances {
            None => "Multi-instance activities run any number of instances, and over a collection also none".to_owned(),
            Some(most) => format!("Multi-instance activities run at most {most} instances (instances)"),
        };
        say(
            &sentence,
            &|_, node| matches!(node.repeat(), Repeat::MultiInstance { cardinality, .. } if cardinality.exact().is_none()),
        );
        say(
            "A completion condition may be true or false each time that something completes",
            &|_, node| {
                node.activity()
                    .is_some_and(|activity| activity.completion == Some(Completion::Unknown))
            },
        );
        if let Some(most) = options.instances {
            let copied = self.copied();
            let sentence = format!(
                "At most {most} instances run at a time, a further token or message waits, and a further signal is lost"
            );
            say(&sentence, &|id, _| copied.contains(&id));
        }
        say(
            "A call is a plain task while its process is not loaded",
            &|_, node| node.activity_kind() == Some(ActivityKind::Call(None)),
        );
        say(
            "A complex gateway without an activation condition is run as an inclusive one",
            &|_, node| node.gateway() == Some(Gateway::Complex) && node.threshold.is_none(),
        );
        say(
            "An ad-hoc subprocess runs one or more of its activities, in any order and any number of times",
            &|_, node| {
                matches!(node.activity_kind(), Some(ActivityKind::AdHoc { .. }))
                    && !node.children.is_empty()
            },
        );
        if let Some(most) = options.repeats {
            say(
                &format!(
                    "A compensation handler runs for at most {most} of its activity's completions (repeats)"
                ),
                &|_, node| self.shape.compensates && catches_compensation(node),
            );
        }
        said
    }

    /// The activities with several copies, and the starts of the processes that have several.
    fn copied(&self) -> FxHashSet<NodeId> {
        let runs = self
            .frames
            .runs
            .iter()
            .filter(|run| self.frames.slot(run.frame, run.node).runs.len() > 1);
        let per_message = self
            .frames
            .all
            .iter()
            .filter(|frame| matches!(frame.owner, Owner::Partners { .. }));
        let starts = per_message
            .flat_map(|frame| frame.nodes)
            .copied()
            .filter(|&it| is_start(&self.model.nodes[it]));
        runs.map(|run| run.node).chain(starts).collect()
    }
}
