"""Short answers for coding agents, whose clients cut long ones. Each is a part of the command's own JSON."""

from collections.abc import Sequence
from typing import Any

from jitguard.documents import Document
from jitguard.wording import counted, shortened

_FINDINGS = 15
_FILES = 5
_COMMITS = 20
_FEW = 3
_TEXT_WIDTH = 200
_RELEASE_KEYS = ("fixes_line", "first_tag", "branches")


def check_brief(check: Document) -> Document:
    files = [
        {"path": file["path"], "lines": [line["line"] for line in file["lines"]]}
        for place, file in enumerate(check["review_order"])
        if place < _FILES or file["riskiest"]
    ]
    return {
        "findings": _findings(check["findings"], _FINDINGS),
        **_only(check, "status", "level", "model"),
        # The starter cannot know how often this project's commits need a fix.
        **(_only(check, "risk", "base_rate") if check["model"] == "trained" else {}),
        "reasons": check["reasons"][:_FEW],
        "read_first": files,
        "unread": check["unread"][:_FILES],
        "notes": [*_cut(check["findings"], _FINDINGS, "finding"), *check["notes"][:_FILES]],
    }


def history_brief(history: Document) -> Document:
    def brief(fix: Document) -> Document:
        return _commit(fix, "date", "issue") | {"introducers": [_commit(c, "date") for c in fix["introducers"][:_FEW]]}

    return {
        "fixes": list(map(brief, history["fixes"])),
        "likely_fixes": [_commit(fix, "date", "issue") for fix in history["likely_fixes"]],
        **_only(history, "has_more", "notes"),
    }


def blame_brief(blame: Document) -> Document:
    def brief(suspect: Document) -> Document:
        lines = [_only(line, "path", "line", "text") for line in suspect["lines"][:_FEW]]
        about = _commit(suspect, "date", "confidence", "share", *_RELEASE_KEYS)
        return about | {"reasons": suspect["reasons"][:_FEW], "lines": lines}

    (fix,) = blame["fixes"]
    return {
        "introducers": list(map(brief, fix["introducers"][:_FILES])),
        "runners_up": [_commit(suspect, "date", "confidence") for suspect in fix["runners_up"][:_FEW]],
        "named_in_message": [_commit(commit) for commit in fix["named_in_message"]],
        "notes": [*_cut(fix["introducers"], _FILES, "introducer"), *fix["notes"]],
    }


def rank_brief(commits: Sequence[Document], notes: Sequence[str]) -> Document:
    """A short `rank` document. The commits with a warning come first, and the rest in review order."""

    def brief(commit: Document) -> Document:
        about = _commit(commit, "risky", "churn", "fixed_by", "reverted_by")
        return about | {"findings": _findings(commit["findings"], _FEW), "reasons": commit["reasons"][:1]}

    ordered = sorted(commits, key=lambda commit: all(found["severity"] != "warning" for found in commit["findings"]))
    return {"commits": list(map(brief, ordered[:_COMMITS])), "notes": [*_cut(commits, _COMMITS, "commit"), *notes]}


def _findings(findings: Sequence[Document], most: int) -> list[Document]:
    return [_only(found, "rule", "severity", "path", "line", "message", "commits") for found in findings[:most]]


def _commit(commit: Document, *keys: str) -> Document:
    return {"commit": commit["commit"], "subject": shortened(commit["subject"], _TEXT_WIDTH), **_only(commit, *keys)}


def _only(document: Document, *keys: str) -> Document:
    return {key: document[key] for key in keys if key in document}


def _cut(items: Sequence[Any], most: int, noun: str) -> list[str]:
    return [f"this lists {most} of {counted(len(items), noun)}"] if len(items) > most else []
