from datetime import UTC, datetime

JIRA_CSV = (
    "Summary,Issue key,Issue id,Issue Type,Resolution,Created,Resolved,Labels,Labels,Comment,Comment\n"
    '"Hang, at times",AMQ-1,901,Bug,Fixed,06/Feb/23 9:16 PM,07/Feb/23 12:20 AM,ui,,"07/Feb/23 21:20;dev;Two\nlines",\n'
    "Faster,AMQ-2,902,Improvement,,06/Feb/23 21:16,,,,,\n"
)
GITHUB = {"number": 1, "title": "Hang", "labels": [{"name": "bug"}], "comments": 3, "state": "closed"} | {
    "created_at": "2023-02-06T21:16:00Z",
    "closed_at": "2023-02-07T00:20:00Z",
}


def utc(*parts):
    return int(datetime(*parts, tzinfo=UTC).timestamp())


CREATED, RESOLVED = utc(2023, 2, 6, 21, 16), utc(2023, 2, 7, 0, 20)
