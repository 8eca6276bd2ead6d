import sys

import pytest

ROUTES = """
from soldermask.copper.route import route
from soldermask.copper.specctra import read_dsn
dsn = read_dsn(design)
session.write_text(dsn.session(route(dsn.board).board), encoding="utf-8")
"""


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Install a program in freerouting's place. Unless told otherwise, it runs our own router."""

    def stand_in(body=ROUTES):
        script = tmp_path / "router.py"
        script.write_text(
            "import sys, time\nfrom pathlib import Path\n"
            "design, session = (Path(sys.argv[sys.argv.index(f) + 1]) for f in ('-de', '-do'))\n"
            + body
        )
        if sys.platform == "win32":
            program, text = tmp_path / "free routing.bat", f'@"{sys.executable}" "{script}" %*'
        else:
            program = tmp_path / "free routing"
            text = f'#!/bin/sh\nexec "{sys.executable}" "{script}" "$@"\n'
        program.write_text(text)
        program.chmod(0o755)
        monkeypatch.setenv("SOLDERMASK_FREEROUTING", str(program))

    return stand_in
