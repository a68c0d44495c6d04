"""Path patterns, as `.gitignore` and `.gitattributes` write them."""

# pathspec would cost the hook 25 ms to import, and its expressions backtrack without limit on `*a*a*a*b`.
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase

_ANY_FOLDERS = "**"


class Glob:
    """One pattern. With no slash but at its end, it matches at any depth."""

    def __init__(self, pattern: str) -> None:
        is_anchored = "/" in pattern.rstrip("/")
        names = pattern.removeprefix("./").strip("/").replace("[^", "[!").split("/")
        if names[-1] == _ANY_FOLDERS:
            # `a/**` matches what is in `a`, and not `a` itself.
            names.append("*")
        self._names = names if is_anchored else [_ANY_FOLDERS, *names]

    def matches(self, path: str) -> bool:
        return _match(self._names, path.split("/"))

    def covers(self, path: str) -> bool:
        """Whether it matches the path, or a folder that holds it."""
        return _match([*self._names, _ANY_FOLDERS], path.split("/"))


def path_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Match paths as `.gitignore` does: a folder covers its files, and the last pattern to match wins.

    >>> list(map(path_matcher(["api/", "!api/main.py"]), ["api/client.py", "api/main.py", "app.py"]))
    [True, False, False]
    """
    typed = [pattern.strip().replace("\\", "/") for pattern in patterns]
    rules = [(Glob(pattern.removeprefix("!")), not pattern.startswith("!")) for pattern in reversed(typed) if pattern]
    return lambda path: next((is_included for glob, is_included in rules if glob.covers(path)), False)


def _match(patterns: Sequence[str], names: Sequence[str]) -> bool:
    """After a mismatch only the latest `**` takes another folder, so no input makes this explode."""
    pattern = name = 0
    retry: tuple[int, int] | None = None
    while name < len(names):
        if pattern < len(patterns) and patterns[pattern] == _ANY_FOLDERS:
            pattern += 1
            retry = pattern, name + 1
        elif pattern < len(patterns) and fnmatchcase(names[name], patterns[pattern]):
            pattern, name = pattern + 1, name + 1
        elif retry:
            pattern, name = retry
            retry = pattern, name + 1
        else:
            return False
    return all(rest == _ANY_FOLDERS for rest in patterns[pattern:])
