"""The tools that a model may call, and their budget."""

import json
import re
from dataclasses import replace

import pytest

from scripted_model import Scripted, as_shown, look_up
from sketch import sketch
from soldermask import BoardRequest, InputError, Sources
from soldermask.draft import DraftError
from soldermask.model.design_file import design_json
from soldermask.workspace import consult, model_steps
from soldermask_base.llm import Outcome

NETS = "+5V@5: J1.1 R1.1; LED_A: R1.2 D1.{}; GND@0: J1.2 D1.K"
LAMP, MISNAMED = (sketch("J1=2; R1=1k|0603; D1=red LED|0603", NETS.format(p)) for p in ("A", "X9"))
SEARCH = look_up("search_parts", queries=["AMS1117-3.3"])
EMPTY = {"name": "", "parts": [], "nets": []}


def consulted(*replies, design=None, wire=False, repair=0, lookups=None, output=None):
    model = Scripted(*replies)
    plan = model_steps.plan(
        drafting=design is None,
        prompt="A lamp.",
        wire=wire,
        repair=repair,
        backend=model,
        label="",
        output=output,
        lookups=lookups,
    )
    history = consult(plan, design, Sources())
    assert not model.replies
    return history, model.requests


def results(request):
    return [text for exchange in request.exchanges for text in exchange.results]


def test_a_draft_is_searched_for_tried_and_mended_without_being_written_twice():
    history, requests = consulted(
        SEARCH,
        look_up("show_pins", search="STM32F103C8T6", function="I2C1_SCL"),
        look_up("check_design", design=json.loads(design_json(MISNAMED))),
        look_up("edit_design", nets=[{"name": "LED_A", "pins": ["D1.A"]}]),
        EMPTY,
    )
    found, pins, tried, mended = results(requests[-1])
    assert re.search(r"\bVI\b", found)
    assert "PB6" in pins
    assert re.match(r"NOT CLEAN\n.*D1.X9.*A \(pad 2", tried, re.DOTALL)
    assert mended.startswith("Clean")
    assert history.draft == LAMP
    assert [call.lookups for call in history.calls] == [
        ("search_parts",),
        ("show_pins",),
        ("check_design",),
        ("edit_design",),
        (),
    ]
    assert history.usage.input_tokens == 500


def test_the_other_fields_of_an_empty_draft_still_count():
    reply = EMPTY | {"name": "lamp", "description": "A lamp.", "board": {"layers": 4}}
    history, _ = consulted(look_up("check_design", design=json.loads(design_json(LAMP))), reply)
    assert history.draft == replace(LAMP, name="lamp", description="A lamp.", board=BoardRequest(4))


def test_an_empty_draft_with_no_working_design_is_no_design():
    with pytest.raises(DraftError):
        consulted(EMPTY, EMPTY)


def test_each_step_has_its_own_tools_and_states_the_budget():
    _, requests = consulted(MISNAMED, as_shown(), LAMP, wire=True, repair=1, lookups=3)
    assert [[tool.name for tool in request.tools] for request in requests] == [
        ["search_parts", "show_pins", "check_design", "edit_design"],
        ["search_parts", "show_pins"],
        ["search_parts", "show_pins", "edit_design"],
    ]
    assert all("up to 3 tool calls" in request.prompt for request in requests)


def test_with_no_budget_no_tool_is_offered_or_spoken_of():
    _, requests = consulted(MISNAMED, as_shown(), LAMP, wire=True, repair=1, lookups=0)
    assert not any(r.tools or re.search("tool call|check_design", r.prompt) for r in requests)
    with pytest.raises(InputError, match="lookups: is -1"):
        consulted(lookups=-1)


def test_calls_past_the_budget_are_not_run_and_the_model_must_answer():
    three = {"look_up": SEARCH["look_up"] * 3}
    history, requests = consulted(three, LAMP, lookups=2)
    assert ["AMS1117" in text for text in results(requests[1])] == [True, True, False]
    assert [request.must_answer for request in requests] == [False, True]
    history, _ = consulted(SEARCH, SEARCH, design=MISNAMED, repair=1, lookups=1)
    assert (history.kept, history.calls[-1].outcome) == (MISNAMED, Outcome.MALFORMED)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ({"tool": "build_board", "arguments": {}}, "no such tool"),
        ({"tool": "search_parts", "arguments": {"query": "x"}}, "queries"),
        ({"tool": "search_parts", "arguments": "LM358"}, "Error"),
        ({"tool": "search_parts", "arguments": {"queries": [" "]}}, "give a part number"),
        ({"tool": "check_design", "arguments": None}, "JSON object"),
        ({"tool": "edit_design", "arguments": {}}, "call check_design first"),
    ],
)
def test_a_faulty_call_is_explained_and_the_step_goes_on(call, cause):
    history, requests = consulted({"look_up": [call]}, LAMP)
    assert cause in results(requests[1])[0]
    assert history.kept == LAMP


def test_a_dry_run_in_repair_tells_what_was_lost():
    removal = look_up("edit_design", remove=["D1"])
    history, requests = consulted(removal, {}, design=MISNAMED, repair=1)
    assert "D1 (red LED) was deleted" in results(requests[1])[0]
    assert history.kept == MISNAMED


def test_look_ups_that_were_paid_for_outlive_an_outage(tmp_path):
    with pytest.raises(DraftError):
        consulted(SEARCH, Outcome.UNAVAILABLE, output=tmp_path)
    history, requests = consulted(LAMP, output=tmp_path)
    assert (len(requests), len(history.calls)) == (1, 2)
