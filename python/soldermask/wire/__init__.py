"""The wiring turn: the model sees each part as it will arrive, and wires the pins that it has."""

from soldermask.wire.turn import Rejection, Wiring, wiring_turn

__all__ = ["Rejection", "Wiring", "wiring_turn"]
