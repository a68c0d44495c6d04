"""The gate's remarks as SARIF 2.1.0."""

import re
from urllib.parse import quote

from jitguard import __version__
from jitguard.documents import Document
from jitguard.gate.formats.text import RISKY_FILE, UNREAD_FILE, Remark, explanation, remarks, verdict_document
from jitguard.gate.verdict import Verdict
from jitguard.git.repository import encode

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"passed": "note", "accepted": "warning", "advisory": "warning", "failed": "error"}
_RULES = {
    RISKY_FILE: (
        "Risky change",
        "This file's change resembles past changes that later needed a fix.",
        "Review these lines first. The risk is an estimate from history: no defect was found in them.",
    ),
    UNREAD_FILE: (
        "Source that could not be scored",
        "This source file is binary, too large, or a link to other text.",
        "Review the file. If a program writes it, list it under paths.exclude on the base branch.",
    ),
}


def sarif_document(verdict: Verdict) -> Document:
    rules = [
        {"id": rule, "shortDescription": {"text": short}, "fullDescription": {"text": full}, "help": {"text": advice}}
        for rule, (short, full, advice) in _RULES.items()
    ]
    facts = verdict_document(verdict)
    kept = ("passed", "outcome", "fail_above", "accepted_by_label", "model", "risk", "percentile", "base", "head")
    run = {
        "tool": {"driver": {"name": "jitguard", "version": __version__, "rules": rules}},
        "results": [_result(remark, _LEVELS[verdict.outcome]) for remark in remarks(verdict)],
        "properties": {"summary": explanation(verdict), **{key: facts[key] for key in kept if facts[key] is not None}},
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(remark: Remark, level: str) -> Document:
    location = {
        "artifactLocation": {"uri": quote(encode(remark.path))},
        "region": {"startLine": remark.first, "endLine": remark.last},
    }
    # In a SARIF message, brackets make a link and braces a placeholder.
    text = re.sub(r"[\\\[\]]", r"\\\g<0>", remark.message).replace("{", "{{").replace("}", "}}")
    return {
        "ruleId": remark.rule,
        "level": level,
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
    }
