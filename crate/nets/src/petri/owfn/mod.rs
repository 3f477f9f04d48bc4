//! The `.owfn` format of Fiona and Wendy. Where the two differ, this follows Fiona.

pub(super) mod condition;
mod read;
pub(super) mod scan;
mod write;

pub(super) use read::read;
pub use write::write_owfn;

/// Whether the first word after the comments is one that an open net starts with.
pub fn begins_like_owfn(text: &str) -> bool {
    matches!(scan::Scanner::new(text).peek(), "PLACE" | "INTERFACE")
}
