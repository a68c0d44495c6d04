"""Seeded properties of the store, on histories with merges and renames in which every line is unique."""

import random

import pytest

from jitguard.history.ancestry import Ancestry
from jitguard.history.annotation import split_origin
from jitguard.linking.linked import mined_history
from jitguard.project import Project


def import_branching_history(repo, chance, commits):
    """Each line names the commit that wrote it, and has a rank that keeps its place through merges.

    Returns, for each commit, its files as {number: (path, lines)} and the commits that it reaches.
    """
    trees, reached, heads, stream = [], [], [], ""
    for number in range(commits):
        parents = chance.sample(heads, min(len(heads), chance.choice([1, 1, 1, 1, 2, 3])))
        if number == commits - 1:
            parents = list(heads)
        files = dict(trees[parents[0]]) if parents else {n: (f"f{n}.py", []) for n in range(3)}
        for n in files:
            lines = {line for parent in parents for line in trees[parent][n][1]}
            if not parents or chance.random() < (0.6 if len(parents) == 1 else 0.2):
                # The first lines stay, so that git always sees a renamed file as the same one.
                ranks = [chance.random() for _ in range(chance.randint(0, 2))] if parents else range(-300, 0)
                lines = {line for line in lines if line[0] < 0 or chance.random() < 0.9}
                lines |= {(rank, f"by{number} = call{n}({rank})") for rank in ranks}
            files[n] = f"f{n}_{number}.py" if chance.random() < 0.04 else files[n][0], sorted(lines)
        trees.append(files)
        reached.append({number}.union(*(reached[parent] for parent in parents)))
        heads = [head for head in heads if head not in parents or (len(heads) < 4 and chance.random() < 0.3)]
        heads.append(number)
        stream += f"commit refs/heads/main\nmark :{number + 1}\ncommitter dev <dev@example.com> {number} +0000\n"
        stream += f"data {len(str(number))}\n{number}\n"
        stream += "".join(f"{'merge' if place else 'from'} :{p + 1}\n" for place, p in enumerate(parents))
        stream += "deleteall\n"
        for path, lines in files.values():
            text = "".join(f"{line}\n" for _, line in lines)
            stream += f"M 644 inline {path}\ndata {len(text)}\n{text}\n"
    repo.git("fast-import", "--quiet", stdin=stream.encode())
    return trees, reached


@pytest.mark.parametrize("seed", range(3))
def test_every_line_is_traced_to_the_commit_and_place_that_wrote_it(repo, seed):
    chance = random.Random(seed)
    trees, reached = import_branching_history(repo, chance, 90)
    # Mining other commits first numbers them differently, which must not matter.
    for revision in chance.sample(repo.git("rev-list", "main").split(), 2):
        with Project.open(repo.path) as project, mined_history(project, revision):
            pass
    with Project.open(repo.path) as project, mined_history(project) as mined:
        history = mined.history
        made = {history.mined_number(commit.oid): int(commit.subject) for commit in mined.commits}
        for number, step in made.items():
            ancestry = history.ancestry(number)
            assert {made[n] for n in ancestry.without(Ancestry())} == reached[step]
            for n, (path, lines) in trees[step].items():
                blob, _ = project.repository.read_object(f"{history.commit(number).oid}:{path}")
                origins = history.graph.annotate(history.version(path, blob, ancestry).id)
                for line, origin in zip(lines, origins, strict=True):
                    revision_id, place = split_origin(origin)
                    writer = made[history.graph.revision(revision_id).commit]
                    assert line[1].startswith(f"by{writer} ")
                    assert trees[writer][n][1][place] == line
