"""How the report writes dates, shares and warnings."""

from datetime import UTC, datetime, timedelta

from jitguard.output.html import Html, tag
from jitguard.output.terminal import percent

FEW_BUGGY = 30


def moment(seconds: int) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(seconds))


def day(seconds: int) -> str:
    return moment(seconds).date().isoformat()


def share(part: float, whole: float) -> str:
    return percent(part / whole) if whole else "-"


def note(*parts: str) -> Html:
    return tag("p", *parts, class_="note")


def caution(buggy: int) -> str:
    return f" With only {buggy} that needed a fix, these figures are rough." if 0 < buggy < FEW_BUGGY else ""
