//! An unfolded graph as a model: put among the rest of the original, checked where that is needed,
//! and written.

use super::build::{Builder, Site};
use super::flatten::flatten;
use super::graph::{Fate, GREEN, Graph, RED};
use super::read::stands_apart;
use super::words::Words;
use super::{EFFORT, Original};
use faultline_base::Result;
use faultline_base::xml::Ids;
use faultline_bpmn::compile::compile;
use faultline_bpmn::data::Data;
use faultline_bpmn::write::{Paint, paint, write_model};
use faultline_bpmn::{Lane, LaneId, Model, NodeId, Process, ProcessId};
use faultline_check::analysis::{Color, Coloring};
use faultline_check::engine::explicit::reachability_graph;
use faultline_check::net::ElementId;
use faultline_check::property::Atom;
use serde::Serialize;
use std::rc::Rc;

/// The most states of the automata that are compared to check a result.
pub const MAX_COMPARED: usize = 50_000;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Unfolded {
    /// BPMN, laid out and painted.
    pub xml: String,
    /// The id of each copy, with that of its source in the original.
    pub sources: Vec<(String, String)>,
    pub red: Vec<String>,
    pub green: Vec<String>,
    pub tasks: usize,
    #[serde(rename = "originalTasks")]
    pub original_tasks: usize,
}

pub struct Draft<'a>(Builder<'a>);

fn frame_ids(frame: &mut Model) -> Ids {
    let mut ids = Ids::default();
    let pools = frame
        .pools
        .iter_mut()
        .map(|pool| &mut pool.id)
        .chain(frame.lanes.iter_mut().map(|lane| &mut lane.id));
    pools
        .chain(frame.processes.iter_mut().map(|process| &mut process.id))
        .for_each(|id| *id = ids.fresh(id));
    ids
}

impl<'a> Draft<'a> {
    /// The original with the flow of one process replaced.
    pub fn in_place(original: &'a Model, unfolded: ProcessId, graph: &Graph) -> Self {
        let empty = |process: &Process| Process {
            children: Vec::new(),
            file: 0,
            ..process.clone()
        };
        let (pools, lanes, processes) = (
            original.pools.clone(),
            original.lanes.clone(),
            original.processes.iter().map(empty).collect(),
        );
        let mut frame = Model {
            pools,
            lanes,
            processes,
            ..Model::default()
        };
        let ids = frame_ids(&mut frame);
        let mut builder = Builder::new(original, frame, ids);
        for (process, Process { children, .. }) in original.processes.iter_enumerated() {
            let (site, mut kept) = (
                Site {
                    process,
                    parent: None,
                    fate: None,
                },
                children.clone(),
            );
            if process == unfolded {
                builder.graph(&flatten(original, graph, None), site);
                kept.retain(|&node| {
                    original.nodes[node].activity().is_some() && stands_apart(&original.nodes[node])
                });
            }
            builder.copy_all(&kept, site);
        }
        builder.reconnect(true);
        Self(builder)
    }

    /// One process for the whole model, in which the pools have become lanes.
    pub fn flat(original: &'a Model, graph: &Graph) -> Self {
        let mut frame = Model {
            lanes: original.lanes.clone(),
            ..Model::default()
        };
        let process = frame.processes.push(Process {
            id: "Unfolded".to_owned(),
            ..Process::default()
        });
        let pool_lane = |own: &Process| {
            let pool = &original.pools[own.pool?];
            Some(frame.lanes.push(Lane {
                id: pool.id.clone(),
                name: pool.name.clone(),
                process,
                parent: None,
            }))
        };
        let pool_lanes: Vec<Option<LaneId>> = original.processes.iter().map(pool_lane).collect();
        for lane in frame.lanes.iter_mut().take(original.lanes.len()) {
            (lane.parent, lane.process) =
                (lane.parent.or(pool_lanes[lane.process.index()]), process);
        }
        let ids = frame_ids(&mut frame);
        let mut builder = Builder::new(original, frame, ids);
        builder.graph(
            &flatten(original, graph, None),
            Site {
                process,
                parent: None,
                fate: None,
            },
        );
        for (node, (source, _)) in builder.model.nodes.iter_mut().zip(&builder.nodes) {
            let mut outwards =
                std::iter::successors(*source, |&inner| original.nodes[inner].parent);
            let own = outwards.find_map(|source| original.nodes[source].lane);
            node.lane = own.or_else(|| pool_lanes[original.nodes[(*source)?].process.index()]);
        }
        Self(builder)
    }

