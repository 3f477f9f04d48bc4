//! Reads GPSL formulas by precedence climbing. `file` reads what holds them, and `machine` reads
//! automata.

use super::syntax::{Binary, Expression, Node, RELATIONS, Unary, binary, unary};
use faultline_base::Result;
use faultline_base::scan::{Cursor, Kind, Token};
use rustc_hash::FxHashSet;

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub bodies: Vec<Expression>,
    /// Every name that the file declares anywhere.
    pub declared: FxHashSet<String>,
    /// The names of the `let`s around the cursor, innermost last.
    pub locals: Vec<(String, usize)>,
    /// Inside `ltl { }`, where every operator groups to the left, as it does in SPIN.
    pub is_spin: bool,
}

const TIGHTEST: u8 = u8::MAX;

impl Parser<'_> {
    pub fn formula(&mut self) -> Result<Expression> {
        self.climb(0)
    }

    /// Whether the token `ahead` is a name that is being declared.
    pub fn declares(&self, ahead: usize) -> bool {
        self.cursor.ahead(ahead).kind == Kind::Word && self.cursor.ahead(ahead + 1).is("= *=")
    }

    /// Reads `name = body`.
    pub fn declaration(&mut self) -> Result<(Token, usize)> {
        if !self.declares(0) {
            return Err(self
                .cursor
                .expected("a declaration such as `name = \"Task\"`"));
        }
        let name = self.cursor.take();
        self.cursor.take();
        self.body().map(|body| (name, body))
    }

    pub fn body(&mut self) -> Result<usize> {
        let body = self.formula()?;
        self.bodies.push(body);
        Ok(self.bodies.len() - 1)
    }

    /// Reads a formula whose operators have at least this strength.
    fn climb(&mut self, weakest: u8) -> Result<Expression> {
        self.cursor.enter()?;
        let start = self.cursor.start();
        let (mut left, mut levels) = (self.operand()?, 1);
        while let Some(operator) = binary(self.cursor.peek())
            .filter(|operator| operator.strength() >= weakest && !self.declares(0))
        {
            self.cursor.take();
            let is_flat = matches!(operator, Binary::And | Binary::Or);
            let right = self.climb(
                operator.strength() + u8::from(is_flat || operator == Binary::Xor || self.is_spin),
            )?;
            match &mut left.node {
                Node::Binary(same, parts) if is_flat && *same == operator => parts.push(right),
                _ => {
                    // A chain that groups to the left makes the tree deeper without any recursion
                    // here.
                    if matches!(left.node, Node::Binary(..)) && !is_flat {
                        self.cursor.enter()?;
                        levels += 1;
                    }
                    left = Expression {
                        span: 0..0,
                        node: Node::Binary(operator, vec![left, right]),
                    };
                }
            }
            left.span = self.cursor.since(start);
        }
        if weakest == 0 && self.cursor.eat("?") {
            let then = self.formula()?;
            self.cursor.expect(":")?;
            let node = Node::Choice(Box::new([left, then, self.formula()?]));
            left = Expression {
                node,
                span: self.cursor.since(start),
            };
        }
        (0..levels).try_fold(left, |left, _| self.cursor.leave(left))
    }

    fn may_start_operand(&self, ahead: usize) -> bool {
        let token = self.cursor.ahead(ahead);
        match token.kind {
            Kind::Word => !self.declares(ahead) && !token.is("in"),
            Kind::Symbol => token.is("( \\") || unary(token).is_some(),
            Kind::Quoted(_) => true,
            Kind::End => false,
        }
    }

    /// A letter such as `G` is a name wherever it cannot be an operator, and a declared one
    /// wherever it can be a name.
    fn prefix(&self) -> Option<Unary> {
        let (token, next) = (self.cursor.peek(), self.cursor.ahead(1));
        let is_declared = |token: &Token| self.declared.contains(&token.text);
        if token.kind != Kind::Word || (token.text.len() > 1 && !is_declared(token)) {
            return unary(token);
        }
        let next_may_be_infix = binary(next).is_some() && self.may_start_operand(2);
        let is_name = !self.may_start_operand(1)
            || (next_may_be_infix && (is_declared(token) || !is_declared(next)));
        unary(token).filter(|_| !is_name)
    }

    fn operand(&mut self) -> Result<Expression> {
        let start = self.cursor.start();
        let node = if let Some(operator) = self.prefix() {
            self.cursor.take();
            let weakest = if operator == Unary::Possibly {
                0
            } else {
                TIGHTEST
            };
            Node::Unary(operator, Box::new(self.climb(weakest)?))
        } else if self.cursor.eat("(") {
            let inner = self.formula()?;
            return if self.cursor.eat(")") {
                Ok(inner)
            } else {
                Err(self.cursor.expected("an operator or `)`"))
            };
        } else if self.cursor.peek().is("let \\") {
            return self.local_scope();
        } else if self.starts_machine() {
            Node::Automaton(Box::new(self.machine()?))
        } else {
            self.leaf()?
        };
        Ok(Expression {
            node,
            span: self.cursor.since(start),
        })
    }

    fn local_scope(&mut self) -> Result<Expression> {
        self.cursor.take();
        let outer = self.locals.len();
        loop {
            let (name, body) = self.declaration()?;
            self.locals.push((name.text, body));
            if !self.cursor.eat(",") || self.cursor.peek().is("in") {
                break;
            }
        }
        if !self.cursor.eat("in") {
            return Err(self.cursor.expected("`,` or `in`"));
        }
        let body = self.formula();
        self.locals.truncate(outer);
        body
    }

    fn leaf(&mut self) -> Result<Node> {
        let token = self.cursor.peek();
        if token.is_quoted() {
            return Ok(Node::Atom(self.cursor.take()));
        }
        let is_stray_operator =
            token.text.len() > 2 && binary(token).is_some() && !self.declared.contains(&token.text);
        if token.kind != Kind::Word || token.is("in") || is_stray_operator {
            return Err(self.cursor.expected("a name in quotes, or a formula"));
        }
        let word = self.cursor.take();
        if self.cursor.peek().is(RELATIONS) {
            let (relation, is_negative) = (self.cursor.take(), self.cursor.eat("-"));
            if matches!(self.cursor.peek().kind, Kind::Symbol | Kind::End) {
                return Err(self.cursor.expected("a value"));
            }
            let mut value = self.cursor.take();
            value.text.insert_str(0, if is_negative { "-" } else { "" });
            return Ok(Node::Comparison(Box::new([word, relation, value])));
        }
        if word.is("together") && self.cursor.eat("(") {
            return Ok(Node::Together(Box::new([
                self.names(",")?,
                self.names(")")?,
            ])));
        }
        let local = self.locals.iter().rfind(|(name, _)| *name == word.text);
        Ok(local.map_or(Node::Word(word), |&(_, body)| Node::Local(body)))
    }

    fn names(&mut self, end: &str) -> Result<Vec<Token>> {
        let names = self.cursor.names()?;
        self.cursor.expect(end).map(|()| names)
    }
}
