"""The index for many commits answers exactly as git does for one."""

import os
import random

import pytest

from jitguard.findings import tree_index
from jitguard.findings.tree_index import TreeIndex
from jitguard.git import search as git
from jitguard.git.repository import Repository
from tests.repos import Repo

WORDS = [b"x", b"ab", b"limit", b"read_all(", b"a = b + 1", b"\xff\xfe raw", b"Limit", b"end\r", b"\tindented one"]
PATHS = ["a.py", "b.c", "d/e.py", "d/f/g.c", "d/f", "line\nbreak.py", os.fsdecode(b"\xff.py"), "d/x.lock", "y.txt"]


def random_history(repo, chance):
    commits = [repo.commit("Start", {".gitattributes": "*.lock -diff\n*.txt diff\n"})]
    for _ in range(25):
        for path in chance.sample(PATHS, 3):
            clashing = [p for p in PATHS if path.startswith(f"{p}/") and not (repo.path / p).is_dir()]
            repo.git("rm", "-rqf", "--ignore-unmatch", "--", path, *clashing)
            text = b"".join(chance.choice([*WORDS, b"\n", b"\n", *[b" "] * 5]) for _ in range(chance.randrange(24)))
            kind = chance.choice(["text", "text", "text", "binary", "link", "none"])
            if kind in ("text", "binary"):
                repo.write({path: text + (b"\0" if kind == "binary" else b"")})
            elif kind == "link":
                (repo.path / path).parent.mkdir(parents=True, exist_ok=True)
                (repo.path / path).symlink_to("limit")
            repo.stage({})
        commits.append(repo.commit("Edit"))
    return commits


@pytest.mark.parametrize(("object_format", "kept_bytes"), [("sha1", 10_000), ("sha256", 40)])
def test_searches_and_paths_are_those_of_git_in_any_order_of_commits(tmp_path, monkeypatch, object_format, kept_bytes):
    monkeypatch.setattr(tree_index, "_KEPT_BYTES", kept_bytes)
    repo, chance = Repo.create(tmp_path / "repo", f"--object-format={object_format}"), random.Random(kept_bytes)
    commits, hits = random_history(repo, chance), 0
    with Repository(repo.path) as repository:
        index = TreeIndex(repository)
        for commit in [*commits, *chance.sample(commits, len(commits))]:
            needles, suffixes = (
                chance.sample([*WORDS, b"ead_al", b"absent"], 3),
                chance.choice([[], [], [".py"], [".c"]]),
            )
            output = git.Grep(repository, commit, needles, [f"*{suffix}" for suffix in suffixes]).output(None)
            expected = sorted(git.parse_hits(output, commit))
            assert sorted(index.search(commit, needles, suffixes)) == expected
            assert set(index.paths(commit)) == set(git.list_files(repository, commit))
            hits += len(expected)
    assert hits > 30


def test_a_string_is_not_found_within_a_longer_word():
    text = b"logging\ng.draw()\n@use '_g'\ng2 = big\n"
    assert [hit.line for hit in git.lines_with("a.js", text, [b"g"])] == [1, 2]
