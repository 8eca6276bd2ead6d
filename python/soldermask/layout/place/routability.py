"""The chance that the router makes a clean board of a placement: a logistic regression.

`benches/train_routability.py` fits it to our own placements and how they routed.
"""

import math
from functools import cache
from importlib.resources import files

import orjson

from soldermask.analysis import Analysis
from soldermask.layout.place.bodies import FINE_PITCH
from soldermask.layout.place.placing import Placement
from soldermask.model import geometry

MODEL_FILE = "routability.json"


def features(analysis: Analysis, placement: Placement) -> dict[str, float]:
    found = placement.features
    fine = (f for f in analysis.footprints.values() if geometry.pitch(f) <= FINE_PITCH)
    nets = [pad.net for each in fine for pad in each.pads if pad.net]
    return {
        "log_crossings": math.log1p(found.crossings),
        "peak_congestion": found.peak_congestion,
        "log_escape_congestion": math.log1p(found.escape_congestion),
        "log_fine_pads": math.log1p(len(nets)),
        "log_fine_amps": math.log1p(sum(map(analysis.amps, filter(analysis.is_signal, nets)))),
    }


def chance(values: dict[str, float], weights: dict[str, float]) -> float:
    odds = weights["bias"] + sum(weights[name] * value for name, value in values.items())
    return (1 + math.tanh(odds / 2)) / 2


def p_clean(analysis: Analysis, placement: Placement) -> float:
    return chance(features(analysis, placement), _weights())


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = orjson.loads((files(__package__) / MODEL_FILE).read_bytes())[
        "weights"
    ]
    return weights
