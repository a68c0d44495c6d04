import pytest

from tests.findings.shop import found


def with_habit(repo, together=5, alone=0, extra=()):
    for number in range(together + alone):
        partners = ["schéma v1.json", *extra] if number < together else []
        repo.commit("Add a field", dict.fromkeys(["model.py", *partners], f"fields = {number}\n"))


@pytest.mark.parametrize("has_store", [False, True])
def test_the_partner_that_is_left_out_gets_a_note_with_the_counts(repo, has_store):
    with_habit(repo, 5, 1)
    repo.git("config", "log.follow", "true")
    if has_store:
        repo.json("links")
    (note,) = found(repo, "usual-partner", {"model.py": "fields = 99\n"})
    assert (note["severity"], note["path"], note["line"]) == ("note", "schéma v1.json", 1)
    assert note["message"] == "is unchanged, but changed in 5 of 6 recent commits to model.py"
    assert not found(repo, "usual-partner", {"schéma v1.json": "fields = 99\n"})
    assert not found(repo, "usual-partner", None, "HEAD~3"), "later commits are no evidence"


@pytest.mark.parametrize("habit", [(3, 0), (5, 2), (4, 0, [f"{n}.txt" for n in range(30)])])
def test_a_short_or_loose_habit_or_one_of_sweeping_commits_is_none(repo, habit):
    with_habit(repo, *habit)
    assert not found(repo, "usual-partner", {"model.py": "fields = 99\n"})


def test_a_comment_needs_no_partner_and_a_deleted_file_is_none(repo):
    with_habit(repo)
    assert not found(repo, "usual-partner", {"model.py": "fields = 4  # for now\n"})
    repo.commit("Tidy", {"schéma v1.json": None})
    assert not found(repo, "usual-partner", {"model.py": "fields = 99\n"})


def test_a_file_is_no_partner_of_its_former_self(repo):
    for number in range(9):
        repo.commit("Add a field", {"model.py": f"fields = {number}\n"})
    repo.commit("Move", {"model.py": None, "base.py": "fields = 8\n"})
    repo.commit("Add a model", {"model.py": "import base\n"})
    repo.json("links")
    assert not found(repo, "usual-partner", {"base.py": "fields = 99\n"})


@pytest.mark.parametrize("paths", [["tests/test_a.py", "a.py"], ["a/pom.xml", "b/pom.xml", "pom.xml"]])
def test_tests_and_manifests_released_together_call_for_no_partner(repo, paths):
    for number in range(5):
        repo.commit("Release", dict.fromkeys(paths, f"version = {number}\n"))
    assert not found(repo, "usual-partner", {paths[0]: "version = 99\n"})
