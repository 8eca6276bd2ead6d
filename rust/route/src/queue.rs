//! A priority queue with a bucket for each small whole key. The last in a bucket comes out first.

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Queue {
    /// By key, the newest entry.
    heads: Vec<u32>,
    /// (value, the entry before it in its bucket).
    entries: Vec<(u32, u32)>,
    /// No key in use is below `lowest` or above `highest`.
    lowest: usize,
    highest: usize,
    waiting: usize,
}

impl Queue {
    pub fn clear(&mut self) {
        if self.waiting > 0 {
            self.heads[self.lowest..=self.highest].fill(NONE);
        }
        self.entries.clear();
        (self.lowest, self.highest, self.waiting) = (usize::MAX, 0, 0);
    }

    pub fn waiting(&self) -> usize {
        self.waiting
    }

    #[inline]
    pub fn push(&mut self, key: usize, value: u32) {
        if key >= self.heads.len() {
            self.heads.resize(2 * key + 1, NONE);
        }
        self.entries.push((value, self.heads[key]));
        self.heads[key] = self.entries.len() as u32 - 1;
        self.lowest = self.lowest.min(key);
        self.highest = self.highest.max(key);
        self.waiting += 1;
    }

    #[inline]
    pub fn least_key(&mut self) -> Option<usize> {
        if self.waiting == 0 {
            return None;
        }
        while self.heads[self.lowest] == NONE {
            self.lowest += 1;
        }
        Some(self.lowest)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        let key = self.least_key()?;
        let (value, next) = self.entries[self.heads[key] as usize];
        self.heads[key] = next;
        self.waiting -= 1;
        Some(value)
    }
}
