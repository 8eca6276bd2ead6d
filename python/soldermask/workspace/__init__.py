"""The one sequence of stages from a design to its files, and the folder that holds them."""

from soldermask.workspace.sequence import Build, realise, revise

__all__ = ["Build", "realise", "revise"]
