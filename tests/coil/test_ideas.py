"""The comparator, the ideas, and how an idea changes the settings."""

import pytest

from coil import CoilSolution, Comparator, EvalResult, Idea, IdeaExtractor, IdeaMemory


def results(*scores, ids="abc"):
    return [EvalResult(name, score, 0, score > 0) for name, score in zip(ids, scores, strict=False)]


@pytest.mark.parametrize(
    ("candidate", "accepted", "reason", "delta"),
    [
        ([], False, "Empty", 0),
        (results(1, 1, ids="aa"), False, "Duplicate", 0),
        (results(1, 1, ids="ac"), False, "Mismatched", 0),
        (results(1, float("nan")), False, "Non-finite", 0),
        (results(0, 1), False, "Regression on a: no longer solved", 0.2),
        (results(0.594, 1), False, "Regression on a", 0.497),
        (results(0.618, 0), False, "Insufficient", 0.009),
        (results(0.596, 1), True, "Improvement", 0.498),
        (results(1, 0.6, ids="ba"), True, "Improvement", 0.5),
    ],
)
def test_the_comparator(candidate, accepted, reason, delta):
    verdict = Comparator().compare(results(0.6, 0), candidate)
    assert (verdict[0], verdict[2]) == (accepted, pytest.approx(delta))
    assert verdict[1].startswith(reason)


def test_regressions_can_be_allowed():
    assert Comparator(require_no_regression=False).compare(results(0.6, 0), results(0, 1)).accepted


@pytest.mark.parametrize(
    "text",
    [
        "Search smarter, with more pruning.",
        '{"budget": 1000000}',
        '{"starts": "reverse", "depth_limit": 9}',
        '{"budget": 9, "config": {"starts": "reverse"}}',
        '{"starts": "natural"}',
        "{}",
        '{"starts": "best"}',
        '{"starts": ["reverse"]}',
        '{"pruning": 0}',
        '{"restarts": true}',
        "{starts: reverse}",
        '{"starts": "reverse"} or {"cover": true}',
    ],
)
def test_only_a_real_change_of_settings_applies(text):
    solution = CoilSolution()
    assert not solution.apply_modification({"raw_text": text})
    assert solution.serialize() == '{"directions":"URDL","pruning":true,"starts":"natural"}'


def test_changes_merge_and_leave_the_original_alone():
    original = CoilSolution({"directions": "DRUL"})
    changed = original.clone()
    assert changed.apply_modification({"raw_text": 'Try\n```json\n{"cover": true}\n```'})
    assert changed.apply_modification({"config": {"starts": "reverse"}})
    expected = '{"cover":true,"directions":"DRUL","pruning":true,"starts":"reverse"}'
    assert changed.config_json == expected
    assert not original.config.cover


@pytest.mark.parametrize(
    ("reply", "count"),
    [
        ('{"starts":"reverse"}', 1),
        ('[{"starts":"reverse"}, {"cover":true}]', 2),
        ('Sure!\n1. Reverse: {"starts":"reverse"}\n2) **Cover**\n{"cover":\n true}', 2),
        ('**Idea 1:** {"starts":"reverse"}\n## Idea 2\nThink harder about dead ends, perhaps.', 2),
        ("No.", 0),
    ],
)
def test_replies_are_split_into_ideas(reply, count):
    ideas = IdeaExtractor().extract_ideas(reply, "model")
    assert len({idea.id for idea in ideas}) == len(ideas) == count
    assert all(CoilSolution().apply_modification(it.modification()) for it in ideas[:1])


def test_memory_goes_by_content():
    memory, preamble = IdeaMemory(), "A long and identical explanation. " * 10
    memory.add(Idea.of(preamble + '{"starts": "reverse", "cover": true}', "a"))
    assert not memory.is_novel(Idea.of('Other words {"cover":true,"starts":"reverse"}', "b"))
    assert memory.is_novel(Idea.of(preamble + '{"starts": "low-degree", "cover": true}', "a"))
    memory.add(Idea.of("Prefer the corners of the board as starts", "a"))
    assert not memory.is_novel(Idea.of("prefer the  CORNERS of the board as starts", "a"))
    assert not memory.is_novel(Idea.of("Prefer the corners of the board as first starts", "a"))
    assert memory.is_novel(Idea.of("Count the dead ends before each slide", "a"))
