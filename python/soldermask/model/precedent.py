"""An earlier board that passed, as a start for the placement of a new one."""

from collections.abc import Mapping
from dataclasses import dataclass

from soldermask.model.footprint import Point


@dataclass(frozen=True, slots=True)
class Spot:
    at: Point
    """Of the footprint's origin, from the top left corner of the outline's box."""
    angle: float
    back: bool


@dataclass(frozen=True, slots=True)
class Precedent:
    name: str
    digest: str
    """Of the earlier design, by which the corpus finds it."""
    similarity: float
    """1 if both boards have the same parts."""
    size: Point
    spots: Mapping[str, Spot]
    """By the new design's references: where the matching part stood, if one did."""
