//! From bytes to XML: encodings, entities, and files that are no models.

use crate::*;
use faultline_api::text::decode;
use faultline_models::bpmn;

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    open_bytes(&[bytes.as_ref()], Options::default())
        .err()
        .expect("a refusal")
        .to_string()
}

fn declaring(encoding: &str) -> String {
    bpmn("start:s > Prüfen").replace("UTF-8", encoding)
}

#[test]
fn the_bytes_win_over_a_declaration_that_cannot_be_right() {
    let wide = |text: String, order: fn(u16) -> [u8; 2]| {
        Vec::from_iter(text.encode_utf16().flat_map(order))
    };
    let files = [
        declaring("utf-16").into_bytes(),
        format!("\u{feff}{}", declaring("utf-16")).into_bytes(),
        format!("\u{feff}{}", declaring("ISO-8859-1")).into_bytes(),
        wide(format!("\u{feff}{}", declaring("UTF-8")), u16::to_le_bytes),
        wide(
            format!("\u{feff}{}", declaring("windows-1252")),
            u16::to_be_bytes,
        ),
    ];
    for bytes in files {
        assert_eq!(
            runs_up_to(&open_bytes(&[&bytes], Options::default()).unwrap(), 9),
            "Prüfen"
        );
    }
}

#[test]
fn text_that_cannot_be_read_is_refused_with_its_encoding_and_place() {
    let latin = Vec::from_iter(declaring("UTF-8").chars().map(|letter| letter as u8));
    assert!(
        refusal(latin).starts_with("line 5, column 13: The file's text cannot be read as UTF-8.")
    );
    assert!(refusal(declaring("Klingon")).contains("unknown encoding \"Klingon\""));
    assert!(
        decode(b"<\0a\0/\0>\0")
            .unwrap_err()
            .message
            .ends_with("Save it as UTF-8.")
    );
}

#[test]
fn entities_that_would_outgrow_the_size_limit_are_refused() {
    let long = "x".repeat(100_000);
    let many: String = (0..20_000)
        .map(|number| format!("<!ENTITY e{number} ''>"))
        .collect();
    let declarations = [
        format!("<!ENTITY a \"{long}\">"),
        format!("<!-- <!ENTITY a ' --><!ENTITY a '{long}'>"),
        format!(
            "<!ENTITY b '{}'><!ENTITY a '{}'>",
            &long[..500],
            "&b;".repeat(200)
        ),
        format!("{many}<!ENTITY a ''>"),
    ];
    let uses = "&a;".repeat(40_000);
    for declared in declarations {
        let model = bpmn("A").replace(
            "<definitions",
            &format!("<!DOCTYPE definitions [{declared}]><definitions"),
        );
        assert!(
            refusal(model.replace("name=\"A\"", &format!("name=\"{uses}\""))).contains("entities")
        );
        assert!(refusal(model.replace("</task>", &format!("{uses}</task>"))).contains("entities"));
    }
}

#[test]
fn a_picture_an_archive_and_a_web_page_are_told_what_they_are() {
    let files: [(&[u8], &str); 7] = [
        (b"\x89PNG\r\n\x1a\n\0\0", "a picture"),
        (b"\xFF\xD8\xFF\xE0\0\x10JFIF", "a picture"),
        (
            b"<?xml version='1.0'?><!-- made with bpmn-js --><!DOCTYPE svg><svg/>",
            "a picture",
        ),
        (b"PK\x03\x04\x14\0 PLACE INITIALMARKING", "an archive"),
        (b"%PDF-1.7\n", "a PDF document"),
        (
            b"\n\n<!doctype html>\n<meta charset=utf-8><p>Hello",
            "a web page",
        ),
        (b"<HTML lang=en><br>", "a web page"),
    ];
    for (bytes, what) in files {
        assert!(
            refusal(bytes).contains(&format!(
                "This is {what}, not a BPMN file or another model."
            )),
            "{what}"
        );
    }
}
