//! The two halves of each front end: parsing, which happens once, and translating to a net, which
//! happens again under other options.

use crate::findings::{ConditionJudge, Conditions};
use crate::input::{InputKind, blame_file, resources, stem};
use faultline_base::text::parse_xml;
use faultline_base::{Error, Result};
use faultline_bpel as bpel;
use faultline_bpmn as bpmn;
use faultline_bpmn::compile::{Compiled, Options, Trail, compile};
use faultline_bpmn::data::{Data, Declarations, Guides, Resources};
use faultline_bpmn::{Model, Problem};
use faultline_check::engine::Budget;
use faultline_check::net::Net;
use faultline_choreography::{Interactions, compile_choreography};
use faultline_nets::aut::read_aut;
use faultline_nets::petri::{self, PetriNet};
use faultline_nets::service;
use std::rc::Rc;

/// All of a document that does not depend on options. Clones share it.
#[derive(Clone)]
pub(super) struct Input {
    pub kind: InputKind,
    pub names: Vec<String>,
    pub texts: Rc<Vec<String>>,
    pub parsed: Rc<Parsed>,
    /// A pointer, so that a program that reads only BPMN links no other translation.
    translator: fn(&Parsed, &Options, &Budget) -> Result<Translation>,
    /// For the same reason, a sketch has none.
    pub condition_judge: Option<&'static dyn ConditionJudge>,
}

/// What a front end has read.
pub(crate) enum Parsed {
    Bpmn {
        model: Rc<Model>,
        data: Rc<Data>,
    },
    Choreography {
        /// As it is drawn. Compiling works on a copy, which it changes.
        model: Box<Model>,
        interactions: Interactions,
        data: Rc<Data>,
    },
    Lts(Rc<Net>),
    /// Several nets that are opened together are composed.
    Net(PetriNet),
    Bpel(Box<bpel::Files>),
    /// They are read by [`crate::decisions`].
    Decisions,
}

/// What a front end makes of its parsed form under one set of options.
#[derive(Default)]
pub(super) struct Translation {
    pub model: Rc<Model>,
    pub data: Rc<Data>,
    pub net: Rc<Net>,
    pub problems: Vec<Problem>,
    pub assumptions: Vec<String>,
    pub trail: Rc<Trail>,
}

impl Input {
    pub fn read(names: Vec<String>, texts: Vec<String>) -> Result<Self> {
        let Some(main) = texts.first() else {
            return Err(Error::new("No file was given."));
        };
        if resources::is_form(main) {
            return Err(Error::new(
                "This is a form. Open it together with the process that shows it.",
            ));
        }
        let kind = InputKind::of(main);
        let mut files = Vec::from_iter(names.into_iter().zip(texts));
        files[1..].sort_by_key(|(_, text)| resources::is_resource(text));
        let (names, texts): (Vec<String>, Vec<String>) = files.into_iter().unzip();
        let parsed = match kind {
            InputKind::Bpmn => {
                let diagrams = 1 + texts[1..].partition_point(|text| !resources::is_resource(text));
                let resources = resources::read(&names, &names[diagrams..], &texts[diagrams..])?;
                parse_bpmn(&names, &texts[..diagrams], resources)?
            }
            InputKind::Choreography => parse_choreography(&names, &texts)?,
            InputKind::Lts => Parsed::Lts(Rc::new(read_aut(&texts[0])?)),
            InputKind::Net => parse_nets(&names, &texts)?,
            InputKind::Bpel => parse_bpel(&names, &texts)?,
            InputKind::Decisions => {
                parse_xml(&texts[0])?;
                Parsed::Decisions
            }
        };
        Ok(Self {
            kind,
            names,
            texts: Rc::new(texts),
            parsed: Rc::new(parsed),
            translator: translate_any,
            condition_judge: Some(&Conditions),
        })
    }

    pub fn read_sketch(name: String, text: String) -> Result<Self> {
        if InputKind::of(&text) != InputKind::Bpmn {
            return Err(not_bpmn());
        }
        let model = bpmn::read(&[&text])?;
        let data = Data::of_sketch(Declarations::read(&text)?, &model);
        let data = data.ok_or_else(|| Error::new("This diagram has expressions or variables."))?;
        Ok(Self {
            kind: InputKind::Bpmn,
            parsed: Rc::new(Parsed::Bpmn {
                model: Rc::new(model),
                data: Rc::new(data),
            }),
            names: vec![name],
            texts: Rc::new(vec![text]),
            translator: translate_bpmn,
            condition_judge: None,
        })
    }

    /// The same diagram as if it held these declarations, and only these conditions counted. Its text
    /// stays as it is.
    pub fn declaring(&self, declarations: Declarations, guides: Guides) -> Result<Self> {
        let Parsed::Bpmn { model, data } = &*self.parsed else {
            return Err(not_bpmn());
        };
        let data = Rc::new(Data::resolve(
            declarations,
            model,
            data.resources.clone(),
            guides,
        )?);
        Ok(Self {
            parsed: Rc::new(Parsed::Bpmn {
                model: model.clone(),
                data,
            }),
            ..self.clone()
        })
    }

