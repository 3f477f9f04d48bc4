//! Models for tests and benchmarks: a short notation for BPMN, generators that write it, and the
//! outside corpus.
//!
//! It writes text, and knows none of the crates that it helps to test.

mod cases;
pub mod choreographies;
pub mod decisions;
mod deployable;
pub mod nets;
mod notation;
pub mod random;
pub mod shapes;

pub use cases::Cases;
pub use deployable::Deployable;
pub use notation::bpmn;

use std::path::{Path, PathBuf};

/// A path in the corpus. A relative `FAULTLINE_CORPUS` starts at the repository's root. A test that
/// calls this is marked `#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]`.
pub fn corpus(path: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let corpus = std::env::var_os("FAULTLINE_CORPUS").expect("FAULTLINE_CORPUS names the corpus");
    root.join(corpus).join(path)
}

/// `FAULTLINE_SEEDS` multiplies the number of models, for a longer run by hand.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let factor = std::env::var("FAULTLINE_SEEDS")
        .map_or(1, |factor| factor.parse().expect("a whole number"));
    0..usual * factor
}

/// The files with this extension below a folder, at any depth, in order.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).expect("a readable folder") {
        let path = entry.expect("an entry").path();
        if path.is_dir() {
            files.extend(files_in(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// The rows of a tab-separated file, without its header.
pub fn rows(file: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(file).expect("a readable table");
    text.lines()
        .skip(1)
        .map(|line| line.split('\t').map(str::to_owned).collect())
        .collect()
}
