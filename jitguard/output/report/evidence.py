"""The fixes and introducers that the labels are built on."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from jitguard.linking.links import Link
from jitguard.output.html import Html, join, table, tag
from jitguard.output.report.wording import day, note
from jitguard.wording import counted, shortened
from jitguard.workflow.reporting import Report

_OPEN_FIXES, _LISTED_FIXES = 8, 1_000
_INTRODUCERS_PER_FIX = 3
_MOST_ACCUSED = 5


def evidence(report: Report) -> Html:
    labels = report.training.labels
    introducers: dict[str, list[str]] = defaultdict(list)
    for bug in sorted(labels.bugs, key=lambda bug: -bug.confidence):
        introducers[bug.fix].append(bug.introducer)
    fixes = sorted({link.commit: link for link in labels.links}.values(), key=lambda f: -report.headers[f.commit].time)
    methods = ", ".join(f"{n:,} {method}" for method, n in Counter(fix.method for fix in fixes).most_common())
    accused = Counter(bug.introducer for bug in labels.bugs)

    def fix_table(links: Sequence[Link]) -> Html:
        rows = [
            [
                _commit(report, link.commit),
                join(
                    link.method,
                    f" {link.issue}" if link.issue else "",
                    tag("div", shortened(link.evidence, 80), class_="note"),
                ),
                _introducers(report, introducers.get(link.commit, [])),
            ]
            for link in links
        ]
        return table(["Fix", "Why it counts", "Introduced by"], rows, text_columns=3)

    more = fixes[_OPEN_FIXES:_LISTED_FIXES]
    most = [[_commit(report, oid), f"{count:,}"] for oid, count in accused.most_common(_MOST_ACCUSED)]
    return join(
        tag(
            "p",
            tag("b", f"{counted(len(fixes), 'fix', 'fixes')} ({methods})."),
            f" {labels.variant.upper()}-SZZ traced {len(introducers):,} of them to "
            f"{counted(len(accused), 'earlier commit')}. Tracing is a heuristic, and often names a commit that only "
            "touched the lines: read a few before relying on the figures above.",
        ),
        tag("h3", "Latest fixes"),
        fix_table(fixes[:_OPEN_FIXES]),
        tag("details", tag("summary", f"The {len(more):,} before those"), fix_table(more)) if more else "",
        join(tag("h3", "Commits that the most fixes trace to"), table(["Commit", "Fixes"], most)) if most else "",
        note(
            tag("code", "jitguard links"),
            " lists every fix, and ",
            tag("code", "jitguard blame FIX"),
            " shows the lines behind one. If a reformatting commit is accused, add it to .git-blame-ignore-revs.",
        ),
    )


def _commit(report: Report, oid: str) -> Html:
    header = report.headers[oid]
    when = tag("span", day(header.time), class_="note")
    return tag("div", tag("code", oid[:10]), " ", when, " ", shortened(header.subject, 80))


def _introducers(report: Report, oids: Sequence[str]) -> Html:
    more = len(oids) - _INTRODUCERS_PER_FIX
    rest = f"and {more:,} more" if more > 0 else "" if oids else "no commit found"
    return join(*(_commit(report, oid) for oid in oids[:_INTRODUCERS_PER_FIX]), tag("span", rest, class_="note"))
