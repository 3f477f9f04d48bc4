//! The kernel: one net with one firing rule, properties, the engines that explore it, and the
//! analyses and equivalences on their state spaces.
//!
//! It knows no input format and no rule language. A front end compiles its files to a
//! [`net::Net`], and says there how a run ends, which steps are visible and by what names, and in
//! which [`net::Notation`] a result is told.

pub mod analysis;
pub mod engine;
pub mod equivalence;
pub mod net;
pub mod property;
