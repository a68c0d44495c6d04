"""The gate's verdict as GitHub Actions workflow commands."""

from collections import Counter

from jitguard.gate.formats.remarks import remarks
from jitguard.gate.formats.text import explanation, title, verdict_document, verdict_text
from jitguard.gate.verdict import Verdict
from jitguard.terminal import printable
from jitguard.wording import shortened

_PER_LEVEL = 10
"""GitHub drops a step's further annotations of one level."""
_MESSAGE_LENGTH = 4_000
_VERDICT_LEVELS = {"passed": "notice", "accepted": "notice", "advisory": "warning", "failed": "error"}


def github_log(verdict: Verdict) -> str:
    """The text format, then one annotation for the verdict and one for each of the first remarks."""
    verdict_level = _VERDICT_LEVELS[verdict.outcome]
    commands = [_command(verdict_level, explanation(verdict), title=title(verdict))]
    counts = Counter([verdict_level])
    for remark in remarks(verdict):
        level = "notice" if remark.weight == "note" else "warning"
        counts[level] += 1
        if counts[level] <= _PER_LEVEL:
            heading = f"jitguard: {remark.rule}"
            commands.append(
                _command(level, remark.message, file=remark.path, line=remark.first, endLine=remark.last, title=heading)
            )
    return verdict_text(verdict) + "".join(commands)


def step_outputs(verdict: Verdict) -> str:
    """Lines for the file that GITHUB_OUTPUT names."""
    document = verdict_document(verdict)
    names = ("passed", "outcome", "risk", "percentile", "level", "model")
    return "".join(f"{name}={'' if document[name] is None else str(document[name]).lower()}\n" for name in names)


def _command(level: str, message: str, **properties: str | int) -> str:
    pairs = (
        f"{key}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    return f"::{level} {','.join(pairs)}::{_escape(shortened(printable(message), _MESSAGE_LENGTH))}\n"


def _escape(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
