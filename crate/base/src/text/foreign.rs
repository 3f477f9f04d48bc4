//! Names the files that are taken for a model by mistake, so that nobody looks for a flaw in their
//! text.

use crate::{Error, Result};
use quick_xml::events::Event;

const PICTURE: (&str, &str) = ("a picture", "Open the file that it was exported from.");
const DOCUMENT: (&str, &str) = ("a PDF document", PICTURE.1);
const ARCHIVE: (&str, &str) = (
    "an archive",
    "Unpack it, or export the diagram from its tool as BPMN 2.0 XML.",
);
const OFFICE: (&str, &str) = (
    "an Office or Visio document",
    "Export the diagram as BPMN 2.0 XML.",
);
const WEB_PAGE: (&str, &str) = (
    "a web page",
    "Open it in a browser. If it shows a model, download the raw file.",
);

/// Bytes at an offset, with what they stand for and what to do.
const SIGNATURES: [(usize, &[u8], (&str, &str)); 16] = [
    (0, b"\x89PNG", PICTURE),
    (0, b"\xFF\xD8\xFF", PICTURE),
    (0, b"GIF8", PICTURE),
    (0, b"II*\0", PICTURE),
    (0, b"MM\0*", PICTURE),
    (8, b"WEBPVP8", PICTURE),
    (4, b"ftypheic", PICTURE),
    (0, b"%PDF-", DOCUMENT),
    (0, b"PK\x03\x04", ARCHIVE),
    (0, b"PK\x05\x06", ARCHIVE),
    (0, b"\x1F\x8B", ARCHIVE),
    (0, b"7z\xBC\xAF", ARCHIVE),
    (0, b"Rar!\x1A", ARCHIVE),
    (0, b"\xFD7zXZ", ARCHIVE),
    (256, b"\0ustar", ARCHIVE),
    (0, b"\xD0\xCF\x11\xE0", OFFICE),
];

fn refusal((what, advice): (&str, &str)) -> String {
    format!("This is {what}, not a BPMN file or another model. {advice}")
}

pub fn refuse_binary(bytes: &[u8]) -> Result<()> {
    let found = SIGNATURES.iter().find(|(at, signature, _)| {
        bytes
            .get(*at..)
            .is_some_and(|rest| rest.starts_with(signature))
    });
    found.map_or(Ok(()), |&(_, _, kind)| Err(Error::new(refusal(kind))))
}

/// Looks no further than the first tag, since HTML is rarely well-formed XML.
pub fn refuse_markup(text: &str) -> Result<()> {
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        let start = reader.buffer_position() as usize;
        let name = match reader.read_event() {
            Ok(Event::DocType(doctype)) => doctype
                .split_whitespace()
                .next()
                .unwrap_or_default()
                .to_lowercase(),
            Ok(Event::Start(tag) | Event::Empty(tag)) => tag.local_name().as_ref().to_lowercase(),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => continue,
        };
        return match name.as_str() {
            "html" | "head" | "body" => Err(Error::at(text, start..start, refusal(WEB_PAGE))),
            "svg" => Err(Error::at(text, start..start, refusal(PICTURE))),
            _ => Ok(()),
        };
    }
}
