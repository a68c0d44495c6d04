"""The one assessor: from a change to its finished assessment."""

from collections.abc import Sequence
from typing import Self

from jitguard.changes.change import Change
from jitguard.changes.sources import Changes
from jitguard.features.kamei import DAY, kamei_metrics
from jitguard.findings.clock import Clock
from jitguard.findings.inspection import Coverage, Inspection
from jitguard.findings.past_edits import PastEdits
from jitguard.findings.running import Run
from jitguard.findings.tree import Tree
from jitguard.git.commits import list_commits
from jitguard.history.past import Past
from jitguard.history.update import catch_up, open_history, start_history
from jitguard.linking.links import first_guess
from jitguard.model.choice import choose_model
from jitguard.model.orders import by_risk, oneway
from jitguard.model.risk import Model
from jitguard.model.storage import load_starter
from jitguard.project import Project
from jitguard.review.assessment import Assessment, CommitRisk
from jitguard.review.reasons import reasons_for
from jitguard.review.scoring import left_out_files, level_of, review_order, standing, unread_files
from jitguard.syntax.kinds import FileKind

_OLD_MODEL_DAYS = 180
_RULE_SECONDS = 0.3
"""What the hook gives all rules together."""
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
        self._coverage = coverage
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

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._history is not None:
            self._history.close()

    def assess(self, change: Change, *, notes: Sequence[str] = ()) -> Assessment:
        """`notes` are the caller's own remarks, which come first."""
        if not change.files:
            return Assessment(self.model.kind, change.why_empty, notes=[*notes, *self.notes])
        past, model = self._past_and_model(change.parent)
        detailed = _DETAILED_FILES_IN_HOOK if self._in_hook else _DETAILED_FILES
        past_edits = PastEdits(self._project, change.parent, self._clock)
        return self._assess(change, past, model, past_edits, self._coverage, detailed, notes)

    def rank(self, base: str, tip: str, order: str) -> list[CommitRisk]:
        """The non-merge commits of `base..tip` in review order. Both are commit ids."""
        commits = [commit for commit in list_commits(self._repository, tip, [base]) if not commit.is_merge]
        latest, model = self._past_and_model(tip)
        past_edits = PastEdits(self._project, tip, self._clock)
        ranked, metrics = [], []
        for commit, change in zip(commits, self.changes.commits(commits), strict=True):
            past = latest if latest is None or latest.stale else latest.before(commit)
            found = self._assess(change, past, model, past_edits, None, 0, ())
            churn = sum(file.record.churn for file in change.files)
            is_risky, multiple = standing(model, model.changes, found.risk)
            reasons = [found.skipped] if found.skipped else found.reasons
            ranked.append(
                CommitRisk(commit.oid, commit.subject, found.risk, churn, is_risky, multiple, reasons, found.findings)
            )
            metrics.append(found.metrics or {})
        if order == "oneway":
            return [ranked[index] for index in oneway(model.oneway, metrics)]
        risks, churns = [commit.risk for commit in ranked], [commit.churn for commit in ranked]
        return [ranked[index] for index in by_risk(order, risks, churns, model.changes.base_rate)]

    def _assess(
        self,
        change: Change,
        past: Past | None,
        model: Model,
        past_edits: PastEdits,
        coverage: Coverage | None,
        detailed: int,
        notes: Sequence[str],
    ) -> Assessment:
        project, clock = self._project, self._clock
        tree = Tree(self._repository, change, clock)
        # The rules' searches run while the change is scored.
        run = Run(Inspection(project, change, tree, past, past_edits, clock, coverage), self._rule_seconds)
        record, unread = change.record, unread_files(change)
        rows = model.rows(record, past)
        is_scored = bool(rows.files or unread) or any(file.kind is FileKind.TEST for file in record.files)
        scale = model.range_scale if change.scope == "range" else model.commit_scale
        risk = model.change_risk(rows)
        percentile = scale.percentile(risk)
        level = level_of(model, risk, percentile)
        files = review_order(change, rows, past, model, order=project.settings.order, detailed=detailed)
        reasons = reasons_for(change, rows, model, files)
        findings, unfinished = run.finish()
        return Assessment(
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
            findings=[finding for finding in findings if not finding.dismissed_by],
            dismissed=[finding for finding in findings if finding.dismissed_by],
            notes=[*notes, *change.notes, *self.notes, *unfinished, *_age_notes(model, change.author.time, past)],
            writes_code=bool(rows.files) and rows.writes_code,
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
