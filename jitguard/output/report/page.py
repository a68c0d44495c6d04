"""The report's page: its questions in order, each with an answer or the reason that there is none."""

from jitguard.model.table import MIN_BUGGY, MIN_CLEAN
from jitguard.output.html import Html, page, section, tag
from jitguard.output.report.accuracy import accuracy, calibration
from jitguard.output.report.evidence import evidence
from jitguard.output.report.origins import drivers, origins
from jitguard.output.report.thresholds import thresholds
from jitguard.output.report.wording import day, note, share
from jitguard.output.terminal import percent
from jitguard.wording import counted
from jitguard.workflow.reporting import Report


def report_page(report: Report) -> str:
    training, replay = report.training, report.replay
    backtest = training.backtest
    untested = tag("p", "Unknown: too few of the later commits needed a fix to test the model on.")
    if training.model.kind == "starter":
        untested = tag(
            "p",
            f"Unknown: training needs {MIN_BUGGY} commits that needed a fix and {MIN_CLEAN} that did not. Until "
            "then jitguard uses its starter model, which learned from other projects.",
        )
    no_fixes = tag("p", "No fix was found. If there are some, set how to find them under [fixes] in jitguard.toml.")
    return page(
        f"Defect risk in {report.name}",
        note(
            f"{counted(training.commits, 'commit')} up to {report.tip[:10]} ({day(report.headers[report.tip].time)}). "
            "A commit is called buggy if a later fix was traced to it."
        ),
        tag("div", *_tiles(report), class_="tiles"),
        section("Is the model any good here?", accuracy(backtest) if backtest else untested),
        section("What would the gate have stopped?", thresholds(replay, backtest, report.fail_above)),
        section("Are the chances calibrated?", calibration(backtest) if backtest else untested),
        section(
            "Where do bugs come from?",
            origins(report) if training.table.buggy.any() else tag("p", "No fix was traced to a commit yet."),
        ),
        section(
            "What drives risk?", drivers(report) if report.contributions else tag("p", "No commit changes source code.")
        ),
        section("What are the labels built on?", evidence(report) if training.labels.links else no_fixes),
    )


def _tiles(report: Report) -> list[Html]:
    ripe, backtest, replay = report.training.ripe, report.training.backtest, report.replay
    tiles = [(share(ripe.buggy.sum(), len(ripe)), f"of {len(ripe):,} commits to source code later needed a fix")]
    if backtest:
        scores = backtest.table()
        model, size = scores["jitguard"], scores["lines_added"]
        tiles += [
            (f"{model['auc']:.2f} AUC", f"on commits that the model had not seen; size alone gets {size['auc']:.2f}"),
            (
                percent(model["caught_in_top_20"]),
                f"of buggy commits were in the riskiest fifth; {percent(size['caught_in_top_20'])} in the largest",
            ),
        ]
    if replay and replay.stopped(report.fail_above):
        limit = report.fail_above
        tiles.append(
            (
                f"{replay.caught(limit):,} of {replay.stopped(limit):,}",
                f"recent changes that a gate at {limit:g} would stop needed a fix",
            )
        )
    return [tag("div", tag("b", figure), meaning, class_="tile") for figure, meaning in tiles]
