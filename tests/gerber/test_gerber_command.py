"""`soldermask gerber` on a file, a folder and a zip."""

import zipfile

import orjson
import pytest

from gerber.samples import BLOCKS, DRILL, GERBER
from soldermask import gerber
from soldermask.gerber import reading
from soldermask_base.errors import InputError

FILES = {
    "top.drd": GERBER,
    "drill/holes.gbr": DRILL,
    "notes.txt": b"INCH sizes, T1 first.\n%MOIN*% is in each file.\n",
    "drawing.pdf": b"%PDF-1.5\nstream\x01x\nX10*\n%AB*%",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "set/drill").mkdir(parents=True)
    for name, data in FILES.items():
        (tmp_path / "set" / name).write_bytes(data)
    return tmp_path / "set"


@pytest.fixture
def archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        for name, data in FILES.items():
            packed.writestr(name, data)
    return tmp_path / "set.zip"


def test_info_on_one_file(run, tmp_path):
    (tmp_path / "a.gbr").write_bytes(BLOCKS)

    assert orjson.loads(
        run("soldermask", "gerber", "info", tmp_path / "a.gbr", "--json").stdout
    ) == {
        "kind": "gerber",
        "counts": {"flashes": 2, "draws": 0, "arcs": 0, "regions": 0},
        "bbox_mm": [-2, -8, 2, 0],
        "attributes": {},
        "warnings": [],
    }


def test_a_folder_and_its_zip_give_the_same_by_content(run, folder, archive):
    loose = orjson.loads(run("soldermask", "gerber", "info", folder, "--json").stdout)
    packed = run("soldermask", "gerber", "info", archive).stdout

    kinds = {name: facts["kind"] for name, facts in loose["files"].items()}
    assert kinds == {"drill/holes.gbr": "excellon", "top.drd": "gerber"}
    assert "top.drd: gerber (Copper,L1,Top)\n  flashes 12, draws 2, arcs 2, regions 1" in packed
    assert "holes 9, slots 4" in packed


def test_render_draws_the_chosen_files(run, archive, tmp_path):
    run("soldermask", "gerber", "render", archive, "--only", "*.DRD", "-o", tmp_path / "a.svg")

    assert (tmp_path / "a.svg").read_text() == gerber.render(gerber.parse(GERBER))


def test_render_does_not_write_over_a_gerber(run, folder):
    result = run("soldermask", "gerber", "render", folder, "-o", folder / "top.drd")

    assert (result.returncode, (folder / "top.drd").read_bytes()) == (2, GERBER)


def test_a_bad_file_in_a_set_is_named_with_its_line(run, folder):
    (folder / "top.drd").write_bytes(GERBER.replace(b"D12*", b"D77*"))

    result = run("soldermask", "gerber", "info", folder)

    assert result.returncode == 2
    assert result.stderr.endswith("top.drd: line 39: aperture D77 is not defined\n")


def test_a_damaged_zip_is_refused(archive):
    data = archive.read_bytes()
    for damaged in data[:200], data[:60] + bytes(40) + data[100:]:
        archive.write_bytes(damaged)
        with pytest.raises(InputError, match=r"set\.zip: cannot be unpacked"):
            gerber.read_all(archive)


@pytest.mark.parametrize(("limit", "value"), [("MAX_SET_BYTES", 1000), ("MAX_SET_FILES", 2)])
def test_a_set_past_a_limit_is_refused(monkeypatch, folder, archive, limit, value):
    monkeypatch.setattr(reading, limit, value)

    for source in folder, archive:
        with pytest.raises(InputError, match=f"more than the limit of {value:,}"):
            gerber.read_all(source)


def test_a_folder_with_no_images_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no Gerber or Excellon file"):
        gerber.read_all(tmp_path)


def test_a_folder_that_holds_only_a_zip_points_to_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "order.zip", "w") as archive:
        archive.writestr("top.gtl", GERBER)
    with pytest.raises(InputError, match=r"name .*order\.zip"):
        gerber.read_all(tmp_path)
