//! JSON that a user has written.

use crate::error::{Error, Position, Result};
use serde::de::DeserializeOwned;

/// An error has its place, and its message begins with `complaint`.
pub fn parse_json<T: DeserializeOwned>(text: &str, complaint: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| {
        // serde_json counts columns in bytes.
        let line = text
            .split('\n')
            .nth(cause.line().saturating_sub(1))
            .unwrap_or_default();
        let before: Vec<char> = line
            .char_indices()
            .take_while(|&(at, _)| at < cause.column())
            .map(|(_, letter)| letter)
            .collect();
        let reason = match before.last() {
            _ if cause.is_eof() => "it is cut off".to_owned(),
            Some('“' | '”' | '‘' | '’') if cause.is_syntax() => {
                "JSON needs straight quotes, not curly ones".to_owned()
            }
            Some(space) if cause.is_syntax() && space.is_whitespace() && !space.is_ascii() => {
                "JSON allows only plain spaces between its parts".to_owned()
            }
            _ => cause.to_string().replace(
                &format!(" at line {} column {}", cause.line(), cause.column()),
                "",
            ),
        };
        let position = Position {
            line: cause.line() as u32,
            column: before.len().max(1) as u32,
            length: 1,
        };
        Error::at_position(position, format!("{complaint}: {reason}."))
    })
}
