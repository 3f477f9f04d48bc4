//! `FINALCONDITION`, read and written.

use super::lexicon::OwfnTokens;
use crate::petri::finals::MAX_FINAL_CELLS;
use crate::petri::{PetriNet, PlaceKind};
use faultline_base::Result;
use faultline_base::scan::Scanner;
use faultline_check::net::{Brackets, Connectives, Guard, GuardNotation, PlaceId};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

const MAX_DEPTH: usize = 100;

/// Reads a condition, and then the token `end`, which is empty for the end of the text.
pub fn read_condition(
    words: &mut Scanner<'_>,
    net: &PetriNet,
    places: &FxHashMap<&str, PlaceId>,
    end: &str,
) -> Result<Guard> {
    let mut parser = Parser {
        words,
        net,
        places,
        cells: 0,
    };
    let condition = parser.disjunction(0)?;
    words.expect(end)?;
    Ok(condition)
}

/// Recursive descent, in which `NOT` binds tightest and `OR` loosest.
struct Parser<'a, 'b> {
    words: &'b mut Scanner<'a>,
    net: &'b PetriNet,
    places: &'b FxHashMap<&'b str, PlaceId>,
    /// How many places the keywords for empty places have stood for.
    cells: usize,
}

impl Parser<'_, '_> {
    fn disjunction(&mut self, depth: usize) -> Result<Guard> {
        let mut ways = vec![self.conjunction(depth)?];
        while self.words.eat("OR") {
            ways.push(self.conjunction(depth)?);
        }
        Ok(Guard::any(ways))
    }

    /// The "other" places are those that the conjunction has not named so far.
    fn conjunction(&mut self, depth: usize) -> Result<Guard> {
        let mut parts = Vec::new();
        loop {
            let among: Option<fn(PlaceKind) -> bool> = match self.words.peek() {
                "ALL_OTHER_PLACES_EMPTY" | "ALL_PLACES_EMPTY" => Some(|_| true),
                "ALL_OTHER_INTERNAL_PLACES_EMPTY" => Some(|kind| !kind.is_interface()),
                "ALL_OTHER_EXTERNAL_PLACES_EMPTY" => Some(PlaceKind::is_interface),
                _ => None,
            };
            if let Some(among) = among {
                self.cells += self.net.places.len();
                if self.cells > MAX_FINAL_CELLS {
                    return Err(self
                        .words
                        .error("The final condition is too large for a net with so many places."));
                }
                self.words.take();
                let mut named = Vec::new();
                for part in &parts {
                    Guard::reads(part, &mut |place| named.push((place, 0)));
                }
                parts.push(self.net.others_empty(&named, among));
            } else {
                parts.push(self.operand(depth)?);
            }
            if !self.words.eat("AND") {
                return Ok(Guard::all(parts));
            }
        }
    }

    fn operand(&mut self, depth: usize) -> Result<Guard> {
        if depth > MAX_DEPTH {
            return Err(self.words.error(format!(
                "The condition is nested more than {MAX_DEPTH} deep, which is the limit."
            )));
        }
        if self.words.eat("NOT") {
            Ok(!self.operand(depth + 1)?)
        } else if self.words.eat("(") {
            let inner = self.disjunction(depth + 1)?;
            self.words.expect(")").map(|()| inner)
        } else if matches!(self.words.peek(), "TRUE" | "FALSE") {
            Ok(Guard::from(self.words.take() == "TRUE"))
        } else {
            self.comparison()
        }
    }

    fn comparison(&mut self) -> Result<Guard> {
        let place = place(self.words, self.places)?;
        if !matches!(
            self.words.peek(),
            "=" | "<>" | "#" | "!=" | "<" | "<=" | ">" | ">="
        ) {
            return Err(self.words.expected("a comparison such as \"= 1\""));
        }
        let operator = self.words.take();
        let count = self.words.number(u32::MAX - 1)?;
        Ok(match operator {
            "=" => Guard::is(place, count),
            "<" if count == 0 => !Guard::at_least(place, 0),
            "<" => Guard::Within(place, 0, count - 1),
            "<=" => Guard::Within(place, 0, count),
            ">" => Guard::at_least(place, count + 1),
            ">=" => Guard::at_least(place, count),
            _ => !Guard::is(place, count),
        })
    }
}

/// Reads the name of a declared place.
pub fn place(words: &mut Scanner<'_>, places: &FxHashMap<&str, PlaceId>) -> Result<PlaceId> {
    let name = words.peek();
    match places.get(name) {
        Some(&place) => words.name("a place").map(|_| place),
        None if !words.at_name() => Err(words.expected("a place")),
        None => {
            let nearest = faultline_base::names::suggestion(name, &mut places.keys().copied());
            Err(words.error(format!("The net has no place \"{name}\".{nearest}")))
        }
    }
}

/// A final condition as text, with these names for the places.
pub fn written(guard: &Guard, names: &IndexVec<PlaceId, String>) -> String {
    Notation { names }.guard(guard)
}

/// It has no keyword for empty places and no precedence, since Fiona and Wendy differ on both.
struct Notation<'a> {
    names: &'a IndexVec<PlaceId, String>,
}

impl GuardNotation for Notation<'_> {
    const CONNECTIVES: Connectives = Connectives {
        and: "AND",
        or: "OR",
        truth: "TRUE",
        falsity: "FALSE",
        brackets: Brackets::AroundWhole,
    };

    fn within(&self, place: PlaceId, low: u32, high: u32) -> String {
        let name = &self.names[place];
        match (low, high) {
            _ if low == high => format!("{name} = {low}"),
            (_, u32::MAX) => format!("{name} >= {low}"),
            (0, _) => format!("{name} <= {high}"),
            _ => format!("({name} >= {low} AND {name} <= {high})"),
        }
    }

    fn negation(&self, operand: &str) -> String {
        format!("(NOT ({operand}))")
    }
}
