//! Points and rectangles, in whole pixels with y downwards.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

pub fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

impl Point {
    pub fn distance(self, other: Point) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    /// The direction of `other`, with each coordinate -1, 0 or 1.
    pub fn towards(self, other: Point) -> Point {
        point((other.x - self.x).signum(), (other.y - self.y).signum())
    }

    pub fn moved(self, direction: Point, distance: i32) -> Point {
        point(
            self.x + direction.x * distance,
            self.y + direction.y * distance,
        )
    }

    pub fn reversed(self) -> Point {
        point(-self.x, -self.y)
    }
}

impl Rect {
    pub fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self {
            left,
            top,
            right: left + width,
            bottom: top + height,
        }
    }

    pub fn around(center: Point, (width, height): (i32, i32)) -> Self {
        Self::new(center.x - width / 2, center.y - height / 2, width, height)
    }

    pub fn spanning(a: Point, b: Point) -> Self {
        Self {
            left: a.x.min(b.x),
            top: a.y.min(b.y),
            right: a.x.max(b.x),
            bottom: a.y.max(b.y),
        }
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn center(self) -> Point {
        point(self.left + self.width() / 2, self.top + self.height() / 2)
    }

    pub fn grown(self, by: i32) -> Self {
        Self {
            left: self.left - by,
            top: self.top - by,
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    pub fn union(self, other: Rect) -> Self {
        let corner = point(self.left.min(other.left), self.top.min(other.top));
        Self::spanning(
            corner,
            point(self.right.max(other.right), self.bottom.max(other.bottom)),
        )
    }

    /// Touching is not overlapping. A straight line, as a rectangle without area, overlaps what it
    /// passes through.
    pub fn overlaps(self, other: Rect) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub fn contains(self, other: Rect) -> bool {
        self.union(other) == self
    }
}

/// The next multiple of 10, the grid of most editors.
pub fn snap(value: i32) -> i32 {
    (value + 9).div_euclid(10) * 10
}
