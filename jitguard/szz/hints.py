"""What mining noted about a file's added lines, looked up without unpacking it line by line."""

from bisect import bisect_right

from jitguard.changes.edits import CarriedFrom, Carry
from jitguard.changes.records import FileRecord

_CARRIES = tuple(Carry)
_NEAR = 3
_REACH = 8


class Hints:
    """Where mining saw a file's added lines come from."""

    def __init__(self, file: FileRecord) -> None:
        self._runs = file.carried_runs()
        self._starts = [run.start for run in self._runs]

    def get(self, line: int) -> CarriedFrom | None:
        if (index := bisect_right(self._starts, line)) == 0:
            return None
        run = self._runs[index - 1]
        offset = line - run.start
        return CarriedFrom(_CARRIES[run.carry], run.file, run.old_start + offset) if offset < run.length else None

    def near(self, line: int) -> CarriedFrom | None:
        """The source of the nearest line that was moved or renamed.

        Mining misses a line that was both moved and renamed, but seldom its neighbours too.
        """
        for distance in range(1, _NEAR + 1) if self._runs else ():
            for found in (self.get(line - distance), self.get(line + distance)):
                if found and found.carry in (Carry.MOVED, Carry.RENAMED):
                    return found
        return None

    def companions(self, line: int, source: CarriedFrom) -> list[tuple[int, int]]:
        """The nearby lines that moved together with a line, itself included, each with its old line."""
        around = ((near, self.get(near)) for near in range(line - _REACH, line + _REACH + 1))
        return [
            (near, found.line)
            for near, found in around
            if found
            and (found.carry, found.file) == (source.carry, source.file)
            and abs(found.line - source.line - (near - line)) <= abs(near - line) // 2
        ]
