//! What a script does to the process's variables, as far as that shows without running it.

use super::java::Parser;
use crate::{Expression, Language, Script, Value};

/// The names under which a script reaches the variables.
const HANDLES: [&str; 3] = ["execution", "task", "delegateTask"];
const READERS: [&str; 4] = [
    "getVariable",
    "hasVariable",
    "getVariableLocal",
    "getVariableTyped",
];
/// What follows one of these may not run.
const BRANCHING: [&str; 9] = ["if", "else", "for", "while", "def", "try", "?", "&&", "||"];

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// Code that may change any variable.
    Unseen,
    Set {
        variable: String,
        /// `None` if it is more than a plain expression.
        value: Option<Expression>,
        /// Whether every run of the script gets here.
        is_certain: bool,
    },
}

/// The calls of `setVariable` in order. Any other code counts as one [`Statement::Unseen`] before
/// them, and as a further one wherever it is handed the variables.
pub fn statements(text: &str, language: Language) -> Vec<Statement> {
    let parser = text
        .contains("Variable")
        .then(|| Parser::new(text, language).ok())
        .flatten();
    let Some(parser) = parser else {
        return vec![Statement::Unseen];
    };
    let mut reader = Reader {
        parser,
        statements: Vec::new(),
        blocks: 0,
        is_in_branch: false,
        may_have_left: false,
    };
    let mut has_other_code = false;
    while !reader.parser.tokens.is_done() {
        has_other_code |= !reader.assignment() && !reader.skip_token(language);
    }
    let mut statements = reader.statements;
    if has_other_code {
        // A name in a value may be one of the script's own, and a list may be filled afterwards.
        for statement in &mut statements {
            if let Statement::Set { value, .. } = statement {
                value.take_if(|value| {
                    !value.is_constant()
                        || matches!(value, Expression::List(_) | Expression::Context(_))
                });
            }
        }
        statements.insert(0, Statement::Unseen);
    }
    statements
        .dedup_by(|later, earlier| *later == Statement::Unseen && *earlier == Statement::Unseen);
    statements
}

struct Reader<'a> {
    parser: Parser<'a>,
    statements: Vec<Statement>,
    /// How many braces are open.
    blocks: usize,
    /// Whether a branch has begun that no braces enclose, and whose end is not looked for.
    is_in_branch: bool,
    may_have_left: bool,
}

impl Reader<'_> {
    /// Takes `execution.setVariable("x", …)`, or as much of it as is understood.
    fn assignment(&mut self) -> bool {
        let mut ahead = self.parser.clone();
        let tokens = &mut ahead.tokens;
        if !(HANDLES.contains(&tokens.take())
            && tokens.eat(".")
            && tokens.eat("setVariable")
            && tokens.eat("("))
        {
            return false;
        }
        let Ok(Expression::Literal(Value::Text(variable))) = ahead.conditional() else {
            return false;
        };
        ahead.tokens.eat(",");
        self.parser = ahead.clone();
        let value = ahead
            .conditional()
            .ok()
            .filter(|value| value.is_understood() && ahead.tokens.eat(")"));
        if value.is_some() {
            self.parser = ahead;
        }
        let is_certain = self.blocks == 0 && !self.is_in_branch && !self.may_have_left;
        self.statements.push(Statement::Set {
            variable,
            value,
            is_certain,
        });
        true
    }

    /// Tells whether the token is mere punctuation.
    fn skip_token(&mut self, language: Language) -> bool {
        let is_python = language == Language::Script(Script::Python);
        let tokens = &mut self.parser.tokens;
        match tokens.take() {
            ";" | "${" | "#{" => return true,
            "}" if self.blocks == 0 => return true,
            "}" => self.blocks -= 1,
            "{" => {
                self.blocks += 1;
                self.is_in_branch &= is_python;
            }
            "return" => self.may_have_left = true,
            "def" | "try" if !is_python => {}
            token if BRANCHING.contains(&token) => self.is_in_branch = true,
            token
                if HANDLES.contains(&token)
                    && !(tokens.peek() == "." && READERS.contains(&tokens.peek_second())) =>
            {
                self.statements.push(Statement::Unseen);
            }
            _ => {}
        }
        false
    }
}
