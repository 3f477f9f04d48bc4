//! Files before they are opened: what each holds, and which of them belong together.

mod batch;
mod format;
mod imports;
mod library;
pub(crate) mod resources;

pub use batch::{Batch, BatchEntry, open_baseline, open_each, open_other, open_others};
pub use format::{FileContent, FileFormat, InputKind, decode};
pub use imports::{FileSystem, with_imports};
pub use library::{Selection, dependencies, open_selected, select};

pub use faultline_bpmn::Dependencies;

use faultline_base::error::{Error, Origin};

/// A file as the user gave it.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Source {
    fn holds_decisions(&self) -> bool {
        decode(&self.bytes).is_ok_and(|text| InputKind::of(&text) == InputKind::Decisions)
    }

    fn is_net(&self) -> bool {
        decode(&self.bytes).is_ok_and(|text| InputKind::of(&text) == InputKind::Net)
    }
}

/// Says that an error is in the file `name`, unless that is the only one of `names`.
pub(crate) fn blame_file(names: &[String], name: &str, error: Error) -> Error {
    match names {
        [_] => error,
        _ => error.within(Origin::File(name.to_owned())),
    }
}

/// A file's name without its folder.
pub(crate) fn base_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

/// A file's name without its folder and its ending.
pub(crate) fn stem(name: &str) -> &str {
    let file = base_name(name);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}
