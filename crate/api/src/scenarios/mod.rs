//! Saving, replaying and generating scenarios.

mod generate;
mod junit;
mod values;

pub use junit::junit;

pub use faultline_executor::Scenario;

use crate::Document;
use crate::stepper::{Given, ShownOutcome};
use faultline_base::text::{self, counted};
use faultline_base::{Error, Result};
use faultline_bpmn::compile::Options;
use faultline_bpmn::data::{Guides, examples};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::net::{ElementId, Step};
use faultline_executor::{Ending, decode};
use faultline_expression::Variables;
use serde::Serialize;

/// Records and replays scenarios of a document.
#[derive(Clone, Copy)]
pub struct ScenarioPlayer<'a> {
    pub(crate) document: &'a Document,
}

/// What came of replaying a scenario.
pub struct Replayed {
    pub outcome: Outcome,
    /// The elements that it reaches, which are the same under any options.
    reached: Vec<ElementId>,
}

/// One scenario of a file, or one file that could not be read.
pub struct TestCase {
    pub file: String,
    pub name: String,
    pub result: Result<Replayed>,
}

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
    /// The values that stay the same throughout, by their paths, as a user would type them.
    pub values: Vec<(String, String)>,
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

impl Replay {
    fn shown(document: &Document, scenario: &Scenario, outcome: &Outcome) -> Self {
        let mut finding = document.stepper().show(outcome);
        // One that differs at its first step is shown too.
        finding.run.get_or_insert_default();
        Self {
            finding,
            options: document.options,
            values: values::steady(scenario),
        }
    }

    fn failed(document: &Document, error: Error) -> Self {
        let unknown = Outcome::new(Verdict::Unknown, error.message);
        Self {
            finding: ShownOutcome::verdict_only(&unknown),
            options: document.options,
            values: Vec::new(),
        }
    }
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

impl ScenarioPlayer<'_> {
    /// A run of the stepper as a scenario.
    pub fn record(self, name: &str, run: &[u32], loop_start: Option<usize>) -> Result<Scenario> {
        self.record_with(name, run, loop_start, &Given::default())
    }

    /// The same with the given values, wherever they lead along the run.
    pub fn record_with(
        self,
        name: &str,
        run: &[u32],
        loop_start: Option<usize>,
        given: &Given,
    ) -> Result<Scenario> {
        self.scenario(
            name,
            &decode(run)?,
            loop_start,
            &given.variables(self.document),
        )
    }

    /// The text of a scenario that plays the run of an outcome of this document.
    pub fn counterexample(self, name: &str, outcome: &Outcome) -> Result<String> {
        let scenario =
            self.scenario(name, &outcome.steps, outcome.loop_start, &Variables::new())?;
        Ok(scenario.write())
    }

    /// Telling a doomed run from one that goes on takes a search. Where a limit cuts that short, it
    /// goes on.
    fn scenario(
        self,
        name: &str,
        run: &[Step],
        loop_start: Option<usize>,
        given: &Variables,
    ) -> Result<Scenario> {
        let document = self.document;
        let executor = document.executor();
        let mut cursor = executor.start();
        let mut steps = cursor.record_all(run)?;
        let examples = examples(&document.valuation(given), run, None);
        values::record(&mut steps, &examples.unwrap_or_default());
        let ending = match cursor.ending() {
            Ending::Running if cursor.can_finish(document.budget()) == Ok(false) => Ending::Doomed,
            ending => ending,
        };
        Ok(Scenario {
            version: Scenario::VERSION,
            name: name.to_owned(),
            options: Options {
                unfair: false,
                ..document.options
            },
            steps,
            loop_start,
            ending,
        })
    }

    /// Replays a scenario under the options that it was recorded with.
    pub fn replay(self, scenario: &Scenario) -> Result<Replayed> {
        Ok(self.replay_with_variant(scenario)?.0)
    }

