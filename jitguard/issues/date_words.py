"""A date in another language, put into the English that dateutil reads. The names come from Babel."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

lazy from babel import Locale

MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()
_LANGUAGES = "en de fr es pt it nl pl ru ja zh ko cs sv da nb tr uk".split()
_WORD = re.compile(r"[^\W\d_]+")
_FILLERS = "at st nd rd th t um uhr à er de del a las às alle om o r kl г в".split()  # noqa: RUF001
_OLDER_WORDS = {"mrz": "MAR", "vorm": "AM", "nachm": "PM"}
"""Java, and so Jira, wrote these before it took up the names that Babel has."""


class _Calendar(NamedTuple):
    english: dict[str, str]
    """Each word in English, or empty if it adds nothing to a date."""
    weekdays: set[str]


def in_english(text: str) -> str:
    """A date with English names.

    `mar., 23 juil. 2024` becomes `23 JUL 2024`. Words that are no part of a calendar stay, in capitals.
    """
    calendar = _calendar()
    text = re.sub(r"\b([ap])\. ?m\b\.?", r"\1m", normalize("NFKC", text).casefold())
    text = re.sub(r"(\d\d?) ?[月월]", lambda month: f" {dict(enumerate(MONTHS, 1)).get(int(month[1]), '?')} ", text)
    text = re.sub(r"(?<=\d) ?[年년日일]|[(),]|\.(?!\d)|(?<!\d)\.", " ", text)
    first, _, rest = text.strip().partition(" ")
    # `mar` is Tuesday in three languages, and March in more.
    if first in calendar.weekdays and len(date_parts(_translated(rest))) == 3:
        text = rest
    text = re.sub(r" *([/-]) +| +(/)", r"\1\2", _translated(text))
    return re.sub(r"\b([AP]M) +(\d\d?:[\d:]+)", r"\2 \1", text).strip(" -")


def date_parts(english: str) -> list[str]:
    """The day, month and year of a date, in the order written."""
    without_clock = re.sub(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:[ A-Z]*[+-]\d\d?:?\d{0,2})?", " ", english)
    return re.findall(rf"\d+|{'|'.join(MONTHS)}", without_clock)


def _translated(text: str) -> str:
    english = _calendar().english
    return _WORD.sub(lambda word: f" {english.get(word[0], word[0].upper())} ", text)


@cache
def _calendar() -> _Calendar:
    months: dict[str, set[str]] = defaultdict(set)
    weekdays: set[str] = set()
    periods: dict[str, str] = {}
    for locale in map(Locale, _LANGUAGES):
        for context in ("format", "stand-alone"):
            for width in ("abbreviated", "wide"):
                for number, name in locale.months[context][width].items():
                    word = name.casefold().rstrip(".")
                    for spelling in (word, word[:3]):
                        months[spelling].add(MONTHS[number - 1])
                weekdays.update(_WORD.findall(" ".join(locale.days[context][width].values()).casefold()))
        names = locale.day_periods["format"]["abbreviated"]
        periods |= {names[period].casefold().rstrip("."): period.upper() for period in ("am", "pm")}
    unmistakable = {word: meanings.pop() for word, meanings in months.items() if len(meanings) == 1}
    return _Calendar(dict.fromkeys([*weekdays, *_FILLERS], "") | periods | unmistakable | _OLDER_WORDS, weekdays)
