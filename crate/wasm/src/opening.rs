//! From the files that a caller gives to a session.

use crate::Refusal;
use faultline_api::{Options, Selection, Session, Source};
use faultline_base::Error;
use faultline_base::text::check_size;
use faultline_check::engine::Budget;
use js_sys::{ArrayBuffer, DataView, Uint8Array};
use wasm_bindgen::JsCast;

pub fn sources(names: Vec<String>, contents: Vec<Uint8Array>) -> Result<Vec<Source>, Refusal> {
    // An exception in reading anything else would pass through the module, and leave the checker
    // borrowed.
    let are_bytes = |it: &Uint8Array| ArrayBuffer::is_view(it) && !it.is_instance_of::<DataView>();
    if names.len() != contents.len() || !contents.iter().all(are_bytes) {
        return Err(Error::new("Each file needs a name, and its bytes as a Uint8Array.").into());
    }
    contents
        .iter()
        .try_for_each(|bytes| check_size(bytes.length().into()))?;
    let files = names.into_iter().zip(contents);
    Ok(files
        .map(|(name, bytes)| Source {
            name,
            bytes: bytes.to_vec(),
        })
        .collect())
}

/// The session, and which of the files it holds. Without `options`, it has those that the main file
/// saves.
#[cfg(feature = "full")]
pub fn open(
    names: Vec<String>,
    contents: Vec<Uint8Array>,
    options: Option<Options>,
    budget: &Budget,
) -> Result<(Session, Selection), Refusal> {
    use faultline_api::Library;
    let sources = sources(names, contents)?;
    // Nets that are given together are composed.
    let selection = match sources.len() > 1 && !sources.iter().all(Source::is_net) {
        true => Library::select(&sources, Library::all_links)?,
        false => Selection {
            used: (0..sources.len()).collect(),
            left_out: Vec::new(),
        },
    };
    let sources: Vec<Source> = selection
        .used
        .iter()
        .map(|&file| sources[file].clone())
        .collect();
    let options = match (options, sources.first()) {
        (None, Some(main)) => main.saved_options()?,
        _ => options.unwrap_or_default(),
    };
    Ok((Session::open_within(&sources, options, budget)?, selection))
}

/// The lean module opens one BPMN file in UTF-8. The page gives whatever it refuses to the full
/// one.
#[cfg(not(feature = "full"))]
pub fn open(
    names: Vec<String>,
    contents: Vec<Uint8Array>,
    options: Option<Options>,
    _: &Budget,
) -> Result<(Session, Selection), Refusal> {
    let needs_more = || Error::new("These files need the full module.");
    let [source] = <[Source; 1]>::try_from(sources(names, contents)?).map_err(|_| needs_more())?;
    let text = faultline_base::text::utf8(&source.bytes).ok_or_else(needs_more)?;
    let options = options.map_or_else(|| faultline_api::saved_options(text), Ok)?;
    let session = Session::open_bpmn(source.name, text.to_owned(), options)?;
    Ok((
        session,
        Selection {
            used: vec![0],
            left_out: Vec::new(),
        },
    ))
}
