//! Which attempts are made, in what order, and when to give up.

use geom::{Nm, mm};

use crate::budget::Budget;
use crate::improve::{improve, legalise};
use crate::layout::Layout;
use crate::negotiate::Negotiation;
use crate::problem::Problem;
use crate::search::{Prices, STEP};
use crate::tighten::tighten;
use crate::wiring::Wiring;
use crate::{Config, Routing};

const VIA_MM: f64 = 4.0;
const FINAL_VIA_MM: f64 = 8.0;
const BEND_MM: f64 = 0.1;
const NECK: u32 = 16;
const ACROSS: u32 = 4;
const FIRST_CROWD: u32 = 24;
const GREED: i32 = 20;
const WORK: f64 = 100e6;
const PATIENCE: usize = 300;
const PARTS: Nm = 2;
const SIZE: usize = 0;
const PASSES: usize = 2;

pub fn solve(problem: &Problem, config: &Config, budget: &Budget) -> Routing {
    let (pens, main) = (&problem.pens, problem.main);
    let lane = pens.spacing(main.track[SIZE], main.track[SIZE]);
    let finest =
        pens.kits.iter().map(|kit| pens.spacing(kit.track[1], kit.track[1])).min().unwrap_or(lane);
    let coarsest = mm(0.26).min(finest * 3 / 4).max(mm(0.05));
    let pitch = (PARTS..)
        .map(|parts| (lane + parts - 1) / parts)
        .find(|&pitch| pitch <= coarsest)
        .unwrap_or(coarsest);
    let layout = Layout::new(
        problem,
        pitch,
        [[main.track[SIZE], main.track[1]], [main.via[SIZE], main.via[1]]],
    );
    let steps = |length: f64| (mm(length) * Nm::from(STEP) / pitch) as u32;
    let prices = Prices {
        via: steps(VIA_MM),
        neck: NECK,
        bend: steps(BEND_MM),
        across: ACROSS,
        crowd: Some(FIRST_CROWD),
        history: true,
        greed: GREED,
    };
    let mut talks = Negotiation::new(layout, prices.clone(), config.seed);
    loop {
        talks.play_round(budget);
        let spent = talks.searcher.work as f64 > WORK * config.effort
            || talks.round > talks.best.1 + PATIENCE;
        if talks.conflicts == 0 || budget.is_cut_short() || spent {
            break;
        }
    }
    let Negotiation { mut layout, mut searcher, best, .. } = talks;
    best.2.into_iter().enumerate().for_each(|(task, tree)| layout.commit(task, tree));
    let strict = Prices {
        crowd: None,
        history: false,
        across: 0,
        greed: 17,
        via: steps(FINAL_VIA_MM),
        ..prices
    };
    if best.0 > 0 {
        legalise(&mut layout, &strict, &mut searcher, budget);
    }
    for _ in 0..PASSES {
        improve(&mut layout, &strict, &mut searcher, budget);
    }
    let mut wiring = Wiring::new(&layout);
    tighten(problem, &mut wiring, budget);
    let (tracks, vias) = wiring.copper(problem);
    Routing { tracks, vias, missing: wiring.missing, router: "grid", work: searcher.work }
}
