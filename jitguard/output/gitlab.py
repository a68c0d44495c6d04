"""The gate's findings as a GitLab Code Quality report."""

from hashlib import sha256

from jitguard.git.repository import encode
from jitguard.output.documents import Document
from jitguard.output.terminal import printable
from jitguard.output.verdict import explanation, findings
from jitguard.review.verdict import Verdict

_SEVERITIES = {"passed": "info", "accepted": "minor", "advisory": "minor", "failed": "major"}


def code_quality_document(verdict: Verdict) -> list[Document]:
    # The format has no place for the verdict but its findings.
    outcome = "" if verdict.outcome == "passed" else f" {printable(explanation(verdict))}"
    return [
        {
            "description": finding.message + outcome,
            "check_name": f"jitguard/{finding.rule}",
            # One finding per file, so it keeps its identity while later pushes move its lines.
            "fingerprint": sha256(encode(f"{finding.rule}:{finding.path}")).hexdigest(),
            "severity": _SEVERITIES[verdict.outcome],
            "location": {
                "path": encode(finding.path).decode(errors="replace"),
                "lines": {"begin": finding.first, "end": finding.last},
            },
        }
        for finding in findings(verdict)
    ]
