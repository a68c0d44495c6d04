import re
from html.parser import HTMLParser

import numpy as np
import pytest

from jitguard.linking.fixes import find_links
from jitguard.linking.linked import mined_history
from jitguard.project import Project
from jitguard.report import facts as reporting
from jitguard.report.replay import Replay
from tests.repos import DAY, branchy_function

MARKUP = '<script>alert("x")<b> $x^$ \x1b'


class Page(HTMLParser):
    def __init__(self, repo):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        result = repo.jitguard("report")
        assert result.code == 0, result.err
        self.source = repo.read("jitguard-report.html")
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def facts(repo, revision="HEAD"):
    with Project.open(repo.path) as project, mined_history(project, revision) as mined:
        return reporting.report(mined, find_links(mined))


def test_the_page_is_whole_offline_and_names_no_one(trained):
    path = f"src/{MARKUP}/odd.py"
    cause = trained.commit(f"Add {MARKUP}", {path: branchy_function("odd", 2)})
    fix = trained.commit(f"Fix crash in {MARKUP}", {path: trained.read(path).replace("(limit)", "(limit - 1)")})
    model = trained.read(".git/jitguard/model.json")
    page = Page(trained)
    assert page.tags.count("svg") == 5 and page.tags.count("section") == 6 and "script" not in page.tags
    assert all(value.startswith("#") for name, value in page.attributes if name.endswith(("href", "src")))
    assert f"Fix crash in {MARKUP[:-1]}" in page.text and fix[:10] in page.text and cause[:10] in page.text
    assert not re.search(r"dev\d|example\.com|\x1b|\bnan\b", page.source)
    assert model == trained.read(".git/jitguard/model.json"), "only `train` replaces the model"
    assert f"{trained.json('train')['backtest']['jitguard']['auc']:.2f} AUC" in page.text


@pytest.mark.parametrize("files", [{"README.md": "Hello\n"}, {"a.py": "x = 1\n"}])
def test_a_new_repository_gets_a_page_that_says_what_is_unknown(repo, files):
    repo.commit("Start", files)
    page = Page(repo)
    assert "Unknown: training needs" in page.text and "No fix was found" in page.text and "AUC" not in page.text


def test_a_report_under_other_labels_leaves_the_scores_alone(trained):
    before = trained.json("check", "HEAD")
    assert "other fixes" not in trained.jitguard("report").err
    trained.write({"jitguard.toml": "[fixes]\nignore = ['wrong total']\n"})
    assert "other fixes" in trained.jitguard("report").err
    assert trained.json("check", "HEAD") == before and before["review_order"][0]["fixes_in_past_year"]


def test_places_follow_renames(repo):
    repo.commit("Start", {"old/a.py": branchy_function("a", 9), "gone.py": branchy_function("gone", 9)})
    repo.commit("Fix crash", {p: repo.read(p).replace("(limit)", "(limit - 1)") for p in ("old/a.py", "gone.py")})
    repo.commit("Move", {"new/a.py": repo.read("old/a.py"), "old/a.py": None, "gone.py": None})
    repo.now += 100 * DAY
    repo.commit("Add b", {"b.py": "x = 1\n"})
    report = facts(repo)
    assert (report.files, report.directories) == ([("new/a.py", 3, 1)], [("new", 3, 1)])
    assert "Where do bugs come from" in Page(repo).text


def test_the_replay_gives_the_percentiles_that_the_gate_would_have_given(trained):
    replay = facts(trained).replay
    assert (replay.model, len(replay.percentiles)) == ("trained", 200)
    trained.json("train", "--rev", "HEAD~200")
    for age in (0, 7, 60, 199):
        verdict = trained.json("gate", "--advisory", "--base", f"HEAD~{age + 1}", "--head", f"HEAD~{age}")
        assert verdict["percentile"] == replay.percentiles[age]


def test_a_branch_is_one_change_and_its_own_fixes_do_not_count(repo):
    repo.commit("Start", {"README.md": "Hello\n"})
    for number in range(24):
        path = f"m{number}.py"
        repo.git("switch", "--quiet", "--force-create", "topic")
        repo.commit("Add a step", {path: branchy_function(f"step{number}", 1)})
        repo.commit("Fix crash", {path: repo.read(path).replace("(limit)", "(limit - 1)")})
        repo.git("switch", "--quiet", "main")
        repo.merge("topic")
    repo.commit("Fix crash", {"m22.py": repo.read("m22.py").replace("return total", "return -total")})
    replay = facts(repo).replay
    assert (replay.kind, replay.buggy.tolist()) == ("merged branches", [False, True] + [False] * 10)


def test_a_threshold_is_compared_with_as_many_of_the_largest():
    buggy = np.array([True, False, True, False])
    replay = Replay("commits", "trained", 0, 1, np.array([99, 95, 96, 10]), buggy, np.array([50, 90, 5, 1]))
    assert (replay.stopped(95), replay.caught(95), replay.caught_by_size(95)) == (2, 2, 1)
