//! Models in the languages of other tools: Promela, LNT, CSP#, Z and Aldebaran.
//!
//! It only writes, and decides no verdict.

pub mod aut;
pub mod csp;
pub mod z;

mod c_like;
mod lnt;
mod promela;

pub use lnt::write_lnt;
pub use promela::promela;
