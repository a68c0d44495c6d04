"""`gate` and `pre-push`."""

import os
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from jitguard.cli.common import ModelOption, OutputOption, format_by_suffix, warn, write
from jitguard.cli.hook import block_code, say
from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.output.terminal import printable, wants_colour

if TYPE_CHECKING:
    from jitguard.ci.platforms import PullRequest
    from jitguard.review.verdict import Verdict


class GateFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    GITHUB = "github"
    SARIF = "sarif"
    GITLAB = "gitlab"


def _percentile(value: float | None) -> float | None:
    # Written this way round, it refuses "nan" too, which no change is above.
    if value is not None and not 0 <= value <= 100:
        raise typer.BadParameter("a percentile is from 0 to 100.")
    return value


FailAboveOption = Annotated[
    float | None,
    typer.Option(metavar="PERCENTILE", callback=_percentile, help="The highest that passes. Default: 95, or as set."),
]


def gate(
    base: Annotated[str | None, typer.Option(metavar="REV", help="Default: the pull request's target.")] = None,
    head: Annotated[str | None, typer.Option(metavar="REV", help="Default: the pull request's, or HEAD.")] = None,
    fail_above: FailAboveOption = None,
    advisory: Annotated[bool | None, typer.Option("--advisory/--no-advisory", help="Report, but never fail.")] = None,
    label: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A label of the pull request, on other CI platforms.")
    ] = None,
    comment: Annotated[
        bool | None, typer.Option("--comment/--no-comment", help="Keep one comment on the pull request up to date.")
    ] = None,
    model: ModelOption = None,
    output_format: Annotated[
        GateFormat | None,
        typer.Option("--format", case_sensitive=False, help="Default: by --output's suffix, or text."),
    ] = None,
    output: OutputOption = None,
) -> None:
    """Judge a pull request in CI: exit 1 if it is too risky, and 2 if it cannot be judged."""
    from jitguard.ci.platforms import find_pull_request
    from jitguard.ci.revisions import find_ends
    from jitguard.workflow import gating

    output_format = output_format or format_by_suffix(output, GateFormat.TEXT)
    request = find_pull_request(os.environ)
    with Repository() as repository:
        ends = find_ends(repository, request, base, head)
    overrides = {"fail_above": fail_above, "advisory": advisory, "comment": comment}
    verdict = gating.gate(*ends, labels=[*request.labels, *(label or ())], model_path=model, overrides=overrides)
    if output:
        write(_render(verdict, output_format), output)
    shown = GateFormat.TEXT if output else output_format
    if shown is GateFormat.TEXT:
        print(_render(verdict, shown, colour=wants_colour(sys.stdout)), end="")
    else:
        write(_render(verdict, shown), None)
    if shown in (GateFormat.JSON, GateFormat.SARIF, GateFormat.GITLAB):
        _explain_on_stderr(verdict)
    if output_format is GateFormat.GITHUB:
        _tell_runner(verdict)
    if verdict.settings.comment:
        _comment(request, verdict)
    raise typer.Exit(0 if verdict.passed else 1)


def pre_push(
    remote: Annotated[str, typer.Argument(envvar="PRE_COMMIT_REMOTE_NAME", help="As git passes it.")] = "origin",
    url: Annotated[str, typer.Argument(hidden=True)] = "",
    base: Annotated[str | None, typer.Option(metavar="REV", help="Default: all that the remotes have.")] = None,
    fail_above: FailAboveOption = None,
    block: Annotated[bool, typer.Option("--block", help="Refuse a push that the gate would fail.")] = False,
) -> None:
    """Judge a push's new commits by the gate's rules, for the pre-push hook and hook managers to call."""
    from jitguard.output.verdict import push_text
    from jitguard.workflow import gating, pushing

    if os.environ.get("PRE_COMMIT"):
        pushes = [pushing.push_from_manager(os.environ)]
    else:
        pushes = [pushing.Push("HEAD")] if sys.stdin.isatty() else pushing.pushes_from_git(sys.stdin.buffer)
    is_blocked = False
    for push in pushes:
        try:
            with Repository() as repository:
                changes = pushing.new_work(repository, push, remote, base)
            for change in changes:
                verdict = gating.gate(change.base, change.head, overrides={"fail_above": fail_above})
                if text := push_text(verdict, change.branch, change.base_name, colour=wants_colour(sys.stdout)):
                    say(text)
                is_blocked |= block and not verdict.passed
        except Exception as error:
            # As at commit time, jitguard's own failure never stands in the way.
            problem = str(error) if isinstance(error, JitguardError) else repr(error)
            say(f"jitguard: could not check this push: {printable(problem)}", is_warning=True)
    if is_blocked:
        say("jitguard: push blocked. `git push --no-verify` pushes anyway.")
        raise typer.Exit(block_code())


def _render(verdict: "Verdict", output_format: GateFormat, *, colour: bool = False) -> str:
    from jitguard.output import github, gitlab, markdown, sarif
    from jitguard.output.verdict import log_safe_json, verdict_document, verdict_text

    match output_format:
        case GateFormat.TEXT:
            return verdict_text(verdict, colour=colour)
        case GateFormat.JSON:
            return log_safe_json(verdict_document(verdict))
        case GateFormat.MARKDOWN:
            return markdown.markdown(verdict)
        case GateFormat.GITHUB:
            return github.github_log(verdict)
        case GateFormat.SARIF:
            return log_safe_json(sarif.sarif_document(verdict))
        case GateFormat.GITLAB:
            return log_safe_json(gitlab.code_quality_document(verdict))


def _explain_on_stderr(verdict: "Verdict") -> None:
    from jitguard.output.verdict import explanation

    for note in verdict.assessment.notes:
        warn(note)
    if verdict.outcome != "passed":
        warn(explanation(verdict))


def _tell_runner(verdict: "Verdict") -> None:
    from jitguard.output.github import step_outputs
    from jitguard.output.markdown import markdown

    for variable, text in (("GITHUB_STEP_SUMMARY", markdown(verdict)), ("GITHUB_OUTPUT", step_outputs(verdict))):
        if path := os.environ.get(variable):
            with open(path, "a", encoding="utf-8", errors="backslashreplace") as stream:
                stream.write(text)


def _comment(request: "PullRequest", verdict: "Verdict") -> None:
    from jitguard.ci.comment import post_comment
    from jitguard.output.markdown import markdown

    try:
        post_comment(request, markdown(verdict).encode(errors="backslashreplace").decode(), os.environ)
    except JitguardError as error:
        warn(f"left no comment: {error}")
