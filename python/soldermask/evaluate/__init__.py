"""Scores a backend on the suite: every board is built by `realise()` and judged by `passes()`."""

from soldermask.evaluate.cases import Case, suite
from soldermask.evaluate.comparison import Comparison, compare
from soldermask.evaluate.rescoring import rescore
from soldermask.evaluate.results import Results, read_results
from soldermask.evaluate.rows import Row
from soldermask.evaluate.run import Evaluation, evaluate
from soldermask.evaluate.summary import summarise

__all__ = [
    "Case",
    "Comparison",
    "Evaluation",
    "Results",
    "Row",
    "compare",
    "evaluate",
    "read_results",
    "rescore",
    "suite",
    "summarise",
]
