"""The dates of an export, however its tracker or a spreadsheet spelled them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from jitguard.errors import JitguardError
from jitguard.settings import IssueSettings

DAY = 86_400

_MONTH_NAMES = (
    "jan ene gen|feb fév fev|mar mär mrz|apr avr abr|may mai mag mei|jun juin giu|jul juil lug|aug aoû ago"
    "|sep set|oct okt ott out|nov|dec dez déc dic"
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES.split("|"), 1) for name in names.split()}
_OFFSET = r"(?:utc|gmt|z)? ?(?:([+-])(\d\d?):?(\d\d)?)?"
_CLOCK = re.compile(rf"(?:t|\b)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?({_OFFSET})")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|\bat\b|(?<=\d)(?:st|nd|rd|th)\b")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class Dates(NamedTuple):
    """When one issue was created and resolved, as text. `place` names its line or key."""

    place: str
    created: str
    resolved: str


def parse_zone(name: str) -> tzinfo:
    with suppress(ValueError, KeyError, OSError):
        if match := re.fullmatch(_OFFSET, name.strip().lower()):
            offset = timedelta(hours=int(match[2] or 0), minutes=int(match[3] or 0))
            return timezone(-offset if match[1] == "-" else offset)
        return ZoneInfo(name.strip())
    raise JitguardError(f"unknown time zone {name!r}", 'Set issues.timezone to one like "Europe/Berlin" or "+02:00".')


def read_dates(rows: Sequence[Dates], settings: IssueSettings) -> list[tuple[int, int | None]]:
    """Seconds since 1970. Whether 01/02 is in January is decided for all rows at once, and never guessed."""
    zone = parse_zone(settings.timezone)
    readings: list[list[tuple[int, int | None]]] = []
    failures: list[tuple[int, str]] = []
    for order in [settings.date_order] if settings.date_order else ["dmy", "mdy", "ymd"]:
        reading: list[tuple[int, int | None]] = []
        for place, created, resolved in rows:
            text = created
            try:
                start = _seconds(text, order, zone, settings, 0)
                text = resolved
                reading.append((start, _seconds(text, order, zone, settings, DAY - 1) if text else None))
            except (ValueError, OverflowError):
                failures.append((len(reading), f"{place}: cannot read the date {text[:40]!r}"))
                break
        else:
            readings.append(reading)
    if not readings:
        raise JitguardError(max(failures)[1], "Export dates as in 2024-01-31 14:05, or check issues.date_order.")
    possible = [reading for reading in readings if _is_possible(reading)] or readings
    for row, *answers in zip(rows, *possible, strict=True):
        if len(set(answers)) > 1:
            text = row.created if len({created for created, _ in answers}) > 1 else row.resolved
            raise JitguardError(
                f"{row.place}: the date {text!r} is ambiguous", 'Set issues.date_order to "dmy", "mdy" or "ymd".'
            )
    return possible[0]


def _is_possible(reading: list[tuple[int, int | None]]) -> bool:
    tomorrow = datetime.now(UTC).timestamp() + DAY
    return all(created - DAY <= (resolved or created) <= tomorrow for created, resolved in reading)


def _seconds(text: str, order: str, zone: tzinfo, settings: IssueSettings, default_time: int) -> int:
    """A bare day gets `default_time`, so that an issue covers the whole of its first and last day."""
    if re.fullmatch(r"\d{9,10}(?:\d{3})?", text):
        return int(text) // (1000 if len(text) > 10 else 1)
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * DAY))
        has_time = len(text) > 5
    else:
        try:
            moment, has_time = datetime.fromisoformat(text), len(text) > 10
        except ValueError:
            moment, has_time = _spelled(" ".join(text.lower().split()), order, settings.date_order)
    return int(moment.replace(tzinfo=moment.tzinfo or zone).timestamp()) + (0 if has_time else default_time)


def _spelled(text: str, order: str, chosen_order: str | None) -> tuple[datetime, bool]:
    clock = _CLOCK.search(text)
    parts = re.findall(r"\d+|[^\W\d]+", _WEEKDAY.sub(" ", _CLOCK.sub(" ", text, count=1)))
    if len(parts) != 3:
        raise ValueError(text)
    if len(parts[0]) == 4 and parts[0].isdigit():
        order = "ymd"
    elif parts[0].isalpha():
        order = "mdy"
    elif parts[1].isalpha():
        # Jira's own default is 31/Jan/24.
        order = "ymd" if chosen_order == "ymd" else "dmy"
    elif not chosen_order and re.search(r"\d\.\d\d?\.\d{4}", text):
        order = "dmy"
    year, month, day = (parts[order.index(unit)] for unit in "ymd")
    number = int(month) if month.isdigit() else _MONTHS.get(month[:4]) or _MONTHS.get(month[:3], 0)
    century = 0 if len(year) == 4 else 1900 if int(year) >= 80 else 2000
    moment = datetime(century + int(year), number, int(day))
    if not clock:
        return moment, False
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    zone = parse_zone(clock[5]) if clock[5].strip() else None
    return moment.replace(hour=hour, minute=int(clock[2]), second=int(clock[3] or 0), tzinfo=zone), True
