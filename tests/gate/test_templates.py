"""The Action's and the GitLab template's own shell steps, run in order, with a folder for the platform's cache.

Installing takes a package index, so Python is a stand-in that links to this checkout. REAL_INSTALL=1 uses a real one.
"""

import json
import os
import re
import shutil
import sys

import pytest
import yaml

from tests.pull_requests import (
    RISKY,
    ROOT,
    SMALL,
    Job,
    check_out,
    github_job,
    github_variables,
    gitlab_job,
    open_request,
    path_with_jitguard,
    write_script,
)
from tests.repos import Result

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
TEMPLATE = yaml.safe_load((ROOT / "hooks/gitlab-ci.yml").read_text())
GUIDE = (ROOT / "docs/ci.md").read_text()
OWN_MODULES = {"venv.py": "raise SystemExit(9)\n", "pip.py": "raise SystemExit(9)\n"}


@pytest.fixture
def python(tmp_path):
    if os.environ.get("REAL_INSTALL"):
        return write_script(tmp_path / "tools/python3", f'unset PYTHONPATH; exec "{sys.executable}" "$@"')
    path_with_jitguard(tmp_path / "tools")
    return write_script(
        tmp_path / "tools/bin/python3",
        f"""
        # As on a self-hosted runner, where setup-python's build cannot find its shared library by itself.
        [ -z "$GITHUB_ACTIONS" ] || [ "${{LD_LIBRARY_PATH%%:*}}" = "{tmp_path}/tools/lib" ] || exit 127
        for last; do :; done
        case "$1 $2 $3" in
            "-I -m venv") mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
            "-I -m pip") test -f "$last/pyproject.toml" && cp "{tmp_path}/tools/jitguard" "${{0%/*}}" ;;
            *) exit 9 ;;
        esac""",
    )


def run_action(job, python, cache, container="", **inputs):
    """The last step's result, and the Action's outputs."""
    values = {"github.event.repository.default_branch": "main", "steps.python.outputs.python-path": str(python)}
    values["job.container.id"] = container

    def expand(text):
        return re.sub(r"\$\{\{ (\S+) }}", lambda found: values.get(found[1], ""), text)

    for name, declared in ACTION["inputs"].items():
        values[f"inputs.{name}"] = inputs.get(name.replace("-", "_"), expand(declared.get("default", "")))
    outputs = job.clone.path.with_suffix(".outputs")
    runner = {"RUNNER_TEMP": f"{job.clone.path}-temp", "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_OUTPUT": str(outputs)}
    runner["GITHUB_WORKSPACE"] = str(job.clone.path)
    result = Result(0, "", "")
    for step in ACTION["runs"]["steps"]:
        if "if" in step:
            name, operator, wanted = step["if"].split()
            if result.code or (values.get(name, "") == wanted.strip("'")) != (operator == "=="):
                continue
        if "actions/cache" in step.get("uses", ""):
            assert expand(step["with"]["path"]) == ".git/jitguard", "the path is part of the cache's key"
        if "cache/save" in step.get("uses", ""):
            shutil.copytree(job.clone.path / ".git/jitguard", cache)
        elif "cache/restore" in step.get("uses", "") and cache.exists():
            shutil.copytree(cache, job.clone.path / ".git/jitguard")
        elif "run" in step:
            assert "${{" not in step["run"], "an expression inside a script would let its value run as code"
            outputs.write_text("")
            variables = job.variables | runner | {name: expand(value) for name, value in step["env"].items()}
            if "JITGUARD" in variables:
                assert variables["LD_LIBRARY_PATH"].startswith(str(python.parent).removesuffix("/bin"))
            result = job.clone.process("bash", "-eo", "pipefail", "-c", step["run"], **variables)
            for name, value in (line.split("=", 1) for line in outputs.read_text().splitlines()):
                values[f"steps.{step['id']}.outputs.{name}"] = value
    return result, {name: expand(declared["value"]) for name, declared in ACTION["outputs"].items()}


def run_template(name, job, python, cache, **variables):
    shared, own = TEMPLATE[TEMPLATE[name]["extends"]], TEMPLATE[name]
    (store,) = (job.clone.path / path for path in shared["cache"]["paths"])
    if cache.exists():
        shutil.copytree(cache, store)
    variables |= {"PATH": f"{python.parent}:{os.environ['PATH']}", "TMPDIR": str(python.parent)}
    script = "\n".join([*shared["before_script"], *own["script"]])
    result = job.clone.process("sh", "-ec", script, JITGUARD_SOURCE=str(ROOT), **job.variables, **variables)
    if own.get("cache", {}).get("policy") != "pull":
        shutil.copytree(store, cache)
    return result


def push_job(server, path, branch, depth=0):
    clone = check_out(server, path, f"refs/heads/{branch}", depth=depth)
    return Job(clone, github_variables(path, "push", f"refs/heads/{branch}", clone.git("rev-parse", "HEAD"), {}))


