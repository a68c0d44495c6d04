"""The time that a rule has left."""

import time


class Clock:
    """The rules' time limit. Rules call `check` in their loops, and pass `remaining` to whatever waits."""

    def __init__(self) -> None:
        self.deadline: float | None = None
        """On `time.monotonic`'s scale; None for no limit."""

    def remaining(self) -> float | None:
        return None if self.deadline is None else max(0.0, self.deadline - time.monotonic())

    def check(self) -> None:
        """Raise `TimeoutError` if the time is up."""
        if self.remaining() == 0:
            raise TimeoutError
