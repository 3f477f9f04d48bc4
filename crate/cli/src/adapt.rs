//! `faultline adapt`

use crate::compare::{one_of, open_other};
use crate::inputs;
use crate::output::{Files, Output};
use crate::report::{Report, Status, outcome_row, row};
use crate::settings::Settings;
use faultline_api::adapter::Adaptation;
use faultline_api::petri::write_net;
use faultline_api::{Format, Session};
use faultline_base::text::decode;
use faultline_base::{Error, Result};
use faultline_nets::petri::PetriNet;
use faultline_nets::service::{Goal, Requirements};
use serde_json::{Map, Value, json};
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
    #[arg(long, default_value = "terminating", value_parser = one_of::<Goal>(&["deadlock-free", "terminating"]))]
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

fn format_of(out: &Output) -> Result<Format> {
    match out.ending().as_deref() {
        Some("owfn") | None => Ok(Format::Owfn),
        Some("pnml") => Ok(Format::Pnml),
        Some("bpmn") => Ok(Format::Bpmn),
        _ => Err(Error::new(format!(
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
}

pub fn run(args: &Args) -> Status {
    inputs::for_each(
        std::slice::from_ref(&args.first),
        &[],
        &args.settings,
        |first, budget| {
            let others = args
                .others
                .iter()
                .map(|path| open_other(path, first.options, budget))
                .collect::<Result<Vec<Session>>>()?;
            let source = args
                .rules_file
                .as_ref()
                .map_or("the rules".to_owned(), |path| path.display().to_string());
            let blame = |error: Error| match error.position {
                Some(_) => Error {
                    message: format!("in {source}: {}", error.message),
                    ..error
                },
                None => error,
            };
            let rules = match &args.rules_file {
                Some(path) => decode(&inputs::read(path)?).map_err(blame)?,
                None => args.rules.clone().unwrap_or_default(),
            };
            let (services, terms) = (
                Vec::from_iter([first].into_iter().chain(&others)),
                Requirements {
                    bound: args.bound,
                    goal: args.goal,
                },
            );
            let found = Adaptation::new(&services, &rules, terms, budget).map_err(blame)?;
            let mut report = describe(&found);
            for (path, net) in [
                (&args.output, found.adapter()),
                (&args.composed, found.composed.as_ref()),
            ] {
                let Some((path, net)): Option<(&Output, &PetriNet)> = path.as_ref().zip(net) else {
                    continue;
                };
                path.write(write_net(net, format_of(path)?, budget)?)?;
                report.lines.push(row("wrote", &path.to_string()));
            }
            Ok(report)
        },
    )
}

fn describe(found: &Adaptation) -> Report {
    let mut lines = Vec::from_iter(
        found
            .checks
            .iter()
            .map(|(name, outcome)| outcome_row(name, outcome)),
    );
    lines.extend(found.warnings.iter().map(|warning| row("warning", warning)));
    let size = found
        .adapter()
        .map(|net| (net.places.len(), net.transitions.len()));
    lines.extend(size.map(|(places, transitions)| {
        row(
            "adapter",
            &format!("places: {places}, transitions: {transitions}"),
        )
    }));
    let checks: Map<String, Value> = found
        .checks
        .iter()
        .map(|(name, it)| (name.to_string(), json!(it)))
        .collect();
    let adapter =
        size.map(|(places, transitions)| json!({ "places": places, "transitions": transitions }));
    let status = found
        .checks
        .iter()
        .map(|(_, outcome)| outcome.verdict.into())
        .max()
        .unwrap_or(Status::Fine);
    Report::new(
        json!({ "checks": checks, "warnings": found.warnings, "adapter": adapter }),
        lines,
        status,
    )
}
