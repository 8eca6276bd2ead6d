"""What no reply can take away, or change unseen."""

import json
from dataclasses import replace

import pytest

from parts_server import serving
from scripted_model import Scripted, as_shown, look_up
from sketch import sketch
from soldermask import BoardRequest, PlaceRequest, Sources, realise
from soldermask.draft import DraftError
from soldermask.model.design_file import design_json
from soldermask.workspace import consult, model_steps
from soldermask_base.llm import ByHand, Outcome, Request, Usage
from soldermask_base.llm.plain_text import finished_reply

PARTS = "J1=2; U1=AP2112K-3.3; C1=1uF 50V|0603; C2=1uF 50V|0603; J2=4"
NETS = (
    "VIN@{}~0.1: J1.1 U1.VIN U1.EN C1.1; GND@0: J1.2 U1.GND C1.2 C2.2 J2.3 J2.4;"
    " OUT@3.3~0.1: U1.VOUT C2.1 J2.1 J2.2"
)
SOUND, OVERVOLTED = (sketch(PARTS, NETS.format(volts)) for volts in (5, 24))
MISNAMED = sketch(PARTS, NETS.format(5).replace("U1.EN", "U1.X9"))
MEND = {"nets": [{"name": "VIN", "pins": ["U1.EN"]}]}
LOWER = {"nets": [{"name": "VIN", "volts": 5, "amps": 0}]}


def built(design, *replies, **settings):
    model = Scripted(*replies)
    settings = {"sources": Sources(), "wire": False, "repair": 1} | settings
    build = realise(design, prompt="A supply.", backend=model, route=False, **settings)
    assert not model.replies
    return build, model


def said(build, code):
    return " ".join(f.message for f in build.verdict.findings if f.code == code)


def test_repair_cannot_lower_the_users_figures_and_says_when_it_changes_its_own():
    assert built(OVERVOLTED, LOWER)[0].circuit.design == OVERVOLTED
    build, _ = built(None, OVERVOLTED, LOWER)
    assert "VIN from 24 to 5 V; VIN from 0.1 to 0 A" in said(build, "repair.figures")


def test_a_pin_that_is_lost_beside_another_on_its_net_is_reported():
    build, _ = built(MISNAMED, MEND | {"disconnect": ["J2.2"]})
    assert build.history.connections_lost == ("J2 on OUT",)
    build, _ = built(SOUND, as_shown({"J2.4": ""}), wire=True)
    assert build.history.connections_lost == ("J2 on GND",)


def test_one_named_pad_settles_one_refused_connection():
    design = sketch(PARTS, NETS.format(5) + "; VIN: U1.FOO U1.BAR")
    build, _ = built(design, as_shown({"U1.VIN": "VIN"}), wire=True, repair=0)
    assert [lost.pin for lost in build.circuit.dropped] == ["U1.?BAR"]


def test_a_wiring_reply_is_not_lost_to_trivia():
    entry = {"ref": "C1", "reason": "small", "search": "2.2uF 50V", "value": None, "package": 1206}
    reply = {
        "Nets": [{"name": "VIN", "pins": ["U1.EN"], "volts": 5}],
        "note": "",
        "rejected": [entry],
    }
    reply["rejected"].append({"ref": "c2"})
    build, _ = built(MISNAMED, reply, as_shown({"C1.1": "VIN", "C1.2": "GND"}), wire=True)
    assert (build.passed, build.circuit.design.parts[2].package) == (True, "1206")
    assert "c2 cannot be rejected" in said(build, "wire.unsupported")


def test_removing_a_part_and_adding_it_again_keeps_what_is_the_users():
    own = replace(MISNAMED.parts[2], place=PlaceRequest(side="back"), exclude=("Device:X",))
    design = replace(MISNAMED, parts=(*MISNAMED.parts[:2], own, *MISNAMED.parts[3:]))
    again = {
        "parts": [{"ref": "C1", "search": own.search, "package": own.package}],
        "nets": [{"name": "VIN", "pins": ["U1.EN", "C1.1"]}, {"name": "GND", "pins": ["C1.2"]}],
    }
    build, _ = built(design, look_up("edit_design", remove=["C1"]), again)
    assert build.passed
    assert own in build.circuit.design.parts