    /// Also gives the model under the scenario's options, if it needed those. The outcome's run is
    /// then of that.
    fn replay_with_variant(self, scenario: &Scenario) -> Result<(Replayed, Option<Document>)> {
        let own = self.document.options;
        let recorded = Options {
            unfair: own.unfair,
            ..scenario.options
        };
        if recorded == own || recorded == own.bounded() {
            let replayed = replay_on(self.document, scenario);
            // Small bounds that change nothing of this run are not forced on whoever replays it.
            if recorded == own || replayed.outcome.verdict == Verdict::Holds {
                return Ok((replayed, None));
            }
        }
        let variant = self.document.under(recorded)?;
        Ok((replay_on(&variant, scenario), Some(variant)))
    }

    /// Replays the scenarios of a file, given as its bytes or as why it cannot be read. Those of
    /// the document's options that are not at their defaults win over the recorded ones.
    pub fn replay_file(self, file: &str, bytes: Result<Vec<u8>>) -> Vec<TestCase> {
        let case = |name: String, result| TestCase {
            file: file.to_owned(),
            name,
            result,
        };
        let scenarios = match bytes.and_then(|bytes| read_scenarios(&bytes)) {
            Ok(scenarios) => scenarios,
            Err(error) => return vec![case(file.to_owned(), Err(error))],
        };
        let mut cases = Vec::new();
        for mut scenario in scenarios {
            scenario.options = overridden(scenario.options, self.document.options);
            let result = self.replay(&scenario);
            cases.push(case(scenario.name, result));
        }
        cases
    }

    pub fn coverage<'r>(self, replays: impl IntoIterator<Item = &'r Replayed>) -> Coverage {
        let executor = self.document.executor();
        let mut reached = Vec::new();
        for replayed in replays {
            reached.extend(&replayed.reached);
        }
        Coverage {
            elements: executor.coverable().count(),
            uncovered: executor.ids(executor.uncovered(&reached)),
        }
    }

    /// Replays each text's scenario. One that cannot be read gets the verdict unknown.
    pub fn suite(self, texts: &[String]) -> Suite {
        let mut replays = Vec::new();
        let mut played = Vec::new();
        for text in texts {
            match self.replay_text(text) {
                Ok((scenario, replayed, variant)) => {
                    let document = variant.as_ref().unwrap_or(self.document);
                    replays.push(Replay::shown(document, &scenario, &replayed.outcome));
                    played.push(replayed);
                }
                Err(error) => replays.push(Replay::failed(self.document, error)),
            }
        }
        Suite {
            replays,
            coverage: self.coverage(&played),
        }
    }

    fn replay_text(self, text: &str) -> Result<(Scenario, Replayed, Option<Document>)> {
        let scenario = Scenario::read(text)?.swap_remove(0);
        let (replayed, variant) = self.replay_with_variant(&scenario)?;
        Ok((scenario, replayed, variant))
    }
}

fn replay_on(document: &Document, scenario: &Scenario) -> Replayed {
    let executor = document.executor();
    let mut outcome = executor.replay(scenario, document.budget());
    values::check(document, scenario, &mut outcome);
    if outcome.verdict == Verdict::Violated && !scenario.knows_expressions() {
        replay_with_free_choices(document, scenario, &mut outcome);
    }
    Replayed {
        reached: executor.reached(&outcome.steps),
        outcome,
    }
}

/// A scenario that was recorded when most conditions were free choices is judged so. The outcome keeps
/// the steps that the conditions allow.
fn replay_with_free_choices(document: &Document, scenario: &Scenario, outcome: &mut Outcome) {
    let has_conditions = document.data.program().is_some();
    let free =
        has_conditions.then(|| document.guided_by(Guides::DeclaredInAnyOrder, document.options));
    let Some(Ok(free)) = free else {
        return;
    };
    let replayed = free.executor().replay(scenario, free.budget());
    if replayed.verdict == Verdict::Holds {
        outcome.verdict = Verdict::Holds;
        outcome.elements.clear();
        outcome.message = format!(
            "{} It was recorded with free choices, and the conditions allow only its first {}.",
            replayed.message,
            counted(outcome.steps.len(), "step")
        );
        outcome.trace = replayed.trace;
    }
}

fn overridden(recorded: Options, given: Options) -> Options {
    let is_network_given = given.network != Options::default().network;
    Options {
        network: if is_network_given {
            given.network
        } else {
            recorded.network
        },
        instances: given.instances.or(recorded.instances),
        repeats: given.repeats.or(recorded.repeats),
        unfair: given.unfair,
    }
}
