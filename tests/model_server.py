"""A loopback server that streams in each model vendor's wire format, and refuses what it would."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from soldermask_base.llm.services import SERVICES
from wire_formats import anthropic, gemini, local, openai
from wire_formats.common import RefusedError, Turn

KEY = "made-up-key-0123456789"
FORMATS = {"gemini": gemini, "anthropic": anthropic, "openai": openai, "local": local}

completion = Turn


def failure(kind, status, message, **headers):
    return status, FORMATS[kind].error(status, message), headers


class Server(ThreadingHTTPServer):
    """Gives its `replies` in turn, and keeps its `requests` as (path, headers, body).

    A reply is a `completion`, a `failure`, a function from the request's body to one of those, or
    None to hang. A request that the vendor would refuse takes no reply, and adds to `refusals`.
    The client then asks in a plainer way, so a test of a schema must see that list empty.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.requests, self.refusals = [], [], []
        self.closing = threading.Event()
        # Of the local server, in tokens.
        self.context = 131_072

    def play(self, kind, replies):
        """Queues a conversation: JSON values, texts, and `{"look_up": [...]}` for tool calls."""
        texts = (it if isinstance(it, str) else json.dumps(it) for it in replies)
        self.replies += (Turn(kind, text) for text in texts)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        kind = self.path.split("/")[1]
        wire = local if self.path.endswith("/chat/completions") else FORMATS[kind]
        reply = self.next_reply(kind, wire, body)
        if reply is None:
            self.server.closing.wait()
        elif not isinstance(reply, Turn):
            self.answer(*reply)
        elif wire is openai and not body.get("stream"):
            self.answer(200, [*wire.events(body, reply)][-1]["response"])
        else:
            assert reply.kind == kind
            with suppress(ConnectionError):
                self.stream(wire.events(body, reply), reply.pause)

    def next_reply(self, kind, wire, body):
        try:
            wire.check(self.path, body, self.server)
        except RefusedError as refusal:
            self.server.refusals.append(str(refusal))
            return failure(kind, 400, str(refusal))
        if not self.server.replies:
            return failure(kind, 401, "the test has no reply left")
        reply = self.server.replies.pop(0)
        return reply(body) if callable(reply) else reply

    def answer(self, status, reply, headers=None):
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(data)

    def stream(self, events, pause):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            data = event if isinstance(event, str) else json.dumps(event)
            self.wfile.write(f"{name}data: {data}\n\n".encode())
            self.server.closing.wait(pause)

    def log_message(self, *_):
        pass


def forget_backends(monkeypatch):
    for name in "SOLDERMASK_BACKEND", "SOLDERMASK_EFFORT":
        monkeypatch.delenv(name, raising=False)
    for service in SERVICES.values():
        for name in (*service.key_variables, service.url_variable):
            monkeypatch.delenv(name, raising=False)


@contextmanager
def model_server(monkeypatch):
    """Points every backend at one `Server`."""
    with Server() as server:
        forget_backends(monkeypatch)
        for kind, service in SERVICES.items():
            monkeypatch.setenv(
                service.url_variable, f"http://127.0.0.1:{server.server_port}/{kind}"
            )
            if kind != "local":
                monkeypatch.setenv(service.key_variables[0], KEY)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
