//! Reads the named files, and runs a command on each.

use crate::report::{self, Report, Status, row};
use crate::settings::Settings;
use faultline_api::input::{self, Batch, BatchEntry, Dependencies, FileSystem};
use faultline_api::text::{MAX_FILE_BYTES, check_size};
use faultline_api::{Document, Error, Result, Source};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish};
use rayon::prelude::*;
use serde_json::json;
use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Decision diagrams recurse once per level.
const STACK_BYTES: usize = 64 << 20;
/// A progress bar counts in percent.
const BAR_LENGTH: u64 = 100;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable =
        |cause: std::io::Error| Error::new(format!("Cannot read {}: {cause}.", path.display()));
    let file = fs::File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    check_size(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe has no size, so one byte more than the limit is read, for the decoder to refuse.
    file.take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    Ok(bytes)
}

pub fn source(path: &Path) -> Result<Source> {
    Ok(Source {
        name: path.display().to_string(),
        bytes: read(path)?,
    })
}

struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> Option<Vec<u8>> {
        if path.is_file() {
            read(path).ok()
        } else {
            None
        }
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        // The path of the current folder may be empty.
        let Ok(entries) = fs::read_dir(folder.join(".")) else {
            return Vec::new();
        };
        let names = entries.flatten().map(|entry| entry.file_name());
        names.map(|name| folder.join(name)).collect()
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        fs::canonicalize(path).ok()
    }
}

/// Opens a second model, with what it imports.
pub fn open_other(first: &Document, path: &Path) -> Result<Document> {
    input::open_other(first, &input::with_imports(vec![source(path)?], &Disk))
}

/// Runs the command on one model, which may call processes in the `called` files, and prints its
/// report.
pub fn run_on_file(
    file: &Path,
    called: &[PathBuf],
    settings: &Settings,
    command: impl Fn(&Document) -> Result<Report> + Sync,
) -> Status {
    run_and_print(&[file.to_owned()], called, settings, command)
}

/// Runs the command on each file, and prints the reports in order.
pub fn run_on_each(
    files: &[PathBuf],
    settings: &Settings,
    command: impl Fn(&Document) -> Result<Report> + Sync,
) -> Status {
    run_and_print(files, &[], settings, command)
}

/// What the command makes of each file, in order.
pub fn collect<T: Send>(
    files: &[PathBuf],
    settings: &Settings,
    command: impl Fn(&Document) -> Result<T> + Sync,
) -> Vec<Result<BatchEntry<T>>> {
    let results = Mutex::new(BTreeMap::new());
    run_in_parallel(files, &[], settings, command, |index, result| {
        let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
        results.insert(index, result);
    });
    let results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.into_values().collect()
}

/// The report on one file of several.
pub fn describe<T>(entry: BatchEntry<T>, describe_model: impl FnOnce(T) -> Report) -> Report {
    match entry {
        BatchEntry::Model(result) => describe_model(result),
        BatchEntry::ImportedBy(importer) => {
            let name = importer.map(|importer| importer.display().to_string());
            let lines = vec![row(
                "used by",
                name.as_deref().unwrap_or("none of these files"),
            )];
            Report::new(json!({ "importedBy": name }), lines, Status::Fine)
        }
    }
}

/// Holds each report back until those of all earlier files are printed.
#[derive(Default)]
struct PrintQueue {
    next: usize,
    waiting: BTreeMap<usize, Result<Report>>,
    status: Status,
}

fn run_and_print(
    files: &[PathBuf],
    called: &[PathBuf],
    settings: &Settings,
    command: impl Fn(&Document) -> Result<Report> + Sync,
) -> Status {
    let queue = Mutex::new(PrintQueue::default());
    let command = |document: &Document| {
        document.require_process()?;
        command(document)
    };
    run_in_parallel(files, called, settings, command, |index, result| {
        let queue = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
        let report = result.map(|entry| describe(entry, |report| report));
        queue.waiting.insert(index, report);
        while let Some(report) = queue.waiting.remove(&queue.next) {
            let status = report::print(&files[queue.next], report, settings.style());
            queue.status = queue.status.max(status);
            queue.next += 1;
        }
    });
    let queue = queue.into_inner().unwrap_or_else(PoisonError::into_inner);
    queue.status
}

/// Opens each file, with those among `files` and `called` that it calls. `take` gets what the
/// command makes of each, with the file's index, as soon as that is ready.
fn run_in_parallel<T>(
    files: &[PathBuf],
    called: &[PathBuf],
    settings: &Settings,
    command: impl Fn(&Document) -> Result<T> + Sync,
    take: impl Fn(usize, Result<BatchEntry<T>>) + Sync,
) {
    on_threads(files.len(), || {
        let batch = read_batch(files, called);
        let bars = MultiProgress::new();
        let run = |index: usize| {
            let bar = bars.add(ProgressBar::new(BAR_LENGTH).with_finish(ProgressFinish::AndClear));
            let budget = settings.budget(&files[index], bar);
            Ok(
                match batch.open(index, settings.options(), &Disk, &budget)? {
                    BatchEntry::Model(document) => BatchEntry::Model(command(&document)?),
                    BatchEntry::ImportedBy(importer) => BatchEntry::ImportedBy(importer),
                },
            )
        };
        (0..files.len()).par_bridge().for_each(|index| {
            let result = run(index);
            bars.suspend(|| take(index, result));
        });
    });
}

fn read_batch(files: &[PathBuf], called: &[PathBuf]) -> Batch {
    let paths = [files, called].concat();
    let sources = paths.par_iter().map(|path| source(path)).collect();
    let dependencies = |source: &Result<Source>| match source {
        Ok(source) => input::dependencies(source),
        Err(_) => Dependencies::default(),
    };
    Batch::new(paths, sources, files.len(), |sources| {
        sources.par_iter().map(dependencies).collect()
    })
}

/// Does the work on up to so many threads, which have the stack that searches need.
pub fn on_threads<T: Send>(most: usize, work: impl FnOnce() -> T + Send) -> T {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(cores.min(most))
        .stack_size(STACK_BYTES)
        .build();
    match threads {
        Ok(threads) => threads.install(work),
        Err(_) => work(),
    }
}
