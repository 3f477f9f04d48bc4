//! How much room a text takes in Arial, the font that BPMN viewers use. The widths err on the wide
//! side.

use super::geometry::snap;

const LINE_HEIGHT: i32 = 14;
/// Viewers wrap a label at this width.
const LABEL_WIDTH: i32 = 90;
const WIDEST_WORD: i32 = 200;

/// The width of one line at 12 pixels.
pub fn text_width(text: &str) -> i32 {
    let tenths = |letter: char| match letter {
        'i' | 'j' | 'l' | '\'' => 28,
        ' ' | 'f' | 't' | 'I' | '.' | ',' | ':' | '!' | '/' => 34,
        'r' | '-' | '(' | ')' => 40,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 103,
        '\u{1100}'.. => 120,
        _ if letter.is_uppercase() => 85,
        _ => 67,
    };
    (text.chars().take(10_000).map(tenths).sum::<i32>() + 9) / 10
}

/// The size of `text` when wrapped at `width`, or at its longest word if that is wider.
pub fn wrapped(text: &str, width: i32) -> (i32, i32) {
    let words: Vec<i32> = text
        .split_whitespace()
        .take(1_000)
        .map(text_width)
        .collect();
    let limit = words
        .iter()
        .fold(width, |limit, &word| limit.max(word.min(WIDEST_WORD)));
    let (mut lines, mut line, mut widest) = (0, 0, 0);
    for word in words {
        if lines > 0 && line + 4 + word <= limit {
            line += 4 + word;
        } else {
            lines += 1 + (word - 1) / limit;
            line = word.min(limit);
        }
        widest = widest.max(line);
    }
    (widest, lines * LINE_HEIGHT)
}

/// The size of a label beside its element: nothing for an empty text.
pub fn label_size(text: &str) -> (i32, i32) {
    let (width, height) = wrapped(text, LABEL_WIDTH);
    (width + width % 2, height)
}

/// The usual 100 by 80, or what it takes to hold the name. A marker or boundary event at the bottom
/// leaves fewer lines.
pub fn task_size(name: &str, crowded: bool) -> (i32, i32) {
    let room = if crowded { 2 } else { 4 } * LINE_HEIGHT;
    let fitting = [88, 108, 148]
        .into_iter()
        .map(|width| wrapped(name, width))
        .find(|size| size.1 <= room);
    let (width, height) = fitting.unwrap_or_else(|| wrapped(name, 188));
    let even = |length: i32| 2 * snap((length + 1) / 2);
    (
        even(width + 12).max(100),
        even(height + 5 * LINE_HEIGHT + 10 - room).max(80),
    )
}
