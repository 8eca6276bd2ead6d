"""Gemini's streamGenerateContent. The pages named are under ai.google.dev/gemini-api/docs/."""

import re

from wire_formats.common import THOUGHT, nodes, pieces, require, signature

# `response_json_schema` in google/genai/types.py
OUTPUT_KEYWORDS = {
    *("$id", "$defs", "$ref", "$anchor", "type", "format", "title", "description", "enum"),
    *("items", "prefixItems", "minItems", "maxItems", "minimum", "maximum", "anyOf", "oneOf"),
    *("properties", "additionalProperties", "required", "propertyOrdering"),
}
# `Schema` in the same file, which is what a function's `parameters` are read as.
FUNCTION_KEYWORDS = OUTPUT_KEYWORDS - {"$id", "$anchor", "prefixItems", "oneOf"} | {
    *("default", "example", "nullable", "pattern"),
    *("minLength", "maxLength", "minProperties", "maxProperties"),
}
FINISH_REASONS = {
    "stop": "STOP",
    "cut": "MAX_TOKENS",
    "refused": "SAFETY",
    "failed": "MALFORMED_FUNCTION_CALL",
}


def error(status, message):
    name = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED"}
    return {"error": {"code": status, "message": message, "status": name.get(status, "INTERNAL")}}


def check(path, body, server):
    config = body.get("generationConfig", {})
    # models
    most = config.get("maxOutputTokens", 0)
    require(most <= 65_536, f"the request has a maxOutputTokens value of {most}, out of range")
    if schema := config.get("responseJsonSchema"):
        check_schema(schema, OUTPUT_KEYWORDS)
        # structured-output: only Gemini 3 and later take a schema together with tools.
        require(
            not (body.get("tools") and "/gemini-2" in path),
            "Function calling with a response mime type: 'application/json' is unsupported",
        )
    for tool in body.get("tools", ()):
        for declared in tool["functionDeclarations"]:
            parameters = declared.get("parameters_json_schema") or declared["parametersJsonSchema"]
            check_function(declared["name"], parameters)
    check_turns(body["contents"])


def check_function(name, parameters):
    # `FunctionDeclaration` in google/genai/types.py
    require(re.fullmatch(r"[A-Za-z_][\w.:-]{0,63}", name), f"invalid function name {name}")
    require(parameters.get("type") == "object", f"{name}: parameters must be an object")
    check_schema(parameters, FUNCTION_KEYWORDS)


def check_schema(schema, keywords):
    for node, _ in nodes(schema):
        require(node.keys() <= keywords, f"Unknown name {node.keys() - keywords}")
        if "$ref" in node:
            require(all(key[0] == "$" for key in node), "no keyword may stand beside $ref")
        require(node.get("type") != "array" or "items" in node, "items: missing field")


def check_turns(turns):
    open_calls = []
    for number, turn in enumerate(turns):
        parts = turn["parts"]
        # function-calling: one turn answers all the calls of the turn before, in their order.
        answered = [it["functionResponse"]["name"] for it in parts if "functionResponse" in it]
        require(answered == open_calls, "function response parts do not match the call parts")
        calls = [it for it in parts if "functionCall" in it]
        open_calls = [it["functionCall"]["name"] for it in calls]
        # thought-signatures: the first call of each step comes back with its signature.
        if calls:
            signed = calls[0].get("thoughtSignature")
            require(signed == signature(number), "function call is missing a thought_signature")
    require(not open_calls, "function response parts do not match the call parts")


def events(body, turn):
    def chunk(parts):
        return {"candidates": [{"content": {"role": "model", "parts": parts}, "index": 0}]}

    yield chunk([{"text": THOUGHT, "thought": True}])
    if calls := turn.calls(body):
        parts = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in calls]
        parts[0]["thoughtSignature"] = signature(len(body["contents"]))
        yield chunk(parts)
    elif turn.ending != "refused":
        yield from (chunk([{"text": it}]) for it in pieces(turn.text))
    if turn.ending != "dropped":
        usage = {
            "promptTokenCount": turn.prompt_tokens,
            "candidatesTokenCount": turn.output_tokens - 3,
            "thoughtsTokenCount": 3,
        }
        last = {"finishReason": FINISH_REASONS[turn.ending], "index": 0}
        yield {"candidates": [last], "usageMetadata": usage}
