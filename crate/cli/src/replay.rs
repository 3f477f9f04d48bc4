//! `faultline replay`

use crate::inputs;
use crate::output::{Content, Files, Output};
use crate::report::{Report, Status, outcome_row, row};
use crate::settings::Settings;
use faultline_api::{Options, Session, read_scenarios};
use faultline_base::Result;
use faultline_base::xml::Markup;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_check::net::ElementId;
use faultline_executor::Scenario;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(
    after_help = "A scenario runs under the model options that it was recorded with, but for those that you change here."
)]
pub struct Args {
    file: PathBuf,
    /// Files that each hold a scenario, or a list of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// A file with processes that the model calls
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Also write a JUnit report
    #[arg(long, value_name = "OUT")]
    junit: Option<Output>,
    #[command(flatten)]
    settings: Settings,
}

/// One scenario, or one file that could not be read.
struct Case {
    file: String,
    name: String,
    /// With the elements that the scenario reaches.
    outcome: Result<(Outcome, Vec<ElementId>)>,
}

impl Args {
    pub fn files(&self) -> Files<'_> {
        Files::default()
            .reads([&self.file])
            .reads(&self.scenarios)
            .reads(&self.with)
            .writes(&self.junit, Content::Other)
    }
}

pub fn run(args: &Args) -> Status {
    inputs::for_each(
        std::slice::from_ref(&args.file),
        &args.with,
        &args.settings,
        |session, budget| {
            let cases: Vec<Case> = args
                .scenarios
                .iter()
                .flat_map(|path| replay_file(session, path, budget))
                .collect();
            if let Some(out) = &args.junit {
                out.write(junit(&args.file.display().to_string(), &cases))?;
            }
            Ok(report(session, &cases))
        },
    )
}

fn replay_file(session: &Session, path: &Path, budget: &Budget) -> Vec<Case> {
    let file = path.display().to_string();
    let replay = |mut scenario: Scenario| {
        scenario.options = overridden(scenario.options, session.options);
        let outcome = session.replay(&scenario, budget, |_, outcome| outcome);
        Case {
            file: file.clone(),
            name: scenario.name,
            outcome,
        }
    };
    match inputs::read(path).and_then(|bytes| read_scenarios(&bytes)) {
        Ok(scenarios) => scenarios.into_iter().map(replay).collect(),
        Err(error) => vec![Case {
            name: file.clone(),
            file,
            outcome: Err(error),
        }],
    }
}

fn overridden(recorded: Options, given: Options) -> Options {
    fn pick<T: PartialEq>(recorded: T, given: T, default: T) -> T {
        if given == default { recorded } else { given }
    }
    let default = Options::default();
    Options {
        network: pick(recorded.network, given.network, default.network),
        instances: pick(recorded.instances, given.instances, default.instances),
        repeats: pick(recorded.repeats, given.repeats, default.repeats),
        ..given
    }
}

fn report(session: &Session, cases: &[Case]) -> Report {
    let (mut results, mut lines, mut reached, mut status) =
        (Vec::new(), Vec::new(), Vec::new(), Status::Fine);
    for Case {
        file,
        name,
        outcome,
    } in cases
    {
        match outcome {
            Ok((outcome, elements)) => {
                let mut result = json!(outcome);
                (result["name"], result["file"]) =
                    (Value::from(name.as_str()), Value::from(file.as_str()));
                results.push(result);
                lines.push(outcome_row(name, outcome));
                reached.extend(elements);
                status = status.max(outcome.verdict.into());
            }
            Err(error) => {
                results.push(json!({ "file": file, "error": error.to_string() }));
                lines.push(row("ERROR", &format!("{name}: {error}")));
                status = Status::BadInput;
            }
        }
    }
    let coverage = session.coverage(&reached);
    lines.push(row(
        "covers",
        &format!(
            "{} of {} elements",
            coverage.elements - coverage.uncovered.len(),
            coverage.elements
        ),
    ));
    Report::new(
        json!({ "scenarios": results, "coverage": coverage }),
        lines,
        status,
    )
}

fn junit(model: &str, cases: &[Case]) -> String {
    let fault = |case: &Case| match &case.outcome {
        Ok((
            Outcome {
                verdict: Verdict::Holds,
                ..
            },
            _,
        )) => None,
        Ok((
            Outcome {
                verdict: Verdict::Violated,
                message,
                ..
            },
            _,
        )) => Some(("failure", message.clone())),
        Ok((Outcome { message, .. }, _)) => Some(("error", message.clone())),
        Err(error) => Some(("error", error.to_string())),
    };
    let count = |tag| {
        cases
            .iter()
            .filter_map(fault)
            .filter(|(kind, _)| *kind == tag)
            .count()
            .to_string()
    };
    let (tests, failures, errors) = (cases.len().to_string(), count("failure"), count("error"));
    let totals = [
        ("name", model),
        ("tests", &tests),
        ("failures", &failures),
        ("errors", &errors),
    ];
    let mut out = Markup::default();
    out.element("testsuites", &totals, |out| {
        out.element("testsuite", &totals, |out| {
            for case in cases {
                out.element(
                    "testcase",
                    &[
                        ("name", &case.name),
                        ("classname", model),
                        ("file", &case.file),
                    ],
                    |out| {
                        fault(case).inspect(|(tag, message)| {
                            out.text(tag, &[("message", message)], message)
                        });
                    },
                );
            }
        });
    });
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}",
        out.finish()
    )
}
