"""What each gate threshold would have stopped and caught."""

from jitguard.evaluation.backtest import Backtest
from jitguard.output.html import Html, join, table, tag
from jitguard.output.report.wording import FEW_BUGGY, caution, day, note, share
from jitguard.workflow.replaying import Replay, replay_backtest

_THRESHOLDS = (99, 98, 95, 90, 80, 70, 50)
_MONTH = 30.44 * 86_400


def thresholds(replay: Replay | None, backtest: Backtest | None, fail_above: float) -> Html:
    parts = [_replayed(replay, fail_above) if replay else tag("p", "Too few changes have landed to replay the gate.")]
    buggy = int(replay.buggy.sum()) if replay else 0
    if backtest and buggy < min(FEW_BUGGY, backtest.buggy.sum()):
        commits = replay_backtest(backtest)
        parts += [
            tag("h3", "A longer view, in single commits"),
            _table(commits, fail_above),
            note(
                f"The {len(commits.buggy):,} commits of the test above ({commits.buggy.sum():,} buggy), ranked among "
                "themselves. The gate judges whole pull requests, so its counts will differ."
            ),
        ]
    return join(*parts)


def _replayed(replay: Replay, fail_above: float) -> Html:
    changes, buggy = len(replay.buggy), int(replay.buggy.sum())
    judge = "the starter model" if replay.model == "starter" else "a model trained on the first of those days"
    return join(
        tag(
            "p",
            tag("b", f"{changes:,} changes to source code landed from {day(replay.start)} to {day(replay.end)}"),
            f", and {buggy:,} of them ({share(buggy, changes)}) have needed a fix so far.{caution(buggy)}",
        ),
        _table(replay, fail_above),
        note(
            f"Pull requests are taken to be this history's {replay.kind}, each scored as one change by {judge}. "
            "A fix within the same change does not count. The last column stops as many changes, largest first. "
            "Caught means flagged: review may still miss the bug. Choose a row whose stops your team can review, "
            "and set ",
            tag("code", "fail_above"),
            " under ",
            tag("code", "[gate]"),
            " in jitguard.toml.",
        ),
    )


def _table(replay: Replay, fail_above: float) -> Html:
    changes, buggy = len(replay.buggy), int(replay.buggy.sum())
    limits = sorted({*_THRESHOLDS, fail_above}, reverse=True)
    months = max(1.0, (replay.end - replay.start) / _MONTH)
    rows = []
    for limit in limits:
        stopped, caught, by_size = replay.stopped(limit), replay.caught(limit), round(replay.caught_by_size(limit))
        rows.append(
            [
                f"{limit:g}" + (" (as set)" if limit == fail_above else ""),
                f"{stopped:,} ({share(stopped, changes)})",
                f"{stopped / months:.1f}",
                share(caught, stopped),
                f"{caught:,} ({share(caught, buggy)})",
                f"{by_size:,} ({share(by_size, buggy)})",
            ]
        )
    header = ["fail_above", "Stopped", "Per month", "Stopped that needed a fix", "Buggy caught", "By size alone"]
    return table(header, rows, marked=limits.index(fail_above))
