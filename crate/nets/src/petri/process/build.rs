//! A free-choice net node by node: a task for each transition, and gateways where paths part or
//! meet.

use super::{Translation, clusters, inner_tokens};
use crate::petri::{PetriNet, Transition};
use faultline_base::xml::Ids;
use faultline_base::{Error, Result};
use faultline_bpmn::{
    Activity, ActivityKind, Endpoint, EventPosition, Gateway, MessageFlow, Model, NodeId, NodeKind,
    Pool, PoolId, Process, ProcessId, Trigger,
};
use faultline_check::net::PlaceId;
use index_vec::{IndexVec, index_vec};

const PROCESS: ProcessId = ProcessId::from_raw_unchecked(0);
/// The black box beside the pool of an open net.
const PARTNER: Endpoint = Endpoint::Pool(PoolId::from_raw_unchecked(1));

pub struct Builder<'a> {
    net: &'a PetriNet,
    model: Model,
    ids: Ids,
    sources: Vec<(String, String)>,
    /// For each place, the nodes that give it a token, and the one that takes it.
    givers: IndexVec<PlaceId, Vec<NodeId>>,
    takers: IndexVec<PlaceId, Option<NodeId>>,
}

impl<'a> Builder<'a> {
    pub fn build(net: &'a PetriNet) -> Result<Translation> {
        let mut builder = Self {
            net,
            model: Model::default(),
            ids: Ids::default(),
            sources: Vec::new(),
            givers: index_vec![Vec::new(); net.places.len()],
            takers: index_vec![None; net.places.len()],
        };
        builder.add_process();
        let start = builder.add_node(
            "Start",
            "",
            NodeKind::event(EventPosition::Start, Vec::new()),
        );
        builder.give(start, &net.initial_marking());
        for (places, transitions) in clusters(net) {
            builder.add_cluster(&places, &transitions)?;
        }
        for place in net.places.indices() {
            builder.connect_place(place);
        }
        Ok(Translation {
            model: builder.model,
            sources: builder.sources,
        })
    }

    fn add_process(&mut self) {
        self.model.processes.push(Process {
            id: self.ids.fresh("Process"),
            name: self.net.name.clone(),
            ..Process::default()
        });
        if !self.net.is_open() {
            return;
        }
        let own = self.model.pools.push(Pool {
            id: self.ids.fresh("Service"),
            name: self.net.name.clone(),
            process: Some(PROCESS),
            file: 0,
        });
        self.model.processes[PROCESS].pool = Some(own);
        self.model.pools.push(Pool {
            id: self.ids.fresh("Partner"),
            name: "Partner".to_owned(),
            process: None,
            file: 0,
        });
    }

    /// `source` is the id of the transition or place that the node stands for, or else empty.
    fn add_node(&mut self, source: &str, name: &str, kind: NodeKind) -> NodeId {
        let id = if source.is_empty() {
            self.ids.fresh(kind.standard_tag())
        } else {
            let id = self.ids.fresh(source);
            self.sources.push((id.clone(), source.to_owned()));
            id
        };
        self.model.add_standard_node(id, name, kind, PROCESS)
    }

    fn add_gateway(&mut self, name: &str, kind: Gateway) -> NodeId {
        self.add_node("", name, NodeKind::Gateway(kind))
    }

    fn add_catch(&mut self, name: &str, trigger: Trigger) -> NodeId {
        self.add_node(
            "",
            name,
            NodeKind::event(EventPosition::Catch, vec![trigger]),
        )
    }

    fn add_end(&mut self, source: &str, name: &str) -> NodeId {
        self.add_node(
            source,
            name,
            NodeKind::event(EventPosition::End, Vec::new()),
        )
    }

    fn connect(&mut self, source: NodeId, target: NodeId) {
        self.model.connect(self.ids.fresh("Flow"), source, target);
    }

    fn add_message_flow(&mut self, name: &str, source: Endpoint, target: Endpoint) {
        self.model.message_flows.push(MessageFlow {
            id: self.ids.fresh("Message"),
            name: name.to_owned(),
            source,
            target,
        });
    }

