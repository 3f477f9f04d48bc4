//! The kernel: one net with one firing rule, properties, the engines that explore it, and the
//! analyses on their spaces.
//!
//! It knows no input format and no rule language.

pub mod analysis;
pub mod engine;
pub mod equivalence;
pub mod net;
pub mod property;
