//! The net as one LNT process for CADP. Each place is a variable, and each step is one action: a
//! gate, or `i`.

use crate::c_like::underscored;
use faultline_base::names::{FreshNames, Spelling};
use faultline_base::{Error, Result};
use faultline_check::net::{Brackets, Connectives, GuardNotation};
use faultline_check::net::{Branching, Guard, Net, Op, Otherwise, PlaceId, Role, Transition};
use faultline_check::net::{action_name, shown};
use indexmap::IndexMap;

/// LNT's numbers have eight bits unless a module asks for more.
const MAX_NAT: u32 = 255;
const MAX_COMMENT_LENGTH: usize = 200;
const VARIABLES_PER_LINE: usize = 16;
/// Starts a line inside a step.
const NEW_LINE: &str = "\n               ";
/// Names that mean something in LNT, or in the LOTOS that CADP makes of it, where case does not
/// count.
const RESERVED: &str = "ACCEPT ACTUALIZEDBY ANY BEHAVIOR BEHAVIOUR BOOL CHOICE ENDLIB ENDPROC \
    ENDSPEC ENDTYPE EQNS EXIT FALSE FOR FORALL FORMALEQNS FORMALOPNS FORMALSORTS HIDE I IN IS LET \
    LIBRARY MAIN NAT NOEXIT NONE OF OFSORT OPNNAMES OPNS PAR PICKED PROCESS RENAMEDBY SORTNAMES \
    SORTS SPECIFICATION STOP TRUE TYPE UNEXPECTED USING WHERE";

/// A letter, then letters, digits and single underscores between them.
fn identifier(text: &str) -> String {
    match underscored(text) {
        name if name.starts_with(|first: char| first.is_ascii_alphabetic()) => name,
        name => format!("X{name}"),
    }
}

fn comment(text: &str) -> String {
    let printable = text.chars().take(MAX_COMMENT_LENGTH).map(|character| {
        if character.is_ascii_graphic() {
            character
        } else {
            ' '
        }
    });
    format!("-- {}", printable.collect::<String>().trim_end())
}

fn variable(place: PlaceId) -> String {
    format!("p{}", place.index())
}

struct Notation;

impl GuardNotation for Notation {
    const CONNECTIVES: Connectives = Connectives {
        and: "and",
        or: "or",
        truth: "true",
        falsity: "false",
        brackets: Brackets::AroundOperands,
    };

    fn within(&self, place: PlaceId, low: u32, high: u32) -> String {
        let name = variable(place);
        match high {
            _ if low > MAX_NAT => "false".to_owned(),
            _ if low == high => format!("{name} == {low}"),
            MAX_NAT.. => format!("{name} >= {low}"),
            _ => format!("({name} >= {low}) and ({name} <= {high})"),
        }
    }

    fn negation(&self, operand: &str) -> String {
        format!("not ({operand})")
    }
}

/// The spelling of gates.
struct Gate;

impl Spelling for Gate {
    fn stem(wanted: &str) -> String {
        identifier(wanted).to_uppercase()
    }

    fn is_reserved(name: &str) -> bool {
        let is_numbered = |stem| {
            name.strip_prefix(stem)
                .is_some_and(|number| number.parse::<u64>().is_ok())
        };
        let is_variable = is_numbered("P") || is_numbered("DUE");
        is_variable || RESERVED.split(' ').any(|word| word == name)
    }
}

fn assignment(place: PlaceId, op: Op) -> String {
    let name = variable(place);
    match op {
        Op::Add(count) => format!("{name} := {name} + {count}"),
        Op::Raise(most) => format!(
            "if {name} < {} then {name} := {name} + 1 end if",
            most.min(MAX_NAT)
        ),
        Op::Drop => format!("if {name} > 0 then {name} := {name} - 1 end if"),
        Op::Set(value) => format!("{name} := {value}"),
        Op::Feed(_) => unreachable!("a net with a machine is refused"),
    }
}

/// The statements of one step. A choice among assignments is settled by the action that follows it.
#[derive(Default)]
struct Statements {
    /// Conditions that are read before anything changes. Each has a variable `dueN`.
    early: Vec<String>,
    rest: Vec<String>,
}

impl Statements {
    fn when(&mut self, guard: &Guard, statement: String) {
        if guard.is_true() {
            return self.rest.push(statement);
        }
        let condition = Notation.guard(guard);
        if self.early.last() != Some(&condition) {
            self.early.push(condition);
        }
        self.rest.push(format!(
            "if due{} then {statement} end if",
            self.early.len()
        ));
    }

    fn branch(&mut self, branching: &Branching) {
        self.rest.push("picked := false".to_owned());
        for branch in &branching.branches {
            let pick = format!("picked := true; {}", assignment(branch.place, Op::Add(1)));
            match &branch.when {
                Some(guard) => self.when(guard, pick),
                None => self.rest.push(format!("alt {pick} [] null end alt")),
            }
        }
        self.rest.extend(match branching.otherwise {
            Otherwise::Impossible => Some("if not (picked) then stop end if".to_owned()),
            Otherwise::Give(place) => Some(format!(
                "if not (picked) then {} end if",
                assignment(place, Op::Add(1))
            )),
            Otherwise::Nothing => None,
        });
    }
}

