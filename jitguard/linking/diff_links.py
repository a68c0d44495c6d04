"""The fixes that take a look at the diffs to find: reverts, and fixes made inside merges."""

from collections.abc import Mapping

from jitguard.git.commits import Commit
from jitguard.history.mined import Mined
from jitguard.linking.links import Link
from jitguard.linking.merge_fixes import with_merge_fixes
from jitguard.linking.messages import MessageRules
from jitguard.linking.reverts import find_reverts, with_reverts
from jitguard.linking.undoing import ShapeDigests


def with_reverts_and_merges(mined: Mined, links: list[Link], digests: Mapping[str, ShapeDigests]) -> list[Link]:
    """Complete and correct the links that messages gave, of which a commit has at most one."""
    repository, messages = mined.project.repository, MessageRules(mined.project.settings.fixes)

    def may_fix(commit: Commit) -> bool:
        return not messages.is_bot_work(commit) and not messages.is_ignored(commit.message)

    reverts = find_reverts(repository, mined.history, mined.commits, digests)
    links = with_reverts(links, reverts, mined.history, mined.commits, may_fix)
    return with_merge_fixes(links, repository, mined.history, mined.commits, messages, may_fix)
