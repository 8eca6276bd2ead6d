"""From a circuit to a board: rules, outline, placement, copper, silkscreen and a review."""

from soldermask.layout.checked import Layout
from soldermask.layout.sequence import lay_out

__all__ = ["Layout", "lay_out"]
