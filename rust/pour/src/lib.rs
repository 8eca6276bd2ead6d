//! Fills a board's zones with copper, and stitches them with vias.
//!
//! A zone is poured as if with a round pen of its minimum width. One boolean finds where the
//! pen's centre may go (`sheet`); spokes join that to pads (`relief`); pieces that reach no pad
//! are dropped (`network`); and a second boolean draws the rest.

mod field;
mod network;
mod relief;
mod scene;
mod sheet;
mod stitch;
mod tie;

use std::sync::atomic::{AtomicBool, Ordering};

use board::{Board, Fill, Source, Zone};
use geom::{Cover, Curves, Nm, Region, mm};
use rayon::prelude::*;

use network::{Kept, Network};
use scene::Scene;
use sheet::Sheet;
pub use stitch::stitch;

/// How far a chord may stray from its curve, always away from other copper. KiCad's default.
const CURVE_ERROR: Nm = mm(0.005);
/// Added to every clearance, for rounding and for the chords of [`board::ARC_ERROR`].
const MARGIN: Nm = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pour was stopped")]
pub struct Stopped;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filled {
    /// How many tracks were appended, to pads that have room for only one spoke.
    pub ties: usize,
    /// Pads with one spoke and no room for such a track: KiCad calls their reliefs incomplete.
    pub starved: Vec<Source>,
}

/// Fills every zone anew. When stopped, it leaves them empty, which breaks no clearance.
pub fn fill(board: &mut Board, stop: &AtomicBool) -> Result<Filled, Stopped> {
    empty_zones(board);
    if board.all_zones().all(|(zone, ..)| zone.keepout.is_some()) {
        return Ok(Filled::default());
    }
    let scene = Scene::new(board);
    let sheets = sheet::lay(board, &scene, stop)?;
    let kept = Network::new(&scene, &sheets).keep();
    let regions = sheets.par_iter().zip(&kept).map(|(sheet, kept)| {
        check(stop)?;
        let region = draw(sheet, kept);
        Ok((fragments(sheet, &region), region))
    });
    let (fills, regions): (Vec<_>, Vec<_>) = regions.collect::<Result<_, _>>()?;

    let mut filled = Filled::default();
    for ((sheet, kept), region) in sheets.iter().zip(&kept).zip(&regions) {
        for (pad, track) in tie::ties(&scene, &sheets, sheet, kept, region) {
            filled.ties += usize::from(track.is_some());
            filled.starved.extend(track.is_none().then_some(pad));
            board.tracks.extend(track);
        }
    }
    let mut zones: Vec<_> = zones_mut(board).collect();
    for (sheet, fills) in sheets.iter().zip(fills) {
        zones[sheet.zone].fills.extend(fills);
    }
    Ok(filled)
}

fn draw(sheet: &Sheet, kept: &Kept) -> Region {
    let mut cover = Cover::new(Curves::Inside(CURVE_ERROR));
    kept.pieces.iter().for_each(|&piece| cover.add_polygon(&sheet.field.pieces[piece], sheet.pen));
    kept.spokes.iter().for_each(|spoke| cover.add_shape(&spoke.shape(), 0));
    cover.merged()
}

fn fragments(sheet: &Sheet, region: &Region) -> Vec<Fill> {
    let local = |ring: Vec<_>| ring.into_iter().map(|point| sheet.place.undo(point)).collect();
    let mut rings: Vec<Vec<_>> = region.polygons.iter().map(|piece| local(piece.slit())).collect();
    rings.sort();
    rings.into_iter().map(|points| Fill { layer: sheet.layer, points }).collect()
}

/// In the order of [`Board::all_zones`].
fn zones_mut(board: &mut Board) -> impl Iterator<Item = &mut Zone> {
    board.zones.iter_mut().chain(board.footprints.iter_mut().flat_map(|part| &mut part.zones))
}

pub fn empty_zones(board: &mut Board) {
    zones_mut(board).for_each(|zone| zone.fills.clear());
}

fn check(stop: &AtomicBool) -> Result<(), Stopped> {
    if stop.load(Ordering::Relaxed) { Err(Stopped) } else { Ok(()) }
}
