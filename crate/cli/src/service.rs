//! `faultline service`

use crate::arguments::{goal, one_of};
use crate::findings::{self, Names};
use crate::inputs;
use crate::output::{self, Files, Output};
use crate::report::{Report, Status, row, rows};
use crate::settings::Settings;
use faultline_api::checks::{CheckId, CheckReport};
use faultline_api::findings::Severity;
use faultline_api::service::{
    Artifact, ArtifactFormat, FalseNode, Goal, GuidelineCount, MAX_BOUND, Requirements,
    ServicePool, ServiceQuery, serving_pools,
};
use faultline_api::text::counted;
use faultline_api::{Document, Error, Result, Verdict};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// BPMN collaborations, open nets, BPEL processes, or guidelines (.og)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The most messages that may wait on one channel
    #[arg(long, default_value_t = 1, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_BOUND)))]
    bound: u32,
    /// What a partner has to achieve
    #[arg(long, default_value = "deadlock-free", value_parser = goal())]
    goal: Goal,
    /// The pool that is the service, by name or id [default: each in turn]
    #[arg(long, value_name = "POOL")]
    pool: Option<String>,
    /// Take all drawn pools as one service, and the black boxes as its partner
    #[arg(long, conflicts_with = "pool")]
    together: bool,
    /// Check the partner in this file against the service or guideline
    #[arg(long = "match", value_name = "PARTNER")]
    given: Option<PathBuf>,
    /// Check the other pools of the diagram as the partner
    #[arg(long, conflicts_with = "given")]
    match_drawn: bool,
    /// List the false nodes and why each fell, and keep them in the written guideline
    #[arg(long)]
    false_nodes: bool,
    /// The operating guideline: .og or .svg
    #[arg(long, value_name = "OUT", help_heading = "Write")]
    guideline: Option<Output>,
    /// The interaction graph: .og or .svg
    #[arg(long, value_name = "OUT", help_heading = "Write")]
    interaction_graph: Option<Output>,
    /// The public view: .owfn, .pnml, .sa or .svg
    #[arg(long, value_name = "OUT", help_heading = "Write")]
    public_view: Option<Output>,
    /// A small partner: .bpmn, .owfn, .pnml, .sa or .svg
    #[arg(long, value_name = "OUT", help_heading = "Write")]
    partner: Option<Output>,
    /// The most permissive partner, in the same formats
    #[arg(long, value_name = "OUT", help_heading = "Write")]
    most_permissive: Option<Output>,
    /// Whose format an .og file has
    #[arg(long, default_value = "fiona", value_parser = one_of::<ArtifactFormat>(&["fiona", "wendy"]), help_heading = "Write")]
    dialect: ArtifactFormat,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn files(&self) -> Result<Files<'_>> {
        let mut files = Files::default().reads(&self.files).reads(&self.given);
        for (artifact, out) in self.outputs() {
            files = files.writes([out], self.format(artifact, out)?.into());
        }
        Ok(files)
    }

    fn outputs(&self) -> Vec<(Artifact, &Output)> {
        let guideline = if self.false_nodes {
            Artifact::FalseNodes
        } else {
            Artifact::Guideline
        };
        let all = [
            (guideline, &self.guideline),
            (Artifact::InteractionGraph, &self.interaction_graph),
            (Artifact::PublicView, &self.public_view),
            (Artifact::SmallPartner, &self.partner),
            (Artifact::MostPermissivePartner, &self.most_permissive),
        ];
        all.into_iter()
            .filter_map(|(artifact, out)| Some((artifact, out.as_ref()?)))
            .collect()
    }

    /// By the ending of the output's name. Standard output has none.
    fn format(&self, artifact: Artifact, out: &Output) -> Result<ArtifactFormat> {
        match out.ending().as_deref() {
            None if artifact.is_graph() => Ok(self.dialect),
            None => Ok(ArtifactFormat::Owfn),
            Some("og" | "ig") => Ok(self.dialect),
            Some(other) => serde_json::from_value(other.into()).map_err(|_| {
                Error::new(format!(
                    "The name {out} must end in .og, .svg, .sa, .owfn, .pnml or .bpmn."
                ))
            }),
        }
    }
}

/// The report on one service of a file.
struct ServiceResult {
    report: Report,
    is_uncontrollable: bool,
}

pub fn run(args: &Args) -> Status {
    if args.files.len() > 1 && !args.outputs().is_empty() {
        return output::complain("A graph or a partner is written for one FILE at a time.");
    }
    inputs::run_on_each(&args.files, &args.settings, |document| {
        check_file(args, document)
    })
}

