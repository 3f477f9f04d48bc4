//! `faultline scenarios`

use crate::inputs;
use crate::output::{Files, Output};
use crate::report::{Report, Status, row};
use crate::settings::Settings;
use faultline_api::input::FileContent;
use faultline_api::scenarios::{ScenarioFile, Scenarios};
use faultline_api::stepper::{Given, read_payload};
use faultline_api::text::decode;
use faultline_api::{Document, Origin, Result};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    /// Files with the processes, decisions and forms that it needs
    #[arg(value_name = "CALLED")]
    called: Vec<PathBuf>,
    /// Make only the run that the values in this JSON file take
    #[arg(long, value_name = "FILE")]
    values: Option<PathBuf>,
    /// Where the scenarios go
    #[arg(short, long, value_name = "OUT")]
    output: Output,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn files(&self) -> Files<'_> {
        Files::default()
            .reads([&self.file])
            .reads(self.called.iter().chain(&self.values))
            .writes([&self.output], FileContent::Scenario)
    }
}

pub fn run(args: &Args) -> Status {
    inputs::run_on_file(&args.file, &args.called, &args.settings, |document| {
        generate(args, document)
    })
}

fn generate(args: &Args, document: &Document) -> Result<Report> {
    let Scenarios { scenarios, message } = match &args.values {
        Some(path) => {
            let given = read_values(path)
                .map_err(|error| error.within(Origin::OtherFile(path.display().to_string())))?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let (scenario, open) = document.scenarios().with_values(&name, &given)?;
            Scenarios {
                scenarios: vec![ScenarioFile::from(&scenario)],
                message: open.unwrap_or_else(|| "The values decide the whole run.".to_owned()),
            }
        }
        None => document.scenarios().cover(&[])?,
    };
    let texts = Vec::from_iter(scenarios.iter().map(|scenario| scenario.text.trim()));
    args.output
        .write(format!("[\n{}\n]\n", texts.join(",\n")))?;
    let names = Vec::from_iter(scenarios.iter().map(|scenario| &scenario.name));
    let mut lines = Vec::from_iter(names.iter().map(|name| row("scenario", name)));
    lines.push(row("", &message));
    Ok(Report::new(
        json!({ "scenarios": names, "message": message }),
        lines,
        Status::Fine,
    ))
}

fn read_values(path: &Path) -> Result<Given> {
    Ok(Given {
        values: read_payload(&decode(&inputs::read(path)?)?)?,
        ..Given::default()
    })
}
