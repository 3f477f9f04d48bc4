//! An opened model: its files, what was parsed from them, the user's limits, and the searches that
//! are kept.

mod bounds;
mod front_end;
mod options;

pub(crate) use front_end::Parsed;
pub use options::OptionChoice;
pub(crate) use options::to_saved as options_to_save;

use crate::cache::Cache;
use crate::checks::Checks;
use crate::choreography::{ChoreographyQuery, ChoreographyStudy};
use crate::colors::{ColorSearch, Colors};
use crate::decisions::Decisions;
use crate::edit::Editor;
use crate::export::Exporter;
use crate::findings::ConditionJudge;
use crate::input::decode;
use crate::input::{InputKind, Source, blame_file, resources};
use crate::rules::Rules;
use crate::scenarios::ScenarioPlayer;
use crate::service::{ServiceQuery, ServiceSearch, ServiceStudy};
use crate::states::StateCounter;
use crate::stepper::Stepper;
use faultline_base::{Error, Result};
use faultline_bpmn::compile::{Options, Trail};
use faultline_bpmn::data::{Data, Declarations, Guides, Valuation};
use faultline_bpmn::{Flaw, Model, Problem, Vocabulary};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_check::net::Net;
use faultline_executor::Executor;
use faultline_expression::Variables;
use front_end::{Input, Translation};
use std::rc::Rc;
use std::sync::Arc;

/// How many unsupported elements a message names.
const MAX_UNSUPPORTED_TOLD: usize = 3;

pub(crate) fn no_process() -> Error {
    Error::new("This is a DMN file, which has decisions and no process.")
}

/// A model with its files, compiled to a net under one set of options.
pub struct Document {
    pub kind: InputKind,
    /// The name of each file. The first is the main one.
    pub names: Vec<String>,
    /// The text of each file.
    pub texts: Rc<Vec<String>>,
    pub options: Options,
    /// Empty for input that has no form as BPMN.
    pub model: Rc<Model>,
    pub data: Rc<Data>,
    pub net: Rc<Net>,
    pub problems: Vec<Problem>,
    pub assumptions: Vec<String>,
    pub(crate) trail: Rc<Trail>,
    /// The names of variables in all files that are checked along with it.
    pub(crate) project_vocabulary: Option<Arc<Vocabulary>>,
    input: Input,
    budget: Budget,
    pub(crate) caches: Caches,
}

/// The searches that a document keeps. Colorings are keyed by the text of their rule.
#[derive(Default)]
pub(crate) struct Caches {
    pub colors: Cache<Option<String>, ColorSearch>,
    /// The stepper needs two colorings at once: by whether the run finishes, and by a rule.
    pub finishing_advice: Cache<Option<String>, ColorSearch>,
    pub rule_advice: Cache<Option<String>, ColorSearch>,
    pub service: Cache<ServiceQuery, ServiceSearch>,
}

/// Opening, and documents that derive from others.
impl Document {
    /// The first source is the model. The others supply what it calls or imports. Every search
    /// about the document runs under `budget`, from the opening on.
    pub fn open(
        sources: &[Source],
        options: impl Into<OptionChoice>,
        budget: &Budget,
    ) -> Result<Self> {
        let document = Self::open_any(sources, options, budget)?;
        document.require_process()?;
        Ok(document)
    }

    /// As [`Self::open`], but the first source may also be a DMN file.
    pub fn open_any(
        sources: &[Source],
        options: impl Into<OptionChoice>,
        budget: &Budget,
    ) -> Result<Self> {
        let names: Vec<String> = sources.iter().map(|source| source.name.clone()).collect();
        let mut texts = Vec::new();
        for source in sources {
            let text = decode(&source.bytes);
            texts.push(text.map_err(|error| blame_file(&names, &source.name, error))?);
        }
        Self::of_input(Input::read(names, texts)?, &options.into(), budget)
    }

    /// Opens one file of processes and collaborations that has no expressions and no variables. A
    /// program that opens nothing else links neither their languages nor the other front ends.
    pub fn open_sketch(
        name: String,
        text: String,
        options: impl Into<OptionChoice>,
        budget: &Budget,
    ) -> Result<Self> {
        Self::of_input(Input::read_sketch(name, text)?, &options.into(), budget)
    }

    /// The same model under other options. Nothing is parsed again.
    pub fn under(&self, options: Options) -> Result<Self> {
        Self::of_input(self.input.clone(), &options.into(), &self.budget)
    }

    /// The same model under other limits, with none of this one's searches.
    pub fn with_budget(&self, budget: &Budget) -> Self {
        Self {
            kind: self.kind,
            names: self.names.clone(),
            texts: self.texts.clone(),
            options: self.options,
            model: self.model.clone(),
            data: self.data.clone(),
            net: self.net.clone(),
            problems: self.problems.clone(),
            assumptions: self.assumptions.clone(),
            trail: self.trail.clone(),
            project_vocabulary: self.project_vocabulary.clone(),
            input: self.input.clone(),
            budget: budget.clone(),
            caches: Caches::default(),
        }
    }

    /// The document with another text for its main file.
    pub(crate) fn revised(&self, text: &str) -> Result<Self> {
        let mut texts = vec![text.to_owned()];
        texts.extend_from_slice(&self.texts[1..]);
        let input = Input::read(self.names.clone(), texts)?;
        Self::of_input(input, &self.options.into(), &self.budget)
    }

