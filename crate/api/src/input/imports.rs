//! Finds the WSDL and schema files that lie beside a BPEL process. Nothing is ever fetched.

use super::{InputKind, Source};
use crate::input::decode;
use faultline_bpel::{Import, Outline};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

/// The host's files. A source's name is its path.
pub trait FileSystem {
    /// `None` unless it is an ordinary file that can be read.
    fn read(&self, path: &Path) -> Option<Vec<u8>>;

    /// The folder's path joined with the name of each of its entries.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// The same for all paths to one file.
    fn identity(&self, path: &Path) -> Option<PathBuf>;
}

/// Adds what the sources import, directly or not, if the first is BPEL or WSDL.
pub fn with_imports(mut sources: Vec<Source>, files: &dyn FileSystem) -> Vec<Source> {
    let identity = |source: &Source| files.identity(Path::new(&source.name));
    let mut known: FxHashSet<_> = sources.iter().map(identity).collect();
    let mut next = 0;
    while let Some(source) = sources.get(next) {
        let imported = match outline(source) {
            Some(outline) => {
                let folder = Path::new(&source.name).parent().unwrap_or(Path::new(""));
                direct_imports(&outline, folder, files)
            }
            None if next == 0 => break,
            None => Vec::new(),
        };
        for source in imported {
            if known.insert(identity(&source)) {
                sources.push(source);
            }
        }
        next += 1;
    }
    sources
}

pub(super) fn outline(source: &Source) -> Option<Outline> {
    let text = decode(&source.bytes).ok()?;
    if InputKind::of(&text) != InputKind::Bpel {
        return None;
    }
    Outline::read(&text)
}

fn direct_imports(outline: &Outline, folder: &Path, files: &dyn FileSystem) -> Vec<Source> {
    let mut found = Vec::new();
    let mut namespaces = Vec::new();
    // BPEL4WS 1.1 has no imports, and finds its WSDL by the namespaces that it mentions.
    if outline.is_process && outline.imports.is_empty() {
        namespaces.extend(&outline.mentions);
    }
    for import in &outline.imports {
        match locate(import, folder, files) {
            Some(source) => found.push(source),
            None => namespaces.push(&import.namespace),
        }
    }
    if !namespaces.is_empty() {
        found.extend(defining(&namespaces, folder, files));
    }
    found
}

/// At the import's location if that is a relative path, or else under its name in the folder.
fn locate(import: &Import, folder: &Path, files: &dyn FileSystem) -> Option<Source> {
    let location = import
        .location
        .trim_start_matches("file:")
        .replace('\\', "/")
        .replace("%20", " ");
    let is_relative = !location.contains(':') && !location.starts_with('/');
    if is_relative && let Some(source) = load(&folder.join(location), files) {
        return Some(source);
    }
    load(&folder.join(import.file_name()), files)
}

/// The WSDL and schema files in the folder that define one of the namespaces.
fn defining(namespaces: &[&String], folder: &Path, files: &dyn FileSystem) -> Vec<Source> {
    let mut paths = files.list(folder);
    paths.retain(|path| {
        let ending = path.extension().unwrap_or_default();
        ending.eq_ignore_ascii_case("wsdl") || ending.eq_ignore_ascii_case("xsd")
    });
    paths.sort();
    let mut sources: Vec<Source> = paths.iter().filter_map(|path| load(path, files)).collect();
    sources.retain(|source| {
        let defined = outline(source).unwrap_or_default().namespaces;
        defined.iter().any(|own| namespaces.contains(&own))
    });
    sources
}

/// `None` also for a file that is no text.
fn load(path: &Path, files: &dyn FileSystem) -> Option<Source> {
    let bytes = files.read(path)?;
    decode(&bytes).ok()?;
    Some(Source {
        name: path.display().to_string(),
        bytes,
    })
}
