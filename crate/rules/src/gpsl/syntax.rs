//! The words of GPSL, and the tree that a file is read into.

use faultline_base::scan::{Span, Syntax, Token};

pub const SYNTAX: Syntax = Syntax {
    comments: &[("//", "\n"), ("/*", "*/")],
    quotes: "|\"'",
    symbols: &[
        "<->", "<=>", "->", "=>", "<>", "[]", "()", "&&", "||", "/\\", "\\/", "*=", "==", "!=",
        "<=", ">=",
    ],
    joiners: ".-",
};

pub const RELATIONS: &str = "== != < <= > >=";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Next,
    Eventually,
    Always,
    /// Some run is like this. Only a whole property can say so.
    Possibly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Until,
    WeakUntil,
    StrongRelease,
    Release,
    And,
    Or,
    Xor,
    Implies,
    Iff,
}

pub fn unary(token: &Token) -> Option<Unary> {
    let table = [
        (Unary::Not, "! ~ not ¬"),
        (Unary::Next, "X N next () o ◯ ○"),
        (Unary::Eventually, "F <> eventually ◇ ♢ ◊ ⋄"),
        (Unary::Always, "G [] globally always ☐ □ ◻"),
        (Unary::Possibly, "possibly"),
    ];
    table
        .into_iter()
        .find(|(_, spellings)| token.is(spellings))
        .map(|(operator, _)| operator)
}

pub fn binary(token: &Token) -> Option<Binary> {
    let table = [
        (Binary::Until, "U until SU strong-until stronguntil"),
        (Binary::WeakUntil, "W WU weak-until weakuntil"),
        (Binary::StrongRelease, "M SR strong-release"),
        (Binary::Release, "R WR V weak-release release"),
        (Binary::And, "and & && /\\ * ∧"),
        (Binary::Or, "or || \\/ + ∨"),
        (Binary::Xor, "xor ^ ⊕ ⊻"),
        (Binary::Implies, "-> => implies → ⟹ ⇒"),
        (Binary::Iff, "<-> <=> iff ↔ ⟺ ⇔ equivalent"),
    ];
    table
        .into_iter()
        .find(|(_, spellings)| token.is(spellings))
        .map(|(operator, _)| operator)
}

impl Binary {
    /// Higher binds tighter. `? :` has 0.
    pub fn strength(self) -> u8 {
        match self {
            Self::Implies | Self::Iff => 1,
            Self::Xor => 2,
            Self::Or => 3,
            Self::And => 4,
            Self::Until | Self::WeakUntil | Self::StrongRelease | Self::Release => 5,
        }
    }
}

#[derive(Debug)]
pub struct Expression {
    pub node: Node,
    pub span: Span,
}

#[derive(Debug)]
pub enum Node {
    /// A constant, a name that the file declares, or else an atom.
    Word(Token),
    Atom(Token),
    /// A name that a `let` around it declares, as an index of [`File::bodies`].
    Local(usize),
    /// Promela's `x == 2`.
    Comparison(Box<[Token; 3]>),
    Together(Box<[Vec<Token>; 2]>),
    Unary(Unary, Box<Expression>),
    /// `and` and `or` may have more than two parts.
    Binary(Binary, Vec<Expression>),
    /// `a ? b : c`
    Choice(Box<[Expression; 3]>),
    Automaton(Box<Machine>),
}

#[derive(Debug, Default)]
pub struct Machine {
    pub is_finite: bool,
    pub count: usize,
    pub initial: Vec<u32>,
    pub accepting: Vec<u32>,
    pub arrows: Vec<Arrow>,
}

#[derive(Debug)]
pub struct Arrow {
    pub from: u32,
    pub priority: u64,
    pub guard: Expression,
    pub to: u32,
}

#[derive(Debug)]
pub struct File {
    /// What each declared name stands for.
    pub bodies: Vec<Expression>,
    /// The names outside any `let`, as indices of `bodies`.
    pub globals: rustc_hash::FxHashMap<String, usize>,
    pub property: Expression,
    /// The last declaration, where a bare formula follows it. Unless that uses it, an operator is
    /// probably missing.
    pub must_use: Option<Token>,
}