    /// The same diagram as if it held these declarations. Nothing is parsed again.
    pub(crate) fn with_other_declarations(&self, declarations: Declarations) -> Result<Self> {
        Self::of_input(
            self.input.declaring(declarations, Guides::AllExpressions)?,
            &self.options.into(),
            &self.budget,
        )
    }

    /// The same diagram under these options, with only these conditions read.
    pub(crate) fn guided_by(&self, guides: Guides, options: Options) -> Result<Self> {
        let input = self
            .input
            .declaring(self.data.declarations.clone(), guides)?;
        Self::of_input(input, &options.into(), &self.budget)
    }

    fn of_input(input: Input, choice: &OptionChoice, budget: &Budget) -> Result<Self> {
        let options = choice.resolve(input.saved_options())?;
        let Translation {
            model,
            data,
            net,
            problems,
            assumptions,
            trail,
        } = input.translate(&options, budget)?;
        Ok(Self {
            kind: input.kind,
            names: input.names.clone(),
            texts: input.texts.clone(),
            options,
            model,
            data,
            net,
            problems,
            assumptions,
            trail,
            project_vocabulary: None,
            input,
            budget: budget.clone(),
            caches: Caches::default(),
        })
    }

    /// Other files call these processes, so what they throw is judged with those.
    pub fn leave_throws_to_callers(&mut self, is_called: impl Fn(&str) -> bool) {
        self.problems.retain(|problem| {
            let is_uncaught =
                matches!(problem.flaw, Flaw::UncaughtError | Flaw::UncaughtEscalation);
            !(is_uncaught && problem.related.iter().any(|process| is_called(process)))
        });
    }
}

/// What every topic needs.
impl Document {
    /// The user's limits. Once the host has stopped a search, all others stop too, until
    /// [`Budget::resume`] is called between two questions.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn executor(&self) -> Executor<'_> {
        Executor::new(&self.net, &self.data)
    }

    /// The texts but those of decisions and forms, which come last.
    pub fn diagrams(&self) -> &[String] {
        &self.texts[..1 + self.texts[1..].partition_point(|text| !resources::is_resource(text))]
    }

    /// Before the first step of a run, with these values given.
    pub(crate) fn valuation(&self, given: &Variables) -> Valuation<'_> {
        Valuation::new(&self.model, &self.data, &self.trail, &self.net, given)
    }

    /// The names of variables in its files, and in those that are checked along with it.
    pub(crate) fn vocabulary(&self) -> &Vocabulary {
        self.project_vocabulary
            .as_deref()
            .unwrap_or(&self.model.vocabulary)
    }

    pub(crate) fn condition_judge(&self) -> Option<&'static dyn ConditionJudge> {
        self.input.condition_judge
    }

    pub(crate) fn parsed(&self) -> &Parsed {
        &self.input.parsed
    }

    /// The `unknown` that answers every question about a model with an element that cannot be run.
    pub fn unsupported(&self) -> Option<Outcome> {
        if self.kind == InputKind::Decisions {
            return Some(Outcome::new(Verdict::Unknown, no_process().message));
        }
        let problems = [&self.model.unsupported[..], &self.data.unsupported].concat();
        if problems.is_empty() {
            return None;
        }
        let told = problems.iter().take(MAX_UNSUPPORTED_TOLD);
        let sentences: Vec<&str> = told.map(|problem| problem.message.as_str()).collect();
        let elements = problems.iter().map(|problem| problem.element.clone());
        Some(Outcome {
            elements: elements.collect(),
            ..Outcome::new(Verdict::Unknown, sentences.join(" "))
        })
    }

    pub(crate) fn is_runnable(&self) -> bool {
        self.kind != InputKind::Decisions
            && self.model.unsupported.is_empty()
            && self.data.unsupported.is_empty()
    }

    /// For a job that decisions alone do not have.
    pub fn require_process(&self) -> Result<()> {
        match self.kind {
            InputKind::Decisions => Err(no_process()),
            _ => Ok(()),
        }
    }

    /// [`Self::unsupported`] as an error, for a job whose result is a file and no verdict.
    pub(crate) fn require_runnable(&self) -> Result<()> {
        match self.unsupported() {
            Some(unknown) => Err(Error::new(unknown.message)),
            None => Ok(()),
        }
    }
}

/// The topics. Those about several documents are in [`crate::compare`], [`crate::admission`] and
/// [`crate::adapter`].
impl Document {
    pub fn checks(&self) -> Checks<'_> {
        Checks { document: self }
    }

    pub fn states(&self) -> StateCounter<'_> {
        StateCounter { document: self }
    }

    pub fn decisions(&self) -> Result<Decisions> {
        Decisions::of(self)
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules { document: self }
    }

    pub fn stepper(&self) -> Stepper<'_> {
        Stepper { document: self }
    }

    pub fn scenarios(&self) -> ScenarioPlayer<'_> {
        ScenarioPlayer { document: self }
    }

    pub fn editor(&self) -> Editor<'_> {
        Editor { document: self }
    }

    pub fn exporter(&self) -> Exporter<'_> {
        Exporter { document: self }
    }

    /// Without a rule, the colors tell whether the run finishes.
    pub fn colors(&self, rule: Option<&str>) -> Result<Colors<'_>> {
        Colors::of_text(self, rule)
    }

    pub fn choreography(&self, query: &ChoreographyQuery) -> Result<ChoreographyStudy<'_>> {
        ChoreographyStudy::new(self, query)
    }

    pub fn service(&self, query: &ServiceQuery) -> Result<ServiceStudy<'_>> {
        ServiceStudy::new(self, query)
    }
}
