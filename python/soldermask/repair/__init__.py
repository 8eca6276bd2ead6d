"""Repair: the findings go back to the model, and the best design that it gives is kept."""

from soldermask.repair.changes import Substitution
from soldermask.repair.history import FILE_NAME, History, history_json
from soldermask.repair.loop import Round, repair_rounds
from soldermask.repair.rewording import RevisionError
from soldermask.repair.score import score

__all__ = [
    "FILE_NAME",
    "History",
    "RevisionError",
    "Round",
    "Substitution",
    "history_json",
    "repair_rounds",
    "score",
]
