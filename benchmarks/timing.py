"""Timing one command, with the memory of all the processes that it starts. POSIX only."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil  # type: ignore[import-untyped]

JITGUARD = (sys.executable, "-P", "-m", "jitguard")
_SAMPLE_SECONDS = 0.2
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Timing(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """The peak of resident memory, summed over processes, so shared pages count once for each.

    0 for a command that was too quick to sample.
    """
    finished: bool
    output: str
    """stderr, and stdout if asked for."""


def measure(
    command: Sequence[str | Path], directory: Path, *, limit: float | None = None, keep_output: bool = False
) -> Timing:
    """Run `command`, which must succeed, unless it is stopped after `limit` seconds."""
    done, stopped, peak = threading.Event(), False, 0

    def watch() -> None:
        nonlocal stopped, peak
        while not done.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error, ProcessLookupError):
                root = psutil.Process(process.pid)
                peak = max(peak, sum(p.memory_info().rss for p in (root, *root.children(recursive=True))))
                if limit is not None and time.perf_counter() - start > limit:
                    stopped = True
                    os.killpg(process.pid, signal.SIGKILL)

    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=directory,
            stdin=subprocess.DEVNULL,
            stdout=log if keep_output else subprocess.DEVNULL,
            stderr=log,
            process_group=None if limit is None else 0,
        )
        threading.Thread(target=watch, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        done.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read().decode(errors="replace")
    if process.returncode and not stopped:
        raise SystemExit(f"{' '.join(map(str, command[:8]))} failed in {directory}:\n{output[-2000:]}")
    # The kernel's figure catches what sampling misses, but starts from this process's own.
    if usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        peak = max(peak, usage.ru_maxrss * _RSS_UNIT)
    return Timing(wall, usage.ru_utime + usage.ru_stime, peak / 1e6, not stopped, output)


def median(timings: Sequence[Timing]) -> Timing:
    return sorted(timings)[len(timings) // 2]


def show(name: str, timing: Timing, remark: str = "") -> None:
    wall = f"{'' if timing.finished else '>'}{timing.wall:.3f}"
    print(
        f"| {name:<43} | {wall:>9} | {timing.cpu:>8.2f} | {round(timing.megabytes) or '':>7} | {remark} |", flush=True
    )


def heading(title: str) -> None:
    print(f"\n## {title}\n\n| {'':<43} |    wall s |    CPU s | peak MB | |\n|---|--:|--:|--:|---|", flush=True)


def git(directory: Path, *arguments: str, stdin: str = "") -> str:
    identity = ("-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0")
    command = ["git", *identity, "-c", "core.quotePath=false", *arguments]
    return subprocess.check_output(command, cwd=directory, input=stdin, text=True, errors="surrogateescape").strip()
