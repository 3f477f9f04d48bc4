//! `faultline check`

use crate::findings::{self, Names};
use crate::inputs::{self, Opened};
use crate::output::{self, Content, Files, Output};
use crate::property::PropertyArgs;
use crate::report::{self, Report, Status, row};
use crate::settings::Settings;
use faultline_api::fix::Fix;
use faultline_api::{CheckReport, Session, Severity, distribute};
use faultline_base::Result;
use faultline_check::analysis::Verdict;
use faultline_check::engine::Budget;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Error,
    Warning,
}

#[derive(clap::Args)]
pub struct Args {
    /// Each is checked on its own, and may call processes in the others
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
            .writes(&self.scenario, Content::Scenario)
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
    let results = Mutex::new(BTreeMap::new());
    inputs::open_each(
        &args.files,
        &[],
        &args.settings,
        |session, budget| check(args, rule.clone()?.as_deref(), session, budget),
        |index, result| {
            _ = results
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(index, result)
        },
    );
    let mut results: Vec<_> = results
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .into_values()
        .collect();
    let (mut findings, mut scenario) = (Vec::new(), None);
    for result in &mut results {
        if let Ok(Opened::Done(checked)) = result {
            scenario = scenario.or(checked.scenario.take());
            findings.push((checked.name.as_str(), &mut checked.report.findings));
        }
    }
    distribute(&mut findings);
    let print = |(file, result): (&PathBuf, Result<Opened<Checked>>)| {
        let described = result.map(|opened| match opened {
            Opened::Done(checked) => checked.describe(args.fail_on),
            Opened::Imported(report) => report,
        });
        report::print(file, described, args.settings.json)
    };
    let status = args
        .files
        .iter()
        .zip(results)
        .map(print)
        .max()
        .unwrap_or(Status::Fine);
    match args
        .scenario
        .as_ref()
        .zip(scenario)
        .map(|(out, text)| out.write(text))
    {
        Some(Err(error)) => output::complain(error),
        _ => status,
    }
}

fn check(args: &Args, rule: Option<&str>, session: &Session, budget: &Budget) -> Result<Checked> {
    let report = session
        .check_all(rule, budget)
        .map_err(|error| args.property.blame(error))?;
    let violated = report
        .checks
        .iter()
        .filter(|(_, it)| it.verdict == Verdict::Violated && args.scenario.is_some());
    let first = violated.min_by_key(|(_, outcome)| outcome.steps.is_empty());
    Ok(Checked {
        name: session.names[0].clone(),
        scenario: first
            .map(|(name, outcome)| session.counterexample(name, outcome, budget))
            .transpose()?,
        fixes: if args.no_fixes {
            Vec::new()
        } else {
            session.fixes(&report, budget)
        },
        names: Names::of(session, &report),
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

pub fn describe(session: &Session, report: &CheckReport) -> Report {
    findings::describe(report, &Names::of(session, report), Severity::Error)
}

fn fix_row(fix: &Fix) -> String {
    let removed: Vec<&str> = fix
        .checks
        .iter()
        .chain(&fix.problems)
        .map(String::as_str)
        .collect();
    row(
        "fix",
        &format!("{}. {} [{}]", fix.title, fix.effect, removed.join(", ")),
    )
}
