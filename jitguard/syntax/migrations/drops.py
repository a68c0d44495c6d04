"""The statements of a migration that drop data, in SQL and in the common frameworks."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from jitguard.syntax.languages import BYTE_ORDER_MARK
from jitguard.syntax.migrations.forward import forward_part, is_migration
from jitguard.wording import listed, shortened


class Drop(NamedTuple):
    """A statement of a migration that drops data."""

    line: int
    """Counted from 0."""
    deed: str
    """Such as "drops the table `orders`"."""
    is_precaution: bool
    """Whether it only clears the way for a table that the migration then creates."""


class _SchemaEdit(NamedTuple):
    offset: int
    verb: str
    kind: str
    names: list[str]


_NAME_PART = r"""(?:\\?"[\w.]+\\?"|\\?`[\w.]+\\?`|\[\w+\]|[#@$%{]*+\w[\w$}]*+)"""
_NAME = rf"{_NAME_PART}(?:\.{_NAME_PART})*+"
_NAMES = rf"(?P<names>{_NAME}(?:\s*,\s*{_NAME})*)"
# What precedes a statement, and not a word in a sentence.
_START = r"""(?im)(?:^|[;"'`>:(]|\b(?:begin|then|else)\b|\bnull\b)[ \t]*+(?P<verb>"""
_END = r"""(?=\s*(?:[;"'`<)\]]|\Z|cascade\b|restrict\b|restart\b|continue\b|purge\b)|[ \t\r]*$(?!\s*(?:where|using)))"""
_NO_CONDITION = r"""(?=\s*(?:;|\Z|</|["'`]++\s*+(?:[;)\w]|\Z)))"""
_NO_COLUMN = "constraint|index|key|primary|foreign|unique|check|default|not|identity|expression|partition|period|system"
_SQL = (
    ("drops", "table", rf"{_START}drop)\s+table\s+(?:if\s+exists\s+)?{_NAMES}{_END}"),
    ("drops", "schema", rf"{_START}drop)\s+schema\s+(?:if\s+exists\s+)?{_NAMES}{_END}"),
    ("drops", "database", rf"{_START}drop)\s+database\s+(?:if\s+exists\s+)?{_NAMES}{_END}"),
    ("empties", "table", rf"{_START}(?-i:TRUNCATE|truncate))\s+(?:table\s+)?(?:only\s+)?{_NAMES}{_END}"),
    ("empties", "table", rf"""{_START}delete)\s+from\s+(?P<names>{_NAME}){_NO_CONDITION}"""),
)
_ALTER = r"(?is)\balter\s+table\b(?:(?!\balter\s+table\b)[^;]){0,4000}"
_DROP_COLUMN = rf"(?i)\bdrop\s+(?:column\s+|(?!(?:{_NO_COLUMN}|table|view|trigger|type|sequence|function)\b))"
_DROP_COLUMN += rf"(?:if\s+exists\s+)?(?P<name>{_NAME})"

# Django, Alembic, Rails, Laravel, Knex, Sequelize, TypeORM, EF Core and Liquibase.
_CALLS = (
    (
        "drops",
        "table",
        r"drop_(?:join_)?table|[dD]ropTable(?:IfExists)?|(?<=Schema::)drop(?:IfExists)?",
    ),
    ("drops", "model", r"(?<=migrations\.)DeleteModel"),
    ("drops", "field", r"(?<=migrations\.)RemoveField"),
    (
        "drops",
        "column",
        r"(?:drop|remove)_columns?|(?:[dD]rop|remove)Columns?|remove_(?:reference|belongs_to|timestamps)"
        r"|(?<=\bt\.)remove|drop(?:Timestamps|SoftDeletes|ConstrainedForeignId)",
    ),
    ("empties", "table", r"truncate(?:_tables|Table)?|clearTable"),
)
_ARGUMENTS = r"""\(\s*(?:[^()]|\([^()]*\)){0,400}|[ \t]+[:"'].*|"?:(?s:.{0,300})|\s+\w+="[^>]{0,400}|>"""
_LABELLED = r"""\b(?:name|column_name|%s)"?\s*[=:]\s*["']?([\w.]+)"""
_LITERAL = r"""(?<![\w:=])(?<![=:] )(?:["'`]([\w.]+)["'`]|:(\w+))"""
_TEMPORARY = r"(?i)^[#@]|(?:^|_)(?:tmp|temp|temporary)(?:_|\d|$)"
_MADE = (
    r"(?i)(?:\bcreate\s+(?:\w+\s+){0,2}table\s+(?P<unless>if\s+not\s+exists\s+)?|(?P<renamed>\brename\s+to\s+)"
    rf"""|(?:create_?table|Schema::create|CreateModel)[\s(]*(?:name\s*[=:]\s*)?[:']?)(?P<name>{_NAME})"""
)


def drops_in(path: str, text: bytes, check_time: Callable[[], None] = lambda: None) -> list[Drop]:
    """The statements of a migration that drop data.

    Empty for a file that is no migration, or only rolls one back. `check_time` may raise to stop the reading.
    """
    if not text or not is_migration(path, text):
        return []
    forward = forward_part(path, text.removeprefix(BYTE_ORDER_MARK), check_time).decode(errors="replace")
    made: dict[str, list[re.Match[str]]] = {}
    for making in re.finditer(_MADE, forward):
        made.setdefault(_bare(making["name"]).lower(), []).append(making)
    drops = []
    line = counted_to = 0
    for offset, verb, kind, names in sorted([*_sql_statements(forward), *_calls(forward)]):
        line, counted_to = line + forward.count("\n", counted_to, offset), offset
        lasting = [n for n in names if kind != "table" or not _is_scratch(n, offset, made.get(n.lower(), []))]
        if lasting or not names:
            is_remade = bool(lasting) and all(name.lower() in made for name in lasting)
            is_guarded = bool(re.match(r"(?i)drop\s*(?:table)?\s*if\s*exists", forward[offset : offset + 40]))
            drops.append(Drop(line, f"{verb} {_described(kind, lasting)}", is_remade and is_guarded))
    return drops or _announced_drops(text.decode(errors="replace"))


def _announced_drops(text: str) -> list[Drop]:
    """On SQLite, Prisma drops a column by copying the table without it, and only its comment says so."""
    if "RedefineTables" not in text:
        return []
    return [
        Drop(number, f"drops {_described('column', [found[1]])}", is_precaution=False)
        for number, line in enumerate(text.split("\n"))
        if (found := re.search(r"You are about to drop the column `(\w+)`", line))
    ]


def _sql_statements(text: str) -> Iterator[_SchemaEdit]:
    for verb, kind, pattern in _SQL:
        for found in re.finditer(pattern, text):
            yield _SchemaEdit(found.start("verb"), verb, kind, list(map(_bare, found["names"].split(","))))
    for alteration in re.finditer(_ALTER, text):
        for found in re.finditer(_DROP_COLUMN, alteration[0]):
            yield _SchemaEdit(alteration.start() + found.start(), "drops", "column", [_bare(found["name"])])


def _calls(text: str) -> Iterator[_SchemaEdit]:
    for verb, kind, pattern in _CALLS:
        for call in re.finditer(rf"(?<!def )(?<!function )\b(?P<callee>{pattern})(?=(?P<rest>{_ARGUMENTS}))", text):
            # A file can be truncated too.
            line = text[text.rfind("\n", 0, call.start()) + 1 : call.end()]
            if call["callee"] != "truncate" or re.search(r"(?i)table|knex|::|connection|^\s*truncate", line):
                yield _SchemaEdit(call.start(), verb, kind, _names_in(call, kind))


def _names_in(call: re.Match[str], kind: str) -> list[str]:
    """What a call drops, where its arguments leave no doubt."""
    arguments, callee = call["rest"], call["callee"]
    if labelled := re.search(_LABELLED % ("tableName" if kind == "table" else "columnName"), arguments):
        return [labelled[1]]
    literals = [quoted or symbol for quoted, symbol in re.findall(_LITERAL, arguments)]
    if not literals or callee.endswith(("join_table", "reference", "belongs_to", "timestamps")):
        return []
    if kind in ("table", "model"):
        return literals[:1]
    is_list = callee == "remove" or callee.endswith("Columns") or "[" in arguments
    # Elsewhere the table comes first, and Rails puts the column's type last.
    return (
        literals
        if is_list and "[" not in arguments[2:]
        else literals[1:]
        if callee.endswith("s")
        else literals[:2][-1:]
    )


def _is_scratch(table: str, offset: int, makings: list[re.Match[str]]) -> bool:
    """Whether the table is temporary, made earlier in the migration, or replaced by its rebuilt copy."""
    return bool(re.search(_TEMPORARY, table)) or any(
        not making["unless"] if making.start() < offset else making["renamed"] for making in makings
    )


def _bare(name: str) -> str:
    """Without its quotes and its schema."""
    return re.sub(r'[\\"`\[\]\s]', "", name).rpartition(".")[2]


def _described(kind: str, names: list[str]) -> str:
    if not names or any(re.search(r"[{$%]", name) for name in names):
        return f"a {kind}"
    return f"the {kind}{'s' if names[1:] else ''} {shortened(listed([f'`{name}`' for name in names]), 120)}"
