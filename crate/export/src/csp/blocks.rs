//! CSP# that follows a BPMN process whose parallel gateways nest: a named process for each choice
//! and merge, and interleaving for each parallel block.

use super::term::{Operator, Term};
use super::{Script, finishing};
use faultline_bpmn::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// A process with longer chains of gateways is written from its net.
const MAX_DEPTH: usize = 300;

/// One path of a parallel block, or all of a process or subprocess. It has one token.
#[derive(Default)]
struct Thread {
    /// The flows by which it gets to a parallel join.
    exits: FxHashSet<FlowId>,
    /// Whether its token can end in it.
    ends: bool,
}

struct Writer<'a> {
    model: &'a Model,
    script: Script,
    threads: Vec<Thread>,
    /// The named processes, each with its thread.
    calls: FxHashMap<NodeId, (usize, String)>,
    depth: usize,
}

/// Whether one token passes the node in one way, or the node is a gateway whose meaning is written
/// here.
fn is_simple(model: &Model, node: &Node) -> bool {
    let is_outside = |it: &Trigger| {
        matches!(
            it,
            Trigger::Message(_) | Trigger::Timer | Trigger::Conditional
        )
    };
    let is_plain = match &node.kind {
        NodeKind::Activity(Activity {
            kind,
            repeat: Repeat::Once,
            for_compensation: false,
            ..
        }) => {
            use ActivityKind::*;
            matches!(
                kind,
                Task | Send | Receive { instantiate: false } | Call(None) | Subprocess
            )
        }
        NodeKind::Event(event) => {
            event.triggers.iter().all(is_outside)
                && !matches!(event.position, EventPosition::Boundary(_))
        }
        NodeKind::Gateway(
            Gateway::Exclusive
            | Gateway::Parallel
            | Gateway::EventBased {
                instantiate: false, ..
            },
        ) => true,
        _ => false,
    };
    let stays = |&flow: &FlowId| model.nodes[model.flows[flow].target].parent == node.parent;
    is_plain
        && (node.gateway().is_some() || node.outgoing.len() < 2)
        && node.outgoing.iter().all(stays)
}

/// `None` if the model has no such structure.
pub fn from_blocks(model: &Model) -> Option<String> {
    let process = model.nodes.first()?.process;
    let is_inner = |flow: &MessageFlow| flow.source.node().and(flow.target.node()).is_some();
    let fits = |node: &Node| node.process == process && is_simple(model, node);
    (model.nodes.iter().all(fits) && !model.message_flows.iter().any(is_inner)).then_some(())?;
    let mut writer = Writer {
        model,
        script: Script::new(),
        threads: Vec::new(),
        calls: FxHashMap::default(),
        depth: 0,
    };
    model
        .nodes
        .iter()
        .filter(|node| node.gateway().is_none() && node.children.is_empty())
        .for_each(|node| drop(writer.event(node)));
    let Process { name, children, .. } = &model.processes[process];
    let own = writer
        .script
        .names
        .fresh(if name.is_empty() { "Process" } else { name })
        + "()";
    let term = writer.scope(children)?;
    writer.script.define(0, &own, &term);
    let system = finishing(&mut writer.script, Term::Word(own));
    let remark = "Written by Faultline as CSP# for PAT. Tasks and events are events, and data is abstracted to choices.";
    Some(
        writer
            .script
            .finish(&[remark.to_owned()], &system, "finished == 1", &[]),
    )
}

fn title<'a>(name: &'a str, id: &'a str) -> &'a str {
    if name.is_empty() { id } else { name }
}

