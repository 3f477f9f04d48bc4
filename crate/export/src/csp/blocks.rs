//! CSP# that follows a BPMN process whose parallel gateways nest: a named process for each choice
//! and merge, and interleaving for each fork.

use super::term::{Operator, Term};
use super::{Script, finishing};
use faultline_bpmn::structure::{Block, Entry, Feature, Join, Part, Reading, Split, features};
use faultline_bpmn::{FlowId, MessageFlow, Model, Node, NodeId, Trigger};
use rustc_hash::FxHashMap;

/// A process with longer chains of nodes is written from its net.
const MAX_DEPTH: usize = 300;

/// The number of one branch of a fork, or of all of a process or subprocess. It has one token.
#[derive(Clone, Copy, PartialEq)]
struct Thread(usize);

struct NamedProcess {
    call: String,
    /// The only one that may call it.
    thread: Thread,
}

struct Writer<'a> {
    model: &'a Model,
    script: Script,
    /// For each parallel split, the join that closes it, or `None` if its branches end.
    joins: FxHashMap<NodeId, Option<NodeId>>,
    named: FxHashMap<NodeId, NamedProcess>,
    thread_count: usize,
    depth: usize,
}

/// `None` if the model has no such structure.
pub fn from_blocks(model: &Model) -> Option<String> {
    let process = model.nodes.first()?.process;
    let is_between_nodes =
        |flow: &MessageFlow| flow.source.node().and(flow.target.node()).is_some();
    if model.nodes.iter().any(|node| node.process != process)
        || model.message_flows.iter().any(is_between_nodes)
        || !model
            .nodes
            .indices()
            .all(|node| is_expressible(model, node))
    {
        return None;
    }
    let mut writer = Writer {
        model,
        script: Script::new(),
        joins: FxHashMap::default(),
        named: FxHashMap::default(),
        thread_count: 0,
        depth: 0,
    };
    // Tasks and events get the first pick of names.
    for node in &model.nodes {
        if node.gateway().is_none() && node.children.is_empty() {
            writer.event(node);
        }
    }
    let process = &model.processes[process];
    let call = writer.fresh_call(title(&process.name, "Process"));
    let term = writer.scope(&process.children)?;
    let mut script = writer.script;
    script.define(0, &call, &term);
    let system = finishing(&mut script, Term::Word(call));
    let remark = "Written by Faultline as CSP# for PAT. Tasks and events are events, and data is \
        abstracted to choices.";
    Some(script.finish(&[remark.to_owned()], &system, "finished == 1", &[]))
}

/// Whether the terms that are written here say all that the node does.
fn is_expressible(model: &Model, id: NodeId) -> bool {
    let is_written = |feature: Feature| match feature {
        Feature::Messaging | Feature::Subprocess => true,
        // Without instantiation, such a gateway is a race like any other.
        Feature::AllEvents => true,
        // The writer follows the flow from an end event, and refuses that into a start event.
        Feature::FlowFromEnd | Feature::FlowIntoStart => true,
        Feature::Trigger(trigger) => matches!(
            trigger,
            Trigger::Message(_) | Trigger::Timer | Trigger::Conditional
        ),
        Feature::Call
        | Feature::TokenCount
        | Feature::Closing
        | Feature::SpecialSubprocess
        | Feature::Repetition(_)
        | Feature::EarlyCompletion
        | Feature::OutsideFlow
        | Feature::Instantiation
        | Feature::DefaultFlow
        | Feature::Inscription
        | Feature::FlowAcrossScopes => false,
    };
    let node = &model.nodes[id];
    let has_term = match Split::of(model, node) {
        Split::Exclusive | Split::EventBased => true,
        Split::Parallel | Split::Conditional => node.gateway().is_some() || node.outgoing.len() < 2,
        Split::Inclusive => false,
    };
    has_term && features(model, id).into_iter().all(is_written)
}

fn title<'a>(name: &'a str, fallback: &'a str) -> &'a str {
    if name.is_empty() { fallback } else { name }
}

