//! When to stop, and what to tell whoever is watching.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// Written by the router as it goes, and read from another thread.
#[derive(Debug, Default)]
pub struct Progress {
    pub connections: AtomicUsize,
    /// Connections that are missing or in conflict in the best layout so far.
    pub faults: AtomicUsize,
    pub rounds: AtomicUsize,
}

/// Work decides what the router does; the clock and Ctrl-C can only cut it short.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub deadline: Instant,
    pub stop: &'a AtomicBool,
    pub progress: &'a Progress,
}

impl Budget<'_> {
    /// The same, but ending in time to make legal and tidy what has been found by then.
    pub fn sparing(&self) -> Self {
        let left = self.deadline.saturating_duration_since(Instant::now());
        Self { deadline: self.deadline - (left / 8).min(Duration::from_secs(4)), ..*self }
    }

    pub fn check(&self) -> Option<()> {
        (!self.is_cut_short()).then_some(())
    }

    pub fn is_cut_short(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || Instant::now() >= self.deadline
    }
}
