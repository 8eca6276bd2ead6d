"""Replies kept on disk, so that a run that is killed and resumed pays for none of them twice."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import orjson

from soldermask_base.errors import InputError
from soldermask_base.files import write_atomic
from soldermask_base.llm.messages import Backend, Outcome, Reply, Request, ToolCall, Usage

_VERSION = 2
# Any other ending may be cured by the service, the user or another try. Version 1 saved some.
_FINAL = (Outcome.OK, Outcome.REFUSED, Outcome.MALFORMED)
# Version 1 had this limit in the file name of every request that set none.
_UNCAPPED = 32_000


@dataclass(frozen=True, slots=True)
class Recorded:
    """Asks `backend` only what `folder` has no reply to. No outage or cut-off is kept."""

    backend: Backend
    folder: Path

    @property
    def name(self) -> str:
        return self.backend.name

    def ask(self, request: Request) -> Reply:
        path = self._path(request)
        if path.exists() and (saved := _load(path)):
            return saved
        reply = self.backend.ask(request)
        if reply.outcome in _FINAL:
            record = {"version": _VERSION, "backend": self.name, "reply": reply}
            write_atomic(path, orjson.dumps(record))
        return reply

    def forget(self, request: Request) -> None:
        """Has `request` go to the backend again."""
        self._path(request).unlink(missing_ok=True)

    def _path(self, request: Request) -> Path:
        limit = request.max_tokens or _UNCAPPED
        asked = hashlib.sha256(f"{self.name} {limit}".encode()).hexdigest()[:8]
        return self.folder / f"{request.key}-{asked}.json"


def _load(path: Path) -> Reply | None:
    try:
        record = orjson.loads(path.read_bytes())
        if record["version"] <= _VERSION:
            saved = record["reply"]
            if saved["outcome"] not in _FINAL:
                return None
            outcome, usage = Outcome(saved["outcome"]), Usage(**saved["usage"])
            calls = tuple(ToolCall(**call) for call in saved.get("calls", ()))
            text, data, detail = saved["text"], saved["data"], saved["detail"]
            return Reply(outcome, text, data, usage, detail, calls, saved.get("state"))
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a saved reply; delete it to ask again") from None
    raise InputError(f"{path}: this saved reply needs a newer soldermask")
