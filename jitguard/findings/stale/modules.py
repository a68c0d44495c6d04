"""Which file an import means, as far as can be told without a project's build settings."""

import sys
from enum import Enum, auto
from posixpath import dirname, join, normpath, splitext

from jitguard.git.repository import decode, encode
from jitguard.syntax.code import compiled
from jitguard.syntax.mentions import offsets_of

INCLUDE = rb"\s*+#\s*+(?:include|import)\b"

_FOLDER_FILES = ("__init__", "index", "mod", "lib")
"""Files that are imported by the name of their folder."""
_SOURCE_ROOTS = ("", "src", "lib", "python", "app", "source")


class Target(Enum):
    """How well the file that an import means agrees with a given file."""

    SAME = auto()
    NEARBY = auto()
    """Another module of the project, which may pass the name on."""
    OTHER = auto()


def module_path(path: str) -> str:
    """A file's path as imports write it: without its ending, or as its folder."""
    stem = splitext(path)[0].removesuffix(".d")
    folder, _, name = stem.rpartition("/")
    return folder if folder and name in _FOLDER_FILES and not path.endswith(("index.py", "lib.py", "lib.js")) else stem


def module_name(path: str) -> bytes:
    return encode(module_path(path).rpartition("/")[2])


def package_of(text: bytes) -> bytes:
    """The package or namespace that a file declares."""
    match = compiled(rb"(?m)^(?:<\?php )?(?:package|namespace) ([\w.\\]++)").search(text)
    return match[1] if match else b""


def is_python_module(dotted: str, user: str, module: str) -> bool:
    """Whether a dotted name, imported in the file `user`, is the module with the `module_path` `module`."""
    name = dotted.lstrip(".")
    if dots := len(dotted) - len(name):
        return normpath(join(dirname(user), *[".."] * (dots - 1), *name.split("."))) == module
    path = name.replace(".", "/")
    if not f"/{module}".endswith(f"/{path}"):
        return False
    root = module.removesuffix(path).rstrip("/")
    if "." in name:
        return True
    return name not in sys.stdlib_module_names and (root.rpartition("/")[2] in _SOURCE_ROOTS or root == dirname(user))


def is_script_module(specifier: str, user: str, module: str) -> bool:
    """The same for JavaScript and TypeScript, where `@/` and `~/` usually stand for a folder of the project."""
    path = specifier.removesuffix(".js").removesuffix(".mjs").removesuffix(".ts").removesuffix(".jsx")
    if specifier.startswith("."):
        return normpath(join(dirname(user), path)).removesuffix("/index") == module
    path = path.removeprefix("@/").removeprefix("~/").removesuffix("/index")
    return (specifier.startswith(("@/", "~/")) or "/" in path) and f"/{module}".endswith(f"/{path}")


def target_of(
    statement: bytes, user: str, path: str, package: bytes, name: bytes, *, is_module: bool = False
) -> Target:
    """Whether an import in the file `user` takes `name` from the file at `path`; or, if `is_module`, is that file."""
    module = module_path(path)
    if path.endswith(".py"):
        return _python_target(statement.strip(), user, module, name, is_module=is_module)
    if path.endswith(".rs"):
        root = compiled(rb"use\s++(?:::)?(\w*+)").search(statement)
        crates = (b"crate", b"super", b"self", *encode(module.replace("-", "_")).split(b"/"))
        is_ours = bool((root and root[1] in crates) or offsets_of(module_name(path), statement))
        is_standard = root and root[1] in (b"std", b"core", b"alloc")
        return Target.NEARBY if is_ours and not is_standard else Target.OTHER
    if path.endswith((".java", ".php", ".cs")):
        is_ours = any(package + mark in statement for mark in (b"." + name, b"\\" + name, b"\\{")) or not package
        return Target.SAME if is_ours else Target.OTHER
    specifier = compiled(rb"""["']([^"']++)["']""").search(statement)
    if not specifier:
        return Target.OTHER if b"std::" in statement else Target.NEARBY
    if is_script_module(decode(specifier[1]), user, module):
        is_default = not is_module and b"{" not in statement and not statement.rstrip(b";").endswith(name)
        return Target.OTHER if is_default else Target.SAME
    is_ours = specifier[1].startswith((b".", b"@/", b"~")) or decode(specifier[1]).rpartition("/")[2] in path.split("/")
    return Target.NEARBY if is_ours and (b"{" in statement or b"*" in statement) else Target.OTHER


def _python_target(statement: bytes, user: str, module: str, name: bytes, *, is_module: bool) -> Target:
    words = decode(statement).replace(",", " ").replace("(", " ").replace(")", " ").split()
    local = decode(name)
    if "as" in words and local in words and words[words.index(local) - 1] == "as":
        local = words[words.index(local) - 2]
    if words[0] == "from":
        dotted = words[1] + ("" if words[1].endswith(".") else ".") + local if is_module else words[1]
    else:
        dotted = next((word for word in words[1:] if f".{word}".endswith(f".{local}")), local)
    if is_python_module(dotted, user, module):
        return Target.SAME
    folders = module.split("/")
    is_above = any(is_python_module(dotted, user, "/".join(folders[:depth])) for depth in range(1, len(folders)))
    return Target.NEARBY if is_above or (dotted.startswith(".") and not is_module) else Target.OTHER
