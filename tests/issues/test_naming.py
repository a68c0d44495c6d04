"""Which issue a commit's key means, through `links` and `dataset`."""

import pytest

from tests.linking.test_commands import buggy, export, issue, links
from tests.repos import DAY, START


def github_issue(home):
    return issue("12", 0, 2 * DAY, html_url=f"https://github.com/{home}/issues/12")


def bugzilla_bug(number, created, resolved, **fields):
    return {"id": number, "creation_time": START + created, "cf_last_resolved": START + resolved, **fields}


def test_another_repositorys_export_is_refused_by_name_unless_it_was_renamed(repo):
    repo.git("remote", "add", "origin", "git@github.com:dev/shop.git")
    fix = repo.commit("Round totals (#12)", {"a.py": "x = 1\n"})
    assert links(repo, "--issues", export(repo, github_issue("owner/shop"))) == {fix: ("#12", "explicit")}
    file = export(repo, github_issue("owner/till"))
    result = repo.jitguard("links", "--issues", file)
    assert result.code == 2
    assert "those of owner/till" in result.err
    repo.write({"jitguard.toml": 'issues.renamed = "owner/till -> owner/shop"'})
    assert links(repo, "--issues", file) == {fix: ("#12", "explicit")}


def test_issues_kept_in_another_repository_link_by_their_full_names(repo):
    repo.git("remote", "add", "origin", "https://github.com/owner/shop")
    repo.commit("Add coupons (#12)", {"a.py": "x = 1\n"})
    fix = repo.commit("Round totals, for owner/bug-reports#12", {"a.py": "x = 2\n"})
    file = export(repo, github_issue("owner/bug-reports"))
    assert links(repo, "--issues", file, "--linker", "explicit") == {fix: ("owner/bug-reports#12", "explicit")}


def test_a_former_jira_key_is_reported_and_can_be_mapped(repo):
    keys = ["TILL-1", "TILL-2", "TILL-3", "SHOP-4"]
    commits = [repo.commit(f"{key} Count in UTF-8", {"a.py": f"x = '{key}'\n"}) for key in keys]
    file = export(repo, *(issue(f"SHOP-{n}", 0, 9 * DAY) for n in range(1, 9)))
    remarks = repo.jitguard("links", "--issues", file).err
    assert "3 commits name keys of TILL" in remarks
    assert 'issues.renamed = ["TILL -> SHOP"]' in remarks
    assert "UTF" not in remarks
    repo.write({"jitguard.toml": 'issues.renamed = ["till -> shop"]'})
    assert links(repo, "--issues", file) == {oid: (f"SHOP-{n}", "explicit") for n, oid in enumerate(commits, 1)}
    assert "TILL" not in repo.jitguard("links", "--issues", file).err


def test_an_export_that_links_nothing_is_an_error(repo):
    repo.commit("Fix overflow", {"a.py": "x = 1\n"})
    result = repo.jitguard("links", "--issues", export(repo, issue("ZK-1", -9 * DAY, -8 * DAY)))
    assert result.code == 2
    assert "such as ZK-1, links to a commit" in result.err


@pytest.mark.parametrize(("host", "is_work_item"), [("github.com", False), ("dev.azure.com", True)])
def test_a_bare_number_is_a_work_item_unless_the_host_has_its_own(repo, host, is_work_item):
    repo.git("remote", "add", "origin", f"https://{host}/owner/shop")
    full = repo.commit("Round totals AB#12", {"a.py": "x = 1\n"})
    bare = repo.commit("Sort totals (#12)", {"a.py": "x = 2\n"})
    file = export(repo, {"ID": 12, "Work Item Type": "Bug", "Created Date": START, "Closed Date": START + 3 * DAY})
    assert set(links(repo, "--issues", file, "--linker", "explicit")) == ({full, bare} if is_work_item else {full})


def test_a_bugzilla_bug_is_linked_through_this_repositorys_pull_request(repo):
    repo.git("remote", "add", "origin", "https://github.com/owner/shop")
    fix = repo.commit("Round totals (#3)", {"a.py": "x = 1\n"})
    repo.commit("Sort totals (#4)", {"a.py": "x = 2\n"})
    pulls = ["https://github.com/owner/shop/pull/3", "https://github.com/owner/other/pull/4"]
    file = export(repo, bugzilla_bug(7, 0, 3 * DAY, see_also=pulls))
    assert links(repo, "--issues", file, "--linker", "explicit") == {fix: ("Bug 7", "explicit")}


def test_the_commits_of_the_bug_that_caused_a_regression_are_its_introducers(repo):
    start = repo.commit("Start", {"a.py": "low = 1\n", "b.py": "size = 1\n"})
    cause = repo.commit("Bug 5 - Grow the buffer", {"b.py": "size = 2\n"})
    repo.commit("Bug 6 - Add a limit, as for bug 5", {"c.py": "top = 1\n"})
    repo.commit("Bug 5 - Grow it again, after the report", {"b.py": "size = 3\n"})
    repo.commit("Bug 7 - Lower the limit", {"a.py": "low = 0\n"})
    bug = bugzilla_bug(7, 2 * DAY + 600, 5 * DAY)
    options = ("--linker", "explicit", "--issues")
    assert buggy(repo, *options, export(repo, bug | {"regressed_by": [5]})) == {cause}
    assert buggy(repo, *options, export(repo, bug | {"regressed_by": [4]})) == {start}
