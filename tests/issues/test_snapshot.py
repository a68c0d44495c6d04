import gzip
from pathlib import Path

from jitguard.issues import exports
from tests.issues.trackers.servers import MERGE
from tests.issues.trackers.syncing import failure, snapshot, synced

RELEASED = Path(__file__).with_name("snapshot-version-1.jsonl").read_text()
"""As the first release wrote it."""


def store(repo, text):
    snapshot(repo).parent.mkdir(parents=True, exist_ok=True)
    snapshot(repo).write_bytes(gzip.compress(text.encode()))


def test_a_snapshot_of_version_1_opens_whole(repo):
    store(repo, RELEASED)
    issues = synced(repo, None)
    assert [(issue.key, issue.is_fixed_bug) for issue in issues] == [(f"#{n}", n != 2) for n in range(1, 6)]
    assert (issues[2].labels, issues[2].commits, issues[3].aliases) == (("kind/bug",), (MERGE,), ("#90",))
    assert exports.read_issues(snapshot(repo)) == issues


def test_a_newer_snapshot_is_refused(repo):
    store(repo, RELEASED.replace('"version": 1', '"version": 2'))
    assert "newer jitguard" in failure(repo, None)
