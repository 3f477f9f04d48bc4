//! Draws plans as one BPMN model, whose guards, updates and jumps make it mean what they do.
//!
//! An action becomes a task or an event, a choice an exclusive gateway, a block a subprocess, a
//! jump an end event, its catcher a boundary event, and an event handler an event subprocess. Each
//! step is drawn from an [`OpenFlow`], and returns the one that leads on from it, if any.

mod builder;
mod links;
mod pools;

pub use pools::Bindings;

use super::plan::*;
use super::tree::Process as Source;
use builder::{Builder, OpenFlow, Point};
use faultline_base::xml::Ids;
use faultline_bpmn as bpmn;
use faultline_bpmn::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The element that stands for a part of a plan.
#[derive(Clone, Copy)]
pub enum Part {
    Node(NodeId),
    Flow(FlowId),
}

pub struct Drawn {
    pub model: Model,
    /// By the index of the plan, and the tag in it.
    pub parts: FxHashMap<(usize, TagId), Part>,
    /// Where each link is declared, its name, and the id of its element.
    pub links: Vec<(Span, String, String)>,
}

struct Drawer<'a> {
    plans: &'a Plans,
    builder: Builder,
    /// The variables of this plan that something reads.
    variables: FxHashSet<VariableId>,
    /// The links that are sequence flows, each with a point on it.
    direct: FxHashMap<VariableId, Point>,
    /// For the other links, the nodes that decide them and the nodes that wait for them.
    sources: Vec<(VariableId, NodeId)>,
    targets: Vec<(VariableId, NodeId)>,
    messengers: Vec<pools::Messenger>,
}

pub fn draw(plans: &Plans, sources: &[&Source], bindings: &Bindings) -> Drawn {
    let mut ids = Ids::default();
    let mut own_ids = FxHashMap::default();
    for (index, plan) in plans.all.iter().enumerate() {
        own_ids.extend(
            source_tags(plan)
                .into_iter()
                .map(|tag| ((index, tag.id), ids.fresh(&tag.element_id))),
        );
    }
    let mut drawer = Drawer {
        plans,
        builder: Builder::new(ids, own_ids),
        variables: FxHashSet::default(),
        direct: FxHashMap::default(),
        sources: Vec::new(),
        targets: Vec::new(),
        messengers: Vec::new(),
    };
    for plan in &plans.all {
        drawer.process(plan.clone());
    }
    pools::connect(&mut drawer.builder, sources, bindings, &drawer.messengers);
    drawer.builder.finish()
}

/// The tags of activities and links, which get their ids before anything else does.
fn source_tags(plan: &Plan) -> Vec<&Tag> {
    let (mut tags, mut blocks) = (Vec::new(), FxHashSet::default());
    visit_steps(&plan.steps, &mut |step| {
        if let Step::Block(block) = step {
            blocks.insert(block.tag.id);
        }
        let own = match step {
            Step::AwaitLinks(waits) => return tags.extend(waits.iter().map(|wait| &wait.tag)),
            Step::Parallel(Parallel { tag, .. })
            | Step::Choice(Choice { tag, .. })
            | Step::Pick(tag, _) => Some(tag),
            Step::Block(Block { tag, .. }) | Step::Jump(super::plan::Jump { tag, .. }) => Some(tag),
            _ => None,
        };
        tags.extend(
            own.into_iter()
                .chain(step.actions().into_iter().map(|action| &action.tag))
                .filter(|tag| tag.source.is_some()),
        );
    });
    // An invoke with handlers has the name of the scope around it.
    tags.sort_by_key(|tag| blocks.contains(&tag.id));
    tags
}

fn event(position: EventPosition, trigger: Option<Trigger>) -> NodeKind {
    NodeKind::event(position, Vec::from_iter(trigger))
}

fn activity(kind: ActivityKind) -> NodeKind {
    NodeKind::Activity(Activity {
        kind,
        ..Activity::default()
    })
}

fn trigger(cause: &Cause) -> Trigger {
    match cause {
        Cause::Fault(name) => Trigger::Error(name.clone().map_or(Code::Any, Code::Literal)),
        Cause::Exit => Trigger::Terminate,
        Cause::CompletionCondition => Trigger::Escalation(Code::Any),
    }
}

