//! The Java expression language, and the expressions of scripts that look like it.
//!
//! From the loosest to the tightest: `?:`, `||`, `&&`, equality, order, `+ -`, `* / %`, the unary
//! operators, and `.` and `[]`. Python's `not` is looser than its comparisons.

use super::tokens::{Spelling, Tokens, is_number};
use crate::{Arithmetic, Comparison, Expression, Language, Number, Script, Value};
use faultline_base::{Error, Result};

const EL: Spelling = Spelling {
    comments: &[],
    quotes: "\"'",
    symbols: &["${", "#{", "==", "!=", "<=", ">=", "&&", "||", "->", "+="],
    name_signs: "_$",
    allows_trailing_point: true,
};
const SCRIPT: Spelling = Spelling {
    comments: &[("//", "\n"), ("/*", "*/")],
    symbols: &["===", "!==", "#{", "${", "==", "!=", "<=", ">=", "&&", "||"],
    ..EL
};
const PYTHON: Spelling = Spelling {
    comments: &[("#", "\n")],
    ..SCRIPT
};

const EQUALITIES: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("===", Comparison::Equal),
    ("eq", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("!==", Comparison::Unequal),
    ("ne", Comparison::Unequal),
];
const ORDERS: [(&str, Comparison); 8] = [
    ("<", Comparison::Less),
    ("lt", Comparison::Less),
    ("<=", Comparison::AtMost),
    ("le", Comparison::AtMost),
    (">", Comparison::Greater),
    ("gt", Comparison::Greater),
    (">=", Comparison::AtLeast),
    ("ge", Comparison::AtLeast),
];
const SUMS: [(&str, Arithmetic); 2] = [("+", Arithmetic::Add), ("-", Arithmetic::Subtract)];
const PRODUCTS: [(&str, Arithmetic); 5] = [
    ("*", Arithmetic::Multiply),
    ("/", Arithmetic::Divide),
    ("div", Arithmetic::Divide),
    ("%", Arithmetic::Remainder),
    ("mod", Arithmetic::Remainder),
];
const RESERVED: [&str; 13] = [
    "and",
    "or",
    "not",
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
    "div",
    "mod",
    "empty",
    "instanceof",
];

/// One `${…}`. Text around it, or a second one, makes the whole a text, which is opaque.
pub fn parse_template(text: &str) -> Result<Expression> {
    let mut parts = Vec::new();
    let mut is_alone = true;
    let mut done = 0;
    while let Some(offset) = ["${", "#{"]
        .iter()
        .filter_map(|mark| text[done..].find(mark))
        .min()
    {
        is_alone &= done + offset == 0;
        let mut parser = Parser::new(text, Language::El)?;
        parser.tokens.move_to(done + offset + "${".len());
        parts.push(parser.conditional()?);
        if parser.tokens.peek() != "}" {
            return Err(parser.unexpected_operator());
        }
        done = parser.tokens.span().end;
    }
    if is_alone && done == text.len() && !parts.is_empty() {
        return Ok(parts.remove(0));
    }
    Ok(Expression::Call {
        function: "string".to_owned(),
        arguments: vec![Expression::Opaque(text.to_owned(), parts)],
    })
}

/// One expression, which may be returned.
pub fn parse_script(text: &str, script: Script) -> Result<Expression> {
    let mut parser = Parser::new(text, Language::Script(script))?;
    parser.tokens.eat("return");
    let expression = parser.conditional()?;
    parser.tokens.eat(";");
    parser.tokens.require_end()?;
    Ok(expression)
}

#[derive(Clone)]
pub struct Parser<'a> {
    pub tokens: Tokens<'a>,
    language: Language,
}

