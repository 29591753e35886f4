//! Rectangles, and ways to divide them. Lengths are in ems of the diagram's text.

/// A rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub w: f64,
    pub h: f64,
}

impl Area {
    pub fn new(x: f64, y: f64, w: f64, h: f64) -> Self {
        Self { x, y, w: w.max(0.0), h: h.max(0.0) }
    }

    pub fn right(self) -> f64 {
        self.x + self.w
    }

    pub fn bottom(self) -> f64 {
        self.y + self.h
    }

    pub fn centre(self) -> (f64, f64) {
        (self.x + self.w / 2.0, self.y + self.h / 2.0)
    }

    pub fn holds(self, (x, y): (f64, f64)) -> bool {
        (self.x..=self.right()).contains(&x) && (self.y..=self.bottom()).contains(&y)
    }

    /// Smaller by `margin` on every side.
    pub fn inset(self, margin: f64) -> Self {
        Self::new(self.x + margin, self.y + margin, self.w - 2.0 * margin, self.h - 2.0 * margin)
    }

    /// A rectangle of this size, with the same centre.
    pub fn centred(self, w: f64, h: f64) -> Self {
        Self::new(self.x + (self.w - w) / 2.0, self.y + (self.h - h) / 2.0, w, h)
    }

    /// The smallest rectangle that contains both `self` and `other`.
    pub fn join(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    /// The horizontal slice between `from` and `to`, which are fractions of the width.
    pub fn span(self, from: f64, to: f64) -> Self {
        Self::new(self.x + from * self.w, self.y, (to - from) * self.w, self.h)
    }

    /// Cuts a strip off its top, and returns the strip.
    pub fn take_top(&mut self, h: f64) -> Self {
        let strip = Self { h, ..*self };
        *self = Self::new(self.x, self.y + h, self.w, self.h - h);
        strip
    }

    /// Cuts a strip off its bottom, and returns the strip.
    pub fn take_bottom(&mut self, h: f64) -> Self {
        *self = Self::new(self.x, self.y, self.w, self.h - h);
        Self { y: self.bottom(), h, ..*self }
    }

    /// Cuts a strip off its left, and returns the strip.
    pub fn take_left(&mut self, w: f64) -> Self {
        let strip = Self { w, ..*self };
        *self = Self::new(self.x + w, self.y, self.w - w, self.h);
        strip
    }

    /// Cuts a strip off its right, and returns the strip.
    pub fn take_right(&mut self, w: f64) -> Self {
        *self = Self::new(self.x, self.y, self.w - w, self.h);
        Self { x: self.right(), w, ..*self }
    }

    /// Splits the rectangle in two, side by side or `stacked`, with `gap` between the parts. The first part gets the
    /// fraction `share` of the remaining space.
    pub fn halves(mut self, share: f64, gap: f64, stacked: bool) -> [Self; 2] {
        let (take, length): (fn(&mut Self, f64) -> Self, f64) =
            if stacked { (Self::take_top, self.h) } else { (Self::take_left, self.w) };
        let first = take(&mut self, share * (length - gap).max(0.0));
        take(&mut self, gap);
        [first, self]
    }

    /// Cell `index`, in reading order, of a grid with `gap` between its cells.
    pub fn cell(self, (cols, rows): (usize, usize), index: usize, gap: f64) -> Self {
        let (w, h) = ((self.w + gap) / cols as f64, (self.h + gap) / rows as f64);
        Self::new(self.x + (index % cols) as f64 * w, self.y + (index / cols) as f64 * h, w - gap, h - gap)
    }

    /// Chooses the columns and rows of a grid for `count` cells. It keeps each cell's width-to-height ratio close to
    /// `aspect` and leaves few cells empty. The number of rows is a multiple of `multiple`.
    pub fn grid_for(self, count: usize, aspect: f64, multiple: usize) -> (usize, usize) {
        let cost = |&(cols, rows): &(usize, usize)| {
            let shape = (self.w.max(0.1) / cols as f64) / (self.h.max(0.1) / rows as f64);
            (shape / aspect).ln().abs() + 6.0 * (cols * rows - count) as f64 / count as f64
        };
        let grids =
            (multiple..=count.max(multiple)).step_by(multiple).take(64).map(|rows| (count.div_ceil(rows), rows));
        grids.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or((1, 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_is_full_where_it_can_be() {
        let wide = Area::new(0.0, 0.0, 36.0, 12.0);
        assert_eq!([132, 16, 1].map(|count| wide.grid_for(count, 0.8, 2)), [(22, 6), (8, 2), (1, 2)]);
        assert_eq!(wide.cell((4, 2), 5, 4.0), Area::new(10.0, 8.0, 6.0, 4.0));
    }
}
