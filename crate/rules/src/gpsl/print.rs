//! Writes any rule as a GPSL automaton, which reads back as the same rule.

use crate::Rule;
use crate::logic::Cube;
use faultline_check::property::Claim;

impl Rule {
    pub fn to_gpsl(&self) -> String {
        let automaton = &self.property.automaton;
        let claim = if self.property.claim == Claim::Possible {
            "possibly "
        } else {
            ""
        };
        let list = |states: &mut dyn Iterator<Item = usize>| {
            states
                .map(|state| format!("s{state}"))
                .collect::<Vec<String>>()
                .join(", ")
        };
        let mut lines = vec![
            format!("states {}", list(&mut (0..automaton.states.len().max(1)))),
            format!(
                "initial {}",
                list(&mut automaton.initial.iter().map(|&state| state as usize))
            ),
            format!(
                "accept {}",
                list(
                    &mut (0..automaton.states.len())
                        .filter(|&state| automaton.states[state].accepting)
                )
            ),
        ];
        if automaton.states.is_empty() {
            lines.splice(
                1..,
                ["initial s0", "accept s0", "s0 [false] s0"].map(str::to_owned),
            );
        }
        let literal = |(atom, value): (usize, bool)| match &self.spellings[atom] {
            spelling if spelling.starts_with('"') && spelling.contains("\" or \"") => {
                format!("{}({spelling})", if value { "" } else { "not " })
            }
            spelling => format!("{}{spelling}", if value { "" } else { "not " }),
        };
        let mut mentioned = Cube::TRUE;
        for (from, state) in automaton.states.iter().enumerate() {
            for edge in &state.edges {
                mentioned.with |= edge.with | edge.without;
                let guard = edge
                    .cube()
                    .literals()
                    .map(literal)
                    .collect::<Vec<String>>()
                    .join(" and ");
                lines.push(format!(
                    "s{from} [{}] s{}",
                    if guard.is_empty() { "true" } else { &guard },
                    edge.to
                ));
            }
        }
        // Naming an element makes its steps visible, even where no edge depends on it.
        let others = (0..self.spellings.len()).filter(|&atom| {
            mentioned.with >> atom & 1 == 0 && !self.spellings[atom].starts_with("|@")
        });
        lines.extend(others.map(|atom| format!("s0 [false and {}] s0", literal((atom, true)))));
        format!("main_property = {claim}\n  {}\n", lines.join(";\n  ")).replace(" \n", "\n")
    }
}
