"""Pull requests, and clones of them laid out as each CI platform lays them out."""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from tests.repos import Repo, branchy_function

ROOT = Path(__file__).resolve().parent.parent
RISKY = {f"src/big{n}.py": "".join(branchy_function(f"job{n}_{m}", 25) for m in range(5)) for n in range(4)}
SMALL = {"src/small.py": "LIMIT = 3\n"}
# A limit that lies well between those two, whichever starter model is shipped.
START = {"src/app.py": branchy_function("start", 1), "pyproject.toml": "[tool.jitguard.gate]\nfail_above = 70\n"}


class Request(NamedTuple):
    server: Repo
    branch_point: str
    head: str
    base: str
    merge: str


class Job(NamedTuple):
    clone: Repo
    variables: dict

    def gate(self, *arguments, **variables):
        return self.clone.jitguard("gate", *arguments, **self.variables | variables)

    def verdict(self, *arguments):
        return verdict_of(self.gate("--format", "json", *arguments))


def verdict_of(result):
    assert result.code in (0, 1), result.err
    document = json.loads(result.out)
    assert document["passed"] == (result.code == 0)
    return document


def branch(repo, files, *, on_base=None, subject="Add jobs"):
    """Leave `repo` on a branch of main with one commit, and return a function that gates it."""
    repo.commit("Start", START | (on_base or {}))
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit(subject, files)
    return lambda *options: verdict_of(repo.jitguard("gate", "--base", "main", "--format", "json", *options))


def open_request(server, files, *, meanwhile=None, fork=False):
    """Two commits on a branch, while main moves on. A fork's commits are on no branch of the server."""
    branch_point = server.commit("Start", START)
    server.git("switch", "--quiet", "--create", "topic")
    server.commit("Add jobs", files)
    head = server.commit("Describe jobs", {"README.md": "Jobs\n"})
    server.git("switch", "--quiet", "main")
    base = server.commit("Other work", {"src/other.py": branchy_function("other", 30), **(meanwhile or {})})
    server.git("switch", "--quiet", "--detach")
    merge = server.merge("topic")
    server.git("switch", "--quiet", "main")
    server.git("update-ref", "refs/pull/7/merge", merge)
    server.git("update-ref", "refs/pull/7/head", head)
    if fork:
        server.git("branch", "--quiet", "-D", "topic")
    return Request(server, branch_point, head, base, merge)


def check_out(server, path, ref, *, depth=0, branches=False):
    clone = Repo.create(path)
    clone.git("remote", "add", "origin", server.path.as_uri())
    wanted = [f"+{ref}:refs/job", *(["+refs/heads/*:refs/remotes/origin/*"] if branches and not depth else [])]
    clone.git("fetch", "--quiet", *([f"--depth={depth}"] if depth else []), "origin", *wanted)
    clone.git("checkout", "--quiet", "--detach", "refs/job")
    return clone


def github_job(request, path, *, ref="merge", depth=0, labels=(), base=None):
    is_fork = not request.server.git("branch", "--list", "topic")
    pull_request = {
        "number": 7,
        "base": {"sha": base or request.base, "ref": "main", "repo": {"full_name": "team/app"}},
        "head": {"sha": request.head, "ref": "topic", "repo": {"full_name": "fork/app" if is_fork else "team/app"}},
        "labels": [{"name": name} for name in labels],
    }
    clone = check_out(request.server, path, f"refs/pull/7/{ref}", depth=depth, branches=True)
    event = {"number": 7, "pull_request": pull_request}
    return Job(clone, github_variables(path, "pull_request", "refs/pull/7/merge", request.merge, event))


def github_variables(path, name, ref, sha, event):
    path.with_suffix(".json").write_text(json.dumps(event))
    return {
        "GITHUB_ACTIONS": "true",
        "GITHUB_EVENT_NAME": name,
        "GITHUB_EVENT_PATH": str(path.with_suffix(".json")),
        "GITHUB_REF": ref,
        "GITHUB_SHA": sha,
        "GITHUB_REPOSITORY": "team/app",
        "GITHUB_STEP_SUMMARY": str(path.with_suffix(".md")),
    }


def gitlab_job(request, path, *, kind="detached", depth=0, labels="", project="1"):
    merged = kind != "detached"
    clone = check_out(request.server, path, "refs/pull/7/merge" if merged else "refs/pull/7/head", depth=depth)
    of_request = {
        "IID": "7",
        "PROJECT_ID": "1",
        "EVENT_TYPE": kind,
        "LABELS": labels,
        "DIFF_BASE_SHA": request.branch_point,
        "TARGET_BRANCH_NAME": "main",
        "TARGET_BRANCH_SHA": request.base if merged else "",
        "SOURCE_BRANCH_SHA": request.head if merged else "",
    }
    variables = {
        "GITLAB_CI": "true",
        "CI_PIPELINE_SOURCE": "merge_request_event",
        "CI_PROJECT_ID": project,
        "CI_COMMIT_SHA": request.merge if merged else request.head,
    }
    return Job(clone, variables | {f"CI_MERGE_REQUEST_{name}": value for name, value in of_request.items()})


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def path_with_jitguard(folder):
    """A PATH on which `jitguard` is this checkout's."""
    command = f'PYTHONPATH={shlex.quote(str(ROOT))} exec {shlex.quote(sys.executable)} -P -m jitguard "$@"'
    write_script(folder / "jitguard", command)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"
