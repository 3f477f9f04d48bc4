//! `faultline adapt`

use crate::arguments::goal;
use crate::inputs;
use crate::output::{Files, Output};
use crate::report::{Report, Status, outcome_row, row, rows};
use crate::settings::Settings;
use faultline_api::adapter::{Adaptation, FORMATS};
use faultline_api::export::{ExportFormat, write_net};
use faultline_api::service::{Goal, Requirements};
use faultline_api::text::decode;
use faultline_api::{Document, Error, Origin, Result};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    first: PathBuf,
    #[arg(required = true, value_name = "OTHER")]
    others: Vec<PathBuf>,
    /// Message rules, such as 'a, b -> c; -> d; e -> ;'
    #[arg(
        long,
        value_name = "TEXT",
        conflicts_with = "rules_file",
        allow_hyphen_values = true
    )]
    rules: Option<String>,
    /// A file that holds them, as Fiona's .ar files do
    #[arg(long, value_name = "FILE")]
    rules_file: Option<PathBuf>,
    /// The most messages that may wait on one channel, or in the adapter
    #[arg(long, default_value_t = 1, value_name = "K")]
    bound: u32,
    /// What the adapter has to achieve
    #[arg(long, default_value = "terminating", value_parser = goal())]
    goal: Goal,
    /// Write the adapter: .owfn, .pnml or .bpmn
    #[arg(short, long, value_name = "OUT")]
    output: Option<Output>,
    /// Write the services and the adapter as one net, in the same formats
    #[arg(long, value_name = "OUT")]
    composed: Option<Output>,
    #[command(flatten)]
    settings: Settings,
}

/// By the ending of the output's name. Standard output gets an open net.
fn format_of(out: &Output) -> Result<ExportFormat> {
    let Some(ending) = out.ending() else {
        return Ok(ExportFormat::Owfn);
    };
    match FORMATS.iter().find(|(_, known)| *known == ending) {
        Some(&(format, _)) => Ok(format),
        None => Err(Error::new(format!(
            "The name {out} must end in .owfn, .pnml or .bpmn."
        ))),
    }
}

impl Args {
    pub fn files(&self) -> Result<Files<'_>> {
        let mut files = Files::default()
            .reads([&self.first])
            .reads(&self.others)
            .reads(&self.rules_file);
        for out in self.output.iter().chain(&self.composed) {
            files = files.writes([out], format_of(out)?.into());
        }
        Ok(files)
    }

    fn rules(&self) -> Result<String> {
        match &self.rules_file {
            Some(path) => decode(&inputs::read(path)?).map_err(|error| self.blame_rules(error)),
            None => Ok(self.rules.clone().unwrap_or_default()),
        }
    }

    /// Only an error in the rules has a position.
    fn blame_rules(&self, error: Error) -> Error {
        if error.position.is_none() {
            return error;
        }
        error.within(Origin::Text(match &self.rules_file {
            Some(path) => path.display().to_string(),
            None => "the rules".to_owned(),
        }))
    }
}

pub fn run(args: &Args) -> Status {
    inputs::run_on_file(&args.first, &[], &args.settings, |first| adapt(args, first))
}

fn adapt(args: &Args, first: &Document) -> Result<Report> {
    let mut others = Vec::new();
    for path in &args.others {
        others.push(inputs::open_other(first, path)?);
    }
    let requirements = Requirements {
        bound: args.bound,
        goal: args.goal,
    };
    let adaptation = Adaptation::new(
        first,
        &Vec::from_iter(&others),
        &args.rules()?,
        requirements,
    )
    .map_err(|error| args.blame_rules(error))?;
    let mut report = describe(&adaptation);
    let outputs = [
        (&args.output, adaptation.adapter()),
        (&args.composed, adaptation.composed.as_ref()),
    ];
    for (out, net) in outputs {
        if let (Some(out), Some(net)) = (out, net) {
            out.write(write_net(net, format_of(out)?, first.budget())?)?;
            report.lines.push(row("wrote", &out.to_string()));
        }
    }
    Ok(report)
}

fn describe(adaptation: &Adaptation) -> Report {
    let Adaptation {
        checks, warnings, ..
    } = adaptation;
    let mut lines = Vec::new();
    for (check, outcome) in checks.iter() {
        lines.push(outcome_row(check, outcome));
    }
    lines.extend(rows("warning", warnings));
    let mut json = json!({ "checks": checks, "warnings": warnings, "adapter": null });
    if let Some(adapter) = adaptation.adapter() {
        let places = adapter.places.len();
        let transitions = adapter.transitions.len();
        lines.push(row(
            "adapter",
            &format!("places: {places}, transitions: {transitions}"),
        ));
        json["adapter"] = json!({ "places": places, "transitions": transitions });
    }
    Report::new(json, lines, checks.worst_verdict().into())
}
