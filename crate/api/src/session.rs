//! An opened model.

use super::{Kind, bpel, choreography, petri};
use faultline_base::text::decode;
use faultline_base::{Error, Result};
use faultline_bpmn as bpmn;
use faultline_bpmn::compile::{Compiled, Options, compile};
use faultline_bpmn::data::Data;
use faultline_bpmn::{Flaw, Model, Problem};
use faultline_check::engine::Budget;
use faultline_check::net::Net;
use std::rc::Rc;

/// A file as the user gave it.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Session {
    pub kind: Kind,
    /// The name of each source.
    pub names: Vec<String>,
    /// The text of each source.
    pub texts: Vec<String>,
    pub model: Model,
    pub data: Data,
    pub options: Options,
    pub net: Rc<Net>,
    pub problems: Vec<Problem>,
    pub assumptions: Vec<String>,
    pub(super) reader: Reader,
}

/// What each kind of input is read into.
#[derive(Default)]
pub struct Opened {
    /// Empty for input that has no form as BPMN.
    pub model: Model,
    pub data: Data,
    pub net: Net,
    pub problems: Vec<Problem>,
    pub assumptions: Vec<String>,
}

impl Opened {
    pub fn compiled(model: Model, data: Data, options: &Options) -> Result<Self> {
        let Compiled {
            net,
            problems,
            assumptions,
        } = compile(&model, &data, options)?;
        Ok(Self {
            model,
            data,
            net,
            problems,
            assumptions,
        })
    }
}

pub(super) type Reader = fn(Kind, &[String], &[String], &Options, &Budget) -> Result<Opened>;

impl Session {
    /// The first source is the model. The others supply what it calls or imports.
    pub fn open(sources: &[Source], options: Options) -> Result<Self> {
        Self::open_within(sources, options, &Budget::default())
    }

    /// [`Self::open`] under the host's limits, since the reader of BPEL searches.
    pub fn open_within(sources: &[Source], options: Options, budget: &Budget) -> Result<Self> {
        let names: Vec<String> = sources.iter().map(|source| source.name.clone()).collect();
        let text = |source: &Source| {
            decode(&source.bytes).map_err(|error| naming(&names, &source.name, error))
        };
        let texts = sources.iter().map(text).collect::<Result<_>>()?;
        Self::read(names, texts, options, read_any, budget)
    }

    /// Opens one file of processes and collaborations, so that a program that calls nothing else
    /// lacks the other readers.
    pub fn open_bpmn(name: String, text: String, options: Options) -> Result<Self> {
        let reader: Reader = |kind, names, texts, options, _| match kind {
            Kind::Bpmn => read_bpmn(names, texts, options),
            _ => Err(Error::new("This is not a BPMN process or collaboration.")),
        };
        Self::read(vec![name], vec![text], options, reader, &Budget::default())
    }

    /// The same model under other options.
    pub fn under(&self, options: Options) -> Result<Self> {
        Self::read(
            self.names.clone(),
            self.texts.clone(),
            options,
            self.reader,
            &Budget::default(),
        )
    }

    /// The session with another text for its first file.
    pub(super) fn revised(&self, text: &str) -> Result<Self> {
        let mut texts = self.texts.clone();
        texts[0] = text.to_owned();
        Self::read(
            self.names.clone(),
            texts,
            self.options,
            read_any,
            &Budget::default(),
        )
    }

    /// Other files call these processes, so what they throw is judged with those.
    pub fn leave_throws_to_callers(&mut self, is_called: impl Fn(&str) -> bool) {
        let is_theirs = |it: &Problem| {
            matches!(it.flaw, Flaw::UncaughtError | Flaw::UncaughtEscalation)
                && it.related.iter().any(|root| is_called(root))
        };
        self.problems.retain(|problem| !is_theirs(problem));
    }

    fn read(
        names: Vec<String>,
        texts: Vec<String>,
        options: Options,
        reader: Reader,
        budget: &Budget,
    ) -> Result<Self> {
        let kind = Kind::of(
            texts
                .first()
                .ok_or_else(|| Error::new("No file was given."))?,
        );
        let Opened {
            model,
            data,
            net,
            problems,
            assumptions,
        } = reader(kind, &names, &texts, &options, budget)?;
        Ok(Self {
            kind,
            names,
            texts,
            model,
            data,
            options,
            net: Rc::new(net),
            problems,
            assumptions,
            reader,
        })
    }
}

fn read_any(
    kind: Kind,
    names: &[String],
    texts: &[String],
    options: &Options,
    budget: &Budget,
) -> Result<Opened> {
    match kind {
        Kind::Bpmn => read_bpmn(names, texts, options),
        Kind::Choreography => choreography::open(names, texts, options),
        Kind::Lts => Ok(Opened {
            net: faultline_nets::aut::read_aut(&texts[0])?,
            ..Opened::default()
        }),
        Kind::Net => petri::open(names, texts, options),
        Kind::Bpel => bpel::open(names, texts, options, budget),
    }
}

fn read_bpmn(names: &[String], texts: &[String], options: &Options) -> Result<Opened> {
    let model =
        bpmn::read(&texts.iter().map(String::as_str).collect::<Vec<_>>()).map_err(|error| {
            let alone = |(name, text): (&String, &String)| {
                Some(naming(names, name, bpmn::read(&[text]).err()?))
            };
            names.iter().zip(texts).find_map(alone).unwrap_or(error)
        })?;
    let data = Data::declared(&texts[0], &model)?;
    Opened::compiled(model, data, options)
}

/// Says which file an error is in, where there are several.
pub(super) fn naming(names: &[String], name: &str, error: Error) -> Error {
    match names.len() {
        1 => error,
        _ => Error {
            message: format!("{name}: {}", error.message),
            ..error
        },
    }
}
