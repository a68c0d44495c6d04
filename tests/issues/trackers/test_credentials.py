import pytest

from jitguard.errors import JitguardError
from jitguard.issues.trackers.address import Tracker
from jitguard.issues.trackers.credentials import credentials_for


def test_credentials(use_token, monkeypatch):
    monkeypatch.setenv("JIRA_EMAIL", "dev@example.com")
    assert credentials_for(Tracker("jira", "https://example.com", "A")).headers["Authorization"].startswith("Basic ")
    with pytest.raises(JitguardError, match="unencrypted"):
        credentials_for(Tracker("jira", "http://example.com", "A"))
