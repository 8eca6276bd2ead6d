import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from coil import (
    BridgeError,
    CoilBridge,
    CoilMetaSolver,
    CoilProblem,
    CoilSolution,
    EvaluationTier,
    LLMInterface,
    MetaSolver,
    MetaSolverConfig,
    MultiTierEvaluator,
    generate,
)
from coil.cli import app
from model_server import completion, failure, forget_backends, model_server

COVER = '{"cover": true}'


class Scripted(LLMInterface):
    name = "scripted"

    def __init__(self, *replies):
        self.replies, self.asked = list(replies), []

    def generate(self, prompt, temperature=0.7):
        self.asked.append((prompt, temperature))
        reply = self.replies.pop(0) if self.replies else ""
        if reply is KeyboardInterrupt:
            raise reply
        return reply

    def critique(self, idea, problem_context):
        if "unsure" in idea:
            raise TimeoutError
        return (0.1 if "hopeless" in idea else 0.9), "because"


@pytest.fixture
def levels(tmp_path, monkeypatch):
    """An easy board and three medium ones, with `tmp_path` as the working folder."""
    monkeypatch.chdir(tmp_path)
    forget_backends(monkeypatch)
    Path("boards").mkdir()
    for name, side in zip("abcd", (8, 16, 17, 18), strict=True):
        Path(f"boards/{name}.board").write_text(generate(side, side, side).board.text)
    return Path("boards")


def solver(levels, model, checkpoint=None, **settings):
    config = MetaSolverConfig(**{"temperatures": [0.7], "patience": 3} | settings)
    return MetaSolver(CoilProblem(levels), CoilSolution(), [model], config, checkpoint=checkpoint)


def meta(*arguments):
    return CliRunner().invoke(app, ["meta", "--jobs", "1", *map(str, arguments)])


def test_the_references_example_runs_as_a_plain_script(tmp_path):
    (tmp_path / "example.py").write_text("""
from coil import MetaSolver, MetaSolverConfig
from coil.examples.coil_integration import CoilProblem, CoilSolution

problem = CoilProblem("levels/hard")
solver = MetaSolver(problem, CoilSolution(), llm_ensemble=[],
                    config=MetaSolverConfig(max_iterations=0))
baseline = solver.run()
assert baseline.serialize() == CoilSolution().serialize() and 0.08 < solver.current_score < 0.1
""")
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True)
    assert [path.name for path in tmp_path.iterdir()] == ["example.py"]


def test_only_a_measured_gain_is_accepted(levels):
    first = '1. {"budget": 9}\n2. {"pruning": false}\n3. hopeless {"rooms": true}\n4. unsure '
    model = Scripted(first + COVER, f"Again: {COVER}")
    loop = solver(levels, model)
    assert loop.run().config.to_dict() == CoilSolution(json.loads(COVER)).config.to_dict()
    reasons = [it.rejection_reason and it.rejection_reason[:10] for it in loop.history.attempts]
    assert reasons[0::2] == ["Not a vali", None]
    assert reasons[1] in ("Regression", "Easy cases")
    assert loop.current_score == loop.history.best_score == loop.history.attempts[2].aggregate_score
    assert len(model.asked) == 1 + 3, "it stops when its patience runs out"
    assert all(it in model.asked[1][0] for it in ('"cover":true', '"pruning":false', "rooms"))
    assert len(json.loads(loop.history.to_json())["attempts"]) == 3


def test_the_easy_gate_does_not_refuse_a_real_gain(levels):
    assert solver(levels, Scripted(COVER), min_easy_score=1.0).run().config.cover


def test_every_temperature_is_asked_and_the_target_stops_the_loop(levels):
    model = Scripted(COVER)
    solver(levels, model, temperatures=[0.3, 1.0], target_score=0.8).run()
    assert [temperature for _, temperature in model.asked] == [0.3, 1.0]


def test_a_stuck_loop_asks_about_what_it_has_not_tried(levels):
    model = Scripted('{"directions": "DRUL"}')
    solver(levels, model, patience=12).run()
    assert [temperature for _, temperature in model.asked] == [0.7] * 11 + [1.0]
    assert "look here\nstarts\npruning\nparity\n" in model.asked[-1][0]


def test_a_checkpoint_describes_the_accepted_candidate_and_resumes(levels):
    replies = [COVER, '{"cover": false}', '{"rooms": true}', '{"cover":true}']
    whole, cut = Scripted(*replies), Scripted(*replies[:2], KeyboardInterrupt, *replies[2:])
    solver(levels, whole, "whole.json").run()
    with pytest.raises(KeyboardInterrupt):
        solver(levels, cut, "cut.json").run()
    saved = json.loads(Path("cut.json").read_text())
    assert (saved["iteration"], saved["config"]["cover"]) == (2, True)
    assert [idea["success"] for idea in saved["ideas"]] == [True, False]
    assert saved["score"] == pytest.approx(sum(it["score"] for it in saved["results"]) / 4)
    assert saved["score"] > saved["ideas"][1]["score"]
    solver(levels, cut, "cut.json").run()
    assert cut.asked[:2] + cut.asked[3:] == whole.asked
    ends = [
        json.loads(Path(name).read_text()) | {"results": 0} for name in ("cut.json", "whole.json")
    ]
    assert ends[0] == ends[1]


