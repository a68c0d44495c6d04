"""Finding the files that ship with jitguard, and replacing a file safely."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_DRAFT = ".tmp"


def shipped(*parts: str) -> str:
    """The path of a file under `models/` or `hooks/`, in a wheel or in a checkout."""
    in_wheel = os.path.join(_PACKAGE, "shipped")
    return os.path.join(in_wheel if os.path.isdir(in_wheel) else os.path.dirname(_PACKAGE), *parts)


def replace_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Write `path` whole or not at all, so that a kill or a full disk leaves the old file usable."""
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.path.isfile(target):
        # A pipe or device, such as /dev/stdout, must be written to, never replaced.
        with open(path, "wb") as stream:
            stream.write(content)
        return
    draft = f"{target}.{os.getpid()}{_DRAFT}"
    try:
        with open(draft, "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if os.path.exists(target):
            # A file that the user made private stays private.
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def remove_drafts(directory: str) -> None:
    """Delete what a killed `replace_file` left in a directory that only the caller writes."""
    for name in os.listdir(directory):
        if name.endswith(_DRAFT):
            os.remove(os.path.join(directory, name))
