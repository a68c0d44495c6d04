"""Which names a line seems to declare, by its text alone. It keeps the parser away from most changes."""

from typing import NamedTuple

from jitguard.changes.reading import ChangedFile
from jitguard.git.patch import Hunk
from jitguard.syntax.code import compiled

SCRIPTS = ("javascript", "typescript", "tsx")

_MODIFIER = rb"(?:public|private|protected|internal|static|final|abstract|readonly|const|virtual|override|async)"
_NO_TYPE = rb"(?!return\b|else\b|new\b|throw\b|await\b|case\b|goto\b|delete\b|yield\b|import\b|package\b)"
_TYPED = rb"^\s*+" + _NO_TYPE + rb"(?:[\w@<?][\w:.<>,\[\]?]*+[\s*&]++)+?(?:\w++::)*+(\w++)\s*+(?:[(;=\[{,]|<\w+>\(|$)"
_CONSTANT = rb"^\s*+([A-Z]\w*+)\s*+(?:[,;({]|=(?!=)|$)"
_C = (
    rb"#\s*+define\s++(\w++)|\b(?:struct|union|enum|class)\s++(\w++)\s*+(?:[{:]|final|$)|^(?:\w++::)*+(\w++)\s*+\("
    rb"|^\s*+\}\s*+\**(\w++)\s*+;|\(\s*+\*\s*+(\w++)\)\s*+\(|\btypedef\b.*?(\w++);|\b(\w++)\s*+(?:=[^,;]*+)?,?\s*+\};|"
    + _TYPED
    + rb"|^\s*+(\w++)\s*+(?:,|=(?!=)[^;]*+$|$)"
)
_JAVA = rb"^[\w\s@]*?\b(?:class|interface|enum|record(?: struct| class)?|struct)\s++(\w++)|" + _TYPED + b"|" + _CONSTANT
_SCRIPT = (
    rb"\b(?:function\*?|class|interface|enum|type|namespace|const(?! enum)|let|var)\s++(\w++)"
    rb"|\b(?:this|exports|prototype|window)\.(\w++)\s*+=(?!=)"
    rb"|^\s*+(?:(?:" + _MODIFIER + rb"|get|set)\s++)*+[#*]?(\w++)[?!]?\s*+"
    rb"(?:[:=<](?!=)|\(.*[{:]|\($|,?\s*+$)"
)
_PATTERNS = {
    "python": rb"\b(?:def|class)\s++(\w++)|^\s*+(?:self\.|cls\.)?(\w++)\s*+(?::\s*+\S|=(?!=))",
    "c": _C,
    "cpp": _C,
    "java": _JAVA,
    "csharp": _JAVA,
    "javascript": _SCRIPT,
    "typescript": _SCRIPT,
    "tsx": _SCRIPT,
    "go": rb"^(?:func(?: \([^)]*+\))?|type|var|const) (\w++)|^(?:\t|    )(\w++)(?:\s++[\w*\[=]|\(.*\) [\w(*\[]|\s*+$)",
    "rust": rb"\b(?:fn|struct|enum|trait|type|union|const(?! fn)|static(?: mut)?|mod|macro_rules!)\s++(\w++)"
    rb"|^\s*+(?:pub\S*+ )?(\w++):(?!:)|" + _CONSTANT,
    "ruby": rb"\b(?:def|class|module|alias)\s++(?:\w++(?:\.|::))*+(\w++)|^\s*+([A-Z]\w*+)\s*+=(?![=~])",
    "php": rb"\b(?:function|class|interface|trait|enum|const|case)\s++&?(\w++)|\bdefine\(\s*+['\"](\w++)"
    rb"|\b(?:public|private|protected|var|static)\s[^$(]*+\$(\w++)",
}
_SCRIPT_LIST = rb"\s*+(?:export (?:type )?\{|module\.exports = \{|(?:export )?(?:const )?enum |import |const \{)"
_LISTS = {
    # Lines on which any word may be a declared name.
    "python": rb"(?:from \S++ import|import)\b|\s++\w++,\s*+$",
    "javascript": _SCRIPT_LIST,
    "typescript": _SCRIPT_LIST,
    "tsx": _SCRIPT_LIST,
    "ruby": rb"\s*+(?:attr|alias_method|define_method|delegate|def_delegator|scope|has_|let)\w*+",
    "rust": rb"\s*+pub use\b|\s*+(?:pub )?(?:enum|struct) \w++ \{(?=.)",
    "java": rb"[\w\s]*?\b(?:enum \w++ \{|record \w++\()|\s*+(?=[A-Z_]++, )",
    "csharp": rb"[\w\s]*?\b(?:enum \w++ \{|record \w++\()",
    "c": rb"(?:typedef )?(?:enum|struct)[\w ]*+\{",
    "cpp": rb"(?:typedef )?(?:enum|struct)[\w ]*+\{",
}
_LONGEST_LINE = 300
PARSED_LANGUAGES = frozenset(_PATTERNS)


class Sighting(NamedTuple):
    """A name that a removed line seems to declare."""

    name: bytes
    file: ChangedFile
    hunk: Hunk
    line: int
    """In the old version, counted from 0."""
    language: str


def seemingly_declared(line: bytes, language: str) -> list[bytes]:
    line = line[:_LONGEST_LINE].rstrip()
    names = [match[match.lastindex or 0] for match in compiled(_PATTERNS[language]).finditer(line)]
    if language in _LISTS and (listing := compiled(_LISTS[language]).match(line)):
        names += compiled(rb"(?<![\w./'\"-])\w++(?![./'\"-])").findall(line[listing.end() :] or line)
    return names
