"""Chat Completions, from a server that refuses whatever vLLM, Ollama or llama.cpp would."""

import json

from wire_formats.common import THOUGHT, nodes, pieces, require
from wire_formats.openai import error

__all__ = ["check", "error", "events"]
THINKERS = "qwen3", "gpt-"


def check(path, body, server):
    # vLLM, docs/features/tool_calling.md; Ollama says that the model "does not support tools".
    require(not body.get("tools"), '"auto" tool choice requires --enable-auto-tool-choice')
    # vllm-project/vllm issue 20409
    prompt = len(json.dumps(body["messages"])) // 4
    output = body.get("max_completion_tokens") or body.get("max_tokens") or 1
    require(
        prompt + output <= server.context,
        f"This model's maximum context length is {server.context} tokens. However, you requested "
        f"{prompt + output} tokens ({prompt} in the messages, {output} in the completion).",
    )
    # ollama/ollama issue 12561
    require(
        body.get("reasoning_effort", "none") == "none" or body["model"].startswith(THINKERS),
        f"{body['model']} does not support thinking",
    )
    # Many chat templates, Gemma's among them, demand this of every server.
    roles = [turn["role"] for turn in body["messages"] if turn["role"] != "system"]
    require(roles == ["user", "assistant"] * (len(roles) // 2) + ["user"], "roles must alternate")
    # llama.cpp, grammars/README.md
    schema = body.get("response_format", {}).get("json_schema", {}).get("schema", {})
    for node, _ in nodes(schema):
        pattern = node.get("pattern", "^$")
        require(pattern[0] + pattern[-1] == "^$", "Pattern must start with '^' and end with '$'")


def events(body, turn):
    head = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": body["model"]}

    def chunk(reason=None, **delta):
        return {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}

    yield chunk(role="assistant", content=None)
    yield chunk(reasoning_content=THOUGHT)
    field = "refusal" if turn.ending == "refused" else "content"
    yield from (chunk(**{field: it}) for it in pieces(turn.text))
    if turn.ending == "dropped":
        return
    yield chunk("length" if turn.ending == "cut" else "stop")
    if body.get("stream_options", {}).get("include_usage"):
        usage = {"prompt_tokens": turn.prompt_tokens, "completion_tokens": turn.output_tokens}
        yield {**head, "choices": [], "usage": {**usage, "total_tokens": sum(usage.values())}}
    yield "[DONE]"
