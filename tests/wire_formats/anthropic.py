"""Anthropic's Messages API. The pages named are under platform.claude.com/docs/en/."""

import json

from wire_formats.common import THOUGHT, is_object, nodes, pieces, require, require_typed, signature

# about-claude/models/overview
MOST_OUTPUT = {"claude-opus-4-1": 32_000, "claude-haiku-4-5": 64_000}
# build-with-claude/structured-outputs/schema-rules
UNSUPPORTED = {
    *("oneOf", "not", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "maxItems"),
}
STOP_REASONS = {
    "stop": "end_turn",
    "cut": "max_tokens",
    "refused": "refusal",
    "failed": "schema_enforcement_failed",
}


def error(status, message):
    name = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}
    return {"type": "error", "error": {"type": name.get(status, "api_error"), "message": message}}


def check(path, body, server):
    most, asked = MOST_OUTPUT.get(body["model"], 128_000), body["max_tokens"]
    require(asked <= most, f"max_tokens: {asked} > {most}, which is the maximum allowed")
    # build-with-claude/extended-thinking
    thinking = body.get("thinking", {})
    require(thinking.get("budget_tokens", 0) < asked, "max_tokens must exceed the thinking budget")
    if thinking.get("type") in ("enabled", "adaptive"):
        require(body.get("temperature", 1) == 1, "temperature must be 1 while thinking")
    strict = [tool["input_schema"] for tool in body.get("tools", ()) if tool.get("strict")]
    if output := body.get("output_config", {}).get("format"):
        strict.append(output["schema"])
    check_schemas(strict)
    check_turns(body)


def check_schemas(schemas):
    optional = unions = 0
    for node in (node for schema in schemas for node, _ in nodes(schema)):
        require_typed(node, "Schema type is missing")
        require(not node.keys() & UNSUPPORTED, f"{node.keys() & UNSUPPORTED} is not supported")
        require(node.get("minItems", 0) <= 1, "minItems over 1 is not supported")
        if is_object(node):
            require(node.get("additionalProperties") is False, "additionalProperties must be false")
        for name, each in node.get("properties", {}).items():
            optional += name not in node.get("required", ())
            unions += "anyOf" in each or isinstance(each.get("type"), list)
    # build-with-claude/structured-outputs, "Schema complexity limits". The 5.6 models allow more.
    require(optional <= 24, f"Schema is too complex: {optional} optional parameters")
    require(unions <= 16, f"Schema is too complex: {unions} parameters with union types")


def check_turns(body):
    turns, open_calls = body["messages"], []
    for number, turn in enumerate(turns):
        blocks = turn["content"]
        # agents-and-tools/tool-use/handle-tool-calls: the results come next, and come first.
        results = [it.get("tool_use_id") for it in blocks[: len(open_calls)]]
        require(set(results) == set(open_calls), "tool_use ids lack tool_result blocks")
        require(
            all(it["type"] != "tool_result" for it in blocks[len(open_calls) :]),
            "a tool_result has no tool_use",
        )
        open_calls = [it["id"] for it in blocks if it["type"] == "tool_use"]
        if open_calls:
            require(body.get("tools"), "tool_use blocks need tools to be defined")
            # build-with-claude/thinking-troubleshooting: thinking comes back whole, and is bound
            # to the system prompt, the tools and the messages before it.
            first = blocks[0]
            require(first["type"] == "thinking", "expected a thinking block before tool_use")
            expected = sign(body, turns[:number], first["thinking"])
            require(first["signature"] == expected, "invalid signature in a thinking block")
    require(not open_calls, "tool_use ids lack tool_result blocks")


def sign(body, earlier, thought):
    return signature(body.get("system"), body.get("tools"), earlier, thought)


def events(body, turn):
    usage = {"input_tokens": turn.prompt_tokens - 5, "cache_read_input_tokens": 5}
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
    message = {**head, "content": [], "usage": {**usage, "output_tokens": 1}}
    yield {"type": "message_start", "message": message}
    yield {"type": "ping"}
    signed = {"type": "signature_delta", "signature": sign(body, body["messages"], THOUGHT)}
    thought = [{"type": "thinking_delta", "thinking": THOUGHT}, signed]
    blocks = [({"type": "thinking", "thinking": "", "signature": ""}, thought)]
    calls = turn.calls(body)
    for number, (name, arguments) in enumerate(calls):
        call = {"id": f"toolu_{len(body['messages'])}_{number}", "name": name, "input": {}}
        parts = pieces(json.dumps(arguments))
        deltas = [{"type": "input_json_delta", "partial_json": it} for it in parts]
        blocks.append(({"type": "tool_use", **call}, deltas))
    if not calls:
        deltas = [{"type": "text_delta", "text": it} for it in pieces(turn.text)]
        blocks.append(({"type": "text", "text": ""}, deltas))
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": it} for it in deltas)
        yield {"type": "content_block_stop", "index": index}
    if turn.ending != "dropped":
        reason = "tool_use" if calls and turn.ending == "stop" else STOP_REASONS[turn.ending]
        usage = {"output_tokens": turn.output_tokens}
        yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
        yield {"type": "message_stop"}
