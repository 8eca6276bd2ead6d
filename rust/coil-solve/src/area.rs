//! Rectangles of cells.

/// Columns `left..right` of rows `top..bottom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Area {
    pub fn point(x: usize, y: usize) -> Self {
        Self { left: x, top: y, right: x + 1, bottom: y + 1 }
    }

    pub fn width(self) -> usize {
        self.right - self.left
    }

    pub fn height(self) -> usize {
        self.bottom - self.top
    }

    pub fn span(self) -> usize {
        self.width().max(self.height())
    }

    /// Row by row.
    pub fn points(self) -> impl Iterator<Item = (usize, usize)> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| (x, y)))
    }

    pub fn meets(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// The least area that holds both.
    pub fn join(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// With a margin all round, as far as `within` allows.
    pub fn grown(self, margin: usize, within: Self) -> Self {
        Self {
            left: self.left.saturating_sub(margin).max(within.left),
            top: self.top.saturating_sub(margin).max(within.top),
            right: self.right.saturating_add(margin).min(within.right),
            bottom: self.bottom.saturating_add(margin).min(within.bottom),
        }
    }

    /// Less a strip on one side (clockwise from the top), if anything is left.
    pub fn trimmed(mut self, side: usize, strip: usize) -> Option<Self> {
        match side {
            0 => self.top += strip,
            1 => self.right = self.right.checked_sub(strip)?,
            2 => self.bottom = self.bottom.checked_sub(strip)?,
            _ => self.left += strip,
        }
        (self.left < self.right && self.top < self.bottom).then_some(self)
    }

    /// Cut into tiles of at most `size` a side, with the cuts moved back by `quarters` of a tile.
    pub fn tiles(self, size: usize, quarters: usize) -> Vec<Self> {
        let parts = |from: usize, to: usize| {
            let count = (to - from).div_ceil(size);
            if count == 1 {
                return vec![(from, to)];
            }
            let step = (to - from).div_ceil(count);
            let cut =
                |index: usize| (from + (index * step).saturating_sub(step * quarters / 4)).min(to);
            (0..=count).map(|index| (cut(index), cut(index + 1))).filter(|(a, b)| a < b).collect()
        };
        let columns = parts(self.left, self.right);
        let rows = parts(self.top, self.bottom).into_iter();
        rows.flat_map(|(top, bottom)| {
            columns.iter().map(move |&(left, right)| Self { left, top, right, bottom })
        })
        .collect()
    }
}
