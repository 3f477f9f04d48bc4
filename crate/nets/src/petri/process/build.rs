//! A free-choice net node by node: a task for each transition, and gateways where paths part or
//! meet.

use super::{Translation, clusters, inner};
use crate::petri::{PetriNet, Transition};
use faultline_base::xml::Ids;
use faultline_base::{Error, Result};
use faultline_bpmn::*;
use faultline_check::net::PlaceId;
use index_vec::{IndexVec, index_vec};

const RACE: Gateway = Gateway::EventBased {
    instantiate: false,
    parallel: false,
};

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
        let (givers, takers) = (
            index_vec![Vec::new(); net.places.len()],
            index_vec![None; net.places.len()],
        );
        let mut it = Self {
            net,
            model: Model::default(),
            ids: Ids::default(),
            sources: Vec::new(),
            givers,
            takers,
        };
        let (id, name) = (it.ids.fresh("Process"), net.name.clone());
        let process = it.model.processes.push(Process {
            id,
            name: name.clone(),
            ..Process::default()
        });
        if net.interface().next().is_some() {
            let own = Pool {
                id: it.ids.fresh("Service"),
                name,
                process: Some(process),
                file: 0,
            };
            it.model.processes[process].pool = Some(it.model.pools.push(own));
            it.model.pools.push(Pool {
                id: it.ids.fresh("Partner"),
                name: "Partner".to_owned(),
                process: None,
                file: 0,
            });
        }
        let start = it.event("Start", "", EventPosition::Start, None);
        it.give(
            start,
            &Vec::from_iter(
                net.places
                    .iter_enumerated()
                    .map(|(id, place)| (id, place.tokens)),
            ),
        );
        clusters(net)
            .iter()
            .try_for_each(|(places, transitions)| it.cluster(places, transitions))?;
        net.places.indices().for_each(|place| it.place(place));
        Ok(Translation {
            model: it.model,
            sources: it.sources,
        })
    }

    fn node(&mut self, id: &str, name: &str, tag: &str, kind: NodeKind) -> NodeId {
        let source = id.to_owned();
        let id = self.ids.fresh(if id.is_empty() { tag } else { id });
        self.sources
            .extend((!source.is_empty()).then(|| (id.clone(), source)));
        self.model
            .add_node(Node::new(id, name.to_owned(), tag, kind, ProcessId::new(0)))
    }

    fn gateway(&mut self, name: &str, kind: Gateway) -> NodeId {
        let tag = match kind {
            Gateway::Exclusive => "exclusiveGateway",
            Gateway::Parallel => "parallelGateway",
            _ => "eventBasedGateway",
        };
        self.node("", name, tag, NodeKind::Gateway(kind))
    }

    fn event(
        &mut self,
        id: &str,
        name: &str,
        position: EventPosition,
        trigger: Option<Trigger>,
    ) -> NodeId {
        let tag = match position {
            EventPosition::Start => "startEvent",
            EventPosition::End => "endEvent",
            _ => "intermediateCatchEvent",
        };
        self.node(
            id,
            name,
            tag,
            NodeKind::event(position, Vec::from_iter(trigger)),
        )
    }

    /// Returns the target.
    fn flow(&mut self, source: NodeId, target: NodeId) -> NodeId {
        self.model.add_flow(Flow {
            id: self.ids.fresh("Flow"),
            name: String::new(),
            source,
            target,
            condition: None,
        });
        target
    }

    fn messages(&self, arcs: &[(PlaceId, u32)]) -> Vec<&'a str> {
        let open = arcs
            .iter()
            .map(|&(place, count)| (&self.net.places[place], count))
            .filter(|it| it.0.kind.is_interface());
        open.flat_map(|(place, count)| std::iter::repeat_n(place.name.as_str(), count as usize))
            .collect()
    }

    fn message(&mut self, name: &str, node: NodeId, is_received: bool) {
        let (own, partner) = (Endpoint::Node(node), Endpoint::Pool(PoolId::new(1)));
        let (source, target) = if is_received {
            (partner, own)
        } else {
            (own, partner)
        };
        self.model.message_flows.push(MessageFlow {
            id: self.ids.fresh("Message"),
            name: name.to_owned(),
            source,
            target,
        });
    }

    fn cluster(&mut self, places: &[PlaceId], transitions: &[&Transition]) -> Result<()> {
        let mut head = (places.len() > 1).then(|| self.gateway("", Gateway::Parallel));
        let mut before = head;
        let is_race = transitions.len() > 1
            && transitions
                .iter()
                .any(|it| !self.messages(&it.consumes).is_empty());
        if transitions.len() > 1 {
            let name = if let [only] = places {
                &self.net.places[*only].name
            } else {
                ""
            };
            let choice = self.gateway(name, if is_race { RACE } else { Gateway::Exclusive });
            (head, before) = (
                head.or(Some(choice)),
                Some(before.map_or(choice, |join| self.flow(join, choice))),
            );
        }
        for transition in transitions {
            let nodes = Vec::from_iter(
                before
                    .into_iter()
                    .chain(self.transition(transition, is_race)?),
            );
            nodes
                .windows(2)
                .for_each(|pair| _ = self.flow(pair[0], pair[1]));
            head = head.or(nodes.first().copied());
            nodes
                .last()
                .into_iter()
                .for_each(|&last| self.give(last, &transition.produces));
        }
        places.iter().for_each(|&place| self.takers[place] = head);
        Ok(())
    }

    /// The nodes of one transition, in a row.
    fn transition(&mut self, transition: &Transition, is_race: bool) -> Result<Vec<NodeId>> {
        let Transition { id, name, .. } = transition;
        let (mut received, sent) = (
            self.messages(&transition.consumes),
            self.messages(&transition.produces),
        );
        if is_race && received.len() > 1 {
            return Err(Error::new(format!(
                "BPMN cannot hold \"{name}\", which needs several messages to win a choice."
            )));
        }
        let (last, mut nodes) = (received.pop(), Vec::new());
        for message in received {
            let catch = self.event(
                "",
                message,
                EventPosition::Catch,
                Some(Trigger::Message(None)),
            );
            self.message(message, catch, true);
            nodes.push(catch);
        }
        // Only events can race, so the branch that needs no message waits for a timer.
        nodes.extend(
            (is_race && last.is_none())
                .then(|| self.event("", "", EventPosition::Catch, Some(Trigger::Timer))),
        );
        let (tag, kind) = match last {
            Some(_) => ("receiveTask", ActivityKind::Receive { instantiate: false }),
            None if !sent.is_empty() => ("sendTask", ActivityKind::Send),
            None if transition.silent => {
                nodes.push(self.gateway(name, Gateway::Parallel));
                return Ok(nodes);
            }
            None => ("task", ActivityKind::Task),
        };
        let task = self.node(
            id,
            name,
            tag,
            NodeKind::Activity(Activity {
                kind,
                ..Activity::default()
            }),
        );
        last.into_iter()
            .for_each(|message| self.message(message, task, true));
        sent.into_iter()
            .for_each(|message| self.message(message, task, false));
        nodes.push(task);
        Ok(nodes)
    }

    fn give(&mut self, mut giver: NodeId, tokens: &[(PlaceId, u32)]) {
        let places = inner(self.net, tokens);
        if places.is_empty() {
            let end = self.event("", "", EventPosition::End, None);
            self.flow(giver, end);
        } else if places.len() > 1 && self.model.nodes[giver].gateway() != Some(Gateway::Parallel) {
            let fork = self.gateway("", Gateway::Parallel);
            giver = self.flow(giver, fork);
        }
        places
            .into_iter()
            .for_each(|place| self.givers[place].push(giver));
    }

    fn place(&mut self, id: PlaceId) {
        let (place, givers) = (&self.net.places[id], std::mem::take(&mut self.givers[id]));
        let taker = match self.takers[id] {
            None if givers.is_empty() => return,
            None => self.event(&place.id, &place.name, EventPosition::End, None),
            Some(taker) => taker,
        };
        let merge = if givers.len() == 1 {
            taker
        } else {
            self.gateway("", Gateway::Exclusive)
        };
        givers
            .into_iter()
            .for_each(|giver| _ = self.flow(giver, merge));
        if merge != taker {
            self.flow(merge, taker);
        }
    }
}
