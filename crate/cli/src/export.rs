//! `faultline export`

use crate::arguments::one_of;
use crate::inputs;
use crate::output::{Files, Output};
use crate::property::PropertyArgs;
use crate::report::{Report, Status, row, rows};
use crate::settings::Settings;
use faultline_api::choreography::ChoreographyQuery;
use faultline_api::export::{ExportDetails, ExportFormat, Exporter};
use faultline_api::{Error, Result};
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
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<ExportFormat>(&FORMATS))]
    to: ExportFormat,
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
    inputs::run_on_file(&args.file, &args.called, &args.settings, |document| {
        export(args, document.exporter())
    })
}

fn export(args: &Args, exporter: Exporter) -> Result<Report> {
    let is_minimal = args.minimal || args.peer.is_some() || args.choreography.is_some();
    let (text, assumptions) = if is_minimal {
        (minimal_automaton(args, exporter)?, Vec::new())
    } else {
        (whole_model(args, exporter)?, exporter.assumptions(args.to))
    };
    args.output.write(text)?;
    let output = args.output.to_string();
    let mut lines = vec![row("wrote", &output)];
    lines.extend(rows("assumes", &assumptions));
    let json = json!({ "output": output, "assumptions": assumptions });
    Ok(Report::new(json, lines, Status::Fine))
}

fn whole_model(args: &Args, exporter: Exporter) -> Result<String> {
    let rule = args.property.text()?;
    let file_stem = args.output.stem();
    let details = ExportDetails {
        rule: rule.as_deref(),
        file_stem: file_stem.as_deref(),
    };
    exporter.write_with(args.to, details)
}

fn minimal_automaton(args: &Args, exporter: Exporter) -> Result<String> {
    let Some(dialect) = args.to.aut_dialect() else {
        return Err(Error::new(
            "--peer, --minimal and --choreography go with --to aut.",
        ));
    };
    let query = ChoreographyQuery {
        choreography: args.choreography.clone(),
        ..ChoreographyQuery::default()
    };
    exporter.minimal_aut(&query, args.peer.as_deref(), dialect)
}
