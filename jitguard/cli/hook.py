"""`jitguard hook`: what runs at `git commit`. It imports as little as it can, and its failures never block."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

_SECONDS = 0.55
"""What the hook may take beyond `hook.catch_up_seconds`. With that and Python's start, it stays under a second."""
_TOO_SLOW = "out of time, on a huge change or a busy machine. `jitguard check` has no time limit."


def run_hook(*, owns_process: bool = False) -> int:
    """The exit code. If it `owns_process`, the hook ends that rather than keep the commit waiting."""
    try:
        return _check_staged(owns_process)
    except KeyboardInterrupt:
        return 130
    except TimeoutError:
        _apologise(_TOO_SLOW)
    except Exception as error:
        source = type(error).__module__
        if source == "sqlite3":
            _apologise(f"the mined history cannot be used: {error}. `jitguard train` repairs it.")
        else:
            _apologise(str(error) if source.startswith("jitguard") else repr(error))
    return 0


def _check_staged(owns_process: bool) -> int:
    from jitguard.output.terminal import wants_colour
    from jitguard.output.text import hook_text
    from jitguard.workflow.assessing import Assessor
    from jitguard.workflow.project import Project

    with Project() as project:
        settings = project.settings.hook
        time_limit = _time_limit(_SECONDS + settings.catch_up_seconds) if owns_process else nullcontext()
        with time_limit, Assessor(project, in_hook=True) as assessor:
            assessment = assessor.staged()
    if text := hook_text(assessment, colour=wants_colour(sys.stdout)):
        print(text, flush=True)
    limit = settings.block_above
    # A score made with the wrong model or an old history is no ground for blocking.
    is_sound = not assessment.stale and not assessor.notes
    if limit is None or assessment.skipped or not is_sound or assessment.percentile <= limit:
        return 0
    print(f"jitguard: blocked, as hook.block_above is {limit:g}. `git commit --no-verify` commits anyway.")
    return int(os.environ.get("JITGUARD_BLOCK_CODE", "1"))


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def give_up(*_: object) -> None:
        # Unwinding could take long. The store is written in transactions, and git ends when its pipes close.
        _apologise(_TOO_SLOW)
        os._exit(0)

    if sys.platform == "win32":
        timer = threading.Timer(seconds, give_up)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
    else:
        # Unlike a thread, a signal also interrupts a slow regular expression.
        signal.signal(signal.SIGALRM, give_up)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _apologise(problem: str) -> None:
    with suppress(OSError):
        # `ascii` keeps it to one line of plain text without importing anything that may be what failed.
        print(f"jitguard: could not check this commit: {ascii(problem)[1:-1]}", file=sys.stderr, flush=True)
