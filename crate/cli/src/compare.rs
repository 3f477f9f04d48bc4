//! `faultline compare`

use crate::arguments::one_of;
use crate::inputs;
use crate::output::{Files, Output};
use crate::report::{Report, Status, outcome_row, row, rows};
use crate::settings::Settings;
use faultline_api::checks::CheckId;
use faultline_api::compare::{Comparison, Criteria, Mode, Side, beside, compare};
use faultline_api::input::FileContent;
use faultline_api::{Document, Result};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

fn renaming(text: &str) -> std::result::Result<(String, String), String> {
    let pair = text.split_once('=').or_else(|| text.split_once(':'));
    let pair = pair.map(|(from, to)| (from.trim().to_owned(), to.trim().to_owned()));
    pair.filter(|(from, to)| !from.is_empty() && !to.is_empty())
        .ok_or_else(|| "expected NAME=OTHER".to_owned())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Names")]
pub struct Names {
    /// Leave this task or message out of the comparison
    #[arg(long, value_name = "NAME")]
    hide: Vec<String>,
    /// Leave out all but these
    #[arg(long, value_name = "NAME")]
    keep: Vec<String>,
    /// Take one name for another
    #[arg(long, value_name = "NAME=OTHER", value_parser = renaming)]
    rename: Vec<(String, String)>,
    /// Rename in this file only
    #[arg(long, value_name = "SIDE", value_parser = one_of::<Side>(&["old", "new"]))]
    renamed: Option<Side>,
}

impl Names {
    pub fn criteria(&self, mode: Option<Mode>) -> Criteria {
        Criteria {
            mode,
            hide: self.hide.clone(),
            keep: self.keep.clone(),
            rename: self.rename.clone(),
            renamed: self.renamed,
        }
    }
}

const MODES: [&str; 6] = [
    "conservative",
    "inclusive",
    "exclusive",
    "traces",
    "no-less",
    "no-more",
];

#[derive(clap::Args)]
pub struct Args {
    old: PathBuf,
    new: PathBuf,
    /// conservative: the same behavior, and the default. inclusive: the new one keeps all old
    /// behavior. exclusive: it adds none. traces, no-less and no-more: the same three by sequences
    /// of tasks alone. A collaboration and its choreography are compared by traces unless a mode is
    /// given
    #[arg(long, value_parser = one_of::<Mode>(&MODES))]
    mode: Option<Mode>,
    /// Save the run that shows a difference, for the file that has it
    #[arg(long, value_name = "OUT")]
    scenario: Option<Output>,
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn files(&self) -> Files<'_> {
        Files::default()
            .reads([&self.old, &self.new])
            .writes(&self.scenario, FileContent::Scenario)
    }
}

pub fn run(args: &Args) -> Status {
    inputs::run_on_file(&args.old, &[], &args.settings, |old| {
        compare_with_new(args, old)
    })
}

fn compare_with_new(args: &Args, old: &Document) -> Result<Report> {
    let new = &open_beside(old, &args.new, &args.settings)?;
    let comparison = compare(old, new, &args.names.criteria(args.mode))?;
    let Comparison {
        outcome,
        assumptions,
        ..
    } = &comparison;
    if let (Some(out), Some(side)) = (&args.scenario, comparison.side) {
        let scenarios = side.pick([old, new]).scenarios();
        out.write(scenarios.counterexample(&CheckId::Compare.to_string(), outcome)?)?;
    }
    let (checks, mut lines) = describe(&CheckId::Compare, &comparison, [old, new]);
    lines.extend(rows("assumes", assumptions));
    let json = json!({ "new": new.names[0], "checks": checks, "assumptions": assumptions });
    Ok(Report::new(json, lines, outcome.verdict.into()))
}

/// Opens a file that is to be compared with `first`.
pub fn open_beside(first: &Document, path: &Path, settings: &Settings) -> Result<Document> {
    beside(first, inputs::open_other(first, path)?, settings.options())
}

/// A JSON object with the result under the name of the check, and the result's lines.
pub fn describe(
    check: &CheckId,
    comparison: &Comparison,
    sides: [&Document; 2],
) -> (Value, Vec<String>) {
    let mut result = json!(comparison.outcome);
    let mut lines = vec![outcome_row(check, &comparison.outcome)];
    if let Some(side) = comparison.side {
        let file = &side.pick(sides).names[0];
        result["side"] = json!(side);
        result["file"] = json!(file);
        result["actions"] = json!(comparison.actions);
        if !comparison.actions.is_empty() {
            let run = comparison.actions.join(" > ");
            lines.push(row("", &format!("run of {file}: {run}")));
        }
    }
    (json!({ check.to_string(): result }), lines)
}
