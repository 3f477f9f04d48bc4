//! Reads both header styles. Capacities, costs, roles and constraints say nothing of behavior, and
//! are passed over.

use super::condition::{place, read_condition};
use super::lexicon::{Owfn, OwfnTokens};
use crate::petri::finals::{MAX_FINAL_CELLS, Marking};
use crate::petri::{ArcKind, MAX_TOKENS, PetriNet, PlaceKind, summed};
use faultline_base::Result;
use faultline_base::scan::Scanner;
use faultline_check::net::{Guard, PlaceId};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

struct Reader<'a> {
    words: Scanner<'a>,
    net: PetriNet,
    places: FxHashMap<&'a str, PlaceId>,
}

pub fn read(text: &str) -> Result<PetriNet> {
    refuse_unreadable_words(text)?;
    let mut reader = Reader {
        words: Scanner::new(text, &Owfn),
        net: PetriNet::default(),
        places: FxHashMap::default(),
    };
    reader.header()?;
    for (place, tokens) in reader.marking()? {
        reader.net.places[place].tokens = tokens;
    }
    reader.net.finals = reader.finals()?;
    let mut names = FxHashSet::default();
    while !reader.words.is_done() {
        reader.transition(&mut names)?;
    }
    Ok(reader.net)
}

/// A comment may hold any bytes. In a name, two different bytes that are not UTF-8 would read as
/// the same letter.
fn refuse_unreadable_words(text: &str) -> Result<()> {
    if !text.contains(char::REPLACEMENT_CHARACTER) {
        return Ok(());
    }
    let mut words = Scanner::new(text, &Owfn);
    while !words.is_done() {
        if words.peek().contains(char::REPLACEMENT_CHARACTER) {
            return Err(
                words.error("This name has a letter that cannot be read. Save the file as UTF-8.")
            );
        }
        words.take();
    }
    Ok(())
}

impl<'a> Reader<'a> {
    /// Everything up to the initial marking.
    fn header(&mut self) -> Result<()> {
        if !self.words.eat("INTERFACE") && self.words.peek() != "PLACE" {
            return Err(self.words.expected("\"PLACE\" or \"INTERFACE\""));
        }
        let mut port = "";
        loop {
            let at_keyword = self.words.clone();
            match self.words.take() {
                "PLACE" | "INTERNAL" => self.declare(PlaceKind::Internal, "")?,
                "INPUT" => self.declare(PlaceKind::Input, port)?,
                "OUTPUT" => self.declare(PlaceKind::Output, port)?,
                "SYNCHRONOUS" => self.declare(PlaceKind::Synchronous, port)?,
                "PORT" => port = self.words.name("the name of a port")?,
                "PORTS" => self.ports()?,
                "ROLES" => self.pass_list()?,
                "INITIALMARKING" => return Ok(()),
                _ => return Err(at_keyword.expected("more places or \"INITIALMARKING\"")),
            }
        }
    }

