//! The model as a file for other tools.

mod bpmn;
mod petri;

pub use petri::write_net;

pub use faultline_export::z::Notation;

use crate::choreography::ChoreographyQuery;
use crate::document::Parsed;
use crate::input::{FileContent, FileFormat};
use crate::{Document, InputKind};
use faultline_base::{Error, Result};
use faultline_check::net::Role;
use faultline_export::aut::{AutDialect, write_aut};
use faultline_export::{csp, promela, write_lnt, z};
use serde::Deserialize;

/// The name of an LNT module whose file has none.
const DEFAULT_MODULE: &str = "model";

/// Writes a document in other formats.
#[derive(Clone, Copy)]
pub struct Exporter<'a> {
    pub(crate) document: &'a Document,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify), tsify(rename = "Format"))]
#[serde(rename_all = "kebab-case")]
pub enum ExportFormat {
    Bpmn,
    /// With the additions of ProM and Wendy.
    Pnml,
    /// As the standard's grammar allows.
    #[serde(rename = "pnml-2009")]
    Pnml2009,
    Owfn,
    Aut,
    AutMcrl2,
    Promela,
    Lnt,
    Csp,
    Z,
}

/// What some formats take besides the model.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExportDetails<'a> {
    /// It becomes the first claim of a Promela model.
    pub rule: Option<&'a str>,
    /// The name of the file without its ending. CADP wants an LNT module to have the same.
    pub file_stem: Option<&'a str>,
}

impl ExportFormat {
    /// For the formats that hold an LTS.
    pub fn aut_dialect(self) -> Option<AutDialect> {
        match self {
            Self::Aut => Some(AutDialect::Cadp),
            Self::AutMcrl2 => Some(AutDialect::Mcrl2),
            _ => None,
        }
    }
}

impl From<ExportFormat> for FileContent {
    fn from(format: ExportFormat) -> Self {
        use ExportFormat::{Aut, AutMcrl2, Bpmn, Csp, Lnt, Owfn, Pnml, Pnml2009, Promela, Z};
        match format {
            Bpmn => Self::Model(FileFormat::Bpmn),
            Pnml | Pnml2009 => Self::Model(FileFormat::Pnml),
            Owfn => Self::Model(FileFormat::Owfn),
            Aut | AutMcrl2 => Self::Model(FileFormat::Aut),
            Promela | Lnt | Csp | Z => Self::Other,
        }
    }
}

impl Exporter<'_> {
    pub fn write(self, format: ExportFormat) -> Result<String> {
        self.write_with(format, ExportDetails::default())
    }

    pub fn write_with(self, format: ExportFormat, details: ExportDetails) -> Result<String> {
        match format {
            ExportFormat::Bpmn => self.bpmn(),
            ExportFormat::Pnml | ExportFormat::Pnml2009 | ExportFormat::Owfn => {
                let net = self
                    .document
                    .bounded(|bounded| bounded.exporter().petri())?;
                write_net(&net, format, self.document.budget())
            }
            ExportFormat::Aut => self.aut(AutDialect::Cadp),
            ExportFormat::AutMcrl2 => self.aut(AutDialect::Mcrl2),
            ExportFormat::Promela => self.promela(details.rule),
            ExportFormat::Lnt => self.lnt(details.file_stem.unwrap_or(DEFAULT_MODULE)),
            ExportFormat::Csp => self.csp(),
            ExportFormat::Z => self.z(Notation::Latex),
        }
    }

    /// What a file in this format assumes: the small bounds, if the format needs a finite model.
    pub fn assumptions(self, format: ExportFormat) -> Vec<String> {
        let needs_finite_model = match format {
            ExportFormat::Z => false,
            ExportFormat::Bpmn => self.document.kind == InputKind::Bpel,
            _ => true,
        };
        match self.document.small_bounds() {
            Some(bounds) if needs_finite_model => vec![bounds.to_string()],
            _ => Vec::new(),
        }
    }

    /// For a choreography: the minimal peer of the participant with this name, or without a name
    /// the minimal automaton of the whole.
    pub fn minimal_aut(
        self,
        query: &ChoreographyQuery,
        participant: Option<&str>,
        dialect: AutDialect,
    ) -> Result<String> {
        self.document.require_runnable()?;
        let study = self.document.choreography(query)?;
        study.minimal_aut(participant, dialect)
    }

    /// The state space in the Aldebaran format.
    fn aut(self, dialect: AutDialect) -> Result<String> {
        let document = self.document;
        document.require_runnable()?;
        document.bounded(|bounded| write_aut(&bounded.net, dialect, bounded.budget()))
    }

    /// The model for CADP.
    pub fn lnt(self, module: &str) -> Result<String> {
        let document = self.document;
        document.require_runnable()?;
        document.bounded(|bounded| write_lnt(&bounded.net, module))
    }

    /// The model for SPIN. Its first claim is `rule` if there is one, and the saved rules follow.
    pub fn promela(self, rule: Option<&str>) -> Result<String> {
        let document = self.document;
        let model = document.bounded(|bounded| finite_promela(bounded, rule))?;
        Ok(match document.small_bounds() {
            Some(bounds) => format!("/* {bounds} */\n{model}"),
            None => model,
        })
    }

    /// The model for PAT.
    pub fn csp(self) -> Result<String> {
        self.document.bounded(finite_csp)
    }

    pub fn z(self, notation: Notation) -> Result<String> {
        match self.document.parsed() {
            Parsed::Bpel(files) => Ok(z::specification(files)?.text(notation)),
            _ => Err(Error::new(
                "Z is written from WSDL, or from a BPEL process with its WSDL. This file is \
                 neither.",
            )),
        }
    }
}

fn finite_promela(document: &Document, rule: Option<&str>) -> Result<String> {
    let mut claims = Vec::new();
    if let Some(text) = rule {
        claims.push(("property".to_owned(), document.rules().read(text)?));
    }
    for saved in &document.data.declarations.rules {
        let claim = document.rules().read(&saved.text).map_err(|error| {
            let (name, reason) = (&saved.name, error.message);
            Error::new(format!(
                "The saved rule \"{name}\" cannot be read. {reason}"
            ))
        })?;
        claims.push((saved.name.clone(), claim));
    }
    promela(&document.net, &document.data, &claims)
}

/// CSP# that follows the structure of the source where that can be done, and else the net.
fn finite_csp(document: &Document) -> Result<String> {
    document.require_runnable()?;
    let Document {
        model,
        net,
        data,
        options,
        ..
    } = document;
    let has_messages = net.places.iter().any(|place| place.role == Role::Message);
    let structured = match document.parsed() {
        Parsed::Bpel(files) if model.processes.len() == 1 => {
            let files = faultline_bpel::Files::clone(files);
            let translation = faultline_bpel::translate(files, options, document.budget())?;
            Some(csp::from_plan(&translation.plans, options))
        }
        Parsed::Bpmn { .. } if !has_messages && data.is_inert(model) => csp::from_blocks(model),
        _ => None,
    };
    structured.map_or_else(|| csp::from_net(net), Ok)
}