impl Writer<'_> {
    fn event(&mut self, node: &Node) -> String {
        self.script.names.event(title(&node.name, &node.id))
    }

    fn fresh_call(&mut self, name: &str) -> String {
        self.script.names.fresh(name) + "()"
    }

    fn new_thread(&mut self) -> Thread {
        self.thread_count += 1;
        Thread(self.thread_count)
    }

    /// The content of a process or subprocess, if all of its concurrency is in forks.
    fn scope(&mut self, nodes: &[NodeId]) -> Option<Term> {
        let Entry::StartEvents(starts) = Entry::of(self.model, nodes) else {
            return None;
        };
        let reading = Reading {
            max_depth: MAX_DEPTH,
            allows_endless_branches: true,
            ..Reading::as_drawn(self.model)
        };
        let graph = reading.read(nodes);
        if graph.any(&|part| part.is_unstructured() || part.may_deadlock()) {
            return None;
        }
        let mut note_join = |part: &Part| {
            if let Some(Block::Fork(fork)) = part.block()
                && let Some(split) = fork.split.node
            {
                self.joins.insert(split, fork.join);
            }
        };
        for part in graph.parts() {
            part.walk(&mut note_join);
        }
        let thread = self.new_thread();
        let mut terms = Vec::new();
        for start in starts {
            terms.push(self.node(start, thread)?);
        }
        Some(Term::joined(Operator::GeneralChoice, terms))
    }

    /// What the thread does from this flow on. A parallel join ends it.
    fn flow(&mut self, flow: FlowId, thread: Thread) -> Option<Term> {
        let id = self.model.flows[flow].target;
        let node = &self.model.nodes[id];
        if node.is_start_event() {
            return None;
        }
        if Join::of(node) == Join::Parallel && node.incoming.len() > 1 {
            return Some(Term::skip());
        }
        if node.incoming.len() < 2 && node.outgoing.len() < 2 && node.children.is_empty() {
            return self.node(id, thread);
        }
        if let Some(named) = self.named.get(&id) {
            return (named.thread == thread).then(|| Term::Word(named.call.clone()));
        }
        let call = self.fresh_call(title(&node.name, &node.id));
        let named = NamedProcess {
            call: call.clone(),
            thread,
        };
        self.named.insert(id, named);
        let rank = self.named.len() as u32;
        let mut term = self.node(id, thread)?;
        // PAT does not take a recursion without an event.
        if matches!(term, Term::Word(_)) && !term.is_skip() {
            term = term.after_event("tau", &[]);
        }
        self.script.define(rank, &call, &term);
        Some(Term::Word(call))
    }

    /// What the thread does from this node on.
    fn node(&mut self, id: NodeId, thread: Thread) -> Option<Term> {
        self.depth += 1;
        if self.depth >= MAX_DEPTH {
            return None;
        }
        let node = &self.model.nodes[id];
        let rest = match (&node.outgoing[..], Split::of(self.model, node)) {
            ([], _) => Term::skip(),
            (&[only], _) => self.flow(only, thread)?,
            (_, Split::Parallel) => self.fork(id, thread)?,
            (flows, split) => self.choice(flows, split, thread)?,
        };
        let is_plain_event = node.event().is_some() && node.triggers().is_empty();
        let term = if !node.children.is_empty() {
            self.scope(&node.children)?.then(rest)
        } else if node.gateway().is_some() || (is_plain_event && node.name.is_empty()) {
            rest
        } else {
            rest.after_event(&self.event(node), &[])
        };
        self.depth -= 1;
        Some(term)
    }

    /// Each branch begins with an event: that which wins a race, or else one for its flow.
    fn choice(&mut self, flows: &[FlowId], split: Split, thread: Thread) -> Option<Term> {
        let is_race = split == Split::EventBased;
        let mut branches = Vec::new();
        for &id in flows {
            let flow = &self.model.flows[id];
            let event = if is_race && self.model.nodes[flow.target].catches() {
                String::new()
            } else {
                // The space keeps the name apart from that of a task with the same words.
                let name = format!(" {}", title(&flow.name, &flow.id));
                self.script.names.event(&name)
            };
            branches.push(self.flow(id, thread)?.after_event(&event, &[]));
        }
        let operator = if is_race {
            Operator::GeneralChoice
        } else {
            Operator::InternalChoice
        };
        Some(Term::joined(operator, branches))
    }

    fn fork(&mut self, split: NodeId, outer: Thread) -> Option<Term> {
        let mut branches = Vec::new();
        for &flow in &self.model.nodes[split].outgoing {
            let thread = self.new_thread();
            branches.push(self.flow(flow, thread)?);
        }
        let interleaving = Term::joined(Operator::Interleave, branches);
        match *self.joins.get(&split)? {
            Some(join) => Some(interleaving.then(self.node(join, outer)?)),
            None => Some(interleaving),
        }
    }
}
