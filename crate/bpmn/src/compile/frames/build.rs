//! Decides how many copies each scope needs, and adds their places to the net.

use super::*;
use crate::compile::TOP;
use crate::compile::catch::{Way, ways};
use crate::compile::crowding::crowded;
use crate::compile::elements::Ids;
use crate::compile::messages::Messages;
use crate::compile::shape::{NodeSet, Shape, Starter};
use crate::compile::timing::Timing;
use crate::data::Data;
use crate::data::program::Moment;
use crate::*;
use faultline_base::{Error, Result};

/// How many times a process is followed into itself.
const MAX_RECURSION: usize = 2;
/// For places, and for transitions.
const MAX_NET_SIZE: usize = 500_000;

pub fn check_size(size: usize) -> Result<()> {
    if size > MAX_NET_SIZE {
        return Err(Error::new(format!(
            "With a copy of each subprocess per instance and call, the model has more than {MAX_NET_SIZE} parts, \
             which is the limit. Fewer instances make it smaller."
        )));
    }
    Ok(())
}

struct Builder<'a, 'b> {
    shape: &'b Shape<'a>,
    messages: &'b Messages,
    ids: &'b Ids,
    data: &'b Data,
    inscriptions: &'b Inscriptions,
    net: &'b mut Net,
    frames: Frames<'a>,
    /// The processes that are being built, outermost first.
    calls: Vec<ProcessId>,
    /// How many copies there are of the scope that is being built.
    copies_around: usize,
    /// Whether that scope may run again, and still has the completions of its earlier runs to
    /// compensate.
    accumulates: bool,
}

impl<'a> Frames<'a> {
    pub fn new(
        shape: &Shape<'a>,
        messages: &Messages,
        data: &Data,
        inscriptions: &Inscriptions,
        ids: &Ids,
        net: &mut Net,
    ) -> Result<Self> {
        let mut builder = Builder {
            shape,
            messages,
            ids,
            data,
            inscriptions,
            net,
            frames: Frames::default(),
            calls: Vec::new(),
            copies_around: 1,
            accumulates: false,
        };
        for index in 0..data.variables.len() {
            let key = (None, VariableId::declared(index));
            builder.frames.variables.insert(key, Data::place(index));
        }
        builder.add_variables(VariableScope::Model, None, TOP);
        for &process in &shape.roots.processes {
            builder.process(process)?;
        }
        Ok(builder.frames)
    }
}

