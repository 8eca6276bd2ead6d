"""A loopback server that answers in the wire format of each model vendor."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from soldermask_base.llm.services import SERVICES

KEY = "made-up-key-0123456789"


def completion(kind, text, ending="stop", prompt_tokens=11):
    """A 200 reply of 11 tokens in and 7 out. `ending` is stop, cut or refused."""
    reason = ("stop", "cut", "refused").index(ending)
    if kind == "gemini":
        candidate = {"finishReason": ("STOP", "MAX_TOKENS", "SAFETY")[reason]}
        if ending != "refused":
            candidate["content"] = {"role": "model", "parts": [{"text": text}]}
        usage = {"promptTokenCount": 11, "candidatesTokenCount": 4, "thoughtsTokenCount": 3}
        return 200, {"candidates": [candidate], "usageMetadata": usage}
    if kind == "anthropic":
        return 200, {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "m",
            "content": [{"type": "text", "text": text}],
            "stop_reason": ("end_turn", "max_tokens", "refusal")[reason],
            "usage": {"input_tokens": 6, "cache_read_input_tokens": 5, "output_tokens": 7},
        }
    message = {"content": None, "refusal": text} if ending == "refused" else {"content": text}
    choice = {
        "index": 0,
        "message": {"role": "assistant", **message},
        "finish_reason": ("stop", "length", "stop")[reason],
    }
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 7, "total_tokens": 18}
    head = {"id": "c", "object": "chat.completion", "created": 1, "model": "m"}
    return 200, {**head, "choices": [choice], "usage": usage}


def failure(kind, status, message):
    if kind == "gemini":
        name = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED"}
        error = {"code": status, "message": message, "status": name.get(status, "INTERNAL")}
        return status, {"error": error}
    name = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}
    error = {"type": name.get(status, "api_error"), "message": message}
    return status, {"type": "error", "error": error}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        answer = self.server.replies.pop(0)
        if answer is None:
            self.server.closing.wait()
            return
        status, reply = answer(body) if callable(answer) else answer
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def forget_backends(monkeypatch):
    monkeypatch.delenv("SOLDERMASK_BACKEND", raising=False)
    for service in SERVICES.values():
        for name in (*service.key_variables, service.url_variable):
            monkeypatch.delenv(name, raising=False)


@contextmanager
def model_server(monkeypatch):
    """Points every backend at a server that gives its `replies` in turn and keeps its `requests`.

    A reply is `(status, body)`, a function from the request's body to that, or None to hang.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.requests, server.closing = [], [], threading.Event()
        forget_backends(monkeypatch)
        for kind, service in SERVICES.items():
            monkeypatch.setenv(service.url_variable, f"http://127.0.0.1:{server.server_port}")
            if kind != "local":
                monkeypatch.setenv(service.key_variables[0], KEY)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
