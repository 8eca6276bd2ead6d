"""Lays out the suite's drafts and measures the boards.

    python benches/layout_suite.py [NUMBER ...] [--seed N] [--kicad] [--copies N] [--out DIR]

A draft that resolves only in part is laid out as far as it does. Seconds are those of `lay_out`
alone: on the clock, and of CPU over all threads. `--copies 13 43` makes one board of 494 parts.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from test_build import DESIGNS, repeated

from soldermask.evaluate import suite
from soldermask.export import project_files
from soldermask.layout import lay_out
from soldermask.model.design_file import read_design
from soldermask.resolve import resolve

sys.path.append(str(Path(__file__).parents[1] / "tests"))

FIGURES = ("decoupling_median", "crystal", "coverage")


def measure(path, options, folder):
    design = read_design(path)
    circuit = resolve(repeated(design, options.copies) if options.copies > 1 else design)[0]
    clock, cpu = time.perf_counter(), time.process_time()
    layout = lay_out(circuit, seed=options.seed)
    row = {
        "number": int(path.name[:3]),
        "parts": len(circuit.parts),
        "clock": time.perf_counter() - clock,
        "cpu": time.process_time() - cpu,
        "attempts": layout.route_attempts,
        "errors": sorted({f.code for f in layout.findings if f.severity == "error"}),
        "poor": sorted({check.name for check in layout.review if check.grade == "poor"}),
        "grown": any(f.code == "layout.outline_grown" for f in layout.findings),
        "unnamed": any(f.code == "layout.pin_labels" for f in layout.findings),
    } | {check.name: check.measured for check in layout.review if check.name in FIGURES}
    if design.board.width_mm:
        del row["coverage"]  # which the design chose, not the placer
    if options.kicad or options.out:
        (folder / path.stem).mkdir(parents=True, exist_ok=True)
        for name, data in project_files(circuit, layout.board).items():
            (folder / path.stem / name).write_bytes(data)
    if options.kicad:
        from judges import kicad_drc

        report = kicad_drc(folder / path.stem / "board.kicad_pcb")
        row["kicad"] = len(report["violations"]) + len(report["unconnected_items"])
    return row


def summarise(title, rows):
    def middle(key):
        values = [row[key] for row in rows if key in row]
        return f"{median(values):.2f}" if values else "-"

    clean = [row for row in rows if not row["errors"]]
    first = sum(row["attempts"] == 1 for row in clean)
    figures = ", ".join(f"{key} {middle(key)}" for key in ("clock", "cpu", *FIGURES))
    print(f"{title}: {len(clean)} of {len(rows)} clean, {first} at once; medians: {figures}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("numbers", type=int, nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--kicad", action="store_true", help="count KiCad's errors and opens too")
    parser.add_argument("--out", type=Path, help="keep the boards and their pictures here")
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(DESIGNS.glob("*.json")):
            if not options.numbers or int(path.name[:3]) in options.numbers:
                rows.append(measure(path, options, options.out or Path(scratch)))
                shown = {k: round(v, 2) if isinstance(v, float) else v for k, v in rows[-1].items()}
                print(*(f"{key}={value}" for key, value in shown.items() if value), flush=True)
    tiers = [prompt.tier for prompt in suite()]
    for tier in sorted(set(tiers)):
        if own := [row for row in rows if tiers[row["number"] - 1] == tier]:
            summarise(f"tier {tier}", own)
    summarise("all", rows)
    print("poor checks:", dict(Counter(name for row in rows for name in row["poor"])))
    if options.kicad:
        print("KiCad faults:", [row["number"] for row in rows if row["kicad"]])


if __name__ == "__main__":
    main()
