"""A loopback stand-in for JLCPCB's search and EasyEDA's drawings, and helpers for parts tests."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from soldermask.catalogue import live
from soldermask.model.design import Design, NetRequest, PartRequest
from soldermask.resolve import Sources, resolve

NOT_FOUND = {"success": False, "code": 404, "message": "Component not found"}


def one_part(ref, search, package="", pins="", value="", **options):
    """Resolve one part with each of `pins` on a net of that name: part, pads by pin, findings."""
    nets = tuple(NetRequest(pin, (f"{ref}.{pin}",)) for pin in pins.split())
    design = Design("test", (PartRequest(ref, search, value, package),), nets)
    circuit, findings = resolve(design, **{"sources": Sources(), **options})
    pads = {net.name: ",".join(node.pad for node in net.nodes) for net in circuit.nets}
    return next(iter(circuit.parts), None), pads, findings


def errors(findings):
    return [finding.code for finding in findings if finding.severity == "error"]


def listing(code, number, package, **fields):
    """A row of a search reply."""
    prices = [{"startNumber": 10, "productPrice": 0.4}, {"startNumber": 1, "productPrice": 0.5}]
    return {
        "componentCode": code,
        "componentModelEn": number,
        "componentBrandEn": "Maker",
        "componentSpecificationEn": package,
        "componentLibraryType": "expand",
        "stockCount": 100,
        "componentPrices": prices,
        **fields,
    }


def drawing(code, title, names):
    """An EasyEDA result with a row of pads, whose pins' SPICE order is not their number."""
    pins = [
        f"P~show~0~{len(names) - i}~0~{10 * i}~180~g{i}~0^^0~{10 * i}^^M 0 {10 * i} h 10~#800"
        f"^^1~0~0~0~{name}~start~~~#00F^^1~0~0~0~{i + 1}~end~~~#00F^^0~0~0^^0~M 0 0"
        for i, name in enumerate(names)
    ]
    pads = [
        f"PAD~RECT~{4000 + 5 * i}~3000~2.5~6~1~~{i + 1}~0~~0~g{i}~0~~Y" for i in range(len(names))
    ]
    about = {"pre": "U?", "Supplier Part": code}
    return {
        "title": title,
        "dataStr": {
            "head": {"x": 0, "y": 0, "c_para": about},
            "shape": ["R~10~-10~~~40~60", *pins],
        },
        "packageDetail": {
            "title": "ROW",
            "dataStr": {"head": {"x": 4000, "y": 3000}, "shape": pads},
        },
    }


class Service:
    def __init__(self):
        self.rows = []
        self.drawings = {}
        self.script = []
        """(status, body) replies that are sent first, whatever is asked."""
        self.requests = []
        self.token = "t0ken"
        self.heard = []
        """When each request came, and with what token."""

    def answer(self, path, body):
        self.requests.append(body or path)
        if self.script and (scripted := self.script.pop(0)):
            return scripted
        if body is None:
            result = self.drawings.get(path.split("/")[3])
            return 200, {"success": True, "code": 0, "result": result} if result else NOT_FOUND
        words = body["keyword"].lower().split()
        rows = [
            r
            for r in self.rows
            if all(w in json.dumps(r, ensure_ascii=False).lower() for w in words)
        ]
        start = (body["currentPage"] - 1) * body["pageSize"]
        page = rows[start : start + body["pageSize"]]
        info = {"total": len(rows) if page else 0, "list": page or None}
        return 200, {"code": 200, "data": {"componentPageInfo": info}}


@contextmanager
def serving(monkeypatch, home):
    service = Service()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == live.TOKEN_PATH:
                self.send_response(200 if service.token else 404)
                if service.token:
                    self.send_header("Set-Cookie", f"XSRF-TOKEN={service.token}; Path=/")
                self.end_headers()
                return
            service.heard.append((time.monotonic(), self.headers.get("X-XSRF-TOKEN")))
            data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, reply = service.answer(self.path, json.loads(data) if data else None)
            content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(content)

        def do_POST(self):
            self.do_GET()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in ("JLCPCB", "EASYEDA"):
            monkeypatch.setenv(f"SOLDERMASK_{name}_URL", f"http://127.0.0.1:{server.server_port}")
        for name in ("PACE_SECONDS", "SLOW_PACE_SECONDS"):
            monkeypatch.setattr(live, name, 0)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("SOLDERMASK_HOME", str(home))
        try:
            yield service
        finally:
            server.shutdown()
