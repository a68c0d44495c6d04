"""What `blame` found, as text and as JSON."""

from collections import defaultdict
from typing import Any

from jitguard.output.terminal import printable
from jitguard.szz.walk import BlamedLine, Trace
from jitguard.workflow.blaming import Blame


def blame_document(blame: Blame) -> dict[str, Any]:
    return {"fixes": [_fix_document(trace, blame) for trace in blame.traces]}


def blame_text(blame: Blame) -> str:
    lines = []
    for fix in blame_document(blame)["fixes"]:
        lines.append(f"fix {fix['fix'][:10]} {printable(fix['subject'])}")
        for found in fix["introducers"]:
            lines.append(f"  introduced by {found['commit'][:10]} {printable(found['subject'])}")
            lines += [f"    {printable(line['path'])}:{line['line']}" for line in found["lines"]]
            lines += [f"    stepped over {s['commit'][:10]}: {s['reason']}" for s in found["stepped_over"]]
        if not fix["introducers"]:
            lines.append("  no introducer: the fix removes no line that could have held the bug")
    return "\n".join(lines)


def _fix_document(trace: Trace, blame: Blame) -> dict[str, Any]:
    by_commit: dict[str, list[BlamedLine]] = defaultdict(list)
    for line in trace.lines:
        by_commit[line.origin.commit].append(line)
    introducers = [
        {
            "commit": oid,
            "subject": blame.commits[oid].subject,
            "lines": [{"path": line.path, "line": line.line + 1} for line in lines],
            "stepped_over": [s._asdict() for s in dict.fromkeys(s for line in lines for s in line.stepped_over)],
        }
        for oid, lines in sorted(by_commit.items(), key=lambda item: -len(item[1]))
    ]
    subject = blame.commits[trace.fix].subject
    return {
        "fix": trace.fix,
        "subject": subject,
        "introducers": introducers,
        "variants": trace.variants,
        "bounded": trace.bounded,
    }
