//! All that an adapter could do. Each step waits for a synchronous label of its own, by which a
//! controller allows it. A *store* is a place in which the adapter holds the copies of a message.

use super::rules::{self, Name, Rule};
use crate::petri::{PetriNet, PlaceKind};
use faultline_base::names::{loose, suggestion};
use faultline_base::{Error, Result};
use faultline_check::net::PlaceId;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// What the adapter has of a name: a channel to a service, or with [`PlaceKind::Internal`] just a
/// store.
struct Message {
    kind: PlaceKind,
    /// The most copies that one rule takes or makes.
    most: u32,
}

impl Message {
    fn new(kind: PlaceKind) -> Self {
        Self { kind, most: 1 }
    }
}

/// What a name stands for, by its position in a rule.
#[derive(Clone, Copy)]
enum NameOf {
    Message,
    SynchronousLabel,
}

/// The engine as an open net.
pub struct EngineNet {
    pub net: PetriNet,
    /// By the name of each store, the most copies that one rule needs in it.
    pub needs: FxHashMap<String, u32>,
}

/// Messages are indices into [`Engine::messages`].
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
        let mut messages = IndexMap::default();
        for place in services.interface() {
            let place = &services.places[place];
            let kind = match place.kind {
                PlaceKind::Input => PlaceKind::Output,
                PlaceKind::Output => PlaceKind::Input,
                other => other,
            };
            messages.insert(place.name.clone(), Message::new(kind));
        }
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
        for rule in rules::read(text)? {
            engine.add_rule(&rule, text)?;
        }
        engine.add_exchanges();
        Ok(engine)
    }

    /// An exact match wins; else case, spaces and punctuation are ignored. An unknown name is a new
    /// store.
    fn find(&mut self, name: &Name, name_of: NameOf, text: &str) -> Result<usize> {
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
                "goes straight from one service to the other. To use it in a rule, rename it in \
                 one.",
            );
        }
        let mut alike = Vec::from_iter(0..self.messages.len());
        alike.retain(|&message| self.is_channel(message) && resembles(self.name(message)));
        let found = match (exact, &alike[..]) {
            (Some(message), _) | (None, &[message]) => message,
            (None, []) => {
                let store = Message::new(PlaceKind::Internal);
                let (message, _) = self.messages.insert_full(name.text.clone(), store);
                message
            }
            _ => return refusal("could mean several messages. Spell it as the service does."),
        };
        let is_synchronous = self.messages[found].kind == PlaceKind::Synchronous;
        match name_of {
            NameOf::SynchronousLabel if !is_synchronous => {
                refusal("is no synchronous label of these services.")
            }
            NameOf::Message if is_synchronous => {
                refusal("is a synchronous label. Write it between `--` and `->`.")
            }
            _ => Ok(found),
        }
    }

    fn name(&self, message: usize) -> &String {
        let entry = self.messages.get_index(message);
        let (name, _) = entry.expect("an index that the table gave");
        name
    }

    fn is_channel(&self, message: usize) -> bool {
        self.messages[message].kind.is_interface()
    }

    fn add_rule(&mut self, rule: &Rule, text: &str) -> Result<()> {
        let mut find = |names: &[Name], name_of: NameOf| -> Result<Vec<usize>> {
            names
                .iter()
                .map(|name| self.find(name, name_of, text))
                .collect()
        };
        let takes = find(&rule.takes, NameOf::Message)?;
        let channels = find(&rule.meets, NameOf::SynchronousLabel)?;
        let makes = find(&rule.makes, NameOf::Message)?;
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

    /// The adapter must end up empty-handed, so it receives only what some rule takes.
    fn add_exchanges(&mut self) {
        for message in 0..self.messages.len() {
            let name = self.name(message);
            let is_taken = self.steps.iter().any(|step| step.takes.contains(&message));
            let is_made = self.steps.iter().any(|step| step.makes.contains(&message));
            match self.messages[message].kind {
                PlaceKind::Input if is_taken => self.steps.push(Step {
                    title: format!("receive {name}"),
                    takes: Vec::new(),
                    makes: vec![message],
                    channels: vec![message],
                }),
                PlaceKind::Output if is_made => self.steps.push(Step {
                    title: format!("send {name}"),
                    takes: vec![message],
                    makes: Vec::new(),
                    channels: vec![message],
                }),
                PlaceKind::Internal if is_taken != is_made => {
                    let lack = if is_made { "takes" } else { "makes" };
                    let nearest = self.suggest_channel(name);
                    self.warnings.push(format!(
                        "No service has a message \"{name}\", and no rule {lack} it.{nearest}"
                    ));
                }
                _ => {}
            }
        }
    }

    fn suggest_channel(&self, name: &str) -> String {
        let channels = (0..self.messages.len()).filter(|&message| self.is_channel(message));
        suggestion(
            name,
            &mut channels.map(|channel| self.name(channel).as_str()),
        )
    }

    /// The channels of this kind, as the adapter sees them, on which it has no step.
    pub fn unserved(&self, kind: PlaceKind) -> Vec<&str> {
        let mut unserved = Vec::new();
        for (index, (name, message)) in self.messages.iter().enumerate() {
            let is_served = self.steps.iter().any(|step| step.channels.contains(&index));
            if message.kind == kind && !is_served {
                unserved.push(name.as_str());
            }
        }
        unserved
    }

    /// The net of the steps that are kept.
    pub fn net(&self, is_kept: &dyn Fn(usize) -> bool) -> EngineNet {
        let mut net = PetriNet {
            name: "Adapter".to_owned(),
            ..PetriNet::default()
        };
        let mut channels = FxHashMap::default();
        for (index, (name, message)) in self.messages.iter().enumerate() {
            if message.kind.is_interface() {
                channels.insert(index, net.add_place(name, message.kind, 0));
            }
        }
        let mut stores = FxHashMap::default();
        let mut needs = FxHashMap::default();
        for (index, step) in self.steps.iter().enumerate() {
            let permission = net.add_place(&label(index), PlaceKind::Synchronous, 0);
            if !is_kept(index) {
                continue;
            }
            for &message in step.takes.iter().chain(&step.makes) {
                stores.entry(message).or_insert_with(|| {
                    let name = format!("holds {}", self.name(message));
                    let store = net.add_place(&name, PlaceKind::Internal, 0);
                    needs.insert(name, self.messages[message].most);
                    store
                });
            }
            let channels_of = |kind: PlaceKind| -> Vec<PlaceId> {
                let own = step
                    .channels
                    .iter()
                    .filter(|&&channel| self.messages[channel].kind == kind);
                own.map(|channel| channels[channel]).collect()
            };
            let arcs = |messages: &[usize], kind: PlaceKind| {
                let stores = messages.iter().map(|message| stores[message]);
                stores
                    .chain(channels_of(kind))
                    .map(|place| (place, 1))
                    .collect()
            };
            let consumes = arcs(&step.takes, PlaceKind::Input);
            let produces = arcs(&step.makes, PlaceKind::Output);
            let id = net.add_transition(&step.title, consumes, produces);
            net.transitions[id].meets = channels_of(PlaceKind::Synchronous);
            net.transitions[id].meets.push(permission);
        }
        net.finals = net.exactly(&[]);
        EngineNet { net, needs }
    }
}
