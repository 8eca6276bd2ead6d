"""From a prompt to a first design."""

from soldermask.draft.consultation import Call, Consultation, total_usage
from soldermask.draft.form import DRAFT_SCHEMA, design_in
from soldermask.model.design import Design
from soldermask.model.design_file import DesignError
from soldermask.tools.guide import guide
from soldermask_base.errors import InputError
from soldermask_base.llm import Outcome, Usage

MAX_PROMPT = 50_000

_TASK = """\
# Design a circuit board

You are an experienced electronics engineer. Design the complete circuit for the board below. \
Software will find each part, check the circuit, lay it out and route it, and it adds nothing: \
include every connector, decoupling capacitor, pull-up, protection part and means of programming \
that a working board needs, with values and ratings worked out."""
_REPLY = """\
## Your reply

One JSON object: `name` (short, as in usb-c-supply), `description` (one sentence), `board` \
(`layers`, 2 or 4; `width_mm` and `height_mm`, null unless a size is asked for), `parts` and \
`nets`."""


class DraftError(InputError):
    """The model gave no design, so there is nothing to build."""

    def __init__(self, backend: str, calls: tuple[Call, ...]) -> None:
        self.backend, self.calls = backend, calls
        super().__init__(backend, calls)

    def __str__(self) -> str:
        last = self.calls[-1]
        return f"{self.backend} gave no design ({last.outcome}): {last.detail}"

    @property
    def usage(self) -> Usage:
        return total_usage(self.calls)

    @property
    def outage(self) -> bool:
        """The service or the account is at fault, so this says nothing about the model."""
        return self.calls[-1].outcome.is_outage


def checked_prompt(prompt: str) -> str:
    prompt = prompt.strip().encode(errors="replace").decode()
    if not prompt:
        raise InputError("the prompt is empty; say what the board should do")
    if len(prompt) > MAX_PROMPT:
        raise InputError(f"the prompt is longer than the limit of {MAX_PROMPT:,} characters")
    return prompt


def draft(model: Consultation) -> Design:
    """A reply that is no valid design goes back once, with its faults. Raises `DraftError`."""
    brief = "\n\n".join([_TASK, model.purpose(""), guide(), _REPLY])
    for step in ("draft", "draft-again"):
        reply = model.ask(step, brief, DRAFT_SCHEMA)
        if reply.ok:
            try:
                return design_in(reply.data)
            except DesignError as error:
                model.unusable(str(error))
        elif reply.outcome is not Outcome.MALFORMED:
            break
        brief += (
            f"\n\n## An earlier reply could not be read\n\n{reply.text}\n\n"
            f"Write it again in full, and mend this: {model.calls[-1].detail}"
        )
    raise DraftError(model.backend.name, tuple(model.calls))
