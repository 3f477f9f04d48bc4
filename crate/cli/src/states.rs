//! `faultline states`

use crate::inputs;
use crate::output::{Files, Output};
use crate::report::{Report, Status, rows};
use crate::settings::Settings;
use faultline_api::export::ExportFormat;
use faultline_api::input::{FileContent, FileFormat};
use faultline_api::{Document, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    /// Files with the processes that it calls
    #[arg(value_name = "CALLED")]
    called: Vec<PathBuf>,
    /// Visit and store every state, with no reduction
    #[arg(long)]
    enumerate: bool,
    /// Also write the states and transitions as an .aut file
    #[arg(long, value_name = "OUT")]
    aut: Option<Output>,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn files(&self) -> Files<'_> {
        Files::default()
            .reads([&self.file])
            .reads(&self.called)
            .writes(&self.aut, FileContent::Model(FileFormat::Aut))
    }
}

pub fn run(args: &Args) -> Status {
    inputs::run_on_file(&args.file, &args.called, &args.settings, |document| {
        count(args, document)
    })
}

fn count(args: &Args, document: &Document) -> Result<Report> {
    let count = if args.enumerate {
        document.states().enumerate()
    } else {
        document.states().count()
    };
    let (Some(states), Some(transitions)) = (&count.states, &count.transitions) else {
        let lines = rows("UNKNOWN", count.unknown.as_slice());
        return Ok(Report::new(&count, lines, Status::Unknown));
    };
    if let Some(out) = &args.aut {
        out.write(document.exporter().write(ExportFormat::Aut)?)?;
    }
    let mut lines = vec![format!("{states} states, {transitions} transitions")];
    lines.extend(rows("assumes", count.bound.as_slice()));
    Ok(Report::new(&count, lines, Status::Fine))
}
