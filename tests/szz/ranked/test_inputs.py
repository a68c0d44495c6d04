"""What the ranker is told about a candidate."""

from jitguard.project import Project
from jitguard.szz.graph import BlameGraph
from jitguard.szz.ranked.candidates import Search
from jitguard.szz.ranked.features import weigh
from jitguard.szz.ranked.model import load_ranker
from jitguard.szz.texts import Blobs
from jitguard.szz.tracing import make_walker
from tests.szz.ranked.test_ranking import BASE, EXPIRY, GUARDED, missing_guard


def candidates(repo, fix):
    with Project.open(repo.path) as project:
        graph, texts = BlameGraph(project.repository, project.settings.paths), Blobs(project.repository)
        search = Search(make_walker(project, graph, "ranked", frozenset()), texts, graph.mined(fix))
        return weigh(search, graph, texts, frozenset())


def test_an_earlier_fix_that_names_a_commit_counts_but_the_fix_itself_does_not(repo):
    start = repo.commit("Start the server", {"server.py": BASE})
    bug = repo.commit("Add session expiry", {"server.py": BASE + EXPIRY})
    earlier = repo.commit(f"Fix crash\n\nFixes: {bug[:12]}", {"server.py": BASE + GUARDED})
    fix = repo.commit(f"Fix leak\n\nFixes: {start[:12]}", {"server.py": BASE + GUARDED.replace("continue", "break")})
    rows = candidates(repo, fix)
    assert [oid for oid, row in rows.items() if row["mentioned"]] == [bug]
    assert [oid for oid, row in rows.items() if row["mentions_candidate"]] == [earlier]


def test_commits_of_one_author_within_a_day_are_a_series(repo):
    alone = repo.commit("Start the server", {"server.py": BASE})
    repo.now += 30 * 86_400
    first = repo.commit("Add session expiry", {"server.py": BASE + EXPIRY})
    repo.now -= 86_000
    second = repo.commit("Guard the watcher", {"server.py": BASE + GUARDED})
    rows = candidates(repo, repo.commit("Fix leak", {"server.py": BASE + GUARDED.replace("continue", "break")}))
    assert rows[first]["series"] == rows[second]["series"] > rows[alone]["series"] == 0


def test_the_shipped_model_takes_exactly_these_inputs(repo):
    bug, fixed = missing_guard(repo)
    assert list(candidates(repo, repo.commit("Fix crash", fixed))[bug]) == list(load_ranker().weights)
