//! Several files as several models, each with the files that it calls or imports.

use super::imports::{FileSystem, outline, with_imports};
use super::library::{Library, dependencies};
use super::{Source, blame_file, decode};
use crate::{Document, OptionChoice};
use faultline_base::error::{Origin, Result};
use faultline_bpmn::compile::Options;
use faultline_bpmn::{Dependencies, Vocabulary};
use faultline_check::engine::Budget;
use std::path::PathBuf;
use std::sync::Arc;

/// Files of which each is a model of its own, and may call the others. Threads can share it.
pub struct Batch {
    paths: Vec<PathBuf>,
    /// For each path, the file or why it cannot be read.
    sources: Vec<Result<Source>>,
    /// So many files come first and are models. The rest only supply called processes, to each.
    model_count: usize,
    library: Library,
    /// That of all the files, if there are several.
    vocabulary: Option<Arc<Vocabulary>>,
}

/// What comes of one file of a batch.
pub enum BatchEntry<T> {
    Model(T),
    /// A WSDL file that is given along with its process is part of that, and has nothing to say by
    /// itself. Neither has a form, even if no process shows it.
    ImportedBy(Option<PathBuf>),
}

impl Batch {
    /// `scan` gives the [`dependencies`] of each source, or the default for an error. The host runs
    /// it, since that can use threads.
    pub fn new(
        paths: Vec<PathBuf>,
        sources: Vec<Result<Source>>,
        model_count: usize,
        scan: impl FnOnce(&[Result<Source>]) -> Vec<Dependencies>,
    ) -> Self {
        let library = match sources.len() {
            1 => Library::new(vec![Dependencies::default()]),
            _ => Library::new(scan(&sources)),
        };
        Self {
            vocabulary: (sources.len() > 1).then(|| Arc::new(library.vocabulary())),
            paths,
            sources,
            model_count,
            library,
        }
    }

    /// Opens the model with this index. Of several files that define a process, it calls the one in
    /// its own folder.
    pub fn open(
        &self,
        main: usize,
        options: OptionChoice,
        files: &dyn FileSystem,
        budget: &Budget,
    ) -> Result<BatchEntry<Document>> {
        let is_near = |file: usize| self.paths[file].parent() == self.paths[main].parent();
        let mut needed = self.library.closure_preferring(main, is_near);
        needed.retain(|&file| file < self.model_count);
        needed.extend(self.model_count..self.sources.len());
        let sources = needed.into_iter().map(|file| self.sources[file].clone());
        let sources = sources.collect::<Result<Vec<Source>>>()?;
        if self.model_count > 1 {
            let source = &sources[0];
            if let Ok(text) = decode(&source.bytes)
                && super::resources::is_form(&text)
            {
                super::resources::dependencies(&source.name, &text)?;
                return Ok(BatchEntry::ImportedBy(self.importer(main)));
            }
            if outline(source).is_some_and(|outline| !outline.is_process)
                && let Some(importer) = self.importer(main)
            {
                return Ok(BatchEntry::ImportedBy(Some(importer)));
            }
        }
        let mut document = Document::open_any(&with_imports(sources, files), options, budget)?;
        document.leave_throws_to_callers(|process| self.library.is_called(process));
        document.project_vocabulary = self.vocabulary.clone();
        Ok(BatchEntry::Model(document))
    }

    /// The first other model that needs the file.
    fn importer(&self, file: usize) -> Option<PathBuf> {
        let needs_it =
            |&other: &usize| other != file && self.library.closure(other).contains(&file);
        let importer = (0..self.model_count).find(needs_it)?;
        Some(self.paths[importer].clone())
    }
}

/// Each file that no other calls or imports, by its name, opened with those that it needs. Files
/// that call each other are each opened.
pub fn open_each(
    sources: &[Source],
    options: Options,
    budget: &Budget,
) -> Vec<(String, Result<Document>)> {
    let library = Library::new(sources.iter().map(dependencies).collect());
    let closures = Vec::from_iter((0..sources.len()).map(|file| library.closure(file)));
    let mut opened = Vec::new();
    for (file, closure) in closures.iter().enumerate() {
        let is_part_of_another = (0..sources.len())
            .any(|other| closures[other].contains(&file) && !closure.contains(&other));
        if !is_part_of_another {
            let used = Vec::from_iter(closure.iter().map(|&used| sources[used].clone()));
            let document = Document::open(&used, options, budget);
            opened.push((sources[file].name.clone(), document));
        }
    }
    opened
}

/// The services of an admission's baseline. The nets among them become one, so that a rule can name
/// transitions of several.
pub fn open_baseline(
    sources: Vec<Source>,
    options: Options,
    budget: &Budget,
) -> Result<Vec<Document>> {
    let names = Vec::from_iter(sources.iter().map(|source| source.name.clone()));
    let (nets, others): (Vec<Source>, Vec<Source>) = sources.into_iter().partition(Source::is_net);
    let mut documents = Vec::new();
    for (name, document) in open_each(&others, options, budget) {
        documents.push(document.map_err(|error| blame_file(&names, &name, error))?);
    }
    if !nets.is_empty() {
        documents.push(Document::open(&nets, options, budget)?);
    }
    Ok(documents)
}

/// Opens a second model, such as a partner, under the options and limits of the `first`. Its errors
/// name its main file, since they are reported under the first.
pub fn open_other(first: &Document, sources: &[Source]) -> Result<Document> {
    Document::open(sources, first.options, first.budget()).map_err(|error| match sources.first() {
        Some(main) => error.within(Origin::OtherFile(main.name.clone())),
        None => error,
    })
}

/// As [`open_other`], for all the models that [`open_each`] finds among the sources.
pub fn open_others(first: &Document, sources: &[Source]) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for (name, document) in open_each(sources, first.options, first.budget()) {
        documents.push(document.map_err(|error| error.within(Origin::OtherFile(name)))?);
    }
    Ok(documents)
}
