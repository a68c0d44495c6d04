import random

import numpy as np
import pytest

from jitguard.git.commits import Author, Commit
from jitguard.issues.issue import Issue, classify
from jitguard.linking.advice import steady_offset
from jitguard.linking.corpus import Corpus, Work
from jitguard.linking.inferred.features import best_other
from jitguard.linking.linkers import run_linker
from jitguard.linking.references import References, cited_commits, without_cited_commits
from jitguard.settings import IssueSettings
from tests.repos import DAY, START

MINUTE = 60


def work(name, at, message="Tidy", files=("A.java",)):
    commit = Commit(name, (), Author("dev", "", START + at), START + at, message)
    return Work(commit, {path: path for path in files})


def issue(number, created, resolved, kind="Bug", **fields):
    return Issue(f"AMQ-{number}", START + created, START + resolved, kind, **fields)


def corpus(works, issues, blobs=None):
    return Corpus(works, classify(issues, IssueSettings()), (blobs or {}).get)


def pairs(linker, *arguments):
    return {(link.commit, link.issue) for link in run_linker(corpus(*arguments), linker)}


@pytest.mark.parametrize(
    ("known", "text", "keys"),
    [
        ("AMQ-1", "[amq-12], AMQ 345 and https://example.com/browse/AMQ-6.", ["AMQ-12", "AMQ-345", "AMQ-6"]),
        ("AMQ-1", "AMQ 5, amq-5.1, XAMQ-1 and #12", []),
        ("#1", "Fix #1, GH-2 and !3 (Other/Name#4) &#5;", ["#1", "#2", "!3", "other/name#4"]),
        ("#1", "See https://example.com/group/name/-/issues/7", ["group/name#7"]),
        ("Bug 1", "Bug 1, bz#2, https://bugs.example.com/3, show_bug.cgi?id=4 (#5)", [f"Bug {n}" for n in range(1, 5)]),
    ],
)
def test_keys(known, text, keys):
    references = References([Issue(known, 0)])
    assert references.keys(text) == keys
    assert references.keys(references.without_keys(text)) == []


def test_cited_commits_can_be_removed():
    cited = issue(1, 0, 0, comments=("Fixed in 0123abcdef and revision 4567", "defaced 12345678"))
    assert cited_commits(cited) == {"0123abc", "r4567"}
    assert cited_commits(without_cited_commits(cited)) == set()


def test_the_basic_restriction_allows_for_minute_precision():
    works = [work(name, at, "AMQ-1 AMQ-2") for name, at in (("early", -61), ("in", DAY + 59), ("late", DAY + 61))]
    issues = [issue(1, 0, DAY), issue(2, 0, DAY, "Improvement")]
    assert pairs("ke", works, issues) == {("in", "AMQ-1")}
    assert pairs("explicit", [*works, work("much later", 30 * DAY, "AMQ-1")], issues) == {
        (name, "AMQ-1") for name in ("early", "in", "late")
    }


def test_time_filtering_and_loners():
    issues = [issue(1, 0, DAY), issue(2, 0, 2 * DAY)]
    works = [work("a", DAY - 11 * MINUTE), work("b", DAY - 9 * MINUTE), work("c", 2 * DAY - 29 * MINUTE)]
    assert pairs("tf", works, issues) == {("b", "AMQ-1")}
    assert pairs("lo", works, issues) == {("c", "AMQ-2")}
    assert pairs("TF+lo", works, issues) == {("b", "AMQ-1"), ("c", "AMQ-2")}


def test_phantoms():
    works = [work("named", 0, "AMQ-1", "abc"), work("most", DAY, files="ab"), work("few", DAY, files="axy")]
    assert pairs("ph", [*works, work("late", 6 * DAY, files="abc")], [issue(1, 0, 9 * DAY)]) == {("most", "AMQ-1")}