def test_a_swap_that_meets_an_outage_is_kept_and_fails_the_build_as_ours(monkeypatch, tmp_path):
    with serving(monkeypatch, tmp_path) as service:
        service.script = [(503, b"")] * 500
        swap = {"parts": [{"ref": "U1", "search": "ZQ4711AB"}]}
        build, _ = built(OVERVOLTED, swap, repair=2, sources=Sources(online=True))
    assert build.history.kept_round == 1
    assert build.verdict.stage("resolve").status == "fault"


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        ({"disconnect": ["u1.EN"]}, "no pin u1.EN"),
        ({"disconnect": ["U1.NOSUCH"]}, "no pin U1.NOSUCH"),
        ({"nets": [*MEND["nets"], {"name": "OUT", "pins": ["U1.3"]}]}, "two nets"),
    ],
)
def test_a_patch_that_cannot_be_meant_is_refused(patch, cause):
    assert cause in built(MISNAMED, patch)[0].history.rounds[1].detail


def test_a_reply_that_repeats_an_early_dry_run_undoes_no_later_one():
    first = {"remove": ["U1"], "parts": [{"ref": "U1", "search": "AP2112K-3.3"}]}
    pins = {"VIN": ["U1.VIN", "U1.EN"], "GND": ["U1.GND"], "OUT": ["U1.VOUT"]}
    nets = [{"name": name, "pins": each} for name, each in pins.items()]
    replies = look_up("edit_design", **first), look_up("edit_design", nets=nets), first
    assert built(MISNAMED, *replies)[0].passed


def test_two_pads_of_one_name_on_two_nets_both_outlive_a_new_chip():
    design = sketch("U1=STM32F103C8T6; J1=2", "A@3.3: J1.1 U1.24; B@3.3: J1.2 U1.36")
    model = Scripted({"parts": [{"ref": "U1", "search": "STM32F103CBT6"}]})
    plan = model_steps.Plan(model, "", False, 0, "")
    kept = model_steps.revised(plan, design, "More flash.", Sources()).kept
    assert [sum(pin.startswith("U1.") for pin in net.pins) for net in kept.nets] == [1, 1]


def test_a_draft_that_ends_with_a_patch_keeps_the_working_design():
    tried = json.loads(design_json(replace(SOUND, board=BoardRequest(4))))
    patch = {
        "parts": [{"ref": "C3", "search": "1uF 50V ceramic capacitor", "package": "0603"}],
        "nets": [{"name": "OUT", "pins": ["C3.1"]}, {"name": "GND", "pins": ["C3.2"]}],
    }
    filler = {"name": "supply", "board": {"layers": 2, "width_mm": None, "fab": ""}}
    design = built(None, look_up("check_design", design=tried), patch | filler)[0].circuit.design
    assert (design.name, design.board.layers, len(design.parts)) == ("supply", 4, 6)


def test_by_hand_a_failed_draft_is_asked_for_again_and_its_reply_kept(tmp_path):
    class Answered(ByHand):
        def ask(self, request):
            (tmp_path / f"{request.key}.reply.txt").write_text('{"name": "x"}')
            return super().ask(request)

    with pytest.raises(DraftError):
        consult(model_steps.Plan(Answered(tmp_path), "A supply.", False, 0, ""), None, Sources())
    assert [path.name.split(".", 1)[1] for path in tmp_path.iterdir()] == ["failed.txt"] * 2


def test_a_reply_too_deep_to_save_is_malformed():
    reply = finished_reply(Request("?", {}), "[" * 300 + "]" * 300, Usage())
    assert reply.outcome is Outcome.MALFORMED
