//! The rules about one cell and its four edges, as clauses and as the table that they make.

use std::sync::LazyLock;

use crate::sides::{AFTER, ANY, BEFORE, EARLIER, IN, LATER, OUT, Sides, Values, opposite};

/// A statement about a cell. A clause is true if one of its terms is.
#[derive(Clone, Copy)]
pub enum Term {
    /// The edge on this side has one of these values.
    Side(usize, Values),
    Start(bool),
    End(bool),
}

type Clause = Vec<Term>;

/// The path enters each cell but the start once, and leaves each but the end once. The start is
/// before all its neighbours and the end is after them.
fn one_way_in_and_out(sides: &[usize], clauses: &mut Vec<Clause>) {
    let ways = [(IN, BEFORE, Term::Start as fn(bool) -> Term), (OUT, AFTER, Term::End)];
    for (step, order, end) in ways {
        clauses.push(sides.iter().map(|&side| Term::Side(side, step)).chain([end(true)]).collect());
        for (index, &side) in sides.iter().enumerate() {
            clauses.push(vec![end(false), Term::Side(side, order)]);
            for &other in &sides[..index] {
                clauses.push(vec![Term::Side(side, ANY ^ step), Term::Side(other, ANY ^ step)]);
            }
        }
    }
}

/// A slide stops only at a wall or a visited cell. So if the cell ahead is open, the path steps
/// on to it or has been there.
fn slides_go_on(sides: &[usize], clauses: &mut Vec<Clause>) {
    for &ahead in sides.iter().filter(|&&side| sides.contains(&opposite(side))) {
        let not_entered = Term::Side(opposite(ahead), ANY ^ IN);
        clauses.push(vec![not_entered, Term::Side(ahead, OUT), Term::Side(ahead, AFTER)]);
    }
}

/// By the counting argument, the neighbours round a cell change between earlier and later at
/// most twice. Only four neighbours can change more often, by alternating.
fn no_alternation(sides: &[usize], clauses: &mut Vec<Clause>) {
    if sides.len() == 4 {
        for orders in [[BEFORE, AFTER], [AFTER, BEFORE]] {
            clauses.push((0..4).map(|side| Term::Side(side, orders[side % 2])).collect());
        }
    }
}

/// The open sides of each of the 16 shapes of cell.
fn open_sides(shape: usize) -> Vec<usize> {
    (0..4).filter(|side| shape >> side & 1 == 1).collect()
}

static CLAUSES: LazyLock<[Vec<Clause>; 16]> = LazyLock::new(|| {
    std::array::from_fn(|shape| {
        let mut clauses = Vec::new();
        for rule in [one_way_in_and_out, slides_go_on, no_alternation] {
            rule(&open_sides(shape), &mut clauses);
        }
        clauses
    })
});

/// The rules for a cell with these edges.
pub fn clauses(sides: Sides) -> &'static [Clause] {
    &CLAUSES[sides.iter().map(|side| 1 << side).sum::<usize>()]
}

/// For all the values that a cell's edges may have, those that are part of some way of keeping
/// the rules: none at all if there is no way.
pub type Table = [Sides; 1 << 16];

/// For a cell that is no end, and for one that may be.
pub static TABLES: LazyLock<[Box<Table>; 2]> = LazyLock::new(|| {
    let (passing, start, end) = ((false, false), (true, false), (false, true));
    [table(&[passing]), table(&[passing, start, end])]
});

/// Every way to give each of `sides` one of `choices`.
fn assignments(sides: &[usize], choices: impl Fn(usize) -> Vec<Values>) -> Vec<Sides> {
    sides.iter().fold(vec![Sides::default()], |so_far, &side| {
        let with = |values| so_far.iter().map(move |it| Sides(it.0 | Sides::only(side, values).0));
        choices(side).into_iter().flat_map(with).collect()
    })
}

fn table(roles: &[(bool, bool)]) -> Box<Table> {
    let mut table = Box::new([Sides::default(); 1 << 16]);
    for sides in (1..16).map(open_sides) {
        for way in assignments(&sides, |_| vec![OUT, LATER, EARLIER, IN]) {
            let keeps_rules = |&(start, end): &(bool, bool)| {
                let holds = |term: &Term| match *term {
                    Term::Side(side, values) => way.get(side) & values != 0,
                    Term::Start(is) => is == start,
                    Term::End(is) => is == end,
                };
                clauses(way).iter().all(|clause| clause.iter().any(holds))
            };
            if roles.iter().any(keeps_rules) {
                let including = |side| (1..=ANY).filter(|it| it & way.get(side) != 0).collect();
                for wider in assignments(&sides, including) {
                    table[usize::from(wider.0)].0 |= way.0;
                }
            }
        }
    }
    table
}
