//! From a BPMN model to the net. `docs/semantics.md` gives the rules in words.
//!
//! First each scope gets one copy of its places per instance that can run at a time (`frames`).
//! Then each node gets its transitions, as the product of its ways in (`entry`), its triggers
//! (`catch`) and its ways out (`exit`).

mod activity;
mod assumptions;
mod catch;
mod closing;
mod compensation;
mod crowding;
mod draft;
mod elements;
mod entry;
mod errors;
mod exit;
mod frames;
mod gateway;
mod limits;
mod messages;
mod options;
mod problems;
mod queue;
mod region;
mod replications;
mod shape;
mod signals;
mod throw;
mod timing;
mod upstream;
mod wiring;

pub use options::{MAX_COUNT, Network, Options};

use crate::data::Data;
use crate::{Model, NodeId, NodeKind, Problem};
use draft::Draft;
use elements::Ids;
use faultline_base::Result;
use faultline_check::net::{Guard, InstanceId, Label, Net, Op, Phase, PlaceId, Role, TransitionId};
use frames::{FrameId, Frames};
use messages::Messages;
use shape::Shape;
use std::rc::Rc;
use upstream::Upstream;

pub struct Compiled {
    pub net: Net,
    pub problems: Vec<Problem>,
    pub assumptions: Vec<String>,
}

struct Compiler<'a> {
    model: &'a Model,
    data: &'a Data,
    ids: Ids,
    shape: Shape<'a>,
    messages: Messages,
    frames: Frames<'a>,
    upstream: Upstream,
    net: Net,
    /// Holds until every variable has its first value.
    setting_up: Guard,
    problems: Vec<Problem>,
}

/// Node `i` of the model is element `i` of the net, and variable `i` is place `i`.
pub fn compile(model: &Model, data: &Data, options: &Options) -> Result<Compiled> {
    options.validate()?;
    limits::check(model)?;
    let (ids, mut elements) = elements::elements(model, data);
    let mut net = Net::default();
    let top = net.instances.push(String::new());
    for (index, variable) in data.variables.iter().enumerate() {
        net.add_place(Role::Variable, ids.variable(index), top, variable.first[0]);
    }
    let messages = Messages::new(model, &ids, options.network, &mut elements, &mut net);
    net.elements = Rc::new(elements);
    let shape = Shape::new(model, &messages, *options);
    let frames = Frames::new(&shape, &messages, data, &ids, &mut net)?;
    let problems = problems::of_drawing(&shape);
    let mut compiler = Compiler {
        model,
        data,
        ids,
        shape,
        messages,
        frames,
        upstream: Upstream::default(),
        net,
        setting_up: Guard::FALSE,
        problems,
    };
    compiler.set_up_variables();
    for frame in compiler.frames.all.indices() {
        for &node in compiler.frames.all[frame].nodes {
            compiler.node(frame, node)?;
        }
    }
    let instances = compiler.instances_of_processes();
    compiler.net.replications.extend(instances);
    compiler.let_catchers_arrive();
    let silent = problems::of_silent_catchers(&compiler.shape, &compiler.net);
    compiler.problems.extend(silent);
    closing::close_together(model, &mut compiler.net);
    let assumptions = compiler.assumptions();
    let mut seen = rustc_hash::FxHashSet::default();
    compiler
        .problems
        .retain(|problem| seen.insert((problem.element.clone(), problem.message.clone())));
    Ok(Compiled {
        net: compiler.net,
        problems: compiler.problems,
        assumptions,
    })
}

impl Compiler<'_> {
    fn node(&mut self, frame: FrameId, node: NodeId) -> Result<()> {
        let drafts = match self.model.nodes[node].kind {
            NodeKind::Activity(_) => self.activity(frame, node)?,
            NodeKind::Gateway(gateway) => self.gateway(frame, node, gateway),
            NodeKind::Event(_) => self.event(frame, node)?,
        };
        let transitions = drafts.into_iter().filter_map(Draft::finish);
        let own: Vec<TransitionId> = transitions
            .map(|transition| self.net.transitions.push(transition))
            .collect();
        let replications = self.replications_of(frame, node, &own);
        self.net.replications.extend(replications);
        frames::check_size(self.net.transitions.len())
    }

    fn event(&mut self, frame: FrameId, node: NodeId) -> Result<Vec<Draft>> {
        let drafts = if self.model.nodes[node].throws() {
            self.throw_event(frame, node)
        } else {
            self.catch_event(frame, node)
        };
        let (done, begun) = drafts
            .into_iter()
            .partition(|draft| draft.label.completes.contains(&self.ids.node(node)));
        Ok([self.set_variables(done, node)?, begun].concat())
    }

    /// A variable with several first values gets one of them in a step of its own, before any
    /// process starts. They take turns by name, so that the order of their declarations changes no
    /// count.
    fn set_up_variables(&mut self) {
        let top = InstanceId::new(0);
        let open = self
            .data
            .variables
            .iter()
            .enumerate()
            .filter(|(_, variable)| variable.first.len() > 1);
        let mut open: Vec<usize> = open.map(|(index, _)| index).collect();
        open.sort_by_key(|&index| &self.data.variables[index].name);
        if open.is_empty() {
            return;
        }
        let held_back: Vec<PlaceId> = self
            .net
            .initial
            .indices()
            .skip(self.data.variables.len())
            .filter(|&at| self.net.initial[at] > 0)
            .collect();
        held_back
            .iter()
            .for_each(|&place| self.net.initial[place] = 0);
        let turns: Vec<PlaceId> = open
            .iter()
            .map(|&index| {
                self.net
                    .add_place(Role::Auxiliary, self.ids.variable(index), top, 0)
            })
            .collect();
        self.net.initial[turns[0]] = 1;
        for (turn, &index) in open.iter().enumerate() {
            for &value in &self.data.variables[index].first {
                let mut draft = Draft::new(Label::new(self.ids.variable(index), Phase::Setup, top))
                    .take(turns[turn]);
                draft.label.sets.push((PlaceId::new(index), value));
                draft = draft.op(PlaceId::new(index), Op::Set(value));
                let next = turns
                    .get(turn + 1)
                    .map_or(&held_back[..], std::slice::from_ref);
                self.net.transitions.extend(
                    next.iter()
                        .fold(draft, |draft, &place| draft.give(place))
                        .finish(),
                );
            }
        }
        self.setting_up = Guard::marked(turns);
    }
}
