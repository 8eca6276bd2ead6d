"""Real files from many CAD programs, against answers settled by three other readings."""

import orjson
import pytest

from soldermask import gerber

# The recorded extent is that of two readers which both ignore %LR. Turned by 30 degrees, the
# 8 x 4 mm flash at x = 16.5 reaches 4 cos 30 + 2 sin 30 to the right and 4 sin 30 + 2 cos 30 up.
TURNED = "features/pygerber/flashes_with_transform-14_rectangle_rotation_30_mirror_x.grb"
TURNED_BBOX = [-1.116, -3.732, 20.964, 3.732]


def faults(image, answer):
    if (image.kind, image.counts) != (answer["kind"], answer["counts"]):
        yield image.kind, image.counts
    if answer["bbox_mm"] and image.bbox_mm != pytest.approx(
        answer["bbox_mm"], abs=answer["bbox_tol_mm"]
    ):
        yield image.bbox_mm, answer["bbox_mm"]
    if answer.get("diameters_mm") and image.diameters_mm != pytest.approx(
        answer["diameters_mm"], abs=1e-3
    ):
        yield image.diameters_mm, answer["diameters_mm"]


def test_every_settled_file_gives_its_answer(shared):
    answers = orjson.loads((shared / "gerber/expected.json").read_bytes())
    answers[TURNED]["bbox_mm"] = TURNED_BBOX
    images = gerber.read_all(shared / "gerber/files")
    settled = {name: answer for name, answer in answers.items() if answer["status"] != "open"}

    wrong = {name: list(faults(images[name], answer)) for name, answer in settled.items()}

    assert len(settled) == 146
    assert set(images) == set(answers)
    assert {name: found for name, found in wrong.items() if found} == {}