def test_the_text_linkers_each_read_their_own_text():
    works = [
        work("message", 1, "Closed leaking socketReader"),
        work("code", 2, files=["B.java"]),
        work("notes", 3, files=["CHANGES.txt"]),
    ]
    issues = [issue(1, 0, DAY, description="The socket reader leaks"), issue(2, 0, DAY, description="Slow start")]
    blobs = {"A.java": b"socket reader leaks", "B.java": b"/** Reads a socket. */", "CHANGES.txt": b"socket leak"}
    for linker, commit in (("ts", "message"), ("gs", "code"), ("mt", "notes")):
        assert pairs(linker, works, issues, blobs) == {(commit, "AMQ-1")}


def test_word_association_learns_from_explicit_links():
    issues = [issue(n, n * DAY, n * DAY + 9, description="password") for n in (1, 2)]
    works = [work("a", DAY, "AMQ-1 registration"), work("b", 2 * DAY, "registration"), work("c", 2 * DAY, "cache")]
    assert pairs("wa", works, issues) == {("a", "AMQ-1"), ("b", "AMQ-2")}


@pytest.fixture(scope="module")
def project():
    """Bugs and features, each with one commit that shares some of its words, and chores between them."""
    chance = random.Random(0)
    words = ["".join(chance.choices("ghjklmnp", k=6)) for _ in range(400)]
    works, issues = [], []
    for n in range(1, 241):
        topic, at = chance.sample(words, 6), n * DAY
        resolved = at + chance.choice([1, 5, 300]) * MINUTE
        text = {"summary": " ".join(topic[:4]), "description": " ".join(topic)}
        issues.append(issue(n, at - 9 * DAY, resolved, "Bug" if n % 3 else "Story", **text))
        works.append(work(f"work{n}", at, f"AMQ-{n} {' '.join(chance.sample(topic, 3))}", [f"{topic[0]}.java"]))
        works.append(work(f"chore{n}", at + DAY // 2, " ".join(chance.sample(words, 3))))
    return corpus(works, issues)


@pytest.mark.parametrize(
    ("linker", "hidden_one_in"), [("default", 2), ("default", 1), ("pu", 7), ("rf", 7), ("svm", 7), ("paper", 7)]
)
def test_learners_recover_hidden_links(project, linker, hidden_one_in):
    hidden = {f"work{n}" for n in range(1, 241, hidden_one_in)}
    truth = {(link.commit, link.issue) for link in run_linker(project, "ke")}
    found = {(link.commit, link.issue) for link in run_linker(project.without_keys(hidden), linker)}
    assert len({commit for commit, _ in found & truth} & hidden) >= 0.9 * len({commit for commit, _ in truth} & hidden)
    assert len(found - truth) <= 0.05 * len(truth)


def test_a_feature_explains_a_commit_away():
    works = [work("a", DAY, "Export reports as PDF")]
    bug, feature = issue(1, 0, DAY, summary="Reports crash"), issue(2, 0, DAY, "Story", summary="PDF export of reports")
    assert pairs("default", works, [bug]) == {("a", "AMQ-1")}
    assert pairs("default", works, [bug, feature]) == set()


def test_timing_alone_adds_no_commit_to_a_bug_that_has_one():
    works = [work("fix", DAY - 30, "AMQ-1"), work("next", DAY, "Rename a field")]
    assert pairs("default", works, [issue(1, 0, DAY)]) == {("fix", "AMQ-1")}


@pytest.mark.parametrize("linker", ["default", "paper", "tf+wa+gs+lo+mt+pu"])
def test_issues_from_another_time_link_nothing(linker):
    assert pairs(linker, [work("a", 0, "")], [issue(1, 50 * DAY, 51 * DAY)]) == set()


def test_best_other_agrees_with_a_plain_search():
    chance = np.random.default_rng(0)
    values, groups, eligible = chance.random(200), chance.integers(0, 60, 200), chance.random(200) < 0.6
    for row, other in enumerate(best_other(values, groups, eligible)):
        rivals = [n for n in range(200) if n != row and eligible[n] and groups[n] == groups[row]]
        assert other == max(rivals, key=values.__getitem__, default=-1)


def test_a_steady_offset_needs_a_peak_away_from_zero():
    waits = [30, 100, 200, 400, 500, 40 * DAY]
    assert steady_offset([wait - 5 * 3600 for wait in waits]) == -5 * 3600
    assert steady_offset(waits) is None
    assert steady_offset(range(0, 50_000, 500)) is None
