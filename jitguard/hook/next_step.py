"""What `install` suggests doing next."""

import os

from jitguard.errors import JitguardError
from jitguard.git.commits import find_commit
from jitguard.git.repository import Repository
from jitguard.model.choice import choose_model
from jitguard.project import Project


def next_step(repository: Repository) -> str:
    if os.path.isdir(os.path.join(repository.work_tree or repository.git_dir, ".jj")):
        return "Next: jj runs no git hooks, so run `jitguard check --worktree` before `jj commit`."
    try:
        with Project.open(repository.work_tree or repository.git_dir) as project:
            model, _ = choose_model(project)
            has_commits = find_commit(project.repository, "HEAD") is not None
    except JitguardError as error:
        return f"Next: mend the settings, which the hook needs. {error}"
    if model.kind == "trained" or not has_commits:
        return "Next: commit as usual, or run `jitguard check --worktree` at any time."
    command = "`git fetch --unshallow` and `jitguard train`" if repository.is_shallow else "`jitguard train`"
    return f"Next: run {command} to learn from this repository's own bugs. Until then a starter model is used."
