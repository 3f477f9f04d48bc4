//! `faultline realize`

use crate::arguments::one_of;
use crate::compare::{Names, describe, open_beside};
use crate::inputs;
use crate::output::{Files, Output};
use crate::report::{Report, Status, outcome_row, row, rows};
use crate::settings::Settings;
use faultline_api::checks::CheckId;
use faultline_api::choreography::{
    ChoreographyQuery, NoRepair, PeerResults, PeerSummary, Repair, TraceRelation,
};
use faultline_api::compare::conformance;
use faultline_api::input::{FileContent, FileFormat};
use faultline_api::text::counted;
use faultline_api::{Document, Error, Result};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Each is checked on its own, and may call choreographies in the others
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The size of a mailbox
    #[arg(long, value_name = "K", default_value_t = ChoreographyQuery::default().bound)]
    bound: u32,
    /// Whether the peers must send the same as the choreography, or only no more or no less
    #[arg(long, default_value = "same", value_parser = one_of::<TraceRelation>(&["same", "no-more", "no-less"]))]
    notion: TraceRelation,
    /// One of several choreographies in the file
    #[arg(long, value_name = "NAME")]
    choreography: Option<String>,
    /// Save the peers as a collaboration
    #[arg(short, long, value_name = "PEERS.bpmn")]
    output: Option<Output>,
    /// Add messages that make it realizable, and save the result
    #[arg(long, value_name = "OUT.bpmn")]
    repair: Option<Output>,
    /// Check this collaboration against the choreography, in place of its own peers
    #[arg(long, value_name = "COLLABORATION", conflicts_with = "repair")]
    against: Option<PathBuf>,
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn files(&self) -> Files<'_> {
        Files::default()
            .reads(&self.files)
            .reads(&self.against)
            .writes(
                self.output.iter().chain(&self.repair),
                FileContent::Model(FileFormat::Bpmn),
            )
    }
}

pub fn run(args: &Args) -> Status {
    inputs::run_on_each(&args.files, &args.settings, |document| {
        realize(args, document)
    })
}

fn realize(args: &Args, document: &Document) -> Result<Report> {
    if args.files.len() > 1 && (args.output.is_some() || args.repair.is_some()) {
        return Err(Error::new(
            "One output file cannot hold the results of several inputs. Give one FILE.",
        ));
    }
    let query = ChoreographyQuery {
        bound: args.bound,
        notion: args.notion,
        choreography: args.choreography.clone(),
    };
    let (mut report, assumptions) = match &args.against {
        Some(path) => check_collaboration(args, document, path, &query)?,
        None => check_peers(document, &query)?,
    };
    report.json["assumptions"] = json!(assumptions);
    if let Some(out) = &args.repair {
        match document.choreography(&query)?.repair()? {
            Ok(repair) => write_repair(&mut report, out, repair)?,
            Err(failure) => add_refusal(&mut report, &failure),
        }
    }
    if let Some(out) = &args.output {
        out.write(document.choreography(&query)?.peers_bpmn()?)?;
        report.json["output"] = json!(out.to_string());
        report.lines.push(row("wrote", &out.to_string()));
    }
    report.json["problems"] = json!(document.problems);
    for problem in &document.problems {
        let text = format!("{} [{}]", problem.message, problem.element);
        report.lines.push(row("PROBLEM", &text));
        report.status = report.status.max(Status::Violated);
    }
    report.lines.extend(rows("assumes", &assumptions));
    Ok(report)
}

/// The report, and what it assumes.
fn check_peers(document: &Document, query: &ChoreographyQuery) -> Result<(Report, Vec<String>)> {
    let found = document.choreography(query)?.report();
    let mut lines = check_rows(&found.checks);
    for projection in &found.projections {
        lines.extend(projection.peers.iter().map(peer_row));
    }
    let json = json!({
        "checks": checks_json(&found.checks),
        "bound": query.bound,
        "choreographies": found.projections,
    });
    Ok((
        Report::new(json, lines, found.verdict().into()),
        found.assumptions,
    ))
}

/// The report, and what it assumes.
fn check_collaboration(
    args: &Args,
    choreography: &Document,
    path: &Path,
    query: &ChoreographyQuery,
) -> Result<(Report, Vec<String>)> {
    let collaboration = &open_beside(choreography, path, &args.settings)?;
    let found = conformance(
        choreography,
        collaboration,
        query,
        &args.names.criteria(None),
    )?;
    let sides = [choreography, collaboration];
    let (mut checks, mut lines) = describe(&CheckId::Conforms, &found.comparison, sides);
    for (check, outcome) in found.own_checks.iter() {
        lines.push(outcome_row(check, outcome));
        checks[check.name()] = json!(outcome);
    }
    let report = Report::new(json!({ "checks": checks }), lines, found.verdict().into());
    Ok((report, found.comparison.assumptions))
}

fn write_repair(report: &mut Report, out: &Output, repair: Repair) -> Result<()> {
    out.write(repair.xml)?;
    for added in &repair.additions {
        let text = format!(
            "\"{}\" from {} to {}, on the flow {}",
            added.message, added.sender, added.receiver, added.flow
        );
        report.lines.push(row("adds", &text));
    }
    report
        .lines
        .push(row("wrote", &format!("{out}, for which:")));
    for line in check_rows(&repair.checks) {
        report.lines.push(format!("  {line}"));
    }
    report.json["repair"] = json!({
        "output": out.to_string(),
        "additions": repair.additions,
        "checks": checks_json(&repair.checks),
    });
    Ok(())
}

fn add_refusal(report: &mut Report, failure: &NoRepair) {
    let text = format!("{} [{}]", failure.message, failure.elements.join(", "));
    report.lines.push(row("NO REPAIR", &text));
    report.json["repair"] = json!({ "failure": failure });
}

fn checks_json(checks: &PeerResults) -> Value {
    let mut by_name = json!({});
    for (check, answer) in checks.iter() {
        let mut result = json!(answer.outcome);
        result["events"] = json!(answer.events);
        result["all_sizes"] = json!(answer.all_sizes);
        by_name[check.name()] = result;
    }
    by_name
}

fn check_rows(checks: &PeerResults) -> Vec<String> {
    let mut lines = Vec::new();
    for (check, answer) in checks.iter() {
        lines.push(outcome_row(check, &answer.outcome));
        if !answer.events.is_empty() {
            lines.push(row("", &format!("run: {}", answer.events.join(" > "))));
        }
    }
    lines
}

fn peer_row(peer: &PeerSummary) -> String {
    let size = match (peer.states, peer.transitions) {
        (Some(states), Some(transitions)) => {
            format!(
                "{}, {}",
                counted(states, "state"),
                counted(transitions, "transition")
            )
        }
        _ => "not counted".to_owned(),
    };
    row("peer", &format!("{}: {size}", peer.name))
}
