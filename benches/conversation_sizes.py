"""The characters that each recorded conversation takes by hand, step by step.

    python benches/conversation_sizes.py

Exits 1 if wiring and repair, with every look-up of the draft as well, average over the target.
"""

import sys
from collections import Counter
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from conversations import Played, recorded
from soldermask import Sources
from soldermask.workspace import consult
from soldermask.workspace.model_steps import LOOKUPS, PROMPT_ROUNDS, Plan

TARGET = 26_500
COLUMNS = ("parts", "calls", "draft", "look-ups", "wire", "repair", "counted", "resent")


def sizes(talk, lookups):
    """`draft` is its first request and last reply; `resent` is what a stateless API is sent."""
    with TemporaryDirectory() as folder, redirect_stderr(StringIO()):
        model = Played(Path(folder), talk["replies"])
        plan = Plan(model, talk["prompt"], True, PROMPT_ROUNDS, "", lookups=lookups)
        history = consult(plan, None, Sources())
    found, so_far = Counter(parts=len(history.kept.parts), calls=len(history.calls)), Counter()
    for call, (label, asked, answered, looks_up) in zip(history.calls, model.sizes, strict=True):
        drafting = call.step == "draft"
        found["look-ups" if drafting and so_far[label] else call.step] += asked
        found["look-ups" if drafting and looks_up else call.step] += answered
        found["resent"] += so_far[label] + asked + answered
        so_far[label] += asked + answered
    found["counted"] = found["look-ups"] + found["wire"] + found["repair"]
    return found


def row(name, figures):
    return f"{name:32}" + "".join(f"{figure:>9}" for figure in figures)


def main():
    worst = 0
    for kind, lookups in (("with-lookups", LOOKUPS), ("without-lookups", 0)):
        print(row(kind, COLUMNS))
        talks, total = recorded(kind), Counter()
        for name, talk in talks.items():
            total += (found := sizes(talk, lookups))
            print(row(name, (found[column] for column in COLUMNS)))
        print(row("mean", (round(total[column] / len(talks), 1) for column in COLUMNS)), end="\n\n")
        worst = max(worst, total["counted"] / len(talks))
    return worst > TARGET


if __name__ == "__main__":
    sys.exit(main())
