//! The net as one Promela process for SPIN, with rules as claims. Each step of the net is one
//! atomic step.

mod claim;
mod names;
mod observer;
mod queues;
mod step;

use crate::c_like::{comment, identifier};
use faultline_base::{Error, Result};
use faultline_bpmn::data::Data;
use faultline_check::net::GuardNotation;
use faultline_check::net::{Net, Phase, Role, Transition};
use faultline_check::property::Claim;
use faultline_rules::Rule;
use names::Names;
use observer::{Bit, MAX_CLAIMS, Observer};
use step::{Writer, early_guards};

const HEADER: &str = "\
/* A process model from Faultline. Each place of its net is a variable, and each step is atomic.

   spin -a FILE
   cc -O2 -DNOCLAIM -o pan pan.c && ./pan      an invalid end state: the model can get stuck
   cc -O2 -o pan pan.c && ./pan -a -N CLAIM    an error: the rule is violated, as with --unfair

   A large model may need -DVECTORSZ=N for cc, and -mN for pan. */
";

fn declarations(net: &Net, data: &Data, names: &Names) -> Vec<String> {
    let mut lines = Vec::new();
    for (id, place) in net.places.iter_enumerated() {
        if place.role == Role::Tally {
            continue;
        }
        let meaning = match data.variables.get(id.index()) {
            Some(variable) => {
                let values = variable.values.iter().enumerate();
                let legend = values.map(|(number, value)| format!("{number} = {value}"));
                Vec::from_iter(legend).join(", ")
            }
            None => format!(
                "{} {}",
                net.elements[place.element].phrase, net.instances[place.instance]
            ),
        };
        let name = names.place(id);
        lines.push(format!(
            "short {name} = {}; {}",
            net.initial[id],
            comment(&meaning)
        ));
    }
    let slots = net
        .transitions
        .iter()
        .map(|transition| early_guards(transition).len());
    lines.push(format!("bit picked, due[{}];", slots.fold(1, usize::max)));
    lines.push(format!(
        "#define FINISHED ({})",
        names.guard(&net.at_rest())
    ));
    lines
}

fn observation(observers: &[Observer], names: &Names) -> Vec<String> {
    let mut lines = vec![
        "/* The rules' view of the run. */\nmtype = { FIRST, STEP, LAST };\nmtype moment;\nbit task;\nbyte quiet;"
            .to_owned(),
    ];
    // SPIN limits the length of an inline, so each rule has its own.
    for observer in observers {
        let statements = observer.statements(names).join(";\n  ");
        lines.push(format!(
            "\n{}\ninline observe{}() {{\n  {statements}\n}}",
            observer.declaration(),
            observer.number
        ));
    }
    lines.push("\ninline observe(now) {".to_owned());
    let mut guesses = String::new();
    for observer in observers.iter().filter(|observer| observer.may_go_quiet) {
        guesses += &format!(
            " :: quiet == 0 && now == STEP -> quiet = {}",
            observer.number
        );
    }
    if !guesses.is_empty() {
        lines.push(format!("  if :: skip{guesses} fi;"));
    }
    lines.push("  moment = now;".to_owned());
    for observer in observers {
        lines.push(format!("  observe{}();", observer.number));
    }
    lines.push("  task = 0\n}".to_owned());
    lines
}

fn process(writer: &Writer) -> Vec<String> {
    let (setup, steps): (Vec<&Transition>, Vec<&Transition>) = writer
        .net
        .transitions
        .iter()
        .partition(|transition| transition.label.phase == Phase::Setup);
    let options = |transitions: &[&Transition]| {
        transitions
            .iter()
            .map(|transition| writer.option(transition) + "\n")
            .collect::<String>()
    };
    let observe = |moment: &str| {
        if writer.observers.is_empty() {
            "skip".to_owned()
        } else {
            format!("observe({moment})")
        }
    };
    let first = if setup.is_empty() {
        String::new()
    } else {
        format!(
            "\n    do\n{}    :: else -> break\n    od;\n   ",
            options(&setup)
        )
    };
    let step = if steps.is_empty() {
        String::new()
    } else {
        format!(
            "  :: atomic {{\n    if\n{}    fi;\n    {}\n  }}\n",
            options(&steps),
            observe("STEP")
        )
    };
    vec![
        "\nactive proctype model() {".to_owned(),
        format!("  atomic {{{first} {} }};", observe("FIRST")),
        format!(
            "  do\n{step}  :: atomic {{ else -> {}; break }}\n  od;",
            observe("LAST")
        ),
        "  FINISHED /* A run that is stuck waits here, in an invalid end state. */\n}".to_owned(),
    ]
}

/// Each rule comes with its name. Its claim is `rule1_Name`, `rule2_Name` and so on.
pub fn promela(net: &Net, data: &Data, rules: &[(String, Rule)]) -> Result<String> {
    if rules.len() > MAX_CLAIMS {
        return Err(Error::new(format!(
            "Promela can hold at most {MAX_CLAIMS} rules."
        )));
    }
    if let Some(place) = net.places.iter().find(|place| place.role == Role::Overflow) {
        return Err(Error::new(format!(
            "Promela cannot hold the recursive call {}.",
            net.elements[place.element].phrase
        )));
    }
    let names = &Names::new(net);
    let observers: Vec<Observer> = (1..)
        .zip(rules)
        .map(|(number, (_, rule))| Observer::new(number, &rule.property.atoms, net))
        .collect();
    let mut lines = vec![HEADER.to_owned()];
    lines.extend(declarations(net, data, names));
    lines.extend(queues::tables(net, names)?);
    if !observers.is_empty() {
        lines.push(String::new());
        lines.extend(observation(&observers, names));
    }
    lines.extend(process(&Writer {
        net,
        names,
        observers: &observers,
    }));
    for ((name, rule), observer) in rules.iter().zip(&observers) {
        lines.push(format!("\n{}", comment(name)));
        let atoms = rule.spellings.iter().enumerate();
        lines.extend(atoms.map(|(atom, spelling)| {
            comment(&format!("{}: {spelling}", observer.bit(Bit::Holds(atom))))
        }));
        if rule.property.claim == Claim::Possible {
            lines
                .push(comment("This rule asks for a run. It holds if SPIN reports an error, whose trail is that run."));
        }
        let name = format!("rule{}_{}", observer.number, identifier(name));
        lines.push(claim::claim(name.trim_end_matches('_'), rule, observer));
    }
    Ok(lines.join("\n") + "\n")
}
