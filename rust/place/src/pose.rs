//! The ways each block can lie, worked out once: a turn, a mouth, and a side for its caption.

use std::array::from_fn;
use std::ops::Range;

use geom::Point;

use crate::area::{Area, Xy, length, minus, turned, xy};
use crate::problem::{Block, Body, Mouth, Problem};

/// From a courtyard to the board's edge, which leaves a body about 1 mm from it.
const EDGE_MARGIN: f32 = 0.6;
/// The same beside a mouth, which has to clear the rounded corner.
const CORNER_MARGIN: f32 = 1.0;

/// A body in a pose, about its block's centre.
#[derive(Clone, Copy)]
pub struct Shape {
    /// Nothing else may be here.
    pub hard: Area,
    /// With the room that it wants.
    pub soft: Area,
    pub levels: u8,
    pub family: u32,
    pub upright: bool,
}

pub struct Pose {
    pub turns: usize,
    pub shapes: Vec<Shape>,
    /// What has to be on the board, and what would like to be.
    pub needs: Area,
    pub wants: Area,
    /// The side of the board that it sits on, and its centre's distance from that.
    pub wall: Option<(usize, f32)>,
    /// The block's own origin.
    pub origin: Xy,
}

pub struct Piece {
    pub poses: Vec<Pose>,
    /// Its shapes' places among all shapes.
    pub slots: Range<usize>,
    pub centre: Xy,
    pub followers: Vec<usize>,
    pub pins: Vec<usize>,
    /// The area that it takes, with the room it wants.
    pub extent: f32,
}

pub fn pieces(problem: &Problem, room: f32) -> Vec<Piece> {
    let mut next = 0;
    let mut pieces = Vec::from_iter(problem.blocks.iter().map(|block| {
        let solid = block.bodies.iter().filter(|body| !body.overhangs);
        let centre = solid.map(reach).fold(Area::NOWHERE, Area::union).centre();
        let poses = poses(block, centre, room);
        let extent = poses[0].shapes.iter().map(|shape| shape.soft.shared(poses[0].wants)).sum();
        let slots = next..next + block.bodies.len();
        next = slots.end;
        Piece { poses, slots, centre, followers: Vec::new(), pins: Vec::new(), extent }
    }));
    for (index, pin) in problem.pins.iter().enumerate() {
        pieces[pin.block].pins.push(index);
    }
    for (index, block) in problem.blocks.iter().enumerate() {
        let leaders = std::iter::successors(block.leader, |&leader| problem.blocks[leader].leader);
        for leader in leaders.take(3).take_while(|&leader| leader != index) {
            if !pieces[leader].followers.contains(&index) {
                pieces[leader].followers.push(index);
            }
        }
    }
    pieces
}

fn reach(body: &Body) -> Area {
    Area(body.reach.map(length))
}

fn poses(block: &Block, centre: Xy, room: f32) -> Vec<Pose> {
    let mut poses = Vec::new();
    for &turns in &block.turns {
        let faces = |mouth: &&Mouth| block.edge.is_none_or(|edge| (mouth.side + turns) % 4 == edge);
        for mouth in block.mouths.iter().filter(faces) {
            poses.push(pose(block, centre, room, turns, Some(*mouth), (mouth.side + 1) % 4));
        }
    }
    if poses.is_empty() {
        let captioned = block.bodies.iter().any(|body| body.caption != Point::default());
        for &turns in &block.turns {
            let sides = 0..if captioned { 4 } else { 1 };
            poses.extend(sides.map(|side| pose(block, centre, room, turns, None, side)));
        }
    }
    poses
}

fn pose(
    block: &Block,
    centre: Xy,
    room: f32,
    turns: usize,
    mouth: Option<Mouth>,
    caption_side: usize,
) -> Pose {
    let origin = minus([0.0; 2], centre);
    let lay = |area: Area| area.moved(origin).turned(turns);
    let (mut needs, mut wants) = (Area::NOWHERE, Area::NOWHERE);
    let mut shapes = Vec::new();
    for body in &block.bodies {
        let hard = reach(body);
        let mut halo = body.halo.map(|halo| length(halo) * room);
        let [along, across] = xy(body.caption);
        let fits_along = hard.size()[(caption_side + 1) % 2] >= 0.6 * along;
        let caption = if fits_along { across } else { along };
        halo[caption_side] = halo[caption_side].max(caption);
        if !body.overhangs {
            if let Some(mouth) = mouth {
                let behind = (mouth.side + 2) % 4;
                halo[behind] = halo[behind].max(length(mouth.labels));
            }
            needs = needs.union(hard);
            wants = wants.union(Area(from_fn(|side| hard.0[side] + halo[side])));
        }
        let soft = lay(Area(from_fn(|side| hard.0[side] + halo[side])));
        let (hard, levels, family) = (lay(hard), body.levels, body.family);
        let upright = hard.size()[1] > hard.size()[0] + 0.01;
        shapes.push(Shape { hard, soft, levels, family, upright });
    }
    needs = needs.grown(match (mouth, block.corner) {
        (_, Some(_)) => -EDGE_MARGIN,
        (Some(_), _) => CORNER_MARGIN,
        _ => EDGE_MARGIN,
    });
    if let Some(Mouth { side, line, .. }) = mouth {
        (needs.0[side], wants.0[side]) = (length(line), length(line));
    }
    let (needs, wants) = (lay(needs), lay(wants));
    let wall = mouth.map(|mouth| (mouth.side + turns) % 4).map(|side| (side, needs.0[side]));
    Pose { turns, shapes, needs, wants, wall, origin: turned(origin, turns) }
}