fn check_file(args: &Args, document: &Document) -> Result<Report> {
    if args.together || args.pool.is_some() {
        return Ok(check_service(args, document, args.pool.clone())?.report);
    }
    let pools = serving_pools(document);
    if pools.len() < 2 {
        let pool = pools.first().map(|pool| pool.id.clone());
        return Ok(check_service(args, document, pool)?.report);
    }
    if args.given.is_some() || !args.outputs().is_empty() {
        let names = Vec::from_iter(pools.iter().map(ServicePool::title)).join(", ");
        return Err(Error::new(format!(
            "Say which pool is the service with --pool: {names}."
        )));
    }
    let mut results = Vec::new();
    for pool in &pools {
        results.push(check_service(args, document, Some(pool.id.clone()))?);
    }
    Ok(joined(&pools, &results))
}

/// The fields at the top are those of the first pool that is not controllable, else of the worst,
/// so that a script that reads only them misses no fault.
fn joined(pools: &[ServicePool], results: &[ServiceResult]) -> Report {
    let badness = |result: &&ServiceResult| (result.is_uncontrollable, result.report.status);
    // `max_by_key` takes the last among equals.
    let worst = results.iter().rev().max_by_key(badness);
    let top = worst.map(|worst| &worst.report.json);
    let mut joined = Report::new(top, Vec::new(), Status::Fine);
    joined.json["pools"] = results
        .iter()
        .map(|result| result.report.json.clone())
        .collect();
    for (pool, ServiceResult { report, .. }) in pools.iter().zip(results) {
        joined.status = joined.status.max(report.status);
        joined.lines.push(format!("pool {}", pool.title()));
        for line in &report.lines {
            joined.lines.push(format!("  {line}"));
        }
    }
    joined
}

fn check_service(args: &Args, document: &Document, pool: Option<String>) -> Result<ServiceResult> {
    let terms = Requirements {
        bound: args.bound,
        goal: args.goal,
    };
    let query = ServiceQuery { pool, terms };
    let mut study = document.service(&query)?;
    let matched = match &args.given {
        Some(path) => Some(study.match_partner(&inputs::open_other(document, path)?)?),
        None if args.match_drawn => Some(study.match_drawn()?),
        None => None,
    };
    if let Some(matched) = matched {
        let mut report = describe(document, &study.report_match(&matched));
        report.lines.splice(1..1, rows("", &matched.run));
        report.json["checks"][CheckId::Matches.to_string()] = json!(matched);
        return Ok(ServiceResult {
            report,
            is_uncontrollable: false,
        });
    }

    let found = study.report();
    let mut report = describe(document, &found.report);
    report.status = found.verdict().into();
    report.json["guideline"] = json!(found.guideline);
    report.json["pool"] = json!(query.pool);
    report.lines.push(guideline_row(&found.guideline));
    if args.false_nodes && found.has_guideline() {
        add_false_nodes(&mut report, &study.false_nodes()?);
    }
    for (artifact, out) in args.outputs() {
        // A verdict that rules the file out is no bad input, and keeps its own exit status.
        if found.allows(artifact) {
            out.write(study.write(artifact, args.format(artifact, out)?)?)?;
            report.lines.push(row("wrote", &out.to_string()));
        } else {
            report.lines.push(row("skipped", &out.to_string()));
        }
    }
    Ok(ServiceResult {
        report,
        is_uncontrollable: found.controllability() == Verdict::Violated,
    })
}

fn describe(document: &Document, report: &CheckReport) -> Report {
    findings::describe(report, &Names::of(document, report), Severity::Error)
}

fn guideline_row(count: &GuidelineCount) -> String {
    if let (Some(nodes), Some(edges)) = (count.nodes, count.edges) {
        let size = format!("{}, {}", counted(nodes, "node"), counted(edges, "edge"));
        return row("guideline", &size);
    }
    let reason = count.unknown.as_deref().unwrap_or_default();
    row("UNKNOWN", &format!("guideline: {reason}"))
}

fn add_false_nodes(report: &mut Report, nodes: &[FalseNode]) {
    for node in nodes {
        let place = if node.path.is_empty() {
            "the root".to_owned()
        } else {
            format!("after {}", node.path.join(" "))
        };
        let text = format!("node {}, {place}: {}", node.node, node.reason);
        report.lines.push(row("false", &text));
    }
    report.json["false_nodes"] = json!(nodes);
}