impl<'a> Builder<'a, '_> {
    fn place(&mut self, role: Role, node: NodeId, instance: InstanceId) -> PlaceId {
        self.net.add_place(role, self.ids.node(node), instance, 0)
    }

    /// Under the user's own bound there is none: a further instance waits.
    fn overflow(&mut self, node: NodeId, instance: InstanceId) -> Option<PlaceId> {
        self.shape
            .options
            .instances
            .is_none()
            .then(|| self.place(Role::Overflow, node, instance))
    }

    fn add_variables(
        &mut self,
        scope: VariableScope,
        frame: Option<FrameId>,
        instance: InstanceId,
    ) {
        for variable in &self.inscriptions.aux_variables {
            if variable.scope == scope {
                let place = self.place(Role::Auxiliary, variable.owner, instance);
                self.frames.variables.insert((frame, variable.id), place);
            }
        }
    }

    /// The registers of the frame that comes next, and a called instance's own declared variables.
    fn add_data(&mut self, nodes: &[NodeId], owner: Owner, instance: InstanceId) {
        let (frame, guidance) = (self.frames.all.next_idx(), &self.data.guidance);
        let scope = scope_of(self.shape.model, nodes);
        for (number, register) in guidance
            .registers
            .iter()
            .enumerate()
            .filter(|(_, register)| Some(register.home) == scope)
        {
            self.frames
                .registers
                .insert((frame, number), self.net.places.next_idx());
            for _ in 0..register.cells {
                self.place(Role::Knowledge, register.owner, instance);
            }
        }
        if let (Some(VariableScope::Process(process)), Owner::Run(_)) = (scope, owner) {
            for &position in guidance.own_variables.get(&process).into_iter().flatten() {
                let place =
                    self.net
                        .add_place(Role::Variable, self.ids.variable(position), instance, 0);
                self.frames
                    .variables
                    .insert((Some(frame), VariableId::declared(position)), place);
            }
        }
    }

    /// The first copy stays in its parent's instance.
    fn instance_of_copy(&mut self, parent: InstanceId, id: &str, copy: u32) -> InstanceId {
        if copy == 0 {
            parent
        } else {
            self.new_instance(parent, id, copy)
        }
    }

    /// Its name is a path, such as `order/ship#2`.
    fn new_instance(&mut self, parent: InstanceId, id: &str, copy: u32) -> InstanceId {
        let mut name = format!("{}/{id}", self.net.instances[parent]);
        if copy > 0 {
            name += &format!("#{}", copy + 1);
        }
        self.net
            .instances
            .push(name.trim_start_matches('/').to_owned())
    }

    fn process(&mut self, id: ProcessId) -> Result<()> {
        let process = &self.shape.model.processes[id];
        self.calls = vec![id];

        if !self.only_partners_start(&process.children) {
            let frame = self.frame(&process.children, Owner::Process, TOP)?;
            for place in self.frames.all[frame].first_tokens() {
                self.net.initial[place] = 1;
            }
            return Ok(());
        }
        let first = self.frames.all.next_idx();
        let copies = capacity::of_process(self.shape, self.messages, &process.children);
        self.copies_around = copies as usize;
        for copy in 0..copies {
            let instance = self.instance_of_copy(TOP, &process.id, copy);
            self.frame(&process.children, Owner::Partners { first }, instance)?;
        }
        self.copies_around = 1;
        let start = process
            .children
            .iter()
            .copied()
            .find(|&node| self.shape.model.nodes[node].starts_instance());
        let overflow = start.and_then(|start| self.overflow(start, TOP));
        self.frames
            .process_overflows
            .extend(overflow.map(|overflow| (first, overflow)));
        Ok(())
    }

    /// Whether each start of the process needs a message from another process of the model.
    fn only_partners_start(&self, nodes: &'a [NodeId]) -> bool {
        let model = self.shape.model;
        let by_partner = |node: NodeId| {
            let modelled = |way: &Way| matches!(way, Way::Message(_) | Way::Gathered);
            let is_sent = |nodes: &Vec<NodeId>| {
                nodes
                    .iter()
                    .all(|&receiver| self.messages.has_modelled_sender(receiver))
            };
            model
                .semantics
                .start_lookaheads
                .get(&node)
                .is_some_and(is_sent)
                || ways(self.shape, self.messages, node).iter().all(modelled)
        };
        let mut starts = nodes
            .iter()
            .copied()
            .filter(|&node| {
                model.nodes[node].starts_instance() && self.shape.may_start(node, Starter::Itself)
            })
            .peekable();
        starts.peek().is_some()
            && self.implicit_starts(nodes).is_empty()
            && starts.all(|start| match model.nodes[start].gateway() {
                Some(_) => self.shape.paths.successors(start).all(by_partner),
                None => by_partner(start),
            })
    }

    fn implicit_starts(&self, nodes: &'a [NodeId]) -> Vec<NodeId> {
        let unconnected = nodes
            .iter()
            .copied()
            .filter(|&node| self.shape.model.nodes[node].is_unconnected());
        if self.shape.start_events(nodes).next().is_some() {
            Vec::new()
        } else {
            unconnected.collect()
        }
    }

    fn frame(
        &mut self,
        nodes: &'a [NodeId],
        owner: Owner,
        instance: InstanceId,
    ) -> Result<FrameId> {
        let model = self.shape.model;
        let first_variable = self.net.places.len();
        self.add_data(nodes, owner, instance);
        let first_place = self.net.places.len();
        let holder = match owner {
            Owner::Run(run) => Some(self.frames.runs[run].node),
            _ => None,
        };
        let start = self.start_place(nodes, owner, instance);
        let (progressed, cancelling) = match holder {
            Some(holder) => self.ways_to_end_early(holder, instance),
            None => (None, None),
        };
        let frame = self.frames.all.push(Frame {
            nodes,
            owner,
            instance,
            places: 0..0,
            first_variable,
            start,
            implicit: Vec::new(),
            progressed,
            cancelling,
        });
        if let Some(scope) = scope_of(model, nodes) {
            self.add_variables(scope, Some(frame), instance);
        }
        let mut implicit = Vec::new();
        if !holder.is_some_and(|holder| model.nodes[holder].is_ad_hoc()) {
            implicit = self.implicit_starts(nodes);
        }
        let crowded = self.crowded(nodes);
        for &node in nodes {
            for &flow in &model.nodes[node].incoming {
                let place = self
                    .net
                    .add_place(Role::Flow, self.ids.flow(flow), instance, 0);
                self.frames.flows.insert((frame, flow), place);
                self.frames.first_copies.entry(flow).or_insert(place);
            }
            let starts = implicit.binary_search(&node).is_ok();
            let mut slot = self.slot(node, instance, starts);
            slot.is_crowded = crowded.contains(&node);
            self.count_repetitions(node, instance, &mut slot);
            if starts {
                self.frames.all[frame].implicit.extend(slot.entry);
            }
            self.runs(frame, node, &mut slot)?;
            if model.nodes[node].gateway().is_none()
                || starts
                || slot.held.or(slot.stalled).is_some()
            {
                self.frames.slots.insert((frame, node), slot);
            }
        }
        self.frames.all[frame].places = first_place..self.net.places.len();
        check_size(self.net.places.len())?;
        Ok(frame)
    }

    /// The place [`Frame::start`]. A scope that only a trigger starts has none.
    fn start_place(
        &mut self,
        nodes: &[NodeId],
        owner: Owner,
        instance: InstanceId,
    ) -> Option<PlaceId> {
        let model = self.shape.model;
        let first =
            |test: fn(&Node) -> bool| nodes.iter().copied().find(|&node| test(&model.nodes[node]));
        let holder = match owner {
            Owner::Process => {
                return Some(self.place(Role::Auxiliary, first(Node::starts_instance)?, instance));
            }
            Owner::Partners { .. } => return None,
            Owner::Run(run) => self.frames.runs[run].node,
        };
        if model.nodes[holder].is_event_subprocess() {
            return None;
        }
        let starts_ad_hoc =
            model.nodes[holder].is_ad_hoc() && first(Node::is_unconnected).is_some();
        let node = first(Node::starts_instance).or(starts_ad_hoc.then_some(holder))?;
        Some(self.place(Role::Inside, node, instance))
    }

    /// The search is skipped where a second token would need no further place.
    fn crowded(&self, nodes: &[NodeId]) -> NodeSet {
        let minds_second_token = |&node: &NodeId| {
            Timing::of(self.shape, self.messages, node).is_some_and(|timing| timing.runs)
                || self.shape.catches_thrown_signal(node)
                || self.shape.is_compensable(node)
        };
        if !self.shape.model.semantics.is_safe && nodes.iter().any(minds_second_token) {
            crowded(self.shape, nodes)
        } else {
            NodeSet::default()
        }
    }

    /// The places [`Frame::progressed`] and [`Frame::cancelling`].
    fn ways_to_end_early(
        &mut self,
        scope: NodeId,
        instance: InstanceId,
    ) -> (Option<PlaceId>, Option<PlaceId>) {
        let node = &self.shape.model.nodes[scope];
        let has_condition = node.activity().is_some_and(|activity| {
            activity.completion.is_some()
                && !matches!(activity.repeat, Repeat::MultiInstance { .. })
        });
        let progressed = has_condition.then(|| self.place(Role::Auxiliary, scope, instance));
        let cancel = node
            .boundaries
            .iter()
            .copied()
            .find(|&event| self.shape.compensates_from_outside(event));
        (
            progressed,
            cancel.map(|event| self.place(Role::Inside, event, instance)),
        )
    }

    fn slot(&mut self, id: NodeId, instance: InstanceId, starts: bool) -> Slot {
        let shape = self.shape;
        let node = &shape.model.nodes[id];
        let gathers = node.catches() && ways(shape, self.messages, id) == [Way::Gathered];
        let resets = node.gateway().is_some() && node.threshold.is_some();
        let parts = if gathers {
            self.messages.incoming(id).len() + node.triggers().len()
        } else if resets {
            node.incoming.len()
        } else {
            0
        };
        let is_side_event = matches!(node.position(), Some(EventPosition::Boundary(Some(_))))
            && !shape.interrupts(id)
            && ways(shape, self.messages, id)
                .iter()
                .any(|way| matches!(way, Way::Outside(_)));
        let may_stall = self.data.guidance.moments.contains_key(&(id, Moment::Gap));
        let mut place = |role, needed: bool| needed.then(|| self.place(role, id, instance));
        let is_thrown_to = node.catches()
            && node
                .triggers()
                .iter()
                .any(|trigger| shape.is_thrown(id, trigger));
        let slot = Slot {
            entry: place(
                Role::Inside,
                starts
                    || node
                        .activity()
                        .is_some_and(|activity| activity.for_compensation),
            ),
            held: place(
                Role::Inside,
                is_thrown_to || node.starts_compensation() || resets,
            ),
            stalled: place(Role::Inside, may_stall),
            tally: place(Role::Tally, node.position() == Some(EventPosition::End)),
            done: place(Role::Auxiliary, shape.is_compensable(id)),
            spare: place(Role::Auxiliary, is_side_event),
            counter: place(Role::Auxiliary, node.is_event_subprocess()),
            gathered: (0..parts)
                .filter_map(|_| place(Role::Auxiliary, true))
                .collect(),
            ..Slot::default()
        };
        self.frames.done_places.extend(slot.done);
        slot
    }

    fn may_run_again(&self, id: NodeId, slot: &Slot) -> bool {
        self.accumulates || slot.is_crowded || self.shape.paths.is_on_loop(id)
    }

    /// Adds what it takes to tell how often an activity has completed, or how many tokens a signal
    /// releases.
    fn count_repetitions(&mut self, id: NodeId, instance: InstanceId, slot: &mut Slot) {
        let (shape, node) = (self.shape, &self.shape.model.nodes[id]);
        if slot.is_crowded && !node.incoming.is_empty() && shape.catches_thrown_signal(id) {
            slot.overflow = self.overflow(id, instance);
        }
        let has_own_handler = node
            .boundaries
            .iter()
            .any(|&event| shape.model.nodes[event].catches_compensation());
        if slot.done.is_some()
            && has_own_handler
            && shape.model.semantics.compensation == CompensationMemory::EveryCompletion
            && self.may_run_again(id, slot)
        {
            slot.counts_completions = true;
            slot.uncounted = shape
                .options
                .repeats
                .is_none()
                .then(|| self.place(Role::Overflow, id, instance));
        } else if !has_own_handler
            && shape.options.repeats.is_none()
            && shape.is_compensated_within_from_outside(id)
        {
            let again = self.may_run_again(id, slot);
            let is_interrupted = node.boundaries.iter().any(|&event| shape.interrupts(event));
            let has_one_handler = slot.done.is_some();
            slot.forgets_runs = (again || node.repeat() != Repeat::Once)
                && (has_one_handler || shape.compensates_itself(id) || again && is_interrupted);
        }
    }

    /// Adds the copies of an activity that has a running state.
    fn runs(&mut self, frame: FrameId, id: NodeId, slot: &mut Slot) -> Result<()> {
        let (shape, node) = (self.shape, &self.shape.model.nodes[id]);
        let Some(timing) = Timing::of(shape, self.messages, id).filter(|timing| timing.runs) else {
            return Ok(());
        };
        let outer = self.frames.all[frame].instance;
        let callee = node.callee();
        let repeated = self
            .calls
            .iter()
            .filter(|&&process| Some(process) == callee)
            .count();
        if repeated > MAX_RECURSION || self.frames.outward(frame).count() > 2 * MAX_NESTING {
            slot.too_deep = Some(self.place(Role::Overflow, id, outer));
            self.frames.deep_calls.extend(slot.too_deep);
            return Ok(());
        }
        let may_repeat = |start: NodeId| {
            let only_once = shape.firing_limit(start) == Some(1)
                && !shape.has_cause_within(self.messages, start);
            !shape.interrupts(start) && !only_once
        };
        let starts_at_will =
            node.is_event_subprocess() && shape.handler_starts(id).next().is_none();
        let several = slot.is_crowded
            || shape.handler_starts(id).any(may_repeat)
            || starts_at_will && shape.firing_limit(id) != Some(1);
        let copies = if several { self.capacity(id) } else { 1 };
        slot.overflow = if several {
            self.overflow(id, outer)
        } else {
            None
        };
        let copies_around = self.copies_around;
        let accumulates_around = self.accumulates;
        self.accumulates = shape.compensates
            && !shape.compensates_itself(id)
            && (node.repeat() != Repeat::Once || self.may_run_again(id, slot));
        self.calls.extend(callee);
        for copy in 0..copies {
            let instance = match callee {
                Some(_) => self.new_instance(outer, &node.id, copy),
                None => self.instance_of_copy(outer, &node.id, copy),
            };
            self.copies_around = copies_around.saturating_mul(copies as usize);
            slot.runs.push(self.run(frame, id, instance, timing)?);
        }
        if callee.is_some() {
            self.calls.pop();
        }
        self.copies_around = copies_around;
        self.accumulates = accumulates_around;
        Ok(())
    }

    fn capacity(&self, activity: NodeId) -> u32 {
        capacity::of_activity(
            self.shape,
            self.messages,
            self.data,
            activity,
            self.copies_around,
        )
    }

    fn run(
        &mut self,
        frame: FrameId,
        id: NodeId,
        instance: InstanceId,
        timing: Timing,
    ) -> Result<RunId> {
        let (shape, first) = (self.shape, self.net.places.len());
        let running = self.place(Role::Inside, id, instance);
        let repeats = timing.repeat != Repeat::Once;
        let unopened = repeats.then(|| self.place(Role::Auxiliary, id, instance));
        let rounds = timing
            .round_limit()
            .map(|_| self.place(Role::Auxiliary, id, instance));
        let side_events = shape.model.nodes[id]
            .boundaries
            .iter()
            .filter(|&&event| !shape.interrupts(event));
        let counters = side_events
            .map(|&event| (event, self.place(Role::Auxiliary, event, instance)))
            .collect();
        let (capacity, overflow) = if timing.outgrows_net() {
            (self.capacity(id), self.overflow(id, instance))
        } else {
            (timing.most_rounds(), None)
        };
        let spare = timing
            .is_open_ended
            .then(|| self.place(Role::Auxiliary, id, instance));

        let run = Run {
            node: id,
            frame,
            instance,
            places: 0..0,
            running,
            bodies: Vec::new(),
            unopened,
            rounds,
            capacity,
            overflow,
            spare,
            counters,
        };
        let run = self.frames.runs.push(run);
        let bodies = if timing.side_by_side { capacity } else { 1 };
        self.copies_around = self.copies_around.saturating_mul(bodies as usize);
        for copy in 0..bodies {
            let name = format!("{}*", shape.model.nodes[id].id);
            let instance = self.instance_of_copy(instance, &name, copy);
            let first = self.net.places.len();
            let busy = if repeats {
                self.place(Role::Auxiliary, id, instance)
            } else {
                running
            };
            let content = Some(shape.model.content(id)).filter(|content| !content.is_empty());
            let frame = content
                .map(|content| self.frame(content, Owner::Run(run), instance))
                .transpose()?;
            self.frames.runs[run].bodies.push(Body {
                busy,
                frame,
                places: first..self.net.places.len(),
            });
        }
        self.frames.runs[run].places = first..self.net.places.len();
        Ok(run)
    }
}