def test_the_action_trains_on_main_and_gates_with_that_model(trained, tmp_path, python):
    request, cache = open_request(trained, SMALL), tmp_path / "cache"
    result, _ = run_action(push_job(trained, tmp_path / "push", "main"), python, cache)
    assert result.code == 0, result.err
    result, outputs = run_action(github_job(request, tmp_path / "job"), python, cache, fail_above="99")
    assert (result.code, outputs["passed"]) == (0, "true"), result.err
    summary = (tmp_path / "job.md").read_text()
    assert "by the trained model" in summary and "limit of 99" in summary


def test_the_action_gives_a_verdict_with_a_cold_cache(repo, tmp_path, python):
    job = github_job(open_request(repo, RISKY | OWN_MODULES, fork=True), tmp_path / "job")
    result, outputs = run_action(job, python, tmp_path / "cache", sarif_file="out file.sarif")
    assert (result.code, outputs["outcome"]) == (1, "failed"), result.err
    assert "::error title=" in result.out and "starter model" in result.out
    assert json.loads(job.clone.read("out file.sarif"))["runs"][0]["results"]
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(("advisory", "code"), [("true", 0), ("false", 1), ("maybe", 2)])
def test_the_actions_advisory_input(repo, tmp_path, python, advisory, code):
    job = github_job(open_request(repo, RISKY), tmp_path / "job")
    assert run_action(job, python, tmp_path / "cache", advisory=advisory)[0].code == code


def test_the_action_hands_its_coverage_report_to_the_gate(repo, tmp_path, python):
    job = github_job(open_request(repo, SMALL), tmp_path / "request")
    result, _ = run_action(job, python, tmp_path / "cache", coverage="-my report.info")
    assert result.code == 2 and "cannot read the coverage report -my report.info" in result.err


def test_the_action_trains_on_no_other_branch_and_no_shallow_clone(repo, tmp_path, python):
    request, cache = open_request(repo, SMALL), tmp_path / "cache"
    assert run_action(push_job(repo, tmp_path / "topic", "topic"), python, cache)[0].code == 0
    for job in (push_job(repo, tmp_path / "main", "main", depth=1), github_job(request, tmp_path / "job", depth=1)):
        result, _ = run_action(job, python, cache)
        assert result.code == 2 and "fetch-depth: 0" in result.out + result.err
    assert not cache.exists()


def test_the_action_trusts_another_users_clone_only_in_a_container(repo, tmp_path, python):
    job = github_job(open_request(repo, SMALL), tmp_path / "job")
    job.variables["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    result, _ = run_action(job, python, tmp_path / "cache")
    assert result.code == 2 and "safe.directory" in result.out and "fetch-depth" not in result.out
    result, outputs = run_action(job, python, tmp_path / "cache", container="c0ffee")
    assert (result.code, outputs["passed"]) == (0, "true"), result.err


def test_the_documented_workflow_answers_a_merge_queue(repo, tmp_path, python):
    assert "\n  merge_group:\n" in GUIDE
    head = repo.commit("Start", RISKY)
    job = Job(repo, github_variables(tmp_path / "job", "merge_group", "refs/heads/queue", head, {}))
    result, _ = run_action(job, python, tmp_path / "cache")
    assert result.code == 0 and "merge queue" in result.out


def test_every_action_in_use_is_pinned_to_a_commit():
    used = re.findall(r"uses: (\w\S+)", (ROOT / "action.yml").read_text() + GUIDE)
    assert used and [name for name in used if not re.search(r"@[0-9a-f]{40}$", name)] == []


def test_the_template_trains_on_main_and_gates_with_that_model(trained, tmp_path, python):
    request, cache = open_request(trained, SMALL), tmp_path / "cache"
    push = Job(check_out(trained, tmp_path / "push", "refs/heads/main"), {"GITLAB_CI": "true"})
    assert run_template("jitguard-train", push, python, cache).code == 0
    assert json.loads(push.clone.read(TEMPLATE["jitguard-train"]["artifacts"]["reports"]["codequality"])) == []
    result = run_template("jitguard-gate", gitlab_job(request, tmp_path / "job", kind="merged_result"), python, cache)
    assert result.code == 0 and "typical here" in result.out, result.err


def test_the_template_reads_the_targets_latest_settings_with_a_cold_cache(repo, tmp_path, python):
    request = open_request(repo, RISKY | OWN_MODULES, meanwhile={"jitguard.toml": "[gate]\nfail_above = 60\n"})
    job = gitlab_job(request, tmp_path / "job")
    result = run_template("jitguard-gate", job, python, tmp_path / "cache")
    assert result.code == 1 and "limit of 60" in result.out, result.err
    remarks = json.loads(job.clone.read(TEMPLATE["jitguard-gate"]["artifacts"]["reports"]["codequality"]))
    assert {finding["location"]["path"] for finding in remarks} >= set(RISKY)
    assert run_template("jitguard-gate", job, python, tmp_path / "cache", JITGUARD_OPTIONS="--advisory").code == 0
