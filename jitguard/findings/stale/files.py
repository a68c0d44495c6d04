"""The files that a change removes or renames, and the imports and paths that still name them."""

from collections.abc import Iterator
from functools import partial
from posixpath import basename, dirname, join, normpath, splitext

from jitguard.findings.stale.common_names import TOOL_FILES, is_system_header
from jitguard.findings.stale.modules import (
    INCLUDE,
    is_python_module,
    is_script_module,
    module_name,
    module_path,
    package_of,
)
from jitguard.findings.stale.uses import Lead, Stale, Use, UseReader, word_count
from jitguard.git.patch import FileDiff
from jitguard.git.repository import decode, encode
from jitguard.git.search import Hit
from jitguard.syntax.code import compiled
from jitguard.syntax.kinds import FileKind, kind_by_path
from jitguard.syntax.lexing.rules import Role

_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".svelte", ".json")
_JVM = (".java", ".kt", ".scala", ".groovy")
_COMPILED = (".c", ".cc", ".cpp", ".cxx", ".S", ".s")
_STYLES = (".scss", ".sass", ".less")
_TEMPLATES = (".erb", ".haml", ".slim", ".hbs", ".ejs", ".pug", ".blade.php")
_NAMED_BY_STEM = (".py", ".rb", ".rs", ".php", ".lua", *_SCRIPTS[:-1], *_JVM, *_COMPILED, *_STYLES, *_TEMPLATES)
_FILE_LISTS = ("CMakeLists.txt", "meson.build", "Makefile.am", "BUILD", "BUILD.bazel")
_LOOKED_UP_BY_NAME = frozenset("templates views static public resources _includes _layouts".split())
_OPTIONAL = rb"\brm |exclude|exists|isfile|\[ +!? *-[ef] |wildcard|CLEANFILES|\$Id: |(?<![a-zA-Z\x22\x27])>\s*+\S*+\Z"


def lead(diff: FileDiff) -> Lead:
    path = diff.old_path
    if path.endswith(".go"):
        needle = encode(basename(dirname(path))) + b'"' if "/" in path else encode(path)
    elif path.endswith(_NAMED_BY_STEM):
        needle = module_name(path).partition(b".")[0] or module_name(path)
        needle = needle.removeprefix(b"_") if path.endswith(_STYLES + _TEMPLATES) else needle
    else:
        needle = encode(basename(path))
    return Lead(needle, partial(_follow, diff, needle), topic=encode(path))


def _follow(diff: FileDiff, needle: bytes, reader: UseReader, hits: list[Hit]) -> Iterator[Stale]:
    path = diff.old_path
    hits = _likely(hits, path, needle)
    # A file that git is told to ignore is still there, or is now built.
    if any(hit.path.endswith(".gitignore") and encode(basename(path)) in hit.text for hit in hits):
        return
    found = []
    for name in dict.fromkeys([needle, encode(basename(path))]):
        for use in reader.uses(name, hits):
            before, after = compiled(rb"(?<![\w./@~+-])[\w./@~+-]*+\Z"), compiled(rb"[\w./+-]*+")
            start, end = before.search(use.before), after.match(use.after)
            written = decode((start[0] if start else b"") + name + (end[0] if end else b"")).rstrip(".")
            if _is_path(path, written, use, reader) or _is_import(diff, written, use, reader):
                found.append(use)
    if not found or any(reader.is_new(use.path, use.line) and use.path != diff.path for use in found):
        return
    fate = f"renames to `{diff.path}`" if diff.blob else "removes"
    for use in sorted(found, key=lambda use: (use.path, use.line)):
        yield Stale(use, f"still refers to `{path}`, which this change {fate}")


def _likely(hits: list[Hit], path: str, needle: bytes) -> list[Hit]:
    """A quick test that spares reading the many files in which a stem is just a word."""
    if path.endswith(".go"):
        return hits
    marked = [mark + needle for mark in (b"/", b".", b"\\", b'"', b"'")]
    signs = [encode(basename(path)), *marked, needle + b".", b"import ", b"mod "]
    return [hit for hit in hits if any(map(hit.text.__contains__, signs)) or hit.text.strip(b" \t\r,") == needle]


