import json
from dataclasses import replace
from typing import get_args

import pytest

from soldermask.model.finding import Finding
from soldermask.verdict import (
    Stage,
    StageName,
    Verdict,
    circuit_shortfalls,
    parse_verdict,
    passes,
    shortfalls,
    summary,
    verdict_json,
)
from soldermask_base.errors import InputError

STAGES = get_args(StageName)
CLEAN = Verdict(
    name="lamp",
    parts_asked=3,
    parts_resolved=3,
    nets_asked=3,
    nets_kept=3,
    connections_asked=6,
    dropped_connections=0,
    stages=tuple(map(Stage, STAGES)),
    routed=True,
    fab_readable=True,
)
UNROUTED = replace(
    CLEAN,
    route=False,
    routed=False,
    fab_readable=None,
    stages=tuple(map(Stage, ["resolve", "erc", "place", "export"])),
)


def error(code):
    return {"findings": (Finding(code, "error", "Mend it."),)}


def test_a_clean_board_passes_whatever_its_doubts():
    doubts = tuple(Finding("erc.x", s, "Look.") for s in ("warning", "note", "not_checked"))
    assert passes(replace(CLEAN, findings=doubts))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"parts_resolved": 2}, "1 of 3 parts unresolved"),
        ({"nets_kept": 2}, "1 of 3 nets lost"),
        ({"dropped_connections": 1}, "1 of 6 connections dropped"),
        (error("resolve.pad_on_two_nets"), "1 resolve error"),
        (error("erc.one_pin_net"), "1 ERC error"),
        (error("layout.overlap"), "1 layout or export error"),
    ],
)
def test_each_gap_fails_with_or_without_routing(change, reason):
    for verdict in (CLEAN, UNROUTED):
        assert shortfalls(replace(verdict, **change)) == (reason,)
        assert not passes(replace(verdict, **change))


@pytest.mark.parametrize(
    "change",
    [{"unrouted_nets": ("GND",)}, {"routed": False}, error("drc.short"), {"fab_readable": False}],
)
def test_copper_counts_only_when_routing_was_asked_for(change):
    assert not passes(replace(CLEAN, **change))
    assert not circuit_shortfalls(replace(CLEAN, **change))
    assert passes(replace(UNROUTED, **change))


@pytest.mark.parametrize("status", ["skipped", "out_of_budget", "fault"])
@pytest.mark.parametrize("name", STAGES)
def test_only_a_stage_that_ran_counts(name, status):
    stages = tuple(Stage(n, status if n == name else "ran") for n in STAGES)
    (reason,) = shortfalls(replace(CLEAN, stages=stages))
    assert reason.startswith(name)


def test_the_file_holds_the_facts_and_is_judged_afresh():
    failed = replace(CLEAN, size_mm=(20.0, 10.5), **error("erc.one_pin_net"))
    stored = json.loads(verdict_json(failed))
    assert (stored["version"], stored["passed"], stored["erc_errors"]) == (1, False, 1)
    assert parse_verdict(json.dumps(stored | {"passed": True})) == failed


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"version": 1}', '{"version": 2}'])
def test_a_file_that_is_no_verdict_is_refused(text):
    with pytest.raises(InputError, match=r"^v\.json: "):
        parse_verdict(text, source="v.json")


def test_the_summary_ends_with_what_was_not_checked():
    text = summary(UNROUTED)
    assert text.startswith("lamp: PASSED, without routing or DRC")
    assert "--no-route" in text.split("Not checked:")[1]


def test_a_verdict_of_the_first_format_still_opens():
    stored = """{"version": 1, "rule": 1, "passed": true, "name": "lamp", "route": false,
      "parts_asked": 3, "parts_resolved": 3, "nets_asked": 3, "nets_kept": 3,
      "connections_asked": 6, "dropped_connections": 0,
      "stages": [{"name": "resolve", "status": "ran"}, {"name": "erc", "status": "ran"},
                 {"name": "place", "status": "ran"}, {"name": "export", "status": "ran"}]}"""
    assert parse_verdict(stored) == UNROUTED
