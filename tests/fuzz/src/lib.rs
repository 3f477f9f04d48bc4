//! What the fuzz targets share. `docs/architecture.md` says how to run them.

use faultline_api::{Document, Options, Source};
use faultline_check::engine::Budget;

/// A zero byte parts the files.
pub fn open(bytes: &[u8]) -> Option<Document> {
    let source = |bytes: &[u8]| Source {
        name: "input".to_owned(),
        bytes: bytes.to_vec(),
    };
    Document::open(
        &Vec::from_iter(bytes.split(|&byte| byte == 0).map(source)),
        Options::default(),
        &Budget::default(),
    )
    .ok()
}

/// A model with pools, variables and conditions.
pub fn with_example(work: impl FnOnce(&Document)) {
    thread_local! {
        static EXAMPLE: Document = open(include_bytes!("../../../www/examples/medicine-records.bpmn")).expect("a valid model");
    }
    EXAMPLE.with(work);
}

/// Stops a search at its first report.
pub fn brief() -> Budget {
    Budget::new(|_| false)
}
