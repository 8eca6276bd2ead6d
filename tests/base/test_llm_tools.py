"""Look-ups before an answer: in each wire format, in plain text, and across a restart."""

import json
from dataclasses import replace

import jsonschema
import pytest

from model_questions import ASK, RED, SCHEMA, WITH_TOOLS, each_kind, look_up
from model_server import failure
from soldermask.web import by_hand
from soldermask.workspace.folder import REQUESTS
from soldermask_base.errors import InputError
from soldermask_base.llm import (
    ByHand,
    Exchange,
    Outcome,
    Recorded,
    Reply,
    ToolCall,
    backend,
)
from soldermask_base.llm.notation import notation

CONVERSATION = [look_up("north", "south"), look_up("east"), {"colour": "red"}]


def after(request, reply, **changes):
    results = tuple(f"{call.arguments['shop']} has red" for call in reply.calls)
    return replace(request, exchanges=(*request.exchanges, Exchange(reply, results)), **changes)


def converse(model, request=WITH_TOOLS):
    while (reply := model.ask(request)).calls:
        assert (reply.outcome, reply.data) == (Outcome.OK, None)
        request = after(request, reply, must_answer=bool(request.exchanges))
    return reply


@each_kind
def test_results_go_back_as_the_vendor_demands(server, kind):
    server.play(kind, CONVERSATION)
    assert converse(backend(kind)).data == {"colour": "red"}
    assert server.refusals == []
    first, _, last = (body for _, _, body in server.requests)
    assert all(f"{shop} has red" in json.dumps(last) for shop in ("north", "south", "east"))
    assert ("tools" in first) == (kind != "local")
    assert last.get("tools") == first.get("tools")
    forbidden = "No look-ups are left" if kind == "local" else '"none"'
    assert forbidden.lower() in json.dumps(last).lower()
    assert forbidden.lower() not in json.dumps(first).lower()


@each_kind
def test_a_killed_conversation_goes_on_from_its_saved_turns(server, kind, tmp_path):
    server.play(kind, CONVERSATION[:2])
    assert converse(Recorded(backend(kind), tmp_path)).outcome.is_outage
    server.play(kind, CONVERSATION[2:])
    server.requests.clear()
    assert converse(Recorded(backend(kind), tmp_path)).data == {"colour": "red"}
    assert (len(server.requests), server.refusals) == (1, [])
    assert not any("127.0.0.1" in path.read_text() for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("kind", "signed"),
    [("anthropic", "signature"), ("openai", "signature"), ("gemini", "thought_signature")],
)
def test_the_servers_notice_a_lost_signature(server, kind, signed):
    server.play(kind, CONVERSATION)
    reply = backend(kind).ask(WITH_TOOLS)
    state = json.loads(json.dumps(reply.state).replace(f'"{signed}": "', f'"{signed}": "AAAA'))
    backend(kind).ask(after(WITH_TOOLS, replace(reply, state=state)))
    assert server.refusals


@each_kind
def test_a_look_up_after_the_budget_is_no_answer(server, kind):
    server.play(kind, [look_up("north")] * 3)
    assert converse(backend(kind)).outcome is Outcome.MALFORMED


def test_a_local_servers_grammar_takes_a_look_up_until_the_budget_is_spent(server):
    server.play("local", CONVERSATION)
    named = {**SCHEMA, "properties": {"colour": {"$ref": "#/$defs/word"}}}
    converse(
        backend("local"),
        replace(WITH_TOOLS, schema={**named, "$defs": {"word": {"type": "string"}}}),
    )
    taken = [
        [
            jsonschema.Draft202012Validator(
                body["response_format"]["json_schema"]["schema"]
            ).is_valid(reply)
            for reply in (look_up("north"), {"colour": "red"}, {"colour": 3})
        ]
        for _, _, body in server.requests
    ]
    assert taken == [[True, True, False], [True, True, False], [False, True, False]]


@pytest.mark.filterwarnings("ignore:.*deprecated")
def test_an_older_gemini_keeps_its_tools_and_reads_the_schema_in_the_prompt(server):
    server.play("gemini", CONVERSATION)
    assert converse(backend("gemini:gemini-2.5-flash")).data == {"colour": "red"}
    body = server.requests[0][2]
    assert (len(server.requests), "tools" in body) == (3, True)
    assert '{"colour":string}' in body["contents"][0]["parts"][0]["text"]


