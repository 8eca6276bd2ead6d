"""OpenAI's Responses API. The pages named are under developers.openai.com/api/docs/."""

import json
import re

from wire_formats.common import is_object, nodes, pieces, require, require_typed, signature

# guides/structured-outputs, "Supported schemas"
UNSUPPORTED = {"allOf", "oneOf", "not", "if", "then", "else", "dependentRequired"}


def error(status, message):
    name = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}
    return {"error": {"type": name.get(status, "api_error"), "message": message}}


def check(path, body, server):
    # models
    reasons = not body["model"].startswith("gpt-4")
    most = 128_000 if reasons else 16_384
    require(body.get("max_output_tokens", 0) <= most, "max_output_tokens is too large")
    # guides/reasoning
    require(not (reasons and "temperature" in body), "Unsupported parameter: 'temperature'")
    require(reasons or "reasoning" not in body, "Unsupported parameter: 'reasoning.effort'")
    output = body.get("text", {}).get("format", {})
    if output.get("strict"):
        require(re.fullmatch(r"[\w-]{1,64}", output["name"]), "Invalid 'text.format.name'")
        check_strict(output["schema"])
    # guides/function-calling: in this API a function is strict unless it says otherwise.
    for tool in body.get("tools", ()):
        if tool.get("strict", True):
            check_strict(tool["parameters"])
    check_items(body)


def check_strict(schema):
    require(schema.get("type") == "object", "Invalid schema: the root must be an object")
    names, values = [], []
    for node, depth in nodes(schema):
        require_typed(node, "Invalid schema: it must have a 'type' key")
        require(not node.keys() & UNSUPPORTED, f"Invalid schema: {node.keys() & UNSUPPORTED}")
        require("$ref" not in node or len(node) == 1, "Invalid schema: $ref has other keywords")
        if is_object(node):
            require(depth <= 10, "Invalid schema: over 10 levels of nesting")
            require(node.get("additionalProperties") is False, "Invalid schema: an open object")
            missing = node.get("properties", {}).keys() - set(node.get("required", ()))
            require(not missing, f"Invalid schema: {missing} must be required")
        names += node.get("properties", ())
        values += node.get("enum", ())
    require(len(names) <= 5000, "Invalid schema: over 5000 properties")
    require(len(values) <= 1000, "Invalid schema: over 1000 enum values")
    characters = sum(len(str(each)) for each in (*names, *values))
    require(characters <= 120_000, "Invalid schema: over 120000 characters of names and values")


def check_items(body):
    """guides/function-calling, and guides/reasoning on "Encrypted reasoning items"."""
    ids = {"function_call": [], "function_call_output": []}
    thought = None
    for item in body["input"]:
        if item.get("type") == "reasoning":
            whole = item.get("encrypted_content") == signature(item["id"])
            require(whole or body.get("store", True), f"Item with id {item['id']} not found")
            thought = item["id"].removeprefix("rs_")
        elif item.get("type") in ids:
            ids[item["type"]].append(item["call_id"])
            if item["type"] == "function_call" and "id" in item:
                own = item["id"].startswith(f"fc_{thought}_")
                require(own, "a function_call was provided without its 'reasoning' item")
    require(sorted(ids["function_call"]) == sorted(ids["function_call_output"]), "No tool output")


def events(body, turn):
    for number, event in enumerate(_events(body, turn)):
        yield {**event, "sequence_number": number}


def _events(body, turn):
    step = len(body["input"])
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": body["model"]}
    head |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    yield {"type": "response.created", "response": {**head, "status": "in_progress", "output": []}}
    items = list(_items(body, turn, step))
    for index, (started, stream, whole, done) in enumerate(items):
        place = {"output_index": index}
        yield {"type": "response.output_item.added", **place, "item": started}
        inner = {**place, "item_id": started["id"], "content_index": 0}
        yield from (
            {"type": f"response.{stream}.delta", **inner, "delta": it} for it in pieces(whole)
        )
        if stream:
            name = {"output_text": "text", "refusal": "refusal"}.get(stream, "arguments")
            yield {"type": f"response.{stream}.done", **inner, name: whole}
        yield {"type": "response.output_item.done", **place, "item": {**started, **done}}
    if turn.ending == "dropped":
        return
    usage = {
        "input_tokens": turn.prompt_tokens,
        "input_tokens_details": {"cached_tokens": 5},
        "output_tokens": turn.output_tokens,
        "output_tokens_details": {"reasoning_tokens": 3},
        "total_tokens": turn.prompt_tokens + turn.output_tokens,
    }
    status = {"cut": "incomplete", "failed": "failed"}.get(turn.ending, "completed")
    output = [{**started, **done} for started, _, _, done in items]
    response = {**head, "status": status, "output": output, "usage": usage}
    if turn.ending == "cut":
        response["incomplete_details"] = {"reason": "max_output_tokens"}
    yield {"type": f"response.{status}", "response": response}


def _items(body, turn, step):
    """Each item as it starts, the name and text of its stream, and what it gains at its end."""
    sealed = "reasoning.encrypted_content" in body.get("include", ())
    secret = {"encrypted_content": signature(f"rs_{step}")} if sealed else {}
    yield {"type": "reasoning", "id": f"rs_{step}", "summary": []}, "", "", secret
    calls = turn.calls(body)
    for number, (name, arguments) in enumerate(calls):
        ids = {"id": f"fc_{step}_{number}", "call_id": f"call_{step}_{number}"}
        call, text = {"type": "function_call", **ids, "name": name}, json.dumps(arguments)
        yield {**call, "arguments": ""}, "function_call_arguments", text, {"arguments": text}
    if not calls:
        part = {"type": "output_text", "text": turn.text, "annotations": []}
        if turn.ending == "refused":
            part = {"type": "refusal", "refusal": turn.text}
        message = {"type": "message", "id": f"msg_{step}", "role": "assistant", "content": []}
        done = {"status": "completed", "content": [part]}
        yield {**message, "status": "in_progress"}, part["type"], turn.text, done
