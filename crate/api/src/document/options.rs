//! Which options a model runs under. A diagram can save options, so that it gets the same verdicts
//! wherever it is opened, and the user can override those.

use crate::Source;
use crate::input::decode;
use faultline_base::{Error, Result};
use faultline_bpmn::compile::{Network, Options};
use faultline_bpmn::data::Declarations;

/// The options that the user gives. They win over those that the main file saves, which win over
/// the defaults.
#[derive(Clone, Copy, Debug, Default)]
pub struct OptionChoice {
    pub network: Option<Network>,
    pub instances: Option<u32>,
    pub repeats: Option<u32>,
    pub unfair: bool,
    pub ignores_saved: bool,
}

/// Exactly these options, whatever the file saves.
impl From<Options> for OptionChoice {
    fn from(options: Options) -> Self {
        Self {
            network: Some(options.network),
            instances: options.instances,
            repeats: options.repeats,
            unfair: options.unfair,
            ignores_saved: true,
        }
    }
}

impl OptionChoice {
    /// The options for a file that is not opened yet. One that cannot be read saves none, and says
    /// why when it is opened.
    pub fn for_source(&self, source: &Source) -> Result<Options> {
        let text = decode(&source.bytes).unwrap_or_default();
        self.resolve(&Declarations::read(&text).unwrap_or_default().options)
    }

    pub(crate) fn resolve(&self, saved: &[(String, String)]) -> Result<Options> {
        let saved = if self.ignores_saved {
            Options::default()
        } else {
            from_saved(saved)?
        };
        Ok(Options {
            network: self.network.unwrap_or(saved.network),
            instances: self.instances.or(saved.instances),
            repeats: self.repeats.or(saved.repeats),
            unfair: self.unfair || saved.unfair,
        })
    }
}

fn from_saved(saved: &[(String, String)]) -> Result<Options> {
    let mut options = Options::default();
    for (name, value) in saved {
        let wrong = || Error::new(format!("The saved option `{name}` cannot be \"{value}\"."));
        match name.as_str() {
            "network" => options.network = value.parse().map_err(|_| wrong())?,
            "instances" => options.instances = Some(value.parse().map_err(|_| wrong())?),
            "repeats" => options.repeats = Some(value.parse().map_err(|_| wrong())?),
            "unfair" => options.unfair = value.parse().map_err(|_| wrong())?,
            _ => {
                return Err(Error::new(format!(
                    "The file saves an option `{name}`, which Faultline does not know."
                )));
            }
        }
    }
    Ok(options)
}

/// The name and value of each option that is not at its default.
pub(crate) fn to_saved(options: &Options) -> Vec<(String, String)> {
    let mut saved = Vec::new();
    let mut save = |name: &str, value: String| saved.push((name.to_owned(), value));
    if options.network != Options::default().network {
        save("network", options.network.name().to_owned());
    }
    if let Some(most) = options.instances {
        save("instances", most.to_string());
    }
    if let Some(most) = options.repeats {
        save("repeats", most.to_string());
    }
    if options.unfair {
        save("unfair", "true".to_owned());
    }
    saved
}
