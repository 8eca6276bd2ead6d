"""Mortal Coil: evaluate searches, improve their settings, solve large boards."""

from typing import TYPE_CHECKING

from soldermask_base.lazy import on_demand

if TYPE_CHECKING:
    from coil.board import BoardTooLarge, CoilBoard, load_board
    from coil.bridge import BridgeError, CoilBridge
    from coil.checking import Played, check
    from coil.compare import Comparator, EvalResult, search_score
    from coil.drawing import draw_svg, draw_text
    from coil.generator import generate
    from coil.meta.evaluator import Evaluator, Tier
    from coil.meta.history import Attempt, History
    from coil.meta.ideas import Idea, IdeaExtractor, IdeaMemory
    from coil.meta.interfaces import (
        Difficulty,
        LLMInterface,
        MetaSolverConfig,
        Problem,
        Solution,
        TestCase,
    )
    from coil.meta.loop import MetaSolver
    from coil.meta.proposers import BackendModel, PromptBuilder
    from coil.meta.puzzle import CoilProblem, CoilSolution
    from coil.meta.systematic import SystematicProposer
    from coil.meta.tiered import CoilMetaSolver, EvaluationTier, MultiTierEvaluator, SolverVariant
    from coil.referee import replay
    from coil.search import evaluate
    from coil.settings import Limits, SearchConfig
    from coil.solver import SolveResult, solve

__all__ = [
    "Attempt",
    "BackendModel",
    "BoardTooLarge",
    "BridgeError",
    "CoilBoard",
    "CoilBridge",
    "CoilMetaSolver",
    "CoilProblem",
    "CoilSolution",
    "Comparator",
    "Difficulty",
    "EvalResult",
    "EvaluationTier",
    "Evaluator",
    "History",
    "Idea",
    "IdeaExtractor",
    "IdeaMemory",
    "LLMInterface",
    "Limits",
    "MetaSolver",
    "MetaSolverConfig",
    "MultiTierEvaluator",
    "Played",
    "Problem",
    "PromptBuilder",
    "SearchConfig",
    "Solution",
    "SolveResult",
    "SolverVariant",
    "SystematicProposer",
    "TestCase",
    "Tier",
    "check",
    "draw_svg",
    "draw_text",
    "evaluate",
    "generate",
    "load_board",
    "replay",
    "search_score",
    "solve",
]
_HOMES = {
    ".board": ("BoardTooLarge", "CoilBoard", "load_board"),
    ".bridge": ("BridgeError", "CoilBridge"),
    ".checking": ("Played", "check"),
    ".compare": ("Comparator", "EvalResult", "search_score"),
    ".drawing": ("draw_svg", "draw_text"),
    ".generator": ("generate",),
    ".meta.evaluator": ("Evaluator", "Tier"),
    ".meta.history": ("Attempt", "History"),
    ".meta.ideas": ("Idea", "IdeaExtractor", "IdeaMemory"),
    ".meta.interfaces": (
        "Difficulty",
        "LLMInterface",
        "MetaSolverConfig",
        "Problem",
        "Solution",
        "TestCase",
    ),
    ".meta.loop": ("MetaSolver",),
    ".meta.proposers": ("BackendModel", "PromptBuilder"),
    ".meta.puzzle": ("CoilProblem", "CoilSolution"),
    ".meta.systematic": ("SystematicProposer",),
    ".meta.tiered": ("CoilMetaSolver", "EvaluationTier", "MultiTierEvaluator", "SolverVariant"),
    ".referee": ("replay",),
    ".search": ("evaluate",),
    ".settings": ("Limits", "SearchConfig"),
    ".solver": ("SolveResult", "solve"),
}

if not TYPE_CHECKING:  # so that a type checker still refuses a misspelt name
    __getattr__ = on_demand(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
