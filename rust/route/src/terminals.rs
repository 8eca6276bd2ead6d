//! The nodes at which a path may end on a net's fixed copper.

use std::collections::hash_map::Entry;

use board::{Item, Kind};
use geom::{Nm, Point, Rect, Segment, Shape, mm};
use rustc_hash::FxHashMap;

use crate::grid::{Grid, Node};
use crate::prices::STEP;
use crate::problem::{Plane, Problem, Task};

/// A track that ends this near to a pad's centre goes on to it.
const CENTRING: Nm = mm(1.6);
/// Large copper is split into patches of this many cells a side, so that far ones can be skipped.
const TILE: Nm = 16;
/// Above this many corners, a large polygon is scanned by rows rather than tested node by node.
const SIMPLE: usize = 12;

/// Some nodes, near each other, of one group of copper.
pub struct Patch {
    pub group: usize,
    pub bounds: Rect,
    /// Each with the cost of going on from it to the pad's centre; the cheapest first.
    pub seeds: Vec<(u32, u32)>,
}

pub struct Terminals {
    pub groups: usize,
    pub patches: Vec<Patch>,
    owners: FxHashMap<u32, Owner>,
}

struct Owner {
    group: u32,
    item: u32,
    centring: u32,
}

impl Terminals {
    pub fn new(problem: &Problem, grid: &Grid, task: &Task) -> Self {
        let mut terminals =
            Self { groups: task.groups.len(), patches: Vec::new(), owners: FxHashMap::default() };
        let width = problem.pens.all[problem.pens.kit(task.net).track[1]].width;
        for (group, items) in task.groups.iter().enumerate() {
            for &index in items {
                let item = &problem.copper.items[index];
                let shapes =
                    problem.planes_of(item).flat_map(|p| item.shapes.iter().map(move |s| (p, s)));
                let nodes =
                    shapes.flat_map(|(plane, shape)| well_inside(grid, plane, shape, width / 2));
                terminals.add(grid, (group, index), item, nodes.collect());
            }
        }
        terminals
    }

    pub fn group(&self, node: u32) -> Option<usize> {
        self.owners.get(&node).map(|owner| owner.group as usize)
    }

    pub fn item(&self, node: u32) -> Option<usize> {
        self.owners.get(&node).map(|owner| owner.item as usize)
    }

    /// The cost of going on from the node to its pad's centre.
    pub fn centring(&self, node: u32) -> u32 {
        self.owners.get(&node).map_or(0, |owner| owner.centring)
    }

    fn add(
        &mut self,
        grid: &Grid,
        (group, index): (usize, usize),
        item: &Item,
        mut nodes: Vec<(Node, Point)>,
    ) {
        let (pitch, corner) = (grid.lattice.pitch, item.bounds().min);
        let tile =
            |at: Point| ((at.x - corner.x) / (TILE * pitch), (at.y - corner.y) / (TILE * pitch));
        let centre = item.shapes[0].bounds().centre();
        nodes.retain(|&(node, at)| {
            let Entry::Vacant(entry) = self.owners.entry(node as u32) else { return false };
            let rest =
                if item.kind == Kind::Pad { (at.distance(centre) as Nm).min(CENTRING) } else { 0 };
            let centring = (rest * Nm::from(STEP) / pitch) as u32;
            entry.insert(Owner { group: group as u32, item: index as u32, centring });
            true
        });
        nodes.sort_by_cached_key(|&(_, at)| tile(at));
        for nodes in nodes.chunk_by(|a, b| tile(a.1) == tile(b.1)) {
            let bounds = Rect::around(nodes.iter().map(|&(_, at)| at)).unwrap_or_default();
            let mut seeds: Vec<_> =
                nodes.iter().map(|&(n, _)| (n as u32, self.centring(n as u32))).collect();
            let middle = seeds.len() / 2;
            seeds.swap(0, middle);
            seeds.sort_by_key(|&(_, cost)| cost);
            self.patches.push(Patch { group, bounds, seeds });
        }
    }
}

/// Where a track that has come as far as `at` on the item should end: at a small pad's centre,
/// well inside a large one, or on a track's centre line.
pub fn anchor(item: &Item, at: Point) -> Point {
    let centre = item.shapes[0].bounds().centre();
    let spines = item.shapes.iter().flat_map(Shape::edges).map(|spine| spine.nearest(at));
    let wanted = match item.kind {
        Kind::Pad | Kind::Via if centre.distance(at) <= CENTRING as f64 => centre,
        Kind::Pad => at + (centre - at).scaled(CENTRING as f64 / 2.0 / centre.distance(at)),
        Kind::Track => spines.min_by_key(|&p| (p - at).dot(p - at)).unwrap_or(at),
        _ => return at,
    };
    if item.shapes.iter().any(|shape| shape.distance_to_point(wanted) <= 0.0) { wanted } else { at }
}

/// The nodes at least `inset` inside the shape, or as deep as a thin shape allows.
fn well_inside(grid: &Grid, plane: Plane, shape: &Shape, inset: Nm) -> Vec<(Node, Point)> {
    let bounds = shape.bounds();
    if shape.core.len() > SIMPLE && bounds.width().min(bounds.height()) > TILE * grid.lattice.pitch
    {
        let mut nodes: FxHashMap<Node, Point> = grid.inside(plane, shape).collect();
        nodes.retain(|&node, at| *at == grid.lattice.point(grid.cell(node)));
        for edge in shape.edges() {
            for (node, _) in
                grid.around(plane, edge, 0).filter(|&(_, at)| edge.near_point(at, inset / 2 + 1))
            {
                nodes.remove(&node);
            }
        }
        let mut nodes: Vec<_> = nodes.into_iter().collect();
        nodes.sort_unstable();
        if !nodes.is_empty() {
            return nodes;
        }
    }
    let (spine, reach) = match shape.core[..] {
        [a, b] => (Segment::new(a, b), shape.radius),
        _ => (
            Segment::new(bounds.centre(), bounds.centre()),
            bounds.width().max(bounds.height()) / 2,
        ),
    };
    let within = grid.around(plane, spine, reach).filter(|&(_, at)| bounds.contains(at));
    let nodes: Vec<_> = within.map(|(node, at)| (node, at, shape.depth(at))).collect();
    let deepest = nodes.iter().map(|node| node.2).fold(0.0, f64::max);
    let enough = (inset as f64).min(deepest / 2.0).max(1.0);
    nodes.into_iter().filter(|node| node.2 >= enough).map(|(node, at, _)| (node, at)).collect()
}
