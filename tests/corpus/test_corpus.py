"""What the corpus keeps, and which board it offers as a start."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from functools import cache

import pytest

from scripted_model import Scripted
from small_suite import GOOD, UNRESOLVED, ladder
from soldermask import InputError, realise
from soldermask.corpus import Corpus, Entry, entry_of
from soldermask.model.design import NetRequest
from soldermask.resolve import resolve
from soldermask_base.llm import Outcome


@cache
def built(design, route=True):
    build = realise(design, route=route)
    return entry_of(f"Make {design.name}.", build.circuit, build.board, build.verdict)


def holding(*entries):
    for entry in entries:
        Corpus().frozen().add(entry)
    return Corpus().frozen()


def nearest(corpus, design, shunned=()):
    found = corpus.nearest(resolve(design)[0], shunned)
    return found and found.name


def test_every_attempt_with_an_output_is_kept_and_one_with_none_writes_nothing(tmp_path):
    realise(GOOD, route=False)
    assert not Corpus().path.exists()
    realise(GOOD, tmp_path / "a")
    realise(UNRESOLVED, tmp_path / "b", route=False, seed=3)
    with pytest.raises(InputError):
        realise("An LED.", tmp_path / "c", backend=Scripted(*[Outcome.REFUSED] * 3))
    good, bad, none = Corpus().entries()
    assert (good.design, good.passed, set(good.spots)) == (GOOD, True, {"J1", "R1", "R2"})
    assert all(0 < spot.at[0] < good.size[0] for spot in good.spots.values())
    assert (bad.passed, bad.seed, bad.shortfalls[0]) == (False, 3, "1 of 4 parts unresolved")
    assert (none.prompt, none.design, none.passed) == ("An LED.", None, False)


def test_it_lives_under_the_home_folder_unless_told_otherwise(tmp_path, monkeypatch):
    monkeypatch.setenv("SOLDERMASK_HOME", str(tmp_path))
    assert tmp_path not in Corpus().path.parents
    monkeypatch.delenv("SOLDERMASK_CORPUS")
    assert Corpus().path == tmp_path / "corpus/corpus.sqlite"


def test_concurrent_builds_lose_no_entry():
    script = (
        "import sys; from soldermask.corpus import Corpus, Entry\n"
        "print(flush=True); sys.stdin.read()\n"
        "for n in range(25): Corpus().frozen().add(Entry(f'{sys.argv[1]} {n}', ('no',)))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, name], **pipes) for name in "abc"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    for writer in writers:
        with writer:
            assert writer.wait() == 0
    assert len({entry.prompt for entry in Corpus().entries()}) == 75


@pytest.mark.parametrize("damage", ["garbage", "newer", "blocked"])
def test_a_corpus_that_cannot_be_used_is_left_alone_and_costs_only_a_warning(
    tmp_path, caplog, monkeypatch, damage
):
    path = holding(Entry("x", ("no",))).corpus.path
    if damage == "garbage":
        path.write_bytes(b"not a database" * 100)
    elif damage == "newer":
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 2")
    else:
        monkeypatch.setenv("SOLDERMASK_CORPUS", str(path))
    before = path.read_bytes()
    assert realise(GOOD, tmp_path, route=False).passed
    assert f"the corpus could not be added to: {path}" in caplog.text
    assert path.read_bytes() == before


def test_the_nearest_board_is_offered_only_if_it_routed_passed_and_is_near():
    failed = replace(built(ladder(7, "failed", "2k2")), shortfalls=("1 DRC error",))
    unrouted = built(ladder(7, "unrouted", "4k7"), route=False)
    corpus = holding(built(ladder(6, "six")), built(ladder(10, "ten")), failed, unrouted)
    assert nearest(corpus, ladder(7)) == "six"
    assert nearest(corpus, ladder(11)) == "ten"
    assert nearest(corpus, ladder(2)) is None
    assert (
        nearest(corpus, ladder(7), ["SIX"]) == nearest(corpus, ladder(7), ["make  six."]) == "ten"
    )


def test_a_frozen_view_gains_nothing_and_a_design_keeps_the_view_of_its_first_build():
    before = holding(built(ladder(10, "ten")))
    before.add(built(ladder(7)))
    after = holding(built(ladder(6, "six")))
    assert nearest(before, ladder(7, ohms="10k")) == "ten"
    assert nearest(after, ladder(7, ohms="10k")) == "ladder"
    assert nearest(after, ladder(7)) == nearest(after, ladder(7, "renamed")) == "ten"


def test_parts_are_matched_by_their_wiring_when_every_name_differs():
    values = ["1k", "1k", "2k2", "1k", "4k7", "1k"]
    design = ladder(6)
    rungs = (
        replace(p, search=f"{v} resistor") for p, v in zip(design.parts[1:], values, strict=True)
    )
    design = replace(design, parts=(design.parts[0], *rungs))
    names = {"J1": "J9"} | {f"R{n}": f"R{20 - n}" for n in range(1, 7)}
    renamed = replace(
        design,
        parts=tuple(replace(part, ref=names[part.ref]) for part in design.parts),
        nets=tuple(
            NetRequest(f"X{n}", tuple(names[pin[:2]] + pin[2:] for pin in net.pins))
            for n, net in enumerate(design.nets)
        ),
    )
    found = holding(built(design)).nearest(resolve(renamed)[0])
    assert (found.similarity, found.size) == (1, built(design).size)
    assert found.spots == {names[ref]: spot for ref, spot in built(design).spots.items()}
