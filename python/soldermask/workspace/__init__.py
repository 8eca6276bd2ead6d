"""The one sequence of stages from a design to its files, and the folder that holds them."""

from soldermask.workspace.changes import Change, Changes
from soldermask.workspace.making import Build
from soldermask.workspace.model_steps import consult
from soldermask.workspace.revising import Revision, revise
from soldermask.workspace.sequence import realise
from soldermask.workspace.shelves import go_back

__all__ = ["Build", "Change", "Changes", "Revision", "consult", "go_back", "realise", "revise"]
