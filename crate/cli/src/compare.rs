//! `faultline compare`

use crate::output::{Content, Files, Output};
use crate::report::{Report, Status, outcome_row, row};
use crate::settings::Settings;
use crate::{imports, inputs};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use faultline_api::compare::{Comparison, Criteria, Mode, Side};
use faultline_api::{Kind, Options, Session, Source};
use faultline_base::{Error, Result};
use faultline_check::engine::Budget;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// A choice among the names that the core knows a value by.
pub fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &[&'static str],
) -> impl TypedValueParser<Value = T> + use<T> {
    PossibleValuesParser::new(names.to_vec()).try_map(|name| serde_json::from_value(name.into()))
}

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

/// Opens a second file. Its errors name it, since they are printed under the first.
pub fn open_other(path: &Path, options: Options, budget: &Budget) -> Result<Session> {
    let opened = Session::open_within(
        &imports::complete(vec![inputs::source(path)?]),
        options,
        budget,
    );
    opened.map_err(|error| Error::new(format!("{}: {error}", path.display())))
}

/// Two versions run under the same options. A choreography has no network, so beside one a file
/// keeps its own.
pub fn open_beside(
    path: &Path,
    first: &Session,
    settings: &Settings,
    budget: &Budget,
) -> Result<Session> {
    let other = open_other(path, first.options, budget)?;
    if first.kind != Kind::Choreography {
        return Ok(other);
    }
    // With a byte-order mark, since the text may declare the encoding that it was read from.
    let source = Source {
        name: other.names[0].clone(),
        bytes: format!("\u{feff}{}", other.texts[0]).into_bytes(),
    };
    other.under(Options {
        network: settings.options(&source)?.network,
        ..first.options
    })
}

/// The result as JSON, and its lines.
pub fn describe(name: &str, comparison: &Comparison, files: [&Session; 2]) -> (Value, Vec<String>) {
    let (mut result, mut lines) = (
        json!(comparison.outcome),
        vec![outcome_row(name, &comparison.outcome)],
    );
    if let Some(side) = comparison.side {
        let file = &files[side as usize].names[0];
        (result["side"], result["file"], result["actions"]) =
            (json!(side), json!(file), json!(comparison.actions));
        let run = (!comparison.actions.is_empty())
            .then(|| format!("run of {file}: {}", comparison.actions.join(" > ")));
        lines.extend(run.map(|run| row("", &run)));
    }
    (result, lines)
}

impl Args {
    pub fn files(&self) -> Files<'_> {
        Files::default()
            .reads([&self.old, &self.new])
            .writes(&self.scenario, Content::Scenario)
    }
}

pub fn run(args: &Args) -> Status {
    inputs::for_each(
        std::slice::from_ref(&args.old),
        &[],
        &args.settings,
        |old, budget| {
            let new = &open_beside(&args.new, old, &args.settings, budget)?;
            let comparison = old.compare(new, &args.names.criteria(args.mode), budget)?;
            if let Some((out, side)) = args.scenario.as_ref().zip(comparison.side) {
                out.write([old, new][side as usize].counterexample(
                    "compare",
                    &comparison.outcome,
                    budget,
                )?)?;
            }
            let (result, mut lines) = describe("compare", &comparison, [old, new]);
            lines.extend(
                comparison
                    .assumptions
                    .iter()
                    .map(|assumption| row("assumes", assumption)),
            );
            let json = json!({ "new": new.names[0], "checks": { "compare": result }, "assumptions": comparison.assumptions });
            Ok(Report::new(json, lines, comparison.outcome.verdict.into()))
        },
    )
}
