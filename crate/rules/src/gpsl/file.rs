//! Reads a property file: GPSL's declarations, SPIN's `#define` and `ltl { }`, and bare formulas.

use super::parse::Parser;
use super::syntax::{Binary, Expression, File, Node, SYNTAX, Unary};
use faultline_base::Result;
use faultline_base::scan::{Cursor, Kind, Token};
use rustc_hash::FxHashMap;

pub fn parse(text: &str) -> Result<File> {
    let cursor = Cursor::new(text, &SYNTAX)?;
    let declared = cursor.tokens.windows(2).filter_map(|pair| match pair {
        [name, sign] if sign.is("= *=") => Some(name.text.clone()),
        [define, name] if define.is("define") => Some(name.text.clone()),
        _ => None,
    });
    let mut parser = Parser {
        declared: declared.collect(),
        cursor,
        bodies: Vec::new(),
        locals: Vec::new(),
        is_spin: false,
    };
    let (mut globals, mut claims) = (FxHashMap::default(), Vec::new());
    let (mut last, mut must_use, mut has_defines) = (None, None, false);
    while !parser.cursor.is_done() {
        let (name, body) = if parser.cursor.peek().is("#") && parser.cursor.ahead(1).is("define") {
            has_defines = true;
            parser.define()?
        } else if parser.declares(0) {
            parser.declaration()?
        } else {
            if let Some(claim) = parser.block()? {
                claims.push(claim);
            } else if !parser.cursor.eat(";") {
                let gap = &text
                    [parser.cursor.since(0).end.min(parser.cursor.start())..parser.cursor.start()];
                let is_first = claims.is_empty()
                    && (has_defines || last.is_none() || gap.contains(['\n', '\r']));
                if !(is_first || (has_defines && gap.contains(['\n', '\r']))) {
                    return Err(parser.cursor.expected("an operator or the end of the rule"));
                }
                must_use = last.clone().filter(|_| !has_defines).map(|(name, _)| name);
                claims.push(parser.formula()?);
            }
            continue;
        };
        if globals.insert(name.text.clone(), body).is_some() {
            return Err(parser
                .cursor
                .error(&name.span, format!("`{}` is declared twice.", name.text)));
        }
        last = Some((name, body));
    }
    let main = globals
        .get("main_property")
        .copied()
        .or(last.filter(|_| claims.is_empty()).map(|(_, body)| body));
    claims.extend(main.map(|body| Expression {
        node: Node::Local(body),
        span: parser.bodies[body].span.clone(),
    }));
    let property = match claims.len() {
        0 => return Err(parser.cursor.error(&(0..0), "The rule is empty.")),
        1 => claims.remove(0),
        // SPIN checks each claim by itself. All of them must hold.
        _ => Expression {
            span: claims[0].span.clone(),
            node: Node::Binary(Binary::And, claims),
        },
    };
    Ok(File {
        bodies: parser.bodies,
        globals,
        property,
        must_use,
    })
}

impl Parser<'_> {
    fn define(&mut self) -> Result<(Token, usize)> {
        self.cursor.expect("#")?;
        self.cursor.expect("define")?;
        if self.cursor.peek().kind != Kind::Word {
            return Err(self.cursor.expected("a name"));
        }
        let name = self.cursor.take();
        self.body().map(|body| (name, body))
    }

    /// SPIN's `ltl name { ... }` or PAT's `#assert System() deadlockfree`, if one comes next.
    fn block(&mut self) -> Result<Option<Expression>> {
        let start = self.cursor.start();
        if self.cursor.eat("#") {
            if !self.cursor.eat("assert") {
                return Err(self.cursor.expected("`define`"));
            }
            self.cursor.take();
            self.cursor.eat("()");
            self.cursor.expect("deadlockfree")?;
            let span = self.cursor.since(start);
            let atom = Node::Atom(Token {
                kind: Kind::Quoted('|'),
                text: "deadlock".to_owned(),
                span: span.clone(),
            });
            let at = |node: Node| Expression {
                node,
                span: span.clone(),
            };
            return Ok(Some(at(Node::Unary(
                Unary::Always,
                Box::new(at(Node::Unary(Unary::Not, Box::new(at(atom))))),
            ))));
        }
        if !self.cursor.peek().is("ltl")
            || !(self.cursor.ahead(1).is("{") || self.cursor.ahead(2).is("{"))
        {
            return Ok(None);
        }
        while !self.cursor.take().is("{") {}
        self.is_spin = true;
        let claim = self.formula()?;
        self.is_spin = false;
        self.cursor.eat(";");
        self.cursor.expect("}").map(|()| Some(claim))
    }
}
