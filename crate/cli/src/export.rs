//! `faultline export`

use crate::compare::one_of;
use crate::inputs;
use crate::output::{Files, Output};
use crate::property::PropertyArgs;
use crate::report::{Report, Status, row};
use crate::settings::Settings;
use faultline_api::choreography::Setting;
use faultline_api::{Format, Kind};
use faultline_base::Error;
use faultline_export::aut::AutDialect;
use serde_json::json;
use std::path::PathBuf;

const FORMATS: [&str; 10] = [
    "bpmn",
    "pnml",
    "pnml-2009",
    "owfn",
    "aut",
    "aut-mcrl2",
    "promela",
    "lnt",
    "csp",
    "z",
];

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    /// Files with the processes that it calls
    #[arg(value_name = "CALLED")]
    called: Vec<PathBuf>,
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(&FORMATS))]
    to: Format,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: Output,
    /// With --to aut: the minimal peer of this participant of a choreography
    #[arg(long, value_name = "NAME", help_heading = "Choreographies")]
    peer: Option<String>,
    /// With --to aut: the minimal automaton of a choreography, without silent steps
    #[arg(long, conflicts_with = "peer", help_heading = "Choreographies")]
    minimal: bool,
    /// For --peer and --minimal: one of several choreographies in the file
    #[arg(long, value_name = "NAME", help_heading = "Choreographies")]
    choreography: Option<String>,
    #[command(flatten)]
    property: PropertyArgs,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn files(&self) -> Files<'_> {
        Files::default()
            .reads([&self.file])
            .reads(&self.called)
            .reads(self.property.file())
            .writes([&self.output], self.to.into())
    }
}

pub fn run(args: &Args) -> Status {
    inputs::for_each(
        std::slice::from_ref(&args.file),
        &args.called,
        &args.settings,
        |session, budget| {
            let setting = Setting {
                choreography: args.choreography.clone(),
                ..Setting::default()
            };
            let is_minimal = args.minimal || args.peer.is_some() || args.choreography.is_some();
            let text = match (args.to, is_minimal) {
                (Format::Aut, true) => {
                    session.minimal_aut(&setting, args.peer.as_deref(), AutDialect::Cadp, budget)?
                }
                (Format::AutMcrl2, true) => session.minimal_aut(
                    &setting,
                    args.peer.as_deref(),
                    AutDialect::Mcrl2,
                    budget,
                )?,
                (_, true) => {
                    return Err(Error::new(
                        "--peer, --minimal and --choreography go with --to aut.",
                    ));
                }
                (Format::Lnt, _) => session.lnt(&args.output.stem().unwrap_or("model".into()))?,
                (format, _) => session.export(format, args.property.text()?.as_deref(), budget)?,
            };
            args.output.write(text)?;
            let output = args.output.to_string();
            let keeps_counts = is_minimal
                || args.to == Format::Z
                || args.to == Format::Bpmn && session.kind != Kind::Bpel;
            let assumptions = Vec::from_iter(session.bound().filter(|_| !keeps_counts));
            let lines = [row("wrote", &output)]
                .into_iter()
                .chain(assumptions.iter().map(|it| row("assumes", it)))
                .collect();
            Ok(Report::new(
                json!({ "output": output, "assumptions": assumptions }),
                lines,
                Status::Fine,
            ))
        },
    )
}
