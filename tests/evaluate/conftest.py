import pytest

from small_suite import Model
from soldermask import workspace
from soldermask_base import llm


@pytest.fixture
def model(monkeypatch):
    """Stands behind every backend's name."""
    model = Model()
    monkeypatch.setattr(llm, "backend", lambda spec, **_: model)
    return model


@pytest.fixture
def realised(monkeypatch):
    """Every build that `realise()` made in this process."""
    builds, realise = [], workspace.realise

    def counted(*arguments, **options):
        builds.append(realise(*arguments, **options))
        return builds[-1]

    monkeypatch.setattr(workspace, "realise", counted)
    return builds
