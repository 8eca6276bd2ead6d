"""What the client does about refusals, limits, cut-offs and slow replies."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from model_questions import ASK, RED, SCHEMA, WITH_TOOLS, each_kind
from model_server import completion, failure
from soldermask_base.errors import InputError
from soldermask_base.llm import Outcome, Recorded, Request, Usage, backend, hosted, reporting

LIMITS = {
    "gemini": lambda body: body["generationConfig"].get("maxOutputTokens"),
    "anthropic": lambda body: body["max_tokens"],
    "openai": lambda body: body.get("max_output_tokens"),
    "local": lambda body: body.get("max_tokens"),
}
EFFORTS = {
    "gemini": lambda body: body["generationConfig"]["thinkingConfig"]["thinking_level"].lower(),
    "anthropic": lambda body: body["output_config"]["effort"],
    "openai": lambda body: body["reasoning"]["effort"],
    "local": lambda body: body.get("reasoning_effort"),
}
THINKERS = {"local": "local:qwen3"}


@pytest.fixture
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr(hosted, "time", SimpleNamespace(sleep=pauses.append))
    return pauses


@pytest.fixture
def lines():
    lines = []
    with reporting(lines.append):
        yield lines


def sent(server, field):
    return [field(body) for _, _, body in server.requests]


@each_kind
def test_a_refusal_is_an_outage_and_is_not_saved(server, kind, tmp_path):
    server.replies += [failure(kind, 400, "This organization has been disabled.")] * 3
    reply = Recorded(backend(kind), tmp_path).ask(WITH_TOOLS)
    assert (reply.outcome, reply.outcome.is_outage) == (Outcome.REJECTED, True)
    assert "has been disabled" in reply.detail
    assert not any(tmp_path.iterdir())


def test_geminis_refusal_of_a_region_is_taken_at_its_word(server):
    status, body, _ = failure("gemini", 400, "User location is not supported for the API use.")
    body["error"]["status"] = "FAILED_PRECONDITION"
    server.replies.append((status, body))
    assert backend("gemini").ask(ASK).outcome is Outcome.REJECTED
    assert len(server.requests) == 1


@pytest.mark.parametrize("outcome", ["schema_too_big", "cut_off"])
def test_what_the_first_release_saved_in_error_is_asked_again(server, tmp_path, outcome):
    saved = {"outcome": outcome, "text": "", "data": None, "usage": {}, "detail": "400"}
    path = tmp_path / "reply-cb7bc505c7f7df8a-003eec86.json"
    path.write_text(json.dumps({"version": 1, "backend": "local:default", "reply": saved}))
    server.play("local", [RED])
    assert Recorded(backend("local"), tmp_path).ask(ASK).ok
    assert json.loads(path.read_text())["reply"]["outcome"] == "ok"


@each_kind
def test_a_schema_that_is_refused_goes_in_the_prompt_from_then_on(server, kind):
    server.replies.append(failure(kind, 400, "Request contains an invalid argument."))
    server.play(kind, [f"Here it is:\n```json\n{RED}\n```", RED, RED])
    model = backend(kind)
    other = replace(ASK, schema={**SCHEMA, "description": "Another."})
    for request in ASK, replace(ASK, prompt="And another."), other:
        assert model.ask(request).data == {"colour": "red"}
    bodies = sent(server, json.dumps)
    assert ['"required"' in body for body in bodies] == [True, False, False, True]
    assert r"{\"colour\":string}" in bodies[1]


@pytest.mark.parametrize(
    ("kind", "each", "count"),
    [
        ("openai", {"type": "string", "enum": [f"net{n}" for n in range(21)]}, 48),
        ("anthropic", {"type": ["string", "null"]}, 17),
        ("gemini", {"type": "string", "pattern": "^[a-z]+$"}, 1),
        ("local", {"type": "string", "pattern": "[a-z]+"}, 1),
    ],
)
def test_a_schema_beyond_the_vendors_documents_is_still_answered(server, kind, each, count):
    pins = {f"pin{number}": each for number in range(count)}
    server.play(kind, [RED])
    assert backend(kind).ask(Request("?", {**SCHEMA, "properties": pins, "required": [*pins]})).ok
    assert len(server.refusals) == 1


@pytest.mark.parametrize("kind", ["gemini", "anthropic", "openai"])
def test_a_reply_that_the_vendor_spoils_is_asked_for_in_another_way_this_once(server, kind):
    server.replies.append(completion(kind, "{", "failed"))
    server.play(kind, [RED, RED])
    model = backend(kind)
    assert model.ask(ASK).usage == Usage(22, 14)
    assert model.ask(ASK).ok
    assert ['"required"' in body for body in sent(server, json.dumps)] == [True, False, True]


@pytest.mark.parametrize("status", [404, 405])
def test_a_proxy_that_has_only_chat_completions_still_serves_as_openai(server, status):
    server.replies.append(failure("openai", status, "Not here."))
    server.play("openai", [RED, RED])
    model = backend("openai")
    assert [model.ask(ASK).ok, model.ask(ASK).ok] == [True, True]
    paths = [path.removeprefix("/openai/") for path, _, _ in server.requests]
    assert paths == ["responses", "chat/completions", "chat/completions"]


def test_an_account_that_may_not_stream_gets_its_reply_whole(server):
    refusal = "Your organization must be verified to stream this model."
    server.replies += [failure("openai", 400, refusal), completion("openai", RED)]
    assert backend("openai").ask(ASK).data == {"colour": "red"}
    assert sent(server, lambda body: bool(body.get("stream"))) == [True, False]


@pytest.mark.parametrize(
    ("spec", "cap", "limits"),
    [
        ("gemini", None, [None, None]),
        ("gemini", 100_000, [100_000, None, None]),
        ("openai:gpt-4o", None, [None, None]),
        ("openai:gpt-4o", 32_000, [32_000, None, None]),
        ("anthropic", None, [128_000, 128_000]),
        ("anthropic:claude-haiku-4-5", None, [64_000, 64_000]),
        ("anthropic:claude-opus-4-1", None, [128_000, 32_000, 32_000]),
        ("local", None, [32_000, None, None]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*deprecated")
def test_the_output_limit_is_fitted_once(server, spec, cap, limits):
    kind, model = spec.partition(":")[0], backend(spec)
    server.context = 8192
    server.play(kind, ["Red.", "Red."])
    assert all(model.ask(Request("?", max_tokens=cap)).ok for _ in range(2))
    assert sent(server, LIMITS[kind]) == limits


def test_a_prompt_beyond_the_context_is_the_servers_limit_and_not_the_models_fault(server):
    server.context = 2048
    reply = backend("local").ask(Request("word " * 2000, SCHEMA))
    assert (reply.outcome, reply.outcome.is_outage) == (Outcome.PROMPT_TOO_LONG, True)
    assert "2048 tokens" in reply.detail


@each_kind
def test_a_cut_off_is_asked_again_with_less_effort_and_both_are_counted(server, kind, lines):
    server.replies.append(completion(kind, '{"col', "cut"))
    server.play(kind, [RED, RED])
    model = backend(THINKERS.get(kind, kind), effort="high")
    reply = model.ask(ASK)
    assert (reply.data, reply.usage) == ({"colour": "red"}, Usage(22, 14))
    assert "cut off; asking again" in lines
    assert model.ask(ASK).ok
    assert sent(server, EFFORTS[kind]) == ["high", "medium", "high"]


def test_a_cut_off_at_our_own_limit_gets_more_room_and_is_never_saved(server, tmp_path):
    server.replies += [completion("local", '{"col', "cut", output_tokens=32_000)] * 2
    reply = Recorded(backend("local"), tmp_path).ask(ASK)
    assert (reply.outcome, reply.usage) == (Outcome.CUT_OFF, Usage(22, 64_000))
    assert sent(server, LIMITS["local"]) == [32_000, 128_000]
    assert not any(tmp_path.iterdir())


@each_kind
def test_a_rate_limit_is_waited_out_for_as_long_as_it_says(server, kind, pauses, lines):
    limited = failure(kind, 429, "Slow down.", Retry_After="50")
    if kind == "gemini":
        limited = failure(kind, 429, "Slow down.")
        info = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "50s"}
        limited[1]["error"]["details"] = [info]
    server.replies += [*[limited] * 6, completion(kind, RED)]
    assert backend(kind).ask(ASK).ok
    assert pauses == [50] * 6
    assert lines[0] == "rate limited; waiting 50 s"


def test_a_wait_beyond_our_patience_is_reported_at_once(server, pauses):
    server.replies.append(failure("openai", 429, "Slow down.", Retry_After="3600"))
    reply = backend("openai").ask(ASK)
    assert (reply.outcome, pauses) == (Outcome.RATE_LIMITED, [])
    assert "a wait of 3600 s" in reply.detail


@pytest.mark.parametrize(("status", "expected"), [(429, [5, 10, 20, 40]), (500, [0.5, 1, 2, 4])])
def test_with_no_wait_named_there_are_four_more_tries(server, pauses, status, expected):
    server.replies += [failure("gemini", status, "Later.")] * 6
    assert backend("gemini").ask(ASK).outcome.is_outage
    assert (pauses, len(server.requests)) == (expected, 5)


@each_kind
def test_a_stream_that_breaks_off_is_asked_for_again(server, kind, pauses):
    server.replies += [completion(kind, '{"col', "dropped"), completion(kind, RED)]
    assert backend(kind).ask(ASK).data == {"colour": "red"}


@each_kind
def test_a_reply_that_keeps_coming_outlasts_the_timeout_and_reports(server, kind, lines):
    server.replies.append(completion(kind, RED, pause=0.3))
    assert replace(backend(kind), timeout=1.1).ask(ASK).data == {"colour": "red"}
    assert lines[0].startswith("thinking")
    assert "writing, 6 characters" in lines


@each_kind
def test_a_reply_that_stalls_times_out(server, kind):
    server.replies.append(completion(kind, RED, pause=60))
    assert replace(backend(kind), timeout=0.3).ask(ASK).outcome is Outcome.TIMEOUT


@each_kind
def test_a_listener_can_stop_a_reply(server, kind):
    def stop(line):
        raise InputError("stopped")

    server.replies.append(completion(kind, RED))
    with reporting(stop), pytest.raises(InputError, match="stopped"):
        backend(kind).ask(ASK)


def test_the_effort_is_sent_and_replies_are_saved_by_it(server, tmp_path, monkeypatch):
    server.play("openai", [RED] * 3)
    Recorded(backend("openai"), tmp_path).ask(ASK)
    monkeypatch.setenv("SOLDERMASK_EFFORT", "Max")
    for effort in None, "off", "medium", "max":
        assert Recorded(backend("openai", effort=effort), tmp_path).ask(ASK).ok
    assert sent(server, EFFORTS["openai"]) == ["medium", "max", "low"]
    monkeypatch.setenv("SOLDERMASK_EFFORT", "heroic")
    with pytest.raises(InputError, match="SOLDERMASK_EFFORT must be one of off, low"):
        backend("openai")


def test_a_local_model_that_cannot_think_is_asked_without_an_effort(server):
    server.play("local", [RED, RED])
    assert backend("local:llama3", effort="high").ask(ASK).ok
    assert backend("local:qwen3").ask(ASK).ok
    assert sent(server, EFFORTS["local"]) == ["high", None, None]
    assert all("response_format" in body for _, _, body in server.requests)
