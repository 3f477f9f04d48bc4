//! Process expressions of CSP#, and how they are written.

/// A longer expression is broken at its operators.
const WIDTH: usize = 100;

#[derive(Clone, PartialEq)]
pub enum Term {
    /// `Skip`, `Stop` or a call.
    Word(String),
    /// Guards and events, the last one first, and what follows them.
    Prefixed(Vec<String>, Box<Term>),
    Joined(Operator, Vec<Term>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Sequence,
    /// The first event decides, also if a partner or a guard has a say in it.
    GeneralChoice,
    /// The process decides by itself.
    InternalChoice,
    Interleave,
    Interrupt,
}

impl Term {
    pub fn skip() -> Self {
        Self::Word("Skip".to_owned())
    }

    pub fn stop() -> Self {
        Self::Word("Stop".to_owned())
    }

    pub fn is_skip(&self) -> bool {
        matches!(self, Self::Word(word) if word == "Skip")
    }

    fn after(self, prefix: String) -> Self {
        match self {
            Self::Prefixed(mut prefixes, rest) => {
                prefixes.push(prefix);
                Self::Prefixed(prefixes, rest)
            }
            rest => Self::Prefixed(vec![prefix], Box::new(rest)),
        }
    }

    /// The event, which also runs the statements, and then this. Without either, just this.
    pub fn after_event(self, event: &str, statements: &[String]) -> Self {
        match statements {
            [] if event.is_empty() => self,
            [] => self.after(format!("{event} ->")),
            _ => self.after(format!("{event}{{{}}} ->", statements.join(" "))),
        }
    }

    pub fn without_first_event(self) -> Self {
        match self {
            Self::Prefixed(prefixes, rest) if prefixes.len() == 1 => *rest,
            Self::Prefixed(mut prefixes, rest) => {
                prefixes.pop();
                Self::Prefixed(prefixes, rest)
            }
            term => term,
        }
    }

    pub fn guarded(self, condition: &str) -> Self {
        if condition == "true" {
            self
        } else {
            self.after(format!("[{condition}]"))
        }
    }

    pub fn joined(operator: Operator, parts: impl IntoIterator<Item = Term>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Joined(own, inner) if own == operator && operator != Operator::Interrupt => {
                    flat.extend(inner)
                }
                part if part.is_skip()
                    && matches!(operator, Operator::Sequence | Operator::Interleave) => {}
                part => flat.push(part),
            }
        }
        match (flat.len(), operator) {
            (0, Operator::GeneralChoice | Operator::InternalChoice) => Self::stop(),
            (0, _) => Self::skip(),
            (1, _) => flat.remove(0),
            _ => Self::Joined(operator, flat),
        }
    }

    pub fn then(self, next: Term) -> Self {
        Self::joined(Operator::Sequence, [self, next])
    }

    /// `name = this;`
    pub fn definition(&self, name: &str) -> String {
        match self.text(None) {
            line if name.len() + line.len() < WIDTH => format!("{name} = {line};\n"),
            _ => format!("{name} =\n  {};\n", self.lines(2)),
        }
    }

    fn lines(&self, indent: usize) -> String {
        let line = self.text(None);
        if indent + line.len() < WIDTH {
            line
        } else {
            self.text(Some(indent))
        }
    }

    /// On one line, or on several with this indentation. Operators are never mixed without
    /// parentheses.
    fn text(&self, indent: Option<usize>) -> String {
        let operand = |term: &Term| {
            let text = indent.map_or_else(|| term.text(None), |indent| term.lines(indent + 2));
            if matches!(term, Self::Joined(..)) {
                format!("({text})")
            } else {
                text
            }
        };
        let gap = indent.map_or(" ".to_owned(), |indent| format!("\n{}", " ".repeat(indent)));
        match self {
            Self::Word(word) => word.clone(),
            Self::Prefixed(prefixes, rest) => {
                let (mut text, mut column) = (String::new(), 0);
                for word in prefixes.iter().rev().cloned().chain([operand(rest)]) {
                    let is_full = indent.is_some_and(|indent| indent + column + word.len() > WIDTH);
                    if !text.is_empty() {
                        text += if is_full { &gap } else { " " };
                    }
                    column = if is_full { 0 } else { column + 1 } + word.len();
                    text += &word;
                }
                text
            }
            Self::Joined(operator, parts) => {
                let separator = match operator {
                    Operator::Sequence => format!(";{gap}"),
                    Operator::GeneralChoice => format!("{gap}[] "),
                    Operator::InternalChoice => format!("{gap}<> "),
                    Operator::Interleave => format!("{gap}||| "),
                    Operator::Interrupt => format!("{gap}interrupt "),
                };
                parts
                    .iter()
                    .map(operand)
                    .collect::<Vec<_>>()
                    .join(&separator)
            }
        }
    }
}
