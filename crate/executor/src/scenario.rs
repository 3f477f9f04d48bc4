//! The scenario file: a named run, and how it ended. `docs/scenarios.md` describes it.

use super::RecordedStep;
use faultline_base::error::{Error, Position, Result};
use faultline_bpmn::compile::Options;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const FORMAT: &str = "faultline-scenario";
const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(expecting = "a scenario")]
pub struct Scenario {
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
            if !version.is_some_and(|version| (1..=VERSION).contains(&version)) {
                let found = version.map_or("no version".to_owned(), |version| {
                    format!("version {version}")
                });
                return Err(Error::new(format!(
                    "The scenario has {found}, and this Faultline reads versions 1 to {VERSION}."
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
            Some(("version", json(&VERSION))),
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
    let parsed = if is_list {
        serde_json::from_str(text)
    } else {
        serde_json::from_str(text).map(|one| vec![one])
    };
    parsed.map_err(|cause| {
        // serde_json counts columns in bytes.
        let line = text
            .split('\n')
            .nth(cause.line().saturating_sub(1))
            .unwrap_or_default();
        let before: Vec<char> = line
            .char_indices()
            .take_while(|&(at, _)| at < cause.column())
            .map(|(_, letter)| letter)
            .collect();
        let reason = match before.last() {
            _ if cause.is_eof() => "it is cut off".to_owned(),
            Some('“' | '”' | '‘' | '’') if cause.is_syntax() => {
                "JSON needs straight quotes, not curly ones".to_owned()
            }
            Some(space) if cause.is_syntax() && space.is_whitespace() && !space.is_ascii() => {
                "JSON allows only plain spaces between its parts".to_owned()
            }
            _ => cause.to_string().replace(
                &format!(" at line {} column {}", cause.line(), cause.column()),
                "",
            ),
        };
        let position = Position {
            line: cause.line() as u32,
            column: before.len().max(1) as u32,
            length: 1,
        };
        Error::at_position(position, format!("The scenario is damaged: {reason}."))
    })
}