type Level<'a> = fn(&mut Parser<'a>) -> Result<Expression>;

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, language: Language) -> Result<Self> {
        let spelling = match language {
            Language::Script(Script::Python) => &PYTHON,
            Language::Script(_) => &SCRIPT,
            _ => &EL,
        };
        Ok(Self {
            tokens: Tokens::new(text, spelling)?,
            language,
        })
    }

    fn is_python(&self) -> bool {
        self.language == Language::Script(Script::Python)
    }

    fn unexpected_operator(&self) -> Error {
        match self.tokens.peek() {
            "=" => self.tokens.error("`=` does not compare here. Write `==`."),
            "&" => self.tokens.error("`&` is no operator here. Write `&&`."),
            "|" => self.tokens.error("`|` is no operator here. Write `||`."),
            _ => self.tokens.lacks("an operator or `}`"),
        }
    }

    fn nested(&mut self, level: Level<'a>) -> Result<Expression> {
        let depth = self.tokens.depth;
        self.tokens.descend()?;
        let expression = level(self)?;
        self.tokens.depth = depth;
        Ok(expression)
    }

    pub fn conditional(&mut self) -> Result<Expression> {
        let condition = self.nested(Self::disjunction)?;
        if !self.tokens.eat("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::conditional)?;
        self.tokens.require(":")?;
        let otherwise = self.nested(Self::conditional)?;
        Ok(Expression::If(Box::new([condition, then, otherwise])))
    }

    fn disjunction(&mut self) -> Result<Expression> {
        self.junction(["||", "or"], Self::conjunction, Expression::Or)
    }

    fn conjunction(&mut self) -> Result<Expression> {
        self.junction(["&&", "and"], Self::python_negation, Expression::And)
    }

    fn junction(
        &mut self,
        operators: [&str; 2],
        part: Level<'a>,
        join: fn(Vec<Expression>) -> Expression,
    ) -> Result<Expression> {
        let mut parts = vec![part(self)?];
        while operators.iter().any(|operator| self.tokens.eat(operator)) {
            parts.push(part(self)?);
        }
        Ok(super::joined(parts, join))
    }

    fn python_negation(&mut self) -> Result<Expression> {
        if self.is_python() && self.tokens.eat("not") {
            return Ok(Expression::Not(Box::new(
                self.nested(Self::python_negation)?,
            )));
        }
        let expression = self.equality()?;
        match &expression {
            // Python reads `a < b < c` as two comparisons.
            Expression::Compare(_, left, right)
                if self.is_python()
                    && [left, right]
                        .iter()
                        .any(|side| matches!(***side, Expression::Compare(..))) =>
            {
                Err(self.tokens.error("A chain of comparisons is not read."))
            }
            _ => Ok(expression),
        }
    }

    fn equality(&mut self) -> Result<Expression> {
        self.left_to_right(&EQUALITIES, Self::order, Expression::Compare)
    }

    fn order(&mut self) -> Result<Expression> {
        self.left_to_right(&ORDERS, Self::sum, Expression::Compare)
    }

    fn sum(&mut self) -> Result<Expression> {
        self.left_to_right(&SUMS, Self::product, Expression::Arithmetic)
    }

    fn product(&mut self) -> Result<Expression> {
        self.left_to_right(&PRODUCTS, Self::unary, Expression::Arithmetic)
    }

    fn left_to_right<Operator: Copy>(
        &mut self,
        operators: &[(&str, Operator)],
        operand: Level<'a>,
        apply: fn(Operator, Box<Expression>, Box<Expression>) -> Expression,
    ) -> Result<Expression> {
        let depth = self.tokens.depth;
        let mut left = operand(self)?;
        while let Some(operator) = self.tokens.eat_from(operators) {
            self.tokens.descend()?;
            left = apply(operator, Box::new(left), Box::new(operand(self)?));
        }
        self.tokens.depth = depth;
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expression> {
        let operator: fn(Box<Expression>) -> Expression = match self.tokens.peek() {
            "-" => Expression::Negate,
            "!" | "not" => Expression::Not,
            "empty" if self.language == Language::El => Expression::Empty,
            _ => return self.access(),
        };
        self.tokens.take();
        Ok(operator(Box::new(self.nested(Self::unary)?)))
    }

    fn access(&mut self) -> Result<Expression> {
        let depth = self.tokens.depth;
        let mut expression = self.primary()?;
        while matches!(self.tokens.peek(), "." | "[") {
            self.tokens.descend()?;
            if self.tokens.take() == "[" {
                expression = Expression::Index(Box::new(expression), Box::new(self.conditional()?));
                self.tokens.require("]")?;
                continue;
            }
            if !self.tokens.is_at_word() {
                return Err(self.tokens.lacks("a name"));
            }
            let name = self.tokens.take().to_owned();
            expression = if self.tokens.eat("(") {
                method(expression, name, self.list(")")?)
            } else {
                Expression::Member(Box::new(expression), name)
            };
        }
        self.tokens.depth = depth;
        Ok(expression)
    }

    fn list(&mut self, closing: &str) -> Result<Vec<Expression>> {
        let mut items = Vec::new();
        while !self.tokens.eat(closing) {
            if !items.is_empty() && !self.tokens.eat(",") {
                return Err(self.tokens.lacks(&format!("`,` or `{closing}`")));
            }
            items.push(self.argument()?);
        }
        Ok(items)
    }

    /// EL 3 has lambdas, as in `orders.stream().anyMatch(order -> order.late)`.
    fn argument(&mut self) -> Result<Expression> {
        let start = self.tokens.span().start;
        if self.tokens.peek_second() != "->" {
            return self.conditional();
        }
        let name = self.tokens.take().to_owned();
        self.tokens.take();
        let each = Expression::Iterate {
            quantifier: crate::Quantifier::For,
            name,
            list: Box::new(Expression::List(Vec::new())),
            body: Box::new(self.conditional()?),
        };
        Ok(Expression::Opaque(
            self.tokens.since(start).to_owned(),
            vec![each],
        ))
    }

    fn primary(&mut self) -> Result<Expression> {
        let token = self.tokens.peek();
        if token.starts_with(['"', '\'']) {
            // Groovy fills in `"${x}"` and `"$x"`.
            let is_groovy = self.language == Language::Script(Script::Groovy);
            if is_groovy && token.starts_with('"') && token.contains('$') {
                return Err(self.tokens.error("A text with placeholders is not read."));
            }
            return Ok(Expression::Literal(Value::Text(self.tokens.quotation()?)));
        }
        if is_number(token) {
            let number = Number::of_java(token).or_else(|| Number::of_feel(token));
            let number = number.ok_or_else(|| self.tokens.error("This number is too large."))?;
            self.tokens.take();
            return Ok(Expression::Literal(Value::Number(number)));
        }
        if self.tokens.eat("(") {
            let inner = self.conditional()?;
            self.tokens.require(")")?;
            return Ok(inner);
        }
        if self.tokens.eat("[") {
            return self.list("]").map(Expression::List);
        }
        if !self.tokens.is_at_word() || token == "${" || RESERVED.contains(&token) {
            return Err(self.tokens.lacks("a value"));
        }
        self.tokens.take();
        Ok(match (token, self.is_python()) {
            ("true", false) | ("True", true) => Expression::Literal(Value::Boolean(true)),
            ("false", false) | ("False", true) => Expression::Literal(Value::Boolean(false)),
            ("null", false) | ("None", true) => Expression::Literal(Value::Null),
            _ => self.variable_or_call(token)?,
        })
    }

    /// A function may have a prefix, as in Flowable's `var:exists(x)`.
    fn variable_or_call(&mut self, name: &str) -> Result<Expression> {
        let mut function = name.to_owned();
        let mut ahead = self.tokens.clone();
        // In `a ? b : f(x)` the colon is no prefix's.
        let is_joined = ahead.text[..ahead.span().start].ends_with(name);
        if is_joined && ahead.eat(":") && ahead.is_at_word() && ahead.peek_second() == "(" {
            function = format!("{name}:{}", ahead.take());
            self.tokens = ahead;
        }
        if !self.tokens.eat("(") {
            return Ok(Expression::Variable(function));
        }
        Ok(super::flowable::call(function, self.list(")")?))
    }
}

/// A method call, or the reading of a variable that it stands for.
fn method(receiver: Expression, name: String, arguments: Vec<Expression>) -> Expression {
    if let (Expression::Variable(object), [Expression::Literal(Value::Text(variable))]) =
        (&receiver, &arguments[..])
        && object == "execution"
    {
        match &*name {
            "getVariable" => return Expression::GetVariable(variable.clone()),
            "hasVariable" => return Expression::HasVariable(variable.clone()),
            _ => {}
        }
    }
    Expression::Method {
        receiver: Box::new(receiver),
        name,
        arguments,
    }
}
