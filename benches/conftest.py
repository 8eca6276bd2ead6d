import pytest

from soldermask_base import _native


@pytest.fixture(scope="session", autouse=True)
def _clean_bench(tmp_path_factory):
    """A release build, and none of the user's own corpus or parts."""
    assert not _native.DEBUG_BUILD, "time a release build"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOLDERMASK_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("SOLDERMASK_CORPUS", raising=False)
        yield
