"""Rewords each suite design, and lists those whose errors, planes, gaps or checks then change.

python benches/rewordings.py [--seed N] [--route] [FILE ...]
"""

import argparse
import sys
from pathlib import Path

from soldermask import read_design
from soldermask.resolve import resolve

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))


def main():
    from variants import outcome, reworded

    suite = [
        p for name in ("replay", "further", "held-out") for p in ROOT.glob(f"suite/{name}/*.json")
    ]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="*", default=sorted(suite))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--route", action="store_true")
    options = parser.parse_args()
    same = []
    for path in options.files:
        circuit, findings = resolve(read_design(path))
        if all(finding.severity != "error" for finding in findings):
            before = outcome(circuit, route=options.route)
            after = outcome(*reworded(circuit, options.seed), route=options.route)
            same.append(before == after)
            for key in (key for key in before if before[key] != after[key]):
                lost, gained = before[key] - after[key], after[key] - before[key]
                print(
                    path.stem, key, "lost", lost or "none", "gained", gained or "none", flush=True
                )
    print(f"{sum(same)} of {len(same)} are the same")


if __name__ == "__main__":
    main()
