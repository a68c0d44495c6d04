"""The gate's remarks as a GitLab Code Quality report."""

from jitguard.documents import Document
from jitguard.gate.formats.remarks import remarks
from jitguard.gate.formats.text import explanation
from jitguard.gate.verdict import Verdict
from jitguard.git.repository import encode
from jitguard.terminal import printable

_SEVERITIES = {"note": "info", "warning": "minor", "error": "major"}


def code_quality_document(verdict: Verdict) -> list[Document]:
    # The format has no place for the verdict but its remarks.
    outcome = "" if verdict.outcome == "passed" else f" {printable(explanation(verdict))}"
    return [
        {
            "description": remark.message + outcome,
            "check_name": f"jitguard/{remark.rule}",
            "fingerprint": remark.fingerprint,
            "severity": _SEVERITIES[remark.weight],
            "location": {
                "path": encode(remark.path).decode(errors="replace"),
                "lines": {"begin": remark.first, "end": remark.last},
            },
        }
        for remark in remarks(verdict)
    ]
