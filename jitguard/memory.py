"""How much memory this process and its workers may still take."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

_GROUP_FILES = {
    # For each version of Linux's control groups: the folder, the limit, the use, and the cache within that use.
    "": ("sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"),
    "memory": ("sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def available_bytes(root: str = "/") -> int | None:
    """The least that the machine and any container leave. None where that is not known, as outside Linux."""
    machine = re.findall(r"(?m)^MemAvailable: +(\d+) kB", _read(root, "proc/meminfo"))
    return min([*(1024 * int(kilobytes) for kilobytes in machine), *_left_in_groups(root)], default=None)


def _left_in_groups(root: str) -> Iterator[int]:
    for controller, group in re.findall(r"(?m)^\d+:(memory|):(.*)$", _read(root, "proc/self/cgroup")):
        top, limit, use, cache = _GROUP_FILES[controller]
        names = [name for name in group.split("/") if name]
        # Any group above this process's own may set the limit.
        for depth in range(len(names) + 1):
            folder = os.path.join(root, top, *names[:depth])
            cached = re.findall(rf"(?m)^{cache} (\d+)", _read(folder, "memory.stat"))
            with suppress(ValueError):
                yield int(_read(folder, limit)) - int(_read(folder, use)) + sum(map(int, cached))


def _read(folder: str, name: str) -> str:
    try:
        with open(os.path.join(folder, name), encoding="ascii", errors="replace") as stream:
            return stream.read()
    except OSError:
        return ""
