"""How many spoilings of sound designs are caught as errors.

    python benches/erc_spoilings.py [FOLDER] [--per-kind N] [--seed S] [--misses]

A design is sound if it resolves with no error and passes ERC. Those that resolve and then fail
ERC are listed with their errors, to be read: each is a true fault or a false error.
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

from soldermask.model.design_file import read_design

ROOT = Path(__file__).parents[1]


def main():
    sys.path.append(str(ROOT / "tests"))
    from spoilings import judged, spoilings

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "suite/designs")
    parser.add_argument("--per-kind", type=int, default=6, help="spoilings of each design")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="list each one not caught")
    options = parser.parse_args()

    chance = random.Random(options.seed)
    tried, caught, sound = Counter(), Counter(), 0
    for path in sorted(options.folder.glob("*.json")):
        design = read_design(path)
        found, joined = judged(design)
        if found:
            for error in found:
                if error.code.startswith("erc."):
                    print(f"unspoiled {path.stem}: {error.code}: {error.message}")
            continue
        sound += 1
        by_kind = defaultdict(list)
        for kind, what, spoiled in spoilings(design):
            by_kind[kind].append((what, spoiled))
        for kind, cases in by_kind.items():
            for what, spoiled in chance.sample(cases, min(len(cases), options.per_kind)):
                found, now_joined = judged(spoiled)
                if not found and now_joined == joined:
                    continue
                tried[kind] += 1
                if found:
                    caught[kind] += 1
                elif options.misses:
                    print(f"missed {path.stem}: {kind}: {what}")

    print(f"{sound} sound designs")
    rows = [(kind, caught[kind], tried[kind]) for kind in tried]
    for kind, hits, total in [*rows, ("all", caught.total(), tried.total())]:
        print(f"{kind:24} {hits:5} of {total:5}  {hits / max(total, 1):6.1%}")


if __name__ == "__main__":
    main()
