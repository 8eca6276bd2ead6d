"""Fixtures for every test: outside judges, the optional shared data, and a private home."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

import judges

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--require-judges", action="store_true", help="fail, not skip, where a judge is absent"
    )


def pytest_runtest_setup(item):
    for marker in item.iter_markers("judge"):
        name = marker.args[0]
        if not judges.present(name):
            stop = pytest.fail if item.config.getoption("--require-judges") else pytest.skip
            stop(f"the judge {name} is not installed")


@pytest.fixture(scope="session", autouse=True)
def _private_home(tmp_path_factory):
    """No test reads or writes the user's own corpus, parts or settings."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SOLDERMASK_")]:
            patch.delenv(name)
        patch.setenv("SOLDERMASK_HOME", str(home))
        yield


@pytest.fixture(autouse=True)
def _own_corpus(_private_home):
    """No board starts from one that another test built."""
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOLDERMASK_CORPUS", folder)
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party test data beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the third-party data folder ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def run():
    """Run a command as a user would: `run("coil", "evaluate", input=text)`."""

    def run(program, *arguments, **options):
        command = [sys.executable, "-m", program, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run


@pytest.fixture(scope="session")
def scheduler():
    """The address of a real Dask cluster of two worker processes on loopback."""
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        processes=True,
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        yield cluster.scheduler_address
