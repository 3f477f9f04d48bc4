//! Lexical analysis for every language that we read, other than XML.
//!
//! A [`Scanner`] cuts a text into tokens on demand, by the rules of a [`Lexicon`], and copies
//! nothing. Whole files are read with it. Rules and conditions are short and have quoted names, so
//! their parsers use a [`Cursor`], which holds all [`Token`]s that a scanner finds by a [`Syntax`].

mod cursor;
mod scanner;
mod syntax;
mod token;

pub use cursor::{Cursor, MAX_LENGTH, MAX_NESTING, too_deep};
pub use scanner::{Lexicon, Scanner};
pub use syntax::{Syntax, between_bars, is_blank, quote};
pub use token::{Kind, Token};

/// A stretch of text, in bytes.
pub type Span = std::ops::Range<usize>;
