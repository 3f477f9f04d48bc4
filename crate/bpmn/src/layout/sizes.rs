//! The width and height of the shapes that hold a text.

use faultline_draw::geometry::snap;
use faultline_draw::text::{LINE_HEIGHT, wrapped};

/// Viewers wrap a label at this width.
const LABEL_WIDTH: i32 = 90;
const USUAL_TASK: (i32, i32) = (100, 80);
/// A task's name is wrapped at the first of these widths at which it fits.
const NAME_WIDTHS: [i32; 3] = [88, 108, 148];
const WIDEST_NAME: i32 = 188;
/// What a task is wider than its name.
const NAME_MARGINS: i32 = 12;

/// What stands at the lower edge of a task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Footer {
    Nothing,
    /// A marker or a boundary event.
    Symbols,
}

/// The size of a label beside its element: nothing for an empty text.
pub fn label_size(text: &str) -> (i32, i32) {
    let (width, height) = wrapped(text, LABEL_WIDTH);
    (width + width % 2, height)
}

/// The usual size, or what it takes to hold the name.
pub fn task_size(name: &str, footer: Footer) -> (i32, i32) {
    let usual_lines = match footer {
        Footer::Nothing => 4,
        Footer::Symbols => 2,
    };
    let usual_room = usual_lines * LINE_HEIGHT;
    let (width, height) = NAME_WIDTHS
        .into_iter()
        .map(|width| wrapped(name, width))
        .find(|&(_, height)| height <= usual_room)
        .unwrap_or_else(|| wrapped(name, WIDEST_NAME));
    // Both halves lie on the grid, and so does the middle.
    let centered = |length: i32| 2 * snap((length + 1) / 2);
    (
        centered(width + NAME_MARGINS).max(USUAL_TASK.0),
        centered(USUAL_TASK.1 + height - usual_room).max(USUAL_TASK.1),
    )
}
