//! What a file tells an engine about variables, beyond the drawing. It is kept as text, and
//! [`crate::data`] gives it its meaning.

use crate::Dependencies;

/// The engines whose extensions are read. Operaton and CIB seven count as Camunda 7, and Activiti as
/// Flowable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Camunda7,
    Camunda8,
    Flowable,
}

impl Engine {
    pub fn title(self) -> &'static str {
        match self {
            Self::Camunda7 => "Camunda 7",
            Self::Camunda8 => "Camunda 8",
            Self::Flowable => "Flowable",
        }
    }
}

/// An expression or a script.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snippet {
    pub text: String,
    /// The language that the file names for it.
    pub language: Option<String>,
}

/// The parts of one node or sequence flow that read or write variables.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Execution {
    /// That of a flow, a loop, a conditional event or a complex gateway, or a completion condition.
    pub condition: Option<Snippet>,
    /// The listeners that run as a token comes.
    pub on_entry: Vec<DataAction>,
    /// What the node does. Without this, its type tells whether it may change variables.
    pub work: Option<Vec<DataAction>>,
    /// Work that sets no variable of the process, and whose results the output mappings read.
    pub results: Vec<DataAction>,
    /// Forms, output mappings, and the listeners that run as a token leaves.
    pub on_exit: Vec<DataAction>,
    /// The variables that exist only inside the activity, with their first values.
    pub locals: Vec<Mapping>,
    /// Of a call that says what it passes.
    pub passing: Option<Passing>,
}

impl Execution {
    fn actions(&self) -> impl Iterator<Item = &DataAction> {
        let work = self.work.iter().flatten();
        work.chain(&self.results).chain(&self.on_exit)
    }

    /// The id of the decision that it calls.
    pub fn decision(&self) -> Option<&str> {
        self.actions().find_map(|action| match action {
            DataAction::Decide { decision, .. } => Some(decision.as_str()),
            _ => None,
        })
    }

    /// The decisions and forms that it needs, as [`Dependencies`] names them.
    pub fn resources(&self) -> Vec<String> {
        let name = |action: &DataAction| match action {
            DataAction::Form(reference) => Some(Dependencies::form(reference)),
            DataAction::Decide { decision, .. } => Some(Dependencies::decision(decision)),
            _ => None,
        };
        self.actions().filter_map(name).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum DataAction {
    /// Code or input that the file does not show.
    Unseen,
    Script(Snippet),
    Map(Mapping),
    /// A form by its id or its file's name.
    Form(String),
    /// The JSON of a form that the diagram holds.
    EmbeddedForm(String),
    Decide {
        decision: String,
        result: DecisionResult,
    },
}

/// Where the outputs of a decision go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DecisionResult {
    /// This variable gets the only output, or else an object with all.
    Natural(String),
    /// It gets an object, even for one output.
    Object(String),
    List(String),
    /// Each output sets the variable of its own name.
    ByName,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    /// A variable, or a path into one.
    pub target: String,
    pub source: MappingSource,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MappingSource {
    Unknown,
    Variable(String),
    /// A text without the marks of an expression stands for itself.
    Expression(Snippet),
    /// An expression whose variables are not the process's, but the results of a worker.
    OfResults(Snippet),
    Boolean,
    WholeNumber,
    OneOf {
        options: Vec<String>,
        is_required: bool,
    },
}

/// The variables that go into a called process, and those that come back.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passing {
    pub inward: Passage,
    pub outward: Passage,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passage {
    /// Whether every variable goes, under its own name.
    pub takes_all: bool,
    pub mappings: Vec<Mapping>,
}
