"""Where changes come from: the index, the work tree, a commit or a range."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

from jitguard.changes.change import Change
from jitguard.changes.landed import diff_without, find_landed
from jitguard.changes.reading import ChangeReader
from jitguard.errors import JitguardError
from jitguard.git import commits as git
from jitguard.git.amending import amending
from jitguard.git.diffs import commit_diffs, has_unstaged_edits, staged_diff, tree_diff
from jitguard.git.paths import from_top
from jitguard.git.repository import Repository
from jitguard.settings import PathSettings
lazy from jitguard.git.scratch import scratch

_AMENDED = "this is the whole amended commit"
_PERHAPS_AMENDED = "if you are amending, this is only what the amendment adds; `jitguard check HEAD` scores it all"
_UNSTAGED = "nothing is staged, but the work tree has edits; `git add` them, or use `jitguard check --worktree`"
_MERGING = "a merge is being concluded"


class Changes:
    """Reads a repository's changes under one set of `[paths]` settings."""

    def __init__(self, repository: Repository, paths: PathSettings, *, judge: str | None = None) -> None:
        """`judge` is as for `ChangeReader`."""
        self._repository = repository
        self._reader = ChangeReader(repository, paths, judge=judge)

    def chosen(self, name: str | None, *, worktree: bool, paths: Sequence[str] = ()) -> AbstractContextManager[Change]:
        """The work tree, or else as `named`. The change can be read only within the context."""
        if worktree and name is not None:
            raise JitguardError(f"the work tree and {name} were both given", "Choose one.")
        if paths and not worktree:
            raise JitguardError("only the work tree can be assessed in part", "Ask for it, or leave out the paths.")
        return self.worktree(paths) if worktree else nullcontext(self.named(name))

    @contextmanager
    def worktree(self, paths: Sequence[str] = ()) -> Iterator[Change]:
        """All that differs from HEAD, as git would stage it; with `paths` from the user's folder, only there."""
        repository, reader = self._repository, self._reader
        author, head = git.next_author(repository), git.find_commit(repository, "HEAD")
        with scratch(repository) as copy:
            notes = copy.stage_work_tree([from_top(repository, path) for path in paths])
            if git.is_merging(repository):
                yield Change("worktree", None, author, (), reader, why_empty=_MERGING)
            else:
                files = reader.read(staged_diff(repository, head), head)
                yield Change("worktree", head, author, files, reader, git.prepared_messages(repository), notes=notes)

    def named(self, name: str | None) -> Change:
        """A commit, a range `A..B`, or for None the staged change."""
        if name is None:
            staged = self.staged()
            is_idle = not staged.files and not git.is_merging(self._repository)
            return staged._replace(why_empty=_UNSTAGED) if is_idle and has_unstaged_edits(self._repository) else staged
        if ".." in name:
            return self.range(*git.resolve_range(self._repository, name))
        (change,) = self.commits(git.read_commits(self._repository, [git.resolve(self._repository, name)]))
        return change

    def staged(self) -> Change:
        """What `git commit` would record, which during `--amend` is the whole amended commit."""
        repository, reader = self._repository, self._reader
        author = git.next_author(repository)
        if git.is_merging(repository):
            return Change("index", None, author, (), reader, why_empty=_MERGING)
        parent, notes = self._parent_of_next_commit()
        files = self._reader.read(staged_diff(repository, parent), parent)
        return Change("index", parent, author, files, reader, git.prepared_messages(repository), notes=notes)

    def commits(self, commits: Sequence[git.Commit]) -> Iterator[Change]:
        reader = self._reader
        for commit in commits:
            git.refuse_if_cut_off(self._repository, commit)
        diffs = commit_diffs(self._repository, [commit for commit in commits if not commit.is_merge])
        for commit in commits:
            if commit.is_merge:
                advice = f"a merge; check {commit.oid[:10]}^..{commit.oid[:10]} for its branch"
                yield Change("commit", commit.parent, commit.author, (), reader, why_empty=advice)
            else:
                yield Change(
                    "commit", commit.parent, commit.author, reader.commit(commit, next(diffs)), reader, [commit.message]
                )

    def range(self, base: str, tip: str) -> Change:
        """What `tip` adds since its merge base with `base`, as one change. Both are commit ids."""
        repository = self._repository
        fork = git.merge_base(repository, base, tip)
        # The author of the work, not of a merge that brought the branch up to date.
        own = [commit for commit in git.list_commits(repository, tip, [base]) if not commit.is_merge]
        author = (own or git.read_commits(repository, [tip]))[-1].author
        if landed := find_landed(repository, fork, base, tip):
            files = self._reader.read(diff_without(repository, landed, fork, tip), landed.commit)
            messages = [commit.message for commit in own if commit.oid not in landed.commits]
            return Change("range", landed.commit, author, files, self._reader, messages, notes=[landed.note])
        files = self._reader.read(tree_diff(repository, fork, tip), fork)
        return Change("range", fork, author, files, self._reader, [commit.message for commit in own])

    def _parent_of_next_commit(self) -> tuple[str | None, list[str]]:
        repository = self._repository
        head = git.find_commit(repository, "HEAD")
        answer = amending(repository) if head else "no"
        if not head or answer != "yes":
            return head, [_PERHAPS_AMENDED] if answer == "perhaps" else []
        (amended,) = git.read_commits(repository, [head])
        if amended.is_merge or (repository.is_shallow and not amended.parents):
            return head, ["this is only what the amendment adds"]
        return amended.parent, [_AMENDED]
