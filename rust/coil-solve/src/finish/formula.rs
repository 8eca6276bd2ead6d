//! The rules as clauses over what is still undecided, for the SAT library.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Watch;
use crate::facts::Facts;
use crate::rules::cell::{self, Term};
use crate::rules::face;
use crate::sides::{AFTER, ANY, BEFORE, EARLIER, Edge, IN, LATER, OUT, Values};

/// Up to this many literals, "at most one" is smallest as a clause for each pair.
const PAIRWISE: usize = 5;
/// The conflicts that `glance` allows.
const GLANCE: u64 = 2_000;

struct Budget<'a> {
    conflicts: u64,
    watch: &'a Watch<'a>,
}

impl Callbacks for Budget<'_> {
    fn on_new_clause(&mut self, _: &[Lit], _: ClauseKind) {
        self.conflicts = self.conflicts.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.conflicts == 0 || self.watch.is_over()
    }
}

/// An edge as seen from one of its cells.
#[derive(Clone, Copy)]
struct Literals {
    before: Lit,
    out: Lit,
    into: Lit,
}

impl Literals {
    fn among(self, values: Values) -> Lit {
        match values {
            BEFORE => self.before,
            AFTER => !self.before,
            OUT => self.out,
            IN => self.into,
            _ => !self.among(ANY ^ values),
        }
    }
}

pub struct Formula<'a> {
    facts: &'a Facts,
    solver: Solver<Budget<'a>>,
    truth: Lit,
    /// The undecided edges, each from its upper or left cell.
    edges: FxHashMap<Edge, Literals>,
    /// The cells that may be ends, and whether each is the start, and the end.
    ends: Vec<(usize, [Lit; 2])>,
    /// That a large face has a run of each kind. These clauses wait for `complete`.
    far_reaching: Vec<Vec<Lit>>,
    clause: Vec<Lit>,
}

impl<'a> Formula<'a> {
    /// The rules of `cells`, and of the faces beside their undecided edges.
    pub fn new(facts: &'a Facts, cells: &[usize], watch: &'a Watch<'a>) -> Self {
        let mut solver = Solver::new(SolverOpts::default(), Budget { conflicts: 0, watch });
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        let edges = FxHashMap::default();
        let mut formula = Self {
            facts,
            solver,
            truth,
            edges,
            ends: Vec::new(),
            far_reaching: Vec::new(),
            clause: Vec::new(),
        };
        let (mut traced, mut rim) = (FxHashSet::default(), Vec::new());
        for &cell in cells.iter().take_while(|_| !watch.is_over()) {
            formula.add_cell(cell);
            for side in facts.sides[cell].undecided().iter() {
                if !traced.contains(&Edge::new(cell, side)) {
                    let first = Edge::new(cell, side);
                    face::trace(&facts.frame, |cell| facts.sides[cell], first, &mut rim);
                    let is_large = rim.len() > facts.large_face;
                    face::condense(|edge| facts.values(edge), &mut rim);
                    traced.extend(rim.iter().copied());
                    formula.add_face(&rim, is_large);
                }
            }
        }
        formula
    }

    /// Adds the rules that are not local, to a formula that has all the undecided cells.
    ///
    /// There is one start and one end. Steps alternate in colour, so with as many cells of each
    /// colour the two differ.
    pub fn complete(&mut self) {
        std::mem::take(&mut self.far_reaching).into_iter().for_each(|clause| self.add(clause));
        let start_is_dark = self.variable();
        for role in 0..2 {
            let candidates: Vec<_> = self.ends.iter().map(|(_, roles)| roles[role]).collect();
            self.add(candidates.iter().copied());
            self.at_most_one(&candidates);
            if self.facts.surplus == 0 {
                for (index, &candidate) in candidates.iter().enumerate() {
                    let colour = self.facts.frame.colour(self.ends[index].0);
                    self.add([!candidate, start_is_dark ^ (colour == role)]);
                }
            }
        }
    }

