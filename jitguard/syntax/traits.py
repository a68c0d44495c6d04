"""Counts of what a piece of code does, from its words and punctuation."""

from collections import Counter
from collections.abc import Sequence

from jitguard.syntax.edits import Carry, FileEdits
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
CODE_TRAITS = (*_VOCABULARY, *_PUNCTUATION, "strings", "tokens", "names", "depth", "max_depth", "characters")
EDIT_TRAITS = (
    "new_lines",
    "inserted_lines",
    "dropped_lines",
    "comment_lines",
    "formatted_lines",
    "indented_lines",
    "moved_lines",
    "renamed_lines",
    "similar_lines",
    "sites",
    "longest_site",
    "dropped_branches",
    "dropped_characters",
    "novel_names",
)
TRAITS = (*EDIT_TRAITS, *CODE_TRAITS)

_CLASS_OF = {word.encode(): index for index, words in enumerate(_VOCABULARY.values()) for word in words.split()}
_BRANCH_WORDS = frozenset(_VOCABULARY["branches"].encode().split())
_WORDS_ONLY = bytes(byte if chr(byte).isalnum() or byte == 95 or byte > 127 else 32 for byte in range(256))
_CODE_CHANGES = [
    TRAITS.index(name) for name in ("new_lines", "dropped_lines", "indented_lines", "moved_lines", "renamed_lines")
]
_NOTHING = [0] * len(CODE_TRAITS)


def changes_code(traits: Sequence[int]) -> bool:
    """Whether a file's diff, given by its `TRAITS`, is more than comments, layout and imports."""
    return any(traits[index] for index in _CODE_CHANGES)


def words_of(code: bytes) -> list[bytes]:
    return code.translate(_WORDS_ONLY).split()


def code_traits(lines: Sequence[bytes], language: Language) -> list[int]:
    """`CODE_TRAITS` of some lines of code. Depths are in columns of indentation, a tab being four."""
    return _code_traits(lines, language)[0]


def file_traits(edits: FileEdits) -> list[int]:
    """`TRAITS` of one file's diff: how much of it is new code, and what that code does."""
    fresh = edits.fresh_lines()
    dropped = [edits.old.code[line] for line in edits.dropped_lines()]
    dropped_text = b"\n".join(dropped)
    dropped_words = words_of(dropped_text)
    traits, names = _code_traits([edits.new.code[line] for line in fresh], edits.language)
    dropped_counts = keyword_counts(Counter(dropped_words), dropped_text, edits.language)
    is_fresh = set(fresh)
    sites = [(len(is_fresh.intersection(added)), bool(removed)) for removed, added in edits.spans if added]
    carried = [0] * len(Carry)
    for source in edits.sources.values():
        carried[source.carry] += 1
    return [
        len(fresh),
        sum(count for count, replaces in sites if not replaces),
        len(dropped),
        edits.new.comments,
        *carried,
        sum(count > 0 for count, _ in sites),
        max((count for count, _ in sites), default=0),
        sum(dropped_counts[word] for word in _BRANCH_WORDS.intersection(dropped_counts)),
        sum(map(len, dropped_words)),
        len(names.keys() - dropped_words),
        *traits,
    ]


def _code_traits(lines: Sequence[bytes], language: Language) -> tuple[list[int], dict[bytes, int]]:
    if not lines:
        return _NOTHING, {}
    text = b"\n".join(lines)
    words = words_of(text)
    names = keyword_counts(Counter(words), text, language)
    traits = [0] * len(_VOCABULARY)
    for word in _CLASS_OF.keys() & names.keys():
        traits[_CLASS_OF[word]] += names[word]
    traits += [sum(map(text.count, marks)) for marks in _PUNCTUATION.values()]
    depths = [len(line) - len(line.lstrip()) for line in text.expandtabs(4).split(b"\n")]
    traits += [text.count(b'"') // 2, len(words), len(names), sum(depths), max(depths), sum(map(len, words))]
    return traits, names
