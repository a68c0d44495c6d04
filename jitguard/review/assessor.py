"""The one assessor: from a change to its finished assessment."""

from collections.abc import Sequence
from functools import partial
from typing import Self

from jitguard.changes.change import Change
from jitguard.changes.sources import Changes
from jitguard.errors import JitguardError
from jitguard.features.kamei import DAY, kamei_metrics
from jitguard.findings.clock import Clock
from jitguard.findings.inspection import Coverage, Inspection
from jitguard.findings.past_edits import PastEdits
from jitguard.findings.running import Run
from jitguard.findings.tree import Tree, shared_index
from jitguard.git.commits import Commit, list_commits
from jitguard.history.past import Past
from jitguard.history.update import catch_up, open_history, start_history
from jitguard.linking.links import first_guess
from jitguard.model.choice import choose_model
from jitguard.model.risk import Model
from jitguard.model.storage import load_starter
from jitguard.parallel import Progress, map_batches, no_progress
from jitguard.project import Project
from jitguard.review.assessment import Assessment, CommitRisk, FileRisk, Sequel
from jitguard.review.fix_history import fix_history
from jitguard.review.reasons import reasons_for
from jitguard.review.scoring import left_out_files, level_of, review_order, unread_files
from jitguard.syntax.kinds import FileKind
lazy from jitguard.findings.tree_index import TreeIndex
lazy from jitguard.review.ranking import batch_size, commit_risk, history_for, in_review_order
lazy from jitguard.review.sequels import find_sequels

_OLD_MODEL_DAYS = 180
_RULE_SECONDS = 0.3
"""What the hook gives all rules together."""
_NO_TIME_FOR_RULES = "the rules ran out of time; `jitguard check` has no limit"
_DETAILED_FILES = 50
_DETAILED_FILES_IN_HOOK = 5


