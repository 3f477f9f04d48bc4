//! Keeps a user's text from being read as markup.

use quick_xml::escape::escape;

/// XML 1.0 cannot hold these control characters, not even escaped.
fn is_forbidden(character: char) -> bool {
    matches!(character, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f')
}

pub fn escaped(text: &str) -> String {
    escape(text).replace(is_forbidden, " ")
}

/// `name="value"`. Line ends and tabs are escaped too, since a reader would turn them into spaces.
pub(super) fn written_attribute(name: &str, value: &str) -> String {
    let value = escaped(value)
        .replace('\n', "&#10;")
        .replace('\r', "&#13;")
        .replace('\t', "&#9;");
    format!("{name}=\"{value}\"")
}
