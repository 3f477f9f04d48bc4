//! `faultline service`

use crate::check::describe;
use crate::compare::{one_of, open_other};
use crate::inputs;
use crate::output::{self, Files, Output};
use crate::report::{Report, Status, row};
use crate::settings::Settings;
use faultline_api::Session;
use faultline_api::service::{Brief, Inquiry, Product, ProductFormat, ServicePool};
use faultline_base::text::counted;
use faultline_base::{Error, Result};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_nets::service::{Goal, MAX_BOUND, Requirements};
use serde_json::{Value, json};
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
    #[arg(long, default_value = "deadlock-free", value_parser = one_of::<Goal>(&["deadlock-free", "terminating"]))]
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
    #[arg(long, default_value = "fiona", value_parser = one_of::<ProductFormat>(&["fiona", "wendy"]), help_heading = "Write")]
    dialect: ProductFormat,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn files(&self) -> Result<Files<'_>> {
        let mut files = Files::default().reads(&self.files).reads(&self.given);
        for (product, out) in self.outputs() {
            files = files.writes([out], self.format(product, out)?.into());
        }
        Ok(files)
    }

    fn outputs(&self) -> Vec<(Product, &Output)> {
        let all = [
            (
                if self.false_nodes {
                    Product::FalseNodes
                } else {
                    Product::Guideline
                },
                &self.guideline,
            ),
            (Product::InteractionGraph, &self.interaction_graph),
            (Product::PublicView, &self.public_view),
            (Product::SmallPartner, &self.partner),
            (Product::MostPermissivePartner, &self.most_permissive),
        ];
        all.into_iter()
            .filter_map(|(product, path)| Some((product, path.as_ref()?)))
            .collect()
    }

    fn format(&self, product: Product, out: &Output) -> Result<ProductFormat> {
        let is_graph = matches!(
            product,
            Product::Guideline | Product::FalseNodes | Product::InteractionGraph
        );
        match out
            .ending()
            .as_deref()
            .unwrap_or(if is_graph { "og" } else { "owfn" })
        {
            "og" | "ig" => Ok(self.dialect),
            other => serde_json::from_value(other.into()).map_err(|_| {
                Error::new(format!(
                    "The name {out} must end in .og, .svg, .sa, .owfn, .pnml or .bpmn."
                ))
            }),
        }
    }
}

pub fn run(args: &Args) -> Status {
    if args.files.len() > 1 && !args.outputs().is_empty() {
        return output::complain("A graph or a partner is written for one FILE at a time.");
    }
    inputs::for_each(&args.files, &[], &args.settings, |session, budget| {
        let pools = if args.together || args.pool.is_some() {
            Vec::new()
        } else {
            session.serving_pools()
        };
        if pools.len() < 2 {
            return one(
                args,
                session,
                args.pool
                    .clone()
                    .or(pools.first().map(|pool| pool.id.clone())),
                budget,
            );
        }
        if args.given.is_some() || !args.outputs().is_empty() {
            let names: Vec<&str> = pools.iter().map(title).collect();
            return Err(Error::new(format!(
                "Say which pool is the service with --pool: {}.",
                names.join(", ")
            )));
        }
        let reports = pools
            .iter()
            .map(|pool| one(args, session, Some(pool.id.clone()), budget));
        Ok(joined(&pools, reports.collect::<Result<_>>()?))
    })
}

fn title(pool: &ServicePool) -> &str {
    if pool.name.is_empty() {
        &pool.id
    } else {
        &pool.name
    }
}

/// The fields at the top are those of the first pool that is not controllable, else of the worst,
/// so that a script that reads only them misses no fault.
fn joined(pools: &[ServicePool], reports: Vec<Report>) -> Report {
    let badness = |it: &&Report| {
        (
            it.json["checks"]["controllable"]["verdict"] == "violated",
            it.status,
        )
    };
    let mut json = reports
        .iter()
        .rev()
        .max_by_key(badness)
        .map(|worst| worst.json.clone())
        .unwrap_or_default();
    json["pools"] = reports.iter().map(|report| report.json.clone()).collect();
    let status = reports
        .iter()
        .map(|report| report.status)
        .max()
        .unwrap_or(Status::Fine);
    let lines = pools.iter().zip(reports).flat_map(|(pool, report)| {
        [format!("pool {}", title(pool))]
            .into_iter()
            .chain(report.lines.into_iter().map(|line| format!("  {line}")))
    });
    Report {
        json,
        lines: lines.collect(),
        status,
    }
}

fn one(args: &Args, session: &Session, pool: Option<String>, budget: &Budget) -> Result<Report> {
    let mut inquiry = session.inquire(
        &Brief {
            pool,
            terms: Requirements {
                bound: args.bound,
                goal: args.goal,
            },
        },
        budget,
    )?;
    let matched = match &args.given {
        Some(path) => {
            Some(inquiry.match_partner(session, &open_other(path, session.options, budget)?)?)
        }
        None => args
            .match_drawn
            .then(|| inquiry.match_drawn(session))
            .transpose()?,
    };
    if let Some(found) = matched {
        let untraced = Outcome {
            trace: Vec::new(),
            ..found.outcome.clone()
        };
        let mut report = describe(session, &session.report([("matches".to_owned(), untraced)]));
        report
            .lines
            .splice(1..1, found.run.iter().map(|step| row("", step)));
        report.json["checks"]["matches"] = json!(found);
        return Ok(report);
    }
    let found = inquiry.report(session);
    let mut report = describe(session, &found.report);
    (report.json["guideline"], report.json["pool"]) =
        (json!(found.guideline), json!(inquiry.brief.pool));
    let size = found.guideline.nodes.zip(found.guideline.edges);
    report.lines.push(match size {
        Some((nodes, edges)) => row(
            "guideline",
            &format!("{}, {}", counted(nodes, "node"), counted(edges, "edge")),
        ),
        None => row(
            "UNKNOWN",
            &format!("guideline: {}", found.guideline.unknown.unwrap_or_default()),
        ),
    });
    report.status = report.status.max(if size.is_some() {
        Status::Fine
    } else {
        Status::Unknown
    });
    if args.false_nodes && size.is_some() {
        list_false_nodes(&mut inquiry, &mut report)?;
    }
    let controllable = found.report.checks["controllable"].verdict;
    for (product, path) in args.outputs() {
        let is_partner = matches!(
            product,
            Product::SmallPartner | Product::MostPermissivePartner
        );
        let name = path.to_string();
        // A verdict that rules the file out is no bad input, and keeps its own exit status.
        if is_partner && controllable != Verdict::Holds
            || size.is_none() && product != Product::SmallPartner
        {
            report.lines.push(row("skipped", &name));
            continue;
        }
        path.write(inquiry.write(session, product, args.format(product, path)?)?)?;
        report.lines.push(row("wrote", &name));
    }
    Ok(report)
}

fn list_false_nodes(inquiry: &mut Inquiry, report: &mut Report) -> Result<()> {
    let nodes = inquiry.false_nodes()?;
    for node in &nodes {
        let place = if node.path.is_empty() {
            "the root".to_owned()
        } else {
            format!("after {}", node.path.join(" "))
        };
        report.lines.push(row(
            "false",
            &format!("node {}, {place}: {}", node.node, node.reason),
        ));
    }
    report.json["false_nodes"] = Value::from_iter(nodes.iter().map(|node| json!(node)));
    Ok(())
}
