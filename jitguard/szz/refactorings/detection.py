"""The refactorings between two versions of some files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from jitguard.syntax.definitions.outline import Definition, DefinitionKind, Outline
from jitguard.szz.refactorings.extraction import Split, splits
from jitguard.szz.refactorings.matching import Counterparts, Matching
from jitguard.szz.refactorings.renames import Swaps, link_renamed_members, renamed_locals, swaps_between

Outlines = tuple[Outline | None, Outline | None]
"""A file before and after a change; None where it does not exist."""


class Refactoring(NamedTuple):
    """One detected refactoring, such as a renamed variable or an extracted method."""

    action: str
    """rename, move, move and rename, reorder, pull up, push down, extract, extract and move, or inline."""
    subject: str
    """class, superclass, method, field, parameter or variable."""
    old: Definition
    new: Definition
    names: tuple[bytes, bytes] | None = None
    """Of a parameter or variable, for which `old` and `new` are its function."""

    def __str__(self) -> str:
        before, after = (name.decode(errors="replace") for name in self.names or (self.old.name, self.new.name))
        homes = f"from {_home(self.old)} to {_home(self.new)}"
        details = {
            "rename": f"{before} to {after}",
            "move and rename": f"{before} to {after}, {homes}",
            "reorder": after,
            "extract": f"{after} from {before}",
            "extract and move": f"{after} from {before}",
            "inline": f"{before} into {after}",
        }
        return f"{self.action} {self.subject} {details.get(self.action, f'{after} {homes}')}"


class Detection:
    """Finds the refactorings between two versions of some files.

    Definitions are matched at once. What happened inside a function is worked out when it is asked for.
    """

    def __init__(self, files: Sequence[Outlines]) -> None:
        self.matching = Matching(files)
        self._extractions: dict[Counterparts, list[tuple[Refactoring, Split]]] = {}
        self._swaps: dict[Counterparts, Swaps] = {}
        for kind in (DefinitionKind.FUNCTION, DefinitionKind.FIELD):
            link_renamed_members(self.matching, kind, map(self._swaps_of, self.changed_functions))

    def all(self) -> Iterator[Refactoring]:
        yield from filter(None, map(self.of_link, self.matching.links))
        yield from self._supertypes()
        for link in self.changed_functions:
            yield from self.renamed_locals(link)
            yield from (refactoring for refactoring, _ in (*self.extractions(link), *self.inlinings(link)))

    @property
    def changed_functions(self) -> list[Counterparts]:
        links = self.matching.links
        return [
            link
            for link in links
            if link.old.kind is DefinitionKind.FUNCTION and (link.old.is_changed or link.new.is_changed)
        ]

    def of_link(self, link: Counterparts) -> Refactoring | None:
        """How a definition was renamed or moved, if it was."""
        old, new = link
        if old.kind is DefinitionKind.FILE:
            return None
        matching = self.matching
        is_renamed = old.key != new.key
        has_moved = not matching.stays(old, new)
        if old.kind is DefinitionKind.TYPE and old.parent is old.outline.root and new.parent is new.outline.root:
            has_moved = old.outline.namespace != new.outline.namespace
        elif has_moved and _is_rewrapped(old, new):
            has_moved = False
        elif has_moved and old.kind is not DefinitionKind.TYPE and matching.rises(old, new):
            return Refactoring("pull up", _SUBJECTS[old.kind], old, new)
        elif has_moved and old.kind is not DefinitionKind.TYPE and matching.sinks(old, new):
            return Refactoring("push down", _SUBJECTS[old.kind], old, new)
        action = " and ".join(word for word, applies in (("move", has_moved), ("rename", is_renamed)) if applies)
        return Refactoring(action, _SUBJECTS[old.kind], old, new) if action else None

    def reordering(self, link: Counterparts) -> Refactoring:
        return Refactoring("reorder", _SUBJECTS[link.old.kind], *link)

    def renamed_locals(self, link: Counterparts) -> list[Refactoring]:
        found = renamed_locals(link, self._swaps_of(link))
        return [Refactoring("rename", subject, *link, (before, after)) for subject, before, after in found]

    def extractions(self, link: Counterparts) -> Iterator[tuple[Refactoring, Split]]:
        for split in splits(link.old, link.new, self._added_functions):
            is_near = split.helper.parent in (link.new.parent, link.new) or self.matching.stays(link.old, split.helper)
            yield Refactoring("extract" if is_near else "extract and move", "method", link.old, split.helper), split

    def extractions_of(self, helper: Definition) -> Iterator[tuple[Counterparts, Refactoring, Split]]:
        """The functions that a new one was taken out of."""
        for link in self.changed_functions:
            if link not in self._extractions:
                self._extractions[link] = list(self.extractions(link))
            yield from ((link, *found) for found in self._extractions[link] if found[1].helper is helper)

    def inlinings(self, link: Counterparts) -> Iterator[tuple[Refactoring, Split]]:
        for split in splits(link.new, link.old, self._removed_functions, is_inlined=True):
            yield Refactoring("inline", "method", split.helper, link.new), split

    @cached_property
    def _added_functions(self) -> dict[bytes, list[Definition]]:
        return _by_name(self.matching.added(DefinitionKind.FUNCTION))

    @cached_property
    def _removed_functions(self) -> dict[bytes, list[Definition]]:
        return _by_name(self.matching.removed(DefinitionKind.FUNCTION))

    def _swaps_of(self, link: Counterparts) -> Swaps:
        if link not in self._swaps:
            self._swaps[link] = swaps_between(*link)
        return self._swaps[link]

    def _supertypes(self) -> Iterator[Refactoring]:
        """New types that an old one now inherits some of its members from."""
        added = _by_name(self.matching.added(DefinitionKind.TYPE))
        for old, new in self.matching.links:
            for name in new.supers - old.supers:
                for base in added.get(name, ())[:1]:
                    if not {member.key for member in old.members}.isdisjoint(member.key for member in base.members):
                        del added[name]
                        yield Refactoring("extract", "superclass", old, base)


_SUBJECTS = {DefinitionKind.TYPE: "class", DefinitionKind.FUNCTION: "method", DefinitionKind.FIELD: "field"}


def _is_rewrapped(old: Definition, new: Definition) -> bool:
    """Whether a definition stands where it stood, and only a function around it came or went."""
    kinds = {home.kind for home in (old.parent, new.parent) if home}
    if old.version.position != new.version.position or DefinitionKind.FUNCTION not in kinds:
        return False
    return old.version.hunk_at(old.name_line) == new.version.hunk_at(new.name_line)


def _by_name(definitions: Iterable[Definition]) -> dict[bytes, list[Definition]]:
    groups = defaultdict(list)
    for definition in definitions:
        groups[definition.name].append(definition)
    return dict(groups)


def _home(definition: Definition) -> str:
    parent = definition.parent
    return parent.name.decode(errors="replace") if parent and parent.parent else definition.version.path
