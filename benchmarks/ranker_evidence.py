"""The candidates of many fixes, kept on disk with all that git and the walk had to say about them.

A change to the features then costs no `git blame`. After a change to the walk or to mining, empty the cache.
"""

import ast
import inspect
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any
from zlib import crc32

from jitguard.changes.records import CommitRecord
from jitguard.files import replace_file
from jitguard.git.blame import count_commits
from jitguard.history.update import open_history
from jitguard.linking.linked import mined_history
from jitguard.project import Project
from jitguard.szz.graph import BlameGraph, Graph, StoredGraph
from jitguard.szz.ranked.candidates import Search
from jitguard.szz.ranked.features import CandidateFeatures, weigh
from jitguard.szz.texts import Blobs
from jitguard.szz.tracing import ignored_at_head, make_walker
from jitguard.szz.walk import BlamedLine, Walker

_COMMITS_PER_BLAME = 250
"""Mining this many commits costs about as much as weighing one fix through `git blame`."""


class _Recorded:
    """Stands for an object, and keeps what its methods return."""

    def __init__(self, real: object, answers: dict[Any, Any]) -> None:
        self._real, self._answers = real, answers

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def method(*arguments: object) -> Any:
            key = (name, repr([a.commit.oid if isinstance(a, CommitRecord) else a for a in arguments]))
            if key not in self._answers:
                self._answers[key] = getattr(self._real, name)(*arguments)
            return self._answers[key]

        return method


class _RecordedWalker(Walker):
    def __init__(self, real: Walker, answers: dict[Any, Any]) -> None:
        graph: Any = _Recorded(real.graph, answers)
        judge: Any = _Recorded(real.judge, answers)
        super().__init__(graph, judge)
        self._real, self._answers = real, answers

    def follow(
        self, fix: CommitRecord, suspects: Mapping[int, Sequence[int]], unread: set[str] | None = None
    ) -> list[BlamedLine]:
        known: dict[tuple[str, int], list[BlamedLine]] = self._answers.setdefault(("follow", fix.commit.oid), {})
        places = {
            (fix.files[position].old_path, line): position for position in suspects for line in suspects[position]
        }
        missing: dict[int, list[int]] = {}
        for place, position in places.items():
            if place not in known:
                missing.setdefault(position, []).append(place[1])
                known[place] = []
        for line in self._real.follow(fix, missing):
            known[line.path, line.line].append(line)
        return sorted(line for place in places for line in known[place])


class _QuickGraph(BlameGraph):
    def opposites(self, oid: str, position: int) -> list[str]:
        """Looking for the few reverts that do not say so would double the time."""
        return []


@contextmanager
def kept(path: Path) -> Iterator[dict[Any, Any]]:
    """A dictionary that lasts from one run to the next."""
    path.parent.mkdir(parents=True, exist_ok=True)
    content = pickle.loads(path.read_bytes()) if path.exists() else {}
    yield content
    replace_file(str(path), pickle.dumps(content))


@contextmanager
def graph_of(project: Project, *, is_quick: bool = False) -> Iterator[Graph]:
    """The clone's store if it has one, and otherwise `git blame`."""
    if (history := open_history(project.repository)) is None:
        yield (_QuickGraph if is_quick else BlameGraph)(project.repository, project.settings.paths)
    else:
        with history:
            yield StoredGraph(history)


def recorded_walker(project: Project, graph: Graph, answers: dict[Any, Any]) -> Walker:
    return _RecordedWalker(make_walker(project, graph, "ranked", ignored_at_head(project)), answers)


def weigh_fixes(clone: Path, fixes: Sequence[str], cache: Path) -> dict[str, dict[str, CandidateFeatures]]:
    """The candidates of each fix."""
    with kept(cache / f"{clone.name}.rows") as by_code:
        if (code := _feature_code()) not in by_code:
            by_code.clear()
        rows = by_code.setdefault(code, {})
        if missing := [fix for fix in fixes if fix not in rows]:
            rows |= _weigh_anew(clone, missing, cache)
        return {fix: rows[fix] for fix in fixes}


def _weigh_anew(clone: Path, fixes: Sequence[str], cache: Path) -> dict[str, dict[str, CandidateFeatures]]:
    with kept(cache / f"{clone.name}.walk") as answers, Project.open(clone) as project:
        if not answers and count_commits(project.repository, ["HEAD"], ()) < _COMMITS_PER_BLAME * len(fixes):
            with mined_history(project):
                pass
        with graph_of(project, is_quick=True) as graph:
            walker, texts = recorded_walker(project, graph, answers), Blobs(project.repository)
            searches = (Search(walker, texts, walker.graph.mined(fix)) for fix in fixes)
            ignored = ignored_at_head(project)
            return {search.fix.commit.oid: weigh(search, walker.graph, texts, ignored) for search in searches}


def _feature_code() -> int:
    """Changes with the code that computes the features, though not with its layout."""
    modules = ("candidates", "comparison", "features", "lines", "relations")
    sources = (inspect.getsource(import_module(f"jitguard.szz.ranked.{module}")) for module in modules)
    return crc32("".join(ast.dump(ast.parse(source)) for source in sources).encode())
