//! An unfolded graph as a model: put among the rest of the original, and written as painted BPMN.

use super::build::{Builder, Site};
use super::flatten::flattened;
use super::outcome::{Class, GREEN, RED};
use faultline_base::Result;
use faultline_bpmn::structure::FlowGraph;
use faultline_bpmn::write::{Paint, paint, write_model};
use faultline_bpmn::{Lane, LaneId, Model, Process, ProcessId};
use index_vec::IndexVec;
use serde::Serialize;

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

/// A candidate for the result.
pub struct Draft<'a> {
    pub builder: Builder<'a>,
}

impl<'a> Draft<'a> {
    /// The original, with the flow of one process replaced by the graph.
    pub fn in_place(original: &'a Model, replaced: ProcessId, graph: &FlowGraph) -> Self {
        let emptied = |process: &Process| Process {
            children: Vec::new(),
            file: 0,
            ..process.clone()
        };
        let frame = Model {
            pools: original.pools.clone(),
            lanes: original.lanes.clone(),
            processes: original.processes.iter().map(emptied).collect(),
            ..Model::default()
        };
        let mut builder = Builder::new(original, frame);
        for (id, process) in original.processes.iter_enumerated() {
            let mut kept = process.children.clone();
            if id == replaced {
                builder.graph(&flattened(original, graph), Site::top_of(id));
                // The graph lacks event subprocesses and compensation handlers.
                kept.retain(|&node| {
                    let node = &original.nodes[node];
                    node.activity().is_some() && node.is_outside_flow()
                });
            }
            builder.copy_all(&kept, Site::top_of(id));
        }
        builder.reconnect();
        Self { builder }
    }

    /// The graph as one process for the whole model, in which the pools have become lanes.
    pub fn in_one_process(original: &'a Model, graph: &FlowGraph) -> Self {
        let mut frame = Model {
            lanes: original.lanes.clone(),
            ..Model::default()
        };
        let process = frame.processes.push(Process {
            id: "Unfolded".to_owned(),
            ..Process::default()
        });
        let mut pool_lanes: IndexVec<ProcessId, Option<LaneId>> = IndexVec::new();
        for old in &original.processes {
            pool_lanes.push(old.pool.map(|pool| {
                frame.lanes.push(Lane {
                    id: original.pools[pool].id.clone(),
                    name: original.pools[pool].name.clone(),
                    process,
                    parent: None,
                })
            }));
        }
        for lane in frame.lanes.iter_mut().take(original.lanes.len()) {
            lane.parent = lane.parent.or(pool_lanes[lane.process]);
            lane.process = process;
        }
        let mut builder = Builder::new(original, frame);
        builder.graph(&flattened(original, graph), Site::top_of(process));
        for (node, origin) in builder.model.nodes.iter_mut().zip(&builder.nodes) {
            node.lane = origin.source.and_then(|source| {
                let mut outward = original.outward(source);
                let own = outward.find_map(|node| original.nodes[node].lane);
                own.or(pool_lanes[original.nodes[source].process])
            });
        }
        Self { builder }
    }

    pub fn task_count(&self) -> usize {
        let nodes = self.builder.model.nodes.iter();
        nodes
            .filter(|node| node.activity().is_some() && node.children.is_empty())
            .count()
    }

    pub fn finish(self, original_tasks: usize) -> Result<Unfolded> {
        let Builder {
            original, model, ..
        } = &self.builder;
        let mut unfolded = Unfolded {
            xml: String::new(),
            sources: Vec::new(),
            red: Vec::new(),
            green: Vec::new(),
            tasks: self.task_count(),
            original_tasks,
        };
        for (node, origin) in model.nodes.iter().zip(&self.builder.nodes) {
            let source = origin.source.map(|source| &original.nodes[source].id);
            // Gateways are never painted.
            let class = origin.class.filter(|_| node.gateway().is_none());
            unfolded.list(&node.id, source, class);
        }
        for (flow, origin) in model.flows.iter().zip(&self.builder.flows) {
            let source = origin.source.map(|source| &original.flows[source].id);
            unfolded.list(&flow.id, source, origin.class);
        }
        let red = unfolded.red.iter().map(|id| (id.as_str(), Paint::Red));
        let green = unfolded.green.iter().map(|id| (id.as_str(), Paint::Green));
        unfolded.xml = paint(&write_model(model)?, &red.chain(green).collect())?;
        Ok(unfolded)
    }
}

impl Unfolded {
    fn list(&mut self, id: &str, source: Option<&String>, class: Option<Class>) {
        if let Some(source) = source {
            self.sources.push((id.to_owned(), source.clone()));
        }
        match class {
            Some(RED) => self.red.push(id.to_owned()),
            Some(GREEN) => self.green.push(id.to_owned()),
            _ => {}
        }
    }
}
