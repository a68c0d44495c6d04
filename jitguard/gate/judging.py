"""`gate`: judging a change by its base's rules, so that it cannot judge itself."""

import os
from collections.abc import Iterator, Mapping, Sequence
from posixpath import basename
from typing import Any

from jitguard.changes.change import Change
from jitguard.changes.landed import find_landed
from jitguard.errors import JitguardError
from jitguard.files import shipped
from jitguard.findings.inspection import Coverage
from jitguard.gate.verdict import Verdict
from jitguard.git import commits as git
from jitguard.git.patch import FileDiff
from jitguard.model.choice import choose_model
from jitguard.project import Project
from jitguard.review.assessment import Assessment
from jitguard.review.assessor import Assessor
from jitguard.review.hosts import Host, host_of_remote
from jitguard.settings import Order, load_settings
from jitguard.syntax.attributes import ATTRIBUTES_FILE
from jitguard.syntax.definitions.nodes import function_names
from jitguard.wording import counted

_IGNORED_REVISIONS = ".git-blame-ignore-revs"


def gate(
    base: str,
    head: str,
    *,
    path: str | os.PathLike[str] = ".",
    labels: Sequence[str] = (),
    model_path: str | None = None,
    order: Order | None = None,
    overrides: Mapping[str, Any] = {},
    coverage: Coverage | None = None,
    host: Host | None = None,
    commits_in_full: bool = False,
) -> Verdict:
    """The verdict on all that `head` adds to `base`.

    `base` and `head` are commit ids. `overrides` replace [gate] settings, except where they are None.
    Without a `host`, that of the remote is taken. `commits_in_full` is as for `Assessor.rank`.
    """
    try:
        project = Project.open(path, settings_from=base).with_order(order)
    except JitguardError as error:
        raise JitguardError(f"in the base {base[:10]}, {error.cause}", error.next_step) from None
    with project:
        if model_path and (name := _committed_name(project, model_path, base, head)):
            # As a setting, the model is read from the base.
            project, model_path = project._replace(settings=project.settings._replace(model=name)), None
        model_path, notes = _impartial_model(project, base, head, model_path)
        with Assessor(project, model_path=model_path, coverage=coverage) as assessor:
            commits = assessor.rank(base, head, in_full=commits_in_full)
            change = assessor.changes.range(base, head)
            assessment = assessor.assess(change, notes=[*notes, *_self_serving(project, change, head)])
        if landed := find_landed(project.repository, git.merge_base(project.repository, base, head), base, head):
            commits = [commit for commit in commits if commit.commit not in landed.commits]
        host = host or host_of_remote(project)
    settings = project.settings.gate._replace(**{key: value for key, value in overrides.items() if value is not None})
    return Verdict(base, head, assessment, commits, settings, labels, host, _functions(change, assessment))


def _functions(change: Change, assessment: Assessment) -> dict[str, str]:
    """For each file with a line to read first, the function that holds it."""
    files = {file.path: file for file in change.files}
    return {
        file.path: name
        for file in assessment.review_order
        if file.lines
        for name in function_names(file.path, change.versions(files[file.path]).new, [file.lines[0].line - 1]).values()
    }


def _impartial_model(project: Project, base: str, head: str, path: str | None) -> tuple[str | None, list[str]]:
    """The model file to use, if any, and notes."""
    repository = project.repository
    learned_at = choose_model(project, path)[0].provenance.commit
    if not learned_at or not git.find_commit(repository, learned_at):
        return path, []
    unmerged = {commit.oid for commit in git.list_commits(repository, learned_at, [base])}
    if not unmerged or unmerged.isdisjoint(commit.oid for commit in git.list_commits(repository, head, [base])):
        return path, []
    if _settings_differ(project, git.merge_base(repository, base, head), learned_at):
        return shipped("models", "starter.json"), [
            "used the starter model because the trained one learned under this change's own settings; "
            "train on the base branch"
        ]
    return path, ["the model was trained on this change's own commits; train on the base branch"]


def _committed_name(project: Project, path: str, base: str, head: str) -> str | None:
    """The repository's name for a committed file, if the copy at `path` is not the base's."""
    repository = project.repository
    # Links stay unresolved, since the change may have made them.
    file, top = os.path.abspath(path), os.path.join(repository.work_tree or "", "")
    if repository.work_tree is None or not os.path.normcase(file).startswith(os.path.normcase(top)):
        return None
    name = file[len(top) :].replace(os.sep, "/")
    in_base, in_head = (repository.files_at(commit)(name) for commit in (base, head))
    is_committed = in_base is not None or in_head is not None
    return name if is_committed and in_base != repository.work_file(name) else None


def _self_serving(project: Project, change: Change, head: str) -> Iterator[str]:
    """Notes on what the change says about itself, and the gate does not heed."""
    if _settings_differ(project, change.parent, head) or any(_edits_marks(file.diff) for file in change.files):
        yield "this change edits jitguard's settings or attributes, which count only once it is merged"
    if marked := sorted(f.path for f in change.files if f.edits and f.sorting.is_self_declared):
        yield (
            f"scored {counted(len(marked), 'file')} that only this change marks as generated, such as {marked[0]}; "
            "list generated files under `paths.exclude` on the base branch"
        )


def _settings_differ(project: Project, old: str | None, new: str) -> bool:
    before, after = map(project.repository.files_at, (old, new))
    try:
        return before(_IGNORED_REVISIONS) != after(_IGNORED_REVISIONS) or load_settings(before) != load_settings(after)
    except JitguardError:
        return True


def _edits_marks(diff: FileDiff) -> bool:
    is_attributes = ATTRIBUTES_FILE in (basename(diff.path), basename(diff.old_path))
    return is_attributes and any(b"linguist-" in hunk.added + hunk.removed for hunk in diff.hunks)
