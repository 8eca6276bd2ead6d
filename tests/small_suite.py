"""Small designs for the evaluator and the corpus, and a model that answers any board."""

import json
import threading
from dataclasses import replace

from scripted_model import Scripted, as_shown
from sketch import sketch
from soldermask.model.design_file import design_json
from soldermask_base.llm import Outcome

PARTS = "J1=2; R1=1k|0603; R2=2k2|0603"
NETS = "VIN@5: J1.1 R1.1; MID: R1.2 R2.1; GND@0: R2.2 J1.2"
GOOD = sketch(PARTS, NETS)
UNRESOLVED = sketch(f"{PARTS}; U1=ZQX99999", f"{NETS}; VIN: U1.VDD; GND: U1.GND")
WRONG_PIN = sketch(PARTS, f"{NETS}; MID: J1.7")


def ladder(rungs, name="ladder", ohms="1k"):
    parts = "; ".join(f"R{n}={ohms}|0603" for n in range(1, rungs + 1))
    links = "; ".join(f"N{n}: R{n}.2 R{n + 1}.1" for n in range(1, rungs))
    ends = f"VIN@5: J1.1 R1.1; GND@0: R{rungs}.2 J1.2"
    return replace(sketch(f"J1=2; {parts}", f"{ends}; {links}"), name=name)


def save(folder, designs):
    """`designs` is by file name, without its ending."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, design in designs.items():
        (folder / f"{name}.json").write_bytes(design_json(design))
    return folder


def stored(folder, name="results.json"):
    return json.loads((folder / name).read_text(encoding="utf-8"))


def timeless(results):
    return [replace(row, seconds=0, model_seconds=0) for row in results.rows]


class Model:
    """Replies by `(index, step)`, as `Scripted` does; else GOOD, or the wiring that was shown."""

    name = "model"

    def __init__(self):
        self.replies, self.requests, self.lock = {}, [], threading.Lock()

    def ask(self, request):
        step = next(step for step in ("draft", "wire", "repair") if f"-{step}" in request.label)
        key = int(request.label[:3]), step
        with self.lock:
            self.requests.append((*key, request))
        usual = {"draft": GOOD, "wire": as_shown(), "repair": Outcome.REFUSED}[step]
        return Scripted(self.replies.get(key, usual)).ask(request)

    @property
    def steps(self):
        return sorted((index, step) for index, step, _ in self.requests)
