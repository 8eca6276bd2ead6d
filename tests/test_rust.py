import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.mark.judge("cargo")
def test_the_rust_crates():
    command = [
        shutil.which("cargo"),
        "test",
        "--locked",
        "--workspace",
        "--no-fail-fast",
        "--exclude=soldermask-py",
    ]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
