"""A study's digest for the terminal and as Markdown, and its whole result as CSV."""

import re

from jitguard.documents import csv_text
from jitguard.study.digest import Digest
from jitguard.study.results import StudyResult
from jitguard.terminal import printable


def study_text(digest: Digest) -> str:
    blocks = ["\n".join([digest.title, *digest.summary])]
    for view in digest.views:
        rows = [list(map(printable, row)) for row in (view.header, *view.rows)]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        lines = [
            "  ".join(f"{cell:{'<' if n < view.text_columns else '>'}{widths[n]}}" for n, cell in enumerate(row))
            for row in rows
        ]
        blocks.append("\n".join([view.title, *(f"  {line}".rstrip() for line in lines)]))
    return "\n\n".join(blocks) + "\n"


def study_markdown(digest: Digest) -> str:
    blocks = [f"# {digest.title}", " ".join(map(_literal, digest.summary))]
    for view in digest.views:
        rule = ["---" if n < view.text_columns else "--:" for n in range(len(view.header))]
        rows = [list(map(_literal, view.header)), rule, *(list(map(_literal, row)) for row in view.rows)]
        blocks += [f"## {view.title}", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
    return "\n\n".join(blocks) + "\n"


def study_csv(result: StudyResult) -> str:
    """Every table of the JSON document, one below the other. `section` says which a row belongs to."""
    tables = {name: rows for name, rows in result.items() if isinstance(rows, list) and name != "notes"}
    rows = [{"section": name, **row} for name, own in tables.items() for row in own]
    blank = dict.fromkeys(key for row in rows for key in row)
    return csv_text(list(blank), (blank | row for row in rows))


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$@#:]", r"\\\g<0>", printable(text))
