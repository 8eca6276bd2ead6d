"""What crosses the seam has the same fields in Python as in Rust.

Rust refuses a field that it does not know, and lists those that it does. So a spare field, added
to each object of a real call in turn, makes it say what that object should hold.
"""

import copy
import dataclasses
import re
import typing
from collections import defaultdict

import orjson
import pytest

from drafts import draft
from soldermask.copper.settings import Outcome
from soldermask.kicad.write import board_text
from soldermask.layout import lay_out
from soldermask.layout.place.placing import Features, Placement
from soldermask.model.board import Board
from soldermask.model.codec import decode, encode
from soldermask.model.precedent import Precedent
from soldermask_base._native import copper_pour, copper_review, kicad_files, placer, router

CALLS = {
    "candidates": (placer, 0),
    "route_board": (router, 1),
    "territories": (copper_pour, 0),
    "reinforce": (copper_pour, 1),
    "flows": (copper_review, 1),
}
"""The native functions that take more than a board, and which of their arguments that is."""
SAMPLES = {int: 1, float: 0.5, bool: True, str: "F.Cu"}


def filled(kind):
    """Returns a value of `kind` in which nothing is left out or empty."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if dataclasses.is_dataclass(kind):
        hints = typing.get_type_hints(kind)
        return kind(*(filled(hints[field.name]) for field in dataclasses.fields(kind)))
    if origin is typing.Literal:
        return arguments[0]
    if origin is tuple:
        return tuple(filled(each) for each in arguments if each is not ...)
    if type(None) in arguments:
        return filled(arguments[0])
    return {"key": filled(arguments[1])} if arguments else SAMPLES[kind]


def objects(value, path=()):
    """Yields each JSON object with its path."""
    if isinstance(value, dict):
        yield path, value
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from objects(item, (*path, key))


def differences(value, call):
    """Returns, for each sort of object in `value`, the fields that only one side has."""
    sent, examples = defaultdict(set), {}
    for path, each in objects(value):
        sort = ".".join(key for key in path if isinstance(key, str))
        sent[sort].update(each)
        examples.setdefault(sort, path)
    found = {}
    for sort, path in examples.items():
        spoilt = target = copy.deepcopy(value)
        for key in path:
            target = target[key]
        if "key" not in target:  # That is a mapping, whose keys are free.
            target["spare"] = 0
            with pytest.raises(ValueError, match="unknown field `spare`") as refusal:
                call(orjson.dumps(spoilt))
            found[sort] = set(re.findall(r"`(\w+)`", str(refusal.value))[1:]) ^ sent[sort]
    return found


@pytest.fixture(scope="module")
def recorded():
    """The arguments and the answer of each native function's first call, as a board is laid out."""
    calls = {}

    def recording(name, function):
        def call(*arguments):
            answer = function(*arguments)
            calls.setdefault(name, (arguments, answer))
            return answer

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name, (module, _) in CALLS.items():
            patch.setattr(module, name, recording(name, getattr(module, name)))
        calls["board"] = lay_out(draft("buck-5v-3a"), precedent=filled(Precedent)).board
    return calls


def test_every_part_of_a_board_has_the_same_fields_in_rust():
    found = differences(orjson.loads(encode(filled(Board))), placer.outline_rings)
    assert {"footprints.pads.drill", "zones.hatch", "rules.checks.custom"} <= set(found)
    assert {sort: fields for sort, fields in found.items() if fields} == {}


def test_a_board_from_rust_goes_back_unchanged(recorded):
    made = kicad_files.read_board(board_text(recorded["board"]), None, None)
    assert orjson.loads(encode(decode(Board, made))) == orjson.loads(made)


@pytest.mark.parametrize("name", CALLS)
def test_what_an_engine_is_asked_has_the_same_fields_in_rust(recorded, name):
    (module, place), (arguments, _) = CALLS[name], recorded[name]

    def call(spoilt):
        getattr(module, name)(*arguments[:place], spoilt, *arguments[place + 1 :])

    found = differences(orjson.loads(arguments[place]), call)
    assert found
    assert {sort: fields for sort, fields in found.items() if fields} == {}


def test_what_the_placer_and_the_router_answer_has_no_field_that_python_drops(recorded):
    def names(kind):
        return {field.name for field in dataclasses.fields(kind)}

    placement = orjson.loads(recorded["candidates"][1])[0]
    assert set(placement) == names(Placement) - {"fit", "from_precedent"}
    assert set(placement["features"]) == names(Features)
    assert set(orjson.loads(recorded["route_board"][1][0])) == names(Outcome)
