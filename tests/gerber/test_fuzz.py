"""Seeded mutations: each one is read and drawn, or refused with a message."""

import random
import re
from xml.etree import ElementTree

import pytest

from gerber.samples import BLOCKS, DRILL, GERBER
from soldermask import gerber
from soldermask_base.errors import InputError

TOKEN = re.compile(rb"[A-Z]+|[-\d.]+|.", re.DOTALL)
AWKWARD = [b"0", b"-1", b"9999", b"9" * 18, b"9" * 30, b"1e308", b"nan", b".", b"\xff", b"<", b""]


def mutated(data, rng):
    tokens = TOKEN.findall(data)
    for _ in range(rng.randint(1, 5)):
        at, source = rng.randrange(len(tokens)), rng.randrange(len(tokens))
        piece = (
            [rng.choice(AWKWARD)] if rng.random() < 0.5 else tokens[source:][: rng.randrange(20)]
        )
        tokens[at : at + rng.randrange(3)] = piece or [b""]
    return b"".join(tokens[: rng.randrange(20 * len(tokens))])


def survivors(samples, rounds):
    rng = random.Random(7)
    read = 0
    for _ in range(rounds):
        try:
            image = gerber.parse(mutated(rng.choice(samples), rng))
        except InputError:
            continue
        read += 1
        picture = gerber.render(image)
        assert ElementTree.fromstring(picture).tag.endswith("svg")
        assert "NaN" not in picture
        if sum(image.counts.values()) < 1000:
            assert len(image.objects()) == sum(image.counts.values())
    return read


def test_mutations_of_small_files():
    assert 500 < survivors([GERBER, BLOCKS, DRILL], 3000) < 2800


@pytest.mark.slow
def test_mutations_of_real_files(shared):
    paths = sorted(path for path in (shared / "gerber/files").rglob("*") if path.is_file())
    samples = [path.read_bytes() for path in paths if path.stat().st_size < 5000]

    assert survivors([GERBER, BLOCKS, DRILL, *samples], 100_000) > 10_000
