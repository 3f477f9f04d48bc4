//! A BPEL process as its text has it, with names resolved and the two versions made alike.
//!
//! A *basic* activity does one thing, such as `invoke`. A *structured* one holds others, such as
//! `sequence`. Activities are numbered in preorder, so that each subtree is a range.

use super::expression::{Condition, Join};
use super::outline::Port;
use super::xml::Name;
use faultline_bpmn::Span;
use index_vec::{IndexVec, define_index_type};

define_index_type! { pub struct ActivityId = u32; }
define_index_type! { pub struct LinkId = u32; }

/// The process itself, as a scope.
pub const ROOT: ActivityId = ActivityId::from_raw_unchecked(0);

#[derive(Clone, Default)]
pub struct Process {
    pub name: String,
    /// Each comes before all that it holds.
    pub activities: IndexVec<ActivityId, Activity>,
    pub links: IndexVec<LinkId, Link>,
    /// Where each partner link is declared.
    pub partners: Vec<(String, Span)>,
    /// Whether it is BPEL4WS 1.1 or older.
    pub is_bpel4ws: bool,
    pub assumptions: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Activity {
    pub name: String,
    pub tag: String,
    pub span: Span,
    pub kind: Kind,
    pub parent: Option<ActivityId>,
    /// The index after the last activity that it holds.
    pub end: usize,
    /// Its incoming links, of which it is the target.
    pub targets: Vec<LinkId>,
    /// Its outgoing links.
    pub sources: Vec<LinkId>,
    pub join: Option<Join>,
    pub suppresses_join_failure: bool,
    pub exits_on_standard_fault: bool,
}

#[derive(Clone)]
pub struct Link {
    pub name: String,
    pub span: Span,
    pub flow: ActivityId,
    pub source: Option<ActivityId>,
    pub target: Option<ActivityId>,
    pub condition: Option<Condition>,
}

#[derive(Clone, Default)]
pub enum Kind {
    /// Also an opaque activity, and an extension that holds no activities.
    #[default]
    Empty,
    /// Also `validate`.
    Assign {
        validates: bool,
        targets: Vec<String>,
    },
    /// An extension that holds activities, and may run them in any way.
    Unknown,
    /// Also `onMessage` and `onEvent`.
    Receive {
        call: Call,
        creates_instance: bool,
    },
    Reply {
        call: Call,
        fault: Option<Fault>,
    },
    Invoke(Call),
    /// Also `onAlarm`.
    Wait {
        repeats: bool,
    },
    Throw(Fault),
    Rethrow,
    Exit,
    Compensate {
        target: Option<String>,
    },
    Sequence(Vec<ActivityId>),
    Flow(Vec<ActivityId>),
    If {
        cases: Vec<(Condition, ActivityId)>,
        otherwise: Option<ActivityId>,
    },
    While(Condition, ActivityId),
    RepeatUntil(Condition, ActivityId),
    ForEach(ForEach),
    /// Each event with what follows it.
    Pick(Vec<(ActivityId, ActivityId)>),
    Scope(Scope),
}

/// The operation of a partner link that an activity is about.
#[derive(Clone)]
pub struct Call {
    pub port: Port,
    pub is_two_way: bool,
    /// Whether an abstract process leaves its partner link or operation open.
    pub is_opaque: bool,
    /// Those that the WSDL declares, if it is there.
    pub faults: Option<Vec<Fault>>,
    /// The scope that declares the partner link.
    pub link_scope: ActivityId,
    /// The message exchange and the correlation sets, each with the scope that declares it.
    pub exchange: (ActivityId, String),
    pub correlations: Vec<(ActivityId, String)>,
    /// The correlation sets in the order of their use, each with whether it must be initiated here
    /// or before. `None` allows both.
    pub initiations: Vec<((ActivityId, String), Option<bool>)>,
}

/// As a handler's pattern, it has no name if it fits any, and no types if it takes no data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fault {
    pub name: Option<Name>,
    pub message: Option<Name>,
    pub element: Option<Name>,
}

#[derive(Clone)]
pub struct ForEach {
    pub parallel: bool,
    /// Where both counter values are plain numbers.
    pub count: Option<u32>,
    /// Whether one of its plain numbers is no unsigned integer.
    pub is_invalid: bool,
    pub completion: Option<Completion>,
    pub body: ActivityId,
}

#[derive(Clone, Copy)]
pub struct Completion {
    pub branches: Option<u32>,
    pub successful_only: bool,
}