    /// The name of each message that these arcs carry.
    fn messages(&self, arcs: &[(PlaceId, u32)]) -> Vec<&'a str> {
        let mut names = Vec::new();
        for &(place, count) in arcs {
            let place = &self.net.places[place];
            if place.kind.is_interface() {
                names.extend(std::iter::repeat_n(place.name.as_str(), count as usize));
            }
        }
        names
    }

    /// A join for several places, then a choice between several transitions, then each transition.
    fn add_cluster(&mut self, places: &[PlaceId], transitions: &[&Transition]) -> Result<()> {
        let is_choice = transitions.len() > 1;
        let receives = |transition: &&Transition| !self.messages(&transition.consumes).is_empty();
        let is_race = is_choice && transitions.iter().any(receives);
        let mut gateways = Vec::new();
        if places.len() > 1 {
            gateways.push(self.add_gateway("", Gateway::Parallel));
        }
        if is_choice {
            let name = match *places {
                [only] => self.net.places[only].name.as_str(),
                _ => "",
            };
            let kind = if is_race {
                Gateway::RACE
            } else {
                Gateway::Exclusive
            };
            gateways.push(self.add_gateway(name, kind));
        }
        if let [join, choice] = gateways[..] {
            self.connect(join, choice);
        }
        let mut entry = gateways.first().copied();
        for transition in transitions {
            let mut row = Vec::from_iter(gateways.last().copied());
            if is_race {
                row.extend(self.add_timer_for_race(transition)?);
            }
            row.extend(self.add_transition(transition));
            for pair in row.windows(2) {
                self.connect(pair[0], pair[1]);
            }
            entry.get_or_insert(row[0]);
            self.give(row[row.len() - 1], &transition.produces);
        }
        for &place in places {
            self.takers[place] = entry;
        }
        Ok(())
    }

    /// Only events can race, so a branch that needs no message waits for a timer.
    fn add_timer_for_race(&mut self, transition: &Transition) -> Result<Option<NodeId>> {
        match self.messages(&transition.consumes)[..] {
            [] => Ok(Some(self.add_catch("", Trigger::Timer))),
            [_] => Ok(None),
            _ => Err(Error::new(format!(
                "BPMN cannot hold \"{}\", which needs several messages to win a choice.",
                transition.name
            ))),
        }
    }

    /// The nodes of one transition, in a row: an event for each message but the last, then a task.
    fn add_transition(&mut self, transition: &Transition) -> Vec<NodeId> {
        let mut received = self.messages(&transition.consumes);
        let sent = self.messages(&transition.produces);
        let last = received.pop();
        let mut nodes = Vec::new();
        for message in received {
            let catch = self.add_catch(message, Trigger::Message(None));
            self.add_message_flow(message, PARTNER, Endpoint::Node(catch));
            nodes.push(catch);
        }
        let kind = if last.is_some() {
            ActivityKind::Receive { instantiate: false }
        } else if !sent.is_empty() {
            ActivityKind::Send
        } else if transition.silent {
            return vec![self.add_gateway(&transition.name, Gateway::Parallel)];
        } else {
            ActivityKind::Task
        };
        let activity = Activity {
            kind,
            ..Activity::default()
        };
        let task = self.add_node(
            &transition.id,
            &transition.name,
            NodeKind::Activity(activity),
        );
        if let Some(message) = last {
            self.add_message_flow(message, PARTNER, Endpoint::Node(task));
        }
        for message in sent {
            self.add_message_flow(message, Endpoint::Node(task), PARTNER);
        }
        nodes.push(task);
        nodes
    }

    fn give(&mut self, mut giver: NodeId, tokens: &[(PlaceId, u32)]) {
        let places = inner_tokens(self.net, tokens);
        if places.is_empty() {
            let end = self.add_end("", "");
            self.connect(giver, end);
        } else if places.len() > 1 && self.model.nodes[giver].gateway() != Some(Gateway::Parallel) {
            let fork = self.add_gateway("", Gateway::Parallel);
            self.connect(giver, fork);
            giver = fork;
        }
        for place in places {
            self.givers[place].push(giver);
        }
    }

    /// Leads the givers of a place to its taker, or for a sink to an end event.
    fn connect_place(&mut self, id: PlaceId) {
        let place = &self.net.places[id];
        let givers = std::mem::take(&mut self.givers[id]);
        let taker = match self.takers[id] {
            Some(taker) => taker,
            None if givers.is_empty() => return,
            None => self.add_end(&place.id, &place.name),
        };
        if let [only] = givers[..] {
            return self.connect(only, taker);
        }
        let merge = self.add_gateway("", Gateway::Exclusive);
        for giver in givers {
            self.connect(giver, merge);
        }
        self.connect(merge, taker);
    }
}
