"""Delivering the verdict: to the log, a file, the CI runner and the pull request."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from jitguard.errors import JitguardError
from jitguard.gate.formats import GateFormat
from jitguard.gate.formats.github import github_log, step_outputs
from jitguard.gate.formats.gitlab import code_quality_document
from jitguard.gate.formats.markdown import markdown
from jitguard.gate.formats.sarif import sarif_document
from jitguard.gate.formats.text import explanation, log_safe_json, verdict_document, verdict_text
from jitguard.gate.platforms import PullRequest
from jitguard.gate.verdict import Verdict
from jitguard.terminal import wants_colour, warn, write
lazy from jitguard.gate.comment import post_comment

_TEXTS: dict[GateFormat, Callable[[Verdict], str]] = {
    GateFormat.TEXT: verdict_text,
    GateFormat.MARKDOWN: markdown,
    GateFormat.GITHUB: github_log,
}
_DOCUMENTS = {
    GateFormat.JSON: verdict_document,
    GateFormat.SARIF: sarif_document,
    GateFormat.GITLAB: code_quality_document,
}


def publish(verdict: Verdict, output_format: GateFormat, output: Path | None, request: PullRequest) -> None:
    """Write the verdict wherever it is wanted. With an `output` file, the log gets the text format."""
    if output or output_format is not GateFormat.TEXT:
        write(_render(verdict, output_format), output)
    if output or output_format is GateFormat.TEXT:
        print(verdict_text(verdict, colour=wants_colour(sys.stdout)), end="")
    elif output_format in _DOCUMENTS:
        _explain_on_stderr(verdict)
    if output_format is GateFormat.GITHUB:
        _tell_runner(verdict)
    if verdict.settings.comment:
        _comment(request, verdict)


def _render(verdict: Verdict, output_format: GateFormat) -> str:
    if output_format in _DOCUMENTS:
        return log_safe_json(_DOCUMENTS[output_format](verdict))
    return _TEXTS[output_format](verdict)


def _explain_on_stderr(verdict: Verdict) -> None:
    for note in verdict.assessment.notes:
        warn(note)
    if verdict.outcome != "passed":
        warn(explanation(verdict))


def _tell_runner(verdict: Verdict) -> None:
    for variable, text in (("GITHUB_STEP_SUMMARY", markdown(verdict)), ("GITHUB_OUTPUT", step_outputs(verdict))):
        if path := os.environ.get(variable):
            with open(path, "a", encoding="utf-8", errors="backslashreplace") as stream:
                stream.write(text)


def _comment(request: PullRequest, verdict: Verdict) -> None:
    try:
        post_comment(request, markdown(verdict).encode(errors="backslashreplace").decode(), os.environ)
    except JitguardError as error:
        warn(f"left no comment: {error}")
