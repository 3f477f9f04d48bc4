//! Reads the part of CSP# that we write. It is strict: operators are not mixed without parentheses,
//! and every name is declared once and is no keyword.

use std::collections::{HashMap, HashSet};

pub enum Expression {
    Number(i64),
    /// A variable, a cell of an array, a `#define` or the parameter.
    Name(String, Option<Box<Expression>>),
    Binary(String, Box<Expression>, Box<Expression>),
}

pub enum Statement {
    Assign(Expression, Expression),
    Add(Expression, i64),
    Local(String, Expression),
    If(Expression, Vec<Statement>),
}

/// Processes refer to each other by their index.
pub enum Process {
    Skip,
    Stop,
    Call(String, Option<Expression>),
    Guard(Expression, usize),
    /// An event's name, `!` or `?` if it is a channel's, and its statements.
    Prefix(String, Option<char>, Vec<Statement>, usize),
    Joined(String, Vec<usize>),
}

#[derive(Default)]
pub struct Script {
    pub processes: Vec<Process>,
    pub definitions: HashMap<String, usize>,
    pub constants: HashMap<String, Expression>,
    /// The first cell and the length of each variable.
    pub variables: HashMap<String, (usize, usize)>,
    pub initial: Vec<i64>,
    pub channels: HashSet<String>,
    pub assertions: Vec<String>,
}

const KEYWORDS: &str = "Skip Stop tau var channel if else while case default interrupt true false atomic assert define";
const LEVELS: [&[&str]; 5] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<", ">", "<=", ">="],
    &["+", "-"],
    &["*", "/"],
];

struct Parser {
    /// The next one is last.
    tokens: Vec<String>,
    script: Script,
    declared: HashSet<String>,
}

pub fn parse(text: &str) -> Script {
    let token = regex_lite::Regex::new(
        r"(?s)/\*.*?\*/|\w+|\|\|\||\[\]|<>|->|&&|\|\||\|=|[=<>!]=|\+\+|--|\S",
    )
    .unwrap();
    let mut tokens: Vec<String> = token
        .find_iter(text)
        .map(|it| it.as_str().to_owned())
        .collect();
    tokens.retain(|token| !token.starts_with("/*"));
    tokens.reverse();
    let mut parser = Parser {
        tokens,
        script: Script::default(),
        declared: KEYWORDS.split(' ').map(str::to_owned).collect(),
    };
    while !parser.tokens.is_empty() {
        parser.declaration();
        parser.expect(";");
    }
    for process in &parser.script.processes {
        match process {
            Process::Call(name, _) => assert!(
                parser.script.definitions.contains_key(name),
                "{name} is not defined"
            ),
            Process::Prefix(name, Some(_), ..) => {
                assert!(
                    parser.script.channels.contains(name),
                    "{name} is no channel"
                )
            }
            Process::Prefix(name, ..) => {
                assert!(
                    name == "tau" || !parser.declared.contains(name),
                    "{name} is no event"
                )
            }
            _ => {}
        }
    }
    parser.script
}

impl Parser {
    fn peek(&self, ahead: usize) -> &str {
        self.tokens
            .iter()
            .rev()
            .nth(ahead)
            .map_or("", |token| token)
    }

