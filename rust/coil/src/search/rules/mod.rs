//! The pruning rules. Each reasons about the position as it stands, and none makes a slide.

mod cover;
mod memory;
mod rooms;

use cover::Cover;
use memory::Memory;
use rooms::Rooms;

use super::Settings;
use super::position::Position;
use crate::Direction;

/// About how many cells are looked at between two readings of the clock.
const CELLS_BETWEEN_CLOCKS: usize = 1 << 14;

pub struct Rules {
    /// The clock is read when the node count has none of these bits.
    pub clock_mask: u64,
    reference: bool,
    connectivity: bool,
    memory: Option<Memory>,
    cover: Option<Cover>,
    rooms: Option<Rooms>,
}

impl Rules {
    pub fn new(position: &Position, settings: &Settings) -> Self {
        let cells_a_node = if settings.cover || settings.rooms { position.open_cells } else { 4 };
        let nodes = (CELLS_BETWEEN_CLOCKS / cells_a_node.max(1)).next_power_of_two();
        Self {
            clock_mask: nodes as u64 - 1,
            reference: settings.pruning,
            connectivity: settings.connectivity,
            memory: settings.memory.then(|| Memory::new(&position.frame)),
            cover: settings.cover.then(|| Cover::new(&position.frame)),
            rooms: settings.rooms.then(|| Rooms::new(&position.frame)),
        }
    }

    pub fn start(&mut self, position: &Position) {
        if let Some(memory) = &mut self.memory {
            memory.start(position.now.head);
        }
        if let Some(cover) = &mut self.cover {
            cover.start(position);
        }
    }

    /// Notes that the slide from `origin` to the head was just made, or is about to be undone.
    #[inline]
    pub fn toggle(&mut self, position: &Position, origin: usize, direction: Direction) {
        let cells = || {
            let next = move |&cell: &usize| {
                (cell != position.now.head).then(|| position.frame.step(cell, direction))
            };
            std::iter::successors(Some(origin), next)
        };
        if let Some(memory) = &mut self.memory {
            memory.toggle(cells());
        }
        if let Some(cover) = &mut self.cover {
            cells().for_each(|cell| cover.unlink(cell));
        }
    }

    /// Notes that every move from the current position has failed.
    #[inline]
    pub fn exhausted(&mut self) {
        if let Some(memory) = &mut self.memory {
            memory.remember();
        }
    }

    /// False only if the position, which has cells left, has no solution. Cheap rules go first.
    #[inline]
    pub fn allow(&mut self, position: &mut Position) -> bool {
        (!self.reference || reference(position))
            && (!self.connectivity || connected(position))
            && self.memory.as_ref().is_none_or(|memory| !memory.has_failed())
            && self.cover.as_mut().is_none_or(|cover| cover.exists(position))
            && self.rooms.as_mut().is_none_or(|rooms| rooms.form_a_chain(position))
    }
}

/// Every cell must be reachable from the head. A dead end that the head cannot enter next must be
/// the path's end, and there is only one.
#[inline]
fn reference(position: &Position) -> bool {
    !position.now.split & (position.now.dead_ends - position.dead_ends_by_head() < 2)
}

/// The head is left only once. So the unvisited cells must be connected without it, and of the
/// dead ends beside it all but one count towards the path's single end.
fn connected(position: &mut Position) -> bool {
    !position.now.split
        && position.now.dead_ends - position.dead_ends_by_head().min(1) < 2
        && !position.head_is_a_cut()
}
