//! A BPEL process as its text has it, with names resolved and the two versions made alike.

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
    pub is_old: bool,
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
    pub targets: Vec<LinkId>,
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
        creates: bool,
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
    pub body: ActivityId,
    pub catches: Vec<Catch>,
    pub compensation: Option<ActivityId>,
    pub termination: Option<ActivityId>,
    /// The event handlers: scopes with a trigger.
    pub events: Vec<ActivityId>,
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

    /// How well this pattern fits a thrown fault, by the order of the standard's section 12.5;
    /// lower is better.
    pub fn fit(&self, thrown: &Fault) -> Option<u8> {
        let by_data = match (&self.message, &self.element) {
            (None, None) => 2,
            (Some(_), _) if self.message == thrown.message => 0,
            (None, Some(_)) if self.element == thrown.element => u8::from(thrown.message.is_some()),
            _ => return None,
        };
        if self.name.is_none() {
            Some(3 + by_data)
        } else {
            (self.name == thrown.name).then_some(by_data)
        }
    }
}

impl Process {
    /// Whether `inner` is `outer` or lies in it.
    pub fn holds(&self, outer: ActivityId, inner: ActivityId) -> bool {
        outer <= inner && inner.index() < self.activities[outer].end
    }

    /// The activity and all that it holds.
    pub fn within(&self, id: ActivityId) -> impl DoubleEndedIterator<Item = ActivityId> + use<> {
        (id.index()..self.activities[id].end).map(ActivityId::new)
    }

    /// The activities around it, innermost first.
    pub fn around(&self, id: ActivityId) -> impl Iterator<Item = ActivityId> {
        std::iter::successors(self.activities[id].parent, |&id| self.activities[id].parent)
    }

    pub fn scope(&self, id: ActivityId) -> Option<&Scope> {
        if let Kind::Scope(scope) = &self.activities[id].kind {
            Some(scope)
        } else {
            None
        }
    }

    /// What it holds directly, but for a scope's fault, compensation and termination handlers.
    pub fn parts(&self, id: ActivityId) -> Vec<ActivityId> {
        match &self.activities[id].kind {
            Kind::Sequence(parts) | Kind::Flow(parts) => parts.clone(),
            Kind::If { cases, otherwise } => {
                cases.iter().map(|case| case.1).chain(*otherwise).collect()
            }
            Kind::While(_, body)
            | Kind::RepeatUntil(_, body)
            | Kind::ForEach(ForEach { body, .. }) => vec![*body],
            Kind::Pick(arms) => arms
                .iter()
                .flat_map(|&(event, body)| [event, body])
                .collect(),
            Kind::Scope(scope) => scope
                .trigger
                .into_iter()
                .chain([scope.body])
                .chain(scope.events.clone())
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The scope in whose fault, compensation or termination handler the activity lies most
    /// closely.
    pub fn handled_scope(&self, id: ActivityId) -> Option<ActivityId> {
        let mut steps = [id].into_iter().chain(self.around(id)).zip(self.around(id));
        steps
            .find(|&(inner, outer)| {
                self.scope(outer).is_some() && !self.parts(outer).contains(&inner)
            })
            .map(|it| it.1)
    }

    /// Whether it runs what it holds more than once: a loop, or an event handler.
    pub fn repeats(&self, id: ActivityId) -> bool {
        let is_loop = matches!(
            self.activities[id].kind,
            Kind::While(..) | Kind::RepeatUntil(..) | Kind::ForEach(_)
        );
        is_loop || self.scope(id).is_some_and(|scope| scope.trigger.is_some())
    }

    /// The scopes that it holds with no other scope between, but for those in a scope's handlers.
    pub fn inner_scopes(&self, id: ActivityId) -> Vec<ActivityId> {
        let own = |part| {
            if self.scope(part).is_some() {
                vec![part]
            } else {
                self.inner_scopes(part)
            }
        };
        self.parts(id).into_iter().flat_map(own).collect()
    }

    /// The activity and those around it, as far as `outer`, which is left out.
    pub fn up_to(&self, id: ActivityId, outer: ActivityId) -> impl Iterator<Item = ActivityId> {
        [id].into_iter()
            .chain(self.around(id))
            .take_while(move |&it| it != outer)
    }
}

impl Activity {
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
    /// What pairs a reply with its request, led by the scope that must not end while that is open.
    pub fn request(&self) -> (ActivityId, String) {
        let Port {
            partner, operation, ..
        } = &self.port;
        let name = format!("{partner} {operation} {}", self.exchange.1);
        (self.link_scope.max(self.exchange.0), name.trim().to_owned())
    }
}
