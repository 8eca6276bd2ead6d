"""Revises built boards with generated edits, and reports how little of each is disturbed.

    python benches/revisions.py [FOLDER] [--only N ...] [--edits NAME ...] [--kicad] [--out DIR]

Each design is built once, and each edit is then made to that build with no model. An edit that a
design has no part or net for, or that its ERC refuses, is left out. A track is untouched if it is
on a net that the edit gives no new pin, takes none from and does not rerate, and that has no pad
of a changed part; on ground and on the rails every track counts that does not end in such a pad.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import median

import soldermask
from soldermask import NetRequest, PartRequest
from soldermask.analysis import analyse
from soldermask.kicad.read import read_board
from soldermask.model import geometry
from soldermask.verdict import circuit_shortfalls

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))
HEADINGS = (
    "Edit | Boards | Pass | Moved another part | Outline extended | Untouched tracks kept"
    " | References that stay | Median time | Slowest"
)


def with_part(design, ref, **fields):
    parts = (replace(part, **fields) if part.ref == ref else part for part in design.parts)
    return replace(design, parts=tuple(parts))


def with_pins(design, parts, pins):
    """Adds parts, and puts each of the `pins` on a net, or with None takes it off."""
    nets = {net.name: net for net in design.nets}
    for pin, name in pins.items():
        nets = {
            n: replace(net, pins=tuple(p for p in net.pins if p != pin)) for n, net in nets.items()
        }
        if name:
            net = nets.get(name, NetRequest(name, ()))
            nets[name] = replace(net, pins=(*net.pins, pin))
    kept = tuple(net for net in nets.values() if net.pins)
    return replace(design, parts=(*design.parts, *parts), nets=kept)


def supply(circuit):
    """The rail with the most pins, of those from 3 to 24 V, and the ground."""
    rails = [net for net in circuit.nets if 3 <= (net.volts or 0) <= 24]
    return max(rails, key=lambda net: len(net.nodes)), analyse(circuit).grounds[0]


def chip_resistors(circuit):
    return [p for p in circuit.parts if p.kind == "resistor" and "Metric" in p.footprint.name]


def value(circuit):
    part = max(chip_resistors(circuit), key=lambda part: part.ratings.value == 10_000)
    ohms = f"{part.ratings.value * 1.01:g}"
    size = re.search(r"_(\d{4})_", part.footprint.name)[1]
    fields = {"search": f"{ohms} ohm resistor", "value": ohms, "package": size}
    return with_part(circuit.design, part.ref, **fields), {part.ref}


def footprint(circuit):
    small = [p for p in chip_resistors(circuit) if re.search("_0(402|603|805)_", p.footprint.name)]
    part = small[len(small) // 2]
    size = {"0402": "0603", "0603": "0805", "0805": "1206"}[part.footprint.name.split("_")[2]]
    search = re.sub(r"\b0(402|603|805)\b", "", part.request.search)
    return with_part(circuit.design, part.ref, search=search, package=size), {part.ref}


def led(circuit):
    rail, ground = supply(circuit)
    parts = (
        PartRequest("R900", f"{round(rail.volts)}k resistor", package="0603"),
        PartRequest("D900", "green LED", package="0603", role="ready LED"),
    )
    pins = {"R900.1": rail.name, "R900.2": "READY", "D900.A": "READY", "D900.K": ground}
    return with_pins(circuit.design, parts, pins), set()


def decoupling(circuit):
    rail, ground = supply(circuit)
    chips = {part.ref for part in circuit.parts if part.kind in ("chip", "module")}
    chip = [node.ref for node in rail.nodes if node.ref in chips][-1]
    part = PartRequest("C900", "10nF 50V capacitor", package="0402", role=f"{chip} decoupling")
    return with_pins(circuit.design, (part,), {"C900.1": rail.name, "C900.2": ground}), set()


def connector(circuit):
    rail, ground = supply(circuit)
    analysis = analyse(circuit)
    signals = [
        net for net in analysis.nets if analysis.is_signal(net) and analysis.on(net, "resistor")
    ]
    part = PartRequest("J900", "JST PH 3 pin side entry connector", role="probe")
    pins = {"J900.1": rail.name, "J900.2": signals[0], "J900.3": ground}
    return with_pins(circuit.design, (part,), pins), set()


def removal(circuit):
    """Takes off an LED with its resistor, or else the second capacitor on the rail."""
    analysis, design = analyse(circuit), circuit.design
    pairs = (
        {part.ref, pad.ref}
        for part in analysis.of("led")
        for net in analysis.nets_of[part.ref]
        for pad in analysis.on(net, "resistor")
        if len(analysis.pads[net]) == 2
    )
    refs = next(pairs, None) or {analysis.on(supply(circuit)[0].name, "capacitor")[1].ref}
    pins = {pin: None for net in design.nets for pin in net.pins if pin.split(".")[0] in refs}
    parts = tuple(part for part in design.parts if part.ref not in refs)
    return with_pins(replace(design, parts=parts), (), pins), refs


def rerating(circuit):
    """Gives the rail at a connector an amp more."""
    analysis, design = analyse(circuit), circuit.design
    fed = [net for net in circuit.nets if net.volts and analysis.on(net.name, "connector")]
    rail = max(fed, key=lambda net: net.volts)
    amps = (rail.amps or 0.5) + 1
    nets = (replace(net, amps=amps) if net.name == rail.name else net for net in design.nets)
    return replace(design, nets=tuple(nets)), set()


def rewiring(circuit):
    """Swaps two signals at a connector."""
    analysis, design = analyse(circuit), circuit.design
    for part in analysis.of("connector"):
        own = [
            (pin, net.name)
            for net in design.nets
            for pin in net.pins
            if pin.split(".")[0] == part.ref and analysis.is_signal(net.name)
        ]
        if len(dict(map(reversed, own))) > 1 and "USB" not in analysis.footprints[part.ref].name:
            (first, one), (last, other) = own[0], own[-1]
            return with_pins(design, (), {first: other, last: one}), set()
    raise IndexError


EDITS = {
    "Change a value": value,
    "Enlarge a footprint": footprint,
    "Add an LED": led,
    "Add decoupling": decoupling,
    "Add a connector": connector,
    "Remove parts": removal,
    "Rerate a net": rerating,
    "Swap two pins": rewiring,
}


def untouched(circuit, board, design, refs):
    analysis, nets = analyse(circuit), {net.name: net for net in design.nets}
    pads = [(f, pad) for f in board.footprints if f.reference in refs for pad in f.pads]
    boxes = [geometry.pad_box(pad).placed(f.at, f.angle) for f, pad in pads]
    touched = {pad.net for _, pad in pads if pad.net and analysis.is_signal(pad.net)}
    for net in circuit.design.nets:
        now = nets.get(net.name)
        if not now or now.amps != net.amps or (now != net and analysis.is_signal(net.name)):
            touched.add(net.name)
    return [
        track
        for track in board.tracks
        if track.net not in touched
        and not any(box.holds(end) for box in boxes for end in (track.start, track.end))
    ]


def references(board):
    texts = ((f, text) for f in board.footprints for text in f.texts if "SilkS" in text.layer)
    return {f.reference: geometry.on_board(f, t.at) for f, t in texts if t.text == f.reference}


def measure(first, folder, name, options):
    try:
        design, refs = EDITS[name](first.circuit)
    except (IndexError, ValueError):
        return None
    output = folder.with_name(f"{folder.name}-{EDITS[name].__name__}")
    start = time.process_time(), time.perf_counter()
    made = soldermask.revise(folder, design=design, output=output)
    if circuit_shortfalls(made.verdict):
        return None
    row = {"cpu": time.process_time() - start[0], "clock": time.perf_counter() - start[1]}
    before, after = (read_board(each / "board.kicad_pcb") for each in (folder, output))
    tracks, has = untouched(first.circuit, before, design, refs), set(after.tracks)
    was, now = references(before), references(after)
    stay = [ref for ref in was if ref not in refs]
    row |= {
        "passed": made.passed,
        "moved": sorted(set(made.changes.moved) - refs),
        "extended": made.verdict.size_mm != first.verdict.size_mm,
        "tracks": (sum(track in has for track in tracks), len(tracks)),
        "references": (sum(was[ref] == now.get(ref) for ref in stay), len(stay)),
    }
    if options.kicad and made.passed:
        import judges

        report = judges.kicad_drc(output / "board.kicad_pcb", "--severity-all")
        faults = (
            v for v in report["violations"] if v["severity"] == "error" or "dangling" in v["type"]
        )
        row["kicad"] = [each["type"] for each in (*faults, *report["unconnected_items"])]
    notes = [f.message for f in made.verdict.findings if f.code.startswith("revise.")]
    errors = [finding.message for finding in made.verdict.errors()][:3]
    print(
        output.name,
        *(f"{k}={v:.1f}" if isinstance(v, float) else f"{k}={v}" for k, v in row.items()),
        *notes,
        *errors,
        file=sys.stderr,
    )
    return row


def line(name, rows):
    def share(key):
        return f"{sum(row[key][0] for row in rows) / sum(row[key][1] for row in rows):.1%}"

    counts = (sum(bool(row[key]) for row in rows) for key in ("passed", "moved", "extended"))
    seconds = [row["cpu"] for row in rows]
    times = f"{median(seconds):.1f} s", f"{max(seconds):.1f} s"
    cells = (name, len(rows), *counts, share("tracks"), share("references"), *times)
    return f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "suite/replay")
    parser.add_argument("--only", type=int, nargs="+")
    parser.add_argument("--edits", nargs="+", choices=[edit.__name__ for edit in EDITS.values()])
    parser.add_argument("--kicad", action="store_true", help="have KiCad check each board too")
    parser.add_argument("--out", type=Path, help="keep the builds here")
    options = parser.parse_args()
    names = [n for n, edit in EDITS.items() if not options.edits or edit.__name__ in options.edits]
    table = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SOLDERMASK_CORPUS"] = scratch
        for path in sorted(options.folder.glob("[0-9]*.json")):
            if options.only and int(path.name.partition("-")[0]) not in options.only:
                continue
            folder = (options.out or Path(scratch)) / path.stem
            first = soldermask.realise(path, folder, precedent=False)
            for name in names if first.passed else ():
                table[name] += filter(None, [measure(first, folder, name, options)])
    table["All"] = [row for rows in table.values() for row in rows]
    print(f"| {HEADINGS} |\n|---|{'--:|' * HEADINGS.count('|')}")
    print(*(line(name, rows) for name, rows in table.items() if rows), sep="\n")
    if options.kicad:
        judged = [row["kicad"] for row in table["All"] if "kicad" in row]
        print(f"\nKiCad finds no fault in {judged.count([])} of the {len(judged)} that pass.")


if __name__ == "__main__":
    main()
