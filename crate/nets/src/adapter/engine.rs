//! All that an adapter could do. Each step waits for a synchronous label of its own, by which a
//! controller allows it.

use super::rules::{self, Name, Rule};
use crate::petri::{PetriNet, PlaceKind};
use faultline_base::names::{loose, suggestion};
use faultline_base::{Error, Result};
use faultline_check::net::PlaceId;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// What the adapter has of a name: a channel to a service, or with [`PlaceKind::Internal`] just a
/// store.
struct Message {
    kind: PlaceKind,
    /// The most copies that one rule takes or makes.
    most: u32,
}

/// Messages are indices into [`Engine::messages`].
#[derive(Default)]
struct Step {
    title: String,
    takes: Vec<usize>,
    makes: Vec<usize>,
    /// The channels on which it receives, sends or synchronizes.
    channels: Vec<usize>,
}

pub struct Engine {
    messages: IndexMap<String, Message, FxBuildHasher>,
    /// The names that two services share. They pass the adapter by.
    direct: Vec<String>,
    steps: Vec<Step>,
    /// Names in the rules that are probably misspelled.
    pub warnings: Vec<String>,
}

/// No file has a channel of this name, since braces open a comment in `.owfn`.
pub fn label(step: usize) -> String {
    format!("{{step {step}}}")
}

impl Engine {
    /// `services` is their composition.
    pub fn new(parts: &[PetriNet], services: &PetriNet, text: &str) -> Result<Self> {
        let mirrored = |place: PlaceId| {
            let kind = match services.places[place].kind {
                PlaceKind::Input => PlaceKind::Output,
                PlaceKind::Output => PlaceKind::Input,
                other => other,
            };
            (
                services.places[place].name.clone(),
                Message { kind, most: 1 },
            )
        };
        let messages: IndexMap<_, _, _> = services.interface().map(mirrored).collect();
        let all = parts.iter().flat_map(|part| {
            part.interface()
                .map(|place| part.places[place].name.clone())
        });
        let direct = all.filter(|name| !messages.contains_key(name)).collect();
        let mut engine = Self {
            messages,
            direct,
            steps: Vec::new(),
            warnings: Vec::new(),
        };
        rules::read(text)?
            .iter()
            .try_for_each(|rule| engine.add_rule(rule, text))?;
        engine.add_exchanges();
        Ok(engine)
    }

    /// An exact match wins; else case, spaces and punctuation are ignored. An unknown name is a new
    /// store.
    fn find(&mut self, name: &Name, is_label: bool, text: &str) -> Result<usize> {
        let refusal = |reason: &str| {
            Err(Error::at(
                text,
                name.span.clone(),
                format!("\"{}\" {reason}", name.text),
            ))
        };
        let resembles =
            |other: &String| !loose(other).is_empty() && loose(other) == loose(&name.text);
        let exact = self.messages.get_index_of(&name.text);
        if exact.is_none() && self.direct.iter().any(resembles) {
            return refusal(
                "goes straight from one service to the other. To use it in a rule, rename it in one.",
            );
        }
        let alike = Vec::from_iter(
            (0..self.messages.len()).filter(|&at| self.is_channel(at) && resembles(self.name(at))),
        );
        let found = match (exact, &alike[..]) {
            (Some(at), _) | (None, &[at]) => at,
            (None, []) => {
                self.messages
                    .insert_full(
                        name.text.clone(),
                        Message {
                            kind: PlaceKind::Internal,
                            most: 1,
                        },
                    )
                    .0
            }
            _ => return refusal("could mean several messages. Spell it as the service does."),
        };
        match (
            is_label,
            self.messages[found].kind == PlaceKind::Synchronous,
        ) {
            (true, false) => refusal("is no synchronous label of these services."),
            (false, true) => refusal("is a synchronous label. Write it between `--` and `->`."),
            _ => Ok(found),
        }
    }

    fn name(&self, message: usize) -> &String {
        self.messages
            .get_index(message)
            .map(|(name, _)| name)
            .expect("an index that the table gave")
    }

    fn is_channel(&self, message: usize) -> bool {
        self.messages[message].kind.is_interface()
    }

