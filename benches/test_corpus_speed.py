"""A corpus of ten thousand passed boards: `pytest benches/test_corpus_speed.py`."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import soldermask
from soldermask.corpus import Corpus, entry_of

DESIGNS = Path(__file__).parents[1] / "suite/designs"
ENTRIES = 10_000


@pytest.fixture(scope="module")
def build():
    return soldermask.realise(next(DESIGNS.glob("032-*.json")), route=False)


@pytest.fixture(scope="module")
def entry(build):
    placed = entry_of("", build.circuit, build.board, build.verdict)
    return replace(placed, route=True, shortfalls=(), design=replace(placed.design, nets=()))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, entry):
    """The worst case: every board is of the size looked for, so that none is passed over."""
    corpus = Corpus(tmp_path_factory.mktemp("corpus"))
    corpus.frozen().add(entry)
    with closing(sqlite3.connect(corpus.path)) as db, db:
        for table, columns in (
            ("entries", "digest, horizon, entry"),
            ("starts", "digest, name, prompt, pads, signature"),
        ):
            copy = f"INSERT INTO {table} SELECT NULL, {columns} FROM {table} WHERE id = 1"
            db.executemany(copy, [()] * (ENTRIES - 1))
    return corpus


def test_nearest(benchmark, corpus, build):
    assert benchmark(lambda: corpus.frozen().nearest(build.circuit)).similarity == 1


def test_add(benchmark, corpus, entry):
    benchmark.pedantic(lambda: corpus.frozen().add(entry), rounds=20)
    assert corpus.frozen().horizon > ENTRIES
