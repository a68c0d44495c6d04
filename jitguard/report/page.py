"""The report's page. To add a section, write its template, list it in `report.html`, and pass what it shows here."""

from jitguard.report.accuracy import accuracy, calibration
from jitguard.report.evidence import traced_fixes
from jitguard.report.facts import Report
from jitguard.report.findings import FOLLOW_UP_DAYS
from jitguard.report.origins import size_chart, topic_chart, trend_chart
from jitguard.report.rendering import render
from jitguard.report.replay import replay_backtest
from jitguard.training.table import MIN_BUGGY, MIN_CLEAN

_FEW_BUGGY = 30
"""Figures that rest on fewer buggy commits are called rough."""


def report_page(report: Report) -> str:
    training, backtest = report.training, report.training.backtest
    return render(
        "jitguard.report",
        "report.html",
        report=report,
        training=training,
        backtest=backtest,
        few_buggy=_FEW_BUGGY,
        follow_up_days=FOLLOW_UP_DAYS,
        min_buggy=MIN_BUGGY,
        min_clean=MIN_CLEAN,
        accuracy=backtest and accuracy(backtest),
        replayed_backtest=backtest and replay_backtest(backtest),
        calibration=backtest and calibration(backtest),
        trend_chart=training.table.buggy.any() and trend_chart(training.table, training.ripe),
        topic_chart=report.contributions and topic_chart(report.contributions),
        size_chart=training.ripe.buggy.any() and size_chart(training.ripe),
        traced=traced_fixes(report),
    )
