import pytest

from tests.git.story import findings, tell
from tests.repos import Repo

_found = []


@pytest.fixture
def plain(tmp_path):
    """The findings in an ordinary repository, which every layout must repeat."""
    if not _found:
        repo = Repo.create(tmp_path / "plain")
        tell(repo)
        _found.append(findings(repo))
    return _found[0]
