import pytest

from jitguard.errors import JitguardError
from jitguard.issues.dates import Dates, read_dates
from jitguard.settings import IssueSettings
from tests.issues.samples import CREATED, utc


def dates(*texts, **settings):
    return [
        created for created, _ in read_dates([Dates("line 2", text, "") for text in texts], IssueSettings(**settings))
    ]


@pytest.mark.parametrize(
    "text",
    [
        "2023-02-06T13:16:00.887-0800",
        "2023/02/06 21:16",
        "06.02.2023 21:16",
        "06/févr./23 21:16",
        "February 6, 2023 at 9:16 p.m.",
        "Mon Feb 06 21:16:00 UTC 2023",
        "Mon, 6 Feb 2023 22:16:00 +0100",
        "06/Feb/23 9:16 PM",
        "Feb 6th, 2023 23:16 GMT+2",
        "Mo., 06.02.2023 21:16",
        "Montag, 6. Februar 2023 um 21:16 Uhr",
        "lunes, 6 de febrero de 2023, 9:16 p.\u00a0m.",
        "segunda-feira, 6 de fevereiro de 2023 às 21:16",
        "06/lut/23 21:16",
        "06/фев/23 21:16",
        "06/二月/23 9:16 下午",
        "06/2月/23 9:16 午後",
        "2023年2月6日(月) 21:16",
        "2023. 2. 6. 오후 9:16",
        "44963.886111111",
        "1675718160000",
        "1675718160.0",
    ],
)
def test_spellings_of_a_date(text):
    assert dates(text) == [CREATED]


def test_day_and_month_are_told_apart_by_the_whole_file_or_not_at_all():
    assert dates("2/6/2023 21:16", "2/13/2023 0:00")[0] == CREATED
    assert dates("6/2/2023 21:16", "13/2/2023 0:00")[0] == CREATED
    assert dates("6/2/2023 21:16", date_order="dmy") == [CREATED]
    with pytest.raises(JitguardError, match=r"line 2: the date '6/2/2023 21:16' is ambiguous.*date_order"):
        dates("6/2/2023 21:16")


def test_zones_and_bare_days():
    assert dates("2023-02-06 22:16", "2023-02-06T21:16Z", timezone="+01:00") == [CREATED] * 2
    assert dates("2023-07-01 02:00", timezone="Europe/Berlin") == [utc(2023, 7, 1)]
    assert read_dates([Dates("", "2023-02-06", "2023-02-06")], IssueSettings()) == [
        (utc(2023, 2, 6), utc(2023, 2, 7) - 1)
    ]
    with pytest.raises(JitguardError, match="unknown time zone"):
        dates("2023-02-06", timezone="Mars/Olympus")


def test_a_word_that_is_both_a_weekday_and_a_month():
    assert dates("mar. 7 févr. 2023", "mar, 07/02/2023", date_order="dmy") == [utc(2023, 2, 7)] * 2
    assert dates("Mar 7, 2023", "mar, 7 mar 2023") == [utc(2023, 3, 7)] * 2


@pytest.mark.parametrize("text", ["Feb 2023", "6 Feb 21:16", "21:16", "31/Feb/23", "6 Feb 2023 21:16 CST", "6/13月/23"])
def test_what_a_date_lacks_is_not_made_up(text):
    with pytest.raises(JitguardError, match="cannot read the date"):
        dates(text)


def test_a_date_against_the_order_is_refused():
    with pytest.raises(JitguardError, match="cannot read the date '2/13/2023'"):
        dates("13/2/2023", "2/13/2023")
    with pytest.raises(JitguardError, match="cannot read the date '13/2/2023'"):
        dates("13/2/2023", date_order="mdy")
