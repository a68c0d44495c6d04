"""The stored graph against git itself, on generated histories with merges and renames."""

import random
from itertools import count

import pytest

from jitguard.linking.linked import mined_history
from jitguard.project import Project
from jitguard.szz.graph import BlameGraph, Question, StoredGraph
from tests.repos import DAY


def build_history(repo, seed, commits=60):
    """Lines are unique and keep their order, so that every diff has only one reading.

    A tree maps each file's identity to its path and lines; a line is a number that fixes its place.
    """
    chance = random.Random(seed)
    names = count()

    def lines(how_many):
        return {chance.random() for _ in range(how_many)}

    def edited(tree):
        tree = dict(tree)
        identity = chance.choice(sorted(tree))
        path, content = tree[identity]
        action = chance.random()
        if action < 0.08:
            tree[next(names)] = (f"src/f{next(names)}.py", lines(40))
        else:
            kept = content - set(chance.sample(sorted(content), chance.randint(0, 2)))
            tree[identity] = (
                f"src/moved {next(names)}.py" if action < 0.25 else path,
                kept | lines(chance.randint(1, 2)),
            )
        return tree

    def merged(trees):
        tree = {}
        for identity in sorted({identity for side in trees for identity in side}):
            versions = [side[identity] for side in trees if identity in side]
            path, content = chance.choice(versions)
            tree[identity] = (path, content.union(*(v[1] for v in versions)) if chance.random() < 0.7 else content)
        return edited(tree) if chance.random() < 0.3 else tree

    trees = {1: {next(names): (f"src/f{next(names)}.py", lines(40)) for _ in range(3)}}
    parents = {1: []}
    tips = [1]
    for mark in range(2, commits + 1):
        if len(tips) > 1 and (chance.random() < 0.25 or mark == commits):
            parents[mark] = chance.sample(tips, len(tips) if mark == commits or chance.random() < 0.2 else 2)
            trees[mark] = merged([trees[parent] for parent in parents[mark]])
        else:
            parents[mark] = [chance.choice(tips)]
            trees[mark] = edited(trees[parents[mark][0]])
        forks = len(parents[mark]) == 1 and len(tips) < 4 and chance.random() < 0.4
        tips = [tip for tip in tips if forks or tip not in parents[mark]] + [mark]

    stream = ""
    for mark, tree in trees.items():
        stream += f"commit refs/heads/main\nmark :{mark}\n"
        stream += f"committer dev <dev@example.com> {repo.now + mark * DAY} +0000\ndata 4\nEdit\n"
        stream += "".join(f"{'merge' if n else 'from'} :{parent}\n" for n, parent in enumerate(parents[mark]))
        stream += "deleteall\n"
        for path, content in tree.values():
            text = "".join(f"value = {line}\n" for line in sorted(content))
            stream += f"M 644 inline {path}\ndata {len(text)}\n{text}\n"
    repo.git("fast-import", "--quiet", stdin=stream.encode())


@pytest.mark.parametrize("seed", range(8))
def test_every_line_has_the_origin_that_git_blame_gives(repo, seed):
    build_history(repo, seed)
    with Project.open(repo.path) as project, mined_history(project) as mined:
        stored, git = StoredGraph(mined.history), BlameGraph(project.repository, project.settings.paths)
        plain = [commit.oid for commit in mined.commits if not commit.is_merge]
        questions = [
            Question(oid, position, range(project.repository.blob(file.old_blob).count(b"\n")))
            for oid in plain
            for position, file in enumerate(stored.mined(oid).files)
            if file.old_blob
        ]
        expected = git.origins(questions)
        assert stored.origins(questions) == expected
        assert [len(places) for places in expected] == [len(question.lines) for question in questions]
        assert sum(commit.is_merge for commit in mined.commits) > 3
        assert any(len({place.path for place in places.values()}) > 1 for places in expected)
        for oid, position, _ in questions[-10:]:
            assert [c.oid for c in stored.before(oid, 20)] == [c.oid for c in git.before(oid, 20)]
            assert stored.changes(oid, [position], 5) == git.changes(oid, [position], 5)
