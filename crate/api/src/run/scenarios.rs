//! Saving, replaying and generating scenarios.

use super::{Options, Session, ShownOutcome, Trace};
use faultline_base::text;
use faultline_base::text::counted;
use faultline_base::text::listed;
use faultline_base::{Error, Result};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_check::net::{ElementId, Step};
use faultline_executor::{Ending, Scenario, decode};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ScenarioFile {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Scenarios {
    pub scenarios: Vec<ScenarioFile>,
    /// What there is to say about them.
    pub message: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Replay {
    /// Its run is of the model under `options`.
    pub finding: ShownOutcome,
    pub options: Options,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Suite {
    pub replays: Vec<Replay>,
    pub coverage: Coverage,
}

/// How many nodes and flows there are, and those that no scenario reaches.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Coverage {
    pub elements: usize,
    pub uncovered: Vec<String>,
}

impl From<&Scenario> for ScenarioFile {
    fn from(scenario: &Scenario) -> Self {
        Self {
            name: scenario.name.clone(),
            text: scenario.write(),
        }
    }
}

pub fn read_scenarios(bytes: &[u8]) -> Result<Vec<Scenario>> {
    Scenario::read(&text::decode(bytes)?)
}

impl Session {
    pub fn record(
        &self,
        name: &str,
        run: &[u32],
        loop_start: Option<usize>,
        budget: &Budget,
    ) -> Result<Scenario> {
        self.scenario(name, &decode(run)?, loop_start, budget)
    }

    /// The text of a scenario that plays the run of an outcome of this session.
    pub fn counterexample(&self, name: &str, outcome: &Outcome, budget: &Budget) -> Result<String> {
        Ok(self
            .scenario(name, &outcome.steps, outcome.loop_start, budget)?
            .write())
    }

    /// Telling a doomed run from one that goes on takes a search. Where a limit cuts that short, it
    /// goes on.
    fn scenario(
        &self,
        name: &str,
        steps: &[Step],
        loop_start: Option<usize>,
        budget: &Budget,
    ) -> Result<Scenario> {
        let executor = self.executor();
        let mut cursor = executor.start();
        let steps = cursor.record_all(steps)?;
        let ending = match cursor.ending() {
            Ending::Running if cursor.can_finish(budget) == Ok(false) => Ending::Doomed,
            ending => ending,
        };
        Ok(Scenario {
            name: name.to_owned(),
            options: Options {
                unfair: false,
                ..self.options
            },
            steps,
            loop_start,
            ending,
        })
    }

    /// Replays a scenario under its own options, and shows `read` the outcome with the session that
    /// it belongs to. Also returns the elements that it reaches, which are the same under any
    /// options.
    pub fn replay<T>(
        &self,
        scenario: &Scenario,
        budget: &Budget,
        read: impl FnOnce(&Session, Outcome) -> T,
    ) -> Result<(T, Vec<ElementId>)> {
        let options = Options {
            unfair: self.options.unfair,
            ..scenario.options
        };
        // Small bounds that change nothing of this run are not forced on whoever replays it.
        let needs_others = options != self.options
            && (options != self.options.bounded()
                || self.executor().replay(scenario, budget).verdict != Verdict::Holds);
        let other = needs_others.then(|| self.under(options)).transpose()?;
        let session = other.as_ref().unwrap_or(self);
        let executor = session.executor();
        let outcome = executor.replay(scenario, budget);
        let reached = executor.reached(&outcome.steps);
        Ok((read(session, outcome), reached))
    }

    pub fn coverage(&self, reached: &[ElementId]) -> Coverage {
        let executor = self.executor();
        Coverage {
            elements: executor.coverable().count(),
            uncovered: executor.ids(executor.uncovered(reached)),
        }
    }

    /// Replays each text's scenario. One that cannot be read gets the verdict unknown.
    pub fn suite(&self, texts: &[String], budget: &Budget) -> Suite {
        let (replays, reached): (Vec<Replay>, Vec<_>) = texts
            .iter()
            .map(|text| self.replay_text(text, budget))
            .unzip();
        Suite {
            replays,
            coverage: self.coverage(&reached.concat()),
        }
    }

    fn replay_text(&self, text: &str, budget: &Budget) -> (Replay, Vec<ElementId>) {
        let read = |session: &Session, outcome: Outcome| {
            let mut finding = session.finding(&outcome);
            // One that differs at its first step is shown too.
            finding.run.get_or_insert(Trace {
                steps: Vec::new(),
                loop_start: None,
            });
            Replay {
                finding,
                options: session.options,
            }
        };
        Scenario::read(text)
            .and_then(|scenarios| self.replay(&scenarios[0], budget, read))
            .unwrap_or_else(|error: Error| {
                let finding = ShownOutcome {
                    verdict: Verdict::Unknown,
                    message: error.message,
                    elements: Vec::new(),
                    run: None,
                };
                (
                    Replay {
                        finding,
                        options: self.options,
                    },
                    Vec::new(),
                )
            })
    }

    /// New scenarios that, with those of `texts`, reach every element that can be reached.
    pub fn cover(&self, texts: &[String], budget: &Budget) -> Result<Scenarios> {
        let executor = self.executor();
        let known: Vec<ElementId> = texts
            .iter()
            .flat_map(|text| self.replay_text(text, budget).1)
            .collect();
        let cover = executor.cover(&known, budget);
        let scenarios = (texts.len() + 1..).zip(&cover.runs).map(|(number, run)| {
            let name = format!("Generated {number}: {}", executor.title(run));
            Ok((&self.scenario(&name, run, None, budget)?).into())
        });
        let missed = listed(
            cover.missed.iter().map(|&element| executor.phrase(element)),
            "or",
        );
        let rest = match cover.limit {
            _ if cover.missed.is_empty() => "Every element is covered.".to_owned(),
            None => {
                format!("Every element that can be reached is covered. No run reaches {missed}.")
            }
            Some(limit) => format!("No run was found that reaches {missed}. {}", limit.message),
        };
        let message = format!("Added {}. {rest}", counted(cover.runs.len(), "scenario"));
        Ok(Scenarios {
            scenarios: scenarios.collect::<Result<_>>()?,
            message,
        })
    }
}
