"""Takes over what a person did to a board in KiCad."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace

from soldermask.layout import labels
from soldermask.layout.netlist import Netlist
from soldermask.layout.power import POUR_GAP
from soldermask.layout.site import Site
from soldermask.model.board import Board, Track, Via
from soldermask.model.circuit import Circuit, Part
from soldermask.model.codec import decode, encode
from soldermask.model.design import PlaceRequest
from soldermask.model.finding import Finding
from soldermask.model.footprint import Point, Text, Zone
from soldermask.model.geometry import on_board
from soldermask_base._native import placer, router
from soldermask_base.errors import InputError

_VOLTS = re.compile(r"-?[\d.]+V|DC")


def kept_site(kept: Board, refs: Collection[str]) -> Site:
    """The edge that a footprint draws counts, unless it is among the `refs` that are made anew."""
    drawn = (
        replace(graphic, points=tuple(on_board(footprint, at) for at in graphic.points))
        for footprint in kept.footprints
        if footprint.reference not in refs
        for graphic in footprint.graphics
    )
    edges = tuple(each for each in (*kept.graphics, *drawn) if each.layer == "Edge.Cuts")
    bare = Board(kept.layers, kept.rules, graphics=edges)
    rings = decode(tuple[tuple[Point, ...], ...], placer.outline_rings(encode(bare)))
    if not rings:
        raise InputError("the board to keep has no outline on Edge.Cuts")
    return Site.given(rings, edges)


def kept_places(circuit: Circuit, kept: Board) -> tuple[Circuit, dict[str, Point]]:
    """The circuit with the kept board's sides and angles as its own, and the kept positions."""
    found = {footprint.reference: footprint for footprint in kept.footprints}
    if circuit.parts and not any(part.ref in found for part in circuit.parts):
        raise InputError("the board to keep has none of this design's references")

    def pinned(part: Part) -> Part:
        if not (old := found.get(part.ref)):
            return part
        place = PlaceRequest(side="back" if old.back else "front", angle=old.angle)
        return replace(part, request=replace(part.request, place=place))

    positions = {part.ref: found[part.ref].at for part in circuit.parts if part.ref in found}
    return replace(circuit, parts=tuple(map(pinned, circuit.parts))), positions


def with_kept_copper(netlist: Netlist, board: Board, kept: Board) -> tuple[Board, list[Finding]]:
    """With the kept tracks and vias that still serve, and any added zones and drawings."""
    texts = _added_texts(netlist, kept)
    added = tuple(zone for zone in kept.zones if not _is_our_zone(zone, board))
    kept = _renamed(board, replace(kept, zones=added))
    zones = (
        zone if _is_drawing(zone) else replace(zone, fills=())
        for zone in kept.zones
        if _is_drawing(zone) or zone.keepout or zone.net in netlist.nets
    )
    drawings = (graphic for graphic in kept.graphics if graphic.layer != "Edge.Cuts")
    usable = (t for t in kept.tracks if t.net in netlist.nets and t.layer in board.layers)
    planned = {via.at for via in board.vias}
    board = replace(
        board,
        zones=(*board.zones, *zones),
        graphics=(*board.graphics, *drawings),
        texts=texts,
        tracks=tuple(dict.fromkeys((*board.tracks, *usable))),
        vias=board.vias
        + tuple(v for v in kept.vias if v.net in netlist.nets and v.at not in planned),
    )
    tracks, vias = decode(tuple[tuple[Track, ...], tuple[Via, ...]], router.salvage(encode(board)))
    places = sum(footprint.reference in netlist.parts for footprint in kept.footprints)
    message = (
        f"kept the outline, {places} of {len(netlist.parts)} parts' places and {len(tracks)} of"
        f" {len(kept.tracks)} tracks; lettering, rules, pours and stitching were made anew;"
        " anything on a user or comments layer is only in the earlier file"
    )
    findings = [Finding("layout.kept", "note", message)]
    if gone := tuple(f.reference for f in kept.footprints if f.reference not in netlist.parts):
        message = f"the kept board's {', '.join(gone)} are not in the design and were left out"
        findings.append(Finding("layout.not_kept", "warning", message, gone))
    return replace(board, tracks=tracks, vias=vias), findings


def _added_texts(netlist: Netlist, kept: Board) -> tuple[Text, ...]:
    """People copy a label to write their own, so its size alone does not show whose it is.

    One that is as a build left it is known by its seal, and one that was moved by its words.
    """
    nets = {pad.net for footprint in kept.footprints for pad in footprint.pads}
    names = (labels.UNWIRED, *(name for net in nets for name in labels.short_names(net)))
    signals = {word for name in names for word in labels.plain(name).split()}
    captions = (labels.title(netlist), *(labels.purpose(netlist, ref) for ref in netlist.parts))
    spelt = set(map(_letters, captions)) - {""}

    def is_ours(text: Text) -> bool:
        if text.size != (labels.WIDTH, labels.HEIGHT) or not text.layer.endswith("SilkS"):
            return False
        is_signal = all(word in signals or _VOLTS.fullmatch(word) for word in text.text.split())
        return text == labels.sealed(text) or is_signal or _letters(text.text) in spelt

    return tuple(text for text in kept.texts if not is_ours(text))


def _letters(words: str) -> str:
    return "".join(re.findall(r"[^\W_]", words))


def _is_our_zone(zone: Zone, board: Board) -> bool:
    """Even one for a part or a net that has gone. A person may name a pour by its net, too."""
    if zone.name.endswith((" screw head", " isolation")):
        return True
    return zone.name in (zone.net, f"{zone.net} plane") and (
        (bool(zone.net) and zone.clearance == POUR_GAP)
        or any((zone.name, zone.rings) == (each.name, each.rings) for each in board.zones)
    )


def _is_drawing(zone: Zone) -> bool:
    """Such as a logo on the silkscreen, which nothing fills again."""
    return not zone.keepout and not any(layer.endswith(".Cu") for layer in zone.layers)


def _renamed(board: Board, kept: Board) -> Board:
    """With its copper's nets named as the design now names them, going by their pads."""
    now = {
        (f.reference, pad.number): pad.net for f in board.footprints for pad in f.pads if pad.net
    }
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for footprint in kept.footprints:
        for pad in footprint.pads:
            if pad.net and (net := now.get((footprint.reference, pad.number))):
                votes[pad.net][net] += 1
    names = defaultdict(str, {old: new.most_common(1)[0][0] for old, new in votes.items()})
    return replace(
        kept,
        tracks=tuple(replace(track, net=names[track.net]) for track in kept.tracks),
        vias=tuple(replace(via, net=names[via.net]) for via in kept.vias),
        zones=tuple(replace(zone, net=names[zone.net]) for zone in kept.zones),
    )
