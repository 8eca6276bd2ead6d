"""Repair, through `realise()`, and its score."""

import json
import random
import re
from dataclasses import replace

import pytest

from drafts import DESIGNS
from parts_server import serving
from scripted_model import Scripted, look_up
from sketch import sketch
from soldermask import Sources, erc, read_design, realise
from soldermask.catalogue.distributor import UnreachableError
from soldermask.model.design import BoardRequest, PlaceRequest
from soldermask.model.design_file import design_json
from soldermask.repair import score
from soldermask.resolve import resolve
from soldermask.resolve.finder import Finder
from soldermask.tools.check import Checked
from soldermask.verdict import circuit_verdict, summary
from soldermask.workspace import making
from soldermask_base.llm import Outcome, Usage

SUITE = sorted(DESIGNS.glob("*.json"))
PARTS = "J1=2; U1=ATtiny85-20SU; C1=100nF|0603; R1=1k|0603; D1=red LED|0603"
NETS = "+5V@5: J1.1 U1.VCC C1.1; GND@0: J1.2 U1.GND C1.2 D1.K; LED: U1.{} R1.1; LED_A: R1.2 D1.A"
SOUND, MISNAMED = (sketch(PARTS, NETS.format(pin)) for pin in ("PB3", "IO20"))


def with_sensor(search, pin="PB3"):
    return sketch(f"{PARTS}; U2={search}", f"{NETS.format(pin)}; +5V: U2.VDD; GND: U2.GND")


def repaired(design, *replies, rounds=2):
    model = Scripted(*replies)
    build = realise(design, repair=rounds, backend=model, route=False, sources=Sources())
    assert not model.replies
    return build, model


def checked(design):
    circuit, findings = resolve(design, sources=Sources())
    return Checked(circuit, circuit_verdict(circuit, findings + erc.check(circuit)))


def unordered(design):
    return replace(design, nets=tuple(replace(n, pins=tuple(sorted(n.pins))) for n in design.nets))


def without(design, gone, ref=None):
    nets = (replace(n, pins=tuple(p for p in n.pins if not gone(n.name, p))) for n in design.nets)
    parts = tuple(part for part in design.parts if part.ref != ref)
    return replace(design, parts=parts, nets=tuple(net for net in nets if net.pins))


def test_a_clean_design_asks_nothing():
    assert repaired(SOUND)[0].history.calls == ()


def test_it_stops_once_clean_and_lays_out_only_the_kept_design(monkeypatch):
    laid, lay_out = [], making.lay_out
    monkeypatch.setattr(making, "lay_out", lambda c, **k: laid.append(c) or lay_out(c, **k))
    build, model = repaired(MISNAMED, SOUND, rounds=5)
    assert build.passed
    assert [unordered(circuit.design) for circuit in laid] == [unordered(SOUND)]
    assert "U1.IO20" in model.requests[0].prompt
    assert "XTAL1/PB3 (pad 2" in model.requests[0].prompt
    record = json.loads(build.files["repair.json"])
    assert (record["version"], record["kept_round"], record["parts_lost"]) == (1, 1, [])
    assert record["gain"] == record["rounds"][0]["score"] > 0
    assert record["usage"] == {"input_tokens": 100, "output_tokens": 10}
    assert record["kept"] == json.loads(build.files["design.json"]) != record["draft"]


def test_each_round_revises_the_best_design():
    build, model = repaired(MISNAMED, with_sensor("ZQX99001", "IO20"), SOUND)
    setback, _, design = model.requests[1].prompt.partition("## The design")
    assert "ZQX99001" in setback
    assert "ZQX99001" not in design
    assert (build.history.kept_round, build.history.usage) == (2, Usage(200, 20))


def test_a_tie_goes_to_the_earlier_round():
    build, _ = repaired(MISNAMED, sketch(PARTS, NETS.format("IO21")), rounds=1)
    assert build.history.rounds[0].score == build.history.rounds[1].score
    assert build.circuit.design == MISNAMED


def test_deleting_the_part_at_fault_is_not_kept():
    removal = {"remove": ["U2"], "note": "It is not needed."}
    build, model = repaired(with_sensor("ZQX99001"), removal, removal)
    assert not build.passed
    assert "U2 (ZQX99001) was deleted" in model.requests[1].prompt


@pytest.mark.parametrize("path", SUITE, ids=lambda path: path.name[:3])
def test_deleting_a_defect_scores_strictly_worse(path):
    chance, design = random.Random(path.name), read_design(path)
    part, net = chance.choice(design.parts), chance.choice(design.nets)
    spoilt = replace(net, pins=(net.pins[0].partition(".")[0] + ".NOSUCH", *net.pins[1:]))
    unknown = replace(part, search="ZQX99001", value="", package="ZQ-99")
    base = checked(
        replace(
            design,
            parts=tuple(unknown if each is part else each for each in design.parts),
            nets=tuple(spoilt if each is net else each for each in design.nets),
        )
    )
    assert score(base, [base]) == score(base)
    for ref in {p.ref for p in design.parts} - {p.ref for p in base.circuit.parts}:
        fewer = without(base.design, lambda _, pin, ref=ref: pin.startswith(f"{ref}."), ref)
        assert score(checked(fewer), [base]) > score(base)
    for lost in chance.sample(base.circuit.dropped, min(2, len(base.circuit.dropped))):
        fewer = without(base.design, lambda *at, lost=lost: at == (lost.net, lost.pin))
        assert score(checked(fewer), [base]) > score(base)


