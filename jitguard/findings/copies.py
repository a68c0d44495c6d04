"""Whether some code is a copy of what a small edit corrected, so that the same edit would apply to it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from jitguard.changes.corrections import Excerpt, excerpts, skeleton
from jitguard.changes.rewrites import CONTEXT_LINES, Rewrite, rewrites
from jitguard.findings.finding import quoted
from jitguard.findings.stale.sightings import PARSED_LANGUAGES, seemingly_declared
from jitguard.git.patch import Span
from jitguard.syntax.code import Code, compiled
from jitguard.syntax.mentions import offsets_of
from jitguard.syntax.passages import Passage, Tokens, is_name
from jitguard.syntax.tokens import tokens_of

_CONTEXT = 40
"""Tokens that are compared on each side."""
_SLACK = 4
"""Lines by which a copy may lie elsewhere for being wrapped."""
_NEXT_CHECK, _NEXT_CLEAN_UP = 8, 40
"""Lines within which a copy may have its own form of an inserted line."""
_SAFEGUARD = (
    rb"(?i)^(?:if|unless|guard|defer|assert|require|check|valid|verify|ensure)"
    rb"|close|free|(?<![bc])lock|release|dispose|escape"
)
_MODIFIERS = frozenset(b"final const let static public private protected pub mut readonly override".split())
_TYPE_TOKEN = rb"[A-Z]\w*[a-z]\w*|[A-Z]|[\[\]<>,.:|?-]|string|str|void|any|mixed|array|bool(?:ean)?"
_DECLARATION = rb"\b(?:def|function) \w+ ?\(|^\s*+(?:\)|(?:\.\.\.)?\w+\??: )"
_NO_BEHAVIOUR = rb"""^\s*+(?:pub )?use |= require\(["']|#!?\[(?:allow|expect)\(|@SuppressWarnings"""
_LOGIC = frozenset(b"if unless else and or not try catch except return throw raise && || ! < > = == != + - 0 1".split())
_PROSE = rb"""["'`](?!.*\b(?i:select|insert into|where)\b).*(?:[a-z]{2} [a-zA-Z]+ [a-z]{2}|[\x80-\xff]{2})"""


class Copy(NamedTuple):
    """Code that has the corrected lines, but for its layout and the names of its variables."""

    line: int
    """Where the edit would go, counted from 0."""
    size: int
    """The tokens of the corrected lines."""
    above: int
    below: int
    """By how many the tokens in common outnumber the others, going outwards for as long as that pays."""
    names: int
    """The different functions, members, types, constants and strings that all these tokens name."""
    is_renamed: bool
    lacks_a_variable: bool
    """Whether the edit reads one that is nowhere near the copy."""

    @property
    def likeness(self) -> int:
        return self.size + self.above + self.below


class _Agreement(NamedTuple):
    lead: int
    shared: Tokens


class Correction:
    """One small edit of a file."""

    def __init__(self, old: Code, new: Code, span: Span) -> None:
        self.old, self.new, self.span = old, new, span

    @cached_property
    def rewrite(self) -> Rewrite | None:
        """The edit token by token; None if it changes no token, or only renames a variable."""
        rewrite = next(rewrites([self.span], self.old, self.new), None)
        if rewrite and _exchanges_variables(rewrite):
            was_there = set(rewrite.after()) <= set(rewrite.old.tokens)
            return rewrite if was_there or set(rewrite.before()) <= set(rewrite.new.tokens) else None
        return rewrite

    @property
    def written(self) -> str:
        """What the edit writes, quoted: all that replaces one line, or else the first line that differs."""
        assert self.rewrite
        lines = range(self.span.new_start, self.span.new_start + self.span.new_count)
        with_code = [line for line in lines if line in self.rewrite.new.lines]
        shown = with_code if self.span.old_count == 1 else [min(self.rewrite.new_line, lines[-1])]
        return quoted(b" ".join(map(self.new.raw_line, shown)))

    @property
    def may_mend(self) -> bool:
        """Whether the edit could mend a bug.

        False for an import, a linter's directive, new wording, a new modifier or spelling of a name, and added lines
        that are no safeguard.
        """
        rewrite = self.rewrite
        assert rewrite
        if compiled(_NO_BEHAVIOUR).search(self.new.raw_line(rewrite.new_line)):
            return False
        if not self.span.old_count:
            return any(map(compiled(_SAFEGUARD).search, rewrite.after()))
        changed = {*rewrite.before(), *rewrite.after()}
        if all(token.startswith(b'"') for token in changed):
            return not compiled(_PROSE).search(self.old.raw_line(rewrite.old_line)[:300])
        is_requalified = _unqualified(rewrite.before(3, 3)) == _unqualified(rewrite.after(3, 3))
        return not (changed <= _MODIFIERS or is_requalified or _respells_a_type(rewrite))

    @property
    def changes_logic(self) -> bool:
        """Whether the edit adds or alters a condition, an operator, a bound or a way out."""
        assert self.rewrite
        return not _LOGIC.isdisjoint(_changed_tokens(self.rewrite))

    @property
    def keeps_a_name(self) -> bool:
        """Whether the edit alters its lines, and does not just put other code in their place."""
        rewrite, span = self.rewrite, self.span
        assert rewrite
        old = Passage(self.old, span.old_start, span.old_start + span.old_count).tokens
        new = Passage(self.new, span.new_start, span.new_start + span.new_count).tokens
        return any(is_name(token) or token.startswith(b'"') for token in set(old) & set(new))

    def needs_its_file(self, other: Code) -> bool:
        """Whether the edit brings in a name that its own file declares, and that another file never mentions."""
        assert self.rewrite
        language = self.new.language.name
        brought = {token for token in _changed_tokens(self.rewrite) if is_name(token)} & set(
            skeleton(self.rewrite.new.tokens)
        )
        strange = {name for name in brought - set(self.rewrite.before()) if not offsets_of(name, other.text)}
        lines = self.new.text.split(b"\n") if strange and language in PARSED_LANGUAGES else []
        return any(
            name in seemingly_declared(line, language) or b" as " + name in line
            for line in lines
            for name in strange
            if name in line
        )

    @cached_property
    def _excerpts(self) -> list[Excerpt]:
        return list(excerpts(self.old, self.span))

    def copies(self, code: Code, line: int) -> Iterator[Copy]:
        """The uncorrected copies at or next to a line of some code."""
        if not (rewrite := self.rewrite) or code.is_inline_test(line) or self.old.is_inline_test(self.span.old_start):
            return
        passage = Passage(code, line - CONTEXT_LINES - _SLACK, line + CONTEXT_LINES + _SLACK)
        shape = skeleton(passage.tokens)
        for excerpt in self._excerpts:
            wanted, size = skeleton(excerpt.tokens), len(excerpt.tokens)
            for index in range(bisect_left(passage.lines, line - _SLACK), bisect_left(passage.lines, line + _SLACK)):
                if shape[index : index + size] == wanted and (copy := self._copy(rewrite, excerpt, passage, index)):
                    yield copy

    def _copy(self, rewrite: Rewrite, excerpt: Excerpt, passage: Passage, index: int) -> Copy | None:
        pairs = set(zip(excerpt.tokens, passage.tokens[index:], strict=False))
        renaming = dict(pairs)
        if not len(pairs) == len(renaming) == len(set(renaming.values())):
            return None
        # Where an edit only puts one variable for another, a copy must have the very same wrong one.
        if _exchanges_variables(rewrite) and any(renaming.get(name, name) != name for name in rewrite.before()):
            return None
        old, span = rewrite.old, self.span
        shift = index - bisect_left(old.lines, excerpt.lines.start)
        start, end = (bisect_left(old.lines, line) for line in (span.old_start, span.old_start + span.old_count))
        ours, theirs = skeleton(old.tokens), skeleton(passage.tokens)
        if _is_corrected(rewrite, ours, theirs, shift):
            return None
        if start == end and start >= 2 and ours[start - 2 : end + 1] != theirs[start + shift - 2 : end + shift + 1]:
            # The lines between which the edit inserts are no neighbours here.
            return None
        if start == end and not self._could_gain(passage, passage.line_of(start + shift)):
            return None
        above = _agreement(ours[:start][::-1], theirs[: start + shift][::-1])
        below = _agreement(ours[end:], theirs[end + shift :])
        shared = {*above.shared, *ours[start:end], *below.shared} - {b"_"}
        return Copy(
            passage.line_of(min(rewrite.old_start, max(start, end - 1)) + shift),
            end - start,
            above.lead,
            below.lead,
            names=sum(is_name(token) or token.startswith(b'"') for token in shared),
            is_renamed=any(name != other for name, other in pairs),
            lacks_a_variable=_lacks_a_variable(rewrite, renaming, passage),
        )

    def _could_gain(self, copy: Passage, line: int) -> bool:
        """Whether a copy has the fields that the first inserted line reads, and no such line of its own."""
        inserted = Passage(self.new, self.span.new_start, self.span.new_start + self.span.new_count)
        first = inserted.tokens[: inserted.lines.count(inserted.lines[0])] if inserted.lines else []
        for owner, dot, field, following in zip(first, first[1:], first[2:], [*first[3:], b""], strict=False):
            is_field = dot == b"." and following != b"(" and owner[:1].islower() and field[:1].islower()
            if is_field and owner not in copy.tokens and field not in copy.tokens:
                return False
        names = {token for token in skeleton(first) if token != b"_" and is_name(token)}
        is_check = b"if" in first
        wanted = names | {b"if"} if is_check else names
        below = copy.code.lines(line, line + (_NEXT_CHECK if is_check else _NEXT_CLEAN_UP))
        return not names or not any(wanted <= set(tokens_of(text)) for text in below)


def _exchanges_variables(rewrite: Rewrite) -> bool:
    return skeleton(rewrite.before(3, 1)) == skeleton(rewrite.after(3, 1))


def _changed_tokens(rewrite: Rewrite) -> Counter[bytes]:
    before, after = Counter(rewrite.before()), Counter(rewrite.after())
    return (before - after) + (after - before)


def _unqualified(tokens: Tokens) -> list[bytes]:
    """Without the modules before names, such as `std::io::`."""
    return compiled(rb"(?:\b[a-z]\w*+ )?: :").sub(b"", b" ".join(tokens)).split()


def _respells_a_type(rewrite: Rewrite) -> bool:
    """Whether the edit only changes a declared type, or adds a cast that is gone at run time."""
    changed = _changed_tokens(rewrite)
    names = [token for token in changed if is_name(token) or token == b"void"]
    is_declaration = compiled(_DECLARATION).search(
        b" ".join(rewrite.old.code.lines(rewrite.old_line, rewrite.old_line + 1))
    )
    if names and is_declaration and all(map(compiled(_TYPE_TOKEN).fullmatch, changed)):
        return True
    if not rewrite.after():
        return list(rewrite.after(1, 1)) == [b"<", b">"]
    added = Counter(rewrite.after()) - Counter(rewrite.before())
    is_cast = b"as" in added and all(token in (b"as", b"(", b")") or token[:1].isupper() for token in added)
    return is_cast and rewrite.new.code.language.name in ("typescript", "tsx")


def _lacks_a_variable(rewrite: Rewrite, renaming: Mapping[bytes, bytes], passage: Passage) -> bool:
    tokens, shape = rewrite.new.tokens, skeleton(rewrite.new.tokens)
    variables = [index for index in range(rewrite.new_start, rewrite.new_end) if shape[index] == b"_"]
    following = {index: b"".join(tokens[index + 1 : index + 2]) for index in variables}
    # Those that the edit sets, and what may well be a module.
    own = {tokens[index] for index in variables if following[index] in (b"=", b":")}
    own |= {tokens[i] for i in variables if following[i] == b"." and not _is_set_in(rewrite.new.code, tokens[i])}
    return any(renaming.get(name, name) not in passage.tokens for name in {tokens[i] for i in variables} - own)


def _is_set_in(code: Code, name: bytes) -> bool:
    return any(b"%b%b " % (name, sign) in code.text for sign in (b" =", b" :="))


def _is_corrected(rewrite: Rewrite, ours: Tokens, theirs: Tokens, shift: int) -> bool:
    """Whether the code around a place has half of what is new in the edit."""
    brought = _triples(skeleton(rewrite.new.tokens)[max(0, rewrite.new_start - 2) : rewrite.new_end + 2])
    had = _triples(ours[max(0, rewrite.old_start - _CONTEXT) : rewrite.old_end + _CONTEXT])
    has = _triples(theirs[max(0, rewrite.old_start + shift - _CONTEXT) : rewrite.old_end + shift + _CONTEXT])
    own = brought.keys() - had.keys()
    return bool(own) and 2 * len(own & has.keys()) >= len(own)


def _agreement(ours: Tokens, theirs: Tokens) -> _Agreement:
    """How far two runs of tokens go on alike: the best lead of the tokens in shared triples over the others."""
    ours, unused = ours[:_CONTEXT], _triples(theirs[:_CONTEXT])
    shared: set[int] = set()
    for index, triple in enumerate(zip(ours, ours[1:], ours[2:], strict=False)):
        if unused[triple]:
            unused[triple] -= 1
            shared.update(range(index, index + 3))
    leads = list(accumulate((1 if index in shared else -1 for index in range(len(ours))), initial=0))
    reach = leads.index(max(leads))
    return _Agreement(leads[reach], [ours[index] for index in shared if index < reach])


def _triples(tokens: Tokens) -> Counter[Tokens]:
    return Counter(zip(tokens, tokens[1:], tokens[2:], strict=False))