    fn add_rule(&mut self, rule: &Rule, text: &str) -> Result<()> {
        let mut find = |names: &[Name], is_label: bool| -> Result<Vec<usize>> {
            names
                .iter()
                .map(|name| self.find(name, is_label, text))
                .collect()
        };
        let (takes, channels, makes) = (
            find(&rule.takes, false)?,
            find(&rule.meets, true)?,
            find(&rule.makes, false)?,
        );
        for side in [&takes, &makes] {
            for &message in side {
                let copies = side.iter().filter(|&&other| other == message).count() as u32;
                self.messages[message].most = self.messages[message].most.max(copies);
            }
        }
        self.steps.push(Step {
            title: rule.title(),
            takes,
            makes,
            channels,
        });
        Ok(())
    }

    /// Whether some step takes the message, and whether some step makes it.
    fn uses(&self, message: usize) -> (bool, bool) {
        let steps = self.steps.iter();
        (
            steps.clone().any(|it| it.takes.contains(&message)),
            steps.clone().any(|it| it.makes.contains(&message)),
        )
    }

    /// The adapter must end up empty-handed, so it receives only what some rule takes.
    fn add_exchanges(&mut self) {
        for at in 0..self.messages.len() {
            let (name, (is_taken, is_made)) = (self.name(at), self.uses(at));
            let step = |verb: &str| Step {
                title: format!("{verb} {name}"),
                channels: vec![at],
                ..Step::default()
            };
            match self.messages[at].kind {
                PlaceKind::Input if is_taken => self.steps.push(Step {
                    makes: vec![at],
                    ..step("receive")
                }),
                PlaceKind::Output if is_made => self.steps.push(Step {
                    takes: vec![at],
                    ..step("send")
                }),
                PlaceKind::Internal if is_taken != is_made => {
                    let channels = self
                        .messages
                        .iter()
                        .filter(|(_, message)| message.kind.is_interface());
                    let nearest = suggestion(name, &mut channels.map(|(name, _)| name.as_str()));
                    let lack = if is_made { "takes" } else { "makes" };
                    self.warnings.push(format!(
                        "No service has a message \"{name}\", and no rule {lack} it.{nearest}"
                    ));
                }
                _ => {}
            }
        }
    }

    /// The channels of this kind, as the adapter sees them, on which it has no step.
    pub fn unserved(&self, kind: PlaceKind) -> Vec<&str> {
        let is_served = |at: &usize| self.steps.iter().any(|step| step.channels.contains(at));
        let unserved =
            (0..self.messages.len()).filter(|at| self.messages[*at].kind == kind && !is_served(at));
        unserved.map(|at| self.name(at).as_str()).collect()
    }

    /// The net of the steps that are kept, and the most copies that a rule needs in each of its
    /// stores.
    pub fn net(&self, is_kept: &dyn Fn(usize) -> bool) -> (PetriNet, Vec<(String, u32)>) {
        let mut net = PetriNet {
            name: "Adapter".to_owned(),
            ..PetriNet::default()
        };
        let channel = |(name, it): (&String, &Message)| {
            it.kind
                .is_interface()
                .then(|| net.add_place(name, it.kind, 0))
        };
        let channels: Vec<Option<PlaceId>> = self.messages.iter().map(channel).collect();
        let mut stores: IndexMap<usize, PlaceId, FxBuildHasher> = IndexMap::default();
        for (index, step) in self.steps.iter().enumerate() {
            let allowed = net.add_place(&label(index), PlaceKind::Synchronous, 0);
            if !is_kept(index) {
                continue;
            }
            let on = |kind| {
                step.channels
                    .iter()
                    .filter(move |&&at| self.messages[at].kind == kind)
                    .flat_map(|&at| channels[at])
            };
            let mut arcs = |messages: &[usize], kind: PlaceKind| {
                let mut add = |at: usize| {
                    net.add_place(&format!("holds {}", self.name(at)), PlaceKind::Internal, 0)
                };
                let own = messages
                    .iter()
                    .map(|&at| *stores.entry(at).or_insert_with(|| add(at)));
                own.chain(on(kind)).map(|place| (place, 1)).collect()
            };
            let (consumes, produces) = (
                arcs(&step.takes, PlaceKind::Input),
                arcs(&step.makes, PlaceKind::Output),
            );
            let id = net.add_transition(&step.title, consumes, produces);
            net.transitions[id].meets = on(PlaceKind::Synchronous).chain([allowed]).collect();
        }
        net.finals = net.exactly(&[]);
        let needs = stores
            .into_iter()
            .map(|(at, place)| (net.places[place].name.clone(), self.messages[at].most));
        let needs = needs.collect();
        (net, needs)
    }
}