class Assessor:
    """Holds the model and the history for any number of assessments."""

    def __init__(
        self,
        project: Project,
        *,
        model_path: str | None = None,
        coverage: Coverage | None = None,
        in_hook: bool = False,
    ) -> None:
        """`in_hook` sets time budgets, and leaves out what the hook does not print."""
        self._model_path, self._coverage = model_path, coverage
        self._clock = Clock()
        self._project = project
        self._repository = project.repository
        self._in_hook = in_hook
        # Who lets the hook wait longer for the history lets it wait for the rules too.
        self._rule_seconds = max(_RULE_SECONDS, project.settings.hook.catch_up_seconds) if in_hook else None
        self.changes = Changes(project.repository, project.settings.paths, judge=project.settings_from)
        self.model, self.notes = choose_model(project, model_path)
        """`notes` say where the scores fall short of the intended model or history."""
        self._history = open_history(project.repository)
        self.score_alone: Assessment | None = None
        """What the hook can print if it must stop before the rules have ended."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._history is not None:
            self._history.close()

    def assess(self, change: Change, *, notes: Sequence[str] = ()) -> Assessment:
        """The assessment of a change. `notes` are the caller's own remarks, which come first."""
        if not change.files:
            return Assessment(self.model.kind, change.why_empty, notes=[*notes, *change.notes, *self.notes])
        past, model = self._past_and_model(change.parent)
        past_edits = PastEdits(self._project, change.parent, self._clock)
        run = self._start_rules(change, past, past_edits, coverage=self._coverage)
        detailed = _DETAILED_FILES_IN_HOOK if self._in_hook else _DETAILED_FILES
        return self._assess(change, past, model, run, detailed, notes, _age_notes(model, change.author.time, past))

    def rank(self, base: str, tip: str, *, in_full: bool = True, progress: Progress = no_progress) -> list[CommitRisk]:
        """The non-merge commits of `base..tip` in review order. Both are commit ids.

        Only `in_full` do they have findings and sequels, which take most of the time.
        """
        commits = [commit for commit in list_commits(self._repository, tip, [base]) if not commit.is_merge]
        if in_full and self._history is None:
            self._history = history_for(self._project, len(commits), tip, progress)
        _, model = self._past_and_model(tip)
        if in_full and (size := batch_size(len(commits))) < len(commits):
            work = partial(_assess_batch, self._project, self._model_path, tip)
            ranked = list(map_batches(work, commits, batch_size=size, stage="Assessing commits", progress=progress))
        else:
            ranked = self.assess_commits(commits, tip, with_findings=in_full)
        for note in (note for commit in ranked for note in commit.assessment.notes):
            self._note(note)
        if in_full and commits:
            sequels = self._sequels({commit.oid for commit in commits}, base, tip)
            ranked = [commit._replace(sequels=sequels.get(commit.commit, ())) for commit in ranked]
        return in_review_order(ranked, model, self._project.settings.order)

    def assess_commits(self, commits: Sequence[Commit], tip: str, *, with_findings: bool) -> list[CommitRisk]:
        """Non-merge commits of `tip`'s history, parents first. They share what they read of the past and the tree."""
        latest, model = self._past_and_model(tip)
        past_edits = PastEdits(self._project, tip, self._clock)
        index = shared_index(self._repository, len(commits)) if with_findings else None
        assessed = []
        for commit, change in zip(commits, self.changes.commits(commits), strict=True):
            past = latest if latest is None or latest.stale else latest.before(commit)
            run = self._start_rules(change, past, past_edits, index=index) if with_findings else None
            assessed.append(commit_risk(commit, change, self._assess(change, past, model, run, 0, ()), model))
        return assessed

    def _sequels(self, commits: set[str], base: str, tip: str) -> dict[str, list[Sequel]]:
        try:
            return find_sequels(self._project, self._history, commits, base, tip)
        except JitguardError as error:
            self._note(f"cannot tell which commits were fixed or reverted: {error}")
            return {}

    def _start_rules(
        self,
        change: Change,
        past: Past | None,
        past_edits: PastEdits,
        *,
        coverage: Coverage | None = None,
        index: TreeIndex | None = None,
    ) -> Run:
        """Their searches run while the change is scored."""
        tree = Tree(self._repository, change, self._clock, index)
        return Run(Inspection(self._project, change, tree, past, past_edits, self._clock, coverage), self._rule_seconds)

    def _assess(
        self,
        change: Change,
        past: Past | None,
        model: Model,
        run: Run | None,
        detailed: int,
        notes: Sequence[str],
        last_notes: Sequence[str] = (),
    ) -> Assessment:
        record, unread = change.record, unread_files(change)
        rows = model.rows(record, past)
        is_scored = bool(rows.files or unread) or any(file.kind is FileKind.TEST for file in record.files)
        scale = model.range_scale if change.scope == "range" else model.commit_scale
        risk = model.change_risk(rows)
        percentile = scale.percentile(risk)
        level = level_of(model, risk, percentile)
        files = review_order(change, rows, past, model, order=self._project.settings.order, detailed=detailed)
        if past and not detailed:
            files = _with_fixes(files, change, past)
        reasons = reasons_for(change, rows, model, files)
        scored = partial(
            Assessment,
            model.kind,
            skipped=None if is_scored else "no production code or test changed",
            risk=risk,
            base_rate=model.changes.base_rate,
            percentile=percentile,
            compared_with=scale.kind,
            level="medium" if unread and level == "low" else level,
            stale=model is not self.model or bool(past and past.stale),
            metrics=None if self._in_hook else kamei_metrics(record, past),
            reasons=reasons,
            review_order=files,
            unread=unread,
            left_out=left_out_files(change),
            writes_code=bool(rows.files) and rows.writes_code,
            deleted=_deleted(change),
        )
        notes = [*notes, *change.notes, *self.notes]
        if self._in_hook:
            self.score_alone = scored(notes=[*notes, _NO_TIME_FOR_RULES, *last_notes])
        findings, unfinished = run.finish() if run else ([], [])
        return scored(
            findings=[finding for finding in findings if not finding.dismissed_by],
            dismissed=[finding for finding in findings if finding.dismissed_by],
            notes=[*notes, *unfinished, *last_notes],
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
        return catch_up(self._history, self._repository, tip, first_guess(project), budget, self._note)

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


def _assess_batch(project: Project, model_path: str | None, tip: str, commits: Sequence[Commit]) -> list[CommitRisk]:
    with project, Assessor(project, model_path=model_path) as assessor:
        return assessor.assess_commits(commits, tip, with_findings=True)


def _with_fixes(files: list[FileRisk], change: Change, past: Past) -> list[FileRisk]:
    """The earlier fixes that reasons name, without the cost of finding each file's riskiest lines."""
    records = {file.path: file.record for file in change.files}
    return [
        file._replace(history=fix_history(records[file.path], change.author.time, past))
        if place < _DETAILED_FILES or file.is_riskiest
        else file
        for place, file in enumerate(files)
    ]


def _deleted(change: Change) -> dict[str, str]:
    gone = {file.diff.old_path for file in change.files} - {file.path for file in change.files if file.diff.blob}
    return dict.fromkeys(sorted(gone), change.parent or "")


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
