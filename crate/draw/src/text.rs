//! How much room a text takes in Arial at 12 pixels. The widths err on the wide side.

pub const LINE_HEIGHT: i32 = 14;
const SPACE: i32 = 4;
/// A longer word is broken.
const WIDEST_WORD: i32 = 200;
/// A text is measured no further than this, so that its size cannot overflow.
const MAX_LETTERS: usize = 10_000;
const MAX_WORDS: usize = 1_000;

/// In tenths of a pixel.
fn letter_width(letter: char) -> i32 {
    match letter {
        'i' | 'j' | 'l' | '\'' => 28,
        ' ' | 'f' | 't' | 'I' | '.' | ',' | ':' | '!' | '/' => 34,
        'r' | '-' | '(' | ')' => 40,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 103,
        // East Asian scripts and symbols are square.
        '\u{1100}'.. => 120,
        _ if letter.is_uppercase() => 85,
        _ => 67,
    }
}

/// The width of one line.
pub fn text_width(text: &str) -> i32 {
    let tenths: i32 = text.chars().take(MAX_LETTERS).map(letter_width).sum();
    (tenths + 9) / 10
}

/// The width and height of `text` when wrapped at `width`, or at its longest word if that is wider.
pub fn wrapped(text: &str, width: i32) -> (i32, i32) {
    let words = text.split_whitespace().take(MAX_WORDS);
    let word_widths: Vec<i32> = words.map(text_width).collect();
    let longest_word = word_widths.iter().copied().max().unwrap_or(0);
    let limit = width.max(longest_word.min(WIDEST_WORD));
    let mut lines = 0;
    let mut line_width = 0;
    let mut widest = 0;
    for word in word_widths {
        if lines > 0 && line_width + SPACE + word <= limit {
            line_width += SPACE + word;
        } else {
            lines += 1 + (word - 1) / limit;
            line_width = word.min(limit);
        }
        widest = widest.max(line_width);
    }
    (widest, lines * LINE_HEIGHT)
}
