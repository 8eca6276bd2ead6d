"""The loop on a problem that is not Coil, and the manual's examples."""

import re
from pathlib import Path

import pytest

from coil import (
    Difficulty,
    EvalResult,
    Evaluator,
    LLMInterface,
    MetaSolver,
    MetaSolverConfig,
    Problem,
    Solution,
    TestCase,
)


class Guess(Solution):
    def __init__(self, number=0):
        self.number = number

    def clone(self):
        return Guess(self.number)

    def apply_modification(self, modification):
        self.number = int(re.search("[0-9]+", modification["raw_text"])[0])
        return True

    def execute(self, test_case):
        return self.number

    def serialize(self):
        return f"guess {self.number}"


class Hundred(Problem):
    def describe(self):
        return "Guess the number."

    def describe_current_approach(self):
        return "A constant."

    def get_test_cases(self, difficulty):
        return [TestCase("only", None, difficulty, 100)] if difficulty is Difficulty.HARD else []

    def evaluate(self, solution, test_case):
        miss = abs(solution.execute(test_case) - test_case.expected)
        return EvalResult(test_case.id, 1 - miss / 100, 0, miss == 0)


class Prose(LLMInterface):
    name = "prose"

    def generate(self, prompt, temperature=0.7):
        return """1. Halfway is a sound bet, so let us take 50.
2. Small numbers are always more likely: say 10.
3. People love round figures, which suggests 100."""

    def critique(self, idea, problem_context):
        return 1.0, "fine"


def test_prose_ideas_improve_any_problem_and_resume(tmp_path):
    for _ in range(2):
        config = MetaSolverConfig(verbose=False)
        solver = MetaSolver(Hundred(), Guess(), [Prose()], config, checkpoint=tmp_path / "c.json")
        assert (solver.run().number, solver.current_score) == (100, 1)
        assert [attempt.accepted for attempt in solver.history.attempts] == [True, False, True]


@pytest.mark.parametrize("page", ["coil.md", "coil-meta.md"])
def test_the_manuals_example_runs(page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    [example] = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec(example, {})


def test_the_evaluator_runs_one_difficulty_or_all():
    evaluator = Evaluator(Hundred())
    assert evaluator.eval_difficulty(Guess(75), Difficulty.EASY) == []
    hard = evaluator.eval_difficulty(Guess(75), Difficulty.HARD)
    assert evaluator.full_eval(Guess(75)) == hard == [EvalResult("only", 0.75, 0, False)]