def test_another_runs_checkpoint_is_neither_used_nor_lost(levels):
    assert solver(levels, Scripted(COVER), "c.json").run().config.cover
    assert not solver(levels / "a.board", Scripted(), "c.json").run().config.cover
    assert solver(levels, Scripted(), "c.json").run().config.cover


def test_a_file_that_is_no_checkpoint_is_left_alone(levels):
    Path("notes.json").write_text("[1]")
    done = meta(levels, "--checkpoint", "notes.json")
    assert (done.exit_code, Path("notes.json").read_text()) == (2, "[1]")
    assert "notes.json: not a checkpoint" in done.stderr


def test_a_bridge_error_is_never_a_score(levels):
    problem = CoilProblem(levels, bridge=CoilBridge([sys.executable, "-S", "-c", "print(1)"]))
    with pytest.raises(BridgeError, match=r"a\.board"):
        MetaSolver(problem, CoilSolution(), [], MetaSolverConfig(max_iterations=0)).run()


def test_tiers_weigh_scores_and_stop_at_a_regression_or_a_missed_rate(levels):
    a, b, c, d = sorted(levels.iterdir())
    tiers = [EvaluationTier("one", [b, c, d], 5, 1.0, 3), EvaluationTier("two", [a], 5, 0, 1)]
    evaluator = MultiTierEvaluator(None, levels, node_budget=1500, tiers=tiers)
    score, good = evaluator.evaluate({"cover": True, "rooms": True})
    rows = [row for tier in good["results"].values() for row in tier.values()]
    assert not good["rejected"]
    assert score == pytest.approx(sum(0.5 + 0.5 / (1 + it["nodes"] / 1000) for it in rows) / 4)
    _, missed = evaluator.evaluate({})
    assert (missed["reason"][:15], list(missed["results"])) == ("Tier one passes", ["one"])
    with pytest.raises(ValueError, match="exactly the boards"):
        evaluator.set_baseline(missed["results"])
    evaluator.set_baseline(good["results"])
    assert evaluator.evaluate({})[1]["reason"].startswith("Regression")
    assert list(evaluator.evaluate({}, False, False)[1]["results"]) == ["one", "two"]


@pytest.mark.parametrize(
    ("tiers", "cause"),
    [
        ([], "no test cases"),
        ([("t", "")], "empty"),
        ([("t", "a", 5, 0, 0)], "weight"),
        ([("t", "a", 5, 1.5)], "pass rate"),
        ([("t", "a", 0)], "timeout"),
        ([("t", "a"), ("t", "b")], "more than once"),
        ([("t", "a"), ("u", "a")], "more than once"),
    ],
)
def test_bad_tiers_are_refused(levels, tiers, cause):
    tiers = [
        EvaluationTier(name, [levels / f"{it}.board" for it in boards], *rest)
        for name, boards, *rest in tiers
    ]
    with pytest.raises(ValueError, match=cause):
        MultiTierEvaluator(None, levels, tiers=tiers)


def test_the_coil_interface_runs_the_same_loop(levels):
    with pytest.raises(ValueError, match="need a model"):
        CoilMetaSolver(None, levels).run(1)
    loop = CoilMetaSolver(None, levels, [Scripted(COVER)])
    best = loop.run(2)
    assert (best.config["cover"], best.strengths, best.weaknesses) == (True, ["easy", "medium"], [])
    assert best.score > loop.ensemble[1].score
    assert json.loads(Path("output/meta-solver/checkpoint.json").read_text())["score"] == best.score


def test_with_no_model_the_command_finds_a_gain_and_confirms_it_on_new_boards(levels):
    report = json.loads(meta(levels, "--patience", 6, "--confirm", 6).stdout)
    assert (report["proposer"], report["config"]["cover"]) == ("builtin", True)
    trained, unseen = report["evaluations"][1], report["confirmation"][1]
    assert trained["comparisonToBaseline"][0] is unseen["comparisonToBaseline"][0] is True
    hashes = {it["details"]["boardSha256"] for it in trained["results"] + unseen["results"]}
    assert len(hashes) == 4 + 6


def test_the_command_takes_ideas_from_a_backend_and_stops_at_an_outage(levels, monkeypatch):
    with model_server(monkeypatch) as server:
        server.replies[:] = [completion("local", COVER), failure("local", 401, "Who are you?")]
        done = meta(levels, "--backend", "local", "--effort", "off")
        assert (done.exit_code, "Who are you?" in done.stderr) == (2, True)
        server.replies[:] = [completion("local", "No more ideas.")]
        done = meta(levels, "--iterations", 2, "--confirm", 0, "--effort", "off")
        report = json.loads(done.stdout)
    assert (server.requests[-1][2]["reasoning_effort"], "writing" in done.stderr) == ("none", True)
    assert (report["config"]["cover"], report["usage"]["output_tokens"]) == (True, 7)


@pytest.mark.slow
def test_the_builtin_proposer_solves_most_of_the_references_hard_boards(shared, levels):
    report = json.loads(meta(shared / "coil/seed-hard", "--timeout", 60).stdout)
    assert report["solved"] >= 6
    for runs in report["evaluations"], report["confirmation"]:
        assert runs[1]["comparisonToBaseline"][0]
