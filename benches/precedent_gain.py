"""What the precedent start buys: `python benches/precedent_gain.py [DESIGNS] [--tier AB]`.

Every design is built once, which fills an empty corpus. Each board that passed is then built with
and without a precedent, in two ways: as a stranger that may not start from itself, and as a
revision of itself with one resistor added.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from math import dist, prod
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

from soldermask import realise
from soldermask.corpus import Corpus, Frozen, entry_of
from soldermask.evaluate.cases import chosen, saved_designs
from soldermask.model.footprint import to_mm
from soldermask.resolve import resolve


def entry(build):
    return entry_of("", build.circuit, build.board, build.verdict)


def revised(build):
    """With a second of its last resistor, in parallel."""
    design = build.circuit.design
    resistors = [part.request for part in build.circuit.parts if part.kind == "resistor"]
    if not resistors:
        return None
    old = resistors[-1]
    twin = {f"{old.ref}.{pad}": f"R999.{pad}" for pad in "12"}
    nets = (
        replace(n, pins=(*n.pins, *(twin[p] for p in n.pins if p in twin))) for n in design.nets
    )
    return replace(design, parts=(*design.parts, replace(old, ref="R999")), nets=tuple(nets))


def copper(build):
    return sum(dist(track.start, track.end) for track in build.board.tracks) or 1


def moved(build, first):
    now, then = entry(build).spots, entry(first).spots
    return to_mm(median(dist(now[ref].at, spot.at) for ref, spot in then.items()))


def report(kind, trials):
    print(f"{kind}: {len(trials)} had a precedent")
    if not trials:
        return
    _, plain, started = zip(*trials, strict=True)
    print(f"  its candidate was kept in {sum(build.verdict.precedent.kept for build in started)}")
    for label, builds in (("without", plain), ("with", started)):
        shifts = [moved(build, first) for build, (first, _, _) in zip(builds, trials, strict=True)]
        print(
            f"  {label}: {sum(build.passed for build in builds)} pass, "
            f"{sum(build.verdict.route_attempts for build in builds)} route attempts, "
            f"parts moved a median {median(shifts):.1f} mm from the first board"
        )
    for label, measure in (("area", lambda b: prod(b.verdict.size_mm)), ("track length", copper)):
        ratio = geometric_mean(measure(b) / measure(a) for _, a, b in trials)
        print(f"  {label} with / without: {ratio:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("designs", nargs="?", type=Path, default=Path("suite/designs"))
    parser.add_argument("--tier")
    options = parser.parse_args()
    cases = chosen(None, options.tier, saved_designs(options.designs, print), print)
    passed = [build for case in cases if (build := realise(case.design)).passed]
    print(f"{len(passed)} of {len(cases)} designs pass")
    trials = defaultdict(list)
    with TemporaryDirectory() as folder:
        corpus = Corpus(Path(folder))
        for build in passed:
            Frozen(corpus, len(passed)).add(entry(build))
        for build in passed:
            design = build.circuit.design
            if start := corpus.frozen().nearest(build.circuit, [design.name]):
                trials["strangers"].append((build, build, realise(design, precedent=start)))
            if (new := revised(build)) and (start := corpus.frozen().nearest(resolve(new)[0])):
                trials["revisions"].append((build, realise(new), realise(new, precedent=start)))
    for kind in ("strangers", "revisions"):
        report(kind, trials[kind])


if __name__ == "__main__":
    main()
