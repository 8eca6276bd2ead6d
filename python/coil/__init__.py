"""Mortal Coil: evaluate searches, improve their settings, solve large boards."""

from importlib import import_module
from typing import Any

# Each module is imported when one of its names is first used, so that commands start quickly.
_EXPORTS = {
    "board": ("BoardTooLarge", "CoilBoard", "load_board"),
    "bridge": ("BridgeError", "CoilBridge"),
    "checking": ("Played", "check"),
    "compare": ("Comparator", "EvalResult", "search_score"),
    "drawing": ("draw_svg", "draw_text"),
    "generator": ("generate",),
    "meta.evaluator": ("Evaluator", "Tier"),
    "meta.history": ("Attempt", "History"),
    "meta.ideas": ("Idea", "IdeaExtractor", "IdeaMemory"),
    "meta.interfaces": (
        "Difficulty",
        "LLMInterface",
        "MetaSolverConfig",
        "Problem",
        "Solution",
        "TestCase",
    ),
    "meta.loop": ("MetaSolver",),
    "meta.proposers": ("BackendModel", "PromptBuilder"),
    "meta.puzzle": ("CoilProblem", "CoilSolution"),
    "meta.systematic": ("SystematicProposer",),
    "meta.tiered": ("CoilMetaSolver", "EvaluationTier", "MultiTierEvaluator", "SolverVariant"),
    "referee": ("replay",),
    "search": ("evaluate",),
    "settings": ("Limits", "SearchConfig"),
    "solver": ("SolveResult", "solve"),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
