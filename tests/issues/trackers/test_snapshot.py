import gzip

from tests.issues.trackers.syncing import failure, snapshot, synced


def test_a_snapshot_of_version_1_opens_and_a_newer_one_is_refused(repo):
    lines = (
        '{"format": "jitguard-issues", "version": %d, "synced": 1600000000, "with_token": false,'
        ' "tracker": {"kind": "jira", "api": "https://example.com/rest/api", "project": "AMQ"}}\n'
        '{"key": "AMQ-1", "created": 1500000000, "resolved": 1500000600, "type": "Bug", "labels": ["ui"]}\n'
    )
    snapshot(repo).parent.mkdir(parents=True)
    snapshot(repo).write_bytes(gzip.compress((lines % 1).encode()))
    assert [(issue.key, issue.labels) for issue in synced(repo, None)] == [("AMQ-1", ("ui",))]
    snapshot(repo).write_bytes(gzip.compress((lines % 2).encode()))
    assert "newer jitguard" in failure(repo, None)