impl Writer<'_> {
    fn event(&mut self, node: &Node) -> String {
        self.script.names.of(title(&node.name, &node.id))
    }

    fn thread(&mut self) -> usize {
        self.threads.push(Thread::default());
        self.threads.len() - 1
    }

    fn scope(&mut self, nodes: &[NodeId]) -> Option<Term> {
        let (model, thread) = (self.model, self.thread());
        let starts = nodes
            .iter()
            .filter(|&&node| model.nodes[node].position() == Some(EventPosition::Start));
        let terms = starts
            .map(|&start| self.node(start, thread))
            .collect::<Option<Vec<Term>>>()?;
        (!terms.is_empty() && self.threads[thread].exits.is_empty())
            .then(|| Term::joined(Operator::Either, terms))
    }

    fn flow(&mut self, flow: FlowId, thread: usize) -> Option<Term> {
        let id = self.model.flows[flow].target;
        let node = &self.model.nodes[id];
        (node.position() != Some(EventPosition::Start)).then_some(())?;
        if node.gateway() == Some(Gateway::Parallel) && node.incoming.len() > 1 {
            self.threads[thread].exits.insert(flow);
            return Some(Term::skip());
        }
        if node.incoming.len() < 2 && (node.outgoing.len() < 2 && node.children.is_empty()) {
            return self.node(id, thread);
        }
        if let Some((owner, call)) = self.calls.get(&id) {
            return (*owner == thread).then(|| Term::Word(call.clone()));
        }
        let call = self.script.names.fresh(title(&node.name, &node.id)) + "()";
        self.calls.insert(id, (thread, call.clone()));
        let rank = self.calls.len() as u32;
        let term = self.node(id, thread)?;
        // PAT does not take a recursion without an event.
        let is_call = matches!(term, Term::Word(_)) && !term.is_skip();
        self.script.define(
            rank,
            &call,
            &if is_call {
                term.after_event("tau", &[])
            } else {
                term
            },
        );
        Some(Term::Word(call))
    }

    fn node(&mut self, id: NodeId, thread: usize) -> Option<Term> {
        self.depth += 1;
        (self.depth < MAX_DEPTH).then_some(())?;
        let node = &self.model.nodes[id];
        let rest = match (&node.outgoing[..], node.gateway()) {
            ([], _) => {
                self.threads[thread].ends = true;
                Term::skip()
            }
            (&[only], _) => self.flow(only, thread)?,
            (flows, Some(Gateway::Parallel)) => self.parallel(flows, thread)?,
            (flows, gateway) => {
                let is_race = gateway != Some(Gateway::Exclusive);
                let mut arms = Vec::new();
                for &flow in flows {
                    let Flow {
                        name, id, target, ..
                    } = &self.model.flows[flow];
                    let is_event = is_race && self.model.nodes[*target].catches();
                    let event = if is_event {
                        String::new()
                    } else {
                        self.script.names.of(&format!(" {}", title(name, id)))
                    };
                    arms.push(self.flow(flow, thread)?.after_event(&event, &[]));
                }
                Term::joined(
                    if is_race {
                        Operator::Either
                    } else {
                        Operator::Internal
                    },
                    arms,
                )
            }
        };
        let term = match node.kind {
            NodeKind::Activity(_) if !node.children.is_empty() => {
                self.scope(&node.children)?.then(rest)
            }
            NodeKind::Gateway(_) => rest,
            _ if node.name.is_empty()
                && node.event().is_some_and(|event| event.triggers.is_empty()) =>
            {
                rest
            }
            _ => rest.after_event(&self.event(node), &[]),
        };
        self.depth -= 1;
        Some(term)
    }

    /// The paths must all end by themselves, or each lead to one flow of the same join.
    fn parallel(&mut self, flows: &[FlowId], outer: usize) -> Option<Term> {
        let threads: Vec<usize> = flows.iter().map(|_| self.thread()).collect();
        let paths = flows
            .iter()
            .zip(&threads)
            .map(|(&flow, &thread)| self.flow(flow, thread));
        let block = Term::joined(Operator::Interleave, paths.collect::<Option<Vec<Term>>>()?);
        let threads = || threads.iter().map(|&thread| &self.threads[thread]);
        let exits: FxHashSet<FlowId> = threads()
            .flat_map(|thread| thread.exits.iter().copied())
            .collect();
        let Some(join) = exits
            .iter()
            .next()
            .map(|&flow| self.model.flows[flow].target)
        else {
            self.threads[outer].ends = true;
            return Some(block);
        };
        let is_paired = threads().all(|thread| thread.exits.len() == 1 && !thread.ends)
            && exits.len() == flows.len()
            && exits == self.model.nodes[join].incoming.iter().copied().collect();
        is_paired.then_some(())?;
        Some(block.then(self.node(join, outer)?))
    }
}
