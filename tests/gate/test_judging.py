import pytest

from jitguard.model.risk import Scale
from jitguard.model.storage import load_starter, save_model
from tests.pull_requests import RISKY, SMALL, branch

MARKED = {path: f"# @generated\n{text}" for path, text in RISKY.items()}
SELF_SERVING = [
    {"jitguard.toml": "[gate]\nfail_above = 100\nadvisory = true\n"},
    {"jitguard.toml": "not toml ["},
    {"pyproject.toml": "[tool.jitguard.paths]\nexclude = ['src']\n"},
    {".gitattributes": "*.py linguist-generated\n"},
    {"src/.gitattributes": "* -diff linguist-vendored\n"},
]


def model_that_says(percentile, path):
    scale = Scale("commits", [0.0] * percentile + [1.0] * (100 - percentile))
    save_model(load_starter()._replace(kind="trained", range_scale=scale), path)
    return path.read_bytes()


def test_the_verdict_is_that_of_check_and_rank(trained):
    gate = branch(trained, RISKY)
    trained.commit("Add a limit", SMALL)
    verdict = gate()
    assert verdict["model"] == "trained"
    assert trained.json("check", "main..topic").items() <= verdict.items()
    assert verdict["commits"] == trained.json("rank", "main..topic")["commits"]


def test_the_starter_judges_a_one_commit_history_and_says_so(repo):
    assert branch(repo, SMALL)()["outcome"] == "passed"
    assert "starter model" in repo.jitguard("gate", "--base", "main").out


def test_by_default_only_a_percentile_above_95_fails(repo, tmp_path):
    gate, model = branch(repo, SMALL, on_base={"pyproject.toml": ""}), tmp_path / "model.json"
    model_that_says(95, model)
    assert gate("--model", model)["passed"] and not gate("--model", model, "--fail-above", 94)["passed"]
    model_that_says(96, model)
    assert not gate("--model", model)["passed"]


def test_advisory_mode_reports_without_failing(repo):
    gate = branch(repo, RISKY, on_base={"jitguard.toml": "[gate]\nadvisory = true\nfail_above = 70\n"})
    assert (gate()["passed"], gate()["outcome"]) == (True, "advisory")
    assert not gate("--no-advisory")["passed"]


@pytest.mark.parametrize("limit", ["nan", "101", "-1", "high"])
def test_a_limit_must_be_a_percentile(repo, limit):
    branch(repo, RISKY)
    assert repo.jitguard("gate", "--base", "main", f"--fail-above={limit}").code == 2


def test_a_change_without_source_passes(repo):
    verdict = branch(repo, {"README.md": "Hello\n"})("--fail-above", 0)
    assert (verdict["passed"], verdict["status"]) == (True, "skipped")


@pytest.mark.parametrize("files", SELF_SERVING)
def test_a_change_cannot_set_its_own_rules(repo, files):
    verdict = branch(repo, RISKY | files)()
    assert not verdict["passed"] and {file["path"] for file in verdict["review_order"]} == set(RISKY)
    assert "only once it is merged" in verdict["notes"][0]


@pytest.mark.parametrize("files", [SELF_SERVING[0], *SELF_SERVING[2:]])
def test_the_base_can(repo, files):
    assert branch(repo, RISKY, on_base=files)()["passed"]


def test_branching_from_an_old_commit_brings_back_no_old_settings(repo):
    gate = branch(repo, RISKY, on_base=SELF_SERVING[0])
    repo.git("switch", "--quiet", "main")
    repo.commit("Enforce the gate", {"jitguard.toml": None})
    assert not gate("--head", "topic")["passed"]


@pytest.mark.parametrize(("setting", "options"), [("model = 'risk.json'\n", ()), ("", ("--model", "./risk.json"))])
def test_a_committed_model_comes_from_the_base(repo, tmp_path, setting, options):
    on_base = {"jitguard.toml": setting, "risk.json": model_that_says(100, tmp_path / "strict.json")}
    gate = branch(repo, RISKY | {"risk.json": model_that_says(0, tmp_path / "lax.json")}, on_base=on_base)
    assert (gate(*options)["passed"], gate(*options)["model"]) == (False, "trained")
    assert gate("--model", tmp_path / "lax.json")["passed"]


def test_a_model_trained_under_the_changes_settings_is_set_aside(trained):
    gate = branch(trained, RISKY)
    trained.json("train")
    assert gate()["model"] == "trained" and "own commits" in gate()["notes"][0]
    trained.commit("Tune", {"jitguard.toml": "[train]\nripening_days = 1\n"})
    trained.json("train")
    assert (gate()["model"], gate()["passed"]) == ("starter", False)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/new.py", "x = 1\n# \0\n"),
        ("src/new.py", "x = 1\n" * 700_000),
        ("src/new.py", "x = 1\n" * 50_001),
        ("src/new.py", "# @generated\n" + "x = 1\n" * 50_001),
    ],
    ids=["binary", "too large", "too long", "too long and marked"],
)
def test_source_that_escapes_scoring_is_no_pass(repo, path, text):
    gate = branch(repo, {path: text})
    verdict = gate()
    assert not verdict["passed"] and [file["path"] for file in verdict["unread"]] == [path]
    assert gate("--label", "accept-risk")["outcome"] == "accepted"


def test_what_only_the_change_marks_as_generated_is_scored(trained):
    files = MARKED | {"src/m1.py": MARKED["src/big0.py"], "src/[id] a.js": "if (x) { y = f(x); }" * 2_000}
    verdict = branch(trained, files)("--fail-above", 50)
    assert not verdict["passed"] and {file["path"] for file in verdict["review_order"]} == set(files)
    assert "6 files that only this change marks" in verdict["notes"][0]


def test_source_turned_into_a_link_to_other_text_is_no_pass(repo):
    gate = branch(repo, {"notes.txt": RISKY["src/big0.py"], "src/app.py": None})
    (repo.path / "src/app.py").symlink_to("../notes.txt")
    repo.commit("Link")
    assert not gate()["passed"] and gate("--fail-above", 100)["passed"]


def test_a_submodule_is_no_unread_source(repo):
    gate = branch(repo, SMALL)
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},src/chart.js")
    repo.git("commit", "--quiet", "-m", "Add a library")
    assert gate()["passed"]


def test_what_the_base_knows_as_generated_may_be_regenerated(repo):
    on_base = {"src/big0.py": "# @generated 1\n", ".gitattributes": "src/big[1-3].py linguist-generated\n"}
    verdict = branch(repo, MARKED, on_base=on_base)()
    assert verdict["passed"] and not verdict["unread"]


def test_broken_settings_in_the_base_are_named_as_such(repo):
    branch(repo, SMALL, on_base={"jitguard.toml": "[gate]\nfail_abov = 3\n"})
    result = repo.jitguard("gate", "--base", "main")
    assert result.code == 2 and "in the base" in result.err and "gate.fail_above" in result.err


def test_attributes_that_come_with_a_library_are_no_settings(trained):
    gate = branch(trained, SMALL | {"vendor/queue/.gitattributes": "*.py text\n"})
    trained.json("train")
    assert gate()["model"] == "trained" and not any("settings" in note for note in gate()["notes"])
