//! Which operation of which partner an activity is about.

use super::*;
use crate::outline::Port;
use crate::xml::Name;
use rustc_hash::FxHashSet;

const UNNAMED_PARTNER: &str = "partner";

impl<'a> Reader<'a> {
    /// What a `receive`, an arm of a `pick` or an event handler waits for. `holder` says if it
    /// creates the instance.
    pub(super) fn trigger(&self, xml: Xml<'a>, holder: Xml<'a>) -> Kind {
        match tag(xml) {
            "onAlarm" => Kind::Wait {
                repeats: expression(xml, "repeatEvery").is_some(),
            },
            _ => Kind::Receive {
                call: self.call(xml),
                creates_instance: yes(holder, "createInstance") == Some(true),
            },
        }
    }

    /// The innermost declaration of this name, with its scope.
    fn declared(
        &self,
        list: &'static str,
        kind: &'static str,
        name: &str,
    ) -> Option<(ActivityId, Xml<'a>)> {
        let find = |scope| {
            listed(scope, list, kind).find(|&declaration| stated(declaration, "name") == Some(name))
        };
        self.scopes
            .iter()
            .rev()
            .find_map(|&(id, scope)| Some((id, find(scope)?)))
    }

    pub(super) fn call(&self, xml: Xml<'a>) -> Call {
        let calls = tag(xml) == "invoke";
        let partner = stated(xml, "partnerLink")
            .or(stated(xml, "partner"))
            .unwrap_or(UNNAMED_PARTNER);
        let link = self.declared("partnerLinks", "partnerLink", partner);
        let link_type = link.and_then(|(_, link)| Name::referred(link, "partnerLinkType"));
        let port_type = Name::referred(xml, "portType").or_else(|| {
            let role = stated(link?.1, if calls { "partnerRole" } else { "myRole" })?;
            self.interfaces
                .roles
                .get(&(link_type.clone()?, role.to_owned()))
                .cloned()
        });
        // Nothing says that two operations which are left open are the same.
        let operation = stated(xml, "operation")
            .map(str::to_owned)
            .unwrap_or_else(|| {
                let own = self
                    .open
                    .last()
                    .map(|&id| (id, &self.process.activities[id].name));
                own.map_or_else(String::new, |(id, name)| {
                    if name.is_empty() {
                        format!("opaque {}", id.index())
                    } else {
                        name.clone()
                    }
                })
            });
        let known = port_type.as_ref().and_then(|port_type| {
            Some((port_type, self.interfaces.operation(port_type, &operation)?))
        });
        let faults = known.map(|(port_type, operation)| {
            let fault = |(name, message): &(String, Option<Name>)| Fault {
                name: Some(Name::new(&port_type.namespace, name)),
                message: message.clone(),
                element: message
                    .as_ref()
                    .and_then(|message| self.interfaces.only_element(message))
                    .cloned(),
            };
            operation.faults.iter().map(fault).collect()
        });
        let takes_answer = calls
            && (["outputVariable", "outputContainer"]
                .iter()
                .any(|name| xml.has_attribute(*name))
                || child(xml, "fromParts").or(child(xml, "fromPart")).is_some());
        let scoped = |list, kind, name: &str| {
            (
                self.declared(list, kind, name)
                    .map_or(ROOT, |(scope, _)| scope),
                name.to_owned(),
            )
        };
        let mut sets: Vec<Xml> = listed(xml, "correlations", "correlation").collect();
        sets.sort_by_key(|&set| matches!(stated(set, "pattern"), Some("response" | "in")));
        // An abstract process may leave out where a set is initiated, and BPEL4WS has no word for
        // joining.
        let is_strict = namespace(xml).ends_with("/executable");
        let initiation = |set: Xml<'a>| {
            let initiates = stated(set, "initiate").unwrap_or("no");
            let key = scoped("correlationSets", "correlationSet", stated(set, "set")?);
            Some((
                key,
                (is_strict && initiates != "join").then_some(initiates == "yes"),
            ))
        };
        let initiations: Vec<_> = sets.into_iter().filter_map(initiation).collect();
        let mut correlations: Vec<_> = initiations.iter().map(|(set, _)| set.clone()).collect();
        correlations.sort();
        Call {
            is_two_way: takes_answer
                || known.is_some_and(|(_, operation)| operation.output.is_some()),
            is_opaque: stated(xml, "operation").is_none()
                || partner == UNNAMED_PARTNER && link.is_none(),
            faults,
            link_scope: link.map_or(ROOT, |(scope, _)| scope),
            exchange: match stated(xml, "messageExchange") {
                Some(name) => scoped("messageExchanges", "messageExchange", name),
                None => (
                    self.exchanges.last().copied().unwrap_or(ROOT),
                    String::new(),
                ),
            },
            correlations,
            initiations,
            port: Port {
                calls,
                partner: partner.to_owned(),
                operation,
                port_type,
                link_type,
            },
        }
    }

    /// Without its WSDL, an operation is two-way if the process both receives it and replies to it.
    /// A reply to what is never received is then a plain message.
    pub(super) fn pair_replies(&mut self) {
        let key = |call: &Call| (call.port.partner.clone(), call.port.operation.clone());
        let (mut received, mut answered) = (FxHashSet::default(), FxHashSet::default());
        for activity in &self.process.activities {
            match &activity.kind {
                Kind::Receive { call, .. } => drop(received.insert(key(call))),
                Kind::Reply { call, .. } => drop(answered.insert(key(call))),
                _ => {}
            }
        }
        for Activity { kind, span, .. } in &mut self.process.activities {
            match kind {
                Kind::Receive { call, .. } if call.faults.is_none() => {
                    call.is_two_way = answered.contains(&key(call))
                }
                Kind::Reply { call, .. }
                    if call.faults.is_none() && !received.contains(&key(call)) =>
                {
                    let said = format!(
                        "The <reply> in line {} answers nothing, so it is a one-way message.",
                        span.first
                    );
                    self.process.assumptions.push(said);
                    *kind = Kind::Invoke(Call {
                        port: Port {
                            calls: true,
                            ..call.port.clone()
                        },
                        ..call.clone()
                    });
                }
                _ => {}
            }
        }
    }
}
