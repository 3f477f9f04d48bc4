//! A pool for each process and for each partner link that leads to none, and the message flows
//! between them.

use super::*;
use indexmap::IndexMap;

/// The process and partner link at the other end of a process's partner link.
pub type Bindings = FxHashMap<(usize, String), (usize, String)>;

/// A node that sends or receives a message.
pub struct Messenger {
    pub node: NodeId,
    pub message: Message,
    pub sends: bool,
    pub creates_instance: bool,
}

pub fn connect(
    builder: &mut Builder,
    sources: &[&Source],
    bindings: &Bindings,
    messengers: &[Messenger],
) {
    let (ids, model) = (&mut builder.ids, &mut builder.drawn.model);
    let mut pool = |model: &mut Model, name: &str, process, span| {
        let id = ids.fresh(name);
        model.source_map.origins.insert(id.clone(), span);
        model.pools.push(Pool {
            id,
            name: name.to_owned(),
            process,
            file: 0,
        })
    };
    let whole = |source: &Source| source.activities[crate::tree::ROOT].span;
    for (process, source) in model.processes.indices().zip(sources) {
        model.processes[process].pool =
            Some(pool(model, &source.name, Some(process), whole(source)));
    }
    let mut groups: IndexMap<(usize, &Message, bool), Vec<NodeId>> = IndexMap::new();
    for Messenger {
        node,
        message,
        sends,
        ..
    } in messengers
    {
        groups
            .entry((model.nodes[*node].process.index(), message, *sends))
            .or_default()
            .push(*node);
    }
    let (mut outside, mut flows) = (FxHashMap::default(), Vec::new());
    for (&(process, Message { partner, name }, sends), nodes) in &groups {
        let others: Vec<Endpoint> = match bindings.get(&(process, partner.clone())) {
            Some((other, link)) => {
                match groups.get(&(
                    *other,
                    &Message {
                        partner: link.clone(),
                        name: name.clone(),
                    },
                    !sends,
                )) {
                    Some(_) if !sends => continue,
                    Some(others) => others.iter().copied().map(Endpoint::Node).collect(),
                    None => vec![Endpoint::Pool(PoolId::new(*other))],
                }
            }
            None => {
                let declared = sources[process]
                    .partners
                    .iter()
                    .find(|(name, _)| name == partner);
                let span = declared.map_or(whole(sources[process]), |&(_, span)| span);
                vec![Endpoint::Pool(
                    *outside
                        .entry((process, partner))
                        .or_insert_with(|| pool(model, partner, None, span)),
                )]
            }
        };
        // Flows of one name share their messages, so it is enough that each node has one.
        for index in 0..nodes.len().max(others.len()) {
            flows.push((
                name,
                sends,
                nodes[index % nodes.len()],
                others[index % others.len()],
            ));
        }
    }
    for (name, sends, node, other) in flows {
        let (source, target) = if sends {
            (Endpoint::Node(node), other)
        } else {
            (other, Endpoint::Node(node))
        };
        let (id, span) = (
            ids.fresh(name),
            model.source_map.origins[&model.nodes[node].id],
        );
        model.source_map.origins.insert(id.clone(), span);
        model.message_flows.push(MessageFlow {
            id,
            name: name.clone(),
            source,
            target,
        });
    }
}
