//! `faultline replay`

use crate::inputs;
use crate::output::{Files, Output};
use crate::report::{Report, Status, outcome_row, row};
use crate::settings::Settings;
use faultline_api::Result;
use faultline_api::input::FileContent;
use faultline_api::scenarios::{Coverage, Replayed, ScenarioPlayer, TestCase, junit};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "A scenario runs under the model options that it was recorded with, but for those that you change here."
)]
pub struct Args {
    file: PathBuf,
    /// Files that each hold a scenario, or a list of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// A file with processes that the model calls
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Also write a JUnit report
    #[arg(long, value_name = "OUT")]
    junit: Option<Output>,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn files(&self) -> Files<'_> {
        Files::default()
            .reads([&self.file])
            .reads(&self.scenarios)
            .reads(&self.with)
            .writes(&self.junit, FileContent::Other)
    }
}

pub fn run(args: &Args) -> Status {
    inputs::run_on_file(&args.file, &args.with, &args.settings, |document| {
        replay(args, document.scenarios())
    })
}

fn replay(args: &Args, player: ScenarioPlayer) -> Result<Report> {
    let mut cases = Vec::new();
    for path in &args.scenarios {
        cases.extend(player.replay_file(&path.display().to_string(), inputs::read(path)));
    }
    if let Some(out) = &args.junit {
        out.write(junit(&args.file.display().to_string(), &cases))?;
    }
    let coverage = player.coverage(cases.iter().flat_map(|case| &case.result));
    Ok(describe(&cases, &coverage))
}

fn describe(cases: &[TestCase], coverage: &Coverage) -> Report {
    let mut results = Vec::new();
    let mut lines = Vec::new();
    let mut status = Status::Fine;
    for TestCase { file, name, result } in cases {
        match result {
            Ok(Replayed { outcome, .. }) => {
                let mut json = json!(outcome);
                json["name"] = json!(name);
                json["file"] = json!(file);
                results.push(json);
                lines.push(outcome_row(name, outcome));
                status = status.max(outcome.verdict.into());
            }
            Err(error) => {
                results.push(json!({ "file": file, "error": error.to_string() }));
                lines.push(row("ERROR", &format!("{name}: {error}")));
                status = Status::BadInput;
            }
        }
    }
    let all = coverage.elements;
    let covered = all - coverage.uncovered.len();
    lines.push(row("covers", &format!("{covered} of {all} elements")));
    Report::new(
        json!({ "scenarios": results, "coverage": coverage }),
        lines,
        status,
    )
}
