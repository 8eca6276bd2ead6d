//! Positions that have already failed.
//!
//! What can follow depends only on the visited cells and the head, not on the order of the visits
//! or on the start. A position is known by a 128-bit Zobrist key, so a false match has a chance of
//! about 2^-128 for each look-up. Forgetting a position only costs nodes.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::frame::Frame;

/// The table has this many slots for each cell, up to 16 MB in all.
const SLOTS_A_CELL: usize = 256;
const MOST_SLOTS: usize = 1 << 20;

pub struct Memory {
    cell_keys: Vec<u128>,
    key: u128,
    failed: Vec<u128>,
}

impl Memory {
    pub fn new(frame: &Frame) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let slots = frame.size().saturating_mul(SLOTS_A_CELL).min(MOST_SLOTS).next_power_of_two();
        let cell_keys = (0..frame.size()).map(|_| random.random()).collect();
        Self { cell_keys, key: 0, failed: vec![0; slots] }
    }

    pub fn start(&mut self, cell: usize) {
        self.key = self.head_key(cell);
    }

    /// Makes or undoes the slide over `cells`, its origin included.
    pub fn toggle(&mut self, mut cells: impl Iterator<Item = usize>) {
        let Some(mut head) = cells.next() else { return };
        self.key ^= self.head_key(head);
        for cell in cells {
            self.key ^= self.cell_keys[head];
            head = cell;
        }
        self.key ^= self.head_key(head);
    }

    pub fn remember(&mut self) {
        let slot = self.slot();
        self.failed[slot] = self.key;
    }

    pub fn has_failed(&self) -> bool {
        self.failed[self.slot()] == self.key
    }

    fn head_key(&self, cell: usize) -> u128 {
        self.cell_keys[cell].rotate_left(1)
    }

    fn slot(&self) -> usize {
        self.key as usize & (self.failed.len() - 1)
    }
}
