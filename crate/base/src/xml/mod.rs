//! Reading, writing and editing XML, on the tree that [`crate::text::parse_xml`] gives.
//!
//! [`Markup`] writes new files and whole sections in our own style. [`Edits`] changes a user's file
//! and leaves every other byte as it is, and a [`Pen`] writes single elements for it in the style
//! of that file. Parsing a file and printing it again was rejected: it would change the user's
//! comments, entities, quotation marks and line ends.

mod edits;
mod escape;
mod ids;
mod markup;
mod pen;
mod read;

pub use edits::Edits;
pub use escape::escaped;
pub use ids::{Ids, XmlId};
pub use markup::Markup;
pub use pen::{Pen, StartTag};
pub use read::{
    attribute, child_by_local_name, children_by_local_name, content, namespace, source,
    split_qualified, tag, written_name,
};

/// A node of a parsed file, which is an element unless something else is said.
pub type Xml<'a> = roxmltree::Node<'a, 'a>;

/// The namespace of `xsi:type`.
pub const XSI: &str = "http://www.w3.org/2001/XMLSchema-instance";
