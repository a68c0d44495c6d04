"""The names by which guards are known. Patterns with spaces match a name as `spelled` writes it."""

from jitguard.syntax.code import compiled

LOCKING = rb" (?:[rw]?lock|rdlock|wrlock|acquire|synchronize|lock (?:irq\w*|bh|interruptibly|shared)) $|^ lock "
LOCKS = rb"\b(?:lock_guard|unique_lock|scoped_lock|shared_lock|\w*Locker|\w*MutexLock)\b|^let _\w+ = .*\.lock\(\)"
ASSERTING = (
    rb" assert |^ (?:check|ensure|validate|verify|require non null|throw if|bug on|invariant|precondition|abort if"
    rb"|abort unless|raise for status|g return (?:val )?if fail) "
)
CLEANING = (
    rb" (?:[a-z]{0,2}close|closedir|close quietly|[a-z]{0,2}free|r?unlock|unlock \w+|release|dispose|destroy|unref"
    rb"|decref|xdecref|cleanup|clean up|shutdown|disconnect|rollback|unsubscribe|munmap) $"
    rb"|^ (?:free|close|release|unlock|clear timeout|clear interval|remove event listener) "
)
ENDING = rb"^ (?:raise|fail|abort|exit|die|panic|bail|fatal\w*|errx?|unreachable) $| (?:return|throw) "
PROTECTING = (
    rb"(?i)\b(?:null|nullptr|nil|none|undefined|is_some|is_none|isset|empty|err|error|present\?)|[^-=>]>|<"
    rb"|\b(?:len|length|size|count)\b|^(?:!|not )?\$?[\w.>-]+$| in "
)
"""Conditions about null, bounds or errors, as they are written."""

_RIGHTS = (
    rb"(?:admin|staff|superuser|owner|login|logged in|auth|roles?|perms?|permissions?|access"
    rb"|csrf|privileges?|capability)"
)
_ALWAYS = (
    rb" (?:authori[sz]e|authenticated?|(?:is|not|un) ?authori[sz]ed|(?:requires?|ensure|check|verify|assert|has|have"
    rb"|must be|needs?) (?:\w+ )?%b|(?:%b|jwt|token) (?:required|only|check)|deny access|user can) "
    % (_RIGHTS, _RIGHTS)
)
_DECORATING = (
    rb"^ (?:secured|roles|roles allowed|deny all|use guards|is granted|permission classes|user passes test|auth"
    rb"|csrf protect|validate anti forgery token|protect|is admin) | member required "
)
_ASKING = rb" (?:is (?:admin|staff|superuser|owner|granted|allowed|permitted|in role|logged in)|authori[sz]ed|capable) "
_WAIVING = rb" (?:no|skip|without|exempt|anonymous|optional) "


def spelled(name: bytes) -> bytes:
    """The words of some names in small letters, with a space around each: `self.hasRole` is ` self has role `."""
    return b" %b " % b" ".join(compiled(rb"[A-Z]+(?![a-z])|[A-Z]?[a-z]+").findall(name)).lower()


def is_permission(name: bytes, *, in_call: bool = False, in_condition: bool = False) -> bool:
    """Whether a decorator, or else a call or a condition, asks who the user is or what they may do."""
    words = spelled(name)
    if compiled(_WAIVING).search(words):
        return False
    if in_condition and (compiled(_ASKING).search(words) or b".admin?" in name or b"can?" in name):
        return True
    return bool(
        compiled(_ALWAYS).search(words) or (not (in_call or in_condition) and compiled(_DECORATING).search(words))
    )
