//! Draws plans as one BPMN model, with the wiring that makes it mean what they do.

mod links;
mod pools;
mod sheet;

pub use pools::Bindings;

use super::plan::*;
use super::tree::Process as Source;
use faultline_base::xml::Ids;
use faultline_bpmn as bpmn;
use faultline_bpmn::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sheet::{End, Point, Sheet};

/// The element that stands for a part of a plan.
#[derive(Clone, Copy)]
pub enum Part {
    Node(NodeId),
    Flow(FlowId),
}

pub struct Drawn {
    pub model: Model,
    /// By the index of the plan, and the mark in it.
    pub parts: FxHashMap<(usize, Mark), Part>,
    /// Where each link is declared, its name, and the id of its element.
    pub links: Vec<(Span, String, String)>,
}

struct Drawer<'a> {
    plans: &'a Plans,
    sheet: Sheet,
    /// The notes of this plan that something reads.
    notes: FxHashSet<VariableId>,
    /// The links that are sequence flows, each with a point on it.
    direct: FxHashMap<VariableId, Point>,
    /// For the other links, the nodes that decide them and the nodes that wait for them.
    sources: Vec<(VariableId, NodeId)>,
    targets: Vec<(VariableId, NodeId)>,
    talkers: Vec<pools::Talker>,
}

pub fn draw(plans: &Plans, sources: &[&Source], bindings: &Bindings) -> Drawn {
    let mut ids = Ids::default();
    let mut own_ids = FxHashMap::default();
    for (index, plan) in plans.all.iter().enumerate() {
        own_ids.extend(
            written(plan)
                .into_iter()
                .map(|tag| ((index, tag.mark), ids.fresh(&tag.id))),
        );
    }
    let (notes, direct, from, to, talkers) = Default::default();
    let mut drawer = Drawer {
        plans,
        sheet: Sheet::new(ids, own_ids),
        notes,
        direct,
        sources: from,
        targets: to,
        talkers,
    };
    plans
        .all
        .iter()
        .for_each(|plan| drawer.process(plan.clone()));
    pools::connect(&mut drawer.sheet, sources, bindings, &drawer.talkers);
    drawer.sheet.finish()
}

/// The tags of activities and links, which get their ids before anything else does.
fn written(plan: &Plan) -> Vec<&Tag> {
    let (mut tags, mut blocks) = (Vec::new(), FxHashSet::default());
    each(&plan.steps, &mut |step| {
        if let Step::Block(block) = step {
            blocks.insert(block.tag.mark);
        }
        let own = match step {
            Step::Await(waits) => return tags.extend(waits.iter().map(|wait| &wait.tag)),
            Step::Parallel(Parallel { tag, .. })
            | Step::Choice(Choice { tag, .. })
            | Step::Race(tag, _) => Some(tag),
            Step::Block(Block { tag, .. }) | Step::Jump(super::plan::Jump { tag, .. }) => Some(tag),
            _ => None,
        };
        tags.extend(
            own.into_iter()
                .chain(step.acts().into_iter().map(|act| &act.tag))
                .filter(|tag| tag.source.is_some()),
        );
    });
    // An invoke with handlers has the name of the scope around it.
    tags.sort_by_key(|tag| blocks.contains(&tag.mark));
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
        Cause::Enough => Trigger::Escalation(Code::Any),
    }
}

