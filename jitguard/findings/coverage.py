"""Reading a test coverage report, in lcov or Cobertura format."""

import os
import posixpath
from xml.parsers import expat

from jitguard.errors import JitguardError
from jitguard.findings.inspection import Coverage

ALTERNATIVES = "\n"
"""Joins the paths that a file may have, where a Cobertura report lists several `<source>` folders."""

_MOST_MEGABYTES = 200
_NEXT_STEP = "Give an lcov or Cobertura report, such as `coverage xml` or `c8 --reporter=lcov` writes."

_Runs = dict[str, dict[int, int]]


def read_coverage(path: str | os.PathLike[str]) -> Coverage:
    """How often each line ran. The records of one file are added up."""
    try:
        text = _text(path)
        coverage = _Cobertura().read(text) if text.startswith("<") else _lcov(text)
        if not any(coverage.values()):
            raise ValueError("it lists no lines of code" if text else "it is empty")
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise JitguardError(f"cannot read the coverage report {os.fspath(path)}: {cause}", _NEXT_STEP) from error
    return coverage


def _text(path: str | os.PathLike[str]) -> str:
    limit = _MOST_MEGABYTES * 2**20
    with open(path, "rb") as stream:
        # A pipe has no size to ask for.
        if os.fstat(stream.fileno()).st_size > limit or len(content := stream.read(limit + 1)) > limit:
            raise ValueError(f"it is larger than {_MOST_MEGABYTES} MB")
    if content.startswith(b"SQLite format"):
        raise ValueError("it is a database, such as coverage.py's own data file")
    if b"\0" in content[:8000]:
        raise ValueError("it is binary or UTF-16, not UTF-8 text")
    return content.decode("utf-8-sig", "surrogateescape").strip()


def _lcov(text: str) -> _Runs:
    coverage: _Runs = {}
    lines: dict[int, int] | None = None
    for number, row in enumerate(text.splitlines(), 1):
        # Reports that were joined into one file each bring their own byte order mark.
        field, _, value = row.strip(" \t\ufeff").partition(":")
        if field == "SF":
            lines = coverage.setdefault(_normal(value), {})
        elif field == "DA":
            if lines is None:
                raise ValueError(f"line {number} has a count outside any file's record")
            line, _, rest = value.partition(",")
            _add(lines, line, rest.partition(",")[0], at=number)
        elif field == "end_of_record":
            lines = None
    if lines is not None:
        raise ValueError("it is cut short: its last record has no end_of_record")
    if text and not coverage:
        raise ValueError("it is neither lcov nor Cobertura")
    return coverage


class _Cobertura:
    """A streaming reader, since a report's tree takes ten times the memory of its text."""

    def __init__(self) -> None:
        self._parser = expat.ParserCreate("utf-8")
        self._open: list[str] = []
        self._sources: list[str] = []
        self._files: _Runs = {}
        self._lines: dict[int, int] = {}

    def read(self, text: str) -> _Runs:
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = lambda _: self._open.pop()
        self._parser.CharacterDataHandler = self._characters
        self._parser.EntityDeclHandler = self._refuse_entity
        try:
            self._parser.Parse(text.encode(errors="replace"), True)
        except expat.ExpatError as error:
            raise ValueError(f"its XML is damaged ({error})") from error
        coverage: _Runs = {}
        for name, lines in self._files.items():
            total = coverage.setdefault(self._paths(name), {})
            total.update({line: total.get(line, 0) + runs for line, runs in lines.items()})
        return coverage

    def _paths(self, name: str) -> str:
        is_absolute = name.startswith("/") or name[1:3] == ":/"
        sources = [] if is_absolute else [source.strip() for source in self._sources]
        return ALTERNATIVES.join(sorted({_normal(f"{source or '.'}/{name}") for source in sources})) or name

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if (not self._open and tag != "coverage") or (len(self._open) == 1 and tag == "project"):
            raise ValueError("it is XML but not Cobertura (JaCoCo and Clover reports must be converted)")
        if tag == "source":
            self._sources.append("")
        elif tag == "class":
            if "filename" not in attributes:
                raise ValueError(f"the class on line {self._parser.CurrentLineNumber} has no filename")
            self._lines = self._files.setdefault(_normal(attributes["filename"]), {})
        elif tag == "line" and self._open[-2:] == ["class", "lines"]:
            # A method's lines are listed again under its class.
            number, hits = attributes.get("number", ""), attributes.get("hits", "")
            _add(self._lines, number, hits, at=self._parser.CurrentLineNumber)
        self._open.append(tag)

    def _characters(self, text: str) -> None:
        if self._open[-1:] == ["source"]:
            self._sources[-1] += text

    def _refuse_entity(self, *_: object) -> None:
        raise ValueError("it declares an XML entity, which no coverage tool does")


def _add(lines: dict[int, int], line: str, runs: str, *, at: int) -> None:
    try:
        # Some tools write large counts as 1.2e+07, and a counter that overflowed is negative.
        number, count = int(line), abs(int(float(runs)))
    except ValueError, OverflowError:
        raise ValueError(f"line {at} does not give a line number and a count") from None
    lines[number] = lines.get(number, 0) + count


def _normal(path: str) -> str:
    return posixpath.normpath(path.strip().replace("\\", "/"))
