"""Telling the upkeep that programs commit from the work of people and coding agents."""

import re
from functools import lru_cache

from jitguard.git.commits import Author, Commit

_SERVICES = (
    r"(?:hosted |mend |whitesource |self-hosted )?(?:dependabot(?:-preview)?|renovate|greenkeeper(?:io)?|depfu|pyup"
    r"|snyk|scala[- ]steward|weblate|transifex(?:-integration)?|crowdin|l10n|semantic-release|release-please"
    r"|pre-commit-ci|allcontributors|imgbot)(?:[- ]?bot|\[bot\])?"
)
"""Whole names of services that never write code of their own."""
_AUTOMATED = r"\b(?:(?:ro)?bot|ci|actions?|jenkins|automation|autoroll\w*)\b|_bot\b|(?:release|build|update|deps?)bot"
_UPKEEP = (
    r"^\W*(?:\w+\((?:deps[\w-]*|release|i18n|l10n)\)|chore\b|deps\b|release\b|v?\d+\.\d+|roll |version packages)"
    r"|\b(?:bump\w*|upgrade[ds]?|prepare (?:for )?(?:the )?(?:next|release)|(?:new|next|set) version|re-?generate[ds]?"
    r"|auto-?(?:generated|update|format)\w*|translated using|locali[sz]ation updates|skip ci|ci skip)\b"
    r"|\b(?:update|sync|pin|refresh|import)\w* .*(?:\bv?\d+\.\d|dependenc|lock ?file|version|translation|changelog"
    r"|generated|digest|submodule|snapshot)|\b(?:apply|run) .*(?:format|lint|style)"
)


def is_upkeep_service(author: Author) -> bool:
    """Whether the author is a known service for dependencies, releases or translations."""
    return _is_service(author.name)


def is_upkeep_work(commit: Commit) -> bool:
    """Whether an account that may be automated bumps, releases, translates, formats or regenerates something."""
    author = commit.author
    return _may_be_automated(author.name, author.email) and re.search(_UPKEEP, commit.subject[:200].lower()) is not None


def is_app(author: Author) -> bool:
    """Whether the host itself marks the account as a program's."""
    return author.name.endswith("[bot]")


@lru_cache(4096)
def _is_service(name: str) -> bool:
    return re.fullmatch(_SERVICES, name.lower()) is not None


@lru_cache(4096)
def _may_be_automated(name: str, email: str) -> bool:
    return re.search(_AUTOMATED, f"{name} {email.partition('@')[0]}".lower()) is not None
