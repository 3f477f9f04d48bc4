//! The scenario file: a named run, and how it ended. `docs/scenarios.md` describes it.

use super::RecordedStep;
use faultline_base::error::{Error, Result};
use faultline_base::text::parse_json;
use faultline_bpmn::compile::Options;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const FORMAT: &str = "faultline-scenario";

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(expecting = "a scenario")]
pub struct Scenario {
    /// That of the file's format, but at least 2. From 3 on, its run was recorded with all conditions
    /// read.
    pub version: u32,
    pub name: String,
    /// What it was recorded under, and so is replayed under.
    #[serde(default)]
    pub options: Options,
    pub steps: Vec<RecordedStep>,
    /// The steps after this many repeat forever.
    #[serde(rename = "loop")]
    pub loop_start: Option<usize>,
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Finished,
    /// Tokens are left, and no step is possible.
    Stuck,
    /// Steps are possible, but the run can never finish.
    Doomed,
    /// Steps are possible.
    Running,
}

/// Read before the rest, so that another kind of file is not refused for some field that it lacks.
#[derive(Deserialize)]
#[serde(expecting = "a scenario")]
struct Header {
    format: Option<String>,
    version: Option<u32>,
}

impl Scenario {
    pub const VERSION: u32 = 3;

    /// Whether every expression had a say in its run, and not only those on declared variables.
    pub fn knows_expressions(&self) -> bool {
        self.version >= 3
    }
    /// Reads a file that holds one scenario, or a list of them.
    pub fn read(text: &str) -> Result<Vec<Scenario>> {
        if text.trim().is_empty() {
            return Err(Error::new("The scenario file is empty."));
        }
        let headers = parse::<Header>(text)?;
        if headers.is_empty() {
            return Err(Error::new("The file holds no scenario."));
        }
        for Header { format, version } in &headers {
            if format.as_deref() != Some(FORMAT) {
                return Err(Error::new(format!(
                    "This is not a scenario: it lacks \"format\": \"{FORMAT}\"."
                )));
            }
            if !version.is_some_and(|version| (1..=Self::VERSION).contains(&version)) {
                let found = version.map_or("no version".to_owned(), |version| {
                    format!("version {version}")
                });
                return Err(Error::new(format!(
                    "The scenario has {found}, and this Faultline reads versions 1 to {}.",
                    Self::VERSION
                )));
            }
        }
        let mut scenarios = parse::<Scenario>(text)?;
        // In version 1 a scenario always has bounds, and leaves them out where they are the
        // smallest.
        for (scenario, _) in scenarios
            .iter_mut()
            .zip(headers)
            .filter(|(_, header)| header.version == Some(1))
        {
            scenario.options = scenario.options.bounded();
            scenario.version = 2;
        }
        let steps = scenarios.iter().flat_map(|scenario| &scenario.steps);
        if steps
            .filter_map(|step| step.values.as_ref())
            .any(|values| !values.0.get().starts_with('{'))
        {
            return Err(Error::new(
                "The `values` of a step must be an object, such as {\"amount\": 1000}.",
            ));
        }
        match scenarios.iter().find(|scenario| {
            scenario
                .loop_start
                .is_some_and(|start| start > scenario.steps.len())
        }) {
            Some(Scenario { name, .. }) => Err(Error::new(format!(
                "The loop of \"{name}\" starts after its last step."
            ))),
            None => Ok(scenarios),
        }
    }

    /// JSON with a step on each line, so that it reads and compares well.
    pub fn write(&self) -> String {
        let steps: Vec<String> = self
            .steps
            .iter()
            .map(|step| format!("\n    {}", json(step)))
            .collect();
        let fields = [
            Some(("format", json(&FORMAT))),
            Some(("version", json(&self.version))),
            Some(("name", json(&self.name))),
            (self.options != Options::default()).then(|| ("options", json(&self.options))),
            Some(("steps", format!("[{}\n  ]", steps.join(",")))),
            self.loop_start.map(|start| ("loop", json(&start))),
            Some(("ending", json(&self.ending))),
        ];
        let lines: Vec<String> = fields
            .into_iter()
            .flatten()
            .map(|(key, value)| format!("  \"{key}\": {value}"))
            .collect();
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("only maps whose keys are not strings fail to serialize")
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<Vec<T>> {
    let is_list = text.trim_start().starts_with('[');
    const DAMAGED: &str = "The scenario is damaged";
    if is_list {
        parse_json(text, DAMAGED)
    } else {
        parse_json(text, DAMAGED).map(|one| vec![one])
    }
}
