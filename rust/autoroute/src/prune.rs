//! Takes out the tracks that a pour has made needless.

use board::{Board, Connectivity, Copper, Kind, Track, Zone};
use geom::{DisjointSets, Index, Shape};
use rustc_hash::FxHashMap;

/// Removes runs of tracks, from number `first` on, whose pads and vias the fills join anyway.
/// Whole runs go or stay, so no stub is left.
pub fn needless_tracks(board: &mut Board, first: usize) {
    let new = board.tracks.split_off(first);
    let (poured, rest): (Vec<_>, Vec<_>) = new.into_iter().partition(|track| {
        // A local pour may join its pads by a sliver, so it is no substitute for a power track.
        let wide =
            board.rules.class(&track.net).track_width > board.rules.default_class.track_width;
        let replaces = |zone: &Zone| zone.net == track.net && !(wide && zone.priority > 0);
        let mut zones = board.all_zones().filter(|(zone, ..)| replaces(zone));
        zones.any(|(zone, ..)| zone.fills.iter().any(|fill| fill.layer == track.layer))
    });
    board.tracks.extend(rest);
    if poured.is_empty() {
        return;
    }
    let copper = Copper::new(board);
    let (index, piece) = (copper.index(), Connectivity::new(&copper).piece);
    let touched = |track: &Track, shape: &Shape| touching(&copper, &index, track, shape);
    let mut joined = DisjointSets::new(piece.len());
    for run in runs(poured, |track, end| {
        touched(track, end).iter().any(|&item| copper.items[item].kind != Kind::Fill)
    }) {
        let shape = |track: &Track| Shape::capsule(track.start, track.end, track.width / 2);
        let items: Vec<usize> =
            run.iter().flat_map(|track| touched(track, &shape(track))).collect();
        let on_fill = |&item: &usize| {
            let (item, is_fill) =
                (&copper.items[item], |&i: &usize| copper.items[i].kind == Kind::Fill);
            item.kind != Kind::Via || touched(&run[0], &item.shapes[0]).iter().any(is_fill)
        };
        let mut needed = !items.iter().all(on_fill);
        for pair in items.windows(2) {
            needed |= joined.join(piece[pair[0]], piece[pair[1]]);
        }
        board.tracks.extend(run.into_iter().filter(|_| needed));
    }
}

/// The items of the track's net and layer that `shape` overlaps.
fn touching(
    copper: &Copper,
    index: &Index<(usize, usize)>,
    track: &Track,
    shape: &Shape,
) -> Vec<usize> {
    let net = copper.net_id(&track.net);
    let overlaps = |&&(item, part): &&(usize, usize)| {
        let item = &copper.items[item];
        item.net == net
            && item.kind.is_copper()
            && item.layers.contains(track.layer)
            && item.shapes[part].near(shape, 0)
    };
    index.query(shape.bounds()).filter(overlaps).map(|&(item, _)| item).collect()
}

/// Tracks joined end to end at places that are not `held` by other copper; the shortest run first.
fn runs(tracks: Vec<Track>, held: impl Fn(&Track, &Shape) -> bool) -> Vec<Vec<Track>> {
    let mut sets = DisjointSets::new(tracks.len());
    let mut ends = FxHashMap::default();
    for (number, track) in tracks.iter().enumerate() {
        for end in [track.start, track.end] {
            let met = *ends.entry((track.layer, end)).or_insert(number);
            if met != number && !held(track, &Shape::disc(end, 0)) {
                sets.join(met, number);
            }
        }
    }
    let mut runs = vec![Vec::new(); tracks.len()];
    tracks.into_iter().enumerate().for_each(|(number, track)| runs[sets.root(number)].push(track));
    runs.retain(|run| !run.is_empty());
    runs.sort_by_cached_key(|run| run.iter().map(|t| t.start.distance(t.end) as u64).sum::<u64>());
    runs
}
