import random

import pytest

from jitguard.changes.reading import ChangeReader
from jitguard.git.commits import list_commits
from jitguard.git.diffs import commit_diffs
from jitguard.git.repository import Repository
from jitguard.settings import PathSettings

MARKS = {
    "a.c": ["/*", "*/", "#if 0", "#endif", "// on \\", 's = "a\\', '";'],
    "a.py": ['"""', "'''", 's = f\'{x}\' # """', "s = 'a\\"],
    "a.js": ["/*", "*/", "`", "${a(", ")}", "/[`]/.test(a)"],
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("path", MARKS)
def test_a_history_is_read_as_each_of_its_commits_is_alone(repo, path, ending):
    chance = random.Random(0)
    lines = [f"total{n} = weigh(items[{n}], limit);" for n in range(900)]
    for turn in range(25):
        for _ in range(chance.randint(1, 4)):
            at = chance.choice([0, len(lines), *chance.sample(range(len(lines)), 6)])
            written = [chance.choice([*MARKS[path], *[f"step({turn});"] * 6]) for _ in range(chance.randint(0, 3))]
            lines[at : at + chance.randint(0, 3)] = written
        head = repo.commit(f"Edit {turn}", {path: ending.join([*lines, f"last({turn});", ""])})
    with Repository(repo.path) as repository:
        commits = list_commits(repository, head)
        reader = ChangeReader(repository, PathSettings())
        for commit, diffs in zip(commits, commit_diffs(repository, commits), strict=True):
            (file,) = reader.commit(commit, diffs)
            for side in (file.edits.old, file.edits.new):
                afresh = type(side.version)(side.version.text, side.version.language)
                assert side.version.lines(0, 2000) == afresh.lines(0, 2000)
                assert side.code == {line: code for line, code in enumerate(afresh.lines(0, 2000)) if line in side.code}
