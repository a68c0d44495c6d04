"""The JSON documents of `check` and `rank`."""

from collections.abc import Sequence

from jitguard.documents import VERSION, Document
from jitguard.findings.finding import Finding
from jitguard.review.assessment import Assessment, CommitRisk, FileRisk
from jitguard.review.text import left_out_cause


def assessment_document(assessment: Assessment) -> Document:
    scored = assessment.skipped is None
    return {
        **VERSION,
        "status": "scored" if scored else "skipped",
        "model": assessment.model,
        "risk": _probability(assessment.risk) if scored else None,
        "percentile": assessment.percentile if scored else None,
        "level": assessment.level if scored else None,
        "stale": assessment.stale,
        "base_rate": _probability(assessment.base_rate) if scored else None,
        "compared_with": assessment.compared_with if scored else None,
        "metrics": assessment.metrics or {},
        "findings": list(map(finding_document, assessment.findings)),
        "dismissed": list(map(finding_document, assessment.dismissed)),
        "reasons": list(assessment.reasons) if scored else [assessment.skipped],
        "review_order": [_file_document(file) for file in assessment.review_order],
        "unread": [file._asdict() for file in assessment.unread],
        "left_out": [
            {"path": file.path, "kind": file.kind.value, "cause": left_out_cause(file)} for file in assessment.left_out
        ],
        "notes": list(assessment.notes),
    }


def commit_documents(commits: Sequence[CommitRisk]) -> list[Document]:
    return [
        {
            "commit": c.commit,
            "risk": _probability(c.risk),
            "churn": c.churn,
            "risky": c.is_risky,
            "subject": c.subject,
            "reasons": list(c.reasons),
            "findings": list(map(finding_document, c.findings)),
            "fixed_by": [sequel.commit for sequel in c.sequels if sequel.verb == "fixed"],
            "reverted_by": [sequel.commit for sequel in c.sequels if sequel.verb == "reverted"],
        }
        for c in commits
    ]


def finding_document(finding: Finding) -> Document:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "function": finding.function,
        "message": finding.sentence,
        "commits": list(finding.commits),
        "fingerprint": finding.fingerprint,
    }


def _file_document(file: FileRisk) -> Document:
    history = file.history
    return {
        "path": file.path,
        "risk": _probability(file.risk),
        "churn": file.churn,
        "risky": file.is_risky,
        "riskiest": file.is_riskiest,
        "lines": [
            {"line": line.line, "risk": _probability(line.risk), "hunk": [line.first, line.last]} for line in file.lines
        ],
        "fixes_in_past_year": history.in_past_year if history else None,
        "earlier_fixes": [fix._asdict() for fix in history.of_lines] if history else [],
    }


def _probability(value: float) -> float:
    return round(value, 6)
