//! Finds the WSDL and schema files that lie beside a BPEL process. Nothing is ever fetched.

use crate::inputs::read;
use faultline_api::{Kind, Source};
use faultline_base::text::decode;
use faultline_bpel::{Import, Outline};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub fn outline(source: &Source) -> Option<Outline> {
    Outline::read(
        &decode(&source.bytes)
            .ok()
            .filter(|text| Kind::of(text) == Kind::Bpel)?,
    )
}

fn load(path: PathBuf) -> Option<Source> {
    let bytes = path.is_file().then(|| read(&path).ok())??;
    decode(&bytes).is_ok().then(|| Source {
        name: path.display().to_string(),
        bytes,
    })
}

/// At its location if that is a relative path, or else under its name in the folder.
fn locate(import: &Import, folder: &Path) -> Option<Source> {
    let location = import
        .location
        .trim_start_matches("file:")
        .replace('\\', "/")
        .replace("%20", " ");
    let is_relative = !location.contains(':') && !location.starts_with('/');
    is_relative
        .then(|| load(folder.join(location)))
        .flatten()
        .or_else(|| load(folder.join(import.file_name())))
}

/// The WSDL and schema files in the folder that define one of the namespaces.
fn defining(namespaces: &[&String], folder: &Path) -> Vec<Source> {
    let entries = std::fs::read_dir(folder.join("."))
        .into_iter()
        .flatten()
        .flatten();
    let is_interface = |path: &PathBuf| {
        path.extension().is_some_and(|it| {
            ["wsdl", "xsd"]
                .iter()
                .any(|end| it.eq_ignore_ascii_case(end))
        })
    };
    let mut paths: Vec<PathBuf> = entries
        .map(|entry| folder.join(entry.file_name()))
        .filter(is_interface)
        .collect();
    paths.sort();
    let defines = |source: &Source| {
        outline(source).is_some_and(|it| it.namespaces.iter().any(|own| namespaces.contains(&own)))
    };
    paths.into_iter().filter_map(load).filter(defines).collect()
}

/// Adds what the sources import, directly or not.
pub fn complete(mut sources: Vec<Source>) -> Vec<Source> {
    let identity = |source: &Source| std::fs::canonicalize(&source.name).ok();
    let (mut known, mut next): (HashSet<_>, _) = (sources.iter().map(identity).collect(), 0);
    while let Some(outline) = sources
        .get(next)
        .map(outline)
        .filter(|it| next > 0 || it.is_some())
    {
        let Outline {
            imports,
            mentions,
            is_process,
            ..
        } = outline.unwrap_or_default();
        let folder = Path::new(&sources[next].name)
            .parent()
            .unwrap_or(Path::new(""));
        let mut found = Vec::new();
        let mut wanted =
            Vec::from_iter(mentions.iter().filter(|_| is_process && imports.is_empty()));
        for import in &imports {
            match locate(import, folder) {
                Some(source) => found.push(source),
                None => wanted.push(&import.namespace),
            }
        }
        found.extend(if wanted.is_empty() {
            Vec::new()
        } else {
            defining(&wanted, folder)
        });
        sources.extend(
            found
                .into_iter()
                .filter(|source| known.insert(identity(source))),
        );
        next += 1;
    }
    sources
}
