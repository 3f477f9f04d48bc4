//! The `.owfn` format of Fiona and Wendy. Where the two differ, this follows Fiona.

pub(super) mod condition;
pub(super) mod lexicon;
mod read;
mod write;

use faultline_base::scan::Scanner;
pub(super) use read::read;
pub use write::write_owfn;

/// Whether the first word after the comments is one that an open net starts with.
pub fn begins_like_owfn(text: &str) -> bool {
    matches!(
        Scanner::new(text, &lexicon::Owfn).peek(),
        "PLACE" | "INTERFACE"
    )
}
