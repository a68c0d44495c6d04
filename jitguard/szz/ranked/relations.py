"""How the candidates of one fix stand to each other: whose message names whom, and who wrote them when."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log1p

from jitguard.git.commits import Commit
from jitguard.szz.texts import Blobs

_SHORT = 7
_COMMIT_ID = re.compile(rb"\b([0-9a-f]{%d})[0-9a-f]*\b" % _SHORT)
_DAY = 86_400


def relations(commits: Sequence[Commit], fixer: str, texts: Blobs) -> Iterator[dict[str, float]]:
    """A row for each commit. One that has needed a fix is likely to need another, and that fix seldom is."""
    messages = [texts.message(commit.oid) for commit in commits]
    mentions = [{short.decode() for short in _COMMIT_ID.findall(message)} for message in messages]
    mentioned = Counter(short for shorts in mentions for short in shorts)
    candidates = {commit.oid[:_SHORT] for commit in commits}
    for commit, message, shorts in zip(commits, messages, mentions, strict=True):
        own = [other for other in commits if other.author.name == commit.author.name]
        author_share = len(own) / len(commits)
        yield {
            "mentioned": log1p(mentioned[commit.oid[:_SHORT]]),
            "mentions_commit": bool(shorts),
            "mentions_candidate": not candidates.isdisjoint(shorts),
            "message_size": log1p(len(message)),
            "series": log1p(sum(abs(other.commit_time - commit.commit_time) < _DAY for other in own) - 1),
            "author_share": author_share,
            # It says little that the fixer wrote a candidate if they wrote all of them.
            "rare_same_author": (commit.author.name == fixer) * (1 - author_share),
        }
