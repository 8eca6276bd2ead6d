"""A vendor's refusal is no score, in a new run or in one that the first release made."""

import json

import pytest

from model_server import failure, model_server
from small_suite import stored
from soldermask.evaluate import evaluate, rescore
from soldermask_base import llm
from soldermask_base.errors import InputError

DRAFT_ONLY = {"backends": ["local"], "n": 1, "wire": False, "repair": 0, "route": False, "jobs": 1}


@pytest.fixture
def server(monkeypatch):
    with model_server(monkeypatch) as server:
        yield server


def scored(folder, server, **options):
    """A run whose model answers, though with no design."""
    server.play("local", ["I cannot."] * 4)
    return evaluate(folder, **DRAFT_ONLY, **options).results


def test_a_refused_request_is_an_outage_and_is_asked_again(tmp_path, server):
    server.replies += [failure("local", 400, "This region is not served.")] * 2
    results = evaluate(tmp_path, **DRAFT_ONLY).results
    assert (results.rows[0].status, results.complete) == ("outage", False)
    assert stored(tmp_path, "summary.json")["backends"]["local"]["outages"] == 1
    assert scored(tmp_path, server).rows[0].status == "scored"


def test_a_refusal_that_the_first_release_scored_stops_counting(tmp_path, server):
    scored(tmp_path, server)
    for path in tmp_path.glob("local/replies/*.json"):
        record = json.loads(path.read_text())
        record["reply"]["outcome"] = "schema_too_big"
        path.write_text(json.dumps({**record, "version": 1}))
    results = stored(tmp_path)
    results["settings"]["soldermask"] = "0123456789ab"
    results["rows"][0]["detail"] = "local:default gave no design (schema_too_big): status_code: 400"
    (tmp_path / "results.json").write_text(json.dumps(results))
    assert rescore(tmp_path).rows[0].status == "outage"
    with pytest.raises(InputError, match="--rebuild"):
        scored(tmp_path, server)
    asked = len(server.requests)
    assert scored(tmp_path, server, rebuild=True).rows[0].status == "scored"
    assert len(server.requests) == 2 * asked


def test_a_run_reports_its_replies_and_keeps_to_one_effort(tmp_path, server):
    lines = []
    with llm.reporting(lines.append):
        assert scored(tmp_path, server, effort="off").rows[0].model == "local:default (effort off)"
    assert any(line.startswith("writing") for line in lines)
    with pytest.raises(InputError, match=r"by local:default \(effort off\), not local:default$"):
        scored(tmp_path, server)
