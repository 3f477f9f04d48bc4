//! From a BPMN model to the net. `docs/semantics.md` gives the rules in words.
//!
//! The compiler works in two passes:
//!
//! 1. `frames` adds the places. A *scope* is a process or a subprocess. It gets one copy of its
//!    places, a *frame*, per instance that can run at a time.
//! 2. Each node gets its transitions in each frame. They are the product of its ways in (`entry`),
//!    what it waits for (`catch`), the values that it writes (`variables`) and its ways out
//!    (`exit`). A transition under construction is a *draft* (`draft`).
//!
//! | Modules | Job |
//! |---|---|
//! | `activity`, `gateway`, `catch`, `throw` | The transitions of each kind of node |
//! | `messages`, `queue`, `signals`, `errors`, `failures`, `compensation`, `closing` | How a throw reaches a catch |
//! |  `roots`, `shape`, `timing`, `crowding`, `upstream` | What the drawing alone tells |
//! | `variables`, `arguments`, `knowledge`, `trail` | Conditions and variables |
//! | `replications`, `region` | Which parts stand for any number of instances |
//! | `elements`, `problems`, `assumptions` | What the user is told |
//! | `options`, `limits` | The user's bounds, and ours |

mod activity;
mod arguments;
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
mod failures;
mod frames;
mod gateway;
mod knowledge;
mod limits;
mod messages;
mod options;
mod problems;
mod queue;
mod region;
mod replications;

mod roots;
mod shape;
mod signals;
mod throw;
mod timing;
mod trail;
mod upstream;
mod variables;

pub use options::{MAX_COUNT, Network, Options};
pub use trail::{Occurrence, Trail, TrailFrame};

use crate::data::Data;
use crate::{Inscriptions, Model, NodeId, NodeKind, Problem};
use draft::Draft;
use elements::Ids;
use faultline_base::Result;
use faultline_check::net::{Guard, InstanceId, Net, Role, TransitionId};
use frames::{FrameId, Frames};
use messages::Messages;
use shape::Shape;
use std::rc::Rc;
use upstream::Upstream;

/// The instance that holds all others, and what belongs to the whole model.
const TOP: InstanceId = InstanceId::from_raw_unchecked(0);

pub struct Compiled {
    pub net: Net,
    pub problems: Vec<Problem>,
    pub assumptions: Vec<String>,
    pub trail: Trail,
}

struct Compiler<'a> {
    model: &'a Model,
    data: &'a Data,
    /// Those of the model and those of the data, as one.
    inscriptions: Inscriptions,
    ids: Ids,
    shape: Shape<'a>,
    messages: Messages,
    frames: Frames<'a>,
    upstream: Upstream,
    net: Net,
    /// Holds until every variable has its first value.
    setting_up: Guard,
    problems: Vec<Problem>,
    trail: Trail,
}

/// Node `i` of the model is element `i` of the net, and variable `i` is place `i`.
pub fn compile(model: &Model, data: &Data, options: &Options) -> Result<Compiled> {
    options.validate()?;
    limits::check(model)?;
    let mut compiler = Compiler::with_places(model, data, options)?;
    compiler.add_transitions()?;
    Ok(compiler.finish())
}

impl<'a> Compiler<'a> {
    fn with_places(model: &'a Model, data: &'a Data, options: &Options) -> Result<Self> {
        let (ids, mut elements) = elements::elements(model, data);
        let mut net = Net::default();
        net.instances.push(String::new());
        for (index, variable) in data.variables.iter().enumerate() {
            net.add_place(Role::Variable, ids.variable(index), TOP, variable.first[0]);
        }
        let messages = Messages::new(model, &ids, options.network, &mut elements, &mut net);
        net.elements = Rc::new(elements);
        let shape = Shape::new(model, &messages, *options);
        let inscriptions = model.inscriptions.merged(&data.inscriptions);
        let frames = Frames::new(&shape, &messages, data, &inscriptions, &ids, &mut net)?;
        Ok(Self {
            problems: problems::of_drawing(&shape),
            model,
            data,
            inscriptions,
            ids,
            shape,
            messages,
            frames,
            upstream: Upstream::default(),
            net,
            setting_up: Guard::FALSE,
            trail: Trail::default(),
        })
    }

    fn add_transitions(&mut self) -> Result<()> {
        self.set_up_variables();
        for frame in self.frames.all.indices() {
            for &node in self.frames.all[frame].nodes {
                self.add_transitions_of(frame, node)?;
            }
        }
        let instances = self.instances_of_processes();
        self.net.replications.extend(instances);
        let partial = self.data.guidance.partial_choices.iter();
        self.net.partial_choices = partial.map(|&node| self.ids.node(node)).collect();
        self.let_catchers_arrive();
        let silent = problems::of_silent_catchers(&self.shape, &self.net);
        self.problems.extend(silent);
        closing::close_together(self.model, &mut self.net);
        Ok(())
    }

    fn add_transitions_of(&mut self, frame: FrameId, node: NodeId) -> Result<()> {
        let drafts = match self.model.nodes[node].kind {
            NodeKind::Activity(_) => self.activity(frame, node)?,
            NodeKind::Gateway(gateway) => self.gateway(frame, node, gateway),
            NodeKind::Event(_) => self.event(frame, node)?,
        };
        let mut own: Vec<TransitionId> = Vec::new();
        for mut draft in self.guided(drafts, frame, node)? {
            let occurrences = std::mem::take(&mut draft.occurrences);
            let Some(transition) = draft.finish() else {
                continue;
            };
            let id = self.net.transitions.push(transition);
            own.push(id);
            if self.data.program().is_some() {
                self.trail.occurrences.insert(id, occurrences);
            }
        }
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
        let (completing, others): (Vec<Draft>, Vec<Draft>) = drafts
            .into_iter()
            .partition(|draft| draft.label.completes.contains(&self.ids.node(node)));
        let mut drafts = self.write_variables(completing, frame, node)?;
        drafts.extend(others);
        Ok(drafts)
    }

    fn finish(mut self) -> Compiled {
        let assumptions = self.assumptions();
        // Each frame of a scope reports the same problems.
        let mut seen = rustc_hash::FxHashSet::default();
        self.problems
            .retain(|problem| seen.insert((problem.element.clone(), problem.message.clone())));
        if self.data.program().is_some() {
            self.trail.first_flow = self.ids.flow(crate::FlowId::new(0)).index();
            self.trail.frames = self
                .frames
                .all
                .indices()
                .map(|frame| self.frames.on_trail(self.model, frame))
                .collect();
        }
        Compiled {
            trail: self.trail,
            net: self.net,
            problems: self.problems,
            assumptions,
        }
    }
}
