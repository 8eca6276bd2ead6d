"""Mortal Coil as a problem for the loop: boards are the cases, and settings the solution."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import orjson

from coil.board import CoilBoard
from coil.bridge import BridgeError, CoilBridge
from coil.compare import EvalResult, search_score
from coil.levels import DEFAULT_LEVELS, load_levels
from coil.meta.ideas import FLAT_OBJECT
from coil.meta.interfaces import Difficulty, Problem, Solution, TestCase
from coil.settings import MEANINGS, SearchConfig

# Strata by open cells. They are not measured difficulty.
_MOST_OPEN_CELLS = {Difficulty.EASY: 100, Difficulty.MEDIUM: 1000}


def board_case(name: str, board: CoilBoard, path: Path) -> TestCase:
    strata = (it for it, most in _MOST_OPEN_CELLS.items() if board.open_cells <= most)
    metadata = {"path": str(path), "boardSha256": board.sha256, "stratumBasis": "openCells"}
    return TestCase(name, board, next(strata, Difficulty.HARD), metadata=metadata)


class CoilSolution(Solution):
    """Search settings. With no `bridge` of its own it runs on its problem's."""

    def __init__(
        self,
        config: SearchConfig | Mapping[str, Any] | None = None,
        *,
        bridge: CoilBridge | None = None,
    ) -> None:
        if not isinstance(config, SearchConfig):
            config = SearchConfig.from_dict(config or {})
        self.config = config
        self.bridge = bridge

    @property
    def config_json(self) -> str:
        return self.config.to_json()

    def serialize(self) -> str:
        return self.config_json

    def clone(self) -> Self:
        return copy.copy(self)

    def apply_modification(self, modification: Mapping[str, Any]) -> bool:
        """Merges `config`, or else the one flat JSON object in `raw_text`, over the settings."""
        try:
            change: Any = modification.get("config")
            if change is None:
                text = modification.get("raw_text", "")
                [found] = FLAT_OBJECT.findall(text)
                # Inside another object it could come with keys that we would not see.
                change = orjson.loads(found) if text.count("{") == 1 else None
            config = SearchConfig.from_dict({**self.config.to_dict(), **change})
        except (ValueError, TypeError):
            return False
        changed, self.config = config != self.config, config
        return changed

    def execute(self, test_case: TestCase) -> dict[str, Any]:
        bridge = self.bridge or CoilBridge()
        bridge = replace(bridge, timeout=test_case.metadata.get("timeout", bridge.timeout))
        try:
            return bridge.evaluate(test_case.data, self.config)
        except BridgeError as error:
            raise BridgeError(f"{test_case.id}: {error}") from None


class CoilProblem(Problem):
    """The boards below `levels_dir`. Those over the bridge's limit on cells are in `skipped`."""

    def __init__(
        self, levels_dir: str | PathLike[str] = DEFAULT_LEVELS, *, bridge: CoilBridge | None = None
    ) -> None:
        self.levels_dir = folder = Path(levels_dir)
        self.bridge = bridge or CoilBridge()
        levels = load_levels(folder, self.bridge.max_cells)
        self.skipped = levels.skipped
        self.cases = [
            board_case(name, board, folder if folder.is_file() else folder / name)
            for name, board in levels.boards.items()
        ]

    def describe(self) -> str:
        return (
            "Mortal Coil: start on any open cell of a grid and visit every open cell once. Each "
            "move slides until a wall or a visited cell stops it. A node is one slide made. A "
            "solved board scores 0.5 + 0.5 / (1 + nodes / 1000), any other 0. The limits for each "
            f"of the {len(self.cases)} boards are fixed: {self.bridge.node_budget} nodes, "
            f"{self.bridge.timeout:g} seconds and a depth of {self.bridge.depth_limit} slides."
        )

    def describe_current_approach(self) -> str:
        default = SearchConfig()
        settings = (
            f"- {name} (default {orjson.dumps(getattr(default, name)).decode()}): {meaning}"
            for name, meaning in MEANINGS.items()
        )
        return "\n".join(
            [
                "A depth-first search over start cells and slides, with these settings:",
                *settings,
                "A change is one flat JSON object, merged over the current settings, such as "
                '{"starts": "reverse"}. It is kept if the mean score rises by 0.01 and no '
                "board's falls by more than 0.005.",
            ]
        )

    def categories(self) -> Sequence[str]:
        return tuple(MEANINGS)

    def get_test_cases(self, difficulty: Difficulty) -> list[TestCase]:
        return [case for case in self.cases if case.difficulty is difficulty]

    def evaluate(self, solution: Solution, test_case: TestCase) -> EvalResult:
        if isinstance(solution, CoilSolution) and solution.bridge is None:
            solution = solution.clone()
            solution.bridge = self.bridge
        found = solution.execute(test_case)
        score = search_score(found)
        return EvalResult(test_case.id, score, found["wallSeconds"], found["solved"], found)
