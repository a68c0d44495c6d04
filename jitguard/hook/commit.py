"""`jitguard hook`: what runs at `git commit`. It imports as little as it can, and its failures never block."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

lazy from jitguard.findings.rules import enforced
lazy from jitguard.project import Project
lazy from jitguard.review.assessment import Assessment
lazy from jitguard.review.assessor import Assessor
lazy from jitguard.review.text import View, finding_lines, hook_text
lazy from jitguard.terminal import wants_colour

_SECONDS = 2.0 if sys.platform == "win32" else 0.55
"""What the hook may take beyond `hook.catch_up_seconds`. With that and Python's start, it stays under a second.

Windows gets more: the hook starts git up to six times, and a virus scanner can make each start take 0.25 seconds.
"""
_BUSY_SECONDS = 2.0
"""What the hook may take on top, while it gets less than half of a core. A busy machine makes the commit wait too."""
_TICK_SECONDS = 0.1
_PRINT_SECONDS = 1.0
"""How long the hook waits for a pipe that nobody reads."""
_TOO_SLOW = "out of time, on a huge change or a busy machine. `jitguard check` has no time limit."


def run_hook(*, owns_process: bool = False) -> int:
    """Assess the staged change, print the result, and return the exit code.

    If it `owns_process`, the hook ends that rather than keep the commit waiting.
    """
    try:
        text, code = _check_staged(owns_process)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        _apologise(_problem(error), owns_process)
        return 0
    _say_result(text, code, owns_process)
    return code


def say(text: str, *, is_warning: bool = False) -> None:
    """Print a hook's line. A stream that is full or has no reader is given up, so that it cannot fail the hook."""
    stream = sys.stderr if is_warning else sys.stdout
    try:
        print(text, file=stream, flush=True)
    except OSError:
        # Python would try the unwritten text again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def block_code() -> int:
    """The exit code that stops a commit or push. jitguard's own scripts ask for one that no crash gives."""
    return int(os.environ.get("JITGUARD_BLOCK_CODE", "1"))


def _check_staged(owns_process: bool) -> tuple[str, int]:
    """What to print, and the exit code."""
    # `give_up` may interrupt an import, so what it needs is loaded first.
    import jitguard.review.text  # noqa: F401

    def give_up() -> None:
        # Unwinding could take long. The store is written in transactions, and git ends when its pipes close.
        if assessor is None or assessor.score_alone is None:
            _apologise(_TOO_SLOW, owns_process=True)
            os._exit(0)
        text, code = _result(project, assessor.score_alone, has_doubts=bool(assessor.notes))
        _say_result(text or f"jitguard: could not check this commit: {_TOO_SLOW}", code, owns_process=True)
        os._exit(code)

    assessor = None
    with Project.open() as project:
        seconds = _SECONDS + project.settings.hook.catch_up_seconds
        time_limit = _time_limit(seconds, give_up) if owns_process else nullcontext()
        with time_limit, Assessor(project, in_hook=True) as assessor:
            assessment = assessor.assess(assessor.changes.staged())
    return _result(project, assessment, has_doubts=bool(assessor.notes))


def _result(project: Project, assessment: Assessment, *, has_doubts: bool) -> tuple[str, int]:
    settings = project.settings.hook
    view = View(wants_colour(sys.stdout), project.repository.user_folder)
    text = hook_text(assessment, view)
    limit = settings.block_above
    # A score made with the wrong model or an old history is no ground for blocking.
    is_sound = not assessment.stale and not has_doubts and not assessment.skipped
    if blocking := enforced(assessment.findings, settings.block_on):
        # It may be a note, or lie beyond the findings that the hook shows.
        if blocking[0].sentence not in text:
            text = "\n".join(filter(None, [text, *finding_lines(blocking, view, 1)]))
        cause = f"hook.block_on names {blocking[0].rule}"
    elif limit is not None and is_sound and assessment.percentile > limit:
        cause = f"hook.block_above is {limit:g}"
    else:
        return text, 0
    return f"{text}\njitguard: blocked, as {cause}. `git commit --no-verify` commits anyway.", block_code()


def _say_result(text: str, code: int, owns_process: bool) -> None:
    if text:
        with _exit_if_stuck(code) if owns_process else nullcontext():
            say(text)


@contextmanager
def _time_limit(seconds: float, give_up: Callable[[], None]) -> Iterator[None]:
    start, worked = time.monotonic(), time.process_time()

    def on_alarm(*_: object) -> None:
        elapsed = time.monotonic() - start
        if 2 * (time.process_time() - worked) < elapsed < seconds + _BUSY_SECONDS:
            signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS)
        else:
            give_up()

    if sys.platform == "win32":
        with _after(seconds, give_up):
            yield
    else:
        # Unlike a thread, a signal also interrupts a slow regular expression.
        signal.signal(signal.SIGALRM, on_alarm)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _exit_if_stuck(code: int) -> AbstractContextManager[None]:
    return _after(_PRINT_SECONDS, lambda: os._exit(code))


@contextmanager
def _after(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    """Call `action` on another thread if the block takes longer than `seconds`."""
    timer = threading.Timer(seconds, action)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _problem(error: Exception) -> str:
    source = type(error).__module__
    if isinstance(error, TimeoutError):
        return _TOO_SLOW
    if source == "sqlite3":
        return f"the mined history cannot be used: {error}. `jitguard train` repairs it."
    return str(error) if source.startswith("jitguard") else repr(error)


def _apologise(problem: str, owns_process: bool) -> None:
    with _exit_if_stuck(0) if owns_process else nullcontext():
        # `ascii` keeps it to one line of plain text without importing anything that may be what failed.
        say(f"jitguard: could not check this commit: {ascii(problem)[1:-1]}", is_warning=True)
