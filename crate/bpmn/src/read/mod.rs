//! From XML to a [`Model`], in three passes:
//!
//! 1. This module collects the elements of the main file. `node` tells what kind of node each is.
//! 2. It follows the calls, and so collects the processes that they need from other files.
//! 3. `connect` resolves the references between elements, and puts them in a fixed order.
//!
//! A flaw in the drawing becomes a [`Problem`] of the model, and reading goes on. Only a text that
//! is not BPMN, or is past a limit, is an error.

mod connect;
mod counts;
mod execution;
pub mod file;
mod node;
pub mod vocabulary;
mod zeebe;

use crate::*;
use faultline_base::text::parse_xml;
use faultline_base::{Error, Result};
use file::{
    File, Xml, attribute, children, children_named, error_at, id_or_place, name, spellings, tag,
};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// How deep subprocesses or lanes may lie inside each other.
pub const MAX_NESTING: usize = 100;

/// The number of the file that is checked. The others only supply what it calls.
const MAIN_FILE: usize = 0;

/// Children of a process or an activity that do not move tokens.
const INERT: &[&str] = &[
    "documentation",
    "extensionElements",
    "auditing",
    "monitoring",
    "categoryValueRef",
    "incoming",
    "outgoing",
    "property",
    "ioSpecification",
    "ioBinding",
    "supportedInterfaceRef",
    "supports",
    "correlationSubscription",
    "dataObject",
    "dataObjectReference",
    "dataStoreReference",
    "dataStore",
    "dataInput",
    "dataOutput",
    "dataInputAssociation",
    "dataOutputAssociation",
    "textAnnotation",
    "group",
    "resourceRole",
    "performer",
    "humanPerformer",
    "potentialOwner",
    "standardLoopCharacteristics",
    "completionCondition",
    "multiInstanceLoopCharacteristics",
    "message",
    "participant",
    "participantRef",
    "participantAssociation",
    "correlationKey",
    "messageFlowAssociation",
    "conversationAssociation",
    "conversation",
    "conversationLink",
    "choreographyRef",
];

/// A model with the XML that it was read from.
pub struct Sourced<'a> {
    pub model: Model,
    pub files: Vec<File<'a>>,
    pub sources: IndexVec<NodeId, Xml<'a>>,
}

/// A sequence flow, a message flow or an association, whose ends are yet to be resolved.
struct Connector<'a> {
    file: usize,
    id: String,
    xml: Xml<'a>,
}

