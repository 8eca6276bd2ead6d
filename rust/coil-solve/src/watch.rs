//! When to give up, and how far the work has got.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Probing,
    Mending,
    Searching,
}

impl Stage {
    pub fn name(self) -> &'static str {
        ["probing", "mending", "searching"][self as usize]
    }
}

/// Another thread may read this while the solver works.
#[derive(Default)]
pub struct Progress {
    stage: AtomicUsize,
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Progress {
    /// The stage, the tiles done in it, and how many it has; a search has none.
    pub fn read(&self) -> (Stage, usize, usize) {
        let stage = [Stage::Probing, Stage::Mending, Stage::Searching][self.stage.load(Relaxed)];
        let total = self.total.load(Relaxed);
        (stage, self.done.load(Relaxed).min(total), total)
    }

    pub(crate) fn begin(&self, stage: Stage, total: usize) {
        self.stage.store(stage as usize, Relaxed);
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    pub(crate) fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }
}

pub struct Watch<'a> {
    pub began: Instant,
    pub time_limit: Duration,
    pub stop: &'a AtomicBool,
    pub progress: &'a Progress,
}

impl Watch<'_> {
    pub fn time_left(&self) -> Duration {
        self.time_limit.saturating_sub(self.began.elapsed())
    }

    /// Once true it stays true, so work that was cut short is never mistaken for finished.
    pub fn is_over(&self) -> bool {
        self.stop.load(Relaxed) || self.time_left().is_zero()
    }
}