    fn next(&mut self) -> String {
        self.tokens.pop().expect("the text goes on")
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| next == token).is_some()
    }

    fn expect(&mut self, token: &str) {
        assert!(
            self.eat(token),
            "expected {token} before {} {} {}",
            self.peek(0),
            self.peek(1),
            self.peek(2)
        );
    }

    fn new_name(&mut self) -> String {
        let name = self.next();
        assert!(
            name.starts_with(|it: char| it.is_ascii_alphabetic())
                && self.declared.insert(name.clone()),
            "{name}"
        );
        name
    }

    fn declaration(&mut self) {
        if self.eat("channel") {
            let name = self.new_name();
            self.script.channels.insert(name);
            self.expect("0");
        } else if self.eat("var") {
            let (name, is_array) = (self.new_name(), self.next() == "[");
            let number: i64 = self.next().parse().unwrap();
            let cells = if is_array && self.eat("]") {
                vec![0; number as usize]
            } else {
                vec![number]
            };
            self.script
                .variables
                .insert(name, (self.script.initial.len(), cells.len()));
            self.script.initial.extend(cells);
        } else if self.peek(1) == "define" {
            ["#", "define"].iter().for_each(|token| self.expect(token));
            let (name, value) = (self.new_name(), self.expression(0));
            self.script.constants.insert(name, value);
        } else if self.eat("#") {
            ["assert", "System", "(", ")"]
                .iter()
                .for_each(|token| self.expect(token));
            let words: Vec<String> =
                std::iter::from_fn(|| self.tokens.pop_if(|next| next != ";")).collect();
            self.script.assertions.push(words.join(" "));
        } else {
            let name = self.new_name();
            self.expect("(");
            self.eat("i");
            [")", "="].iter().for_each(|token| self.expect(token));
            let body = self.process();
            self.script.definitions.insert(name, body);
        }
    }

    /// Whether a `;` that comes next ends a definition.
    fn ends_definition(&self) -> bool {
        let equals = if self.peek(3) == "i" { 5 } else { 4 };
        ["", "#", "var", "channel"].contains(&self.peek(1))
            || self.peek(2) == "(" && self.peek(equals) == "="
    }

    fn add(&mut self, process: Process) -> usize {
        self.script.processes.push(process);
        self.script.processes.len() - 1
    }

    fn process(&mut self) -> usize {
        let (mut parts, operator) = (vec![self.prefixed()], self.peek(0).to_owned());
        let is_operator = [";", "[]", "<>", "|||", "interrupt"].contains(&&*operator);
        while is_operator && !(self.peek(0) == ";" && self.ends_definition()) && self.eat(&operator)
        {
            parts.push(self.prefixed());
        }
        if parts.len() == 1 {
            parts[0]
        } else {
            self.add(Process::Joined(operator, parts))
        }
    }

    fn prefixed(&mut self) -> usize {
        let first = if self.peek(0) == "{" {
            "tau".to_owned()
        } else {
            self.next()
        };
        let process = match &*first {
            "(" => return (self.process(), self.expect(")")).0,
            "Skip" => Process::Skip,
            "Stop" => Process::Stop,
            "[" => Process::Guard((self.expression(0), self.expect("]")).0, self.prefixed()),
            _ if self.eat("(") => Process::Call(
                first,
                (
                    (self.peek(0) != ")").then(|| self.expression(0)),
                    self.expect(")"),
                )
                    .0,
            ),
            _ => {
                let direction = [("!", "0"), ("?", "x")]
                    .into_iter()
                    .find(|it| self.eat(it.0) && self.eat(it.1));
                let statements = if self.peek(0) == "{" {
                    self.block()
                } else {
                    Vec::new()
                };
                self.expect("->");
                Process::Prefix(
                    first,
                    direction.and_then(|it| it.0.chars().next()),
                    statements,
                    self.prefixed(),
                )
            }
        };
        self.add(process)
    }

    fn block(&mut self) -> Vec<Statement> {
        self.expect("{");
        let mut statements = Vec::new();
        while !self.eat("}") {
            if self.eat("if") {
                statements.push(Statement::If(self.atom(), self.block()));
                continue;
            }
            let (is_local, target) = (self.eat("var"), self.atom());
            statements.push(match (target, &*self.next()) {
                (Expression::Name(name, None), "=") if is_local => {
                    Statement::Local(name, self.expression(0))
                }
                (target, "=") => Statement::Assign(target, self.expression(0)),
                (target, "++") => Statement::Add(target, 1),
                (target, "--") => Statement::Add(target, -1),
                (_, other) => panic!("{other} is no assignment"),
            });
            self.expect(";");
        }
        statements
    }

    fn expression(&mut self, level: usize) -> Expression {
        let Some(signs) = LEVELS.get(level) else {
            return self.atom();
        };
        let mut left = self.expression(level + 1);
        while signs.contains(&self.peek(0)) {
            left = Expression::Binary(self.next(), left.into(), self.expression(level + 1).into());
        }
        left
    }

    fn atom(&mut self) -> Expression {
        match &*self.next() {
            "(" => (self.expression(0), self.expect(")")).0,
            "!" => Expression::Binary(
                "==".to_owned(),
                self.atom().into(),
                Expression::Number(0).into(),
            ),
            "true" => Expression::Number(1),
            "false" => Expression::Number(0),
            word => word.parse().map(Expression::Number).unwrap_or_else(|_| {
                Expression::Name(
                    word.to_owned(),
                    self.eat("[")
                        .then(|| (self.expression(0), self.expect("]")).0.into()),
                )
            }),
        }
    }
}
