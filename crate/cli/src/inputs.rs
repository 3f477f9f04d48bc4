//! Reads the named files, and runs a command on each.

use crate::imports;
use crate::report::{Report, Status, row};
use crate::settings::Settings;
use faultline_api::{Library, Session, Source};
use faultline_base::text::{MAX_FILE_BYTES, check_size};
use faultline_base::{Error, Result};
use faultline_check::engine::Budget;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish};
use rayon::prelude::*;
use serde_json::json;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Decision diagrams recurse once per level.
const STACK_BYTES: usize = 64 << 20;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable =
        |cause: std::io::Error| Error::new(format!("Cannot read {}: {cause}.", path.display()));
    let file = std::fs::File::open(path).map_err(unreadable)?;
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
    read(path).map(|bytes| Source {
        name: path.display().to_string(),
        bytes,
    })
}

/// Opens each file, with those among `files` and `called` that it calls, and prints the reports in
/// order.
pub fn for_each(
    files: &[PathBuf],
    called: &[PathBuf],
    settings: &Settings,
    command: impl Fn(&Session, &Budget) -> Result<Report> + Sync,
) -> Status {
    let printer = Mutex::new((0, BTreeMap::new(), Status::Fine));
    let print = |index, report: Result<Opened<Report>>| {
        let (next, waiting, status) = &mut *printer.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.insert(
            index,
            report.map(|(Opened::Done(report) | Opened::Imported(report))| report),
        );
        while let Some(report) = waiting.remove(next) {
            *status = crate::report::print(&files[*next], report, settings.json).max(*status);
            *next += 1;
        }
    };
    open_each(files, called, settings, command, print);
    printer
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .2
}

/// What comes of one file.
pub enum Opened<T> {
    Done(T),
    /// A WSDL file that is named along with its process is part of that, and has nothing to say by
    /// itself.
    Imported(Report),
}

/// Opens each file, with those among `files` and `called` that it calls. `take` gets what the
/// command makes of each, with the file's position, as soon as that is ready.
pub fn open_each<T>(
    files: &[PathBuf],
    called: &[PathBuf],
    settings: &Settings,
    command: impl Fn(&Session, &Budget) -> Result<T> + Sync,
    take: impl Fn(usize, Result<Opened<T>>) + Sync,
) {
    on_threads(files.len(), || {
        let paths: Vec<&PathBuf> = files.iter().chain(called).collect();
        let sources: Vec<Result<Source>> = paths.par_iter().map(|path| source(path)).collect();
        let links = |source: &Result<Source>| {
            source
                .as_ref()
                .ok()
                .filter(|_| paths.len() > 1)
                .map(Library::all_links)
        };
        let library = Library::new(
            sources
                .par_iter()
                .map(|source| links(source).unwrap_or_default())
                .collect(),
        );
        let bars = MultiProgress::new();
        let importer = |index: usize, source: &Source| {
            (files.len() > 1 && !imports::outline(source)?.is_process).then_some(())?;
            let mut others = (0..files.len()).filter(|&other| other != index);
            let name = files
                [others.find(|&other| library.needed_by(other, |_| true).contains(&index))?]
            .display()
            .to_string();
            Some(Report::new(
                json!({ "importedBy": name }),
                vec![row("used by", &name)],
                Status::Fine,
            ))
        };
        let run = |index: usize| {
            let needed = library.needed_by(index, |other| {
                paths[other].parent() == paths[index].parent()
            });
            let needed = needed
                .into_iter()
                .filter(|&file| file < files.len())
                .chain(files.len()..paths.len());
            let bar = bars.add(ProgressBar::new(100).with_finish(ProgressFinish::AndClear));
            let budget = settings.budget(paths[index], bar);
            let sources = needed
                .map(|file| sources[file].clone())
                .collect::<Result<Vec<Source>>>()?;
            if let Some(report) = importer(index, &sources[0]) {
                return Ok(Opened::Imported(report));
            }
            let options = settings.options(&sources[0])?;
            let mut session = Session::open_within(&imports::complete(sources), options, &budget)?;
            session.leave_throws_to_callers(|process| library.is_called(process));
            command(&session, &budget).map(Opened::Done)
        };
        (0..files.len()).par_bridge().for_each(|index| {
            let result = run(index);
            bars.suspend(|| take(index, result));
        });
        Status::Fine
    });
}

/// Does the work on up to so many threads, which have the stack that searches need.
pub fn on_threads(most: usize, work: impl Fn() -> Status + Sync) -> Status {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(cores.min(most))
        .stack_size(STACK_BYTES)
        .build();
    threads.map_or_else(|_| work(), |threads| threads.install(&work))
}
