"""Counts of what a piece of code does, from its words and punctuation."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from jitguard.changes.edits import Carry, FileEdits
from jitguard.syntax.keywords import keyword_counts
from jitguard.syntax.languages import Language

_VOCABULARY = {
    "branches": "if elif elsif else unless switch case when match select ifdef ifndef guard",
    "loops": "for foreach while do loop until each forEach map filter iter",
    "exits": "return break continue goto yield exit",
    "errors": "try catch except finally throw raise rescue ensure panic unwrap expect err Err error errno "
    "Error Exception IOException recover",
    "concurrency": "synchronized volatile lock unlock Lock Unlock RLock mutex Mutex async await go chan thread "
    "Thread wait notify notifyAll sleep atomic Atomic AtomicInteger AtomicBoolean spawn Promise setTimeout Arc "
    "timeout interrupt",
    "resources": "open close Close free malloc calloc realloc delete release dispose defer read write flush "
    "memcpy memset unsafe drop buf buffer stream socket file",
    "nulls": "null NULL nil None nullptr undefined Some Option Optional",
    "bounds": "length len size count sizeof index idx offset pos start end min max substring slice indexOf "
    "charAt limit",
    "types": "instanceof isinstance typeof as cast static_cast int long byte char float double unsigned",
    "definitions": "def function func fn class struct interface enum trait impl void",
    "declarations": "public private protected static final const pub export Override",
    "logging": "log LOG logger LOGGER logging debug info warn warning trace printf fprintf println print console",
    "state": "this self",
}
_PUNCTUATION = {
    "logic": (b"&&", b"||", b" and ", b" or ", b" not ", b"(!"),
    "comparisons": (b"==", b"!=", b"<=", b">=", b" < ", b" > "),
    "arithmetic": (b" + ", b" - ", b" * ", b" / ", b" % ", b"++", b"+=", b"-=", b"<<", b" & ", b" | "),
    "indexing": (b"[",),
    "calls": (b"(",),
    "members": (b".", b"->", b"::"),
    "assignments": (b" = ", b":="),
    "commas": (b",",),
}


class _Size(NamedTuple):
    """How much some lines of code hold. Depths are in columns of indentation, a tab being four."""

    strings: int
    tokens: int
    names: int
    depth: int
    max_depth: int
    characters: int


class _LineCounts(NamedTuple):
    """How much of a file's diff is new code."""

    new_lines: int
    inserted_lines: int
    dropped_lines: int
    comment_lines: int
    formatted_lines: int
    indented_lines: int
    moved_lines: int
    renamed_lines: int
    similar_lines: int
    sites: int
    longest_site: int
    dropped_branches: int
    dropped_characters: int
    novel_names: int


CODE_FEATURES = (*_VOCABULARY, *_PUNCTUATION, *_Size._fields)
EDIT_FEATURES = (*_LineCounts._fields, *CODE_FEATURES)

_CLASS_OF = {word.encode(): index for index, words in enumerate(_VOCABULARY.values()) for word in words.split()}
_BRANCH_WORDS = frozenset(_VOCABULARY["branches"].encode().split())
_WORDS_ONLY = bytes(byte if chr(byte).isalnum() or byte == 95 or byte > 127 else 32 for byte in range(256))
_CODE_CHANGES = [
    EDIT_FEATURES.index(name)
    for name in ("new_lines", "dropped_lines", "indented_lines", "moved_lines", "renamed_lines")
]
_NOTHING = [0] * len(CODE_FEATURES)


def changes_code(features: Sequence[int]) -> bool:
    """Whether a file's diff, given by its `EDIT_FEATURES`, is more than comments, layout and imports."""
    return any(features[index] for index in _CODE_CHANGES)


def words_of(code: bytes) -> list[bytes]:
    return code.translate(_WORDS_ONLY).split()


def code_features(lines: Sequence[bytes], language: Language) -> list[int]:
    """`CODE_FEATURES` of some lines of code."""
    return _code_features(lines, language)[0]


def edit_features(edits: FileEdits) -> list[int]:
    """`EDIT_FEATURES` of one file's diff: how much of it is new code, and what that code does."""
    fresh = edits.fresh_lines()
    dropped = [edits.old.code[line] for line in edits.dropped_lines()]
    dropped_text = b"\n".join(dropped)
    dropped_words = words_of(dropped_text)
    features, names = _code_features([edits.new.code[line] for line in fresh], edits.language)
    dropped_counts = keyword_counts(Counter(dropped_words), dropped_text, edits.language)
    is_fresh = set(fresh)
    sites = [(len(is_fresh.intersection(added)), bool(removed)) for removed, added in edits.spans if added]
    carried = Counter(source.carry for source in edits.sources.values())
    shape = _LineCounts(
        new_lines=len(fresh),
        inserted_lines=sum(count for count, replaces in sites if not replaces),
        dropped_lines=len(dropped),
        comment_lines=edits.new.comments,
        formatted_lines=carried[Carry.FORMAT],
        indented_lines=carried[Carry.INDENT],
        moved_lines=carried[Carry.MOVED],
        renamed_lines=carried[Carry.RENAMED],
        similar_lines=carried[Carry.SIMILAR],
        sites=sum(count > 0 for count, _ in sites),
        longest_site=max((count for count, _ in sites), default=0),
        dropped_branches=sum(dropped_counts[word] for word in _BRANCH_WORDS.intersection(dropped_counts)),
        dropped_characters=sum(map(len, dropped_words)),
        novel_names=len(names.keys() - dropped_words),
    )
    return [*shape, *features]


def _code_features(lines: Sequence[bytes], language: Language) -> tuple[list[int], dict[bytes, int]]:
    if not lines:
        return _NOTHING, {}
    text = b"\n".join(lines)
    words = words_of(text)
    names = keyword_counts(Counter(words), text, language)
    features = [0] * len(_VOCABULARY)
    for word in _CLASS_OF.keys() & names.keys():
        features[_CLASS_OF[word]] += names[word]
    features += [sum(map(text.count, marks)) for marks in _PUNCTUATION.values()]
    depths = [len(line) - len(line.lstrip()) for line in text.expandtabs(4).split(b"\n")]
    features += _Size(
        strings=text.count(b'"') // 2,
        tokens=len(words),
        names=len(names),
        depth=sum(depths),
        max_depth=max(depths),
        characters=sum(map(len, words)),
    )
    return features, names
