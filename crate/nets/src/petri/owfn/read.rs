//! Reads both header styles. Capacities, costs, roles and constraints say nothing of behavior, and
//! are passed over.

use super::condition::{Condition, place};
use super::lexicon::{Owfn, OwfnTokens};
use crate::petri::finals::{MAX_FINAL_CELLS, Marking};
use crate::petri::{ArcKind, MAX_TOKENS, PetriNet, PlaceKind, summed};
use faultline_base::Result;
use faultline_base::scan::Scanner;
use faultline_check::net::{Guard, PlaceId};
use rustc_hash::{FxHashMap, FxHashSet};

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
    for (place, tokens) in reader.marking(None)? {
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
        self.list(|it| it.words.name("a name").map(drop))
    }

    fn declare(&mut self, kind: PlaceKind, port: &str) -> Result<()> {
        while self.words.at_name() || matches!(self.words.peek(), "SAFE" | ";") {
            if self.words.eat("SAFE") && !self.words.eat(":") {
                self.words.number(u32::MAX)?;
                self.words.expect(":")?;
            }
            self.list(|it| {
                if it.places.contains_key(it.words.peek()) {
                    return Err(it.words.error(format!(
                        "The place \"{}\" is declared twice.",
                        it.words.peek()
                    )));
                }
                let name = it.words.name("the name of a place")?;
                let place = it.net.add_place(name, kind, 0);
                it.net.places[place].port = port.to_owned();
                it.places.insert(name, place);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn ports(&mut self) -> Result<()> {
        while self.words.at_name() {
            let port = self.words.take();
            self.words.expect(":")?;
            self.list(|it| {
                place(&mut it.words, &it.places)
                    .map(|place| it.net.places[place].port = port.to_owned())
            })?;
        }
        Ok(())
    }

    /// Places with weights: a marking, or the arcs of one kind.
    fn marking(&mut self, arcs: Option<ArcKind>) -> Result<Marking> {
        let mut sums: indexmap::IndexMap<PlaceId, u32, rustc_hash::FxBuildHasher> =
            indexmap::IndexMap::default();
        self.list(|it| {
            let at_place = it.words.clone();
            let place = place(&mut it.words, &it.places)?;
            let sum = sums.entry(place).or_default();
            *sum += if it.words.eat(":") {
                it.words.number(MAX_TOKENS)?
            } else {
                1
            };
            let misfit = match arcs {
                Some(kind) => it.net.misfit(place, kind, *sum),
                None if it.net.places[place].kind == PlaceKind::Synchronous => {
                    it.net.misfit(place, ArcKind::Produce, 1)
                }
                None => (*sum > MAX_TOKENS)
                    .then(|| format!("A place may hold at most {MAX_TOKENS} tokens.")),
            };
            misfit.map_or(Ok(()), |message| Err(at_place.error(message)))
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
            let mut reader = Condition {
                words: &mut self.words,
                net: &self.net,
                places: &self.places,
                cells: 0,
            };
            let condition = reader.disjunction(0)?;
            return self.words.expect(";").map(|()| condition);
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
            let marking = self.marking(None)?;
            ways.push(self.net.exactly(&marking));
        }
        Ok(Guard::any(ways))
    }

    fn transition(&mut self, names: &mut FxHashSet<&'a str>) -> Result<()> {
        self.words.expect("TRANSITION")?;
        // Wendy lets a transition have any name, even a keyword or one with "=" in it.
        let rest = self.words.rest();
        let length = rest
            .find(|it: char| it.is_whitespace() || ",;:(){}".contains(it))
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
        let consumes = self.marking(Some(ArcKind::Consume))?;
        self.words.expect("PRODUCE")?;
        let produces = self.marking(Some(ArcKind::Produce))?;
        let id = self.net.add_transition(name, consumes, produces);
        if self.words.eat("SYNCHRONIZE") && (self.words.at_name() || self.words.peek() == ";") {
            self.net.transitions[id].meets = self
                .marking(Some(ArcKind::Meet))?
                .into_iter()
                .map(|it| it.0)
                .collect();
        }
        if self.words.eat("CONSTRAIN") {
            self.pass_list()
        } else {
            Ok(())
        }
    }
}
