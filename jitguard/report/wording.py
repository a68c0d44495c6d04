"""How the report writes dates and shares."""

from datetime import UTC, datetime, timedelta

from jitguard.wording import percent


def moment(seconds: int) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(seconds))


def day(seconds: int) -> str:
    return moment(seconds).date().isoformat()


def share(part: float, whole: float) -> str:
    return percent(part / whole) if whole else "-"
