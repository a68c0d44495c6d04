"""The one error type for problems that a user can fix."""


class JitguardError(Exception):
    """A cause and the next step to take. The command line prints both and exits 2."""

    def __init__(self, cause: str, next_step: str = "") -> None:
        super().__init__(cause, next_step)
        self.cause = cause
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.cause.rstrip('.')}. {self.next_step}".rstrip()