#[derive(Clone)]
pub struct Scope {
    /// The primary activity.
    pub body: ActivityId,
    pub catches: Vec<Catch>,
    pub compensation: Option<ActivityId>,
    pub termination: Option<ActivityId>,
    /// The event handlers: scopes with a trigger.
    pub events: Vec<ActivityId>,
    /// If this scope is an event handler, its `onEvent` or `onAlarm`.
    pub trigger: Option<ActivityId>,
    pub is_isolated: bool,
}

#[derive(Clone)]
pub struct Catch {
    pub pattern: Fault,
    pub span: Span,
    pub body: ActivityId,
}

/// The one namespace that stands for those of all versions in the names of standard faults.
const STANDARD: &str = "bpel";

pub fn is_bpel(namespace: &str) -> bool {
    ["docs.oasis-open.org/wsbpel/", "/business-process"]
        .iter()
        .any(|part| namespace.contains(part))
}

impl Fault {
    pub fn named(name: Name) -> Self {
        let is_standard = is_bpel(&name.namespace) || name.namespace == "bpws";
        if is_standard {
            Self::standard(&name.local)
        } else {
            Self {
                name: Some(name),
                ..Self::default()
            }
        }
    }

    pub fn standard(name: &str) -> Self {
        Self {
            name: Some(Name::new(STANDARD, name)),
            ..Self::default()
        }
    }

    pub fn is_standard(&self) -> bool {
        self.name
            .as_ref()
            .is_some_and(|name| name.namespace == STANDARD)
    }

    pub fn label(&self) -> &str {
        [&self.name, &self.message, &self.element]
            .into_iter()
            .flatten()
            .next()
            .map_or("fault", |name| &name.local)
    }

    /// Whether this is the pattern of `catchAll`.
    pub fn fits_all(&self) -> bool {
        *self == Self::default()
    }

    /// How well this pattern fits a thrown fault, if at all.
    pub fn fit(&self, thrown: &Fault) -> Option<Fit> {
        let data = match (&self.message, &self.element) {
            (None, None) => DataFit::Ignored,
            (Some(_), _) if self.message == thrown.message => DataFit::SameType,
            (None, Some(_)) if self.element == thrown.element => match thrown.message {
                Some(_) => DataFit::OnlyPartOfMessage,
                None => DataFit::SameType,
            },
            _ => return None,
        };
        match self.name {
            None => Some(Fit::AnyName(data)),
            Some(_) if self.name == thrown.name => Some(Fit::SameName(data)),
            Some(_) => None,
        }
    }
}

/// The order in which the standard's section 12.5 prefers fault handlers, best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    SameName(DataFit),
    AnyName(DataFit),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum DataFit {
    SameType,
    OnlyPartOfMessage,
    Ignored,
}

impl Catch {
    /// `None` for a `catchAll`.
    pub fn fault_name(&self) -> Option<&str> {
        (!self.pattern.fits_all()).then(|| self.pattern.label())
    }
}

impl Activity {
    /// Whether its message creates the process instance.
    pub fn is_start(&self) -> bool {
        matches!(
            self.kind,
            Kind::Receive {
                creates_instance: true,
                ..
            }
        )
    }

    /// The call of a `receive`, an `onMessage` or an `onEvent`.
    pub fn inbound_call(&self) -> Option<&Call> {
        match &self.kind {
            Kind::Receive { call, .. } => Some(call),
            _ => None,
        }
    }

    /// The faults that the partner of an `invoke` is known to answer with.
    pub fn declared_faults(&self) -> &[Fault] {
        match &self.kind {
            Kind::Invoke(call) => call.faults.as_deref().unwrap_or_default(),
            _ => &[],
        }
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.kind {
            Kind::Receive { call, .. } | Kind::Reply { call, .. } | Kind::Invoke(call) => {
                Some(call)
            }
            _ => None,
        }
    }
}

impl Call {
    /// The scope that must not end while the request is open.
    pub fn exchange_scope(&self) -> ActivityId {
        let (declared_in, _) = self.exchange;
        self.link_scope.max(declared_in)
    }

    /// What pairs a reply with its request in that scope.
    pub fn exchange_name(&self) -> String {
        let (_, exchange) = &self.exchange;
        let name = format!("{} {} {exchange}", self.port.partner, self.port.operation);
        name.trim().to_owned()
    }
}
