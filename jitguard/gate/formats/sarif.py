"""The gate's remarks as SARIF 2.1.0."""

import re
from urllib.parse import quote

from jitguard import __version__
from jitguard.documents import Document
from jitguard.gate.formats.remarks import REMARK_RULES, Remark, remarks
from jitguard.gate.formats.text import explanation, verdict_document
from jitguard.gate.verdict import Verdict
from jitguard.git.repository import encode

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def sarif_document(verdict: Verdict) -> Document:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": name.replace("-", " ").capitalize()},
            "fullDescription": {"text": rule.says},
            "help": {"text": rule.advice},
        }
        for name, rule in REMARK_RULES.items()
    ]
    facts = verdict_document(verdict)
    kept = ("passed", "outcome", "fail_above", "accepted_by_label", "model", "risk", "percentile", "base", "head")
    run = {
        "tool": {"driver": {"name": "jitguard", "version": __version__, "rules": rules}},
        "results": list(map(_result, remarks(verdict))),
        "properties": {"summary": explanation(verdict), **{key: facts[key] for key in kept if facts[key] is not None}},
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(remark: Remark) -> Document:
    location = {
        "artifactLocation": {"uri": quote(encode(remark.path))},
        "region": {"startLine": remark.first, "endLine": remark.last},
    }
    # In a SARIF message, brackets make a link and braces a placeholder.
    text = re.sub(r"[\\\[\]]", r"\\\g<0>", remark.message).replace("{", "{{").replace("}", "}}")
    return {
        "ruleId": remark.rule,
        "level": remark.weight,
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
        # GitHub reads only the first of these.
        "partialFingerprints": {"primaryLocationLineHash": remark.fingerprint, "jitguard/v1": remark.fingerprint},
    }
