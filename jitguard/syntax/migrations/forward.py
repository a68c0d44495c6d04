"""The part of a migration that runs when it is applied: no comments, and nothing that only rolls it back."""

import re
from collections.abc import Callable, Iterator

from jitguard.syntax.languages import language_of
from jitguard.syntax.lexing.catalogue import mode_of
from jitguard.syntax.lexing.rules import Role
from jitguard.syntax.lexing.scanner import Scanner

_PATH = (
    r"(?i)(?:^|/)(?:(?:[\w.-]*[-_.])?(?:migrations?|migrate)|(?:alembic|liquibase|flyway|db/change)[\w-]*)/"
    r"|(?:^|/)V\d[\d._]*__[^/]*\Z|[._]up\.sql\Z|(?:^|/)up\.sql\Z|migrat[^/]*\.sql\Z"
)
_CONTENT = (
    rb"from alembic import|\(migrations\.Migration\)|< ActiveRecord::Migration|implements MigrationInterface"
    rb"|databaseChangeLog|(?i:--\s*(?:liquibase formatted|\+goose up|\+migrate up|migrate:up))"
)
_ROLLBACK_PATH = (
    r"(?i)(?:^|/)(?:down|downgrades?|rollbacks?|revert|undo)/|(?:^|/)U\d[\d._]*__[^/]*\Z"
    r"|(?:^|/)(?!V\d)(?:[^/]*[-_.])?(?:down|downgrade|rollback|undo)\.sql\Z|\.(?:down|undo|rollback)\.[^/]*\Z"
)
_DATA_COMMENTS = {
    "xml": rb"(?s)<!--.*?(?:-->|\Z)|<comment>.*?(?:</comment>|\Z)",
    "yaml": rb"(?m)(?:^|\s)#.*|\bcomment:.*",
    "yml": rb"(?m)(?:^|\s)#.*|\bcomment:.*",
    "json": rb'"comment"\s*:.*',
}
_SECTION = (
    rb"(?im)^[ \t]*(?:--|#)[-# \t]*(?:\+goose |\+migrate |migrate:|!|//@|create above / )?"
    rb"(?:(?P<down>downs?|undo|drop below)|ups?)(?: migration| notransaction| transaction:\w+)?[- \t\r]*$"
)
_ROLLBACK_NAME = rb"(?:[Dd]own(?:grade)?|[Rr]ollback|reverse|backwards?|safeDown)(?:[_A-Z\d]\w*)?"
_ROLLBACK_HEAD = (
    rb"(?m)(?:\b(?:def|function|func|fn|void|async|const|let|var) +(?:self\.|\([^()\n]*\) *)?%b\b"
    rb"|\w\.down\b|(?:^|[{,])[ \t]*(?:- )?\"?(?:[Dd]own|[Rr]ollback)\"?[ \t]*[:({]|\brevert +(?:do|\{))"
) % _ROLLBACK_NAME
_FORWARD_HEAD = rb"\b(?:up|upgrade)\b *[:({=]"
_PAIR = rb"\b(?:RunSQL|RunPython|AddMigration\w*|MustRegister)\("
_UNAPPLIED_ARGUMENT = rb"\b(?:reverse_sql|reverse_code|state_operations) *="
# A stored routine is only defined here, and runs when something calls it.
_ROUTINE = (
    rb"(?is)\bcreate\s+(?:or\s+(?:replace|alter)\s+)?(?:function|procedure|trigger)\b[^;$]{0,2000}?"
    rb"(?:(\$\w*\$).*?(?:\1|\Z)|\bbegin\b.*?(?:\bend\b(?!\s+(?:if|loop|while|case))|\Z))"
)
_MESSAGE = (
    rb"""(?i)\b(?:print\w*|puts|say|echo|log|info|warn\w*|debug|help_text|verbose_name|description|comment)"""
    rb"""[ \t(=:]+(?:"[^"\n]*"|'[^'\n]*')"""
)
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def is_migration(path: str, text: bytes) -> bool:
    """Whether a file is applied to a database to bring it forward."""
    is_readable = path.rpartition(".")[2] in _DATA_COMMENTS or language_of(path, text)
    # Django's squashed migration repeats those that it replaces.
    if not is_readable or re.search(_ROLLBACK_PATH, path) or re.search(rb"\n +replaces = \[", text):
        return False
    return bool(re.search(_PATH, path) or re.search(_CONTENT, text))


