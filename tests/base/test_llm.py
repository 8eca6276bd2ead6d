import asyncio
import json
import logging
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from model_questions import ASK, RED, SCHEMA, each_kind
from model_server import KEY, completion, failure, forget_backends
from real_requests import real_requests
from soldermask_base.errors import InputError
from soldermask_base.llm import ByHand, Outcome, Recorded, Request, Usage, backend


def ask(server, kind, *replies, request=ASK, **settings):
    server.replies[:] = replies
    return replace(backend(kind), retries=0, **settings).ask(request)


@each_kind
def test_the_schema_goes_where_the_vendor_wants_it(server, kind):
    reply = ask(server, kind, completion(kind, RED))
    assert (reply.outcome, reply.data, reply.usage) == (Outcome.OK, {"colour": "red"}, Usage(11, 7))
    [(path, _, body)] = server.requests
    if kind == "gemini":
        sent = body["generationConfig"]["responseJsonSchema"]
    elif kind == "anthropic":
        sent = body["output_config"]["format"]["schema"]
    elif kind == "openai":
        assert (body["text"]["format"]["strict"], body["store"]) == (True, False)
        sent = body["text"]["format"]["schema"]
    else:
        assert body["response_format"]["json_schema"]["strict"] is True
        sent = body["response_format"]["json_schema"]["schema"]
    assert (sent["properties"], sent["required"]) == (SCHEMA["properties"], ["colour"])
    assert "Be brief." in json.dumps(body)
    assert KEY not in path


@each_kind
def test_every_real_request_is_taken_at_once_with_every_type(server, kind):
    for request in real_requests():
        assert ask(server, kind, completion(kind, RED), request=request).ok
        schemas = [request.schema, *(tool.schema for tool in request.tools if kind != "local")]
        sent = json.dumps(server.requests.pop()[2])
        assert sent.count('"number"') == json.dumps(schemas).count('"number"')
        assert all(tool.name in sent for tool in request.tools)
    assert (server.requests, server.refusals) == ([], [])


@each_kind
@pytest.mark.filterwarnings("ignore:Sampling parameters")
def test_each_ending_has_its_own_outcome(server, kind):
    text = ask(server, kind, completion(kind, "Red."), request=Request("?", temperature=0.3))
    assert (text.outcome, text.text) == (Outcome.OK, "Red.")
    cut = ask(server, kind, completion(kind, RED, "cut"), request=replace(ASK, max_tokens=2000))
    assert (cut.outcome, cut.data, cut.usage) == (Outcome.CUT_OFF, None, Usage(11, 7))
    for answer, outcome in [
        (completion(kind, "No.", "refused"), Outcome.REFUSED),
        (completion(kind, "Red."), Outcome.MALFORMED),
        (completion(kind, RED, "dropped"), Outcome.UNAVAILABLE),
        (failure(kind, 429, "Slow down."), Outcome.RATE_LIMITED),
        (failure(kind, 500, "Oops."), Outcome.UNAVAILABLE),
        ((200, b"<html>Sign in</html>"), Outcome.UNAVAILABLE),
        ((200, b"data: [1]\n\n", {"Content-Type": "text/event-stream"}), Outcome.UNAVAILABLE),
    ]:
        assert ask(server, kind, answer).outcome is outcome
    plain = ask(server, kind, failure(kind, 400, "Bad."), request=Request("?"))
    assert plain.outcome is Outcome.REJECTED
    assert ask(server, kind, None, timeout=0.3).outcome is Outcome.TIMEOUT


@pytest.mark.parametrize("kind", ["gemini", "anthropic", "openai"])
def test_the_key_stays_out_of_replies_logs_and_pickles(server, kind, caplog):
    caplog.set_level(logging.INFO)
    reply = ask(server, kind, failure(kind, 401, f"Incorrect API key provided: {KEY}"))
    assert reply.outcome is Outcome.REJECTED
    assert "Incorrect API key" in reply.detail
    assert KEY in str(server.requests[0][1])
    assert KEY not in repr(reply) + caplog.text + str(pickle.dumps(backend(kind)))


def test_geminis_400_for_a_wrong_key_is_not_taken_for_a_large_schema(server):
    status, body, _ = failure("gemini", 400, "API key not valid. Please pass a valid API key.")
    info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}
    body["error"]["details"] = [info]
    assert ask(server, "gemini", (status, body)).outcome is Outcome.REJECTED
    assert len(server.requests) == 1


def test_a_local_server_never_gets_a_vendors_key(server):
    assert ask(server, "local", completion("local", RED)).ok
    assert KEY not in str(server.requests[0][1])


def test_a_prompt_cut_in_silence_is_noticed(server):
    answer = completion("local", RED, prompt_tokens=2048)
    reply = ask(server, "local", answer, request=Request("word " * 8000, SCHEMA))
    assert reply.outcome is Outcome.PROMPT_TOO_LONG


def test_it_works_under_a_running_event_loop(server):
    async def inside():
        return ask(server, "local", completion("local", RED))

    assert asyncio.run(inside()).ok


def test_a_recorded_reply_is_paid_for_once_and_an_outage_is_not_kept(server, tmp_path):
    server.replies[:] = [failure("local", 429, "Wait."), *[completion("local", RED)] * 2]
    model = Recorded(replace(backend("local"), retries=0), tmp_path)
    assert model.ask(ASK).outcome is Outcome.RATE_LIMITED
    first = model.ask(ASK)
    assert first.ok
    assert model.ask(ASK) == first
    assert len(server.requests) == 2
    assert model.ask(replace(ASK, sample=1)).ok
    assert len(server.requests) == 3


@pytest.mark.parametrize("spec", [None, "gemini", "local", "clippy"])
def test_with_nothing_set_up_the_message_says_how(monkeypatch, spec):
    forget_backends(monkeypatch)
    with pytest.raises(InputError, match=r"(?s)GEMINI_API_KEY.*SOLDERMASK_LOCAL_URL.*by-hand"):
        backend(spec)


def test_the_default_is_the_backend_that_has_a_key(monkeypatch):
    forget_backends(monkeypatch)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    assert backend().name.startswith("anthropic:claude")
    assert backend("Anthropic:some:model").name == "anthropic:some:model"


def test_the_library_is_imported_only_for_a_call():
    code = "import sys, soldermask_base.llm; sys.exit('pydantic_ai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_by_hand_waits_for_a_good_reply_and_finds_it_after_a_restart(tmp_path, capsys):
    reply_path, told = tmp_path / f"{ASK.key}.reply.txt", ""
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(ByHand(tmp_path, timeout=30).ask, ASK)
        reply_path.write_text('{"colour": ')
        while "save it again" not in told and not waiting.done():
            time.sleep(0.05)
            told += capsys.readouterr().err
        reply_path.write_bytes(f"\ufeffSure!\r\n```json\r\n{RED}\r\n```\r\nDone.".encode())
        assert waiting.result().data == {"colour": "red"}
    request = (tmp_path / f"{ASK.key}.request.md").read_text()
    assert all(part in request for part in ("Be brief.", "Name a colour.", '{"colour":string}'))
    assert json.loads((tmp_path / f"{ASK.key}.schema.json").read_text()) == SCHEMA
    assert backend(f"by-hand:{tmp_path}").ask(ASK).data == {"colour": "red"}
    other = replace(ASK, prompt="Name another.", label="../up")
    assert ByHand(tmp_path, timeout=0).ask(other).outcome is Outcome.TIMEOUT
    assert (tmp_path / f"{other.key}.request.md").parent == tmp_path