/// A transition as one alternative of the process's loop.
fn option(net: &Net, transition: &Transition, action: &str) -> String {
    let mut body = Statements::default();
    for &(place, count) in &transition.takes {
        body.rest
            .push(format!("{0} := {0} - {count}", variable(place)));
    }
    for effect in &transition.effects {
        body.when(&effect.when, assignment(effect.place, effect.op));
    }
    let mut locals = Vec::new();
    if let Some(branching) = &transition.branching {
        body.branch(branching);
    }
    let mut statements = Vec::new();
    for (number, condition) in (1..).zip(&body.early) {
        locals.push(format!("due{number}"));
        statements.push(format!("due{number} := {condition}"));
    }
    if transition.branching.is_some() {
        locals.push("picked".to_owned());
    }
    statements.extend(body.rest);
    let separator = format!(";{NEW_LINE}");
    if !locals.is_empty() {
        let locals = locals.join(", ");
        let inside = statements.join(&separator);
        statements = vec![format!(
            "var {locals}: Bool in{NEW_LINE}{inside}{NEW_LINE}end var"
        )];
    }
    statements.push(action.to_owned());
    format!(
        "            {}\n            only if {} then{NEW_LINE}{}\n            end if\n",
        comment(&net.elements[transition.label.element].phrase),
        Notation.guard(&transition.enabling()),
        statements.join(&separator),
    )
}

/// The numbers that the process would mention, each with its place.
fn numbers(net: &Net) -> Vec<(PlaceId, u32)> {
    let mut numbers = Vec::new();
    for (place, &number) in net.initial.iter_enumerated() {
        numbers.push((place, number));
    }
    for effect in net
        .transitions
        .iter()
        .flat_map(|transition| &transition.effects)
    {
        if let Op::Add(number) | Op::Set(number) = effect.op {
            numbers.push((effect.place, number));
        }
    }
    for transition in &net.transitions {
        numbers.extend(transition.takes.iter().copied());
    }
    numbers
}

fn ensure_expressible(net: &Net) -> Result<()> {
    let phrase = |place: PlaceId| &net.elements[net.places[place].element].phrase;
    let too_large = numbers(net)
        .into_iter()
        .find(|&(_, number)| number > MAX_NAT);
    let construct = if net.places.iter().any(|place| place.machine.is_some()) {
        "an ordered network. Use the network `bag`".to_owned()
    } else if let Some(place) = net.places.position(|place| place.role == Role::Overflow) {
        format!("the recursive call {}", phrase(place))
    } else if let Some((place, number)) = too_large {
        format!(
            "the number {number} at {}, since its numbers end at {MAX_NAT}",
            phrase(place)
        )
    } else {
        return Ok(());
    };
    Err(Error::new(format!(
        "The LNT export cannot hold {construct}."
    )))
}

pub fn write_lnt(net: &Net, module: &str) -> Result<String> {
    ensure_expressible(net)?;
    let mut names = FreshNames::<Gate>::default();
    let mut gates: IndexMap<String, String> = IndexMap::new();
    let options = net.transitions.iter().map(|transition| {
        let Some(element) = shown(net, &transition.label) else {
            return option(net, transition, "i");
        };
        let gate = gates
            .entry(action_name(net, element))
            .or_insert_with_key(|name| names.fresh(name));
        option(net, transition, gate)
    });
    let options: Vec<String> = options.collect();
    let mut body = match &options[..] {
        [] => "      stop\n".to_owned(),
        [only] => format!("      loop\n{only}      end loop\n"),
        _ => format!(
            "      loop\n         alt\n{}         end alt\n      end loop\n",
            options.join("         []\n")
        ),
    };
    if !net.places.is_empty() {
        let names: Vec<String> = net.places.indices().map(variable).collect();
        let names: Vec<String> = names
            .chunks(VARIABLES_PER_LINE)
            .map(|line| line.join(", "))
            .collect();
        let first = net.places.iter_enumerated().map(|(id, place)| {
            format!(
                "      {} := {}; {}\n",
                variable(id),
                net.initial[id],
                comment(&net.elements[place.element].phrase)
            )
        });
        body = format!(
            "   var {}: Nat in\n{}{body}   end var\n",
            names.join(",\n       "),
            first.collect::<String>()
        );
    }
    let gates: Vec<String> = gates.into_values().collect();
    let head = if gates.is_empty() {
        String::new()
    } else {
        format!(" [{}: none]", gates.join(",\n              "))
    };
    let module = identifier(module);
    Ok(format!(
        "-- A model from Faultline. Each place of its net is a variable, and each step is one action.\n\
         -- Save it as {module}.lnt. Then: lnt.open {module}.lnt generator {module}.bcg\n\n\
         module {module} is\n\nprocess MAIN{head} is\n{body}end process\n\nend module\n"
    ))
}
