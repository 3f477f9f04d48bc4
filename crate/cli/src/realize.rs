//! `faultline realize`

use crate::compare::{Names, describe, one_of, open_beside};
use crate::inputs;
use crate::output::{Content, Files, Output};
use crate::report::{Report, Status, outcome_row, row};
use crate::settings::Settings;
use faultline_api::choreography::{
    AddedMessage, Judgements, PeerOutcome, PeerSummary, Repair, Setting, TraceRelation,
};
use faultline_api::{FileFormat, Session};
use faultline_base::text::counted;
use faultline_base::{Error, Result};
use faultline_check::analysis::Verdict;
use faultline_check::engine::Budget;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Each is checked on its own, and may call choreographies in the others
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The size of a mailbox
    #[arg(long, value_name = "K", default_value_t = Setting::default().bound)]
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
                Content::Model(FileFormat::Bpmn),
            )
    }
}

pub fn run(args: &Args) -> Status {
    let setting = Setting {
        bound: args.bound,
        notion: args.notion,
        choreography: args.choreography.clone(),
    };
    inputs::for_each(&args.files, &[], &args.settings, |session, budget| {
        if args.files.len() > 1 && (args.output.is_some() || args.repair.is_some()) {
            return Err(Error::new(
                "One output file cannot hold the results of several inputs. Give one FILE.",
            ));
        }
        let mut report = match &args.against {
            Some(path) => conformance(session, path, args, &setting, budget)?,
            None => realizability(session, &setting, budget)?,
        };
        if let Some(out) = &args.repair {
            repair(&mut report, session, out, &setting, budget)?;
        }
        if let Some(out) = &args.output {
            out.write(session.peers_bpmn(&setting, budget)?)?;
            report.json["output"] = json!(out.to_string());
            report.lines.push(row("wrote", &out.to_string()));
        }
        report.json["problems"] = json!(session.problems);
        report.lines.extend(
            session
                .problems
                .iter()
                .map(|it| row("PROBLEM", &format!("{} [{}]", it.message, it.element))),
        );
        let assumptions = report.json["assumptions"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        report
            .lines
            .extend(assumptions.map(|assumption| row("assumes", assumption)));
        report.status = report.status.max(if session.problems.is_empty() {
            Status::Fine
        } else {
            Status::Violated
        });
        Ok(report)
    })
}

fn by_name(checks: &Judgements) -> Value {
    let result = |check: &PeerOutcome| {
        let mut result = json!(check.outcome);
        (result["events"], result["all_sizes"]) = (json!(check.events), json!(check.all_sizes));
        result
    };
    checks
        .iter()
        .map(|(name, check)| (*name, result(check)))
        .collect()
}

fn rows((name, check): (&&str, &PeerOutcome)) -> impl Iterator<Item = String> + use<> {
    let run =
        (!check.events.is_empty()).then(|| row("", &format!("run: {}", check.events.join(" > "))));
    std::iter::once(outcome_row(name, &check.outcome)).chain(run)
}

fn realizability(session: &Session, setting: &Setting, budget: &Budget) -> Result<Report> {
    let (checks, projections) = (
        session.realize(setting, budget)?,
        session.projections(setting, budget)?,
    );
    let size = |peer: &PeerSummary| match peer.states.zip(peer.transitions) {
        Some((states, moves)) => {
            format!(
                "{}: {}, {}",
                peer.name,
                counted(states, "state"),
                counted(moves, "transition")
            )
        }
        None => format!("{}: not counted", peer.name),
    };
    let peers = projections
        .iter()
        .flat_map(|projection| &projection.peers)
        .map(|peer| row("peer", &size(peer)));
    let lines = checks.iter().flat_map(rows).chain(peers).collect();
    let mut assumptions = session.assumptions.clone();
    let is_bounded = checks.values().any(|check| check.all_sizes == Some(false));
    assumptions.extend(is_bounded.then(|| {
        format!(
            "A mailbox holds up to {} (bound).",
            counted(setting.bound as usize, "message")
        )
    }));
    let json = json!({ "checks": by_name(&checks), "bound": setting.bound, "choreographies": projections, "assumptions": assumptions });
    Ok(Report::new(
        json,
        lines,
        worst(checks.values().map(|check| check.outcome.verdict)),
    ))
}

fn worst(verdicts: impl Iterator<Item = Verdict>) -> Status {
    verdicts.map(Status::from).max().unwrap_or(Status::Fine)
}

fn repair(
    report: &mut Report,
    session: &Session,
    out: &Output,
    setting: &Setting,
    budget: &Budget,
) -> Result<()> {
    let Repair {
        additions,
        xml,
        checks,
    } = match session.repair(setting, budget)? {
        Ok(repair) => repair,
        Err(failure) => {
            report.lines.push(row(
                "NO REPAIR",
                &format!("{} [{}]", failure.message, failure.elements.join(", ")),
            ));
            report.json["repair"] = json!({ "failure": failure });
            return Ok(());
        }
    };
    out.write(xml)?;
    for AddedMessage {
        message,
        sender,
        receiver,
        flow,
        ..
    } in &additions
    {
        report.lines.push(row(
            "adds",
            &format!("\"{message}\" from {sender} to {receiver}, on the flow {flow}"),
        ));
    }
    report
        .lines
        .push(row("wrote", &format!("{}, for which:", out)));
    report
        .lines
        .extend(checks.iter().flat_map(rows).map(|line| format!("  {line}")));
    report.json["repair"] =
        json!({ "output": out.to_string(), "additions": additions, "checks": by_name(&checks) });
    Ok(())
}

fn conformance(
    session: &Session,
    path: &Path,
    args: &Args,
    setting: &Setting,
    budget: &Budget,
) -> Result<Report> {
    let collaboration = open_beside(path, session, &args.settings, budget)?;
    let (comparison, own) =
        session.conformance(&collaboration, setting, &args.names.criteria(None), budget)?;
    let (result, mut lines) = describe("conforms", &comparison, [session, &collaboration]);
    lines.extend(own.iter().map(|(name, outcome)| outcome_row(name, outcome)));
    let checks: Value = [("conforms", result)]
        .into_iter()
        .chain(own.iter().map(|(name, it)| (*name, json!(it))))
        .collect();
    let status = worst(
        own.iter()
            .map(|it| it.1.verdict)
            .chain([comparison.outcome.verdict]),
    );
    Ok(Report::new(
        json!({ "checks": checks, "assumptions": comparison.assumptions }),
        lines,
        status,
    ))
}
