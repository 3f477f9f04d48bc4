//! Reads the automata of GPSL.

use super::parse::Parser;
use super::syntax::{Arrow, Machine};
use crate::logic::MAX_STATES;
use faultline_base::Result;
use faultline_base::names::suggestion;
use faultline_base::scan::Kind;
use rustc_hash::FxHashMap;

type States = FxHashMap<String, u32>;

impl Parser<'_> {
    pub fn starts_machine(&self) -> bool {
        let at = usize::from(self.cursor.peek().is("nfa buchi"));
        self.cursor.ahead(at).is("states")
            && self.cursor.ahead(at + 1).kind == Kind::Word
            && self.cursor.ahead(at + 2).is(", ;")
    }

    pub fn machine(&mut self) -> Result<Machine> {
        let mut machine = Machine {
            is_finite: self.cursor.peek().is("nfa"),
            ..Machine::default()
        };
        self.cursor.eat("nfa buchi");
        self.cursor.expect("states")?;
        let mut states = States::default();
        while states.is_empty() || self.cursor.eat(",") {
            if self.cursor.peek().kind != Kind::Word || states.len() == MAX_STATES {
                return Err(self
                    .cursor
                    .expected(&format!("the name of one of at most {MAX_STATES} states")));
            }
            let number = states.len() as u32;
            states.entry(self.cursor.take().text).or_insert(number);
        }
        machine.count = states.len();
        for (keyword, list) in [
            ("initial", &mut machine.initial),
            ("accept", &mut machine.accepting),
        ] {
            self.cursor.expect(";")?;
            self.cursor.expect(keyword)?;
            while list.is_empty() || self.cursor.eat(",") {
                list.push(self.state(&states)?);
            }
        }
        self.cursor.expect(";")?;
        while machine.arrows.is_empty()
            || (self.cursor.eat(";") && self.cursor.peek().kind == Kind::Word && !self.declares(0))
        {
            machine.arrows.push(self.arrow(&states)?);
        }
        if self.cursor.ahead(1).is("[") {
            return Err(self.cursor.expected("`;`"));
        }
        Ok(machine)
    }

    fn state(&mut self, states: &States) -> Result<u32> {
        if self.cursor.peek().kind != Kind::Word {
            return Err(self.cursor.expected("the name of a state"));
        }
        let name = self.cursor.take();
        states.get(&name.text).copied().ok_or_else(|| {
            let nearest = suggestion(&name.text, &mut states.keys().map(String::as_str));
            self.cursor.error(
                &name.span,
                format!("The automaton has no state \"{}\".{nearest}", name.text),
            )
        })
    }

    fn arrow(&mut self, states: &States) -> Result<Arrow> {
        let from = self.state(states)?;
        let priority = self.cursor.number().unwrap_or(0);
        self.cursor.expect("[")?;
        let guard = self.formula()?;
        self.cursor.expect("]")?;
        Ok(Arrow {
            from,
            priority,
            guard,
            to: self.state(states)?,
        })
    }
}
