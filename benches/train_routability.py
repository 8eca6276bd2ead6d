"""Fits the routability model to our own placements and their real routing outcomes.

    python benches/train_routability.py collect ROWS.jsonl [FOLDER ...] [--seed N]   # appends
    python benches/train_routability.py fit ROWS.jsonl [--write]

Nearly every usual placement routes, so hard ones are made too, packed tightly on two layers: with
more of the chips' pins wired and shuffled, and then with wide tracks as well. Each design is
scored by a model that never saw it.

Several placements of one problem are a group, which shows what ordering them by the model buys.
"""

import argparse
import random
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean, pstdev

import orjson

from soldermask.analysis import analyse
from soldermask.layout.attempt import FIRST_EFFORT, Routing, attempt
from soldermask.layout.checked import placed
from soldermask.layout.place import routability
from soldermask.layout.place.ranking import risked
from soldermask.layout.plan import Plan
from soldermask.model.circuit import Net, Node
from soldermask.model.design_file import read_design
from soldermask.resolve import resolve

DESIGNS = [Path(__file__).parents[1] / "suite" / name for name in ("replay", "held-out", "further")]
GROUP = 3
FOLDS = 5
RIDGE = 1.0


def tangled(circuit, share, rng):
    """With a share of the chips' spare pins wired, and of all their signals dealt out afresh."""
    analysis = analyse(circuit)
    chips = [part.ref for part in analysis.of("chip", "module")]
    pads = ((ref, pad) for ref in chips for pad in analysis.footprints[ref].pads if pad.number)
    spare = list(dict.fromkeys(Node(ref, pad.number) for ref, pad in pads if not pad.net))
    spare = rng.sample(spare, round(share * len(spare)))
    added = [
        Net(f"SPARE{n}", pair) for n, pair in enumerate(zip(spare[::2], spare[1::2], strict=False))
    ]
    signals = [*(net for net in circuit.nets if analysis.is_signal(net.name)), *added]
    nodes = [node for net in signals for node in net.nodes if node.ref in chips]
    nodes = rng.sample(nodes, round(share * len(nodes)))
    moved = dict(zip(nodes, rng.sample(nodes, len(nodes)), strict=True))
    nets = (
        replace(net, nodes=tuple(moved.get(n, n) for n in net.nodes))
        for net in (*circuit.nets, *added)
    )
    return replace(circuit, nets=tuple(nets))


def loaded(circuit, share, rng):
    """With a share of its signals carrying enough to need wide tracks."""
    signal, amps = analyse(circuit).is_signal, rng.uniform(1, 1.9)
    nets = (
        replace(net, amps=net.amps or amps) if signal(net.name) and rng.random() < share else net
        for net in circuit.nets
    )
    return replace(circuit, nets=tuple(nets))


def groups(circuit, seed):
    """Usual placements, and hard ones on two layers with no room to spare."""
    plan, rng = Plan(circuit), random.Random(f"{circuit.design.name} {seed}")
    yield "usual", plan, plan.placer.candidates(seed, GROUP, "usual")
    small = replace(circuit.design.board, width_mm=None, height_mm=None, layers=2)
    knotted = tangled(circuit, rng.uniform(0.6, 1), rng)
    for kind, hard in (("tangled", knotted), ("loaded", loaded(knotted, rng.uniform(0.3, 1), rng))):
        plan = Plan(replace(hard, design=replace(hard.design, board=small)))
        yield kind, plan, plan.placer.candidates(seed, GROUP, "tight", 0.0)


def outcomes(path, seed):
    circuit, findings = resolve(read_design(path))
    if any(finding.severity == "error" for finding in findings):
        return []
    return [
        {
            "design": path.stem,
            "group": f"{path.stem} {kind} {seed}",
            "cost": placement.cost,
            "features": routability.features(plan.analysis, placement),
            "clean": attempt(plan, placement, Routing(seed), FIRST_EFFORT).errors
            == placed(plan, placement).errors,
        }
        for kind, plan, placements in groups(circuit, seed * GROUP)
        for placement in placements
        if not placement.stranded
    ]


def collect(rows_file, folders, seed):
    paths = sorted(path for folder in folders for path in folder.glob("*.json"))
    with ProcessPoolExecutor() as pool, rows_file.open("ab", buffering=0) as file:
        for rows in pool.map(partial(outcomes, seed=seed), paths):
            file.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)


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


def report_choices(groups):
    """Of the groups in which the choice matters, how often the first choice is clean."""
    mixed = [group for group in groups if len({row["clean"] for row in group}) == 2]
    print(f"{len(mixed)} of {len(groups)} groups hold both clean and failed placements")
    print(f"  at random: {fmean(fmean(row['clean'] for row in group) for group in mixed):.2f}")
    for name, badness in {
        "cost": lambda row: row["cost"],
        "model": lambda row: -row["chance"],
        "both, as a build does": lambda row: risked(row["cost"], row["chance"]),
    }.items():
        first = fmean(min(group, key=badness)["clean"] for group in mixed)
        order = auc([(-badness(row), row["clean"]) for row in group] for group in mixed)
        print(f"  by {name}: {first:.2f}; AUC {order}")


def fit(rows_file, write):
    rows = [orjson.loads(line) for line in rows_file.read_bytes().splitlines()]
    by_group = defaultdict(list)
    for row, chance in zip(rows, held_out(rows), strict=True):
        by_group[row["group"]].append(row | {"chance": chance})
    scored = [(row["chance"], row["clean"]) for group in by_group.values() for row in group]
    designs, clean = len({row["design"] for row in rows}), sum(row["clean"] for row in rows)
    print(f"{len(rows)} placements of {designs} designs, {clean} clean; AUC {auc([scored])}")
    for low, high in pairwise((0, 0.25, 0.5, 0.75, 0.9, 0.97, 1.01)):
        if band := [each for each in scored if low <= each[0] < high]:
            said, seen = map(fmean, zip(*band, strict=True))
            print(f"  predicted {said:.2f}, observed {seen:.2f}, of {len(band)}")
    report_choices(list(by_group.values()))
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
    parser.add_argument("folders", type=Path, nargs="*", default=DESIGNS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--write", action="store_true", help="replace the shipped coefficients")
    options = parser.parse_args()
    if options.step == "collect":
        collect(options.rows, options.folders, options.seed)
    else:
        fit(options.rows, options.write)
