"""The gate's remarks as a GitLab Code Quality report."""

from hashlib import sha256

from jitguard.documents import Document
from jitguard.gate.formats.text import explanation, remarks
from jitguard.gate.verdict import Verdict
from jitguard.git.repository import encode
from jitguard.terminal import printable

_SEVERITIES = {"passed": "info", "accepted": "minor", "advisory": "minor", "failed": "major"}


def code_quality_document(verdict: Verdict) -> list[Document]:
    # The format has no place for the verdict but its remarks.
    outcome = "" if verdict.outcome == "passed" else f" {printable(explanation(verdict))}"
    return [
        {
            "description": remark.message + outcome,
            "check_name": f"jitguard/{remark.rule}",
            # One remark per file, so it keeps its identity while later pushes move its lines.
            "fingerprint": sha256(encode(f"{remark.rule}:{remark.path}")).hexdigest(),
            "severity": _SEVERITIES[verdict.outcome],
            "location": {
                "path": encode(remark.path).decode(errors="replace"),
                "lines": {"begin": remark.first, "end": remark.last},
            },
        }
        for remark in remarks(verdict)
    ]
