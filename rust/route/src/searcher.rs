//! One thread's working memory, kept from search to search so that none has to clear it.

use rustc_hash::FxHashSet;

use crate::maze::{Maze, Shadow};
use crate::pen::Kit;
use crate::queue::Queue;

#[derive(Clone, Copy, Default)]
pub struct Label {
    pub cost: [u32; 2],
    /// The search in which each side reached the node, and in the lowest bit whether it is done.
    pub epoch: [u16; 2],
    /// The way, with the top bit set for the smaller pen.
    pub way: [u8; 2],
    /// By pen, the part of the crowd that is the net's own.
    pub own: [u8; 2],
}

#[derive(Default)]
pub struct Searcher {
    pub labels: Vec<Label>,
    pub queues: [Queue; 2],
    pub epoch: u16,
    /// Nodes expanded so far: the router's measure of work.
    pub work: u64,
    /// Scratch for [`Maze::shadow`].
    pub seen: Vec<u64>,
    /// For a net of a pair, the nodes next to its partner's tracks; else empty.
    pub beside: FxHashSet<u32>,
}

impl Searcher {
    #[inline(always)]
    pub fn is_apart(&self, node: u32) -> bool {
        !self.beside.is_empty() && !self.beside.contains(&node)
    }

    /// Adds `change`, 1 or -1, to what the searcher knows to be the net's own share of the crowd.
    pub fn own(&mut self, maze: &Maze, kit: Kit, shadow: &Shadow, change: i8) {
        self.labels.resize(maze.grid.nodes(), Label::default());
        for (size, pen) in [kit.track, kit.via].into_iter().flat_map(|p| p.into_iter().enumerate())
        {
            for &node in &shadow[pen] {
                let own = &mut self.labels[node as usize].own[size];
                *own = own.wrapping_add_signed(change);
            }
        }
    }

    /// Forgets the last search.
    pub fn begin(&mut self, maze: &Maze) {
        self.labels.resize(maze.grid.nodes(), Label::default());
        self.epoch = self.epoch.checked_add(2).unwrap_or_else(|| {
            self.labels.iter_mut().for_each(|label| label.epoch = [0; 2]);
            2
        });
        self.queues.iter_mut().for_each(Queue::clear);
    }
}
