"""A backend whose replies are written by the test."""

import json
import re

from soldermask.model.design import Design
from soldermask.model.design_file import design_json
from soldermask_base.llm import Outcome, Reply, Usage


class Scripted:
    """Each reply is a design, JSON data, an `Outcome`, or a function of the request giving one."""

    name = "scripted"

    def __init__(self, *replies):
        self.replies = list(replies)
        self.requests = []

    def ask(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0)
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Outcome):
            return Reply(reply, detail=f"scripted {reply}")
        data = json.loads(design_json(reply)) if isinstance(reply, Design) else reply
        return Reply(Outcome.OK, json.dumps(data), data, Usage(100, 10))


def as_shown(changes=None, rejected=(), unsupported=()):
    """Answers a wiring turn with the wiring in its brief, but for `{"U1.VDD": "3V3"}`."""

    def answer(request):
        pins = {}
        for ref, part in request.schema["properties"]["pins"]["properties"].items():
            line = re.search(rf"^{ref}[,.] .*\n  (.*)", request.prompt, re.MULTILINE)[1]
            nets = [entry.rpartition(" = ")[2] for entry in line.split(" | ")]
            pins[ref] = {
                name: (changes or {}).get(f"{ref}.{name}", "" if net == "-" else net)
                for name, net in zip(part["properties"], nets, strict=True)
            }
        return {"pins": pins, "rejected": list(rejected), "unsupported": list(unsupported)}

    return answer
