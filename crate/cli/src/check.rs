//! `faultline check`

use crate::inputs;
use crate::output::{self, Content, Files, Output};
use crate::property::PropertyArgs;
use crate::report::{Report, Status, outcome_row, row};
use crate::settings::Settings;
use faultline_core::analysis::{Outcome, Verdict};
use faultline_core::api::fix::Fix;
use faultline_core::api::{CheckReport, Session};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// A longer run shows its beginning and its end.
const STEPS_SHOWN: usize = 24;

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
    /// Do not look for fixes
    #[arg(long)]
    no_fixes: bool,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn files(&self) -> Files<'_> {
        Files::default().reads(&self.files).reads(self.property.file()).writes(&self.scenario, Content::Scenario)
    }
}

pub fn run(args: &Args) -> Status {
    let rule = args.property.text();
    // The earliest file that has a counterexample so far, with its scenario.
    let first: Mutex<Option<(usize, String)>> = Mutex::default();
    let status = inputs::for_each_numbered(&args.files, &[], &args.settings, |index, session, budget| {
        let rule = rule.clone()?;
        let report = session.check_all(rule.as_deref(), budget).map_err(|error| args.property.blame(error))?;
        let violated =
            report.checks.iter().filter(|(_, it)| it.verdict == Verdict::Violated && args.scenario.is_some());
        if let Some((name, outcome)) = violated.min_by_key(|(_, it)| it.steps.is_empty()) {
            let scenario = (index, session.counterexample(name, outcome, budget)?);
            let mut first = first.lock().unwrap_or_else(PoisonError::into_inner);
            *first = first.take().into_iter().chain([scenario]).min();
        }
        let fixes = if args.no_fixes { Vec::new() } else { session.fixes(&report, budget) };
        let mut described = describe(session, &report);
        described.lines.extend(fixes.iter().map(fix_row));
        described.json["fixes"] = serde_json::json!(fixes);
        Ok(described)
    });
    let scenario = first.into_inner().unwrap_or_else(PoisonError::into_inner);
    match args.scenario.as_ref().zip(scenario).map(|(out, (_, text))| out.write(text)) {
        Some(Err(error)) => output::complain(error),
        _ => status,
    }
}

pub fn describe(session: &Session, report: &CheckReport) -> Report {
    let mut lines = Vec::new();
    for (name, outcome) in &report.checks {
        lines.push(outcome_row(name, outcome));
        lines.extend((!outcome.trace.is_empty()).then(|| row("", &format!("run: {}", run_in_words(session, outcome)))));
    }
    lines.extend(report.problems.iter().map(|it| row("PROBLEM", &format!("{} [{}]", it.message, it.element))));
    lines.extend(report.assumptions.iter().map(|assumption| row("assumes", assumption)));
    let verdicts = report.checks.values().map(|outcome| outcome.verdict.into());
    let status = verdicts.chain((!report.problems.is_empty()).then_some(Status::Violated)).max();
    Report::new(report, lines, status.unwrap_or(Status::Fine))
}

fn fix_row(fix: &Fix) -> String {
    let removed: Vec<&str> = fix.checks.iter().chain(&fix.problems).map(String::as_str).collect();
    row("fix", &format!("{}. {} [{}]", fix.title, fix.effect, removed.join(", ")))
}

fn run_in_words(session: &Session, outcome: &Outcome) -> String {
    // By ids, since the steps of a service are not those of the whole diagram.
    let executor = session.executor();
    let name =
        |id: &String| executor.find(id).ok().map(|it| &session.net.elements[it].name).filter(|it| !it.is_empty());
    let mut names: Vec<String> = outcome.trace.iter().map(|id| name(id).unwrap_or(id).clone()).collect();
    if let Some(first) = outcome.loop_start.and_then(|start| names.get_mut(start)) {
        first.insert_str(0, "(forever:) ");
    }
    if names.len() > STEPS_SHOWN {
        let hidden = STEPS_SHOWN / 2..names.len() - STEPS_SHOWN / 2;
        names.splice(hidden.clone(), [format!("({} more)", hidden.len())]);
    }
    names.join(" > ")
}
