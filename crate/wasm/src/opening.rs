//! From the files that a caller gives to a document.

use crate::convert::Refusal;
use faultline_api::input::Selection;
use faultline_api::text::check_size;
use faultline_api::{Budget, Document, OptionChoice, Source};
use js_sys::{ArrayBuffer, DataView, Uint8Array};
use wasm_bindgen::JsCast;

pub fn sources(names: Vec<String>, contents: Vec<Uint8Array>) -> Result<Vec<Source>, Refusal> {
    // An exception in reading anything else would pass through the module, and leave the checker
    // borrowed.
    let are_bytes = |content: &Uint8Array| {
        ArrayBuffer::is_view(content) && !content.is_instance_of::<DataView>()
    };
    if names.len() != contents.len() || !contents.iter().all(are_bytes) {
        return Err(Refusal::new(
            "Each file needs a name, and its bytes as a Uint8Array.",
        ));
    }
    for content in &contents {
        check_size(content.length().into())?;
    }
    let source = |(name, content): (String, Uint8Array)| Source {
        name,
        bytes: content.to_vec(),
    };
    Ok(names.into_iter().zip(contents).map(source).collect())
}

/// The document, and which of the files it holds.
#[cfg(feature = "full")]
pub fn open(
    sources: Vec<Source>,
    options: OptionChoice,
    budget: &Budget,
) -> Result<(Document, Selection), Refusal> {
    Ok(faultline_api::input::open_selected(
        &sources, options, budget,
    )?)
}

/// The lean module opens one BPMN file in UTF-8 that has no expressions. The page gives whatever it
/// refuses to the full one.
#[cfg(not(feature = "full"))]
pub fn open(
    sources: Vec<Source>,
    options: OptionChoice,
    budget: &Budget,
) -> Result<(Document, Selection), Refusal> {
    let needs_more = || Refusal::new("These files need the full module.");
    let [source] = <[Source; 1]>::try_from(sources).map_err(|_| needs_more())?;
    let text = faultline_api::text::utf8(&source.bytes).ok_or_else(needs_more)?;
    let document = Document::open_sketch(source.name, text.to_owned(), options, budget)?;
    let selection = Selection {
        used: vec![0],
        left_out: Vec::new(),
    };
    Ok((document, selection))
}
