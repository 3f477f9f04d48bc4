//! Turns the text of a rule, in any of its languages, into a [`Property`] of one net.
//!
//! It runs no search, and reads no model file.

mod activity;
mod binder;
pub mod chart;
mod circumstances;
pub mod forms;
pub mod gpsl;
pub mod logic;
mod mcl;
mod mentions;
pub mod names;
mod reading;
mod renaming;
pub mod sentence;

pub use circumstances::circumstances;
pub use reading::RuleReading;
pub use renaming::Renaming;

use binder::Binder;
use faultline_base::Result;
use faultline_bpmn::data::Data;
use faultline_check::net::Net;
use faultline_check::property::Property;
use logic::{Formula, Formulas};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Sentence,
    Gpsl,
    Mcl,
    Chart,
}

impl Language {
    pub fn of(text: &str) -> Self {
        match text {
            _ if mcl::recognizes(text) => Self::Mcl,
            _ if chart::recognizes(text) => Self::Chart,
            _ if sentence::recognizes(text) => Self::Sentence,
            _ => Self::Gpsl,
        }
    }
}

/// A compiled rule, with what helps to explain it.
#[derive(Clone, Debug)]
pub struct Rule {
    pub property: Property,
    /// The GPSL formula that a sentence stands for.
    pub formula: Option<String>,
    /// What must hold, over the atoms of `property`, if the rule is a formula.
    pub ltl: Option<(Formulas, Formula)>,
    /// Says where the rule may not mean what its author thinks.
    pub advice: Option<String>,
    /// How GPSL writes each atom of `property`.
    pub spellings: Vec<String>,
    pub vacuities: Vec<Vacuity>,
}

/// A second check that tells whether a rule holds for a poor reason.
#[derive(Clone, Debug)]
pub struct Vacuity {
    pub property: Property,
    /// Whether `remark` applies when `property` is violated, or when it holds.
    pub if_violated: bool,
    pub remark: String,
}

impl Rule {
    /// Tells the language from the text.
    pub fn read(text: &str, net: &Net, data: &Data) -> Result<Rule> {
        let binder = Binder::new(text, net, data);
        match Language::of(text) {
            Language::Sentence => sentence::compile(binder),
            Language::Gpsl => gpsl::compile(binder),
            Language::Mcl => mcl::compile(binder),
            Language::Chart => chart::compile(binder),
        }
    }
}

pub fn compile(text: &str, net: &Net, data: &Data) -> Result<Property> {
    Ok(Rule::read(text, net, data)?.property)
}
