"""Runs a solution over tiers of cases, and stops at the first tier that rules it out."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from coil.compare import EvalResult, mean_score
from coil.meta.interfaces import Difficulty, MetaSolverConfig, Problem, Solution, TestCase
from soldermask_base.errors import InputError
from soldermask_base.executor import Executor, InProcess

# The problem travels with each job, so a large tier is sent in this many batches at most.
_MOST_BATCHES = 64


@dataclass(frozen=True)
class Tier:
    name: str
    cases: Sequence[TestCase]
    min_pass_rate: float = 0.0
    weight: float = 1.0


@dataclass(frozen=True)
class Trial:
    by_tier: dict[str, list[EvalResult]]
    # The weighted mean of the tiers' means. A tier that was not run counts as 0.
    score: float
    rejection: str | None

    @property
    def results(self) -> list[EvalResult]:
        return [result for results in self.by_tier.values() for result in results]


# Given a tier and its results, the reason to go no further, if there is one.
Gate = Callable[[Tier, list[EvalResult]], str | None]


class Evaluator:
    """By default there is a tier for each difficulty, weighted so that the score is the mean."""

    def __init__(
        self,
        problem: Problem,
        config: MetaSolverConfig | None = None,
        *,
        tiers: Sequence[Tier] | None = None,
        executor: Executor | None = None,
    ) -> None:
        self.problem = problem
        self.config = config or MetaSolverConfig()
        self.executor = executor or InProcess()
        if tiers is None:
            strata = ((it.value, problem.get_test_cases(it)) for it in Difficulty)
            tiers = [Tier(name, cases, weight=len(cases)) for name, cases in strata if cases]
        _check_tiers(tiers)
        self.tiers = tiers

    def eval_cases(self, solution: Solution, cases: Sequence[TestCase]) -> list[EvalResult]:
        size = math.ceil(len(cases) / _MOST_BATCHES) or 1
        batches = [cases[start : start + size] for start in range(0, len(cases), size)]
        done = self.executor.map(partial(_evaluate, self.problem, solution), batches)
        return [result for batch in done for result in batch]

    def eval_difficulty(self, solution: Solution, difficulty: Difficulty) -> list[EvalResult]:
        return self.eval_cases(solution, self.problem.get_test_cases(difficulty))

    def full_eval(self, solution: Solution) -> list[EvalResult]:
        return self.eval_cases(solution, [case for tier in self.tiers for case in tier.cases])

    def trial(self, solution: Solution, gates: Sequence[Gate] = ()) -> Trial:
        by_tier, total, rejection = {}, 0.0, None
        for tier in self.tiers:
            by_tier[tier.name] = results = self.eval_cases(solution, tier.cases)
            total += tier.weight * mean_score(results)
            if rejection := next(filter(None, (gate(tier, results) for gate in gates)), None):
                break
        return Trial(by_tier, total / sum(tier.weight for tier in self.tiers), rejection)


def _evaluate(problem: Problem, solution: Solution, cases: Sequence[TestCase]) -> list[EvalResult]:
    return [problem.evaluate(solution, case) for case in cases]


def _check_tiers(tiers: Sequence[Tier]) -> None:
    if not tiers:
        raise InputError("there are no test cases to evaluate")
    for tier in tiers:
        if not tier.cases:
            raise InputError(f"tier {tier.name} is empty")
        if not 0 < tier.weight < math.inf:
            raise InputError(f"the weight of tier {tier.name} must be above 0")
        if not 0 <= tier.min_pass_rate <= 1:
            raise InputError(f"the pass rate of tier {tier.name} must be from 0 to 1")
    names = [f"tier {tier.name}" for tier in tiers]
    names += [f"case {case.id}" for tier in tiers for case in tier.cases]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{name} is given more than once")


def pass_rate_gate(tier: Tier, results: list[EvalResult]) -> str | None:
    rate = sum(result.success for result in results) / len(results)
    if rate < tier.min_pass_rate:
        return f"Tier {tier.name} passes {rate:.0%}, below its {tier.min_pass_rate:.0%}"
    return None


def regression_gate(solved_before: set[str]) -> Gate:
    def gate(tier: Tier, results: list[EvalResult]) -> str | None:
        lost = [it for it in results if not it.success and it.test_case_id in solved_before]
        if lost:
            return f"Regression on {lost[0].test_case_id} in tier {tier.name}: no longer solved"
        return None

    return gate


def easy_gate(least: float, baseline: Trial, tolerance: float) -> Gate:
    """Holds the easy tier to `least`, or to the baseline's score less `tolerance` if lower."""

    def gate(tier: Tier, results: list[EvalResult]) -> str | None:
        if tier.name != Difficulty.EASY.value:
            return None
        needed = min(least, mean_score(baseline.by_tier[tier.name]) - tolerance)
        score = mean_score(results)
        return f"Easy cases score {score:.6f}, below {needed:.6f}" if score < needed else None

    return gate
