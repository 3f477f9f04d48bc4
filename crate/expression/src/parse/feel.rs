//! FEEL, by the grammar in section 10.3.1.2 of DMN 1.5.
//!
//! From the loosest to the tightest: `if`, `for` and the quantifiers; `or`; `and`; comparisons;
//! `+ -`; `* /`; `**`; negation; `instance of`; paths, filters and calls. A range, `between` and a
//! unary test are read as the comparisons that they stand for.

use super::joined;
use super::tokens::{Spelling, Tokens, is_number};
use crate::{Arithmetic, Comparison, Expression, INPUT, Number, Quantifier, Value};
use faultline_base::Result;

const FEEL: Spelling = Spelling {
    comments: &[("//", "\n"), ("/*", "*/")],
    quotes: "\"`",
    symbols: &["**", "..", "!=", "<=", ">=", "==", "&&", "||", "->"],
    name_signs: "_?$",
    allows_trailing_point: false,
};

const COMPARISONS: [(&str, Comparison); 6] = [
    ("=", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    (">", Comparison::Greater),
    (">=", Comparison::AtLeast),
];
/// From the loosest to the tightest. All group from the left, also `**`.
const ARITHMETIC: [&[(&str, Arithmetic)]; 3] = [
    &[("+", Arithmetic::Add), ("-", Arithmetic::Subtract)],
    &[("*", Arithmetic::Multiply), ("/", Arithmetic::Divide)],
    &[("**", Arithmetic::Power)],
];
/// A name may have several words, and ends before these.
const KEYWORDS: [&str; 9] = [
    "and",
    "or",
    "in",
    "between",
    "instance",
    "then",
    "else",
    "satisfies",
    "return",
];
const NAMES_WITH_KEYWORDS: [&str; 4] = [
    "date and time",
    "days and time duration",
    "years and months duration",
    "get or else",
];
/// A test of a larger value is opaque, since each of its comparisons needs a copy of the value.
const MAX_COPIED_LENGTH: usize = 500;

/// `known_names` may hold keywords and signs, as `Approved/Declined` does.
pub fn parse_feel(text: &str, known_names: &[&str]) -> Result<Expression> {
    Parser::new(text, known_names)?.whole()
}

/// With the `=` by which Camunda 8 marks an expression.
pub fn parse_marked(text: &str) -> Result<Expression> {
    let mut parser = Parser::new(text, &[])?;
    parser.tokens.eat("=");
    parser.whole()
}

/// An input entry of a decision table, as a condition on the variable [`INPUT`].
pub fn parse_unary_tests(text: &str, known_names: &[&str]) -> Result<Expression> {
    let mut parser = Parser::new(text, known_names)?;
    if parser.tokens.is_done()
        || parser.tokens.peek() == "-" && parser.tokens.peek_second().is_empty()
    {
        return Ok(Expression::Literal(Value::Boolean(true)));
    }
    let input = Expression::input();
    let mut negated = parser.clone();
    if negated.tokens.eat("not") && negated.tokens.eat("(") {
        let tests = negated.unary_tests(&input)?;
        if negated.tokens.eat(")") && negated.tokens.is_done() {
            return Ok(Expression::Not(Box::new(tests)));
        }
    }
    let tests = parser.unary_tests(&input)?;
    parser.tokens.require_end()?;
    Ok(tests)
}

#[derive(Clone)]
struct Parser<'a> {
    tokens: Tokens<'a>,
    known_names: &'a [&'a str],
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, known_names: &'a [&'a str]) -> Result<Self> {
        Ok(Self {
            tokens: Tokens::new(text, &FEEL)?,
            known_names,
        })
    }

    fn whole(mut self) -> Result<Expression> {
        let expression = self.expression()?;
        self.tokens.require_end()?;
        Ok(expression)
    }

    fn expression(&mut self) -> Result<Expression> {
        let depth = self.tokens.depth;
        self.tokens.descend()?;
        let mut alternatives = vec![self.conjunction()?];
        while self.tokens.eat("or") {
            alternatives.push(self.conjunction()?);
        }
        self.tokens.depth = depth;
        let own_spelling = match self.tokens.peek() {
            "==" => "=",
            "&&" => "and",
            "||" => "or",
            _ => return Ok(joined(alternatives, Expression::Or)),
        };
        let found = self.tokens.peek();
        Err(self
            .tokens
            .error(format!("FEEL has no `{found}`. Write `{own_spelling}`.")))
    }

    fn conjunction(&mut self) -> Result<Expression> {
        let mut parts = vec![self.comparison()?];
        while self.tokens.eat("and") {
            parts.push(self.comparison()?);
        }
        Ok(joined(parts, Expression::And))
    }

    fn comparison(&mut self) -> Result<Expression> {
        let depth = self.tokens.depth;
        let start = self.tokens.span().start;
        let mut left = self.arithmetic(0)?;
        loop {
            let is_large = self.tokens.since(start).len() > MAX_COPIED_LENGTH;
            if let Some(comparison) = self.tokens.eat_from(&COMPARISONS) {
                self.tokens.descend()?;
                left = Expression::compare(comparison, left, self.arithmetic(0)?);
            } else if matches!(self.tokens.peek(), "in" | "between") {
                self.tokens.descend()?;
                let has_tests = left.children().iter().any(|part| holds_comparison(part));
                left = if is_large || has_tests {
                    self.test_of(&Expression::input())?;
                    Expression::Opaque(self.tokens.since(start).to_owned(), vec![left])
                } else {
                    self.test_of(&left)?
                };
            } else {
                self.tokens.depth = depth;
                return Ok(left);
            }
        }
    }

    /// From `in` or `between` on.
    fn test_of(&mut self, value: &Expression) -> Result<Expression> {
        if self.tokens.take() == "in" {
            return self.positive_test(value, Place::AfterIn);
        }
        let low = self.arithmetic(0)?;
        self.tokens.require("and")?;
        let high = self.arithmetic(0)?;
        Ok(Expression::And(vec![
            Expression::compare(Comparison::AtLeast, value.clone(), low),
            Expression::compare(Comparison::AtMost, value.clone(), high),
        ]))
    }

    fn unary_tests(&mut self, value: &Expression) -> Result<Expression> {
        let depth = self.tokens.depth;
        self.tokens.descend()?;
        let mut tests = vec![self.positive_test(value, Place::InList)?];
        while self.tokens.eat(",") {
            tests.push(self.positive_test(value, Place::InList)?);
        }
        self.tokens.depth = depth;
        Ok(joined(tests, Expression::Or))
    }

    fn positive_test(&mut self, value: &Expression, place: Place) -> Result<Expression> {
        if let Some(comparison) = self.tokens.eat_from(&COMPARISONS) {
            return Ok(Expression::compare(
                comparison,
                value.clone(),
                self.arithmetic(0)?,
            ));
        }
        if self.is_at_range() {
            return self.range(value);
        }
        if place == Place::AfterIn && self.tokens.eat("(") {
            let tests = self.unary_tests(value)?;
            self.tokens.require(")")?;
            return Ok(tests);
        }
        let test = match place {
            Place::AfterIn => self.arithmetic(0)?,
            Place::InList => self.expression()?,
        };
        let equal_to =
            |item: Expression| Expression::compare(Comparison::Equal, value.clone(), item);
        Ok(match test {
            _ if *value == Expression::input() && test.variables().contains(&INPUT) => test,
            Expression::Literal(_) | Expression::Negate(_) => equal_to(test),
            _ => Expression::In(Box::new(value.clone()), Box::new(test)),
        })
    }

    /// Whether a bracket comes next that has `..` directly inside it.
    fn is_at_range(&self) -> bool {
        if self.tokens.peek() == "]" {
            return true;
        }
        let mut depth = 0;
        let mut previous = "";
        for token in (*self.tokens).clone().tokens() {
            match token {
                "]" if matches!(previous, "in" | "(" | ",") => depth += 1,
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                ".." if depth == 1 => return true,
                "," | "for" if depth == 1 => return false,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
            previous = token;
        }
        false
    }

    fn range(&mut self, value: &Expression) -> Result<Expression> {
        let lower = if self.tokens.take() == "[" {
            Comparison::AtLeast
        } else {
            Comparison::Greater
        };
        let low = self.arithmetic(0)?;
        self.tokens.require("..")?;
        let high = self.arithmetic(0)?;
        let ends = [
            ("]", Comparison::AtMost),
            (")", Comparison::Less),
            ("[", Comparison::Less),
        ];
        let upper = self
            .tokens
            .eat_from(&ends)
            .ok_or_else(|| self.tokens.lacks("the end of the range"))?;
        Ok(Expression::And(vec![
            Expression::compare(lower, value.clone(), low),
            Expression::compare(upper, value.clone(), high),
        ]))
    }

    /// The operators of [`ARITHMETIC`] from this level on.
    fn arithmetic(&mut self, level: usize) -> Result<Expression> {
        let Some(operators) = ARITHMETIC.get(level) else {
            return self.negation();
        };
        let depth = self.tokens.depth;
        let mut left = self.arithmetic(level + 1)?;
        while let Some(operator) = self.tokens.eat_from(operators) {
            self.tokens.descend()?;
            let right = self.arithmetic(level + 1)?;
            left = Expression::Arithmetic(operator, Box::new(left), Box::new(right));
        }
        self.tokens.depth = depth;
        Ok(left)
    }

    fn negation(&mut self) -> Result<Expression> {
        let depth = self.tokens.depth;
        let expression = if self.tokens.eat("-") {
            self.tokens.descend()?;
            Expression::Negate(Box::new(self.negation()?))
        } else {
            self.postfix()?
        };
        self.tokens.depth = depth;
        Ok(expression)
    }

    fn postfix(&mut self) -> Result<Expression> {
        let start = self.tokens.span().start;
        let mut expression = self.primary()?;
        loop {
            // The range `[1..5[` ends with what elsewhere opens a filter.
            let ends_range =
                ["", ",", ")", "and", "or", "then", "else"].contains(&self.tokens.peek_second());
            if self.tokens.eat(".") {
                expression = Expression::Member(Box::new(expression), self.name()?);
            } else if !ends_range && self.tokens.eat("[") {
                expression = Expression::Index(Box::new(expression), Box::new(self.expression()?));
                self.tokens.require("]")?;
            } else if !matches!(expression, Expression::Literal(_)) && self.tokens.eat("(") {
                // A function that is a value, as in `library.rate(4)`.
                let arguments = self.separated(")", Self::argument)?;
                let arguments = arguments.into_iter().map(|(_, argument)| argument);
                expression = self.opaque_since(start, arguments.collect());
            } else if self.tokens.eat("instance") {
                self.tokens.require("of")?;
                expression = Expression::InstanceOf(Box::new(expression), self.type_name()?);
            } else {
                return Ok(expression);
            }
            self.tokens.descend()?;
        }
    }

    /// With its parameters, as in `list<number>`.
    fn type_name(&mut self) -> Result<String> {
        let start = self.tokens.span().start;
        let name = self.name()?;
        if ["list", "range", "context"].contains(&&*name) && self.tokens.eat("<") {
            let mut open = 1;
            while open > 0 {
                match self.tokens.take() {
                    "<" => open += 1,
                    ">" => open -= 1,
                    "" => return Err(self.tokens.lacks("`>`")),
                    _ => {}
                }
            }
        }
        Ok(self.tokens.since(start).to_owned())
    }

    fn primary(&mut self) -> Result<Expression> {
        let token = self.tokens.peek();
        let start = self.tokens.span().start;
        if self.known_name().is_some() {
            return self.variable_or_call();
        }
        if token.starts_with('"') {
            return Ok(Expression::Literal(Value::Text(self.tokens.quotation()?)));
        }
        if self.is_at_range() {
            let test = self.range(&Expression::Literal(Value::Null))?;
            return Ok(self.opaque_since(start, vec![test]));
        }
        let literal = match token {
            "true" => Value::Boolean(true),
            "false" => Value::Boolean(false),
            "null" => Value::Null,
            _ if is_number(token) => match Number::of_feel(token) {
                Some(number) => Value::Number(number),
                None => {
                    return Ok(Expression::Opaque(
                        self.tokens.take().to_owned(),
                        Vec::new(),
                    ));
                }
            },
            "(" | "[" | "{" | "@" | "if" | "some" | "every" | "for" => return self.compound(),
            "function" if self.tokens.peek_second() == "(" => return self.function_definition(),
            "!" => return Err(self.tokens.error("FEEL has no `!`. Write `not(…)`.")),
            "'" => return Err(self.tokens.error("A text stands in double quotes in FEEL.")),
            _ => return self.variable_or_call(),
        };
        self.tokens.take();
        Ok(Expression::Literal(literal))
    }

    fn opaque_since(&self, start: usize, parts: Vec<Expression>) -> Expression {
        Expression::Opaque(self.tokens.since(start).to_owned(), parts)
    }

    fn compound(&mut self) -> Result<Expression> {
        let start = self.tokens.span().start;
        match self.tokens.take() {
            "(" => {
                let inner = self.expression()?;
                self.tokens.require(")")?;
                Ok(inner)
            }
            "[" => self.separated("]", Self::expression).map(Expression::List),
            "{" => self.separated("}", Self::entry).map(Expression::Context),
            "@" if self.tokens.peek().starts_with('"') => {
                self.tokens.quotation()?;
                Ok(self.opaque_since(start, Vec::new()))
            }
            "if" => {
                let condition = self.expression()?;
                self.tokens.require("then")?;
                let then = self.expression()?;
                self.tokens.require("else")?;
                Ok(Expression::If(Box::new([
                    condition,
                    then,
                    self.expression()?,
                ])))
            }
            "some" => self.iteration(Quantifier::Some),
            "every" => self.iteration(Quantifier::Every),
            "for" => self.iteration(Quantifier::For),
            _ => Err(self.tokens.lacks("a date or duration in quotes")),
        }
    }

    fn separated<Item>(
        &mut self,
        closing: &str,
        item: fn(&mut Self) -> Result<Item>,
    ) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        while !self.tokens.eat(closing) {
            if !items.is_empty() && !self.tokens.eat(",") {
                return Err(self.tokens.lacks(&format!("`,` or `{closing}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn entry(&mut self) -> Result<(String, Expression)> {
        let key = if self.tokens.peek().starts_with('"') {
            self.tokens.quotation()?
        } else {
            self.name()?
        };
        self.tokens.require(":")?;
        Ok((key, self.expression()?))
    }

    /// After the quantifier, or after a comma that brings a further name.
    fn iteration(&mut self, quantifier: Quantifier) -> Result<Expression> {
        self.tokens.descend()?;
        let name = self.name()?;
        self.tokens.require("in")?;
        let start = self.tokens.span().start;
        let mut list = self.expression()?;
        if self.tokens.eat("..") {
            let last = self.expression()?;
            list = self.opaque_since(start, vec![list, last]);
        }
        let has_more = self.tokens.eat(",");
        let body = if has_more {
            self.iteration(quantifier)?
        } else {
            self.tokens.require(if quantifier == Quantifier::For {
                "return"
            } else {
                "satisfies"
            })?;
            self.expression()?
        };
        let each = Expression::Iterate {
            quantifier,
            name,
            list: Box::new(list),
            body: Box::new(body),
        };
        if has_more && quantifier == Quantifier::For {
            // Its values are one flat list, where nested ones would be a list of lists.
            return Ok(Expression::Opaque(each.to_string(), vec![each]));
        }
        Ok(each)
    }

    fn function_definition(&mut self) -> Result<Expression> {
        let start = self.tokens.span().start;
        self.tokens.take();
        self.tokens.take();
        self.separated(")", |parser| {
            parser.name()?;
            if parser.tokens.eat(":") {
                parser.type_name()?;
            }
            Ok(())
        })?;
        self.tokens.eat("external");
        self.expression()?;
        Ok(self.opaque_since(start, Vec::new()))
    }

    fn variable_or_call(&mut self) -> Result<Expression> {
        let start = self.tokens.span().start;
        let function = self.name()?;
        if !self.tokens.eat("(") {
            return Ok(Expression::Variable(function));
        }
        let (names, mut arguments): (Vec<_>, Vec<_>) =
            self.separated(")", Self::argument)?.into_iter().unzip();
        Ok(
            if arguments.len() > 1 && names.iter().any(Option::is_some) {
                self.opaque_since(start, arguments)
            } else if function == "not" && arguments.len() == 1 {
                Expression::Not(Box::new(arguments.remove(0)))
            } else {
                Expression::Call {
                    function,
                    arguments,
                }
            },
        )
    }

    /// With the name of its parameter, if it is given.
    fn argument(&mut self) -> Result<(Option<String>, Expression)> {
        let mut ahead = self.clone();
        let name = ahead
            .tokens
            .is_at_word()
            .then(|| ahead.name().ok())
            .flatten();
        if name.is_some() && ahead.tokens.eat(":") {
            *self = ahead;
            return Ok((name, self.expression()?));
        }
        Ok((None, self.expression()?))
    }

    /// The longest name that the caller or FEEL knows, and that the text goes on with.
    fn known_name(&self) -> Option<&'a str> {
        let comes_next = |name: &&str| match self.tokens.rest().strip_prefix(*name) {
            Some(after) => !after.starts_with(|next| FEEL.is_name_part(next)),
            None => false,
        };
        let names = self.known_names.iter().copied().chain(NAMES_WITH_KEYWORDS);
        names
            .filter(|name| !name.is_empty())
            .filter(comes_next)
            .max_by_key(|name| name.len())
    }

    fn name(&mut self) -> Result<String> {
        if self.tokens.peek().starts_with('`') {
            return self.tokens.quotation();
        }
        let is_word =
            |tokens: &Tokens<'_>| tokens.is_at_word() && !KEYWORDS.contains(&tokens.peek());
        match self.known_name() {
            Some(known) => self.tokens.resize_next(known.len()),
            None if is_word(&self.tokens) => {}
            None => return Err(self.tokens.lacks("a value")),
        }
        let mut name = self.tokens.take().to_owned();
        while is_word(&self.tokens) {
            name.extend([" ", self.tokens.take()]);
        }
        Ok(name)
    }
}

/// Where a unary test stands, which decides how far it reaches.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    AfterIn,
    InList,
}

/// Copies of a value that already holds copies would grow exponentially.
fn holds_comparison(expression: &Expression) -> bool {
    matches!(expression, Expression::Compare(..) | Expression::In(..))
        || expression.children().into_iter().any(holds_comparison)
}