struct Reader<'a> {
    files: Vec<File<'a>>,
    model: Model,
    sources: IndexVec<NodeId, Xml<'a>>,

    connectors: Vec<Connector<'a>>,
    /// Each lane with the text of a `flowNodeRef`, outer lanes first.
    members: Vec<(LaneId, Xml<'a>)>,
    /// By file and id.
    processes: FxHashMap<(usize, &'a str), ProcessId>,
    ids: FxHashSet<(usize, &'a str)>,
    offsets: FxHashMap<String, Offset>,
    executions: FxHashMap<String, Execution>,
}

/// The first text is the model. The others only supply the processes that it calls.
pub fn read(texts: &[&str]) -> Result<Model> {
    let documents = texts
        .iter()
        .map(|text| parse_xml(text))
        .collect::<Result<Vec<_>>>()?;
    Ok(read_documents(&documents)?.model)
}

pub fn read_documents<'a>(documents: &'a [roxmltree::Document<'a>]) -> Result<Sourced<'a>> {
    let files = documents
        .iter()
        .map(File::new)
        .collect::<Result<Vec<_>>>()?;
    let main = files
        .first()
        .ok_or_else(|| Error::new("No file was given."))?;
    let root = main.root;
    let mut reader = Reader {
        model: Model {
            has_diagram: main.has_diagram(),
            ..Model::default()
        },
        files,
        sources: IndexVec::new(),
        connectors: Vec::new(),
        members: Vec::new(),
        processes: FxHashMap::default(),
        ids: FxHashSet::default(),
        offsets: FxHashMap::default(),
        executions: FxHashMap::default(),
    };
    for process in children(root).filter(|&xml| file::is_callable(xml)) {
        reader.process(MAIN_FILE, process)?;
    }
    for collaboration in children_named(root, "collaboration") {
        reader.collaboration(collaboration);
    }
    reader.report_on_file(root);
    reader.calls()?;
    reader.connect();
    reader.model.offsets = Rc::new(reader.offsets);
    if reader
        .executions
        .values()
        .any(|execution| execution.condition.is_some())
    {
        let mut vocabulary = Vocabulary::default();
        for file in &reader.files {
            vocabulary.add_file(file.root);
        }
        reader.model.vocabulary = Rc::new(vocabulary);
    }
    reader.model.executions = Rc::new(reader.executions);
    Ok(Sourced {
        model: reader.model,
        files: reader.files,
        sources: reader.sources,
    })
}

impl<'a> Reader<'a> {
    /// Reports a main file that has nothing to run.
    fn report_on_file(&mut self, root: Xml<'a>) {
        let model = &mut self.model;
        if model.processes.is_empty() && model.pools.is_empty() && model.unsupported.is_empty() {
            model
                .problems
                .push(Problem::of(Flaw::NoProcess, &id_or_place(root), "the file"));
        }
        if root.attribute("exporter") == Some(PICTURE) {
            let message = "This file is a picture of a BPEL process, and lacks rules that its \
                           runs follow. Open the BPEL file.";
            model
                .unsupported
                .push(Problem::new(id_or_place(root), message.to_owned()));
        }
    }

    fn unsupported(&mut self, file: usize, xml: Xml<'a>) {
        let name = attribute(xml, "name")
            .map(|name| format!(" \"{name}\""))
            .unwrap_or_default();
        let element = self.claim_id(file, xml);
        self.model.unsupported.push(Problem::of(
            Flaw::Unsupported,
            &element,
            &format!("the <{}>{name}", tag(xml)),
        ));
    }

    /// The element's id, reported if another in its file has it too. One that another file has gets
    /// `@` and the file's number.
    fn claim_id(&mut self, file: usize, xml: Xml<'a>) -> String {
        if let Some(id) = file::id(xml)
            && !self.ids.insert((file, id))
        {
            self.model.problems.push(Problem::of(
                Flaw::DuplicateId,
                id,
                &format!("the id \"{id}\""),
            ));
        }
        let is_taken = |id| {
            (0..self.files.len()).any(|other| other != file && self.ids.contains(&(other, id)))
        };
        let id = match file::id(xml) {
            Some(id) if is_taken(id) => format!("{id}@{}", file + 1),
            _ => id_or_place(xml),
        };
        self.offsets.entry(id.clone()).or_insert(Offset {
            file,
            byte: xml.range().start,
        });
        id
    }

    fn process(&mut self, file: usize, xml: Xml<'a>) -> Result<ProcessId> {
        let id = self.claim_id(file, xml);
        let executable = file::flag(xml, "isExecutable");
        let process = self.model.processes.push(Process {
            id,
            name: name(xml),
            executable,
            file,
            ..Process::default()
        });
        self.processes
            .entry((file, file::id(xml).unwrap_or_default()))
            .or_insert(process);
        self.contents(xml, process, None, 0)?;
        Ok(process)
    }

    fn contents(
        &mut self,
        xml: Xml<'a>,
        process: ProcessId,
        parent: Option<NodeId>,
        depth: usize,
    ) -> Result<()> {
        check_depth(xml, depth, "Subprocesses")?;
        let file = self.model.processes[process].file;
        for child in children(xml) {
            if let Some(kind) = node::kind(&self.files[file], child) {
                let id = self.claim_id(file, child);
                self.keep_execution(&id, execution::of_node(&self.files[file], child));
                let engine = &mut self.model.processes[process].engine;
                *engine = engine.or_else(|| execution::binding(child));
                let node = self.model.add_node(Node {
                    parent,
                    ..Node::new(id, name(child), tag(child), kind, process)
                });
                self.model.nodes[node].is_closing =
                    child.attribute((OWN_NAMESPACE, "closing")) == Some("true");
                self.sources.push(child);
                if matches!(
                    tag(child),
                    "subProcess" | "transaction" | "adHocSubProcess" | "subChoreography"
                ) {
                    self.contents(child, process, Some(node), depth + 1)?;
                }
                continue;
            }
            match tag(child) {
                // Those of a choreography join participants, and belong to its tasks.
                "messageFlow" if matches!(tag(xml), "choreography" | "subChoreography") => {}
                "sequenceFlow" | "messageFlow" | "association" => self.connector(file, child),
                "laneSet" if parent.is_none() => self.lanes(child, process, None, 0)?,
                other if other == "laneSet" || INERT.contains(&other) => {}
                _ => self.unsupported(file, child),
            }
        }
        Ok(())
    }

    fn keep_execution(&mut self, id: &str, execution: Execution) {
        if execution != Execution::default() {
            self.executions.entry(id.to_owned()).or_insert(execution);
        }
    }

    fn connector(&mut self, file: usize, xml: Xml<'a>) {
        let id = self.claim_id(file, xml);
        self.keep_execution(&id, execution::of_flow(xml));
        self.connectors.push(Connector { file, id, xml });
    }

    fn lanes(
        &mut self,
        set: Xml<'a>,
        process: ProcessId,
        parent: Option<LaneId>,
        depth: usize,
    ) -> Result<()> {
        check_depth(set, depth, "Lanes")?;
        for xml in children_named(set, "lane") {
            let id = self.claim_id(self.model.processes[process].file, xml);
            let lane = self.model.lanes.push(Lane {
                id,
                name: name(xml),
                process,
                parent,
            });
            self.members
                .extend(children_named(xml, "flowNodeRef").map(|member| (lane, member)));
            for inner in children_named(xml, "childLaneSet") {
                self.lanes(inner, process, Some(lane), depth + 1)?;
            }
        }
        Ok(())
    }

    fn collaboration(&mut self, xml: Xml<'a>) {
        for child in children(xml) {
            match tag(child) {
                "participant" => {
                    let process = attribute(child, "processRef")
                        .and_then(|id| self.loaded_process(MAIN_FILE, id));
                    let id = self.claim_id(MAIN_FILE, child);
                    let pool = self.model.pools.push(Pool {
                        id,
                        name: name(child),
                        process,
                        file: MAIN_FILE,
                    });
                    if let Some(process) = process {
                        self.model.processes[process].pool.get_or_insert(pool);
                    }
                }
                "messageFlow" | "association" => self.connector(MAIN_FILE, child),
                _ => {}
            }
        }
    }

    fn loaded_process(&self, file: usize, reference: &'a str) -> Option<ProcessId> {
        spellings(reference).find_map(|id| self.processes.get(&(file, id)).copied())
    }

    /// Binds each call activity to its process. Reading a called process adds nodes, which may call
    /// more.
    fn calls(&mut self) -> Result<()> {
        let mut node = NodeId::new(0);
        while node < self.model.nodes.next_idx() {
            if self.model.nodes[node].activity_kind() == Some(ActivityKind::Call(None))
                && let Some(reference) = file::called(self.sources[node])
            {
                let process = self.called_process(self.file_of(node), reference)?;
                if let NodeKind::Activity(activity) = &mut self.model.nodes[node].kind {
                    activity.kind = ActivityKind::Call(process);
                }
            }
            node += 1;
        }
        Ok(())
    }

    fn called_process(&mut self, own: usize, reference: &'a str) -> Result<Option<ProcessId>> {
        let mut files = std::iter::once(own).chain(0..self.files.len());
        match files.find_map(|file| Some((file, self.files[file].definition(reference)?))) {
            Some((file, xml)) if file::is_callable(xml) => {
                match self.loaded_process(file, reference) {
                    Some(process) => Ok(Some(process)),
                    None => self.process(file, xml).map(Some),
                }
            }
            _ => Ok(None),
        }
    }

    fn file_of(&self, node: NodeId) -> usize {
        self.model.processes[self.model.nodes[node].process].file
    }
}

fn check_depth(xml: Xml<'_>, depth: usize, what: &str) -> Result<()> {
    if depth > MAX_NESTING {
        return Err(error_at(
            xml,
            format!("{what} are nested more than {MAX_NESTING} deep, which is the limit."),
        ));
    }
    Ok(())
}