    pub fn tasks(&self) -> usize {
        self.0
            .model
            .nodes
            .iter()
            .filter(|node| node.activity().is_some() && node.children.is_empty())
            .count()
    }

    /// The draft with the colors of its own runs, if those are the original's runs and all its
    /// decisions show.
    pub fn checked(mut self, original: &Original) -> Option<Self> {
        original.coloring.limit.is_none().then_some(())?;
        let Builder {
            model,
            nodes,
            flows,
            ..
        } = &mut self.0;
        let net = Rc::new(
            compile(model, &Data::default(), &original.options)
                .ok()?
                .net,
        );
        let source = |copy: ElementId| {
            nodes
                .get(copy.index())?
                .0
                .map(|node: NodeId| ElementId::new(node.index()))
        };
        let letter = original.letters();
        let ours = Words::of_states(
            &reachability_graph(&net, EFFORT, original.budget).ok()?,
            &|copy| letter(source(copy)?),
        );
        let theirs = Words::of_states(
            &reachability_graph(original.net, EFFORT, original.budget).ok()?,
            &letter,
        );
        ours.equals(&theirs, MAX_COMPARED).filter(|&same| same)?;
        let mut property = original.property.cloned();
        for atom in property.iter_mut().flat_map(|property| &mut property.atoms) {
            if let Atom::Fires(named) | Atom::HasFired(named) = atom {
                *named = net
                    .elements
                    .indices()
                    .filter(|&copy| source(copy).is_some_and(|it| named.contains(&it)))
                    .collect();
            }
        }
        let coloring = Coloring::new(
            &net,
            property.as_ref(),
            original.options.fairness(),
            original.budget,
        )
        .ok()?;
        let fates = nodes
            .iter_mut()
            .map(|it| &mut it.1)
            .chain(flows.iter_mut().map(|it| &mut it.1));
        for (fate, shade) in fates.zip(&coloring.shades) {
            *fate = [(Color::Red, RED), (Color::Green, GREEN)]
                .into_iter()
                .find(|it| shade.is(it.0))
                .map(|it| it.1);
        }
        coloring.decisions_painted.then_some(self)
    }

    pub fn finish(self, original_tasks: usize) -> Result<Unfolded> {
        let Builder {
            original,
            model,
            nodes,
            flows,
            ..
        } = &self.0;
        let nodes = model.nodes.iter().zip(nodes).map(|(node, (source, fate))| {
            (
                &node.id,
                source.map(|it| &original.nodes[it].id),
                fate.filter(|_| node.gateway().is_none()),
            )
        });
        let flows = model.flows.iter().zip(flows).map(|(flow, (source, fate))| {
            (&flow.id, source.map(|it| &original.flows[it].id), *fate)
        });
        let parts: Vec<(&String, Option<&String>, Option<Fate>)> = nodes.chain(flows).collect();
        let with = |fate: Fate| {
            parts
                .iter()
                .filter(|part| part.2 == Some(fate))
                .map(|part| part.0.clone())
                .collect()
        };
        let (red, green): (Vec<String>, Vec<String>) = (with(RED), with(GREEN));
        let paints = red
            .iter()
            .map(|id| (&**id, Paint::Red))
            .chain(green.iter().map(|id| (&**id, Paint::Green)));
        let xml = paint(&write_model(model)?, &paints.collect())?;
        let sources = parts
            .iter()
            .filter_map(|part| Some((part.0.clone(), part.1?.clone())))
            .collect();
        Ok(Unfolded {
            xml,
            sources,
            red,
            green,
            tasks: self.tasks(),
            original_tasks,
        })
    }
}
