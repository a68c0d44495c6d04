"""`blame --staged`: what a fix that is being written repairs, and which releases have the bug."""

import re

from jitguard.errors import JitguardError
from jitguard.git.commits import Commit, is_merging, resolve
from jitguard.git.logs import copies_of, refs_containing
from jitguard.git.repository import Repository
from jitguard.git.scratch import scratch
from jitguard.project import Project
from jitguard.szz.blame import Blame, Releases, blame
from jitguard.szz.fix_lists import Fix

_RELEASE_BRANCH = (
    r"(?i)(?:^|[/_-])(?:rel|releases?|stable|maint|maintenance|lts|support)(?![a-z])|\d[._](?:\d|x\b)|^v\d+$"
)
_TOPIC_BRANCH = r"(?i)(?:dependabot|renovate|feat|feature|fix|bugfix|chore|bump|upgrade|update|backport)[/_-]"
_MOST_LOOKED_UP = 3


def blame_uncommitted(project: Project, variant: str | None, *, worktree: bool = False) -> Blame:
    """Trace the staged change or the work tree. The default variant, `ranked`, also sees a fix that only adds."""
    repository = project.repository
    head = resolve(repository, "HEAD")
    if is_merging(repository):
        raise JitguardError("a merge is being concluded", "Commit it, then run `jitguard blame HEAD`.")
    with scratch(repository) as copy:
        if worktree:
            copy.stage_work_tree()
        fix = copy.commit(head)
        if len(set(repository.text("rev-parse", f"{fix}^{{tree}}", f"{head}^{{tree}}").split())) == 1:
            if worktree:
                raise JitguardError("the work tree is the same as HEAD", "Write the fix first, or name its commit.")
            raise JitguardError("nothing is staged", "`git add` the fix first, or use --worktree.")
        found = blame(project, [Fix(fix)], variant or "ranked", use_store=False)
    (blamed,) = found.traced
    introducers = [found.commits[suspect.commit] for suspect in blamed.introducers[:_MOST_LOOKED_UP]]
    releases = {commit.oid: _releases_with(repository, commit) for commit in introducers}
    return found._replace(uncommitted="worktree" if worktree else "staged", releases=releases)


def _releases_with(repository: Repository, introducer: Commit) -> Releases:
    refs = refs_containing(repository, [introducer.oid, *copies_of(repository, introducer)])
    tags, branches = [], []
    for ref in refs:
        _, kind, name = ref.name.split("/", 2)
        if kind == "tags":
            tags.append((ref.time, name))
            continue
        name = name.partition("/")[2] if kind == "remotes" else name
        if re.search(_RELEASE_BRANCH, name) and not re.match(_TOPIC_BRANCH, name) and name not in branches:
            branches.append(name)
    return Releases([name for _, name in sorted(tags, key=lambda tag: tag[0])], branches)
