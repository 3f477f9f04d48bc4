//! Writes a specification as LaTeX for Spivey's `fuzz` package, or as Unicode text to read.

use super::{Paragraph, Section, Set, Specification};

/// Short lists, so that none runs off the page.
const GIVEN_SETS_PER_LIST: usize = 4;
/// The letters of a schema's frame in Unicode.
const FRAME: usize = 34;

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Latex,
    Unicode,
}

impl Section {
    fn title(self) -> &'static str {
        match self {
            Self::Given => "Given sets",
            Self::Types => "Types",
            Self::Messages => "Messages",
            Self::PortTypes => "Port types and operations",
            Self::Properties => "Properties",
            Self::Aliases => "Aliases",
        }
    }
}

impl Specification {
    pub fn text(&self, notation: Notation) -> String {
        let mut parts = Vec::new();
        for entries in self
            .paragraphs
            .chunk_by(|(one, _), (other, _)| one == other)
        {
            let (section, first) = &entries[0];
            let title = section.title();
            parts.push(notation.either(format!("\\section*{{{title}}}"), format!("-- {title}")));
            let together = match first {
                Paragraph::Given(_) => GIVEN_SETS_PER_LIST,
                _ => 1,
            };
            let paragraphs = Vec::from_iter(entries.iter().map(|(_, paragraph)| paragraph));
            for list in paragraphs.chunks(together) {
                parts.push(notation.paragraphs(list));
            }
        }
        let body = parts.join("\n\n");
        let head = "\\documentclass{article}\n\\usepackage{fuzz}\n\\begin{document}";
        notation.either(
            format!("{head}\n\n{body}\n\n\\end{{document}}\n"),
            body + "\n",
        )
    }
}

impl Notation {
    fn either<T>(self, latex: T, unicode: T) -> T {
        if self == Self::Latex { latex } else { unicode }
    }

    fn name(self, name: &str) -> String {
        name.replace('_', self.either("\\_", "_"))
    }

    fn set(self, set: &Set) -> String {
        let integers = self.either("\\num", "ℤ");
        let such_that = |sign, bound| {
            self.either(
                format!("\\{{ n: {integers} | n {sign} {bound} \\}}"),
                format!("{{ n : {integers} | n {sign} {bound} }}"),
            )
        };
        match *set {
            Set::Named(ref name) => self.name(name),
            Set::Numbers(None, None) => integers.to_owned(),
            Set::Numbers(Some(0), None) => self.either("\\nat", "ℕ").to_owned(),
            Set::Numbers(Some(1), None) => self.either("\\nat_1", "ℕ₁").to_owned(),
            Set::Numbers(Some(least), None) => such_that(self.either("\\geq", "≥"), least),
            Set::Numbers(None, Some(most)) => such_that(self.either("\\leq", "≤"), most),
            Set::Numbers(Some(least), Some(most)) => {
                format!("{least} {} {most}", self.either("\\upto", "‥"))
            }
        }
    }

    /// One paragraph, or several given sets.
    fn paragraphs(self, paragraphs: &[&Paragraph]) -> String {
        let plain =
            |text: String| self.either(format!("\\begin{{zed}}\n  {text}\n\\end{{zed}}"), text);
        let declared = |name: &str, set: String| {
            format!("{}{} {set}", self.name(name), self.either(":", " :"))
        };
        match paragraphs[0] {
            Paragraph::Given(_) => {
                let names = paragraphs.iter().filter_map(|paragraph| {
                    if let Paragraph::Given(name) = paragraph {
                        Some(self.name(name))
                    } else {
                        None
                    }
                });
                plain(format!("[{}]", names.collect::<Vec<_>>().join(", ")))
            }
            Paragraph::Abbreviation(name, set) => {
                plain(format!("{} == {}", self.name(name), self.set(set)))
            }
            Paragraph::Free(name, branches) => {
                let [open, close] = self.either([" \\ldata ", " \\rdata"], [" ⟪", "⟫"]);
                let branch = |(name, set): &(String, Option<Set>)| {
                    self.name(name)
                        + &set
                            .as_ref()
                            .map(|set| format!("{open}{}{close}", self.set(set)))
                            .unwrap_or_default()
                };
                let branches: Vec<String> = branches.iter().map(branch).collect();
                let bar = if branches.concat().len() > 50 {
                    self.either(" \\\\\n  \\t1 | ", "\n  | ")
                } else {
                    " | "
                };
                plain(format!("{} ::= {}", self.name(name), branches.join(bar)))
            }
            Paragraph::Schema(name, changed, fields) => {
                let delta = changed
                    .iter()
                    .map(|state| format!("{}{}", self.either("\\Delta ", "Δ"), self.name(state)));
                let lines: Vec<String> = delta
                    .chain(
                        fields
                            .iter()
                            .map(|(name, set)| declared(name, self.set(set))),
                    )
                    .collect();
                let rule = |used: usize| "─".repeat(FRAME.saturating_sub(used).max(1));
                self.either(
                    format!(
                        "\\begin{{schema}}{{{}}}\n  {}\n\\end{{schema}}",
                        self.name(name),
                        lines.join(" \\\\\n  ")
                    ),
                    format!(
                        "┌─ {name} {}\n│ {}\n└{}",
                        rule(name.len() + 3),
                        lines.join("\n│ "),
                        rule(0)
                    ),
                )
            }
            Paragraph::Function(name, from, to) => {
                let line = declared(
                    name,
                    format!(
                        "{} {} {}",
                        self.set(from),
                        self.either("\\fun", "→"),
                        self.set(to)
                    ),
                );
                self.either(
                    format!("\\begin{{axdef}}\n  {line}\n\\end{{axdef}}"),
                    format!("│ {line}"),
                )
            }
        }
    }
}