impl Drawer<'_> {
    fn process(&mut self, mut plan: Plan) {
        links::drop_waits_of_direct(&mut plan);
        self.variables = plan.simplify();
        let process = self.builder.begin_process(&plan.tag);
        let first_messenger = self.messengers.len();
        let start = self.scope_body(&plan.tag, &plan.steps, None);
        if let Some(start_lock) = plan.start_lock {
            self.variables.remove(&start_lock);
            let model = &mut self.builder.drawn.model;
            model.inscriptions.aux_variables.push(bpmn::AuxVariable {
                id: start_lock,
                scope: VariableScope::Model,
                owner: start,
            });
            model
                .inscriptions
                .preconditions
                .insert(start, Predicate::is(start_lock, 0));
            model.semantics.start_lookaheads.insert(
                start,
                self.messengers[first_messenger..]
                    .iter()
                    .filter(|messenger| messenger.creates_instance)
                    .map(|messenger| messenger.node)
                    .collect(),
            );
        }
        self.declare_variables(None, VariableScope::Process(process), start);
        self.draw_dotted_lines();
        self.builder.end_process();
    }

    /// Declares those whose home is this block, or else the process.
    fn declare_variables(&mut self, block: Option<TagId>, home: VariableScope, owner: NodeId) {
        let mut own: Vec<VariableId> = self
            .variables
            .iter()
            .copied()
            .filter(|&id| self.plans.variables[id].home == block)
            .collect();
        own.sort_unstable();
        self.builder
            .drawn
            .model
            .inscriptions
            .aux_variables
            .extend(own.into_iter().map(|id| bpmn::AuxVariable {
                id,
                scope: home,
                owner,
            }));
    }

    /// The inside of a process or subprocess. Returns its start event.
    fn scope_body(&mut self, tag: &Tag, steps: &[Step], handler: Option<&EventHandler>) -> NodeId {
        let start = match handler {
            Some(handler) => self.action(&handler.event, EventPosition::Start),
            None => self.builder.node(
                &tag.beside("start"),
                "startEvent",
                event(EventPosition::Start, None),
            ),
        };
        let end = self.steps(steps, Some(OpenFlow::at(start)));
        self.finish(tag, end);
        start
    }

    /// Leads an open flow into an end event.
    fn finish(&mut self, tag: &Tag, end: Option<OpenFlow>) {
        if end.is_some() {
            let node = self.builder.node(
                &tag.beside("end"),
                "endEvent",
                event(EventPosition::End, None),
            );
            self.builder.connect(end, node);
        }
    }

    /// `from` is `None` where no token can come.
    fn steps(&mut self, steps: &[Step], from: Option<OpenFlow>) -> Option<OpenFlow> {
        steps.iter().fold(from, |from, step| self.step(step, from))
    }

    fn step(&mut self, step: &Step, mut from: Option<OpenFlow>) -> Option<OpenFlow> {
        match step {
            Step::Set(updates) => from.iter_mut().for_each(|end| end.updates.extend(updates)),
            Step::Action(action) => {
                let node = self.action(action, EventPosition::Catch);
                return self.builder.pass(from, node);
            }
            Step::AwaitLinks(waits) => return self.wait(waits, from),
            Step::ReleaseLinks(links) => return self.release(links, from),
            Step::Parallel(parallel) => return self.parallel(parallel, from),
            Step::Choice(choice) => return self.choice(choice, from),
            Step::Pick(tag, arms) => {
                let kind = NodeKind::Gateway(Gateway::EventBased {
                    instantiate: false,
                    parallel: false,
                });
                let gateway = self.builder.node(tag, "eventBasedGateway", kind);
                self.builder.connect(from, gateway);
                let ends = arms.iter().filter_map(|(event, steps)| {
                    let node = self.action(event, EventPosition::Catch);
                    let from = self.builder.pass(Some(OpenFlow::at(gateway)), node);
                    self.steps(steps, from)
                });
                let ends = ends.collect();
                return self.builder.merge(tag, ends);
            }
            Step::Block(block) => return self.block(block, from),
            Step::Jump(jump) => {
                let node = self.builder.node(
                    &jump.tag,
                    "endEvent",
                    event(EventPosition::End, Some(trigger(&jump.cause))),
                );
                let catcher = jump.catcher.and_then(|tag_id| self.builder.node_of(tag_id));
                self.builder.drawn.model.semantics.jumps.insert(
                    node,
                    bpmn::Jump {
                        catcher,
                        updates: jump.updates.clone(),
                    },
                );
                self.builder.require(node, &jump.guard);
                self.builder.connect(from.take(), node);
            }
            Step::UnusedHandler(_, block) => {
                let kind = Activity {
                    kind: ActivityKind::Subprocess,
                    for_compensation: true,
                    ..Activity::default()
                };
                self.subprocess(block, NodeKind::Activity(kind), None);
            }
        }
        from
    }

    fn action(&mut self, action: &Action, position: EventPosition) -> NodeId {
        let is_start = position == EventPosition::Start;
        let catch = |trigger| {
            let event = Event {
                interrupting: !is_start,
                ..Event::new(position, vec![trigger])
            };
            (
                if is_start {
                    "startEvent"
                } else {
                    "intermediateCatchEvent"
                },
                NodeKind::Event(event),
            )
        };
        let (name, kind) = match action.kind {
            ActionKind::Task => ("task", activity(ActivityKind::Task)),
            ActionKind::Send(_) => ("sendTask", activity(ActivityKind::Send)),
            ActionKind::Receive(_) => (
                "receiveTask",
                activity(ActivityKind::Receive { instantiate: false }),
            ),
            ActionKind::Catch(_) => catch(Trigger::Message(None)),
            ActionKind::Timer => catch(Trigger::Timer),
        };
        let node = self.builder.node(&action.tag, name, kind);
        let messenger = |(message, sends): (&Message, bool)| pools::Messenger {
            node,
            message: message.clone(),
            sends,
            creates_instance: action.creates_instance,
        };
        self.messengers.extend(action.kind.message().map(messenger));
        node
    }

    fn choice(
        &mut self,
        Choice { tag, first, arms }: &Choice,
        mut from: Option<OpenFlow>,
    ) -> Option<OpenFlow> {
        let exclusive = || NodeKind::Gateway(Gateway::Exclusive);
        let loops = arms
            .iter()
            .any(|arm| arm.loops_back && can_complete(&arm.steps));
        let head = loops.then(|| {
            self.builder
                .node(&tag.beside("loop"), "exclusiveGateway", exclusive())
        });
        if let Some(head) = head {
            from = self.builder.pass(from, head);
        }
        from = self.steps(first, from);
        let gateway = self.builder.node(tag, "exclusiveGateway", exclusive());
        self.builder.connect(from, gateway);
        let mut ends = Vec::new();
        for arm in arms {
            let end = self.steps(
                &arm.steps,
                Some(OpenFlow {
                    tag: Some(arm.tag.clone()),
                    guard: arm.guard.clone(),
                    ..OpenFlow::at(gateway)
                }),
            );
            match head.filter(|_| arm.loops_back) {
                Some(head) => self.builder.connect(end, head),
                None => ends.extend(end),
            }
        }
        self.builder.merge(tag, ends)
    }

    fn block(&mut self, block: &Block, from: Option<OpenFlow>) -> Option<OpenFlow> {
        let repeat = match block.instances {
            Instances::Single => Repeat::Once,
            Instances::Exactly(count) => Repeat::MultiInstance {
                sequential: false,
                cardinality: Cardinality::Exactly(count),
            },
            Instances::Unknown => Repeat::MultiInstance {
                sequential: false,
                cardinality: Cardinality::Unstated,
            },
        };
        let kind = Activity {
            kind: ActivityKind::Subprocess,
            repeat,
            ..Activity::default()
        };
        let node = self.subprocess(block, NodeKind::Activity(kind), None);
        let mut ends = Vec::from_iter(
            self.builder
                .pass(from, node)
                .filter(|_| can_complete(&block.body)),
        );
        for catcher in &block.catchers {
            let from = self.builder.node_of(catcher.tag.id).map(OpenFlow::at);
            ends.extend(self.steps(&catcher.steps, from));
        }
        if ends.len() == 1 && !can_complete(&block.body) {
            let end = self.builder.junction(block.tag.beside("merge"));
            return self.builder.pass(ends.pop(), end);
        }
        self.builder.merge(&block.tag, ends)
    }

    fn subprocess(
        &mut self,
        block: &Block,
        kind: NodeKind,
        handler: Option<&EventHandler>,
    ) -> NodeId {
        let node = self.builder.node(&block.tag, "subProcess", kind);
        for Catcher { tag, cause, .. } in &block.catchers {
            let catcher = self.builder.node(
                tag,
                "boundaryEvent",
                event(EventPosition::Boundary(Some(node)), Some(trigger(cause))),
            );
            self.builder.drawn.model.nodes[node]
                .boundaries
                .push(catcher);
        }
        self.declare_variables(Some(block.tag.id), VariableScope::Subprocess(node), node);
        let outer = self.builder.parent.replace(node);
        let start = self.scope_body(&block.tag, &block.body, handler);
        handler
            .into_iter()
            .for_each(|handler| self.builder.require(start, &handler.guard));
        for handler in &block.event_handlers {
            self.subprocess(
                &handler.block,
                activity(ActivityKind::EventSubprocess),
                Some(handler),
            );
        }
        self.builder.parent = outer;
        node
    }
}