def test_a_connection_refused_in_one_round_cannot_be_deleted_in_the_next():
    swapped = sketch(
        f"{PARTS}; U2=MCP9700AT-E/TT", f"{NETS.format('PB3')}; +5V: U2.VDD; GND: U2.X9"
    )
    swap = json.loads(design_json(swapped)) | {"disconnect": ["U2.GND"]}
    build, _ = repaired(with_sensor("ZQX99001"), swap, {"disconnect": ["U2.X9"]})
    assert build.circuit.design == swapped


def test_lost_parts_are_recorded_and_said():
    spares = "; U2=ZQX99001; U3=ZQX99002; U4=ZQX99003"
    design = sketch(f"{PARTS}; C9=1uF|0603{spares}", f"{NETS.format('PB3')}; +5V: C9.1; GND: C9.2")
    points = [{"ref": ref, "search": "test point"} for ref in ("U2", "U3", "U4")]
    patch = {"parts": points, "remove": ["C9"], "note": "C9 was\nredundant."}
    build, _ = repaired(design, patch, rounds=1)
    assert "in the model's words: C9 was redundant." in summary(build.verdict)
    assert build.verdict.parts_lost == ("C9",)
    assert json.loads(build.files["repair.json"])["parts_lost"] == ["C9"]
    assert (
        "repair: 1 part(s) present in the first design are gone from this one"
        " — check they were not needed"
    ) in summary(build.verdict)


def test_a_swap_under_one_ref_is_a_substitution():
    build, _ = repaired(with_sensor("ZQX99001"), with_sensor("MCP9700AT-E/TT"))
    assert (build.verdict.substituted, build.verdict.parts_lost) == (("U2",), ())
    assert "U2 was ZQX99001 and is now MCP9700AT-E/TT" in summary(build.verdict)


def test_a_revision_cannot_unsay_a_voltage_the_board_or_a_placement():
    fixed = replace(MISNAMED.parts[0], place=PlaceRequest(edge="left"))
    design = replace(MISNAMED, parts=(fixed, *MISNAMED.parts[1:]), board=BoardRequest(4, 30, 30))
    silent = replace(SOUND, nets=tuple(replace(net, volts=None) for net in SOUND.nets))
    silent = replace(
        silent, parts=(replace(fixed, place=PlaceRequest(edge="top")), *SOUND.parts[1:])
    )
    kept = repaired(design, silent)[0].circuit.design
    assert unordered(kept) == unordered(replace(design, nets=SOUND.nets))


@pytest.fixture
def outage(monkeypatch):
    working = Finder._search

    def failing(finder, wanted):
        if wanted.request.search == "ZQX99001":
            raise UnreachableError("the service timed out")
        return working(finder, wanted)

    monkeypatch.setattr(Finder, "_search", failing)


def test_an_outage_alone_asks_nothing(outage):
    build, _ = repaired(with_sensor("ZQX99001"))
    assert build.verdict.stage("resolve").status == "fault"


@pytest.mark.parametrize(
    "reply", [json.loads(design_json(SOUND)) | {"remove": ["U2"]}, with_sensor("MCP9700AT-E/TT")]
)
def test_an_outage_is_not_shown_and_costs_no_part(outage, reply):
    build, model = repaired(with_sensor("ZQX99001", "IO20"), reply)
    brief = model.requests[0].prompt.partition("## The design")[0]
    assert "timed out" not in brief
    assert "ZQX99001" not in brief
    assert unordered(build.circuit.design) == unordered(with_sensor("ZQX99001"))


def test_an_outage_is_not_shown_through_the_tools(monkeypatch, tmp_path):
    replies = [
        look_up("search_parts", queries=["ZQX99001"]),
        look_up("show_pins", search="ZQX99001"),
        look_up("edit_design", parts=[{"ref": "U3", "search": "ZQX99001"}]),
        {"remove": ["U3"], "nets": [{"name": "LED", "pins": ["U1.PB3"]}]},
    ]
    with serving(monkeypatch, tmp_path) as service:
        service.script = [(503, b"")] * 500
        model, design = Scripted(*replies), with_sensor("ZQX99001", "IO20")
        build = realise(design, repair=1, backend=model, route=False, sources=Sources(online=True))
    assert build.verdict.errors("resolve.unreachable")
    last = model.requests[-1]
    told = last.prompt + "".join(text for each in last.exchanges for text in each.results)
    assert len(last.exchanges) == 3
    assert not re.search("503|JLCPCB|reach|outage|service|again later|unresolved|NOT FOUND", told)
    assert unordered(build.circuit.design) == unordered(with_sensor("ZQX99001"))


def test_a_bad_reply_costs_one_round_and_a_model_outage_ends_them():
    build, model = repaired(MISNAMED, {"remove": ["U9"]}, SOUND)
    assert "no part or net is called U9" in model.requests[1].prompt
    assert build.passed
    build, _ = repaired(MISNAMED, Outcome.RATE_LIMITED)
    assert build.history.outage
    assert build.circuit.design == MISNAMED
