"""The dates of an export, however its tracker or a spreadsheet spelled them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple, get_args
from zoneinfo import ZoneInfo

from dateutil import parser

from jitguard.errors import JitguardError
from jitguard.issues.date_words import date_parts, in_english
from jitguard.settings import DateOrder, IssueSettings

DAY = 86_400

_OFFSET = re.compile(r"(?:utc|gmt|z)? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_LONGEST_DATE = 100


class Dates(NamedTuple):
    """When one issue was created and resolved, as text. `place` names its line or key."""

    place: str
    created: str
    resolved: str


class Lifetime(NamedTuple):
    """When one issue was created and resolved, in seconds since 1970."""

    created: int
    resolved: int | None


class _Moment(NamedTuple):
    time: datetime
    is_whole_day: bool


def parse_zone(name: str) -> tzinfo:
    """The zone with this name, or this offset from UTC."""
    with suppress(ValueError, KeyError, OSError):
        if match := _OFFSET.fullmatch(name.strip().lower()):
            offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
            return timezone(-offset if match["sign"] == "-" else offset)
        return ZoneInfo(name.strip())
    raise JitguardError(f"unknown time zone {name!r}", 'Set issues.timezone to one like "Europe/Berlin" or "+02:00".')


def read_dates(rows: Sequence[Dates], settings: IssueSettings) -> list[Lifetime]:
    """Each row's lifetime. Whether 01/02 is in January is decided for all rows at once, and never guessed."""
    zone, chosen = parse_zone(settings.timezone), settings.date_order
    readings: dict[str, list[Lifetime]] = {order: [] for order in ([chosen] if chosen else get_args(DateOrder))}
    for row in rows:
        created = _seconds_by_order(row.created, zone, chosen, 0)
        resolved = _seconds_by_order(row.resolved, zone, chosen, DAY - 1) if row.resolved else None
        for text, orders in ((row.created, created), (row.resolved, created if resolved is None else resolved)):
            readings = {order: reading for order, reading in readings.items() if order in orders}
            if not readings:
                raise JitguardError(
                    f"{row.place}: cannot read the date {text[:40]!r}",
                    "Export dates as in 2024-01-31 14:05, or check issues.date_order.",
                )
        for order, reading in readings.items():
            reading.append(Lifetime(created[order], resolved[order] if resolved else None))
    possible = list(filter(_is_possible, readings.values())) or list(readings.values())
    for row, *answers in zip(rows, *possible, strict=True):
        if len(set(answers)) > 1:
            text = row.created if len({answer.created for answer in answers}) > 1 else row.resolved
            raise JitguardError(
                f"{row.place}: the date {text!r} is ambiguous", 'Set issues.date_order to "dmy", "mdy" or "ymd".'
            )
    return possible[0]


def latest_second(text: str) -> int | None:
    """The time of one date, in UTC unless it has a zone. A bare day lasts to its end. None if it is not clear."""
    readings = set(_seconds_by_order(text, UTC, None, DAY - 1).values())
    return readings.pop() if len(readings) == 1 else None


def _is_possible(reading: list[Lifetime]) -> bool:
    tomorrow = datetime.now(UTC).timestamp() + DAY
    return all(created - DAY <= (resolved or created) <= tomorrow for created, resolved in reading)


def _seconds_by_order(text: str, zone: tzinfo, chosen: DateOrder | None, default_time: int) -> dict[str, int]:
    """The date under each order that fits it. A bare day gets `default_time`."""
    seconds = {}
    for order in [chosen] if chosen else get_args(DateOrder):
        with suppress(ValueError, OverflowError):
            time, is_whole_day = _machine_date(text) or _written_date(text, order, chosen)
            seconds[order] = int(time.replace(tzinfo=time.tzinfo or zone).timestamp()) + is_whole_day * default_time
    return seconds


@lru_cache(maxsize=1)
def _machine_date(text: str) -> _Moment | None:
    """Seconds or milliseconds since 1970, a spreadsheet's count of days, or ISO 8601."""
    if epoch := re.fullmatch(r"(?P<seconds>\d{9,10})(?:\d{3})?(?:\.\d+)?", text):
        return _Moment(datetime.fromtimestamp(int(epoch["seconds"]), UTC), False)
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
        days = float(text.replace(",", "."))
        return _Moment(_SPREADSHEET_EPOCH + timedelta(seconds=round(days * DAY)), text.isdigit())
    with suppress(ValueError):
        return _Moment(datetime.fromisoformat(text), len(text) <= len("2024-01-31"))
    return None


def _written_date(text: str, order: str, chosen: DateOrder | None) -> _Moment:
    english = _english(text[:_LONGEST_DATE])
    first, second, _ = parts = date_parts(english)
    if len(first) == 4:
        order = "ymd"
    elif first.isalpha():
        order = "mdy"
    elif second.isalpha():
        # Jira's own default is 31/Jan/24.
        order = "ymd" if chosen == "ymd" else "dmy"
    elif not chosen and re.search(r"\d\.\d\d?\.\d{4}", text):
        order = "dmy"
    time = _parsed(english, order)
    # To dateutil an order is only a hint, which it drops for a date that does not fit.
    written = dict(zip(order, parts, strict=True))
    if int(written["d"]) != time.day or int(written["y"]) % 100 != time.year % 100:
        raise ValueError(text)
    return _Moment(time, ":" not in english)


_english = lru_cache(maxsize=1)(in_english)


@lru_cache(maxsize=1)
def _parsed(english: str, order: str) -> datetime:
    # dateutil reads GMT+2 as POSIX does, two hours west.
    english = re.sub(r"(?:UTC|GMT) *(?=[+-])", "", english)
    return parser.parse(english, dayfirst=order == "dmy", yearfirst=order == "ymd", tzinfos=_written_zone)


def _written_zone(name: str | None, offset: int | None) -> tzinfo | None:
    if name and offset is None:
        raise ValueError(f"{name} is the abbreviation of several zones, or of none")
    return None if offset is None else timezone(timedelta(seconds=offset))
