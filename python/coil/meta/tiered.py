"""The reference's Coil-specific interface, as a front to the one loop and evaluator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from coil.board import load_board
from coil.bridge import CoilBridge
from coil.meta import DEFAULT_CHECKPOINT
from coil.meta.evaluator import Evaluator, Gate, Tier, Trial, pass_rate_gate, regression_gate
from coil.meta.history import failure_analysis
from coil.meta.ideas import fingerprint
from coil.meta.interfaces import Difficulty, LLMInterface, MetaSolverConfig, Solution
from coil.meta.loop import MetaSolver
from coil.meta.puzzle import CoilProblem, CoilSolution, board_case
from coil.settings import SearchConfig
from soldermask_base.errors import InputError

_SECONDS = {Difficulty.EASY: 5.0, Difficulty.MEDIUM: 10.0, Difficulty.HARD: 15.0}

StrPath = str | PathLike[str]


@dataclass(frozen=True)
class EvaluationTier:
    name: str
    # The paths of board files.
    levels: Sequence[StrPath]
    timeout_per_level: float = 5.0
    min_pass_rate: float = 0.0
    weight: float = 1.0


@dataclass(frozen=True)
class SolverVariant:
    id: str
    config: dict[str, Any]
    score: float
    # The tiers that it solves in full, and the statuses that its failures end with.
    strengths: list[str]
    weaknesses: list[str]

    @classmethod
    def of(cls, solution: Solution, trial: Trial) -> "SolverVariant":
        text = solution.serialize()
        whole = [name for name, rows in trial.by_tier.items() if all(it.success for it in rows)]
        config = SearchConfig.from_json(text).to_dict()
        return cls(
            fingerprint(text), config, trial.score, whole, [*failure_analysis(trial.results)]
        )


class MultiTierEvaluator:
    """Tiers of boards, each with its own time limit. Results are keyed by the boards' paths."""

    def __init__(
        self,
        solver_path: StrPath | None,
        levels_dir: StrPath,
        *,
        node_budget: int = 100_000,
        tiers: Sequence[EvaluationTier] | None = None,
    ) -> None:
        self.problem = CoilProblem(
            levels_dir, bridge=CoilBridge(solver_path, node_budget=node_budget)
        )
        self._boards = {Path(case.metadata["path"]): case.data for case in self.problem.cases}
        self.tiers = self._strata() if tiers is None else tiers
        files = [Path(path).resolve() for tier in self.tiers for path in tier.levels]
        if len(set(files)) < len(files):
            raise InputError("a board is given more than once in the tiers")
        self.evaluator = Evaluator(self.problem, tiers=[self._load(tier) for tier in self.tiers])
        self._solved: set[str] = set()

    def _strata(self) -> list[EvaluationTier]:
        return [
            EvaluationTier(difficulty.value, [case.metadata["path"] for case in cases], seconds)
            for difficulty, seconds in _SECONDS.items()
            if (cases := self.problem.get_test_cases(difficulty))
        ]

    def _load(self, tier: EvaluationTier) -> Tier:
        # Making the bridge checks the tier's time limit.
        bridge = replace(self.problem.bridge, timeout=tier.timeout_per_level)
        cases = []
        for path in map(Path, tier.levels):
            case = board_case(str(path), self._boards.get(path) or load_board(path), path)
            cases.append(replace(case, metadata=case.metadata | {"timeout": bridge.timeout}))
        return Tier(tier.name, cases, tier.min_pass_rate, tier.weight)

    def set_baseline(self, results: Mapping[str, Mapping[str, Mapping[str, Any]]]) -> None:
        """Takes the `results` of an earlier `evaluate`, which must cover exactly these boards."""
        expected = {tier.name: {case.id for case in tier.cases} for tier in self.evaluator.tiers}
        if {name: set(rows) for name, rows in results.items()} != expected:
            raise InputError("a baseline must cover exactly the boards of every tier")
        self._solved = {path for rows in results.values() for path in rows if rows[path]["passed"]}

    def evaluate(
        self,
        config: SearchConfig | Mapping[str, Any],
        stop_on_regression: bool = True,
        stop_on_failure: bool = True,
    ) -> tuple[float, dict[str, Any]]:
        gates: list[Gate] = [regression_gate(self._solved)] if stop_on_regression else []
        if stop_on_failure:
            gates.append(pass_rate_gate)
        trial = self.evaluator.trial(CoilSolution(config), gates)
        results = {
            name: {
                it.test_case_id: it.details | {"passed": it.success, "time": it.time_taken}
                for it in rows
            }
            for name, rows in trial.by_tier.items()
        }
        reason = {"reason": trial.rejection} if trial.rejection else {}
        return trial.score, {"rejected": bool(reason), **reason, "results": results}


class CoilMetaSolver:
    """`MetaSolver` on a `MultiTierEvaluator`, from the default settings, with a checkpoint."""

    def __init__(
        self,
        solver_path: StrPath | None,
        levels_dir: StrPath,
        llm_interfaces: Sequence[LLMInterface] | None = None,
        *,
        tiers: Sequence[EvaluationTier] | None = None,
        checkpoint: StrPath | None = DEFAULT_CHECKPOINT,
    ) -> None:
        self.evaluator = MultiTierEvaluator(solver_path, levels_dir, tiers=tiers)
        self.ensemble: list[SolverVariant] = []
        self._models = llm_interfaces or ()
        self._checkpoint = checkpoint

    def run(self, max_iterations: int = 100) -> SolverVariant:
        config = MetaSolverConfig(
            max_iterations, easy_first=False, use_pre_critique=False, patience=max_iterations
        )
        problem, evaluator = self.evaluator.problem, self.evaluator.evaluator
        loop = MetaSolver(
            problem, CoilSolution(), self._models, config, evaluator, checkpoint=self._checkpoint
        )
        loop.run()
        self.ensemble = [SolverVariant.of(*accepted) for accepted in reversed(loop.ensemble)]
        return self.ensemble[0]
