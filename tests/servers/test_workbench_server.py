"""The workbench's server, over HTTP."""

import http.client
import io
import json
import socket
import time
import zipfile
from urllib.parse import urlsplit

import httpx2
import psutil
import pytest

from edits import changed
from soldermask import realise, revise
from soldermask.kicad.read import read_board
from soldermask.model.design_file import design_json

PATIENCE_SECONDS = 120


@pytest.fixture
def client(workbench):
    with httpx2.Client(base_url=workbench.address, trust_env=False, timeout=60) as client:
        yield client
        client.delete("api/job")


def wait_for(client, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition(job := client.get("api/job").json()):
        assert time.monotonic() < deadline, job
        time.sleep(0.05)
    return job


def built(client, **order):
    assert client.post("api/job", json=order).is_success
    job = wait_for(client, lambda job: job["state"] != "running")
    assert job["state"] == "done", job
    return client.get(f"api/builds/{job['build']}").json()


def waiting_on_a_model(client):
    assert client.post("api/job", json={"prompt": "An LED on a header"}).is_success
    return wait_for(client, lambda job: job["question"])


def places(build):
    return {p["ref"]: (p["x"], p["y"], p["angle"]) for p in build["board"]["places"]}


def test_it_listens_on_loopback_alone(workbench):
    sockets = psutil.Process(workbench.process.pid).net_connections()
    assert [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


def test_a_busy_port_is_bad_input(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("soldermask", "serve", tmp_path, "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "choose another with --port" in done.stderr


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_what_is_foreign_is_refused(client, headers):
    assert client.get("api/builds", headers=headers).status_code == 403
    assert client.post("api/job", json={"prompt": "a lamp"}, headers=headers).status_code == 403


def test_a_forwarded_port_is_not_foreign(client):
    headers = {"host": "localhost:9", "origin": "http://localhost:9"}
    assert client.get("api/builds", headers=headers).is_success


def test_nothing_outside_the_folder_is_served(workbench, client):
    outside = workbench.folder.parent
    (outside / "verdict.json").write_text("private")
    (workbench.folder / "link").symlink_to(outside, target_is_directory=True)
    connection = http.client.HTTPConnection(urlsplit(workbench.address).netloc)
    for path in (
        "/files/../verdict.json",
        "/files/lamp/../../verdict.json",
        "/files/lamp/%2e%2e%2f%2e%2e%2fverdict.json",
        f"/files/lamp/{outside.as_posix()}/verdict.json",
        "/files/link/verdict.json",
        "/files/lamp/%00",
        "/api/builds/..",
        "/downloads/../fab.zip",
        "/../app.py",
    ):
        connection.request("GET", path)  # which, unlike httpx, sends the path as it is
        response = connection.getresponse()
        assert response.status in (400, 404), path
        assert b"private" not in response.read()
    connection.close()
    assert "link" not in [build["id"] for build in client.get("api/builds").json()["builds"]]
    assert client.post("api/job", json={"prompt": "a lamp", "parent": ".."}).status_code == 400


def test_a_file_of_a_build_can_run_nothing(client):
    policy = client.get("files/lamp/report.html").headers["content-security-policy"]
    assert policy.startswith("sandbox")
    assert "script" not in policy


def test_only_a_board_that_passed_has_a_fab_package(workbench, client):
    package = zipfile.ZipFile(io.BytesIO(client.get("downloads/lamp/fab.zip").content))
    stored = {path.name: path.read_bytes() for path in (workbench.folder / "lamp/fab").iterdir()}
    assert {name: package.read(name) for name in package.namelist()} == stored
    assert "has no fab" in client.get("downloads/marked & %231/fab.zip").json()["error"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"design": "{", "source": "mine.json"}, "mine.json: not JSON"),
        ({"prompt": " "}, "prompt"),
        ({"words": "add an LED"}, "open one first"),
        ({"prompt": "a lamp", "seed": -1}, "seed"),
        ([], "the request"),
    ],
)
def test_a_bad_order_is_explained(client, body, cause):
    assert cause in client.post("api/job", json=body).json()["error"]


def test_the_scene_has_every_pad_under_the_designs_net_names(workbench, client):
    items = client.get("api/builds/lamp").json()["board"]["items"]
    drawn = {(i["ref"], i["pad"]): i["net"] for i in items if i["pad"] and i["layer"] == "F.Cu"}
    board = read_board(workbench.folder / "lamp/board.kicad_pcb")
    assert drawn.keys() == {(f.reference, pad.number) for f in board.footprints for pad in f.pads}
    assert drawn["R1", "2"] == "LED/A"
    assert {item["net"] for item in items} == {"", "+5V", "LED/A", "GND"}


def test_a_part_dropped_on_another_is_locked_and_only_that_other_moves(client, lamp):
    roomy = json.loads(design_json(lamp)) | {"board": {"width_mm": 25, "height_mm": 20}}
    first = built(client, design=json.dumps(roomy))
    before = places(first)
    x, y, angle = before["R2"]
    moves = {"R1": {"x_mm": x / 1000, "y_mm": y / 1000, "angle": angle}}
    second = built(client, design=json.dumps(roomy), parent=first["id"], keep=True, moves=moves)
    after = places(second)
    assert second["passed"]
    assert "dangling" not in json.dumps(second["sections"])
    assert after["R1"] == before["R2"] != after["R2"]
    assert (after["J1"], after["D1"]) == (before["J1"], before["D1"])

    # The lock is in the design, so it holds in a layout that keeps nothing.
    third = built(client, design=json.dumps(second["design"]), seed=7)
    assert places(third)["R1"] == after["R1"]
    freed = built(
        client, design=json.dumps(third["design"]), parent=third["id"], moves={"R1": None}
    )
    assert not any("place" in part for part in freed["design"]["parts"])


def test_a_part_too_large_for_the_kept_board_gets_a_larger_one(client):
    first = client.get("api/builds/lamp").json()
    design = first["design"]
    design["parts"][0]["search"] = "2 position screw terminal 5.08mm"
    second = built(client, design=json.dumps(design), parent="lamp", keep=True)
    assert second["passed"]
    assert second["size"][0] * second["size"][1] > first["size"][0] * first["size"][1]
    assert places(second) | {"J1": None} == places(first) | {"J1": None}


def test_a_board_edited_in_kicad_is_not_offered_for_order_until_it_is_rebuilt(
    workbench, client, lamp
):
    design = json.dumps(
        json.loads(design_json(lamp)) | {"board": {"width_mm": 25, "height_mm": 20}}
    )
    first = built(client, design=design)
    path = workbench.folder / first["id"] / "board.kicad_pcb"
    mark = '(gr_text "MINE" (at 52 52) (layer "B.SilkS") (effects (font (size 2 2)))))'
    path.write_text(path.read_text("utf-8").rstrip()[:-1] + mark, "utf-8")
    edited = client.get(f"api/builds/{first['id']}").json()
    assert (first["edited"], edited["edited"], edited["orderable"]) == (False, True, False)
    again = built(client, design=design, parent=first["id"], keep=True)
    assert again["orderable"]
    assert b"MINE" in (workbench.folder / again["id"] / "board.kicad_pcb").read_bytes()


def test_keeping_the_rest_does_not_override_an_edit(client, lamp):
    design = json.loads(design_json(lamp)) | {"board": {"width_mm": 25, "height_mm": 20}}
    first = built(client, design=json.dumps(design))
    design["parts"][2]["place"] = {"side": "back"}
    design["nets"][1]["amps"] = 2
    second = built(client, design=json.dumps(design), parent=first["id"], keep=True)
    assert [place["ref"] for place in second["board"]["places"] if place["back"]] == ["R2"]
    assert places(second)["D1"] == places(first)["D1"]
    assert second["passed"]


def test_a_build_that_the_command_revised_goes_back_in_its_own_folder(workbench, client, lamp):
    realise(lamp, workbench.folder / "own")
    revise(workbench.folder / "own", design=changed(lamp, remove=["R2"]))
    shown = client.get("api/builds/own").json()
    assert shown["revisions"][0]["sections"]["Parts"][0]["subject"] == "R2"
    assert client.post("api/builds/own/back").json() == {"id": "own"}
    shown = client.get("api/builds/own").json()
    assert (len(shown["parts"]), shown["revertible"], shown["orderable"]) == (4, False, True)
    assert "no longer there" in client.post("api/builds/own/back").json()["error"]


def test_the_palette_says_when_it_has_only_near_parts(client):
    for words, is_near in (("AP2112X-9.9", True), ("AP2112", False), ("1k resistor", False)):
        found = client.post("api/parts", json=[words, "", []]).json()
        assert found["rows"]
        assert bool(found["why"]) == is_near


def test_the_palette_matches_pins_by_meaning_and_never_by_number(client):
    rows = client.post("api/parts", json=["AP2112K-3.3", "", ["VI", "VO", "2", "ADJ"]]).json()[
        "rows"
    ]
    assert rows[0]["matches"] == ["VIN", "VOUT", None, None]
    rows = client.post("api/parts", json=["2k resistor", "0805", ["1", "2"]]).json()["rows"]
    assert rows[0]["matches"] == ["1", "2"]


def workers(workbench):
    children = psutil.Process(workbench.process.pid).children()
    return [child for child in children if child.status() != psutil.STATUS_ZOMBIE]


def test_cancelling_ends_the_process(workbench, client):
    job = waiting_on_a_model(client)
    (worker,) = workers(workbench)
    assert "running already" in client.post("api/job", json={"prompt": "a lamp"}).json()["error"]
    assert client.delete("api/job").json()["state"] == "cancelled"
    assert worker not in workers(workbench)
    assert not (workbench.folder / job["build"]).exists()


def test_a_crash_fails_one_build_and_the_sample_then_passes(workbench, client):
    waiting_on_a_model(client)
    (worker,) = workers(workbench)
    worker.kill()
    assert "died" in wait_for(client, lambda job: job["state"] == "failed")["error"]
    assert built(client, design=client.get("sample.json").text)["orderable"]
