"""Replies kept on disk, so that a run that is killed and resumed pays for none of them twice."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import orjson

from soldermask_base.errors import InputError
from soldermask_base.files import write_atomic
from soldermask_base.llm.messages import Backend, Outcome, Reply, Request, ToolCall, Usage

_VERSION = 1


@dataclass(frozen=True, slots=True)
class Recorded:
    """Asks `backend` only what `folder` has no reply to. What a user can cure is not kept.

    That is an outage, or a prompt too long for the server as it is set up.
    """

    backend: Backend
    folder: Path

    @property
    def name(self) -> str:
        return self.backend.name

    def ask(self, request: Request) -> Reply:
        path = self._path(request)
        if path.exists():
            return _load(path)
        reply = self.backend.ask(request)
        if not (reply.outcome.is_outage or reply.outcome is Outcome.PROMPT_TOO_LONG):
            record = {"version": _VERSION, "backend": self.name, "reply": reply}
            write_atomic(path, orjson.dumps(record))
        return reply

    def forget(self, request: Request) -> None:
        """Has `request` go to the backend again."""
        self._path(request).unlink(missing_ok=True)

    def _path(self, request: Request) -> Path:
        asked = hashlib.sha256(f"{self.name} {request.max_tokens}".encode()).hexdigest()[:8]
        return self.folder / f"{request.key}-{asked}.json"


def _load(path: Path) -> Reply:
    try:
        record = orjson.loads(path.read_bytes())
        if record["version"] <= _VERSION:
            saved = record["reply"]
            outcome, usage = Outcome(saved["outcome"]), Usage(**saved["usage"])
            calls = tuple(ToolCall(**call) for call in saved.get("calls", ()))
            text, data, detail = saved["text"], saved["data"], saved["detail"]
            return Reply(outcome, text, data, usage, detail, calls, saved.get("state"))
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a saved reply; delete it to ask again") from None
    raise InputError(f"{path}: this saved reply needs a newer soldermask")
