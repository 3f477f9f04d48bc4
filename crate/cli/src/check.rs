//! `faultline check`

use crate::findings::{self, Names};
use crate::inputs;
use crate::output::{self, Files, Output};
use crate::property::PropertyArgs;
use crate::report::{self, Report, Status, row};
use crate::settings::Settings;
use faultline_api::checks::CheckReport;
use faultline_api::edit::Fix;
use faultline_api::findings::{Severity, distribute};
use faultline_api::input::{BatchEntry, FileContent};
use faultline_api::{Document, Result};
use std::path::PathBuf;

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Error,
    Warning,
}

#[derive(clap::Args)]
pub struct Args {
    /// Each is checked on its own, and may call processes and decisions in the others
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    property: PropertyArgs,
    /// Save the first counterexample as a scenario
    #[arg(long, value_name = "OUT")]
    scenario: Option<Output>,
    /// The least severity of a finding that gives the exit status 1
    #[arg(long, default_value = "error", value_name = "SEVERITY")]
    fail_on: FailOn,
    /// Do not look for fixes
    #[arg(long)]
    no_fixes: bool,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn files(&self) -> Files<'_> {
        Files::default()
            .reads(&self.files)
            .reads(self.property.file())
            .writes(&self.scenario, FileContent::Scenario)
    }
}

/// What was found in one file.
struct Checked {
    name: String,
    report: CheckReport,
    names: Names,
    fixes: Vec<Fix>,
    scenario: Option<String>,
}

pub fn run(args: &Args) -> Status {
    let rule = args.property.text();
    // Nothing is printed before all is known, since a caller may find something in a file that it
    // calls.
    let mut results = inputs::collect(&args.files, &args.settings, |document| {
        check(args, rule.clone()?.as_deref(), document)
    });
    let mut findings = Vec::new();
    let mut scenario = None;
    for result in &mut results {
        if let Ok(BatchEntry::Model(checked)) = result {
            scenario = scenario.or(checked.scenario.take());
            findings.push((checked.name.as_str(), &mut checked.report.findings));
        }
    }
    distribute(&mut findings);

    let mut status = Status::Fine;
    for (file, result) in args.files.iter().zip(results) {
        let describe = |checked: Checked| checked.describe(args.fail_on);
        let described = result.map(|entry| inputs::describe(entry, describe));
        status = status.max(report::print(file, described, args.settings.style()));
    }
    if let (Some(out), Some(text)) = (&args.scenario, scenario)
        && let Err(error) = out.write(text)
    {
        return output::complain(error);
    }
    status
}

fn check(args: &Args, rule: Option<&str>, document: &Document) -> Result<Checked> {
    let report = document.checks().all(rule);
    let report = report.map_err(|error| args.property.blame(error))?;
    let mut scenario = None;
    if args.scenario.is_some()
        && let Some((check, outcome)) = report.first_counterexample()
    {
        scenario = Some(
            document
                .scenarios()
                .counterexample(&check.to_string(), outcome)?,
        );
    }
    Ok(Checked {
        name: document.names[0].clone(),
        scenario,
        fixes: if args.no_fixes {
            Vec::new()
        } else {
            document.editor().fixes(&report)
        },
        names: Names::of(document, &report),
        report,
    })
}

impl Checked {
    fn describe(&self, fail_on: FailOn) -> Report {
        let fails_from = match fail_on {
            FailOn::Error => Severity::Error,
            FailOn::Warning => Severity::Warning,
        };
        let mut described = findings::describe(&self.report, &self.names, fails_from);
        described.lines.extend(self.fixes.iter().map(fix_row));
        described.json["fixes"] = serde_json::json!(self.fixes);
        described
    }
}

fn fix_row(fix: &Fix) -> String {
    let removed = [fix.checks.as_slice(), &fix.problems].concat().join(", ");
    row("fix", &format!("{}. {} [{removed}]", fix.title, fix.effect))
}
