"""Issues through `links`, `dataset` and `train`."""

import json
from types import SimpleNamespace

import pytest

from tests.repos import DAY, START


def issue(key, created, resolved, kind="Bug", **fields):
    return {"key": key, "type": kind, "created": START + created, "resolved": START + resolved, **fields}


def export(repo, *issues):
    path = repo.path.parent / "issues.json"
    path.write_text(json.dumps(issues))
    return path


def links(repo, *options):
    return {link["commit"]: (link["issue"], link["method"]) for link in repo.json("links", *options)["links"]}


def buggy(repo, *options):
    return {row["commit"] for row in repo.json("dataset", "--szz", "b", *options)["rows"] if row["buggy"]}


@pytest.fixture
def story(repo):
    """One commit a day. AMQ-1 is reported between the first two."""
    return SimpleNamespace(
        old=repo.commit("Add limits", {"a.py": "low = 1\n", "b.py": "size = 1\n", "c.py": "wait = 1\n"}),
        recent=repo.commit("Add an upper limit", {"a.py": "low = 1\nhigh = 2\n"}),
        named=repo.commit("AMQ-1 Widen the limits", {"a.py": "low = 0\nhigh = 9\n"}),
        feature=repo.commit("AMQ-2 Fix up the size option", {"b.py": "size = 2\n"}),
        silent=repo.commit("Wait longer for the socket", {"c.py": "wait = 5\n"}),
        worded=repo.commit("Fix overflow", {"d.py": "top = 5\n"}),
        file=export(
            repo,
            issue("AMQ-1", DAY // 2, 2 * DAY + 60),
            issue("AMQ-2", 0, 3 * DAY + 60, "New Feature"),
            issue("AMQ-3", DAY, 4 * DAY + 120, summary="Socket wait is too short"),
        ),
    )


def test_issues_add_fixes_and_take_features_away(repo, story):
    assert set(links(repo)) == {story.feature, story.worded}
    assert links(repo, "--issues", story.file) == {
        story.named: ("AMQ-1", "explicit"),
        story.silent: ("AMQ-3", "ranker"),
        story.worded: (None, "keyword"),
    }
    assert links(repo, "--issues", story.file, "--linker", "ke") == {story.named: ("AMQ-1", "ke")}
    result = repo.jitguard("links", "--issues", story.file)
    assert "resolved 2 min later" in result.out
    assert "read 3 issues, 2 of them fixed bugs" in result.err


def test_code_written_after_the_report_is_not_blamed(repo, story):
    assert buggy(repo, "--issues", story.file) == {story.old}
    repo.write({"jitguard.toml": f'links.pin = "{story.named}"'})
    assert story.recent in buggy(repo)


def test_a_revision_knows_only_the_issues_resolved_by_then(repo, story):
    assert set(links(repo, "--issues", story.file, "--rev", story.silent)) == {story.named}
    assert links(repo, "--issues", story.file, "--rev", story.old) == {}


def test_the_settings_name_the_file(repo, story):
    repo.write({"bugs.json": story.file.read_text(), "jitguard.toml": '[issues]\nfiles = "bugs.json"'})
    assert repo.json("train")["fixes_by_method"] == {"explicit": 1, "ranker": 1, "keyword": 1}
    assert set(links(repo, "--linker", "messages")) == {story.feature, story.worded}


def test_links_are_pinned_and_vetoed(repo, story):
    vetoes = [story.worded[:8], f"{story.silent} amq-3", f"{story.named} AMQ-3"]
    repo.write({"jitguard.toml": f'[links]\npin = ["{story.feature[:8]} amq-3"]\nveto = {json.dumps(vetoes)}'})
    assert links(repo, "--issues", story.file) == {
        story.named: ("AMQ-1", "explicit"),
        story.feature: ("AMQ-3", "pinned"),
    }
    assert links(repo, "--rev", story.named) == {}


def test_labels_are_pinned_and_vetoed(repo, story):
    pins = [story.recent, f"{story.feature} {story.worded}"]
    repo.write({"jitguard.toml": f'[labels]\npin = {json.dumps(pins)}\nveto = ["{story.old}"]'})
    assert buggy(repo) == {story.recent, story.feature}
    assert repo.jitguard("train").code == 0


@pytest.mark.parametrize(
    ("settings", "options", "cause"),
    [
        ("", ["--linker", "ke+xy"], "unknown linker 'xy'"),
        ("", ["--linker", "tf"], "needs issues"),
        ("", ["--issues", "absent.csv"], "absent.csv"),
        ('issues.files = "absent.csv"', [], "absent.csv does not exist"),
        ('issues.bug_types = "Fault"', ["--issues", "../issues.json"], "types: Bug, New Feature"),
        ('links.veto = "0123456789"', [], "links.veto names 0123456789"),
    ],
)
def test_bad_input_stops_training(repo, story, settings, options, cause):
    repo.write({"jitguard.toml": settings})
    result = repo.jitguard("train", *options)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


def test_a_pull_request_leads_to_its_commits(repo):
    repo.commit("Start", {"a.py": "x = 1\n"})
    repo.git("switch", "--quiet", "--create", "topic")
    merged = repo.commit("Clamp totals", {"a.py": "x = 2\n"})
    repo.git("switch", "--quiet", "main")
    repo.merge("topic", "Merge pull request #8 from dev/topic")
    squashed = repo.commit("Round totals (#9)", {"a.py": "x = 3\n"})
    rebased = repo.commit("Sort totals", {"a.py": "x = 4\n"})
    file = export(
        repo,
        issue("1", 0, 2 * DAY, aliases=["#8"]),
        issue("2", 0, 3 * DAY),
        issue("3", 0, 9 * DAY, commits=[rebased]),
        issue("9", 0, 3 * DAY, body="Closes #2", pull_request={}),
    )
    assert links(repo, "--issues", file) == {
        merged: ("#1", "explicit"),
        squashed: ("#2", "explicit"),
        rebased: ("#3", "explicit"),
    }


def test_advice_on_the_tracker_the_zone_and_the_project(repo):
    repo.git("remote", "add", "origin", "git@gitlab.example.com:group/name.git")
    repo.commit("Start", {"a.py": "x = 0\n"})
    assert "--tracker gitlab:https://HOST/group/name" in repo.jitguard("train").err
    for n in range(1, 7):
        repo.commit(f"https://example.com/browse/AMQ-{n}", {"a.py": f"x = {n}\n"})
    assert "--tracker https://example.com/browse/AMQ," in repo.jitguard("train").err
    late = export(repo, *(issue(f"AMQ-{n}", 0, n * DAY + 7200 + 30 * n) for n in range(1, 7)))
    assert 'issues.timezone, such as to "+02:00"' in repo.jitguard("links", "--issues", late).err
    result = repo.jitguard("links", "--issues", export(repo, issue("ZK-1", 0, DAY)))
    assert result.code == 2
    assert "name issues of AMQ" in result.err


def test_a_key_missing_from_a_list_of_all_bugs_is_no_bug(repo):
    repo.commit(" ".join(f"AMQ-{n}" for n in range(2, 60, 2)), {"a.py": "x = 0\n"})
    repo.commit("AMQ-3 Fix up the option", {"a.py": "x = 1\n"})
    newer = repo.commit("AMQ-99 Fix overflow", {"a.py": "x = 2\n"})
    file = export(repo, *(issue(f"AMQ-{n}", 0, 60) for n in range(2, 60, 2)))
    assert [commit for commit, (_, method) in links(repo, "--issues", file).items() if method == "keyword"] == [newer]
