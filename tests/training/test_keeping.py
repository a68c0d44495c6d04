"""`train` never takes a good model away in silence."""

import pytest

MODEL = ".git/jitguard/model.json"


@pytest.mark.parametrize("branch", [["--orphan", "pages"], ["--create", "old", "HEAD~210"]], ids=["tiny", "trainable"])
def test_a_short_branch_leaves_the_model_and_its_answers(trained, branch):
    before = trained.read(MODEL), trained.json("check", "main")
    trained.git("switch", "--quiet", *branch)
    trained.commit("Add a page", {"page.py": "page = 1\n"})
    assert "keeps the earlier model" in trained.jitguard("train").out
    summary = trained.json("train")
    assert (summary["model"], summary["earlier_model"]) == ("trained", "kept")
    assert (trained.read(MODEL), trained.json("check", "main")) == before


def test_a_chosen_revision_knows_nothing_later_and_says_so(trained):
    assert trained.json("train", "--rev", "HEAD~210")["earlier_model"] == "replaced"
    model = trained.read(MODEL)
    assert "set aside" in trained.jitguard("train", "--rev", "HEAD~390").out
    assert (trained.json("check", "HEAD")["model"], trained.read(f"{MODEL}.previous")) == ("starter", model)


def test_a_history_that_was_cut_short_gets_its_own_model(trained):
    trained.git("reset", "--quiet", "--hard", "HEAD~210")
    assert trained.json("train")["earlier_model"] == "replaced"


def test_offline_with_a_tracker_is_refused(repo):
    result = repo.jitguard("train", "--offline", "--tracker", "github")
    assert (result.code, "--offline and --tracker" in result.err) == (2, True)
