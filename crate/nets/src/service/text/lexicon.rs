//! The tokens of guidelines and service automata: names, signs and `{ comments }`.

use faultline_base::Result;
use faultline_base::names::Spelling;
use faultline_base::scan::{Lexicon, Scanner};

const SIGNS: &str = ",;:()[]{}=";
const ARROW: &str = "->";
/// The words that Fiona or Wendy reserves in these files, in upper or lower case.
const KEYWORDS: &str = "interface input output synchronous nodes initial initialnode transitions \
    final true false tau annotations blue red finalnode";

pub struct AutomatonText;

impl Lexicon for AutomatonText {
    fn comments(&self) -> &[(&'static str, &'static str)] {
        &[("{", "}")]
    }

    fn token_length(&self, rest: &str) -> usize {
        if rest.starts_with(ARROW) {
            return ARROW.len();
        }
        if rest.starts_with(['+', '*']) {
            return 1;
        }
        let mut starts = rest.char_indices().map(|(at, _)| at);
        let end = starts.find(|&at| ends_name(&rest[at..]));
        end.unwrap_or(rest.len()).max(1)
    }

    /// Fiona ignores the case of the keywords that it writes in lower case.
    fn spells(&self, token: &str, keyword: &str) -> bool {
        if keyword.starts_with(|first: char| first.is_ascii_lowercase()) {
            token.eq_ignore_ascii_case(keyword)
        } else {
            token == keyword
        }
    }

    fn mismatch(&self, wanted: &str, found: &str) -> String {
        format!("Expected {wanted}, not {}.", self.cite(found))
    }
}

/// Whether a name ends before `rest`. It may hold `+` and `*`, but not where an operand follows.
fn ends_name(rest: &str) -> bool {
    let starts_operand = |text: &str| {
        text.starts_with(|first: char| first.is_whitespace() || "!?#([".contains(first))
            || text.starts_with("final")
    };
    rest.starts_with(|first: char| first.is_whitespace() || SIGNS.contains(first))
        || rest.starts_with(ARROW)
        || rest.strip_prefix(['+', '*']).is_some_and(starts_operand)
}

/// Takes a name. `wanted` is for the error.
pub fn name<'a>(scanner: &mut Scanner<'a>, wanted: &str) -> Result<&'a str> {
    let token = scanner.peek();
    if scanner.is_done() || SIGNS.contains(token) || matches!(token, ARROW | "+" | "*") {
        return Err(scanner.expected(wanted));
    }
    Ok(scanner.take())
}

/// Names of channels that Fiona and Wendy take for one token each.
impl Spelling for AutomatonText {
    const FIRST_NUMBER: usize = 1;

    fn stem(wanted: &str) -> String {
        let is_illegal = |character: char| {
            character.is_whitespace()
                || character.is_control()
                || SIGNS.contains(character)
                || "+*>!?#".contains(character)
        };
        wanted.replace(is_illegal, "_")
    }

    fn numbered(stem: &str, number: usize) -> String {
        format!("{stem}{}", "_".repeat(number))
    }

    fn is_reserved(name: &str) -> bool {
        let mut keywords = KEYWORDS.split(' ');
        name.bytes().all(|byte| byte.is_ascii_digit())
            || keywords.any(|keyword| keyword.eq_ignore_ascii_case(name))
    }
}
