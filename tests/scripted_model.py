"""A backend whose replies are written by the test."""

import json

from soldermask.model.design import Design
from soldermask.model.design_file import design_json
from soldermask_base.llm import Outcome, Reply, ToolCall, Usage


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
        if isinstance(data, dict) and "look_up" in data:
            calls = tuple(ToolCall(call["tool"], call["arguments"]) for call in data["look_up"])
            return Reply(Outcome.OK, usage=Usage(100, 10), calls=calls)
        return Reply(Outcome.OK, json.dumps(data), data, Usage(100, 10))


def as_shown(changes=None, rejected=(), unsupported=()):
    """A wiring turn's answer that changes nothing, but for `{"U1.VDD": "3V3", "U1.EN": ""}`."""
    changes = changes or {}
    return {
        "nets": [{"name": net, "pins": [pin]} for pin, net in changes.items() if net],
        "disconnect": [pin for pin, net in changes.items() if not net],
        "rejected": list(rejected),
        "unsupported": list(unsupported),
    }


def look_up(tool, **arguments):
    return {"look_up": [{"tool": tool, "arguments": arguments}]}
