//! Opening models, and reading what was written with nothing but an XML parser.

use faultline_api::{Document, Options, Source};
use std::collections::BTreeMap;
use std::path::Path;

pub const COLOR: &str = "http://www.omg.org/spec/BPMN/non-normative/color/1.0";

pub fn open_with(text: impl Into<Vec<u8>>, options: Options) -> Document {
    Document::open(
        &[Source {
            name: "test".into(),
            bytes: text.into(),
        }],
        options,
        &Default::default(),
    )
    .unwrap()
}

pub fn open(text: impl Into<Vec<u8>>) -> Document {
    open_with(text, Options::default())
}

pub fn model(notation: &str) -> Document {
    open(faultline_models::bpmn(notation))
}

pub fn open_file(path: &Path) -> Document {
    open(std::fs::read(path).unwrap())
}

pub fn never_then(first: &str, second: &str) -> String {
    format!(r#"[true* . "{first}" . true* . "{second}" . true*] false"#)
}

/// "red" or "green" for each painted id, by the largest channel of its border.
pub fn paints(xml: &str) -> BTreeMap<String, &'static str> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let paint = |shape: roxmltree::Node| {
        let border = shape.attribute((COLOR, "border-color"))?;
        let [red, green, blue] =
            [1, 3, 5].map(|at| u8::from_str_radix(&border[at..at + 2], 16).unwrap());
        assert!(red.max(green) > blue && red != green, "{border}");
        Some((
            shape.attribute("bpmnElement")?.to_owned(),
            if red > green { "red" } else { "green" },
        ))
    };
    document.descendants().filter_map(paint).collect()
}
