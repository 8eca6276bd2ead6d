"""Lays a changed circuit out on its earlier board, disturbing as little of that as will do."""

from soldermask.layout.revise.sequence import lay_out_on
from soldermask.layout.revise.standing import Earlier

__all__ = ["Earlier", "lay_out_on"]
