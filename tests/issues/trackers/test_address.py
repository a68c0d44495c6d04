import pytest

from jitguard.errors import JitguardError
from jitguard.issues.trackers.address import Tracker, parse_tracker


@pytest.mark.parametrize(
    ("text", "tracker"),
    [
        ("github.com/owner/name/issues", ("github", "https://api.github.com", "owner/name")),
        ("GitHub", ("github", "https://code.example.com/api/v3", "owner/name")),
        ("https://gitlab.com/a/b/c.git", ("gitlab", "https://gitlab.com/api/v4", "a/b/c")),
        ("gitlab:https://example.com/lab/api/v4/projects/7", ("gitlab", "https://example.com/lab/api/v4", "7")),
        ("https://example.com/jira/browse/amq-12", ("jira", "https://example.com/jira/rest/api", "AMQ")),
        ("https://example.com/ex/jira/1f/browse/AMQ", ("jira", "https://example.com/ex/jira/1f/rest/api", "AMQ")),
        ("https://example.com/bz/buglist.cgi?product=A+B", ("bugzilla", "https://example.com/bz/rest", "A B")),
    ],
)
def test_addresses(text, tracker):
    assert parse_tracker(text, "https://dev:secret@code.example.com/owner/name.git") == tracker


@pytest.mark.parametrize("text", ["https://example.com", "github", "https://dev:secret@example.com/browse/AMQ"])
def test_bad_addresses(text):
    with pytest.raises(JitguardError) as caught:
        parse_tracker(text)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("kind", "remote", "api"),
    [
        ("github", "git@github.com:owner/name.git", "https://api.github.com"),
        ("github", "ssh://git@ssh.github.com:443/owner/name.git", "https://api.github.com"),
        ("github", "git+ssh://git@GitHub.com/owner/name", "https://api.github.com"),
        ("github", "https://www.github.com:443/owner/name/", "https://api.github.com"),
        ("github", "example@example.ghe.com:owner/name.git", "https://api.example.ghe.com"),
        ("gitlab", "ssh://git@altssh.gitlab.com:443/owner/name.git", "https://gitlab.com/api/v4"),
        ("gitlab", "https://example.com:8443/owner/name.git", "https://example.com:8443/api/v4"),
    ],
)
def test_a_remote_leads_to_the_host_of_its_api(kind, remote, api):
    assert parse_tracker(kind, remote) == Tracker(kind, api, "owner/name")


@pytest.mark.parametrize("host", ["work", "github-work", "github.com-work", "github.example", "ssh.example.com"])
def test_an_unknown_ssh_host_is_never_taken_for_the_api(host):
    for remote in (f"git@{host}:owner/name.git", f"ssh://git@{host}/owner/name"):
        with pytest.raises(JitguardError, match=r"may be an alias.*github:https://HOST/owner/name"):
            parse_tracker("github", remote)


@pytest.mark.parametrize(
    ("kind", "host"), [("github", "gitlab.com"), ("gitlab", "github.com"), ("github", "bitbucket.org")]
)
def test_one_services_token_is_not_for_another(kind, host):
    with pytest.raises(JitguardError, match=f"not to {kind}"):
        parse_tracker(kind, f"https://{host}/owner/name.git")


def test_a_word_in_the_host_does_not_choose_the_token():
    assert parse_tracker("https://github-tools.example.com/browse/AMQ").kind == "jira"
    assert parse_tracker("https://gitlab.example.com/browse/AMQ").kind == "jira"
    assert parse_tracker("https://gitlab.example.com/group/name").kind == "gitlab"
