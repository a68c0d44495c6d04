"""The inputs of the line forest."""

from jitguard.changes.sources import Changes
from jitguard.features.lines import LINE_FEATURES, line_rows
from jitguard.project import Project

_OLD = "void stop(void)\n{\n    flush(out);\n}\n"
_NEW = """\
int start(int mode) {
    set(LOW, 1);
    set(HIGH, 20);
    open_file(mode,
              retries + 1);
    flush(out);

}
"""


def test_a_line_is_described_by_the_text_around_it(repo):
    repo.commit("Add", {"a.c": _OLD})
    repo.stage({"a.c": _NEW + _OLD})
    with Project.open(repo.path) as project:
        (file,) = Changes(project.repository, project.settings.paths).staged().files
        rows = line_rows(file.edits, is_new_file=False, change_lines=6)

    def column(name):
        return [rows[line][LINE_FEATURES.index(name)] for line in sorted(rows)]

    assert column("is_head") == [1, 0, 0, 0, 0, 0]
    assert column("same_shape") == [1, 2, 2, 1, 1, 1]
    assert column("is_continued") == [0, 0, 0, 1, 0, 0]
    assert column("continues") == [0, 0, 0, 0, 1, 0]
    assert column("ends_block") == [0, 0, 0, 0, 1, 1]
    assert column("old_copies") == [0, 0, 0, 0, 0, 1]
    assert column("lines_into_hunk") == [0, 1, 2, 3, 4, 5]