def forward_part(path: str, text: bytes, check_time: Callable[[], None]) -> bytes:
    """The text with all else turned into spaces, so that offsets and lines stay."""
    forward = bytearray(text)
    # Without strings either, so that their brackets and indentation do not count.
    code = bytearray(text)
    language = language_of(path, text)
    for start, end, role in Scanner(text, mode_of(language.name)).read(0, len(text)) if language else ():
        check_time()
        if role is not Role.CODE:
            _blank(code, start, end)
        is_sql_value = language and language.name == "sql" and text[start : start + 1] == b"'"
        if role is Role.COMMENT or (is_sql_value and not re.search(rb"(?i)exec", text[max(0, start - 20) : start])):
            _blank(forward, start, end)
    # SQL in another language's string has comments of its own.
    comments = _DATA_COMMENTS.get(path.rpartition(".")[2], rb"/\*[^*]*\*/") + rb"|(?<![\w)!-])--[ \t][^\n]*"
    for comment in re.finditer(comments, bytes(forward)):
        _blank(forward, *comment.span())
        _blank(code, *comment.span())
    idle = [found.span() for pattern in (_ROUTINE, _MESSAGE) for found in re.finditer(pattern, bytes(forward))]
    for start, end in (*idle, *_down_sections(text), *_rollbacks(bytes(code))):
        _blank(forward, start, end)
    return bytes(forward)


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = text[start:end].translate(_BLANKS)


def _down_sections(text: bytes) -> Iterator[tuple[int, int]]:
    """As goose, dbmate and their like mark them in SQL."""
    marks = list(re.finditer(_SECTION, text))
    ends = [*(mark.start() for mark in marks), len(text)][1:]
    return ((mark.start(), end) for mark, end in zip(marks, ends, strict=True) if mark["down"])


def _rollbacks(code: bytes) -> Iterator[tuple[int, int]]:
    yield from (found.span() for found in re.finditer(rb"(?s)<rollback\b[^>]*(?<!/)>.*?(?:</rollback>|\Z)", code))
    yield from (_block(code, head.end()) for head in re.finditer(_ROLLBACK_HEAD, code))
    starts = [found.end() for found in re.finditer(_UNAPPLIED_ARGUMENT, code)]
    for call in re.finditer(_PAIR, code):
        # Only the first argument goes forward.
        later = _argument_end(code, call.end()) + 1
        while code[later - 1 : later] == b"," and not re.match(rb"\s*\w+ *=", code[later : later + 200]):
            starts.append(later)
            later = _argument_end(code, later) + 1
    for start in starts:
        end = _argument_end(code, start)
        yield start, end
        name = code[start:end].strip()
        if name.isascii() and name.decode().isidentifier():
            definitions = re.finditer(rb"(?m)^(?:(?:def|func) %b\b|%b *=)" % (name, name), code)
            yield from (_block(code, definition.end()) for definition in definitions)


def _block(code: bytes, start: int) -> tuple[int, int]:
    """From an offset, through the lines that are indented below its own."""
    head = code[code.rfind(b"\n", 0, start) + 1 : start]
    depth = len(head) - len(head.lstrip())
    # A brace on its own line, the end of a long signature and an item of a YAML list stand level with the head.
    item = b"" if head.lstrip().startswith(b"-") else rb"|(?<=^[ \t]{%d})-" % depth
    ending = re.compile(rb"(?m)^[ \t]{0,%d}(?![\s{):]%b)|%b" % (depth, item, _FORWARD_HEAD)).search(code, start)
    return start, ending.start() if ending else len(code)


def _argument_end(code: bytes, start: int) -> int:
    depth = 0
    for mark in re.compile(rb"[][(){},]").finditer(code, start):
        depth += (mark[0] in b"([{") - (mark[0] in b")]}")
        if depth < 0 or (depth == 0 and mark[0] == b","):
            return mark.start()
    return len(code)
