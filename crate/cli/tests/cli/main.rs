//! The command line, as a script sees it.

mod bpel;
mod check;
mod choreographies;
mod color;
mod decisions;
mod fixes;
mod nets;
mod outputs;
mod replay;
mod rules;
mod services;
