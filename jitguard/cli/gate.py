"""`gate` and `pre-push`."""

import os
from typing import Annotated

import typer

from jitguard.cli.common import CoverageOption, ModelOption, OrderOption, OutputOption, format_by_suffix
from jitguard.gate.formats import GateFormat
from jitguard.git.repository import Repository
lazy from jitguard.findings.coverage import read_coverage
lazy from jitguard.gate import judging as gating
lazy from jitguard.gate.platforms import find_host, find_pull_request
lazy from jitguard.gate.publishing import publish
lazy from jitguard.gate.revisions import find_ends
lazy from jitguard.hook.push import run_push_hook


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
    coverage: CoverageOption = None,
    order: OrderOption = None,
    model: ModelOption = None,
    output_format: Annotated[
        GateFormat | None,
        typer.Option("--format", case_sensitive=False, help="Default: by --output's suffix, or text."),
    ] = None,
    output: OutputOption = None,
) -> None:
    """Judge a pull request in CI: exit 1 if it is too risky, and 2 if it cannot be judged."""
    output_format = output_format or format_by_suffix(output, GateFormat.TEXT)
    request = find_pull_request(os.environ)
    with Repository() as repository:
        ends = find_ends(repository, request, base, head)
    overrides = {"fail_above": fail_above, "advisory": advisory, "comment": comment}
    verdict = gating.gate(
        *ends,
        labels=[*request.labels, *(label or ())],
        model_path=model,
        order=order,
        overrides=overrides,
        coverage=None if coverage is None else read_coverage(coverage),
        host=find_host(os.environ),
        # No other format shows more of a commit than its risk.
        commits_in_full=output_format is GateFormat.JSON,
    )
    publish(verdict, output_format, output, request)
    raise typer.Exit(0 if verdict.passed else 1)


def pre_push(
    remote: Annotated[str, typer.Argument(envvar="PRE_COMMIT_REMOTE_NAME", help="As git passes it.")] = "origin",
    url: Annotated[str, typer.Argument(hidden=True)] = "",
    base: Annotated[str | None, typer.Option(metavar="REV", help="Default: all that the remotes have.")] = None,
    fail_above: FailAboveOption = None,
    block: Annotated[bool, typer.Option("--block", help="Refuse a push that the gate would fail.")] = False,
) -> None:
    """Judge a push's new commits by the gate's rules, for the pre-push hook and hook managers to call."""
    # git gives a hook the remote's address, and an empty stdin if there is nothing to push.
    raise typer.Exit(run_push_hook(remote, base, fail_above, blocks=block, by_hand=bool(base) and not url))
