"""Ranked SZZ with the shipped model, through git alone and through the mined store."""

import csv
import io

import pytest

from jitguard.linking.fixes import find_links
from jitguard.linking.linked import mined_history
from jitguard.project import Project
from jitguard.szz.labelling import label
from tests.repos import branchy_function

BASE = branchy_function("parse", 12) + branchy_function("render", 12)
EXPIRY = """\
def expire_sessions(sessions, deadline):
    for session in sessions:
        watcher = session.watcher
        watcher.notify_expiry(deadline)
        session.close()
"""
GUARD = "        if watcher is None:\n            continue\n"
GUARDED = EXPIRY.replace("        watcher.notify", GUARD + "        watcher.notify")


@pytest.fixture(params=["git", "store"])
def ranked(request, repo):
    def verdict(fix):
        if request.param == "store":
            assert repo.jitguard("links").code == 0
        return repo.json("blame", fix, "--szz", "ranked")["fixes"][0]

    return verdict


def missing_guard(repo):
    repo.commit("Start the server", {"server.py": BASE})
    bug = repo.commit("Add session expiry", {"server.py": BASE + EXPIRY})
    repo.commit("Tune parsing", {"server.py": BASE.replace("limit + 3", "limit + 33", 1) + EXPIRY})
    repo.commit("Add notes", {"notes.md": "Notes\n"})
    return bug, {"server.py": BASE.replace("limit + 3", "limit + 33", 1) + GUARDED}


def test_a_fix_that_only_adds_lines_has_an_introducer(repo, ranked):
    bug, fixed = missing_guard(repo)
    fix = repo.commit("Fix crash", fixed)
    assert repo.introducers(fix, "b") == set()
    verdict = ranked(fix)
    (found,) = verdict["introducers"]
    assert found["commit"] == bug
    assert 0.5 < found["confidence"] <= 1 - sum(other["confidence"] for other in verdict["runners_up"])
    assert "wrote code right beside the lines that the fix adds" in found["reasons"]
    assert "watcher = session.watcher" in [line["text"] for line in found["lines"]]


def test_a_commit_that_only_removed_lines_can_be_blamed(repo, ranked):
    repo.commit("Start the server", {"server.py": BASE + GUARDED + BASE})
    repo.now += 400 * 86_400
    bug = repo.commit("Simplify the watcher handling", {"server.py": BASE + EXPIRY + BASE})
    repo.commit("Add notes", {"notes.md": "Notes\n"})
    (found,) = ranked(repo.commit("Fix crash", {"server.py": BASE + GUARDED + BASE}))["introducers"]
    assert found["commit"] == bug
    assert "removed lines that the fix puts back" in found["reasons"]


def test_the_author_of_the_changed_tokens_is_found_behind_a_later_edit(repo, ranked):
    line = "int span(struct range *range) {\n    return clamp(range->end - range->start + 1, 0, %s);\n}\n"
    bug = repo.commit("Add ranges", {"range.c": line % "4096"})
    edit = repo.commit("Raise the limit", {"range.c": line % "8192"})
    verdict = ranked(repo.commit("Fix span", {"range.c": (line % "8192").replace(" + 1", "")}))
    (found,) = [s for s in verdict["introducers"] + verdict["runners_up"] if s["commit"] == bug]
    assert "wrote the very tokens that the fix changes" in found["reasons"]
    assert found["stepped_over"] == [{"commit": edit, "reason": "edited another part of the line"}]


def test_the_ranker_never_reads_the_message(repo, ranked):
    _, fixed = missing_guard(repo)
    decoy = repo.git("rev-parse", "HEAD~1")
    silent = ranked(repo.commit("x", fixed))
    repo.git("commit", "--amend", "-m", f"Fix the tuning of parsing\n\nFixes: {decoy[:12]}")
    spoken = ranked("HEAD")
    assert spoken["szz_introducers"] == silent["szz_introducers"] == silent["introducers"]
    assert [(found["commit"], found["confidence"]) for found in spoken["introducers"]] == [(decoy, 1.0)]
    assert spoken["runners_up"] == silent["runners_up"]
    assert silent["named_in_message"] == []
    assert spoken["named_in_message"] == [{"commit": decoy, "subject": "Tune parsing", "text": f"Fixes: {decoy[:12]}"}]


def test_labels_carry_the_rankers_confidence(repo):
    bug, fixed = missing_guard(repo)
    fix = repo.commit("Fix crash", fixed)
    (shown,) = repo.json("blame", fix, "--szz", "ranked")["fixes"][0]["introducers"]
    with Project.open(repo.path) as project, mined_history(project) as mined:
        (found,) = label(mined, find_links(mined), "ranked").bugs
    assert (found.fix, found.introducer, list(found.lines)) == (fix, bug, ["server.py"])
    assert round(found.confidence, 3) == shown["confidence"]
    rows = csv.DictReader(io.StringIO(repo.jitguard("dataset", "--szz", "ranked").out))
    assert [row["commit"] for row in rows if row["buggy_ranked"] == "1"] == [bug]


def test_train_learns_from_ranked_labels(trained):
    summary = trained.json("train", "--szz", "ranked")
    assert (summary["model"], summary["szz"], list(summary["files_by_variant"])) == ("trained", "ranked", ["ranked"])


def test_the_bug_survives_a_rename_a_move_and_a_reformat(repo, ranked):
    repo.commit("Start the server", {"server.py": BASE})
    bug = repo.commit("Add session expiry", {"server.py": BASE + EXPIRY})
    text = EXPIRY.replace("deadline", "cutoff")
    repo.commit("Rename deadline", {"server.py": BASE + text})
    repo.commit("Split the server", {"server.py": BASE, "expiry.py": text})
    text = text.replace("    ", "\t")
    repo.commit("Use tabs", {"expiry.py": text})
    (found,) = ranked(repo.commit("Fix expiry", {"expiry.py": text.replace("y(cutoff)", "y(cutoff + 1)")}))[
        "introducers"
    ]
    assert (found["commit"], len(found["stepped_over"])) == (bug, 3)


def test_an_ignored_revision_is_never_a_suspect(repo, ranked):
    bug = repo.commit("Add session expiry", {"server.py": EXPIRY})
    sweep = repo.commit("Pass the session", {"server.py": EXPIRY.replace("y(deadline)", "y(deadline, session)")})
    fixed = {"server.py": EXPIRY.replace("y(deadline)", "y(deadline, None)"), ".git-blame-ignore-revs": sweep}
    verdict = ranked(repo.commit("Fix expiry", fixed))
    assert [suspect["commit"] for suspect in verdict["introducers"] + verdict["runners_up"]] == [bug]


def test_an_empty_commit_fixes_nothing(repo, ranked):
    missing_guard(repo)
    assert ranked(repo.commit("Fix nothing"))["introducers"] == []
