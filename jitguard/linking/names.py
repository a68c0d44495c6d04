"""The names by which users choose linkers."""

import re

from jitguard.errors import JitguardError

MESSAGES = "messages"
"""The rules that need no issues. The workflow applies them, since they look at what a commit changed."""
_PRESETS = {"default": ("explicit", "ranker", MESSAGES), "paper": ("ke", "ts", "ph", "rf", "svm")}
_BY_TRUST = ("explicit", "ke", "ranker", "lo", "rf", "svm", "tf", "ph", "pu", "ts", "mt", "wa", "gs", MESSAGES)


def parse_linker(text: str) -> list[str]:
    """The linkers in a name such as `ke+tf` or `paper`, with those that read what people wrote first."""
    names = {name for part in re.split(r"[+,\s]+", text.strip().lower()) for name in _PRESETS.get(part, (part,))}
    if unknown := sorted(names.difference(_BY_TRUST)):
        raise JitguardError(
            f"unknown linker {unknown[0]!r}", f"Join any of {', '.join([*_PRESETS, *_BY_TRUST])} with +."
        )
    return [name for name in _BY_TRUST if name in names]
