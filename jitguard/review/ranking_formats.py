"""A ranked range for people, as text and Markdown: what is still open first, then what was fixed or reverted."""

from collections.abc import Sequence

from jitguard.review import markdown
from jitguard.review.assessment import CommitRisk
from jitguard.review.hosts import Host
from jitguard.review.text import View, finding_lines, risk_text
from jitguard.terminal import printable, styled
from jitguard.wording import counted, shortened

_NO_COMMITS = "No commits to rank: the range holds none, or only merges."
_SETTLED = "Already fixed or reverted"
_FINDINGS = _SEQUELS = 5
"""For each commit. JSON has them all."""


def commit_table(commits: Sequence[CommitRisk], view: View) -> str:
    """One line for each commit."""
    rows = (_row(place, commit, view) for place, commit in enumerate(commits, 1))
    return "\n".join([_header(view), *rows, _legend(view)])


def ranking_text(commits: Sequence[CommitRisk], view: View) -> str:
    if not commits:
        return _NO_COMMITS
    still_open, settled = [c for c in commits if not c.sequels], [c for c in commits if c.sequels]
    lines = [_header(view)]
    for place, commit in enumerate([*still_open, *settled], 1):
        if place == len(still_open) + 1:
            lines += ["", styled(_SETTLED, "bold", view.colour)]
        lines += [_row(place, commit, view), *(f"{'':7}{line}" for line in _details(commit, view))]
    return "\n".join([*lines, _legend(view), "", _tally(commits)])


def ranking_markdown(commits: Sequence[CommitRisk], name: str, host: Host | None, notes: Sequence[str]) -> str:
    """A ranked range as Markdown. `name` is the range as the user wrote it."""
    still_open = [commit for commit in commits if not commit.sequels]
    warned = [commit for commit in still_open if commit.has_warnings]
    risky = [commit for commit in still_open if commit.is_risky and not commit.has_warnings]
    others = [commit for commit in still_open if not (commit.is_risky or commit.has_warnings)]
    settled = [commit for commit in commits if commit.sequels]
    blocks = [f"### jitguard rank: {markdown.code(name)}", _tally(commits) if commits else _NO_COMMITS]
    for heading, group in (("Still open, with warnings", warned), ("Still open, and riskier than typical", risky)):
        if group:
            blocks += [f"#### {heading} ({len(group):,})", "\n".join(_item(commit, host) for commit in group)]
    for heading, group in ((_SETTLED, settled), ("Other commits", others)):
        blocks.append(markdown.folded(heading, len(group), [_item(commit, host) for commit in group]))
    return markdown.document([*blocks, *(f"Note: {markdown.Hyperlinks().prose(note)}" for note in notes)])


def _tally(commits: Sequence[CommitRisk]) -> str:
    still_open = [commit for commit in commits if not commit.sequels]
    warned, risky = sum(c.has_warnings for c in still_open), sum(c.is_risky for c in still_open)
    return (
        f"{counted(len(commits), 'commit')}: {len(commits) - len(still_open):,} already fixed or reverted, "
        f"{len(still_open):,} still open ({warned:,} with warnings, {risky:,} riskier than typical)."
    )


def _header(view: View) -> str:
    return view.dim("       commit      risk   lines")


def _legend(view: View) -> str:
    return view.dim("     * riskier than the typical commit")


def _row(place: int, commit: CommitRisk, view: View) -> str:
    risk = styled(f"{risk_text(commit):>4}", "bold" if commit.is_risky else "dim", view.colour)
    subject = printable(shortened(commit.subject, 72))
    return f"{place:>4} {'*' if commit.is_risky else ' '} {commit.commit[:10]}  {risk}  {commit.churn:>6}  {subject}"


def _details(commit: CommitRisk, view: View) -> list[str]:
    lines = [
        f"  {styled(f'{sequel.verb} by', 'low', view.colour)} {sequel.commit[:10]} "
        f'"{printable(shortened(sequel.subject, 60))}"'
        for sequel in commit.sequels[:_SEQUELS]
    ]
    if len(commit.sequels) > _SEQUELS:
        lines.append(f"  and by {counted(len(commit.sequels) - _SEQUELS, 'more commit')}")
    lines += finding_lines(commit.assessment.shown_findings, view, _FINDINGS)
    return [*lines, view.dim(f"  {printable('; '.join(commit.reasons))}")] if commit.reasons else lines


def _item(commit: CommitRisk, host: Host | None) -> str:
    links = markdown.Hyperlinks.within(commit.assessment, host, commit.commit)
    details = [
        f"{sequel.verb} by {links.to_commit(sequel.commit, 10)} {markdown.code(shortened(sequel.subject, 100))}"
        for sequel in commit.sequels
    ]
    details += map(links.finding, commit.assessment.shown_findings)
    reasons = "; ".join(links.prose(reason, commit.assessment.cited) for reason in commit.reasons)
    title = f"{links.to_commit(commit.commit, 10)} {markdown.code(shortened(commit.subject, 100))}"
    figures = f"risk {markdown.risk(commit)}, {counted(commit.churn, 'line')}"
    return "\n  - ".join([f"- {title}", *details, f"{figures}: {reasons}" if reasons else figures])
