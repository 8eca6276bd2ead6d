//! Ends that hide side by side.
//!
//! If the end is near the start, the path may close into a ring, and that breaks no rule but one:
//! time runs in a circle round a face on each side of it. Probing sees this on a small face. If
//! both are large it finds no end at all. But each turn of the ring faces a cell that must be
//! earlier, which says on which part of the ring the ends lie.

use super::formula::Formula;
use super::route::Route;
use crate::Watch;
use crate::area::Area;
use crate::facts::Facts;

/// Where a ring through the cells is best opened. No end must be allowed in `facts`.
pub fn joint(facts: &Facts, residue: &[usize], watch: &Watch) -> Option<Area> {
    let mut formula = Formula::new(facts, residue, watch);
    formula.glance().filter(|&satisfiable| satisfiable)?;
    let mut route = Route::new(facts);
    route.adopt(&formula);
    let ring = route.longest_loop();
    // How many more turns are legal with the start at each place than at the one before.
    let mut gains = vec![0i32; ring.len() + 1];
    for (turn, faced) in route.turns() {
        gains[turn + 1] += 1;
        gains[faced + 1] -= 1;
    }
    let legal = gains.iter().scan(0, |sum, gain| {
        *sum += gain;
        Some(*sum)
    });
    let (best, _) = ring.iter().zip(legal).max_by_key(|&(_, legal)| legal)?;
    Some(facts.point(best.cell()))
}
