"""Assessing the staged change, a commit or a range, and ranking a range's commits."""

from collections.abc import Callable, Sequence
from typing import Self

from jitguard.features.kamei import DAY, kamei_metrics
from jitguard.git import commits as git
from jitguard.git.diffs import staged_diff, tree_diff
from jitguard.git.patch import FileDiff
from jitguard.history.mining import mine_in_parallel, mining_rules
from jitguard.history.past import Past
from jitguard.history.records import Change, MinedCommit, as_change, read_edits, summarise
from jitguard.history.update import catch_up, open_history, start_history
from jitguard.model.risk import Model, Scale
from jitguard.model.storage import load_starter
from jitguard.review.assessment import Assessment, CommitRisk, assess, standing
from jitguard.review.orders import by_risk, oneway
from jitguard.workflow.models import choose_model
from jitguard.workflow.project import Project

_OLD_MODEL_DAYS = 180
_HOOK_DIFF_SECONDS = 0.5
_DETAILED_FILES = 50
_DETAILED_FILES_IN_HOOK = 5


class Assessor:
    """Holds the model and the history for any number of assessments."""

    def __init__(self, project: Project, *, model_path: str | None = None, in_hook: bool = False) -> None:
        """`in_hook` sets time budgets, and leaves out what the hook does not print."""
        self._project = project
        self._repository = project.repository
        self._in_hook = in_hook
        self.model, self.notes = choose_model(project, model_path)
        """`notes` say where the scores fall short of the intended model or history."""
        self._history = open_history(project.repository)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._history is not None:
            self._history.database.close()

    def staged(self) -> Assessment:
        repository = self._repository
        if git.is_merging(repository):
            return Assessment(self.model.kind, "a merge is being concluded")
        head = git.find_commit(repository, "HEAD")
        diffs = staged_diff(repository, head, timeout=_HOOK_DIFF_SECONDS if self._in_hook else None)
        return self._assess(diffs, head, git.next_author(repository), lambda model: model.commit_scale)

    def commit(self, revision: str) -> Assessment:
        (commit,) = git.read_commits(self._repository, [git.resolve(self._repository, revision)])
        if commit.is_merge:
            return Assessment(self.model.kind, f"a merge; check {commit.oid[:10]}^..{commit.oid[:10]} for its branch")
        git.refuse_if_cut_off(self._repository, commit)
        parent = commit.parents[0] if commit.parents else None
        diffs = tree_diff(self._repository, parent, commit.oid)
        return self._assess(diffs, parent, commit.author, lambda model: model.commit_scale)

    def range(self, base: str, tip: str) -> Assessment:
        """What `tip` adds since its merge base with `base`, as one change. Both are commit ids."""
        fork = git.merge_base(self._repository, base, tip)
        # The author of the work, not of a merge that brought the branch up to date.
        own = [c for c in git.list_commits(self._repository, tip, [base]) if not c.is_merge]
        author = (own or git.read_commits(self._repository, [tip]))[-1].author
        return self._assess(tree_diff(self._repository, fork, tip), fork, author, lambda model: model.range_scale)

    def rank(self, base: str, tip: str, order: str) -> list[CommitRisk]:
        """The non-merge commits of `base..tip` in review order. Both are commit ids."""
        commits = [c for c in git.list_commits(self._repository, tip, [base]) if not c.is_merge]
        for commit in commits:
            git.refuse_if_cut_off(self._repository, commit)
        past, model = self._past_and_model(tip)
        rules = self._project.path_rules(base)
        ranked, metrics = [], []
        for mined, before in self._with_pasts(commits, past):
            change = as_change(mined)
            risk = model.change_risk(model.rows(change, before, rules))
            churn = sum(file.added + file.deleted for file in change.files)
            ranked.append(
                CommitRisk(mined.commit.oid, mined.commit.subject, risk, churn, *standing(model, model.changes, risk))
            )
            if order == "oneway":
                metrics.append(kamei_metrics(change, before))
        if order == "oneway":
            return [ranked[index] for index in oneway(model.oneway, metrics)]
        risks, churns = [c.risk for c in ranked], [c.churn for c in ranked]
        return [ranked[index] for index in by_risk(order, risks, churns, model.changes.base_rate)]

    def _with_pasts(self, commits: Sequence[git.Commit], past: Past | None) -> list[tuple[MinedCommit, Past | None]]:
        if past is None or past.stale:
            return [(m, past) for m in mine_in_parallel(self._repository, self._project.settings.paths, commits)]
        history = past.history
        return [
            (
                history.mined(history.mined_number(commit.oid)),
                Past(history, history.mined_number(commit.parents[0]) if commit.parents else None),
            )
            for commit in commits
        ]

    def _assess(
        self, diffs: list[FileDiff], parent: str | None, author: git.Author, scale: Callable[[Model], Scale]
    ) -> Assessment:
        settings = self._project.settings
        edits = read_edits(diffs, mining_rules(settings.paths))
        change = Change(parent, author, summarise(diffs, edits))
        past, model = self._past_and_model(parent)
        assessment = assess(
            change,
            edits,
            past,
            self._project.path_rules(parent),
            model,
            scale(model),
            order=settings.order,
            detailed_files=_DETAILED_FILES_IN_HOOK if self._in_hook else _DETAILED_FILES,
        )
        return assessment._replace(
            stale=model is not self.model or bool(past and past.stale),
            metrics=None if self._in_hook else kamei_metrics(change, past),
            notes=[*self.notes, *_age_notes(model, author.time, past)],
        )

    def _past_and_model(self, tip: str | None) -> tuple[Past | None, Model]:
        past = self._past(tip)
        if past is None and self.model.needs_history:
            cause = "this clone is shallow" if self._repository.is_shallow else "the history is not read yet"
            step = "git fetch --unshallow" if self._repository.is_shallow else "jitguard train"
            self._note(f"used the starter model because {cause}; run `{step}`")
            return None, load_starter()
        if past and past.stale:
            self._note("scored without the latest commits, which are not read yet; `jitguard train` catches up")
        return past, self.model

    def _past(self, tip: str | None) -> Past | None:
        project = self._project
        budget = project.settings.hook.catch_up_seconds if self._in_hook else None
        if self._history is None and self.model.needs_history:
            self._history = start_history(self._repository, project.settings.paths, tip, budget)
        if self._history is None:
            return None
        if tip is None:
            return Past(self._history, None)
        return catch_up(self._history, self._repository, project.settings.paths, tip, project.looks_like_fix, budget)

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


def _age_notes(model: Model, now: int, past: Past | None) -> list[str]:
    if model.kind != "trained":
        return []
    days = (now - model.provenance.commit_time) // DAY
    known = model.provenance.history_commits
    since = len(past.ancestry) - known if past else 0
    # A project that stood still since training has nothing new to learn from.
    if (days > _OLD_MODEL_DAYS and (past is None or since >= 50)) or since > max(500, known // 4):
        behind = f"{since:,} commits" if since > 0 else f"{days:,} days"
        return [f"the model is {behind} behind; run `jitguard train` to refresh it"]
    return []
