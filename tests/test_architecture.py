"""Data moves from git to output, and imports point the other way."""

import ast
from pathlib import Path

import jitguard

PACKAGE = Path(jitguard.__file__).parent
LAYERS = [
    "__init__ errors files settings parallel cluster spreadsheet wording",
    "git",
    "syntax ci",
    "changes history issues",
    "linking",
    "szz",
    "features",
    "model review evaluation",
    "workflow",
    "output",
    "report",
    "study",
    "api cli __main__",
]
LAYER_OF = {name: number for number, names in enumerate(LAYERS) for name in names.split()}


def imports():
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield path, part, node.module.split(".")
            elif isinstance(node, ast.Import):
                yield from ((path, part, alias.name.split(".")) for alias in node.names)


def test_no_package_imports_one_further_along_the_flow():
    upward = [
        (path.name, module)
        for path, part, module in imports()
        if module[0] == "jitguard" and module[1:] and part != "__init__" and LAYER_OF[module[1]] > LAYER_OF[part]
    ]
    assert upward == []


def test_only_the_git_package_starts_git():
    assert {part for _, part, module in imports() if module[0] in ("subprocess", "pygit2")} == {"git"}