    /// Calls `item` for each entry of a list with commas, and passes its semicolon.
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut goes_on = self.words.peek() != ";";
        while goes_on {
            item(self)?;
            goes_on = self.words.eat(",");
        }
        if self.words.eat(";") {
            Ok(())
        } else {
            Err(self.words.expected("\",\" or \";\""))
        }
    }

    fn pass_list(&mut self) -> Result<()> {
        self.list(|reader| reader.words.name("a name").map(drop))
    }

    fn declare(&mut self, kind: PlaceKind, port: &str) -> Result<()> {
        while self.words.at_name() || matches!(self.words.peek(), "SAFE" | ";") {
            if self.words.eat("SAFE") && !self.words.eat(":") {
                self.words.number(u32::MAX)?;
                self.words.expect(":")?;
            }
            self.list(|reader| reader.declare_place(kind, port))?;
        }
        Ok(())
    }

    fn declare_place(&mut self, kind: PlaceKind, port: &str) -> Result<()> {
        let next = self.words.peek();
        if self.places.contains_key(next) {
            return Err(self
                .words
                .error(format!("The place \"{next}\" is declared twice.")));
        }
        let name = self.words.name("the name of a place")?;
        let place = self.net.add_place(name, kind, 0);
        self.net.places[place].port = port.to_owned();
        self.places.insert(name, place);
        Ok(())
    }

    fn ports(&mut self) -> Result<()> {
        while self.words.at_name() {
            let port = self.words.take();
            self.words.expect(":")?;
            self.list(|reader| {
                let place = place(&mut reader.words, &reader.places)?;
                reader.net.places[place].port = port.to_owned();
                Ok(())
            })?;
        }
        Ok(())
    }

    fn marking(&mut self) -> Result<Marking> {
        self.weighted_places(|net, place, tokens| {
            if net.places[place].kind == PlaceKind::Synchronous {
                net.arc_error(place, ArcKind::Produce, tokens)
            } else if tokens > MAX_TOKENS {
                Some(format!("A place may hold at most {MAX_TOKENS} tokens."))
            } else {
                None
            }
        })
    }

    fn arcs(&mut self, kind: ArcKind) -> Result<Marking> {
        self.weighted_places(|net, place, weight| net.arc_error(place, kind, weight))
    }

    /// `error` says what is wrong with a place that has this weight so far.
    fn weighted_places(
        &mut self,
        error: impl Fn(&PetriNet, PlaceId, u32) -> Option<String>,
    ) -> Result<Marking> {
        let mut sums: IndexMap<PlaceId, u32, FxBuildHasher> = IndexMap::default();
        self.list(|reader| {
            let at_place = reader.words.clone();
            let place = place(&mut reader.words, &reader.places)?;
            let weight = if reader.words.eat(":") {
                reader.words.number(MAX_TOKENS)?
            } else {
                1
            };
            let sum = sums.entry(place).or_default();
            *sum += weight;
            match error(&reader.net, place, *sum) {
                Some(message) => Err(at_place.error(message)),
                None => Ok(()),
            }
        })?;
        Ok(summed(sums))
    }

    fn finals(&mut self) -> Result<Guard> {
        if self.words.eat("NOFINALMARKING") {
            self.words.eat(";");
            return Ok(Guard::FALSE);
        }
        if self.words.eat("FINALCONDITION") {
            if self.words.eat(";") {
                return Ok(Guard::FALSE);
            }
            return read_condition(&mut self.words, &self.net, &self.places, ";");
        }
        if !self.words.eat("FINALMARKING") {
            return Err(self
                .words
                .expected("\"FINALMARKING\", \"FINALCONDITION\" or \"NOFINALMARKING\""));
        }
        let mut ways = Vec::new();
        while ways.is_empty() || self.words.at_name() || self.words.peek() == ";" {
            if ways.len().saturating_mul(self.net.places.len()) > MAX_FINAL_CELLS {
                return Err(self
                    .words
                    .error("There are too many final markings for a net with so many places."));
            }
            let marking = self.marking()?;
            ways.push(self.net.exactly(&marking));
        }
        Ok(Guard::any(ways))
    }

    fn transition(&mut self, names: &mut FxHashSet<&'a str>) -> Result<()> {
        self.words.expect("TRANSITION")?;
        // Wendy lets a transition have any name, even a keyword or one with "=" in it.
        let rest = self.words.rest();
        let length = rest
            .find(|letter: char| letter.is_whitespace() || ",;:(){}".contains(letter))
            .unwrap_or(rest.len());
        if length == 0 {
            return Err(self.words.expected("the name of a transition"));
        }
        self.words.resize_next(length);
        if !names.insert(self.words.peek()) {
            return Err(self.words.error(format!(
                "The transition \"{}\" is declared twice.",
                self.words.peek()
            )));
        }
        let name = self.words.take();
        if self.words.eat(":") || self.words.eat("COST") {
            self.words.number(u32::MAX)?;
            self.words.eat(";");
        }
        if self.words.eat("ROLES") {
            self.pass_list()?;
        }
        self.words.expect("CONSUME")?;
        let consumes = self.arcs(ArcKind::Consume)?;
        self.words.expect("PRODUCE")?;
        let produces = self.arcs(ArcKind::Produce)?;
        let id = self.net.add_transition(name, consumes, produces);
        if self.words.eat("SYNCHRONIZE") && (self.words.at_name() || self.words.peek() == ";") {
            let labels = self.arcs(ArcKind::Meet)?.into_iter();
            self.net.transitions[id].meets = labels.map(|(label, _)| label).collect();
        }
        if self.words.eat("CONSTRAIN") {
            self.pass_list()
        } else {
            Ok(())
        }
    }
}