    /// Whether the clauses can all be true, unless `conflicts` run out first.
    pub fn solve(&mut self, conflicts: &mut u64) -> Option<bool> {
        self.solver.cb_mut().conflicts = *conflicts;
        let answer = self.solver.solve_limited(&[]);
        *conflicts = self.solver.cb().conflicts;
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// `solve`, for a question that is only worth asking if it is easy.
    pub fn glance(&mut self) -> Option<bool> {
        self.solve(&mut { GLANCE })
    }

    /// The start in the last answer.
    pub fn start(&self) -> usize {
        let start = self.ends.iter().find(|(_, roles)| self.holds(roles[0]));
        start.expect("the formula requires a start").0
    }

    /// The value of each undecided edge in the last answer.
    pub fn choices(&self) -> impl Iterator<Item = (Edge, Values)> {
        self.edges.iter().map(|(&edge, literals)| {
            let step = self.holds(literals.out) || self.holds(literals.into);
            let order = if self.holds(literals.before) { BEFORE } else { AFTER };
            (edge, order & if step { OUT | IN } else { LATER | EARLIER })
        })
    }

    /// These edges do not all lead from an earlier cell to a later one.
    pub fn forbid_cycle(&mut self, cycle: &[Edge]) {
        let falls: Vec<_> = cycle.iter().map(|&edge| !self.literals(edge).before).collect();
        self.add(falls);
    }

    fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn add(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        for literal in literals {
            if literal == self.truth {
                return;
            }
            self.clause.push(literal);
        }
        self.solver.add_clause_reuse(&mut self.clause);
    }

    fn at_most_one(&mut self, literals: &[Lit]) {
        let mut group = Vec::new();
        for (index, &literal) in literals.iter().enumerate() {
            if group.len() == PAIRWISE - 1 && index + 1 < literals.len() {
                let any = self.variable();
                group.drain(..).for_each(|member: Lit| self.add([!member, any]));
                group.push(any);
            }
            group.iter().for_each(|&member| self.add([!member, !literal]));
            group.push(literal);
        }
    }

    fn literals(&mut self, edge: Edge) -> Literals {
        let values = self.facts.values(edge);
        if values.is_power_of_two() {
            return self.define(values);
        }
        if matches!(edge.side(), 0 | 3) {
            let Literals { before, out, into } = self.literals(self.facts.reversed(edge));
            return Literals { before: !before, out: into, into: out };
        }
        self.edges.get(&edge).copied().unwrap_or_else(|| {
            let literals = self.define(values);
            self.edges.insert(edge, literals);
            literals
        })
    }

    /// Literals that can take just these values, with as few variables as will do.
    fn define(&mut self, values: Values) -> Literals {
        let before = match (values & BEFORE, values & AFTER) {
            (_, 0) => self.truth,
            (0, _) => !self.truth,
            _ => self.variable(),
        };
        let mut step = |step: Values, order: Values, ordered: Lit| {
            if values & step == 0 {
                return !self.truth;
            }
            if values & order == step {
                return ordered;
            }
            let literal = self.variable();
            self.add([!literal, ordered]);
            literal
        };
        Literals { before, out: step(OUT, BEFORE, before), into: step(IN, AFTER, !before) }
    }

    fn add_cell(&mut self, cell: usize) {
        let sides = self.facts.sides[cell];
        let mut roles = [!self.truth; 2];
        if self.facts.may_end[cell] {
            roles = [self.variable(), self.variable()];
            self.ends.push((cell, roles));
        }
        let mut edges = [self.define(OUT); 4];
        sides.iter().for_each(|side| edges[side] = self.literals(Edge::new(cell, side)));
        for clause in cell::clauses(sides) {
            self.add(clause.iter().map(|term| match *term {
                Term::Side(side, values) => edges[side].among(values),
                Term::Start(is) => roles[0] ^ !is,
                Term::End(is) => roles[1] ^ !is,
            }));
        }
    }

    /// The rules of `rules::face`, once for the rising run and once for the falling one.
    fn add_face(&mut self, rim: &[Edge], is_large: bool) {
        let edges: Vec<_> = rim.iter().map(|&edge| self.literals(edge)).collect();
        for (run, step) in [(BEFORE, OUT), (AFTER, IN)] {
            let in_run = |place: usize| edges[place % edges.len()].among(run);
            let mut beginnings = Vec::new();
            for place in 1..=edges.len() {
                let (previous, this) = (in_run(place - 1), in_run(place));
                self.add([!edges[place % edges.len()].among(step), previous, in_run(place + 1)]);
                beginnings.extend(self.both(!previous, this));
            }
            self.at_most_one(&beginnings);
            if is_large {
                self.far_reaching.push(beginnings);
            } else {
                self.add(beginnings);
            }
        }
    }

    /// A literal that is true just when both are, unless they never are.
    fn both(&mut self, one: Lit, other: Lit) -> Option<Lit> {
        if one == !self.truth || other == !self.truth {
            return None;
        }
        if one == self.truth || other == self.truth {
            return Some(if one == self.truth { other } else { one });
        }
        let both = self.variable();
        self.add([!both, one]);
        self.add([!both, other]);
        self.add([both, !one, !other]);
        Some(both)
    }
}
