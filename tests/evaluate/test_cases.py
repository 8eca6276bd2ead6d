"""Which prompts are run, and which saved design goes with each."""

from collections import Counter
from pathlib import Path

import pytest

from small_suite import GOOD, ladder, save
from soldermask import InputError
from soldermask.evaluate import evaluate, suite
from soldermask.evaluate.cases import chosen, saved_designs

DRAFTS = Path(__file__).parents[2] / "suite/designs"


def paired(folder, n=None, tier=None):
    said = []
    return chosen(n, tier, saved_designs(folder, said.append), said.append), " ".join(said)


def test_the_suite_is_sixty_prompts_in_four_tiers_and_each_has_its_draft():
    assert [case.index for case in suite()] == list(range(1, 61))
    assert Counter(case.tier for case in suite()) == {"A": 12, "B": 16, "C": 18, "D": 14}
    assert [case.stem for case in suite()] == sorted(path.stem for path in DRAFTS.iterdir())


@pytest.mark.parametrize(
    ("n", "tier", "indices"),
    [
        (8, None, range(1, 9)),
        (None, "CD", range(29, 61)),
        (None, "d, a", [case.index for case in suite() if case.tier in "AD"]),
        (2, "B", [6, 7]),
        (99, None, range(1, 61)),
    ],
)
def test_choosing_prompts(n, tier, indices):
    assert [case.index for case in chosen(n, tier, None, print)] == list(indices)


@pytest.mark.parametrize(("n", "tier"), [(0, None), (-1, None), (None, "E"), (None, "")])
def test_an_impossible_choice_is_refused(n, tier):
    with pytest.raises(InputError, match=r"--n|--tier"):
        chosen(n, tier, None, print)


def test_designs_pair_by_their_index_whatever_else_is_missing(tmp_path):
    save(tmp_path, {"047-aaa": ladder(2), "003-zzz": ladder(3), "parts.lock": GOOD, "._x": GOOD})
    cases, said = paired(tmp_path)
    assert [(c.index, c.tier, c.design) for c in cases] == [
        (3, "A", ladder(3)),
        (47, "D", ladder(2)),
    ]
    assert cases[1].prompt == suite()[46].prompt
    assert said == "58 of the 60 prompts have no saved design, and are not counted."
    assert [case.index for case in paired(tmp_path, tier="D")[0]] == [47]


def test_designs_with_no_index_pair_by_sorted_position_and_say_so(tmp_path):
    cases, said = paired(save(tmp_path, {"b": ladder(2), "a": ladder(3)}), n=2)
    assert [(case.index, case.design) for case in cases] == [(1, ladder(3)), (2, ladder(2))]
    assert "paired by sorted position" in said


def test_a_design_beyond_the_suite_has_no_prompt_and_a_safe_name(tmp_path):
    [case], said = paired(save(tmp_path, {"061-x": ladder(2, name="My Board: 2")}))
    assert (case.stem, case.tier, case.prompt) == ("061-my-board-2", "other", "")
    assert "no prompt in the suite" in said


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["001-a", "001-b"], "001-b.json: has the same index as 001-a.json"),
        (["001-a", "b"], "b.json: has no NNN- index"),
        ([], "holds no design"),
        (["030-a"], "none of the designs is for the prompts chosen"),
    ],
)
def test_a_folder_that_cannot_be_paired_is_refused_before_anything_is_written(
    tmp_path, names, cause
):
    designs = save(tmp_path / "designs", dict.fromkeys(names, GOOD))
    with pytest.raises(InputError, match=cause):
        evaluate(tmp_path / "out", designs=designs, n=8)
    assert not (tmp_path / "out").exists()
