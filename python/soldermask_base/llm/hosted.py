"""Models behind HTTP: the three vendors, and local servers that speak OpenAI's protocol."""

from dataclasses import dataclass, replace

from soldermask_base.llm.messages import Effort, Reply, Request
from soldermask_base.llm.services import SERVICES


@dataclass(frozen=True, slots=True)
class Hosted:
    kind: str
    model: str
    # Seconds for one request, retries included. The vendors' own clients wait as long.
    timeout: float = 600.0
    # Further tries after a rate limit or a server fault, spaced as the vendor's client sees fit.
    retries: int = 4
    effort: Effort = Effort.MEDIUM

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.model}"

    def ask(self, request: Request) -> Reply:
        from soldermask_base.llm.wire import call

        reply = call(self.kind, self.model, request, timeout=self.timeout, retries=self.retries)
        # Servers quote a wrong key back in their error text.
        key = SERVICES[self.kind].key()
        return replace(reply, detail=reply.detail.replace(key, "[key]")) if key else reply
