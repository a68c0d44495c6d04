"""`weakened-test`: a test or assertion is deleted, commented out or skipped while the code that it tests stays.

This file has the quick look at the text that most changes do not get past. `losses/tests.py` parses the others.
"""

from collections.abc import Iterator

from jitguard.changes.reading import ChangedFile
from jitguard.findings.finding import Finding
from jitguard.findings.inspection import Inspection
from jitguard.syntax.definitions.grammars import has_grammar
from jitguard.syntax.kinds import FileKind
lazy from jitguard.findings.losses.tests import findings

_SKIPS = (
    b"skip", b"xfail", b"expectedfailure", b"disabled", b"ignore", b"explicit", b"inconclusive", b"incomplete",
    b"enabled", b"assume", b"pending", b".only", b".todo", b".fixme", b".fail", b"xit", b"xtest", b"xdescribe",
    b"xcontext", b"xspecify", b"xscenario", b"fit", b"fdescribe", b"fcontext",
)  # fmt: skip
_TESTS = (
    b"test", b"fact", b"theory", b"it(", b"it ", b"it.", b"specify", b"scenario", b"section", b"t.run", b"assert",
    b"expect", b"refute", b"raises", b"require", b"check", b"verify", b"should", b"must_", b"qcompare", b"t.error",
    b"t.fatal", b"t.fail",
)  # fmt: skip
_HEADS = (b"def test", b"async def test", b"func Test", b"it(", b"it ", b"test(", b"TEST", b"public function test")
_COMMENTS = (b"#", b"//", b"/*", b'"""', b"'''", b"=begin")
_ALWAYS_TRUE = (b"assert true", b"(true)")


def find(inspection: Inspection) -> Iterator[Finding]:
    files = [file for file in inspection.files(FileKind.TEST, FileKind.SOURCE) if _has_tests(file, inspection)]
    skipping = {file.path for file in files if file.diff.old_blob and _may_skip(file)}
    losing = {file.path for file in files if _may_lose(file)}
    if skipping or losing:
        yield from findings(inspection, files, skipping, losing)


def _has_tests(file: ChangedFile, inspection: Inspection) -> bool:
    if file.sorting.kind is FileKind.TEST:
        return has_grammar(file.path)
    return file.path.endswith(".rs") and any(b"test]" in code.text for code in inspection.change.versions(file))


def _may_skip(file: ChangedFile) -> bool:
    return any(
        _count(hunk.added, _SKIPS) > _count(hunk.removed, _SKIPS) or hunk.added.strip().startswith(b"return")
        for hunk in file.diff.hunks
    )


def _may_lose(file: ChangedFile) -> bool:
    """Whether a hunk is left with fewer words of tests, or may hide some in a comment."""
    for hunk in file.diff.hunks:
        before, after = _count(hunk.removed, _TESTS), _count(hunk.added, _TESTS)
        heads = (line for line in hunk.removed.split(b"\n") if line.lstrip().startswith(_HEADS))
        if before > after or (hunk.old_count > 1 and any(head not in hunk.added for head in heads)):
            return True
        if b"/*" in hunk.added or hunk.added.strip() in _COMMENTS:
            return bool(file.diff.old_blob)
        if before and any(
            _count(hunk.added, words) > _count(hunk.removed, words) for words in (_COMMENTS, _ALWAYS_TRUE, (b"_test",))
        ):
            return True
    return False


def _count(text: bytes, words: tuple[bytes, ...]) -> int:
    return sum(map(text.lower().count, words))