    /// The name and value of each option that the main file saves.
    pub fn saved_options(&self) -> &[(String, String)] {
        match &*self.parsed {
            Parsed::Bpmn { data, .. } | Parsed::Choreography { data, .. } => {
                &data.declarations.options
            }
            Parsed::Lts(_) | Parsed::Net(_) | Parsed::Bpel(_) | Parsed::Decisions => &[],
        }
    }

    /// It takes a budget because the translation of BPEL searches.
    pub fn translate(&self, options: &Options, budget: &Budget) -> Result<Translation> {
        (self.translator)(&self.parsed, options, budget)
    }
}

fn not_bpmn() -> Error {
    Error::new("This is not a BPMN process or collaboration.")
}

fn parse_bpmn(names: &[String], texts: &[String], resources: Resources) -> Result<Parsed> {
    let all: Vec<&str> = texts.iter().map(String::as_str).collect();
    let model = bpmn::read(&all).map_err(|error| locate_bpmn_error(names, texts, error))?;
    let declarations = Declarations::read(&texts[0])?;
    Ok(Parsed::Bpmn {
        data: Rc::new(Data::resolve(
            declarations,
            &model,
            Rc::new(resources),
            Guides::AllExpressions,
        )?),
        model: Rc::new(model),
    })
}

fn parse_choreography(names: &[String], texts: &[String]) -> Result<Parsed> {
    let all: Vec<&str> = texts.iter().map(String::as_str).collect();
    let (model, interactions) =
        Interactions::read(&all).map_err(|error| locate_bpmn_error(names, texts, error))?;
    let declarations = Declarations::read(&texts[0])?;
    Ok(Parsed::Choreography {
        data: Rc::new(Data::resolve(
            declarations,
            &model,
            Rc::default(),
            Guides::Declared,
        )?),
        model: Box::new(model),
        interactions,
    })
}

/// The BPMN reader does not say which of its files an error is in. So this gives the error of the
/// first file that cannot be read alone, if there is one.
fn locate_bpmn_error(names: &[String], texts: &[String], error: Error) -> Error {
    for (name, text) in names.iter().zip(texts) {
        if let Err(own) = bpmn::read(&[text]) {
            return blame_file(names, name, own);
        }
    }
    error
}

fn parse_nets(names: &[String], texts: &[String]) -> Result<Parsed> {
    let mut nets = Vec::new();
    for (name, text) in names.iter().zip(texts) {
        let read = if service::is_automaton(text) {
            service::read_as_net(text)
        } else {
            petri::read(text)
        };
        let mut net = read.map_err(|error| blame_file(names, name, error))?;
        if net.name.is_empty() {
            net.name = stem(name).to_owned();
        }
        nets.push(net);
    }
    let whole = match nets.len() {
        1 => nets.remove(0),
        _ => petri::compose(&Vec::from_iter(&nets))?,
    };
    Ok(Parsed::Net(whole))
}

fn parse_bpel(names: &[String], texts: &[String]) -> Result<Parsed> {
    match bpel::Files::read(names, texts) {
        Ok(files) => Ok(Parsed::Bpel(Box::new(files))),
        Err((0, error)) => Err(error),
        Err((file, error)) => Err(blame_file(names, &names[file], error)),
    }
}

fn translate_bpmn(parsed: &Parsed, options: &Options, _: &Budget) -> Result<Translation> {
    let Parsed::Bpmn { model, data } = parsed else {
        return Err(not_bpmn());
    };
    let compiled = compile(model, data, options)?;
    Ok(Translation::new(model.clone(), data.clone(), compiled))
}

fn translate_any(parsed: &Parsed, options: &Options, budget: &Budget) -> Result<Translation> {
    match parsed {
        Parsed::Bpmn { .. } => translate_bpmn(parsed, options, budget),
        Parsed::Choreography {
            model,
            interactions,
            data,
        } => {
            let mut model = Model::clone(model);
            let compiled = compile_choreography(&mut model, interactions, data, options)?;
            Ok(Translation::new(Rc::new(model), data.clone(), compiled))
        }
        Parsed::Lts(net) => Ok(Translation {
            net: net.clone(),
            ..Translation::default()
        }),
        Parsed::Net(net) => Ok(Translation {
            net: Rc::new(petri::compile(net)),
            assumptions: net.assumptions.clone(),
            ..Translation::default()
        }),
        Parsed::Decisions => Ok(Translation::default()),
        Parsed::Bpel(files) => {
            let model = bpel::translate(bpel::Files::clone(files), options, budget)?.model;
            let data = Data::default();
            let compiled = compile(&model, &data, options)?;
            Ok(Translation::new(Rc::new(model), Rc::new(data), compiled))
        }
    }
}

impl Translation {
    fn new(model: Rc<Model>, data: Rc<Data>, compiled: Compiled) -> Self {
        Self {
            model,
            data,
            net: Rc::new(compiled.net),
            problems: compiled.problems,
            assumptions: compiled.assumptions,
            trail: Rc::new(compiled.trail),
        }
    }
}
