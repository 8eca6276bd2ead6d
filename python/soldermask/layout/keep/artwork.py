"""The zones and drawings that a person added to an earlier board, or changed on it."""

from collections.abc import Mapping
from dataclasses import replace

from soldermask.layout.copper.power import POUR_GAP
from soldermask.model.board import Board
from soldermask.model.footprint import Zone
from soldermask.model.geometry import Box


def with_kept_artwork(board: Board, earlier: Board, names: Mapping[str, str]) -> Board:
    """Adds the earlier zones and drawings. `names` gives what each earlier net is now called."""
    whole = {(names[z.net], frozenset(z.layers)): z for z in earlier.zones if _is_whole_layer(z)}
    planned, replaced = [], []
    for zone in board.zones:
        if old := _is_whole_layer(zone) and whole.get((zone.net, frozenset(zone.layers))):
            replaced.append(old)
        planned.append(_as_it_was(zone, old) if old else zone)
    added = (
        zone if _is_drawing(zone) else replace(zone, net=names[zone.net], fills=())
        for zone in added_zones(earlier)
        if zone not in replaced and (names[zone.net] or not zone.net)
    )
    drawings = (
        replace(graphic, net=names[graphic.net])
        for graphic in earlier.graphics
        if graphic.layer != "Edge.Cuts"
    )
    return replace(board, zones=(*planned, *added), graphics=(*board.graphics, *drawings))


def added_zones(board: Board) -> list[Zone]:
    """Returns the zones that no build planned. A person may name a pour by its net, too."""
    return [
        zone
        for zone in board.zones
        if not zone.name.endswith((" screw head", " isolation"))
        and not (_is_named_by_net(zone) and zone.clearance == POUR_GAP)
    ]


def _is_named_by_net(zone: Zone) -> bool:
    return bool(zone.net) and zone.name in (zone.net, f"{zone.net} plane")


def _is_whole_layer(zone: Zone) -> bool:
    return _is_named_by_net(zone) and zone.priority == 0


def _as_it_was(planned: Zone, old: Zone) -> Zone:
    """Gives a pour its earlier settings, and its earlier shape if a person redrew that."""
    is_box = len(old.rings) == 1 and set(old.rings[0]) == set(Box.around(old.rings[0]).corners)
    return replace(
        old,
        layers=planned.layers,
        rings=planned.rings if is_box else old.rings,
        net=planned.net,
        name=planned.name,
        spoke_width=max(old.spoke_width, planned.spoke_width),
        fills=(),
    )


def _is_drawing(zone: Zone) -> bool:
    """Tells a zone that nothing fills again, such as a logo on the silkscreen."""
    return not zone.keepout and not any(layer.endswith(".Cu") for layer in zone.layers)
