//! `faultline states`

use crate::inputs;
use crate::output::{Content, Files, Output};
use crate::report::{Report, Status, row};
use crate::settings::Settings;
use faultline_api::FileFormat;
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
            .writes(&self.aut, Content::Model(FileFormat::Aut))
    }
}

pub fn run(args: &Args) -> Status {
    inputs::for_each(
        std::slice::from_ref(&args.file),
        &args.called,
        &args.settings,
        |session, budget| {
            let count = session.states(args.enumerate, budget);
            if let Some(out) = args.aut.as_ref().filter(|_| count.unknown.is_none()) {
                out.write(session.aut(budget)?)?;
            }
            Ok(match (&count.states, &count.transitions) {
                (Some(states), Some(steps)) => {
                    let bound = count.bound.iter().map(|bound| row("assumes", bound));
                    let lines = [format!("{states} states, {steps} transitions")]
                        .into_iter()
                        .chain(bound);
                    Report::new(&count, lines.collect(), Status::Fine)
                }
                _ => Report::new(
                    &count,
                    count
                        .unknown
                        .iter()
                        .map(|reason| row("UNKNOWN", reason))
                        .collect(),
                    Status::Unknown,
                ),
            })
        },
    )
}
