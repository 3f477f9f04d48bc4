//! From a user's file to text, and from text to an XML tree.

mod entities;
mod foreign;
mod json;
mod prose;

pub use json::parse_json;
pub use prose::{after, capitalized, counted, listed, quoted};

use crate::error::{Error, Position, Result};
use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;
use roxmltree::{Document, ParsingOptions};
use std::borrow::Cow;

/// Twenty times the largest real diagram that we know of.
pub const MAX_FILE_BYTES: usize = 50 << 20;
/// Keeps a file that is all markup, with the model that is read from it, under 600 MB.
const MAX_XML_NODES: u32 = 1_000_000;

/// Refuses a file by its size alone, so that a host need not read it first.
pub fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES as u64 {
        let (size, limit) = (bytes.div_ceil(1 << 20), MAX_FILE_BYTES >> 20);
        return Err(Error::new(format!(
            "The file has {size} MB, and Faultline reads up to {limit} MB."
        )));
    }
    Ok(())
}

/// Decodes by the byte-order mark, else by the XML declaration, and as UTF-8 without either.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, has_errors) = decode_with_replacements(bytes)?;
    let is_unreadable =
        |letter| letter == '\0' || has_errors && letter == char::REPLACEMENT_CHARACTER;
    if (has_errors || text.contains('\0'))
        && let Some(offset) = text.find(is_unreadable)
    {
        let encoding = encoding.name();
        let message = format!("The file's text cannot be read as {encoding}. Save it as UTF-8.");
        return Err(Error::at(&text, offset..offset, message));
    }
    Ok(text.into_owned())
}

/// As [`decode`], but what cannot be read becomes the replacement character.
pub fn decode_lossy(bytes: &[u8]) -> Result<String> {
    let (text, ..) = decode_with_replacements(bytes)?;
    Ok(text.into_owned())
}

/// The text, its encoding, and whether any bytes were replaced.
fn decode_with_replacements(bytes: &[u8]) -> Result<(Cow<'_, str>, &'static Encoding, bool)> {
    check_size(bytes.len() as u64)?;
    foreign::refuse_binary(bytes)?;
    Ok(declared_encoding(bytes)?.decode(bytes))
}

/// The text of a file in UTF-8. A program that calls only this lacks the tables of the other
/// encodings.
pub fn utf8(bytes: &[u8]) -> Option<&str> {
    let text = std::str::from_utf8(bytes)
        .ok()
        .filter(|_| declared_encoding(bytes).is_ok_and(|encoding| encoding == UTF_8))?;
    Some(text.strip_prefix('\u{feff}').unwrap_or(text))
}

/// What the declaration of a file without a byte-order mark says. One that can be read byte by byte
/// is not in UTF-16, whatever it claims, as in the files that .NET writes through a string.
fn declared_encoding(bytes: &[u8]) -> Result<&'static Encoding> {
    // The declaration ends at the file's first `>`.
    let first_tag = bytes.split_inclusive(|&byte| byte == b'>').next();
    let start = first_tag
        .unwrap_or_default()
        .utf8_chunks()
        .next()
        .map(|chunk| chunk.valid())
        .filter(|start| start.starts_with("<?xml"));
    let start = start.unwrap_or_default();
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_str(start).read_event() else {
        return Ok(UTF_8);
    };
    let Some(Ok(label)) = declaration.encoding() else {
        return Ok(UTF_8);
    };
    Encoding::for_label_no_replacement(label.as_bytes())
        .map(Encoding::output_encoding)
        .ok_or_else(|| {
            Error::at(
                start,
                0..0,
                format!("The file declares the unknown encoding \"{label}\". Save it as UTF-8."),
            )
        })
}

/// Never reads anything outside `text`: an external entity is an error.
pub fn parse_xml(text: &str) -> Result<Document<'_>> {
    use roxmltree::Error::{
        NoRootNode, NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream,
    };
    let content = text.trim_start();
    if content.is_empty() {
        return Err(Error::at(text, 0..0, "The file is empty."));
    }
    if !content.starts_with('<') {
        let start = text.len() - content.len();
        return Err(Error::at(
            text,
            start..start,
            "This is not a BPMN file: it does not start with an XML tag.",
        ));
    }
    foreign::refuse_markup(text)?;
    entities::check_expansion(text)?;
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: MAX_XML_NODES,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options).map_err(|cause| match cause {
        NodesLimitReached => Error::new(format!(
            "The file has more than {MAX_XML_NODES} XML nodes, which is the limit."
        )),
        _ if matches!(cause, NoRootNode | UnclosedRootNode | UnexpectedEndOfStream)
            || !text.trim_end().ends_with('>') && {
                cause.pos().row as usize >= text.trim_end().lines().count()
            } =>
        {
            Error::at(
                text,
                text.len()..text.len(),
                "The file is cut off: it ends before its XML is complete.",
            )
        }
        _ => {
            let at = cause.pos();
            let reason = cause.to_string().replace(&format!(" at {at}"), "");
            let position = Position {
                line: at.row,
                column: at.col,
                length: 1,
            };
            Error::at_position(position, format!("The XML is not well-formed: {reason}."))
        }
    })
}
