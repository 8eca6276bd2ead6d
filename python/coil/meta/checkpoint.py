"""The loop's state on disk, written atomically and read back to resume."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from coil.meta.history import Attempt, failure_analysis
from coil.meta.ideas import Idea
from coil.meta.proposers import Progress
from soldermask_base.errors import InputError
from soldermask_base.files import write_atomic

_VERSION = 1


@dataclass(frozen=True)
class Saved:
    iteration: int
    fruitless: int
    solution: str
    tried: list[tuple[Idea, Attempt]]


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    # A hexadecimal digest of all that the scores depend on.
    run: str

    def save(self, progress: Progress) -> None:
        solution = config = progress.solution.serialize()
        with suppress(orjson.JSONDecodeError):
            config = orjson.loads(solution)
        ideas = progress.memory.ideas
        content = {
            "version": _VERSION,
            "run": self.run,
            "iteration": progress.iteration,
            "fruitless": progress.fruitless,
            "solution": solution,
            "config": config,
            "score": progress.trial.score,
            "results": progress.trial.results,
            "failures": failure_analysis(progress.trial.results),
            "ideas": [_row(ideas[it.idea_id], it) for it in progress.history.attempts],
        }
        write_atomic(self.path, orjson.dumps(content, default=repr, option=orjson.OPT_INDENT_2))

    def load(self) -> Saved | None:
        """This run's state, if there is any. Another run's is set aside, to be found again."""
        if self.path.exists():
            run, saved = _read(self.path)
            if run == self.run:
                return saved
            self.path.replace(self._aside(run))
        if not self._aside(self.run).exists():
            return None
        self._aside(self.run).replace(self.path)
        return _read(self.path)[1]

    def _aside(self, run: str) -> Path:
        return self.path.with_stem(f"{self.path.stem}-{run}")


def _row(idea: Idea, attempt: Attempt) -> dict[str, Any]:
    return {
        "id": idea.id,
        "attempted": bool(attempt.implementation),
        "success": attempt.accepted,
        "scoreDelta": attempt.improvement_over_baseline,
        "approach": idea.extracted_approach,
        "source": idea.source_llm,
        "text": idea.raw_text,
        "candidate": attempt.implementation,
        "score": attempt.aggregate_score,
        "reason": attempt.rejection_reason,
    }


def _from_row(row: dict[str, Any]) -> tuple[Idea, Attempt]:
    idea = Idea.of(str(row["text"]), row["source"])
    score, delta = float(row["score"] or 0), float(row["scoreDelta"])
    return idea, Attempt(idea.id, row["candidate"], [], score, delta, row["success"], row["reason"])


def _read(path: Path) -> tuple[str, Saved]:
    try:
        content = orjson.loads(path.read_bytes())
        if content["version"] <= _VERSION:
            tried = [_from_row(row) for row in content["ideas"]]
            counts = int(content["iteration"]), int(content["fruitless"])
            return bytes.fromhex(content["run"]).hex(), Saved(*counts, content["solution"], tried)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a checkpoint; move it away or name another file") from None
    raise InputError(f"{path}: written by a later release; resuming it needs a newer soldermask")
