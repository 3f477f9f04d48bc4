//! `faultline admit`

use crate::compare::one_of;
use crate::inputs;
use crate::report::{Report, Status, outcome_row, print, row};
use crate::settings::Settings;
use faultline_api::admission::{Baseline, Criterion, Policy, Ruling, worst};
use faultline_api::{Session, Source};
use faultline_base::text::decode;
use faultline_base::{Error, Result};
use faultline_bpmn::data::SavedRule;
use faultline_check::analysis::Verdict;
use faultline_nets::service::{Goal, Requirements};
use indicatif::ProgressBar;
use serde_json::{Map, Value, json};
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
    #[arg(long, default_value = "deadlock-free", value_parser = one_of::<Goal>(&["deadlock-free", "terminating"]))]
    goal: Goal,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Status {
    inputs::on_threads(1, || {
        judge(args).unwrap_or_else(|error| args.tell(&args.baseline[0], Err(error)))
    })
}

fn judge(args: &Args) -> Result<Status> {
    let budget = |path: &Path| args.settings.budget(path, ProgressBar::hidden());
    let sources = args
        .baseline
        .iter()
        .map(|path| inputs::source(path))
        .collect::<Result<Vec<Source>>>()?;
    let options = args.settings.options(&sources[0])?;
    let sessions = Session::open_baseline(sources, options, &budget(&args.baseline[0]))?;
    let baseline = Baseline::new(
        Vec::from_iter(&sessions),
        args.policy()?,
        &budget(&args.baseline[0]),
    )?;
    let mut status = Status::Fine;
    for (owner, session) in sessions.iter().enumerate() {
        let own = Vec::from_iter(
            baseline
                .criteria
                .iter()
                .filter(|it| it.owner == Some(owner))
                .cloned(),
        );
        for name in &session.names {
            status = status.max(args.tell(Path::new(name), Ok(describe_baseline(&own))));
        }
    }
    let mut sources = Vec::new();
    for path in &args.services {
        match inputs::source(path) {
            Ok(source) => sources.push(source),
            Err(error) => status = status.max(args.tell(path, Err(error))),
        }
    }
    for (name, session) in Session::open_each(&sources, options, &budget(&args.baseline[0])) {
        let ruling =
            session.and_then(|session| baseline.admit(&session, &budget(Path::new(&name))));
        status = status.max(args.tell(
            Path::new(&name),
            ruling.map(|ruling| describe_ruling(&ruling)),
        ));
    }
    Ok(status)
}

impl Args {
    fn tell(&self, file: &Path, report: Result<Report>) -> Status {
        print(file, report, self.settings.json)
    }

    fn policy(&self) -> Result<Policy> {
        let typed = self.property.iter().map(|text| {
            Ok(SavedRule {
                name: text.clone(),
                text: text.clone(),
            })
        });
        let saved = self.property_file.iter().map(|path| {
            let name = path.display().to_string();
            let text = decode(&inputs::read(path)?)
                .map_err(|error| Error::new(format!("{name}: {error}")))?;
            Ok(SavedRule { name, text })
        });
        let rules = typed.chain(saved).collect::<Result<_>>()?;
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
    for Criterion {
        name, outcome, run, ..
    } in criteria
    {
        lines.push(outcome_row(name, outcome));
        let hidden = run.len().saturating_sub(STEPS_SHOWN);
        lines.extend((hidden > 0).then(|| row("", &format!("({hidden} earlier steps)"))));
        lines.extend(run[hidden..].iter().map(|step| row("", step)));
    }
    let checks: Map<String, Value> = criteria
        .iter()
        .map(|it| (it.name.clone(), json!(it)))
        .collect();
    Report::new(json!({ "checks": checks }), lines, worst(criteria).into())
}

fn describe_baseline(criteria: &[Criterion]) -> Report {
    let mut report = describe(criteria);
    report.json["role"] = json!("baseline");
    report.lines.extend(
        criteria
            .is_empty()
            .then(|| row("baseline", "It has no rules.")),
    );
    report
}

fn describe_ruling(
    Ruling {
        criteria,
        shared,
        open,
        warnings,
    }: &Ruling,
) -> Report {
    let mut report = describe(criteria);
    let decision = match worst(criteria) {
        Verdict::Holds => "accepted",
        Verdict::Violated => "refused",
        Verdict::Unknown => "undecided",
    };
    report.lines.insert(0, decision.to_uppercase());
    report
        .lines
        .extend(warnings.iter().map(|warning| row("warning", warning)));
    for (key, names) in [("shared", shared), ("open", open)] {
        report
            .lines
            .extend((!names.is_empty()).then(|| row(key, &names.join(", "))));
        report.json[key] = json!(names);
    }
    (report.json["role"], report.json["decision"]) = (json!("extended"), json!(decision));
    report.json["warnings"] = json!(warnings);
    report
}