def _is_path(path: str, written: str, use: Use, reader: UseReader) -> bool:
    """Whether some text is the path of the file, or its end, and of no file that is left."""
    stem, suffix = splitext(path)
    if suffix in _COMPILED and written.endswith((".o", ".lo", ".obj")) and "make" in use.path.lower():
        written = splitext(written)[0] + suffix
    if basename(written) != basename(path) or written.startswith("//") or compiled(_OPTIONAL).search(use.before):
        return False
    is_include = compiled(INCLUDE).match(use.before) is not None
    is_code = reader.kind(use.path) in (FileKind.SOURCE, FileKind.TEST) and not use.path.endswith((".sh", ".bash"))
    if use.role is Role.CODE and is_code and not is_include and "/" not in written:
        return False
    if compiled(rb"\$\w*+/[\w./-]*+\Z").search(use.before):
        written = written.partition("/")[2]
    tail = "/" + "/".join(part for part in written.split("/") if part not in ("", ".", "..", "@", "~"))
    near = normpath(join(dirname(use.path), written))
    is_exact = path in (near, normpath(written))
    if not is_exact and (not f"/{path}".endswith(tail) or (written.startswith(".") and use.path.endswith(_SCRIPTS))):
        return False
    if "/" not in written and not is_include:
        is_looked_up = not _LOOKED_UP_BY_NAME.isdisjoint(path.split("/"))
        is_rare = word_count(encode(basename(stem))) > 1 and bool(suffix)
        is_test_data = kind_by_path(path) is FileKind.TEST and reader.kind(use.path) is not FileKind.TEST
        if not (is_exact or is_looked_up or is_rare) or (is_test_data and not is_exact):
            return False
        if (is_code and (encode(written) in TOOL_FILES or written.startswith("."))) or not (suffix or is_rare):
            return False
    is_public = f"/{path}".endswith(f"/include{tail}") and not is_system_header(path)
    if is_include and not is_exact and b"<" in use.before and not is_public:
        return False
    left = reader.paths_named(basename(path))
    if any(other.startswith(f"{stem}.") for other in left if other.endswith((".in", ".y", ".l", ".ts", ".scss"))):
        return False
    left = [other for other in left if f"/{other}".removesuffix(".in").endswith(tail)]
    is_anchored = path == near and (written.startswith(".") or use.path.endswith(_FILE_LISTS))
    return not left or is_anchored or (written == path and "/" in path and near not in left and not is_include)


def _is_import(diff: FileDiff, written: str, use: Use, reader: UseReader) -> bool:
    """Whether some text names the file as a module, in its language's spelling."""
    path, module = diff.old_path, module_path(diff.old_path)
    left = reader.paths_named(basename(path)) + reader.paths_named(basename(module))
    if path.endswith(".go"):
        folder = dirname(path)
        is_imported = use.path.endswith(".go") and compiled(rb'(?:import)?\s*+(?:\w++ )?"[\w./-]++\Z').match(use.before)
        is_named = is_imported and written.endswith(f'/{folder}"') and "." in written.partition("/")[0]
        return bool(is_named) and not any(dirname(p) == folder and p.endswith(".go") for p in reader.tree.paths)
    if path.endswith((*_JVM, ".php")):
        return _is_class(diff, use, reader, left)
    if path.endswith(".rs"):
        is_declared = use.path.endswith(".rs") and compiled(rb"\s*+(?:pub\S*+ )?mod \Z").match(use.before)
        is_above = dirname(module) in (module_path(use.path), dirname(use.path) if _is_rust_root(use.path) else None)
        is_left = any(module_path(other) == module for other in left)
        return bool(is_declared) and use.after.startswith(b";") and is_above and not is_left
    if path.endswith(".py"):
        if path.endswith("__init__.py") and any(other.startswith(f"{module}/") for other in reader.tree.paths):
            return False
        return any(
            is_python_module(dotted, use.path, module)
            and not any(is_python_module(dotted, use.path, module_path(other)) for other in left if ".py" in other)
            for dotted in _python_modules(written, basename(module), use, reader)
        )
    if use.role is Role.CODE or not compiled(rb"""["'][\w./@~+-]*+\Z""").search(use.before):
        return False
    if path.endswith(_SCRIPTS):
        is_script = use.path.endswith((*_SCRIPTS[:-1], ".astro")) and is_script_module(written, use.path, module)
        is_imported = compiled(rb"\b(?:from|import|require|mock)\b").search(use.before)
        others = [module_path(other) for other in left if other.endswith(_SCRIPTS)]
        return is_script and bool(is_imported) and not any(is_script_module(written, use.path, o) for o in others)
    return _is_loaded(path, written, use, left)


