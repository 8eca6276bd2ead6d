"""Which outline, places and nets of an earlier board stand."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from soldermask.layout.keep.artwork import Pours
from soldermask.layout.place.site import Site
from soldermask.model.board import Board, Trace
from soldermask.model.circuit import Circuit, Part
from soldermask.model.codec import decode, encode
from soldermask.model.design import PlaceRequest
from soldermask.model.finding import Finding
from soldermask.model.footprint import Footprint, Graphic, Point
from soldermask.model.geometry import on_board
from soldermask_base._native import placer
from soldermask_base.errors import InputError


@dataclass(frozen=True, slots=True)
class Kept:
    """An earlier board, and the exceptions to keeping it as it is."""

    board: Board
    edges: tuple[Graphic, ...] = ()
    """Another outline, with its cut-outs."""
    lifted: Mapping[str, float] = field(default_factory=dict)
    """The parts to place again, each with the cost of a millimetre from where it stood."""
    shifted: Mapping[str, Point] = field(default_factory=dict)
    """The new positions of the parts that go along with an edge."""
    drawn: frozenset[Trace] = frozenset()
    """The tracks and vias that a person drew."""
    reroutes: bool = False
    """Whether a net that now needs wider tracks or gaps loses the others that it has."""
    pours: Pours = field(default_factory=Pours)

    def site(self, refs: Collection[str]) -> Site:
        """Returns the outline. A footprint's edges count, unless it is among the `refs`."""
        own = (
            replace(graphic, points=tuple(on_board(footprint, at) for at in graphic.points))
            for footprint in self.board.footprints
            if footprint.reference not in refs
            for graphic in footprint.graphics
        )
        edges = self.edges or tuple(
            each for each in (*self.board.graphics, *own) if each.layer == "Edge.Cuts"
        )
        bare = Board(self.board.layers, self.board.rules, graphics=edges)
        rings = decode(tuple[tuple[Point, ...], ...], placer.outline_rings(encode(bare)))
        if not rings:
            raise InputError("the board to keep has no outline on Edge.Cuts")
        return Site.given(rings, edges)

    def places(self, circuit: Circuit) -> tuple[Circuit, dict[str, Point]]:
        """Returns the circuit with the kept sides and angles as its own, and the kept positions."""
        found = {footprint.reference: footprint for footprint in self.board.footprints}
        if circuit.parts and not any(part.ref in found for part in circuit.parts):
            raise InputError("the board to keep has none of this design's references")

        def pinned(part: Part) -> Part:
            old, asked = found.get(part.ref), part.request.place
            if old and part.ref not in self.lifted:
                place = PlaceRequest(side="back" if old.back else "front", angle=old.angle)
            elif old and old.back and self.lifted[part.ref] and not (asked and asked.side):
                place = replace(asked or PlaceRequest(), side="back")
            else:
                return part
            return replace(part, request=replace(part.request, place=place))

        standing = (p.ref for p in circuit.parts if p.ref in found and p.ref not in self.lifted)
        positions = {ref: self.shifted.get(ref, found[ref].at) for ref in standing}
        return replace(circuit, parts=tuple(map(pinned, circuit.parts))), positions


def net_names(earlier: Board, footprints: Iterable[Footprint]) -> defaultdict[str, str]:
    """Returns what each of the earlier board's nets is now called, going by its pads."""
    now = {(f.reference, pad.number): pad.net for f in footprints for pad in f.pads if pad.net}
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for footprint in earlier.footprints:
        for pad in footprint.pads:
            if pad.net and (net := now.get((footprint.reference, pad.number))):
                votes[pad.net][net] += 1
    names = defaultdict(str, {net: net for net in now.values()})
    for old, new in votes.items():
        names[old] = max(new, key=lambda net: (new[net], net == old))
    return names


def kept_findings(earlier: Board, board: Board) -> Iterator[Finding]:
    """Tells how much of a board that was to be kept as it is stands in `board`."""
    refs = {footprint.reference for footprint in board.footprints}
    places = sum(footprint.reference in refs for footprint in earlier.footprints)
    has = {track.trace for track in board.tracks}
    tracks = [track for track in earlier.tracks if track.trace in has]
    message = (
        f"kept the outline, {places} of {len(refs)} parts' places and {len(tracks)} of"
        f" {len(earlier.tracks)} tracks; footprints, rules and pours were made anew;"
        " anything on a user or comments layer is only in the earlier file"
    )
    yield Finding("layout.kept", "note", message)
    if gone := tuple(f.reference for f in earlier.footprints if f.reference not in refs):
        message = f"the kept board's {', '.join(gone)} are not in the design and were left out"
        yield Finding("layout.not_kept", "warning", message, gone)
