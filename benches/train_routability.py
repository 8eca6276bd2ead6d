"""Fits the routability model to our own placements and their real routing outcomes.

    python benches/train_routability.py collect ROWS.jsonl [--seed N]   # appends; about 5 minutes
    python benches/train_routability.py fit ROWS.jsonl [--write]

Nearly every usual placement routes, so hard ones are made too: on outlines that are only just
large enough, and with the chips' pins shuffled. Each design is scored by a model that never saw it.
"""

import argparse
import math
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean, pstdev

import orjson

from soldermask.layout import routability
from soldermask.layout.netlist import Netlist
from soldermask.layout.plan import Plan
from soldermask.layout.sequence import FIRST_EFFORT, attempt, placed
from soldermask.model.design_file import read_design
from soldermask.resolve import resolve

DESIGNS = Path(__file__).parents[1] / "suite" / "designs"
SQUEEZED_COVER = 66
"""The percentage of a hard outline that the parts cover."""
FOLDS = 5
RIDGE = 1.0


def tangled(circuit, seed):
    """With each part's signals shuffled among its own pads."""
    netlist, shuffle = Netlist(circuit), random.Random(seed).sample
    signals = [net for net in circuit.nets if netlist.is_signal(net.name)]
    own = defaultdict(list)
    for node in (node for net in signals for node in net.nodes):
        own[node.ref].append(node)
    moved = {}
    for ref, nodes in own.items():
        free = netlist.parts[ref].kind == "chip"  # a connector's pads may be stacked
        moved |= zip(nodes, shuffle(nodes, len(nodes)) if free else nodes, strict=True)
    nets = (replace(net, nodes=tuple(moved.get(n, n) for n in net.nodes)) for net in circuit.nets)
    return replace(circuit, nets=tuple(nets))


def samples(circuit, seed):
    """A usual placement; one squeezed into a small outline; and that tangled, on two layers."""
    plan = Plan(circuit)
    usual = plan.placer.candidates(seed, 1, "grown")[0]
    yield "usual", plan, usual
    cover = next(check.measured for check in placed(plan, usual).review if check.name == "coverage")
    width, height = (side / 1e6 * math.sqrt(min(cover / SQUEEZED_COVER, 1)) for side in usual.size)
    small = replace(circuit.design.board, width_mm=round(width), height_mm=round(height))
    for kind, each, board in (
        ("squeezed", circuit, small),
        ("tangled", tangled(circuit, seed), replace(small, layers=2)),
    ):
        plan = Plan(replace(each, design=replace(each.design, board=board)))
        yield kind, plan, plan.placer.candidates(seed, 1, "tight", 0.0)[0]


def collect(rows_file, seed):
    for path in sorted(DESIGNS.glob("*.json")):
        for kind, plan, placement in samples(resolve(read_design(path))[0], seed):
            if not placement.stranded:
                errors = attempt(plan, placement, seed, FIRST_EFFORT).errors
                row = {
                    "design": path.stem,
                    "kind": kind,
                    "features": routability.features(plan.netlist, placement),
                    "clean": errors == placed(plan, placement).errors,
                }
                with rows_file.open("ab") as file:
                    file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))


def train(rows):
    """Gradient descent on standardised features; the weights returned are for raw ones."""
    columns = {name: [row["features"][name] for row in rows] for name in rows[0]["features"]}
    scales = {name: (fmean(column), pstdev(column) or 1.0) for name, column in columns.items()}
    table = [
        {name: (row["features"][name] - mean) / spread for name, (mean, spread) in scales.items()}
        for row in rows
    ]
    weights = dict.fromkeys(["bias", *scales], 0.0)
    for _ in range(800):
        misses = [
            routability.chance(x, weights) - r["clean"] for x, r in zip(table, rows, strict=True)
        ]
        weights["bias"] -= fmean(misses)
        for name in scales:
            slope = sum(miss * x[name] for miss, x in zip(misses, table, strict=True))
            weights[name] -= (slope + RIDGE * weights[name]) / len(rows)
    raw = {name: weights[name] / spread for name, (_, spread) in scales.items()}
    return {"bias": weights["bias"] - sum(raw[n] * mean for n, (mean, _) in scales.items())} | raw


def held_out(rows):
    fold = {design: n % FOLDS for n, design in enumerate(sorted({row["design"] for row in rows}))}
    models = [train([row for row in rows if fold[row["design"]] != n]) for n in range(FOLDS)]
    return [routability.chance(row["features"], models[fold[row["design"]]]) for row in rows]


def auc(groups):
    """Over the pairs of a clean and a failed placement within each group of (chance, clean)."""
    pairs = [(p > q) + (p == q) / 2 for g in groups for p, a in g for q, b in g if a and not b]
    return f"{fmean(pairs):.3f} on {len(pairs)} pairs" if pairs else "undefined"


def fit(rows_file, write):
    rows = [orjson.loads(line) for line in rows_file.read_bytes().splitlines()]
    scored = list(zip(held_out(rows), (row["clean"] for row in rows), strict=True))
    by_design = defaultdict(list)
    for row, each in zip(rows, scored, strict=True):
        by_design[row["design"]].append(each)
    print(f"{len(rows)} placements of {len(by_design)} designs, {sum(c for _, c in scored)} clean")
    print(f"held-out AUC {auc([scored])}; within one design {auc(by_design.values())}")
    for low, high in ((0, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 1.01)):
        if band := [each for each in scored if low <= each[0] < high]:
            said, seen = map(fmean, zip(*band, strict=True))
            print(f"  predicted {said:.2f}, observed {seen:.2f}, of {len(band)}")
    weights = {name: round(weight, 4) for name, weight in train(rows).items()}
    print(weights)
    if write:
        options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
        target = Path(routability.__file__).with_name(routability.MODEL_FILE)
        target.write_bytes(orjson.dumps({"version": 1, "weights": weights}, option=options))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=["collect", "fit"])
    parser.add_argument("rows", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--write", action="store_true", help="replace the shipped coefficients")
    options = parser.parse_args()
    if options.step == "collect":
        collect(options.rows, options.seed)
    else:
        fit(options.rows, options.write)
