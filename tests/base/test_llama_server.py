"""The local backend against a real llama.cpp server. See docs/backends.md for the set-up."""

import os
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import suppress

import pytest

from soldermask_base.llm import Outcome, Request, backend

pytestmark = pytest.mark.slow


@pytest.fixture
def model(monkeypatch):
    program, weights = shutil.which("llama-server"), os.environ.get("LLAMA_GGUF")
    if not (program and weights):
        pytest.skip("needs llama-server on PATH and a model file in LLAMA_GGUF")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "-m", weights, "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([*command, "-c", "512", "-t", "1", "-np", "1"]) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.3)
            monkeypatch.setenv("SOLDERMASK_LOCAL_URL", f"http://127.0.0.1:{port}/v1")
            yield backend("local")
        finally:
            server.kill()


def test_a_real_server(model):
    schema = {
        "type": "object",
        "properties": {"colour": {"type": "string", "enum": ["red", "green"]}},
        "required": ["colour"],
        "additionalProperties": False,
    }
    reply = model.ask(Request("Give the colour of grass as JSON.", schema, temperature=0))
    assert reply.ok, reply.detail
    assert reply.data["colour"] in ("red", "green")
    assert reply.usage.input_tokens > 0 < reply.usage.output_tokens
    cut = model.ask(Request("Tell a long story.", max_tokens=4, temperature=0))
    assert (cut.outcome, cut.usage.output_tokens) == (Outcome.CUT_OFF, 4)
    assert model.ask(Request("word " * 2000, schema)).outcome is Outcome.PROMPT_TOO_LONG
