"""`gate`: judging a change by its base's rules, so that it cannot judge itself."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from jitguard.errors import JitguardError
from jitguard.files import shipped
from jitguard.git import commits as git
from jitguard.git.diffs import diff_blobs, tree_diff
from jitguard.git.patch import Content, FileDiff
from jitguard.git.repository import decode
from jitguard.history.records import summarise
from jitguard.model.risk import Model
from jitguard.review.assessment import Assessment
from jitguard.review.verdict import Verdict
from jitguard.settings import load_settings
from jitguard.syntax.kinds import Kind
from jitguard.wording import counted
from jitguard.workflow.assessing import Assessor
from jitguard.workflow.models import choose_model
from jitguard.workflow.project import Project

_RULE_FILES = (".gitattributes", ".git-blame-ignore-revs")


def gate(
    base: str,
    head: str,
    *,
    path: str | os.PathLike[str] = ".",
    labels: Sequence[str] = (),
    model_path: str | None = None,
    overrides: Mapping[str, Any] = {},
) -> Verdict:
    """`base` and `head` are commit ids. `overrides` replace [gate] settings, except where they are None."""
    try:
        project = Project(path, settings_from=base)
    except JitguardError as error:
        raise JitguardError(f"in the base {base[:10]}, {error.cause}", error.next_step) from None
    with project:
        model_path, notes = _impartial_model(project, base, head, model_path)
        fork = git.merge_base(project.repository, base, head)
        diffs = tree_diff(project.repository, fork, head)
        if _changes_rules(project, fork, head, diffs):
            notes.append("this change edits jitguard's settings or attributes, which count only once it is merged")
        exempted = dict(_self_exempted(project, diffs))
        with Assessor(project, model_path=model_path) as assessor:
            # Ranking comes first, so that the history is mined under the base's own settings.
            commits = assessor.rank(base, head, project.settings.order)
            _name_as_source(project, exempted)
            assessment = assessor.range(base, head)
    scored = {file.path for file in assessment.review_order}
    if marked := sorted(scored.intersection(exempted)):
        notes.append(
            f"scored {counted(len(marked), 'file')} that only this change marks as generated, such as {marked[0]}; "
            "list generated files under `paths.exclude` on the base branch"
        )
    unread = {path: cause for path, cause in exempted.items() if path not in scored} | dict(assessment.unread)
    assessment = _with_unread(assessment, list(unread.items()), assessor.model)
    notes = list(dict.fromkeys([*notes, *assessment.notes, *assessor.notes]))
    settings = project.settings.gate._replace(**{key: value for key, value in overrides.items() if value is not None})
    return Verdict(base, head, assessment._replace(notes=notes), commits, settings, labels)


def _impartial_model(project: Project, base: str, head: str, path: str | None) -> tuple[str | None, list[str]]:
    """The model file to use, if any, and notes. A committed one becomes the setting, which is read from the base."""
    repository = project.repository
    if path and (name := _committed_name(project, path, base, head)):
        project.settings = project.settings._replace(model=name)
        path = None
    learned_at = choose_model(project, path)[0].provenance.commit
    if not learned_at or not git.find_commit(repository, learned_at):
        return path, []
    unmerged = {commit.oid for commit in git.list_commits(repository, learned_at, [base])}
    if not unmerged or unmerged.isdisjoint(commit.oid for commit in git.list_commits(repository, head, [base])):
        return path, []
    fork = git.merge_base(repository, base, head)
    if _changes_rules(project, fork, learned_at, tree_diff(repository, fork, learned_at)):
        return shipped("models", "starter.json"), [
            "used the starter model because the trained one learned under this change's own settings; "
            "train on the base branch"
        ]
    return path, ["the model was trained on this change's own commits; train on the base branch"]


def _committed_name(project: Project, path: str, base: str, head: str) -> str | None:
    """The repository's name for a committed file, if the copy at `path` is not the base's."""
    if project.repository.work_tree is None:
        return None
    # Links stay unresolved, since the change may have made them.
    name = os.path.relpath(path, project.repository.work_tree).replace(os.sep, "/")
    if name.startswith("../"):
        return None
    in_base, in_head = (project.reader(commit)(name) for commit in (base, head))
    is_committed = in_base is not None or in_head is not None
    return name if is_committed and in_base != project.repository.work_file(name) else None


def _changes_rules(project: Project, old: str, new: str, diffs: Sequence[FileDiff]) -> bool:
    if any(posixpath.basename(path) in _RULE_FILES for diff in diffs for path in (diff.path, diff.old_path)):
        return True
    if not any(path in ("jitguard.toml", "pyproject.toml") for diff in diffs for path in (diff.path, diff.old_path)):
        return False
    try:
        return load_settings(project.reader(old)) != load_settings(project.reader(new))
    except JitguardError:
        return True


def _self_exempted(project: Project, diffs: Sequence[FileDiff]) -> Iterator[tuple[str, str]]:
    """Files that are source by the base's rules, but that the change's own text keeps from being scored."""
    rules = project.path_rules(None)
    sources = [diff for diff in diffs if diff.blob and diff.hunks and rules.kind(diff.path) is Kind.SOURCE]
    for diff, file in zip(sources, summarise(sources, {}), strict=True):
        if diff.content == Content.LINK:
            # A submodule, whose name may end in .js, has no blob here.
            link = decode(project.repository.blob(diff.blob) or b"")
            target = posixpath.normpath(posixpath.join(posixpath.dirname(diff.path), link))
            if link and rules.kind(target) in (Kind.DOCS, Kind.OTHER):
                yield diff.path, "a link to a file that is not source"
        elif file.generated and not rules.is_named_source(diff.path) and not _was_generated(project, diff):
            yield diff.path, "it looks generated or minified, but the base does not say that it is"


def _was_generated(project: Project, diff: FileDiff) -> bool:
    old = project.repository.blob(diff.old_blob) if diff.old_blob else None
    return bool(old) and summarise([diff._replace(hunks=diff_blobs(b"", old or b""))], {})[0].generated


def _name_as_source(project: Project, paths: Iterable[str]) -> None:
    """A file that the settings name is scored whatever its text says."""
    patterns = ["/" + re.sub(r"[\[\\\s]", "?", path) for path in paths]
    rules = project.settings.paths
    project.settings = project.settings._replace(paths=rules._replace(source=(*rules.source, *patterns)))


def _with_unread(assessment: Assessment, unread: list[tuple[str, str]], model: Model) -> Assessment:
    if not unread:
        return assessment
    return assessment._replace(
        skipped=None,
        unread=unread,
        level="high" if assessment.level == "high" else "medium",
        base_rate=assessment.base_rate or model.changes.base_rate,
    )
