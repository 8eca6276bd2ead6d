"""Compares our design rule check with KiCad's on one board, and spoils boards to compare on."""

import random
import re
from collections import Counter
from dataclasses import dataclass

from soldermask.copper.drc import check_file, is_clean
from soldermask.kicad.read import parse

# KiCad's choice among these for one overlap depends on the order of its items.
SAME_FAULT = {
    "shorting_items": "clearance",
    "tracks_crossing": "clearance",
    "unconnected_items": "unconnected",
}
MOST_LISTED = 199  # by KiCad, of most checks
POSITION = re.compile(r"\((start|end|at) (-?[\d.]+) (-?[\d.]+)")
ITEM = re.compile(r"^(?:\t|  )\((segment|via|footprint)\s", re.MULTILINE)


@dataclass
class Comparison:
    """The errors of each, as the name of a check and the nets that it concerns."""

    kicad: set
    ours: set
    cut_short: set
    """The checks of which KiCad stopped listing errors."""

    @property
    def missed(self):
        ours = {(check, part) for check, nets in self.ours for part in _subsets(nets)}
        return {fault for fault in self.kicad - ours if fault[0] not in self.cut_short}

    @property
    def extra(self):
        def told(check, nets):
            return check in self.cut_short or any((check, n) in self.kicad for n in _subsets(nets))

        return {fault for fault in self.ours if not told(*fault)}


def _subsets(nets):
    """KiCad's report hides the net of an item whose uuid is not its own."""
    return [nets, *((net,) for net in nets), ()]


def compare(path, report):
    """Our errors on the board at `path`, beside those in KiCad's `report` on it."""
    nets, names = _nets_by_uuid(parse(path.read_text(encoding="utf-8")))
    kicad = [
        _fault(fault["type"], {nets.get(item["uuid"]) for item in fault["items"]})
        for fault in report["violations"] + report["unconnected_items"]
        if fault["severity"] == "error"
    ]
    errors = [finding for finding in check_file(path) if not is_clean([finding])]
    ours = {_fault(f.code.removeprefix("drc."), set(f.subjects) & names) for f in errors}
    counts = Counter(check for check, _ in kicad)
    return Comparison(set(kicad), ours, {c for c, count in counts.items() if count >= MOST_LISTED})


def _lists(node, *heads):
    return [item for item in node if isinstance(item, list) and item and item[0] in heads]


def _nets_by_uuid(board):
    """Nets as the file has them: KiCad moves a loose track to the net of a pad that it touches."""
    table = {net[1]: net[2] for net in _lists(board, "net")}
    pads = [pad for part in _lists(board, "footprint") for pad in _lists(part, "pad", "zone")]
    nets = {"00000000-0000-0000-0000-000000000000": None}
    for item in _lists(board, "segment", "arc", "via", "zone") + pads:
        for _, uuid in _lists(item, "uuid", "tstamp"):
            net = next((table.get(net[1]) for net in _lists(item, "net")), None)
            nets[uuid] = net if nets.get(uuid, net) == net else None
    return nets, set(table.values())


def _fault(check, nets):
    return SAME_FAULT.get(check, check), tuple(sorted(nets - {None, ""}))


def nudged(text, seed, count):
    """A board's text with `count` tracks, vias or footprints moved by 1 µm to 1 mm."""
    rng = random.Random(seed)
    items = list(ITEM.finditer(text))
    for item in sorted(rng.sample(items, min(count, len(items))), key=lambda item: -item.start()):
        dx, dy = (rng.choice((-1, 1)) * 10 ** rng.uniform(-3, 0) for _ in "xy")

        def move(match, dx=dx, dy=dy):
            return f"({match[1]} {float(match[2]) + dx:.6f} {float(match[3]) + dy:.6f}"

        points = 2 if item[1] == "segment" else 1
        text = text[: item.start()] + POSITION.sub(move, text[item.start() :], count=points)
    return text
