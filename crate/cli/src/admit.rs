//! `faultline admit`

use crate::arguments::goal;
use crate::inputs;
use crate::report::{self, Report, Status, outcome_row, row, rows};
use crate::settings::Settings;
use faultline_api::admission::{Baseline, Criterion, Policy, Ruling, verdict_of};
use faultline_api::input::{open_baseline, open_each};
use faultline_api::rules::SavedRule;
use faultline_api::service::{Goal, Requirements};
use faultline_api::text::decode;
use faultline_api::{Budget, Options, Origin, Result, Verdict};
use indicatif::ProgressBar;
use serde_json::{Map, json};
use std::path::{Path, PathBuf};

/// A longer run shows its end.
const STEPS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The services that are always there, with their saved rules
    #[arg(required = true, value_name = "BASELINE")]
    baseline: Vec<PathBuf>,
    /// The services that ask to join. Each is judged on its own
    #[arg(long = "service", num_args = 1.., value_name = "FILE")]
    services: Vec<PathBuf>,
    /// One more rule of the baseline
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    property: Vec<String>,
    /// A file that holds one
    #[arg(long, value_name = "FILE")]
    property_file: Vec<PathBuf>,
    /// A message to the baseline that only a new service sends
    #[arg(long, value_name = "MESSAGE")]
    reserve: Vec<String>,
    /// The most messages that may wait on one channel of a new service
    #[arg(long, default_value_t = 1, value_name = "K")]
    bound: u32,
    /// What a partner of a new service has to achieve
    #[arg(long, default_value = "deadlock-free", value_parser = goal())]
    goal: Goal,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Status {
    inputs::on_threads(1, || match judge(args) {
        Ok(status) => status,
        Err(error) => args.print(&args.baseline[0], Err(error)),
    })
}

fn judge(args: &Args) -> Result<Status> {
    let mut sources = Vec::new();
    for path in &args.baseline {
        sources.push(inputs::source(path)?);
    }
    let options = args.settings.options().for_source(&sources[0])?;
    let documents = open_baseline(sources, options, &args.budget(&args.baseline[0]))?;
    let baseline = Baseline::new(Vec::from_iter(&documents), args.policy()?)?;
    let mut status = Status::Fine;
    for (owner, document) in documents.iter().enumerate() {
        let mut own = baseline.criteria.clone();
        own.retain(|criterion| criterion.owner == Some(owner));
        for name in &document.names {
            status = status.max(args.print(Path::new(name), Ok(describe_baseline(&own))));
        }
    }
    Ok(status.max(judge_services(args, &baseline, options)))
}

fn judge_services(args: &Args, baseline: &Baseline, options: Options) -> Status {
    let mut status = Status::Fine;
    let mut sources = Vec::new();
    for path in &args.services {
        match inputs::source(path) {
            Ok(source) => sources.push(source),
            Err(error) => status = status.max(args.print(path, Err(error))),
        }
    }
    for (name, service) in open_each(&sources, options, &args.budget(&args.baseline[0])) {
        let path = Path::new(&name);
        // Each service gets the whole time limit.
        let service = service.map(|service| service.with_budget(&args.budget(path)));
        let ruling = service.and_then(|service| baseline.admit(&service));
        status = status.max(args.print(path, ruling.map(describe_ruling)));
    }
    status
}

impl Args {
    fn print(&self, file: &Path, report: Result<Report>) -> Status {
        report::print(file, report, self.settings.style())
    }

    fn budget(&self, file: &Path) -> Budget {
        self.settings.budget(file, ProgressBar::hidden())
    }

    fn policy(&self) -> Result<Policy> {
        let mut rules = Vec::new();
        for text in &self.property {
            rules.push(SavedRule {
                name: text.clone(),
                text: text.clone(),
            });
        }
        for path in &self.property_file {
            let name = path.display().to_string();
            let text = decode(&inputs::read(path)?)
                .map_err(|error| error.within(Origin::OtherFile(name.clone())))?;
            rules.push(SavedRule { name, text });
        }
        Ok(Policy {
            rules,
            reserved: self.reserve.clone(),
            terms: Requirements {
                bound: self.bound,
                goal: self.goal,
            },
        })
    }
}

fn describe(criteria: &[Criterion]) -> Report {
    let mut lines = Vec::new();
    let mut checks = Map::new();
    for criterion in criteria {
        lines.push(outcome_row(&criterion.check, &criterion.outcome));
        let hidden = criterion.run.len().saturating_sub(STEPS_SHOWN);
        if hidden > 0 {
            lines.push(row("", &format!("({hidden} earlier steps)")));
        }
        lines.extend(rows("", &criterion.run[hidden..]));
        checks.insert(criterion.check.to_string(), json!(criterion));
    }
    Report::new(
        json!({ "checks": checks }),
        lines,
        verdict_of(criteria).into(),
    )
}

fn describe_baseline(criteria: &[Criterion]) -> Report {
    let mut report = describe(criteria);
    report.json["role"] = json!("baseline");
    if criteria.is_empty() {
        report.lines.push(row("baseline", "It has no rules."));
    }
    report
}

fn describe_ruling(ruling: Ruling) -> Report {
    let mut report = describe(&ruling.criteria);
    let decision = match verdict_of(&ruling.criteria) {
        Verdict::Holds => "accepted",
        Verdict::Violated => "refused",
        Verdict::Unknown => "undecided",
    };
    report.lines.insert(0, decision.to_uppercase());
    report.lines.extend(rows("warning", &ruling.warnings));
    for (key, names) in [("shared", ruling.shared), ("open", ruling.open)] {
        if !names.is_empty() {
            report.lines.push(row(key, &names.join(", ")));
        }
        report.json[key] = json!(names);
    }
    report.json["role"] = json!("extended");
    report.json["decision"] = json!(decision);
    report.json["warnings"] = json!(ruling.warnings);
    report
}
