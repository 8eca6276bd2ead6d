"""The local backend against a real llama.cpp server. See docs/backends.md for the set-up."""

import os
import re
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import replace

import pytest

from model_questions import PAINTS, SCHEMA
from real_requests import real_requests
from soldermask_base.llm import Exchange, Outcome, Reply, Request, ToolCall, backend, reporting

pytestmark = pytest.mark.slow


@contextmanager
def llama_server(context):
    program, weights = shutil.which("llama-server"), os.environ.get("LLAMA_GGUF")
    if not (program and weights):
        pytest.skip("needs llama-server on PATH and a model file in LLAMA_GGUF")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "-m", weights, "--host", "127.0.0.1", "--port", str(port)]
    command += ["-c", str(context), "-t", "1", "-np", "1"]
    with subprocess.Popen(command) as server, pytest.MonkeyPatch.context() as monkeypatch:
        try:
            while server.poll() is None:
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.3)
            monkeypatch.setenv("SOLDERMASK_LOCAL_URL", f"http://127.0.0.1:{port}/v1")
            yield backend("local")
        finally:
            server.kill()


@pytest.fixture(scope="module")
def model():
    with llama_server(8192) as model:
        yield model


def test_a_reply_is_whole_or_capped(model):
    colours = {**SCHEMA, "properties": {"colour": {"type": "string", "enum": ["red", "green"]}}}
    reply = model.ask(Request("Give the colour of grass as JSON.", colours, temperature=0))
    assert reply.ok, reply.detail
    assert reply.data["colour"] in ("red", "green")
    assert reply.usage.input_tokens > 0 < reply.usage.output_tokens
    cut = model.ask(Request("Tell a long story.", max_tokens=4, temperature=0))
    assert (cut.outcome, cut.usage.output_tokens) == (Outcome.CUT_OFF, 4)


@pytest.mark.parametrize("lookups", [None, 0], ids=["with tools", "without"])
def test_the_grammar_takes_every_real_schema(model, lookups):
    for request in real_requests(lookups):
        assert bool(request.tools) == (lookups is None)
        lines = []
        with reporting(lines.append):
            reply = model.ask(replace(request, max_tokens=24, temperature=0))
        assert reply.outcome in (Outcome.OK, Outcome.CUT_OFF), reply.detail
        # A refusal would have been reported, and the request made again with no grammar.
        assert {line.partition(",")[0] for line in lines} == {"writing"}
        first_keys = {next(iter(request.schema["properties"])), *["look_up"] * bool(request.tools)}
        assert re.match(r'{\s*"(\w+)"', reply.text)[1] in first_keys


def test_the_grammar_lets_a_look_up_through_until_the_budget_is_spent(model):
    # So small a model makes a look-up only by copying earlier ones.
    call = ToolCall("paints", {"shop": "north"})
    earlier = (Exchange(Reply(Outcome.OK, calls=(call,)), ("Ask again.",)),) * 3
    request = Request("Look up.", SCHEMA, temperature=0, tools=(PAINTS,), exchanges=earlier)
    assert model.ask(replace(request, max_tokens=60)).calls == (call,)
    assert '"colour"' in model.ask(replace(request, max_tokens=12, must_answer=True)).text


def test_a_reply_is_fitted_to_a_small_context():
    words = {"type": "array", "items": {"type": "string"}, "minItems": 400}
    endless = {**SCHEMA, "properties": {"colour": words}}
    with llama_server(512) as model:
        cut = model.ask(Request("word " * 420, endless))
        too_long = model.ask(Request("word " * 2000, SCHEMA))
    # Each of the two tries fills the context.
    assert (cut.outcome, cut.usage.input_tokens + cut.usage.output_tokens) == (
        Outcome.CUT_OFF,
        1024,
    )
    assert too_long.outcome is Outcome.PROMPT_TOO_LONG
