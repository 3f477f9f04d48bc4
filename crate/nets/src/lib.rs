//! Petri nets and transition systems as input, and what is asked of services: partners, guidelines,
//! adapters and admission.
//!
//! It knows nothing of BPEL or choreographies.

pub mod adapter;
pub mod admission;
pub mod aut;
pub mod petri;
pub mod service;