@pytest.mark.parametrize("kind", ["gemini", "anthropic", "openai"])
def test_a_model_without_tools_is_offered_them_in_the_prompt_from_then_on(server, kind):
    server.replies += [failure(kind, 400, "This model does not support tools.")] * 2
    server.play(kind, CONVERSATION)
    assert converse(backend(kind)).data == {"colour": "red"}
    assert ["tools" in body for _, _, body in server.requests] == [True, True, False, False, False]
    assert "paints(shop, most?)" in json.dumps(server.requests[-1][2])


def test_the_key_has_the_calls_and_results_but_not_their_ids_or_state():
    def key(*, shop="north", **rest):
        call = ToolCall("paints", {"shop": shop}, rest.pop("id", "a"))
        return after(WITH_TOOLS, Reply(Outcome.OK, calls=(call,), **rest)).key

    assert key() == key(id="b", state={"signature": "c"})
    spent = replace(WITH_TOOLS, must_answer=True)
    assert len({ASK.key, WITH_TOOLS.key, spent.key, key(), key(shop="south")}) == 5


def test_by_hand_a_later_request_has_only_what_is_new(tmp_path):
    model, request, texts = ByHand(tmp_path, timeout=0), WITH_TOOLS, {}
    for answer in CONVERSATION:
        assert model.ask(request).outcome is Outcome.TIMEOUT
        texts[request.key] = (tmp_path / f"{request.key}.request.md").read_text()
        (tmp_path / f"{request.key}.reply.txt").write_text(json.dumps(answer))
        reply = model.ask(request)
        request = after(request, reply, must_answer=bool(request.exchanges))
    assert reply.data == json.loads(RED)
    (first, opening), (second, _), (_, last) = texts.items()
    assert opening.endswith("- paints(shop, most?): Lists the paints of a shop.\n")
    assert '{"look_up":[{"tool":' in opening
    assert texts[second] == (
        f"In a new chat, first read {first}.request.md and its .reply.txt.\n\n"
        "1. paints:\nnorth has red\n\n2. paints:\nsouth has red\n"
    )
    assert last == (
        f"In a new chat, first read {second}.request.md and its .reply.txt.\n\n"
        "1. paints:\neast has red\n\nNo look-ups are left: give the answer.\n"
    )


def test_the_workbench_refuses_a_look_up_that_the_build_would_wait_after(tmp_path):
    earlier = Reply(Outcome.OK, calls=(ToolCall("paints", {"shop": "north"}),))
    spent = after(WITH_TOOLS, earlier, must_answer=True)
    ByHand(tmp_path / REQUESTS, timeout=0).ask(spent)
    with pytest.raises(InputError, match="none are left"):
        by_hand.answer(tmp_path, spent.key, json.dumps(look_up("east")))


def test_a_faulty_look_up_is_still_a_call_that_can_be_answered(tmp_path):
    (tmp_path / f"{WITH_TOOLS.key}.reply.txt").write_text('{"look_up": ["paints", {"shop": 1}]}')
    assert ByHand(tmp_path).ask(WITH_TOOLS).calls == (ToolCall("paints", {}), ToolCall("", {}))


def test_the_notation_keeps_all_that_a_schema_says():
    schema = {
        "type": "object",
        "properties": {
            "side": {"enum": ["front", "back"], "description": "Where it goes."},
            "volts": {"anyOf": [{"type": "number", "minimum": 0}, {"type": "null"}]},
            "pins": {"type": "array", "items": {"$ref": "#/$defs/Pin"}},
            "notes": {"type": "object", "additionalProperties": {"type": ["string", "null"]}},
        },
        "required": ["side", "volts", "pins"],
        "additionalProperties": False,
        "$defs": {"Pin": {"type": "object"}},
    }
    assert notation(schema) == (
        '{"side":"front"|"back" /* Where it goes. */,"volts":number /* minimum: 0 */|null,'
        '"pins":[Pin,...],"notes"?:{[key]:string|null}}\nPin = {[key]:any}'
    )
