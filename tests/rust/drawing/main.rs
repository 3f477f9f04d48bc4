//! Layout, the BPMN writers, the colored LTS, the explanations and the unfolded process.

mod aut;
mod colored_lts;
mod explanations;
mod helpers;
mod layout;
mod read_back;
mod sizes;
mod unfolding;
mod writing;
