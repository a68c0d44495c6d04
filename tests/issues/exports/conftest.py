import pytest

from jitguard.issues import exports
from jitguard.settings import IssueSettings


@pytest.fixture
def read(tmp_path):
    def parse(content, **settings):
        (tmp_path / "export").write_bytes(content if isinstance(content, bytes) else content.encode())
        return exports.read_issues(tmp_path / "export", IssueSettings(**settings))

    return parse
