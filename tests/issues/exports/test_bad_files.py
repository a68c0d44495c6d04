import gzip
import json

import pytest

from jitguard.errors import JitguardError
from tests.issues.samples import GITHUB, JIRA_CSV


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no issues"),
        ("[]", "holds no issues"),
        ('{"issues": []}', "holds no issues"),
        ("<!DOCTYPE html><title>Log in</title>", "login page"),
        ('{"message": "Bad credentials"}', "Bad credentials"),
        (json.dumps([GITHUB])[:-1], "cut off"),
        (gzip.compress(JIRA_CSV.encode())[:-20], "damaged gzip"),
        (json.dumps([GITHUB]) + '{"message": "API rate limit exceeded"}', "rate limit exceeded"),
        (json.dumps([GITHUB]) + json.dumps(GITHUB), "an object after its list"),
        ("[" * 5000 + "]" * 5000, "nested too deeply"),
        (b"PK\x03\x04", "workbook"),
        ('[{"number": 1}]', "issue 1: an issue has no creation date"),
        ("Name,Age\n", "no CSV header"),
        ("Key,Created\nA-1,2023-02-06\n", "when issues were resolved"),
        (JIRA_CSV.replace("06/Feb/23 21:16", "yesterday"), "line 4: cannot read the date 'yesterday'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_files(read, content, cause):
    with pytest.raises(JitguardError, match=cause):
        read(content)
