//! The options that a diagram carries, so that it gets the same verdicts wherever it is opened.

use super::{Options, Session, Source};
use faultline_base::text::decode;
use faultline_base::{Error, Result};
use faultline_bpmn::data::Declarations;

impl Source {
    /// The defaults, where the file has no options. One that cannot be read has none, and says why
    /// when it is opened.
    pub fn saved_options(&self) -> Result<Options> {
        saved_options(&decode(&self.bytes).unwrap_or_default())
    }
}

/// As [`Source::saved_options`], from the file's text.
pub fn saved_options(text: &str) -> Result<Options> {
    let declarations = Declarations::read(text).unwrap_or_default();
    let mut options = Options::default();
    for (name, value) in &declarations.options {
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

impl Session {
    /// The main file's text, with those of the session's options saved in it that are not at their
    /// defaults.
    pub fn with_options_saved(&self) -> Result<String> {
        let Options {
            network,
            instances,
            repeats,
            unfair,
        } = self.options;
        let values = [
            (
                "network",
                (network != Options::default().network).then(|| network.name().to_owned()),
            ),
            ("instances", instances.map(|most| most.to_string())),
            ("repeats", repeats.map(|most| most.to_string())),
            ("unfair", unfair.then(|| unfair.to_string())),
        ];
        let options = Vec::from_iter(
            values
                .into_iter()
                .filter_map(|(name, value)| Some((name.to_owned(), value?))),
        );
        if options == self.data.declarations.options {
            return Ok(self.texts[0].clone());
        }
        self.with_declarations(&Declarations {
            options,
            ..self.data.declarations.clone()
        })
    }
}
