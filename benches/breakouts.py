"""Lays out a breakout board for each of a sample of the catalogue's footprints.

    python benches/breakouts.py [--count N] [--seed N] [--layers 2|4] [--only TEXT] [--out DIR]

Every pin of the part goes to a header, in the order of its pads, and its grounds go to one net.
Nobody chose these footprints, so they show what the layout does with a part that it has never met.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

from soldermask.analysis.traits import plays
from soldermask.catalogue.library import embedded
from soldermask.export import project_files
from soldermask.layout import lay_out
from soldermask.model.design import BoardRequest, Design, NetRequest, PartRequest
from soldermask.resolve import resolve

MOST_PINS = 64
HEADER_PINS = 20


def sample(seed):
    """Symbols in random order, each with a footprint that none before it has."""
    library, seen = embedded(), {""}
    names = library.symbol_shelves[0].names
    for symbol in map(library.symbol, random.Random(seed).sample(names, len(names))):
        if symbol.footprint not in seen and 2 <= len(symbol.pins) <= MOST_PINS:
            seen.add(symbol.footprint)
            yield symbol


def breakout(symbol, layers):
    pins = {pin.number: pin for pin in symbol.pins if pin.type != "no_connect"}
    grounds = [f"U1.{number}" for number, pin in pins.items() if plays("ground", pin.name)]
    by_name = {}
    for number in sorted(pins, key=lambda number: (len(number), number)):
        if f"U1.{number}" not in grounds:
            name = pins[number].name if pins[number].name not in ("", "~") else number
            by_name.setdefault(name, []).append(f"U1.{number}")
    nets = [("GND", grounds), *((f"S{n}", ends) for n, ends in enumerate(by_name.values()))]
    headers = -(-len(nets) // HEADER_PINS)
    each = max(-(-len(nets) // headers), 2)
    parts = [PartRequest(f"J{n + 1}", f"1x{each} pin header 2.54mm") for n in range(headers)]
    wires = (
        NetRequest(name, (f"J{n // each + 1}.{n % each + 1}", *ends))
        for n, (name, ends) in enumerate(nets)
        if ends
    )
    parts = (PartRequest("U1", symbol.name.partition(":")[2]), *parts)
    return Design("breakout", parts, tuple(wires), board=BoardRequest(layers=layers))


def errors(findings):
    return [finding for finding in findings if finding.severity == "error"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--layers", type=int, default=2)
    parser.add_argument("--only", default="", help="footprints whose names hold this")
    parser.add_argument("--out", type=Path, help="keep the KiCad projects that fail here")
    options = parser.parse_args()
    outcomes = Counter()
    for symbol in sample(options.seed):
        if options.only not in symbol.footprint:
            continue
        circuit, findings = resolve(breakout(symbol, options.layers))
        if errors(findings):
            continue
        start = time.process_time()
        layout = lay_out(circuit, route=False)
        outcome = "refused before routing"
        if not errors(layout.findings):
            layout = lay_out(circuit)
            outcome = "fail" if errors(layout.findings) else "pass"
        outcomes[outcome] += 1
        if outcome != "pass":
            seconds, first = time.process_time() - start, errors(layout.findings)[0].message
            print(f"{outcome}, {seconds:.0f} s: {symbol.footprint}: {first}", flush=True)
            for name, data in project_files(circuit, layout.board).items() if options.out else ():
                path = options.out / symbol.footprint.partition(":")[2] / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
        if outcomes.total() == options.count:
            break
    print(dict(outcomes))


if __name__ == "__main__":
    main()
