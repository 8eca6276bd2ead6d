"""Compares our design rule check with KiCad's on one board, and spoils boards to compare on."""

import random
import re
from collections import Counter
from dataclasses import dataclass

from soldermask.copper.drc import check_file, is_clean
from soldermask.kicad.read import read_board

# KiCad's choice among these for one overlap depends on the order of its items.
SAME_FAULT = {"shorting_items": "clearance", "tracks_crossing": "clearance"}
# As their second item KiCad names any zone whose uuid is all zeros.
OF_ONE_ITEM = {"annular_width", "drill_out_of_range", "items_not_allowed", "track_width", "via_diameter"}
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
        return {fault for fault in self.kicad - self.ours if fault[0] not in self.cut_short}

    @property
    def extra(self):
        return {fault for fault in self.ours - self.kicad if fault[0] not in self.cut_short}


def compare(path, report):
    """Our errors on the board at `path`, beside those in KiCad's `report` on it."""
    board = read_board(path)
    pads = [pad for part in board.footprints for pad in part.pads]
    names = {item.net for item in (*pads, *board.tracks, *board.vias, *board.zones)} - {""}
    nets = {name.replace("{slash}", "/"): name for name in names}
    kicad = []
    for fault in report["violations"] + report["unconnected_items"]:
        if fault["severity"] == "error":
            items = fault["items"][: 1 if fault["type"] in OF_ONE_ITEM else None]
            spelled = (re.search(r" \[(.*)\]", item["description"]) for item in items)
            involved = {nets.get(match[1].replace("{slash}", "/")) for match in spelled if match}
            kicad.append(_fault(fault["type"].replace("unconnected_items", "unconnected"), involved))
    errors = [finding for finding in check_file(path) if not is_clean([finding])]
    ours = {_fault(f.code.removeprefix("drc."), set(f.subjects) & names) for f in errors}
    counts = Counter(check for check, _ in kicad)
    return Comparison(set(kicad), ours, {c for c, count in counts.items() if count >= MOST_LISTED})


def _fault(check, nets):
    return SAME_FAULT.get(check, check), tuple(sorted(nets - {None}))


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
