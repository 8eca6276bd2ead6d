"""Short lines on how a model's reply is coming along, for whoever waits for it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

# A count is reported no more often than this, so that a log is not flooded.
_QUIET_SECONDS = 5.0

_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


@contextmanager
def reporting(callback: Callable[[str], None]) -> Iterator[None]:
    """Passes `callback` the progress of each request made inside. Another thread may call it."""
    token = _listener.set(callback)
    try:
        yield
    finally:
        _listener.reset(token)


@dataclass(slots=True)
class Progress:
    """One request's line to the listener of the thread that made the request."""

    listener: Callable[[str], None] | None = field(default_factory=_listener.get)
    _activity: str = ""
    _told: float = 0.0

    def say(self, line: str) -> None:
        self._activity = ""
        if self.listener:
            self.listener(line)

    def count(self, activity: str, characters: int) -> None:
        """Reports a new activity at once, and more of the same one every few seconds."""
        now = time.monotonic()
        if activity != self._activity or now - self._told >= _QUIET_SECONDS:
            self.say(f"{activity}, {characters:,} characters" if characters else activity)
            self._activity, self._told = activity, now
