"""The pieces of Markdown that `gate` and `rank` share.

Text from the repository goes in code spans, where it makes no markup, link, mention or quick action.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from jitguard.findings.finding import Finding
from jitguard.review.assessment import Assessment, CommitRisk, FileRisk
from jitguard.review.hosts import Host
from jitguard.review.text import risk_text
from jitguard.terminal import printable
from jitguard.wording import shortened

_LONGEST_TEXT, _LONGEST_PATH = 400, 45
_END = r"[.,;:)]*(?!\S)"
_PIECE = re.compile(
    rf"""(?P<opening>\(?)
    (?: `(?P<code>.+?)`(?={_END})
      | (?P<subject>".*?"(?=\ \(\d{{4}}-\d\d-\d\d\))|".*?"(?={_END}))
      | (?P<word>\S+?)(?={_END})
    )(?P<closing>[.,;:)]*)""",
    re.VERBOSE,
)
"""Quoted code, a quoted subject or a word, with its punctuation."""
_PLAIN_WORD = re.compile(r"(?:[^\W_]|'|(?<=\w)-(?=[a-z])|(?<=\d)-(?=\d)|[.,](?=\d)|[<>](?=\d+%)|%)+")
_PLACE = re.compile(r"(?P<path>.+?)(?::(?P<line>\d+))?")
_COMMIT_ID = re.compile(r"[0-9a-f]{7,}")


class Hyperlinks(NamedTuple):
    """Writes places and commits, as links if the host is known."""

    host: Host | None = None
    commit: str = ""
    """The commit whose files the places are in."""
    deleted: Mapping[str, str] = {}
    """As in `Assessment`."""
    paths: Collection[str] = ()
    """The files to link where a sentence names them."""

    @classmethod
    def within(cls, assessment: Assessment, host: Host | None, commit: str) -> Hyperlinks:
        """The links for the change that leads to `commit`."""
        paths = [
            item.path for items in (assessment.review_order, assessment.left_out, assessment.findings) for item in items
        ]
        return cls(host, commit, assessment.deleted, frozenset(paths))

    def place(self, path: str, line: int | None = None) -> str:
        name = _tail(path) if self.host else path
        text = code(f"{name}:{line}" if line else name)
        return f"[{text}]({self.host.file(self.deleted.get(path, self.commit), path, line)})" if self.host else text

    def to_commit(self, oid: str, digits: int = 7) -> str:
        return f"[{oid[:digits]}]({self.host.commit(oid)})" if self.host else oid[:digits]

    def prose(self, text: str, commits: Collection[str] = ()) -> str:
        """A sentence that may quote the repository. Any word that could mean something to Markdown becomes code."""

        def written(piece: re.Match[str]) -> str:
            inner = self._word(piece["word"], commits) if piece["word"] else code(piece["code"] or piece["subject"])
            return piece["opening"] + inner + piece["closing"]

        return _PIECE.sub(written, shortened(printable(text), _LONGEST_TEXT))

    def finding(self, finding: Finding) -> str:
        rule = f"**{finding.rule}**" if finding.severity == "warning" else f"{finding.rule} (note)"
        return f"{rule} at {self.place(finding.path, finding.line)}: {self.prose(finding.sentence, finding.commits)}"

    def _word(self, word: str, commits: Collection[str]) -> str:
        if _COMMIT_ID.fullmatch(word) and (oid := next((oid for oid in commits if oid.startswith(word)), None)):
            return self.to_commit(oid, len(word))
        if _PLAIN_WORD.fullmatch(word):
            return word
        place = _PLACE.fullmatch(word)
        if place and place["path"] in self.paths:
            return self.place(place["path"], int(place["line"] or 0))
        return code(word)


def code(text: str) -> str:
    text = shortened(printable(text), _LONGEST_TEXT)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text.strip() else ""


def _tail(path: str) -> str:
    """A long path without its first folders, which a link to it keeps."""
    rest = path
    while len(rest) > _LONGEST_PATH and rest.count("/") > 1:
        rest = rest.partition("/")[2]
    return path if rest == path else f".../{rest}"


def risk(item: FileRisk | CommitRisk) -> str:
    return f"**{risk_text(item)}**" if item.is_risky else risk_text(item)


def row(*cells: str) -> str:
    # Renderers disagree on a backslash before an escaped pipe, so that pipe is spelled out.
    return "| " + " | ".join(cell.replace("\\|", "\\\\x7c").replace("|", "\\|") for cell in cells) + " |"


def folded(heading: str, count: int, lines: Sequence[str]) -> str:
    """Lines that show once the reader opens them."""
    body = "\n".join(lines)
    return f"<details><summary>{heading} ({count:,})</summary>\n\n{body}\n\n</details>" if count else ""


def document(blocks: Sequence[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
