"""Seeded properties of the diff reader: what it reads turns each old file into the new one."""

import random

import pytest

from jitguard.git.commits import list_commits
from jitguard.git.diffs import commit_diffs, diff_blobs, tree_diff
from jitguard.git.patch import Content
from jitguard.git.repository import Repository

# Lines that look like the parts of a patch.
LINES = [
    *b"|+|-|++ a|--- a/x|+++ b/x|@@ -1 +1 @@|diff --git a/x b/x|\\ No newline at end of file|\r|\xff|:100644".split(
        b"|"
    ),
    b"Binary files a/x and b/x differ",
    b"0" * 40,
    *(b"line %d" % n for n in range(8)),
]
NAMES = [b"a", b"b c", b"d/e", b"d/f U", b":g", b"h\xe9"]


def edited(chance, text):
    lines = text.split(b"\n")
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(lines))
        lines[start : start + chance.randint(0, 3)] = chance.choices(LINES, k=chance.randint(0, 4))
    return b"\n".join(lines)


def lines_of(text):
    return text.removesuffix(b"\n").split(b"\n") if text else []


def patched(old, hunks):
    lines = lines_of(old)
    for hunk in hunks:
        removed = hunk.removed.split(b"\n") if hunk.old_count else []
        added = hunk.added.split(b"\n") if hunk.new_count else []
        assert removed == lines_of(old)[hunk.old_start : hunk.old_start + hunk.old_count]
        assert len(added) == hunk.new_count
        lines[hunk.new_start : hunk.new_start + hunk.old_count] = added
    return lines


def import_random_history(repo, chance, commits):
    """Edits, renames, deletions, binary files, and changes of mode and type. Returns each commit's files."""
    files, trees, stream = {}, [], b""
    for _ in range(commits):
        for name in chance.sample(NAMES, 3):
            mode, text = files.pop(name, (b"100644", b""))
            luck = chance.random()
            if luck < 0.1:
                files[chance.choice(NAMES)] = mode, text
            elif luck < 0.25:
                files[name] = chance.choice([b"100644", b"100755", b"120000"]), text
            elif luck < 0.3:
                files[name] = b"100644", b"\0binary"
            elif luck < 0.92:
                files[name] = mode, edited(chance, text.replace(b"\0", b""))
        trees.append({name: text for name, (_, text) in files.items()})
        stream += b"commit refs/heads/main\ncommitter dev <dev@example.com> 1 +0000\ndata 0\ndeleteall\n"
        for name, (mode, text) in files.items():
            stream += b"M %b inline %b\ndata %d\n%b\n" % (mode, name, len(text), text)
    repo.git("fast-import", "--quiet", stdin=stream)
    return trees


@pytest.mark.parametrize("seed", range(3))
def test_streamed_diffs_replay_a_random_history(repo, seed):
    trees = import_random_history(repo, random.Random(seed), 300)
    with Repository(repo.path) as repository:
        commits = list_commits(repository, "main")
        streamed = list(commit_diffs(repository, commits))
        assert streamed[-1] == tree_diff(repository, commits[-2].oid, commits[-1].oid)
    for before, after, diffs in zip([{}, *trees], trees, streamed, strict=False):
        listed = set()
        for diff in diffs:
            old_path, path = (name.encode(errors="surrogateescape") for name in (diff.old_path, diff.path))
            old, new = before[old_path] if diff.old_blob else b"", after[path] if diff.blob else b""
            listed |= {old_path, path}
            if b"\0" in old + new and old != new:
                assert (diff.content != Content.TEXT, diff.hunks) == (True, [])
            elif b"\0" not in old:
                assert patched(old, diff.hunks) == lines_of(new)
        assert {name for name in NAMES if before.get(name) != after.get(name)} <= listed


def test_the_in_process_differ_replays_random_edits():
    chance, old = random.Random(0), b""
    for _ in range(1000):
        new = edited(chance, old)[:300]
        assert patched(old, diff_blobs(old, new)) == lines_of(new)
        old = new
