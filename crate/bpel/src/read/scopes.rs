//! Scopes and their handlers, also those that the text only implies.

use super::*;
use crate::xml::Name;

impl<'a> Reader<'a> {
    /// `event` is the handler that the scope is the inside of.
    pub(super) fn scope(
        &mut self,
        id: ActivityId,
        xml: Xml<'a>,
        event: Option<Xml<'a>>,
    ) -> Result<Kind> {
        self.scopes.push((id, xml));
        for link in listed(xml, "partnerLinks", "partnerLink") {
            self.process
                .partners
                .push((name(link), self.lines.span(link)));
        }
        let trigger = event
            .map(|event| self.nest(event, |reader, _| Ok(reader.trigger(event, event))))
            .transpose()?;
        let body = self.body(xml)?;
        let events = named(xml, "eventHandlers")
            .flat_map(children)
            .filter(|&child| tag(child) != "documentation");
        let events =
            events.map(|event| self.inner_scope(event, tag(event) == "onEvent", Some(event)));
        let events = events.collect::<Result<_>>()?;
        let scope = Scope {
            events,
            trigger,
            ..self.handlers(body, xml, child(xml, "faultHandlers"))?
        };
        self.scopes.pop();
        Ok(Kind::Scope(scope))
    }

    /// The scope inside a `forEach` or an event handler. BPEL4WS writes none there.
    pub(super) fn inner_scope(
        &mut self,
        xml: Xml<'a>,
        has_exchange: bool,
        event: Option<Xml<'a>>,
    ) -> Result<ActivityId> {
        let written = child(xml, "scope");
        let id = self.nest(written.unwrap_or(xml), |reader, id| {
            if has_exchange {
                reader.exchanges.push(id);
            }
            written.map(|scope| reader.tie(id, scope)).transpose()?;
            let kind = reader.scope(id, written.unwrap_or(xml), event);
            reader.exchanges.pop_if(|last| *last == id);
            kind
        })?;
        if written.is_none() {
            self.process.activities[id].name.clear();
        }
        Ok(id)
    }

    /// An `invoke` with handlers of its own is short for a scope around it.
    pub(super) fn invoke(&mut self, id: ActivityId, xml: Xml<'a>) -> Result<Kind> {
        let invoke = Kind::Invoke(self.call(xml));
        if !children(xml)
            .any(|child| matches!(tag(child), "catch" | "catchAll" | "compensationHandler"))
        {
            return Ok(invoke);
        }
        let body = self.nest(xml, |_, _| Ok(invoke))?;
        self.process.activities[id].tag = "scope".to_owned();
        self.handlers(body, xml, Some(xml)).map(Kind::Scope)
    }

    fn handlers(
        &mut self,
        body: ActivityId,
        xml: Xml<'a>,
        faults: Option<Xml<'a>>,
    ) -> Result<Scope> {
        let mut catches = Vec::new();
        for catch in faults
            .into_iter()
            .flat_map(children)
            .filter(|&child| matches!(tag(child), "catch" | "catchAll"))
        {
            catches.push(Catch {
                pattern: self.pattern(catch),
                span: self.lines.span(catch),
                body: self.body(catch)?,
            });
        }
        let mut handler = |name| {
            child(xml, name)
                .map(|handler| self.body(handler))
                .transpose()
        };
        let (compensation, mut termination) = (
            handler("compensationHandler")?,
            handler("terminationHandler")?,
        );
        if self.process.is_bpel4ws {
            // BPEL4WS terminates a scope by a fault, which its handlers may catch.
            let forced = Fault::standard("forcedTermination");
            termination = catches
                .iter()
                .filter_map(|catch| Some((catch.pattern.fit(&forced)?, catch.body)))
                .min()
                .map(|(_, body)| body);
            catches.retain(|catch| catch.pattern != forced);
        }
        let is_isolated = yes(xml, "isolated") == Some(true);
        Ok(Scope {
            body,
            catches,
            compensation,
            termination,
            events: Vec::new(),
            trigger: None,
            is_isolated,
        })
    }

    fn pattern(&self, catch: Xml<'a>) -> Fault {
        let name = Name::referred(catch, "faultName").and_then(|name| Fault::named(name).name);
        match (
            Name::referred(catch, "faultMessageType"),
            Name::referred(catch, "faultElement"),
        ) {
            (None, None) => Fault {
                name,
                element: None,
                ..self.data(catch, "faultVariable")
            },
            (message, element) => Fault {
                name,
                message,
                element,
            },
        }
    }

    /// The fault that an element names, with the type of the data in this variable of it.
    pub(super) fn fault(&self, xml: Xml<'a>, variable: &str) -> Option<Fault> {
        Some(Fault {
            name: Fault::named(Name::referred(xml, "faultName")?).name,
            ..self.data(xml, variable)
        })
    }

    fn data(&self, xml: Xml<'a>, attribute: &str) -> Fault {
        let Some(variable) = stated(xml, attribute) else {
            return Fault::default();
        };
        let declares = |around: Xml<'a>| {
            let is_own = around != xml && stated(around, "faultVariable") == Some(variable)
                || tag(around) == "onEvent" && stated(around, "variable") == Some(variable);
            let mut declared =
                listed(around, "variables", "variable").chain(is_own.then_some(around));
            declared.find_map(|declaration| {
                let either = |one, other| {
                    Name::referred(declaration, one).or_else(|| Name::referred(declaration, other))
                };
                let types = (
                    either("messageType", "faultMessageType"),
                    either("element", "faultElement"),
                );
                ((declaration == around || stated(declaration, "name") == Some(variable))
                    && types != (None, None))
                    .then_some(types)
            })
        };
        let (message, element) = xml.ancestors().find_map(declares).unwrap_or_default();
        let element = element.or_else(|| self.interfaces.only_element(message.as_ref()?).cloned());
        Fault {
            name: None,
            message,
            element,
        }
    }
}
