import pytest

from tests.pull_requests import RISKY, SMALL, Job, check_out, github_job, github_variables, gitlab_job, open_request

LENIENT = {"jitguard.toml": "[gate]\nfail_above = 100\n"}


def changed(verdict):
    return {file["path"] for file in verdict["review_order"]}


@pytest.mark.parametrize(
    ("job", "options", "fork"),
    [
        (github_job, {}, False),
        (github_job, {}, True),
        (github_job, {"ref": "head"}, False),
        (github_job, {"ref": "head"}, True),
        (github_job, {"depth": 4}, False),
        (gitlab_job, {}, False),
        (gitlab_job, {"project": "2"}, True),
        (gitlab_job, {"depth": 20}, False),
        (gitlab_job, {"kind": "merged_result"}, False),
        (gitlab_job, {"kind": "merge_train"}, False),
    ],
)
def test_only_the_requests_own_work_is_judged(repo, tmp_path, job, options, fork):
    repo.commit("Old", {"old.txt": "1"})
    request = open_request(repo, RISKY, fork=fork)
    verdict = job(request, tmp_path / "job", **options).verdict()
    assert (verdict["passed"], verdict["model"], verdict["head"]) == (False, "starter", request.head)
    assert changed(verdict) == set(RISKY)
    assert [commit["subject"] for commit in verdict["commits"]] == ["Add jobs", "Describe jobs"]


@pytest.mark.parametrize(
    ("job", "options", "setting"),
    [
        (github_job, {"depth": 1}, "fetch-depth: 0"),
        (github_job, {"depth": 2}, "fetch-depth: 0"),
        (github_job, {"depth": 1, "ref": "head"}, "fetch-depth: 0"),
        (gitlab_job, {"depth": 2}, "GIT_DEPTH: 0"),
        (gitlab_job, {"depth": 2, "kind": "merged_result"}, "GIT_DEPTH: 0"),
    ],
)
def test_a_shallow_clone_is_no_pass_even_when_advisory(repo, tmp_path, job, options, setting):
    result = job(open_request(repo, SMALL), tmp_path / "job", **options).gate("--advisory")
    assert (result.code, result.out) == (2, "")
    assert setting in result.err


@pytest.mark.parametrize("options", [(), ("--base", ""), ("--base", "origin/main")])
def test_a_missing_base_names_the_fetch_settings(repo, options):
    repo.commit("Start", SMALL)
    result = repo.jitguard("gate", *options)
    assert result.code == 2
    assert "fetch-depth: 0" in result.err and "GIT_DEPTH: 0" in result.err


def test_unrelated_histories_are_no_pass(repo):
    repo.commit("Start", SMALL)
    repo.git("switch", "--quiet", "--orphan", "other")
    repo.commit("Elsewhere", RISKY)
    result = repo.jitguard("gate", "--base", "main")
    assert result.code == 2 and "no common ancestor" in result.err


@pytest.mark.parametrize("ref", ["merge", "head"])
def test_a_lagging_base_in_the_event_gives_way_to_the_branchs_tip(repo, tmp_path, ref):
    request = open_request(repo, RISKY, meanwhile=LENIENT)
    verdict = github_job(request, tmp_path / "job", ref=ref, base=request.branch_point).verdict()
    assert (verdict["base"], verdict["fail_above"]) == (request.base, 100)


def test_a_rerun_after_the_merge_still_judges_the_change(repo, tmp_path):
    request = open_request(repo, RISKY)
    repo.merge("topic")
    assert changed(github_job(request, tmp_path / "job", ref="head").verdict()) == set(RISKY)


def test_a_fork_under_pull_request_target_gets_advice_that_works(repo, tmp_path):
    variables = github_job(open_request(repo, RISKY, fork=True), tmp_path / "job").variables
    clone = check_out(repo, tmp_path / "base", "refs/heads/main", branches=True)
    target = {"GITHUB_EVENT_NAME": "pull_request_target", "GITHUB_SHA": clone.git("rev-parse", "HEAD")}
    job = Job(clone, variables | target)
    result = job.gate()
    assert result.code == 2 and "`git fetch origin pull/7/head`" in result.err and "fetch-depth" not in result.err
    clone.git("fetch", "origin", "pull/7/head")
    assert changed(job.verdict()) == set(RISKY)


def test_a_forks_own_main_is_not_the_target(repo, tmp_path):
    request = open_request(repo, RISKY, fork=True)
    job = gitlab_job(request, tmp_path / "job", project="2")
    job.clone.git("update-ref", "refs/remotes/origin/main", "HEAD^")
    assert changed(job.verdict()) == set(RISKY)


@pytest.mark.parametrize(("job", "labels"), [(github_job, ["bug", "Accept-Risk"]), (gitlab_job, "bug,accept-risk")])
def test_a_label_accepts_the_risk_on_record(repo, tmp_path, job, labels):
    job = job(open_request(repo, RISKY), tmp_path / "job", labels=labels)
    verdict = job.verdict()
    assert (verdict["passed"], verdict["outcome"], verdict["accepted_by_label"]) == (True, "accepted", "accept-risk")
    for name in ("text", "markdown", "github", "sarif", "gitlab"):
        assert "accepts the risk" in job.gate("--format", name).out


def test_another_label_accepts_nothing(repo, tmp_path):
    assert not github_job(open_request(repo, RISKY), tmp_path / "job", labels=["do-not-accept-risk"]).verdict()[
        "passed"
    ]


def test_a_merge_queue_entry_is_judged(repo, tmp_path):
    request = open_request(repo, RISKY)
    event = {"merge_group": {"base_sha": request.base, "head_sha": request.merge}}
    job = Job(repo, github_variables(tmp_path / "job", "merge_group", "refs/heads/queue", request.merge, event))
    assert changed(job.verdict()) == set(RISKY)


@pytest.mark.parametrize("event", [[], {"pull_request": {"base": None}}, {"ref": "refs/heads/main"}])
def test_an_event_without_a_pull_request_is_no_pass(repo, tmp_path, event):
    head = repo.commit("Start", SMALL)
    result = Job(repo, github_variables(tmp_path / "job", "push", "refs/heads/main", head, event)).gate()
    assert result.code == 2 and "--base" in result.err and "Traceback" not in result.err
