"""The recorded conversations of `suite/conversations`, and a backend that plays one by hand."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from soldermask_base.llm import ByHand

FOLDER = Path(__file__).parents[1] / "suite/conversations"


def recorded(kind):
    """Returns the conversations of `with-lookups`, `without-lookups` or `revisions`, by name."""
    paths = sorted((FOLDER / kind).glob("*.json"))
    return {path.stem: json.loads(path.read_bytes()) for path in paths}


@dataclass
class Played:
    """Answers each by-hand request with the next recorded reply, and counts the characters."""

    folder: Path
    replies: list
    sizes: list = field(default_factory=list)
    """For each call: its label, the request's characters, the reply's, and if it was a look-up."""
    name = "by-hand"

    def ask(self, request):
        by_hand, text = ByHand(self.folder, timeout=0), self.replies[len(self.sizes)]
        text = json.dumps(text, separators=(",", ":"), ensure_ascii=False)
        by_hand.ask(request)
        asked = (self.folder / f"{request.key}.request.md").read_text("utf-8")
        (self.folder / f"{request.key}.reply.txt").write_text(text, "utf-8")
        reply = by_hand.ask(request)
        self.sizes.append((request.label, len(asked), len(text), bool(reply.calls)))
        return reply
