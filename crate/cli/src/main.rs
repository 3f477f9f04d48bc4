//! The `faultline` command. It reads files and prints; `faultline_api` decides.
//!
//! It knows no other crate of the core, and nothing of what a model means.

mod adapt;
mod admit;
mod arguments;
mod check;
mod color;
mod compare;
mod export;
mod findings;
mod inputs;
mod output;
mod property;
mod realize;
mod replay;
mod report;
mod scenarios;
mod service;
mod settings;
mod states;

use clap::{Parser, Subcommand};
use output::Files;
use std::process::ExitCode;

/// Reading and compiling a model allocate much, and the system's allocator takes a fifth of their time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Finds what can go wrong in a BPMN model, and why.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 2 for bad input, else 1 for a violation or problem, else 3 for an unknown verdict, else 0."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the five checks and the rules
    Check(check::Args),
    /// Count the states and transitions
    States(states::Args),
    /// Color what dooms a rule red, and what saves it green
    Color(color::Args),
    /// Run recorded scenarios again
    Replay(replay::Args),
    /// Generate scenarios that cover a model, or the one that given values take
    Scenarios(scenarios::Args),
    /// Compare the behavior of two versions of a process
    Compare(compare::Args),
    /// Check whether peers can keep to a choreography
    Realize(realize::Args),
    /// Check whether a partner can work with a service, and how
    Service(service::Args),
    /// Build an adapter between two services
    Adapt(adapt::Args),
    /// Decide whether new services may join a system
    Admit(admit::Args),
    /// Write the model in another format
    Export(export::Args),
}

impl Command {
    fn files(&self) -> faultline_api::Result<Files<'_>> {
        Ok(match self {
            Self::Check(args) => args.files(),
            Self::States(args) => args.files(),
            Self::Color(args) => args.files(),
            Self::Replay(args) => args.files(),
            Self::Scenarios(args) => args.files(),
            Self::Compare(args) => args.files(),
            Self::Realize(args) => args.files(),
            Self::Service(args) => args.files()?,
            Self::Adapt(args) => args.files()?,
            Self::Admit(_) => Files::default(),
            Self::Export(args) => args.files(),
        })
    }
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    if let Err(refusal) = command.files().and_then(Files::claim) {
        return output::complain(refusal).into();
    }
    let status = match command {
        Command::Check(args) => check::run(&args),
        Command::States(args) => states::run(&args),
        Command::Color(args) => color::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Scenarios(args) => scenarios::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Realize(args) => realize::run(&args),
        Command::Service(args) => service::run(&args),
        Command::Adapt(args) => adapt::run(&args),
        Command::Admit(args) => admit::run(&args),
        Command::Export(args) => export::run(&args),
    };
    status.into()
}
