"""What a build is given: a prompt, a design or a design file, and what lies beside that file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from soldermask.model.circuit import Circuit
from soldermask.model.design import Design
from soldermask.model.design_file import valid_design
from soldermask.model.finding import Finding
from soldermask.repair import History
from soldermask.verdict.asked import departures
from soldermask.workspace.folder import DESIGN, VERDICT
from soldermask.workspace.log import Log, read_log
from soldermask.workspace.model_steps import is_prompt

_NOT_APPLIED = (
    "the prompt changed nothing: beside a design it only says what the board is for."
    ' To change a built board, run soldermask revise DIR "WORDS"'
)


@dataclass(frozen=True, slots=True)
class Given:
    design: Design | None
    """None if it is yet to be drafted."""
    prompt: str | None
    history: History | None = None
    file: Path | None = None
    log: Log = field(default_factory=Log)
    """That of the build whose `design.json` the file is, if it is one."""

    @classmethod
    def of(cls, design: Design | History | Path | str | None, prompt: str | None) -> "Given":
        if isinstance(design, History):
            return cls(valid_design(design.kept), prompt, design)
        if design is None or (isinstance(design, str) and prompt is None and is_prompt(design)):
            return cls(None, prompt if design is None else design)
        if isinstance(design, Design):
            return cls(valid_design(design), prompt)
        file = Path(design)
        log = read_log(file.parent) if _is_built(file) else Log()
        return cls(valid_design(design), prompt, None, file, log)

    def departures(self, circuit: Circuit, history: History | None) -> Iterator[Finding]:
        """Tells where a circuit departs from the prompt, or else from its own description."""
        draft = history.draft if history else None
        prompt = (history and history.prompt) or self.prompt
        asked = prompt or (draft or circuit.design).description
        yield from departures(asked, circuit, draft, self.log.requests)
        is_new = prompt and prompt.strip() != self.log.prompt
        if self.file and is_new and circuit.design == self.design:
            code = "asked.not_applied" if _is_built(self.file) else "prompt.not_applied"
            yield Finding(code, "warning", _NOT_APPLIED)


def _is_built(file: Path) -> bool:
    return file.name == DESIGN and file.with_name(VERDICT).exists()
