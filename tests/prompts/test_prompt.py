"""From a prompt to a folder."""

import json
import subprocess
import sys

import pytest

from scripted_model import Scripted, as_shown
from sketch import sketch
from soldermask import InputError, Sources, read_design, read_verdict, realise
from soldermask.draft import DraftError
from soldermask.model.design_file import design_json
from soldermask.resolve.search import search
from soldermask.tools.guide import DESCRIBED, STOCK
from soldermask.verdict import passes
from soldermask_base.llm import Outcome
from soldermask_base.llm.services import SERVICES

PROMPT = "A lamp: one red LED on a 5 V header."
NETS = "+5V@5: J1.1 R1.1; LED_A: R1.2 D1.{}; GND@0: J1.2 D1.K"
LAMP, MISNAMED = (sketch("J1=2; R1=1k|0603; D1=red LED|0603", NETS.format(p)) for p in ("A", "X9"))


def subschemas(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for each in inner + ([schema["items"]] if "items" in schema else []):
        yield from subschemas(each)


def test_a_prompt_takes_the_turn_and_two_rounds_and_a_design_neither(tmp_path):
    model = Scripted(MISNAMED, as_shown(), MISNAMED, MISNAMED)
    build = realise(PROMPT, tmp_path, backend=model, label="007", route=False)
    steps = ("draft", "wire-1", "repair-1", "repair-2")
    assert [r.safe_label for r in model.requests] == [
        f"007-a-lamp-one-red-led-on-{step}" for step in steps
    ]
    assert all(PROMPT in request.prompt for request in model.requests)
    assert not build.passed
    again = realise(tmp_path / "design.json", backend=Scripted(), route=False)
    assert again.history is None
    assert again.circuit == build.circuit


def test_every_schema_is_one_that_all_vendors_take():
    model = Scripted(MISNAMED, Outcome.REFUSED, LAMP)
    assert realise(prompt=PROMPT, backend=model, route=False).passed
    for request in model.requests:
        schemas = list(subschemas(request.schema))
        assert sum("anyOf" in schema for schema in schemas) <= 16
        for schema in schemas:
            assert schema.keys() <= {
                *("type", "properties", "required", "additionalProperties", "items", "anyOf")
            }
            if schema.get("type") == "object":
                assert schema["required"] == list(schema["properties"]) != []
                assert schema["additionalProperties"] is False


def test_paid_replies_outlive_an_interruption(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        realise(PROMPT, tmp_path, backend=Scripted(MISNAMED, as_shown(), interrupt), route=False)
    model = Scripted(LAMP)
    assert realise(PROMPT, tmp_path, backend=model, route=False).passed
    assert [request.label[-8:] for request in model.requests] == ["repair-1"]


def test_an_invalid_draft_goes_back_once():
    model = Scripted({"name": "lamp", "parts": []}, LAMP)
    assert realise(PROMPT, backend=model, wire=False, route=False).passed
    assert "nets: is required" in model.requests[1].prompt
    with pytest.raises(DraftError, match="gave no design") as caught:
        realise(PROMPT, backend=Scripted([], Outcome.MALFORMED))
    assert (caught.value.outage, caught.value.usage.input_tokens) == (False, 100)
    with pytest.raises(DraftError) as caught:
        realise(PROMPT, backend=Scripted(Outcome.UNAVAILABLE))
    assert caught.value.outage


@pytest.mark.parametrize("text", ["lamp.jsn", "my boards/lamp.json", "./my boards/lamp", " "])
def test_a_mistyped_path_or_an_empty_prompt_reaches_no_model(text):
    with pytest.raises(InputError):
        realise(text, backend=Scripted())


def test_an_unfit_folder_is_refused_before_a_model_is_paid(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        realise(PROMPT, tmp_path, backend=Scripted())


def test_repairing_an_edited_design_in_place_keeps_the_edit(tmp_path):
    realise(LAMP, tmp_path, route=False)
    (tmp_path / "design.json").write_bytes(design_json(MISNAMED))
    model = Scripted(LAMP)
    build = realise(tmp_path / "design.json", tmp_path, repair=1, backend=model, route=False)
    assert read_design(tmp_path / "design.json") == LAMP
    assert [read_design(path) for path in build.edits_kept] == [MISNAMED]


def test_with_no_backend_the_message_says_how_to_set_one(monkeypatch):
    monkeypatch.delenv("SOLDERMASK_BACKEND", raising=False)
    for service in SERVICES.values():
        for variable in (*service.key_variables, service.url_variable):
            monkeypatch.delenv(variable, raising=False)
    with pytest.raises(InputError, match="by-hand"):
        realise(PROMPT)


def test_the_command_is_driven_by_hand(tmp_path):
    replies = [design_json(MISNAMED).decode(), design_json(LAMP).decode()]
    words = [PROMPT, "-o", "out", "--backend", "by-hand:asked", "--no-wire", "--repair", "1"]
    command = [sys.executable, "-m", "soldermask", "build", *words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        for line in process.stderr:
            if line.strip().endswith(".reply.txt"):
                (tmp_path / line.strip().removeprefix("in ")).write_text(replies.pop(0))
        said = process.stdout.read()
    assert process.returncode == 0
    assert "kept round 1" in said
    assert passes(read_verdict(tmp_path / "out" / "verdict.json"))
    assert json.loads((tmp_path / "out" / "repair.json").read_bytes())["prompt"] == PROMPT


def test_every_example_in_the_guide_resolves():
    numbers = [(number, "") for listed in STOCK.values() for number in listed.split()]
    assert not [
        words
        for words, package in (*DESCRIBED, *numbers)
        if not search(words, package=package, limit=0, sources=Sources()).chosen
    ]


@pytest.mark.parametrize("failures", [[Outcome.CUT_OFF], [[], Outcome.MALFORMED]])
def test_the_same_command_asks_again_after_a_failed_draft(tmp_path, failures):
    with pytest.raises(DraftError):
        realise(PROMPT, tmp_path, backend=Scripted(*failures))
    assert realise(PROMPT, tmp_path, backend=Scripted(LAMP), wire=False, route=False).passed


def test_a_brief_too_long_is_sent_again_once_the_server_has_room(tmp_path):
    for reply, passed in (Outcome.PROMPT_TOO_LONG, False), (LAMP, True):
        build = realise(MISNAMED, tmp_path, repair=1, backend=Scripted(reply), route=False)
        assert build.passed == passed


def test_an_empty_argument_is_an_empty_prompt_and_not_this_folder():
    with pytest.raises(InputError, match="the prompt is empty"):
        realise("", backend=Scripted())