def _is_rust_root(path: str) -> bool:
    return basename(path) in ("main.rs", "lib.rs", "mod.rs")


def _python_modules(written: str, name: str, use: Use, reader: UseReader) -> Iterator[str]:
    """The dotted names, up to `name`, that a place imports."""
    dotted = written[: f"{written}.".find(f"{name}.") + len(name)]
    if use.role is not Role.CODE:
        is_whole = use.after[:1] in b"\"':.` \r" and "/" not in written and not written.endswith(".py")
        if is_whole and "." in dotted and not dotted.startswith("."):
            yield dotted
    elif use.path.endswith((".py", ".pyi")):
        if compiled(rb"\s*+(?:from |import (?:[\w.]++, )*+)[\w.]*+\Z").match(use.before):
            yield dotted
        elif not use.before.endswith(b" as "):
            for found in reader.declarations(use.path).of(encode(name)):
                source = compiled(rb"from (\S++) import").match(found.statement)
                if source and found.line == use.line:
                    package = decode(source[1])
                    dotted = package + ("" if package.endswith(".") else ".") + name
                    if not _is_attribute(package, name, use, reader):
                        yield dotted


def _is_attribute(package: str, name: str, use: Use, reader: UseReader) -> bool:
    """Whether a package's own file supplies a name, so that no module has to."""
    starts = (p for p in reader.paths_named("__init__") if is_python_module(package, use.path, dirname(p)))
    return any(
        found.line != use.line or start != use.path
        for start in starts
        for found in reader.declarations(start).of(encode(name))
    )


def _is_class(diff: FileDiff, use: Use, reader: UseReader, left: list[str]) -> bool:
    """Whether a place has the full name of the file's class, which no file that is left has."""
    package = package_of(reader.inspection.change.reader.texts.old(diff))
    before = use.before.replace(b"\\\\", b"\\")
    if not package or not before.endswith((package + b".", package + b"\\")):
        return False
    name = splitext(basename(diff.old_path))[0]
    holders = [other for other in left if splitext(basename(other))[0] == name]
    if diff.blob and compiled(rb"\b(?:class|interface|trait|enum) %s\b" % encode(name)).search(reader.text(diff.path)):
        holders.append(diff.path)
    return not any(package_of(reader.text(other)) == package for other in holders)


def _is_loaded(path: str, written: str, use: Use, left: list[str]) -> bool:
    """For what is loaded by a path without its ending: Ruby and Lua files, style sheets and views."""
    loader = compiled(rb"\b(?:require(?:_relative)?|autoload|render|view|include|extends)\b|@(?:use|import|forward)\b")
    if not loader.search(use.before):
        return False
    if path.endswith((".lua", ".blade.php")):
        written = written.replace(".", "/")

    def is_meant(other: str) -> bool:
        module = join(dirname(other), basename(other).partition(".")[0].removeprefix("_"))
        if b"require_relative" in use.before or written.startswith("."):
            return normpath(join(dirname(use.path), written)) == module
        if other.endswith(".rb"):
            return f"/{module}".endswith(f"/lib/{written}") or ("/" in written and f"/{module}".endswith(f"/{written}"))
        return f"/{module}".endswith(f"/{written}")

    return is_meant(path) and not any(map(is_meant, left))
