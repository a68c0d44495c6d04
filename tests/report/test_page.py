import re
from html.parser import HTMLParser

import numpy as np
import pytest

from jitguard.linking.fixes import find_links
from jitguard.linking.linked import mined_history
from jitguard.project import Project
from jitguard.report import facts as reporting
from jitguard.report.findings import replay_findings
from jitguard.report.replay import Replay
from tests.findings.shop import FAULTY, with_fix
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
    assert page.tags.count("svg") == 5 and page.tags.count("section") == 7 and "script" not in page.tags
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


def test_the_chances_are_those_of_the_installed_model_however_old(trained):
    trained.json("train", "--rev", "HEAD~150")
    found = facts(trained)
    backtest = found.training.backtest
    assert found.is_installed
    for oid, risk in zip(backtest.oids[:3], backtest.risks, strict=False):
        assert trained.json("check", oid)["risk"] == pytest.approx(risk, abs=1e-3)


def test_a_report_under_other_labels_leaves_the_scores_alone(trained):
    before = trained.json("check", "HEAD")
    assert "other fixes" not in trained.jitguard("report").err
    trained.write({"jitguard.toml": "[fixes]\nignore = ['wrong total']\n"})
    assert "other fixes" in trained.jitguard("report").err
    assert trained.json("check", "HEAD") == before and before["review_order"][0]["fixes_in_past_year"]


def test_hot_spots_are_those_of_recent_fixes_and_follow_renames(repo):
    code = branchy_function("a", 9) + branchy_function("b", 1) + branchy_function("c", 1)
    repo.commit("Start", dict.fromkeys(["old/a.py", "gone.py", "calm.py"], code))
    for number in range(4):
        repo.commit("Fix crash", {"calm.py": code.replace("a_start(limit)", f"a_start({number})")})
    repo.now += 400 * DAY
    for name in "aabc":
        fixed = repo.read("old/a.py").replace(f"{name}_start(limit", f"{name}_start(limit - 1")
        repo.commit("Fix crash", {"old/a.py": fixed, "gone.py": fixed + "x = 1\n"})
    repo.commit("Move", {"new/a.py": fixed.partition("def c")[0], "old/a.py": None})
    repo.commit("Tidy", {"gone.py": None})
    spots = facts(repo).hot_spots
    assert [(spot.place.path, spot.fixes) for spot in spots.files + spots.directories] == [("new/a.py", 4), ("new", 4)]
    assert [(spot.place.function, spot.fixes) for spot in spots.functions] == [("a", 2), ("b", 1)]
    assert "Ranked by the 4 fixes" in Page(repo).text


def test_each_rule_is_replayed_beside_what_followed(repo):
    path = f"{MARKUP}/auth.py"
    with_fix(repo, path)
    undoing = repo.commit(f"Tidy {MARKUP}", {path: FAULTY + "\nLIMIT = 1\n", "b.py": "x = 1\n"})
    fix = repo.commit("Fix crash", {path: FAULTY.replace("keys=KEYS", "keys=ALL") + "\nLIMIT = 1\n"})
    repo.now += 40 * DAY
    repo.commit("Fix crash", {"b.py": "x = 2\n"})
    replayed = facts(repo).findings
    (undone,) = (rule for rule in replayed.rules if rule.rule == "undone-fix")
    assert [(case.commit, case.finding.path, case.follow_up) for case in undone.cases] == [(undoing, path, fix)]
    assert (len(replayed.commits), sum(replayed.changed_files), len(replayed.changed_files)) == (4, 2, 5)
    page = Page(repo)
    assert "1 of the latest 4 commits" in page.text and "claims.expires < clock" in page.text
    assert "script" not in page.tags and "\x1b" not in page.source


def test_the_replay_of_findings_stops_at_its_time_limit(trained):
    with Project.open(trained.path) as project, mined_history(project, "HEAD") as mined:
        replayed = replay_findings(mined, set(), seconds=0)
    assert replayed.ran_out_of_time and replayed.commits == trained.git("rev-list", "-10", "HEAD").split()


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
