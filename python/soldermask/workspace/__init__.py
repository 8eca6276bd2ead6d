"""The one sequence of stages from a design to its files, and the folder that holds them."""

from soldermask.workspace.model_steps import consult
from soldermask.workspace.sequence import Build, realise

__all__ = ["Build", "consult", "realise"]