impl Drawer<'_> {
    fn process(&mut self, mut plan: Plan) {
        links::drop_waits_of_direct(&mut plan);
        self.notes = plan.tidy();
        let process = self.sheet.begin_process(&plan.tag);
        let first_talker = self.talkers.len();
        let start = self.content(&plan.tag, &plan.steps, None);
        if let Some(gate) = plan.gate {
            self.notes.remove(&gate);
            let model = &mut self.sheet.drawn.model;
            model.inscriptions.aux_variables.push(bpmn::AuxVariable {
                id: gate,
                scope: VariableScope::Model,
                owner: start,
            });
            model
                .inscriptions
                .preconditions
                .insert(start, Predicate::is(gate, 0));
            model.semantics.start_lookaheads.insert(
                start,
                self.talkers[first_talker..]
                    .iter()
                    .filter(|it| it.creates)
                    .map(|it| it.node)
                    .collect(),
            );
        }
        self.house(None, VariableScope::Process(process), start);
        self.tie();
        self.sheet.end_process();
    }

    fn house(&mut self, block: Option<Mark>, home: VariableScope, owner: NodeId) {
        let mut own: Vec<VariableId> = self
            .notes
            .iter()
            .copied()
            .filter(|&id| self.plans.notes[id].home == block)
            .collect();
        own.sort_unstable();
        self.sheet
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
    fn content(&mut self, tag: &Tag, steps: &[Step], watcher: Option<&Watcher>) -> NodeId {
        let start = match watcher {
            Some(watcher) => self.act(&watcher.event, EventPosition::Start),
            None => self.sheet.node(
                &tag.beside("start"),
                "startEvent",
                event(EventPosition::Start, None),
            ),
        };
        let end = self.steps(steps, Some(End::at(start)));
        self.finish(tag, end);
        start
    }

    fn finish(&mut self, tag: &Tag, end: Option<End>) {
        if end.is_some() {
            let node = self.sheet.node(
                &tag.beside("end"),
                "endEvent",
                event(EventPosition::End, None),
            );
            self.sheet.connect(end, node);
        }
    }

    /// `from` is `None` where no token can come.
    fn steps(&mut self, steps: &[Step], from: Option<End>) -> Option<End> {
        steps.iter().fold(from, |from, step| self.step(step, from))
    }

    fn step(&mut self, step: &Step, mut from: Option<End>) -> Option<End> {
        match step {
            Step::Set(changes) => from.iter_mut().for_each(|end| end.changes.extend(changes)),
            Step::Act(act) => {
                let node = self.act(act, EventPosition::Catch);
                return self.sheet.pass(from, node);
            }
            Step::Await(waits) => return self.wait(waits, from),
            Step::Release(links) => return self.release(links, from),
            Step::Parallel(parallel) => return self.parallel(parallel, from),
            Step::Choice(choice) => return self.choice(choice, from),
            Step::Race(tag, arms) => {
                let kind = NodeKind::Gateway(Gateway::EventBased {
                    instantiate: false,
                    parallel: false,
                });
                let gateway = self.sheet.node(tag, "eventBasedGateway", kind);
                self.sheet.connect(from, gateway);
                let ends = arms.iter().filter_map(|(event, steps)| {
                    let node = self.act(event, EventPosition::Catch);
                    let from = self.sheet.pass(Some(End::at(gateway)), node);
                    self.steps(steps, from)
                });
                let ends = ends.collect();
                return self.sheet.merge(tag, ends);
            }
            Step::Block(block) => return self.block(block, from),
            Step::Jump(leap) => {
                let node = self.sheet.node(
                    &leap.tag,
                    "endEvent",
                    event(EventPosition::End, Some(trigger(&leap.cause))),
                );
                let catcher = leap.catcher.and_then(|mark| self.sheet.node_of(mark));
                self.sheet.drawn.model.semantics.jumps.insert(
                    node,
                    bpmn::Jump {
                        catcher,
                        updates: leap.changes.clone(),
                    },
                );
                self.sheet.require(node, &leap.needs);
                self.sheet.connect(from.take(), node);
            }
            Step::Spare(_, block) => {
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

    fn act(&mut self, act: &Act, position: EventPosition) -> NodeId {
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
        let (name, kind) = match act.deed {
            Deed::Task => ("task", activity(ActivityKind::Task)),
            Deed::Send(_) => ("sendTask", activity(ActivityKind::Send)),
            Deed::Receive(_) => (
                "receiveTask",
                activity(ActivityKind::Receive { instantiate: false }),
            ),
            Deed::Catch(_) => catch(Trigger::Message(None)),
            Deed::Timer => catch(Trigger::Timer),
        };
        let node = self.sheet.node(&act.tag, name, kind);
        let talker = |(message, sends): (&Message, bool)| pools::Talker {
            node,
            message: message.clone(),
            sends,
            creates: act.creates,
        };
        self.talkers.extend(act.deed.message().map(talker));
        node
    }

    fn choice(
        &mut self,
        Choice { tag, first, arms }: &Choice,
        mut from: Option<End>,
    ) -> Option<End> {
        let exclusive = || NodeKind::Gateway(Gateway::Exclusive);
        let loops = arms.iter().any(|arm| arm.again && returns(&arm.steps));
        let head = loops.then(|| {
            self.sheet
                .node(&tag.beside("loop"), "exclusiveGateway", exclusive())
        });
        if let Some(head) = head {
            from = self.sheet.pass(from, head);
        }
        from = self.steps(first, from);
        let gateway = self.sheet.node(tag, "exclusiveGateway", exclusive());
        self.sheet.connect(from, gateway);
        let mut ends = Vec::new();
        for arm in arms {
            let end = self.steps(
                &arm.steps,
                Some(End {
                    tag: Some(arm.tag.clone()),
                    test: arm.test.clone(),
                    ..End::at(gateway)
                }),
            );
            match head.filter(|_| arm.again) {
                Some(head) => self.sheet.connect(end, head),
                None => ends.extend(end),
            }
        }
        self.sheet.merge(tag, ends)
    }

    fn block(&mut self, block: &Block, from: Option<End>) -> Option<End> {
        let repeat = match block.instances {
            Instances::Single => Repeat::Once,
            Instances::Exactly(count) => Repeat::MultiInstance {
                sequential: false,
                cardinality: Cardinality::Exactly(count),
            },
            Instances::Some => Repeat::MultiInstance {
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
        let mut ends = Vec::from_iter(self.sheet.pass(from, node).filter(|_| returns(&block.body)));
        for catcher in &block.catchers {
            let from = self.sheet.node_of(catcher.tag.mark).map(End::at);
            ends.extend(self.steps(&catcher.steps, from));
        }
        if ends.len() == 1 && !returns(&block.body) {
            let end = self.sheet.junction(block.tag.beside("merge"));
            return self.sheet.pass(ends.pop(), end);
        }
        self.sheet.merge(&block.tag, ends)
    }

    fn subprocess(&mut self, block: &Block, kind: NodeKind, watcher: Option<&Watcher>) -> NodeId {
        let node = self.sheet.node(&block.tag, "subProcess", kind);
        for Catcher { tag, cause, .. } in &block.catchers {
            let catcher = self.sheet.node(
                tag,
                "boundaryEvent",
                event(EventPosition::Boundary(Some(node)), Some(trigger(cause))),
            );
            self.sheet.drawn.model.nodes[node].boundaries.push(catcher);
        }
        self.house(Some(block.tag.mark), VariableScope::Subprocess(node), node);
        let outer = self.sheet.parent.replace(node);
        let start = self.content(&block.tag, &block.body, watcher);
        watcher
            .into_iter()
            .for_each(|watcher| self.sheet.require(start, &watcher.needs));
        for watcher in &block.watchers {
            self.subprocess(
                &watcher.block,
                activity(ActivityKind::EventSubprocess),
                Some(watcher),
            );
        }
        self.sheet.parent = outer;
        node
    }
}
