//! What already stands on the sheet, found by place, and what it costs a line or a label to meet
//! it.

use super::lines::LineKind;
use faultline_draw::geometry::{Point, Rect, point};
use rustc_hash::FxHashMap;

/// Costs are in pixels of detour that they are worth.
pub const BEND: i32 = 120;
const CROSSING: i32 = 260;
pub const OVERLAP: i32 = 3_000;
pub const COLLISION: i32 = 200_000;
/// No cost is counted further, so that sums of them cannot overflow.
const HOPELESS: i32 = 100_000_000;
/// Things are filed under each square of this size that they touch.
pub const TILE: i32 = 256;
/// A line keeps this far from what it passes.
pub const CLEARANCE: i32 = 9;
/// A label that meets so many things is hopeless, however many more there are.
const MAX_MET_BY_LABEL: usize = 1_000;

/// Lines of one kind may run together where they share one end, and only then.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bundle {
    pub kind: LineKind,
    pub ends: [usize; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Thing {
    Solid,
    /// A subprocess, which a line avoids unless it begins or ends inside.
    Hollow,
    Border,
    Line(Bundle),
}

#[derive(Default)]
pub struct Space {
    tiles: FxHashMap<(i32, i32), Vec<(Rect, Thing)>>,
}

fn tiles(area: Rect) -> impl Iterator<Item = (i32, i32)> {
    let range = |low: i32, high: i32| low.div_euclid(TILE)..=high.div_euclid(TILE);
    range(area.left, area.right)
        .flat_map(move |x| range(area.top, area.bottom).map(move |y| (x, y)))
}

fn shares_an_end(a: Bundle, b: Bundle) -> bool {
    a.kind == b.kind && (a.ends[0] == b.ends[0]) != (a.ends[1] == b.ends[1])
}

/// Whether two parallel pieces share a stretch of their length.
fn run_side_by_side(piece: Rect, other: Rect) -> bool {
    if piece.width() == 0 {
        other.top <= piece.bottom && piece.top <= other.bottom
    } else {
        other.left <= piece.right && piece.left <= other.right
    }
}

impl Space {
    pub fn add(&mut self, area: Rect, thing: Thing) {
        for tile in tiles(area) {
            let things = self.tiles.entry(tile).or_default();
            // The trunk of a wide split is kept once, not once for each branch.
            let trunk = things
                .iter_mut()
                .take_while(|_| area.width() == 0)
                .find(|(other, old)| {
                    matches!((*old, thing), (Thing::Line(a), Thing::Line(b)) if shares_an_end(a, b))
                        && area.union(*other).width() == 0
                        && area.grown(1).overlaps(*other)
                });
            match trunk {
                Some((other, _)) => *other = other.union(area),
                None => things.push((area, thing)),
            }
        }
    }

    pub fn add_borders(&mut self, frame: Rect) {
        for x in [frame.left, frame.right] {
            self.add(
                Rect::spanning(point(x, frame.top), point(x, frame.bottom)),
                Thing::Border,
            );
        }
        for y in [frame.top, frame.bottom] {
            self.add(
                Rect::spanning(point(frame.left, y), point(frame.right, y)),
                Thing::Border,
            );
        }
    }

    /// Everything that overlaps `area`, some of it more than once.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = (Rect, Thing)> + '_ {
        let near = tiles(area)
            .filter_map(|tile| self.tiles.get(&tile))
            .flatten()
            .copied();
        near.filter(move |(other, _)| other.overlaps(area))
    }

    /// The cost of a straight piece of a line between the shapes `ends`. Counting stops at
    /// `enough`.
    pub fn line_cost(
        &self,
        from: Point,
        to: Point,
        bundle: Bundle,
        ends: [Rect; 2],
        enough: i32,
    ) -> i32 {
        let piece = Rect::spanning(from, to);
        let (mut cost, mut met) = (0, Vec::new());
        for (other, thing) in self.within(piece.grown(CLEARANCE)) {
            let price = match thing {
                Thing::Solid | Thing::Hollow if ends.contains(&other) => {
                    COLLISION * i32::from(other.overlaps(piece))
                }
                Thing::Hollow if ends.iter().any(|&end| other.contains(end)) => 0,
                Thing::Hollow => OVERLAP,
                Thing::Solid => COLLISION,
                Thing::Line(old) if shares_an_end(old, bundle) => 0,
                Thing::Border | Thing::Line(_) if (other.width() == 0) == (piece.width() == 0) => {
                    OVERLAP * i32::from(run_side_by_side(piece, other))
                }
                Thing::Border => 0,
                // A crossing at the very start belongs to the piece before.
                Thing::Line(_) => {
                    let meets = |rect: Rect| other.grown(1).overlaps(rect);
                    CROSSING * i32::from(meets(piece) && !meets(Rect::spanning(from, from)))
                }
            };
            if price > 0 && !met.contains(&other) {
                met.push(other);
                cost += price;
                if cost >= enough.min(HOPELESS) {
                    break;
                }
            }
        }
        cost
    }

    /// The cost of a label here, for an element at `owner`.
    pub fn label_cost(&self, label: Rect, owner: Rect) -> i32 {
        let price = |(other, thing): (Rect, Thing)| match thing {
            Thing::Hollow if other.contains(owner) => 0,
            Thing::Solid | Thing::Hollow => COLLISION,
            Thing::Border => OVERLAP / 2,
            Thing::Line(_) => OVERLAP,
        };
        self.within(label.grown(2))
            .take(MAX_MET_BY_LABEL)
            .map(price)
            .sum()
    }
}
