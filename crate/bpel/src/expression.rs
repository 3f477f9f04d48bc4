//! The little of XPath that matters without data: constants, opposites, and join conditions.

use super::tree::LinkId;
use regex_lite::Regex;
use std::sync::LazyLock;

const LABEL_LETTERS: usize = 44;
const MAX_DEPTH: usize = 50;

/// A condition on data. Its text is empty where it is opaque.
#[derive(Clone, Default)]
pub struct Condition {
    pub text: String,
}

/// A condition on the links into an activity.
#[derive(Clone)]
pub enum Join {
    /// It reads more than links, or is opaque.
    Free,
    Link(LinkId),
    Not(Box<Join>),
    All(Vec<Join>),
    Any(Vec<Join>),
}

/// The value of an expression that is a whole number, also in quotes.
pub fn number(text: &str) -> Option<i64> {
    text.trim().trim_matches(['\'', '"']).parse().ok()
}

impl Condition {
    pub fn new(text: &str) -> Self {
        Self {
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
        }
    }

    pub fn constant(&self) -> Option<bool> {
        let by_numbers = || {
            let (left, sign, right) = self.comparison()?;
            let order = left.parse::<i64>().ok()?.cmp(&right.parse().ok()?);
            Some(sign.contains(["<", "=", ">"][(order as i8 + 1) as usize]) != (sign == "!="))
        };
        match &*self.text.replace(' ', "") {
            "true()" => Some(true),
            "false()" => Some(false),
            _ => by_numbers(),
        }
    }

    /// True if both always have the same value, and false if they are opposites, as `x < 5` and `x
    /// >= 5` are.
    pub fn agrees(&self, other: &Condition) -> Option<bool> {
        if self.text == other.text {
            return (!self.text.is_empty()).then_some(true);
        }
        let negates = |a: &Condition, b: &Condition| {
            !b.text.is_empty() && a.text == format!("not({})", b.text)
        };
        let compared = self
            .comparison()
            .zip(other.comparison())
            .is_some_and(|(own, its)| {
                let signs = [own.1.min(its.1), own.1.max(its.1)];
                (own.0, own.2) == (its.0, its.2)
                    && matches!(signs, ["<", ">="] | ["<=", ">"] | ["!=", "="])
            });
        (compared || negates(self, other) || negates(other, self)).then_some(false)
    }

    /// The sides and the sign of a condition that is one comparison and nothing more.
    fn comparison(&self) -> Option<(&str, &str, &str)> {
        const SIGNS: [char; 4] = ['<', '>', '=', '!'];
        let (left, rest) = self.text.split_at(self.text.find(SIGNS)?);
        let right = rest.trim_start_matches(SIGNS);
        let has_more = right.contains(SIGNS)
            || left.matches(['(', '[']).count() != left.matches([')', ']']).count()
            || self
                .text
                .split(|character: char| !character.is_alphanumeric())
                .any(|word| matches!(word, "and" | "or"));
        (!has_more).then(|| (left.trim(), &rest[..rest.len() - right.len()], right.trim()))
    }

    /// A few words for the diagram: `getVariableProperty('order', 'p:total')` reads `order.total`.
    pub fn label(&self) -> String {
        static GETTER: LazyLock<Option<Regex>> = LazyLock::new(|| {
            Regex::new(
                r#"(?:\w+:)?getVariable\w+\( ?['"]([^'"]*)['"] ?, ?['"](?:\w+:)?([^'"]*)['"] ?\)"#,
            )
            .ok()
        });
        let short = GETTER.as_ref().map_or((&self.text).into(), |getter| {
            getter.replace_all(&self.text, "$1.$2")
        });
        let short = if short.is_empty() {
            "opaque".to_owned()
        } else {
            short.replace('$', "")
        };
        match short.char_indices().nth(LABEL_LETTERS) {
            Some((cut, _)) => format!("{}…", &short[..cut]),
            None => short,
        }
    }
}

impl Join {
    /// Reads `$a and not($b)`, and BPEL4WS's `getLinkStatus('a')`.
    pub fn parse(text: &str, link: &dyn Fn(&str) -> Option<LinkId>) -> Self {
        let spaced = text
            .replace('(', " ( ")
            .replace(')', " ) ")
            .replace('$', " $")
            .replace('=', " = ");
        let spaced = spaced.replace("! =", " != ");
        let mut parser = Parser {
            words: spaced.split_whitespace().rev().collect(),
            link,
        };
        parser
            .any(0)
            .filter(|_| parser.words.is_empty())
            .unwrap_or(Self::Free)
    }
}

struct Parser<'a> {
    /// The next one is last.
    words: Vec<&'a str>,
    link: &'a dyn Fn(&str) -> Option<LinkId>,
}

impl Parser<'_> {
    fn eat(&mut self, word: &str) -> bool {
        self.words.pop_if(|next| *next == word).is_some()
    }

    fn list(&mut self, word: &str, part: impl Fn(&mut Self) -> Option<Join>) -> Option<Vec<Join>> {
        let mut parts = vec![part(self)?];
        while self.eat(word) {
            parts.push(part(self)?);
        }
        Some(parts)
    }

    fn any(&mut self, depth: usize) -> Option<Join> {
        (depth < MAX_DEPTH).then_some(())?;
        self.list("or", |this| {
            this.list("and", |this| this.compared(depth)).map(Join::All)
        })
        .map(Join::Any)
    }

    /// Takes comparisons with a constant only, which is all that tools write.
    fn compared(&mut self, depth: usize) -> Option<Join> {
        let left = self.atom(depth)?;
        let Some(equal) = [("=", true), ("!=", false)]
            .into_iter()
            .find(|sign| self.eat(sign.0))
        else {
            return Some(left);
        };
        let wanted = match self.atom(depth)? {
            Join::All(parts) if parts.is_empty() => true,
            Join::Any(parts) if parts.is_empty() => false,
            _ => return None,
        };
        Some(if wanted == equal.1 {
            left
        } else {
            Join::Not(Box::new(left))
        })
    }

    fn atom(&mut self, depth: usize) -> Option<Join> {
        let word = self.words.pop()?;
        if let Some(name) = word.strip_prefix('$') {
            return (self.link)(name).map(Join::Link);
        }
        (word == "(" || self.eat("(")).then_some(())?;
        let inner = match word.rsplit(':').next()? {
            "(" | "boolean" => self.any(depth + 1)?,
            "not" => Join::Not(Box::new(self.any(depth + 1)?)),
            "true" => Join::All(Vec::new()),
            "false" => Join::Any(Vec::new()),
            "getLinkStatus" => {
                Join::Link((self.link)(self.words.pop()?.trim_matches(['\'', '"']))?)
            }
            _ => return None,
        };
        self.eat(")").then_some(inner)
    }
}
